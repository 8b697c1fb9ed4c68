package java

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	// class and function are the innermost ones around the node at hand, or nil.
	class, function *facts.Draft
	// results are what the innermost lambda returns, and yields what the innermost switch does.
	results, yields []facts.ExprID
}

// extract nests the file's scopes as Java ranks names: its own types and single
// imports, then its package, then imports on demand.
func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b}
	if clause := root.ChildOfKind("package_declaration"); clause.Exists() {
		b.Package = dottedName(clause.LastChild().Previous())
	}
	b.Push(facts.Block)
	b.DeclareAs(facts.Import, facts.Wildcard, facts.Span{}).Value = b.Module(b.Package, 0)
	x.statements(root)
}

func dottedName(n syntax.Node) string { return strings.Join(strings.Fields(n.Text()), "") }

func (x *extractor) importDeclaration(n syntax.Node) {
	name, static, onDemand := n.Part(0), n.Has("static"), n.Has("asterisk")
	if strings.HasPrefix(n.Text(), "import module ") {
		return // it names a module, and which packages that exports is not followed
	}
	space := facts.Types
	if static {
		space = 0
	}
	var d *facts.Draft
	if onDemand {
		d = x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{})
		d.Scope, d.Value = facts.FileScope, x.importPath(name, facts.Types|facts.Modules)
	} else {
		d = x.Declare(facts.Import, name.Child("name"))
		d.Value = x.importPath(name, space)
	}
	d.Space = space
	x.Imported(d, dottedName(name), n, n)
}

func (x *extractor) importPath(n syntax.Node, space facts.Space) facts.ExprID {
	if n.Kind() != "scoped_identifier" {
		return x.Member(x.Module("", n.Start()), n, facts.AsImport, space)
	}
	return x.Member(x.importPath(n.Child("scope"), facts.Types|facts.Modules), n.Child("name"), facts.AsImport, space)
}

// declare binds the name of the declaration n, and reads its modifiers.
func (x *extractor) declare(kind facts.Kind, n, name syntax.Node, space facts.Space) *facts.Draft {
	d, owner := x.Declare(kind, name), x.Owner()
	d.Space = space
	if owner.Kind == facts.Interface {
		d.Flags = facts.Exported
	}
	for modifier := range n.ChildOfKind("modifiers").Children() {
		switch modifier.Kind() {
		case "public", "protected":
			d.Flags |= facts.Exported
		case "private":
			d.Flags = d.Flags&^facts.Exported | facts.Private
		case "static":
			d.Flags |= facts.Static
		case "abstract":
			d.Flags |= facts.Abstract
		case "annotation", "marker_annotation":
			annotation := modifier.Child("name").Text()
			if kind == facts.Method && (strings.HasSuffix(annotation, "Test") || annotation == "TestFactory") {
				d.Flags |= facts.Test
			}
			if !n.Child("declarator").Exists() || n.Child("declarator") == name.Parent() { // once for "int a, b"
				d.Marks = append(d.Marks, x.annotation(modifier))
			}
		}
	}
	return d
}

// list puts d in the outline. Its signature runs from after the annotations to end.
func (x *extractor) list(d *facts.Draft, n syntax.Node, end uint32, body syntax.Node) *facts.Symbol {
	whole, doc := x.Documented(n, nil)
	first := n.FirstChild()
	if first.Kind() == "modifiers" {
		modifier := first.FirstChild()
		for modifier.IsNamed() {
			modifier = modifier.Next()
		}
		if first = first.Next(); modifier.Exists() {
			first = modifier
		}
	}
	for first.IsExtra() {
		first = first.Next()
	}
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = strings.TrimSuffix(x.Signature(first.Start(), end), ";"), doc, facts.SpanOf(body)
	return s
}

// headerEnd returns where the body of a declaration starts, or else its end.
func headerEnd(n syntax.Node) uint32 {
	if body := n.Child("body"); body.Exists() {
		return body.Start()
	}
	return n.End()
}

var typeKinds = map[string]facts.Kind{
	"class_declaration": facts.Class, "record_declaration": facts.Class, "enum_declaration": facts.Enum,
	"interface_declaration": facts.Interface, "annotation_type_declaration": facts.Interface,
}

