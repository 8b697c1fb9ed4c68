package javascript

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

func unparenthesized(n syntax.Node) syntax.Node {
	for n.Kind() == "parenthesized_expression" && !n.Part(1).Exists() {
		n = n.Part(0)
	}
	return n
}

// expression reads a value.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "statement_identifier", "jsx_text", "string_fragment", "escape_sequence":
		return 0
	case "identifier", "this", "member_expression":
		return x.narrowedValue(n, x.callee(n))
	case "type_identifier":
		return x.Name(n, facts.AsType, facts.Types)
	case "property_identifier", "private_property_identifier": // alone only where the code around it did not parse
		return x.Member(0, n, facts.AsValue, facts.Values)
	case "super":
		return x.Operator(lang.Super, x.frame.this)
	case "call_expression", "new_expression":
		return x.call(n)
	case "subscript_expression":
		return x.subscript(n, facts.AsValue)
	case "arrow_function", "function_expression", "generator_function":
		return x.functionValue(n)
	case "class":
		return x.classValue(n)
	case "object":
		return x.object(n, true)
	case "array":
		return x.array(n)
	case "jsx_element", "jsx_self_closing_element":
		return x.element(n)
	case "string", "number", "true", "false", "null", "undefined", "regex", "meta_property":
		return x.literal(n)
	}
	return x.operation(n)
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "parenthesized_expression", "sequence_expression", "non_null_expression", "jsx_expression":
		return x.enclosed(n)
	case "binary_expression", "unary_expression":
		return x.condition(n).value
	case "ternary_expression":
		return x.ternary(n)
	case "assignment_expression", "augmented_assignment_expression":
		return x.assignment(n)
	case "update_expression":
		x.target(n.Child("argument"))
		return x.Literal(numberType)
	case "await_expression":
		return x.Operator(awaitOf, x.expression(n.Part(0)))
	case "yield_expression":
		return x.yield(n)
	case "spread_element":
		return x.Operator(lang.Spread, x.expression(n.Part(0)))
	case "as_expression", "satisfies_expression":
		return x.asOrSatisfies(n)
	case "type_assertion":
		return x.typeAssertion(n)
	case "instantiation_expression":
		return x.applied(x.expression(n.Part(0)), n.Child("type_arguments"))
	case "template_string":
		x.statements(n)
		return x.Literal(stringType)
	case "decorator":
		if decorator := n.Part(0); isPath(decorator) {
			return x.Call(x.callee(decorator))
		}
	case "method_definition": // outside a class only where the code around it did not parse
		x.Push(facts.Members)
		x.method(n, receiver{})
		x.Pop()
		return 0
	case "type_annotation", "type_arguments":
		x.annotations(n)
		return 0
	}
	x.statements(n)
	return 0
}

func (x *extractor) enclosed(n syntax.Node) facts.ExprID {
	var last facts.ExprID
	for part := range n.Parts() {
		last = x.expression(part)
	}
	if cast := x.cast(n); cast != 0 {
		x.expect(last, cast)
		return x.Instance(cast)
	}
	return last
}

func (x *extractor) ternary(n syntax.Node) facts.ExprID {
	t := x.condition(n.Child("condition"))
	var consequence, alternative facts.ExprID
	x.assuming(t.ifTrue, func() { consequence = x.expression(n.Child("consequence")) })
	x.assuming(t.ifFalse, func() { alternative = x.expression(n.Child("alternative")) })
	return x.Either(consequence, alternative)
}

func (x *extractor) yield(n syntax.Node) facts.ExprID {
	value := x.expression(n.Part(0))
	if n.Has("*") {
		value = x.Operator(elementOf, value)
	}
	x.frame.yields = append(x.frame.yields, value)
	return 0
}

func (x *extractor) asOrSatisfies(n syntax.Node) facts.ExprID {
	value, typ := x.expression(n.Part(0)), x.unlisted(n.Part(1))
	if x.expect(value, typ); typ == 0 || n.Kind() == "satisfies_expression" {
		return value
	}
	return x.Instance(typ)
}

func (x *extractor) typeAssertion(n syntax.Node) facts.ExprID {
	value, typ := x.expression(n.Part(1)), n.Part(0).Part(0)
	if typ.Is("const") {
		return value
	}
	wanted := x.unlisted(typ)
	x.expect(value, wanted)
	return x.Instance(wanted)
}

// unlisted reads a type whose members the outline leaves out.
func (x *extractor) unlisted(n syntax.Node) facts.ExprID {
	named := x.named
	x.named = false
	typ := x.annotation(n)
	x.named = named
	return typ
}

