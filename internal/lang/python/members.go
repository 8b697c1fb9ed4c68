package python

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// attribute resolves an OpMember.
func (p *rules) attribute(site lang.Site) lang.Meaning {
	var meanings []lang.Meaning
	for _, arm := range p.value(site.X()).Arms() {
		if arm.Is(lang.Outside) {
			meanings = append(meanings, lang.Typed(outsideAttribute(site, arm)))
		} else {
			m := p.Member(site, arm, site.Name(), 0)
			if len(m.Symbols) > 0 && m.Symbols[0].Kind().IsData() && m.Symbols[0].IsMember() && (!arm.Is(lang.Static) || arm.Arg(0).Self) {
				m.Type = p.unlessReplaced(m.Type, m.Symbols[0], arm)
			}
			meanings = append(meanings, m)
		}
	}
	m := meanings[0]
	if len(meanings) > 1 {
		m = lang.Join(meanings...)
	}
	switch {
	case m.IsAbsent():
		return lang.Meaning{}
	case site.Expr().Space == slot && !m.Found():
		return lang.Typed(nil)
	case site.Expr().Space == reflected && len(m.Symbols) > 0:
		return m.Doubted() // the string is only taken to be a name
	case site.Expr().Role == facts.AsWrite:
		// The assignment that declares a field is a use only of what bases declare.
		m.Symbols = slices.DeleteFunc(slices.Clone(m.Symbols), func(s lang.Symbol) bool { return s.Unit == site.Unit && s.Decl().At == site.Expr().At })
		m.Sure = m.Sure || len(m.Symbols) == 0 && !m.Open && len(meanings[0].Symbols) > 0
	}
	return m
}

func (p *rules) member(site lang.Site, receiver *lang.Type, name string, _ facts.Space) lang.Meaning {
	class := classOf(receiver)
	switch {
	case name == "__class__" && class == receiver && class.Is(lang.Named):
		return lang.Typed(lang.StaticType(receiver))
	case name == "__name__" || name == "__qualname__" || name == "__module__" || name == "__doc__":
		return lang.Typed(plainType)
	case class.IsBuiltin(lang.Super):
		return p.superMember(class.Arg(0), class.Arg(1), name)
	case class.IsParameter():
		bound := lang.UnionType(p.Bases(class)...)
		if class != receiver {
			bound = bound.Map(lang.StaticType)
		}
		return p.Member(site, bound, name, 0)
	case !class.Is(lang.Named) && !class.IsBuiltin(lang.Tuple):
		return lang.Meaning{}
	}
	if found := class.Symbol.Members(name, 0); len(found) > 0 && (found[0].Kind() != facts.Field || found[0].Decl().Type != 0 && !found[0].Has(onInstance)) {
		return p.access(receiver, class, found)
	}
	return p.search(receiver, p.Ancestors(class), name)
}

// superMember finds a member in the ancestors of self that come after class.
func (p *rules) superMember(class, self *lang.Type, name string) lang.Meaning {
	if !class.Is(lang.Named) {
		return lang.Meaning{}
	}
	if self == nil || self.Symbol != class.Symbol {
		self = class
	}
	return p.search(self, p.Ancestors(self)[1:], name)
}

// search finds a member of receiver in the first of the classes that has it.
func (p *rules) search(receiver *lang.Type, classes []*lang.Type, name string) lang.Meaning {
	unknown, outside := false, false
	for i, class := range classes {
		unknown = unknown || class == nil || class.IsParameter()
		outside = outside || class.Is(lang.Outside) || standard(class) != "" && !saysNothing(class)
		if !class.Is(lang.Named) {
			continue
		}
		if found := class.Symbol.Members(name, 0); len(found) > 0 {
			m := p.access(receiver, class, found)
			if found[0].Kind() == facts.Field {
				m = p.withInherited(m, receiver, classes[i+1:])
			}
			if unknown {
				return m.Doubted()
			}
			return m
		}
	}
	if unknown || !outside && !isDunder(name) {
		return lang.Meaning{}
	}
	return p.beyond(receiver, classes, name)
}

// withInherited completes a field from the classes further up. One that is only
// assigned through a receiver is theirs too, and one without a type has theirs.
func (p *rules) withInherited(field lang.Meaning, receiver *lang.Type, classes []*lang.Type) lang.Meaning {
	last := field.Symbols[0]
	typed, shared := last.Decl().Type != 0, last.Has(onInstance)
	for _, class := range classes {
		if !class.Is(lang.Named) || typed && !shared {
			continue
		}
		found := class.Symbol.Members(last.Name(), 0)
		if len(found) == 0 {
			continue
		}
		inherited := p.access(receiver, class, found)
		switch last = found[0]; {
		case typed:
		case last.Kind().IsData() && last.Decl().Type != 0 && (shared || !isClassOrInstance(field.Type)), shared && last.Kind() == facts.Property:
			field.Type, typed = inherited.Type, true
		case shared:
			field.Type = p.withOthers(field.Type, inherited.Type)
		}
		if shared {
			field.Symbols = append(slices.Clip(field.Symbols), inherited.Symbols...)
		}
		shared = shared && last.Has(onInstance)
	}
	return field
}

