package ruby

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

// A lineage lists where methods are looked for, in order. Its links are a Named
// type for the instance methods of a class or module, a Static type for its own, an
// Outside type for a library's, and nil for what is not known.

type (
	lineageKey struct {
		class    lang.Symbol
		isStatic bool
	}
	looseKey lang.Symbol
)

func instanceSide(t *lang.Type) *lang.Type {
	if t.Is(lang.Static) {
		return t.Arg(0)
	}
	return t
}

// sideOf returns the link that holds a member.
func sideOf(member lang.Symbol) *lang.Type {
	class := lang.NamedType(member.Parent())
	if member.Has(facts.Static) {
		return lang.StaticType(class)
	}
	return class
}

// bodies returns those of a class or module.
func (b *rules) bodies(class lang.Symbol) []lang.Symbol {
	return scripting.Keep(b.Same(class), func(s lang.Symbol) bool { return s.Decl().Inner != 0 })
}

// bases returns the modules that a class mixes in by an operator, latest first, or
// for "", its superclass.
func (b *rules) bases(class *lang.Type, how string) (found []*lang.Type) {
	for _, body := range b.bodies(class.Symbol) {
		for _, base := range body.Unit.Sites(body.Decl().Bases) {
			isMixin := base.Op() == facts.OpOperator && base.Name() != classOf
			if isMixin && base.Name() == how || !isMixin && how == "" {
				found = append(found, b.Denoted(base))
			}
		}
	}
	slices.Reverse(found)
	return found
}

func (b *rules) superclassOf(class *lang.Type) *lang.Type {
	if found := b.bases(class, ""); len(found) > 0 {
		return found[0]
	}
	return lang.NothingType
}

func (b *rules) supertypes(class *lang.Type) []*lang.Type {
	if !class.Is(lang.Named) {
		return nil
	}
	return slices.Concat(b.bases(class, prepends), b.bases(class, includes), b.bases(class, ""))
}

func (b *rules) lineage(t *lang.Type) []*lang.Type {
	class := instanceSide(t)
	switch {
	case class.Is(lang.Nothing):
		return nil
	case class.Is(lang.Outside):
		return []*lang.Type{class}
	case !class.Is(lang.Named):
		return []*lang.Type{nil}
	}
	class = lang.NamedType(b.Same(class.Symbol)[0])
	m := b.Memo(lineageKey{class.Symbol, t.Is(lang.Static)}, func() lang.Meaning {
		return lang.Typed(lang.BuiltinType(lang.Tuple, b.linearize(class, t.Is(lang.Static))...))
	})
	if m.Type == nil {
		return []*lang.Type{nil}
	}
	return m.Type.Args
}

// linearize keeps the last of a module that comes twice, as Ruby mixes none in again.
func (b *rules) linearize(class *lang.Type, isStatic bool) (links []*lang.Type) {
	order := slices.Concat(b.bases(class, prepends), []*lang.Type{class}, b.bases(class, includes), []*lang.Type{b.superclassOf(class)})
	if isStatic {
		class = lang.StaticType(class)
		order = slices.Concat([]*lang.Type{class}, b.bases(class.Arg(0), extends), []*lang.Type{lang.StaticType(b.superclassOf(class.Arg(0)))})
	}
	for _, base := range order {
		more := []*lang.Type{class}
		if base != class {
			more = b.lineage(base)
		}
		for _, link := range more {
			links = append(slices.DeleteFunc(links, func(known *lang.Type) bool { return link != nil && link.Equal(known) }), link)
		}
	}
	return links
}

// own returns the members that one link declares.
func (b *rules) own(link *lang.Type, name string, space facts.Space) (found []lang.Symbol) {
	class, isStatic := instanceSide(link), link.Is(lang.Static)
	if !class.Is(lang.Named) {
		return nil
	}
	for _, body := range b.bodies(class.Symbol) {
		found = append(found, scripting.Keep(body.Members(name, space), func(s lang.Symbol) bool { return s.Has(facts.Static) == isStatic || s.Has(bothSides) })...)
	}
	return found
}

