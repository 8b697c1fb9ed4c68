package kotlin

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

// receiverType returns the type before the dot in the header of an extension or a function type.
func receiverType(n syntax.Node) syntax.Node {
	for part := range n.Parts() {
		switch kind := part.Kind(); {
		case strings.HasSuffix(kind, "_type"):
			return part
		case kind != "modifiers" && kind != "type_parameters" && kind != "type_modifiers":
			return syntax.Node{}
		}
	}
	return syntax.Node{}
}

func declaredType(n syntax.Node) syntax.Node { return nextPart(n.ChildOfKind(":")) }

// bodyOf returns the block or the expression of a function's body.
func bodyOf(n syntax.Node) syntax.Node {
	if body := n.ChildOfKind("function_body"); body.Exists() {
		return body.Part(0)
	}
	return n.ChildOfKind("block")
}

func (x *extractor) functionDeclaration(n syntax.Node) {
	kind, name, space := facts.Function, n.Child("name"), facts.Functions
	if n.Kind() == "secondary_constructor" {
		kind, name, space = facts.Constructor, n.ChildOfKind("constructor"), constructors
	} else if x.Owner().Kind.IsType() {
		kind = facts.Method
	}
	d, body := x.bind(kind, name, space), bodyOf(n)
	if x.modify(d, n); !body.Exists() && x.Owner().Kind == facts.Interface {
		d.Flags |= facts.Abstract
	}
	x.list(d, n, nominal.HeaderEnd(n, body), body).Overload = overloadOf(n)
	x.functionParts(d, n)
}

// overloadOf spells the types of the parameters, after that of any receiver.
func overloadOf(n syntax.Node) string {
	var types []string
	if receiver := receiverType(n); receiver.Exists() {
		types = append(types, "this:"+receiver.Text())
	}
	for parameter := range n.ChildOfKind("function_value_parameters").Parts() {
		if parameter.Kind() == "parameter" {
			types = append(types, declaredType(parameter).Text())
		}
	}
	return "(" + strings.Join(strings.Fields(strings.Join(types, ",")), "") + ")"
}

func (x *extractor) functionParts(d *facts.Draft, n syntax.Node) {
	outer := x.function
	x.function = d
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	x.receiver(receiverType(n))
	x.parameters(n.ChildOfKind("function_value_parameters"))
	x.declareType(d, declaredType(n))
	if call := n.ChildOfKind("constructor_delegation_call"); call.Exists() {
		x.delegation(call)
	}
	if body := bodyOf(n); body.Exists() && body.Kind() != "block" {
		d.Value = x.exposed(d, x.expression(body))
	} else if x.expression(body); d.Type == 0 {
		d.Type = x.Shape("Unit")
	}
	x.Pop()
	x.function = outer
}

// exposed returns the value of d as other code sees it: an object literal as its base, unless d is private or local.
func (x *extractor) exposed(d *facts.Draft, value facts.ExprID) facts.ExprID {
	class := x.Expr(x.Expr(value).X)
	if x.Expr(value).Op != facts.OpInstance || class.Op != facts.OpDecl || d.Flags.Has(facts.Private) || x.ScopeAt(d.Scope).Kind != facts.Members {
		return value
	}
	if literal := x.Draft(class.Decl()); literal.Name == "" && len(literal.Bases) == 1 {
		return x.Instance(literal.Bases[0])
	}
	return value
}

func (x *extractor) declareType(d *facts.Draft, typ syntax.Node) {
	if d.Type = x.typ(typ, facts.AsType); typ.Kind() == "nullable_type" {
		d.Flags |= nullable
	}
}

func (x *extractor) receiver(typ syntax.Node) {
	if typ.Exists() {
		d := x.DeclareAs(facts.Parameter, "", facts.Span{})
		d.Flags = facts.Receiver
		x.declareType(d, typ)
	}
}

func (x *extractor) delegation(n syntax.Node) {
	outer, class := x.Scope, x.self()
	if n.Has("super") {
		class = x.TypeOf(x.super(syntax.Node{}))
	}
	x.unconstructed()
	x.New(x.Member(class, n.FirstChild(), facts.AsCall, constructors), x.arguments(n.LastChild())...)
	x.Scope = outer
}

// parameters reads a list, in which modifiers and default values stand beside their parameter.
func (x *extractor) parameters(list syntax.Node) {
	var modifiers syntax.Node
	for n := range list.Parts() {
		switch {
		case n.Kind() == "parameter_modifiers":
			modifiers = n
		case n.Kind() == "parameter":
			var value syntax.Node
			if equals := nextPart(n); equals.Kind() == "=" {
				value = nextPart(equals)
			}
			x.parameter(n, modifiers, value)
			modifiers = syntax.Node{}
		case n.IsError():
			x.statements(n)
		}
	}
}

func (x *extractor) parameter(n, modifiers, value syntax.Node) *facts.Draft {
	d := x.bind(facts.Parameter, n.ChildOfKind("identifier"), facts.Values)
	x.declareType(d, declaredType(n))
	for modifier := range modifiers.Parts() {
		if modifier.Is("vararg") {
			d.Flags |= facts.Variadic | facts.Optional
		} else if modifier.Kind() == "annotation" {
			x.annotation(modifier)
		}
	}
	if value.Exists() {
		d.Flags |= facts.Optional
		x.Expect(x.expression(value), d.Type)
		d.Visible = value.End()
	}
	return d
}

