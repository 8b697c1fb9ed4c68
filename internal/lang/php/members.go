package php

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

// selected resolves an OpMember.
func (p *rules) selected(site lang.Site) lang.Meaning {
	m, receiver := p.Default(site), site.X()
	if receiver.Op() == facts.OpModule || len(m.Symbols) > 0 {
		return m
	}
	m.Type = nil // a library may hand back anything that it was ever given
	if receiver.Op() == facts.OpOperator && receiver.Name() == tested {
		for _, class := range receiver.Args() {
			if narrowed := p.Member(site, p.Eval(class).Type, site.Name(), site.Expr().Space); len(narrowed.Symbols) > 0 {
				m = lang.Join(m, narrowed.Doubted())
			}
		}
	}
	return m
}

func (p *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	class := receiver
	if class.Is(lang.Static) {
		class = class.Arg(0)
	}
	if !class.Is(lang.Named) {
		return lang.Meaning{}
	}
	found, around := p.namesakes(class, name, space), classAround(site)
	if len(found) > 0 {
		name = found[0].Name()
	}
	// A class's own code reaches its private member, whatever a subclass declares.
	if i := slices.IndexFunc(found, func(s lang.Symbol) bool { return s.Has(facts.Private) && s.Parent() == around }); i > 0 && receiver == class {
		return p.Access(receiver, lang.NamedType(around), found[i])
	}
	m := p.Inherited(receiver, name, space)
	if len(m.Symbols) > 0 || p.forwards(class) {
		m.Sure = m.Sure && len(m.Symbols) > 0
		return m
	}
	var below []lang.Symbol
	if len(p.Declaring(name)) > 0 && site.X().Name() != lang.Super || class.Symbol.Kind() == facts.Trait {
		for _, subclass := range scripting.Descendants(p, class.Symbol) {
			below = lang.AppendNew(below, p.Inherited(lang.NamedType(subclass), name, space).Symbols...)
		}
	}
	if len(below) > 0 {
		return lang.Meaning{Symbols: below, Open: m.IsUnknown() && class.Symbol.Kind() == facts.Interface}
	}
	return m
}

// forwards reports whether a class handles the members that it lacks, and so may
// pass them on to any other.
func (p *rules) forwards(class *lang.Type) bool {
	return len(p.namesakes(class, "__call", functions))+len(p.namesakes(class, "__callStatic", functions))+len(p.namesakes(class, "__get", functions)) > 0
}

// namesakes returns the members of a name in a class and its ancestors, nearest first.
func (p *rules) namesakes(class *lang.Type, name string, space facts.Space) (found []lang.Symbol) {
	for _, ancestor := range p.Ancestors(class) {
		if !ancestor.Is(lang.Named) {
			continue
		}
		owner := ancestor.Symbol
		for _, id := range owner.Unit.Children(owner.ID) {
			if s := (lang.Symbol{Unit: owner.Unit, ID: id}); isCalled(s, name, space) && s.Decl().Scope == owner.Decl().Inner {
				found = append(found, s)
			}
		}
	}
	return found
}

// overridden also finds what a method implements or replaces only in a subclass,
// or in a class that uses its trait.
func (p *rules) overridden(s lang.Symbol) (found []lang.Symbol) {
	owner := s.Parent()
	if s.Kind() == facts.Constructor || s.Kind() == facts.Import || !owner.Exists() {
		return nil
	}
	related := func(class lang.Symbol) []lang.Symbol {
		return slices.DeleteFunc(p.namesakes(lang.NamedType(class), s.Name(), s.Decl().Space), func(other lang.Symbol) bool {
			return other.Kind() == facts.Import || other != s && other.Has(facts.Private) && other.Parent().Kind() != facts.Trait
		})
	}
	found = related(owner)
	if s.Has(facts.Abstract) || len(p.Declaring(s.Name())) < 2 {
		return found
	}
	isConcrete := func(other lang.Symbol) bool { return !other.Has(facts.Abstract) }
	for _, subclass := range scripting.Descendants(p, owner) {
		all := related(subclass)
		if first := slices.IndexFunc(all, isConcrete); first >= 0 && all[first] == s {
			isRival := func(other lang.Symbol) bool { return isConcrete(other) && other.Parent().Kind() == facts.Trait }
			found = lang.AppendNew(found, slices.DeleteFunc(all, isRival)...)
		}
	}
	return found
}
