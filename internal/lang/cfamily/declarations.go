package cfamily

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// wrapper returns the node that holds all of the declaration n: its templates,
// its "friend" and its "extern".
func wrapper(n syntax.Node) syntax.Node {
	for {
		switch parent := n.Parent(); parent.Kind() {
		case "template_declaration", "friend_declaration", "linkage_specification":
			n = parent
		default:
			return n
		}
	}
}

// wholeOf returns the range of the declaration n.
func (x *extractor) wholeOf(n syntax.Node) facts.Span {
	n = wrapper(n)
	whole := facts.Span{Start: x.startOf(n), End: n.End()}
	if next := n.Next(); next.Kind() == ";" && strings.HasSuffix(n.Kind(), "_specifier") {
		whole.End = next.End()
	}
	return whole
}

// templateParameters declares those of the templates around the declaration n.
func (x *extractor) templateParameters(n syntax.Node) {
	if parent := n.Parent(); parent.Kind() == "template_declaration" || parent.Kind() == "friend_declaration" {
		x.templateParameters(parent)
		x.typeParameters(parent.Child("parameters"))
		x.expression(parent.ChildOfKind("requires_clause"))
	}
}

func (x *extractor) typeParameters(list syntax.Node) {
	for n := range list.Parts() {
		if n.Kind() == "template_template_parameter_declaration" {
			n = n.LastChild()
		}
		var d *facts.Draft
		switch n.Kind() {
		case "type_parameter_declaration", "variadic_type_parameter_declaration", "optional_type_parameter_declaration":
			name := n.ChildOfKind("type_identifier")
			if name.Field() == "default_type" {
				name = syntax.Node{}
			}
			d = x.Declare(facts.TypeParameter, name)
			d.Type = x.typeSpecifier(n.Child("default_type"))
		case "ERROR":
			x.salvage(n)
			continue
		default:
			d = x.parameter(facts.TypeParameter, n)
			d.Type, d.Space, d.Visible = 0, 0, 0
		}
		if d.Flags &= facts.Implied; strings.HasPrefix(n.Kind(), "variadic") {
			d.Flags |= pack
		}
	}
}

// declaration reads variables, fields and prototypes, and a type defined with them.
func (x *extractor) declaration(n syntax.Node) {
	typ := n.Child("type")
	if !n.Child("declarator").Exists() {
		x.bareType(typ, n)
		x.strays(n)
		return
	}
	base := sharedType{typ: typ}
	for c := range n.Children() {
		switch {
		case c.IsError():
			x.salvage(c)
		case c.Kind() == "bitfield_clause":
			x.expression(c.Part(0))
		case c.Field() == "declarator" && c.IsNamed() && c.Kind() != "gnu_asm_expression":
			d := readDeclarator(c)
			if next := c.Next(); next.Kind() == "=" {
				d.value = next.Next()
			} else if next.Field() == "default_value" || next.Field() == "value" {
				d.value = next
			}
			switch {
			case d.function().Exists() && !x.constructsVariable(n, d):
				x.function(n, d, &base)
			case x.InFunction() && specifiersOf(n).extern:
				x.mention(n, d, &base)
			default:
				x.data(n, d, &base)
			}
		}
	}
}

// sharedType is the type that a declaration's declarators share. It is read once, in
// the scope of the first, which holds any template parameters.
type sharedType struct {
	typ  syntax.Node
	id   facts.ExprID
	read bool
}

func (x *extractor) shared(base *sharedType) facts.ExprID {
	if !base.read {
		base.id, base.read = x.typeSpecifier(base.typ), true
	}
	return base.id
}

// constructsVariable reports whether what looks like a prototype in C++ code is
// a variable with arguments, as "Lock held(mutex);" is.
func (x *extractor) constructsVariable(n syntax.Node, d declarator) bool {
	parameters := d.function().Child("parameters")
	if !x.cpp || !x.InFunction() || x.inClass() || specifiersOf(n).extern || !parameters.Part(0).Exists() {
		return false
	}
	for p := range parameters.Parts() {
		if kind := p.Child("type").Kind(); kind == "primitive_type" || kind == "sized_type_specifier" || specifiersOf(p).constant {
			return false
		}
	}
	return true
}

func (x *extractor) data(n syntax.Node, declarator declarator, base *sharedType) {
	if declarator.name.Kind() == "structured_binding_declarator" {
		x.bindParts(declarator.name, x.expression(declarator.value), n.End())
		return
	}
	isTemplate := n.Parent().Kind() == "template_declaration"
	if !isTemplate {
		x.shared(base)
	}
	spec, name := specifiersOf(n), plainName(declarator.name)
	spec.constant = spec.constant || spec.constexpr
	d := x.declare(x.dataKind(spec, declarator), name.Text(), facts.SpanOf(name), facts.Values)
	x.link(d, spec)
	if spec.extern && !declarator.value.Exists() {
		d.Flags |= facts.Forward
	}
	if spec.constant {
		d.Flags |= readOnly
	}
	if spec.mutable || declarator.isReference() {
		d.Flags |= aloof
	}
	if !x.InFunction() || x.inClass() {
		whole := x.wholeOf(n)
		x.list(d, whole, x.dataSignature(whole, n), facts.SpanOf(declarator.value))
	}
	if isTemplate || name != declarator.name {
		x.Enter(d, facts.Block)
		defer x.Pop()
		x.templateParameters(n)
		x.qualify(d, declarator.name)
	}
	x.initialize(d, declarator, x.shared(base))
}

