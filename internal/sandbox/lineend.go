package sandbox

import (
	"bytes"
	"context"
	"slices"

	"tenon/internal/syntax"
)

// forgiveLastLineEnd removes a missing token that only a final line end would
// supply. Some grammars want one after `type T int` or `#define X`, although the
// file is sound without.
func (s *Sandbox) forgiveLastLineEnd(ctx context.Context, p *pool, tree *syntax.Tree) (*syntax.Tree, *Fault) {
	if !tree.Root().HasError() || bytes.HasSuffix(tree.Source, []byte("\n")) {
		return tree, nil
	}
	problems := tree.Errors()
	last := problems[len(problems)-1]
	if !last.IsMissing() || len(bytes.TrimSpace(tree.Source[last.End():])) > 0 {
		return tree, nil
	}
	ended, fault := s.parseOrHandOver(ctx, p, append(slices.Clip(tree.Source), '\n'))
	if fault != nil {
		return nil, fault
	}
	if len(ended.Errors()) != len(problems)-1 {
		return tree, nil
	}
	forgiven, err := syntax.NewTree(tree.Grammar, tree.Source, withoutLastMissing(tree.Records()))
	if err != nil {
		return nil, badTree(err)
	}
	return forgiven, nil
}

// withoutLastMissing returns the records as a parser would report them.
func withoutLastMissing(records []syntax.Record) []syntax.Record {
	at := len(records) - 1
	for records[at].Flags&syntax.FlagMissing == 0 {
		at--
	}
	kept := slices.Delete(slices.Clone(records), at, at+1)
	for i := range kept {
		kept[i].Flags &= syntax.FlagError | syntax.FlagMissing | syntax.FlagExtra
		if i < at && i+int(kept[i].Size) > at {
			kept[i].Size--
		}
	}
	return kept
}
