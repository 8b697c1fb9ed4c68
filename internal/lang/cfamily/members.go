package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// member resolves a name after a value of a class, or after the class itself.
func (c *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	class := receiver
	if class.Is(lang.Static) {
		class = class.Arg(0)
	}
	if !class.Is(lang.Named) || class.IsParameter() {
		return lang.Meaning{}
	}
	if class.Symbol.Has(facts.Forward) {
		if slices.ContainsFunc(c.Declaring(class.Symbol.Name()), func(s lang.Symbol) bool { return !s.Has(facts.Forward) }) {
			return lang.Meaning{}
		}
		return lang.OutsideMember(lang.OutsideType("", class.Args...), name)
	}
	m := c.classMember(site, receiver, class, name, space, 0)
	if len(class.Args) > 0 && !class.Symbol.Has(specialization) && !class.Symbol.Unit.Prelude && !isQualifierOfDeclaration(site) {
		return c.withSpecializations(site, class, name, space, m)
	}
	return m
}

func isQualifierOfDeclaration(site lang.Site) bool {
	return site.ID != 0 && site.Expr().At <= site.Enclosing().Decl().At+1 && site.Enclosing().Decl().Owner != 0
}

// withSpecializations puts m in doubt where a specialization declares the name too.
func (c *rules) withSpecializations(site lang.Site, class *lang.Type, name string, space facts.Space, m lang.Meaning) lang.Meaning {
	meanings := []lang.Meaning{m}
	for _, other := range c.Same(class.Symbol) {
		if other.Has(specialization) {
			if special := c.classMember(site, nil, lang.NamedType(other), name, space, 0); special.Found() {
				meanings = append(meanings, special.Doubted())
			}
		}
	}
	return lang.Join(meanings...)
}

// classMember finds a name in a class or else in its bases. Where it is in none,
// the result says whether a base may hold it unseen.
func (c *rules) classMember(site lang.Site, receiver, class *lang.Type, name string, space facts.Space, depth int) lang.Meaning {
	s := class.Symbol
	if own := ownMembers(s, name, space); len(own) > 0 {
		if len(own) > 1 {
			own = unhidden(site, own)
			own = slices.DeleteFunc(slices.Clone(own), func(m lang.Symbol) bool {
				return isTagged(m.Kind()) && slices.ContainsFunc(own, func(other lang.Symbol) bool { return repeats(m, other, own) })
			})
		}
		return c.Access(receiver, class, own...)
	}
	if fields := c.fieldsInMacros(s, name); len(fields) > 0 {
		return c.Mean(fields...)
	}
	if s.Name() == name && space.Meets(facts.Tags) && s.Decl().Space != facts.Types {
		return lang.Meaning{Symbols: []lang.Symbol{s}, Type: lang.StaticType(class), Sure: true}
	}
	if depth == maxNesting {
		return lang.Meaning{}
	}
	if s.Unit.Prelude && len(s.Decl().Bases) == 0 {
		return lang.OutsideMember(class, name)
	}
	var found []lang.Meaning
	missed := lang.Absent
	for _, base := range lang.UnionType(c.Bases(class)...).Arms() {
		m := lang.Meaning{}
		switch {
		case base.Is(lang.Nothing):
			continue
		case base.Is(lang.Named) && !base.IsParameter() && base.Symbol != s:
			m = c.classMember(site, receiver, base, name, space, depth+1)
		case base.Is(lang.Outside):
			m = lang.OutsideMember(base, name)
		}
		if m.Found() {
			found = append(found, m)
		} else {
			missed = lang.Join(missed, m)
		}
	}
	if len(found) > 0 {
		return lang.Join(found...)
	}
	return missed
}

