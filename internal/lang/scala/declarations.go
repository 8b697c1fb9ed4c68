package scala

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

func (x *extractor) isInClass() bool { return x.ScopeAt(x.Scope).Kind == facts.Members }

func (x *extractor) bind(kind facts.Kind, name syntax.Node, space facts.Space) *facts.Draft {
	text, at := nominal.Spelled(name)
	d := x.DeclareAs(kind, text, at)
	d.Space = space
	return d
}

// modifiers reads those of the definition n, and its annotations.
func (x *extractor) modifiers(n syntax.Node) facts.Flags {
	flags := facts.Exported
	if x.Scope == x.pkgScope {
		flags |= topLevel
	}
	for modifier := range n.ChildOfKind("modifiers").Children() {
		switch text := modifier.Text(); {
		case text == "private", text == "private[this]":
			flags = flags&^facts.Exported | facts.Private
		case modifier.Has("access_qualifier") && isCapitalised(modifier.Part(0).Part(0).Text()):
			x.name(modifier.Part(0).Part(0), facts.AsType, facts.Types|facts.Values)
		case text == "override":
			flags |= nominal.Overrides
		case text == "abstract":
			flags |= facts.Abstract
		case text == "implicit":
			flags |= implicit
			x.NameAt(implicitMark, modifier.Start(), facts.Hidden, 0)
		}
	}
	for part := range n.Parts() {
		if part.Kind() == "annotation" && bytes.HasPrefix(part.Bytes(), []byte("@")) {
			if x.typ(part); part.Child("name").Is("Test") {
				flags |= facts.Test
			}
		}
	}
	return flags
}

// hasCompanion reports whether an object of the same name stands beside the class n.
func hasCompanion(n syntax.Node) bool {
	for sibling := range n.Parent().Parts() {
		if sibling.Kind() == "object_definition" && sibling.Child("name").Is(n.Child("name").Text()) {
			return true
		}
	}
	return false
}

// declareClass binds the name of a class, trait, object, enum or case of one.
func (x *extractor) declareClass(n syntax.Node) *facts.Draft {
	d := x.bind(facts.Class, n.Child("name"), facts.Types)
	d.Flags = x.modifiers(n)
	if within := n.ChildOfKind("access_modifier").Part(0).Part(0); isCapitalised(within.Text()) { // of its constructor
		x.name(within, facts.AsType, facts.Types|facts.Values)
	}
	switch n.Kind() {
	case "object_definition":
		d.Space, d.Flags = facts.Values, d.Flags|object
	case "package_object":
		d.Space, d.Flags = facts.Modules, d.Flags|object|packageObject
	case "trait_definition":
		d.Kind = facts.Trait
	case "enum_definition":
		d.Kind = facts.Enum
	case "full_enum_case":
		d.Flags |= caseClass | facts.Static
	}
	if n.Has("case") {
		d.Flags |= caseClass
	}
	if d.Space == facts.Types && d.Kind != facts.Trait && !hasCompanion(n) {
		d.Space |= facts.Values // it stands for the companion that the compiler makes
	}
	return d
}

func (x *extractor) classDefinition(n syntax.Node) {
	body := n.ChildOfKind("template_body")
	if !body.Exists() {
		body = n.ChildOfKind("enum_body")
	}
	d, scope := x.declareClass(n), x.Scope
	x.list(d, n, nominal.HeaderEnd(n, body), body)
	if d.Flags.Has(packageObject) {
		x.Push(facts.Block)
		x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{}).Value = x.Module(nominal.Qualify(x.pkg, d.Name), 0)
	}
	x.Enter(d, facts.Block)
	x.typeParameters(n.ChildOfKind("type_parameters"))
	fields := x.primaryConstructor(n, d)
	if n.Kind() == "full_enum_case" && len(d.Bases) == 0 && x.class != nil {
		d.Bases = []facts.ExprID{x.Refer(x.class)}
	}
	x.types(n.ChildOfKind("derives_clause"))
	x.classBody(d, body, fields)
	x.Scope = scope
}

