package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// context is a class or a namespace in which a bare name is sought.
type context struct {
	class   *lang.Type
	path    string
	unknown bool // a class that was not found
}

// contexts returns the classes and namespaces around site, innermost first.
func (c *rules) contexts(site lang.Site) (found []context) {
	u := site.Unit
	var last lang.Symbol
	for id := site.Expr().Scope; id != 0; id = u.Scopes[id].Parent {
		owner := lang.Symbol{Unit: u, ID: u.Scopes[id].Owner}
		if owner == last || !owner.Exists() {
			continue
		}
		last = owner
		d := owner.Decl()
		switch {
		case d.Kind == facts.Namespace:
			return appendPaths(found, c.pathOf(owner))
		case isTagged(d.Kind) && id == d.Inner:
			found = append(found, context{class: generic(owner)})
		case owner.Has(facts.Test) && len(d.Marks) > 0:
			for _, fixture := range c.Denoted(u.Site(d.Marks[0])).Arms() {
				if fixture.Is(lang.Named) {
					found = append(found, context{class: fixture})
				}
			}
		}
		// What stands before a qualified name is not yet within its owner.
		if d.Owner != 0 && site.Expr().At > d.At {
			switch qualifier := c.value(u.Site(d.Owner)); {
			case qualifier.Is(lang.Module):
				return appendPaths(found, qualifier.Name)
			case c.Instance(qualifier).Arms()[0].Is(lang.Named):
				return c.appendClass(found, c.Instance(qualifier), 0)
			default:
				found = append(found, context{unknown: true})
			}
		}
	}
	return appendPaths(found, "")
}

// maxNesting bounds a chain of classes or aliases, which is endless only in broken code.
const maxNesting = 16

// appendClass adds a class, and the classes and namespaces that hold it.
func (c *rules) appendClass(found []context, class *lang.Type, depth int) []context {
	found = append(found, context{class: class})
	s := class.Arms()[0].Symbol
	if outer := c.OwnerOf(s); outer.Arms()[0].Is(lang.Named) && depth < maxNesting {
		return c.appendClass(found, outer, depth+1)
	}
	return appendPaths(found, c.namespaceOf(s))
}

// namespaceOf returns the path of the innermost namespace around s.
func (c *rules) namespaceOf(s lang.Symbol) string {
	for ; s.Exists(); s = s.Parent() {
		if s.Kind() == facts.Namespace {
			return c.pathOf(s)
		}
		if path := c.ownerPath(s); path != inType {
			return path
		}
	}
	return ""
}

func appendPaths(found []context, path string) []context {
	for ; path != ""; path = outerPath(path) {
		found = append(found, context{path: path})
	}
	return append(found, context{})
}

// generic returns the class s over its own type parameters.
func generic(s lang.Symbol) *lang.Type {
	t := lang.NamedType(s)
	for _, parameter := range s.Children(facts.TypeParameter) {
		t.Args = append(t.Args, lang.NamedType(parameter))
	}
	return t
}

// global resolves a bare name that is not local.
func (c *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	if name == "std" && isCPP(site.Unit) && space == scopeName {
		return lang.Typed(&lang.Type{Form: lang.Module, Name: standard})
	}
	contexts := []context{{}}
	if isCPP(site.Unit) && space != facts.Macros {
		contexts = c.contexts(site)
	}
	m := c.withArguments(site, name, c.search(site, name, space, contexts))
	n := c.namesakes(name)
	switch {
	case inMacro(site) && !m.Found() && (n.members && isCPP(site.Unit) || len(n.homes) > 0):
		return lang.Meaning{}
	case m.IsAbsent() && inMacro(site) && site.Expr().Role == facts.AsValue:
		return lang.Typed(nil) // a variable of the code that it is expanded in
	case m.IsAbsent() && (n.members && slices.ContainsFunc(contexts, c.mayHide) || c.mayBeMisplaced(site, name)):
		return lang.Meaning{}
	case m.IsAbsent():
		return lang.Typed(lang.OutsideType(name))
	}
	return m
}

// mayBeMisplaced reports whether a syntax error, or an #include inside a
// namespace, may have put site or a declaration of the name in another scope.
func (c *rules) mayBeMisplaced(site lang.Site, name string) bool {
	return slices.ContainsFunc(c.Declaring(name), func(s lang.Symbol) bool {
		return (s.Unit.Partial() || site.Unit.Partial()) && c.sees(site.Unit, s.Unit) ||
			(isFragment(s.Unit.Path) || isFragment(site.Unit.Path)) && isCPP(site.Unit) && c.together(site.Unit, s.Unit)
	})
}

