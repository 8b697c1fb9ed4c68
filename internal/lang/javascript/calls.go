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
	if last := len(candidates) - 1; candidates[0].Symbol.Has(facts.Forward) && !candidates[last].Symbol.Has(facts.Forward|facts.Abstract) {
		candidates = candidates[:last] // the implementation's signature is hidden
	}
	for i, fn := range candidates {
		if i == len(candidates)-1 || r.accepts(call, fn) {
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
		if !filled[i].Exists() {
			continue
		}
		wanted := r.ParameterType(fn, filled[i])
		if (arg.Op() != facts.OpCall || !r.takesContext(arg, wanted)) && r.fits(r.value(arg), wanted) == lang.No {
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