func (x *extractor) dataKind(spec specifiers, d declarator) facts.Kind {
	switch constant := spec.constexpr || spec.constant && (len(d.layers) == 0 || d.layers[len(d.layers)-1].Kind() == "array_declarator" || specifiersOf(d.layers[len(d.layers)-1]).constant); {
	case x.inClass() && (!spec.static || !constant):
		return facts.Field
	case constant && (!x.InFunction() || x.inClass()):
		return facts.Constant
	}
	return facts.Variable
}

func (x *extractor) dataSignature(whole facts.Span, n syntax.Node) string {
	if body := n.Child("type").Child("body"); body.Exists() {
		return x.Signature(whole.Start, body.Start()) + " {…} " + x.firstLine(facts.Span{Start: body.End(), End: whole.End})
	}
	return x.firstLine(whole)
}

// link applies "static", which means one thing in a class and another outside.
func (x *extractor) link(d *facts.Draft, spec specifiers) {
	switch {
	case spec.static && x.inClass():
		d.Flags |= facts.Static
	case spec.static && !x.InFunction():
		d.Flags = d.Flags&^facts.Exported | internal | facts.Private
	}
}

// initialize gives d its type and value, and notes the constructor that runs.
func (x *extractor) initialize(d *facts.Draft, declarator declarator, base facts.ExprID) {
	layers, value := declarator.layers, declarator.value
	if function := declarator.function(); function.Exists() {
		d.Type = x.derive(base, layers[:len(layers)-1])
		x.New(d.Type, x.misreadArguments(function.Child("parameters"))...)
		return
	}
	d.Type = x.derive(base, layers)
	constructs := x.cpp && len(layers) == 0 && d.Type != 0 && !declarator.isReference()
	switch value.Kind() {
	case "":
		if constructs && d.Kind != facts.Field && !d.Flags.Has(facts.Forward) {
			x.construct(d.Type)
		}
	case "argument_list", "initializer_list":
		args := x.elements(value, x.Instance(d.Type))
		if constructs {
			x.construct(d.Type, args...)
		} else if d.Type == 0 && len(args) == 1 {
			d.Value = args[0]
		}
	default:
		d.Value = x.expression(value)
	}
}

// construct notes that a constructor of typ runs, where the name is still that of a type.
func (x *extractor) construct(typ facts.ExprID, args ...facts.ExprID) {
	name := x.named(typ)
	if x.Expr(name).IsUse() {
		x.New(typ, args...)
		if len(args) == 0 {
			x.Expr(name).Role = facts.AsType
		}
	}
}

// named returns an expression without its template arguments.
func (x *extractor) named(id facts.ExprID) facts.ExprID {
	for x.Expr(id).Op == facts.OpApply {
		id = x.Expr(id).X
	}
	return id
}

// misreadArguments reads arguments that the grammar took for parameters.
func (x *extractor) misreadArguments(list syntax.Node) (args []facts.ExprID) {
	for n := range list.Parts() {
		args = append(args, x.loose(x.tokensOf(n)))
	}
	return args
}

// qualify reads the qualifiers of the name of d, whose scope is the current one.
func (x *extractor) qualify(d *facts.Draft, name syntax.Node) {
	var parts []string
	for n := name; n.Kind() == "qualified_identifier"; n = n.LastChild() {
		if scope := n.Child("scope"); scope.Exists() {
			parts = append(parts, plainName(scope).Text())
		}
	}
	d.Owner = x.qualifiers(name)
	if d.Listed != nil {
		d.Listed.Qualifier = strings.Join(parts, ".")
	}
	if arguments := lastName(name).Child("arguments"); arguments.Exists() {
		d.Flags |= specialization
		x.templateArguments(arguments)
	}
}

func (x *extractor) typedef(n syntax.Node) {
	typ, first := n.Child("type"), readDeclarator(n.Child("declarator"))
	base := sharedType{typ: typ}
	// A type that has no other name takes that of its typedef.
	adopts := typ.Child("body").Exists() && !typ.Child("name").Exists() && len(first.layers) == 0
	if adopts {
		base.id, base.read = x.Refer(x.tagged(typ, first.name, facts.Types)), true
	}
	for c := range n.ChildrenIn("declarator") {
		declarator := readDeclarator(c)
		if adopts && c == first.node {
			continue
		}
		aliased := x.derive(x.shared(&base), declarator.layers)
		d := x.declare(facts.Alias, declarator.name.Text(), facts.SpanOf(declarator.name), facts.Types)
		if d.Type = aliased; specifiersOf(n).constant {
			d.Flags |= readOnly
		}
		if len(declarator.layers) == 0 && strings.HasSuffix(typ.Kind(), "_specifier") && typ.Child("name").Is(d.Name) {
			d.Flags |= facts.Forward // the tag of the same name has the body
		}
		whole := x.wholeOf(n)
		x.list(d, whole, x.dataSignature(whole, n), facts.Span{})
	}
	x.strays(n)
}

// alias reads "using Name = Type" or a concept.
func (x *extractor) alias(n syntax.Node) {
	name, value := n.Child("name"), n.Child("type")
	if !value.Exists() {
		value = n.Part(1)
	}
	d := x.declare(facts.Alias, name.Text(), facts.SpanOf(name), facts.Types)
	whole := x.wholeOf(n)
	x.list(d, whole, x.Signature(whole.Start, max(value.End(), name.End())), facts.SpanOf(value))
	x.Enter(d, facts.Block)
	x.templateParameters(n)
	if d.Type = x.expression(value); specifiersOf(value).constant {
		d.Flags |= readOnly
	}
	x.Pop()
}
