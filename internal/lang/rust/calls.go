package rust

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

func isConstructor(s lang.Symbol) bool { return s.Kind() == facts.Struct || s.Kind() == facts.Variant }

func isClosure(site lang.Site) bool { return site.Symbol().Kind() == facts.Function }

// inputs returns the declared types that a call's arguments fill.
func (r *rules) inputs(fn *lang.Type) []*lang.Type {
	params := r.Parameters(fn)
	if isConstructor(fn.Symbol) {
		params = fn.Symbol.Children(facts.Field)
	}
	types := make([]*lang.Type, len(params))
	for i, param := range params {
		types[i] = r.denoted(param.Unit, param.Decl().Type)
	}
	return types
}

// output returns the type of a call of s, in terms of its type parameters.
func (r *rules) output(s lang.Symbol) (t *lang.Type) {
	switch d := s.Decl(); {
	case !s.Kind().IsCallable():
		t = lang.NamedType(s)
		for _, param := range parametersOf(s) {
			t.Args = append(t.Args, lang.NamedType(param))
		}
		return whole(t)
	case d.Type != 0:
		t = r.denoted(s.Unit, d.Type)
	default:
		t = r.value(s.Unit.Site(d.Value))
	}
	if s.Has(facts.Async) {
		return r.builtin(deferred, []*lang.Type{t})
	}
	return t
}

// environment returns the bindings that a call of fn starts from.
func environment(fn *lang.Type) lang.Bindings {
	if fn.Symbol.Kind() == facts.Method {
		return opened(fn.Env, fn.Symbol, fn.Symbol.Parent())
	}
	return opened(fn.Env, fn.Symbol)
}

// give binds what follows from a value that is given for an input.
func (r *rules) give(site lang.Site, input, value *lang.Type, bound *lang.Bindings) {
	if !peeled(input).IsBuiltin(opaque) {
		r.coerce(input, value, bound)
		return
	}
	for isReference(input) && isReference(value) {
		input, value = input.Arg(0), value.Arg(0)
	}
	for _, trait := range peeled(input).Args {
		r.satisfy(site, value, trait, bound, 0)
	}
}

func (r *rules) solveCall(site lang.Site, fn *lang.Type, bound *lang.Bindings) {
	if fn.Symbol.Kind() == facts.Method && fn.Symbol.Parent().Kind() == facts.Impl && fn.Receiver == nil {
		r.solve(site, fn.Symbol.Parent(), bound, 0)
	}
	r.solve(site, fn.Symbol, bound, 0)
}

// fromArguments adds what the arguments that are wanted tell of the type parameters.
func (r *rules) fromArguments(call lang.Site, fn *lang.Type, bound lang.Bindings, wanted func(i int, arg lang.Site) bool) lang.Bindings {
	inputs := r.inputs(fn)
	for i, arg := range call.Args() {
		if i < len(inputs) && wanted(i, arg) && hasHoles(r.Substitute(inputs[i], bound)) {
			r.give(call, inputs[i], r.value(arg), &bound)
		}
	}
	r.solveCall(call, fn, &bound)
	return bound
}

// infer binds the type parameters of a call, from its arguments and then its place.
func (r *rules) infer(call lang.Site, fn *lang.Type) lang.Bindings {
	bound := r.fromArguments(call, fn, environment(fn), func(int, lang.Site) bool { return true })
	if output := r.output(fn.Symbol); hasHoles(r.Substitute(output, bound)) {
		if wanted := r.expected(call); wanted != nil {
			match(output, wanted, &bound)
			r.solveCall(call, fn, &bound)
		}
	}
	return bound
}

// called returns the type of a call whose callee has the given type.
func (r *rules) called(call lang.Site, callee *lang.Type) *lang.Type {
	switch {
	case callee.Is(lang.Outside):
		return r.calledOutside(call, callee)
	case !callee.Is(lang.Func):
		if signature := r.signatureOf(call, callee); signature != nil {
			return signature.Arg(len(signature.Args) - 1)
		}
		return nil
	}
	output := r.output(callee.Symbol)
	if callee.Symbol.Name() == "" {
		return output
	}
	if t := r.Substitute(output, environment(callee)); !hasHoles(t) || output == nil {
		return t
	}
	return r.Substitute(output, r.infer(call, callee))
}

