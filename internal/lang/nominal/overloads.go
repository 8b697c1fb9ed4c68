package nominal

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// argument is one that a function is given, and how it fits.
type argument struct {
	// given is its type, which is nil for one that takes its type from its place.
	given, wanted *lang.Type
	site          lang.Site
	param         lang.Symbol
	isFunction    bool
	verdict       lang.Verdict
}

// fit is how a function fits a call. An extension's receiver is the first argument.
type fit struct {
	fn      *lang.Type
	args    []argument
	verdict lang.Verdict
	bound   lang.Bindings
	// expands reports that a variadic parameter is given its items.
	expands bool
	// defaults counts the parameters that are left out.
	defaults int
}

// generics returns the declarations whose type parameters a call of fn infers.
func generics(fn *lang.Type) []lang.Symbol {
	if class := fn.Symbol.Parent(); fn.Symbol.Kind() == facts.Constructor || class.Kind() == facts.Impl {
		return []lang.Symbol{fn.Symbol, class}
	}
	return []lang.Symbol{fn.Symbol}
}

// Receives says whether an extension, whose type parameters are open, applies to a receiver.
func (s *System) Receives(extension lang.Symbol, receiver, wanted *lang.Type) lang.Verdict {
	return (&comparison{System: s, open: []lang.Symbol{extension, extension.Parent()}}).converts(receiver, wanted)
}

// Applies says whether the function fn can take the arguments of a call.
func (s *System) Applies(call lang.Site, fn *lang.Type) lang.Verdict {
	return s.fitOf(call, fn).verdict
}

// fitOf compares fn with a call, which may be unknown, as for a function that is only named.
func (s *System) fitOf(call lang.Site, fn *lang.Type) fit {
	c, f := &comparison{System: s, open: generics(fn), env: fn.Env}, fit{fn: fn, verdict: lang.Yes}
	if param := ReceiverOf(fn.Symbol); param.Exists() && fn.Receiver != nil {
		wanted := s.ParameterType(fn, param)
		f.add(argument{given: fn.Receiver, wanted: wanted, site: call.X().X(), param: param, verdict: c.converts(fn.Receiver, wanted)})
	}
	if call.ID == 0 {
		return f
	}
	filled, fits := s.Match(call, fn)
	if !fits && hasErrors(fn.Symbol) {
		return fit{fn: fn, verdict: min(f.verdict, lang.Maybe)}
	}
	if !fits {
		return fit{fn: fn}
	}
	for _, param := range s.Parameters(fn) {
		f.expands = f.expands || param.Has(facts.Variadic)
		if !param.Has(facts.Variadic) && !slices.Contains(filled, param) {
			f.defaults++
		}
	}
	c.passAll(&f, call, filled)
	if f.bound = c.bound; f.expands && fn.Symbol.Unit.Prelude {
		f.verdict = min(f.verdict, lang.Maybe) // it stands for overloads that are not listed
	}
	return f
}

// passAll adds to f the arguments of a call, which fill the given parameters, until one does not fit.
func (c *comparison) passAll(f *fit, call lang.Site, filled []lang.Symbol) {
	for i, site := range call.Args() {
		if f.verdict == lang.No {
			break
		}
		arg := c.pass(site, c.ParameterType(f.fn, filled[i]))
		if filled[i].Has(facts.Variadic) && c.Whole != nil && slices.Index(filled, filled[i]) == len(filled)-1 {
			arg, f.expands = c.passWhole(site, arg)
		}
		if filled[i].Has(facts.Variadic) && site.Op() == facts.OpKeyword && c.Whole == nil {
			arg = argument{verdict: lang.Maybe} // all its items at once
		}
		arg.site, arg.param = site, filled[i]
		f.add(arg)
	}
}

// hasErrors reports whether the header of a function did not parse, so that its parameters are not known.
func hasErrors(function lang.Symbol) bool {
	listed := function.Listed()
	return listed != nil && slices.ContainsFunc(function.Unit.Errors, func(at facts.Span) bool {
		return listed.NameSpan.End <= at.Start && at.Start < max(listed.Body.Start, listed.NameSpan.End)
	})
}

func (f *fit) add(arg argument) {
	f.args, f.verdict = append(f.args, arg), min(f.verdict, arg.verdict)
}

// passWhole weighs the only argument of a variadic parameter as all its items,
// against item, which is how it fits as one of them.
func (c *comparison) passWhole(site lang.Site, item argument) (arg argument, expands bool) {
	switch whole := (&comparison{System: c.System, open: c.open}).pass(site, c.Whole(item.wanted)); whole.verdict {
	case lang.Yes:
		return whole, false
	case lang.Maybe:
		return argument{given: item.given, verdict: max(item.verdict, lang.Maybe)}, true
	}
	return item, true
}

func (c *comparison) pass(site lang.Site, wanted *lang.Type) argument {
	if site.Op() == facts.OpKeyword {
		site = site.X()
	}
	arg := argument{wanted: wanted, isFunction: site.Op() == facts.OpDecl && site.Symbol().Kind().IsCallable()}
	if c.Pass != nil {
		if verdict, ok := c.Pass(site, wanted); ok {
			arg.verdict = verdict
			return arg
		}
	}
	if arg.isFunction {
		arg.verdict = c.takesFunction(site.Symbol(), wanted)
		return arg
	}
	// What a generic function returns without being told takes the type that is wanted.
	arg.given = c.inferredPart(c.Eval(site).Type, site, maxDepth)
	arg.verdict = c.converts(arg.given, wanted)
	return arg
}

