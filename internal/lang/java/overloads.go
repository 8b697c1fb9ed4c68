package java

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// argument is what is passed: an expression, or for a method reference, a type alone.
type argument struct {
	site lang.Site
	typ  *lang.Type
}

// phase is a round of overload resolution. The first in which a method applies decides.
type phase uint8

const (
	strict phase = iota
	boxing
	variadic
)

// applicable is a method that may apply, with the type that each argument is passed for.
type applicable struct {
	fn      *lang.Type
	wanted  []*lang.Type
	verdict lang.Verdict
}

func isFunctional(site lang.Site) bool {
	return site.Op() == facts.OpDecl || site.Op() == facts.OpMember && site.Expr().Space == facts.Functions
}

func (j *rules) choose(call lang.Site, candidates []*lang.Type) []*lang.Type {
	var args []argument
	for _, site := range call.Args() {
		if site.Op() == facts.OpOperator && site.Name() == lang.Spread {
			return candidates
		}
		arg := argument{site: site}
		if !isFunctional(site) {
			arg.typ = j.Eval(site).Type
		}
		// What a generic method returns without being told takes the type that is wanted.
		if arg.typ.IsParameter() && site.Op() == facts.OpCall && !nominal.Encloses(arg.typ.Symbol.Parent(), site) {
			arg.typ = nil
		}
		args = append(args, arg)
	}
	own := slices.DeleteFunc(slices.Clone(candidates), func(fn *lang.Type) bool { return fn.Symbol.Name() == unlisted })
	if chosen := j.mostSpecific(own, args); len(chosen) > 0 {
		return chosen
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(fn *lang.Type) bool { return fn.Symbol.Name() != unlisted })
}

// chooseReferenced picks among the methods of "T::name" or "x::name", given the
// parameters of the function that is wanted.
func (j *rules) chooseReferenced(site lang.Site, candidates, parameters []*lang.Type) []*lang.Type {
	var args []argument
	for _, t := range parameters {
		if t.IsParameter() && !nominal.Encloses(t.Symbol.Parent(), site) {
			t = nil
		}
		args = append(args, argument{typ: t})
	}
	if !j.Eval(site.X()).Type.Is(lang.Static) {
		return j.mostSpecific(candidates, args)
	}
	only := func(static bool) []*lang.Type {
		return slices.DeleteFunc(slices.Clone(candidates), func(fn *lang.Type) bool { return fn.Symbol.Has(facts.Static) != static })
	}
	chosen := j.mostSpecific(only(true), args)
	if len(args) > 0 {
		chosen = append(chosen, j.mostSpecific(only(false), args[1:])...)
	}
	return chosen
}

// mostSpecific returns the methods that the compiler may pick. It returns several
// where an argument's type is not known well enough to tell.
func (j *rules) mostSpecific(candidates []*lang.Type, args []argument) (chosen []*lang.Type) {
	for round := strict; round <= variadic; round++ {
		var fitting []applicable
		for _, fn := range candidates {
			if a := j.apply(fn, args, round); a.verdict != lang.No {
				fitting = append(fitting, a)
			}
		}
		settled := false
		for _, a := range fitting {
			beats := func(other applicable) bool { return other.fn != a.fn && j.beats(other, a, args) }
			if !slices.ContainsFunc(fitting, beats) && !slices.Contains(chosen, a.fn) {
				chosen = append(chosen, a.fn)
			}
			settled = settled || a.verdict == lang.Yes
		}
		if settled {
			break
		}
	}
	return chosen
}

func (j *rules) apply(fn *lang.Type, args []argument, round phase) applicable {
	a, params := applicable{fn, j.parameterTypes(fn), lang.Yes}, j.Parameters(fn)
	if last := len(params) - 1; round == variadic && last >= 0 && params[last].Has(facts.Variadic) && len(args) >= last {
		// One more than the arguments, so that an empty tail can be compared too.
		a.wanted = append(a.wanted[:last], slices.Repeat([]*lang.Type{a.wanted[last].Arg(0)}, len(args)-last+1)...)
	} else if round == variadic || len(args) != len(params) {
		return applicable{}
	}
	for i, arg := range args {
		a.verdict = min(a.verdict, j.passes(arg, a.wanted[i], round != strict))
	}
	return a
}

