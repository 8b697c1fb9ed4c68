package rust

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// maxTypeDepth is how far into a type anything here looks.
const maxTypeDepth = 8

// parametersOf returns the type parameters of s; a variant has those of its enum.
func parametersOf(s lang.Symbol) []lang.Symbol {
	if s.Kind() == facts.Variant {
		s = s.Parent()
	}
	return s.Children(facts.TypeParameter)
}

// bindingsOf binds every parameter of a struct, enum or variant.
func bindingsOf(t *lang.Type) lang.Bindings {
	params := parametersOf(t.Symbol)
	bound := make(lang.Bindings, len(params))
	for i, param := range params {
		bound[i] = lang.Binding{Param: param, Type: t.Arg(i)}
	}
	return bound
}

// opened adds a hole for each parameter of the owners that bound leaves out.
func opened(bound lang.Bindings, owners ...lang.Symbol) lang.Bindings {
	for _, owner := range owners {
		for _, param := range parametersOf(owner) {
			bound = bound.With(param, nil)
		}
	}
	return bound
}

// set returns a copy of bound in which param is t.
func set(bound lang.Bindings, param lang.Symbol, t *lang.Type) lang.Bindings {
	i := slices.IndexFunc(bound, func(b lang.Binding) bool { return b.Param == param })
	if i < 0 {
		return bound.With(param, t)
	}
	if bound[i].Type != t {
		bound = slices.Clone(bound)
		bound[i].Type = t
	}
	return bound
}

// argsOf returns the arguments of a type that may be unknown.
func argsOf(t *lang.Type) []*lang.Type {
	if t == nil {
		return nil
	}
	return t.Args
}

func hasHoles(t *lang.Type) bool { return holesWithin(t, maxTypeDepth) }

func holesWithin(t *lang.Type, depth int) bool {
	return t == nil || depth > 0 && slices.ContainsFunc(t.Args, func(arg *lang.Type) bool { return holesWithin(arg, depth-1) })
}

func sameHead(a, b *lang.Type) bool {
	return a.Form == b.Form && a.Symbol == b.Symbol && a.Name == b.Name
}

// fill returns t with its holes filled from the like parts of more.
func fill(t, more *lang.Type) *lang.Type { return fillWithin(t, more, maxTypeDepth) }

func fillWithin(t, more *lang.Type, depth int) *lang.Type {
	switch {
	case more == nil || more.IsBuiltin(never):
		return t
	case t == nil, t.IsBuiltin(number) && isNumeric(more):
		return more
	case t == more || depth == 0 || len(t.Args) != len(more.Args) || !sameHead(t, more):
		return t
	}
	filled := t
	for i, arg := range t.Args {
		if better := fillWithin(arg, more.Args[i], depth-1); better != arg {
			if filled == t {
				clone := *t
				clone.Args, filled = slices.Clone(t.Args), &clone
			}
			filled.Args[i] = better
		}
	}
	return filled
}

func isNumeric(t *lang.Type) bool {
	return t.Is(lang.Builtin) && (t.Name == number || primitives[t.Name] && strings.ContainsAny(t.Name[:1], "iuf"))
}

func isReference(t *lang.Type) bool { return t.IsBuiltin(shared) || t.IsBuiltin(exclusive) }

func peeled(t *lang.Type) *lang.Type {
	for isReference(t) {
		t = t.Arg(0)
	}
	return t
}

func isProjection(t *lang.Type) bool {
	return t.Is(lang.Builtin) && strings.HasPrefix(t.Name, projection)
}

// isAbstract reports whether all that is known of a type is its bounds.
func isAbstract(t *lang.Type) bool { return t.IsParameter() || t.IsBuiltin(opaque) || isProjection(t) }

// isOurs reports whether the workspace declares the type itself, whatever its arguments.
func isOurs(t *lang.Type) bool { return t.Is(lang.Named) && !t.Symbol.Unit.Prelude }

// isUnnamed reports whether t is from outside the workspace, and no more is known.
func isUnnamed(t *lang.Type) bool { return t.Is(lang.Outside) && !isCapitalized(lastName(t)) }