// property reads the declaration of a property or of local variables.
func (x *extractor) property(n syntax.Node) {
	variable, value, delegate := n.ChildOfKind("variable_declaration"), valueAfterEquals(n), n.ChildOfKind("property_delegate")
	if x.ScopeAt(x.Scope).Kind != facts.Members || !variable.Exists() {
		x.statements(n.ChildOfKind("modifiers"))
		x.locals(n, x.initial(value, delegate), n.End())
		return
	}
	d, getter := x.bind(x.kindOfProperty(n), variable.ChildOfKind("identifier"), facts.Values), bodyOf(n.ChildOfKind("getter"))
	x.modify(d, n)
	x.listProperty(d, n)
	if !receiverType(n).Exists() {
		x.initialising(func() { d.Value = x.exposed(d, x.initial(value, delegate)) })
	}
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	if x.receiver(receiverType(n)); receiverType(n).Exists() {
		d.Value = x.initial(value, delegate)
	}
	x.declareType(d, declaredType(variable))
	if result := x.accessor(d, n.ChildOfKind("getter")); d.Value == 0 && getter.Kind() != "block" {
		d.Value = result
	}
	x.accessor(d, n.ChildOfKind("setter"))
	x.Pop()
}

func (x *extractor) kindOfProperty(n syntax.Node) facts.Kind {
	switch {
	case hasModifier(n, "const"):
		return facts.Constant
	case bodyOf(n.ChildOfKind("getter")).Exists() || receiverType(n).Exists():
		return facts.Property
	case x.Owner().Kind.IsType():
		return facts.Field
	}
	return facts.Variable
}

func (x *extractor) listProperty(d *facts.Draft, n syntax.Node) {
	const longest = 200
	body, end := valueAfterEquals(n), n.ChildOfKind("variable_declaration").End()
	if delegate := n.ChildOfKind("property_delegate"); delegate.Exists() {
		body = delegate.LastChild()
	}
	if body.Exists() && body.End()-n.Start() <= longest {
		end = body.End()
	} else if !body.Exists() {
		body = bodyOf(n.ChildOfKind("getter"))
	}
	if listed := x.list(d, n, end, body); receiverType(n).Exists() {
		listed.Overload = overloadOf(n)
	}
}

func (x *extractor) initial(value, delegate syntax.Node) facts.ExprID {
	if delegate.Exists() {
		return x.Operator(delegated, x.expression(delegate.LastChild()))
	}
	return x.expression(value)
}

// accessor reads a getter or setter of a property, and returns its body's value.
func (x *extractor) accessor(property *facts.Draft, n syntax.Node) facts.ExprID {
	if !n.Exists() {
		return 0
	}
	x.statements(n.ChildOfKind("modifiers"))
	outer, d, own := x.function, x.DeclareAs(facts.Function, "", facts.Span{}), x.TypeOf(x.Refer(property))
	x.function, d.Type = d, property.Type
	x.Enter(d, facts.Block)
	field := x.DeclareAs(facts.Variable, "field", facts.Span{})
	field.Space, field.Type = facts.Values, own
	if name := n.ChildOfKind("identifier"); name.Exists() {
		x.bind(facts.Variable, name, facts.Values).Type = own
	}
	x.typ(declaredType(n), facts.AsType)
	value := x.expression(bodyOf(n))
	x.Expect(value, property.Type)
	x.Pop()
	x.function = outer
	return value
}

// locals declares the variable in n, or those that take value apart, from an offset on.
func (x *extractor) locals(n syntax.Node, value facts.ExprID, from uint32) {
	x.local(n.ChildOfKind("variable_declaration"), value, from)
	x.destructure(n.ChildOfKind("multi_variable_declaration"), value, from)
}

func (x *extractor) destructure(list syntax.Node, whole facts.ExprID, from uint32) {
	const widest = 16
	position := 0
	for variable := range list.Parts() {
		x.local(variable, x.Operator(component, whole, make([]facts.ExprID, min(position, widest))...), from)
		position++
	}
}

func (x *extractor) local(n syntax.Node, value facts.ExprID, from uint32) {
	if name := n.ChildOfKind("identifier"); name.Exists() {
		d := x.bind(facts.Variable, name, facts.Values)
		x.declareType(d, declaredType(n))
		d.Value, d.Visible = value, from
		x.variables[d.Name] = append(x.variables[d.Name], d)
	}
}

func (x *extractor) lambda(n syntax.Node) facts.ExprID {
	d := x.DeclareAs(facts.Function, "", facts.Span{})
	d.Flags = literal
	var hidden facts.ExprID
	if !n.Has("->") {
		hidden = x.NameAt("it", n.Start(), facts.Hidden, facts.Values|localOnly)
	}
	x.Enter(d, facts.Block)
	if hidden != 0 {
		it := x.DeclareAs(facts.Parameter, "it", facts.Span{})
		it.Space, it.Flags, it.Marks = facts.Values, facts.Optional|literal, []facts.ExprID{hidden}
	}
	for parameter := range n.ChildOfKind("lambda_parameters").Parts() {
		whole := x.parameter(parameter, syntax.Node{}, syntax.Node{})
		if parameter.Kind() == "multi_variable_declaration" {
			x.destructure(parameter, x.Refer(whole), parameter.End())
		}
	}
	d.Value = x.block(n)
	x.Pop()
	return x.Refer(d)
}
