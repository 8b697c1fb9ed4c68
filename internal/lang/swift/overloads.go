package swift

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// match pairs arguments with parameters: in order, by label, and a trailing closure with
// the next parameter that could take one.
func (r *rules) match(call lang.Site, fn *lang.Type) ([]lang.Symbol, bool) {
	params, args := r.Parameters(fn), call.Args()
	filled, fits, next := make([]lang.Symbol, len(args)), true, 0
	if fn.Symbol.Name() == "unlisted" && fn.Symbol.Unit.Prelude {
		return filled, true
	}
	for i, arg := range args {
		if arg.Op() == facts.OpOperator && arg.Name() == lang.Spread {
			return filled, fits
		}
		if next > 0 && params[next-1].Has(facts.Variadic) && arg.Op() != facts.OpKeyword && !arg.Symbol().Has(trailing) {
			filled[i] = params[next-1]
			continue
		}
		at := r.parameterFor(args[i:], params[next:])
		if at < 0 {
			fits = false
			continue
		}
		filled[i], next = params[next+at], next+at+1
	}
	return filled, fits && !slices.ContainsFunc(params, func(p lang.Symbol) bool { return isRequired(p) && !slices.Contains(filled, p) })
}

func isRequired(param lang.Symbol) bool {
	return !param.Has(facts.Optional|facts.Variadic) && (!param.Has(stored) || !param.Has(conditional))
}

// parameterFor returns the position of the parameter that the first of args fills, or -1.
func (r *rules) parameterFor(args []lang.Site, params []lang.Symbol) int {
	for i, param := range params {
		switch arg := args[0]; {
		case arg.Symbol().Has(trailing):
			isLeftOver := len(args) == 1 && slices.ContainsFunc(params[i+1:], isRequired)
			if isRequired(param) || !isLeftOver && r.takesClosure(param, r.declaredType(param)) != lang.No {
				return i
			}
		case arg.Op() == facts.OpKeyword:
			if param.Has(facts.ByName) && param.Name() == strings.Trim(arg.Name(), "`") {
				return i
			}
		case !param.Has(facts.ByName):
			return i
		}
	}
	return -1
}

func (r *rules) declaredType(s lang.Symbol) *lang.Type { return r.Denoted(s.Unit.Site(s.Decl().Type)) }

func (r *rules) takesClosure(param lang.Symbol, wanted *lang.Type) lang.Verdict {
	switch t := unwrap(wanted); {
	case t.Is(lang.Func):
		return lang.Yes
	case t.IsParameter(): // a function conforms to no other protocol
		return min(lang.Maybe, lang.VerdictOf(!slices.ContainsFunc(r.Bases(t), func(bound *lang.Type) bool { return !bound.IsStandard("Sendable") })))
	case t == nil || t.Is(lang.Union) || t.IsStandard("Sendable") || t.Symbol.Kind() == facts.Type || isRequired(param) && isLibrary(t) && !isStandard(t):
		return lang.Maybe
	}
	return lang.No
}

func isStandard(t *lang.Type) bool {
	return t.Is(lang.Named) && t.Symbol.Unit.Prelude && !t.IsParameter()
}

// fitsLabels reports whether site, if it is called, is so with the labels of a function.
func (r *rules) fitsLabels(site lang.Site, function lang.Symbol) bool {
	call := site.Call()
	if call.ID == 0 {
		return true
	}
	_, fits := r.match(call, &lang.Type{Form: lang.Func, Symbol: function})
	return fits
}

func isFunction(s lang.Symbol) bool {
	return s.Kind().IsCallable() || s.Kind() == facts.Variant && len(s.Children(facts.Parameter)) > 0
}

// among returns the meaning of a name that several top-level declarations may have.
func (r *rules) among(site lang.Site, symbols []lang.Symbol) lang.Meaning {
	var found []candidate
	for _, s := range symbols {
		found = append(found, candidate{Symbol: s})
	}
	m := r.chosen(site, nil, found, false)
	if call := site.Call(); call.ID != 0 && m.Sure && len(m.Symbols) == 1 && m.Symbols[0].Kind() == facts.Function && site.Op() == facts.OpName {
		// A library's function of the name is an overload, and is not hidden.
		_, verdict := r.byTypes(call, nil, []candidate{{Symbol: m.Symbols[0]}}, true)
		if verdict == lang.No || verdict == lang.Maybe && lang.Among(site.Name(), commonFunctions) {
			return m.Doubted()
		}
	}
	return m
}

// commonFunctions are the free ones of the standard library and Foundation.
const commonFunctions = `abs assert ceil cos debugPrint dump exp floor log max min pow precondition print round sin sqrt stride swap tan zip`

// commonNames are those that the libraries overload, so that labels alone prove little.
const commonNames = `init subscript append insert remove contains add set write encode decode appending split index replace merge
	update union hasPrefix hasSuffix prefix suffix map flatMap filter sorted joined description`

