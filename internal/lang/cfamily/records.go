package cfamily

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

var tagKinds = map[string]facts.Kind{
	"class_specifier": facts.Class, "struct_specifier": facts.Struct, "union_specifier": facts.Union, "enum_specifier": facts.Enum,
}

func (x *extractor) tagSpace() facts.Space {
	if x.cpp {
		return facts.Tags | facts.Types | facts.Macros
	}
	return facts.Tags | facts.Macros
}

// bareType reads a type that the statement n declares with no variable.
func (x *extractor) bareType(typ, n syntax.Node) {
	name, body := typ.Child("name"), typ.Child("body")
	switch kind := tagKinds[typ.Kind()]; {
	case kind == 0, !body.Exists() && (name.Kind() != "type_identifier" || wrapper(n).Kind() == "friend_declaration"):
		x.typeSpecifier(typ)
	case !name.Exists() && kind != facts.Enum:
		x.statements(body) // its members are those of the scope around it
	default:
		x.tagged(typ, name, facts.Tags)
	}
}

// statementOf returns the declaration that a type's specifier is part of.
func statementOf(specifier syntax.Node) syntax.Node {
	switch parent := specifier.Parent(); parent.Kind() {
	case "declaration", "field_declaration", "type_definition":
		return parent
	}
	return specifier
}

// tagged declares the class, struct, union or enum that n specifies.
func (x *extractor) tagged(n, qualified syntax.Node, space facts.Space) *facts.Draft {
	name, body, statement := plainName(qualified), n.Child("body"), statementOf(n)
	d := x.declare(tagKinds[n.Kind()], name.Text(), facts.SpanOf(name), space)
	whole := x.wholeOf(statement)
	if last := wrapper(statement).LastChild(); last.Kind() == ";" {
		whole.End = last.End()
	}
	signature := x.Signature(whole.Start, n.End())
	if body.Exists() {
		signature = x.Signature(whole.Start, body.Start())
	} else {
		d.Flags |= facts.Forward
	}
	if name.Start() > body.Start() && body.Exists() {
		signature += " {…} " + d.Name
	}
	s := x.list(d, whole, signature, facts.SpanOf(body))
	if arguments := lastName(qualified).Child("arguments"); arguments.Exists() {
		s.Overload = compact(arguments)
	}
	if d.Kind == facts.Enum {
		x.enumerators(d, n)
		return d
	}
	outer := x.Scope
	x.Enter(d, facts.Block)
	x.templateParameters(statement)
	x.qualify(d, qualified)
	for base := range n.ChildOfKind("base_class_clause").Parts() {
		if kind := base.Kind(); kind != "access_specifier" && kind != "attribute_declaration" {
			d.Bases = append(d.Bases, x.name(base, facts.AsBase, scopeName))
		}
	}
	x.strays(n)
	x.members(d, body)
	x.Scope = outer
	return d
}

func (x *extractor) members(d *facts.Draft, body syntax.Node) {
	if x.InFunction() {
		x.Enter(d, facts.Block) // they hide the function's own names
	} else {
		x.Enter(d, facts.Members)
	}
	x.opens(d, body.Start())
	access := x.access
	if x.access = "public"; d.Kind == facts.Class {
		x.access = "private"
	}
	x.statements(body)
	x.leave(body.End())
	x.access = access
}

func (x *extractor) enumerators(enum *facts.Draft, n syntax.Node) {
	x.typeSpecifier(n.Child("base"))
	x.typeSpecifier(n.Child("underlying_type"))
	scoped := n.Has("class") || n.Has("struct")
	if !scoped {
		enum.Flags |= transparent
	}
	outer := x.Scope
	if scoped || !x.InFunction() {
		x.Enter(enum, facts.Members)
		x.qualify(enum, n.Child("name"))
		x.opens(enum, n.Child("body").Start())
	}
	for item := range n.Child("body").Parts() {
		name, value := item.Child("name"), item.Child("value")
		if item.Kind() != "enumerator" {
			x.statement(item)
			continue
		}
		x.flush(item.Start())
		d := x.declare(facts.Variant, name.Text(), facts.SpanOf(name), facts.Values)
		d.Type, d.Value = x.Refer(enum), x.expression(value)
		x.list(d, facts.SpanOf(item), x.firstLine(facts.SpanOf(item)), facts.SpanOf(value))
	}
	x.Scope = outer
}
