package python

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// maxItems is the length up to which a tuple's items keep their places.
const maxItems = 16

func (x *extractor) collection(n syntax.Node) facts.ExprID {
	switch kind := n.Kind(); kind {
	case "list", "set":
		items, _ := x.items(n)
		return x.Literal(kind, x.contents(n, items))
	case "tuple", "expression_list", "pattern_list":
		items, unpacks := x.items(n)
		if unpacks || len(items) == 0 || len(items) > maxItems {
			return x.Literal(lang.Rest, x.contents(n, items))
		}
		return x.Literal(lang.Tuple, items...)
	case "dictionary":
		return x.dictionary(n)
	case "list_comprehension":
		return x.comprehension(n, "list")
	case "set_comprehension":
		return x.comprehension(n, "set")
	case "dictionary_comprehension":
		return x.comprehension(n, "dict")
	case "generator_expression":
		return x.comprehension(n, "Generator")
	}
	x.statements(n)
	return 0
}

// contents returns what the collection n holds. An empty one may be filled with
// anything later, unless it only stands in for another, as in "items or []".
func (x *extractor) contents(n syntax.Node, items []facts.ExprID) facts.ExprID {
	parent := n.Parent()
	isFallback := parent.Kind() == "boolean_operator" || parent.Kind() == "conditional_expression" || parent.Kind() == "return_statement" ||
		parent.Kind() == "argument_list" && lastName(parent.Previous()).Is("get")
	if len(items) == 0 && isFallback {
		return x.Literal(none)
	}
	return x.Either(items...)
}

func (x *extractor) items(n syntax.Node) (items []facts.ExprID, unpacks bool) {
	for part := range n.Parts() {
		item := x.expression(part)
		if isStarred(part) {
			item, unpacks = x.Operator(element, item), true
		}
		items = append(items, item)
	}
	return items, unpacks
}

func (x *extractor) dictionary(n syntax.Node) facts.ExprID {
	var keys, values []facts.ExprID
	for part := range n.Parts() {
		if part.Kind() == "pair" {
			x.skipped(part)
			keys, values = append(keys, x.expression(part.Child("key"))), append(values, x.expression(part.Child("value")))
		} else {
			mapping := x.expression(part)
			keys, values = append(keys, x.Operator(keyOf, mapping)), append(values, x.Operator(valueOf, mapping))
		}
	}
	return x.Literal("dict", x.contents(n, keys), x.contents(n, values))
}

func (x *extractor) comprehension(n syntax.Node, class string) facts.ExprID {
	// Only the first iterable belongs to the scope outside.
	first := n.ChildOfKind("for_in_clause")
	iterable := x.iterable(first)
	start := x.flow.here()
	x.Push(facts.FunctionBody)
	x.open(comprehensionScope)
	x.skipped(n)
	for clause := range n.Parts() {
		switch clause.Kind() {
		case "for_in_clause":
			if clause != first {
				iterable = x.iterable(clause)
			}
			x.bind(clause.Child("left"), binding{value: x.Operator(element, iterable)})
		case "if_clause":
			x.flow.assume(x.condition(clause.Part(0)).yes)
		}
	}
	var parts []facts.ExprID
	if body := n.Child("body"); body.Kind() == "pair" {
		parts = x.expressions(body)
	} else {
		parts = append(parts, x.expression(body))
	}
	own := x.in.names
	x.close()
	x.Pop()
	x.flow.rewind(start)
	outlast := slices.DeleteFunc(x.flow.history[start.history:], func(f fact) bool { return own[f.name] != nil })
	x.flow.history = x.flow.history[:start.history+len(outlast)]
	x.widen(start)
	return x.Literal(class, parts...)
}

func (x *extractor) iterable(clause syntax.Node) facts.ExprID {
	var options []facts.ExprID
	for n := range clause.ChildrenIn("right") {
		options = append(options, x.expression(n))
	}
	return x.Either(options...)
}
