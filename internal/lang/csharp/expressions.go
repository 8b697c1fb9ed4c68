package csharp

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

func (x *extractor) expression(n syntax.Node) facts.ExprID {
	value := x.unlifted(n)
	if endsConditionalChain(n) {
		return x.Operator(lift, value)
	}
	return value
}

func isLink(n syntax.Node) bool {
	switch n.Kind() {
	case "member_access_expression", "invocation_expression", "element_access_expression", "conditional_access_expression":
		return true
	}
	return n.Kind() == "postfix_unary_expression" && n.LastChild().Kind() == "!"
}

// endsConditionalChain reports whether n is all of a chain such as "a?.b.c()", and is not assigned to.
func endsConditionalChain(n syntax.Node) bool {
	if !isLink(n) {
		return false
	}
	if parent := n.Parent(); parent.FirstChild() == n && (isLink(parent) || parent.Kind() == "assignment_expression") {
		return false
	}
	for ; isLink(n); n = n.FirstChild() {
		if n.Kind() == "conditional_access_expression" || n.LastChild().Is("?") {
			return true
		}
	}
	return false
}

func (x *extractor) unlifted(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier", "generic_name", "member_access_expression", "qualified_name", "alias_qualified_name", "conditional_access_expression":
		if n.Start()+1 == x.patternAt {
			return x.path(n, facts.AsValue, facts.Values|facts.Types|constantsOnly)
		}
		return x.path(n, facts.AsValue, facts.Values)
	case "this":
		return x.Instance(x.self())
	case "base":
		return x.base()
	case "invocation_expression":
		return x.invocation(n)
	case "element_access_expression":
		return x.indexing(x.expression(n.Child("expression")), n.Child("subscript"))
	case "lambda_expression", "anonymous_method_expression":
		return x.lambda(n)
	case "assignment_expression":
		value := x.expression(n.Child("right"))
		target := x.assign(n.Child("left"), value)
		x.expect(value, x.TypeOf(target))
		return x.Instance(x.TypeOf(target))
	case "parenthesized_expression", "checked_expression", "ref_expression", "expression_element", "collection_element":
		return x.expression(n.Part(0))
	case "argument":
		return x.argument(n)
	case "attribute":
		x.attribute(n)
		return 0
	case "query_expression":
		x.query(n)
		return 0
	}
	return x.operation(n)
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "binary_expression":
		return x.binary(n)
	case "prefix_unary_expression", "postfix_unary_expression":
		return x.unary(n)
	case "await_expression":
		return x.Operator(await, x.expression(n.Part(0)))
	case "conditional_expression":
		x.expression(n.Child("condition"))
		return x.Either(x.expression(n.Child("consequence")), x.expression(n.Child("alternative")))
	case "switch_expression":
		return x.switchExpression(n)
	case "preproc_if":
		var options []facts.ExprID
		x.branches(n, func(part syntax.Node) { options = append(options, x.expression(part)) })
		return x.Either(options...)
	case "cast_expression":
		return x.cast(n)
	case "as_expression":
		x.expression(n.Child("left"))
		return x.Instance(x.typ(n.Child("right"), facts.AsType))
	case "is_expression":
		x.expression(n.Child("left"))
		x.pattern(n.Child("right"), 0)
		return x.Literal("bool")
	case "is_pattern_expression":
		x.pattern(n.Child("pattern"), x.expression(n.Child("expression")))
		return x.Literal("bool")
	case "typeof_expression":
		x.typ(n.Child("type"), facts.AsType)
		return x.Literal("Type")
	case "sizeof_expression":
		x.typ(n.Child("type"), facts.AsType)
		return x.Literal("int")
	}
	return x.creation(n)
}

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "null_literal":
		return x.Literal(null)
	case "boolean_literal":
		return x.Literal("bool")
	case "character_literal":
		return x.Literal("char")
	case "integer_literal", "real_literal":
		if name := numberType(strings.ToLower(n.Text()), n.Kind() == "real_literal"); name != "" {
			return x.Literal(name)
		}
	case "string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression":
		if x.statements(n); !bytes.HasSuffix(n.Bytes(), []byte("8")) { // "text"u8 is bytes
			return x.Literal("string")
		}
	case "throw_expression":
		x.statements(n)
		return x.Literal(null)
	case "array_type", "nullable_type", "pointer_type", "tuple_type", "predefined_type":
		x.typ(n, facts.AsType)
	default:
		x.statements(n)
	}
	return 0
}

// numberType returns "" for an integer whose type rests on its size.
func numberType(number string, isReal bool) string {
	suffix := number[len(strings.TrimRight(number, "ul")):]
	switch {
	case isReal && strings.HasSuffix(number, "f"):
		return "float"
	case isReal && strings.HasSuffix(number, "m"):
		return "decimal"
	case isReal:
		return "double"
	case len(suffix) == 2:
		return "ulong"
	case suffix == "l":
		return "long"
	case len(number) > 9:
		return ""
	case suffix == "u":
		return "uint"
	}
	return "int"
}

