package rust

import (
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/rust/macroparse"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	macros *macroparse.Parser
	// running is the function, closure or async block that a "return" leaves.
	running *facts.Draft
	// breaks holds the values that leave the innermost loop.
	breaks     []facts.ExprID
	inTemplate bool
	// threadLocal is set among the arguments of thread_local!.
	threadLocal bool
	macroDepth  int
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b, macros: macroparse.New(b.Source()), running: new(facts.Draft)}
	x.statements(root)
}

// item reads n if it is an item, and reports whether it is.
func (x *extractor) item(n syntax.Node) bool {
	switch n.Kind() {
	case "function_item", "function_signature_item":
		x.function(n)
	case "struct_item":
		x.dataType(facts.Struct, n)
	case "union_item":
		x.dataType(facts.Union, n)
	case "enum_item":
		x.dataType(facts.Enum, n)
	case "trait_item":
		x.trait(n)
	case "impl_item":
		x.impl(n)
	case "type_item", "associated_type":
		x.alias(n)
	case "const_item":
		x.constant(facts.Constant, n)
	case "static_item":
		x.constant(facts.Variable, n)
	case "mod_item":
		x.module(n)
	case "foreign_mod_item":
		x.statements(n.Child("body"))
	case "use_declaration":
		x.useTree(n, n.Child("argument"), usePrefix{})
	case "extern_crate_declaration":
		x.externCrate(n)
	case "macro_definition":
		x.macroDefinition(n)
	case "inner_attribute_item":
		x.innerAttribute(n.Part(0))
	case "attribute_item", "empty_statement", "label":
	default:
		return false
	}
	return true
}

// declare binds and lists the item n.
func (x *extractor) declare(kind facts.Kind, space facts.Space, n, body syntax.Node) *facts.Draft {
	d := x.Declare(kind, n.Child("name"))
	if d.Name == "_" || strings.HasPrefix(d.Name, "$") {
		d.Name = ""
	}
	d.Space = space
	x.list(d, n, body)
	return d
}

func (x *extractor) list(d *facts.Draft, n, body syntax.Node) {
	owner, end := x.Draft(d.Parent), n.End()
	isMember := x.ScopeAt(d.Scope).Kind == facts.Members
	switch {
	case n.Has("visibility_modifier"):
		d.Flags |= visibility(n.ChildOfKind("visibility_modifier"))
	case isMember && owner.Kind == facts.Impl && len(owner.Bases) > 0:
		d.Flags |= facts.Exported
	case isMember && (owner.Kind == facts.Trait || owner.Kind == facts.Enum || owner.Kind == facts.Variant):
		d.Flags |= owner.Flags & facts.Exported
	}
	if x.inTemplate {
		d.Flags |= templated
	} else if x.macroDepth > 0 {
		d.Flags |= conditional
	}
	if body.Exists() {
		end = body.Start()
	}
	whole, doc := x.preamble(d, n)
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = strings.TrimRight(x.Signature(n.Start(), end), " ;,="), doc, facts.SpanOf(body)
	if isMember && owner.Kind == facts.Impl {
		s.Qualifier = x.implementer(n)
	}
}

func visibility(modifier syntax.Node) facts.Flags {
	switch {
	case !strings.HasPrefix(modifier.Text(), "pub"), modifier.Is("pub(self)"): // prepare makes "safe" pass for one
		return 0
	case modifier.Is("pub"):
		return facts.Exported
	case modifier.Is("pub(super)"):
		return facts.Exported | crateOnly | parentOnly
	}
	return facts.Exported | crateOnly
}

