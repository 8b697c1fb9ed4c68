package javascript

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// keep returns the arms of t that pass, and those that are unknown. If none
// passes, something was misjudged, and t stays as it is.
func keep(t *lang.Type, passes func(arm *lang.Type) bool) *lang.Type {
	kept := slices.DeleteFunc(slices.Clone(t.Arms()), func(arm *lang.Type) bool { return arm != nil && !passes(arm) })
	if len(kept) == 0 || len(kept) == len(t.Arms()) {
		return t
	}
	return lang.UnionType(kept...)
}

// narrowed gives the type of an operator that narrows its operand.
func (r *rules) narrowed(site lang.Site) *lang.Type {
	operator, negative := strings.CutPrefix(site.Name(), negated)
	t, arg := r.value(site.X()), site.Arg(0)
	switch operator {
	case reassigned:
		return r.afterAssignment(t, arg)
	case isType:
		return r.narrowedTo(t, r.Denoted(arg), negative)
	case isInstance:
		return r.narrowedToClass(t, r.instanceOf(r.value(arg)), negative)
	case isGuarded, isReceiver:
		if result := r.value(arg); operator == isGuarded && result.IsBuiltin(predicate) || operator == isReceiver && result.IsBuiltin(thisIs) {
			return r.narrowedTo(t, result.Arg(0), negative)
		}
		return t
	}
	return r.narrowedByMember(site, t, operator, negative)
}

// narrowedByMember keeps the arms of a union that pass a test of one of their members.
func (r *rules) narrowedByMember(site lang.Site, t *lang.Type, operator string, negative bool) *lang.Type {
	arms, key := r.choices(t), r.value(site.Arg(0))
	if !arms.Is(lang.Union) || !isLiteral(key) || !key.Is(lang.Builtin) {
		return t
	}
	values := r.values(site.Args()[1:])
	narrowed := keep(arms, func(arm *lang.Type) bool {
		m := r.memberOf(lang.Site{}, arm, key.Name[1:], facts.Values)
		switch {
		case operator == hasMember && negative:
			return len(m.Symbols) == 0 || !m.Sure || m.Symbols[0].Has(facts.Optional)
		case operator == hasMember:
			return !m.IsAbsent()
		case operator == hasTruthy && negative:
			return !m.Type.IsBuiltin(trueLiteral) || len(m.Symbols) > 0 && m.Symbols[0].Has(facts.Optional)
		case operator == hasTruthy:
			return !m.Type.IsBuiltin(falseLiteral) && !m.Type.Is(lang.Nothing)
		}
		return r.canEqual(r.reduced(m.Type), values, negative)
	})
	if narrowed == arms {
		return t
	}
	return narrowed
}

// choices returns t as a union, if it is one or is bounded by one.
func (r *rules) choices(t *lang.Type) *lang.Type {
	if t = r.apparent(t); t.IsParameter() && len(t.Symbol.Decl().Bases) > 0 {
		if bound := r.apparent(r.Bases(t)[0]); bound.Is(lang.Union) {
			return bound
		}
	}
	return t
}

// canEqual reports whether a tag can be one of the values, or if negative, none.
func (r *rules) canEqual(tag *lang.Type, values []*lang.Type, negative bool) bool {
	return slices.ContainsFunc(tag.Arms(), func(option *lang.Type) bool {
		if negative {
			return !isLiteral(option) || !slices.ContainsFunc(values, option.Equal)
		}
		return slices.ContainsFunc(values, func(value *lang.Type) bool { return !isLiteral(value) || r.fits(value, option) != lang.No })
	})
}

// narrowedToClass is narrowedTo for "instanceof", which picks among the arms of a
// union by descent, however alike their members are.
func (r *rules) narrowedToClass(t, class *lang.Type, negative bool) *lang.Type {
	descends := func(arm *lang.Type) bool {
		return arm.Is(lang.Named) && slices.ContainsFunc(r.Ancestors(arm), func(a *lang.Type) bool { return a.Is(lang.Named) && a.Symbol == class.Symbol })
	}
	arms := r.choices(t)
	if !arms.Is(lang.Union) || !class.Is(lang.Named) || slices.Contains(arms.Arms(), nil) || !slices.ContainsFunc(arms.Arms(), descends) {
		return r.narrowedTo(t, class, negative)
	}
	return keep(arms, func(arm *lang.Type) bool { return descends(arm) != negative })
}

// narrowedTo returns what t is once it is known to be, or not to be, a wanted.
func (r *rules) narrowedTo(t, wanted *lang.Type, negative bool) *lang.Type {
	wanted = r.apparent(wanted)
	switch {
	case negative && isVague(wanted) && !wanted.IsBuiltin(objectType):
		return t
	case negative:
		return keep(r.choices(t), func(arm *lang.Type) bool { return r.isSurely(arm, wanted) != lang.Yes })
	case wanted == nil:
		return lang.UnionType(t, nil)
	case wanted == anything, wanted.Is(lang.Nothing):
		return t
	}
	sure, unsure := r.armsThatAre(t, wanted)
	switch {
	case len(sure) > 0 && (len(unsure) == 0 || isOurs(wanted)):
		return lang.UnionType(sure...)
	case len(unsure) > 0:
		t = lang.UnionType(unsure...)
	}
	if isVague(wanted) || wanted.IsBuiltin(functionType) {
		return lang.UnionType(append(sure, t)...)
	}
	return lang.UnionType(append(sure, r.reduced(intersect(wanted, t)))...)
}

func isVague(t *lang.Type) bool { return t == nil || t == anything || t.IsBuiltin(objectType) }

// armsThatAre returns what the arms of t become that are a wanted, and the arms that may be one.
func (r *rules) armsThatAre(t, wanted *lang.Type) (sure, unsure []*lang.Type) {
	for _, arm := range r.choices(t).Arms() {
		if isVague(arm) || arm.Is(lang.Outside) && !isVague(wanted) && !wanted.IsBuiltin(functionType) {
			sure = append(sure, wanted)
			continue
		}
		switch verdict := r.isSurely(arm, wanted); {
		case verdict == lang.Yes:
			sure = append(sure, arm)
		case !arm.IsParameter() && slices.ContainsFunc(wanted.Arms(), func(w *lang.Type) bool { return r.fits(w, arm) == lang.Yes }):
			sure = append(sure, keep(wanted, func(w *lang.Type) bool { return r.fits(w, arm) == lang.Yes }))
		case verdict == lang.Maybe:
			unsure = append(unsure, arm)
		}
	}
	return sure, unsure
}

// isSurely is fits, but for "typeof", to which a function is no object.
func (r *rules) isSurely(arm, wanted *lang.Type) lang.Verdict {
	if wanted.IsBuiltin(objectType) && r.callable(arm) != nil {
		return lang.No
	}
	return r.fits(arm, wanted)
}

// afterAssignment returns the type of a place once it is given value.
func (r *rules) afterAssignment(declared *lang.Type, value lang.Site) *lang.Type {
	isOpen := declared.Is(lang.Nothing) || slices.Contains(declared.Arms(), nil)
	if !isOpen && !declared.Is(lang.Union) {
		return declared
	}
	given := r.value(value)
	switch {
	case given == nil || given.Is(lang.Nothing):
		return declared
	case isOpen:
		return given
	}
	return keep(declared, func(arm *lang.Type) bool {
		return slices.ContainsFunc(given.Arms(), func(g *lang.Type) bool { return r.fits(g, arm) != lang.No })
	})
}
