package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// rules evaluate Rust's expressions. Where a type argument is nil it is a hole,
// which other evidence may fill.
type rules struct {
	lang.Resolver
	manifests map[string]*manifest // by folder
	declarers map[*lang.Unit]lang.Symbol
	std       *lang.Unit
}

func newRules(resolver lang.Resolver) lang.Rules {
	r := &rules{Resolver: resolver, manifests: map[string]*manifest{}, declarers: map[*lang.Unit]lang.Symbol{}}
	return lang.Rules{
		Global: r.global, Module: r.namedModule, Export: r.export, Files: r.files,
		Evaluate: r.evaluate, Operator: r.operator, Declaration: r.declaration, Builtin: r.builtin,
		Member: r.member, Same: r.same, Overridden: r.overridden, Plausible: r.plausible,
	}
}

// value returns the type of an expression; what refers to itself has none.
func (r *rules) value(site lang.Site) *lang.Type { return known(r.Eval(site).Type) }

func (r *rules) denoted(u *lang.Unit, id facts.ExprID) *lang.Type {
	return known(r.Denoted(u.Site(id)))
}

func known(t *lang.Type) *lang.Type {
	if t.Is(lang.Nothing) {
		return nil
	}
	return t
}

func (r *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch space := site.Expr().Space; site.Op() {
	case facts.OpName:
		return r.inUse(site, r.name(site)), true
	case facts.OpMember:
		m := r.anyMember(site, r.value(site.X()), site.Name(), space)
		if m.IsAbsent() {
			return lang.Meaning{}, true
		}
		if space == methods || len(m.Symbols) > 0 && m.Symbols[0].Kind() == facts.Method {
			m.Via = r.traitImport(site, m)
		}
		return r.inUse(site, m), true
	case facts.OpApply:
		return lang.Typed(r.applied(site)), true
	case facts.OpCall:
		return lang.Typed(r.value(site.X()).Map(func(callee *lang.Type) *lang.Type { return r.called(site, callee) })), true
	case facts.OpEither:
		return lang.Typed(r.either(site.Args())), true
	}
	return lang.Meaning{}, false
}

// inUse gives a struct or variant the type that it has in the place of site.
func (r *rules) inUse(site lang.Site, m lang.Meaning) lang.Meaning {
	switch site.Expr().Space {
	case facts.Values:
		m.Type = m.Type.Map(r.asValue)
	case facts.Types:
		if site.User().Op() != facts.OpApply {
			m.Type = m.Type.Map(func(t *lang.Type) *lang.Type { return r.apply(t, nil) })
		}
	}
	return m
}

func (r *rules) asValue(t *lang.Type) *lang.Type {
	if !t.Is(lang.Static) {
		return t
	}
	switch made := r.Instance(t); {
	case !made.Is(lang.Named):
		return nil
	case made.IsParameter():
		return r.value(made.Symbol.Unit.Site(made.Symbol.Decl().Value))
	case made.Symbol.Has(positional):
		return &lang.Type{Form: lang.Func, Symbol: made.Symbol, Env: bindingsOf(made)}
	default:
		return whole(made)
	}
}

// whole returns the enum of a variant, and any other type as it is.
func whole(t *lang.Type) *lang.Type {
	if t.Is(lang.Named) && t.Symbol.Kind() == facts.Variant {
		return lang.NamedType(t.Symbol.Parent(), t.Args...)
	}
	return t
}

func (r *rules) applied(site lang.Site) *lang.Type {
	var args []*lang.Type
	for _, arg := range site.Args() {
		args = append(args, known(r.Denoted(arg)))
	}
	return r.value(site.X()).Map(func(t *lang.Type) *lang.Type { return r.apply(t, args) })
}

// apply gives a generic its arguments, and the defaults of those left out.
func (r *rules) apply(generic *lang.Type, args []*lang.Type) *lang.Type {
	switch t := generic.Arg(0); {
	case len(args) > 0 && generic.Is(lang.Func):
		fn := *generic
		for i, param := range parametersOf(fn.Symbol) {
			if i < len(args) && args[i] != nil {
				fn.Env = set(fn.Env, param, args[i])
			}
		}
		return &fn
	case len(args) > 0 && generic.Is(lang.Outside) && lastName(generic) == "Result":
		return lang.StaticType(r.standard("Result", args[0], lang.OutsideType("")))
	case len(args) > 0 && generic.Is(lang.Outside):
		return lang.OutsideType(generic.Name, args...)
	case !generic.Is(lang.Static) || !t.Is(lang.Named) || t.IsParameter():
		return generic
	case t.Symbol.Kind() == facts.Trait:
		return lang.StaticType(lang.NamedType(t.Symbol, args...))
	case len(t.Args) == 0:
		return generic
	default:
		applied := lang.NamedType(t.Symbol, slices.Clone(t.Args)...)
		copy(applied.Args, args)
		for i, param := range parametersOf(t.Symbol) {
			if i >= len(args) && applied.Args[i] == nil {
				applied.Args[i] = r.Substitute(r.denoted(param.Unit, param.Decl().Type), bindingsOf(applied))
			}
		}
		return lang.StaticType(applied)
	}
}

// either returns the type that all branches have, from as few as tell it.
func (r *rules) either(branches []lang.Site) (t *lang.Type) {
	diverges := true
	for _, branch := range branches {
		given := r.value(branch)
		if given.IsBuiltin(never) {
			continue
		}
		if diverges, t = false, fill(t, given); !hasHoles(t) {
			break
		}
	}
	if diverges {
		return lang.BuiltinType(never)
	}
	return t
}

func (r *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	switch d := s.Decl(); d.Kind {
	case facts.Struct, facts.Union, facts.Enum, facts.Variant, facts.Alias:
		return lang.StaticType(lang.NamedType(s, make([]*lang.Type, len(parametersOf(s)))...)), true
	case facts.Module:
		var alternatives []*lang.Type
		for _, m := range r.bodiesOf(s) {
			alternatives = append(alternatives, m.asType())
		}
		return known(lang.UnionType(alternatives...)), true
	case facts.Parameter:
		return r.parameterType(s), true
	case facts.Variable:
		if d.Visible != 0 {
			return r.variableType(s), true
		}
	}
	return nil, false
}

func (r *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	switch {
	case receiver.Is(lang.Static):
		return r.associated(site, receiver.Arg(0), name, space)
	case space == fields:
		return r.field(site, receiver, name)
	}
	return r.method(site, receiver, name)
}

// anyMember is Member for receivers from outside the workspace too, which the
// workspace's traits can extend.
func (r *rules) anyMember(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	switch {
	case receiver.Is(lang.Union):
		var meanings []lang.Meaning
		for _, arm := range receiver.Args {
			meanings = append(meanings, r.anyMember(site, arm, name, space))
		}
		return lang.Join(meanings...)
	case !receiver.Is(lang.Outside):
		return r.Member(site, receiver, name, space)
	case space == methods || space == fields:
		return r.member(site, receiver, name, space)
	case space == facts.Values && isCapitalized(lastName(receiver)):
		return r.associated(site, receiver, name, space)
	}
	return lang.Typed(lang.OutsideType(receiver.Name+"::"+name, receiver.Args...))
}
