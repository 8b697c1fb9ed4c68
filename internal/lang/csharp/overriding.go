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
		return c.fulfilled(c.interfaceNamedBy(s), c.Access(class, class, s))
	}
	if inherited := c.inheritedProperties(s); len(inherited) > 0 {
		return inherited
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

func (c *rules) interfaceNamedBy(member lang.Symbol) *lang.Type {
	marks := member.Decl().Marks
	return c.Denoted(member.Unit.Site(marks[len(marks)-1]))
}

// inheritedProperties returns those of its bases that a record's parameter stands for, instead of declaring one.
func (c *rules) inheritedProperties(s lang.Symbol) (inherited []lang.Symbol) {
	if !s.Has(positional) || s.Kind() != facts.Field || len(s.Parent().Decl().Bases) == 0 {
		return nil
	}
	for _, ancestor := range c.providers(lang.NamedType(s.Parent())) {
		if ancestor.Is(lang.Named) && ancestor.Symbol != s.Parent() {
			inherited = append(inherited, nominal.Keep(ancestor.Symbol.Members(s.Name(), facts.Values), func(base lang.Symbol) bool {
				return base.Kind().IsData() && !base.Has(facts.Private|explicit)
			})...)
		}
	}
	return inherited
}

// fulfilled returns the members of one interface, in all its parts, that have the name and signature of member.
func (c *rules) fulfilled(contract *lang.Type, member lang.Meaning) (bases []lang.Symbol) {
	if !contract.Is(lang.Named) {
		return nil
	}
	s := member.Symbols[0]
	for _, part := range c.Same(contract.Symbol) {
		owner := &lang.Type{Form: lang.Named, Symbol: part, Args: contract.Args, Env: contract.Env}
		bases = append(bases, nominal.Keep(part.Members(s.Name(), s.Decl().Space), func(base lang.Symbol) bool {
			isAlike := base.Kind().IsCallable() == s.Kind().IsCallable() && base.Has(facts.Static) == s.Has(facts.Static)
			return isAlike && !base.Kind().IsType() && !base.Has(explicit|facts.Private) &&
				(!s.Kind().IsCallable() || c.SameSignature(member.Type, c.Access(owner, owner, base).Type) != lang.No)
		})...)
	}
	return bases
}

// contracts returns the interfaces that class names and theirs: a generic one for each list of arguments.
func (c *rules) contracts(class *lang.Type) (all []*lang.Type) {
	const most = 200
	add := func(of *lang.Type) {
		for _, part := range c.Same(of.Symbol) {
			for _, base := range c.Bases(&lang.Type{Form: lang.Named, Symbol: part, Args: of.Args, Env: of.Env}) {
				if base.Is(lang.Named) && isInterface(base) && len(all) < most && !slices.ContainsFunc(all, base.Equal) {
					all = append(all, base)
				}
			}
		}
	}
	add(class)
	for i := 0; i < len(all); i++ {
		add(all[i])
	}
	return all
}

// implementedIn returns what s, a member that class has or inherits, implements of
// the interfaces that class itself names.
func (c *rules) implementedIn(class *lang.Type, s lang.Symbol) (bases []lang.Symbol) {
	contracts := c.contracts(class)
	if len(contracts) == 0 {
		return nil
	}
	visible := c.Walk(class, c.providers(class), s.Name(), s.Decl().Space, func(other lang.Symbol) bool { return other.Has(facts.Exported) && !other.Has(explicit) })
	at := slices.IndexFunc(visible.Found, func(m lang.Meaning) bool { return slices.Contains(c.Same(s), m.Symbols[0]) })
	if at < 0 || at > 0 && !s.Kind().IsCallable() {
		return nil
	}
	for _, contract := range contracts {
		explicitly := c.explicitlyFulfilled(class, contract, s)
		bases = lang.AppendNew(bases, nominal.Keep(c.fulfilled(contract, visible.Found[at]), func(base lang.Symbol) bool { return !slices.Contains(explicitly, base) })...)
	}
	return bases
}

// explicitlyFulfilled returns the namesakes of s in contract that class implements explicitly.
func (c *rules) explicitlyFulfilled(class, contract *lang.Type, s lang.Symbol) (bases []lang.Symbol) {
	for _, part := range c.Same(class.Symbol) {
		for _, other := range part.Members(s.Name(), s.Decl().Space) {
			if other.Has(explicit) && c.Identical(c.interfaceNamedBy(other), contract) != lang.No {
				bases = append(bases, c.overridden(other)...)
			}
		}
	}
	return bases
}