// harmlessMixins are Ruby's own modules, whose methods a superclass hardly has too.
const harmlessMixins = "Comparable Enumerable Singleton Forwardable MonitorMixin Kernel"

// find returns the first method of a name in a lineage, or all that declare an
// instance variable there. It has no symbols if there are none.
func (b *rules) find(lineage []*lang.Type, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	var found []lang.Meaning
	isShadowed := false
	for _, link := range lineage {
		isShadowed = isShadowed || link == nil || link.Is(lang.Outside) && !lang.Among(link.Name, harmlessMixins)
		members := b.own(link, name, space)
		if len(members) == 0 {
			continue
		}
		m := b.Access(receiver, instanceSide(link), members...)
		if link.Is(lang.Static) != receiver.Is(lang.Static) {
			m.Type = nil // a module's self is not what it seems where the module extends
		}
		if found = append(found, m); space&ivars == 0 {
			break
		}
	}
	if len(found) == 0 {
		return lang.Meaning{}
	}
	m := lang.Join(found...)
	if m.Type = scripting.OneOf(m.Type); isShadowed && space&ivars == 0 {
		return m.Doubted()
	}
	return m
}

func (b *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	class := instanceSide(receiver)
	switch {
	case !class.Is(lang.Named) && !class.Is(lang.Outside):
		return lang.Meaning{}
	case space&constants != 0:
		return b.scopedConstant(receiver, name)
	}
	lineage, overrider := b.lineage(receiver), site.X().Arg(0).Symbol()
	if site.X().Name() == lang.Super && overrider.Exists() {
		name = overrider.Name()
		holds := func(link *lang.Type) bool { return slices.Contains(b.own(link, name, space), overrider) }
		lineage = lineage[slices.IndexFunc(lineage, holds)+1:]
	}
	m := b.find(lineage, receiver, name, space)
	switch {
	case len(m.Symbols) > 0:
		return b.retyped(m, receiver)
	case space&ivars != 0:
		return lang.Meaning{Sure: class.Is(lang.Outside)}
	case name == "new" && receiver.Is(lang.Static) && site.X().Name() != lang.Super:
		return lang.Typed(receiver)
	}
	candidates := scripting.Keep(b.Declaring(name), func(s lang.Symbol) bool {
		return s != overrider && s.Decl().Space&space != 0 && b.mayGain(receiver, s)
	})
	if site.X().Op() == facts.OpLiteral && class.Name == "Object" {
		// A script's own code calls the functions of its file.
		if own := site.Unit.Declared(facts.FileScope, name, space); len(own) > 0 {
			return b.Mean(own...)
		}
	}
	return scripting.Perhaps(candidates)
}

// retyped doubts the type of a member that a subclass may give another.
func (b *rules) retyped(m lang.Meaning, receiver *lang.Type) lang.Meaning {
	member := m.Symbols[0]
	if member.Kind() == facts.Constructor || member.Decl().Value == 0 && member.Kind().IsCallable() {
		return m
	}
	if m.Type.Is(lang.Nothing) {
		m.Type = nil
	}
	for _, subclass := range scripting.Descendants(b, instanceSide(receiver).Symbol) {
		if len(subclass.Members(member.Name(), member.Decl().Space)) > 0 {
			m.Type = lang.UnionType(m.Type, nil)
			break
		}
	}
	return m
}

// mayGain reports whether a receiver can reach a member that its lineage lacks: in
// a subclass, through a module that is mixed in at run time, or by passing calls on.
func (b *rules) mayGain(receiver *lang.Type, member lang.Symbol) bool {
	owner, class := member.Parent(), instanceSide(receiver)
	switch {
	case member.Has(foreign) || !isNamespace(owner) || lang.Among(b.pathOf(owner), "Object BasicObject Kernel Module Class Enumerable Comparable Numeric"):
		return true
	case b.isLoose(owner) && !member.Has(facts.Static):
		return true
	case owner.Kind() == facts.Class && reopensLibrary(b, owner) && b.descendsFromLibrary(receiver):
		return true
	case !class.Is(lang.Named):
		return false
	case b.forwards(receiver):
		return true
	}
	isMixin := class.Symbol.Kind() == facts.Module && !receiver.Is(lang.Static)
	if isMixin && b.isLoose(class.Symbol) {
		return true
	}
	if receiver.Is(lang.Static) && !class.Self {
		return false
	}
	has := func(t *lang.Type) bool {
		return slices.ContainsFunc(b.lineage(t), func(link *lang.Type) bool {
			return link == nil || slices.Contains(b.own(link, member.Name(), member.Decl().Space), member)
		})
	}
	return slices.ContainsFunc(scripting.Descendants(b, class.Symbol), func(subclass lang.Symbol) bool {
		t := lang.NamedType(subclass)
		return !receiver.Is(lang.Static) && has(t) || (isMixin || receiver.Is(lang.Static)) && has(lang.StaticType(t))
	})
}

