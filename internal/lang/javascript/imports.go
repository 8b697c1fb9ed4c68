package javascript

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// source is a module that a statement names.
type source struct {
	module    facts.ExprID
	specifier string
	statement syntax.Node
}

func (x *extractor) source(str, statement syntax.Node) source {
	specifier := content(str).Text()
	x.Mention(moduleMention(specifier))
	return source{x.Module(specifier, str.Start()), specifier, statement}
}

// imported makes d, which item declares, another name for value.
func (x *extractor) imported(d *facts.Draft, value facts.ExprID, from source, item syntax.Node) {
	d.Value = value
	x.Imported(d, from.specifier, from.statement, item)
}

// defaultOf adds the default export of a module, or all that it gives "require".
func (x *extractor) defaultOf(from source, space facts.Space) facts.ExprID {
	return x.MemberAt(from.module, defaultExport, from.statement.Start(), facts.Hidden, space)
}

// exportedName adds the use of a module's export that an import or export names.
func (x *extractor) exportedName(from source, name syntax.Node) facts.ExprID {
	if name.Is(defaultExport) {
		return x.defaultOf(from, 0)
	}
	return x.Member(from.module, unquoted(name), facts.AsImport, 0)
}

func unquoted(name syntax.Node) syntax.Node {
	if name.Kind() == "string" {
		return content(name)
	}
	return name
}

// publicName returns the name that an import or export specifier introduces.
func publicName(specifier syntax.Node) syntax.Node {
	if alias := specifier.Child("alias"); alias.Exists() {
		return unquoted(alias)
	}
	return unquoted(specifier.Child("name"))
}

func (x *extractor) importStatement(n syntax.Node) {
	x.isModule = x.isModule || x.Scope == facts.FileScope
	if clause := n.ChildOfKind("import_require_clause"); clause.Exists() {
		from := x.source(clause.Child("source"), n)
		x.imported(x.declare(facts.Import, clause.Part(0), 0), x.defaultOf(from, required), from, clause)
		return
	}
	from, before := x.source(n.Child("source"), n), len(x.values)
	for item := range n.ChildOfKind("import_clause").Parts() {
		switch item.Kind() {
		case "identifier":
			x.imported(x.declare(facts.Import, item, 0), x.defaultOf(from, 0), from, item)
		case "namespace_import":
			x.imported(x.declare(facts.Import, item.Part(0), 0), from.module, from, item)
		case "named_imports":
			for specifier := range item.Parts() {
				x.imported(x.declare(facts.Import, publicName(specifier), 0), x.exportedName(from, specifier.Child("name")), from, specifier)
			}
		}
	}
	if len(x.values) == before {
		x.imported(x.nameless(facts.Import), from.module, from, n)
	}
}

// exportAs makes value an export of the current module or namespace.
func (x *extractor) exportAs(name string, at facts.Span, value facts.ExprID) (d *facts.Draft) {
	scope := exportScope
	if x.Owner().Kind.IsContainer() {
		x.Push(facts.Members)
		scope = x.Scope
		x.Pop()
	}
	x.in(scope, func() { d = x.DeclareAs(facts.Import, name, at) })
	d.Flags, d.Value = facts.Exported|ownName, value
	return d
}

func (x *extractor) exportStatement(n syntax.Node) {
	x.isModule = x.isModule || x.Scope == facts.FileScope
	x.decorators(n)
	switch {
	case n.Child("declaration").Exists():
		x.statement(n.Child("declaration"))
	case n.Child("source").Exists():
		x.reexport(n, x.source(n.Child("source"), n))
	case n.Has("export_clause"):
		for specifier := range n.ChildOfKind("export_clause").Parts() {
			name := publicName(specifier)
			x.exportAs(name.Text(), facts.SpanOf(name), x.exportedLocal(specifier.Child("name")))
		}
	case n.Has("namespace"): // "export as namespace" names the module for scripts
	case n.Has("="):
		x.exportDefault(n, n.Part(0)).Flags |= wholeModule
	case n.Child("value").Exists():
		x.exportDefault(n, n.Child("value"))
	default:
		x.statements(n)
	}
}

// exportedLocal adds the use of a name or path that is being exported.
func (x *extractor) exportedLocal(n syntax.Node) facts.ExprID {
	if n.Kind() == "member_expression" {
		return x.callee(n)
	}
	x.exported[n.Text()] = true
	return x.Name(n, facts.AsValue, 0)
}

func (x *extractor) reexport(n syntax.Node, from source) {
	add := func(name, item syntax.Node, value facts.ExprID) {
		x.imported(x.exportAs(name.Text(), facts.SpanOf(name), 0), value, from, item)
	}
	if all := n.ChildOfKind("namespace_export"); all.Exists() {
		add(unquoted(all.LastChild()), all, from.module)
	} else if n.Has("*") {
		x.imported(x.exportAs(facts.Wildcard, facts.Span{}, 0), from.module, from, n)
	}
	for specifier := range n.ChildOfKind("export_clause").Parts() {
		add(publicName(specifier), specifier, x.exportedName(from, specifier.Child("name")))
	}
}

// exportDefault reads the value that a statement makes the default export.
func (x *extractor) exportDefault(statement, value syntax.Node) *facts.Draft {
	if value = unparenthesized(value); value.Kind() == "identifier" {
		return x.exportAs(defaultExport, facts.Span{}, x.exportedLocal(value))
	}
	var d *facts.Draft
	x.block(func() {
		if name := value.Child("name"); name.Exists() && (isFunction(value) || value.Kind() == "class") {
			d = x.declare(kindOf(value, facts.Constant), name, 0)
		} else {
			d = x.DeclareAs(kindOf(value, facts.Constant), defaultExport, facts.Span{Start: statement.Start(), End: statement.Start()})
		}
		d.Flags |= facts.Exported
		x.define(d, statement, value, x.constructorReceiver(d))
	})
	return x.exportAs(defaultExport, facts.Span{}, x.Refer(d))
}

// kindOf returns the kind of a name that is given value.
func kindOf(value syntax.Node, data facts.Kind) facts.Kind {
	switch {
	case isFunction(value) && data == facts.Field:
		return facts.Method
	case isFunction(value):
		return facts.Function
	case value.Kind() == "class":
		return facts.Class
	}
	return data
}

// define lists d, whose kind is from [kindOf], and reads the value that it is given.
func (x *extractor) define(d *facts.Draft, whole, value syntax.Node, self receiver) {
	switch {
	case d.Kind.IsCallable():
		x.list(d, whole, value.Child("body"))
		x.function(d, value, self)
	case d.Kind == facts.Class:
		x.list(d, whole, value.Child("body"))
		x.class(d, value)
	default:
		x.list(d, whole, value)
		x.initialise(d, x.documentedType(whole, value), value)
	}
}

// importType reads an import("…") in a type, which a workaround has made one name.
func (x *extractor) importType(name syntax.Node) facts.ExprID {
	const opening, closing = `import("`, `")`
	text := name.Text()
	specifier := text[len(opening) : len(text)-len(closing)]
	from := source{x.Module(specifier, name.Start()+uint32(len(opening))-1), specifier, name}
	x.imported(x.nameless(facts.Import), from.module, from, name)
	return from.module
}

// importedModule reads import("…"), and returns the module.
func (x *extractor) importedModule(call syntax.Node) facts.ExprID {
	specifier := call.Child("arguments").Part(0)
	if !content(specifier).Exists() {
		x.statements(call.Child("arguments"))
		return x.Operator(computedModule, 0)
	}
	from := x.source(specifier, call)
	x.imported(x.nameless(facts.Import), from.module, from, call)
	return from.module
}
