package csharp

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

// declareFunction binds the name of a method, constructor, operator or local function.
func (x *extractor) declareFunction(n syntax.Node) *facts.Draft {
	name := n.Child("name")
	special := func(text string, first, last syntax.Node) *facts.Draft {
		d := x.DeclareAs(facts.Method, text, facts.Span{Start: first.Start(), End: max(first.Start(), last.End())})
		d.Space = unnamed
		return d
	}
	switch n.Kind() {
	case "constructor_declaration":
		return x.bind(facts.Constructor, name, unnamed)
	case "local_function_statement":
		return x.bind(facts.Function, name, facts.Values)
	case "destructor_declaration":
		return special("~"+name.Text(), n.ChildOfKind("~"), name)
	case "operator_declaration":
		return special("operator"+n.Child("operator").Text(), n.Child("operator"), n.Child("operator"))
	case "conversion_operator_declaration":
		word := n.ChildOfKind("explicit")
		if n.Has("implicit") {
			word = n.ChildOfKind("implicit")
			x.Owner().Flags |= convertible
		}
		return special(word.Text(), word, word)
	}
	return x.bind(facts.Method, name, facts.Values)
}

func (x *extractor) method(n syntax.Node) {
	d, body, list := x.declareFunction(n), n.Child("body"), n.Child("parameters")
	if !body.Exists() {
		body = n.ChildOfKind("preproc_if")
	}
	x.modify(d, n)
	switch {
	case isHeaderOf(beside(n, syntax.Node.Previous), n):
		d.Flags |= conditional | alternative
	case isHeaderOf(n, beside(n, syntax.Node.Next)):
		d.Flags |= conditional
	case body.Exists():
	case d.Flags.Has(partial):
		d.Flags |= facts.Forward
	case x.Owner().Kind == facts.Interface:
		d.Flags |= facts.Abstract
	}
	x.list(d, n, body).Overload = overloadOf(list)
	outer := x.function
	x.function = d
	x.enterMember(d)
	x.typeParameters(n)
	x.attributes(d, n)
	x.implementing(d, n)
	if d.Type = x.typ(n.Child("returns"), facts.AsType); n.Child("type").Exists() {
		d.Type = x.typ(n.Child("type"), facts.AsType)
	}
	x.parameters(list)
	if initializer := n.ChildOfKind("constructor_initializer"); initializer.Exists() {
		x.constructorInitializer(initializer)
	}
	x.statement(body)
	x.Pop()
	x.function = outer
}

// beside returns the nearest sibling in one direction that is no comment.
func beside(n syntax.Node, step func(syntax.Node) syntax.Node) syntax.Node {
	for n = step(n); n.IsExtra(); {
		n = step(n)
	}
	return n
}

// isHeaderOf reports whether first is another header for the body of second; see [blankInlineConditions].
func isHeaderOf(first, second syntax.Node) bool {
	return first.LastChild().IsMissing() && first.Kind() == second.Kind() && first.Child("name").Is(second.Child("name").Text())
}

// enterMember opens the scope of a method or property. In an extension block it
// joins the class around the block, and takes a receiver.
func (x *extractor) enterMember(d *facts.Draft) {
	isExtension := x.Owner().Kind == facts.Impl && x.class != nil
	x.Enter(d, facts.Block)
	if isExtension {
		receiver := x.DeclareAs(facts.Parameter, "", facts.Span{})
		d.Scope, receiver.Flags, receiver.Type = x.class.Inner, facts.Receiver, x.extended
	}
}

func (x *extractor) extension(n syntax.Node) {
	d, receiver := x.DeclareAs(facts.Impl, "", facts.Span{}), n.ChildOfKind("receiver_parameter")
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	x.extended = x.typ(receiver.Child("type"), facts.AsType)
	x.local(receiver.Child("name"), x.extended, 0)
	x.statements(n.ChildOfKind("extension_body"))
	x.Pop()
}

// implementing notes the interface whose member d implements explicitly.
func (x *extractor) implementing(d *facts.Draft, n syntax.Node) {
	if specifier := n.ChildOfKind("explicit_interface_specifier"); specifier.Exists() {
		d.Flags = d.Flags&^facts.Private | explicit
		d.Marks = append(d.Marks, x.typ(specifier.Part(0), facts.AsType))
	}
}

func (x *extractor) constructorInitializer(n syntax.Node) {
	word, class := n.ChildOfKind("this"), x.self()
	if !word.Exists() {
		word, class = n.ChildOfKind("base"), x.TypeOf(x.base())
	}
	x.New(x.Member(class, word, facts.AsCall, unnamed), x.arguments(n.ChildOfKind("argument_list"))...)
}

// overloadOf spells the types of parameters.
func overloadOf(list syntax.Node) string {
	var types []string
	for parameter := range list.Parts() {
		typ := parameter.Child("type")
		if parameter.Field() == "type" {
			typ = parameter
		}
		if typ.Exists() {
			types = append(types, strings.Join(strings.Fields(typ.Text()), ""))
		}
	}
	return "(" + strings.Join(types, ",") + ")"
}

// parameters reads a list, in which the parts of "params T[] name" have no node around them.
func (x *extractor) parameters(list syntax.Node) (declared []*facts.Draft) {
	for n := range list.Parts() {
		switch {
		case n.Kind() == "parameter":
			declared = append(declared, x.parameter(n))
		case n.Field() == "name":
			d := x.bind(facts.Parameter, n, facts.Values)
			d.Flags, d.Value = facts.Variadic|facts.Optional, x.Instance(x.typ(n.Previous(), facts.AsType))
			d.Type = x.TypeOf(x.Operator(element, d.Value))
			declared = append(declared, d)
		case n.Field() != "type":
			x.statement(n)
		}
	}
	return declared
}

