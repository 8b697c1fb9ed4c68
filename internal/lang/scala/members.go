package scala

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// supertypes lists the last base first, which makes the order of ancestors Scala's linearisation.
func (r *rules) supertypes(t *lang.Type) []*lang.Type {
	switch {
	case t.IsBuiltin(nominal.Intersection):
		return t.Args
	case t.IsStandard(root):
		return nil
	}
	bases := slices.Clone(r.Bases(t))
	slices.Reverse(bases)
	return append(bases, r.builtin(root, nil))
}

// walk finds the members of a name that site can see in a value of type t.
func (r *rules) walk(site lang.Site, t *lang.Type, name string, space facts.Space) nominal.Members {
	ancestors := nominal.Lineage(r, t)
	own := t.Symbol
	if t.IsBuiltin(nominal.Intersection) && t.Arg(0) != nil {
		own = t.Arg(0).Symbol
	}
	return r.Walk(t, ancestors, name, space, func(s lang.Symbol) bool {
		isInherited := s.Parent() != own && site.Op() == facts.OpName
		if s.Has(ownOnly) && site.Op() == facts.OpMember && !nominal.Encloses(s.Parent(), site) {
			return false
		}
		return !s.Has(facts.Private) || s.Unit == site.Unit && !isInherited
	})
}

func (r *rules) member(site lang.Site, t *lang.Type, name string, space facts.Space) lang.Meaning {
	switch {
	case t.IsBuiltin(except):
		if slices.ContainsFunc(t.Args[1:], func(left *lang.Type) bool { return left.IsBuiltin(except + name) }) {
			return lang.Absent
		}
		return r.Member(site, t.Arg(0), name, space)
	case t.Is(lang.Static):
		return r.ofCompanion(t.Arg(0), name, space)
	case t.Is(lang.Func):
		return lang.Absent
	case t.IsBuiltin(lang.Tuple) && len(name) == 2 && name[0] == '_':
		return lang.Typed(t.Arg(int(name[1]) - '1'))
	}
	all := r.walk(site, r.widened(site, t, name, space), name, space)
	if len(all.Found) > 0 {
		m := r.choose(site, all)
		if isAbstract := t.Symbol.Kind() == facts.Type; isAbstract && len(m.Symbols) > 0 && m.Symbols[0].Unit.Prelude {
			return lang.Meaning{} // the type that it stands for may override it
		}
		m.Type = r.seenFrom(site, t, m.Type)
		return m
	}
	if class := companion(t.Symbol); t.Symbol.Has(object) && class.Exists() {
		if m := r.ofCompanion(lang.NamedType(class), name, space); !m.IsAbsent() {
			return m
		}
	}
	if name == "copy" && t.Symbol.Has(caseClass) && t.Symbol.Kind() == facts.Class {
		return r.Access(t, t, t.Symbol.Children(facts.Constructor)[0])
	}
	return all.Missing()
}

// widened returns the bases of a class without a name, if it is through them that code outside it sees a member.
func (r *rules) widened(site lang.Site, t *lang.Type, name string, space facts.Space) *lang.Type {
	if !t.Is(lang.Named) || t.Symbol.Name() != "" || !space.Meets(facts.Values) || nominal.Encloses(t.Symbol, site) {
		return t
	}
	if bases := nominal.Intersect(r.supertypes(t)...); len(r.walk(site, bases, name, space).Found) > 0 {
		return bases
	}
	return t
}

// seenFrom returns what the class of a receiver defines t as, if t is an abstract type that it inherits.
func (r *rules) seenFrom(site lang.Site, receiver, t *lang.Type) *lang.Type {
	if !t.Is(lang.Named) || t.Symbol.Kind() != facts.Type || len(t.Args) > 0 || !receiver.Is(lang.Named) || !r.Derives(receiver.Symbol, t.Symbol.Parent()) {
		return t
	}
	if found := r.walk(site, receiver, t.Symbol.Name(), facts.Types).Found; len(found) > 0 {
		return r.Instance(found[0].Type)
	}
	return t
}

