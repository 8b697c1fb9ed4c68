package kotlin

import (
	"bytes"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch {
	case !n.IsNamed():
		return 0
	case isAnnotation(n):
		x.detached(n)
		return 0
	case isPostfix(n):
		return x.chain(n)
	}
	switch n.Kind() {
	case "identifier":
		return x.identifier(n, facts.Values)
	case "this_expression":
		x.label(n.ChildOfKind("identifier"))
		return x.NameAt(n.Text(), n.Start(), facts.Hidden, constructors)
	case "super_expression":
		return x.super(n)
	case "lambda_literal":
		return x.lambda(n)
	case "anonymous_function":
		d := x.DeclareAs(facts.Function, "", facts.Span{})
		x.functionParts(d, n)
		return x.Refer(d)
	case "object_literal":
		return x.objectLiteral(n, 0)
	case "callable_reference":
		return x.callableReference(n)
	case "block":
		return x.block(n)
	case "if_expression":
		return x.ifExpression(n)
	case "when_expression":
		return x.when(n)
	case "try_expression":
		return x.try(n)
	case "return_expression", "throw_expression":
		return x.jump(n)
	}
	return x.operation(n)
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "assignment":
		x.assignment(n)
		return 0
	case "labeled_expression":
		if label := n.FirstChild(); label.Is("break@") || label.Is("continue@") {
			return x.Literal(null)
		}
		return x.statements(n)
	case "parenthesized_expression", "annotated_expression", "annotated_lambda":
		return x.statements(n)
	case "unary_expression":
		operand := x.expression(n.Child("argument"))
		switch {
		case n.Has("-") || n.Has("+"):
			return x.Operator(signed, operand)
		case n.Has("!"):
			return x.Operator(negated, operand)
		}
		return x.Instance(x.TypeOf(operand))
	case "binary_expression":
		return x.binary(n)
	case "infix_expression":
		x.noteContract(n)
		return x.Call(x.member(x.operand(n.Part(0), ambiguous, false), n.Part(1), facts.AsCall, facts.Functions), x.expression(n.Part(2)))
	case "range_expression":
		name := "rangeTo"
		if n.Has("..<") {
			name = "rangeUntil"
		}
		return x.implied(x.expression(n.Part(0)), name, x.expression(n.Part(1)))
	case "is_expression", "as_expression":
		return x.typeTest(n)
	case "in_expression":
		x.statements(n)
		return x.Literal("Boolean")
	case "spread_expression":
		return x.Operator(lang.Spread, x.statements(n))
	}
	return x.literal(n)
}

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	switch text := n.Bytes(); n.Kind() {
	case "string_literal", "multiline_string_literal":
		x.interpolations(n)
		return x.Literal("String")
	case "character_literal":
		return x.Literal("Char")
	case "float_literal":
		if bytes.ContainsAny(text, "fF") {
			return x.Literal("Float")
		}
		return x.Literal("Double")
	case "number_literal":
		if bytes.ContainsAny(text, "uU") || len(text) > len("0x7fffff") && !bytes.HasSuffix(text, []byte("L")) {
			return 0 // its type rests on its size
		}
		if bytes.HasSuffix(text, []byte("L")) {
			return x.Literal("Long")
		}
		return x.Literal("Int")
	case "user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type":
		x.typ(n, facts.AsType)
	default:
		x.statements(n)
	}
	return 0
}

// interpolations also finds "$name", which the grammar leaves as text in a plain string.
func (x *extractor) interpolations(n syntax.Node) {
	for part := range n.Parts() {
		if part.Kind() == "interpolation" {
			x.statements(part)
		} else if name := word(x.Source()[part.End():], ""); part.Is("$") && len(name) > 0 && name[0] > '9' && string(name) != this {
			x.NameAt(string(name), part.End(), facts.AsValue, facts.Values)
		}
	}
}

