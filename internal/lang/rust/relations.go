package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// same returns the declarations that build conditions choose between, or the
// names that the alternatives of one pattern bind.
func (r *rules) same(s lang.Symbol) []lang.Symbol {
	d := s.Decl()
	if d.Name == "" || d.Kind == facts.Impl || d.Kind == facts.Import || s.Unit.Prelude {
		return []lang.Symbol{s}
	}
	same := slices.DeleteFunc(s.Unit.Declared(d.Scope, d.Name, d.Space), func(other lang.Symbol) bool {
		isRedefined := d.Kind == facts.Macro && !s.Has(conditional) && !other.Has(conditional)
		return other != s && (!areOneVariable(s, other) || other.Kind() == facts.Import || isRedefined)
	})
	if s.Listed() == nil || !r.isConditional(s) {
		return same
	}
	rivals := slices.DeleteFunc(r.Declaring(d.Name), func(other lang.Symbol) bool {
		return slices.Contains(same, other) || !other.Decl().Space.Meets(d.Space) || other.IsMember() != s.IsMember() || !r.isConditional(other)
	})
	if !s.IsMember() {
		return r.boundTogether(same, rivals)
	}
	for _, other := range rivals {
		if r.haveSameOwner(s, other) {
			same = append(same, other)
		}
	}
	return same
}

func (r *rules) haveSameOwner(a, b lang.Symbol) bool {
	x, y := a.Parent(), b.Parent()
	if x.Kind() != facts.Impl || y.Kind() != facts.Impl {
		return slices.Contains(r.Same(x), y)
	}
	if r.areAlternatives(x, y) {
		return true
	}
	first, second := r.ownerOf(x), r.ownerOf(y)
	return isOurs(first) && isOurs(second) && first.Symbol != second.Symbol && slices.Contains(r.Same(first.Symbol), second.Symbol) &&
		slices.EqualFunc(r.declaredBounds(x), r.declaredBounds(y), (*lang.Type).Equal)
}

// boundTogether adds to same the rivals that some use means along with one of them.
func (r *rules) boundTogether(same, rivals []lang.Symbol) []lang.Symbol {
	if len(rivals) == 0 {
		return same
	}
	name := same[0].Name()
	for _, u := range r.Mentioning(name) {
		index := uint32(max(0, slices.Index(u.Names, name)))
		for id := range u.Exprs {
			if e := &u.Exprs[id]; e.Name != index || !e.IsUse() || e.Space == methods || e.Space == fields {
				continue
			}
			m := r.Eval(u.Site(facts.ExprID(id)))
			if !m.Sure || !slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return slices.Contains(same, s) }) {
				continue
			}
			for _, s := range m.Symbols {
				if slices.Contains(rivals, s) && !slices.Contains(same, s) {
					same = append(same, s)
				}
			}
		}
	}
	return same
}

// overridden returns the member of a trait that a member of an impl block implements.
func (r *rules) overridden(s lang.Symbol) (declared []lang.Symbol) {
	if s.Parent().Kind() != facts.Impl {
		return nil
	}
	for _, trait := range r.traitOf(s.Parent()).Arms() {
		if isTrait(trait) {
			declared = append(declared, trait.Symbol.Members(s.Name(), s.Decl().Space)...)
		}
	}
	return declared
}

func (r *rules) plausible(use lang.Site, target lang.Symbol) bool {
	space := use.Expr().Space
	isItem := target.Listed() != nil && (!target.Has(facts.Local) || target.Has(templated) || target.Unit == use.Unit || target.IsMember())
	switch {
	case !isItem || !space.Meets(target.Decl().Space):
		return false
	case space == anywhere:
		return true
	case use.Op() == facts.OpName:
		return !target.IsMember() || target.Kind() == facts.Variant
	case space == methods:
		return !target.Has(facts.Static) && (templateAround(use).Exists() || mayCall(use, target))
	case space == fields:
		return true
	case r.value(use.X()).Is(lang.Module):
		return !target.IsMember() || target.Kind() == facts.Variant
	}
	return target.IsMember() || !r.value(use.X()).Is(lang.Static)
}

// mayCall reports whether a method takes as many arguments as a call gives.
func mayCall(use lang.Site, method lang.Symbol) bool {
	call := use.Call()
	return call.ID == 0 || method.Has(templated) || use.Unit.Partial() || method.Unit.Partial() ||
		len(call.Args()) == len(method.Children(facts.Parameter))-1
}
