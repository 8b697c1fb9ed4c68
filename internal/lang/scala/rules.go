package scala

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// root is the type that every value has.
const root = "Any"

type rules struct {
	*nominal.System
	byPackage map[string][]string
}

func newRules(resolver lang.Resolver) lang.Rules {
	r := &rules{}
	r.System = &nominal.System{
		Resolver: resolver, Root: root, Convert: r.convert, Pass: r.pass,
		IsAbridged: func(s lang.Symbol) bool { return s.Name() != root },
	}
	return lang.Rules{
		Global: r.global, Module: r.module, Export: r.export, Files: r.files,
		Evaluate: r.evaluate, Operator: r.operator, Declaration: r.declaration, Builtin: r.builtin,
		Member: r.member, Supertypes: r.supertypes, Callable: r.callable, Constructors: r.constructors,
		Same: same, Overridden: r.overridden, Plausible: plausible,
	}
}

func (r *rules) builtin(name string, args []*lang.Type) *lang.Type {
	switch name {
	case "Nothing":
		return lang.NothingType
	case lang.Rest:
		name = "Seq"
	case nominal.Intersection:
		return nominal.Intersect(args...)
	}
	if found := r.standard(name, facts.Types); len(found) > 0 {
		return lang.NamedType(found[0], args...)
	}
	return lang.BuiltinType(name, args...)
}

func (r *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	switch d := s.Decl(); {
	case s.Has(object):
		return lang.NamedType(s), true
	case s.Has(parameterless) && !nominal.ReceiverOf(s).Exists() && d.Type != 0:
		return r.Denoted(s.Unit.Site(d.Type)), true
	case s.Has(parameterless) && !nominal.ReceiverOf(s).Exists():
		return r.Eval(s.Unit.Site(d.Value)).Type, true
	case s.Kind() == facts.Parameter && d.Type == 0:
		return r.contextual(s), true
	}
	return nil, false
}

// contextual returns the type that its place gives the parameter of a function literal,
// which may take a tuple apart or several values as one.
func (r *rules) contextual(param lang.Symbol) *lang.Type {
	own := param.Parent().Children(facts.Parameter)
	return r.Expected(param.Unit.Site(param.Unit.Referrer(param.Parent().ID))).Map(func(fn *lang.Type) *lang.Type {
		if fn.Is(lang.Outside) {
			return lang.OutsideMember(fn, "").Type
		}
		if !fn.Is(lang.Func) {
			fn = r.callable(fn)
		}
		var types []*lang.Type
		for _, wanted := range r.Parameters(fn) {
			types = append(types, r.ParameterType(fn, wanted))
		}
		switch all := lang.BuiltinType(lang.Tuple, types...); {
		case len(types) == len(own):
			return all.Arg(slices.Index(own, param))
		case len(own) == 1 && len(types) > 1:
			return all
		case len(types) == 1 && types[0].IsBuiltin(lang.Tuple):
			return types[0].Arg(slices.Index(own, param))
		}
		return nil
	})
}

func (r *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpName && x.Space == constructors:
		return lang.Typed(lang.StaticType(lang.NamedType(nominal.EnclosingType(site.Enclosing())))), true
	case x.Op == facts.OpName && x.Space.Meets(facts.Values):
		return r.run(site, r.unlessHidden(site, r.bareName(site))), true
	case x.Op == facts.OpName:
		return r.unlessHidden(site, r.Default(site)), true
	case x.Op == facts.OpMember && x.Space == closed:
		return r.Eval(site.X()), true
	case x.Op == facts.OpMember && x.Space == applied:
		return r.applied(site), true
	case x.Op == facts.OpMember && x.Space == unapplied:
		return r.unapplied(site), true
	case x.Op == facts.OpMember:
		return r.run(site, r.selection(site)), true
	case x.Op == facts.OpCall:
		m := r.Default(site)
		if fn := r.Eval(site.X()).Type; fn.Is(lang.Func) {
			m.Type = r.seenFrom(site, fn.Receiver, m.Type)
		}
		return m, true
	case x.Op == facts.OpApply:
		return r.withTypeArguments(site)
	}
	return lang.Meaning{}, false
}

// bareName chooses among the overloads that one scope or import holds.
func (r *rules) bareName(site lang.Site) lang.Meaning {
	m := r.Default(site)
	if !m.Type.Is(lang.Overloads) || !m.Sure {
		return m
	}
	var level []lang.Meaning
	for _, fn := range m.Type.Args {
		level = append(level, lang.Meaning{Symbols: []lang.Symbol{fn.Symbol}, Type: fn, Sure: true})
	}
	chosen := r.choose(site, nominal.Members{Found: level})
	chosen.Via = m.Via
	return chosen
}