// givesWhatIsWanted holds the methods whose result is chosen by their place.
var givesWhatIsWanted = lang.SetOf("collect default extract get into parse try_get try_into")

// calledOutside takes a result to be from outside the workspace only if nothing
// could have made it otherwise: no argument, and no later use of a new container.
func (r *rules) calledOutside(call lang.Site, callee *lang.Type) *lang.Type {
	name := callee.Name[strings.LastIndexAny(callee.Name, ":.")+1:]
	isPath := !strings.HasPrefix(callee.Name, ".") && !strings.HasPrefix(callee.Name, "std::")
	if !isForeign(callee) || givesWhatIsWanted[name] || isPath && (name != "new" || len(call.Args()) == 0) ||
		slices.ContainsFunc(call.Args(), func(arg lang.Site) bool { return isClosure(arg) || !isForeign(r.value(arg)) }) {
		return nil
	}
	if owner, isNew := strings.CutSuffix(callee.Name, "::new"); isNew && strings.HasPrefix(owner, "std::") {
		return lang.OutsideType(owner)
	}
	return lang.OutsideType("")
}

// resultFor returns what a function gives for values of the given types.
func (r *rules) resultFor(fn *lang.Type, values []*lang.Type) *lang.Type {
	if fn.Symbol.Name() == "" {
		return r.output(fn.Symbol)
	}
	bound := environment(fn)
	for i, input := range r.inputs(fn) {
		if i < len(values) {
			r.coerce(input, values[i], &bound)
		}
	}
	r.solveCall(lang.Site{}, fn, &bound)
	return r.Substitute(r.output(fn.Symbol), bound)
}

// expected returns the type that the place of an expression wants.
func (r *rules) expected(site lang.Site) *lang.Type {
	if site.ID == 0 {
		return nil
	}
	if id := site.Unit.Starts(site.ID); id != 0 {
		return r.denoted(site.Unit, site.Unit.Decls[id].Type)
	}
	user := site.User()
	position := slices.Index(user.Args(), site)
	switch user.Op() {
	case facts.OpExpect:
		return known(r.Denoted(user.Arg(0)))
	case facts.OpEither:
		return r.expected(user)
	case facts.OpLiteral:
		outer := r.expected(user)
		switch name := user.Name(); {
		case outer == nil || name == awaited || name == deferred:
			return nil
		case name == tried:
			return lang.UnionType(r.standard("Result", outer, nil), r.standard("Option", outer))
		case name == array:
			return peeled(outer).Arg(0)
		}
		return outer.Arg(position)
	case facts.OpCall:
		if callee := r.value(user.X()).Arms()[0]; position >= 0 && callee != nil {
			return r.expectedArgument(user, callee, position)
		}
	}
	return nil
}

// expectedArgument looks at later arguments only for a closure, so that no two
// arguments wait for each other.
func (r *rules) expectedArgument(call lang.Site, callee *lang.Type, position int) *lang.Type {
	if !callee.Is(lang.Func) {
		return r.signatureOf(call, callee).Arg(position)
	}
	inputs, bound := r.inputs(callee), environment(callee)
	if position >= len(inputs) {
		return nil
	}
	input, forClosure := inputs[position], isClosure(call.Arg(position))
	if input.IsParameter() && forClosure {
		for _, signature := range r.assumed(callee.Symbol.Unit.Site(callee.Symbol.Decl().Type), input) {
			if signature.IsBuiltin(function) {
				input = signature
			}
		}
	}
	complete := func() (*lang.Type, bool) {
		t := r.Substitute(input, bound)
		if signature := r.signatureOf(call, t); forClosure && signature != nil {
			return t, !slices.ContainsFunc(signature.Args[:len(signature.Args)-1], hasHoles)
		}
		return t, !hasHoles(t)
	}
	if t, ok := complete(); ok {
		return t
	}
	bound = r.fromArguments(call, callee, bound, func(i int, arg lang.Site) bool { return i < position || forClosure && !isClosure(arg) })
	if t, ok := complete(); ok {
		return t
	}
	match(r.output(callee.Symbol), r.expected(call), &bound)
	return r.Substitute(input, bound)
}