// maxLiteral is the longest string that has a type of its own, if it is one word.
const maxLiteral = 40

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "string":
		text := content(n).Bytes()
		if len(text) == 0 || len(text) > maxLiteral || bytes.IndexByte(text, ' ') >= 0 {
			return x.Literal(stringType)
		}
		return x.Literal(stringLiteral + string(text))
	case "number":
		if len(n.Bytes()) > 2 {
			return x.Literal(numberType)
		}
		return x.Literal(numberLiteral + n.Text())
	case "true":
		return x.Literal(trueLiteral)
	case "false":
		return x.Literal(falseLiteral)
	case "null", "undefined":
		return x.Literal(nullType)
	}
	if n.Is("import.meta") {
		return x.Instance(x.NameAt("ImportMeta", n.Start(), facts.Hidden, facts.Types))
	}
	if n.Kind() == "meta_property" {
		return 0
	}
	return x.Literal(fromHost)
}

// callee reads a value whose own name is wanted, whatever it is narrowed to.
func (x *extractor) callee(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		return x.valueName(n, facts.AsValue)
	case "this":
		return x.frame.this
	case "non_null_expression":
		return x.callee(n.Part(0))
	case "member_expression":
		return x.Member(x.receiverOf(n), n.Child("property"), facts.AsValue, facts.Values)
	}
	return x.expression(n)
}

// receiverOf reads the object of a member expression.
func (x *extractor) receiverOf(n syntax.Node) facts.ExprID {
	object := n.Child("object")
	if x.isExports(object) {
		return x.ownModule()
	}
	return x.expression(object)
}

func (x *extractor) subscript(n syntax.Node, role facts.Role) facts.ExprID {
	object, index := x.receiverOf(n), n.Child("index")
	if index.Kind() == "string" && content(index).Exists() {
		return x.keyed(object, index, role)
	}
	x.noteLookup(object, index)
	return x.Operator(subscript, object, x.expression(index))
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	function := n.Child("function")
	var callee facts.ExprID
	switch {
	case n.Kind() == "new_expression":
		callee = x.callee(n.Child("constructor"))
	case function.Kind() == "import":
		return x.Literal(promiseType, x.importedModule(n))
	case function.Kind() == "super":
		callee = x.valueName(function, facts.AsValue)
	case function.Kind() == "await_expression": // the grammar reads "await f<T>()" as "(await f)<T>()"
		return x.Operator(awaitOf, x.invoke(n, x.callee(function.Part(0))))
	case x.isRequire(n):
		return x.requiredModule(n)
	default:
		callee = x.callee(function)
	}
	return x.invoke(n, callee)
}

// invoke reads the arguments of the call or construction n.
func (x *extractor) invoke(n syntax.Node, callee facts.ExprID) facts.ExprID {
	named := x.named
	x.named = false
	callee = x.applied(callee, n.Child("type_arguments"))
	x.named = named
	var args []facts.ExprID
	list := n.Child("arguments")
	if list.Kind() == "template_string" {
		args = append(args, x.Literal(fromHost))
	}
	for argument := range list.Parts() {
		switch {
		case argument.Kind() == "template_substitution":
			argument = argument.Part(0)
		case list.Kind() == "template_string":
			continue
		case len(args) > 0 && isFunction(argument):
			if test := x.testBlock(n, argument); test != nil {
				args = append(args, x.Refer(test))
				continue
			}
		}
		args = append(args, x.expression(argument))
	}
	if x.firstArgument = 0; len(args) > 0 {
		x.firstArgument = args[0]
	}
	if n.Kind() == "new_expression" {
		return x.New(callee, args...)
	}
	return x.Call(callee, args...)
}

// takesContext reports whether the type that is wanted of a value bears on it.
func (x *extractor) takesContext(value facts.ExprID) bool {
	switch e := x.Expr(value); e.Op {
	case facts.OpDecl, facts.OpEither, facts.OpCall, facts.OpNew:
		return true
	case facts.OpOperator:
		return x.NameOf(value) == listOf
	}
	return false
}

func (x *extractor) expect(value, typ facts.ExprID) {
	if x.takesContext(value) {
		x.Expect(value, typ)
	}
}

// maxItems is how many items of an array literal tell its type.
const maxItems = 16

func (x *extractor) array(n syntax.Node) facts.ExprID {
	var items []facts.ExprID
	for item := range n.Parts() {
		items = append(items, x.expression(item))
	}
	telling := items
	if len(items) > maxItems {
		telling = []facts.ExprID{x.Operator(lang.Spread, x.Operator(listOf, 0, items[:min(len(items), 4*maxItems)]...))}
		if len(items) > 4*maxItems {
			telling = append(telling, 0)
		}
	}
	list := x.Operator(listOf, 0, telling...)
	var wanted facts.ExprID
	for i, item := range items {
		if x.takesContext(item) {
			if wanted == 0 || i <= maxItems {
				wanted = x.Operator(wantedItem, x.Expected(list), x.position(min(i, maxItems)))
			}
			x.Expect(item, wanted)
		}
	}
	return list
}
