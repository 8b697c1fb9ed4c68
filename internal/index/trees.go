package index

import (
	"context"

	"tenon/internal/languages"
	"tenon/internal/syntax"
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
