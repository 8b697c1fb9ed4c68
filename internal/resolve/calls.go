package resolve

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

func overloads(t *lang.Type) []*lang.Type {
	switch {
	case t.Is(lang.Func):
		return []*lang.Type{t}
	case t.Is(lang.Overloads):
		return t.Args
	}
	return nil
}

// callable returns the Func or Overloads that calling a value of type t runs.
func (e *engine) callable(t *lang.Type) *lang.Type {
	switch {
	case t.Is(lang.Func), t.Is(lang.Overloads):
		return t
	case t == nil || e.rules.Callable == nil:
		return nil
	}
	return e.rules.Callable(t)
}

// runs returns the functions that a call may run if its callee has type t.
func (e *engine) runs(call lang.Site, t *lang.Type) []*lang.Type {
	if t.Is(lang.Static) {
		t = e.constructors(call, e.Instance(t)).Type
	}
	candidates := overloads(e.callable(t))
	if len(candidates) < 2 {
		return candidates
	}
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(fn *lang.Type) bool {
		_, fits := e.Match(call, fn)
		return !fits
	})
	if len(fitting) == 0 {
		return candidates
	}
	if len(fitting) > 1 && e.rules.Choose != nil {
		if chosen := e.rules.Choose(call, fitting); len(chosen) > 0 {
			return chosen
		}
	}
	return fitting
}

func (e *engine) constructors(call lang.Site, t *lang.Type) lang.Meaning {
	if !t.Is(lang.Named) {
		return lang.Absent
	}
	if e.rules.Constructors != nil {
		return e.rules.Constructors(call, t)
	}
	for _, ancestor := range e.Ancestors(t) {
		if !ancestor.Is(lang.Named) {
			break
		}
		if found := ancestor.Symbol.Children(facts.Constructor); len(found) > 0 {
			return e.Access(t, ancestor, found...)
		}
	}
	return lang.Absent
}

func (e *engine) Invoked(call lang.Site) lang.Meaning {
	return lang.Join(each(e.value(call.X()).Arms(), func(callee *lang.Type) lang.Meaning {
		functions := e.runs(call, callee)
		if len(functions) == 0 {
			return lang.Meaning{Sure: callee.Is(lang.Outside) || callee.Is(lang.Static)}
		}
		symbols := each(functions, func(fn *lang.Type) lang.Symbol { return fn.Symbol })
		return lang.Meaning{Symbols: symbols, Type: lang.UnionType(functions...), Sure: e.allSame(symbols)}
	})...)
}

// yielded returns the type of a call whose callee has the given type.
func (e *engine) yielded(call lang.Site, callee *lang.Type) *lang.Type {
	switch callee.Form {
	case lang.Static:
		return e.Instance(callee).Map(func(t *lang.Type) *lang.Type { return e.constructed(call, t) })
	case lang.Outside:
		made := lang.OutsideType("", append(each(call.Args(), e.value), callee.Args...)...)
		switch {
		case call.Op() == facts.OpNew:
			made.Name = callee.Name
		case !made.IsForeign():
			return nil
		}
		made.Args = slices.DeleteFunc(made.Args, (*lang.Type).IsForeign)
		return made
	}
	functions := e.runs(call, callee)
	if len(functions) == 0 {
		return nil
	}
	results := lang.UnionType(each(functions, func(fn *lang.Type) *lang.Type { return e.Returned(call, fn) })...)
	if len(functions) > 1 && results.Is(lang.Union) && !e.allSame(each(functions, func(fn *lang.Type) lang.Symbol { return fn.Symbol })) {
		return lang.UnionType(results, nil) // only one of these overloads runs
	}
	return results
}

// constructed returns t with the type arguments that its constructor's imply.
func (e *engine) constructed(call lang.Site, t *lang.Type) *lang.Type {
	params := t.Symbol.Children(facts.TypeParameter)
	if !t.Is(lang.Named) || len(params) == 0 || len(t.Args) > 0 {
		return t
	}
	functions := e.runs(call, lang.StaticType(e.generic(t.Symbol)))
	if len(functions) == 0 {
		return t
	}
	// The constructor is bound to the type's own parameters, which are still open.
	open := *functions[0]
	open.Env = slices.DeleteFunc(slices.Clone(open.Env), func(b lang.Binding) bool { return b.Type.IsParameter() && b.Type.Symbol == b.Param })
	bound := e.inferFromArguments(call, &open, len(call.Args()))
	made := *t
	made.Args = each(params, func(param lang.Symbol) *lang.Type {
		inferred, _ := bound.Find(param)
		return inferred
	})
	return &made
}

