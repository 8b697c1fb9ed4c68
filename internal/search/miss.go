package search

import (
	"context"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/index"
	"tenon/internal/text"
)

// nearNames returns what a name that was not found may be a slip for: for a qualified one, the
// owner's other members and the same name under other owners.
func (s *symbolSearch) nearNames(q qualifiedName) []string {
	if len(q.owners) == 0 {
		return s.nearest(q.last, func(f *index.File, symbol int) string { return f.Roster().Name(symbol) })
	}
	owner := q.owners[len(q.owners)-1] + "."
	near := s.nearest(q.last, func(f *index.File, symbol int) string {
		if !q.holds(f, symbol) {
			return ""
		}
		return f.Roster().Name(symbol)
	})
	for i := range near {
		near[i] = owner + near[i]
	}
	var namesakes []string
	s.eachHolding(fold(q.last), func(file, symbol int) {
		if roster := s.files[file].Roster(); len(roster.Name(symbol)) == len(q.last) {
			namesakes = append(namesakes, qualified(roster, symbol))
		}
	})
	near = append(near, text.Nearest(owner+q.last, slices.Values(namesakes), maxNear)...)
	for _, namesake := range namesakes {
		if len(near) < maxNear && !slices.Contains(near, namesake) {
			near = append(near, namesake)
		}
	}
	return near[:min(len(near), maxNear)]
}

// nearest offers text.Nearest the names, as spelled by nameOf, that have nearly the same letters as name.
func (s *symbolSearch) nearest(name string, nameOf func(f *index.File, symbol int) string) []string {
	folded := fold(name)
	maxSlips := min(3, max(1, len(folded)/3))
	letters, ascii := letterSet(folded), len(folded) == utf8.RuneCountInString(folded)
	plausible := func(candidate string) bool {
		if len(candidate) > len(folded)+maxSlips || 2*len(candidate) < len(folded) {
			return false
		}
		if len(candidate) < len(folded)-maxSlips {
			// Only as a large part of the name; letters of several bytes make the lengths no guide.
			return 3*len(candidate) >= 2*len(folded) && strings.Contains(folded, candidate) || !ascii
		}
		own := letterSet(candidate)
		return max(bits.OnesCount64(own&^letters), bits.OnesCount64(letters&^own)) <= maxSlips
	}
	seen := map[string]bool{"": true}
	var candidates []string
	for i, names := range s.foldedNames() {
		for roster, j := s.files[i].Roster(), 0; j < roster.Len(); j++ {
			if start, end := roster.Span(j); plausible(names.text[start:end]) && s.kinds.has(roster.Kind(j)) {
				if candidate := nameOf(s.files[i], j); !seen[candidate] {
					seen[candidate] = true
					candidates = append(candidates, candidate)
				}
			}
		}
	}
	return text.Nearest(name, slices.Values(candidates), maxNear)
}

// letterSet has a bit for each ASCII character of s; some share one.
func letterSet(s string) (set uint64) {
	for i := range len(s) {
		if s[i] < utf8.RuneSelf {
			set |= 1 << (s[i] % 64)
		}
	}
	return set
}

// findUnparsed looks for the name in the files whose symbols are not all known.
func (s *symbolSearch) findUnparsed(ctx context.Context) error {
	s.soughtUnparsed = true
	var files []*index.File
	for _, f := range s.files {
		switch f.Status {
		case index.Failed, index.TooLarge, index.Partial, index.OutlinedInPart, index.OnDemand:
			if !f.Data || s.alone || f.Role == index.Source {
				files = append(files, f)
			}
		case index.NoLanguage:
			if s.alone || f.Role <= index.Test && f.Size <= 1<<20 && !isProseOrData(f.Path) {
				files = append(files, f)
			}
		}
	}
	if len(files) == 0 {
		return nil
	}
	mentions, err := searchFiles(ctx, s.snapshot, files, TextQuery{Query: s.Name, onlyWord: true})
	if err != nil {
		return err
	}
	for _, file := range mentions.Files {
		s.Unparsed = append(s.Unparsed, file.File)
	}
	s.Unparsed = append(s.Unparsed, mentions.Unread...)
	return nil
}

// noteGaps fills in Unparsed, unless findUnparsed has, and Skipped.
func (s *symbolSearch) noteGaps(sel selection) {
	// Most partly parsed files have all their symbols, so they are named only when they may explain the answer.
	suspect := s.Len() == 0 || s.alone
	for _, f := range s.files {
		lacking := f.Status == index.Failed || f.Status == index.TooLarge ||
			f.Status == index.Partial && suspect || f.Status == index.NoLanguage && s.alone
		if lacking && !s.soughtUnparsed {
			s.Unparsed = append(s.Unparsed, f)
		}
	}
	if !suspect && !s.soughtUnparsed {
		return
	}
	s.Skipped = s.snapshot.UnreadCode().Where(sel.admits)
}

// isProseOrData reports whether a file is of a common kind that declares nothing.
func isProseOrData(file string) bool {
	switch strings.ToLower(file[strings.LastIndexByte(file, '.')+1:]) {
	case "md", "mdx", "txt", "rst", "adoc", "json", "jsonl", "yaml", "yml", "toml", "xml", "csv", "tsv", "svg", "log", "snap", "golden":
		return true
	}
	return false
}
