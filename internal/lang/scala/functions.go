package scala

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

func isImplicit(list syntax.Node) bool { return list.Has("implicit") || list.Has("using") }

func (x *extractor) declareFunction(n syntax.Node) *facts.Draft {
	kind, space := facts.Function, facts.Values
	if name := n.Child("name"); name.Is("this") {
		kind, space = facts.Constructor, constructors
	} else if x.isInClass() {
		kind = facts.Method
	}
	d, body := x.bind(kind, n.Child("name"), space), n.Child("body")
	if d.Flags = x.modifiers(n) | parameterless; !body.Exists() {
		d.Flags |= facts.Abstract
	}
	x.list(d, n, nominal.HeaderEnd(n, body), body).Overload = overloadOf(x.extension) + overloadOf(n)
	return d
}

// function reads a method. Each parameter list after the first belongs to a function that it returns.
func (x *extractor) function(n syntax.Node) {
	d, scope, extension := x.declareFunction(n), x.Scope, x.extension
	x.extension = syntax.Node{}
	x.Enter(d, facts.Block)
	x.receiver(extension)
	innermost := d
	for list := range n.Parts() {
		switch {
		case list.Kind() == "type_parameters":
			x.typeParameters(list)
		case list.Kind() != "parameters":
		case isImplicit(list):
			x.parameters(list, facts.Variable)
		case d.Flags.Has(parameterless):
			d.Flags &^= parameterless
			x.parameters(list, facts.Parameter)
		default:
			next := x.DeclareAs(facts.Function, "", facts.Span{Start: list.Start()})
			innermost.Type, innermost = x.TypeOf(x.Refer(next)), next
			x.Enter(next, facts.Block)
			x.parameters(list, facts.Parameter)
		}
	}
	innermost.Type, innermost.Value = x.typ(n.Child("return_type")), x.expression(n.Child("body"))
	if d.Kind == facts.Constructor && x.class != nil {
		innermost.Type = x.Self(x.class)
	}
	x.Scope, x.extension = scope, extension
}

// receiver declares for one of its methods what an extension does for all. They stand at the same places.
func (x *extractor) receiver(extension syntax.Node) {
	x.typeParameters(extension.ChildOfKind("type_parameters"))
	for list := range extension.Parts() {
		switch {
		case list.Kind() != "parameters":
		case isImplicit(list):
			x.parameters(list, facts.Variable)
		default:
			for _, d := range x.parameters(list, facts.Parameter) {
				d.Flags |= facts.Receiver
			}
		}
	}
}

func (x *extractor) extensionDefinition(n syntax.Node) {
	outer := x.extension
	x.extension = n
	for part := range n.Parts() {
		if part.Kind() != "parameters" && part.Kind() != "type_parameters" {
			x.statement(part)
		}
	}
	x.extension = outer
}

// overloadOf spells the types of a function's parameters without their arguments.
func overloadOf(n syntax.Node) (written string) {
	for list := range n.Parts() {
		if list.Kind() != "parameters" || isImplicit(list) {
			continue
		}
		var types []string
		for parameter := range list.Parts() {
			typ := parameter.Child("type")
			if typ.Kind() == "generic_type" {
				typ = typ.Part(0)
			}
			types = append(types, strings.Join(strings.Fields(typ.Text()), ""))
		}
		written += "(" + strings.Join(types, ",") + ")"
	}
	return written
}

func (x *extractor) parameters(list syntax.Node, kind facts.Kind) (declared []*facts.Draft) {
	for n := range list.Parts() {
		if n.Kind() != "parameter" {
			x.typ(n)
			continue
		}
		d := x.bind(kind, n.Child("name"), facts.Values)
		x.typ(n.ChildOfKind("annotation"))
		x.describeParameter(d, n)
		if n.Child("default_value").Exists() {
			d.Visible = list.End() // "size: Int = size" names something else
		}
		declared = append(declared, d)
	}
	return declared
}

func (x *extractor) describeParameter(d *facts.Draft, n syntax.Node) {
	d.Type = x.typ(n.Child("type"))
	if n.Child("type").Kind() == "repeated_parameter_type" {
		d.Flags |= facts.Variadic | facts.Optional
	}
	if value := n.Child("default_value"); value.Exists() {
		d.Flags, d.Value = d.Flags|facts.Optional, x.expression(value)
	}
}

