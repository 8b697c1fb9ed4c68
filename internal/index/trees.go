package index

import (
	"context"

	"tenon/internal/languages"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// Tree parses a file afresh, for a question that its facts cannot answer. It
// fails as [Snapshot.Facts] does.
func (s *Snapshot) Tree(ctx context.Context, f *File) (*syntax.Tree, error) {
	if !f.Status.HasFacts() {
		return nil, lacksFacts(f)
	}
	document, err := s.Document(f)
	if err != nil {
		return nil, err
	}
	return languages.Parse(ctx, s.index.sandbox, languages.Named(f.Language), document.Text)
}

// Hiding returns those of files that are code, hold word, and were not parsed in
// full, so that facts may miss what they do with it. A file that cannot be read
// counts as holding it.
func (s *Snapshot) Hiding(files []*File, word string) (hiding []*File) {
	for _, f := range files {
		if !f.IsCode() || f.Status != Partial && f.Status != Failed && f.Status != TooLarge {
			continue
		}
		if document, err := s.Document(f); err != nil || text.HasWord(document.Text, word) {
			hiding = append(hiding, f)
		}
	}
	return hiding
}