func (x *extractor) identifier(n syntax.Node, space facts.Space) facts.ExprID {
	switch string(n.Bytes()) {
	case "true", "false":
		return x.Literal("Boolean")
	case "null", "break", "continue":
		return x.Literal(null)
	case this:
		return x.NameAt(this, n.Start(), facts.Hidden, constructors)
	}
	return x.name(n, facts.AsValue, space)
}

func (x *extractor) name(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	text, span := nominal.Spelled(n)
	if text == "" {
		return 0
	}
	return x.NameAt(text, span.Start, role, space)
}

func (x *extractor) member(receiver facts.ExprID, n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	text, span := nominal.Spelled(n)
	if text == "" {
		return 0
	}
	return x.MemberAt(receiver, text, span.Start, role, space)
}

// implied adds a call that an operator stands for.
func (x *extractor) implied(receiver facts.ExprID, name string, args ...facts.ExprID) facts.ExprID {
	return x.Call(x.MemberAt(receiver, name, 0, facts.Hidden, facts.Functions), args...)
}

func (x *extractor) self() facts.ExprID {
	if x.class == nil {
		return 0
	}
	return x.Self(x.class)
}

// super reads "super" or "super<T>". One with a label has no known type.
func (x *extractor) super(n syntax.Node) facts.ExprID {
	if n.Has("identifier") {
		x.typ(n.ChildOfKind("user_type"), facts.AsType)
		x.label(n.ChildOfKind("identifier"))
		return x.Operator(lang.Super, 0)
	}
	return x.Operator(lang.Super, x.self(), x.typ(n.Part(0), facts.AsType))
}

func isPostfix(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "navigation_expression" || kind == "call_expression" || kind == "index_expression" || kind == "unary_expression" && n.FirstChild().IsNamed()
}

// isLoose reports whether n binds less tightly than a postfix operator. The grammar
// takes "!a" for the receiver in "!a.b", and can take "a + f" for the callee in "a + f { }".
func isLoose(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "unary_expression" && !isPostfix(n) || kind == "binary_expression" || kind == "infix_expression" || kind == "range_expression" || kind == "in_expression"
}

// chain reads a run of postfix operations.
func (x *extractor) chain(n syntax.Node) facts.ExprID {
	value, head := x.operand(n, facts.Values, true), n
	for isPostfix(head) {
		head = head.FirstChild()
	}
	switch {
	case !isLoose(head) || head.Has("-") && head.Kind() == "unary_expression":
		return value
	case head.Has("!"):
		return x.Operator(negated, value)
	}
	return 0
}

// operand reads n as what a postfix operator applies to, if regroups is set, or an infix one.
// A name at its end is in the given space.
func (x *extractor) operand(n syntax.Node, space facts.Space, regroups bool) facts.ExprID {
	switch {
	case n.Kind() == "identifier":
		return x.identifier(n, space)
	case !regroups:
		return x.expression(n)
	case isLoose(n):
		if first := n.FirstChild(); n.Kind() == "infix_expression" {
			x.Call(x.member(x.expression(first), n.Part(1), facts.AsCall, facts.Functions), 0)
		} else {
			x.expression(first)
		}
		return x.operand(n.LastChild(), space, true)
	case !isPostfix(n):
		return x.expression(n)
	case n.Kind() == "navigation_expression":
		return x.navigation(n, space)
	case n.Kind() == "call_expression":
		return x.call(n)
	}
	receiver := x.operand(n.FirstChild(), facts.Values, true)
	if n.Kind() == "unary_expression" {
		return x.Instance(x.TypeOf(receiver))
	}
	var indices []facts.ExprID
	for part := range n.Parts() {
		if part != n.FirstChild() {
			indices = append(indices, x.expression(part))
		}
	}
	return x.implied(receiver, "get", indices...)
}

func (x *extractor) navigation(n syntax.Node, space facts.Space) facts.ExprID {
	receiver, name := x.operand(n.FirstChild(), ambiguous, true), n.LastChild()
	if n.Has("::") {
		return x.referenced(receiver, name)
	}
	member := x.member(receiver, name, facts.AsValue, space)
	const longest = 80
	if len(x.tested) > 0 && n.End()-n.Start() < longest && space != facts.Functions && x.tested[stablePath(n)] {
		return x.Operator(refined, member, x.NameAt(stablePath(n), n.Start(), facts.Hidden, facts.Values|localOnly))
	}
	return member
}

