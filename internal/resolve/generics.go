package resolve

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// maxTypeDepth is how far into a type substitution and inference go.
const maxTypeDepth = 10

func (e *engine) Instance(t *lang.Type) *lang.Type {
	return t.Map(func(t *lang.Type) *lang.Type {
		switch t.Form {
		case lang.Outside, lang.Nothing:
			return t
		case lang.Static:
			return e.expand(t.Arg(0))
		}
		return nil
	})
}

type aliasKey lang.Symbol

func (e *engine) expand(t *lang.Type) *lang.Type {
	if !t.Is(lang.Named) || t.Symbol.Kind() != facts.Alias {
		return t
	}
	aliased := e.Memo(aliasKey(t.Symbol), func() lang.Meaning {
		return lang.Typed(e.Denoted(t.Symbol.Unit.Site(t.Symbol.Decl().Type)))
	})
	return e.Substitute(aliased.Type, e.Bindings(t))
}

func (e *engine) Apply(t *lang.Type, args []*lang.Type) *lang.Type {
	return t.Map(func(t *lang.Type) *lang.Type {
		applied := *t
		switch t.Form {
		case lang.Static:
			return lang.StaticType(e.Apply(t.Arg(0), args))
		case lang.Named, lang.Outside:
			applied.Args = args
		case lang.Builtin:
			return e.builtin(t.Name, args)
		case lang.Overloads:
			applied.Args = each(t.Args, func(fn *lang.Type) *lang.Type { return e.Apply(fn, args) })
		case lang.Func:
			for i, param := range t.Symbol.Children(facts.TypeParameter) {
				if i < len(args) && args[i] != nil {
					applied.Env = applied.Env.With(param, args[i])
				}
			}
		default:
			return nil
		}
		return &applied
	})
}

func (e *engine) Bindings(t *lang.Type) lang.Bindings {
	if t == nil {
		return nil
	}
	if !t.Is(lang.Named) {
		return t.Env
	}
	bound := t.Env
	for i, param := range t.Symbol.Children(facts.TypeParameter) {
		if i < len(t.Args) {
			bound = bound.With(param, t.Args[i])
		} else if fallback := param.Decl().Type; fallback != 0 {
			bound = bound.With(param, e.Substitute(e.Denoted(param.Unit.Site(fallback)), bound))
		}
	}
	return bound
}

func (e *engine) Substitute(t *lang.Type, bound lang.Bindings) *lang.Type {
	if len(bound) == 0 || t == nil {
		return t
	}
	if !e.descend() {
		return nil
	}
	t = e.substitute(t, bound, maxTypeDepth)
	e.depth--
	return t
}

func (e *engine) substitute(t *lang.Type, bound lang.Bindings, depth int) *lang.Type {
	if e.steps++; t == nil || depth == 0 || e.steps > maxSteps {
		return nil
	}
	if t.Self {
		if self, ok := bound.Find(lang.Symbol{}); ok {
			return self
		}
	}
	if t.IsParameter() {
		if argument, ok := bound.Find(t.Symbol); ok {
			return argument
		}
		return t
	}
	changed := false
	inner := func(part *lang.Type) *lang.Type {
		replaced := e.substitute(part, bound, depth-1)
		changed = changed || replaced != part
		return replaced
	}
	args := each(t.Args, inner)
	env := each(t.Env, func(b lang.Binding) lang.Binding { return lang.Binding{Param: b.Param, Type: inner(b.Type)} })
	for _, b := range bound {
		if _, has := lang.Bindings(env).Find(b.Param); !has && captures(t, b.Param) {
			env, changed = append(env, b), true
		}
	}
	switch {
	case !changed:
		return t
	case t.Is(lang.Union):
		return lang.UnionType(args...)
	case t.Is(lang.Static):
		return lang.StaticType(args[0])
	case t.Is(lang.Builtin):
		return e.builtin(t.Name, args)
	}
	replaced := *t
	replaced.Args, replaced.Env = args, env
	return &replaced
}

// captures reports whether the declaration of t can mention param, or with no
// param, the Self type, other than through t's own arguments.
func captures(t *lang.Type, param lang.Symbol) bool {
	s := t.Symbol
	if !t.Is(lang.Func) && !t.Is(lang.Named) {
		return false
	}
	if !param.Parent().Exists() {
		return t.Is(lang.Func) || s.Name() == ""
	}
	if t.Is(lang.Named) {
		s = s.Parent()
	}
	for ; s.Exists(); s = s.Parent() {
		// A block that extends a type may see that type's parameters.
		if s == param.Parent() || s.Kind() == facts.Impl && s.Unit.Site(s.Decl().Owner).Op() != facts.OpApply && param.Parent().Kind().IsType() {
			return true
		}
	}
	return false
}

func (e *engine) IsOpen(t *lang.Type, bound lang.Bindings) bool {
	return isOpen(t, bound, maxTypeDepth)
}

// isOpen reports whether t may hold a type parameter that bound leaves unbound.
func isOpen(t *lang.Type, bound lang.Bindings, depth int) bool {
	switch {
	case t == nil || depth == 0:
		return false
	case t.IsParameter():
		_, has := bound.Find(t.Symbol)
		return !has
	case t.Is(lang.Func), t.Is(lang.Named) && t.Symbol.Has(facts.Local):
		return true
	}
	return slices.ContainsFunc(t.Args, func(arg *lang.Type) bool { return isOpen(arg, bound, depth-1) }) ||
		slices.ContainsFunc(t.Env, func(b lang.Binding) bool { return isOpen(b.Type, bound, depth-1) })
}
