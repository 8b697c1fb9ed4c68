package swift

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// same joins the alternatives under "#if", and a property with its memberwise parameter.
func (r *rules) same(s lang.Symbol) []lang.Symbol {
	same := []lang.Symbol{s}
	if s.Has(stored) && s.Kind() == facts.Parameter {
		return append(slices.DeleteFunc(s.Parent().Parent().Members(s.Name(), facts.Values), func(field lang.Symbol) bool { return !field.Has(stored) }), s)
	}
	if s.Has(stored) {
		for _, made := range s.Parent().Children(facts.Constructor) {
			same = append(same, slices.DeleteFunc(made.Members(s.Name(), labels), func(p lang.Symbol) bool { return !p.Has(stored) })...)
		}
	}
	if !s.Has(conditional) || s.Kind() == facts.Parameter {
		return same
	}
	others := s.Unit.Declared(s.Decl().Scope, s.Name(), s.Decl().Space)
	if s.Listed() != nil && !s.Has(facts.Local) {
		others = r.Declaring(s.Name())
	}
	for _, other := range others {
		if other.Has(conditional) && r.placeOf(other) == r.placeOf(s) {
			same = lang.AppendNew(same, other)
		}
	}
	return same
}

// placeOf is equal for two declarations only if one build cannot have both.
func (r *rules) placeOf(s lang.Symbol) string {
	listed := s.Listed()
	if listed == nil {
		return ""
	}
	parts := []string{r.moduleOf(s.Unit.Path).dir, s.Unit.Qualified(int(s.Decl().Symbol)), listed.Overload}
	if s.Has(facts.Private) {
		parts = append(parts, s.Unit.Path)
	}
	if s.Has(facts.Static) {
		parts = append(parts, "static")
	}
	if s.Has(facts.Async) {
		parts = append(parts, "async")
	}
	if s.Has(facts.Abstract) {
		parts = append(parts, "required")
	}
	if _, where, ok := strings.Cut(listed.Signature, " where "); ok {
		parts = append(parts, where)
	}
	if s.Parent().Has(constrained) {
		parts = append(parts, s.Parent().Listed().Signature)
	}
	return strings.Join(parts, "\n")
}

type implementersKey lang.Symbol

// implementers returns the subtypes of s. An extension stands for a library's type.
func (r *rules) implementers(s lang.Symbol) []lang.Symbol {
	return r.Memo(implementersKey(s), func() lang.Meaning {
		found := []lang.Symbol{s}
		for i := 0; i < len(found); i++ {
			for _, subtype := range r.Subtypes(found[i]) {
				if t := r.extended(subtype); t.Is(lang.Named) && !isLibrary(t) {
					subtype = t.Symbol
				}
				found = lang.AppendNew(found, subtype)
			}
		}
		return lang.Meaning{Symbols: found[1:]}
	}).Symbols
}

// overridden returns what a member overrides and the requirements that it meets, also for a
// subtype that conforms to more protocols than the member's own type does.
func (r *rules) overridden(s lang.Symbol) (bases []lang.Symbol) {
	owner := r.OwnerOf(s)
	if !owner.Is(lang.Named) || s.Has(facts.Private) && !owner.Symbol.Has(facts.Private) && s.Parent().Kind() != facts.Impl {
		return nil
	}
	bases = r.overriddenIn(owner, s)
	isUnmet := func(other lang.Symbol) bool {
		return other.Has(facts.Abstract) && other != s && !slices.Contains(bases, other)
	}
	if s.Has(facts.Abstract) || isLibrary(owner) || !slices.ContainsFunc(r.Declaring(s.Name()), isUnmet) {
		return bases
	}
	for _, subtype := range r.implementers(owner.Symbol) {
		t := lang.NamedType(subtype)
		if !slices.ContainsFunc(r.declaredIn(t, s.Name(), s.Decl().Space), func(own lang.Symbol) bool { return r.redeclares(own, s) }) {
			bases = lang.AppendNew(bases, slices.DeleteFunc(r.overriddenIn(t, s), func(base lang.Symbol) bool { return !base.Has(facts.Abstract) })...)
		}
	}
	return bases
}

func (r *rules) overriddenIn(t *lang.Type, s lang.Symbol) (bases []lang.Symbol) {
	for _, ancestor := range r.Ancestors(t) {
		for _, base := range r.declaredIn(ancestor, s.Name(), s.Decl().Space) {
			isVirtual := base.Has(facts.Abstract) || s.Has(overrides) && ancestor != t && !isAbstract(ancestor) && !base.Has(facts.Private)
			if base != s && isVirtual && (ancestor != t || !s.Has(facts.Abstract)) && r.redeclares(s, base) {
				bases = append(bases, base)
			}
		}
	}
	return bases
}