func (e *engine) Parameters(fn *lang.Type) []lang.Symbol {
	if !fn.Is(lang.Func) {
		return nil
	}
	params := fn.Symbol.Children(facts.Parameter)
	if len(params) > 0 && fn.Receiver != nil && params[0].Has(facts.Receiver) {
		return params[1:]
	}
	return params
}

func (e *engine) ParameterType(fn *lang.Type, param lang.Symbol) *lang.Type {
	return e.Substitute(e.Denoted(param.Unit.Site(param.Decl().Type)), fn.Env)
}

func (e *engine) Result(fn *lang.Type) *lang.Type {
	if !fn.Is(lang.Func) {
		return nil
	}
	return e.Substitute(e.stated(fn.Symbol), fn.Env)
}

func (e *engine) Returned(call lang.Site, fn *lang.Type) *lang.Type {
	if !fn.Is(lang.Func) {
		return nil
	}
	result, bound := e.stated(fn.Symbol), fn.Env
	if isOpen(result, bound, maxTypeDepth) {
		bound = e.inferFromArguments(call, fn, len(call.Args()))
	}
	return e.Substitute(result, bound)
}

func (e *engine) Match(call lang.Site, fn *lang.Type) ([]lang.Symbol, bool) {
	if e.rules.Match != nil {
		return e.rules.Match(call, fn)
	}
	params, args := e.Parameters(fn), call.Args()
	filled, fits, spread, next := make([]lang.Symbol, len(args)), true, false, 0
	for i, arg := range args {
		switch {
		case arg.Op() == facts.OpOperator && arg.Name() == lang.Spread:
			spread = true
			continue
		case arg.Op() == facts.OpKeyword:
			if filled[i] = byKeyword(params, arg.Name()); next < len(params) && filled[i] == params[next] && !filled[i].Has(facts.Variadic) {
				next++ // a positional argument may follow one that is named in its place
			}
		case next < len(params) && !params[next].Has(facts.ByName):
			if filled[i] = params[next]; !filled[i].Has(facts.Variadic) {
				next++
			}
		}
		fits = fits && filled[i].Exists()
	}
	for _, param := range params {
		fits = fits && (spread || param.Has(facts.Optional|facts.Variadic) || slices.Contains(filled, param))
	}
	return filled, fits
}

// byKeyword returns the parameter of that name, or the one that takes the rest.
// No name stands for the last; see [facts.Builder.Trailing].
func byKeyword(params []lang.Symbol, name string) (found lang.Symbol) {
	if name == "" && len(params) > 0 {
		return params[len(params)-1]
	}
	for _, param := range params {
		if !param.IsAnonymousRest() && param.Name() == name {
			return param
		}
		if param.Has(facts.Variadic) && param.Has(facts.ByName) {
			found = param
		}
	}
	return found
}

// inferFromArguments binds type parameters from the receiver and arguments of a
// call. Function literals that take their parameters' types from the call come
// last, and only those before the given position.
func (e *engine) inferFromArguments(call lang.Site, fn *lang.Type, before int) lang.Bindings {
	if e.rules.Instantiate != nil {
		return e.rules.Instantiate(call, fn, before)
	}
	declared := func(param lang.Symbol) *lang.Type {
		if !param.Exists() {
			return nil
		}
		return e.Denoted(param.Unit.Site(param.Decl().Type))
	}
	known := fn.Env
	if params := fn.Symbol.Children(facts.Parameter); len(params) > 0 && params[0].Has(facts.Receiver) {
		known = e.Infer(declared(params[0]), fn.Receiver, known)
	}
	filled, _ := e.Match(call, fn)
	args, bound := call.Args(), known
	for i, arg := range args {
		if pattern := declared(filled[i]); i != before && !needsContext(arg) && isOpen(pattern, known, maxTypeDepth) {
			bound = combine(bound, e.Infer(pattern, e.value(arg), known)[len(known):], reconcile)
		}
	}
	for i, arg := range args[:before] {
		if needsContext(arg) {
			bound = e.Infer(declared(filled[i]), e.value(arg), bound)
		}
	}
	return bound
}
