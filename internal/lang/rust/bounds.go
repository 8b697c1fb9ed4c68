package rust

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

func isTrait(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol.Kind() == facts.Trait }

func isConstraint(t *lang.Type) bool {
	return t.Is(lang.Builtin) && strings.HasPrefix(t.Name, constraint)
}

// traitBindings binds the parameters of a trait, of which the last is Self.
func (r *rules) traitBindings(self, trait *lang.Type) lang.Bindings {
	params := parametersOf(trait.Symbol)
	if len(params) == 0 {
		return nil
	}
	bound := lang.Bindings{{Param: params[len(params)-1], Type: self}}
	for i, param := range params[:len(params)-1] {
		arg := trait.Arg(i)
		if i >= len(trait.Args) || isConstraint(arg) {
			arg = r.Substitute(r.denoted(param.Unit, param.Decl().Type), bound)
		}
		bound = append(bound, lang.Binding{Param: param, Type: arg})
	}
	return bound
}

func (r *rules) declaredBounds(s lang.Symbol) []*lang.Type {
	bounds := make([]*lang.Type, len(s.Decl().Bases))
	for i, base := range s.Decl().Bases {
		bounds[i] = r.denoted(s.Unit, base)
	}
	return bounds
}

// maxBounds ends the search through supertraits.
const maxBounds = 64

// assumed returns the traits that code at site takes t to implement, with their
// supertraits. The site may be unknown. A nil among them is one that is unknown.
func (r *rules) assumed(site lang.Site, t *lang.Type) (bounds []*lang.Type) {
	switch {
	case t.IsParameter():
		bounds = r.declaredBounds(t.Symbol)
	case t.IsBuiltin(opaque):
		bounds = slices.Clone(t.Args)
	case isProjection(t) && isTrait(t.Arg(1)):
		for _, alias := range t.Arg(1).Symbol.Members(t.Name[len(projection):], facts.Types) {
			if stated := r.denoted(alias.Unit, alias.Decl().Value); stated != nil {
				bounds = append(bounds, argsOf(r.Substitute(stated, r.traitBindings(t.Arg(0), t.Arg(1))))...)
			}
		}
	}
	for item := site.Enclosing(); item.Exists(); item = item.Parent() {
		for _, id := range item.Decl().Marks {
			if mark := item.Unit.Site(id); mark.Op() == facts.OpShape && match(known(r.Denoted(mark.Arg(0))), t, nil) == lang.Yes {
				for _, bound := range mark.Args()[1:] {
					bounds = append(bounds, known(r.Denoted(bound)))
				}
			}
		}
	}
	for i := 0; i < min(len(bounds), maxBounds); i++ {
		if !isTrait(bounds[i]) || len(bounds[i].Symbol.Decl().Bases) == 0 {
			continue
		}
		bound := r.traitBindings(t, bounds[i])
		for _, super := range r.declaredBounds(bounds[i].Symbol) {
			if super = r.Substitute(super, bound); !slices.ContainsFunc(bounds, super.Equal) {
				bounds = append(bounds, super)
			}
		}
	}
	return bounds
}

// project returns the associated type of that name which base has through a trait.
func (r *rules) project(site lang.Site, base, trait *lang.Type, name string) *lang.Type {
	return base.Map(func(base *lang.Type) *lang.Type { return r.projectOne(site, base, trait, name) })
}

func (r *rules) projectOne(site lang.Site, base, trait *lang.Type, name string) *lang.Type {
	if !isTrait(trait) {
		return nil
	}
	if isAbstract(base) {
		bounds := r.assumed(site, base)
		if i := slices.IndexFunc(bounds, func(b *lang.Type) bool { return isTrait(b) && b.Symbol == trait.Symbol }); i >= 0 {
			return constrained(bounds, name, lang.BuiltinType(projection+name, base, withoutConstraints(bounds[i])))
		}
	}
	var found *lang.Type
	for i, candidate := range firmest(r.implementations(site, base, trait, 0)) {
		var t *lang.Type
		if aliases := candidate.impl.Members(name, facts.Types); len(aliases) > 0 {
			t = r.Substitute(r.denoted(aliases[0].Unit, aliases[0].Decl().Type), opened(candidate.bound, aliases[0]))
		} else if !candidate.impl.Exists() {
			t = constrained([]*lang.Type{candidate.trait}, name, nil)
		}
		if i > 0 && !t.Equal(found) {
			return nil
		}
		found = t
	}
	if found == nil && base.Is(lang.Outside) && trait.Symbol.Unit.Prelude && isForeign(base) {
		return lang.OutsideType("")
	}
	return found
}

// constrained returns what one of the bounds says an associated type is.
func constrained(bounds []*lang.Type, name string, otherwise *lang.Type) *lang.Type {
	for _, bound := range bounds {
		if bound == nil {
			continue
		}
		for _, arg := range bound.Args {
			if isConstraint(arg) && arg.Name[len(constraint):] == name {
				return arg.Arg(0)
			}
		}
	}
	return otherwise
}