// descendsFromLibrary reports whether some ancestors of a receiver are a library's to know.
func (b *rules) descendsFromLibrary(receiver *lang.Type) bool {
	return slices.ContainsFunc(b.lineage(receiver), func(link *lang.Type) bool {
		class := instanceSide(link)
		return !class.Is(lang.Named) || reopensLibrary(b, class.Symbol)
	})
}

// forwards reports whether a receiver may answer to any method.
func (b *rules) forwards(receiver *lang.Type) bool {
	return slices.ContainsFunc(b.lineage(receiver), func(link *lang.Type) bool {
		return link == nil || link.Is(lang.Outside) && link.Name != "Struct" && standsIn(link.Name) || len(b.own(link, "method_missing", methods)) > 0
	})
}

// isLoose reports whether a module may be mixed into classes other than those whose
// bodies say so: it is given to some method, is a concern's class methods, or is
// mixed in by none of them, as one is that reopens a library's.
func (b *rules) isLoose(module lang.Symbol) bool {
	if module.Kind() != facts.Module {
		return false
	}
	return b.Memo(looseKey(module), func() lang.Meaning {
		isPassed := func(u *lang.Unit) bool {
			for id := range u.Exprs {
				use := u.Site(facts.ExprID(id))
				if use.Expr().IsUse() && use.Name() == module.Name() && isHandedOn(use) {
					return true
				}
			}
			return false
		}
		isMixedIn := slices.ContainsFunc(b.Same(module), func(body lang.Symbol) bool { return len(scripting.Descendants(b, body)) > 0 })
		return lang.Meaning{Open: module.Name() == "ClassMethods" || !isMixedIn || reopensLibrary(b, module) || slices.ContainsFunc(b.Mentioning(module.Name()), isPassed)}
	}).Open
}

// isHandedOn reports whether a constant is an argument of a call.
func isHandedOn(use lang.Site) bool {
	call := use.User()
	return use.Expr().Space&constants != 0 && call.X() != use && (call.Op() == facts.OpCall || call.Op() == facts.OpNew) &&
		!lang.Among(call.X().Name(), "is_a? kind_of? instance_of? describe assert_kind_of")
}

func (b *rules) constructors(_ lang.Site, class *lang.Type) lang.Meaning {
	if m := b.find(b.lineage(class), class, "initialize", methods); len(m.Symbols) > 0 {
		m.Type = m.Type.Arms()[0]
		return m
	}
	return lang.Absent
}

// overridden returns the namesakes further along the lineage of a member's class, or
// of any class that mixes its module in.
func (b *rules) overridden(s lang.Symbol) (found []lang.Symbol) {
	name, space := s.Name(), s.Decl().Space
	if s.Kind() == facts.Constructor || s.Has(foreign) || space&constants != 0 || s.Decl().Owner == 0 {
		return nil
	}
	receivers := []*lang.Type{sideOf(s)}
	if s.Parent().Kind() == facts.Module && !s.Has(facts.Static) {
		for _, user := range scripting.Descendants(b, s.Parent()) {
			receivers = append(receivers, lang.NamedType(user), lang.StaticType(lang.NamedType(user)))
		}
	}
	for _, receiver := range receivers {
		isPast := false
		for _, link := range b.lineage(receiver) {
			members := b.own(link, name, space)
			if isPast {
				found = lang.AppendNew(found, members...)
			}
			isPast = isPast || slices.Contains(members, s)
		}
	}
	return found
}
