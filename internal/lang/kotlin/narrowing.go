package kotlin

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// test says that a value has a type, which is "none" if it is not known.
type test struct{ subject, typ syntax.Node }

// tests returns what is known of types where a condition has the given outcome.
func (x *extractor) tests(condition syntax.Node, outcome bool) []test {
	switch operator := condition.Child("operator").Kind(); {
	case condition.Kind() == "is_expression" && condition.Has("is") == outcome:
		x.precise[condition.Start()] = true
		return []test{{condition.Child("left"), condition.Child("right")}}
	case condition.Kind() == "parenthesized_expression":
		return x.tests(condition.Part(0), outcome)
	case operator == "!":
		return x.tests(condition.Child("argument"), !outcome)
	case operator == "&&" && outcome, operator == "||" && !outcome:
		// The left side is searched for each operand after it, so a long chain is cut short.
		const longest = 600
		if left := condition.Child("left"); left.End()-left.Start() < longest {
			return append(x.tests(left, outcome), x.tests(condition.Child("right"), outcome)...)
		}
	}
	return nil
}

// assuming reads code that runs only if the tests hold.
func (x *extractor) assuming(tests []test, n syntax.Node) facts.ExprID {
	x.Push(facts.Block)
	defer x.Pop()
	x.narrow(tests, n.Start())
	return x.statement(n)
}

// narrow refines, from an offset on, the names and dotted paths that are tested.
func (x *extractor) narrow(tests []test, from uint32) {
	for _, t := range tests {
		x.refine(t.subject, from, narrowed, x.typ(t.typ, facts.Hidden))
	}
}

// establish is narrow for what holds in the rest of a block, and so may hold once that has ended.
func (x *extractor) establish(tests []test, from uint32) {
	x.suspect(tests, from, 0)
	x.narrow(tests, from)
}

// suspect lets what was tested have a further type in the rest of its function, unless all the branches are known to end.
func (x *extractor) suspect(tests []test, from uint32, branches ...facts.ExprID) {
	const deepest = 12
	inner := x.Scope
	for _, t := range tests {
		root, _, _ := strings.Cut(stablePath(t.subject), ".")
		variable := x.variableCalled(root)
		for range deepest {
			x.refine(t.subject, from, survived, branches...)
			if x.Scope = x.ScopeAt(x.Scope).Parent; x.Scope == 0 || x.ScopeAt(x.Scope).Kind == facts.Members || variable != nil && x.Scope < variable.Scope {
				break
			}
		}
		x.Scope = inner
	}
}

func (x *extractor) refine(subject syntax.Node, from uint32, operator string, operands ...facts.ExprID) {
	if path := stablePath(subject); path != "" && from != 0 {
		value := x.Operator(operator, x.unused(subject), operands...)
		d := x.DeclareAs(facts.Refinement, path, facts.Span{})
		d.Space, d.Value, d.Visible, x.tested[path] = facts.Values, value, from, true
	}
}

// noteContract marks the function around "… implies (a is T)".
func (x *extractor) noteContract(infix syntax.Node) {
	if x.function != nil && infix.Part(1).Is("implies") && strings.Contains(infix.LastChild().Text(), "is ") {
		x.function.Flags |= narrows
		x.Mention(contractMark)
	}
}

// stablePath returns the text of "a", "this" or "a.b", and "" for any other expression.
func stablePath(n syntax.Node) string {
	text := strings.ReplaceAll(n.Text(), "?.", ".")
	if !n.Exists() || len(word([]byte(text), ".")) < len(text) {
		return ""
	}
	return text
}

// unused reads a stable path again, without its names being uses.
func (x *extractor) unused(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "navigation_expression":
		return x.member(x.unused(n.Part(0)), n.LastChild(), facts.Hidden, facts.Values)
	case "this_expression":
		return x.expression(n)
	}
	// After the subject of "when (val a = b)", so that it finds that variable.
	return x.NameAt(n.Text(), max(n.Start(), whenSubjectEnd(n)), facts.Hidden, facts.Values)
}

func whenSubjectEnd(name syntax.Node) uint32 {
	if name.Parent().Kind() == "variable_declaration" {
		return name.Parent().Parent().End()
	}
	return 0
}
