package elixir

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// bind declares a variable that code sees from the offset visible on.
func (x *extractor) bind(name string, at, visible uint32, value facts.ExprID) {
	if name != "_" {
		d := x.DeclareAs(facts.Variable, name, facts.Span{Start: at, End: at + uint32(len(name))})
		d.Space, d.Visible, d.Value = variables, max(visible, 1), value
	}
}

func (x *extractor) patterns(list []syntax.Node, visible uint32) {
	for _, n := range list {
		x.pattern(n, visible, 0)
	}
}

// pattern reads a pattern that is matched with value, and returns what is then known of that.
func (x *extractor) pattern(n syntax.Node, visible uint32, value facts.ExprID) facts.ExprID {
	inner := func(part syntax.Node) facts.ExprID { return x.pattern(part, visible, 0) }
	switch kind := n.Kind(); {
	case kind == "identifier" && !n.Is("__MODULE__"):
		x.bind(n.Text(), n.Start(), visible, value)
	case kind == "map":
		if matched := x.mapping(n, inner); matched != 0 {
			return matched
		}
	case kind == "binary_operator":
		return x.binaryPattern(n, visible, value)
	case kind == "unary_operator" && n.Child("operator").Is("^") && n.Part(0).Kind() == "identifier":
		x.pinned(n.Part(0), visible)
	case kind == "call" && !n.Child("target").Is("unquote") && !n.Child("target").Is("unquote_splicing"):
		args := formOf(n).args
		x.withArity(x.callee(n.Child("target"), facts.AsCall), len(args))
		x.patterns(args, visible)
	case lang.Among(kind, "tuple list keywords pair bitstring block arguments"):
		x.patterns(slices.Collect(n.Parts()), visible)
	case kind != "atom":
		x.expression(n)
	}
	return value
}

// pinned reads "^name", which means the variable from before the pattern.
func (x *extractor) pinned(name syntax.Node, visible uint32) {
	scope := x.Scope
	if visible <= name.Start() {
		x.Pop()
	}
	x.identifier(name)
	x.Scope = scope
}

func (x *extractor) binaryPattern(n syntax.Node, visible uint32, value facts.ExprID) facts.ExprID {
	left, right := n.Child("left"), n.Child("right")
	switch n.Child("operator").Kind() {
	case "=":
		if left.Kind() == "identifier" {
			left, right = right, left
		}
		return x.pattern(right, visible, x.pattern(left, visible, value))
	case "when":
		x.pattern(left, visible, value)
		x.expression(right)
	case `\\`, "in":
		x.pattern(left, visible, 0)
		x.expression(right)
	case "::":
		x.pattern(left, visible, 0)
		x.sized(right, visible)
	default:
		x.pattern(left, visible, 0)
		x.pattern(right, visible, 0)
	}
	return value
}

// sized reads a segment's size in a pattern, which may be a variable of the same
// pattern. Where that is not in scope yet, it is only guessed to be an earlier one.
func (x *extractor) sized(n syntax.Node, visible uint32) {
	x.isUnsure = visible > n.Start()
	x.segment(n)
	x.isUnsure = false
}

// segment reads what follows "::" in a bitstring.
func (x *extractor) segment(n syntax.Node) {
	switch f := formOf(n); {
	case n.Kind() == "binary_operator":
		x.segment(n.Child("left"))
		x.segment(n.Child("right"))
	case f.word == "size" || f.word == "unit":
		x.expression(f.arg(0))
	case !lang.Among(n.Text(), "big binary bits bitstring bytes float integer little native signed unsigned utf8 utf16 utf32"):
		x.expression(n)
	}
}

func (x *extractor) clause(n syntax.Node) {
	x.Push(facts.Block)
	if left, call := n.Child("left"), n.Parent().Parent(); x.inType || call.Child("target").Is("cond") || n.Parent().Kind() == "after_block" {
		x.expression(left)
	} else {
		x.pattern(left, n.Start(), 0)
	}
	x.parts(n.Child("right"))
	x.Pop()
}
