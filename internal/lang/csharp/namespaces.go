package csharp

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// namespaceOf returns the dotted name of the namespace around s.
func namespaceOf(s lang.Symbol) (name string) {
	for s = s.Parent(); s.Exists(); s = s.Parent() {
		if s.Kind() == facts.Namespace {
			name = nominal.Qualify(s.Name(), name)
		}
	}
	return name
}

// standard returns a value of a type of the standard library.
func (c *rules) standard(name string, args ...*lang.Type) *lang.Type {
	for _, s := range c.Standard(name) {
		if s.Kind().IsType() && arity(s) == len(args) {
			return lang.NamedType(s, args...)
		}
	}
	return lang.OutsideType(name, args...)
}

// declaredIn returns the types of a name, of any arity, that stand directly in a namespace.
func (c *rules) declaredIn(namespace, name string) []lang.Symbol {
	key := [2]string{namespace, name}
	found, ok := c.types[key]
	if !ok {
		found = nominal.Keep(append(c.Declaring(name), c.Standard(name)...), func(s lang.Symbol) bool {
			return s.Kind().IsType() && !s.IsMember() && namespaceOf(s) == namespace
		})
		c.types[key] = found
	}
	return found
}

// typeIn resolves the name of a type in some namespaces. It is in doubt between
// those that several other projects declare.
func (c *rules) typeIn(site lang.Site, name string, space facts.Space, namespaces ...string) lang.Meaning {
	var found []lang.Symbol
	for _, spelling := range spellingsOf(name, space) {
		for _, namespace := range namespaces {
			found = lang.AppendNew(found, nominal.Keep(c.declaredIn(namespace, spelling), func(s lang.Symbol) bool { return c.admits(site, s, space) })...)
		}
		if len(found) > 0 {
			break
		}
	}
	if len(found) == 0 || !space.Meets(facts.Types) {
		return lang.Absent
	}
	found = c.preferOwnProject(site, found)
	if own := nominal.Keep(found, func(s lang.Symbol) bool { return !s.Unit.Prelude }); len(own) > 0 {
		found = own
	}
	if own := nominal.Keep(found, func(s lang.Symbol) bool { return s.Unit == site.Unit && s.Has(facts.Private) }); len(own) > 0 {
		found = own
	}
	if same := c.Same(found[0]); !slices.ContainsFunc(found, func(s lang.Symbol) bool { return !slices.Contains(same, s) }) {
		if isPolyfill(found[0]) && found[0].Has(conditional) && found[0].Unit != site.Unit {
			return c.Mean(found[0]).Doubted()
		}
		return c.Mean(found[0])
	}
	return c.Mean(found...).Doubted()
}

func spellingsOf(name string, space facts.Space) []string {
	if space&asAttribute != 0 {
		return []string{name + "Attribute", name}
	}
	return []string{name}
}

func (c *rules) packages() map[string][]string {
	if c.namespaces == nil {
		c.namespaces = nominal.PackageFiles(c, ".cs", ".csx")
	}
	return c.namespaces
}

// listedNamespaces returns the declarations of one in the files that have several.
func (c *rules) listedNamespaces(full string) []lang.Symbol {
	return nominal.Keep(append(c.Declaring(nominal.Unqualified(full)), c.Standard(nominal.Unqualified(full))...), func(s lang.Symbol) bool {
		return s.Kind() == facts.Namespace && nominal.Qualify(namespaceOf(s), s.Name()) == full
	})
}

func (c *rules) files(namespace *lang.Type) []string {
	files := slices.Clone(c.packages()[namespace.Name])
	for _, s := range c.listedNamespaces(namespace.Name) {
		if !s.Unit.Prelude {
			files = append(files, s.Unit.Path)
		}
	}
	return files
}

func (c *rules) module(site lang.Site) lang.Meaning { return lang.Typed(nominal.Package(site.Name())) }

// within resolves a name in a namespace alone.
func (c *rules) within(site lang.Site, namespace, name string, space facts.Space) lang.Meaning {
	full := nominal.Qualify(namespace, name)
	if space&facts.Modules != 0 && givenArity(site) == 0 && (c.packages()[full] != nil || len(c.listedNamespaces(full)) > 0) {
		if own := c.typeIn(site, name, space, namespace); own.Found() {
			return own // the namespace is another project's
		}
		return lang.Typed(nominal.Package(full))
	}
	return c.typeIn(site, name, space, namespace)
}

func (c *rules) export(site lang.Site, namespace *lang.Type, name string, space facts.Space) lang.Meaning {
	if m := c.within(site, namespace.Name, name, space); !m.IsAbsent() {
		return m
	}
	return lang.Typed(lang.OutsideType(nominal.Qualify(namespace.Name, name)))
}

// scope is a namespace around some code, with the usings that stand directly in it.
type scope struct {
	namespace string
	opened    []string
	statics   []*lang.Type
	aliases   []lang.Symbol
}

// scopesAround returns those of site, innermost first. A using does not see its neighbours.
func (c *rules) scopesAround(site lang.Site) (scopes []scope) {
	u, isUsing := site.Unit, site.Enclosing().Kind() == facts.Import
	for id := site.Expr().Scope; id != 0; id = u.Scopes[id].Parent {
		owner := lang.Symbol{Unit: u, ID: u.Scopes[id].Owner}
		if u.Scopes[id].Kind != facts.Members || owner.Exists() && owner.Kind() != facts.Namespace {
			continue
		}
		s := scope{namespace: nominal.Qualify(namespaceOf(owner), owner.Name())}
		if !isUsing {
			c.addUsings(&s, u, id)
		}
		if !isUsing && !owner.Exists() {
			c.addGlobalUsings(&s, site)
		}
		scopes, isUsing = append(scopes, s), false
	}
	return scopes
}