func (x *extractor) self() facts.ExprID {
	if x.class == nil {
		return 0
	}
	return x.Self(x.class)
}

func (x *extractor) base() facts.ExprID { return x.Operator(lang.Super, x.self()) }

func (x *extractor) name(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	text, span := nameSpan(n)
	if text == "" {
		return 0
	}
	x.lastName = x.NameAt(text, span.Start, role, space)
	return x.lastName
}

// member adds the use of a member, whose name may have type arguments.
func (x *extractor) member(receiver facts.ExprID, n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	if n.Kind() == "generic_name" {
		return x.applied(x.member(receiver, n.Part(0), role, space), n.Part(1))
	}
	text, span := nameSpan(n)
	if text == "" {
		return 0
	}
	x.lastName = x.MemberAt(receiver, text, span.Start, role, space)
	return x.lastName
}

// path reads a name, with what qualifies it. A member directly follows its receiver
// among the expressions; see [rules.valueOrType].
func (x *extractor) path(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	outer, outerRole := ambiguous, role
	if !space.Meets(facts.Values) {
		outer = facts.Types | facts.Modules
	}
	if role != facts.AsImport {
		outerRole = facts.AsValue
		if outer != ambiguous {
			outerRole = facts.AsType
		}
	}
	switch n.Kind() {
	case "identifier":
		return x.name(n, role, space)
	case "generic_name":
		return x.applied(x.name(n.Part(0), role, space), n.Part(1))
	case "alias_qualified_name":
		root := x.Module("", n.Start())
		if !n.Child("alias").Is("global") {
			root = x.name(n.Child("alias"), outerRole, facts.Modules)
		}
		return x.member(root, n.Child("name"), role, space)
	case "qualified_name", "member_access_expression":
		if space == facts.Modules {
			outer = space
		}
		return x.member(x.path(n.FirstChild(), outerRole, outer), n.Child("name"), role, space)
	case "conditional_access_expression":
		receiver := x.Operator(unwrap, x.expression(n.Child("condition")))
		if n.Has("member_binding_expression") {
			return x.member(receiver, n.LastChild().Child("name"), role, space)
		}
		return x.indexing(receiver, n.LastChild())
	case "is_pattern_expression", "is_expression", "as_expression": // the grammar can end "a is B or C.D" at the dot
		x.expression(n)
		x.Expr(x.lastName).Space = space
		return x.lastName
	case "predefined_type":
		return x.Shape(n.Text())
	}
	return x.expression(n)
}

func (x *extractor) applied(generic facts.ExprID, list syntax.Node) facts.ExprID {
	var arguments []facts.ExprID
	for argument := range list.Parts() {
		arguments = append(arguments, x.typ(argument, facts.AsType))
	}
	if arguments == nil { // as in typeof(Map<,>)
		arguments = make([]facts.ExprID, 1+strings.Count(list.Text(), ","))
	}
	applied := x.Apply(generic, arguments...)
	x.Expect(x.TypeOf(applied), applied) // keeps it where nothing uses the type, since its arity decides the name
	return applied
}

func (x *extractor) invocation(n syntax.Node) facts.ExprID {
	callee, arguments := n.Child("function"), n.Child("arguments")
	if callee.Is("nameof") {
		x.path(arguments.Part(0).Part(0), facts.AsValue, ambiguous)
		return x.Literal("string")
	}
	function := x.expression(callee)
	switch {
	case n.Start()+1 == x.patternAt:
		x.misreadSubpatterns(function, arguments)
	case endsInPattern(callee):
		x.misreadSubpatterns(x.lastName, arguments)
	default:
		return x.Call(function, x.arguments(arguments)...)
	}
	return 0
}

func (x *extractor) arguments(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		if n.Kind() == "argument" && !n.Has("out") && n.LastChild().Kind() == "declaration_expression" {
			// The grammar takes "a * b" and "a < b, c > d" for declarations.
			x.values(n)
			ids = append(ids, x.Operator(lang.Spread, 0))
		} else {
			ids = append(ids, x.expression(n))
		}
	}
	return ids
}

// values reads code that the grammar took for a type or a declaration.
func (x *extractor) values(n syntax.Node) {
	n.Walk(func(part syntax.Node) bool {
		if part.Kind() == "identifier" || part.Kind() == "qualified_name" {
			x.path(part, facts.AsValue, facts.Values)
			return false
		}
		return true
	})
}

func (x *extractor) argument(n syntax.Node) facts.ExprID {
	var value facts.ExprID
	switch last := n.LastChild(); {
	case last.Kind() == "declaration_expression":
		if value = x.Instance(x.typ(last.Child("type"), facts.AsType)); value == 0 {
			value = x.Operator(inferred, 0)
			x.local(last.Child("name"), x.Expected(value), 0)
		} else {
			x.local(last.Child("name"), 0, value)
		}
	case last.Is("_") && n.Has("out"):
		value = x.Operator(inferred, 0)
	default:
		value = x.expression(last)
	}
	name, span := nameSpan(n.Child("name"))
	if name == "" {
		return value
	}
	return x.KeywordAt(name, span.Start, value)
}

