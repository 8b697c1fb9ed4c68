package cfamily

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// expression reads a value or a type. The grammar cannot always tell which it
// has, so both are read alike and the rules tell them apart.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "comment", "statement_identifier", "attribute_declaration", "attribute_specifier", "preproc_call":
		return 0
	case "identifier", "qualified_identifier", "template_function":
		return x.name(n, facts.AsValue, x.bare)
	case "field_identifier":
		return x.Member(0, n, facts.AsValue, facts.Values)
	case "field_expression":
		return x.field(n)
	case "call_expression":
		return x.call(n)
	case "this":
		return x.this(n.Start())
	case "parenthesized_expression", "extension_expression", "comma_expression":
		return x.last(n)
	case "initializer_list":
		x.elements(n, 0)
		return 0
	case "lambda_expression":
		return x.lambda(n)
	case "compound_statement":
		x.statement(n)
		return 0
	case "ERROR":
		x.salvage(n)
		return 0
	}
	if literal := x.literal(n); literal != 0 {
		return literal
	}
	return x.operation(n)
}

func (x *extractor) this(at uint32) facts.ExprID {
	id := x.Operator(this, 0)
	x.Expr(id).At = at
	return id
}

// last reads the parts of n, and returns the last.
func (x *extractor) last(n syntax.Node) (value facts.ExprID) {
	for part := range n.Parts() {
		value = x.expression(part)
	}
	return value
}

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "number_literal":
		return x.number(x.source[n.Start():n.End()])
	case "char_literal":
		return x.Literal("char")
	case "true", "false":
		if !n.Is(n.Kind()) { // the grammar takes TRUE and FALSE for keywords
			x.Name(n, facts.AsValue, x.bare)
		}
		return x.Literal("bool")
	case "null":
		if n.Is("NULL") {
			x.Name(n, facts.AsValue, x.bare)
		}
		return x.Literal(nullPointer)
	case "concatenated_string":
		x.last(n)
		return x.stringLiteral()
	case "string_literal", "raw_string_literal":
		return x.stringLiteral()
	}
	return 0
}

func (x *extractor) stringLiteral() facts.ExprID { return x.Literal(stringLiteral) }

func (x *extractor) number(text string) facts.ExprID {
	text = strings.ToLower(text)
	isHex := strings.Contains(text, "0x")
	switch {
	case text == "0":
		return x.Literal(zeroLiteral)
	case !isHex && strings.HasSuffix(text, "f"):
		return x.Literal("float")
	case !isHex && strings.ContainsAny(text, ".e"):
		return x.Literal("double")
	case strings.ContainsAny(text, "ul"):
		return x.Literal(someInteger)
	}
	return x.Literal("int")
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "pointer_expression":
		x.strays(n)
		return x.Operator(n.Child("operator").Kind(), x.expression(n.Child("argument")))
	case "subscript_expression":
		x.strays(n)
		container := x.expression(n.Child("argument"))
		x.expression(n.Child("index"))
		x.expression(n.Child("indices"))
		return x.Operator(subscript, container)
	case "assignment_expression":
		target := x.written(n.Child("left"))
		x.strays(n)
		x.element(n.Child("right"), target)
		return target
	case "update_expression":
		return x.written(n.Child("argument"))
	case "unary_expression", "binary_expression":
		return x.arithmetic(n)
	case "conditional_expression":
		x.strays(n)
		x.expression(n.Child("condition"))
		return x.Operator(conditional, x.expression(n.Child("consequence")), x.expression(n.Child("alternative")))
	case "parameter_pack_expansion":
		return x.Operator(lang.Spread, x.last(n))
	case "requires_expression":
		x.Push(facts.Block)
		for parameter := range n.Child("parameters").Parts() {
			x.parameter(facts.Variable, parameter)
		}
		x.expression(n.Child("requirements"))
		x.Pop()
		return 0
	}
	return x.operationOnType(n)
}

// operationOnType reads an expression that names a type, or else a type itself.
func (x *extractor) operationOnType(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "cast_expression":
		x.strays(n)
		typ := x.expression(n.Child("type"))
		x.expression(n.Child("value"))
		return x.Instance(typ)
	case "compound_literal_expression":
		typ := x.expression(n.Child("type"))
		if args := x.elements(n.Child("value"), x.Instance(typ)); x.cpp {
			x.construct(typ, args...)
		}
		return x.Instance(typ)
	case "new_expression":
		typ := x.typeSpecifier(n.Child("type"))
		x.expression(n.Child("placement"))
		x.expression(n.Child("declarator"))
		x.New(typ, x.elements(n.Child("arguments"), x.Instance(typ))...)
		return x.Instance(x.Shape(pointer, typ))
	case "offsetof_expression":
		x.Member(x.Instance(x.expression(n.Child("type"))), n.Child("member"), facts.AsValue, facts.Values)
		return x.Literal("size_t")
	case "sizeof_expression", "alignof_expression":
		x.last(n)
		return x.Literal("size_t")
	}
	return x.typeSpecifier(n)
}