func (c *rules) addUsings(s *scope, u *lang.Unit, id facts.ScopeID) {
	for _, site := range u.Imports {
		if d := (lang.Symbol{Unit: u, ID: site.Decl}); d.Decl().Scope == id && !d.Has(facts.Exported) {
			c.addUsing(s, d)
		}
	}
}

func (c *rules) addUsing(s *scope, d lang.Symbol) {
	if d.Name() != "" {
		s.aliases = append(s.aliases, d)
	} else if t := c.Mean(d).Type; d.Has(facts.Static) {
		s.statics = append(s.statics, c.Instance(t))
	} else if t.Is(lang.Module) {
		s.opened = append(s.opened, t.Name)
	}
}

// global resolves what no local, parameter or type parameter is: a member of a type
// around site, then what each namespace around it holds or its usings bring in.
func (c *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	q := c.Search(site.Call())
	mayBeGenerated := c.offerEnclosing(q, site, name, space)
	if q.HasCandidates() {
		return q.Meaning()
	}
	q.Rival(space.Meets(facts.Values) && c.hasNoType(name))
	for _, scope := range c.scopesAround(site) {
		if m := c.inScope(site, scope, name, space); !m.IsAbsent() && !q.HasCandidates() {
			return m
		}
		c.offerStatics(q, site, scope.statics, name, space)
		if q.Settled() {
			break
		}
	}
	return c.undeclared(site, q.Meaning(), mayBeGenerated)
}

// offerEnclosing offers the members of the types around site, and reports whether a
// generator may add to one of them.
func (c *rules) offerEnclosing(q *nominal.Search, site lang.Site, name string, space facts.Space) (isPartial bool) {
	u := site.Unit
	for id := site.Expr().Scope; id != 0 && space != facts.Modules && !q.HasCandidates(); id = u.Scopes[id].Parent {
		class := lang.Symbol{Unit: u, ID: u.Scopes[id].Owner}
		if u.Scopes[id].Kind != facts.Members || !class.Kind().IsType() {
			continue
		}
		isPartial = isPartial || class.Has(partial)
		q.Rival(space.Meets(facts.Values) && c.hasNoType(name)) // a library's base of an inner class may hide the member
		for _, spelling := range spellingsOf(name, space) {
			c.offerMembers(q, site, nominal.Own(class), spelling, space)
		}
		for _, parameter := range c.primaryParameters(class) {
			if parameter.Name() == name && space.Meets(facts.Values) && space&constantsOnly == 0 {
				q.Add(c.Mean(parameter), lang.Yes)
			}
		}
	}
	return isPartial
}

// hasNoType reports whether the workspace declares no type of a name. One that it does is taken not to be hidden.
func (c *rules) hasNoType(name string) bool {
	return !slices.ContainsFunc(c.Declaring(name), func(s lang.Symbol) bool { return s.Kind().IsType() })
}

func (c *rules) primaryParameters(class lang.Symbol) []lang.Symbol {
	for _, part := range c.Same(class) {
		if constructors := part.Members("", unnamed); len(constructors) > 0 && constructors[0].Has(positional) {
			return constructors[0].Children(facts.Parameter)
		}
	}
	return nil
}

func (c *rules) inScope(site lang.Site, s scope, name string, space facts.Space) lang.Meaning {
	if !space.Meets(facts.Types | facts.Modules) {
		return lang.Absent
	}
	if m := c.within(site, s.namespace, name, space); !m.IsAbsent() {
		return m
	}
	for _, alias := range s.aliases {
		if givenArity(site) == 0 && slices.Contains(spellingsOf(name, space), alias.Name()) {
			return c.Mean(alias)
		}
	}
	return c.typeIn(site, name, space, s.opened...)
}

// offerStatics offers what "using static" brings in.
func (c *rules) offerStatics(q *nominal.Search, site lang.Site, types []*lang.Type, name string, space facts.Space) {
	var level []lang.Meaning
	for _, t := range types {
		all := c.Walk(lang.StaticType(t), nominal.Lineage(c, t), name, space, func(s lang.Symbol) bool {
			return (s.Has(facts.Static) || s.Kind().IsType()) && c.admits(site, s, space)
		})
		level = append(level, all.Found...)
		if len(all.Found) == 0 && space.Meets(facts.Values) {
			q.Beside(all.Missing())
		}
	}
	q.Offer(level...)
}

// undeclared completes m, which is all that the workspace has of a bare name.
func (c *rules) undeclared(site lang.Site, m lang.Meaning, mayBeGenerated bool) lang.Meaning {
	name, space := site.Name(), site.Expr().Space
	if len(m.Symbols) > 0 {
		return m
	}
	// A file may have usings from a project that is not known, so all of the prelude is in scope.
	for _, s := range c.Standard(name) {
		if s.Kind().IsType() && !s.IsMember() && space.Meets(facts.Types) && arity(s) == givenArity(site) {
			return c.Mean(s)
		}
	}
	switch {
	case !space.Meets(facts.Values):
		return lang.Typed(lang.OutsideType(name))
	case m.IsUnknown(), !m.IsAbsent() && m.Type == nil:
		return m
	case mayBeGenerated, m.IsAbsent() && (!space.Meets(facts.Types) || strings.ToLower(name[:1]) == name[:1]):
		return lang.Typed(nil)
	}
	return lang.Typed(lang.OutsideType(""))
}
