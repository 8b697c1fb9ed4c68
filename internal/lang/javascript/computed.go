package javascript

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Conditional, mapped and indexed types stay as they are written, with what their
// type parameters are bound to, until something needs to look inside them.

// maxReductions bounds how many of them are opened, one within another.
const maxReductions = 8

// reduced opens the computed types at the top of t whose operands are known.
func (r *rules) reduced(t *lang.Type) *lang.Type { return r.opened(reduction{t, false}) }

// apparent opens them all. One that rests on a type parameter gives what the
// parameter's bound allows.
func (r *rules) apparent(t *lang.Type) *lang.Type { return r.opened(reduction{r.reduced(t), true}) }

// reduction is a key for the resolver's memo. Keeping results by the identity of
// a type also gives the parts of a result an identity to be kept by.
type reduction struct {
	t     *lang.Type
	force bool
}

func (r *rules) opened(key reduction) *lang.Type {
	if !slices.ContainsFunc(key.t.Arms(), isComputed) {
		return key.t
	}
	return r.Memo(key, func() lang.Meaning { return lang.Typed(r.reduce(key.t, key.force, maxReductions)) }).Type
}

func isComputed(t *lang.Type) bool {
	return t.IsBuiltin(indexed) || t.IsBuiltin(intersection) || t.Is(lang.Named) && t.Symbol.Has(conditional|mapped)
}

func (r *rules) reduce(t *lang.Type, force bool, depth int) *lang.Type {
	if !slices.ContainsFunc(t.Arms(), isComputed) {
		return t
	}
	if depth == 0 {
		return nil
	}
	opened := t.Map(func(t *lang.Type) *lang.Type {
		switch {
		case t.IsBuiltin(intersection):
			return r.distributed(t, depth)
		case t.IsBuiltin(indexed):
			object, key := r.reduce(t.Arg(0), force, depth-1), r.reduce(t.Arg(1), force, depth-1)
			if !force && (isGeneric(object) || isGeneric(key)) {
				return t
			}
			return r.reduce(r.index(object, key), force, depth-1)
		case t.Symbol.Has(conditional):
			return r.decide(t, force, depth)
		case t.Symbol.Has(mapped):
			return r.spreadMapping(t, depth)
		}
		return t
	})
	if slices.Equal(opened.Arms(), t.Arms()) {
		return t
	}
	return opened
}

// isGeneric reports whether what t is depends on a type parameter.
func isGeneric(t *lang.Type) bool {
	if t.Is(lang.Union) || t.IsBuiltin(keysOf) || t.IsBuiltin(intersection) || t.IsBuiltin(lang.Tuple) {
		return slices.ContainsFunc(t.Args, isGeneric)
	}
	return t.IsParameter() || t.IsBuiltin(indexed) || t.Is(lang.Named) && t.Symbol.Has(conditional)
}

func intersect(types ...*lang.Type) *lang.Type {
	var arms []*lang.Type
	for _, t := range types {
		parts := []*lang.Type{t}
		if t.IsBuiltin(intersection) {
			parts = t.Args
		}
		for _, part := range parts {
			if !part.Is(lang.Nothing) && part != anything && !slices.ContainsFunc(arms, part.Equal) {
				arms = append(arms, part)
			}
		}
	}
	switch len(arms) {
	case 0:
		return types[0]
	case 1:
		return arms[0]
	}
	return lang.BuiltinType(intersection, arms...)
}

// distributed makes "(A | B) & C" into "A & C | B & C", if that is short.
func (r *rules) distributed(t *lang.Type, depth int) *lang.Type {
	const maxProducts = 48
	parts, count := make([]*lang.Type, len(t.Args)), 1
	for i, arg := range t.Args {
		parts[i] = r.reduce(arg, false, depth-1)
		count = min(count*len(parts[i].Arms()), maxProducts+1)
	}
	if count == 1 || count > maxProducts {
		if slices.Equal(parts, t.Args) {
			return t
		}
		return intersect(parts...)
	}
	products := parts[0].Arms()
	for _, part := range parts[1:] {
		var longer []*lang.Type
		for _, product := range products {
			for _, arm := range part.Arms() {
				if !areDisjoint(product, arm) {
					longer = append(longer, intersect(product, arm))
				}
			}
		}
		products = longer
	}
	return lang.UnionType(products...)
}

func areDisjoint(a, b *lang.Type) bool { return isLiteral(a) && isLiteral(b) && !a.Equal(b) }

// part returns one of the Marks of a computed type, as it is written.
func (r *rules) part(t *lang.Type, i int) *lang.Type {
	return r.Denoted(t.Symbol.Unit.Site(t.Symbol.Decl().Marks[i]))
}

func rebound(bound lang.Bindings, parameter lang.Symbol, t *lang.Type) lang.Bindings {
	return append(lang.Bindings{{Param: parameter, Type: t}}, bound...)
}

// decide picks the branches of a conditional type, for each arm of a union that
// a bare type parameter stands for.
func (r *rules) decide(t *lang.Type, force bool, depth int) *lang.Type {
	written := r.part(t, 0)
	checked := r.reduce(r.Substitute(written, t.Env), force, depth-1)
	if !force && isGeneric(checked) {
		return t
	}
	if checked.IsBuiltin(keysOf) {
		checked = r.keys(checked)
	}
	arms := []*lang.Type{checked}
	if written.IsParameter() {
		arms = checked.Arms()
	}
	if len(arms) > 1 {
		depth = min(depth, maxReductions/2) // the work multiplies
	}
	var results []*lang.Type
	for _, arm := range arms {
		bound := t.Env
		if written.IsParameter() {
			bound = rebound(bound, written.Symbol, arm)
		}
		pattern := r.Substitute(r.part(t, 1), bound)
		inferred := r.Infer(pattern, arm, nil)
		for _, parameter := range t.Symbol.Children(facts.TypeParameter) {
			found, _ := inferred.Find(parameter)
			bound = rebound(bound, parameter, found)
		}
		branch := func(i int) *lang.Type { return r.reduce(r.Substitute(r.part(t, i), bound), force, depth-1) }
		switch verdict := r.fits(arm, pattern); {
		case verdict == lang.Yes:
			results = append(results, branch(2))
		case verdict == lang.No && !isGeneric(arm):
			results = append(results, branch(3))
		default:
			depth = min(depth, maxReductions/2)
			results = append(results, eitherBranch(branch(2), branch(3)))
		}
	}
	return lang.UnionType(results...)
}

// eitherBranch joins the branches of a conditional that cannot be decided. If one
// is "never", or a string that words an error, code that uses members means the other.
func eitherBranch(then, otherwise *lang.Type) *lang.Type {
	if then.Is(lang.Nothing) || otherwise.Is(lang.Nothing) || then.Equal(otherwise) || primitiveOf(then) == stringType || primitiveOf(otherwise) == stringType {
		return lang.UnionType(then, otherwise)
	}
	return lang.UnionType(then, otherwise, nil)
}