// ofCompanion resolves a member that the compiler gives the companion of a class.
func (r *rules) ofCompanion(class *lang.Type, name string, space facts.Space) lang.Meaning {
	if !class.Is(lang.Named) {
		return lang.Meaning{}
	}
	cases := nominal.Keep(class.Symbol.Members(name, space), func(s lang.Symbol) bool { return s.Has(facts.Static) })
	switch isEnum := class.Symbol.Kind() == facts.Enum; {
	case len(cases) > 0:
		return r.Mean(cases...)
	case name == "apply":
		return lang.Typed(lang.StaticType(class))
	case isEnum && name == "values":
		return lang.Typed(r.builtin("Array", []*lang.Type{class}))
	case class.Symbol.Unit.Prelude:
		return lang.Typed(nil)
	}
	return lang.Absent
}

// choose returns what site means of the members that were found.
func (r *rules) choose(site lang.Site, all nominal.Members) lang.Meaning {
	call, methods := callOf(site), nominal.Keep(all.Found, isMethod)
	others := nominal.Keep(all.Found, func(m lang.Meaning) bool { return !isMethod(m) })
	switch x := site.Expr(); {
	case len(all.Found) == 0:
		return all.Missing()
	case x.Role == facts.AsImport && x.Space != facts.Values:
		return lang.Join(all.Found...)
	case !x.IsUse() && len(methods) > 0:
		return lang.Merge(methods...) // the uses of an import choose
	case call.ID == 0 || len(call.Args()) == 0:
		if m := r.withoutArguments(site, all.Found); !m.IsAbsent() {
			return m
		}
	}
	switch {
	case len(methods) == 0:
		return others[0]
	case len(all.Found) == 1 && (len(all.Opaque) == 0 || call.ID == 0 || r.takes(call, methods[0].Type)):
		return methods[0]
	}
	search := r.Search(call)
	if search.Offer(methods...); len(others) > 0 {
		search.Add(others[0], lang.Maybe)
	}
	search.Beside(all.Missing())
	if m := search.Meaning(); !m.IsAbsent() {
		return m
	}
	return lang.Merge(methods...).Doubted() // the arguments may be taken as a tuple
}

func isMethod(m lang.Meaning) bool { return nominal.IsFunction(m) && m.Type.Symbol == m.Symbols[0] }

// withoutArguments returns the first of the members that needs none, or [lang.Absent].
func (r *rules) withoutArguments(site lang.Site, found []lang.Meaning) lang.Meaning {
	i := slices.IndexFunc(found, func(m lang.Meaning) bool { return !isMethod(m) || len(r.Parameters(m.Type)) == 0 })
	switch {
	case i < 0:
		return lang.Absent
	case callOf(site).ID == 0 && len(found) > 1 && slices.ContainsFunc(found, isMethod) && r.mayBePassed(site):
		return lang.Join(found...).Doubted()
	}
	return found[i]
}

// mayBePassed reports whether the place of a name may want a function, for which an overload with parameters will do.
func (r *rules) mayBePassed(site lang.Site) bool {
	if user := site.User(); site.Unit.Starts(site.ID) == 0 && user.Op() != facts.OpKeyword && (user.Op() != facts.OpCall && user.Op() != facts.OpNew || user.X() == site) {
		return false
	}
	return slices.ContainsFunc(r.Expected(site).Arms(), func(t *lang.Type) bool { return !t.Is(lang.Named) })
}

func (r *rules) takes(call lang.Site, fn *lang.Type) bool {
	_, fits := r.Match(call, fn)
	return fits
}

// selection resolves "receiver.name".
func (r *rules) selection(site lang.Site) lang.Meaning {
	var arms []lang.Meaning
	for _, t := range r.Eval(site.X()).Type.Arms() {
		arms = append(arms, r.selected(site, t))
	}
	m := lang.Join(arms...)
	switch {
	case len(arms) == 1:
		return arms[0]
	case slices.ContainsFunc(arms, func(arm lang.Meaning) bool { return !slices.Equal(arm.Symbols, m.Symbols) }):
		// The receiver has some type that these have in common.
		m = m.Doubted()
		m.Open = true
	}
	return m
}

