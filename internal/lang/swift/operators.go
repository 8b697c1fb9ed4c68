package swift

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// term is an operand in a run of infix operators. The grammar groups such runs, and the
// calls and members at their ends, otherwise than Swift does, so they are grouped anew.
type term struct {
	operator string // the one before it
	value    facts.ExprID
	middle   facts.ExprID // between "?" and ":", if that is the operator
}

func isInfix(kind string) bool {
	switch kind {
	case "multiplicative_expression", "additive_expression", "range_expression", "infix_expression", "nil_coalescing_expression",
		"equality_expression", "comparison_expression", "conjunction_expression", "disjunction_expression", "bitwise_operation",
		"ternary_expression", "assignment", "as_expression", "check_expression":
		return true
	}
	return false
}

// operands appends the terms of n, which stands after an operator.
func (x *extractor) operands(terms []term, before term, n syntax.Node, around affixes) []term {
	switch kind := n.Kind(); {
	case isInfix(kind):
		return x.infixOperands(terms, before, n, around)
	case kind == "navigation_expression", kind == "call_expression", kind == "postfix_expression", kind == "directly_assignable_expression":
		around.suffixes = append(suffixesOf(n), around.suffixes...)
		return x.operands(terms, before, n.FirstChild(), around)
	case kind == "prefix_expression", kind == "try_expression", kind == "await_expression":
		around.dotted = n.FirstChild().Kind() == "."
		first, operand := len(terms), nextPart(n.FirstChild())
		around.suffixes = append(suffixesAfter(operand), around.suffixes...)
		if terms = x.operands(terms, before, operand, around); n.FirstChild().Is("try?") {
			terms[first].value = x.Operator(wrapped, terms[first].value)
		} else if sign := n.FirstChild(); kind == "prefix_expression" && !around.dotted && !sign.Is("&") && x.Expr(terms[first].value).Op != facts.OpLiteral {
			terms[first].value = x.Operator(prefixed, terms[first].value)
		}
		return terms
	}
	before.value = x.chain(n, around)
	return append(terms, before)
}

func (x *extractor) infixOperands(terms []term, before term, n syntax.Node, around affixes) []term {
	parts := slices.DeleteFunc(slices.Collect(n.Children()), func(part syntax.Node) bool {
		if part.IsError() {
			x.statements(part)
		}
		return part.IsExtra() || part.Kind() == "type_modifiers" || part.Kind() == "?" && n.Kind() != "ternary_expression"
	})
	if len(parts) < 3 {
		return append(terms, before)
	}
	terms = x.operands(terms, before, parts[0], affixes{dotted: around.dotted, generic: around.generic})
	next, last := term{operator: parts[1].Text()}, parts[len(parts)-1]
	if open := len(terms) - 1; next.operator == ">" && parts[1].End() == last.Start() && open > 0 && terms[open].operator == "<" {
		// These are type arguments, as in "Box<T>.empty".
		generic := x.Apply(terms[open-1].value, terms[open].value)
		return x.operands(terms[:open-1], terms[open-1], last, affixes{generic: generic, suffixes: around.suffixes})
	}
	switch n.Kind() {
	case "ternary_expression":
		next.middle = x.expression(parts[2])
	case "as_expression", "check_expression":
		next.value = x.typ(last)
		x.suffixed(0, around.suffixes)
		return append(terms, next)
	}
	return x.operands(terms, next, last, affixes{suffixes: around.suffixes})
}

// precedence is higher for an operator that binds more tightly.
func precedence(operator string) int {
	for level, operators := range [...]string{"= += -= *= /= %= |= &= ?", "||", "&&", "== != === !== < > <= >= ~=", "??", "as as? as! is", "... ..<", "+ - | ^"} {
		if strings.Contains(" "+operators+" ", " "+operator+" ") {
			return level
		}
	}
	return 8
}

// group returns the value of the terms up to the first operator below a level, and the rest.
func (x *extractor) group(terms []term, level int) (facts.ExprID, []term) {
	left, rest := terms[0].value, terms[1:]
	for len(rest) > 0 {
		operation, own := rest[0], precedence(rest[0].operator)
		if own < level {
			break
		}
		if own > 0 { // assignments and choices group from the right
			own++
		}
		operation.value, rest = x.group(rest, own)
		left = x.operate(left, operation)
	}
	return left, rest
}

func (x *extractor) operate(left facts.ExprID, t term) facts.ExprID {
	switch t.operator {
	case "?":
		return x.Either(t.middle, t.value)
	case "=", "+=", "-=", "*=", "/=", "%=":
		if target := x.Expr(left); target.IsUse() {
			target.Role = facts.AsWrite
		}
		if t.operator == "=" {
			x.Expect(t.value, x.TypeOf(left))
		}
		return x.Literal(lang.Tuple)
	case "==", "!=", "<", ">", "<=", ">=":
		x.Expect(t.value, x.TypeOf(left))
		return x.Operator(t.operator, left)
	case "&&", "||", "===", "!==", "is":
		return x.Literal("Bool")
	case "??":
		inner := x.Operator(unwrapped, left)
		x.Expect(t.value, x.TypeOf(inner))
		return x.Operator(t.operator, inner, t.value)
	case "as", "as!":
		return x.Instance(t.value)
	case "as?":
		return x.Instance(x.Shape("Optional", t.value))
	case "...", "..<":
		return x.Literal("Range", left)
	}
	return x.Operator(combined, left, t.value)
}
