package javascript

import (
	"cmp"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// classBody is a class, or a function that serves as one, while it is read.
type classBody struct {
	*facts.Draft
	members facts.ScopeID
	fields  map[string]*facts.Draft // of instances, by name; nil for other members
	static  bool
}

// constructorReceiver returns the receiver within a plain function: in
// JavaScript, one whose name has a capital makes instances of itself.
func (x *extractor) constructorReceiver(d *facts.Draft) receiver {
	if first, _ := utf8.DecodeRuneInString(d.Name); x.typed || !unicode.IsUpper(first) {
		return receiver{}
	}
	if d.Space != 0 {
		d.Space |= facts.Types // for JSDoc
	}
	return receiver{this: x.Operator(isInstance, 0, x.Refer(d)), class: &classBody{Draft: d, fields: map[string]*facts.Draft{}}}
}

func (x *extractor) classValue(n syntax.Node) facts.ExprID {
	var d *facts.Draft
	x.block(func() {
		d = x.declare(facts.Class, n.Child("name"), facts.Values|facts.Types)
		x.list(d, n, n.Child("body"))
		x.class(d, n)
	})
	return x.Refer(d)
}

func (x *extractor) class(d *facts.Draft, n syntax.Node) {
	x.decorators(n)
	if n.Kind() == "abstract_class_declaration" {
		d.Flags |= facts.Abstract
	}
	outer, scope, named := x.frame, x.Scope, x.named
	x.Enter(d, facts.Block)
	if name := n.Child("name"); name.Exists() && name.Start() != d.At {
		x.declare(facts.Variable, name, facts.Values|facts.Types).Value = x.Refer(d)
	}
	x.typeParameters(n)
	tags := x.tagsAbove(n)
	x.templates(tags)
	x.heritage(d, n.ChildOfKind("class_heritage"))
	if extended := x.tagged(tags, "extends", "augments"); x.Expr(extended).Op == facts.OpApply && len(d.Bases) > 0 {
		d.Bases[0] = extended
	}
	if implemented := x.tagged(tags, "implements"); implemented != 0 {
		d.Bases = append(d.Bases, x.AsBase(implemented))
	}
	x.Enter(d, facts.Members)
	body := n.Child("body")
	instance := &classBody{Draft: d, members: x.Scope, fields: map[string]*facts.Draft{}}
	static := &classBody{Draft: d, members: x.Scope, static: true}
	frames := map[bool]*frame{
		false: {vars: x.Scope, receiver: receiver{x.Instance(x.Self(d)), instance}},
		true:  {vars: x.Scope, receiver: receiver{x.Refer(d), static}},
	}
	var constructor syntax.Node
	for member := range body.Parts() {
		if key := keyOf(member); !member.Has("static") && !x.typed {
			instance.fields[key.Text()] = nil
			if key.Is("constructor") {
				constructor = member
			}
		}
	}
	x.named, x.frame = false, frames[false]
	x.member(constructor) // first, since that is where fields are introduced
	for member := range body.Parts() {
		if x.frame = frames[member.Has("static") || member.Has("static get")]; member != constructor {
			x.member(member)
		}
	}
	x.frame, x.Scope, x.named = outer, scope, named
}

func keyOf(member syntax.Node) syntax.Node {
	if member.Kind() == "field_definition" {
		return member.Child("property")
	}
	return member.Child("name")
}

func (x *extractor) heritage(d *facts.Draft, n syntax.Node) {
	for clause := range n.Parts() {
		if clause.Kind() == "implements_clause" {
			x.bases(d, clause)
			continue
		}
		value := clause
		if clause.Kind() == "extends_clause" {
			value = clause.Child("value")
		}
		d.Flags |= extendsFirst
		d.Bases = append(d.Bases, x.AsBase(x.applied(x.callee(value), clause.Child("type_arguments"))))
	}
}

func (x *extractor) bases(d *facts.Draft, clause syntax.Node) {
	for base := range clause.Parts() {
		d.Bases = append(d.Bases, x.AsBase(x.annotation(base)))
	}
}

func (x *extractor) decorators(n syntax.Node) {
	for decorator := range n.ChildrenIn("decorator") {
		x.expression(decorator)
	}
}

// member reads one member of a class, an interface or an object type.
func (x *extractor) member(n syntax.Node) *facts.Draft {
	var d *facts.Draft
	switch n.Kind() {
	case "method_definition", "method_signature", "abstract_method_signature":
		x.decorators(n)
		d = x.method(n, x.frame.receiver)
	case "field_definition", "public_field_definition", "property_signature":
		x.decorators(n)
		d = x.field(n)
	case "call_signature":
		x.function(x.DeclareAs(facts.Method, callSignature, facts.Span{}), n, receiver{})
	case "construct_signature":
		signature := x.DeclareAs(facts.Method, constructSignature, facts.Span{})
		signature.Flags |= constructs
		x.function(signature, n, receiver{})
	case "index_signature":
		x.annotation(n.Child("index_type"))
		x.DeclareAs(facts.Field, indexSignature, facts.Span{}).Type = x.annotation(n.Child("type"))
	case "class_static_block":
		x.function(x.nameless(facts.Function), n, x.frame.receiver)
	default:
		x.statement(n)
	}
	if d != nil {
		d.Flags |= modifiers(n)
	}
	return d
}

func modifiers(member syntax.Node) (flags facts.Flags) {
	for modifier := range member.Children() {
		switch modifier.Kind() {
		case "static", "static get":
			flags |= facts.Static
		case "abstract":
			flags |= facts.Abstract
		case "?":
			flags |= facts.Optional
		case "private_property_identifier":
			flags |= facts.Private
		case "accessibility_modifier":
			if modifier.Is("private") {
				flags |= facts.Private
			}
		}
	}
	return flags
}

// listsMembers reports whether the members of the current owner are in the outline.
func (x *extractor) listsMembers() bool { return x.named || x.Owner().Kind != facts.Struct }

func (x *extractor) method(n syntax.Node, self receiver) *facts.Draft {
	key, owner, body := n.Child("name"), x.Owner(), n.Child("body")
	kind, listed := facts.Method, x.listsMembers() || body.Exists()
	if key.Is("constructor") && owner.Kind == facts.Class {
		kind = facts.Constructor
	}
	d := x.declareKey(kind, key)
	if listed {
		x.list(d, n, body)
	}
	x.function(d, n, self)
	if !body.Exists() && (owner.Kind != facts.Class || n.Has("abstract")) {
		d.Flags = d.Flags&^facts.Forward | facts.Abstract
	}
	// An accessor is read as a method first, so that its code counts as a function's.
	if n.Has("get") || n.Has("static get") {
		d.Kind = facts.Property
	} else if n.Has("set") {
		d.Kind, d.Flags = facts.Property, d.Flags|setter
	}
	return d
}

func (x *extractor) field(n syntax.Node) *facts.Draft {
	value := n.Child("value")
	function, kind, body := unparenthesized(value), facts.Field, value
	if isFunction(function) {
		kind, body = facts.Method, function.Child("body")
	}
	d := x.declareKey(kind, keyOf(n))
	if x.listsMembers() {
		x.list(d, n, body)
	}
	named, outer := x.named, x.Scope
	if x.named = d.Listed != nil; x.named && n.Child("type").Exists() {
		x.Enter(d, facts.Block) // the members of an object type belong to the field
	}
	typ := cmp.Or(x.annotation(n.Child("type")), x.documentedType(n, value))
	x.named, x.Scope = named, outer
	if kind == facts.Method {
		x.annotate(d, typ)
		x.function(d, function, x.frame.receiver)
	} else if x.initialise(d, typ, value); n.Has("readonly") && value.Kind() == "string" && typ == 0 {
		d.Value = x.expression(value)
	}
	if class := x.frame.class; !x.typed && class != nil && !class.static && kind == facts.Field {
		class.fields[d.Name] = d
	}
	return d
}

// parameterProperty declares the field that a constructor's parameter also is.
func (x *extractor) parameterProperty(parameter *facts.Draft, n, name syntax.Node) {
	if class := x.frame.class; class != nil && class.members != 0 && parameter.Name != "" {
		x.in(class.members, func() {
			d := x.Declare(facts.Field, name)
			d.Flags, d.Value = modifiers(n), x.Refer(parameter)
			x.list(d, n, syntax.Node{})
		})
	}
}

func (x *extractor) interfaceDeclaration(n syntax.Node) {
	d := x.declare(facts.Interface, n.Child("name"), facts.Types)
	x.publish(d, n, n.Child("body"))
	outer, scope := x.frame, x.Scope
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	x.bases(d, n.ChildOfKind("extends_type_clause"))
	x.Enter(d, facts.Members)
	x.frame = &frame{vars: x.Scope}
	for member := range n.Child("body").Parts() {
		x.member(member)
	}
	x.frame, x.Scope = outer, scope
}

func (x *extractor) aliasDeclaration(n syntax.Node) {
	d := x.declare(facts.Alias, n.Child("name"), facts.Types)
	x.publish(d, n, n.Child("value"))
	named := x.named
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	x.named = true
	d.Type = x.annotation(n.Child("value"))
	x.named = named
	x.Pop()
}
