package python

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// called returns what a call yields if its callee has the given type.
func (p *rules) called(call lang.Site, callee *lang.Type) *lang.Type {
	switch {
	case callee.Is(lang.Outside):
		return outsideResult(callee)
	case callee.Is(lang.Nothing):
		return callee
	case callee.Is(lang.Static):
		return p.Instance(callee).Map(func(t *lang.Type) *lang.Type { return p.constructed(call, t) })
	case callee.IsBuiltin(callable):
		return callee.Arg(0)
	case callee.Is(lang.Named):
		callee = p.callable(callee)
	}
	var results []*lang.Type
	for _, fn := range p.chosen(call, callee) {
		result := p.Returned(call, p.withDefault(call, fn))
		if call.X().X().Name() != lang.Super {
			result = p.unlessReplaced(result, fn.Symbol, fn.Receiver)
		}
		results = append(results, result)
	}
	switch result := lang.UnionType(results...); {
	case len(results) == 0:
		return nil
	case slices.ContainsFunc(results, func(other *lang.Type) bool { return !other.Is(lang.Nothing) && !other.Equal(result) }) && callee.Arg(0).Symbol.Has(facts.Forward):
		return lang.UnionType(result, nil) // only one of these overloads runs
	default:
		return result
	}
}

// signatures returns the functions that t stands for; of overloads, not the body.
func signatures(t *lang.Type) []*lang.Type {
	switch {
	case t.Is(lang.Func):
		return []*lang.Type{t}
	case !t.Is(lang.Overloads):
		return nil
	case t.Args[0].Symbol.Has(facts.Forward):
		return slices.DeleteFunc(slices.Clone(t.Args), func(fn *lang.Type) bool { return !fn.Symbol.Has(facts.Forward) })
	}
	return t.Args
}

func (p *rules) chosen(call lang.Site, callee *lang.Type) []*lang.Type {
	candidates := signatures(callee)
	if len(candidates) < 2 {
		return candidates
	}
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(fn *lang.Type) bool {
		filled, fits := p.Match(call, fn)
		for i, param := range filled {
			arg := call.Arg(i)
			isLambda := arg.Op() == facts.OpDecl || arg.Op() == facts.OpKeyword && arg.X().Op() == facts.OpDecl
			fits = fits && (isLambda || !param.Exists() || p.mayAccept(p.ParameterType(fn, param), p.value(arg)))
		}
		return !fits
	})
	if len(fitting) == 0 {
		return candidates
	}
	return fitting
}

func (p *rules) choose(call lang.Site, candidates []*lang.Type) []*lang.Type {
	return p.chosen(call, &lang.Type{Form: lang.Overloads, Args: candidates})
}

// mayAccept reports whether a value of type given could be passed for wanted.
func (p *rules) mayAccept(wanted, given *lang.Type) bool {
	isNominal := func(t *lang.Type) bool {
		return isClassOrInstance(t) && t.Is(lang.Named) && t.Symbol.Kind() != facts.Interface && !t.IsParameter() && !t.Symbol.Has(record)
	}
	return slices.ContainsFunc(wanted.Arms(), func(want *lang.Type) bool {
		return slices.ContainsFunc(given.Arms(), func(have *lang.Type) bool {
			switch {
			case have == nil || have.Is(lang.Nothing) || have.IsParameter():
				return true
			case want.Is(lang.Nothing):
				return false
			case isNominal(want):
				return p.isSubclass(have, want) || slices.Contains(p.Ancestors(have), nil)
			case isPlain(want) && isNominal(have):
				return slices.ContainsFunc(p.Ancestors(have), func(t *lang.Type) bool { return !isClassOrInstance(t) })
			}
			return true
		})
	})
}

// withDefault binds the type of a prelude function's "default" to what the call
// gives for it, so that leaving it out adds nothing to the result.
func (p *rules) withDefault(call lang.Site, fn *lang.Type) *lang.Type {
	if !fn.Symbol.Unit.Prelude {
		return fn
	}
	for _, param := range p.Parameters(fn) {
		if wanted := p.ParameterType(fn, param); param.Name() == "default" && wanted.IsParameter() {
			given := lang.NothingType
			if filled, _ := p.Match(call, fn); slices.Contains(filled, param) {
				given = p.value(call.Arg(slices.Index(filled, param)))
			}
			bound := *fn
			bound.Env = fn.Env.With(wanted.Symbol, given)
			return &bound
		}
	}
	return fn
}

