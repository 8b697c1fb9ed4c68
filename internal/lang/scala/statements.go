package scala

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// statements reads the parts of n, and returns the value of the last.
func (x *extractor) statements(n syntax.Node) (value facts.ExprID) {
	for part := range n.Parts() {
		value = x.statement(part)
	}
	return value
}

func (x *extractor) block(parts []syntax.Node) (value facts.ExprID) {
	x.Push(facts.Block)
	defer x.Pop()
	for i, part := range parts {
		if part.Kind() == "lambda_expression" {
			return x.lambda(part, parts[i+1:])
		}
		value = x.statement(part)
	}
	return value
}

func (x *extractor) statement(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "package_clause":
		if x.Scope == x.pkgScope {
			x.packageClause(n)
		}
	case "import_declaration", "export_declaration":
		x.importDeclaration(n)
	case "class_definition", "trait_definition", "object_definition", "package_object", "enum_definition":
		x.classDefinition(n)
	case "enum_case_definitions":
		x.enumCases(n)
	case "type_definition":
		x.typeDefinition(n)
	case "given_definition":
		x.given(n)
	case "extension_definition":
		x.extensionDefinition(n)
	case "function_definition", "function_declaration":
		x.function(n)
	case "val_definition", "var_definition", "val_declaration", "var_declaration":
		x.values(n)
	case "ERROR":
		x.statements(n)
	case "self_type":
	default:
		return x.apart(n)
	}
	return 0
}

// cases reads the clauses of a match on subject.
func (x *extractor) cases(n syntax.Node, subject facts.ExprID) facts.ExprID {
	var values []facts.ExprID
	for clause := range n.Parts() {
		if clause.Kind() == "case_clause" {
			values = append(values, x.caseClause(clause, subject))
		} else {
			x.statement(clause)
		}
	}
	return x.Either(values...)
}

func (x *extractor) caseClause(n syntax.Node, subject facts.ExprID) facts.ExprID {
	x.Push(facts.Block)
	defer x.Pop()
	x.pattern(n.Child("pattern"), subject, x.local)
	return x.block(slices.DeleteFunc(slices.Collect(n.Parts()), func(part syntax.Node) bool { return part.Field() == "pattern" }))
}

func (x *extractor) local(name syntax.Node) *facts.Draft {
	return x.bind(facts.Variable, name, facts.Values)
}

// comprehension reads a "for", and any cases that its body is matched against.
func (x *extractor) comprehension(n, cases syntax.Node) {
	scope := x.Scope
	for enumerator := range n.ChildOfKind("enumerators").Parts() {
		if !enumerator.Has("<-") && !enumerator.Has("=") {
			x.statements(enumerator)
			continue
		}
		value := x.expression(enumerator.Part(1))
		if enumerator.Has("<-") {
			value = x.Operator(element, value)
		}
		x.Push(facts.Block)
		if name := enumerator.Part(0); name.Kind() == "identifier" {
			x.local(name).Value = value
		} else {
			x.pattern(name, value, x.local)
		}
		x.statements(enumerator.ChildOfKind("guard"))
	}
	if body := n.Child("body"); body.Kind() == "for_expression" {
		x.comprehension(body, cases)
	} else {
		x.cases(cases, x.expression(body))
	}
	x.Scope = scope
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// pattern matches subject against n, and lets declare bind the names in it.
func (x *extractor) pattern(n syntax.Node, subject facts.ExprID, declare func(syntax.Node) *facts.Draft) {
	switch n.Kind() {
	case "identifier":
		if isCapitalised(n.Text()) || slices.Contains(n.Bytes(), '`') {
			x.operand(n)
		} else {
			declare(n).Value = subject
		}
	case "typed_pattern":
		x.pattern(n.Child("pattern"), x.Instance(x.typ(n.Child("type"))), declare)
	case "capture_pattern":
		x.pattern(n.Child("pattern"), subject, declare)
		if inner := n.Child("pattern"); inner.Kind() != "case_class_pattern" || inner.Child("type").Kind() != "type_identifier" {
			subject = 0
		} else {
			subject = x.Operator(extracted, x.name(inner.Child("type"), facts.Hidden, facts.Values))
		}
		if name := n.Child("name"); !name.Is("_") {
			declare(name).Value = subject
		}
	case "case_class_pattern":
		x.extraction(x.stablePath(n.Child("type"), facts.Values), slices.Collect(n.Parts())[1:], subject, declare)
	case "infix_pattern":
		x.extraction(x.operand(n.Child("operator")), []syntax.Node{n.Child("left"), n.Child("right")}, subject, declare)
	case "tuple_pattern":
		for i, item := range slices.Collect(n.Parts()) {
			if n.Has(",") {
				x.pattern(item, x.Nth(subject, i), declare)
			} else {
				x.pattern(item, subject, declare)
			}
		}
	case "named_pattern":
		x.member(0, n.Part(0), facts.AsValue, facts.Values)
		x.pattern(n.Part(1), 0, declare)
	case "alternative_pattern", "repeat_pattern", "named_tuple_pattern", "interpolated_string_expression", "interpolated_string", "interpolation", "block":
		for part := range n.Parts() {
			if part.Field() != "interpolator" {
				x.pattern(part, 0, declare)
			}
		}
	case "given_pattern":
		x.typ(n.Child("type"))
	case "wildcard":
	default:
		x.operand(n)
	}
}

// extraction reads the parts of a pattern that the value id takes apart.
func (x *extractor) extraction(id facts.ExprID, parts []syntax.Node, subject facts.ExprID, declare func(syntax.Node) *facts.Draft) {
	unapply, operands := x.again(id, unapplied), []facts.ExprID{subject}
	for _, part := range parts {
		x.pattern(part, x.Operator(extracted, unapply, operands...), declare)
		operands = append(operands, 0)
	}
}
