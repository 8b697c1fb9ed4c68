package python

import (
	"bytes"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// test is a condition: its value, and what holds if it is true and if it is false.
type test struct {
	value   facts.ExprID
	yes, no []fact
}

// maxNarrowings bounds what one condition is remembered to say.
const maxNarrowings = 32

func (x *extractor) condition(n syntax.Node) test {
	switch n.Kind() {
	case "parenthesized_expression":
		if !n.Part(1).Exists() {
			return x.condition(n.Part(0))
		}
	case "not_operator":
		t := x.condition(n.Child("argument"))
		x.skipped(n)
		return test{x.Literal(plain), t.no, t.yes}
	case "boolean_operator":
		return x.logical(n)
	case "call":
		return x.typeTest(n)
	case "comparison_operator":
		return x.comparison(n)
	}
	return test{value: x.expression(n)}
}

func (x *extractor) logical(n syntax.Node) test {
	x.skipped(n)
	isAnd := n.Child("operator").Kind() == "and"
	left := x.condition(n.Child("left"))
	if !isAnd {
		left.yes, left.no = left.no, left.yes
	}
	var right test
	x.assuming(left.yes, func() { right = x.condition(n.Child("right")) })
	if !isAnd {
		right.yes, right.no = right.no, right.yes
	}
	both := append(slices.Clip(left.yes[:min(len(left.yes), maxNarrowings)]), right.yes...)
	var either []fact
	for _, l := range left.no {
		if i := slices.IndexFunc(right.no, func(r fact) bool { return r.name == l.name }); i >= 0 {
			either = append(either, fact{l.name, x.Either(l.value, right.no[i].value)})
		}
	}
	if isAnd {
		return test{right.value, both, either}
	}
	return test{x.Either(left.value, right.value), either, both}
}

// assuming reads part of an expression under narrowings that end with it.
func (x *extractor) assuming(narrowings []fact, read func()) {
	if len(narrowings) == 0 {
		read()
		return
	}
	start := x.flow.here()
	x.flow.assume(narrowings)
	read()
	changes := x.flow.since(start).changes
	x.flow.rewind(start)
	for _, c := range changes {
		if c.assigned {
			x.flow.set(c.name, c.value, true)
		}
	}
}

// subject returns the dotted name that a test of n narrows, or "".
func subject(n syntax.Node) string {
	for n.Kind() == "parenthesized_expression" {
		n = n.Part(0)
	}
	if n.Kind() == "named_expression" {
		n = n.Child("name")
	}
	root := n
	for root.Kind() == "attribute" {
		root = root.Child("object")
	}
	if root.Kind() != "identifier" {
		return ""
	}
	return n.Text()
}

func (x *extractor) typeTest(n syntax.Node) test {
	call, args := x.call(n)
	t, function := test{value: call}, lastName(n.Child("function"))
	if len(args) == 0 || !bytes.HasPrefix(bytes.TrimLeft(function.Bytes(), "_"), []byte("is")) {
		return t
	}
	switch name := subject(n.Child("arguments").Part(0)); {
	case name == "":
	case function.Is("isinstance") && len(args) == 2:
		classes := x.Operator(instances, args[1])
		t.yes, t.no = []fact{{name, x.Operator(narrowed, args[0], classes)}}, []fact{{name, x.Operator(excluded, args[0], classes)}}
	case function.Is("issubclass") && len(args) == 2:
		t.yes = []fact{{name, x.TypeOf(x.Operator(narrowed, x.Instance(args[0]), x.Operator(instances, args[1])))}}
	default:
		t.yes, t.no = []fact{{name, x.Operator(guarded, args[0], call)}}, []fact{{name, x.Operator(unguarded, args[0], call)}}
	}
	return t
}

// comparison knows that "type(x) is C" narrows x.
func (x *extractor) comparison(n syntax.Node) test {
	var last facts.ExprID
	for operand := range n.Parts() {
		last = x.expression(operand)
	}
	t, left := test{value: x.Literal(plain)}, n.Part(0)
	if left.Kind() != "call" || !left.Child("function").Is("type") || n.Part(2).Exists() || n.Part(1).Kind() == "call" {
		return t
	}
	if name := subject(left.Child("arguments").Part(0)); name != "" {
		exactly := []fact{{name, x.Operator(instances, last)}}
		switch n.Child("operators").Kind() {
		case "is", "==":
			t.yes = exactly
		case "is not", "!=":
			t.no = exactly
		}
	}
	return t
}
