package cfamily

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// namesakes are the workspace's declarations of one name, by where they stand.
type namesakes struct {
	byHome    map[string][]lang.Symbol // in a namespace, by its path
	homes     []string                 // the keys of byHome, in order
	macros    []lang.Symbol
	qualified []lang.Symbol // declared outside their class or namespace
	members   bool          // whether any class has one
}

// inType is the home of what only a type or a function holds.
const inType = "."

func (c *rules) namesakes(name string) *namesakes {
	if n := c.declared[name]; n != nil {
		return n
	}
	n := &namesakes{byHome: map[string][]lang.Symbol{}}
	for _, s := range c.Declaring(name) {
		switch home := c.home(s); {
		case s.Kind() == facts.Macro:
			n.macros = append(n.macros, s)
		case s.Decl().Owner != 0:
			n.qualified = append(n.qualified, s)
		case home == inType:
			n.members = true
		default:
			if n.byHome[home] == nil {
				n.homes = append(n.homes, home)
			}
			n.byHome[home] = append(n.byHome[home], s)
		}
	}
	c.declared[name] = n
	return n
}

func (c *rules) hasMembers(name string) bool { return c.namesakes(name).members }

// home returns the path of the namespace in which a bare name finds s, or inType.
func (c *rules) home(s lang.Symbol) string {
	parent := s.Parent()
	switch kind := parent.Kind(); {
	case s.Has(facts.Local):
		return inType
	case !parent.Exists():
		return ""
	case kind == facts.Namespace:
		return c.pathOf(parent)
	case kind == facts.Enum && parent.Has(transparent), isRecord(kind) && isTagged(s.Kind()) && !isCPP(s.Unit):
		return c.home(parent)
	}
	return inType
}

// pathOf returns the path of a namespace, which leaves out the transparent ones.
func (c *rules) pathOf(namespace lang.Symbol) string {
	path, ok := c.homes[namespace]
	if !ok {
		if path = c.home(namespace); !namespace.Has(transparent) {
			path += "::" + namespace.Name()
		}
		c.homes[namespace] = path
	}
	return path
}

func outerPath(path string) string { return path[:max(0, strings.LastIndex(path, "::"))] }

// usingsOf returns the using-declarations, directives and namespace aliases that
// u and its headers hold outside classes, by name.
func (c *rules) usingsOf(u *lang.Unit) map[string][]lang.Symbol {
	byName, ok := c.usings[u]
	if ok {
		return byName
	}
	byName = map[string][]lang.Symbol{}
	for _, seen := range c.seen(u).units {
		for _, s := range c.ownUsings(seen) {
			if seen == u || !s.Has(facts.Local) {
				byName[s.Name()] = append(byName[s.Name()], s)
			}
		}
	}
	c.usings[u] = byName
	return byName
}

type ownUsingsKey struct{ unit *lang.Unit }

func (c *rules) ownUsings(u *lang.Unit) []lang.Symbol {
	return c.Memo(ownUsingsKey{u}, func() (m lang.Meaning) {
		for id := range u.Decls {
			if s := (lang.Symbol{Unit: u, ID: facts.DeclID(id)}); s.Kind() == facts.Import && s.Name() != "" && !isRecord(s.Parent().Kind()) {
				m.Symbols = append(m.Symbols, s)
			}
		}
		return m
	}).Symbols
}

// usingsIn returns the usings of a name that apply at site within a namespace.
func (c *rules) usingsIn(site lang.Site, path, name string) (found []lang.Symbol) {
	for _, s := range c.usingsOf(site.Unit)[name] {
		if s.Unit == site.Unit && s.Decl().Visible > site.Expr().At && !inMacro(site) {
			continue
		}
		if c.home(s) == path || s.Has(facts.Local) && name == usingDirective && path == "" && holds(s.Decl().Scope, site) {
			found = append(found, s)
		}
	}
	return found
}

