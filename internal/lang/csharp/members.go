package csharp

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// supertypes gives a part of a partial type the other parts as its first, so that
// every walk finds their members and bases.
func (c *rules) supertypes(t *lang.Type) (all []*lang.Type) {
	switch {
	case t.IsBuiltin(nominal.Intersection):
		return t.Args
	case t.IsBuiltin(array):
		return []*lang.Type{c.standard("Array"), c.standard("IList", t.Arg(0)), c.standard("IReadOnlyList", t.Arg(0))}
	case t.IsBuiltin(matrix):
		return []*lang.Type{c.standard("Array")}
	case t.IsStandard("Nullable"): // it meets no constraint
		return []*lang.Type{c.standard("Object")}
	case t.IsStandard("Object"):
		return nil
	case t.Symbol.Has(partial | conditional):
		for _, part := range c.Same(t.Symbol) {
			all = append(all, &lang.Type{Form: lang.Named, Symbol: part, Args: t.Args, Env: t.Env})
		}
	}
	root := "Object"
	switch t.Symbol.Kind() {
	case facts.Enum:
		root = "Enum"
	case facts.Struct:
		root = "ValueType"
	case facts.Type:
		root = "Delegate"
	}
	return append(append(all, c.Bases(t)...), c.standard(root))
}

// isInterface goes by the name of a type from outside the workspace.
func isInterface(t *lang.Type) bool {
	if t.Is(lang.Outside) {
		name := nominal.Unqualified(t.Name)
		return len(name) > 2 && name[0] == 'I' && 'A' <= name[1] && name[1] <= 'Z' && 'a' <= name[2]
	}
	return t.Is(lang.Named) && t.Symbol.Kind() == facts.Interface
}

func (c *rules) baseClass(class *lang.Type) *lang.Type {
	if !class.Is(lang.Named) {
		return nil
	}
	for _, ancestor := range nominal.Lineage(c, class) {
		if !isInterface(ancestor) && (!ancestor.Is(lang.Named) || !slices.Contains(c.Same(class.Symbol), ancestor.Symbol)) {
			return ancestor
		}
	}
	return nil
}

// providers returns the ancestors whose members t has. A class has none of its interfaces'.
func (c *rules) providers(t *lang.Type) []*lang.Type {
	ancestors := nominal.Lineage(c, t)
	if isInterface(t) || t.IsParameter() || t.Is(lang.Outside) || t.Is(lang.Named) && t.Symbol.Unit.Prelude {
		return ancestors
	}
	return nominal.Keep(ancestors, func(ancestor *lang.Type) bool { return !isInterface(ancestor) })
}

// isAccessible reports whether site may name a member that is private or protected.
func (c *rules) isAccessible(site lang.Site, s lang.Symbol) bool {
	if !s.Has(facts.Private|protected) || site.ID == 0 {
		return true
	}
	owner := nominal.EnclosingType(s.Parent())
	if !owner.Exists() {
		return s.Unit == site.Unit
	}
	for class := nominal.EnclosingType(site.Enclosing()); class.Exists(); class = nominal.EnclosingType(class.Parent()) {
		if slices.Contains(c.Same(class), owner) || s.Has(protected) && c.Derives(class, owner) {
			return true
		}
	}
	return false
}

// isReachedThrough applies the rule that a subclass reaches a protected member only through a value of its own type.
func (c *rules) isReachedThrough(site lang.Site, s lang.Symbol, receiver *lang.Type) bool {
	if !s.Has(protected) || s.Has(facts.Static) || s.Kind().IsType() || site.Op() != facts.OpMember || site.X().Name() == lang.Super || !receiver.Is(lang.Named) {
		return true
	}
	for class := nominal.EnclosingType(site.Enclosing()); class.Exists(); class = nominal.EnclosingType(class.Parent()) {
		if c.Derives(receiver.Symbol, class) {
			return true
		}
	}
	return slices.Contains(nominal.Lineage(c, receiver), nil)
}

// canInfer reports whether the parameters of a method name all its type parameters.
func canInfer(method lang.Symbol) bool {
	return !slices.ContainsFunc(method.Children(facts.TypeParameter), func(generic lang.Symbol) bool {
		return !slices.ContainsFunc(method.Children(facts.Parameter), func(param lang.Symbol) bool {
			return names(param.Unit.Site(param.Decl().Type), generic.Name())
		})
	})
}

func names(typ lang.Site, name string) bool {
	return typ.ID != 0 && (typ.Name() == name || names(typ.X(), name) || slices.ContainsFunc(typ.Args(), func(part lang.Site) bool { return names(part, name) }))
}