func (x *extractor) indexing(receiver facts.ExprID, list syntax.Node) facts.ExprID {
	var arguments []facts.ExprID
	for argument := range list.Parts() {
		arguments = append(arguments, x.argument(argument))
	}
	if slices.ContainsFunc(arguments, func(id facts.ExprID) bool { return x.Expr(id).Op == facts.OpKeyword }) {
		x.Call(x.Operator(index, 0), arguments...) // a named argument needs a call to be part of
	}
	if list.Part(0).Has("range_expression") || list.Part(0).LastChild().FirstChild().Is("^") {
		x.Mention(rangeMark)
	}
	if list.Part(0).Has("range_expression") {
		return x.Operator(slice, receiver)
	}
	return x.Operator(index, receiver)
}

// assign reads what is written to, which may declare variables that take value apart.
func (x *extractor) assign(n syntax.Node, value facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "declaration_expression":
		x.local(n.Child("name"), x.typ(n.Child("type"), facts.AsType), value)
		return 0
	case "tuple_expression":
		position := 0
		for argument := range n.Parts() {
			x.assign(argument.LastChild(), x.item(value, position))
			position++
		}
		return 0
	}
	target := x.expression(n)
	if e := x.Expr(target); e.IsUse() {
		e.Role = facts.AsWrite
	}
	return target
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	left, right := x.expression(n.Child("left")), x.expression(n.Child("right"))
	switch operator := n.Child("operator").Kind(); operator {
	case "&&", "||":
		return x.Literal("bool")
	case "==", "!=", "<", "<=", ">", ">=", difference:
		return x.Operator(operator, left, right)
	case "??":
		x.expect(right, x.TypeOf(left))
		return x.Either(x.Operator(unwrap, left), right)
	case "<<", ">>", ">>>":
		right = left
	}
	return x.Operator(arithmetic, left, right)
}

func (x *extractor) unary(n syntax.Node) facts.ExprID {
	operand := x.expression(n.Part(0))
	switch last := n.LastChild(); {
	case last.Is("?"): // see [bindConditionalAccess]
		return x.Operator(unwrap, operand)
	case last.Kind() == "!":
		return operand
	case n.Has("*") || n.Has("&") || n.Has("^"):
		return 0
	case n.Has("++") || n.Has("--"):
		return x.Instance(x.TypeOf(operand))
	}
	return x.Operator(arithmetic, operand, operand)
}

// cast also gets "(a) - b", which the grammar takes for one.
func (x *extractor) cast(n syntax.Node) facts.ExprID {
	typ, operand := n.Child("type"), n.Child("value")
	value, isName := x.expression(operand), typ.Kind() == "identifier" || typ.Kind() == "qualified_name"
	if isName && operand.Exists() && bytes.ContainsAny(operand.Bytes()[:min(1, len(operand.Bytes()))], "+-*&^") {
		x.values(typ)
		return 0
	}
	wanted := x.typ(typ, facts.AsType)
	x.expect(value, wanted)
	return x.Instance(wanted)
}

// typ reads a type, whose own name has the given role. It is 0 for "var".
func (x *extractor) typ(n syntax.Node, role facts.Role) facts.ExprID {
	return x.typeIn(n, role, facts.Types)
}

func (x *extractor) typeIn(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "identifier", "generic_name", "qualified_name", "alias_qualified_name", "predefined_type":
		if n.Is("dynamic") {
			return x.Shape("dynamic")
		}
		return x.path(n, role, space)
	case "array_type":
		if x.statements(n.Child("rank")); n.Child("rank").Has(",") {
			return x.Shape(matrix, x.typ(n.Child("type"), facts.AsType))
		}
		return x.Shape(array, x.typ(n.Child("type"), facts.AsType))
	case "nullable_type":
		return x.Shape(nullable, x.typ(n.Child("type"), role))
	case "pointer_type":
		x.typ(n.Child("type"), role)
		return x.Shape("dynamic")
	case "ref_type", "scoped_type", "function_pointer_parameter":
		return x.typ(n.Child("type"), role)
	case "tuple_type":
		var names []string
		var types []facts.ExprID
		for part := range n.Parts() {
			names, types = append(names, part.Child("name").Text()), append(types, x.typ(part.Child("type"), facts.AsType))
		}
		return x.Shape(tuple+strings.Join(names, ","), types...)
	case "function_pointer_type":
		for part := range n.Parts() {
			x.typ(part, facts.AsType)
		}
		return x.Shape("dynamic")
	case "ERROR":
		x.statements(n)
	}
	return 0
}
