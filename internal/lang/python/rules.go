package python

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

type rules struct {
	lang.Resolver
	layout *layout
}

func newRules(r lang.Resolver) lang.Rules {
	p := &rules{Resolver: r}
	return lang.Rules{
		Global: p.global, Module: p.module, Export: p.export, Files: p.files,
		Evaluate: p.evaluate, Operator: p.operator, Declaration: p.declaration, Builtin: p.builtin,
		Member: p.member, Supertypes: p.supertypes, Callable: p.callable, Constructors: p.constructors, Choose: p.choose, Infer: p.infer,
		Same: p.same, Overridden: p.overridden, Implementers: p.implementers, Plausible: p.plausible,
	}
}

func (p *rules) value(site lang.Site) *lang.Type { return p.Eval(site).Type }

func (p *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch site.Op() {
	case facts.OpName:
		return p.name(site), true
	case facts.OpMember:
		return p.alternatives(p.attribute(site)), true
	case facts.OpKeyword:
		return p.fieldArgument(site), true
	case facts.OpCall:
		return lang.Typed(orModule(site, p.value(site.X()).Map(func(callee *lang.Type) *lang.Type { return p.called(site, callee) }))), true
	case facts.OpApply:
		return lang.Typed(p.value(site.X()).Map(func(t *lang.Type) *lang.Type { return p.subscripted(site, t) })), true
	case facts.OpNth:
		return lang.Typed(p.value(site.X()).Map(func(t *lang.Type) *lang.Type { return p.item(t, int(site.Expr().At), p.element) })), true
	}
	return lang.Meaning{}, false
}

type nameKey struct {
	unit  *lang.Unit
	scope facts.ScopeID
	name  string
}

// manyDefinitions is from how many of a name in one scope it pays to merge them once.
const manyDefinitions = 16

func (p *rules) name(site lang.Site) lang.Meaning {
	u, scope, name := site.Unit, site.Expr().Scope, site.Name()
	switch site.Expr().Space {
	case requested:
		return p.requestedFixture(site)
	case fallback:
		return p.Mean(slices.DeleteFunc(u.Declared(scope, name, 0), func(s lang.Symbol) bool { return s.Kind() != facts.Import })...)
	}
	if len(u.Within(u.Named(name), scope)) >= manyDefinitions {
		return p.Memo(nameKey{u, scope, name}, func() lang.Meaning { return p.alternatives(p.Default(site)) })
	}
	return p.alternatives(p.Default(site))
}

// alternatives knows that functions of different modules which a name is bound to
// do not overload each other: conditions choose between their imports.
func (p *rules) alternatives(m lang.Meaning) lang.Meaning {
	if m.Type.Is(lang.Overloads) && slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Unit != m.Symbols[0].Unit }) {
		m.Type = lang.UnionType(m.Type.Args...)
	}
	return m
}

func (p *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	d := s.Decl()
	switch {
	case d.Kind != facts.Parameter:
	case d.Flags.Has(facts.Variadic) && d.Flags.Has(facts.ByName):
		return p.builtin("dict", []*lang.Type{plainType, p.Denoted(s.Unit.Site(d.Type))}), true
	case d.Type != 0 || d.Flags.Has(facts.Variadic):
	case s.Parent().Name() == "":
		return p.lambdaParameter(s), true
	case len(d.Marks) > 0:
		return p.fixtureValue(s.Unit.Site(d.Marks[0])), true
	}
	return nil, false
}

// lambdaParameter returns the type that the place of a lambda gives its parameter.
func (p *rules) lambdaParameter(s lang.Symbol) *lang.Type {
	position := slices.Index(s.Parent().Children(facts.Parameter), s)
	t := p.Expected(s.Unit.Site(s.Unit.Referrer(s.Parent().ID))).Map(func(wanted *lang.Type) *lang.Type {
		switch {
		case wanted.IsBuiltin(callable):
			return wanted.Arg(1 + position)
		case isPlain(wanted):
			return lang.NothingType // the arm of a union that is no function
		}
		return nil
	})
	if t == nil && s.Decl().Value != 0 {
		return p.value(s.Unit.Site(s.Decl().Value)) // "x=x" captures a variable
	}
	return t
}

func (p *rules) builtin(name string, args []*lang.Type) *lang.Type {
	switch name {
	case none:
		return lang.NothingType
	case plain:
		return plainType
	case lang.Tuple, callable, guard, ellipsis, lang.Super:
		return lang.BuiltinType(name, args...)
	case lang.Rest:
		name = "tuple"
	}
	for _, file := range []string{builtinsFile, typingFile} {
		if u := p.Prelude(file); u != nil {
			if found := u.Declared(facts.FileScope, name, 0); len(found) > 0 {
				return lang.NamedType(found[0], args...)
			}
		}
	}
	return nil
}

// standard returns the name of the prelude's class that t is a value of, or "".
func standard(t *lang.Type) string {
	if t.Is(lang.Named) && t.Symbol.Unit.Prelude && !t.IsParameter() {
		return t.Symbol.Name()
	}
	return ""
}

// plausible knows that what is taken from an unresolved import may be no member.
func (p *rules) plausible(use lang.Site, target lang.Symbol) bool {
	switch {
	case target.Has(facts.Private) && use.Unit != target.Unit:
		return false
	case use.Op() == facts.OpKeyword && target.IsMember():
		if target.Has(onInstance) {
			return p.maySetByKeyword(use.User(), target)
		}
		return target.Kind() == facts.Field && (target.Decl().Type != 0 || target.Parent().Has(record))
	case use.Op() == facts.OpMember && !target.IsMember() && target.Decl().Scope == facts.FileScope:
		receiver := p.Eval(use.X())
		isImport := receiver.Via.Exists() && len(receiver.Symbols) == 0
		return isImport || use.Expr().Role == facts.AsImport || use.Expr().Space == reflected ||
			slices.ContainsFunc(receiver.Type.Arms(), func(t *lang.Type) bool { return t.Is(lang.Module) }) || p.isPassed(target.Unit)
	}
	return lang.CouldMean(use, target)
}
