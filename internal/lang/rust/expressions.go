package rust

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// statements reads what n holds, and returns the value that it ends with.
func (x *extractor) statements(n syntax.Node) (value facts.ExprID) {
	value = x.Literal(lang.Tuple)
	for part := range n.Parts() {
		switch {
		case part.Kind() == "let_declaration":
			x.let(part)
			value = x.Literal(lang.Tuple)
		case part.Kind() == "expression_statement":
			if value = x.expression(part.Part(0)); part.Has(";") && value != x.Literal(never) {
				value = x.Literal(lang.Tuple)
			}
		case !x.item(part):
			value = x.expression(part)
		}
	}
	return value
}

func (x *extractor) let(n syntax.Node) {
	pattern, typ, value := n.Child("pattern"), x.typ(n.Child("type")), x.expression(n.Child("value"))
	x.expression(n.Child("alternative"))
	if typ != 0 || !n.Child("value").Exists() {
		x.Expect(value, typ)
		value = x.Operator(declared, typ, value)
	}
	if pattern.Kind() == "identifier" && !n.Child("alternative").Exists() {
		d := x.bind(pattern, value, n.End())
		if above := n.Previous(); above.Kind() == "attribute_item" && above.Part(0).Part(0).Is("cfg") {
			d.Flags |= conditional
		}
	} else {
		x.pattern(pattern, value, n.End())
	}
}

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	text := n.Bytes()
	switch kind := n.Kind(); {
	case len(text) == 0:
		return 0
	case kind == "boolean_literal":
		return x.Literal("bool")
	case kind == "char_literal" && text[0] == 'b':
		return x.Literal("u8")
	case kind == "char_literal":
		return x.Literal("char")
	case text[0] == 'b':
		return x.Literal(shared, x.Literal(array, x.Literal("u8")))
	case text[0] > '9' || text[0] == '"':
		return x.Literal(shared, x.Literal("str"))
	}
	// In a hexadecimal number an "f" is a digit.
	if at := bytes.LastIndexAny(text, "iuf"); at > 0 && (text[at] != 'f' || text[1] != 'x') {
		if bytes.HasSuffix(text, []byte("size")) {
			at = len(text) - len("usize")
		}
		if suffix := string(text[at:]); primitives[suffix] {
			return x.Literal(suffix)
		}
	}
	return x.Literal(number)
}

func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "label", "lifetime", "attribute_item", "token_tree":
		return 0
	case "identifier", "self", "scoped_identifier", "generic_function", "metavariable":
		return x.path(n, facts.AsValue, facts.Values)
	case "integer_literal", "float_literal", "string_literal", "raw_string_literal", "char_literal", "boolean_literal":
		return x.literal(n)
	case "field_expression":
		return x.field(x.expression(n.Child("value")), n.Child("field"), facts.AsValue)
	case "call_expression":
		return x.Call(x.callee(n.Child("function")), x.expressions(n.Child("arguments"))...)
	case "macro_invocation":
		return x.macro(n)
	case "struct_expression":
		return x.structLiteral(n)
	case "closure_expression":
		return x.closure(n)
	case "async_block":
		return x.asyncBlock(n)
	case "parenthesized_expression", "unsafe_block", "const_block", "else_clause":
		return x.expression(n.Part(0))
	case "unit_expression", "tuple_expression":
		return x.Literal(lang.Tuple, x.expressions(n)...)
	case "array_expression":
		return x.Literal(array, x.items(x.expressions(n), n.Child("length").Exists()))
	case "reference_expression":
		return x.borrow(n)
	case "try_expression":
		return x.Literal(tried, x.expression(n.Part(0)))
	case "await_expression":
		return x.Literal(awaited, x.expression(n.Part(0)))
	case "type_cast_expression":
		x.expression(n.Child("value"))
		return x.Instance(x.typ(n.Child("type")))
	case "index_expression":
		return x.Operator(indexed, x.expression(n.Part(0)), x.expression(n.Part(1)))
	case "range_expression":
		return x.Literal(standard+"Range", x.items(x.expressions(n), false))
	case "unary_expression", "binary_expression":
		return x.operation(n)
	case "assignment_expression", "compound_assignment_expr":
		x.assignment(n)
		return x.Literal(lang.Tuple)
	}
	return x.control(n)
}

func (x *extractor) asyncBlock(n syntax.Node) facts.ExprID {
	d := x.DeclareAs(facts.Function, "", facts.Span{})
	x.body(d, n.LastChild())
	return x.Literal(deferred, d.Value)
}

func (x *extractor) borrow(n syntax.Node) facts.ExprID {
	if n.Has("raw") {
		return x.Literal(pointer, x.expression(n.Child("value")))
	}
	return x.Literal(referenceName(n), x.expression(n.Child("value")))
}

func (x *extractor) expressions(list syntax.Node) (values []facts.ExprID) {
	for n := range list.Parts() {
		if n.Kind() != "attribute_item" {
			values = append(values, x.expression(n))
		}
	}
	return values
}

// items returns a value that stands for each of a list's; of "[value; length]", the first.
func (x *extractor) items(values []facts.ExprID, repeated bool) facts.ExprID {
	if repeated && len(values) > 0 {
		return values[0]
	}
	return x.Either(values[:min(len(values), 4)]...)
}