func withoutConstraints(trait *lang.Type) *lang.Type {
	if i := slices.IndexFunc(argsOf(trait), isConstraint); i >= 0 {
		return lang.NamedType(trait.Symbol, trait.Args[:i]...)
	}
	return trait
}

// maxProofDepth bounds the impls that one impl may rest on.
const maxProofDepth = 5

// solve says whether bound meets the bounds of an item, and adds what they imply.
func (r *rules) solve(site lang.Site, item lang.Symbol, bound *lang.Bindings, depth int) lang.Verdict {
	result := lang.Yes
	var later []lang.Symbol
	check := func(param lang.Symbol, t *lang.Type) {
		for _, trait := range r.declaredBounds(param) {
			met, better := r.satisfy(site, t, trait, bound, depth)
			result, t = min(result, met), better
			*bound = set(*bound, param, t)
		}
	}
	for _, param := range parametersOf(item) {
		if t, _ := bound.Find(param); t != nil {
			check(param, t)
		} else {
			later = append(later, param)
		}
	}
	for _, mark := range item.Unit.Sites(item.Decl().Marks) {
		if mark.Op() != facts.OpShape || result == lang.No {
			continue
		}
		subject := r.Substitute(known(r.Denoted(mark.Arg(0))), *bound)
		for _, trait := range mark.Args()[1:] {
			if subject != nil {
				met, _ := r.satisfy(site, subject, known(r.Denoted(trait)), bound, depth)
				result = min(result, met)
			}
		}
	}
	for _, param := range later {
		if t, _ := bound.Find(param); t != nil {
			check(param, t)
		}
	}
	return result
}

var autoTraits = lang.SetOf("Any Send Sized Sync Unpin RefUnwindSafe UnwindSafe")

// satisfy says whether t meets a bound, whose parameters it binds. It returns t
// with the holes filled that the bound decides.
func (r *rules) satisfy(site lang.Site, t, pattern *lang.Type, bound *lang.Bindings, depth int) (lang.Verdict, *lang.Type) {
	switch {
	case pattern.IsBuiltin(function):
		return r.satisfyFunction(site, t, pattern, bound), t
	case pattern.Is(lang.Outside) && autoTraits[lastName(pattern)]:
		return lang.Yes, t
	case !isTrait(pattern) || depth > maxProofDepth:
		return lang.Maybe, t
	}
	wanted := withoutConstraints(r.Substitute(pattern, *bound))
	if wanted == nil {
		return lang.Maybe, t
	}
	found := firmest(r.implementations(site, t, wanted, depth+1))
	if len(found) == 0 {
		return lang.No, t
	}
	if len(found) == 1 {
		t = fill(t, found[0].self)
		match(withoutConstraints(pattern), found[0].trait, bound)
	}
	for _, arg := range pattern.Args {
		if isConstraint(arg) && hasHoles(r.Substitute(arg.Arg(0), *bound)) {
			name := arg.Name[len(constraint):]
			match(arg.Arg(0), r.project(site, t, r.declarerOf(t, wanted, name), name), bound)
		}
	}
	return found[0].verdict, t
}

// declarerOf returns the trait, or the supertrait of it, that declares a member.
func (r *rules) declarerOf(self, trait *lang.Type, name string) *lang.Type {
	if !isTrait(trait) || len(trait.Symbol.Members(name, 0)) > 0 {
		return trait
	}
	bound := r.traitBindings(self, trait)
	for _, super := range r.assumed(lang.Site{}, lang.BuiltinType(opaque, r.declaredBounds(trait.Symbol)...)) {
		if isTrait(super) && len(super.Symbol.Members(name, 0)) > 0 {
			return r.Substitute(super, bound)
		}
	}
	return nil
}

func (r *rules) satisfyFunction(site lang.Site, t, pattern *lang.Type, bound *lang.Bindings) lang.Verdict {
	output := len(pattern.Args) - 1
	if t.Is(lang.Func) {
		if hasHoles(r.Substitute(pattern.Args[output], *bound)) {
			match(pattern.Args[output], r.resultFor(t, argsOf(r.Substitute(pattern, *bound))), bound)
		}
		return lang.Yes
	}
	if signature := r.signatureOf(site, t); signature != nil {
		match(pattern, signature, bound)
		return lang.Yes
	}
	if t == nil || t.Is(lang.Outside) || t.Is(lang.Union) {
		return lang.Maybe
	}
	return lang.No
}

// signatureOf returns the inputs and output of a value that can be called, or nil.
func (r *rules) signatureOf(site lang.Site, t *lang.Type) *lang.Type {
	for step := range r.steps(site, t) {
		for _, candidate := range append(r.assumed(site, step), step) {
			if candidate.IsBuiltin(function) {
				return candidate
			}
		}
	}
	return nil
}