// callOf returns the call of what site names, if there is one.
func callOf(site lang.Site) lang.Site {
	if next := site.Unit.Site(site.ID + 1); site.ID != 0 && int(next.ID) < len(site.Unit.Exprs) && next.Expr().Space == applied && next.X() == site {
		return next.Call()
	}
	return site.Call()
}

// run gives a method that is named without its empty parentheses the type of its result.
func (r *rules) run(site lang.Site, m lang.Meaning) lang.Meaning {
	if !nominal.IsFunction(m) || m.Type.Symbol != m.Symbols[0] || len(r.Parameters(m.Type)) > 0 || site.Expr().Role == facts.AsImport || !site.Expr().IsUse() {
		return m
	}
	if callOf(site).ID == 0 || m.Symbols[0].Has(parameterless) {
		m.Type = r.Returned(lang.Site{Unit: site.Unit}, m.Type)
	}
	return m
}

// withTypeArguments keeps those of a method that naming it runs from its result's own.
func (r *rules) withTypeArguments(site lang.Site) (lang.Meaning, bool) {
	m := r.Eval(site.X())
	if !slices.ContainsFunc(m.Type.Arms(), func(t *lang.Type) bool { return t.Is(lang.Named) || t.Is(lang.Builtin) }) {
		return lang.Meaning{}, false
	}
	if len(m.Symbols) != 1 || m.Symbols[0].Has(object) {
		return lang.Typed(nil), true
	}
	var bound lang.Bindings
	for i, param := range m.Symbols[0].Children(facts.TypeParameter) {
		bound = bound.With(param, r.Denoted(site.Arg(i)))
	}
	return lang.Typed(r.Substitute(m.Type, bound)), true
}

// companion returns the class beside an object, or the object beside a class.
func companion(s lang.Symbol) lang.Symbol {
	if !s.Kind().IsType() {
		return lang.Symbol{}
	}
	for _, other := range s.Unit.Declared(s.Decl().Scope, s.Name(), facts.Types|facts.Values) {
		if other.Kind().IsType() && other.Has(object) != s.Has(object) {
			return other
		}
	}
	return lang.Symbol{}
}

// applied resolves what calling a name runs, where that is other than what the name means.
func (r *rules) applied(site lang.Site) lang.Meaning {
	named := r.Eval(site.X())
	switch t := named.Type; {
	case t.Is(lang.Static) || t.Is(lang.Func) && len(named.Symbols) == 1:
		return named
	case !t.Is(lang.Named):
		return lang.Typed(t)
	}
	all, class := r.walk(site, named.Type, "apply", facts.Values), lang.Symbol{}
	if named.Type.Symbol.Has(object) {
		class = companion(named.Type.Symbol)
	}
	if class.Kind() == facts.Class && (class.Has(caseClass) || len(all.Found) == 0) {
		made := r.Mean(class)
		if len(all.Found) == 0 {
			return made
		}
		constructor := r.Mean(class.Children(facts.Constructor)[0])
		if !slices.ContainsFunc(all.Found, func(m lang.Meaning) bool { return r.SameSignature(m.Type, constructor.Type) == lang.Yes }) {
			all.Found = append(all.Found, constructor)
		}
		if m := r.choose(site, all); m.Sure && slices.Equal(m.Symbols, constructor.Symbols) {
			return made
		}
	}
	m := r.choose(site, all)
	if len(m.Symbols) == 0 {
		return lang.Typed(nil)
	}
	if m.Open = false; !named.Sure {
		return m.Doubted()
	}
	return m
}

// unapplied resolves the method or the case class that a pattern takes its subject apart with.
func (r *rules) unapplied(site lang.Site) lang.Meaning {
	t := r.Eval(site.X()).Type
	if !t.Is(lang.Named) {
		return lang.Typed(t)
	}
	for _, name := range []string{"unapply", "unapplySeq"} {
		if found := r.walk(site, t, name, facts.Values).Found; len(found) > 0 {
			return lang.Merge(found...)
		}
	}
	if class := companion(t.Symbol); t.Symbol.Has(object) && class.Has(caseClass) {
		return r.Mean(class)
	}
	return lang.Typed(nil)
}

// callable returns the "apply" of a value.
func (r *rules) callable(t *lang.Type) *lang.Type {
	if !t.Is(lang.Named) {
		return nil
	}
	if found := r.walk(lang.Site{Unit: t.Symbol.Unit}, t, "apply", facts.Values).Found; len(found) > 0 {
		return lang.Merge(found...).Type
	}
	return nil
}

