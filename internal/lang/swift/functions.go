package swift

import (
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

// declareFunction binds the name of a function, initialiser, subscript or macro.
func (x *extractor) declareFunction(n syntax.Node) *facts.Draft {
	kind, name := facts.Method, n.ChildOfKind("func").Next()
	switch keyword := strings.TrimSuffix(n.Kind(), "_declaration"); {
	case keyword == initialiser:
		kind, name = facts.Constructor, n.ChildOfKind(keyword)
	case keyword == "deinit", keyword == subscript:
		name = n.ChildOfKind(keyword)
	case keyword == "macro":
		return x.bind(facts.Macro, n.ChildOfKind("simple_identifier"), facts.Macros|facts.Types)
	case !x.isInType():
		kind = facts.Function
	}
	return x.bind(kind, name, facts.Values)
}

func (x *extractor) function(n syntax.Node) {
	d, code := x.declareFunction(n), n.ChildOfKind("function_body")
	if !code.Exists() {
		code = n.ChildOfKind("computed_property")
	}
	d.Flags |= x.modifiers(n)
	if n.Has("async") {
		d.Flags |= facts.Async
	}
	if x.isInType() && x.owner.Kind == facts.Interface {
		d.Flags |= facts.Abstract
	}
	listed := x.list(d, n, nominal.HeaderEnd(n, code), code)
	x.Enter(d, facts.Block)
	generics := map[string]*facts.Draft{}
	x.typeParameters(n, generics)
	x.constraints(n, generics)
	x.thrown(n)
	listed.Overload = x.parameters(n, d)
	if d.Type = x.typ(after(n, "->")); d.Kind == facts.Constructor {
		d.Type = x.self()
	}
	if d.Kind == facts.Method && strings.HasPrefix(d.Name, "test") && listed.Overload == "()" && strings.Contains(x.owner.Name, "Test") {
		d.Flags |= facts.Test
	}
	x.accessors(code, d.Type)
	x.Pop()
}

// parameters declares those of a function, and returns their labels and types.
func (x *extractor) parameters(n syntax.Node, function *facts.Draft) string {
	var written []string
	var last *facts.Draft
	for part := range n.Children() {
		if part.Previous().Kind() == "=" && last != nil {
			last.Flags, last.Value = last.Flags|facts.Optional, x.expression(part)
		}
		if part.Kind() != "parameter" {
			continue
		}
		name, typ := part.ChildOfKind(":").Previous(), after(part, ":")
		d, label := x.parameter(part, function)
		last, written = d, append(written, label+":"+compact(typ))
		if d.At != name.Start() && d.At != name.Start()+1 {
			x.local(name, x.Refer(d), d.Visible) // the body knows it by another name
		}
	}
	return "(" + strings.Join(written, ",") + ")"
}

// parameter declares one under its label, or under its name if it has none.
func (x *extractor) parameter(n syntax.Node, function *facts.Draft) (d *facts.Draft, label string) {
	first, name := n.Part(0), n.ChildOfKind(":").Previous()
	switch {
	case first.Is("_") || first == name && (function.Name == subscript || isOperator(function.Name)):
		d, label = x.bind(facts.Parameter, name, facts.Values), "_"
	case first == name:
		d = x.bind(facts.Parameter, name, facts.Values)
	default:
		d = x.bind(facts.Parameter, first, labels)
	}
	if label == "" {
		d.Flags, label = d.Flags|facts.ByName, d.Name
	}
	if n.Has("...") {
		d.Flags |= facts.Variadic
	}
	typ := after(n, ":")
	if typ.Kind() == "function_type" && strings.Contains(string(x.Source()[n.Start():typ.Start()]), "@autoclosure") {
		typ = after(typ, "->")
	}
	d.Type, d.Visible = x.typ(typ), n.Parent().ChildOfKind(")").End()
	return d, label
}

func isOperator(name string) bool {
	return name != "" && strings.ContainsAny(name[:1], "/=-+!*%<>&|^~?.")
}

func (x *extractor) unnamed(typ facts.ExprID) *facts.Draft {
	d := x.DeclareAs(facts.Parameter, "", facts.Span{})
	d.Type = typ
	return d
}

// accessors reads the body of a function, or those of a property or subscript.
func (x *extractor) accessors(n syntax.Node, typ facts.ExprID) {
	outer := x.body
	x.body = body{wants: typ}
	x.Push(facts.Block)
	for part := range n.Parts() {
		switch name := part.ChildOfKind("simple_identifier"); part.Kind() {
		case "computed_setter", "willset_clause", "didset_clause":
			x.Push(facts.Block)
			if name.Exists() {
				x.bind(facts.Variable, name, facts.Values).Type = typ
			} else if part.Kind() == "didset_clause" {
				x.DeclareAs(facts.Variable, "oldValue", facts.Span{}).Type = typ
			} else {
				x.DeclareAs(facts.Variable, "newValue", facts.Span{}).Type = typ
			}
			x.statement(part.ChildOfKind("statements"))
			x.Pop()
		case "computed_getter", "computed_modify":
			x.Expect(x.statement(part.ChildOfKind("statements")), typ)
		default:
			x.Expect(x.statement(part), typ)
		}
	}
	x.Pop()
	x.body = outer
}

func (x *extractor) closure(n syntax.Node) facts.ExprID {
	x.Push(facts.Block)
	for capture := range n.ChildOfKind("capture_list").Parts() {
		name := capture.ChildOfKind("simple_identifier")
		if value := after(capture, "="); value.Exists() {
			x.local(name, x.expression(value), capture.End())
		} else {
			x.expression(name)
		}
	}
	d, header := x.DeclareAs(facts.Function, "", facts.Span{Start: n.Start()}), n.ChildOfKind("lambda_function_type")
	x.Enter(d, facts.Block)
	for parameter := range header.ChildOfKind("lambda_function_type_parameters").Parts() {
		name := parameter.Part(0)
		if parameter.Has(":") {
			name = parameter.ChildOfKind(":").Previous()
		}
		x.bind(facts.Parameter, name, facts.Values).Type = x.typ(after(parameter, ":"))
	}
	if !header.Exists() {
		for i := range shorthandCount(n) {
			x.DeclareAs(facts.Parameter, "$"+strconv.Itoa(i), facts.Span{})
		}
	}
	x.thrown(header)
	d.Type = x.typ(after(header, "->"))
	outer, binds := x.body, x.binds
	x.body, x.binds = body{wants: d.Type}, false
	value := x.statement(n.ChildOfKind("statements"))
	x.Expect(value, d.Type)
	x.statements(n.ChildOfKind("ERROR"))
	if d.Value = value; len(x.body.results) > 0 {
		d.Value = x.Either(x.body.results...)
	}
	x.body, x.binds = outer, binds
	x.Pop()
	x.Pop()
	return x.Refer(d)
}

// shorthandCount returns how many parameters a closure has by naming them "$0" and so on.
func shorthandCount(closure syntax.Node) (count int) {
	closure.Walk(func(n syntax.Node) bool {
		if name := n.Bytes(); len(name) == 2 && name[0] == '$' && '0' <= name[1] && name[1] <= '9' {
			count = max(count, int(name[1]-'0')+1)
		}
		return n == closure || n.Kind() != "lambda_literal"
	})
	return count
}

// variables reads a declaration of properties, globals or locals.
func (x *extractor) variables(n syntax.Node) {
	flags := x.modifiers(n)
	var bindings [][]syntax.Node
	for part := range n.Children() {
		if part.Kind() == "pattern" {
			bindings = append(bindings, nil)
		}
		if last := len(bindings) - 1; last >= 0 && (part.IsNamed() || part.Kind() == "nil") && !part.IsExtra() {
			bindings[last] = append(bindings[last], part)
		}
	}
	for _, parts := range bindings {
		x.variable(n, parts, flags)
	}
}

// variable reads a pattern with its type, value and accessors.
func (x *extractor) variable(n syntax.Node, parts []syntax.Node, flags facts.Flags) {
	var annotation, initial, code syntax.Node
	for _, part := range parts[1:] {
		switch part.Kind() {
		case "type_annotation":
			annotation = after(part, ":")
		case "computed_property", "willset_didset_block", "protocol_property_requirements":
			code = part
		default:
			initial = part
		}
	}
	name := parts[0].ChildOfKind("simple_identifier")
	if !name.Exists() || parts[0].Has("(") || !x.isInType() && x.Scope != facts.FileScope {
		typ, value := x.typ(annotation), x.expression(initial)
		if x.Expect(value, typ); typ != 0 {
			value = x.Instance(typ)
		}
		x.pattern(parts[0], binding{value: value, declares: true, from: parts[len(parts)-1].End()})
		x.accessors(code, x.TypeOf(value))
		return
	}
	d := x.property(n, name, initial, code)
	d.Flags |= flags
	x.Enter(d, facts.FunctionBody)
	d.Type, d.Value = x.typ(annotation), x.expression(initial)
	if code.Kind() != "protocol_property_requirements" {
		x.accessors(code, x.TypeOf(x.Refer(d)))
	}
	x.Pop()
	// The memberwise initialiser may do without these.
	if initial.Exists() || annotation.Kind() == "optional_type" || x.wrappers[d.Name] {
		d.Flags |= facts.Optional
	}
}

// property lists a property or a global.
func (x *extractor) property(n, name, initial, code syntax.Node) *facts.Draft {
	d, isLet := x.bind(facts.Variable, name, facts.Values), n.ChildOfKind("value_binding_pattern").Is("let")
	switch {
	case code.Kind() == "protocol_property_requirements":
		d.Kind, d.Flags, code = facts.Property, d.Flags|facts.Abstract, syntax.Node{}
	case code.Kind() == "computed_property" && x.isInType():
		d.Kind = facts.Property
	case x.isInType():
		if d.Kind = facts.Field; !isLet || !initial.Exists() {
			d.Flags |= stored
		}
	case isLet:
		d.Kind = facts.Constant
	}
	end := nominal.HeaderEnd(n, code)
	if initial.Exists() {
		code = initial
		if end-n.Start() > 200 || slices.Contains(initial.Bytes(), '\n') {
			end = initial.Previous().Start()
		}
	}
	x.list(d, n, end, code)
	return d
}

// memberwise declares the initialiser that a struct has if its body declares none.
// Its parameters stand where their properties do.
func (x *extractor) memberwise(owner *facts.Draft) {
	made := x.DeclareAs(facts.Constructor, initialiser, facts.Span{})
	made.Space, made.Type = facts.Values, x.self()
	x.Enter(made, facts.Block)
	for id := owner.ID + 1; id < made.ID; id++ {
		if field := x.Draft(id); field.Parent == owner.ID && field.Flags&(stored|facts.Static) == stored {
			d := x.DeclareAs(facts.Parameter, field.Name, facts.Span{Start: field.At})
			d.Space, d.Flags = labels, facts.ByName|stored|field.Flags&(facts.Optional|conditional)
			if !x.wrappers[field.Name] {
				d.Type = x.TypeOf(x.Refer(field))
			}
		}
	}
	x.Pop()
}