func (x *extractor) callableReference(n syntax.Node) facts.ExprID {
	owner := n.FirstChild()
	switch {
	case !owner.IsNamed() && n.Has("class"):
		return 0
	case !owner.IsNamed():
		return x.Operator(reference, x.name(n.LastChild(), facts.AsValue, referable))
	case owner.Kind() == "user_type" && !owner.Has("type_arguments"):
		return x.referenced(x.userType(owner, facts.AsValue, ambiguous), n.LastChild())
	}
	return x.referenced(x.typ(owner, facts.AsType), n.LastChild())
}

func (x *extractor) referenced(receiver facts.ExprID, name syntax.Node) facts.ExprID {
	if name.Is("class") {
		return x.Instance(x.Shape("KClass", x.TypeOf(x.Operator(classOf, receiver))))
	}
	return x.Operator(reference, x.member(receiver, name, facts.AsValue, referable))
}

// call joins "f(a) { }", which the grammar reads as two calls.
func (x *extractor) call(n syntax.Node) facts.ExprID {
	trailing := n.ChildOfKind("annotated_lambda")
	if first := n.FirstChild(); trailing.Exists() && !n.Has("value_arguments") && first.Kind() == "call_expression" && !first.Has("annotated_lambda") {
		n = first
	}
	callee := x.applied(x.operand(n.FirstChild(), facts.Functions, true), n.ChildOfKind("type_arguments"), facts.AsType)
	arguments := x.arguments(n.ChildOfKind("value_arguments"))
	if trailing.Exists() {
		arguments = append(arguments, x.Trailing(x.expression(trailing)))
	}
	if callee == 0 {
		callee = x.Operator(reference, 0) // so that a lambda is known to have a place
	}
	return x.Call(callee, arguments...)
}

func (x *extractor) arguments(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		if n.Kind() != "value_argument" {
			x.statement(n)
			continue
		}
		name, value := n.FirstChild(), n.LastChild()
		if !n.Has("=") {
			name = syntax.Node{}
		}
		if value.Kind() == "assignment" { // a misread of "name = value"
			name, value = value.Child("left"), value.Child("right")
		}
		id := x.expression(value)
		if text, span := nominal.Spelled(name); text != "" {
			id = x.KeywordAt(text, span.Start, id)
		} else if n.Has("*") {
			id = x.Operator(lang.Spread, id)
		}
		ids = append(ids, id)
	}
	return ids
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	operator := n.Child("operator").Kind()
	if operator == "&&" || operator == "||" {
		x.expression(n.Child("left"))
		x.assuming(x.tests(n.Child("left"), operator == "&&"), n.Child("right"))
		return x.Literal("Boolean")
	}
	left, right := x.expression(n.Child("left")), x.expression(n.Child("right"))
	switch i := strings.Index("+-*/%", operator); {
	case (operator == "===" || operator == "!==") && !n.Child("right").Is("null"): // each may turn out to have the other's type
		x.establish([]test{{subject: n.Child("left")}, {subject: n.Child("right")}}, n.End())
	case operator == "?:":
		return x.Either(left, right)
	case i >= 0:
		return x.implied(left, []string{"plus", "minus", "times", "div", "rem"}[i], right)
	}
	return x.Literal("Boolean")
}

// typeTest reads "is" and "as". Where it is not followed what they tell of their
// operand, that may have any further type from there on.
func (x *extractor) typeTest(n syntax.Node) facts.ExprID {
	value, typ := x.expression(n.Child("left")), x.typ(n.Child("right"), facts.AsType)
	if !x.precise[n.Start()] {
		x.establish([]test{{subject: n.Child("left")}}, n.End())
	}
	if n.Kind() == "is_expression" {
		return x.Literal("Boolean")
	}
	x.expect(value, typ)
	return x.Instance(typ)
}
