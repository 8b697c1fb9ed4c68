package cfamily

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// declarator is one declared name with the type operators around it.
type declarator struct {
	node   syntax.Node
	name   syntax.Node   // with its qualifiers; none if it is abstract
	layers []syntax.Node // pointers, arrays and functions, outermost first
	value  syntax.Node
}

func readDeclarator(n syntax.Node) declarator {
	d := declarator{node: n}
	for n.Exists() {
		inner := n.Child("declarator")
		switch strings.TrimPrefix(n.Kind(), "abstract_") {
		case "init_declarator":
			d.value = n.Child("value")
		case "pointer_declarator", "pointer_type_declarator", "array_declarator", "function_declarator":
			d.layers = append(d.layers, n)
		case "reference_declarator", "parenthesized_declarator", "attributed_declarator", "variadic_declarator":
			for part := range n.Parts() {
				if kind := part.Kind(); kind != "ms_call_modifier" && kind != "attribute_declaration" {
					inner = part
				}
			}
		default:
			switch last := lastName(n); last.Kind() {
			case "pointer_type_declarator": // a pointer to a member
				inner = last
			case "operator_cast":
				d.name = n
				d.layers = append(d.layers, readDeclarator(last.Child("declarator")).layers...)
			default:
				d.name = n
			}
		}
		if n = inner; d.name.Exists() {
			break
		}
	}
	return d
}

// lastName returns a name without its qualifiers.
func lastName(n syntax.Node) syntax.Node {
	for n.Kind() == "qualified_identifier" {
		n = n.LastChild()
	}
	return n
}

// plainName returns a name without its qualifiers and template arguments.
func plainName(n syntax.Node) syntax.Node {
	if n = lastName(n); n.Child("arguments").Exists() {
		return n.Child("name")
	}
	return n
}

// function returns the layer that makes d a function, or none.
func (d declarator) function() syntax.Node {
	if len(d.layers) > 0 && strings.HasSuffix(d.layers[len(d.layers)-1].Kind(), "function_declarator") {
		return d.layers[len(d.layers)-1]
	}
	return syntax.Node{}
}

func (d declarator) isReference() bool {
	return d.node.Kind() == "reference_declarator" || d.node.Child("declarator").Kind() == "reference_declarator"
}

// derive returns the type that layers make of base, which is 0 for "auto".
func (x *extractor) derive(base facts.ExprID, layers []syntax.Node) facts.ExprID {
	for _, layer := range layers {
		if strings.HasSuffix(layer.Kind(), "function_declarator") {
			d := x.DeclareAs(facts.Function, "", facts.Span{})
			d.Type = base
			x.Enter(d, facts.Block)
			x.parameters(layer.Child("parameters"))
			x.Pop()
			base = x.TypeOf(x.Refer(d))
			continue
		}
		if x.expression(layer.Child("size")); base != 0 {
			base = x.Shape(pointer, base)
		}
	}
	return base
}

// specifiers are the keywords of a declaration.
type specifiers struct{ static, extern, constant, constexpr, mutable, virtual bool }

func specifiersOf(n syntax.Node) (s specifiers) {
	for c := range n.Children() {
		switch c.Kind() {
		case "storage_class_specifier":
			s.static, s.extern = s.static || c.Is("static"), s.extern || c.Is("extern")
		case "type_qualifier":
			s.constant = s.constant || c.Is("const")
			s.constexpr = s.constexpr || c.Is("constexpr")
			s.mutable = s.mutable || c.Is("mutable")
		case "virtual":
			s.virtual = true
		}
	}
	return s
}

func (x *extractor) parameters(list syntax.Node) {
	for n := range list.Children() {
		switch n.Kind() {
		case "...", "variadic_parameter":
			x.DeclareAs(facts.Parameter, "", facts.Span{}).Flags |= facts.Variadic
		case "identifier": // of an old-style definition
			x.declare(facts.Parameter, n.Text(), facts.SpanOf(n), facts.Values)
		case "parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration":
			if !n.Is("void") {
				x.parameter(facts.Parameter, n)
			}
		case "ERROR", "compound_statement":
			x.statement(n)
		}
	}
}

func (x *extractor) parameter(kind facts.Kind, n syntax.Node) *facts.Draft {
	declarator := readDeclarator(n.Child("declarator"))
	typ := x.derive(x.typeSpecifier(n.Child("type")), declarator.layers)
	x.strays(n)
	d := x.declare(kind, declarator.name.Text(), facts.SpanOf(declarator.name), facts.Values)
	d.Type = typ
	if specifiersOf(n).constant {
		d.Flags |= readOnly
	}
	switch n.Kind() {
	case "optional_parameter_declaration":
		d.Flags |= facts.Optional
		x.expression(n.Child("default_value"))
	case "variadic_parameter_declaration":
		d.Flags |= facts.Variadic
	}
	return d
}

// strays reads what the parser skipped among the children of n.
func (x *extractor) strays(n syntax.Node) {
	if !n.HasError() {
		return
	}
	for c := range n.Children() {
		if c.IsError() {
			x.salvage(c)
		}
	}
}

// overload returns the types of a function's parameters and its qualifiers, as
// in "(const Slice&,int)const". A prototype and its definition give the same.
func (x *extractor) overload(function syntax.Node) string {
	var types []string
	for n := range function.Child("parameters").Children() {
		if n.Kind() == "..." || strings.HasSuffix(n.Kind(), "parameter_declaration") && !n.Is("void") {
			types = append(types, parameterType(n))
		}
	}
	text := "(" + strings.Join(types, ",") + ")"
	for c := range function.Children() {
		if c.Kind() == "type_qualifier" || c.Kind() == "ref_qualifier" {
			text += c.Text()
		}
	}
	return text
}

func parameterType(n syntax.Node) string {
	declarator := n.Child("declarator")
	name, end := readDeclarator(declarator).name, n.End()
	if equals := n.ChildOfKind("="); equals.Exists() {
		end = equals.Start()
	}
	words := leaves(n, func(part syntax.Node) bool {
		return part != name && part.Start() < end && part.Kind() != "attribute_declaration"
	})
	words = slices.DeleteFunc(words, func(word string) bool { return word == "struct" || word == "typename" || word == "register" })
	// A const that applies to the parameter itself is no part of the function's type.
	indirect := slices.ContainsFunc(words, func(word string) bool { return word == "*" || word == "&" || word == "&&" || word == "[" })
	if last := len(words) - 1; last > 0 && words[last] == "const" {
		words = words[:last]
	} else if last > 0 && !indirect && words[0] == "const" {
		words = words[1:]
	}
	return joinWords(words)
}

// leaves returns the text of the tokens under n, less comments and what keep refuses.
func leaves(n syntax.Node, keep func(syntax.Node) bool) (words []string) {
	n.Walk(func(part syntax.Node) bool {
		if part.Kind() == "comment" || !keep(part) {
			return false
		}
		if !part.FirstChild().Exists() && part.Start() < part.End() {
			words = append(words, part.Text())
		}
		return true
	})
	return words
}

func compact(n syntax.Node) string { return joinWords(leaves(n, syntax.Node.Exists)) }

// joinWords joins tokens with a space only where two words meet.
func joinWords(words []string) string {
	var text strings.Builder
	for i, word := range words {
		if i > 0 && inWord(word[0]) && inWord(words[i-1][len(words[i-1])-1]) {
			text.WriteByte(' ')
		}
		text.WriteString(word)
	}
	return text.String()
}
