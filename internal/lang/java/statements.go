package java

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) statements(parent syntax.Node) {
	for n := range parent.Parts() {
		x.statement(n)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "package_declaration", "module_declaration", "break_statement", "continue_statement":
	case "import_declaration":
		x.importDeclaration(n)
	case "class_declaration", "record_declaration", "enum_declaration", "interface_declaration", "annotation_type_declaration":
		x.typeDeclaration(n)
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration", "annotation_type_element_declaration":
		x.method(n)
	case "field_declaration", "constant_declaration", "local_variable_declaration":
		x.variables(n)
	case "enum_constant":
		x.enumConstant(n)
	case "if_statement", "while_statement":
		// What a negated pattern binds is in scope after the statement.
		if condition := n.Child("condition").Bytes(); bytes.Contains(condition, []byte("!(")) {
			x.statements(n)
			return
		}
		x.block(n)
	case "block", "static_initializer", "for_statement", "try_with_resources_statement", "catch_clause":
		x.block(n)
	case "enhanced_for_statement":
		over := x.expression(n.Child("value"))
		x.Push(facts.Block)
		x.local(n, n.Child("name"), x.typ(n.Child("type"), facts.AsType), x.Operator(element, over))
		x.statement(n.Child("body"))
		x.Pop()
	case "catch_formal_parameter":
		x.local(n, n.Child("name"), x.Either(x.types(n.ChildOfKind("catch_type"))...), 0)
	case "resource":
		if n.Child("name").Exists() {
			x.local(n, n.Child("name"), x.typ(n.Child("type"), facts.AsType), x.expression(n.Child("value")))
		} else {
			x.statements(n)
		}
	case "labeled_statement":
		x.statement(n.Part(1))
	case "return_statement":
		x.returned(x.expression(n.Part(0)), n.Part(0).Exists())
	case "yield_statement":
		x.yields = append(x.yields, x.expression(n.Part(0)))
	case "explicit_constructor_invocation":
		x.expression(n.Child("object"))
		x.types(n.Child("type_arguments"))
		x.New(x.Name(n.Child("constructor"), facts.AsCall, constructors), x.expressions(n.Child("arguments"))...)
	default:
		x.expression(n)
	}
}

func (x *extractor) block(n syntax.Node) {
	x.Push(facts.Block)
	x.statements(n)
	x.Pop()
}

func (x *extractor) returned(value facts.ExprID, hasValue bool) {
	switch {
	case x.function == nil || !hasValue:
	case x.function.Name == "":
		x.results = append(x.results, value)
	default:
		x.expect(value, x.function.Type)
	}
}

// expect notes the type wanted of a value, if that decides what it is.
func (x *extractor) expect(value, want facts.ExprID) {
	if e := x.Expr(value); e.Op == facts.OpDecl || e.Op == facts.OpEither || e.Space == facts.Functions {
		x.Expect(value, want)
	}
}

func (x *extractor) lambda(n syntax.Node) facts.ExprID {
	d, body := x.DeclareAs(facts.Function, "", facts.Span{}), n.Child("body")
	function, results := x.function, x.results
	x.function, x.results = d, nil
	x.Enter(d, facts.Block)
	if parameters := n.Child("parameters"); parameters.Kind() == "identifier" {
		x.parameter(parameters)
	} else {
		x.parameters(parameters)
	}
	switch body.Kind() {
	case "block":
		if x.statements(body); len(x.results) > 0 {
			d.Flags |= yieldsValue
		} else if body.LastChild().Previous().Kind() != "throw_statement" {
			d.Flags |= yieldsNothing
		}
	case "method_invocation", "object_creation_expression", "assignment_expression", "update_expression":
		x.returned(x.expression(body), true)
	default:
		x.returned(x.expression(body), true)
		d.Flags |= yieldsValue
	}
	x.Pop()
	d.Value = x.Either(x.results...)
	x.function, x.results = function, results
	return x.Refer(d)
}

func (x *extractor) switchExpression(n syntax.Node) facts.ExprID {
	subject, outer := x.expression(n.Child("condition")), x.yields
	x.yields = nil
	x.Push(facts.Block)
	for group := range n.Child("body").Parts() {
		isRule := group.Kind() == "switch_rule"
		if isRule {
			x.Push(facts.Block)
		}
		for part := range group.Parts() {
			switch {
			case part.Kind() == "switch_label":
				x.label(part, subject)
			case part.Kind() == "expression_statement" && isRule:
				x.yields = append(x.yields, x.expression(part.Part(0)))
			default:
				x.statement(part)
			}
		}
		if isRule {
			x.Pop()
		}
	}
	x.Pop()
	result := x.Either(x.yields...)
	x.yields = outer
	return result
}

func (x *extractor) label(n syntax.Node, subject facts.ExprID) {
	for value := range n.Parts() {
		if value.Kind() == "identifier" {
			x.Member(subject, value, facts.AsValue, facts.Values|caseLabel)
		} else {
			x.expression(value)
		}
	}
}