func (x *extractor) typeDeclaration(n syntax.Node) {
	d := x.declare(typeKinds[n.Kind()], n, n.Child("name"), facts.Types)
	x.list(d, n, headerEnd(n), n.Child("body"))
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	if d.Kind == facts.Enum {
		d.Bases = append(d.Bases, x.Shape("Enum", x.Refer(d)))
	}
	for clause := range n.Parts() {
		switch clause.Kind() {
		case "superclass":
			d.Bases = append(d.Bases, x.typ(clause.LastChild(), facts.AsBase))
		case "super_interfaces", "extends_interfaces":
			for base := range clause.Part(0).Parts() {
				d.Bases = append(d.Bases, x.typ(base, facts.AsBase))
			}
		case "permits":
			x.types(clause.Part(0))
		}
	}
	x.classBody(d, n.Child("body"), n.Child("parameters"))
	x.Pop()
}

// classBody reads the members of d, with the components if it is a record.
func (x *extractor) classBody(d *facts.Draft, body, components syntax.Node) {
	class, function := x.class, x.function
	x.class, x.function = d, nil
	x.Enter(d, facts.Members)
	x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{}).Value = x.Instance(x.Self(d))
	for n := range components.Parts() {
		name, typ := x.parameterParts(n)
		if n.Kind() == "spread_parameter" {
			typ = x.Shape(array, typ)
		}
		field := x.declare(facts.Field, n, name, facts.Values|facts.Functions) // and its accessor
		field.Type, field.Flags = typ, facts.Exported
		x.list(field, n, n.End(), syntax.Node{})
	}
	x.statements(body)
	x.Pop()
	x.class, x.function = class, function
}

// anonymousClass returns a value of a class without a name that extends base.
func (x *extractor) anonymousClass(base facts.ExprID, body syntax.Node) facts.ExprID {
	d := x.DeclareAs(facts.Class, "", facts.Span{Start: body.Start()})
	d.Bases = []facts.ExprID{base}
	x.classBody(d, body, syntax.Node{})
	return x.Instance(x.Refer(d))
}

func (x *extractor) enumConstant(n syntax.Node) {
	enum := x.Owner()
	d := x.declare(facts.Variant, n, n.Child("name"), facts.Values)
	d.Flags |= facts.Static | facts.Exported
	x.list(d, n, headerEnd(n), n.Child("arguments"))
	x.New(x.Refer(enum), x.expressions(n.Child("arguments"))...)
	if body := n.Child("body"); body.Exists() {
		x.Enter(d, facts.Block)
		x.anonymousClass(x.Refer(enum), body)
		x.Pop()
	}
}

func (x *extractor) typeParameters(n syntax.Node) {
	for parameter := range n.ChildOfKind("type_parameters").Parts() {
		d := x.Declare(facts.TypeParameter, parameter.ChildOfKind("type_identifier"))
		d.Space, d.Bases = facts.Types, x.types(parameter.ChildOfKind("type_bound"))
	}
}

func (x *extractor) method(n syntax.Node) {
	kind, space := facts.Method, facts.Functions
	if strings.HasSuffix(n.Kind(), "constructor_declaration") {
		kind, space = facts.Constructor, constructors
	}
	d, body, parameters := x.declare(kind, n, n.Child("name"), space), n.Child("body"), n.Child("parameters")
	if x.Owner().Kind == facts.Interface && !body.Exists() {
		d.Flags |= facts.Abstract
	}
	if n.Kind() == "compact_constructor_declaration" {
		parameters = n.Parent().Parent().Child("parameters")
	}
	x.list(d, n, headerEnd(n), body).Overload = overloadOf(parameters)
	if kind == facts.Method && strings.HasPrefix(d.Name, "test") && d.Listed.Overload == "()" && strings.Contains(x.Owner().Name, "Test") {
		d.Flags |= facts.Test
	}
	outer := x.function
	x.function = d
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	d.Type = x.dimensions(x.typ(n.Child("type"), facts.AsType), n.Child("dimensions"))
	if n.Kind() == "compact_constructor_declaration" {
		for component := range parameters.Parts() {
			// Inside, the names stand for the components.
			x.DeclareAs(facts.Parameter, "", facts.Span{}).Type = x.TypeOf(x.NameAt(component.Child("name").Text(), n.Start(), facts.Hidden, facts.Values))
		}
	} else {
		x.parameters(parameters)
	}
	x.types(n.ChildOfKind("throws"))
	x.expression(n.Child("value"))
	x.statements(body)
	x.Pop()
	x.function = outer
}

