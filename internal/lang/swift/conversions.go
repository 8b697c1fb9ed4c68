package swift

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// isContextual reports whether an argument takes its type from the parameter that it fills.
func isContextual(arg lang.Site) bool {
	switch arg.Op() {
	case facts.OpKeyword, facts.OpCall, facts.OpMember:
		return isContextual(arg.X())
	case facts.OpEither, facts.OpLiteral:
		return slices.ContainsFunc(arg.Args(), isContextual)
	}
	return arg.Op() == facts.OpDecl || arg.Op() == facts.OpOperator && (arg.Name() == implicit || arg.Name() == keyPath)
}

// byTypes drops the functions that cannot take the arguments, and those that lose to one which
// takes them exactly. It also says how sure it is that the rest take them.
func (r *rules) byTypes(call lang.Site, receiver *lang.Type, found []candidate, rivalled bool) (kept []candidate, best lang.Verdict) {
	verdicts := make([]lang.Verdict, len(found))
	var exact []candidate
	for i, c := range found {
		fn := r.access(receiver, c).Type
		filled, _ := r.match(call, fn)
		isExact := len(filled) == len(c.Children(facts.Parameter)) && !c.Parent().Has(constrained) && !c.Has(facts.Async)
		verdicts[i] = lang.Yes
		for j, arg := range call.Args() {
			verdict, isOwnType := r.passes(arg, fn, filled[j])
			verdicts[i], isExact = min(verdicts[i], verdict), isExact && isOwnType
		}
		if best = max(best, verdicts[i]); verdicts[i] != lang.No {
			kept = append(kept, c)
		}
		if isExact {
			exact = append(exact, c)
		}
	}
	switch {
	case len(exact) > 0:
		// One that differs in no more than its result, its constraints or "async" may still win.
		return slices.DeleteFunc(kept, func(c candidate) bool {
			return !slices.ContainsFunc(exact, func(e candidate) bool { return r.redeclares(e.Symbol, c.Symbol) || r.redeclares(c.Symbol, e.Symbol) })
		}), best
	case len(kept) == 0 && !rivalled:
		return found, lang.Maybe
	}
	return kept, best
}

// passes says whether an argument fits a parameter, and whether it has that very type.
func (r *rules) passes(arg lang.Site, fn *lang.Type, param lang.Symbol) (verdict lang.Verdict, exact bool) {
	if arg.Op() == facts.OpKeyword {
		arg = arg.X()
	}
	if !param.Exists() || !fn.Is(lang.Func) {
		return lang.Maybe, false
	}
	wanted := r.ParameterType(fn, param)
	switch {
	case wanted == nil || arg.Name() == lang.Spread:
		return lang.Maybe, false
	case arg.Op() == facts.OpDecl:
		if own := len(arg.Symbol().Children(facts.Parameter)); own > 0 && unwrap(wanted).Is(lang.Func) && len(r.Parameters(unwrap(wanted))) == 0 {
			return lang.No, false
		}
		return r.takesClosure(param, wanted), false
	case isContextual(arg):
		return r.mayStart(arg, unwrap(wanted)), false
	}
	given := r.Eval(arg).Type
	exact = !r.declaredType(param).IsParameter() && given.Is(lang.Named) && !given.IsParameter() && len(given.Args) == 0 && given.Symbol == wanted.Symbol && !param.Has(facts.Variadic) ||
		given.Is(lang.Builtin) && given.Name != "" && len(given.Args) == 0 && given.Equal(wanted)
	if exact {
		return lang.Yes, true
	}
	return r.converts(unwrap(given), unwrap(wanted), arg.Op() == facts.OpLiteral), false
}

// mayStart says whether a type has the implicit member, if any, that arg starts with.
func (r *rules) mayStart(arg lang.Site, t *lang.Type) lang.Verdict {
	for arg.Op() == facts.OpCall || arg.Op() == facts.OpMember && arg.X().Op() != facts.OpOperator {
		arg = arg.X()
	}
	if arg.Op() != facts.OpMember || arg.X().Name() != implicit || lang.Among(arg.Name(), "init some none") || !t.Is(lang.Named) || t.IsParameter() {
		return lang.Maybe
	}
	return min(lang.Maybe, lang.VerdictOf(slices.ContainsFunc(r.Ancestors(t), func(ancestor *lang.Type) bool {
		return ancestor == nil || isOpaque(ancestor) || len(r.declaredIn(ancestor, arg.Name(), anything)) > 0
	})))
}

// converts says whether a value of one type can be passed for another.
func (r *rules) converts(given, wanted *lang.Type, isLiteral bool) lang.Verdict {
	switch {
	case given.Is(lang.Func) && isNominal(wanted), wanted.Is(lang.Func) && isNominal(given):
		return lang.No
	case !given.Is(lang.Named) && !given.Is(lang.Builtin) || given == someLibraryType || given.IsBuiltin(lang.Tuple) || !isNominal(wanted) && !wanted.Is(lang.Named):
		return lang.Maybe
	}
	ancestors := r.Ancestors(given)
	switch {
	case slices.ContainsFunc(ancestors, func(t *lang.Type) bool { return r.isOneType(t, wanted) }):
		if len(wanted.Args) == 1 && len(given.Args) == 1 && wanted.Symbol == given.Symbol {
			return r.converts(unwrap(given.Arg(0)), unwrap(wanted.Arg(0)), isLiteral)
		}
		return lang.Yes
	case isLiteral && r.mayBeWritten(wanted, given):
		return lang.Maybe
	}
	return unrelated(ancestors, wanted)
}

// unrelated says whether a type may be wanted although that is none of its known ancestors.
func unrelated(ancestors []*lang.Type, wanted *lang.Type) lang.Verdict {
	switch given := ancestors[0]; {
	case slices.Contains(ancestors, nil), wanted.IsParameter(), wanted.Symbol.Kind() == facts.Type:
		return lang.Maybe
	case isAbstract(given) && given.Symbol.Kind() != facts.Interface, !isNominal(given) && !isAbstract(given) && !isNominal(wanted):
		return lang.Maybe
	case isNominal(wanted):
		// A library's name may be an alias of a standard type.
		return min(lang.Maybe, lang.VerdictOf(isLibrary(wanted) && isLibrary(given) && !isStandard(given)))
	}
	return min(lang.Maybe, lang.VerdictOf(isLibrary(wanted) || slices.ContainsFunc(ancestors, isOpaque) && !isStandard(ancestors[0])))
}

// isNominal reports whether t is a struct, enum or class all of whose subtypes say that they are.
func isNominal(t *lang.Type) bool {
	if !t.Is(lang.Named) {
		return false
	}
	kind := t.Symbol.Kind()
	return kind == facts.Struct || kind == facts.Enum || kind == facts.Class && !t.Symbol.Unit.Prelude
}

// mayBeWritten reports whether a value of type t may be written as a literal of the given type.
func (r *rules) mayBeWritten(t, literal *lang.Type) bool {
	if isStandard(t) {
		return t.IsStandard("Double") && literal.IsStandard("Int") || t.IsStandard("Set") && literal.IsStandard("Array")
	}
	return slices.ContainsFunc(r.Ancestors(t), func(base *lang.Type) bool { return base == nil || isOpaque(base) })
}