// standardPackages are those of "scala" whose types the prelude has, all in one.
const standardPackages = "scala collection collection.immutable collection.mutable util concurrent"

func (r *rules) selected(site lang.Site, t *lang.Type) lang.Meaning {
	name, space := site.Name(), site.Expr().Space
	if t.Is(lang.Outside) && lang.Among(strings.TrimPrefix(t.Name, "scala."), standardPackages) {
		if found := r.standard(name, space); len(found) > 0 {
			return r.Mean(found...)
		}
	}
	m := r.Member(site, t, name, space)
	if len(m.Symbols) == 0 && isAssignment(name) && t.Is(lang.Named) {
		if operator := r.Member(site, t, strings.TrimSuffix(name, "="), space); operator.Found() {
			return operator
		}
	}
	if len(m.Symbols) == 0 && t != nil && !t.Is(lang.Module) && space == facts.Values && site.Expr().Role != facts.AsImport && site.Expr().IsUse() {
		if added := r.added(site, t, m.IsAbsent()); added.Found() {
			return added
		}
	}
	if m.IsAbsent() {
		return lang.Meaning{}
	}
	return r.orAdded(site, t, m)
}

// overridden also finds what a subclass implements with the member that it inherits.
func (r *rules) overridden(s lang.Symbol) []lang.Symbol {
	if s.Has(facts.Private|facts.Static) || s.Kind() == facts.Constructor || s.Kind().IsType() && s.Kind() < facts.Type && !s.Has(object) {
		return nil
	}
	bases := r.overriddenIn(r.OwnerOf(s), s)
	isUnserved := func(other lang.Symbol) bool {
		return other != s && other.IsMember() && !slices.Contains(bases, other) && other.Parent().Kind() == facts.Trait || other != s && other.Has(facts.Abstract)
	}
	if s.Has(facts.Abstract) || s.Parent().Has(object) || !slices.ContainsFunc(r.Declaring(s.Name()), isUnserved) {
		return bases
	}
	for _, heir := range nominal.Heirs(r, s.Parent()) {
		if len(heir.Decl().Bases) > 1 {
			bases = lang.AppendNew(bases, r.overriddenIn(lang.NamedType(heir), s)...)
		}
	}
	return bases
}

// overriddenIn returns the members of the supertypes of class that s stands for there.
func (r *rules) overriddenIn(class *lang.Type, s lang.Symbol) (bases []lang.Symbol) {
	ancestors := r.Ancestors(class)
	for _, self := range s.Unit.Sites(s.Parent().Decl().Marks) {
		ancestors = append(ancestors, r.Ancestors(r.Denoted(self))...)
	}
	own := slices.IndexFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == s.Parent() })
	if own < 0 {
		return nil
	}
	count := len(s.Children(facts.Parameter))
	for i, ancestor := range ancestors {
		if !ancestor.Is(lang.Named) || i == own {
			continue
		}
		for _, base := range ancestor.Symbol.Members(s.Name(), s.Decl().Space) {
			isMixedIn := i < own && base.Has(facts.Abstract) && !r.Derives(base.Parent(), s.Parent())
			if base.Has(facts.Private) || len(base.Children(facts.Parameter)) != count || i < own && !isMixedIn {
				continue
			}
			if count == 0 || r.SameSignature(r.Access(class, ancestors[own], s).Type, r.Access(class, ancestor, base).Type) != lang.No || r.takesAbstractType(base) {
				bases = append(bases, base)
			}
		}
	}
	return bases
}

// takesAbstractType reports whether a parameter has a type that a subclass may define.
func (r *rules) takesAbstractType(method lang.Symbol) bool {
	return slices.ContainsFunc(method.Children(facts.Parameter), func(param lang.Symbol) bool {
		t := r.Denoted(param.Unit.Site(param.Decl().Type))
		return t.Is(lang.Named) && (t.Symbol.Kind() == facts.Type || t.IsParameter() && len(t.Args) > 0)
	})
}