func (r *rules) constructors(call lang.Site, t *lang.Type) lang.Meaning {
	all := t.Symbol.Children(facts.Constructor)
	if len(all) == 1 || len(all) > 1 && t.Symbol.Has(caseClass) && call.Op() == facts.OpCall && call.X().Name() != "this" {
		return r.Access(t, t, all[0])
	}
	return r.Construct(call, t, all)
}

func (r *rules) operator(site lang.Site) *lang.Type {
	t := r.Eval(site.X()).Type
	switch site.Name() {
	case lang.Super:
		if site.Arg(0).ID != 0 {
			return r.Denoted(site.Arg(0))
		}
		if t.IsBuiltin(nominal.Intersection) {
			t = t.Arg(0)
		}
		return lang.BuiltinType(nominal.Intersection, r.supertypes(t)...)
	case element:
		return t.Map(func(t *lang.Type) *lang.Type { return r.element(site, t) })
	case extracted:
		return r.extracted(site, t)
	}
	return nil
}

// element returns what the function that a value's "map" or "foreach" takes is given.
func (r *rules) element(site lang.Site, t *lang.Type) *lang.Type {
	if t.Is(lang.Outside) {
		return lang.OutsideMember(t, "").Type
	}
	for _, name := range []string{"foreach", "map"} {
		for _, m := range r.walk(site, t, name, facts.Values).Found {
			if params := r.Parameters(m.Type); len(params) == 1 {
				if fn := r.ParameterType(m.Type, params[0]); len(r.Parameters(fn)) == 1 {
					return r.ParameterType(fn, r.Parameters(fn)[0])
				}
			}
		}
	}
	return nil
}

// extracted returns a part of what a case class or an "unapply" is given, or with no operands, the whole.
func (r *rules) extracted(site lang.Site, by *lang.Type) *lang.Type {
	position := len(site.Args()) - 1
	if by.Is(lang.Func) && by.Symbol.Name() == "unapply" && r.Result(by).IsStandard("Option") {
		if parts := r.Result(by).Arg(0); !parts.IsBuiltin(lang.Tuple) && !parts.IsParameter() {
			return parts
		}
		return r.Result(by).Arg(0).Arg(position)
	}
	class := r.Instance(by)
	if !class.Is(lang.Named) || !class.Symbol.Has(caseClass) {
		return nil
	}
	params := class.Symbol.Children(facts.Constructor)[0].Children(facts.Parameter)
	if position < 0 {
		return class
	}
	if position >= len(params) || params[position].Has(facts.Variadic) {
		return nil
	}
	var bound lang.Bindings
	if subject := site.Arg(0); len(class.Symbol.Children(facts.TypeParameter)) > 0 {
		for _, ancestor := range r.Ancestors(r.OwnerOf(params[0].Parent())) {
			bound = r.Infer(ancestor, r.Eval(subject).Type, bound)
		}
	}
	return r.Substitute(r.Denoted(class.Symbol.Unit.Site(params[position].Decl().Type)), bound)
}

// same joins a class parameter with its field, and what the methods of one extension each declare.
func same(s lang.Symbol) (all []lang.Symbol) {
	if !s.Exists() || s.Name() == "" || s.Decl().At == 0 {
		return nil
	}
	for _, id := range s.Unit.Named(s.Name()) {
		if s.Unit.Decls[id].At == s.Decl().At {
			all = append(all, lang.Symbol{Unit: s.Unit, ID: id})
		}
	}
	return all
}

func plausible(use lang.Site, target lang.Symbol) bool {
	if use.Op() == facts.OpKeyword {
		callee := use.User().X()
		if callee.Op() == facts.OpApply {
			callee = callee.X()
		}
		if target.Has(classParameter) {
			class := nominal.EnclosingType(target)
			return callee.Name() == class.Name() || class.Has(caseClass) && callee.Name() == "copy"
		}
		return target.Kind() == facts.Parameter && (callee.Name() == target.Parent().Name() || target.Parent().Name() == "apply" && callee.Name() == target.Parent().Parent().Name())
	}
	if target.Listed() == nil || target.Has(facts.Private) && use.Unit != target.Unit || !use.Expr().Space.Meets(target.Decl().Space) {
		return false
	}
	isInPackage := target.Has(topLevel) && use.X().Name() == nominal.Unqualified(packageOf(target))
	return lang.CouldMean(use, target) || target.IsMember() || isInPackage || nominal.ReceiverOf(target).Exists() ||
		target.Unit.Partial() // a syntax error can throw a member out of its class
}
