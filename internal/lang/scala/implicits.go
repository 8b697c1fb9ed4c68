package scala

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// conversion is an implicit class, method or given that makes one type of another.
type conversion struct {
	by       lang.Symbol
	from, to *lang.Type
}

type conversionsKey struct{}

// conversions returns all those of the workspace, wherever they are in scope.
func (r *rules) conversions() (all []conversion) {
	declared := r.Memo(conversionsKey{}, func() (m lang.Meaning) {
		for _, u := range r.Mentioning(implicitMark) {
			for id := range u.Decls {
				if s := (lang.Symbol{Unit: u, ID: facts.DeclID(id)}); s.Has(implicit) && !s.Has(parameterless) && s.Kind() != facts.Field {
					m.Symbols = append(m.Symbols, s)
				}
			}
		}
		return m
	})
	for _, s := range declared.Symbols {
		if c := r.conversionBy(s); c.to.Is(lang.Named) {
			all = append(all, c)
		}
	}
	return all
}

func (r *rules) conversionBy(s lang.Symbol) conversion {
	function, stated := s, s.Unit.Site(s.Decl().Type)
	if s.Has(object) && len(s.Decl().Bases) > 0 {
		stated = s.Unit.Site(s.Decl().Bases[0])
	}
	if stated.Op() == facts.OpApply && stated.X().Name() == "Conversion" {
		return conversion{s, r.Denoted(stated.Arg(0)), r.Denoted(stated.Arg(1))}
	}
	if made := s.Children(facts.Constructor); len(made) > 0 {
		function = made[0]
	}
	params := function.Children(facts.Parameter)
	if len(params) == 0 {
		return conversion{}
	}
	c := conversion{by: s, from: r.Denoted(s.Unit.Site(params[0].Decl().Type))}
	switch value := s.Unit.Site(s.Decl().Value); {
	case function != s:
		c.to = r.OwnerOf(function)
	case stated.ID != 0:
		c.to = r.Denoted(stated)
	case value.Op() == facts.OpNew || value.Op() == facts.OpInstance:
		c.to = r.Denoted(value.X())
	default:
		c.to = r.Eval(value).Type
	}
	return c
}

// added resolves a member that an extension method or a conversion gives a receiver. It is
// certain only if there is one, which is in scope by name, and no library could declare the member.
func (r *rules) added(site lang.Site, receiver *lang.Type, isClosed bool) lang.Meaning {
	var found []lang.Meaning
	isProven := true
	offer := func(m lang.Meaning, by lang.Symbol, from *lang.Type) {
		applies := r.Receives(by, receiver, from)
		if applies == lang.No || slices.ContainsFunc(found, func(other lang.Meaning) bool { return slices.Equal(other.Symbols, m.Symbols) }) {
			return
		}
		// Hardly anybody extends a library's type with a member that it has.
		isOwnType := from.Is(receiver.Form) && from.Symbol == receiver.Symbol && from.Name == receiver.Name
		isInScope := slices.Contains(r.Lookup(site, by.Name(), by.Decl().Space).Symbols, by)
		found, isProven = append(found, m), isProven && applies == lang.Yes && (isClosed || isOwnType) && isInScope
	}
	hasMember := false
	for _, s := range r.Declaring(site.Name()) {
		if param := nominal.ReceiverOf(s); param.Exists() {
			offer(nominal.Extending(r.Mean(s), receiver), s, r.Denoted(s.Unit.Site(param.Decl().Type)))
		}
		hasMember = hasMember || s.IsMember()
	}
	if hasMember {
		for _, c := range r.conversions() {
			if all := r.walk(site, c.to, site.Name(), facts.Values); len(all.Symbols()) > 0 && !all.Symbols()[0].Unit.Prelude {
				offer(r.choose(site, all), c.by, c.from)
			}
		}
	}
	switch {
	case len(found) == 0:
		return lang.Absent
	case len(found) == 1 && isProven:
		return found[0]
	}
	return lang.Join(found...).Doubted()
}

// orAdded lets a member that does not take the arguments of its call give way to one that is added.
func (r *rules) orAdded(site lang.Site, receiver *lang.Type, member lang.Meaning) lang.Meaning {
	call := callOf(site)
	if len(call.Args()) > 0 && nominal.IsFunction(member) && len(r.Declaring(site.Name())) > len(member.Symbols) && r.Applies(call, member.Type) == lang.No {
		if added := r.added(site, receiver, true); added.Found() {
			return lang.Join(member, added).Doubted()
		}
	}
	return member
}

// convert leaves open what a conversion, of the workspace's or between numbers, may allow.
func (r *rules) convert(from, to *lang.Type) (lang.Verdict, bool) {
	const numbers = "Char Int Long Double"
	switch {
	case from.IsStandard("SomeCollection") && to.IsStandard("Iterable"): // it may be an iterator, which is none
		return lang.Maybe, true
	case !to.Is(lang.Named) || slices.ContainsFunc(nominal.Lineage(r, from), func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == to.Symbol }):
		return lang.No, false
	case to.Symbol.Unit.Prelude && from.Is(lang.Named) && from.Symbol.Unit.Prelude:
		isNumber := lang.Among(from.Symbol.Name(), numbers) && lang.Among(to.Symbol.Name(), numbers)
		return lang.Maybe, isNumber || len(to.Args) > 0
	case to.Symbol.Kind() == facts.Type || to.Symbol.Unit.Prelude && from.Is(lang.Func):
		return lang.Maybe, true
	}
	return lang.Maybe, slices.ContainsFunc(r.conversions(), func(c conversion) bool { return r.Derives(c.to.Symbol, to.Symbol) })
}

// pass lets a function literal stand for any function, and for any type with one abstract method.
func (r *rules) pass(arg lang.Site, to *lang.Type) (lang.Verdict, bool) {
	if arg.Op() == facts.OpOperator && arg.Name() == lang.Spread {
		return lang.Maybe, true
	}
	if arg.Op() != facts.OpDecl || !arg.Symbol().Kind().IsCallable() {
		return lang.No, false
	}
	if to.Is(lang.Func) && len(r.Parameters(to)) == len(arg.Symbol().Children(facts.Parameter)) {
		return lang.Yes, true
	}
	return min(lang.Maybe, lang.VerdictOf(!to.Is(lang.Named) || !to.Symbol.Unit.Prelude || lang.Among(to.Symbol.Name(), "Any PartialFunction"))), true
}
