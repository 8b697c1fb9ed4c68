package csharp

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// pattern reads one that subject is matched against.
func (x *extractor) pattern(n syntax.Node, subject facts.ExprID) {
	switch n.Kind() {
	case "declaration_pattern", "var_pattern", "recursive_pattern", "type_pattern", "list_pattern":
		x.typedPattern(n, subject)
	case "and_pattern", "or_pattern", "negated_pattern", "parenthesized_pattern", "slice_pattern", "constant_pattern", "subpattern":
		for part := range n.Parts() {
			x.pattern(part, subject)
		}
	default:
		// The grammar cannot tell a type from a constant, and in "a is T && b" takes
		// all of "T && b" for the pattern.
		outer := x.patternAt
		x.patternAt = n.Start() + 1
		x.expression(n)
		x.patternAt = outer
	}
}

func (x *extractor) typedPattern(n syntax.Node, subject facts.ExprID) {
	if typ := n.Child("type"); n.Kind() == "type_pattern" && typ.Kind() != "nullable_type" {
		x.pattern(typ, subject)
		return
	} else if typ.Exists() && typ.Kind() != "implicit_type" {
		subject = x.Instance(x.typ(typ, facts.AsType))
	} else if n.Kind() == "recursive_pattern" {
		subject = x.Operator(unwrap, subject)
	}
	for part := range n.Parts() {
		switch {
		case part.Field() == "type":
		case part.Field() == "name" || part.Kind() == "parenthesized_variable_designation":
			x.designate(part, 0, subject)
		case part.Kind() == "property_pattern_clause" || part.Kind() == "positional_pattern_clause":
			x.subpatterns(part, subject)
		case n.Kind() == "list_pattern" && part.Kind() != "slice_pattern":
			x.Mention(rangeMark)
			x.pattern(part, x.Operator(element, subject))
		default:
			x.pattern(part, subject)
		}
	}
}

func (x *extractor) subpatterns(clause syntax.Node, subject facts.ExprID) {
	position := 0
	for n := range clause.Parts() {
		part := x.item(subject, position)
		if position++; n.Has(":") {
			part = x.propertyPath(n.Part(0), subject)
		}
		x.pattern(n.LastChild(), part)
	}
}

// propertyPath reads the "A.B" of "{ A.B: 1 }".
func (x *extractor) propertyPath(n syntax.Node, subject facts.ExprID) facts.ExprID {
	if n.Kind() == "member_access_expression" {
		subject, n = x.Operator(unwrap, x.propertyPath(n.Child("expression"), subject)), n.Child("name")
	}
	return x.member(subject, n, facts.AsValue, facts.Values)
}

func (x *extractor) switchExpression(n syntax.Node) facts.ExprID {
	subject := x.expression(n.FirstChild())
	var results []facts.ExprID
	for arm := range n.Parts() {
		if arm.Kind() != "switch_expression_arm" {
			if arm != n.FirstChild() {
				x.statement(arm)
			}
			continue
		}
		x.Push(facts.Block)
		x.pattern(arm.Part(0), subject)
		x.statements(arm.ChildOfKind("when_clause"))
		results = append(results, x.expression(arm.LastChild()))
		x.Pop()
	}
	return x.Either(results...)
}

// query reads the clauses of a query, each in the scope of the variables before it.
func (x *extractor) query(n syntax.Node) {
	outer := x.Scope
	x.Mention(queryMark)
	var selected facts.ExprID
	for clause := range n.Parts() {
		switch clause.Kind() {
		case "from_clause", "join_clause":
			x.rangeVariable(clause)
		case "let_clause":
			value := x.expression(clause.LastChild())
			x.Push(facts.Block)
			x.local(clause.Part(0), 0, value)
		case "select_clause":
			selected = x.expression(clause.LastChild())
		case "group_clause":
			grouped := x.expression(clause.FirstChild().Next())
			selected = x.Literal("IGrouping", x.expression(clause.LastChild()), grouped)
		case "identifier": // after "into"
			x.Scope = outer
			x.Push(facts.Block)
			x.local(clause, 0, selected)
		default:
			x.statement(clause)
		}
	}
	x.Scope = outer
}

func (x *extractor) rangeVariable(clause syntax.Node) {
	in := clause.ChildOfKind("in")
	typ, each := x.typ(clause.Child("type"), facts.AsType), x.Operator(element, x.expression(in.Next()))
	outer, equals := x.Scope, clause.ChildOfKind("equals")
	x.expression(beside(equals, syntax.Node.Previous)) // the first key of a join does not see its variable
	x.Push(facts.Block)
	x.local(in.Previous(), typ, each)
	x.expression(beside(equals, syntax.Node.Next))
	if into := clause.ChildOfKind("join_into_clause"); into.Exists() {
		x.Scope = outer
		x.Push(facts.Block)
		x.local(into.Part(0), 0, x.Literal("IEnumerable", each))
	}
}

// misreadSubpatterns reads the parts of "Point(X: 1, var y)", which the grammar took for a call.
func (x *extractor) misreadSubpatterns(typ facts.ExprID, list syntax.Node) {
	for n := range list.Parts() {
		if label := n.Child("name"); label.Exists() {
			x.member(x.Instance(typ), label, facts.AsValue, facts.Values)
		}
		if part := n.LastChild(); part.Kind() == "declaration_expression" {
			x.assign(part, 0)
		} else {
			x.pattern(part, 0)
		}
	}
}

func endsInPattern(n syntax.Node) bool {
	for n.Kind() == "binary_expression" {
		n = n.LastChild()
	}
	return n.Kind() == "is_pattern_expression" || n.Kind() == "is_expression"
}
