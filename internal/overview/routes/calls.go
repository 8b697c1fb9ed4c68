package routes

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/syntax"
)

// call is a call or an annotation, in terms that the grammars share.
type call struct {
	syntax.Node
	callee, receiver, name syntax.Node
	args                   []syntax.Node
	keywords               map[string]syntax.Node
}

func asCall(n syntax.Node) (c call, ok bool) {
	c.Node = n
	switch n.Kind() {
	case "call", "call_expression", "new_expression":
		if c.callee = cmp.Or(n.Child("function"), n.Child("constructor")); c.callee.Kind() == "generic_function" {
			c.callee = c.callee.Part(0)
		}
		if c.name = c.callee; isSelection(c.name) {
			c.receiver, c.name = c.name.Part(0), c.name.LastChild()
		}
	case "method_invocation":
		c.receiver, c.name = n.Child("object"), n.Child("name")
	case "annotation", "marker_annotation":
		c.name = lastName(n.Child("name"))
	default:
		return c, false
	}
	for arg := range n.Child("arguments").Parts() {
		if kind := arg.Kind(); kind != "keyword_argument" && kind != "element_value_pair" {
			c.args = append(c.args, arg)
		} else if c.keywords == nil {
			c.keywords = map[string]syntax.Node{arg.Part(0).Text(): arg.Part(1)}
		} else {
			c.keywords[arg.Part(0).Text()] = arg.Part(1)
		}
	}
	return c, true
}

// arg returns the argument at a position, or else under one of some keywords.
func (c call) arg(i int, keywords ...string) syntax.Node {
	if i >= 0 && i < len(c.args) {
		return c.args[i]
	}
	for _, keyword := range keywords {
		if value, ok := c.keywords[keyword]; ok {
			return value
		}
	}
	return syntax.Node{}
}

// lastName returns the name that ends a name or a selection, and else no node.
func lastName(n syntax.Node) syntax.Node {
	for n.Part(0).Exists() {
		n = n.LastChild()
	}
	if !strings.HasSuffix(n.Kind(), "identifier") {
		return syntax.Node{}
	}
	return n
}

func isFunctionLiteral(n syntax.Node) bool {
	return slices.Contains([]string{"func_literal", "arrow_function", "function_expression", "lambda", "closure_expression"}, n.Kind())
}

func isFunction(n syntax.Node) bool {
	switch n.Kind() {
	case "function_declaration", "method_declaration", "function_definition", "method_definition", "function_item":
		return true
	}
	return isFunctionLiteral(n)
}

func isSelection(n syntax.Node) bool {
	switch n.Kind() {
	case "attribute", "member_expression", "selector_expression", "field_expression", "scoped_identifier", "field_access":
		return true
	}
	return false
}

func isList(n syntax.Node) bool {
	return slices.Contains([]string{"list", "tuple", "set", "array", "element_value_array_initializer"}, n.Kind())
}

// items returns the entries of a list literal, or else n alone. An empty list gives one that does not exist.
func items(n syntax.Node) (all []syntax.Node) {
	switch {
	case n.Kind() == "composite_literal":
		for element := range n.Child("body").Parts() {
			all = append(all, element.Part(0))
		}
	case isList(n):
		all = slices.Collect(n.Parts())
	default:
		return []syntax.Node{n}
	}
	if all == nil {
		return []syntax.Node{{}}
	}
	return all
}

// methodOf returns the HTTP method that "post", http.MethodPost or RequestMethod.POST names, or "".
func methodOf(n syntax.Node) string {
	text, ok := literal(n)
	if !ok {
		text = strings.TrimPrefix(lastName(n).Text(), "Method")
	}
	if text = strings.ToUpper(text); !slices.Contains(methods, text) {
		return ""
	}
	return text
}
