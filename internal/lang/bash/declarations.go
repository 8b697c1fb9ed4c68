package bash

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	locals     map[string]bool // of the function at hand; nil outside one
	everLocal  map[string]bool
	globals    []global
	paths      map[string]string // what variables hold, as far as a path can be told
	arithmetic bool              // bare words are variables here
}

// global is an assignment of a variable that is not local.
type global struct {
	name       syntax.Node
	use        facts.ExprID
	statement  syntax.Node // none for a loop variable and the like
	inFunction bool
	attributes
}

// attributes are what a declaring command says of its variables.
type attributes struct{ local, exported, readonly bool }

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b, everLocal: map[string]bool{}, paths: map[string]string{}}
	x.children(root)
	x.declareGlobals()
}

func (x *extractor) children(n syntax.Node) {
	for part := range n.Parts() {
		x.node(part)
	}
}

func (x *extractor) node(n syntax.Node) {
	switch n.Kind() {
	case "function_definition":
		x.function(n)
	case "command":
		x.within(false, n, x.command)
	case "declaration_command":
		x.declaration(n)
	case "unset_command":
		x.unset(n)
	case "variable_assignment":
		x.assignment(n, n, attributes{})
	case "for_statement":
		var values []string
		for value := range n.ChildrenIn("value") {
			values = append(values, x.pathOf(value))
		}
		if x.paths[n.Child("variable").Text()] = somewhere; len(values) == 1 {
			x.paths[n.Child("variable").Text()] = values[0]
		}
		x.children(n)
	case "variable_name":
		if n.Field() == "variable" || n.Next().Kind() == ":=" || n.Next().Kind() == "=" {
			x.assign(n, syntax.Node{}, attributes{})
		} else {
			x.variable(n, facts.AsValue)
		}
	case "word":
		if x.arithmetic || n.Previous().Kind() == "test_operator" && n.Previous().Is("-v") {
			x.variable(n, facts.AsValue)
		}
	case "arithmetic_expansion", "c_style_for_statement", "subscript":
		x.within(true, n, x.children)
	case "compound_statement", "test_command", "do_group", "expansion", "command_substitution":
		x.within(n.FirstChild().Kind() == "((", n, x.children)
	case "binary_expression":
		operator := n.Child("operator").Text()
		x.within(x.arithmetic || slices.Contains([]string{"-eq", "-ne", "-lt", "-le", "-gt", "-ge"}, operator), n, x.children)
	default:
		x.children(n)
	}
}

func (x *extractor) within(arithmetic bool, n syntax.Node, read func(syntax.Node)) {
	outer := x.arithmetic
	x.arithmetic = arithmetic
	read(n)
	x.arithmetic = outer
}

// function reads a definition, which is global wherever it stands.
func (x *extractor) function(n syntax.Node) {
	outer, locals := x.Scope, x.locals
	x.Scope, x.locals = facts.FileScope, map[string]bool{}
	name, body := n.Child("name"), n.Child("body")
	d := x.Declare(facts.Function, name)
	d.Space = functions
	if !strings.HasPrefix(d.Name, "_") {
		d.Flags |= facts.Exported
	}
	if rest, ok := strings.CutPrefix(d.Name, "test"); ok && rest != "" && (rest[0] == '_' || 'A' <= rest[0] && rest[0] <= 'Z') {
		d.Flags |= facts.Test
	}
	whole, doc := x.Documented(n, nil)
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = x.Signature(n.Start(), max(name.End(), n.ChildOfKind(")").End())), doc, facts.SpanOf(body)
	x.Enter(d, facts.FunctionBody)
	for part := range n.Parts() {
		if part != name {
			x.node(part)
		}
	}
	x.Scope, x.locals = outer, locals
}

// variable adds a use of the variable whose name n starts with.
func (x *extractor) variable(n syntax.Node, role facts.Role) facts.ExprID {
	return x.variableAt(n.Bytes(), n.Start(), role)
}

func (x *extractor) variableAt(text []byte, at uint32, role facts.Role) facts.ExprID {
	length := variableLength(text)
	if length == 0 {
		return 0
	}
	return x.NameAt(string(text[:length]), at, role, variables)
}

