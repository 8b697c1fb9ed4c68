package python

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) statements(n syntax.Node) {
	for part := range n.Parts() {
		x.statement(part)
	}
}

// skipped reads the children of n that the parser could not place.
func (x *extractor) skipped(n syntax.Node) {
	if !n.HasError() {
		return
	}
	for part := range n.Parts() {
		if part.IsError() {
			x.statements(part)
		}
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "":
	case "block", "expression_statement", "else_clause", "finally_clause", "ERROR":
		x.statements(n)
	case "function_definition", "class_definition":
		x.definition(n, n)
	case "decorated_definition":
		x.definition(n.Child("definition"), n)
	case "import_statement", "import_from_statement", "future_import_statement":
		x.imports(n)
	case "type_alias_statement":
		x.typeAlias(n)
	case "global_statement", "nonlocal_statement":
		x.borrow(n)
	case "if_statement":
		x.ifStatement(n)
	case "for_statement", "while_statement":
		x.loop(n)
	case "try_statement":
		x.tryStatement(n)
	case "match_statement":
		x.matchStatement(n)
	case "with_item":
		x.withItem(n.Child("value"))
	case "assert_statement":
		t := x.condition(n.Part(0))
		x.assuming(t.no, func() { x.expression(n.Part(1)) })
		x.skipped(n)
		x.flow.assume(t.yes)
	case "return_statement":
		if value := n.Part(0); value.Exists() {
			x.in.returns = append(x.in.returns, x.expected(value, x.in.owner.Type))
		}
		x.flow.ended = true
	case "raise_statement", "break_statement", "continue_statement":
		x.statements(n)
		x.flow.ended = true
	default:
		x.expression(n)
	}
}

// expected reads a value that stands where the type want is wanted.
func (x *extractor) expected(n syntax.Node, want facts.ExprID) facts.ExprID {
	value := x.expression(n)
	if n.Kind() == "lambda" {
		x.Expect(value, want)
	}
	return value
}

// alternative reads one branch under narrowings, and returns where it ends,
// counted from start. The flow is left as it was before the branch.
func (x *extractor) alternative(start point, narrowings []fact, body syntax.Node) outcome {
	before := x.flow.here()
	x.flow.assume(narrowings)
	x.statement(body)
	end := x.flow.since(start)
	x.flow.rewind(before)
	return end
}

func (x *extractor) ifStatement(n syntax.Node) {
	var outcomes []outcome
	var otherwise syntax.Node
	t := x.condition(n.Child("condition"))
	start := x.flow.here()
	branch := func(clause syntax.Node) {
		x.skipped(clause)
		outcomes = append(outcomes, x.alternative(start, t.yes, clause.Child("consequence")))
		x.flow.assume(t.no)
	}
	branch(n)
	for clause := range n.ChildrenIn("alternative") {
		if clause.Kind() == "else_clause" {
			otherwise = clause
			continue
		}
		t = x.condition(clause.Child("condition"))
		branch(clause)
	}
	outcomes = append(outcomes, x.alternative(start, nil, otherwise))
	x.flow.rewind(start)
	x.join(outcomes)
}

func (x *extractor) loop(n syntax.Node) {
	x.skipped(n)
	iterable := x.expression(n.Child("right"))
	x.repeat(n.Child("body"), func() {
		x.flow.assume(x.condition(n.Child("condition")).yes)
		x.bind(n.Child("left"), binding{value: x.Operator(element, iterable)})
		x.statement(n.Child("body"))
	})
	if otherwise := n.Child("alternative"); otherwise.Exists() {
		x.join([]outcome{x.alternative(x.flow.here(), nil, otherwise), {ended: x.flow.ended}})
	}
}

func (x *extractor) tryStatement(n syntax.Node) {
	x.skipped(n)
	start := x.flow.here()
	x.statement(n.Child("body"))
	succeeded := x.flow.since(start)
	x.flow.rewind(start)
	x.widen(start)
	var outcomes []outcome
	for clause := range n.Parts() {
		if clause.Kind() == "except_clause" {
			before := x.flow.here()
			x.handler(clause)
			outcomes = append(outcomes, x.flow.since(start))
			x.flow.rewind(before)
		}
	}
	x.flow.rewind(start)
	x.join([]outcome{succeeded, {ended: true}})
	outcomes = append(outcomes, x.alternative(start, nil, n.ChildOfKind("else_clause")))
	x.flow.rewind(start)
	x.join(outcomes)
	if last := n.ChildOfKind("finally_clause"); last.Exists() {
		x.widen(start)
		x.statement(last)
	}
}

func (x *extractor) handler(clause syntax.Node) {
	for part := range clause.Parts() {
		if part.Kind() != "as_pattern" {
			x.statement(part)
			continue
		}
		caught := x.Operator(instances, x.expression(part.Part(0)))
		if clause.Has("*") {
			caught = 0 // a group of them
		}
		x.bind(part.Child("alias"), binding{value: caught})
	}
}

func (x *extractor) withItem(n syntax.Node) {
	switch n.Kind() {
	case "as_pattern":
		x.bind(n.Child("alias"), binding{value: x.Operator(entered, x.expression(n.Part(0)))})
	case "parenthesized_expression", "tuple":
		for part := range n.Parts() {
			x.withItem(part)
		}
	default:
		x.expression(n)
	}
}

func (x *extractor) matchStatement(n syntax.Node) {
	x.skipped(n)
	var value facts.ExprID
	name, subjects := subject(n.Child("subject")), 0
	for part := range n.ChildrenIn("subject") {
		if value, subjects = x.expression(part), subjects+1; subjects > 1 {
			name, value = "", 0
		}
	}
	start := x.flow.here()
	outcomes := []outcome{{ended: start.ended}}
	for clause := range n.Child("body").Parts() {
		matched := value
		if clause.Has(",") {
			matched = 0 // a sequence without brackets
		}
		for part := range clause.Parts() {
			switch part.Kind() {
			case "case_pattern":
				if narrower := x.pattern(part, matched); narrower != value && matched != 0 && name != "" {
					x.flow.set(name, narrower, false)
				}
			case "if_clause":
				x.flow.assume(x.condition(part.Part(0)).yes)
			default:
				x.statement(part)
			}
		}
		outcomes = append(outcomes, x.flow.since(start))
		x.flow.rewind(start)
	}
	x.join(outcomes)
}