// inferredPart returns t with unknown types for the type parameters in it that were not inferred, as in that of "emptyList()".
func (s *System) inferredPart(t *lang.Type, site lang.Site, depth int) *lang.Type {
	if s.IsUninferred(t, site) {
		return nil
	}
	if !t.Is(lang.Named) || depth == 0 {
		return t
	}
	for i, arg := range t.Args {
		if part := s.inferredPart(arg, site, depth-1); part != arg {
			changed := *t
			changed.Args = slices.Clone(t.Args)
			changed.Args[i], t = part, &changed
		}
	}
	return t
}

// takesFunction says whether a function literal can stand for wanted. Its body is not evaluated.
func (c *comparison) takesFunction(literal lang.Symbol, wanted *lang.Type) lang.Verdict {
	fn := wanted
	if !fn.Is(lang.Func) && c.Callable != nil {
		fn = c.Callable(wanted)
	}
	switch {
	case isVague(wanted) || fn == nil && (wanted.Is(lang.Outside) || wanted.IsParameter() || wanted.IsStandard(c.Root)):
		return lang.Maybe
	case fn == nil:
		return lang.No
	}
	unfit, params, count := YieldsNothing, literal.Children(facts.Parameter), len(c.Parameters(fn))
	if c.Result(fn).IsBuiltin(Void) {
		unfit = YieldsValue
	}
	isImplied := len(params) == 1 && params[0].Has(facts.Optional) && count == 0
	return lang.VerdictOf((len(params) == count || isImplied) && !literal.Has(unfit))
}

// Void is the Builtin result of a function that a literal which yields a value cannot stand for.
const Void = "void"

// best returns the fits that the compiler may pick.
func (s *System) best(fits []fit) []fit {
	return Keep(fits, func(f fit) bool {
		return !slices.ContainsFunc(fits, func(other fit) bool { return other.fn != f.fn && s.beats(other, f) })
	})
}

// beats reports whether a is picked over b whenever b applies.
func (s *System) beats(a, b fit) bool {
	switch {
	case s.Outranks != nil && s.Outranks(a.fn.Symbol, b.fn.Symbol) && a.verdict == lang.Yes:
		return true
	case s.Outranks != nil && s.Outranks(b.fn.Symbol, a.fn.Symbol), len(a.args) != len(b.args), a.expands && a.fn.Symbol.Unit.Prelude:
		return false
	}
	better := false
	for i := range a.args {
		asGood, isBetter := s.compare(a, b, i)
		if !asGood {
			return false
		}
		better = better || isBetter
	}
	return better || s.winsTie(a, b)
}

// compare says whether argument i is proven to fit a as well as b, and better.
func (s *System) compare(a, b fit, i int) (asGood, isBetter bool) {
	ours, theirs := a.args[i], b.args[i]
	if s.MayNotTake != nil && s.MayNotTake(ours.site, ours.param, theirs.param) {
		return false, false
	}
	x, y := ours.wanted, theirs.wanted
	both := &comparison{System: s, open: append(generics(a.fn), generics(b.fn)...)}
	if both.identical(x, y) == lang.Yes {
		return ours.verdict >= theirs.verdict, false
	}
	if s.InfersFirst {
		x, y = s.Substitute(x, a.bound), s.Substitute(y, b.bound)
	}
	switch {
	case ours.verdict != lang.Yes:
		return false, false
	case ours.isFunction: // between two function types its body decides
		return y.IsParameter() || y.IsStandard(s.Root), true
	case both.identical(x, y) == lang.Yes:
		return true, false
	case s.Identical(ours.given, x) == lang.Yes && (s.Identical(ours.given, y) == lang.No || isVague(y) && b.expands):
		return true, true
	case s.InfersFirst && s.IsOpen(y, nil) && both.identical(ours.given, y) != lang.No && !ours.given.Is(lang.Nothing):
		return false, false
	case both.isSameHead(ours.given, x) && !isVague(x) && !isVague(y) && !both.isSameHead(x, y):
		return true, true
	}
	isNarrower := (&comparison{System: s, open: generics(b.fn)}).converts(x, y) == lang.Yes
	return isNarrower, (&comparison{System: s, open: generics(a.fn)}).converts(y, x) != lang.Yes
}

// winsTie prefers, of two functions that the arguments fit equally, the plainer one.
func (s *System) winsTie(a, b fit) bool {
	isGeneric := func(f fit) bool { return len(f.fn.Symbol.Children(facts.TypeParameter)) > 0 }
	switch {
	case isGeneric(a) != isGeneric(b):
		return isGeneric(b)
	case a.expands != b.expands:
		return b.expands
	case (a.defaults == 0) != (b.defaults == 0):
		return a.defaults == 0
	}
	isNarrower := false
	for i := range a.args {
		if x, y := a.args[i].wanted, b.args[i].wanted; x.IsParameter() != y.IsParameter() {
			if x.IsParameter() {
				return false
			}
			isNarrower = true
		}
	}
	return isNarrower
}