// givenArity returns the number of type arguments written after a name.
func givenArity(site lang.Site) int {
	if user := site.User(); user.Op() == facts.OpApply && user.X() == site {
		return len(user.Args())
	}
	return 0
}

// admits reports whether the name at site could stand for s, going by their forms.
func (c *rules) admits(site lang.Site, s lang.Symbol, space facts.Space) bool {
	given := givenArity(site)
	switch kind := s.Kind(); {
	case s.Has(explicit) || !c.isAccessible(site, s) || len(c.inheritedProperties(s)) > 0:
		return false
	case site.ID == 0:
		return true
	case kind.IsType():
		return arity(s) == given
	case s.Has(partial) && !s.Has(facts.Forward) && slices.ContainsFunc(c.Same(s), func(part lang.Symbol) bool { return part.Has(facts.Forward) }):
		return false // callers see the parameters' names and defaults in the other part
	case space&constantsOnly != 0:
		return kind == facts.Constant || kind == facts.Variant
	case kind.IsCallable() && given == 0 && site.Call().ID != 0:
		return canInfer(s) || s.Unit.Partial()
	}
	return given == 0 || given == arity(s)
}

// offerMembers offers the members of a value, or of a type if receiver is Static.
func (c *rules) offerMembers(q *nominal.Search, site lang.Site, receiver *lang.Type, name string, space facts.Space) {
	t := receiver
	if t.Is(lang.Static) {
		t = t.Arg(0)
	}
	admits := func(s lang.Symbol) bool { return c.admits(site, s, space) && c.isReachedThrough(site, s, t) }
	ancestors := []*lang.Type{t}
	// A type's bases can name the types in it, so those must be found without the bases.
	if space.Meets(facts.Values) || !slices.ContainsFunc(t.Symbol.Members(name, space), admits) {
		ancestors = c.providers(t)
	}
	all := c.Walk(receiver, ancestors, name, space, admits)
	var level []lang.Meaning
	for _, m := range all.Found {
		s, isCalled := m.Symbols[0], site.Call().Op() == facts.OpCall
		switch {
		case s.Kind().IsCallable() && s.Has(facts.Static):
			level = append(level, c.Access(lang.StaticType(t), c.ownerAmong(ancestors, s), s))
		case s.Kind().IsCallable():
			level = append(level, m)
		case len(level) == 0 && (!isCalled || c.mayBeCalled(m.Type)):
			q.Add(m, lang.Yes)
		}
	}
	q.Offer(preferring(level, site, receiver)...)
	q.Beside(all.Missing())
}

func (c *rules) ownerAmong(ancestors []*lang.Type, s lang.Symbol) *lang.Type {
	owner := nominal.EnclosingType(s)
	return ancestors[slices.IndexFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == owner })]
}

// preferring keeps the static methods for a call through a type, and the others for one through a value.
func preferring(methods []lang.Meaning, site lang.Site, receiver *lang.Type) []lang.Meaning {
	if site.Op() != facts.OpMember || site.Call().ID == 0 {
		return methods
	}
	return nominal.Keep(methods, func(m lang.Meaning) bool {
		return m.Symbols[0].Has(facts.Static) == receiver.Is(lang.Static) || m.Symbols[0].Parent().Kind() == facts.Impl
	})
}

func (c *rules) mayBeCalled(t *lang.Type) bool {
	return t == nil || t.Is(lang.Outside) || t.Is(lang.Union) || c.callable(t) != nil
}

func (c *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	q := c.Search(site.Call())
	c.offerMembers(q, site, receiver, name, space)
	return q.Meaning()
}

// selected resolves "receiver.name": a member, or else an extension.
func (c *rules) selected(site lang.Site, receiver *lang.Type) lang.Meaning {
	name, space := site.Name(), site.Expr().Space
	switch {
	case receiver == nil || receiver.Is(lang.Nothing) || c.IsUninferred(receiver, site):
		return lang.Meaning{}
	case receiver.Is(lang.Union):
		var arms []lang.Meaning
		for _, arm := range receiver.Args {
			arms = append(arms, c.selected(site, arm))
		}
		return lang.Join(arms...)
	case receiver.Is(lang.Module):
		return c.export(site, receiver, name, space)
	case receiver.Is(lang.Outside) && !space.Meets(facts.Values):
		return lang.OutsideMember(receiver, name)
	case isTuple(receiver) && itemNamed(receiver, borrowed+name) >= 0: // it goes by the name of what it was made from
		return lang.Meaning{Type: receiver.Arg(itemNamed(receiver, borrowed+name))}
	case isTuple(receiver) && (site.Call().ID == 0 || itemNamed(receiver, name) >= 0):
		return lang.Typed(receiver.Arg(itemNamed(receiver, name)))
	}
	q := c.Search(site.Call())
	c.offerMembers(q, site, receiver, name, space)
	if space.Meets(facts.Values) {
		c.offerExtensions(q, site, receiver)
	}
	if m := q.Meaning(); !m.IsAbsent() {
		return m
	}
	return lang.Typed(nil) // a library's extension, or what a generator adds
}