func (x *extractor) callee(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "generic_function":
		return x.applied(x.callee(n.Child("function")), n)
	case "parenthesized_expression":
		return x.Operator(declared, 0, x.expression(n)) // a field that holds a function is read, not called
	}
	callee := x.expression(n)
	if n.Kind() == "field_expression" && x.Expr(callee).IsUse() {
		x.Expr(callee).Space = methods
	}
	return callee
}

var operatorTraits = map[string]string{
	"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem", "&": "BitAnd", "|": "BitOr", "^": "BitXor", "<<": "Shl", ">>": "Shr",
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	if n.Kind() == "unary_expression" {
		operand := x.expression(n.Part(0))
		switch n.Bytes()[0] {
		case '*':
			return x.Operator(dereferred, operand)
		case '-':
			return x.Operator(overloaded+"Neg", operand)
		}
		return x.Operator(overloaded+"Not", operand)
	}
	left, right := x.expression(n.Child("left")), x.expression(n.Child("right"))
	if trait := operatorTraits[string(n.Child("operator").Bytes())]; trait != "" {
		return x.Operator(overloaded+trait, left, right)
	}
	return x.Literal("bool")
}

func (x *extractor) assignment(n syntax.Node) {
	place, value := x.expression(n.Child("left")), x.expression(n.Child("right"))
	if target := x.Expr(place); target.IsUse() {
		target.Role = facts.AsWrite
	}
	if n.Kind() == "assignment_expression" {
		x.Expect(value, x.TypeOf(place))
	}
}

func (x *extractor) structLiteral(n syntax.Node) facts.ExprID {
	made := x.path(n.Child("name"), facts.AsType, facts.Types)
	holder := x.Operator(narrowed, 0, made)
	var pairs []facts.ExprID
	for part := range n.Child("body").Parts() {
		name, value := part.Child("field"), part.Child("value")
		switch part.Kind() {
		case "shorthand_field_initializer":
			name, value = part.LastChild(), part.LastChild()
		case "base_field_initializer":
			x.Expect(x.expression(part.Part(0)), made)
			continue
		case "field_initializer":
		default:
			x.expression(part)
			continue
		}
		field, given := x.field(holder, name, facts.AsWrite), x.expression(value)
		x.Expect(given, x.TypeOf(field))
		pairs = append(pairs, field, given)
	}
	return x.Operator(built, holder, pairs...)
}

// closure keeps the expression that stands for it as its one mark.
func (x *extractor) closure(n syntax.Node) facts.ExprID {
	d := x.DeclareAs(facts.Function, "", facts.Span{})
	if n.Has("async") {
		d.Flags |= facts.Async
	}
	x.Enter(d, facts.Block)
	parameters := n.Child("parameters")
	for parameter := range parameters.Children() {
		if parameter.IsNamed() && !parameter.IsExtra() || parameter.Kind() == "_" {
			x.parameter(d, parameter, parameters.End())
		}
	}
	d.Type = x.typ(n.Child("return_type"))
	x.body(d, n.Child("body"))
	x.Pop()
	d.Marks = []facts.ExprID{x.Refer(d)}
	return d.Marks[0]
}

// control reads blocks, branches and loops, and looks into whatever else n is.
func (x *extractor) control(n syntax.Node) (value facts.ExprID) {
	switch n.Kind() {
	case "block":
		x.Push(facts.Block)
		value = x.statements(n)
		x.Pop()
	case "if_expression":
		x.Push(facts.Block)
		x.expression(n.Child("condition"))
		value = x.expression(n.Child("consequence"))
		x.Pop()
		if alternative := n.Child("alternative"); alternative.Exists() {
			return x.Either(value, x.expression(alternative))
		}
		return x.Literal(lang.Tuple)
	case "let_condition":
		x.pattern(n.Child("pattern"), x.expression(n.Child("value")), n.End())
	case "match_expression":
		return x.match(n)
	case "for_expression", "while_expression", "loop_expression":
		return x.loop(n)
	case "return_expression":
		x.yield(x.expression(n.Part(0)))
		return x.Literal(never)
	case "break_expression", "continue_expression":
		x.breaks = append(x.breaks, x.expressions(n)...)
		return x.Literal(never)
	case "loose_name", "loose_member", "loose_path":
		x.looseToken(n)
	default:
		x.statements(n)
	}
	return value
}

func (x *extractor) match(n syntax.Node) facts.ExprID {
	subject := x.expression(n.Child("value"))
	var results []facts.ExprID
	for arm := range n.Child("body").Parts() {
		if arm.Kind() != "match_arm" {
			x.expression(arm)
			continue
		}
		x.Push(facts.Block)
		x.guardedPattern(arm.Child("pattern"), subject)
		results = append(results, x.expression(arm.Child("value")))
		x.Pop()
	}
	return x.Either(results...)
}

func (x *extractor) guardedPattern(n syntax.Node, subject facts.ExprID) {
	pattern := n.FirstChild()
	x.pattern(pattern, subject, pattern.End())
	x.expression(n.Child("condition"))
}

func (x *extractor) loop(n syntax.Node) facts.ExprID {
	outer, body := x.breaks, n.Child("body")
	x.breaks = nil
	x.Push(facts.Block)
	x.expression(n.Child("condition"))
	if n.Kind() == "for_expression" {
		x.pattern(n.Child("pattern"), x.Operator(iterated, x.expression(n.Child("value"))), body.Start())
	}
	x.expression(body)
	x.Pop()
	value := x.Either(x.breaks...)
	x.breaks = outer
	return value
}