// chosen returns what site means of the candidates. If rivalled, a library may declare more.
func (r *rules) chosen(site lang.Site, receiver *lang.Type, found []candidate, rivalled bool) lang.Meaning {
	call, verdict := site.Call(), lang.Yes
	fitting := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool {
		return isFunction(c.Symbol) != (call.ID != 0) || !r.fitsLabels(site, c.Symbol)
	})
	if len(fitting) == 0 { // a closure that is called, or a function that is not
		fitting = slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return call.ID != 0 && isFunction(c.Symbol) })
	}
	if len(fitting) > 0 && call.ID != 0 && isFunction(fitting[0].Symbol) && (rivalled || len(fitting) > 1) {
		fitting, verdict = r.byTypes(call, receiver, fitting, rivalled)
	}
	if len(fitting) == 0 {
		return r.unfit(site, found, rivalled)
	}
	fitting = r.unhidden(fitting)
	var meanings []lang.Meaning
	for _, c := range fitting {
		meanings = append(meanings, r.access(receiver, c))
	}
	m, first := lang.Merge(meanings...), fitting[0]
	isRivalled := rivalled && verdict != lang.Yes && !first.Unit.Prelude && !first.Has(overrides) && lang.Among(first.Name(), commonNames) &&
		!slices.ContainsFunc(call.Args(), func(arg lang.Site) bool { return arg.Op() == facts.OpKeyword }) && isLibrary(first.owner)
	isAmbiguous := !first.Kind().IsCallable() && slices.ContainsFunc(fitting[1:], func(c candidate) bool { return !slices.Contains(r.Same(first.Symbol), c.Symbol) })
	if isRivalled || isAmbiguous || r.isUnproven(first, receiver) {
		return m.Doubted()
	}
	return m
}

// isUnproven reports whether c may be out of reach, or is a protocol's and may give way to a library's member.
func (r *rules) isUnproven(c candidate, receiver *lang.Type) bool {
	return c.reach == unproven || isAbstract(c.owner) && !c.Unit.Prelude && !c.Kind().IsType() && r.mayOwn(receiver, c.Name())
}

// unfit is the meaning of a call that none of the candidates accepts.
func (r *rules) unfit(site lang.Site, found []candidate, rivalled bool) lang.Meaning {
	switch {
	case site.Op() == facts.OpName && len(found) > 0 && found[0].owner != nil && (rivalled || found[0].Kind() == facts.Constructor):
		return lang.Absent
	case rivalled && len(found) > 0 && found[0].Kind() != facts.Constructor:
		// Another library type that the receiver descends from may be extended with it.
		if others := slices.DeleteFunc(r.Declaring(found[0].Name()), func(s lang.Symbol) bool {
			return !s.Kind().IsCallable() || !isLibrary(r.OwnerOf(s)) || !r.fitsLabels(site, s) || slices.Contains(symbolsOf(found), s)
		}); len(others) > 0 {
			return r.Mean(others...).Doubted()
		}
		return lang.Typed(nil)
	case rivalled || len(found) == 0 || found[0].Kind() == facts.Constructor:
		return lang.Typed(nil)
	}
	return r.Mean(symbolsOf(found)...).Doubted()
}

// unhidden drops the members that an earlier one overrides or stands in for.
func (r *rules) unhidden(found []candidate) (kept []candidate) {
	for _, c := range found {
		if !slices.ContainsFunc(kept, func(nearer candidate) bool {
			isOtherLevel := nearer.owner != c.owner || nearer.reach > c.reach || nearer.Has(facts.Abstract) != c.Has(facts.Abstract)
			mayNotApply := nearer.Parent().Has(constrained) && !c.Has(facts.Abstract)
			return isOtherLevel && !mayNotApply && r.redeclares(nearer.Symbol, c.Symbol)
		}) {
			kept = append(kept, c)
		}
	}
	return kept
}

// redeclares reports whether s has the labels and types of base.
func (r *rules) redeclares(s, base lang.Symbol) bool {
	if s.Kind().IsType() || base.Kind().IsType() {
		return s.Kind().IsType() == base.Kind().IsType()
	}
	if isFunction(s) != isFunction(base) || s.Has(facts.Static) != base.Has(facts.Static) || s.Has(facts.Async) && !base.Has(facts.Async) {
		return false
	}
	return slices.EqualFunc(s.Children(facts.Parameter), base.Children(facts.Parameter), func(p, q lang.Symbol) bool {
		hasLabel := p.Has(facts.ByName) == q.Has(facts.ByName) && (!p.Has(facts.ByName) || p.Name() == q.Name())
		return hasLabel && p.Has(facts.Variadic) == q.Has(facts.Variadic) && r.mayBeOneType(r.declaredType(p), r.declaredType(q), base)
	})
}

// mayBeOneType reports whether the type of a parameter may be that of one of base.
func (r *rules) mayBeOneType(own, wanted *lang.Type, base lang.Symbol) bool {
	switch {
	case own == nil || wanted == nil || wanted.Self || own.Self:
		return true
	case wanted.IsParameter():
		return wanted.Symbol.Parent() != base || own.IsParameter()
	case own.IsParameter() || wanted.Symbol.Kind() == facts.Type:
		return wanted.Symbol.Kind() == facts.Type || base.Has(facts.Abstract)
	case own.Is(lang.Func) && wanted.Is(lang.Func):
		return slices.EqualFunc(r.Parameters(own), r.Parameters(wanted), func(p, q lang.Symbol) bool {
			return r.mayBeOneType(r.ParameterType(own, p), r.ParameterType(wanted, q), base)
		})
	case own.Form != wanted.Form || own.Symbol != wanted.Symbol || own.Name != wanted.Name:
		return false
	}
	return len(own.Args) != len(wanted.Args) || slices.EqualFunc(own.Args, wanted.Args, func(a, b *lang.Type) bool { return r.mayBeOneType(a, b, base) })
}
