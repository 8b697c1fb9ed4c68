package swift

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// binding is what a pattern is matched against, and how it treats names.
type binding struct {
	value    facts.ExprID
	declares bool   // a bare name is a new variable, as it is after "let"
	from     uint32 // where such variables come into scope
}

func (b binding) of(value facts.ExprID) binding {
	b.value = value
	return b
}

func (x *extractor) local(name syntax.Node, value facts.ExprID, from uint32) {
	if name.Exists() && !name.Is("_") && !name.Is("self") {
		d := x.bind(facts.Variable, name, facts.Values)
		d.Value, d.Visible = value, from
	}
}

func (x *extractor) pattern(n syntax.Node, b binding) {
	x.patternOf(slices.DeleteFunc(slices.Collect(n.Children()), syntax.Node.IsExtra), b)
}

// patternOf reads a pattern from its pieces, for which the grammar has no nodes.
func (x *extractor) patternOf(parts []syntax.Node, b binding) {
	if len(parts) == 0 {
		return
	}
	first, last := parts[0], len(parts)-1
	switch dot := slices.IndexFunc(parts, func(n syntax.Node) bool { return n.Kind() == "." }); {
	case first.Kind() == "case", first.Kind() == "value_binding_pattern":
		b.declares = first.Kind() != "case"
		x.patternOf(parts[1:], b)
	case parts[last].Kind() == "?":
		x.patternOf(parts[:last], b.of(x.Operator(unwrapped, b.value)))
	case first.Kind() == "is":
		x.typ(parts[last])
	case last > 1 && parts[last-1].Kind() == "as":
		x.patternOf(parts[:last-1], b.of(x.Instance(x.typ(parts[last]))))
	case dot >= 0 && dot < last:
		x.casePattern(parts, dot, b)
	case first.Kind() == "(":
		items := slices.DeleteFunc(slices.Clone(parts), func(n syntax.Node) bool { return n.Kind() != "pattern" })
		for i, item := range items {
			if len(items) == 1 {
				x.pattern(item, b)
			} else {
				x.pattern(item, b.of(x.Nth(b.value, i)))
			}
		}
	case first.Kind() == "pattern":
		x.pattern(first, b)
	case first.Kind() == "simple_identifier" && b.declares:
		x.local(first, b.value, b.from)
	default:
		binds := x.binds
		x.binds = b.declares
		x.Expect(x.expression(first), x.TypeOf(b.value))
		x.binds = binds
	}
}

// casePattern reads "Type.name(patterns)", of which only the dot and the name are needed.
func (x *extractor) casePattern(parts []syntax.Node, dot int, b binding) {
	owner := x.Operator(implicit, 0)
	if dot > 0 {
		owner = x.typ(parts[dot-1])
	}
	variant := x.member(owner, parts[dot+1], facts.AsValue, facts.Values)
	x.Expect(variant, x.TypeOf(b.value))
	var before []facts.ExprID
	for _, item := range parts[dot+2:] {
		switch item.Kind() {
		case "pattern":
			x.pattern(item, b.of(x.Operator(payload, variant, before...)))
			before = append(before, 0)
		case "simple_identifier":
			x.member(x.Operator(label, variant), item, facts.AsValue, labels)
		}
	}
}
