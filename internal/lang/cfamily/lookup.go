package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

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
	case m.IsAbsent() && (n.members && slices.ContainsFunc(contexts, c.mayHide) || c.mayBeMisplaced(site, name)):
		return lang.Meaning{}
	case m.IsAbsent() && len(n.qualified) > 0 && contexts[0].class != nil:
		return lang.Meaning{} // a macro may declare the member that is defined outside its class
	case m.IsAbsent() && site.Expr().Role != facts.AsType && (inMacro(site) || !isCPP(site.Unit)):
		return lang.Typed(nil) // a macro may have made it, or be expanded where it is local
	case m.Found() && c.mayBeInherited(site, m, contexts):
		return m.Doubted()
	case m.IsAbsent():
		return lang.Typed(lang.OutsideType(name))
	}
	return m
}

// testNames are the members that a fixture has from GoogleTest's classes.
const testNames = `SetUp TearDown SetUpTestSuite TearDownTestSuite SetUpTestCase TearDownTestCase HasFailure HasFatalFailure HasNonfatalFailure IsSkipped
	RecordProperty GetParam TestBody Run Setup`

// mayBeInherited reports whether a call of the function m could be one of a method that a class inherits from
// outside the workspace. A base that is not known is not searched if it rests on a template's parameter.
func (c *rules) mayBeInherited(site lang.Site, m lang.Meaning, contexts []context) bool {
	if contexts[0].class == nil || site.Call().ID == 0 || len(m.Symbols) == 0 || m.Symbols[0].Kind() != facts.Function || m.Symbols[0].Unit.Prelude {
		return false
	}
	fits := true
	if m.Type.Is(lang.Func) {
		_, fits = c.Match(site.Call(), m.Type)
	}
	return slices.ContainsFunc(c.Ancestors(contexts[0].class), func(t *lang.Type) bool {
		isFixture := t.Is(lang.Outside) && lang.Among(t.Name, "testing.Test testing.TestWithParam testing.WithParamInterface")
		return t.Is(lang.Outside) && (!isFixture || lang.Among(site.Name(), testNames)) || !fits && !t.Is(lang.Named)
	})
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
	q := query{site: site, name: name, space: space}
	m := c.searchAmong(q, c.visible, contexts)
	if !m.IsAbsent() || site.Unit.Prelude {
		return m
	}
	contexts = slices.DeleteFunc(slices.Clone(contexts), func(in context) bool { return in.class != nil })
	if m = c.searchAmong(q, c.compiledWith, contexts); !m.IsAbsent() {
		if c.someIncluderLacks(site.Unit, m.Symbols) {
			m = m.Doubted()
			m.Open = true
		}
		return m
	}
	if m = c.searchAmong(q, c.linkable, contexts); m.IsAbsent() || m.Type.Is(lang.Module) {
		return m
	}
	return m.Doubted()
}

func (c *rules) searchAmong(q query, admit func(lang.Site, []lang.Symbol) []lang.Symbol, contexts []context) lang.Meaning {
	q.admit = admit
	site, n, inDoubt := q.site, c.namesakes(q.name), false
	var found []lang.Symbol
	if q.space.Meets(facts.Macros) {
		found = slices.DeleteFunc(admit(site, n.macros), func(s lang.Symbol) bool { return !c.mayExpand(site, s) })
	}
	for _, in := range contexts {
		if in.unknown {
			inDoubt = n.members
		} else if in.class != nil {
			if m := c.inClass(site, in.class, q.name, q.space); m.Found() && !definesItself(site, m) {
				m.Symbols = append(slices.Clip(m.Symbols), found...) // a macro stands in for it under some condition
				return m
			}
		} else if declared := c.inNamespace(&q, in.path); len(declared) > 0 {
			found = append(found, declared...)
			break
		}
	}
	if len(found) == 0 {
		return lang.Absent
	}
	m := c.meaning(site, found)
	if inDoubt {
		m = m.Doubted()
		m.Open = true
	}
	return m
}

// someIncluderLacks reports whether only source files make the declarations,
// and the header u is also part of one that makes none.
func (c *rules) someIncluderLacks(u *lang.Unit, declarations []lang.Symbol) bool {
	if len(declarations) == 0 || slices.ContainsFunc(declarations, func(s lang.Symbol) bool { return isHeader(s.Unit.Path) || isTagged(s.Kind()) }) {
		return false
	}
	return slices.ContainsFunc(c.includersOf(u).units, func(includer *lang.Unit) bool {
		return !isHeader(includer.Path) && !slices.ContainsFunc(declarations, func(s lang.Symbol) bool { return c.sees(includer, s.Unit) || c.sees(s.Unit, includer) })
	})
}

// definesItself reports whether m is the alias that site helps to define.
func definesItself(site lang.Site, m lang.Meaning) bool {
	return site.Op() == facts.OpName && site.Enclosing().Kind() == facts.Alias && slices.Contains(m.Symbols, site.Enclosing())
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

// isDependent reports whether t is unknown, or known only once a template is instantiated.
func isDependent(t *lang.Type) bool { return t == nil || t.IsParameter() }
