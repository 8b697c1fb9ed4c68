package rust

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// pattern declares the names that n binds when it matches value, visible from an
// offset on. A capitalized name is taken for a constant or a variant.
func (x *extractor) pattern(n syntax.Node, value facts.ExprID, visible uint32) {
	switch n.Kind() {
	case "identifier":
		if isCapitalized(n.Bytes()) {
			x.Name(n, facts.AsValue, facts.Values)
		} else {
			x.bind(n, value, visible)
		}
	case "mut_pattern":
		x.pattern(n.LastChild(), value, visible)
	case "ref_pattern":
		x.pattern(n.LastChild(), x.Operator(borrowed, value), visible)
	case "reference_pattern":
		x.pattern(n.LastChild(), x.Operator(dereferred, value), visible)
	case "or_pattern", "captured_pattern":
		for part := range n.Parts() {
			x.pattern(part, value, visible)
		}
	case "tuple_pattern":
		if n.Part(1).Exists() || n.Has(",") {
			x.itemPatterns(n, x.Operator(unpacked, value), visible)
		} else {
			x.pattern(n.Part(0), value, visible)
		}
	case "tuple_struct_pattern":
		x.itemPatterns(n, x.Operator(unpacked, value, x.path(n.Child("type"), facts.AsValue, facts.Values)), visible)
	case "struct_pattern":
		x.fieldPatterns(n, value, visible)
	case "slice_pattern":
		for part := range n.Parts() {
			if part.Kind() == "captured_pattern" && part.Has("remaining_field_pattern") {
				x.pattern(part, value, visible)
			} else {
				x.pattern(part, x.Operator(element, value), visible)
			}
		}
	case "generic_pattern":
		x.path(n, facts.AsValue, facts.Values)
	case "macro_invocation":
		x.macro(n)
	default:
		x.expression(n)
	}
}

func (x *extractor) bind(name syntax.Node, value facts.ExprID, visible uint32) *facts.Draft {
	d := x.Declare(facts.Variable, name)
	d.Space, d.Value, d.Visible = facts.Values, value, visible
	return d
}

func (x *extractor) itemPatterns(n syntax.Node, tuple facts.ExprID, visible uint32) {
	position := 0
	for part := range n.Children() {
		switch kind := part.Kind(); {
		case kind == "remaining_field_pattern":
			tuple = 0
		case part.Field() == "type", part.IsExtra(), !part.IsNamed() && kind != "_":
		default:
			x.pattern(part, x.Nth(tuple, position), visible)
			position++
		}
	}
}

func (x *extractor) fieldPatterns(n syntax.Node, value facts.ExprID, visible uint32) {
	holder := x.Operator(narrowed, value, x.path(n.Child("type"), facts.AsType, facts.Types))
	for part := range n.Parts() {
		if part.Kind() != "field_pattern" {
			continue
		}
		name := part.Child("name")
		field := x.Operator(lent, x.field(holder, name, facts.AsValue), value)
		switch inner := part.Child("pattern"); {
		case inner.Exists():
			x.pattern(inner, field, visible)
		case part.Has("ref"):
			x.bind(name, x.Operator(borrowed, field), visible)
		default:
			x.bind(name, field, visible)
		}
	}
}

// field adds the use of a field. One that is known by its position is hidden.
func (x *extractor) field(holder facts.ExprID, name syntax.Node, role facts.Role) facts.ExprID {
	switch name.Kind() {
	case "metavariable":
		return 0
	case "integer_literal":
		role = facts.Hidden
	}
	return x.Member(holder, name, role, fields)
}
