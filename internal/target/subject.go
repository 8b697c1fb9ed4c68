package target

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// Subject returns the declaration that a target means, as a symbol of the
// snapshot's shared Program. Unlike [Locate] it takes lines for the symbol around
// them, reaches locals by position, and accepts a name that fits several
// declarations if they are all one thing.
func Subject(ctx context.Context, s *index.Snapshot, written string) (lang.Symbol, error) {
	place, err := Locate(ctx, s, written)
	switch miss := failure.From(err); {
	case err == nil:
		return subjectAt(ctx, s, place)
	case miss.Code == failure.Ambiguous && miss.Next == nil: // all candidates are listed
		candidates, _ := miss.Details["candidates"].([]string)
		if symbol := oneThing(ctx, s, candidates); symbol.Exists() {
			return symbol, nil
		}
	default:
		if local := localIn(err); local.Exists() {
			return local, nil
		}
	}
	return lang.Symbol{}, err
}

func subjectAt(ctx context.Context, s *index.Snapshot, place *Place) (lang.Symbol, error) {
	place, err := place.Enclosing(ctx)
	if err != nil {
		return lang.Symbol{}, err
	}
	if place.File.Data {
		return lang.Symbol{}, failure.New(failure.NotParsed, "%s is %s, whose names are not resolved; search for it as text", place, place.File.Language)
	}
	if place.Snapshot != s {
		return lang.Symbol{}, failure.New(failure.NotParsed, "%s is not indexed, so its names are not resolved; admin's coverage says why", place.Path)
	}
	return resolve.Of(s).Symbol(place.File, place.Symbol)
}

// oneThing returns the first of the targets if they all declare the same thing.
func oneThing(ctx context.Context, s *index.Snapshot, targets []string) lang.Symbol {
	var same []lang.Symbol
	var first lang.Symbol
	for _, written := range targets {
		place, err := Locate(ctx, s, written)
		if err != nil {
			return lang.Symbol{}
		}
		symbol, err := subjectAt(ctx, s, place)
		if err == nil && same == nil {
			first = symbol
			same, err = resolve.Of(s).Same(symbol)
		}
		if err != nil || !slices.Contains(same, symbol) {
			return lang.Symbol{}
		}
	}
	return first
}

// localError is the cause of a failure to locate a name that no outline lists.
type localError struct{ symbol lang.Symbol }

func (e localError) Error() string { return e.symbol.Name() + " is a " + e.symbol.Kind().String() }

func localIn(err error) lang.Symbol {
	local, _ := errors.AsType[localError](err)
	return local.symbol
}

// referredTo returns the place of what the name at an offset of p's file refers
// to, or nil if no name stands there.
func (p *Place) referredTo(offset uint32, position string) (*Place, error) {
	if p.File == nil || p.File.Data {
		return nil, nil
	}
	program := resolve.Of(p.Snapshot)
	unit, err := program.Unit(p.File)
	if err != nil {
		return nil, err
	}
	m, err := program.At(unit, offset)
	if err != nil || m.IsAbsent() {
		return nil, err
	}
	symbols := slices.DeleteFunc(slices.Clone(m.Symbols), func(s lang.Symbol) bool { return s.Unit.Prelude })
	switch {
	case len(symbols) == 0 && m.Sure:
		return nil, failure.New(failure.NotFound, "the name at %s is a module, or is declared outside the workspace", position)
	case len(symbols) == 0:
		return nil, failure.New(failure.NotFound, "what the name at %s refers to could not be worked out; name the symbol instead", position)
	}
	same, err := program.Same(symbols[0])
	if err != nil {
		return nil, err
	}
	if !m.Sure || slices.ContainsFunc(symbols, func(s lang.Symbol) bool { return !slices.Contains(same, s) }) {
		var candidates []string
		for _, s := range symbols[:min(len(symbols), maxCandidates)] {
			candidates = append(candidates, Of(p.Snapshot, s))
		}
		return nil, failure.New(failure.Ambiguous, "the name at %s is not certainly one symbol; pass one of the candidates", position).With("candidates", candidates)
	}
	// A definition says more than its prototype.
	symbol := symbols[0]
	if i := slices.IndexFunc(same, func(s lang.Symbol) bool { return !s.Has(facts.Forward) && s.Listed() != nil }); i >= 0 && symbol.Has(facts.Forward) {
		symbol = same[i]
	}
	if symbol.Listed() == nil {
		return nil, failure.New(failure.NotFound, "%w declared at %s, with no range of its own; name its line", localError{symbol}, Of(p.Snapshot, symbol))
	}
	return At(p.Snapshot, p.Snapshot.File(symbol.Unit.Path), int(symbol.Decl().Symbol))
}

// Of returns the target of a declaration: by name if it is listed, else by position.
func Of(s *index.Snapshot, symbol lang.Symbol) string {
	if symbol.Listed() != nil {
		return Symbol(symbol.Unit.Path, symbol.Unit.Selector(int(symbol.Decl().Symbol)))
	}
	document, err := s.Document(s.File(symbol.Unit.Path))
	if err != nil {
		return symbol.Unit.Path // it has changed since, and so may the position
	}
	line, column := document.Position(int(symbol.Decl().At))
	return Position(symbol.Unit.Path, line, column)
}

// Position returns the target of the name at a line and column.
func Position(path string, line, column int) string {
	return fmt.Sprintf("%s:%d:%d", path, line, column)
}
