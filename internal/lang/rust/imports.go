package rust

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// usePrefix is the path before a list of imports.
type usePrefix struct {
	id   facts.ExprID
	text string
}

func (p usePrefix) spelled(rest string) string {
	if p.text == "" || rest == "" {
		return p.text + rest
	}
	return p.text + "::" + rest
}

// useTree reads the part n of a use declaration.
func (x *extractor) useTree(statement, n syntax.Node, prefix usePrefix) {
	path, alias := n, syntax.Node{}
	switch n.Kind() {
	case "scoped_use_list":
		if path = n.Child("path"); path.Exists() {
			prefix = usePrefix{x.usePath(path, prefix, qualifier), prefix.spelled(path.Text())}
		}
		x.useTree(statement, n.Child("list"), prefix)
		return
	case "use_list":
		for item := range n.Parts() {
			x.useTree(statement, item, prefix)
		}
		return
	case "use_wildcard":
		d := x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{})
		d.Value = x.usePath(n.Part(0), prefix, qualifier)
		x.imported(d, prefix.spelled(n.Part(0).Text()), statement, n)
		return
	case "use_as_clause":
		path, alias = n.Child("path"), n.Child("alias")
	}
	value, specifier := x.usePath(path, prefix, inPaths), prefix.spelled(path.Text())
	var d *facts.Draft
	if alias.Exists() {
		d = x.Declare(facts.Import, alias)
	} else {
		d = x.DeclareAs(facts.Import, x.NameOf(value), facts.Span{})
	}
	if d.Value = value; path.Is("self") {
		d.Space, specifier = facts.Types, strings.TrimSuffix(specifier, "::self")
	}
	x.imported(d, specifier, statement, n)
}

func (x *extractor) imported(d *facts.Draft, specifier string, statement, item syntax.Node) {
	if d.Name == "_" {
		d.Name = ""
	}
	d.Flags |= visibility(statement.ChildOfKind("visibility_modifier"))
	if !x.inTemplate {
		x.Imported(d, specifier, statement, item)
	}
}

func (x *extractor) usePath(n syntax.Node, prefix usePrefix, space facts.Space) facts.ExprID {
	switch {
	case !n.Exists(), n.Is("self") && prefix.text != "":
		return prefix.id
	case n.Kind() == "scoped_identifier" && n.Child("path").Exists():
		return x.segment(x.usePath(n.Child("path"), prefix, qualifier), n.Child("name"), facts.AsImport, space)
	case prefix.text != "":
		return x.segment(prefix.id, n, facts.AsImport, space)
	}
	return x.path(n, facts.AsImport, space)
}

func (x *extractor) externCrate(n syntax.Node) {
	name := n.Child("name")
	bound := n.Child("alias")
	if !bound.Exists() {
		bound = name
	}
	d := x.Declare(facts.Import, bound)
	d.Space, d.Value = facts.Types, x.Module(name.Text(), name.Start())
	if name.Is("self") {
		d.Value = x.Module("crate", name.Start())
	}
	x.preamble(d, n)
	x.imported(d, name.Text(), n, n)
}
