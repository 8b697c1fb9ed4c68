package javascript

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// instantiate infers the type arguments of a call as the compiler does: from the
// arguments that stand by themselves, and then, left to right, from those that
// take their types from the call.
func (r *rules) instantiate(call lang.Site, fn *lang.Type, before int) lang.Bindings {
	filled, _ := r.Match(call, fn)
	args, bound := call.Args(), fn.Env
	patterns := make([]*lang.Type, len(args))
	var deferred []int
	for i, arg := range args {
		if !filled[i].Exists() {
			continue
		}
		patterns[i] = r.Denoted(fn.Symbol.Unit.Site(filled[i].Decl().Type))
		switch {
		case i == before || !r.IsOpen(patterns[i], fn.Env):
		case r.takesContext(arg, patterns[i]):
			deferred = append(deferred, i)
			bound = r.inferFromParameters(patterns[i], arg.Symbol(), bound)
		case patterns[i].IsParameter() && filled[i].Has(facts.Variadic):
			rest := lang.UnionType(r.values(args[i:])...)
			bound = r.Infer(patterns[i], rest, bound)
		default:
			bound = r.inferFromValue(patterns[i], r.value(arg), bound)
		}
	}
	for _, i := range deferred {
		if i < before {
			bound = r.inferFromValue(patterns[i], r.specialised(r.value(args[i]), r.Substitute(patterns[i], bound)), bound)
		}
	}
	if before < len(args) {
		return r.inferFromPlace(call, fn, args[before], patterns[before], bound)
	}
	return r.withDefaults(fn, patterns, bound)
}

// inferFromParameters uses those parameters of a function literal that have types.
func (r *rules) inferFromParameters(pattern *lang.Type, literal lang.Symbol, bound lang.Bindings) lang.Bindings {
	for i, parameter := range literal.Children(facts.Parameter) {
		if parameter.Decl().Type == 0 {
			continue
		}
		wanted := r.callable(pattern)
		if takes := r.Parameters(wanted); i < len(takes) {
			bound = r.Infer(r.ParameterType(wanted, takes[i]), r.Mean(parameter).Type, bound)
		}
	}
	return bound
}

func (r *rules) inferFromValue(pattern, value *lang.Type, bound lang.Bindings) lang.Bindings {
	if value == nil && pattern.IsParameter() {
		return bound.With(pattern.Symbol, nil)
	}
	return r.Infer(pattern, value, bound)
}

// takesContext reports whether the type of an argument depends on what is wanted
// of it: a function literal's does, and that of a call which makes a function.
func (r *rules) takesContext(arg lang.Site, wanted *lang.Type) bool {
	if arg.Op() == facts.OpCall {
		return r.callable(wanted) != nil
	}
	return hasUntypedParameter(arg.Symbol(), maxNesting)
}

// hasUntypedParameter reports whether s is such a function, or an object literal
// that holds one.
func hasUntypedParameter(s lang.Symbol, depth int) bool {
	if !s.Exists() || depth == 0 {
		return false
	}
	if s.Kind() == facts.Field {
		return hasUntypedParameter(s.Unit.Site(s.Decl().Value).Symbol(), depth-1)
	}
	return slices.ContainsFunc(s.Unit.Children(s.ID), func(id facts.DeclID) bool {
		child := lang.Symbol{Unit: s.Unit, ID: id}
		if s.Has(objectLiteral) {
			return hasUntypedParameter(child, depth)
		}
		return child.Kind() == facts.Parameter && child.Decl().Type == 0
	})
}

// specialised binds the type parameters that are left in a function's type, as in
// that of take(1), by what the place of the function will pass to it.
func (r *rules) specialised(function, wanted *lang.Type) *lang.Type {
	if !function.Is(lang.Named) && !function.Is(lang.Func) || function.Is(lang.Func) && !function.Symbol.Has(facts.Forward) {
		return function
	}
	given, passes := r.callable(function), r.callable(wanted)
	takes, gets := r.Parameters(given), r.Parameters(passes)
	var own lang.Bindings
	for i := range min(len(takes), len(gets)) {
		own = r.Infer(r.ParameterType(given, takes[i]), r.ParameterType(passes, gets[i]), own)
	}
	return r.Substitute(function, own)
}

// inferFromPlace adds what the argument that is asked about can still learn: a
// function from the type that is wanted of the call, and an object literal from
// its own members that stand by themselves.
func (r *rules) inferFromPlace(call lang.Site, fn *lang.Type, arg lang.Site, pattern *lang.Type, bound lang.Bindings) lang.Bindings {
	if literal := arg.Symbol(); literal.Has(objectLiteral) && !pattern.IsParameter() && hasUntypedParameter(literal, maxNesting) {
		for _, id := range literal.Unit.Children(literal.ID) {
			member := lang.Symbol{Unit: literal.Unit, ID: id}
			value := literal.Unit.Site(member.Decl().Value)
			if member.Name() == spreadMember || hasUntypedParameter(member, maxNesting) || value.Symbol().Has(objectLiteral) && member.Kind() == facts.Field {
				continue
			}
			if wanted := r.memberType(pattern, member.Name()); r.IsOpen(wanted, bound) {
				bound = r.Infer(wanted, r.Mean(member).Type, bound)
			}
		}
	}
	if !r.passesOpenTypes(r.Substitute(pattern, bound), fn) {
		return bound
	}
	result := r.Result(&lang.Type{Form: lang.Func, Symbol: fn.Symbol})
	if fn.Symbol.Kind() == facts.Constructor {
		result = r.OwnerOf(fn.Symbol)
	}
	return r.Infer(result, r.Expected(call), bound)
}

