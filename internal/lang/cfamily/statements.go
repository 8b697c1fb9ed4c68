package cfamily

import (
	"strconv"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) statements(parent syntax.Node) {
	for n := range parent.Parts() {
		x.statement(n)
	}
}

func (x *extractor) statement(n syntax.Node) {
	if scope, right := x.Scope, x.rightScope(n); right != scope {
		x.Scope = right
		defer func() { x.Scope = scope }()
	}
	if n.Kind() == "compound_statement" && !x.InFunction() {
		if header := x.regionBefore(n.Start(), headerRegion); header >= 0 {
			x.macroBlock(header, n)
			return
		}
	}
	x.flush(n.Start())
	x.plainStatement(n)
}

// plainStatement reads a statement once its scope and the macros before it are settled.
func (x *extractor) plainStatement(n syntax.Node) {
	switch n.Kind() {
	case "function_definition":
		if d := readDeclarator(n.Child("declarator")); d.function().Exists() && d.name.Exists() {
			x.function(n, d, &sharedType{typ: n.Child("type")})
		} else {
			x.misreadDefinition(n)
		}
	case "declaration", "field_declaration":
		x.declaration(n)
	case "type_definition":
		x.typedef(n)
	case "alias_declaration", "concept_definition":
		x.alias(n)
	case "class_specifier", "struct_specifier", "union_specifier", "enum_specifier":
		x.bareType(n, n)
	case "namespace_definition":
		x.namespace(n)
	case "namespace_alias_definition":
		x.namespaceAlias(n)
	case "using_declaration":
		x.using(n)
	case "access_specifier":
		x.access = n.Text()
	case "template_declaration":
		for part := range n.Parts() {
			if part.Field() == "" && part.Kind() != "requires_clause" {
				x.statement(part)
			}
		}
	case "field_initializer":
		x.fieldInitializer(n)
	case "ERROR":
		x.salvage(n)
	default:
		x.controlStatement(n)
	}
}

func (x *extractor) controlStatement(n syntax.Node) {
	switch n.Kind() {
	case "compound_statement", "if_statement", "for_statement", "while_statement", "switch_statement":
		x.Push(facts.Block)
		x.statements(n)
		x.leave(n.End())
	case "for_range_loop":
		x.rangeLoop(n)
	case "catch_clause":
		x.Push(facts.Block)
		for parameter := range n.Child("parameters").Parts() {
			x.parameter(facts.Variable, parameter)
		}
		x.statement(n.Child("body"))
		x.Pop()
	case "return_statement":
		x.returned(n)
	case "expression_statement", "case_statement", "labeled_statement", "else_clause", "do_statement", "try_statement", "condition_clause",
		"init_statement", "attributed_statement", "linkage_specification", "declaration_list", "friend_declaration", "field_initializer_list",
		"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef":
		x.statements(n)
	default:
		x.expression(n)
	}
}

func (x *extractor) returned(n syntax.Node) {
	function := x.Owner()
	for part := range n.Parts() {
		if part.Kind() == "initializer_list" {
			x.elements(part, x.Instance(function.Type))
		} else if value := x.expression(part); function.Kind.IsCallable() && function.Type == 0 && function.Value == 0 {
			function.Value = value
		}
	}
}

func (x *extractor) rangeLoop(n syntax.Node) {
	x.Push(facts.Block)
	x.statements(n.Child("initializer"))
	declarator, body := readDeclarator(n.Child("declarator")), n.Child("body")
	typ := x.derive(x.typeSpecifier(n.Child("type")), declarator.layers)
	item := x.Operator(eachOf, x.expression(n.Child("right")))
	if name := declarator.name; name.Kind() == "structured_binding_declarator" {
		x.bindParts(name, item, n.Child("right").End())
	} else {
		d := x.declare(facts.Variable, name.Text(), facts.SpanOf(name), facts.Values)
		d.Type, d.Value, d.Visible = typ, item, n.Child("right").End()
		if specifiersOf(n).constant {
			d.Flags |= readOnly
		}
	}
	x.strays(n)
	x.statement(body)
	x.leave(n.End())
}

// bindParts declares the names of a structured binding.
func (x *extractor) bindParts(names syntax.Node, whole facts.ExprID, visible uint32) {
	position := 0
	for name := range names.Parts() {
		d := x.declare(facts.Variable, name.Text(), facts.SpanOf(name), facts.Values)
		d.Value, d.Visible = x.part(whole, position), visible
		position++
	}
}

func (x *extractor) part(whole facts.ExprID, position int) facts.ExprID {
	return x.Operator(partOf, whole, x.Literal(strconv.Itoa(position)))
}
