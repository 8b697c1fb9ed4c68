package edit

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/languages"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/target"
)

// treeAt parses the file of a symbol.
func (d *Draft) treeAt(ctx context.Context, place *target.Place) (*syntax.Tree, error) {
	_, file, err := d.overlay(ctx, place.Path, place.Document.Raw)
	if err != nil {
		return nil, err
	}
	tree, err := languages.Parse(ctx, d.editor.Sandbox, languages.Named(file.Language), place.Document.Text)
	if err != nil {
		return nil, failure.New(failure.Unavailable, "%s could not be parsed: %w", place.Path, err)
	}
	return tree, nil
}

// checkReplaceable is checkExtent, without the parse where the file is sound.
func (d *Draft) checkReplaceable(ctx context.Context, place *target.Place) error {
	outline, err := place.Outline(ctx)
	if err != nil || outline.ErrorCount == 0 {
		return err
	}
	tree, err := d.treeAt(ctx, place)
	if err != nil {
		return err
	}
	return d.checkExtent(place, tree)
}

var (
	conflictStart = lazy.Regexp(`(?m)^<{7}(?: |\r?$)`)
	conflictEnd   = lazy.Regexp(`(?m)^>{7}(?: |\r?$)`)
)

// checkExtent refuses a symbol whose end the parser had to guess, since its range
// may hold the declarations after it, or lack some of its own code.
func (d *Draft) checkExtent(place *target.Place, tree *syntax.Tree) error {
	errs, source := tree.Errors(), place.Document.Text
	if len(errs) == 0 || d.Allows(failure.SyntaxError) {
		return nil
	}
	reason := ""
	if own := source[place.Start:place.End]; len(conflictStart().FindAllIndex(own, -1)) != len(conflictEnd().FindAllIndex(own, -1)) {
		reason = "it holds only a part of a merge conflict"
	}
	for _, n := range errs {
		at := int(n.Start())
		if n.IsMissing() && strings.Contains("})]", n.Kind()) && at >= place.End && len(bytes.TrimSpace(source[place.End:at])) == 0 {
			reason = "its closing " + n.Kind() + " is missing"
		}
	}
	if reason == "" {
		return nil
	}
	return failure.New(failure.SyntaxError, "the end of %s is not known, as %s; nothing was written. Name its lines instead, or use patch", place, reason)
}

// evictions reports where new text, by its indentation alone, ends a block early,
// so that members which the change did not touch fall out of it.
func (d *Draft) evictions(c *change, before, after parsed) []syntaxError {
	if before.outline == nil {
		return nil
	}
	moved := func(offset uint32) (uint32, bool) {
		at := int(offset)
		changed := slices.ContainsFunc(c.lines, func(e udiff.Edit) bool { return e.Start <= at && at < e.End })
		return uint32(shift(c.lines, at, true)), !changed
	}
	ranges := map[uint32]facts.Span{}
	for _, symbol := range after.outline.Symbols {
		ranges[symbol.NameSpan.Start] = symbol.Range
	}
	for i, member := range before.outline.Symbols {
		if member.Parent == facts.NoSymbol || !member.Kind.IsCallable() {
			continue
		}
		owner := &before.outline.Symbols[member.Parent]
		if owner.Body.Empty() || !owner.Body.Holds(member.NameSpan.Start) || isBraced(before.doc.Text[owner.Body.Start:owner.Body.End]) {
			continue
		}
		ownerAt, ownerKept := moved(owner.NameSpan.Start)
		memberAt, memberKept := moved(member.NameSpan.Start)
		now, found := ranges[ownerAt]
		if found && ownerKept && memberKept && !now.Holds(memberAt) && !inType(after.outline, memberAt) {
			next := len(c.after.Text) - len(bytes.TrimLeft(c.after.Text[now.End:], " \t\r\n"))
			return []syntaxError{d.errorAt(c.to, c.after, next, "indented too little, which ends "+owner.Name+" before "+before.outline.Selector(i))}
		}
	}
	return nil
}

// inType reports whether the symbol named at offset is a member of a type, as it
// is when a class was split on purpose.
func inType(outline *facts.Outline, offset uint32) bool {
	for _, symbol := range outline.Symbols {
		if symbol.NameSpan.Start == offset && symbol.Parent != facts.NoSymbol {
			return outline.Symbols[symbol.Parent].Kind == facts.Class
		}
	}
	return false
}
