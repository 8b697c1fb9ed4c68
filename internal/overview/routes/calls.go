package routes

import (
	"slices"
	"strings"

	"tenon/internal/syntax"
)

// call is a call or an annotation, in terms that the grammars share.
type call struct {
	syntax.Node
	receiver, name syntax.Node
	args           []syntax.Node
	keywords       map[string]syntax.Node
}

func asCall(n syntax.Node) (c call, ok bool) {
	c.Node = n
	switch n.Kind() {
	case "call", "call_expression":
		if c.name = n.Child("function"); c.name.Part(1).Exists() {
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

// computed stands in a path for a part that is not written out.
const computed = "…"

// literal returns the text of a string, with computed for what is put into it.
func literal(n syntax.Node) (text string, ok bool) {
	if kind := n.Kind(); kind != "string" && kind != "template_string" && !strings.HasSuffix(kind, "string_literal") {
		return "", false
	}
	for part := range n.Parts() {
		switch part.Kind() {
		case "string_start", "string_end":
		case "interpolation", "template_substitution":
			text += computed
		default:
			text += part.Text()
		}
	}
	return text, true
}

// pathOf returns the path that an argument gives; none gives the empty one.
func pathOf(n syntax.Node) string {
	if text, ok := literal(n); ok || !n.Exists() {
		return text
	}
	if n.Child("operator").Is("+") {
		return pathOf(n.Child("left")) + pathOf(n.Child("right"))
	}
	return computed
}

// items returns the entries of a list literal, or else n alone.
func items(n syntax.Node) []syntax.Node {
	if slices.Contains([]string{"list", "tuple", "set", "array", "element_value_array_initializer"}, n.Kind()) {
		return slices.Collect(n.Parts())
	}
	return []syntax.Node{n}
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

// assignee returns the name that the value n is assigned to, if any.
func assignee(n syntax.Node) syntax.Node {
	if n.Parent().Kind() == "expression_list" && !n.Parent().Part(1).Exists() {
		n = n.Parent()
	}
	if n.Field() == "right" || n.Field() == "value" {
		for _, field := range [...]string{"left", "name", "pattern"} {
			if name := lastName(n.Parent().Child(field)); name.Exists() && n.Parent().Kind() != "keyword_argument" {
				return name
			}
		}
	}
	return syntax.Node{}
}