// withOthers adds to own those of the inherited types that it does not specialise.
func (p *rules) withOthers(own, inherited *lang.Type) *lang.Type {
	return lang.UnionType(append(slices.DeleteFunc(slices.Clone(inherited.Arms()), func(base *lang.Type) bool {
		return isClassOrInstance(base) && slices.ContainsFunc(own.Arms(), func(t *lang.Type) bool { return p.isSubclass(t, base) })
	}), own)...)
}

// isClassOrInstance reports whether t is a class of the workspace or a value of one.
func isClassOrInstance(t *lang.Type) bool {
	return classOf(t).Is(lang.Named) && !classOf(t).Symbol.Unit.Prelude
}

// classOf returns a value of t if that is a class, and else t.
func classOf(t *lang.Type) *lang.Type {
	if t.Is(lang.Static) {
		return t.Arg(0)
	}
	return t
}

// beyond resolves a member that only a class from outside can give the receiver,
// unless the receiver is of a subclass or makes its attributes up.
func (p *rules) beyond(receiver *lang.Type, classes []*lang.Type, name string) lang.Meaning {
	receiver = classOf(receiver)
	if isDunder(name) || !isClassOrInstance(receiver) && !strings.HasSuffix(standard(receiver), "Exception") {
		return lang.Typed(nil)
	}
	if slices.ContainsFunc(classes, func(class *lang.Type) bool {
		return class.Is(lang.Named) && len(class.Symbol.Members("__getattr__", 0)) > 0
	}) {
		return lang.Meaning{}
	}
	if !isClassOrInstance(receiver) {
		return lang.Meaning{} // any exception may be caught as one of these
	}
	throughSuper := classes[0].Symbol != receiver.Symbol
	below := slices.DeleteFunc(p.Declaring(name), func(s lang.Symbol) bool {
		return throughSuper || !s.IsMember() || !p.isSubclass(lang.NamedType(s.Parent()), receiver)
	})
	return lang.Meaning{Symbols: below, Sure: len(below) == 0}
}

// access returns the members that class has, as taken from receiver.
func (p *rules) access(receiver, class *lang.Type, members []lang.Symbol) lang.Meaning {
	m, first := p.Access(receiver, class, members...), members[0]
	switch {
	case first.Kind() == facts.Property && receiver.Is(lang.Static) && !first.Has(classMethod):
		m.Type = nil
	case first.Has(classMethod|facts.Static) && first.Kind() == facts.Method:
		m.Type = withReceiver(m.Type, receiver)
	case first.Kind().IsData() && first.Kind() != facts.Property && !first.Has(onInstance):
		m.Type = m.Type.Map(func(t *lang.Type) *lang.Type { return p.described(receiver, first, t) })
	}
	return m
}

// withReceiver binds class methods to the class of receiver, and static ones to nothing.
func withReceiver(t, receiver *lang.Type) *lang.Type {
	if !t.Is(lang.Func) && !t.Is(lang.Overloads) {
		return t
	}
	bound := *t
	if t.Is(lang.Overloads) {
		bound.Args = nil
		for _, fn := range t.Args {
			bound.Args = append(bound.Args, withReceiver(fn, receiver))
		}
	}
	if bound.Receiver = receiver; t.Symbol.Has(facts.Static) {
		bound.Receiver = nil
	} else if !receiver.Is(lang.Static) {
		bound.Receiver = lang.StaticType(receiver)
	}
	return &bound
}

// described returns what reading a class variable that holds a t yields, which
// differs if that is a descriptor.
func (p *rules) described(receiver *lang.Type, variable lang.Symbol, t *lang.Type) *lang.Type {
	switch {
	case t.Is(lang.Outside) && !isPlain(t) && (variable.Decl().Type == 0 || len(t.Args) > 0):
		return nil
	case t.Is(lang.Func) && variable.Decl().Type == 0 && !receiver.Is(lang.Static):
		method := *t
		method.Receiver = receiver
		return &method
	case !t.Is(lang.Named) || t.IsParameter():
		return t
	}
	if getters := p.methods(t, "__get__"); len(getters) > 0 {
		if receiver.Is(lang.Static) {
			return nil
		}
		return p.Result(getters[len(getters)-1])
	}
	return t
}
