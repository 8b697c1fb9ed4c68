package index

import (
	"context"

	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/syntax"
)

// Parse returns the tree of a source that is not in the root, such as a pattern.
func (s *Snapshot) Parse(ctx context.Context, language *lang.Language, source []byte) (*syntax.Tree, error) {
	return languages.Parse(ctx, s.index.sandbox, language, source)
}