func itemNamed(t *lang.Type, name string) int {
	if digit, ok := strings.CutPrefix(name, "Item"); ok && len(digit) == 1 {
		return int(digit[0]) - '1'
	}
	return slices.Index(strings.Split(strings.TrimPrefix(t.Name, tuple), ","), name)
}

// offerExtensions offers those of each namespace around site, and then of its usings.
func (c *rules) offerExtensions(q *nominal.Search, site lang.Site, receiver *lang.Type) {
	if q.Settled() {
		return
	}
	isStatic := receiver.Is(lang.Static)
	extensions := nominal.Keep(append(c.Declaring(site.Name()), c.Standard(site.Name())...), func(s lang.Symbol) bool {
		isOnType := s.Parent().Kind() == facts.Impl && s.Has(facts.Static)
		return nominal.ReceiverOf(s).Exists() && nominal.EnclosingType(s).Exists() && isOnType == isStatic && c.admits(site, s, facts.Values)
	})
	if len(extensions) == 0 {
		return
	}
	if isStatic {
		receiver = receiver.Arg(0)
	}
	extensions = nominal.Keep(extensions, func(s lang.Symbol) bool { return !c.changesNumber(receiver, c.Mean(nominal.ReceiverOf(s)).Type) })
	offer := func(isIn func(class lang.Symbol) bool) {
		level := c.preferOwnProject(site, nominal.Keep(extensions, func(s lang.Symbol) bool { return isIn(nominal.EnclosingType(s)) }))
		// A library's type may have a member of the name, unless the extension was made
		// for that type under a name of its own. One under #if is often there for the versions that lack it.
		q.Rival(slices.ContainsFunc(level, func(s lang.Symbol) bool {
			return s.Has(conditional) || receiver.Is(lang.Outside) && c.TakesAnything(s) || !s.Unit.Prelude && c.libraryNames[s.Name()]
		}))
		q.OfferExtensions(receiver, c.Meanings(level)...)
	}
	for _, scope := range c.scopesAround(site) {
		offer(func(class lang.Symbol) bool { return !class.Unit.Prelude && namespaceOf(class) == scope.namespace })
		offer(func(class lang.Symbol) bool {
			return class.Unit.Prelude && scope.namespace == "" || slices.Contains(scope.opened, namespaceOf(class)) ||
				slices.ContainsFunc(scope.statics, func(t *lang.Type) bool { return t.Is(lang.Named) && slices.Contains(c.Same(class), t.Symbol) })
		})
	}
}

// outranks lets a method hide those of its base classes. An override counts as a
// method of the class that first declared it.
func (c *rules) outranks(a, b lang.Symbol) bool {
	if a.Kind() != facts.Method {
		return false
	}
	ours, theirs := c.introducer(a), c.introducer(b)
	return ours.Exists() && (!theirs.Exists() && c.Derives(ours, b.Parent()) || theirs.Exists() && !slices.Contains(c.Same(ours), theirs) && c.Derives(ours, theirs))
}

// introducer returns the class that first declares a method, unless that is a library's.
func (c *rules) introducer(method lang.Symbol) lang.Symbol {
	if !method.Has(nominal.Overrides) {
		return method.Parent()
	}
	for _, base := range c.overridden(method) {
		if !base.Has(nominal.Overrides) && base.Parent().Kind() != facts.Interface {
			return base.Parent()
		}
	}
	return lang.Symbol{}
}

func (c *rules) constructors(call lang.Site, t *lang.Type) lang.Meaning {
	var all []lang.Symbol
	for _, part := range c.Same(t.Symbol) {
		all = append(all, nominal.Keep(part.Children(facts.Constructor), func(s lang.Symbol) bool { return !s.Has(facts.Static) && c.isAccessible(call, s) })...)
	}
	return c.Construct(call, t, all)
}

// callable returns the method that a delegate, or an expression tree of one, stands for.
func (c *rules) callable(t *lang.Type) *lang.Type {
	if t.IsStandard("Expression") {
		t = t.Arg(0)
	}
	if !t.Is(lang.Named) || !t.Symbol.Has(delegate) {
		return nil
	}
	return c.Access(t, t, t.Symbol.Members("Invoke", facts.Values)...).Type
}
