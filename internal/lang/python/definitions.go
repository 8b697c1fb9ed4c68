package python

import (
	"bytes"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// lastName returns the name that ends n, if n is a dotted name.
func lastName(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "identifier":
		return n
	case "type":
		return lastName(n.Part(0))
	case "attribute", "member_type":
		return n.LastChild()
	}
	return syntax.Node{}
}

// genericOf returns what n gives arguments to, in brackets of either sort, or n.
func genericOf(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "type", "subscript", "generic_type", "call":
		return genericOf(n.Part(0))
	}
	return n
}

// documented returns the range of a statement with the comments above it, which
// for the first of a block stand before the block.
func (x *extractor) documented(statement syntax.Node) (facts.Span, string) {
	whole, doc := x.Documented(statement, nil)
	if block := statement.Parent(); block.Kind() == "block" && block.FirstChild() == statement {
		var outer facts.Span
		outer, doc = x.Documented(block, nil)
		whole.Start = min(whole.Start, outer.Start)
	}
	return whole, doc
}

func docString(statement syntax.Node) string {
	text := statement.Part(0)
	if statement.Kind() != "expression_statement" || text.Kind() != "string" {
		return ""
	}
	return facts.DocText(text.ChildOfKind("string_content").Bytes())
}

// definition reads the function or class n; whole is n with its decorators.
func (x *extractor) definition(n, whole syntax.Node) {
	var marks []facts.ExprID
	var decorators []string
	if whole != n {
		x.skipped(whole)
		for decorator := range whole.Parts() {
			if decorator.Kind() == "decorator" {
				marks = append(marks, x.unrefined(decorator.Part(0)))
				x.Call(marks[len(marks)-1], 0)
				decorators = append(decorators, lastName(genericOf(decorator.Part(0))).Text())
			}
		}
	}
	if !n.Exists() {
		return
	}
	// The header is read before the name is bound, and cannot see it in a class.
	name, outer, inner := n.Child("name"), x.Scope, x.flow
	hidden := x.in.kind == classScope && !x.in.binds(name.Bytes())
	d := x.define(facts.Function, name)
	bound := x.in.names[d.Name]
	if hidden {
		delete(x.in.names, d.Name)
	}
	d.Marks = marks
	x.list(d, n, whole)
	if n.Kind() == "class_definition" {
		x.classDefinition(d, n, decorators)
	} else {
		x.functionDefinition(d, n, decorators)
	}
	x.Scope, x.flow = outer, inner
	if hidden && bound != nil {
		x.in.names[d.Name] = bound
	}
}

func (x *extractor) list(d *facts.Draft, n, whole syntax.Node) {
	span, doc := x.documented(whole)
	s, body, colon := x.List(d, span), n.Child("body"), n.ChildOfKind(":")
	s.Signature, s.Doc, s.Body = x.Signature(n.Start(), max(colon.Start(), n.Child("name").End())), doc, facts.SpanOf(body)
	if text := docString(body.Part(0)); text != "" {
		s.Doc = text
	}
	for c := colon.Next(); c.Kind() == "comment"; c = c.Next() {
		if bytes.Contains(x.Source()[colon.End():c.Start()], []byte("\n")) {
			s.Body.Start = min(s.Body.Start, c.Start())
			break
		}
	}
}

func (x *extractor) classDefinition(d *facts.Draft, n syntax.Node, decorators []string) {
	d.Kind = facts.Class
	x.typeParameters(d, n.Child("type_parameters"))
	isTest := strings.HasPrefix(d.Name, "Test")
	for base := range n.Child("superclasses").Parts() {
		if base.Kind() == "keyword_argument" {
			x.expression(base.Child("value"))
			continue
		}
		d.Bases = append(d.Bases, x.base(base))
		switch name := lastName(genericOf(base)).Text(); {
		case strings.HasSuffix(name, "Enum"), name == "Flag", name == "IntFlag":
			d.Kind = facts.Enum
		case name == "Protocol":
			d.Kind = facts.Interface
		case name == "NamedTuple", name == "TypedDict":
			d.Flags |= record
		default:
			isTest = isTest || strings.Contains(name, "Test")
		}
	}
	for _, name := range decorators {
		if name == "dataclass" || name == "define" || name == "frozen" || name == "attrs" || name == "s" {
			d.Flags |= record
		}
	}
	if isTest {
		d.Flags |= facts.Test
	}
	if x.in.kind == classScope {
		x.Push(facts.FunctionBody) // an inner class does not see the body of the outer
	}
	x.Enter(d, facts.ClassBody)
	x.open(classScope)
	x.flow = new(flow)
	for statement := range n.Child("body").Parts() {
		if statement.Kind() == "decorated_definition" {
			statement = statement.Child("definition")
		}
		if statement.Kind() == "class_definition" && !statement.Child("superclasses").Exists() {
			x.in.ahead = append(x.in.ahead, statement.Child("name").Text())
		}
	}
	x.skipped(n)
	x.statements(n.Child("body"))
	x.close()
}

func (x *extractor) base(n syntax.Node) facts.ExprID {
	id := x.annotation(n)
	named := x.Expr(id)
	if named.Op == facts.OpApply {
		named = x.Expr(named.X)
	}
	if named.IsUse() {
		named.Role = facts.AsBase
	}
	return id
}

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

// superCall reads "super()" or "super(C, self)".
func (x *extractor) superCall(args []facts.ExprID) facts.ExprID {
	var self facts.ExprID
	if class := x.class(); class != nil {
		self = x.Self(class.owner)
	}
	if len(args) > 0 {
		return x.Operator(lang.Super, args[0], self)
	}
	return x.Operator(lang.Super, self, self)
}
