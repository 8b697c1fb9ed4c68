package resolve

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// needsContext reports whether arg is a function with a parameter of no stated type.
func needsContext(arg lang.Site) bool {
	if arg.Op() == facts.OpKeyword {
		arg = arg.X()
	}
	return arg.Op() == facts.OpDecl && slices.ContainsFunc(arg.Symbol().Children(facts.Parameter), func(p lang.Symbol) bool { return p.Decl().Type == 0 })
}

// contextualType returns the type that its place gives a function literal's parameter.
func (e *engine) contextualType(param lang.Symbol) *lang.Type {
	function := param.Parent()
	if !function.Exists() {
		return nil
	}
	own := function.Children(facts.Parameter)
	position := slices.Index(own, param)
	expected := e.Expected(function.Unit.Site(function.Unit.Referrer(function.ID)))
	return expected.Map(func(wanted *lang.Type) *lang.Type {
		if wanted.Is(lang.Outside) {
			return lang.OutsideMember(wanted, "").Type
		}
		fn := e.callable(wanted)
		params := e.Parameters(fn)
		switch last := len(params) - 1; {
		case fn == nil && expected.Is(lang.Union) && (wanted.Is(lang.Builtin) || wanted.Is(lang.Named) && !wanted.IsParameter()):
			return lang.NothingType // the arm of a union that is no function
		case position <= last:
			return e.ParameterType(fn, params[position])
		case last >= 0 && params[last].Has(facts.Variadic):
			return e.ParameterType(fn, params[last])
		}
		return nil
	})
}

func (e *engine) Expected(site lang.Site) *lang.Type {
	if site.ID == 0 {
		return nil
	}
	if id := site.Unit.Starts(site.ID); id != 0 {
		return e.stated(lang.Symbol{Unit: site.Unit, ID: id})
	}
	user := site.User()
	position := slices.Index(user.Args(), site)
	switch user.Op() {
	case facts.OpExpect:
		return e.Denoted(user.Arg(0))
	case facts.OpEither, facts.OpKeyword:
		return e.Expected(user)
	case facts.OpLiteral:
		return e.Expected(user).Map(func(container *lang.Type) *lang.Type { return container.Arg(min(position, len(container.Args)-1)) })
	case facts.OpCall, facts.OpNew:
		if position >= 0 {
			return e.value(user.X()).Map(func(callee *lang.Type) *lang.Type { return e.expectedArgument(user, callee, position) })
		}
	}
	return nil
}

func (e *engine) expectedArgument(call lang.Site, callee *lang.Type, position int) *lang.Type {
	if callee.Is(lang.Outside) {
		for i, arg := range call.Args() {
			if i != position && !e.value(arg).IsForeign() {
				return nil
			}
		}
		return lang.OutsideMember(callee, "").Type
	}
	functions := e.runs(call, callee)
	if len(functions) == 0 {
		return nil
	}
	return lang.UnionType(each(functions, func(fn *lang.Type) *lang.Type {
		filled, _ := e.Match(call, fn)
		param := filled[position]
		if !param.Exists() {
			return nil
		}
		wanted, bound := e.Denoted(param.Unit.Site(param.Decl().Type)), fn.Env
		if isOpen(wanted, bound, maxTypeDepth) {
			bound = e.inferFromArguments(call, fn, position)
		}
		if wanted.IsParameter() {
			// What a function given for a type parameter takes, its bound says.
			if _, has := bound.Find(wanted.Symbol); !has && e.callable(wanted) != nil {
				wanted = e.callable(wanted)
			}
		}
		return e.Substitute(wanted, bound)
	})...)
}