// constructed returns the value that calling the class t makes.
func (p *rules) constructed(call lang.Site, t *lang.Type) *lang.Type {
	switch {
	case standard(t) == "type":
		if len(call.Args()) != 1 {
			return nil
		}
		return p.value(call.Arg(0)).Map(lang.StaticType)
	case !t.Is(lang.Named) || len(t.Args) > 0 || t.IsParameter():
		return t
	}
	params := p.typeParameters(t.Symbol)
	if len(params) == 0 {
		return t
	}
	var bound lang.Bindings
	if functions := p.chosen(call, p.constructors(call, t).Type); len(functions) > 0 {
		filled, _ := p.Match(call, functions[0])
		for i, param := range filled {
			if param.Exists() {
				bound = p.Infer(p.ParameterType(functions[0], param), p.value(call.Arg(i)), bound)
			}
		}
	}
	args := make([]*lang.Type, len(params))
	for i, param := range params {
		args[i], _ = bound.Find(param)
	}
	return p.applied(t, args)
}

func (p *rules) constructors(_ lang.Site, t *lang.Type) lang.Meaning {
	for _, class := range p.Ancestors(t) {
		if !class.Is(lang.Named) {
			continue
		}
		if found := class.Symbol.Members("__init__", 0); len(found) > 0 {
			return p.Access(t, class, found...)
		}
		if class.Symbol.Has(record) {
			break
		}
	}
	return lang.Absent
}

func (p *rules) callable(t *lang.Type) *lang.Type {
	switch methods := p.methods(t, "__call__"); len(methods) {
	case 0:
		return nil
	case 1:
		return methods[0]
	default:
		return &lang.Type{Form: lang.Overloads, Args: methods}
	}
}

// methods returns the signatures of a special method of a value of type t.
func (p *rules) methods(t *lang.Type, name string) []*lang.Type {
	if !t.Is(lang.Named) && !t.IsBuiltin(lang.Tuple) {
		return nil
	}
	for _, class := range p.Ancestors(t) {
		if !class.Is(lang.Named) {
			continue
		}
		if found := class.Symbol.Members(name, 0); len(found) > 0 {
			return signatures(p.Access(t, class, found...).Type)
		}
	}
	return nil
}

// invoke returns what the first of the named special methods that t has yields.
func (p *rules) invoke(t, argument *lang.Type, names ...string) *lang.Type {
	for _, name := range names {
		if methods := p.methods(t, name); len(methods) > 0 {
			fn := methods[0]
			var bound lang.Bindings
			params := fn.Symbol.Children(facts.Parameter)
			for i, given := range []*lang.Type{t, argument}[:min(2, len(params))] {
				bound = p.Infer(p.ParameterType(fn, params[i]), given, bound)
			}
			return p.Substitute(p.Result(fn), bound)
		}
	}
	return nil
}

// fieldArgument binds a keyword to the field that it sets, where the class has no
// constructor that takes it. Otherwise the resolver binds it to a parameter.
func (p *rules) fieldArgument(site lang.Site) lang.Meaning {
	m, call := lang.Typed(p.value(site.X())), site.User()
	callee := p.value(call.X())
	classes, copies := p.Instance(callee), true
	switch name := call.X().Name(); {
	case name == "_replace":
		classes = p.value(call.X().X())
	case callee.Is(lang.Func) && callee.Symbol.Unit.Prelude && callee.Symbol.Name() == "replace":
		classes = p.value(call.Arg(0))
	default:
		copies = false
	}
	handedOn := false // by a constructor that takes any keyword
	for _, class := range classes.Arms() {
		if !isClassOrInstance(class) {
			continue
		}
		if constructors := p.constructors(call, class); !copies && constructors.Found() {
			if takes(constructors, site.Name()) {
				continue
			}
			handedOn = true
		}
		for _, field := range p.Member(site, class, site.Name(), 0).Symbols {
			if field.Kind().IsData() && field.Kind() != facts.Property && !field.Has(onInstance) && !slices.Contains(m.Symbols, field) {
				m.Symbols = append(m.Symbols, field)
			}
		}
	}
	m.Open = handedOn || slices.Contains(classes.Arms(), nil)
	m.Sure = !m.Open
	return m
}

func takes(constructors lang.Meaning, name string) bool {
	return slices.ContainsFunc(constructors.Symbols, func(s lang.Symbol) bool {
		return slices.ContainsFunc(s.Children(facts.Parameter), func(param lang.Symbol) bool { return param.Name() == name })
	})
}
