package cfamily

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) namespace(n syntax.Node) {
	outer, body, whole := x.Scope, n.Child("body"), x.wholeOf(n)
	names := namespaceNames(n.Child("name"))
	if len(names) == 0 {
		names = []syntax.Node{{}}
	}
	for _, name := range names {
		d := x.declare(facts.Namespace, name.Text(), facts.SpanOf(name), facts.Modules)
		x.namespaces[d.Name] = true
		if d.Name == "" {
			d.Flags |= transparent | internal
		} else if n.Has("inline") || name.Previous().Kind() == "inline" {
			d.Flags |= transparent
		}
		x.list(d, whole, x.Signature(whole.Start, body.Start()), facts.SpanOf(body))
		x.Enter(d, facts.Members)
		x.opens(d, body.Start())
	}
	x.statements(body)
	x.flush(n.End())
	x.Scope = outer
}

func namespaceNames(n syntax.Node) (names []syntax.Node) {
	n.Walk(func(part syntax.Node) bool {
		if part.Kind() == "namespace_identifier" {
			names = append(names, part)
		}
		return true
	})
	return names
}

func (x *extractor) namespaceAlias(n syntax.Node) {
	var target facts.ExprID
	for _, name := range namespaceNames(n.Part(1)) {
		target = x.scoped(target, name, facts.AsImport, scopeName)
	}
	d := x.declare(facts.Import, n.Child("name").Text(), facts.SpanOf(n.Child("name")), facts.Modules)
	d.Value, d.Visible = target, n.End()
}

func (x *extractor) using(n syntax.Node) {
	path := n.Part(0)
	name, space := plainName(path).Text(), x.bare
	if n.Has("namespace") || n.Has("enum") {
		name, space = usingDirective, scopeName
	}
	target := x.name(path, facts.AsImport, space)
	d := x.declare(facts.Import, name, facts.Span{}, 0)
	d.Value, d.Visible = target, n.End()
	if x.inClass() && x.NameOf(x.named(x.Expr(target).X)) == name {
		d.Name, d.Value = inheritedConstructors, x.Expr(target).X
	}
}

// inheritedConstructors names the import that "using Base::Base" declares.
const inheritedConstructors = "using constructors"
