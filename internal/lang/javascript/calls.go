package javascript

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// callable returns the signatures of a type that has any.
func (r *rules) callable(t *lang.Type) *lang.Type {
	if fn := r.signatures(t, callSignature, maxReductions); fn != nil {
		return fn
	}
	return r.signatures(t, constructSignature, maxReductions)
}

func (r *rules) signatures(t *lang.Type, name string, depth int) *lang.Type {
	var parts []*lang.Type
	switch t = r.apparent(t); {
	case t == nil || depth == 0:
	case t.Is(lang.Func), t.Is(lang.Overloads):
		return t
	case t.Is(lang.Union):
		// Only a union with one function in it tells what that takes.
		parts = slices.DeleteFunc(slices.Clone(t.Args), func(arm *lang.Type) bool { return arm != nil && r.signatures(arm, name, depth-1) == nil })
		if len(parts) > 1 {
			return nil
		}
	case t.IsBuiltin(intersection), t.IsParameter():
		parts = r.supertypes(t)
	case t.Is(lang.Named) && t.Symbol.Kind() != facts.Class && !t.Symbol.Has(objectLiteral):
		if m := r.Member(lang.Site{}, t, name, facts.Values); m.Found() && !m.Type.Is(lang.Union) {
			return m.Type
		}
		if t.Symbol.Kind() == facts.Interface {
			parts = r.supertypes(t)
		}
	}
	var found []lang.Meaning
	for _, part := range parts {
		if fn := r.signatures(part, name, depth-1); fn != nil {
			found = append(found, lang.Typed(fn))
		}
	}
	if len(found) == 0 {
		return nil
	}
	return lang.Merge(found...).Type
}

// choose picks the first overload that the arguments may fit, as the compiler does.
func (r *rules) choose(call lang.Site, candidates []*lang.Type) []*lang.Type {
	for _, fn := range candidates {
		if r.accepts(call, fn) {
			return []*lang.Type{fn}
		}
	}
	return nil
}

func (r *rules) accepts(call lang.Site, fn *lang.Type) bool {
	if written := call.X(); written.Op() == facts.OpApply && len(written.Args()) > len(fn.Symbol.Children(facts.TypeParameter)) && fn.Symbol.Kind() != facts.Constructor {
		return false
	}
	filled, _ := r.Match(call, fn)
	for i, arg := range call.Args() {
		if filled[i].Exists() && r.fits(r.value(arg), r.ParameterType(fn, filled[i])) == no {
			return false
		}
	}
	return true
}

// instanceOf returns what "new" makes of a value, whatever its arguments.
func (r *rules) instanceOf(class *lang.Type) *lang.Type {
	return r.apparent(class).Map(func(t *lang.Type) *lang.Type {
		switch {
		case t.Is(lang.Static), t.Is(lang.Outside):
			return r.Instance(t)
		case t.Is(lang.Func) && !t.Symbol.Has(constructs):
			return lang.NamedType(t.Symbol)
		case t.IsBuiltin(intersection):
			var parts []*lang.Type
			for _, arm := range t.Args {
				if made := r.instanceOf(arm); made != nil {
					parts = append(parts, made)
				}
			}
			return intersect(append(parts, lang.NothingType)...)
		}
		fn := r.signatures(t, constructSignature, maxReductions)
		if fn.Is(lang.Overloads) {
			fn = fn.Args[0]
		}
		return r.Result(fn)
	})
}

func (r *rules) construction(site lang.Site) *lang.Type {
	class := r.value(site.X())
	switch {
	case class.Is(lang.Func) && !class.Symbol.Has(constructs):
		return lang.NamedType(class.Symbol)
	case class.Is(lang.Named):
		if fn := r.signatures(class, constructSignature, maxReductions); fn.Is(lang.Func) {
			return r.Returned(site, fn)
		}
	}
	return r.Default(site).Type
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