// overloadOf spells the types of parameters without their arguments or qualifiers.
func overloadOf(parameters syntax.Node) string {
	var types []string
	for parameter := range parameters.Parts() {
		typ, suffix := parameter.Child("type"), parameter.Child("dimensions").Text()
		switch parameter.Kind() {
		case "receiver_parameter":
			continue
		case "spread_parameter":
			typ, suffix = spreadType(parameter), "..."
		}
		types = append(types, strings.Join(strings.Fields(erasedName(typ)+suffix), ""))
	}
	return "(" + strings.Join(types, ",") + ")"
}

func erasedName(typ syntax.Node) string {
	switch typ.Kind() {
	case "generic_type":
		return erasedName(typ.Part(0))
	case "array_type":
		return erasedName(typ.Child("element")) + typ.Child("dimensions").Text()
	case "annotated_type":
		return erasedName(typ.LastChild())
	}
	return typ.Text()
}

func spreadType(parameter syntax.Node) syntax.Node {
	if first := parameter.Part(0); first.Kind() != "modifiers" {
		return first
	}
	return parameter.Part(1)
}

// parameterParts reads the type of a parameter, which for "T... name" is T.
func (x *extractor) parameterParts(n syntax.Node) (name syntax.Node, typ facts.ExprID) {
	switch n.Kind() {
	case "identifier":
		return n, 0
	case "spread_parameter":
		return n.ChildOfKind("variable_declarator").Child("name"), x.typ(spreadType(n), facts.AsType)
	}
	return n.Child("name"), x.dimensions(x.typ(n.Child("type"), facts.AsType), n.Child("dimensions"))
}

func (x *extractor) parameters(list syntax.Node) {
	for n := range list.Parts() {
		if n.Kind() == "receiver_parameter" || n.IsError() {
			x.statements(n)
		} else {
			x.parameter(n)
		}
	}
}

func (x *extractor) parameter(n syntax.Node) {
	name, typ := x.parameterParts(n)
	d := x.declare(facts.Parameter, n, name, facts.Values)
	if d.Type = typ; n.Kind() == "spread_parameter" {
		d.Flags |= facts.Variadic
	}
}

// variables reads a declaration of fields or of locals.
func (x *extractor) variables(n syntax.Node) {
	typ, modifiers := x.typ(n.Child("type"), facts.AsType), n.ChildOfKind("modifiers")
	kind := facts.Variable
	switch {
	case n.Kind() == "constant_declaration" || modifiers.Has("static") && modifiers.Has("final"):
		kind = facts.Constant
	case x.ScopeAt(x.Scope).Kind == facts.Members:
		kind = facts.Field
	}
	for declarator := range n.ChildrenIn("declarator") {
		d, value := x.declare(kind, n, declarator.Child("name"), facts.Values), declarator.Child("value")
		if kind == facts.Variable {
			d.Visible = d.At
		} else if end := n.End(); end-n.Start() > 200 && value.Exists() {
			x.list(d, n, declarator.Child("name").End(), value)
		} else {
			x.list(d, n, end, value)
		}
		if kind == facts.Constant {
			d.Flags |= facts.Static
		}
		d.Type = x.dimensions(typ, declarator.Child("dimensions"))
		d.Value = x.expression(value)
	}
}

// local declares a variable that a loop, a clause or a pattern brings in.
func (x *extractor) local(n, name syntax.Node, typ, value facts.ExprID) {
	d := x.declare(facts.Variable, n, name, facts.Values)
	d.Type, d.Value, d.Visible = x.dimensions(typ, n.Child("dimensions")), value, name.End()
}
