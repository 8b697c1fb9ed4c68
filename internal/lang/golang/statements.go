package golang

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) statements(parent syntax.Node) {
	for n := range parent.Parts() {
		x.statement(n)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "package_clause":
		x.Package = n.Part(0).Text()
	case "import_spec":
		x.importSpec(n)
	case "function_declaration", "method_declaration":
		x.function(n)
	case "type_spec", "type_alias":
		x.typeSpec(n)
	case "var_declaration":
		x.valueSpecs(n, facts.Variable, "var ")
	case "const_declaration":
		x.valueSpecs(n, facts.Constant, "const ")
	case "block", "if_statement", "for_statement", "expression_switch_statement", "expression_case", "default_case", "communication_case":
		x.Push(facts.Block)
		x.statements(n)
		x.Pop()
	case "short_var_declaration", "assignment_statement", "receive_statement":
		left := n.Child("left")
		x.assign(n, x.values(n.Child("right"), countParts(left)))
	case "range_clause":
		over := x.expression(n.Child("right"))
		x.assign(n, []facts.ExprID{x.Operator(firstOf, over), x.Operator(secondOf, over)})
	case "inc_statement", "dec_statement":
		x.write(n.Part(0))
	case "type_switch_statement":
		x.typeSwitch(n)
	case "import_declaration", "import_spec_list", "type_declaration", "statement_list", "labeled_statement", "for_clause",
		"select_statement", "expression_statement", "return_statement", "go_statement", "defer_statement", "send_statement", "ERROR":
		x.statements(n)
	default:
		x.expression(n)
	}
}

func countParts(n syntax.Node) (count int) {
	for range n.Parts() {
		count++
	}
	return count
}

// values reads what is assigned to that many variables: a list, or one
// expression that yields them all.
func (x *extractor) values(n syntax.Node, count int) []facts.ExprID {
	var values []facts.ExprID
	if n.Kind() == "expression_list" {
		values = x.expressions(n)
	} else if n.Exists() {
		values = append(values, x.expression(n))
	}
	if len(values) != 1 || count < 2 {
		return values
	}
	all := values[0]
	if x.Expr(all).Op != facts.OpCall {
		return append(values, x.Literal("bool"))
	}
	values = values[:0]
	for i := range count {
		values = append(values, x.Nth(all, i))
	}
	return values
}

// assign reads the left side of n, which declares with ":=" and else writes.
func (x *extractor) assign(n syntax.Node, values []facts.ExprID) {
	declares := n.Has(":=")
	for target := range n.Child("left").Parts() {
		if declares && target.Kind() == "identifier" && !x.locals[local{x.Scope, target.Text()}] {
			if d := x.declare(facts.Variable, target, n.End()); len(values) > 0 {
				d.Value = values[0]
			}
		} else {
			x.write(target)
		}
		values = values[min(1, len(values)):]
	}
}

func (x *extractor) write(target syntax.Node) {
	if e := x.Expr(x.expression(target)); e.IsUse() {
		e.Role = facts.AsWrite
	}
}

// typeSwitch declares the switch's variable once, and refines it in each case
// that names one type.
func (x *extractor) typeSwitch(n syntax.Node) {
	x.Push(facts.Block)
	defer x.Pop()
	x.statement(n.Child("initializer"))
	value, name := x.expression(n.Child("value")), n.Child("alias").Part(0)
	x.Push(facts.Block)
	defer x.Pop()
	if name.Exists() {
		x.declare(facts.Variable, name, n.Child("value").End()).Value = value
	}
	for clause := range n.Parts() {
		if clause.Field() != "" {
			continue
		}
		x.Push(facts.Block)
		var types []facts.ExprID
		for typ := range clause.ChildrenIn("type") {
			types = append(types, x.expression(typ))
		}
		if name.Exists() && len(types) == 1 && !clause.Child("type").Is("nil") {
			d := x.DeclareAs(facts.Refinement, name.Text(), facts.Span{})
			d.Type, d.Visible = types[0], clause.Child("type").End()
		}
		for part := range clause.Parts() {
			if part.Field() == "" {
				x.statement(part)
			}
		}
		x.Pop()
	}
}
