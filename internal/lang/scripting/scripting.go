// Package scripting holds what languages without static types share: variables
// that hold whatever was assigned, guesses, and files that are loaded by path.
package scripting

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// Assignments collects the values that declarations are given, wherever that happens.
type Assignments struct {
	order  []*facts.Draft
	values map[*facts.Draft][]facts.ExprID
}

// Add notes that d, which may be nil, can hold value. A value of 0 is unknown.
func (a *Assignments) Add(d *facts.Draft, value facts.ExprID) {
	if d == nil {
		return
	}
	if a.values == nil {
		a.values = map[*facts.Draft][]facts.ExprID{}
	}
	if a.values[d] == nil {
		a.order = append(a.order, d)
	}
	a.values[d] = append(a.values[d], value)
}

// Settle makes the Value of each declaration the choice between all that it was given.
func (a *Assignments) Settle(b *facts.Builder) {
	for _, d := range a.order {
		d.Value = b.Either(a.values[d]...)
	}
}

// OneOf returns the type of something that is one of the given ones. Where they
// differ, all are in doubt, since it is not known which reaches a use.
func OneOf(types ...*lang.Type) *lang.Type {
	t := lang.UnionType(types...)
	if t.Is(lang.Union) {
		return lang.UnionType(t, nil)
	}
	return t
}

// Choice evaluates an OpEither by [OneOf].
func Choice(r lang.Resolver, site lang.Site) lang.Meaning {
	return lang.Typed(OneOf(r.Default(site).Type))
}

// Guess returns the meaning of text that is only taken to be a name, and would then mean m.
func Guess(m lang.Meaning) lang.Meaning {
	if m.Sure && len(m.Symbols) == 0 {
		return lang.Typed(nil)
	}
	return lang.Meaning{Symbols: m.Symbols, Open: m.IsUnknown()}
}

// Perhaps returns the meaning of a name that is one of the candidates, or else
// nothing of the workspace.
func Perhaps(candidates []lang.Symbol) lang.Meaning {
	return lang.Meaning{Symbols: candidates, Sure: len(candidates) == 0}
}

// Keep returns the symbols for which wanted is true, and leaves the list as it is.
func Keep(symbols []lang.Symbol, wanted func(lang.Symbol) bool) (kept []lang.Symbol) {
	for _, s := range symbols {
		if wanted(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// Without returns m less what is declared where site stands, for a name that both
// declares a member and is a use of the earlier declarations of it.
func Without(m lang.Meaning, site lang.Site) lang.Meaning {
	others := Keep(m.Symbols, func(s lang.Symbol) bool { return s.Unit != site.Unit || s.Decl().At != site.Expr().At })
	if len(others) == 0 && len(m.Symbols) > 0 && m.Type.Is(lang.Outside) {
		m.Type = nil // or the name would pass for a library's, when only its value is
	}
	m.Symbols = others
	return m
}

type descendantsKey lang.Symbol

// Descendants returns the subtypes of s, direct or not.
func Descendants(r lang.Resolver, s lang.Symbol) []lang.Symbol {
	return r.Memo(descendantsKey(s), func() lang.Meaning {
		found := []lang.Symbol{s}
		for i := 0; i < len(found); i++ {
			if found[i].Name() != "" {
				found = lang.AppendNew(found, r.Subtypes(found[i])...)
			}
		}
		return lang.Meaning{Symbols: slices.Clip(found[1:])}
	}).Symbols
}

// Between returns the code of n from after the offset start up to its closing
// keyword "end", with the comments there and without the space around it.
func Between(b *facts.Builder, start uint32, n syntax.Node) facts.Span {
	last := n.LastChild()
	if last.Kind() != "end" || last.IsMissing() {
		return facts.Span{}
	}
	span, source := b.Trimmed(facts.Span{Start: start, End: last.Start()}), b.Source()
	for !span.Empty() && (source[span.Start] <= ' ' || source[span.Start] == ';') {
		span.Start++
	}
	if span.Empty() {
		return facts.Span{}
	}
	return span
}

// Documented is [facts.Builder.Documented] for grammars in which the comments above
// a block's first statement stand outside the block.
func Documented(b *facts.Builder, n syntax.Node, attached func(syntax.Node) bool) (whole facts.Span, doc string) {
	whole, doc = b.Documented(n, attached)
	if block := n.Parent(); block.Start() == whole.Start && block.Parent().Exists() && doc == "" {
		above, text := b.Documented(block, nil)
		whole.Start, doc = above.Start, text
	}
	return whole, doc
}

// IsWord reports whether text has the form of an identifier.
func IsWord(text string) bool { return new(lang.Naming).IsName(text) }
