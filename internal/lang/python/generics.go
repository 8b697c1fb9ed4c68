package python

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// subscripted gives the type of x[…], where x has type t.
func (p *rules) subscripted(site lang.Site, t *lang.Type) *lang.Type {
	isAnnotation := site.X().Expr().Role == facts.AsType || site.X().Expr().Role == facts.AsBase
	if !t.Is(lang.Static) && (!t.Is(lang.Outside) || !isAnnotation) {
		return p.indexed(t, p.value(site.Arg(0)))
	}
	var args []*lang.Type
	for _, arg := range site.Args() {
		args = append(args, p.Denoted(arg))
	}
	if t.Is(lang.Outside) {
		return lang.OutsideType(t.Name, args...)
	}
	if t.Arg(0).Symbol.Kind() == facts.Enum {
		return t.Arg(0)
	}
	return p.specialised(t.Arg(0), args).Map(lang.StaticType)
}

// specialised returns the generic class or special form t over args.
func (p *rules) specialised(t *lang.Type, args []*lang.Type) *lang.Type {
	given := lang.BuiltinType(lang.Tuple, args...)
	switch standard(t) {
	case "Union", "Optional":
		return lang.UnionType(args...)
	case "Annotated":
		return given.Arg(0)
	case "Literal":
		return plainType
	case "TypeGuard":
		return lang.BuiltinType(guard, args...)
	case "type":
		return given.Arg(0).Map(lang.StaticType)
	case "Callable":
		signature := []*lang.Type{given.Arg(1)}
		if params := given.Arg(0); params.IsBuiltin(lang.Tuple) {
			signature = append(signature, params.Args...)
		}
		return lang.BuiltinType(callable, signature...)
	case "tuple":
		if !given.Arg(1).IsBuiltin(ellipsis) {
			return given
		}
		args = args[:1]
	}
	return p.applied(t, args)
}

// applied gives a class or alias its type arguments. Type variables that it does
// not declare itself are bound in the type's Env.
func (p *rules) applied(t *lang.Type, args []*lang.Type) *lang.Type {
	if !t.Is(lang.Named) {
		return t
	}
	applied := lang.NamedType(t.Symbol, args...)
	for i, param := range p.typeParameters(t.Symbol) {
		if param.Parent() != t.Symbol {
			applied.Env = applied.Env.With(param, applied.Arg(i))
		}
	}
	return applied
}

type typeParametersKey lang.Symbol

// typeParameters returns those that a class or alias declares, or else the type
// variables that it lists in Generic or mentions.
func (p *rules) typeParameters(s lang.Symbol) []lang.Symbol {
	if own := s.Children(facts.TypeParameter); len(own) > 0 {
		return own
	}
	return p.Memo(typeParametersKey(s), func() lang.Meaning {
		var found []lang.Symbol
		for _, site := range append(s.Unit.Sites(s.Decl().Bases), s.Unit.Site(s.Decl().Type)) {
			t := p.Denoted(site)
			if saysNothing(t) && len(t.Args) > 0 {
				return lang.Meaning{Symbols: variablesIn(t, nil, maxVariableDepth)}
			}
			found = variablesIn(t, found, maxVariableDepth)
		}
		return lang.Meaning{Symbols: found}
	}).Symbols
}

const maxVariableDepth = 5

func variablesIn(t *lang.Type, found []lang.Symbol, depth int) []lang.Symbol {
	switch {
	case t == nil || depth == 0:
		return found
	case t.IsParameter() && !slices.Contains(found, t.Symbol):
		return append(found, t.Symbol)
	case t.IsBuiltin(callable) && len(t.Args) > 0: // its result is written last
		t = lang.BuiltinType(lang.Tuple, append(slices.Clone(t.Args[1:]), t.Args[0])...)
	}
	for _, arg := range t.Args {
		found = variablesIn(arg, found, depth-1)
	}
	return found
}

func (p *rules) infer(pattern, actual *lang.Type, bound lang.Bindings) (lang.Bindings, bool) {
	switch {
	case pattern.IsParameter() || pattern.Is(lang.Union) || actual.Is(lang.Union) && !slices.Contains(actual.Args, nil):
		return bound, false
	case standard(pattern) == "Iterable":
		return p.Infer(pattern.Arg(0), actual.Map(p.element), bound), true
	case pattern.Is(lang.Static):
		return p.Infer(pattern.Arg(0), p.Instance(actual), bound), true
	case pattern.IsBuiltin(callable):
		if len(variablesIn(p.Substitute(pattern.Arg(0), bound), nil, maxVariableDepth)) == 0 {
			return bound, true
		}
		return p.Infer(pattern.Arg(0), actual.Map(p.resultOf), bound), true
	case actual.Is(lang.Outside):
		for _, variable := range variablesIn(pattern, nil, maxVariableDepth) {
			bound = bound.With(variable, plainIf(actual))
		}
		return bound, true
	}
	return bound, false
}

// resultOf returns what calling a value of type t yields, whatever it is given.
func (p *rules) resultOf(t *lang.Type) *lang.Type {
	switch {
	case t.Is(lang.Static):
		return p.Instance(t)
	case t.Is(lang.Outside):
		return outsideResult(t)
	case t.IsBuiltin(callable):
		return t.Arg(0)
	}
	return p.Result(t)
}
