package kotlin

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

// typ reads a type, whose own name has the given role. Whether it admits null is left out.
func (x *extractor) typ(n syntax.Node, role facts.Role) facts.ExprID {
	if role != facts.Hidden {
		x.statements(n.ChildOfKind("type_modifiers"))
	}
	switch n.Kind() {
	case "user_type":
		return x.userType(n, role, facts.Types)
	case "nullable_type", "parenthesized_type", "non_nullable_type":
		var first facts.ExprID
		for part := range n.Parts() {
			if typ := x.typ(part, role); first == 0 {
				first = typ
			}
		}
		return first
	case "function_type":
		return x.functionType(n, role)
	case "type_projection":
		if n.Is("*") {
			return x.Shape(nominal.Intersection, 0)
		}
		if n.Has("*") {
			return x.typeAt(n.Start(), role) // see [markTypeArguments]
		}
		return x.typ(n.LastChild(), role)
	case "ERROR":
		x.statements(n)
	}
	return 0
}

// partRole returns that of the other names in a type whose own has the given role.
func partRole(role facts.Role) facts.Role {
	if role == facts.AsBase {
		return facts.AsType
	}
	return role
}

func (x *extractor) userType(n syntax.Node, role facts.Role, space facts.Space) (typ facts.ExprID) {
	for part := range n.Parts() {
		partsRole, partsSpace := partRole(role), space|facts.Modules
		if space != facts.Types {
			partsSpace = ambiguous
		}
		if next := nextPart(part); !next.Exists() || next.Kind() == "type_arguments" && !nextPart(next).Exists() {
			partsRole, partsSpace = role, space
		}
		switch {
		case part.Kind() == "type_arguments":
			typ = x.applied(typ, part, partRole(role))
		case part.Kind() != "identifier":
		case typ == 0:
			typ = x.name(part, partsRole, partsSpace)
		default:
			typ = x.member(typ, part, partsRole, partsSpace)
		}
	}
	return typ
}

func (x *extractor) applied(generic facts.ExprID, list syntax.Node, role facts.Role) facts.ExprID {
	var arguments []facts.ExprID
	for argument := range list.Parts() {
		arguments = append(arguments, x.typ(argument, role))
	}
	if arguments == nil {
		return generic
	}
	return x.Apply(generic, arguments...)
}

// typeAt reads from the source the dotted name of a type, if one starts at an offset.
func (x *extractor) typeAt(at uint32, role facts.Role) (typ facts.ExprID) {
	names := bytes.Split(word(x.Source()[at:], "."), []byte("."))
	for i, name := range names {
		space := facts.Types
		if i < len(names)-1 {
			space |= facts.Modules
		}
		switch {
		case len(name) == 0 || string(name) == "_":
			return typ
		case i == 0:
			typ = x.NameAt(string(name), at, role, space)
		default:
			typ = x.MemberAt(typ, string(name), at, role, space)
		}
		at += uint32(len(name)) + 1
	}
	return typ
}

// functionType declares a function without a name. Its mark is the type of its receiver.
func (x *extractor) functionType(n syntax.Node, role facts.Role) facts.ExprID {
	d, role := x.DeclareAs(facts.Function, "", facts.Span{}), partRole(role)
	x.Enter(d, facts.Block)
	if receiver := receiverType(n); receiver.Exists() {
		d.Marks = []facts.ExprID{x.typ(receiver, role)}
	}
	for parameter := range n.ChildOfKind("function_type_parameters").Parts() {
		if parameter.Kind() == "parameter" {
			parameter = declaredType(parameter)
		}
		typ := x.typ(parameter, role)
		x.DeclareAs(facts.Parameter, "", facts.Span{}).Type = typ
	}
	d.Type = x.typ(n.LastChild(), role)
	x.Pop()
	return x.TypeOf(x.Refer(d))
}