func (x *extractor) written(n syntax.Node) facts.ExprID {
	target := x.expression(n)
	if e := x.Expr(target); e.IsUse() {
		e.Role = facts.AsWrite
	}
	return target
}

func (x *extractor) arithmetic(n syntax.Node) facts.ExprID {
	x.strays(n)
	left, right := x.expression(n.Child("left")), x.expression(n.Child("right"))
	if argument := n.Child("argument"); argument.Exists() {
		left = x.expression(argument)
		right = left
	}
	switch operator := n.Child("operator").Kind(); operator {
	case "==", "!=", "<", "<=", ">", ">=", "&&", "||", "!":
		return x.Literal("bool")
	default:
		return x.Operator(arithmetic, left, right, x.Literal("operator"+operator))
	}
}

func (x *extractor) memberSpace(operator string) facts.Space {
	if operator == globalScope {
		return anyName
	}
	return facts.Values
}

func (x *extractor) field(n syntax.Node) facts.ExprID {
	receiver, name := x.expression(n.Child("argument")), n.Child("field")
	x.strays(n)
	if n.Has(arrow) {
		receiver = x.Operator(arrow, receiver)
	}
	switch name.Kind() {
	case "qualified_identifier":
		return x.name(name, facts.AsValue, x.bare)
	case "destructor_name":
		x.Name(name.Part(0), facts.AsType, scopeName)
	}
	if receiver == 0 {
		receiver = x.Operator(unknownValue, 0)
	}
	return x.scoped(receiver, name, facts.AsValue, facts.Values)
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	function := n.Child("function")
	x.strays(n)
	if name := function.Child("name"); function.Kind() == "template_function" && keywords[name.Text()] == otherKeyword {
		typ := x.markConst(function.Child("arguments").Part(0)) // of a cast
		x.last(n.Child("arguments"))
		return x.Instance(typ)
	}
	callee := x.expression(function)
	args := x.elements(n.Child("arguments"), 0)
	// A template's one argument is the expression added just before its application.
	if name := plainName(function); x.Expr(callee).Op == facts.OpApply && !lastName(function).Child("arguments").Part(1).Exists() && (name.Is("make_unique") || name.Is("make_shared")) {
		x.construct(callee-1, args...)
	}
	return x.Call(callee, args...)
}

// elements reads arguments, or the initialisers of the value whole.
func (x *extractor) elements(list syntax.Node, whole facts.ExprID) (values []facts.ExprID) {
	for n := range list.Parts() {
		var value facts.ExprID
		switch n.Kind() {
		case "initializer_pair":
			x.element(n.Child("value"), x.designated(n, whole))
		case "initializer_list":
			var part facts.ExprID
			if whole != 0 && (n.Has("initializer_pair") || n.Has("initializer_list")) {
				part = x.part(whole, min(len(values), maxPosition))
			}
			x.elements(n, part)
		case "number_literal":
			value = x.argument(n)
		default:
			value = x.expression(n)
		}
		values = append(values, value)
	}
	return values
}

// maxPosition stands for all later positions, since only arrays are that long.
const maxPosition = 256

// argument reads a number, or the argument that the grammar was given one for.
func (x *extractor) argument(n syntax.Node) facts.ExprID {
	if !isDigit(x.source[min(int(n.Start()), len(x.source)-1)]) {
		if i := x.regionAt(n.Start(), argumentRegion); i >= 0 {
			return x.readRegion(i)
		}
	}
	return x.expression(n)
}

// element reads the value that target is given.
func (x *extractor) element(n syntax.Node, target facts.ExprID) {
	if n.Kind() == "initializer_list" {
		x.elements(n, target)
	} else {
		x.expression(n)
	}
}

func (x *extractor) designated(pair syntax.Node, whole facts.ExprID) facts.ExprID {
	for designator := range pair.ChildrenIn("designator") {
		switch designator.Kind() {
		case "field_designator":
			whole = x.Member(whole, designator.Part(0), facts.AsWrite, facts.Values)
		case "field_identifier":
			whole = x.Member(whole, designator, facts.AsWrite, facts.Values)
		default:
			x.last(designator)
			whole = x.Operator(subscript, whole)
		}
	}
	return whole
}
