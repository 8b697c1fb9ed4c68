package lua

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// parts reads the children of n, and returns the last one's value.
func (x *extractor) parts(n syntax.Node) (last facts.ExprID) {
	for part := range n.Parts() {
		last = x.expression(part)
	}
	return last
}

// expression reads any node, and returns what is known of its value.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		if n.Is("setfenv") || n.Is("module") && n.Parent().Kind() == "function_call" && n.Field() == "name" {
			x.Mention(ownGlobals)
		}
		return x.Name(n, facts.AsValue, variables)
	case "dot_index_expression", "method_index_expression", "bracket_index_expression":
		return x.selected(n)
	case "function_call":
		return x.call(n)
	case "function_definition":
		return x.function(x.Draft(0), n, 0)
	case "table_constructor":
		id, _ := x.table(n, "", x.Scope == x.top && n.Parent().Parent().Kind() == "return_statement")
		return id
	case "parenthesized_expression":
		return x.parts(n)
	case "nil", "false":
		return x.Literal(null)
	case "string":
		scripting.NoteFormat(x.Builder, n.Child("content").Text())
		return x.Literal("string")
	case "binary_expression":
		left, right := x.expression(n.Child("left")), x.expression(n.Child("right"))
		if n.Child("operator").Is("or") {
			return x.Either(left, right)
		}
		if n.Child("operator").Is("..") {
			scripting.NoteFragment(x.Builder, n.Child("left").Child("content").Text(), true)
			scripting.NoteFragment(x.Builder, n.Child("right").Child("content").Text(), false)
		}
	default:
		x.statement(n)
	}
	return 0
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "variable_declaration":
		x.localDeclaration(n)
	case "function_declaration":
		if n.Has("local") {
			x.localFunction(n)
		} else {
			x.assign(n, n.Child("name"), n)
		}
	case "assignment_statement":
		x.assignment(n)
	case "return_statement":
		x.returned(n.Part(0))
	case "block":
		x.block(func() { x.parts(n) })
	case "for_statement":
		x.block(func() { x.loop(n) })
	case "repeat_statement":
		x.block(func() {
			x.parts(n.Child("body")) // the condition sees its locals
			x.expression(n.Child("condition"))
		})
	case "goto_statement", "label_statement":
	default:
		x.parts(n)
	}
}

func (x *extractor) returned(values syntax.Node) {
	first := x.Literal(null)
	for value := range values.Parts() {
		if id := x.expression(value); value == values.Part(0) {
			first = id
		}
	}
	x.results = append(x.results, first)
}

func (x *extractor) loop(n syntax.Node) {
	clause := n.Child("clause")
	names := clause
	if clause.Kind() == "for_generic_clause" {
		names = clause.ChildOfKind("variable_list")
	}
	for part := range clause.Parts() {
		if part != names && part.Field() != "name" {
			x.expression(part)
		}
	}
	for name := range names.ChildrenIn("name") {
		x.assigned.Add(x.bind(x.Declare(facts.Variable, name), clause.End()).Draft, 0)
	}
	x.parts(n.Child("body"))
}

func (x *extractor) selected(n syntax.Node) facts.ExprID {
	receiver, name := selection(n)
	switch {
	case !name.Exists():
		x.Call(x.MemberAt(x.expression(receiver), anyKey, n.Start(), facts.Hidden, members))
		x.expression(n.Child("field"))
		return 0
	case receiver.Is("_G"):
		return x.Name(name, facts.AsValue, variables|global)
	}
	table := x.expression(receiver)
	if v := x.variableOf(receiver); v != nil && v.table != nil && v.table.Flags.Has(hasMethods) {
		table = x.Operator(lang.Super, table) // this very table, not one that inherits from it
	}
	return x.Member(table, name, facts.AsValue, members)
}

func isRequire(n syntax.Node) bool {
	return n.Kind() == "function_call" && n.Child("name").Is("require") && n.Child("arguments").Part(0).Kind() == "string"
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	arguments := n.Child("arguments")
	switch {
	case isRequire(n):
		return x.Operator(required, x.imported(n, arguments.Part(0)))
	case n.Child("name").Is("setmetatable"):
		id, _ := x.setMetatable(n, "", false)
		return id
	case n.Child("name").Is("pcall") && arguments.Part(0).Is("require") && arguments.Part(1).Kind() == "string":
		x.imported(n, arguments.Part(1))
	}
	callee := x.expression(n.Child("name"))
	for argument := range arguments.Parts() {
		value := x.expression(argument)
		path, _ := pathOf(argument)
		if isTable := path != "" && path != "self" || argument.Kind() == "table_constructor"; isTable && value != 0 && !lang.Among(n.Child("name").Text(), blindToKeys) {
			x.Call(x.Operator(given, value, callee))
		}
	}
	return x.Call(callee)
}

// blindToKeys are the functions of Lua's own that look for no field in a table, and list none.
const blindToKeys = `assert error getmetatable ipairs print rawequal rawget rawlen rawset select tostring type unpack
	table.concat table.insert table.remove table.sort table.unpack`

func (x *extractor) imported(call, name syntax.Node) facts.ExprID {
	specifier := name.Child("content").Text()
	d := x.DeclareAs(facts.Import, "", facts.Span{})
	d.Value = x.Module(specifier, name.Start())
	x.Imported(d, specifier, call, name)
	return d.Value
}
