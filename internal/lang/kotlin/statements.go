package kotlin

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// statements reads the parts of a node, and returns the value of the last.
func (x *extractor) statements(parent syntax.Node) (last facts.ExprID) {
	for n := range parent.Parts() {
		last = x.statement(n)
	}
	return last
}

func (x *extractor) block(n syntax.Node) facts.ExprID {
	x.Push(facts.Block)
	defer x.Pop()
	return x.statements(n)
}

func (x *extractor) statement(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "package_header", "shebang", "lambda_parameters", "label":
	case "import":
		x.importing(n)
	case "annotation", "file_annotation":
		x.annotation(n)
	case "class_declaration", "object_declaration", "companion_object":
		x.classDeclaration(n)
	case "function_declaration", "secondary_constructor":
		x.functionDeclaration(n)
	case "property_declaration":
		x.property(n)
	case "type_alias":
		x.typeAlias(n)
	case "enum_entry":
		x.enumEntry(n)
	case "anonymous_initializer":
		x.initialising(func() { x.statements(n.ChildOfKind("block")) })
	case "for_statement":
		x.forStatement(n)
	case "while_statement", "do_while_statement":
		x.loop(n)
	default:
		return x.expression(n)
	}
	return 0
}

func (x *extractor) forStatement(n syntax.Node) {
	over := nextPart(n.ChildOfKind("in"))
	each := x.Operator(element, x.expression(over))
	x.Push(facts.Block)
	x.locals(n, each, over.End())
	x.statement(nextPart(n.ChildOfKind(")")))
	x.Pop()
}

// loop lets the condition of do-while see what the body declares. What a condition
// has tested may still hold after the loop.
func (x *extractor) loop(n syntax.Node) {
	x.Push(facts.Block)
	for part := range n.Parts() {
		if part.Kind() == "block" {
			x.statements(part)
		} else {
			x.statement(part)
		}
	}
	x.Pop()
	if n.Kind() == "while_statement" {
		ended := x.tests(n.Child("condition"), false)
		for i := range ended {
			ended[i].typ = syntax.Node{} // a break may have left it early
		}
		x.establish(ended, n.End())
	}
}

func (x *extractor) assignment(n syntax.Node) {
	target := x.expression(n.Child("left"))
	written := x.Expr(target)
	if written.Op == facts.OpOperator {
		written = x.Expr(written.X)
	}
	if written.IsUse() {
		written.Role = facts.AsWrite
	}
	value := x.expression(n.Child("right"))
	x.expect(value, x.TypeOf(target))
	if variable := x.variableCalled(n.Child("left").Text()); variable != nil && n.Child("operator").Is("=") {
		x.reassign(variable, value, n.End())
	}
}

// variableCalled returns the local in scope that has a name, or nil.
func (x *extractor) variableCalled(name string) *facts.Draft {
	for scope := x.Scope; scope != 0 && len(x.variables[name]) > 0; scope = x.ScopeAt(scope).Parent {
		if i := slices.IndexFunc(x.variables[name], func(d *facts.Draft) bool { return d.Scope == scope }); i >= 0 {
			return x.variables[name][i]
		}
	}
	return nil
}

// reassign ends what tests have shown of a variable, in every scope up to its own, and lets
// it have the type of its new value.
func (x *extractor) reassign(variable *facts.Draft, value facts.ExprID, from uint32) {
	typ := x.Operator(reassigned, x.Refer(variable), value)
	for scope := x.Scope; ; scope = x.ScopeAt(scope).Parent {
		d := x.DeclareAs(facts.Refinement, variable.Name, facts.Span{})
		d.Space, d.Value, d.Visible, d.Scope = facts.Values, typ, from, scope
		if scope == variable.Scope {
			return
		}
	}
}

// expect notes the type wanted of a value, if that decides what it is.
func (x *extractor) expect(value, want facts.ExprID) {
	if op := x.Expr(value).Op; op == facts.OpDecl || op == facts.OpEither {
		x.Expect(value, want)
	}
}

func (x *extractor) jump(n syntax.Node) facts.ExprID {
	for part := range n.Parts() {
		if part.Field() == "label" {
			x.label(part)
			continue
		}
		if value := x.expression(part); n.Has("return") && x.function != nil {
			x.expect(value, x.function.Type)
		}
	}
	return x.Literal(null)
}