// fieldsInMacros returns the fields of a name that macros in the body of a class declare.
func (c *rules) fieldsInMacros(class lang.Symbol, name string) (found []lang.Symbol) {
	for _, use := range class.Unit.Sites(class.Decl().Marks) {
		if use.Op() == facts.OpCall {
			use = use.X()
		}
		if use.Op() != facts.OpName {
			continue
		}
		for _, macro := range c.visible(use, c.namesakes(use.Name()).macros) {
			found = append(found, macro.Members(name, facts.Values)...)
		}
	}
	return slices.DeleteFunc(found, func(s lang.Symbol) bool { return s.Kind() != facts.Variable })
}

// ownMembers returns what a class declares, and the enumerators of its plain enums.
func ownMembers(class lang.Symbol, name string, space facts.Space) []lang.Symbol {
	found := inSpace(class.Members(name, space), space)
	if len(found) > 0 || !space.Meets(facts.Values) {
		return found
	}
	for _, id := range class.Unit.Named(name) {
		if s := (lang.Symbol{Unit: class.Unit, ID: id}); s.Kind() == facts.Variant && s.Parent().Has(transparent) && s.Parent().Parent() == class {
			found = append(found, s)
		}
	}
	return found
}

func (c *rules) constructors(call lang.Site, t *lang.Type) lang.Meaning {
	var meanings []lang.Meaning
	for range maxNesting {
		if !t.Is(lang.Named) {
			break
		}
		own := slices.DeleteFunc(t.Symbol.Children(facts.Constructor), func(s lang.Symbol) bool {
			_, fits := c.Match(call, &lang.Type{Form: lang.Func, Symbol: s})
			return !fits // the compiler supplies one, or the class is an aggregate
		})
		if len(own) > 0 && !c.copiesImplicitly(call, t, own) {
			meanings = append(meanings, c.Access(t, t, own...))
		}
		inherited := t.Symbol.Members(inheritedConstructors, 0)
		if len(inherited) == 0 {
			break
		}
		t = c.Instance(c.Mean(inherited[0]).Type)
	}
	return lang.Merge(meanings...)
}

// copiesImplicitly reports whether a call runs a copy constructor that t does not declare.
func (c *rules) copiesImplicitly(call lang.Site, t *lang.Type, declared []lang.Symbol) bool {
	isOwn := func(other *lang.Type) bool { return other.Is(lang.Named) && other.Symbol == t.Symbol }
	return len(call.Args()) == 1 && isOwn(c.value(call.Arg(0))) && !slices.ContainsFunc(declared, func(s lang.Symbol) bool {
		first := c.Denoted(s.Unit.Site(s.Children(facts.Parameter)[0].Decl().Type))
		return isOwn(first) || isDependent(first)
	})
}

func (c *rules) callable(t *lang.Type) *lang.Type {
	for range maxNesting {
		switch {
		case t.Is(lang.Func), t.Is(lang.Overloads):
			return t
		case t.IsBuiltin(pointer), t.IsStandard("function"):
			t = t.Arg(0)
		case t.Is(lang.Named) && !t.IsParameter():
			t = c.Member(lang.Site{}, t, "operator()", facts.Values).Type
		default:
			return nil
		}
	}
	return nil
}

// overridden returns the virtual methods of the bases that have the signature of s.
func (c *rules) overridden(s lang.Symbol) (found []lang.Symbol) {
	if s.Kind() != facts.Method || s.Has(facts.Static) || s.Decl().Owner != 0 {
		return nil
	}
	own := &lang.Type{Form: lang.Func, Symbol: s}
	for _, ancestor := range c.Ancestors(c.OwnerOf(s))[1:] {
		if !ancestor.Is(lang.Named) {
			continue
		}
		name := s.Name()
		if name[0] == '~' {
			name = "~" + ancestor.Symbol.Name()
		}
		for _, base := range ancestor.Symbol.Members(name, facts.Values) {
			if base.Kind() == facts.Method && c.sameSignature(own, c.Access(ancestor, ancestor, base).Type) {
				found = append(found, base)
			}
		}
	}
	if !slices.ContainsFunc(found, func(base lang.Symbol) bool { return base.Has(virtual) }) {
		return nil
	}
	return found
}