// mayHide reports whether a class may have members that are not known.
func (c *rules) mayHide(in context) bool {
	return in.unknown || in.class != nil && slices.ContainsFunc(c.Ancestors(in.class), isDependent)
}

// search looks for a name in each context: first among what site's file has
// included, then among what its includers may have, and last anywhere.
func (c *rules) search(site lang.Site, name string, space facts.Space, contexts []context) lang.Meaning {
	n, inDoubt := c.namesakes(name), false
	var macros []lang.Symbol
	if space.Meets(facts.Macros) {
		macros = slices.DeleteFunc(slices.Clone(n.macros), func(s lang.Symbol) bool { return !c.mayExpand(site, s) })
	}
	for round, admit := range []func(lang.Site, []lang.Symbol) []lang.Symbol{c.visible, c.compiledWith, c.linkable} {
		q := &query{site: site, name: name, space: space, admit: admit}
		found := admit(site, macros)
		for _, in := range contexts {
			if inDoubt = inDoubt || in.unknown && n.members; in.class != nil && round == 0 {
				if m := c.inClass(site, in.class, name, space); m.Found() {
					m.Symbols = append(slices.Clip(m.Symbols), found...) // a macro stands in for it under some condition
					return m
				}
			}
			if in.class != nil || in.unknown {
				continue
			}
			if declared := c.inNamespace(q, in.path); len(declared) > 0 {
				found = append(slices.Clip(found), declared...)
				break
			}
		}
		if len(found) > 0 {
			m := c.meaning(site, found)
			if round == 2 && !m.Type.Is(lang.Module) || inDoubt {
				m = m.Doubted()
			}
			m.Open = m.Open || inDoubt
			return m
		}
		if site.Unit.Prelude {
			break
		}
	}
	return lang.Absent
}

// inClass resolves a bare name among the members of a class around it.
func (c *rules) inClass(site lang.Site, class *lang.Type, name string, space facts.Space) lang.Meaning {
	var found []lang.Meaning
	for _, arm := range class.Arms() {
		if !arm.Is(lang.Named) {
			continue
		}
		if m := c.classMember(site, arm, arm, name, space, 0); m.Found() {
			found = append(found, m)
		}
	}
	return lang.Join(found...)
}

// mayExpand reports whether a macro applies at site, as one with parameters does
// only to a call. An argument of another macro may well become one.
func (c *rules) mayExpand(site lang.Site, macro lang.Symbol) bool {
	if site.Enclosing() == macro {
		return false
	}
	if !macro.Has(functionLike) || site.Call().ID != 0 || site.Expr().Space == facts.Macros {
		return true
	}
	n := c.namesakes(macro.Name())
	return len(n.homes) == 0 && !n.members
}

// compiledWith returns the candidates that are part of a translation unit with site.
func (c *rules) compiledWith(site lang.Site, candidates []lang.Symbol) (found []lang.Symbol) {
	for _, s := range candidates {
		undefined := s.Kind() == facts.Macro && len(s.Decl().Marks) > 0
		if undefined && (s.Unit == site.Unit && !inMacro(site) || s.Unit != site.Unit && !c.sees(s.Unit, site.Unit)) {
			continue
		}
		if c.together(site.Unit, s.Unit) || isTagged(s.Kind()) && c.sharesTag(site.Unit, s) {
			found = append(found, s)
		}
	}
	return found
}

// sharesTag reports whether u and the definition of a tag include a file that
// mentions the tag, which is enough to declare it.
func (c *rules) sharesTag(u *lang.Unit, tag lang.Symbol) bool {
	return slices.ContainsFunc(c.Mentioning(tag.Name()), func(mentioning *lang.Unit) bool {
		return c.sees(u, mentioning) && c.sees(tag.Unit, mentioning) && slices.Contains(mentioning.Names, tag.Name())
	})
}

// linkable returns the candidates that a header which was not found, or an
// implicit declaration, could bring into reach.
func (c *rules) linkable(_ lang.Site, candidates []lang.Symbol) (found []lang.Symbol) {
	for _, s := range candidates {
		if isHeader(s.Unit.Path) || !s.Has(internal) && s.Decl().Space.Meets(facts.Values|facts.Tags) && s.Kind() != facts.Variant {
			found = append(found, s)
		}
	}
	return found
}