// leaves reports whether a branch always jumps away.
func leaves(n syntax.Node) bool {
	if n.Kind() == "block" {
		n = n.LastChild().Previous()
	}
	return n.Kind() == "return_expression" || n.Kind() == "throw_expression" || n.Is("continue") || n.Is("break")
}

// ending returns the value of a branch, or none if it may jump away on the way there.
func ending(branch syntax.Node, value facts.ExprID) facts.ExprID {
	const longest = 2000 // nested branches would be searched again and again
	if text := branch.Bytes(); len(text) > longest || jumpWord().Match(text) {
		return 0
	}
	return value
}

var jumpWord = lazy.Regexp(`\b(return|throw|break|continue)\b`)

func (x *extractor) ifExpression(n syntax.Node) facts.ExprID {
	condition, otherwise := n.Child("condition"), nextPart(n.ChildOfKind("else"))
	then := nextPart(n.ChildOfKind(")"))
	holding, failing := x.tests(condition, true), x.tests(condition, false)
	x.expression(condition)
	values := []facts.ExprID{x.assuming(holding, then), x.assuming(failing, otherwise)}
	switch {
	case leaves(then):
		x.establish(failing, n.End())
	case leaves(otherwise):
		x.establish(holding, n.End())
	default:
		if x.suspect(failing, n.End(), ending(then, values[0])); otherwise.Exists() {
			x.suspect(holding, n.End(), ending(otherwise, values[1]))
		}
	}
	return x.Either(values...)
}

func (x *extractor) when(n syntax.Node) facts.ExprID {
	x.Push(facts.Block)
	head := n.ChildOfKind("when_subject")
	subject := head.LastChild().Previous()
	x.locals(head, x.expression(subject), head.End())
	if variable := head.ChildOfKind("variable_declaration"); variable.Exists() {
		subject = variable.ChildOfKind("identifier")
	}
	var values, endings []facts.ExprID
	var tested []test
	for entry := range n.Parts() {
		if entry != head {
			value, holding := x.whenEntry(entry, subject)
			values, endings, tested = append(values, value), append(endings, ending(entry, value)), append(tested, holding...)
		}
	}
	if x.Pop(); !head.Has("variable_declaration") {
		x.suspect(slices.CompactFunc(tested, func(a, b test) bool { return a.subject.Is(b.subject.Text()) }), n.End(), endings...)
	}
	return x.Either(values...)
}

// whenEntry returns its value, and what is known of types within it.
func (x *extractor) whenEntry(n, subject syntax.Node) (facts.ExprID, []test) {
	if n.Kind() != "when_entry" {
		return x.statement(n), nil
	}
	var holding, failing []test
	var guard syntax.Node
	for condition := range n.ChildrenIn("condition") {
		if before := condition.Previous(); before.Kind() == "," && !before.Is(",") { // see [workarounds]
			guard, failing = condition, nil
			break
		}
		if !subject.Exists() {
			holding, failing = x.tests(condition, true), x.tests(condition, false)
		} else if condition.Kind() == "type_test" && condition.Has("is") {
			holding = []test{{subject, condition.LastChild()}}
		} else if condition.Kind() == "type_test" {
			failing = []test{{subject, condition.LastChild()}}
		}
		x.expression(condition)
	}
	if guard.Exists() {
		tested := x.tests(guard, true)
		x.assuming(holding, guard)
		holding = append(holding, tested...)
	} else if nextPart(n.Child("condition")).Kind() == "," { // any of several may hold
		for i := range holding {
			holding[i].typ = syntax.Node{}
		}
	}
	value := x.assuming(holding, nextPart(n.ChildOfKind("->")))
	x.establish(failing, n.End())
	return value, holding
}

func (x *extractor) try(n syntax.Node) facts.ExprID {
	var values []facts.ExprID
	for part := range n.Parts() {
		switch part.Kind() {
		case "catch_block":
			x.Push(facts.Block)
			x.local(part, 0, part.Start())
			values = append(values, x.expression(part.ChildOfKind("block")))
			x.Pop()
		case "finally_block":
			x.statements(part)
		default:
			values = append(values, x.expression(part))
		}
	}
	return x.Either(values...)
}
