package cfamily

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// functionName returns the name of a function without its qualifiers, and where it stands.
func functionName(qualified syntax.Node) (string, facts.Span) {
	switch name := plainName(qualified); name.Kind() {
	case "operator_name", "destructor_name":
		return compact(name), facts.SpanOf(name)
	case "operator_cast":
		layers := readDeclarator(name.Child("declarator")).layers
		end := name.End()
		if len(layers) > 0 {
			end = layers[len(layers)-1].Child("parameters").Start()
		}
		return joinWords(leaves(name, func(part syntax.Node) bool { return part.Start() < end })), facts.Span{Start: name.Start(), End: max(end, name.Start())}
	default:
		return name.Text(), facts.SpanOf(name)
	}
}

// lastQualifier returns the name before the last "::".
func lastQualifier(name syntax.Node) (scope syntax.Node) {
	for ; name.Kind() == "qualified_identifier"; name = name.LastChild() {
		scope = plainName(name.Child("scope"))
	}
	return scope
}

func (x *extractor) functionKind(n syntax.Node, name string, qualifier syntax.Node) facts.Kind {
	member := x.inClass() && wrapper(n).Kind() != "friend_declaration" && n.Parent().Kind() != "friend_declaration"
	switch {
	case qualifier.Is(name) && !n.Child("type").Exists(), member && name == x.Owner().Name:
		return facts.Constructor
	case member, qualifier.Exists() && !x.namespaces[qualifier.Text()]:
		return facts.Method
	}
	return facts.Function
}

// function reads a definition or a prototype.
func (x *extractor) function(n syntax.Node, declarator declarator, base *sharedType) {
	name, at := functionName(declarator.name)
	qualifier, layer := lastQualifier(declarator.name), declarator.function()
	isFriend := n.Parent().Kind() == "friend_declaration"
	body := n.Child("body")
	if !body.Exists() {
		body = n.ChildOfKind("try_statement")
	}
	if !body.Exists() && (isFriend && qualifier.Exists() || x.InFunction() && !x.inClass()) {
		x.mention(n, declarator, base)
		return
	}
	if base.typ.Child("body").Exists() {
		x.shared(base)
	}
	kind, scope, spec := x.functionKind(n, name, qualifier), x.Scope, specifiersOf(n)
	for isFriend && x.Owner().ID != 0 && x.Owner().Kind != facts.Namespace {
		x.Pop() // a friend belongs to the namespace, though its body sees the class
	}
	d := x.declare(kind, name, at, facts.Values)
	x.link(d, spec)
	x.Scope = scope
	x.flagFunction(d, n, declarator, body)
	whole := x.wholeOf(n)
	s := x.list(d, whole, x.Signature(whole.Start, x.signatureEnd(n, declarator, body)), facts.SpanOf(body))
	if x.cpp {
		if s.Overload = x.overload(layer); x.isElective(d) {
			d.Flags |= elective
		}
		if constraints := constraintsOf(n, layer); constraints != "" {
			d.Marks = []facts.ExprID{x.Literal(constraints)}
		}
	}
	className := classNamedBy(kind, name)
	if className != "" && !qualifier.Exists() {
		x.NameAt(className, at.End-uint32(len(className)), facts.AsType, scopeName)
	}
	x.Enter(d, facts.Block)
	x.templateParameters(n)
	x.qualify(d, declarator.name)
	if className != "" && qualifier.Exists() {
		x.MemberAt(d.Owner, className, at.End-uint32(len(className)), facts.AsType, scopeName)
	}
	x.functionType(d, declarator, base)
	x.opens(d, body.Start())
	x.functionBody(n, body)
	x.leave(n.End())
}

// classNamedBy returns the class in the name of a constructor or destructor, or else "".
func classNamedBy(kind facts.Kind, name string) string {
	if className, destroys := strings.CutPrefix(name, "~"); destroys || kind == facts.Constructor {
		return className
	}
	return ""
}

// constraintsOf returns the parts of a function template, other than its
// parameters, in which it can differ from an overload.
func constraintsOf(n, layer syntax.Node) string {
	template := n.Parent()
	if template.Kind() != "template_declaration" {
		return ""
	}
	text := compact(template.ChildOfKind("requires_clause")) + compact(layer.ChildOfKind("requires_clause")) + compact(layer.ChildOfKind("trailing_return_type"))
	if result := n.Child("type"); lastName(result).Child("arguments").Exists() || result.Kind() == "dependent_type" {
		text += compact(result)
	}
	for parameter := range template.Child("parameters").Parts() {
		text += compact(parameter.Child("type"))
	}
	return text
}

// mention reads a declaration that only refers to one elsewhere: a friend from
// another class, or a prototype or "extern" inside a function.
func (x *extractor) mention(n syntax.Node, declarator declarator, base *sharedType) {
	outer := x.Scope
	x.Push(facts.Block)
	x.templateParameters(n)
	x.derive(x.shared(base), declarator.layers)
	if declarator.name.Kind() == "identifier" {
		x.Push(facts.Closed) // it means no local name
	}
	target := x.name(declarator.name, facts.AsValue, x.bare)
	if x.Scope = outer; x.InFunction() && !x.inClass() && declarator.name.Kind() == "identifier" {
		d := x.declare(facts.Import, declarator.name.Text(), facts.Span{}, facts.Values)
		d.Value, d.Visible = target, declarator.name.End()
	}
}

