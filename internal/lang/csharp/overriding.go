package csharp

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// overridden returns the members of base classes that s says it overrides, and
// those of interfaces that it implements, for its own class or for a subclass.
func (c *rules) overridden(s lang.Symbol) (bases []lang.Symbol) {
	class := c.OwnerOf(s)
	if !class.Is(lang.Named) || s.Kind().IsType() || s.Kind() == facts.Constructor || s.Has(facts.Private) {
		return nil
	}
	if s.Has(explicit) {
		marks := s.Decl().Marks
		named := c.Denoted(s.Unit.Site(marks[len(marks)-1]))
		return c.OverriddenIn(class, s, func(base lang.Symbol) bool {
			return named.Is(lang.Named) && slices.Contains(c.Same(named.Symbol), base.Parent())
		})
	}
	if s.Has(nominal.Overrides) {
		inherited := c.OverriddenIn(class, s, func(base lang.Symbol) bool {
			return base.Parent().Kind() != facts.Interface && base.Has(virtual|facts.Abstract|nominal.Overrides) && !slices.Contains(c.Same(s), base)
		})
		if len(inherited) > 0 {
			bases = append(c.Memo(overridingKey(s), func() lang.Meaning { return lang.Meaning{Symbols: c.overridden(inherited[0])} }).Symbols, inherited[0])
		}
	}
	if !s.Has(facts.Exported) || s.Has(protected) || s.Parent().Kind() == facts.Interface {
		return bases
	}
	bases = lang.AppendNew(slices.Clip(bases), c.implementedIn(class, s)...)
	isUnserved := func(other lang.Symbol) bool {
		return other.Parent().Kind() == facts.Interface && !slices.Contains(bases, other)
	}
	if slices.ContainsFunc(c.Declaring(s.Name()), isUnserved) {
		for _, heir := range nominal.Heirs(c, s.Parent()) {
			bases = lang.AppendNew(bases, c.implementedIn(lang.NamedType(heir), s)...)
		}
	}
	return bases
}

type overridingKey lang.Symbol

// implementedIn returns what s, a member that class has or inherits, implements of
// the interfaces that class itself names.
func (c *rules) implementedIn(class *lang.Type, s lang.Symbol) []lang.Symbol {
	var interfaces, explicitly []lang.Symbol
	for _, part := range c.Same(class.Symbol) {
		for _, base := range nominal.Keep(c.Bases(lang.NamedType(part)), isInterface) {
			interfaces = append(interfaces, base.Symbol)
		}
		for _, other := range nominal.Keep(part.Members(s.Name(), s.Decl().Space), func(other lang.Symbol) bool { return other.Has(explicit) }) {
			explicitly = append(explicitly, c.overridden(other)...)
		}
	}
	if len(interfaces) == 0 {
		return nil
	}
	visible := c.Walk(class, c.providers(class), s.Name(), s.Decl().Space, func(other lang.Symbol) bool { return other.Has(facts.Exported) })
	at := slices.IndexFunc(visible.Found, func(m lang.Meaning) bool { return slices.Contains(c.Same(s), m.Symbols[0]) })
	if at < 0 || at > 0 && !s.Kind().IsCallable() {
		return nil
	}
	return c.OverriddenIn(class, s, func(base lang.Symbol) bool {
		isNamed := func(named lang.Symbol) bool { return named.Exists() && c.Derives(named, base.Parent()) }
		return base.Parent().Kind() == facts.Interface && base.Has(facts.Static) == s.Has(facts.Static) && !base.Has(explicit|facts.Private) &&
			!slices.Contains(explicitly, base) && slices.ContainsFunc(interfaces, isNamed)
	})
}
