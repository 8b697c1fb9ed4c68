package kotlin

import (
	"slices"
	"strings"

	"tenon/internal/facts"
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
		x.narrow(ended, n.End())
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

func (x *extractor) ifExpression(n syntax.Node) facts.ExprID {
	condition, otherwise := n.Child("condition"), nextPart(n.ChildOfKind("else"))
	then := nextPart(n.ChildOfKind(")"))
	holding, failing := x.tests(condition, true), x.tests(condition, false)
	x.expression(condition)
	values := []facts.ExprID{x.assuming(holding, then), x.assuming(failing, otherwise)}
	if leaves(then) {
		x.narrow(failing, n.End())
	} else if leaves(otherwise) {
		x.narrow(holding, n.End())
	}
	return x.Either(values...)
}

func (x *extractor) when(n syntax.Node) facts.ExprID {
	x.Push(facts.Block)
	defer x.Pop()
	head := n.ChildOfKind("when_subject")
	subject := head.LastChild().Previous()
	x.locals(head, x.expression(subject), head.End())
	if variable := head.ChildOfKind("variable_declaration"); variable.Exists() {
		subject = variable.ChildOfKind("identifier")
	}
	var values []facts.ExprID
	for entry := range n.Parts() {
		if entry != head {
			values = append(values, x.whenEntry(entry, subject))
		}
	}
	return x.Either(values...)
}

func (x *extractor) whenEntry(n, subject syntax.Node) facts.ExprID {
	if n.Kind() != "when_entry" {
		return x.statement(n)
	}
	var holding, failing []test
	for condition := range n.ChildrenIn("condition") {
		if !subject.Exists() {
			holding, failing = x.tests(condition, true), x.tests(condition, false)
		} else if condition.Kind() == "type_test" && condition.Has("is") {
			holding = []test{{subject, condition.LastChild()}}
		} else if condition.Kind() == "type_test" {
			failing = []test{{subject, condition.LastChild()}}
		}
		x.expression(condition)
	}
	if nextPart(n.Child("condition")).Kind() == "," { // any of several may hold
		for i := range holding {
			holding[i].typ = syntax.Node{}
		}
	}
	value := x.assuming(holding, nextPart(n.ChildOfKind("->")))
	x.narrow(failing, n.End())
	return value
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
		path := stablePath(t.subject)
		if path == "" || from == 0 {
			continue
		}
		value := x.Operator(narrowed, x.unused(t.subject), x.typ(t.typ, facts.Hidden))
		d := x.DeclareAs(facts.Refinement, path, facts.Span{})
		d.Space, d.Value, d.Visible, x.tested[path] = facts.Values, value, from, true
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