func (x *extractor) flagFunction(d *facts.Draft, n syntax.Node, declarator declarator, body syntax.Node) {
	layer := declarator.function()
	switch pure := n.Has("pure_virtual_clause") || declarator.value.Is("0"); {
	case pure:
		d.Flags |= facts.Abstract | virtual
	case !body.Exists() && !n.Has("default_method_clause") && !n.Has("delete_method_clause"):
		d.Flags |= facts.Forward
	}
	if specifiersOf(n).virtual || layer.Has("virtual_specifier") {
		d.Flags |= virtual
	}
	if d.Flags.Has(virtual) {
		d.Flags &^= facts.Private // a subclass may override it all the same
	}
	if specifiersOf(layer).constant {
		d.Flags |= readOnly
	}
	if specifiersOf(n).constant || specifiersOf(layer.ChildOfKind("trailing_return_type").Part(0)).constant {
		d.Flags |= constResult
	}
	if d.Kind == facts.Constructor {
		d.Space = unnamed
	}
}

func (x *extractor) signatureEnd(n syntax.Node, declarator declarator, body syntax.Node) uint32 {
	if body.Exists() {
		end := declarator.node.End()
		for i := x.regionAt(end, attachedRegion); i >= 0; i = x.regionAt(end, attachedRegion) {
			end = x.regions[i].span().End
		}
		return end
	}
	if text := n.Bytes(); len(text) > 0 && text[len(text)-1] == ';' {
		return n.End() - 1
	}
	return n.End()
}

// functionType reads the result and the parameters of d, whose scope is the current one.
func (x *extractor) functionType(d *facts.Draft, declarator declarator, base *sharedType) {
	if cast := lastName(declarator.name); cast.Kind() == "operator_cast" {
		base = &sharedType{typ: cast.Child("type")}
	}
	layer := declarator.function()
	d.Type = x.derive(x.shared(base), declarator.layers[:len(declarator.layers)-1])
	x.parametersAndSuffixes(d, layer)
}

func (x *extractor) parametersAndSuffixes(d *facts.Draft, layer syntax.Node) {
	x.parameters(layer.Child("parameters"))
	for part := range layer.Parts() {
		switch {
		case part.Kind() == "trailing_return_type":
			d.Type = x.expression(part.Part(0))
		case part.Field() == "":
			x.expression(part)
		}
	}
}

func (x *extractor) functionBody(n, body syntax.Node) {
	access := x.access
	for part := range n.Parts() {
		switch {
		case part.Kind() == "field_initializer_list", n.Kind() == "function_definition" && (part.Kind() == "declaration" || part.IsError()):
			x.statement(part)
		case part == body:
			x.statements(part)
		}
	}
	x.access = access
}

// fieldInitializer reads "member(arguments)" or "Base(arguments)" before a constructor's body.
func (x *extractor) fieldInitializer(n syntax.Node) {
	kind := facts.Block
	if n.Part(0).Kind() == "field_identifier" {
		kind = facts.Closed // a parameter of the same name is not meant
	}
	x.Push(kind)
	target := x.name(n.Part(0), facts.AsWrite, x.bare)
	x.Pop()
	name := x.named(target)
	x.New(target, x.elements(n.Part(1), target)...)
	x.Expr(name).Role = facts.AsWrite
}

func (x *extractor) lambda(n syntax.Node) facts.ExprID {
	x.Push(facts.Block)
	defer x.Pop()
	for capture := range n.Child("captures").Parts() {
		if name := capture.Child("left"); name.Exists() {
			value := x.expression(capture.Child("right"))
			d := x.declare(facts.Variable, name.Text(), facts.SpanOf(name), facts.Values)
			d.Value, d.Visible = value, capture.End()
		} else {
			x.expression(capture)
		}
	}
	d := x.DeclareAs(facts.Function, "", facts.Span{})
	x.Enter(d, facts.Block)
	x.typeParameters(n.Child("template_parameters"))
	x.parametersAndSuffixes(d, n.Child("declarator"))
	x.opens(d, n.Child("body").Start())
	x.statements(n.Child("body"))
	x.leave(n.End())
	return x.Refer(d)
}

// macroBlock reads a function whose header is the macro in a region, such as
// TEST(Suite, Name). A test is named as its runner shows it.
func (x *extractor) macroBlock(header int, body syntax.Node) {
	ts := x.regions[header].tokens
	x.flush(ts[0].start)
	name, qualifier := ts[0], ""
	var arguments tokens
	for i, t := range ts {
		if (t.kind == identifier || t.kind == quoted) && ts.at(i-1).is("(", ",") && ts.at(i+1).is(",", ")") {
			arguments = append(arguments, t)
		}
	}
	isTest := strings.Contains(ts[0].text, "TEST") || ts[0].text == "SCENARIO"
	hasSuite := isTest && len(arguments) > 1 && arguments[0].kind == identifier
	switch {
	case hasSuite:
		name, qualifier = arguments[1], arguments[0].text
	case len(arguments) > 0:
		name = arguments[0]
	}
	if name.kind == quoted && len(name.text) > 2 {
		name = token{text: name.text[1 : len(name.text)-1], start: name.start + 1}
	}
	d := x.declare(facts.Function, name.text, name.span(), unnamed)
	x.list(d, facts.Span{Start: ts[0].start, End: body.End()}, x.Signature(ts[0].start, body.Start()), facts.SpanOf(body)).Qualifier = qualifier
	if isTest {
		d.Flags = d.Flags&^facts.Exported | facts.Test
		x.read[header] = true
		x.NameAt(ts[0].text, ts[0].start, facts.AsCall, facts.Macros)
	}
	if hasSuite && ts[0].text != "TEST" { // the body is a method of a subclass of the fixture
		d.Marks = []facts.ExprID{x.NameAt(qualifier, arguments[0].start, facts.AsType, x.bare)}
	}
	x.Enter(d, facts.Block)
	x.opens(d, body.Start())
	x.statements(body)
	x.leave(body.End())
}