func (x *extractor) parameter(n syntax.Node) *facts.Draft {
	d := x.bind(facts.Parameter, n.Child("name"), facts.Values)
	x.attributes(d, n)
	if d.Type = x.typ(n.Child("type"), facts.AsType); hasModifier(n, "this") {
		d.Flags |= facts.Receiver
	}
	if n.Has("=") {
		d.Flags |= facts.Optional
		x.expect(x.expression(n.LastChild()), d.Type)
	}
	return d
}

// property reads a property, an indexer or an event with accessors.
func (x *extractor) property(n syntax.Node) {
	name, space, body, value := n.Child("name"), facts.Values, n.Child("accessors"), n.Child("value")
	if n.Kind() == "indexer_declaration" {
		name, space = n.ChildOfKind("this"), unnamed
	}
	if !body.Exists() {
		body, value = value, syntax.Node{}
	}
	d := x.bind(facts.Property, name, space)
	x.modify(d, n)
	if listed := x.list(d, n, body); space == unnamed {
		listed.Overload = overloadOf(n.Child("parameters"))
	}
	x.attributes(d, n)
	x.implementing(d, n)
	d.Type = x.typ(n.Child("type"), facts.AsType)
	x.initialising(func() { x.expect(x.expression(value), d.Type) })

	x.enterMember(d)
	outer, accessors := x.function, x.DeclareAs(facts.Method, "", facts.Span{})
	x.function, accessors.Type = accessors, d.Type
	x.Enter(accessors, facts.Block)
	x.parameters(n.Child("parameters"))
	x.statement(body)
	x.Pop()
	x.Pop()
	x.function = outer
}

func (x *extractor) accessor(n syntax.Node) {
	x.Push(facts.Block)
	if !n.Child("name").Is("get") && x.function != nil {
		value := x.DeclareAs(facts.Variable, "value", facts.Span{})
		value.Space, value.Type = facts.Values, x.function.Type
	}
	for part := range n.Parts() {
		if part.Field() != "name" {
			x.statement(part)
		}
	}
	x.Pop()
}

func (x *extractor) fields(n syntax.Node) {
	declaration, kind := n.ChildOfKind("variable_declaration"), facts.Field
	if hasModifier(n, "const") {
		kind = facts.Constant
	}
	typ := x.typ(declaration.Child("type"), facts.AsType)
	for declarator := range declaration.Parts() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		d, value := x.bind(kind, declarator.Child("name"), facts.Values), initialValue(declarator)
		x.modify(d, n)
		x.list(d, n, value)
		if d.Type = typ; declarator == declaration.Part(1) {
			x.attributes(d, n)
		}
		x.statements(declarator.ChildOfKind("bracketed_argument_list"))
		x.initialising(func() { x.expect(x.initial(value, typ), typ) })
	}
}

func initialValue(declarator syntax.Node) syntax.Node {
	if declarator.Has("=") {
		return declarator.LastChild()
	}
	return syntax.Node{}
}

func (x *extractor) enumMember(n syntax.Node) {
	d := x.bind(facts.Variant, n.Child("name"), facts.Values)
	d.Flags = facts.Static | facts.Exported | x.branch
	x.list(d, n, n.Child("value"))
	x.attributes(d, n)
	x.expression(n.Child("value"))
}

func (x *extractor) lambda(n syntax.Node) facts.ExprID {
	d, body := x.DeclareAs(facts.Function, "", facts.Span{}), n.LastChild()
	function, results := x.function, x.results
	x.function, x.results = d, nil
	x.Enter(d, facts.Block)
	x.attributes(d, n)
	d.Type = x.typ(n.Child("type"), facts.AsType)
	for part := range n.Parts() {
		if part.Kind() == "implicit_parameter" {
			x.bind(facts.Parameter, part, facts.Values)
		}
	}
	named := x.parameters(n.ChildOfKind("parameter_list"))
	if discards := nominal.Keep(named, func(p *facts.Draft) bool { return p.Name == "_" }); len(discards) > 1 {
		for _, p := range discards {
			p.Name = ""
		}
	}
	d.Flags |= x.lambdaBody(body)
	x.Pop()
	if d.Value = x.Either(x.results...); hasModifier(n, "async") {
		d.Flags, d.Value = facts.Async, x.Literal("Task", d.Value)
	}
	x.function, x.results = function, results
	if n.Kind() == "anonymous_method_expression" && !n.Has("parameter_list") {
		return x.Operator(targeted, 0) // it stands for a delegate with any parameters
	}
	return x.Refer(d)
}

// lambdaBody reads it, and says whether it must yield a value or cannot.
func (x *extractor) lambdaBody(body syntax.Node) facts.Flags {
	if body.Kind() == "block" {
		if x.statements(body); len(x.results) > 0 {
			return nominal.YieldsValue
		}
		if strings.Contains(body.Text(), "throw") || strings.Contains(body.Text(), "(true)") {
			return 0 // its end may be out of reach
		}
		return nominal.YieldsNothing
	}
	x.returned(x.expression(body))
	switch body.Kind() {
	case "invocation_expression", "object_creation_expression", "assignment_expression", "await_expression",
		"postfix_unary_expression", "prefix_unary_expression", "throw_expression", "implicit_object_creation_expression":
		return 0
	}
	return nominal.YieldsValue
}
