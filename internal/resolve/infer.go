package resolve

import (
	"slices"

	"tenon/internal/lang"
)

func (e *engine) Infer(pattern, actual *lang.Type, bound lang.Bindings) lang.Bindings {
	if pattern == nil || actual == nil || actual.Is(lang.Nothing) || e.inferring == maxTypeDepth || !e.descend() {
		return bound
	}
	e.inferring++
	bound = e.infer(pattern, actual, bound)
	e.inferring--
	e.depth--
	return bound
}

func (e *engine) infer(pattern, actual *lang.Type, bound lang.Bindings) lang.Bindings {
	if e.rules.Infer != nil {
		if inferred, ok := e.rules.Infer(pattern, actual, bound); ok {
			return inferred
		}
	}
	switch {
	case !isOpen(pattern, bound, maxTypeDepth):
		return bound
	case pattern.IsParameter():
		bound = bound.With(pattern.Symbol, actual)
		for _, constraint := range e.Bases(pattern) {
			bound = e.Infer(constraint, actual, bound)
		}
		return bound
	case actual.Is(lang.Union):
		all := bound
		for _, arm := range actual.Args {
			if arm == nil {
				arm = lang.OutsideType("", nil)
			}
			all = combine(all, e.Infer(pattern, arm, bound)[len(bound):], unite)
		}
		return all
	case pattern.Is(lang.Union):
		return e.inferFromArms(pattern.Args, actual, bound)
	case actual.Is(lang.Outside) && !pattern.Is(lang.Outside):
		return inferFromOutside(pattern, actual, bound, maxTypeDepth)
	case actual.Is(lang.Func), actual.Is(lang.Overloads), pattern.Is(lang.Func):
		return e.inferFromFunction(e.callable(pattern), actual, bound)
	}
	for _, candidate := range e.Ancestors(actual) {
		if candidate.Is(pattern.Form) && candidate.Symbol == pattern.Symbol && candidate.Name == pattern.Name {
			for i, arg := range pattern.Args {
				bound = e.Infer(arg, candidate.Arg(i), bound)
			}
			break
		}
	}
	return bound
}

// inferFromArms prefers an arm that takes actual apart to a bare parameter.
func (e *engine) inferFromArms(arms []*lang.Type, actual *lang.Type, bound lang.Bindings) lang.Bindings {
	for _, bare := range []bool{false, true} {
		for _, arm := range arms {
			if arm.IsParameter() != bare {
				continue
			}
			if inferred := e.Infer(arm, actual, bound); len(inferred) > len(bound) {
				return inferred
			}
		}
	}
	return bound
}

// inferFromOutside binds the parameters in pattern to parts of a type whose
// make-up is not known: they are from outside too, unless it was given others.
func inferFromOutside(pattern, actual *lang.Type, bound lang.Bindings, depth int) lang.Bindings {
	switch {
	case pattern == nil || depth == 0:
	case pattern.IsParameter() && actual.IsForeign():
		return bound.With(pattern.Symbol, lang.OutsideType(""))
	case pattern.IsParameter():
		return bound.With(pattern.Symbol, nil)
	default:
		for _, arg := range pattern.Args {
			bound = inferFromOutside(arg, actual, bound, depth-1)
		}
	}
	return bound
}

func (e *engine) inferFromFunction(pattern, actual *lang.Type, bound lang.Bindings) lang.Bindings {
	if !pattern.Is(lang.Func) {
		return bound
	}
	if actual.Is(lang.Static) {
		return e.Infer(e.Result(pattern), e.Instance(actual), bound)
	}
	wanted, candidates := e.Parameters(pattern), overloads(e.callable(actual))
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(fn *lang.Type) bool { return len(e.Parameters(fn)) != len(wanted) })
	}
	if len(candidates) == 0 {
		return bound
	}
	fn := candidates[0]
	given, own := e.Parameters(fn), fn.Env
	for i := range min(len(wanted), len(given)) {
		if declared := given[i].Decl().Type; declared != 0 {
			want := e.ParameterType(pattern, wanted[i])
			own = e.Infer(e.Denoted(given[i].Unit.Site(declared)), e.Substitute(want, bound), own)
			bound = e.Infer(want, e.ParameterType(fn, given[i]), bound)
		}
	}
	if result := e.Result(pattern); isOpen(result, bound, maxTypeDepth) {
		return e.Infer(result, e.Substitute(e.stated(fn.Symbol), own), bound)
	}
	return bound
}

// combine adds more to bound; both settles a parameter that each has bound.
func combine(bound, more lang.Bindings, both func(first, second *lang.Type) *lang.Type) lang.Bindings {
	bound = slices.Clone(bound)
	for _, b := range more {
		if i := slices.IndexFunc(bound, func(known lang.Binding) bool { return known.Param == b.Param }); i >= 0 {
			bound[i].Type = both(bound[i].Type, b.Type)
		} else {
			bound = append(bound, b)
		}
	}
	return bound
}

func unite(first, second *lang.Type) *lang.Type { return lang.UnionType(first, second) }

// reconcile settles a parameter that two arguments bind. If they name different
// types, the real one is some supertype of both.
func reconcile(first, second *lang.Type) *lang.Type {
	switch {
	case first == nil:
		return second
	case first.Is(lang.Named) && second.Is(lang.Named) && first.Symbol != second.Symbol && !second.IsParameter():
		return lang.UnionType(first, second, nil)
	}
	return first
}
