package javascript

import (
	"bytes"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// test is an expression, with what its outcome tells.
type test struct {
	value           facts.ExprID
	ifTrue, ifFalse []narrowing
}

func (t test) inverted() test { return test{t.value, t.ifFalse, t.ifTrue} }

// narrows returns a test whose outcome applies operator, or its opposite, to the
// value of path.
func (x *extractor) narrows(path syntax.Node, value facts.ExprID, operator string, args ...facts.ExprID) test {
	t := test{value: x.Literal(booleanType)}
	if path = bare(path); isPath(path) {
		t.ifTrue = []narrowing{{path: path, value: x.Operator(operator, value, args...)}}
		t.ifFalse = []narrowing{{path: path, value: x.Operator(negated+operator, value, args...)}}
	}
	return t
}

// subject is an expression that is compared with something.
type subject struct {
	node  syntax.Node
	value facts.ExprID
	// For a member, the value that it is taken from and its name as a literal.
	object, key facts.ExprID
	// For "typeof x", node and value are those of x.
	isTypeOf bool
}

func (x *extractor) subject(n syntax.Node) subject {
	s := subject{node: bare(n)}
	switch {
	case s.node.Kind() == "unary_expression" && s.node.FirstChild().Kind() == "typeof":
		s.node, s.isTypeOf = s.node.Child("argument"), true
		s.value = x.expression(s.node)
	case s.node.Kind() == "member_expression":
		member := x.callee(s.node)
		s.object, s.key = x.Expr(member).X, x.Literal(stringLiteral+x.NameOf(member))
		s.value = x.narrowedValue(s.node, member)
	default:
		s.value = x.expression(n)
	}
	return s
}

// equals returns the test of whether s is one of the values.
func (x *extractor) equals(s subject, values ...facts.ExprID) test {
	switch {
	case s.isTypeOf:
		types := make([]facts.ExprID, len(values))
		for i, value := range values {
			if name := x.NameOf(value); len(name) > 1 && name[:1] == stringLiteral {
				types[i] = x.predefined(name[1:])
			}
		}
		return x.narrows(s.node, s.value, isType, x.Either(types...))
	case s.key != 0:
		return x.narrows(s.node.FirstChild(), s.object, hasValue, append([]facts.ExprID{s.key}, values...)...)
	}
	return test{value: x.Literal(booleanType)}
}

// condition reads an expression whose truth may tell something of types.
func (x *extractor) condition(n syntax.Node) test {
	switch n = unparenthesized(n); n.Kind() {
	case "unary_expression":
		return x.unary(n)
	case "binary_expression":
		return x.binary(n)
	case "member_expression":
		s := x.subject(n)
		t := x.narrows(n.FirstChild(), s.object, hasTruthy, s.key)
		t.value = s.value
		return t
	case "call_expression":
		return x.guard(n)
	}
	return test{value: x.expression(n)}
}

// guard reads a call, which may be one of a type predicate.
func (x *extractor) guard(n syntax.Node) test {
	call := x.expression(n)
	var t test
	if x.Expr(call).Op != facts.OpCall {
		return test{value: call}
	}
	if first := n.Child("arguments").Part(0); first.Exists() {
		t = x.narrows(first, x.firstArgument, isGuarded, call)
	} else if callee := x.Expr(x.Expr(call).X); callee.Op == facts.OpMember {
		t = x.narrows(n.Child("function").FirstChild(), callee.X, isReceiver, call)
	}
	t.value = call
	return t
}

func (x *extractor) unary(n syntax.Node) test {
	operand, result := n.Child("argument"), numberType
	switch n.Child("operator").Kind() {
	case "!":
		t := x.condition(operand).inverted()
		t.value = x.Literal(booleanType)
		return t
	case "typeof":
		result = stringType
	case "void":
		result = nullType
	}
	x.expression(operand)
	return test{value: x.Literal(result)}
}

func (x *extractor) binary(n syntax.Node) test {
	left, right := n.Child("left"), n.Child("right")
	switch operator := n.Child("operator").Kind(); operator {
	case "&&":
		return x.both(x.condition(left), func() test { return x.condition(right) })
	case "||", "??":
		first := x.condition(left)
		t := x.both(first.inverted(), func() test { return x.condition(right).inverted() }).inverted()
		t.value = x.Either(first.value, t.value)
		return t
	case "===", "==", "!==", "!=":
		if kind := left.Kind(); kind == "string" || kind == "number" {
			left, right = right, left
		}
		s := x.subject(left)
		t := x.equals(s, x.expression(right))
		if operator[0] == '!' {
			return t.inverted()
		}
		return t
	case "instanceof":
		value := x.expression(left)
		return x.narrows(left, value, isInstance, x.expression(right))
	case "in":
		key := x.expression(left)
		return x.narrows(right, x.expression(right), hasMember, key)
	case "+":
		first := x.expression(left)
		return test{value: x.Operator(addition, first, x.expression(right))}
	case "<", "<=", ">", ">=":
		x.statements(n)
		return test{value: x.Literal(booleanType)}
	}
	x.statements(n)
	return test{value: x.Literal(numberType)}
}

// both returns the test of first and second, which is read where first holds.
func (x *extractor) both(first test, read func() test) test {
	var second test
	x.assuming(first.ifTrue, func() { second = read() })
	t := test{value: second.value, ifTrue: slices.Concat(first.ifTrue[:min(len(first.ifTrue), maxNarrowings)], second.ifTrue)}
	for _, one := range first.ifFalse {
		for _, other := range slices.Backward(second.ifFalse) {
			if samePath(one.path, other.path) {
				t.ifFalse = append(t.ifFalse, narrowing{path: one.path, value: x.Operator(eitherOf, 0, one.value, other.value)})
				break
			}
		}
	}
	return t
}

func (x *extractor) switchStatement(n syntax.Node) {
	s := x.subject(n.Child("value"))
	var all, reaching []facts.ExprID
	open := false // whether the default clause falls into this one
	for clause := range n.Child("body").Parts() {
		if clause.IsError() {
			x.statements(clause)
			continue
		}
		var known []narrowing
		if label := clause.Child("value"); label.Exists() {
			value := x.expression(label)
			all, reaching = append(all, value), append(reaching, value)
			if !open && len(reaching) <= maxNarrowings && clause.Child("body").Exists() {
				known = x.equals(s, reaching...).ifTrue
			}
		} else if open = true; len(reaching) == 0 && len(all) > 0 {
			known = x.equals(s, all...).ifFalse
		}
		x.assuming(known, func() {
			for statement := range clause.ChildrenIn("body") {
				x.statement(statement)
			}
		})
		if leaves(clause) {
			reaching, open = nil, false
		}
	}
}

// isAssertion reports whether a call is named as one that throws unless its first
// argument holds, or has the type that it asserts.
func isAssertion(call syntax.Node) bool {
	name := call.Child("function")
	return name.Kind() == "identifier" && (bytes.HasPrefix(name.Bytes(), []byte("assert")) || name.Is("invariant"))
}

func (x *extractor) assertion(call syntax.Node) {
	function, first := call.Child("function"), call.Child("arguments").Part(0)
	if !function.Is("assert") && !function.Is("invariant") {
		x.assume(x.guard(call).ifTrue)
		return
	}
	t := x.condition(first)
	args := []facts.ExprID{t.value}
	for argument := range call.Child("arguments").Parts() {
		if argument != first {
			args = append(args, x.expression(argument))
		}
	}
	x.Call(x.callee(function), args...)
	x.assume(t.ifTrue)
}