func (j *rules) passes(arg argument, to *lang.Type, loose bool) lang.Verdict {
	if !isFunctional(arg.site) && !arg.typ.Is(lang.Static) {
		return j.converts(arg.typ, to, loose)
	}
	if to = j.erased(to); to == nil || to.Is(lang.Outside) {
		return lang.Maybe
	}
	fn, lambda := j.callable(to), arg.site.Symbol()
	switch {
	case fn == nil || isStandard(to, "Iterable") && !lambda.Exists() || j.isContainer(to):
		return lang.No
	case !lambda.Exists():
		return j.canReference(arg.site, len(j.Parameters(fn)))
	}
	unfit := yieldsNothing
	if j.Result(fn).IsBuiltin("void") {
		unfit = yieldsValue
	}
	return lang.VerdictOf(len(lambda.Children(facts.Parameter)) == len(j.Parameters(fn)) && !lambda.Has(unfit))
}

// isContainer reports whether an interface has more abstract methods than a function can stand for.
func (j *rules) isContainer(t *lang.Type) bool {
	abstract := slices.DeleteFunc(t.Symbol.Children(facts.Method), func(s lang.Symbol) bool { return !s.Has(facts.Abstract) || s.Name() == "equals" })
	return len(abstract) > 1
}

// canReference says whether a method reference names a method of that many parameters.
func (j *rules) canReference(site lang.Site, count int) lang.Verdict {
	if !isFunctional(site) {
		return lang.Maybe // a constructor
	}
	t := j.Default(site).Type
	if t.Is(lang.Overloads) && len(t.Args) == 2 && t.Args[1].Symbol.Name() == unlisted {
		t = t.Args[0]
	}
	if !t.Is(lang.Func) || t.Symbol.Unit.Prelude || slices.ContainsFunc(j.Parameters(t), func(p lang.Symbol) bool { return p.Has(facts.Variadic) }) {
		return lang.Maybe
	}
	if t.Receiver == nil && !t.Symbol.Has(facts.Static) {
		count--
	}
	return lang.VerdictOf(len(j.Parameters(t)) == count)
}

// beats reports whether a is picked over b whenever b applies.
func (j *rules) beats(a, b applicable, args []argument) bool {
	better := false
	for i := range a.wanted {
		x, y := a.wanted[i], b.wanted[i]
		switch {
		case j.sameErasure(x, y):
			better = better || y.IsParameter() && !x.IsParameter()
		case i < len(args) && j.passes(args[i], x, true) != lang.Yes:
			return false
		case i < len(args) && isFunctional(args[i].site):
			// A function that yields a value goes to the method that wants one.
			got, other := j.Result(j.callable(j.erased(x))), j.Result(j.callable(j.erased(y)))
			if j.converts(x, y, false) != lang.Yes && (got.IsBuiltin("void") || !other.IsBuiltin("void") || j.yieldsVoid(args[i].site)) {
				return false
			}
			better = true
		case j.converts(x, y, false) == lang.Yes, i < len(args) && !args[i].typ.Is(lang.Nothing) && j.sameErasure(args[i].typ, x):
			better = true
		default:
			return false
		}
	}
	return better
}

// yieldsVoid reports whether a lambda or method reference may yield nothing.
func (j *rules) yieldsVoid(site lang.Site) bool {
	if lambda := site.Symbol(); lambda.Exists() && len(lambda.Children(facts.Parameter)) > 0 {
		return !lambda.Has(yieldsValue) // its body's type rests on the choice
	}
	result := j.Result(j.Default(site).Type)
	return result == nil || result.IsBuiltin("void")
}
