package python

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) functionDefinition(d *facts.Draft, n syntax.Node, decorators []string) {
	inClass := x.in.kind == classScope
	isProperty, isAccessor := x.classify(d, decorators)
	if n.FirstChild().Kind() == "async" {
		d.Flags |= facts.Async
	}
	x.typeParameters(d, n.Child("type_parameters"))
	d.Type = x.annotation(n.Child("return_type"))
	parameters := x.enterFunction(d, n.Child("parameters"))
	if inClass && (!d.Flags.Has(facts.Static) || d.Name == "__new__") && len(parameters) > 0 && !parameters[0].Flags.Has(facts.Variadic|facts.ByName) {
		x.receiver(parameters[0], d)
	}
	x.requestFixtures(d, parameters)
	x.skipped(n)
	x.statements(n.Child("body"))
	d.Value = x.result(d)
	x.close()
	if isProperty {
		d.Kind = facts.Property // only now, so that what it declares counts as local
	}
	if isAccessor {
		d.Type, d.Value = 0, x.Literal(none)
	}
}

// classify gives a function its kind and flags. An accessor is a property's
// setter or deleter.
func (x *extractor) classify(d *facts.Draft, decorators []string) (isProperty, isAccessor bool) {
	if strings.HasPrefix(d.Name, "test") && (x.in.kind == moduleScope || x.in.kind == classScope && isTestClass(x.in.owner)) {
		d.Flags |= facts.Test
	}
	for _, name := range decorators {
		switch {
		case name == "overload":
			d.Flags |= facts.Forward
		case name == "fixture":
			d.Flags = d.Flags&^facts.Test | fixture
		case x.in.kind != classScope:
		case name == "staticmethod":
			d.Flags |= facts.Static
		case name == "classmethod", name == "classproperty":
			d.Flags |= classMethod
		case name == "setter", name == "deleter":
			isAccessor = true
		}
		if strings.HasPrefix(name, "abstract") {
			d.Flags |= facts.Abstract
		}
		isProperty = isProperty || isAccessor || name == "getter" || strings.HasSuffix(name, "property") || name == "reify"
	}
	if x.in.kind != classScope {
		return false, false
	}
	d.Kind = facts.Method
	switch d.Name {
	case "__init__":
		d.Kind = facts.Constructor
	case "__new__":
		d.Flags |= facts.Static
	case "__init_subclass__", "__class_getitem__":
		d.Flags |= classMethod
	}
	return isProperty, isAccessor
}

func isTestClass(class *facts.Draft) bool {
	return class.Flags.Has(facts.Test) || strings.Contains(class.Name, "Test")
}

func (x *extractor) receiver(parameter, method *facts.Draft) {
	parameter.Flags |= facts.Receiver
	if parameter.Type != 0 {
		return
	}
	parameter.Type = x.Self(x.in.parent.owner)
	if method.Flags.Has(classMethod | facts.Static) {
		parameter.Type = x.TypeOf(parameter.Type)
	}
}

// result returns what a call of d, whose body was just read, yields.
func (x *extractor) result(d *facts.Draft) facts.ExprID {
	if len(x.in.yields) > 0 {
		return x.Literal("Generator", x.Either(x.in.yields...))
	}
	value := x.Either(x.in.returns...)
	if !d.Flags.Has(facts.Async) {
		return value
	}
	if d.Type != 0 {
		d.Type = x.Shape("Awaitable", d.Type)
	}
	return x.Literal("Awaitable", value)
}

// enterFunction reads a list of parameters, whose annotations and defaults belong
// to the scope outside, and opens the function's own.
func (x *extractor) enterFunction(d *facts.Draft, list syntax.Node) (parameters []*facts.Draft) {
	type parameter struct {
		name              syntax.Node
		flags             facts.Flags
		annotation, value facts.ExprID
	}
	var read []parameter
	var byName facts.Flags
	for n := range list.Parts() {
		p := parameter{name: n, flags: byName}
		if strings.HasSuffix(n.Kind(), "_parameter") {
			p.name, p.annotation = n.Part(0), x.annotation(n.Child("type"))
			if value := n.Child("value"); value.Exists() {
				p.flags, p.value = p.flags|facts.Optional, x.expression(value)
			}
		}
		switch p.name.Kind() {
		case "keyword_separator":
			byName = facts.ByName
		case "list_splat_pattern":
			p.name, p.flags, byName = p.name.Part(0), facts.Variadic, facts.ByName
		case "dictionary_splat_pattern":
			p.name, p.flags = p.name.Part(0), facts.Variadic|facts.ByName
		}
		if p.name.Kind() == "identifier" {
			read = append(read, p)
		}
	}
	x.Enter(d, facts.FunctionBody)
	x.open(functionScope)
	x.flow = new(flow)
	for _, p := range read {
		v := x.declare(facts.Parameter, p.name)
		v.Flags, v.Type, v.Value = p.flags, p.annotation, p.value
		parameters = append(parameters, v.Draft)
	}
	return parameters
}

func (x *extractor) lambda(n syntax.Node) facts.ExprID {
	outer := x.flow
	d := x.DeclareAs(facts.Function, "", facts.Span{})
	x.enterFunction(d, n.Child("parameters"))
	d.Value = x.expression(n.Child("body"))
	x.close()
	x.Pop()
	x.flow = outer
	return x.Refer(d)
}