// field is a class parameter, which is both.
type field struct {
	node      syntax.Node
	parameter *facts.Draft
}

// primaryConstructor declares it, and reads the bases, whose arguments see its parameters.
func (x *extractor) primaryConstructor(n syntax.Node, class *facts.Draft) (fields []field) {
	made := x.DeclareAs(facts.Constructor, "", facts.Span{})
	made.Space, made.Type = constructors, x.Self(class)
	x.Enter(made, facts.Block)
	later := facts.Flags(0)
	for list := range n.Parts() {
		if list.Kind() != "class_parameters" {
			continue
		}
		if isImplicit(list) {
			later = facts.Optional | facts.ByName
		}
		for parameter := range list.Parts() {
			text, at := nominal.Spelled(parameter.Child("name"))
			if !parameter.Child("type").Exists() { // "using Context"
				x.name(parameter.Child("name"), facts.AsType, facts.Types)
				continue
			}
			d := x.DeclareAs(facts.Parameter, text, facts.Span{Start: at.Start})
			d.Space, d.Flags, d.Visible = facts.Values, classParameter|later, list.End()
			x.describeParameter(d, parameter)
			fields = append(fields, field{parameter, d})
		}
		later = facts.Optional | facts.ByName
	}
	class.Bases = x.bases(n.ChildOfKind("extends_clause"))
	x.Pop()
	return fields
}

// bases reads the supertypes among the parts of n, with the arguments of their constructors.
func (x *extractor) bases(n syntax.Node) (bases []facts.ExprID) {
	for part := range n.Parts() {
		switch kind := part.Kind(); {
		case kind == "compound_type":
			bases = append(bases, x.bases(part)...)
		case kind == "arguments" && len(bases) > 0 && part.Previous().Kind() != kind:
			x.New(bases[len(bases)-1], x.arguments(part)...)
			x.AsBase(bases[len(bases)-1])
		case kind == "arguments":
			x.arguments(part)
		case !isBody(part) && part.Field() != "name" && part.Field() != "body" && part.Field() != "parameters":
			bases = append(bases, x.AsBase(x.typ(part)))
		}
	}
	return bases
}

func isBody(n syntax.Node) bool {
	return slices.Contains([]string{"template_body", "with_template_body", "refinement", "structural_type"}, n.Kind())
}

func (x *extractor) classBody(d *facts.Draft, body syntax.Node, fields []field) {
	class, extension := x.class, x.extension
	x.class, x.extension = d, syntax.Node{}
	self := body.ChildOfKind("self_type")
	if required := x.typ(self.Part(1)); required != 0 {
		d.Marks = []facts.ExprID{required}
	}
	if self.Exists() && !self.Part(0).Is("this") && !self.Part(0).Is("_") {
		x.bind(facts.Variable, self.Part(0), facts.Values).Value = x.this(d)
	}
	x.Enter(d, facts.Members)
	x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{}).Value = x.this(d)
	for _, f := range fields {
		member := x.bind(facts.Field, f.node.Child("name"), facts.Values)
		member.Flags, member.Value = x.modifiers(f.node)|classParameter, x.Refer(f.parameter)
		if !d.Flags.Has(caseClass) && !f.node.Has("val") && !f.node.Has("var") {
			member.Flags = facts.Private | classParameter | ownOnly
		}
		x.list(member, f.node, f.node.End(), syntax.Node{})
	}
	x.statements(body)
	x.Pop()
	x.class, x.extension = class, extension
}

// this returns the value of that name within a class, which has its self type too.
func (x *extractor) this(class *facts.Draft) facts.ExprID {
	switch {
	case class == nil:
		return 0
	case len(class.Marks) > 0:
		return x.Instance(x.Shape(nominal.Intersection, x.Self(class), class.Marks[0]))
	}
	return x.Instance(x.Self(class))
}

