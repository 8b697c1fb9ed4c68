package scala

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	// pkg is the package around the node at hand, and pkgScope where its members are declared.
	pkg      string
	pkgScope facts.ScopeID
	// class is the innermost one, or nil.
	class *facts.Draft
	// extension is the definition whose methods are being read.
	extension syntax.Node
	// holes are the parameters that the coming underscores stand for.
	holes []facts.ExprID
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b}
	if !root.Has("package_clause") {
		x.openPackage("")
	}
	x.pkgScope = x.Scope
	x.statements(root)
}

// openPackage makes the members of a package visible, behind what the file declares and imports.
func (x *extractor) openPackage(name string) {
	x.Push(facts.Block)
	x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{}).Value = x.Module(name, 0)
	x.Push(facts.Block)
	x.pkg, x.pkgScope = name, x.Scope
}

func (x *extractor) packageClause(n syntax.Node) {
	body, name := n.Child("body"), x.pkg
	pkg, pkgScope, scope := x.pkg, x.pkgScope, x.Scope
	for part := range n.Child("name").Parts() {
		text, _ := nominal.Spelled(part)
		if name = nominal.Qualify(name, text); body.Exists() {
			d := x.DeclareAs(facts.Namespace, text, facts.Span{})
			d.Space, d.Flags = facts.Modules, facts.Exported
			x.list(d, n, body.Start(), body)
			x.Enter(d, facts.Block)
		}
	}
	if x.openPackage(name); !body.Exists() {
		x.Package = name
		return
	}
	x.statements(body)
	x.pkg, x.pkgScope, x.Scope = pkg, pkgScope, scope
}

func (x *extractor) name(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	name, at := nominal.Spelled(n)
	if name == "" || name == "_" {
		return 0
	}
	return x.NameAt(name, at.Start, role, space)
}

func (x *extractor) member(receiver facts.ExprID, n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	name, at := nominal.Spelled(n)
	if name == "" {
		return 0
	}
	return x.MemberAt(receiver, name, at.Start, role, space)
}

// importDeclaration reads an import or an export, which may hold several paths.
func (x *extractor) importDeclaration(n syntax.Node) {
	var path []syntax.Node
	for part := range n.Parts() {
		path = append(path, part)
		if part.Next().Kind() != "." {
			x.importPath(n, path)
			path = nil
		}
	}
}

func (x *extractor) importPath(statement syntax.Node, path []syntax.Node) {
	var owner facts.ExprID
	var names []string
	last := path[len(path)-1]
	for i, part := range path[:len(path)-1] {
		if names = append(names, part.Text()); i > 0 {
			owner = x.member(owner, part, facts.AsImport, facts.Values)
		} else if owner = x.operand(part); part.Kind() == "identifier" && !part.Is("this") {
			x.Expr(owner).Role = facts.AsImport
		}
	}
	selectors := []syntax.Node{last}
	if last.Kind() == "namespace_selectors" {
		selectors = slices.Collect(last.Parts())
	}
	left := []facts.ExprID{owner} // what a wildcard takes from, and the names that it does not take
	for _, selector := range selectors {
		taken, specifier := owner, strings.Join(names, ".")
		switch name := selector.Child("name"); {
		case selector.Is("_"), selector.Is("*"):
			x.wildcard(statement, left, selector.End())
		case selector.Is("given"):
		case selector.Previous().Kind() == "given":
			x.typ(selector)
		case name.Exists():
			taken, specifier = x.importName(statement, owner, name, selector.Child("alias")), nominal.Qualify(specifier, name.Text())
			left = append(left, x.Literal(except+name.Text()))
		default:
			taken, specifier = x.importName(statement, owner, selector, selector), nominal.Qualify(specifier, selector.Text())
		}
		d := x.DeclareAs(facts.Import, "", facts.Span{})
		d.Value = taken
		x.Imported(d, specifier, statement, selector)
	}
}

// imported declares a name that is visible from an offset on, or if it is exported, a member.
func (x *extractor) imported(statement syntax.Node, name string, at facts.Span, from uint32) *facts.Draft {
	d := x.DeclareAs(facts.Import, name, at)
	if statement.Kind() == "export_declaration" && name != facts.Wildcard {
		d.Flags = facts.Exported
		return d
	}
	if d.Visible = from; x.isInClass() {
		d.Scope = x.ScopeAt(x.Scope).Parent
	}
	return d
}

func (x *extractor) wildcard(statement syntax.Node, left []facts.ExprID, from uint32) {
	source := left[0]
	if len(left) > 1 {
		source = x.Literal(except, left...)
	}
	x.imported(statement, facts.Wildcard, facts.Span{}, from).Value = source
}

// importName binds alias to both the type and the value of a name, and returns the use of that name.
func (x *extractor) importName(statement syntax.Node, owner facts.ExprID, name, alias syntax.Node) facts.ExprID {
	take := func(role facts.Role, space facts.Space) facts.ExprID {
		if owner == 0 {
			return x.name(name, role, space)
		}
		return x.member(owner, name, role, space)
	}
	if text, at := nominal.Spelled(alias); text != "_" {
		for _, space := range []facts.Space{facts.Types, facts.Values} {
			d := x.imported(statement, text, at, alias.End())
			d.Space, d.Value = space, take(facts.Hidden, space)
		}
	}
	return take(facts.AsImport, facts.Types|facts.Values)
}