func lastName(t *lang.Type) string { return t.Name[strings.LastIndexByte(t.Name, ':')+1:] }

// isForeign reports whether t is known to hold nothing that the workspace declares.
func isForeign(t *lang.Type) bool { return t.IsForeign() && !t.Is(lang.Func) }

// match says whether actual can be pattern, and binds the pattern's parameters in
// bound. Without bound, parameters stand for themselves. Holes in the arguments
// of a type agree with anything.
func match(pattern, actual *lang.Type, bound *lang.Bindings) lang.Verdict {
	return matchWithin(pattern, actual, bound, maxTypeDepth)
}

func matchWithin(pattern, actual *lang.Type, bound *lang.Bindings, depth int) lang.Verdict {
	switch {
	case pattern == nil || actual == nil || depth == 0 || actual.IsBuiltin(never):
		return lang.Maybe
	case pattern.IsParameter() && bound != nil:
		prior, _ := bound.Find(pattern.Symbol)
		*bound = set(*bound, pattern.Symbol, fill(prior, actual))
		if prior == nil {
			return lang.Yes
		}
		return matchWithin(prior, actual, nil, depth-1)
	case pattern.Is(lang.Union) || actual.Is(lang.Union):
		return matchAnyArms(pattern, actual, bound, depth)
	case isProjection(pattern) && (bound != nil || !isProjection(actual)), mayBeSameNumber(pattern, actual):
		return lang.Maybe
	case isUnnamed(actual) && !isOurs(pattern):
		for i := 0; i < len(pattern.Args) && isForeign(actual); i++ {
			matchWithin(pattern.Args[i], actual, bound, depth-1)
		}
		return lang.Maybe
	case isUnnamed(pattern) && !isOurs(actual), pattern.IsBuiltin(function) && actual.Is(lang.Func):
		return lang.Maybe
	}
	return matchStructure(pattern, actual, bound, depth)
}

func matchAnyArms(pattern, actual *lang.Type, bound *lang.Bindings, depth int) lang.Verdict {
	best := lang.No
	for _, p := range pattern.Arms() {
		for _, a := range actual.Arms() {
			best = max(best, matchWithin(p, a, bound, depth-1))
		}
	}
	return best
}

// mayBeSameNumber reports whether one type is that of a literal, which could turn out to be the other.
func mayBeSameNumber(a, b *lang.Type) bool {
	return a.IsBuiltin(number) && isNumeric(b) || b.IsBuiltin(number) && isNumeric(a)
}

// matchStructure matches two known types by their heads and then their arguments.
func matchStructure(pattern, actual *lang.Type, bound *lang.Bindings, depth int) lang.Verdict {
	switch {
	case pattern.Is(lang.Outside) && actual.Is(lang.Outside):
		if lastName(pattern) != lastName(actual) {
			return lang.No
		}
	case !sameHead(pattern, actual), pattern.IsBuiltin(lang.Tuple) && len(pattern.Args) != len(actual.Args):
		return lang.No
	case pattern.IsBuiltin(opaque):
		return matchWithin(pattern.Arg(0), actual.Arg(0), bound, depth-1)
	}
	result := lang.Yes
	for i, arg := range pattern.Args {
		// What a reference leads to decides as much as the reference.
		if other := actual.Arg(i); arg != nil && other != nil || isReference(pattern) {
			result = min(result, matchWithin(arg, other, bound, depth-1))
		}
	}
	return result
}

// coerce is match for a value that is given where pattern is wanted.
func (r *rules) coerce(pattern, actual *lang.Type, bound *lang.Bindings) lang.Verdict {
	if !isReference(pattern) || !isReference(actual) {
		return match(pattern, actual, bound)
	}
	for step := range r.steps(lang.Site{}, actual.Arg(0)) {
		trial := *bound
		if result := match(pattern.Arg(0), step, &trial); result != lang.No {
			*bound = trial
			return result
		}
	}
	if pattern.Arg(0).IsBuiltin(opaque) {
		return lang.Maybe
	}
	return lang.No
}