// anonymousClass returns a value of a class without a name.
func (x *extractor) anonymousClass(bases []facts.ExprID, body syntax.Node) facts.ExprID {
	d := x.DeclareAs(facts.Class, "", facts.Span{Start: body.Start()})
	d.Bases = bases
	x.Enter(d, facts.Block)
	x.classBody(d, body, nil)
	x.Pop()
	return x.Instance(x.Refer(d))
}

func (x *extractor) enumCases(n syntax.Node) {
	for part := range n.Parts() {
		switch part.Kind() {
		case "full_enum_case":
			x.classDefinition(part)
		case "simple_enum_case":
			d := x.bind(facts.Variant, part.Child("name"), facts.Values)
			d.Flags = facts.Static | facts.Exported
			x.list(d, n, n.End(), syntax.Node{})
			x.bases(part.ChildOfKind("extends_clause"))
		default:
			x.typ(part)
		}
	}
}

func (x *extractor) typeDefinition(n syntax.Node) {
	d := x.bind(facts.Alias, n.Child("name"), facts.Types)
	d.Flags = x.modifiers(n)
	x.list(d, n, n.End(), syntax.Node{})
	x.Enter(d, facts.Block)
	x.typeParameters(n.ChildOfKind("type_parameters"))
	for bound := range n.Parts() {
		x.bound(d, bound)
	}
	if d.Type = x.typ(n.Child("type")); !n.Has("=") || n.Has("opaque_modifier") {
		d.Kind, d.Type = facts.Type, 0
	}
	x.Pop()
}

// bound reads n if it is one of d.
func (x *extractor) bound(d *facts.Draft, n syntax.Node) {
	if !strings.HasSuffix(n.Kind(), "_bound") {
		return
	}
	if t := x.typ(n.Child("type")); n.Kind() == "upper_bound" && d != nil {
		d.Bases = append(d.Bases, t)
	}
}

func (x *extractor) typeParameters(list syntax.Node) {
	var d *facts.Draft
	for part := range list.Parts() {
		switch kind := part.Kind(); {
		case part.Field() == "name":
			if d = x.bind(facts.TypeParameter, part, facts.Types); list.Kind() == "covariant_type_parameter" {
				d.Flags |= nominal.Covariant
			}
		case strings.HasSuffix(kind, "variant_type_parameter"):
			x.typeParameters(part)
		default:
			x.bound(d, part)
		}
	}
}

// given reads one as the value or the object that it is.
func (x *extractor) given(n syntax.Node) {
	body, typ := n.Child("body"), n.Child("return_type")
	text, at := nominal.Spelled(n.Child("name"))
	if text == "" {
		head, _, _ := strings.Cut(typ.Text(), "[")
		text, at = "given_"+nominal.Unqualified(strings.Join(strings.Fields(head), "")), facts.SpanOf(typ)
	}
	d := x.DeclareAs(facts.Constant, text, at)
	d.Space, d.Flags = facts.Values, x.modifiers(n)|implicit
	x.list(d, n, nominal.HeaderEnd(n, body), body)
	if isBody(body) {
		d.Kind, d.Flags = facts.Class, d.Flags|object
	}
	if strings.HasPrefix(typ.Text(), "Conversion") {
		x.NameAt(implicitMark, n.Start(), facts.Hidden, 0)
	}
	x.Enter(d, facts.Block)
	for part := range n.Parts() {
		switch part.Kind() {
		case "type_parameters":
			x.typeParameters(part)
		case "parameters", "given_conditional":
			x.parameters(part, facts.Variable)
		case "arguments":
			x.arguments(part)
		}
	}
	if isBody(body) {
		d.Bases = []facts.ExprID{x.AsBase(x.typ(typ))}
		x.classBody(d, body, nil)
	} else {
		d.Type, d.Value = x.typ(typ), x.expression(body)
	}
	x.Pop()
}