// values reads a "val" or a "var".
func (x *extractor) values(n syntax.Node) {
	flags, pattern, value := x.modifiers(n), n.Child("pattern"), n.Child("value")
	names := slices.Collect(n.ChildrenIn("name"))
	switch pattern.Kind() {
	case "identifier", "operator_identifier":
		names = []syntax.Node{pattern}
	case "identifiers":
		names = slices.Collect(pattern.Parts())
	case "":
		flags |= facts.Abstract
	case "typed_pattern":
		if inner := pattern.Child("pattern"); inner.Kind() == "identifier" {
			names, n = []syntax.Node{inner}, pattern
		}
	}
	declare := func(name syntax.Node) *facts.Draft { return x.value(value.Parent(), name, flags) }
	if !value.Exists() {
		declare = func(name syntax.Node) *facts.Draft { return x.value(n, name, flags) }
	}
	if len(names) == 0 {
		x.typ(n.Child("type"))
		x.pattern(pattern, x.apart(value), declare)
		return
	}
	first := declare(names[0])
	x.Enter(first, facts.Block)
	if first.Type = x.typ(n.Child("type")); !value.Is("_") {
		first.Value = x.expression(value)
	}
	x.Pop()
	for _, name := range names[1:] {
		d := declare(name)
		d.Type, d.Value = first.Type, first.Value
	}
}

// value declares one of the names of a "val" or a "var", and lists it unless it is local.
func (x *extractor) value(n, name syntax.Node, flags facts.Flags) *facts.Draft {
	d, value := x.bind(facts.Variable, name, facts.Values), n.Child("value")
	switch {
	case x.isInClass():
		d.Kind = facts.Field
	case !flags.Has(topLevel):
		x.endMarker(d, n)
		return d
	case n.Has("val"):
		d.Kind = facts.Constant
	}
	end := n.End()
	if end-n.Start() > 200 || slices.Contains(n.Bytes(), '\n') {
		end = nominal.HeaderEnd(n, value)
	}
	d.Flags = flags
	x.list(d, n, end, value)
	return d
}

// apart reads an expression whose declarations are no members of the class or package around it.
func (x *extractor) apart(n syntax.Node) facts.ExprID {
	if !x.isInClass() && x.Scope != x.pkgScope {
		return x.expression(n)
	}
	x.Enter(x.DeclareAs(facts.Function, "", facts.Span{Start: n.Start()}), facts.Block)
	defer x.Pop()
	return x.expression(n)
}

// literal returns a function without a name, whose parameters and body read declares and reads.
func (x *extractor) literal(n syntax.Node, read func() facts.ExprID) facts.ExprID {
	d := x.DeclareAs(facts.Function, "", facts.Span{Start: n.Start()})
	x.Enter(d, facts.Block)
	d.Value = read()
	x.Pop()
	return x.Refer(d)
}

// lambda reads a function literal, whose body runs on through rest if it opens a block.
func (x *extractor) lambda(n syntax.Node, rest []syntax.Node) facts.ExprID {
	return x.literal(n, func() facts.ExprID {
		var body []syntax.Node
		for part := range n.Parts() {
			switch {
			case part.Kind() == "type_parameters":
				x.typeParameters(part)
			case part.Kind() == "bindings":
				for binding := range part.Parts() {
					x.bind(facts.Parameter, binding.Part(0), facts.Values).Type = x.typ(binding.Child("type"))
				}
			case part.Field() == "parameters", part.Field() == "lambda_start":
				x.bind(facts.Parameter, part, facts.Values)
			default:
				body = append(body, part)
			}
		}
		return x.block(append(body, rest...))
	})
}

// placeholders counts the underscores that make n a function, as in "_.size" and "f(_, 1)".
func placeholders(n syntax.Node) (count int) {
	switch n.Kind() {
	case "wildcard":
		return 1
	case "arguments", "parenthesized_expression", "tuple_expression":
		for part := range n.Parts() {
			if isPlaceholder(part) {
				count++
			}
		}
	case "ascription_expression", "field_expression", "generic_function", "match_expression":
		return placeholders(n.Part(0))
	case "call_expression", "infix_expression", "prefix_expression", "postfix_expression", "instance_expression":
		for part := range n.Parts() {
			count += placeholders(part)
		}
	}
	return count
}

func isPlaceholder(n syntax.Node) bool {
	return n.Kind() == "wildcard" || n.Kind() == "ascription_expression" && n.Part(0).Kind() == "wildcard"
}

// expression reads one that bounds the reach of the underscores in it.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	count := placeholders(n)
	if count == 0 || isPlaceholder(n) {
		return x.operand(n)
	}
	return x.literal(n, func() facts.ExprID {
		outer := x.holes
		x.holes = nil
		for range count {
			x.holes = append(x.holes, x.Refer(x.DeclareAs(facts.Parameter, "", facts.Span{})))
		}
		defer func() { x.holes = outer }()
		return x.operand(n)
	})
}
