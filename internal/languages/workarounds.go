package languages

import (
	"bytes"
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/sandbox"
	"tenon/internal/syntax"
)

// Workarounds cost a parse or two each, so they are bounded by the bytes parsed.
const (
	maxReparses      = 16
	maxReparsedBytes = 4 << 20
)

// reparser looks for the spelling of a source that leaves the least in error.
type reparser struct {
	box     *sandbox.Sandbox
	grammar string
	source  []byte
	tree    *syntax.Tree // of source
	left    int          // parses
}

// workAround returns tree, the tree of source, or a better one.
func workAround(ctx context.Context, box *sandbox.Sandbox, language *lang.Language, source []byte, tree *syntax.Tree) (*syntax.Tree, error) {
	r := reparser{box, language.Grammar(), source, tree, min(maxReparses, maxReparsedBytes/(len(source)+1))}
	// One error can hide the next, so a gain earns another round.
	for before := (*syntax.Tree)(nil); before != r.tree; {
		before = r.tree
		for _, w := range language.Workarounds {
			if err := r.try(ctx, w); err != nil {
				return nil, err
			}
		}
	}
	return r.tree, nil
}

func (r *reparser) try(ctx context.Context, w lang.Workaround) error {
	var sites []facts.Span
	for _, region := range r.troubled() {
		sites = append(sites, w.Sites(r.source, region)...)
	}
	for len(sites) > 0 && r.left > 0 {
		r.left--
		source := w.Applied(r.source, sites)
		tree, err := r.box.Parse(ctx, r.grammar, source)
		if err != nil {
			return err
		}
		tried := len(sites)
		if sites = slices.DeleteFunc(sites, func(site facts.Span) bool { return !w.Holds(tree, site) }); len(sites) < tried {
			continue
		}
		if inError(tree) < inError(r.tree) {
			r.source, r.tree = source, tree
		}
		break
	}
	return nil
}

// troubled returns the lines that hold errors, with one more on each side.
func (r *reparser) troubled() (regions []facts.Span) {
	end := 0
	for _, n := range r.tree.Errors() {
		if int(n.End()) < end {
			continue
		}
		floor, start := end, max(end, int(n.Start()))
		end = int(n.End())
		for range 2 {
			start = floor + max(0, bytes.LastIndexByte(r.source[floor:start], '\n'))
		}
		for lines := 0; lines < 2 && end < len(r.source); end++ {
			if r.source[end] == '\n' {
				lines++
			}
		}
		if start == floor && len(regions) > 0 {
			regions[len(regions)-1].End = uint32(end)
		} else {
			regions = append(regions, facts.Span{Start: uint32(start), End: uint32(end)})
		}
	}
	return regions
}

// inError measures what a tree fails to read.
func inError(tree *syntax.Tree) (size uint32) {
	for _, n := range tree.Errors() {
		size += n.End() - n.Start() + 1
	}
	return size
}