// meaning is [lang.Resolver.Mean] for declarations of which some hide or repeat others.
func (c *rules) meaning(site lang.Site, found []lang.Symbol) lang.Meaning {
	if len(found) == 1 {
		return c.Mean(found...)
	}
	found = unhidden(site, found)
	// Prototypes hold the default arguments, and definitions the members.
	distinct := slices.DeleteFunc(slices.Clone(found), func(s lang.Symbol) bool {
		return slices.ContainsFunc(found, func(other lang.Symbol) bool { return repeats(s, other, found) })
	})
	m := c.Mean(distinct...)
	if len(m.Symbols) > 0 && !slices.ContainsFunc(found, func(s lang.Symbol) bool { return s.Kind() == facts.Import }) {
		m.Symbols = found
	}
	if m.Type.Is(lang.Overloads) && slices.ContainsFunc(found, func(s lang.Symbol) bool { return s.Kind() == facts.Macro }) {
		m.Type = lang.UnionType(m.Type.Args...)
	}
	return m
}

// unhidden applies the rule that a function or variable hides a tag, and takes
// one of a tag and the typedef that repeats its name.
func unhidden(site lang.Site, found []lang.Symbol) []lang.Symbol {
	isValue := func(s lang.Symbol) bool { return s.Decl().Space == facts.Values }
	isTwin := func(s lang.Symbol) bool { return s.Kind() == facts.Alias && s.Has(facts.Forward) }
	isTag := func(s lang.Symbol) bool { return s.Decl().Space == facts.Tags }
	switch {
	case !slices.ContainsFunc(found, isTag):
	case slices.ContainsFunc(found, isValue) && site.Expr().Role == facts.AsType:
		return slices.DeleteFunc(slices.Clone(found), isValue)
	case site.Expr().Space.Meets(facts.Values) && slices.ContainsFunc(found, func(s lang.Symbol) bool { return isValue(s) || isTwin(s) }):
		return slices.DeleteFunc(slices.Clone(found), isTag)
	default:
		return slices.DeleteFunc(slices.Clone(found), isTwin)
	}
	return found
}

// repeats reports whether s adds nothing to other.
func repeats(s, other lang.Symbol, order []lang.Symbol) bool {
	if s == other || s.Listed() == nil || other.Listed() == nil || signatureOf(s) != signatureOf(other) || s.Parent().Name() != other.Parent().Name() {
		return false
	}
	switch {
	case s.Kind() == facts.Function && other.Kind() == facts.Function && s.Has(facts.Forward) == other.Has(facts.Forward):
		return slices.Index(order, other) < slices.Index(order, s)
	case s.Kind() == facts.Function && other.Kind() == facts.Function:
		return other.Has(facts.Forward)
	}
	return isTagged(s.Kind()) && isTagged(other.Kind()) && s.Has(facts.Forward) && !other.Has(facts.Forward)
}

// withArguments adds, to what a called name means, the functions in the
// namespaces of the arguments' types.
func (c *rules) withArguments(site lang.Site, name string, m lang.Meaning) lang.Meaning {
	n := c.namesakes(name)
	if !isCPP(site.Unit) || len(n.homes) == 0 || site.Op() != facts.OpName || site.Call().Op() != facts.OpCall ||
		slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Kind() != facts.Function || s.IsMember() }) {
		return m
	}
	var associated []string
	dependent := false
	for _, arg := range site.Call().Args() {
		t := c.value(arg)
		dependent = dependent || isDependent(t)
		associated = c.appendAssociated(associated, t, 0)
	}
	var sure, doubtful []lang.Symbol
	for _, home := range n.homes {
		for _, s := range n.byHome[home] {
			switch {
			case s.Kind() != facts.Function || s.Decl().Space == unnamed || m.Sure && slices.Contains(m.Symbols, s):
			case slices.Contains(associated, home) && len(c.visible(site, []lang.Symbol{s})) > 0:
				sure = append(sure, s)
			case dependent && len(m.Symbols) == 0 && c.together(site.Unit, s.Unit):
				doubtful = append(doubtful, s)
			}
		}
	}
	switch {
	case len(sure) > 0 && m.Sure:
		return c.meaning(site, append(sure, m.Symbols...))
	case len(sure) > 0:
		return c.meaning(site, sure)
	case len(doubtful) > 0:
		return c.meaning(site, doubtful).Doubted()
	}
	return m
}

func (c *rules) appendAssociated(paths []string, t *lang.Type, depth int) []string {
	if t == nil || depth > 2 {
		return paths
	}
	if t.Is(lang.Named) {
		for _, ancestor := range c.Ancestors(t) {
			if ancestor.Is(lang.Named) && !ancestor.IsParameter() {
				paths = append(paths, c.namespaceOf(ancestor.Symbol))
			}
		}
	}
	for _, arg := range t.Args {
		paths = c.appendAssociated(paths, arg, depth+1)
	}
	return paths
}

// isDependent reports whether t is unknown, or known only once a template is instantiated.
func isDependent(t *lang.Type) bool { return t == nil || t.IsParameter() }
