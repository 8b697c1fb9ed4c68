package target

import (
	"context"
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
)

// Locate returns the one place that a target names. Files that the index skips
// are read from disk. It fails with not_found (and "near" targets), ambiguous
// (and "candidates") or not_parsed, and never picks among several.
//
// A target without a file is only as certain as the snapshot is complete.
func Locate(ctx context.Context, s *index.Snapshot, written string) (*Place, error) {
	t, err := parse(s.Root(), written, func(path string) bool { return len(s.Under(path)) > 0 })
	if err != nil {
		return nil, err
	}
	if t.Form == NameForm {
		return locateName(s, t)
	}
	if !t.Exists {
		return nil, noSuchPath(s, t)
	}
	p, err := open(s, t.Path)
	if err != nil {
		return nil, err
	}
	if p.Kind == Folder && t.Form == SymbolForm {
		return locateUnder(s, p.Path, t.Selector)
	}
	return p.narrow(ctx, t)
}

// narrow returns the part of a whole file that t names.
func (p *Place) narrow(ctx context.Context, t Target) (*Place, error) {
	switch {
	case t.Form == PathForm:
		return p, nil
	case p.Kind == Folder:
		return nil, failure.New(failure.InvalidInput, "%s is a folder, and has no lines", p.Path)
	case t.Form == SymbolForm:
		return p.locateSymbol(ctx, t.Selector)
	case p.Document.IsBinary():
		return nil, failure.New(failure.InvalidInput, "%s is binary, and has no lines", p.Path)
	case t.Line > p.Document.LineCount():
		return nil, failure.New(failure.NotFound, "%s has no line %d; it has %d", p.Path, t.Line, p.Document.LineCount())
	case t.Form == PositionForm:
		return p.locatePosition(ctx, t.Line, t.Column)
	}
	last := p.Document.LineCount()
	if t.LastLine != 0 {
		last = min(last, t.LastLine)
	}
	p.Kind = LineRange
	p.Start, p.End = p.Document.LineRange(t.Line, last)
	return p, nil
}

// locatePosition finds the symbol that the name at a position in p's file declares or refers to.
func (p *Place) locatePosition(ctx context.Context, line, column int) (*Place, error) {
	offset, ok := p.Document.Offset(line, column)
	if !ok {
		return nil, failure.New(failure.NotFound, "line %d of %s has no column %d", line, p.Path, column)
	}
	outline, err := p.Outline(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(outline.Symbols, func(s facts.Symbol) bool { return s.NameSpan.Holds(uint32(offset)) }); i >= 0 {
		return p.declaration(outline, i), nil
	}
	position := Position(p.Path, line, column)
	if referred, err := p.referredTo(uint32(offset), position); referred != nil || err != nil {
		return referred, err
	}
	miss := failure.New(failure.NotFound, "no symbol is named at %s%s", position, p.parseTrouble(outline))
	if around := outline.Around(uint32(offset)); around != facts.NoSymbol {
		miss = miss.With("near", []string{Symbol(p.Path, outline.Selector(around))})
	}
	return nil, miss
}

func (p *Place) locateSymbol(ctx context.Context, selector string) (*Place, error) {
	outline, err := p.Outline(ctx)
	if err != nil {
		return nil, err
	}
	found := newQuery(selector).inFile(p.Path, outline)
	// What is printed for one symbol may be the tail of another's name.
	if i := slices.IndexFunc(found, func(m match) bool { return m.whole && outline.Selector(m.symbol) == selector }); i >= 0 {
		found = found[i : i+1]
	} else if slices.ContainsFunc(found, func(m match) bool { return m.whole }) {
		found = slices.DeleteFunc(found, func(m match) bool { return !m.whole })
	}
	switch found = principal(found); len(found) {
	case 0:
		return nil, noSuchSymbolIn(p, outline, selector)
	case 1:
		return p.declaration(outline, found[0].symbol), nil
	}
	return nil, ambiguous(Symbol(p.Path, selector), nil, found)
}

func locateUnder(s *index.Snapshot, folder, selector string) (*Place, error) {
	found, err := newQuery(selector).inCodeFirst(s, s.Under(folder))
	switch found = principal(found); {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, noSuchName(s, folder, selector)
	case len(found) > 1:
		return nil, ambiguous(selector, nil, found)
	}
	return At(s, s.File(found[0].path), found[0].symbol)
}

// locateName finds the one symbol or file that has a name.
func locateName(s *index.Snapshot, t Target) (*Place, error) {
	found, err := newQuery(t.Selector).inCodeFirst(s, s.Files())
	if err != nil {
		return nil, err
	}
	var files []string
	for _, file := range s.Files() {
		if path.Base(file.Path) == t.Selector {
			files = append(files, file.Path)
		}
	}
	if len(files) > 0 && len(found) > 0 && s.File(found[0].path).Data {
		found = nil
	}
	switch found = principal(found); {
	case len(found)+len(files) > 1:
		return nil, ambiguous(t.Selector, files, found)
	case len(found) == 1:
		return At(s, s.File(found[0].path), found[0].symbol)
	case len(files) == 1:
		return open(s, files[0])
	case t.Exists:
		return open(s, t.Path)
	case t.refused != nil && t.Selector[0] == '.':
		return nil, t.refused
	}
	return nil, noSuchName(s, ".", t.Selector)
}