// implementer returns the bare name of the type whose impl block holds member.
func (x *extractor) implementer(member syntax.Node) string {
	at := x.Owner().At
	end, source := at, x.Source()
	for end < member.Start() && isWordByte(source[end]) {
		end++
	}
	return string(source[at:end])
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func (x *extractor) function(n syntax.Node) {
	kind, space, body := facts.Function, facts.Values, n.Child("body")
	if x.ScopeAt(x.Scope).Kind == facts.Members {
		kind, space = facts.Method, facts.Values|methods
	}
	d := x.declare(kind, space, n, body)
	if strings.Contains(n.ChildOfKind("function_modifiers").Text(), "async") {
		d.Flags |= facts.Async
	}
	if kind == facts.Method {
		d.Flags |= facts.Static
		if !body.Exists() {
			d.Flags |= facts.Abstract
		}
	}
	x.Enter(d, facts.Block)
	x.generics(d, n)
	for parameter := range n.Child("parameters").Parts() {
		x.parameter(d, parameter, n.Child("parameters").End())
	}
	if result := n.Child("return_type"); result.Exists() {
		d.Type = x.typ(result)
	} else {
		d.Type = x.tuple()
	}
	x.body(d, body)
	x.Pop()
}

// body reads the code of a function, closure or async block.
func (x *extractor) body(d *facts.Draft, n syntax.Node) {
	running, breaks := x.running, x.breaks
	x.running = d
	x.yield(x.expression(n))
	x.running, x.breaks = running, breaks
}

// yield notes a value that the running function returns.
func (x *extractor) yield(value facts.ExprID) {
	switch d := x.running; {
	case d.Type != 0:
		x.Expect(value, d.Type)
	case d.Value == 0:
		d.Value = value
	case value != 0:
		d.Value = x.Either(value, d.Value)
	}
}

func (x *extractor) parameter(owner *facts.Draft, n syntax.Node, visible uint32) {
	pattern, typ := n, facts.ExprID(0)
	switch n.Kind() {
	case "attribute_item", "variadic_parameter":
		return
	case "self_parameter":
		pattern, typ = n.ChildOfKind("self"), x.NameAt("Self", n.Start(), facts.Hidden, facts.Types)
		if n.Bytes()[0] == '&' {
			typ = x.Shape(referenceName(n), typ)
		}
	case "parameter":
		pattern, typ = n.Child("pattern"), x.typ(n.Child("type"))
	}
	if pattern.Kind() == "mut_pattern" {
		pattern = pattern.LastChild()
	}
	var d *facts.Draft
	if kind := pattern.Kind(); kind == "identifier" || kind == "self" {
		d = x.Declare(facts.Parameter, pattern)
	} else {
		d = x.DeclareAs(facts.Parameter, "", facts.Span{})
		x.pattern(pattern, x.Refer(d), visible)
	}
	d.Space, d.Type, d.Visible = facts.Values, typ, visible
	if d.Name == "self" {
		d.Flags |= facts.Receiver
		owner.Flags &^= facts.Static
	}
}

// declareSelf gives a type the name "Self".
func (x *extractor) declareSelf(kind facts.Kind) *facts.Draft {
	d := x.DeclareAs(kind, "Self", facts.Span{})
	d.Space = facts.Types | facts.Values
	return d
}

func (x *extractor) dataType(kind facts.Kind, n syntax.Node) {
	body := n.Child("body")
	d := x.declare(kind, facts.Types, n, braced(body))
	x.Enter(d, facts.Block)
	itself := x.Apply(x.Refer(d), x.generics(d, n)...)
	x.declareSelf(facts.Alias).Type = itself
	if kind == facts.Enum {
		x.variants(d, body)
	} else {
		x.fields(d, body)
	}
	x.Pop()
}

// braced returns body unless it is a tuple's, which belongs in a signature.
func braced(body syntax.Node) syntax.Node {
	if body.Kind() == "ordered_field_declaration_list" {
		return syntax.Node{}
	}
	return body
}

func (x *extractor) variants(enum *facts.Draft, list syntax.Node) {
	x.Enter(enum, facts.Members)
	for n := range list.Parts() {
		if n.Kind() == "enum_variant" {
			d := x.declare(facts.Variant, facts.Types|facts.Values, n, braced(n.Child("body")))
			x.fields(d, n.Child("body"))
			x.expression(n.Child("value"))
		}
	}
	x.Pop()
}

func (x *extractor) fields(owner *facts.Draft, list syntax.Node) {
	x.Enter(owner, facts.Members)
	defer x.Pop()
	if list.Kind() == "field_declaration_list" {
		for n := range list.Parts() {
			if n.Kind() == "field_declaration" {
				x.declare(facts.Field, fields, n, syntax.Node{}).Type = x.typ(n.Child("type"))
			}
		}
		return
	}
	owner.Space |= facts.Values
	if !list.Exists() {
		owner.Flags |= unit
		return
	}
	owner.Flags |= positional
	position := 0
	for typ := range list.ChildrenIn("type") {
		d := x.DeclareAs(facts.Field, strconv.Itoa(position), facts.Span{})
		d.Space, d.Type = fields, x.typ(typ)
		if before := typ.Previous(); before.Kind() == "visibility_modifier" {
			d.Flags |= visibility(before)
		}
		position++
	}
}

// trait declares "Self" as the last of the trait's type parameters.
func (x *extractor) trait(n syntax.Node) {
	d := x.declare(facts.Trait, facts.Types, n, n.Child("body"))
	x.Enter(d, facts.Block)
	itself := x.Apply(x.Refer(d), x.generics(d, n)...)
	x.declareSelf(facts.TypeParameter).Bases = []facts.ExprID{itself}
	d.Bases = append(d.Bases, x.bounds(n.Child("bounds"), facts.AsBase)...)
	x.members(d, n)
}

// members reads the body of a trait or impl block, and leaves its scope.
func (x *extractor) members(d *facts.Draft, n syntax.Node) {
	x.Enter(d, facts.Members)
	x.statements(n.Child("body"))
	x.Pop()
	x.Pop()
}

func (x *extractor) impl(n syntax.Node) {
	trait, typ := n.Child("trait"), n.Child("type")
	name, negative := x.Signature(typ.Start(), typ.End()), n.Has("!")
	if trait.Exists() {
		name = x.Signature(trait.Start(), trait.End()) + " for " + name
	}
	if negative {
		name = "!" + name
	}
	d := x.DeclareAs(facts.Impl, "impl "+name, facts.SpanOf(headOf(typ)))
	x.list(d, n, n.Child("body"))
	x.Enter(d, facts.Block)
	x.generics(d, n)
	d.Owner = x.typ(typ)
	x.declareSelf(facts.Alias).Type = d.Owner
	if trait.Exists() {
		if base := x.path(trait, facts.AsBase, facts.Types); !negative {
			d.Bases = []facts.ExprID{base}
		}
	}
	x.members(d, n)
}

// headOf returns the name by which people know a type.
func headOf(typ syntax.Node) syntax.Node {
	for _, field := range []string{"type", "name", "trait", "element"} {
		if inner := typ.Child(field); inner.Exists() {
			return headOf(inner)
		}
	}
	return typ
}

// alias keeps the bounds of an associated type as its Value.
func (x *extractor) alias(n syntax.Node) {
	d := x.declare(facts.Alias, facts.Types, n, syntax.Node{})
	x.Enter(d, facts.Block)
	x.generics(d, n)
	d.Type = x.typ(n.Child("type"))
	if x.Draft(d.Parent).Kind == facts.Trait && !n.Child("type").Exists() {
		d.Flags |= facts.Abstract
	}
	if bounds := x.bounds(n.Child("bounds"), facts.AsType); len(bounds) > 0 {
		d.Value = x.Shape(opaque, bounds...)
	}
	x.Pop()
}

func (x *extractor) constant(kind facts.Kind, n syntax.Node) {
	value := n.Child("value")
	d := x.declare(kind, facts.Values, n, value)
	if value.Exists() {
		d.Listed.Signature = strings.TrimSuffix(x.FirstLine(n.Start(), n.End()), ";")
	} else if x.Owner().Kind == facts.Trait {
		d.Flags |= facts.Abstract
	}
	d.Type = x.typ(n.Child("type"))
	if x.threadLocal {
		d.Type = x.Shape(standard+"LocalKey", d.Type)
	}
	d.Value = x.expression(value)
}

// module leaves Inner unset for a module whose items are in another file.
func (x *extractor) module(n syntax.Node) {
	body := n.Child("body")
	d := x.declare(facts.Module, facts.Types, n, body)
	if body.Exists() {
		x.Enter(d, facts.Closed)
		x.statements(body)
		x.Pop()
	}
}