// declaration reads local, declare, typeset, export and readonly.
func (x *extractor) declaration(n syntax.Node) {
	keyword, options := n.FirstChild().Kind(), optionsOf(n)
	has := func(letters string) bool { return strings.ContainsAny(options, letters) }
	a := attributes{
		local:    x.locals != nil && keyword != "export" && keyword != "readonly" && !has("gp"),
		exported: keyword == "export" || has("x"),
		readonly: keyword == "readonly" || has("r"),
	}
	for part := range n.Parts() {
		switch {
		case has("fF"):
			x.functionName(part, facts.AsValue, functions)
			x.children(part)
		case part.Kind() == "variable_assignment":
			x.assignment(part, n, a)
		case part.Kind() == "variable_name" && keyword != "export" && keyword != "readonly" && !has("p"):
			x.assign(part, n, a)
		default:
			x.node(part)
		}
	}
}

// optionsOf returns the letters of a command's options.
func optionsOf(command syntax.Node) (letters string) {
	for part := range command.Parts() {
		if part.Kind() == "word" && bytes.HasPrefix(part.Bytes(), []byte("-")) {
			letters += part.Text()[1:]
		}
	}
	return letters
}

func (x *extractor) unset(n syntax.Node) {
	ofFunctions := strings.Contains(optionsOf(n), "f")
	for part := range n.Parts() {
		switch text, at := literal(part); {
		case text == nil:
			x.node(part)
		case ofFunctions:
			x.functionName(part, facts.AsValue, functions)
		default:
			x.variableAt(text, at, facts.AsWrite)
		}
	}
}

func (x *extractor) assignment(n, statement syntax.Node, a attributes) {
	name, value := n.Child("name"), n.Child("value")
	x.node(value)
	x.mention(value)
	if name.Kind() == "subscript" {
		x.within(true, name.Child("index"), x.node)
		name = name.Child("name")
	} else if !n.Has("+=") {
		x.paths[name.Text()] = x.pathOf(value)
	}
	switch {
	case n.Parent().Kind() == "command": // for that command alone
		x.variable(name, facts.AsWrite)
	case x.arithmetic:
		x.assign(name, syntax.Node{}, a)
	default:
		x.assign(name, statement, a)
	}
}

func (x *extractor) assign(name, statement syntax.Node, a attributes) {
	text := name.Text()
	switch {
	case text == "" || variableLength(name.Bytes()) != len(text):
	case x.locals[text]:
		x.variable(name, facts.AsWrite)
	case a.local:
		d := x.Declare(facts.Variable, name)
		d.Space, d.Visible = variables, statement.End()
		x.locals[text], x.everLocal[text] = true, true
	default:
		x.globals = append(x.globals, global{name, x.variable(name, facts.AsWrite), statement, x.locals != nil, a})
	}
}

// declareGlobals makes one assignment of each variable its declaration: the first
// outside functions, or else the first. One in a function that another function
// keeps local may well be that one's.
func (x *extractor) declareGlobals() {
	rank := func(g global) (rank int) {
		if !g.statement.Exists() {
			rank += 2
		}
		if g.inFunction {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(x.globals, func(a, b global) int { return rank(a) - rank(b) })
	declared := map[string]*facts.Draft{}
	for _, g := range x.globals {
		name := g.name.Text()
		d := declared[name]
		if d == nil && g.inFunction && x.everLocal[name] {
			continue
		}
		if d == nil {
			d = x.declareGlobal(g)
			declared[name] = d
		}
		if g.exported {
			d.Flags |= facts.Exported
		}
	}
}

func (x *extractor) declareGlobal(g global) *facts.Draft {
	d := x.Declare(facts.Variable, g.name)
	d.Space, x.Expr(g.use).Role = variables, facts.Hidden
	if g.readonly {
		d.Kind = facts.Constant
	}
	if g.statement.Exists() {
		whole, doc := x.Documented(g.statement, nil)
		s := x.List(d, whole)
		s.Signature, s.Doc = x.FirstLine(g.statement.Start(), g.statement.End()), doc
		if assignment := g.name.Parent(); assignment.Kind() == "variable_assignment" {
			s.Body = facts.SpanOf(assignment.Child("value"))
		}
	}
	return d
}
