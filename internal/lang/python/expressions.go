package python

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

func (x *extractor) expressions(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		ids = append(ids, x.expression(n))
	}
	return ids
}

// isStarred reports whether n is unpacked. The grammar may put the star deep in n.
func isStarred(n syntax.Node) bool { return bytes.HasPrefix(n.Bytes(), []byte("*")) }

// unrefined reads n such that a name stands for itself, not for its value.
func (x *extractor) unrefined(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		return x.use(n, facts.AsValue)
	case "attribute":
		x.skipped(n)
		return x.Member(x.expression(n.FirstChild()), n.LastChild(), facts.AsValue, 0)
	case "list_splat":
		return x.unrefined(n.Part(0))
	}
	return x.expression(n)
}

func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier", "attribute":
		return x.flow.read(n, x.unrefined(n))
	case "none":
		return x.Literal(none)
	case "integer", "float", "true", "false":
		return x.Literal(plain)
	case "string", "concatenated_string":
		x.interpolations(n)
		return x.Literal(plain)
	case "call":
		call, _ := x.call(n)
		return call
	case "assignment":
		return x.assignment(n)
	case "augmented_assignment":
		x.augmented(n)
		return 0
	case "subscript":
		return x.subscript(n)
	case "not_operator", "boolean_operator", "comparison_operator":
		return x.condition(n).value
	case "binary_operator":
		x.skipped(n)
		return x.Operator(n.Child("operator").Kind(), x.expression(n.Child("left")), x.expression(n.Child("right")))
	case "parenthesized_expression", "unary_operator", "list_splat", "dictionary_splat", "parenthesized_list_splat":
		return x.Either(x.expressions(n)...)
	case "await":
		return x.Operator(awaited, x.Either(x.expressions(n)...))
	case "conditional_expression":
		return x.conditional(n)
	case "named_expression":
		return x.walrus(n)
	case "lambda":
		return x.lambda(n)
	case "yield":
		return x.yield(n)
	}
	return x.collection(n)
}

func (x *extractor) yield(n syntax.Node) facts.ExprID {
	value := x.Either(x.expressions(n)...)
	if n.Has("from") {
		value = x.Operator(element, value)
	}
	x.in.yields = append(x.in.yields, value)
	if n.Has("from") {
		return 0
	}
	return x.Operator(sent, x.Instance(x.in.owner.Type))
}

func (x *extractor) interpolations(n syntax.Node) {
	n.Walk(func(part syntax.Node) bool {
		if part.Field() == "expression" && part != n {
			x.expression(part)
			return false
		}
		return true
	})
}

func (x *extractor) augmented(n syntax.Node) {
	left, right := n.Child("left"), n.Child("right")
	x.skipped(n)
	x.expression(right)
	target := x.unrefined(left)
	if kind := left.Kind(); kind == "identifier" || kind == "attribute" {
		x.Expr(target).Role = facts.AsWrite
	}
	x.nameList(left, right)
}

func (x *extractor) conditional(n syntax.Node) facts.ExprID {
	if n.Part(3).Exists() {
		return x.Either(x.expressions(n)...)
	}
	var yes, no facts.ExprID
	t := x.condition(n.Part(1))
	x.assuming(t.yes, func() { yes = x.expression(n.Part(0)) })
	x.assuming(t.no, func() { no = x.expression(n.Part(2)) })
	return x.Either(yes, no)
}

// walrus binds a name in the scope around any comprehensions.
func (x *extractor) walrus(n syntax.Node) facts.ExprID {
	value, inner, id := x.expression(n.Child("value")), x.in, x.Scope
	for x.in.kind == comprehensionScope {
		x.in = x.in.parent
		x.Scope = x.in.id
	}
	x.bind(n.Child("name"), binding{value: value})
	x.in, x.Scope = inner, id
	return value
}

// call reads a call, and returns it and its arguments.
func (x *extractor) call(n syntax.Node) (facts.ExprID, []facts.ExprID) {
	function, list := n.Child("function"), n.Child("arguments")
	x.skipped(n)
	var callee facts.ExprID
	if object := function.Child("object"); isClassName(lastName(object).Bytes()) && x.classOf(list.Part(0)) != nil {
		// Base.method(self) runs that very method, as a call through super does.
		callee = x.Member(x.Operator(lang.Super, x.expression(object)), function.LastChild(), facts.AsValue, 0)
	} else {
		callee = x.unrefined(function)
		if object.Is("__all__") {
			x.nameList(object, list)
		}
	}
	var args []facts.ExprID
	if list.Kind() == "generator_expression" {
		args = append(args, x.expression(list))
	} else {
		takesType := lastName(function).Is("cast")
		for argument := range list.Parts() {
			args = append(args, x.argument(argument, takesType && len(args) == 0))
		}
	}
	call := x.Call(callee, args...)
	x.reflection(function, list, args)
	switch {
	case function.Is("super"):
		return x.superCall(args), args
	case lastName(function).Is("__new__") && len(args) > 0:
		return x.Instance(args[0]), args
	}
	return call, args
}

func (x *extractor) argument(n syntax.Node, isType bool) facts.ExprID {
	switch {
	case n.Kind() == "keyword_argument" && n.FirstChild().End() > n.Start():
		x.skipped(n)
		return x.Keyword(n.FirstChild(), x.expression(n.Child("value")))
	case isStarred(n):
		return x.Operator(lang.Spread, x.expression(n))
	case isType && n.Kind() == "string":
		return x.annotation(n)
	}
	return x.expression(n)
}

func isClassName(name []byte) bool {
	first, _ := utf8.DecodeRune(bytes.TrimLeft(name, "_"))
	return unicode.IsUpper(first)
}

func (x *extractor) subscript(n syntax.Node) facts.ExprID {
	if isTypingForm(n) {
		return x.annotation(n)
	}
	x.skipped(n)
	object, index := x.expression(n.FirstChild()), n.Child("subscript")
	x.noteGlobal(n.FirstChild(), index)
	var args []facts.ExprID
	for part := range n.ChildrenIn("subscript") {
		args = append(args, x.expression(part))
	}
	switch {
	case len(args) == 1 && index.Kind() == "slice":
		return x.Operator(slice, object)
	case len(args) == 1 && (index.Kind() == "integer" && len(index.Bytes()) == 1 || index.Is("-1")):
		return x.Operator(subscript+index.Text(), object)
	case isSpecialisation(n):
		return x.Apply(object, args...)
	}
	return x.Operator(subscript, object, args...)
}

// isSpecialisation reports whether a subscript is written as a generic class is,
// or is called with what looks like a type between its brackets.
func isSpecialisation(n syntax.Node) bool {
	generic, argument := lastName(n.FirstChild()).Text(), lastName(genericOf(n.Child("subscript"))).Text()
	isType := isClassName([]byte(argument)) || slices.Contains([]string{"bool", "bytes", "dict", "float", "int", "list", "set", "str", "tuple"}, argument)
	return !isConstantName(generic) && (isClassName([]byte(generic)) || n.Field() == "function" && isType)
}

// superCall reads "super()" or "super(C, self)".
func (x *extractor) superCall(args []facts.ExprID) facts.ExprID {
	var self facts.ExprID
	if class := x.class(); class != nil {
		self = x.Self(class.owner)
	}
	if len(args) > 0 {
		return x.Operator(lang.Super, args[0], self)
	}
	return x.Operator(lang.Super, self, self)
}
