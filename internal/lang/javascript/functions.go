package javascript

import (
	"cmp"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func isFunction(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

// functionValue reads a function that no declaration gives a name.
func (x *extractor) functionValue(n syntax.Node) facts.ExprID {
	name := n.Child("name")
	if !name.Exists() {
		d := x.nameless(facts.Function)
		x.function(d, n, receiver{})
		return x.Refer(d)
	}
	var d *facts.Draft
	x.block(func() {
		d = x.declare(facts.Function, name, facts.Values)
		x.list(d, n, n.Child("body"))
		x.function(d, n, receiver{})
	})
	return x.Refer(d)
}

// function reads the signature and body of any function or function type into d.
// An arrow function keeps the receiver around it instead of self.
func (x *extractor) function(d *facts.Draft, n syntax.Node, self receiver) {
	outer, named, narrowed := x.frame, x.named, x.narrowed
	if n.Kind() == "arrow_function" {
		self = outer.receiver
	}
	x.narrowed = x.narrowedInClosure(n)
	x.Enter(d, facts.FunctionBody)
	x.frame, x.named = &frame{function: d, vars: x.Scope, receiver: self}, false
	if name := n.Child("name"); isFunction(n) && name.Exists() && name.Start() != d.At {
		x.local(name, x.Refer(d))
	}
	x.typeParameters(n)
	tags := x.tagsAbove(n)
	x.templates(tags)
	x.annotate(d, x.tagged(tags, "type"))
	if this := x.tagged(tags, "this"); this != 0 {
		x.frame.receiver = receiver{this: x.Instance(this)}
	}
	if single := n.Child("parameter"); single.Exists() {
		x.parameter(single, tags, 0)
	}
	position := 0
	for parameter := range n.Child("parameters").Parts() {
		x.parameter(parameter, tags, position)
		position++
	}
	result := n.Child("return_type")
	if !result.Exists() {
		result = n.Child("type")
	}
	d.Type = cmp.Or(x.annotation(result), x.tagged(tags, "returns", "return"))
	x.thrown(tags)
	switch body := n.Child("body"); body.Kind() {
	case "":
		d.Flags |= facts.Forward
	case "statement_block":
		x.statements(body)
	default:
		x.result(body)
	}
	x.inferResult(d, n)
	x.Pop()
	x.frame, x.named, x.narrowed = outer, named, narrowed
}

// inferResult makes what the function just read returns its Value.
func (x *extractor) inferResult(d *facts.Draft, n syntax.Node) {
	if n.Has("async") {
		d.Flags |= facts.Async
	}
	switch f := x.frame; {
	case d.Type != 0 || d.Flags.Has(facts.Forward):
		return
	case n.Has("*"):
		d.Value = x.Literal(iteratorType, x.Either(f.yields...))
		return
	case len(f.results) == 0:
		d.Value = x.Literal(nullType)
	default:
		d.Value = x.Either(f.results...)
	}
	if d.Flags.Has(facts.Async) {
		d.Value = x.Literal(promiseType, x.Operator(awaitOf, d.Value))
	}
}

func (x *extractor) parameter(n syntax.Node, tags []tag, position int) {
	target, initial := n, syntax.Node{}
	switch n.Kind() {
	case "required_parameter", "optional_parameter":
		target, initial = n.Child("pattern"), n.Child("value")
		x.decorators(n)
	case "assignment_pattern":
		target, initial = n.Child("left"), n.Child("right")
	case "ERROR":
		x.statements(n)
		return
	}
	typ := x.annotation(n.Child("type"))
	if target.Kind() == "this" {
		x.frame.receiver = receiver{this: x.Instance(typ)}
		return
	}
	isRest := target.Kind() == "rest_pattern"
	if isRest {
		target = target.Part(0)
	}
	documented := x.documentedParameter(tags, target, position)
	if !x.typed {
		typ = cmp.Or(x.partType(documented, tags), x.tagged(x.tags(n.Previous()), "type"))
		if isRest && strings.HasPrefix(x.text(documented.typ), "...") {
			typ = x.Shape(arrayType, typ)
		}
	}
	var d *facts.Draft
	if target.Kind() == "identifier" {
		d = x.declare(facts.Parameter, target, facts.Values)
	} else {
		d = x.nameless(facts.Parameter)
		x.pattern(target, x.Refer(d), x.local)
	}
	d.Type, d.Value = typ, x.widened(initial, x.expression(initial))
	if initial.Exists() || n.Kind() == "optional_parameter" || documented.optional {
		d.Flags |= facts.Optional
	}
	if isRest {
		d.Flags |= facts.Variadic
		if typ != 0 {
			d.Flags, d.Marks, d.Type = d.Flags|annotated, []facts.ExprID{typ}, x.Shape(indexed, typ, x.Shape(numberType))
		}
	}
	if n.Has("accessibility_modifier") || n.Has("readonly") || n.Has("override_modifier") {
		x.parameterProperty(d, n, target)
	}
}

func (x *extractor) typeParameters(n syntax.Node) {
	for parameter := range n.Child("type_parameters").Parts() {
		d := x.declare(facts.TypeParameter, parameter.Child("name"), facts.Types)
		if bound := parameter.Child("constraint"); bound.Exists() {
			d.Bases = []facts.ExprID{x.annotation(bound.Part(0))}
		}
		d.Type = x.annotation(parameter.Child("value").Part(0))
	}
}
