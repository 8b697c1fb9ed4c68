package lang

import (
	"math"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// Flow is the part that a kind of node plays in control flow.
type Flow uint8

// The parts. Logical and Else apply to tokens, the others to named nodes.
const (
	Branch  Flow = iota + 1 // if, a conditional expression, catch
	Loop                    // for, while
	Switch                  // holds cases
	Case                    // one of them, other than the default
	Else                    // the token "else"
	ElseIf                  // a clause of its own, such as "elif"
	Logical                 // a token that short-circuits, such as "&&"
	Closure                 // a function that has no name
)

// Measure fills in the metrics of the callables in outline, which was extracted
// from tree. Cyclomatic complexity is one more than the number of decisions.
// Cognitive complexity counts each branch, loop and switch once, and once more
// for each around it; each else once; and each run of one logical operator once.
func (l *Language) Measure(tree *syntax.Tree, outline *facts.Outline) {
	for i := range outline.Symbols {
		if s := &outline.Symbols[i]; s.Kind.IsCallable() && !s.Body.Empty() {
			s.Metrics.Cyclomatic = 1
		}
	}
	flows := make([]Flow, len(tree.Grammar.Kinds))
	for i, kind := range tree.Grammar.Kinds {
		if flow := l.Flow[kind.Name]; kind.Named != (flow == Logical || flow == Else) {
			flows[i] = flow
		}
	}
	var open []syntax.Node // the constructs around the node at hand that nest
	tree.Root().Walk(func(n syntax.Node) bool {
		flow := flows[n.KindIndex()]
		if flow != 0 && l.FlowOf != nil {
			flow = l.FlowOf(n)
		}
		if flow == 0 {
			return true
		}
		for len(open) > 0 && open[len(open)-1].End() <= n.Start() {
			open = open[:len(open)-1]
		}
		i := outline.Around(n.Start())
		if i == facts.NoSymbol || !codeOf(&outline.Symbols[i]).Holds(n.Start()) || !outline.Symbols[i].Kind.IsCallable() {
			return true
		}
		s, depth := &outline.Symbols[i], 0
		for depth < len(open) && open[len(open)-1-depth].Start() >= codeOf(s).Start {
			depth++
		}
		if count(&s.Metrics, flow, n, depth) {
			open = append(open, n)
		}
		return true
	})
}

// codeOf returns what is measured of s. A function of several clauses has no one
// body; its extractor starts its complexity at their number.
func codeOf(s *facts.Symbol) facts.Span {
	if s.Body.Empty() && s.Metrics.Cyclomatic > 0 {
		return s.Range
	}
	return s.Body
}

// count adds n, which stands depth levels deep, and reports whether it nests.
func count(m *facts.Metrics, flow Flow, n syntax.Node, depth int) bool {
	add := func(to *uint16, amount int) { *to = uint16(min(int(*to)+amount, math.MaxUint16)) }
	if flow != Switch && flow != Else && flow != Closure {
		add(&m.Cyclomatic, 1)
	}
	switch flow {
	case Closure:
		return true
	case Case:
		return false
	case Else, ElseIf:
		if flow == Else && n.Previous().Previous().Is("if") && n.Parent().FirstChild().IsNamed() {
			return false // "a if b else c" is one branch, as "b ? a : c" is
		}
		add(&m.Cognitive, 1)
		return false
	case Logical:
		if !n.Previous().Has(n.Kind()) {
			add(&m.Cognitive, 1)
		}
		return false
	case Loop:
		add(&m.Loops, 1)
	case Branch:
		if n.Previous().Kind() == "else" {
			return false // its "else" was counted
		}
	}
	add(&m.Cognitive, 1+depth)
	m.Nesting = max(m.Nesting, uint16(depth+1))
	return true
}
