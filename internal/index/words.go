package index

import (
	"maps"
	"slices"

	"tenon/internal/text"
)

type wordsKey struct{}

// HasWord reports whether a file holds word, or cannot be read. A server asks the same
// files again and again, so it keeps a filter of each one's words.
func (s *Snapshot) HasWord(f *File, word string) bool {
	if !s.index.once && f.Status != Pending && f.Size <= s.setup.settings.ParseLimit {
		filter, err := FileMemo(f, wordsKey{}, func() (nameFilter, error) { return s.wordsOf(f) })
		for part := range text.Words([]byte(word)) {
			if err == nil && !filter.admits(hashName(string(part))) {
				return false
			}
		}
	}
	document, err := s.Document(f)
	return err != nil || text.HasWord(document.Text, word)
}

func (s *Snapshot) wordsOf(f *File) (nameFilter, error) {
	raw, err := s.Bytes(f, nil)
	words := map[string]bool{}
	for word := range text.Words(text.Decode(raw).Text) {
		if !words[string(word)] { // the test alone allocates nothing
			words[string(word)] = true
		}
	}
	return newNameFilter(slices.Collect(maps.Keys(words))), err
}

// Hiding returns those of files that are code, hold word, and were not parsed in
// full, so that facts may miss what they do with it. A file that cannot be read
// counts as holding it.
func (s *Snapshot) Hiding(files []*File, word string) (hiding []*File) {
	for _, f := range files {
		incomplete := f.Status == Partial || f.Status == Failed || f.Status == TooLarge
		if incomplete && f.IsCode() && s.HasWord(f, word) {
			hiding = append(hiding, f)
		}
	}
	return hiding
}
