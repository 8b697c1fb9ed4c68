package python

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// pattern reads a pattern of a case that is matched against value, and returns
// what value is known to be if it matches.
func (x *extractor) pattern(n syntax.Node, value facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "dotted_name":
		if n.Part(1).Exists() {
			x.dotted(n, facts.AsValue)
		} else {
			x.bind(n.Part(0), binding{value: value})
		}
	case "identifier":
		x.bind(n, binding{value: value})
	case "case_pattern", "as_pattern":
		for part := range n.Parts() {
			value = x.pattern(part, value)
		}
	case "union_pattern":
		var options []facts.ExprID
		for part := range n.Parts() {
			options = append(options, x.pattern(part, value))
		}
		return x.Either(options...)
	case "class_pattern":
		value = x.Operator(narrowed, value, x.Operator(instances, x.dotted(n.Part(0), facts.AsType)))
		for part := n.Part(0).Next(); part.Exists(); part = part.Next() {
			x.attributePattern(part, value)
		}
	default:
		for part := range n.Parts() {
			x.pattern(part, 0)
		}
	}
	return value
}

// attributePattern reads what stands between the brackets of a class pattern.
func (x *extractor) attributePattern(n syntax.Node, object facts.ExprID) facts.ExprID {
	switch inner := n.Part(0); {
	case n.Kind() == "keyword_pattern":
		return x.pattern(n.Part(1), x.Member(object, inner, facts.AsValue, 0))
	case n.Kind() == "case_pattern":
		return x.attributePattern(inner, object)
	case n.Kind() == "as_pattern":
		return x.pattern(n.Part(1), x.attributePattern(inner, object))
	}
	return x.pattern(n, 0)
}

func (x *extractor) dotted(n syntax.Node, role facts.Role) (id facts.ExprID) {
	for part := range n.Parts() {
		if id == 0 {
			id = x.use(part, facts.AsValue)
		} else {
			id = x.Member(id, part, facts.AsValue, 0)
		}
	}
	x.Expr(id).Role = role
	return id
}