// passesOpenTypes reports whether a callback of type wanted would be given values
// whose types are parameters of fn, or of the class that it constructs.
func (r *rules) passesOpenTypes(wanted, fn *lang.Type) bool {
	var mentions func(t *lang.Type, depth int) bool
	mentions = func(t *lang.Type, depth int) bool {
		if t.IsParameter() {
			return t.Symbol.Parent() == fn.Symbol || fn.Symbol.Kind() == facts.Constructor && t.Symbol.Parent() == fn.Symbol.Parent()
		}
		return t != nil && depth > 0 && slices.ContainsFunc(t.Args, func(arg *lang.Type) bool { return mentions(arg, depth-1) })
	}
	return slices.ContainsFunc(wanted.Arms(), func(arm *lang.Type) bool {
		callback := r.callable(arm)
		return slices.ContainsFunc(r.Parameters(callback), func(p lang.Symbol) bool { return mentions(r.ParameterType(callback, p), maxNesting) })
	})
}

// withDefaults binds to its default each type parameter that no argument bears on.
func (r *rules) withDefaults(fn *lang.Type, patterns []*lang.Type, bound lang.Bindings) lang.Bindings {
	owner := fn.Symbol
	if owner.Kind() == facts.Constructor {
		owner = owner.Parent()
	}
	parameters := owner.Children(facts.TypeParameter)
	for _, parameter := range parameters {
		if _, has := bound.Find(parameter); has || parameter.Decl().Type == 0 {
			continue
		}
		others := bound
		for _, other := range parameters {
			if other != parameter {
				others = others.With(other, nil)
			}
		}
		if !slices.ContainsFunc(patterns, func(pattern *lang.Type) bool { return r.IsOpen(pattern, others) }) {
			bound = bound.With(parameter, r.Substitute(r.Denoted(parameter.Unit.Site(parameter.Decl().Type)), bound))
		}
	}
	return bound
}

// infer adds to the shared inference what structural and computed types need.
func (r *rules) infer(pattern, actual *lang.Type, bound lang.Bindings) (lang.Bindings, bool) {
	switch {
	case !r.IsOpen(pattern, bound):
		return bound, true
	case pattern.IsParameter():
		return bound, false
	case pattern.IsBuiltin(intersection):
		for _, arm := range pattern.Args {
			bound = r.Infer(arm, actual, bound)
		}
		return bound, true
	case pattern.IsBuiltin(indexed), pattern.IsBuiltin(keysOf):
		return bound, true
	case isComputed(actual):
		if opened := r.reduced(actual); opened != actual && !opened.Equal(actual) {
			return r.Infer(pattern, opened, bound), true
		}
	}
	switch {
	case pattern.Is(lang.Func) && actual.Is(lang.Static):
		return bound, false
	case !pattern.Is(lang.Named) || actual.Is(lang.Union) || actual.Is(lang.Outside):
		return bound, false
	case actual.Is(lang.Named) && actual.Symbol == pattern.Symbol && pattern.Symbol.Name() == "":
		for _, binding := range pattern.Env {
			argument, _ := actual.Env.Find(binding.Param)
			bound = r.Infer(binding.Type, argument, bound)
		}
		return bound, true
	case pattern.Symbol.Has(mapped):
		return r.inferMapped(pattern, actual, bound), true
	case pattern.Symbol.Has(conditional):
		return r.Infer(r.Substitute(r.part(pattern, 2), pattern.Env), actual, bound), true
	case actual.Is(lang.Static):
		return r.Infer(r.callable(pattern), actual, bound), true
	case actual.Is(lang.Func), actual.Is(lang.Overloads):
		return bound, false
	case slices.ContainsFunc(r.Ancestors(actual), func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == pattern.Symbol }):
		return bound, false
	}
	return r.inferByMembers(pattern, actual, bound), true
}

// inferMapped sees through a type such as Partial<T> or Record<K, V>.
func (r *rules) inferMapped(pattern, actual *lang.Type, bound lang.Bindings) lang.Bindings {
	if source := r.template(pattern); source != nil {
		return r.Infer(r.Substitute(source, pattern.Env), actual, bound)
	}
	return r.Infer(r.Substitute(r.part(pattern, 1), pattern.Env), r.valuesOf(actual), bound)
}

// valuesOf returns the union of the types of the members of t.
func (r *rules) valuesOf(t *lang.Type) *lang.Type {
	if indexed := r.memberOf(lang.Site{}, t, indexSignature, facts.Values); indexed.Type != nil {
		return indexed.Type
	}
	if keys := r.keys(lang.BuiltinType(keysOf, t)); !keys.IsBuiltin(keysOf) {
		return r.index(t, keys)
	}
	return nil
}

// maxMatched is how many members a type may have to be matched against an
// unrelated one member by member, unless that is an object literal.
const maxMatched = 4

func (r *rules) inferByMembers(pattern, actual *lang.Type, bound lang.Bindings) lang.Bindings {
	if pattern.Symbol.Unit.Prelude && pattern.Symbol.Name() != "" {
		return bound
	}
	members, _ := r.memberNames(pattern)
	if actual.Symbol.Has(objectLiteral) {
		written, complete := r.memberNames(actual)
		if complete || len(written) > len(members) {
			members = written
		}
	} else if len(members) > maxMatched {
		return bound
	}
	for _, member := range members {
		if wanted := r.memberType(pattern, member.Name()); r.IsOpen(wanted, bound) {
			bound = r.Infer(wanted, r.memberType(actual, member.Name()), bound)
		}
	}
	return bound
}
