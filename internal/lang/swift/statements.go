package swift

import (
	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

// statements reads the parts of n, and returns the value of the only one if it has one.
func (x *extractor) statements(n syntax.Node) (value facts.ExprID) {
	count := 0
	for part := range n.Parts() {
		value = x.statement(part)
		count++
	}
	if count > 1 {
		return 0
	}
	return value
}

func (x *extractor) statement(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "statements":
		outer, block := x.Scope, x.block
		x.Push(facts.Block)
		x.block = x.Scope
		defer func() { x.Scope, x.block = outer, block }()
		return x.statements(n)
	case "import_declaration":
		x.importDeclaration(n)
	case "class_declaration", "protocol_declaration":
		x.typeDeclaration(n)
	case "typealias_declaration", "associatedtype_declaration":
		x.typeAlias(n)
	case "function_declaration", "protocol_function_declaration", "init_declaration", "deinit_declaration", "subscript_declaration", "macro_declaration":
		x.function(n)
	case "property_declaration", "protocol_property_declaration":
		x.variables(n)
	case "enum_entry":
		x.enumCases(n)
	case "guard_statement":
		x.guard(n)
	case "while_statement", "repeat_while_statement":
		x.branch(n)
	case "for_statement":
		x.loop(n)
	case "catch_block":
		x.catch(n)
	case "control_transfer_statement":
		x.transfer(n)
	case "operator_declaration", "precedence_group_declaration":
	default:
		return x.expression(n)
	}
	return 0
}

func (x *extractor) transfer(n syntax.Node) {
	switch first := n.FirstChild(); first.Kind() {
	case "break", "continue":
	case "return":
		value := x.expression(nextPart(first))
		x.Expect(value, x.body.wants)
		if nextPart(first).Kind() != "nil" {
			x.body.results = append(x.body.results, value)
		}
	default:
		x.statements(n)
	}
}

// branch reads an "if" or a "while", whose conditions bind names for its first block.
func (x *extractor) branch(n syntax.Node) facts.ExprID {
	x.Push(facts.Block)
	rest := x.conditions(n)
	x.Pop()
	if other := after(n, "else"); other.Exists() {
		return x.Either(rest, x.statement(other))
	}
	return 0
}

// guard opens a scope for the rest of its block, since its "else" does not see what it binds.
func (x *extractor) guard(n syntax.Node) {
	if x.statement(after(n, "else")); n.Parent().Kind() == "statements" {
		x.Push(facts.Block)
	}
	x.conditions(n)
}

// conditions reads those of n and, unless that follows the "else" of an "if", its block.
func (x *extractor) conditions(n syntax.Node) (value facts.ExprID) {
	var item []syntax.Node
	from := uint32(0)
	depth := 0
	for part := range n.Children() {
		switch kind := part.Kind(); {
		case part.IsExtra() && !part.IsError(), !part.IsNamed() && part == n.FirstChild(), kind == "while", kind == "}":
		case kind == "else":
			x.condition(item, from)
			return value
		case kind == "statements":
			value = x.statement(part)
		case depth == 0 && (kind == "," || kind == "{"):
			x.condition(item, from)
			item = nil
		default:
			depth += nesting(part)
			item, from = append(item, part), part.End()
		}
	}
	x.condition(item, from)
	return value
}

func nesting(token syntax.Node) int {
	switch token.Kind() {
	case "(":
		return 1
	case ")":
		return -1
	}
	return 0
}

// condition reads one expression, optional binding or "case" of a condition list.
func (x *extractor) condition(parts []syntax.Node, end uint32) {
	if len(parts) == 0 {
		return
	}
	isCase := parts[0].Kind() == "case"
	if !isCase && parts[0].Kind() != "value_binding_pattern" {
		for _, part := range parts {
			x.expression(part)
		}
		return
	}
	b, pattern := binding{from: end}, parts
	for i := len(parts) - 2; i > 0; i-- {
		if parts[i].Kind() == "=" {
			pattern, b.value = parts[:i], x.expression(parts[i+1])
		}
	}
	if len(pattern) == len(parts) && len(parts) > 1 {
		// "if let name" gives a name that it must share another type.
		name, at := nominal.Spelled(parts[1])
		value := x.Operator(unwrapped, x.expression(parts[1]))
		d := x.DeclareAs(facts.Refinement, name, facts.Span{Start: at.Start})
		d.Space, d.Value, d.Visible = facts.Values, value, end
		return
	}
	if last := pattern[len(pattern)-1]; last.Kind() == "type_annotation" {
		pattern, b.value = pattern[:len(pattern)-1], x.Instance(x.typ(after(last, ":")))
	} else if !isCase {
		b.value = x.Operator(unwrapped, b.value)
	}
	x.patternOf(pattern, b)
}

func (x *extractor) loop(n syntax.Node) {
	sequence := after(n, "in")
	item := x.Operator(element, x.expression(sequence))
	if typ := x.typ(after(n.ChildOfKind("type_annotation"), ":")); typ != 0 {
		item = x.Instance(typ)
	}
	x.Push(facts.Block)
	x.pattern(n.ChildOfKind("pattern"), binding{value: item, declares: true, from: sequence.End()})
	x.statements(n.ChildOfKind("where_clause"))
	x.statement(n.ChildOfKind("statements"))
	x.Pop()
}

func (x *extractor) catch(n syntax.Node) {
	x.Push(facts.Block)
	if pattern := n.ChildOfKind("pattern"); pattern.Exists() {
		x.pattern(pattern, binding{from: pattern.End()})
	} else {
		x.DeclareAs(facts.Variable, "error", facts.Span{}).Type = x.Shape("Error")
	}
	x.statements(n.ChildOfKind("where_clause"))
	x.statement(n.ChildOfKind("statements"))
	x.Pop()
}

func (x *extractor) switchStatement(n syntax.Node) facts.ExprID {
	subject := x.expression(after(n, "switch"))
	var values []facts.ExprID
	for entry := range n.Parts() {
		if entry.IsError() {
			x.statements(entry)
		}
		if entry.Kind() != "switch_entry" {
			continue
		}
		x.Push(facts.Block)
		for part := range entry.Parts() {
			switch part.Kind() {
			case "switch_pattern":
				x.pattern(part.Part(0), binding{value: subject, from: entry.Start() + 1})
			case "statements":
				values = append(values, x.statement(part))
			case "modifiers":
			default:
				x.expression(part)
			}
		}
		x.Pop()
	}
	return x.Either(values...)
}
