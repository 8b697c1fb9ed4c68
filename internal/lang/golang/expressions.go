package golang

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

func (x *extractor) expressions(list syntax.Node) []facts.ExprID {
	var ids []facts.ExprID
	for n := range list.Parts() {
		ids = append(ids, x.expression(n))
	}
	return ids
}

func (x *extractor) tuple(types []facts.ExprID) facts.ExprID { return x.Shape(lang.Tuple, types...) }

// expression reads a value or a type. The grammar cannot always tell which it
// has, so both are read alike and the rules tell them apart.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "comment", "label_name":
		return 0
	case "identifier":
		if n.Is("_") {
			return 0
		}
		return x.Name(n, facts.AsValue, 0)
	case "type_identifier":
		return x.Name(n, facts.AsType, 0)
	case "field_identifier": // alone only where the code around it did not parse
		return x.Member(0, n, facts.AsValue, 0)
	case "selector_expression":
		return x.Member(x.expression(n.Child("operand")), n.Child("field"), facts.AsValue, 0)
	case "qualified_type":
		return x.Member(x.Name(n.Child("package"), facts.AsValue, 0), n.Child("name"), facts.AsType, 0)
	case "int_literal", "float_literal", "imaginary_literal", "rune_literal", "interpreted_string_literal", "raw_string_literal", "true", "false", "iota", "nil":
		return x.Literal(constant)
	case "call_expression":
		callee := x.expression(n.Child("function"))
		if arguments := n.Child("type_arguments"); arguments.Exists() {
			callee = x.Apply(callee, x.expressions(arguments)...)
		}
		return x.Call(callee, x.expressions(n.Child("arguments"))...)
	case "type_conversion_expression":
		return x.Call(x.expression(n.Child("type")), x.expression(n.Child("operand")))
	case "type_assertion_expression":
		x.expression(n.Child("operand"))
		return x.Instance(x.expression(n.Child("type")))
	case "composite_literal":
		return x.composite(x.Instance(x.expression(n.Child("type"))), n.Child("body"))
	case "index_expression": // looks like an instantiation, so it is one until the rules know better
		return x.Apply(x.expression(n.Child("operand")), x.expression(n.Child("index")))
	case "type_instantiation_expression":
		parts := x.expressions(n)
		return x.Apply(parts[0], parts[1:]...)
	case "generic_type":
		return x.Apply(x.expression(n.Child("type")), x.expressions(n.Child("type_arguments"))...)
	case "slice_expression":
		return x.Operator(reslice, x.expressions(n)[0])
	case "unary_expression":
		return x.unary(n.Child("operator").Kind(), x.expression(n.Child("operand")))
	case "binary_expression":
		return x.binary(n.Child("operator").Kind(), x.expression(n.Child("left")), x.expression(n.Child("right")))
	case "parenthesized_expression", "parenthesized_type", "variadic_argument", "negated_type", "type_elem", "type_constraint":
		return x.Either(x.expressions(n)...)
	}
	return x.typeLiteral(n)
}

func (x *extractor) typeLiteral(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "pointer_type":
		return x.Shape(pointer, x.expression(n.Part(0)))
	case "slice_type", "array_type", "implicit_length_array_type":
		x.expression(n.Child("length"))
		return x.Shape(slice, x.expression(n.Child("element")))
	case "map_type":
		return x.Shape(mapping, x.expression(n.Child("key")), x.expression(n.Child("value")))
	case "channel_type":
		return x.Shape(channel, x.expression(n.Child("value")))
	case "struct_type", "interface_type":
		d := x.DeclareAs(compositeKind(n), "", facts.Span{})
		x.members(d, n)
		return x.Refer(d)
	case "func_literal", "function_type":
		d := x.DeclareAs(facts.Function, "", facts.Span{})
		x.Enter(d, facts.Block)
		x.signatureAndBody(d, n)
		x.Pop()
		if n.Kind() == "function_type" {
			return x.TypeOf(x.Refer(d))
		}
		return x.Refer(d)
	}
	x.statements(n)
	return 0
}

func (x *extractor) unary(operator string, operand facts.ExprID) facts.ExprID {
	switch operator {
	case pointer, address, receive:
		return x.Operator(operator, operand)
	}
	return x.Operator(arithmetic, operand)
}

func (x *extractor) binary(operator string, left, right facts.ExprID) facts.ExprID {
	switch operator {
	case "==", "!=", "<", "<=", ">", ">=":
		return x.Literal(constant)
	case "<<", ">>":
		return x.Operator(arithmetic, left)
	}
	return x.Operator(arithmetic, left, right)
}

// composite reads the elements of a composite literal and returns value, which
// stands for the whole.
func (x *extractor) composite(value facts.ExprID, body syntax.Node) facts.ExprID {
	var element facts.ExprID // shared, since tables can be vast
	for n := range body.Parts() {
		if n.Kind() == "keyed_element" {
			switch key := n.Part(0).Part(0); key.Kind() {
			case "identifier":
				x.Member(value, key, facts.AsWrite, literalKey)
			case "literal_value":
				x.composite(x.Operator(keyOf, value), key)
			default:
				x.expression(key)
			}
			n = n.Part(1)
		}
		if inner := n.Part(0); inner.Kind() != "literal_value" || n.IsError() {
			x.statements(n)
		} else {
			if element == 0 {
				element = x.Operator(elementOf, value)
			}
			x.composite(element, inner)
		}
	}
	return value
}