// holds reports whether site stands in a scope of its file.
func holds(scope facts.ScopeID, site lang.Site) bool {
	at := site.Expr().Scope
	for at > scope {
		at = site.Unit.Scopes[at].Parent
	}
	return at == scope
}

// visible returns those of the candidates that are declared before site.
func (c *rules) visible(site lang.Site, candidates []lang.Symbol) (found []lang.Symbol) {
	at, anywhere := site.Expr().At, inMacro(site)
	for _, s := range candidates {
		d := s.Decl()
		undefined := d.Kind == facts.Macro && len(d.Marks) > 0
		switch {
		case s.Unit != site.Unit && (undefined || !c.sees(site.Unit, s.Unit)):
		case s.Unit == site.Unit && undefined && at > s.Unit.Exprs[d.Marks[0]].At:
		case s.Unit == site.Unit && d.At > at && !anywhere:
		default:
			if found = append(found, s); d.Kind == facts.Namespace {
				return found // any one stands for all
			}
		}
	}
	return found
}

func inSpace(candidates []lang.Symbol, space facts.Space) []lang.Symbol {
	outside := func(s lang.Symbol) bool { return !s.Decl().Space.Meets(space) || s.Has(specialization) }
	if !slices.ContainsFunc(candidates, outside) {
		return candidates
	}
	return slices.DeleteFunc(slices.Clone(candidates), outside)
}

// query is one look-up of a name through namespaces.
type query struct {
	site  lang.Site
	name  string
	space facts.Space
	// admit picks the declarations that count.
	admit   func(site lang.Site, candidates []lang.Symbol) []lang.Symbol
	visited []string
}

// inNamespace returns what a namespace declares, or its using-directives bring in.
func (c *rules) inNamespace(q *query, path string) []lang.Symbol {
	if slices.Contains(q.visited, path) {
		return nil
	}
	q.visited = append(q.visited, path)
	found := q.admit(q.site, inSpace(c.namesakes(q.name).byHome[path], q.space))
	if strings.HasPrefix(path, standard) {
		found = append(slices.Clip(found), c.standard(path, q.name, q.space)...)
	}
	if !isCPP(q.site.Unit) || q.space == facts.Macros {
		return found
	}
	found = append(slices.Clip(found), c.usingsIn(q.site, path, q.name)...)
	for _, directive := range c.usingsIn(q.site, path, usingDirective) {
		switch used := c.Mean(directive).Type; {
		case used.Is(lang.Module):
			found = append(found, c.inNamespace(q, used.Name)...)
		case used.Is(lang.Static) && used.Arg(0).Is(lang.Named):
			found = append(found, used.Arg(0).Symbol.Members(q.name, q.space)...)
		}
	}
	return found
}

// standard is the path of the standard library's namespace.
const standard = "::std"

func (c *rules) standard(path, name string, space facts.Space) (found []lang.Symbol) {
	if u := c.Prelude("std.hpp"); u != nil {
		for _, id := range u.Named(name) {
			if s := (lang.Symbol{Unit: u, ID: id}); c.home(s) == path && s.Decl().Space.Meets(space) {
				found = append(found, s)
			}
		}
	}
	return found
}

// export resolves a name after that of a namespace.
func (c *rules) export(site lang.Site, module *lang.Type, name string, space facts.Space) lang.Meaning {
	path := module.Name
	if m := c.search(site, name, space, []context{{path: path}}); !m.IsAbsent() {
		return m
	}
	isOwn := func(s lang.Symbol) bool { return c.ownerPath(s) == path }
	if !strings.HasPrefix(path, standard) && (slices.ContainsFunc(c.namesakes(name).qualified, isOwn) || c.mayBeMisplaced(site, name)) {
		return lang.Meaning{}
	}
	return lang.Typed(lang.OutsideType(name))
}

// ownerPath returns the path of the namespace that qualifies the name of s, or inType.
func (c *rules) ownerPath(s lang.Symbol) string {
	if owner := c.value(s.Unit.Site(s.Decl().Owner)); owner.Is(lang.Module) {
		return owner.Name
	}
	return inType
}
