package python

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// saysNothing reports whether t is a standard class that tells nothing of the
// members that its values have.
func saysNothing(t *lang.Type) bool {
	switch standard(t) {
	case "object", "type", "Generic", "Protocol", "ABC", "Callable":
		return true
	}
	return false
}

func (p *rules) supertypes(t *lang.Type) []*lang.Type {
	if t.IsBuiltin(lang.Tuple) {
		return []*lang.Type{p.builtin(lang.Rest, []*lang.Type{lang.UnionType(t.Args...)})}
	}
	return slices.DeleteFunc(p.Bases(t), saysNothing)
}

func (p *rules) isSubclass(t, class *lang.Type) bool {
	return t != nil && class != nil && slices.ContainsFunc(p.Ancestors(t), func(ancestor *lang.Type) bool {
		return ancestor.Is(class.Form) && ancestor.Symbol == class.Symbol && strings.TrimSuffix(ancestor.Name, made) == class.Name
	})
}

// ancestor returns the prelude's class of that name as t inherits it, or nil.
func (p *rules) ancestor(t *lang.Type, name string) *lang.Type {
	for _, ancestor := range p.Ancestors(t) {
		if standard(ancestor) == name {
			return ancestor
		}
	}
	return nil
}

// same joins redefinitions, overloads and their parameters, and a stub with its source.
func (p *rules) same(s lang.Symbol) (same []lang.Symbol) {
	switch {
	case s.Kind() == facts.Parameter && s.Parent().Kind().IsCallable():
		for _, function := range p.Same(s.Parent()) {
			same = append(same, function.Members(s.Name(), 0)...)
		}
	case s.IsMember() && s.Listed() != nil:
		for _, class := range p.Same(s.Parent()) {
			same = append(same, class.Members(s.Name(), 0)...)
		}
	default:
		same = s.Redeclarations()
	}
	if stem, isSource := stemOf(s.Unit.Path); isSource && s.Decl().Scope == facts.FileScope && !s.Unit.Prelude {
		for _, file := range []string{stem + ".py", stem + ".pyi"} {
			if twin := p.Unit(file); twin != nil && twin != s.Unit {
				same = append(same, twin.Declared(facts.FileScope, s.Name(), 0)...)
			}
		}
	}
	return slices.DeleteFunc(same, func(other lang.Symbol) bool { return other != s && other.Kind() == facts.Import })
}

// overridden returns the namesakes of s in its class's ancestors, in what a
// subclass puts after its class, and in the protocols that its class fits.
func (p *rules) overridden(s lang.Symbol) (found []lang.Symbol) {
	name, owner := s.Name(), p.OwnerOf(s)
	if s.Has(facts.Private) || s.Kind() == facts.Constructor || name == "__new__" || name == "__slots__" {
		return nil
	}
	for _, class := range p.Ancestors(owner)[1:] {
		if class.Is(lang.Named) {
			found = append(found, class.Symbol.Members(name, 0)...)
		}
	}
	others := slices.DeleteFunc(p.Declaring(name), func(other lang.Symbol) bool {
		return !other.IsMember() || other.Parent() == s.Parent() || slices.Contains(found, other)
	})
	if len(others) == 0 {
		return found
	}
	classes := p.withSubclasses(s.Parent())
	for _, other := range others {
		if other.Parent().Kind() == facts.Interface && slices.ContainsFunc(classes, func(class lang.Symbol) bool { return p.fits(class, other.Parent()) }) {
			found = append(found, other)
		}
	}
	for _, class := range classes[1:] {
		if len(class.Decl().Bases) < 2 {
			continue
		}
		after := false
		for _, ancestor := range p.Ancestors(lang.NamedType(class)) {
			if !ancestor.Is(lang.Named) {
				continue
			}
			if after {
				found = append(found, ancestor.Symbol.Members(name, 0)...)
			}
			after = after || ancestor.Symbol == s.Parent()
		}
	}
	return found
}

// unlessReplaced returns t, which was inferred for a member of receiver. It is in
// doubt if a subclass replaces the member with one that yields an unrelated class.
func (p *rules) unlessReplaced(t *lang.Type, member lang.Symbol, receiver *lang.Type) *lang.Type {
	if t == nil || t.Is(lang.Nothing) || member.Decl().Type != 0 || member.Unit.Prelude || !isClassOrInstance(receiver) {
		return t
	}
	isUnrelated := func(arm *lang.Type) bool {
		return isClassOrInstance(arm) && !slices.ContainsFunc(t.Arms(), func(own *lang.Type) bool { return p.isSubclass(classOf(arm), classOf(own)) })
	}
	for _, other := range p.replacements(member) {
		if p.isSubclass(lang.NamedType(other.Parent()), classOf(receiver)) && slices.ContainsFunc(p.yieldOf(other).Arms(), isUnrelated) {
			return lang.UnionType(t, nil)
		}
	}
	return t
}

// yieldOf returns what a member holds or returns.
func (p *rules) yieldOf(member lang.Symbol) *lang.Type {
	t := p.Mean(member).Type
	if member.Kind().IsCallable() {
		return p.Result(t)
	}
	return t
}

type replacementsKey lang.Symbol

// replacements returns the namesakes of a member in the subclasses of its class.
func (p *rules) replacements(member lang.Symbol) []lang.Symbol {
	return p.Memo(replacementsKey(member), func() lang.Meaning {
		return lang.Meaning{Symbols: slices.DeleteFunc(p.Declaring(member.Name()), func(other lang.Symbol) bool {
			return !other.IsMember() || other.Parent() == member.Parent() || !p.isSubclass(lang.NamedType(other.Parent()), lang.NamedType(member.Parent()))
		})}
	}).Symbols
}

func (p *rules) withSubclasses(classes ...lang.Symbol) []lang.Symbol {
	for i := 0; i < len(classes); i++ {
		for _, subclass := range p.Subtypes(classes[i]) {
			if !slices.Contains(classes, subclass) {
				classes = append(classes, subclass)
			}
		}
	}
	return classes
}

// required returns the names of the members that a protocol asks for.
func (p *rules) required(protocol lang.Symbol) (names []string) {
	for _, class := range p.Ancestors(lang.NamedType(protocol)) {
		if !isClassOrInstance(class) {
			continue
		}
		for _, id := range class.Symbol.Unit.Children(class.Symbol.ID) {
			if member := (lang.Symbol{Unit: class.Symbol.Unit, ID: id}); member.Listed() != nil && member.Kind() != facts.Constructor && member.Name() != "__slots__" {
				names = append(names, member.Name())
			}
		}
	}
	return names
}

// fits reports whether class has all that a protocol asks for.
func (p *rules) fits(class, protocol lang.Symbol) bool {
	ancestors := p.Ancestors(lang.NamedType(class))
	return class.Kind() != facts.Interface && !slices.ContainsFunc(p.required(protocol), func(name string) bool {
		return !slices.ContainsFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && len(t.Symbol.Members(name, 0)) > 0 })
	})
}

func (p *rules) implementers(s lang.Symbol) []lang.Symbol {
	classes := []lang.Symbol{s}
	if required := p.required(s); s.Kind() == facts.Interface && len(required) > 0 {
		for _, member := range p.Declaring(required[0]) {
			if !member.IsMember() {
				continue
			}
			for _, class := range p.withSubclasses(member.Parent()) {
				if !slices.Contains(classes, class) && p.fits(class, s) {
					classes = append(classes, class)
				}
			}
		}
	}
	return p.withSubclasses(classes...)[1:]
}
