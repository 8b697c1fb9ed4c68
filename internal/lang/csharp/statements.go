package csharp

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) statements(parent syntax.Node) {
	for n := range parent.Parts() {
		x.statement(n)
	}
}

// declaration reads n and returns true if it declares a namespace, a type or a member.
func (x *extractor) declaration(n syntax.Node) bool {
	switch n.Kind() {
	case "using_directive":
		x.using(n)
	case "namespace_declaration", "file_scoped_namespace_declaration":
		x.namespace(n)
	case "class_declaration", "struct_declaration", "interface_declaration", "enum_declaration", "record_declaration", "delegate_declaration":
		x.typeDeclaration(n)
	case "method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration",
		"conversion_operator_declaration", "local_function_statement":
		x.method(n)
	case "property_declaration", "indexer_declaration", "event_declaration":
		x.property(n)
	case "accessor_declaration":
		x.accessor(n)
	case "field_declaration", "event_field_declaration":
		x.fields(n)
	case "enum_member_declaration":
		x.enumMember(n)
	case "extension_declaration":
		x.extension(n)
	default:
		return false
	}
	return true
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "extern_alias_directive", "modifier":
	case "ERROR":
		x.salvageTypes(n)
		x.statements(n)
	case "global_statement":
		x.topLevel(n.Part(0))
	case "preproc_if":
		x.branches(n, x.branchItem)
	case "variable_declaration":
		x.variables(n)
	case "block", "for_statement", "while_statement", "do_statement", "using_statement", "fixed_statement", "catch_clause":
		x.Push(facts.Block)
		x.statements(n)
		x.Pop()
	case "if_statement":
		x.ifStatement(n)
	case "foreach_statement":
		x.foreach(n)
	case "switch_statement":
		x.switchStatement(n)
	case "catch_declaration":
		x.local(n.Child("name"), x.typ(n.Child("type"), facts.AsType), 0)
	case "labeled_statement":
		x.statement(n.Part(1))
	case "goto_statement":
		if n.Has("case") {
			x.statements(n)
		}
	case "return_statement", "arrow_expression_clause", "yield_statement":
		x.returning(n)
	default:
		if !x.declaration(n) {
			x.expression(n)
		}
	}
}

// topLevel reads a statement of the program that a file without a class is.
func (x *extractor) topLevel(n syntax.Node) {
	outer := x.Scope
	if x.script == 0 {
		x.Enter(x.DeclareAs(facts.Function, "", facts.Span{}), facts.Block)
		x.script = x.Scope
	}
	x.Scope = x.script
	x.statement(n)
	x.Scope = outer
}

// branches calls read on what each branch of an #if holds.
func (x *extractor) branches(n syntax.Node, read func(syntax.Node)) {
	outer := x.branch
	for x.branch |= conditional; n.Exists(); x.branch |= alternative {
		for part := range n.Parts() {
			if part.Field() != "condition" && part.Field() != "alternative" {
				read(part)
			}
		}
		n = n.Child("alternative")
	}
	x.branch = outer
}

func (x *extractor) branchItem(n syntax.Node) {
	isStatement := n.Kind() == "block" || strings.HasSuffix(n.Kind(), "statement")
	if isStatement && x.class == nil && !x.InFunction() {
		x.topLevel(n)
	} else {
		x.statement(n)
	}
}

// ifStatement leaves what its condition declares to the block around it.
func (x *extractor) ifStatement(n syntax.Node) {
	for part := range n.Parts() {
		if part.Field() == "condition" {
			x.expression(part)
			continue
		}
		x.Push(facts.Block)
		x.statement(part)
		x.Pop()
	}
}

func (x *extractor) foreach(n syntax.Node) {
	x.Push(facts.Block)
	each := x.Operator(element, x.expression(n.Child("right")))
	x.Push(facts.Block)
	if typ := n.Child("type"); typ.Exists() {
		x.designate(n.Child("left"), x.typ(typ, facts.AsType), each)
	} else {
		x.assign(n.Child("left"), each)
	}
	x.statement(n.Child("body"))
	x.Pop()
	x.Pop()
}

// switchStatement gives each label's variables to its section, and the others to all sections.
func (x *extractor) switchStatement(n syntax.Node) {
	subject := x.expression(n.Child("value"))
	x.Push(facts.Block)
	shared := x.Scope
	for section := range n.Child("body").Parts() {
		x.Push(facts.Block)
		for part := range section.Parts() {
			switch {
			case part.Previous().Kind() == "case":
				x.pattern(part, subject)
			case part.Kind() == "local_declaration_statement":
				for _, d := range x.variables(part.ChildOfKind("variable_declaration")) {
					d.Scope = shared
				}
			default:
				x.statement(part)
			}
		}
		x.Pop()
	}
	x.Pop()
}

func (x *extractor) returning(n syntax.Node) {
	if !n.Part(0).Exists() {
		return
	}
	value := x.expression(n.Part(0))
	if n.Kind() != "yield_statement" {
		x.returned(value)
	} else if x.function != nil {
		x.expect(value, x.TypeOf(x.Operator(element, x.Instance(x.function.Type))))
	}
}

func (x *extractor) returned(value facts.ExprID) {
	switch {
	case x.function == nil:
	case x.function.Kind == facts.Function && x.function.Name == "":
		x.results = append(x.results, value)
	case x.function.Flags.Has(facts.Async):
		x.expect(value, x.TypeOf(x.Operator(await, x.Instance(x.function.Type))))
	default:
		x.expect(value, x.function.Type)
	}
}

// expect notes the type wanted of a value, if that decides what it is.
func (x *extractor) expect(value, want facts.ExprID) {
	if op := x.Expr(value).Op; op == facts.OpDecl || op == facts.OpEither || op == facts.OpOperator && x.NameOf(value) == targeted {
		x.Expect(value, want)
	}
}

// variables reads a declaration of locals, and returns those that have a plain name.
func (x *extractor) variables(n syntax.Node) (declared []*facts.Draft) {
	typ := x.typ(n.Child("type"), facts.AsType)
	for declarator := range n.Parts() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		value := x.initial(initialValue(declarator), typ)
		if d := x.local(declarator.Child("name"), typ, value); d != nil {
			declared = append(declared, d)
		}
		x.designate(declarator.ChildOfKind("tuple_pattern"), 0, value)
	}
	return declared
}

// local declares a variable, which is in scope in its whole block. It returns nil for a discard.
func (x *extractor) local(name syntax.Node, typ, value facts.ExprID) *facts.Draft {
	if name.Start() == name.End() || name.Is("_") {
		return nil
	}
	d := x.bind(facts.Variable, name, facts.Values)
	d.Type, d.Value = typ, value
	return d
}

// designate declares a name, or the names in brackets that take value apart.
func (x *extractor) designate(n syntax.Node, typ, value facts.ExprID) {
	if n.Kind() == "identifier" {
		x.local(n, typ, value)
		return
	}
	position := 0
	for part := range n.Parts() {
		x.designate(part, 0, x.item(value, position))
		position++
	}
}

func (x *extractor) item(whole facts.ExprID, position int) facts.ExprID {
	const widest = 16
	if position > widest {
		return 0
	}
	return x.Operator(item, whole, make([]facts.ExprID, position)...)
}
