package cfamily

import (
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
