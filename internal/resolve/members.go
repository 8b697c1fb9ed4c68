package resolve

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

func (e *engine) Member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	if receiver == nil || !e.descend() {
		return lang.Meaning{}
	}
	m := e.member(site, receiver, name, space)
	e.depth--
	m.Via = lang.Symbol{}
	return m
}

func (e *engine) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	switch receiver.Form {
	case lang.Nothing, lang.Overloads:
		return lang.Meaning{}
	case lang.Outside:
		return lang.OutsideMember(receiver, name)
	case lang.Union:
		return lang.Join(each(receiver.Args, func(arm *lang.Type) lang.Meaning { return e.Member(site, arm, name, space) })...)
	case lang.Module:
		if e.rules.Export != nil {
			return e.rules.Export(site, receiver, name, space)
		}
		if !receiver.Symbol.Exists() {
			return lang.Meaning{}
		}
		return e.InScope(receiver.Symbol.Unit, receiver.Symbol.Decl().Inner, name, space)
	case lang.Static:
		if t := e.Instance(receiver); t != receiver.Arg(0) || t.Is(lang.Union) {
			return e.Member(site, t.Map(lang.StaticType), name, space)
		}
	}
	if e.rules.Member != nil {
		return e.rules.Member(site, receiver, name, space)
	}
	return e.Inherited(receiver, name, space)
}

func (e *engine) Inherited(receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	t := receiver
	if t.Is(lang.Static) {
		t = t.Arg(0)
	}
	if t == nil || t.Is(lang.Func) {
		return lang.Meaning{}
	}
	if members := t.Symbol.Members(name, space); len(members) > 0 {
		return e.Access(receiver, t, members...)
	}
	missed, unknown := lang.Meaning{}, false
	ancestors := e.Ancestors(t)
	for i, ancestor := range ancestors {
		if ancestor == nil {
			unknown = true
			continue
		}
		if members := ancestor.Symbol.Members(name, space); len(members) > 0 && ancestor.Is(lang.Named) {
			m := e.Access(receiver, ancestor, members...)
			if unknown {
				return m.Doubted()
			}
			return m
		}
		// A prelude leaves members out, but the root of all types explains nothing.
		isRoot := i > 0 && i == len(ancestors)-1
		inPrelude := ancestor.Symbol.Exists() && ancestor.Symbol.Unit.Prelude && !ancestor.IsParameter() && !isRoot
		if !missed.Sure && (inPrelude || ancestor.Is(lang.Outside) || ancestor.Is(lang.Builtin) && !isRoot) {
			missed = lang.OutsideMember(ancestor, name)
		}
	}
	if unknown {
		return lang.Meaning{}
	}
	return missed
}

func (e *engine) Access(receiver, owner *lang.Type, members ...lang.Symbol) lang.Meaning {
	instance := receiver
	if receiver.Is(lang.Static) {
		instance, receiver = receiver.Arg(0), nil
	}
	known := e.Bindings(owner)
	return lang.Merge(each(members, func(member lang.Symbol) lang.Meaning {
		m, bound := e.mean(member), append(lang.Bindings{{Type: instance}}, known...)
		if declaredFor := ownerExpr(member); declaredFor.ID != 0 {
			bound = e.Infer(e.Denoted(declaredFor), owner, bound)
		}
		m.Type = e.Substitute(m.Type, bound)
		if m.Type.Is(lang.Func) && m.Type.Symbol == member {
			method := *m.Type
			method.Receiver = receiver
			m.Type = &method
		}
		return m
	})...)
}

// ownerExpr returns the type that s is declared for from outside its body.
func ownerExpr(s lang.Symbol) lang.Site {
	if s.Decl().Owner == 0 && s.Parent().Kind() == facts.Impl {
		s = s.Parent()
	}
	return s.Unit.Site(s.Decl().Owner)
}

func (e *engine) OwnerOf(s lang.Symbol) *lang.Type {
	if declaredFor := ownerExpr(s); declaredFor.ID != 0 {
		return e.Denoted(declaredFor)
	}
	if s.IsMember() {
		return e.generic(s.Parent())
	}
	return nil
}

// generic returns the type s over its own type parameters.
func (e *engine) generic(s lang.Symbol) *lang.Type {
	return lang.NamedType(s, each(s.Children(facts.TypeParameter), func(p lang.Symbol) *lang.Type { return lang.NamedType(p) })...)
}

func (e *engine) Bases(t *lang.Type) []*lang.Type {
	if !t.Is(lang.Named) || len(t.Symbol.Decl().Bases) == 0 {
		return nil
	}
	bound := e.Bindings(t)
	return each(t.Symbol.Unit.Sites(t.Symbol.Decl().Bases), func(base lang.Site) *lang.Type {
		if declared := e.Denoted(base); !declared.Is(lang.Nothing) {
			return e.Substitute(declared, bound)
		}
		return nil
	})
}

// maxAncestors bounds a hierarchy; what lies past it counts as unknown.
const maxAncestors = 200

func (e *engine) Ancestors(t *lang.Type) []*lang.Type {
	type identity struct {
		symbol lang.Symbol
		name   string
	}
	var order []*lang.Type
	var seen []identity
	var visit func(t *lang.Type)
	visit = func(t *lang.Type) {
		if t == nil || len(seen) == maxAncestors {
			order = append(order, nil)
			return
		}
		if t.Is(lang.Union) {
			for _, arm := range slices.Backward(t.Args) {
				visit(arm)
			}
			return
		}
		if slices.Contains(seen, identity{t.Symbol, t.Name}) {
			return
		}
		seen = append(seen, identity{t.Symbol, t.Name})
		for _, base := range slices.Backward(e.supertypes(t)) {
			visit(base)
		}
		order = append(order, t)
	}
	visit(t)
	slices.Reverse(order)
	return order
}

func (e *engine) supertypes(t *lang.Type) []*lang.Type {
	if e.rules.Supertypes != nil && (t.Is(lang.Named) || t.Is(lang.Builtin)) {
		return e.rules.Supertypes(t)
	}
	return e.Bases(t)
}
