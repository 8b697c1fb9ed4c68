package resolve

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

type (
	sameKey       lang.Symbol
	overriddenKey lang.Symbol
	subtypesKey   lang.Symbol
)

// symbols is Memo for a list of symbols.
func (e *engine) symbols(key any, compute func() []lang.Symbol) []lang.Symbol {
	return e.Memo(key, func() lang.Meaning { return lang.Meaning{Symbols: compute()} }).Symbols
}

func (e *engine) Same(s lang.Symbol) []lang.Symbol {
	same := e.symbols(sameKey(s), func() []lang.Symbol {
		if e.rules.Same != nil {
			return e.rules.Same(s)
		}
		return s.Redeclarations()
	})
	if !slices.Contains(same, s) {
		return append(slices.Clip(same), s)
	}
	return same
}

func (e *engine) allSame(symbols []lang.Symbol) bool {
	if len(symbols) < 2 {
		return true
	}
	same := e.Same(symbols[0])
	return !slices.ContainsFunc(symbols, func(s lang.Symbol) bool { return !slices.Contains(same, s) })
}

// overridden returns what s, or a declaration that is the same, overrides.
func (e *engine) overridden(s lang.Symbol) []lang.Symbol {
	if !s.IsMember() {
		return nil
	}
	return e.symbols(overriddenKey(s), func() []lang.Symbol {
		find := e.rules.Overridden
		if find == nil {
			find = e.Namesakes
		}
		var bases []lang.Symbol
		same := e.Same(s)
		for _, member := range same {
			for _, base := range find(member) {
				bases = lang.AppendNew(bases, e.Same(base)...)
			}
		}
		return slices.DeleteFunc(bases, func(base lang.Symbol) bool { return slices.Contains(same, base) })
	})
}

func (e *engine) Namesakes(s lang.Symbol) []lang.Symbol {
	overridable := func(member lang.Symbol) bool {
		return !member.Has(facts.Private|facts.Static) && member.Kind() != facts.Constructor && !member.Kind().IsType()
	}
	owner := e.OwnerOf(s)
	if owner == nil || !overridable(s) {
		return nil
	}
	var found []lang.Symbol
	for _, ancestor := range e.Ancestors(owner)[1:] {
		if ancestor.Is(lang.Named) {
			found = append(found, ancestor.Symbol.Members(s.Name(), s.Decl().Space)...)
		}
	}
	return slices.DeleteFunc(found, func(member lang.Symbol) bool { return !overridable(member) })
}

func (e *engine) Subtypes(s lang.Symbol) []lang.Symbol {
	return e.symbols(subtypesKey(s), func() (subtypes []lang.Symbol) {
		same := e.Same(s)
		isTarget := func(t *lang.Type) bool { return t.Is(lang.Named) && slices.Contains(same, t.Symbol) }
		for _, place := range e.spellings(same, nil) {
			for id := range place.unit.Decls {
				candidate := lang.Symbol{Unit: place.unit, ID: facts.DeclID(id)}
				for _, base := range place.unit.Sites(candidate.Decl().Bases) {
					if candidate.Kind() != facts.TypeParameter && !spelledOtherwise(base, place.name) && isTarget(e.Denoted(base)) {
						subtypes = lang.AppendNew(subtypes, candidate)
					}
				}
			}
		}
		return subtypes
	})
}

// spelledOtherwise reports whether a base is written as some other name.
func spelledOtherwise(base lang.Site, name string) bool {
	for base.Op() == facts.OpApply {
		base = base.X()
	}
	return (base.Op() == facts.OpName || base.Op() == facts.OpMember) && base.Name() != name
}

// descendants returns the subtypes of s, direct or not, stated or implicit.
func (e *engine) descendants(s lang.Symbol) []lang.Symbol {
	found := []lang.Symbol{s}
	if e.rules.Implementers != nil {
		return lang.AppendNew(found, e.rules.Implementers(s)...)[1:]
	}
	for i := 0; i < len(found); i++ {
		found = lang.AppendNew(found, e.Subtypes(found[i])...)
	}
	return found[1:]
}

// overriders returns the members that override or implement s.
func (e *engine) overriders(s lang.Symbol) []lang.Symbol {
	if !s.IsMember() {
		return nil
	}
	return slices.DeleteFunc(e.Declaring(s.Name()), func(member lang.Symbol) bool { return !slices.Contains(e.overridden(member), s) })
}
