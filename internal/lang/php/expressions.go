package php

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// parts reads the children of n, comments included, and returns the last one's value.
func (x *extractor) parts(n syntax.Node) (last facts.ExprID) {
	for part := range n.Children() {
		if part.Kind() == "comment" {
			x.comment(part)
		} else if part.IsNamed() {
			last = x.expression(part)
		}
	}
	return last
}

// statement reads n if it is a statement that binds names, and reports whether it is.
func (x *extractor) statement(n syntax.Node) bool {
	switch n.Kind() {
	case "foreach_statement":
		x.foreach(n)
	case "catch_clause":
		x.assign(n.Child("name"), x.Instance(x.typ(n.Child("type"))))
		x.parts(n.Child("body"))
	case "global_declaration":
		x.globalDeclaration(n)
	case "static_variable_declaration":
		x.assign(n.Child("name"), x.expression(n.Child("value")))
	case "expression_statement":
		x.parts(n)
		x.frame.stated = nil
	case "goto_statement", "named_label_statement", "namespace_name":
	default:
		return x.declaration(n)
	}
	return true
}

// expression reads any node, and returns what is known of its value.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "variable_name":
		return x.variable(n.Part(0))
	case "dynamic_variable_name":
		if isInText(n) && n.Part(0).Kind() == "name" {
			return x.variable(n.Part(0)) // "${name}"
		}
		x.parts(n)
	case "name", "qualified_name", "relative_name":
		return x.name(n, facts.AsValue, constants)
	case "null", "boolean", "integer", "float":
		return x.Literal(scalar)
	case "string", "encapsed_string":
		x.quoted(n)
		return x.Literal(scalar)
	case "parenthesized_expression", "clone_expression", "error_suppression_expression", "argument":
		return x.parts(n)
	case "assignment_expression", "augmented_assignment_expression":
		value := x.expression(n.Child("right"))
		x.assign(n.Child("left"), value)
		if n.Kind() == "assignment_expression" {
			return value
		}
	case "reference_assignment_expression":
		x.assign(n.Child("left"), 0)
		x.assign(n.Child("right"), 0)
	case "binary_expression":
		return x.binary(n)
	case "conditional_expression":
		value := x.expression(n.Child("condition"))
		if body := n.Child("body"); body.Exists() {
			value = x.expression(body)
		}
		return x.Either(value, x.expression(n.Child("alternative")))
	case "subscript_expression":
		return x.subscript(n)
	case "array_creation_expression":
		x.arrayLiteral(n)
	case "anonymous_function", "arrow_function":
		x.closure(n)
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		x.include(n)
	default:
		return x.access(n)
	}
	return 0
}

// access reads the expressions that take a member or make a call.
func (x *extractor) access(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "member_access_expression", "nullsafe_member_access_expression":
		return x.selected(x.receiver(n.Child("object")), n.Child("name"), variables)
	case "member_call_expression", "nullsafe_member_call_expression":
		return x.call(x.selected(x.receiver(n.Child("object")), n.Child("name"), functions), n)
	case "scoped_call_expression":
		return x.call(x.selected(x.qualifier(n.Child("scope")), n.Child("name"), functions), n)
	case "scoped_property_access_expression":
		class, name := x.qualifier(n.Child("scope")), n.Child("name")
		if name.Kind() == "variable_name" {
			name = name.Part(0)
		}
		return x.selected(class, name, variables)
	case "class_constant_access_expression":
		if class, name := x.qualifier(n.Part(0)), n.LastChild(); !name.Is("class") {
			return x.selected(class, n.Part(1), constants)
		}
	case "function_call_expression":
		return x.functionCall(n)
	case "object_creation_expression", "attribute":
		return x.creation(n)
	default:
		if !x.statement(n) {
			x.parts(n)
		}
	}
	return 0
}

func (x *extractor) functionCall(n syntax.Node) facts.ExprID {
	switch callee := n.Child("function"); {
	case x.define(n):
		return 0
	case isName(callee):
		return x.call(x.name(callee, facts.AsCall, functions), n)
	default:
		x.expression(callee)
		return x.call(0, n)
	}
}

// maxTested bounds the text of an expression whose instanceof tests are kept.
const maxTested = 100

func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	value := x.expression(n)
	if len(n.Bytes()) <= maxTested {
		if tests := x.frame.tests[string(n.Bytes())]; tests != nil {
			return x.Operator(tested, value, tests...)
		}
	}
	return value
}

// qualifier reads what stands before "::".
func (x *extractor) qualifier(n syntax.Node) facts.ExprID {
	switch {
	case !isName(n):
		return x.receiver(n)
	case n.Is("static"):
		return x.name(n, facts.AsType, classes)
	}
	return x.bound(x.name(n, facts.AsType, classes))
}

// bound returns a class whose members are taken as they are, not as overridden.
func (x *extractor) bound(class facts.ExprID) facts.ExprID { return x.Operator(lang.Super, class) }

// selected adds a member, unless its name is worked out at run time.
func (x *extractor) selected(receiver facts.ExprID, name syntax.Node, space facts.Space) facts.ExprID {
	if name.Kind() == "name" && !name.FirstChild().IsNamed() {
		return x.member(receiver, name, facts.AsValue, space)
	}
	if name.Kind() == "name" {
		x.parts(name)
	} else {
		x.expression(name)
	}
	return 0
}

func (x *extractor) call(callee facts.ExprID, n syntax.Node) facts.ExprID {
	return x.Call(callee, x.arguments(n.Child("arguments"), x.NameOf(callee))...)
}

func (x *extractor) arguments(list syntax.Node, callee string) (args []facts.ExprID) {
	for n := range list.Parts() {
		if n.Kind() != "argument" {
			x.expression(n)
			continue
		}
		value := n.LastChild()
		x.namingArgument(callee, value)
		arg := x.expression(value)
		x.passVariable(value, callee)
		if name := n.Child("name"); name.Exists() {
			arg = x.Keyword(name, arg)
		}
		args = append(args, arg)
	}
	return args
}

func (x *extractor) creation(n syntax.Node) facts.ExprID {
	var class facts.ExprID
	switch first := n.Part(0); {
	case first.Kind() == "anonymous_class":
		d := x.DeclareAs(facts.Class, "", facts.Span{Start: first.Start()})
		args := x.arguments(first.ChildOfKind("arguments"), "")
		x.classBody(d, first)
		return x.New(x.Refer(d), args...)
	case isName(first):
		class = x.name(first, facts.AsCall, classes)
	default:
		x.expression(first)
	}
	return x.New(class, x.arguments(n.ChildOfKind("arguments"), x.NameOf(class))...)
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	subject, operator, right := n.Child("left"), n.Child("operator").Kind(), n.Child("right")
	left := x.expression(subject)
	if operator == "instanceof" && isName(right) {
		for subject.Kind() == "unary_op_expression" || subject.Kind() == "parenthesized_expression" {
			subject = subject.Part(0)
		}
		if subject.Kind() == "assignment_expression" {
			subject = subject.Child("left")
		}
		x.noteTest(subject.Text(), x.name(right, facts.AsType, classes))
		return 0
	}
	if operator == "." {
		start, _ := stringOf(subject)
		end, _ := stringOf(right)
		scripting.NoteFragment(x.Builder, start.Text(), true)
		scripting.NoteFragment(x.Builder, end.Text(), false)
	}
	if value := x.expression(right); operator == "??" {
		return x.Either(left, value)
	}
	return 0
}

func (x *extractor) noteTest(subject string, class facts.ExprID) {
	x.frame.tests[subject] = append(x.frame.tests[subject], x.Instance(class))
}

func (x *extractor) subscript(n syntax.Node) facts.ExprID {
	container := x.expression(n.Part(0))
	// In "$a[key]" inside a string, the key is a string too.
	if index := n.Part(1); index.Kind() != "name" || !isInText(n) {
		x.expression(index)
	}
	return x.Operator(element, container)
}

// isInText reports whether n stands in a string without braces around it.
func isInText(n syntax.Node) bool {
	return (n.Parent().Kind() == "encapsed_string" || n.Parent().Kind() == "heredoc_body") && n.Previous().Kind() != "{"
}

// arrayLiteral takes an object or a class followed by a word for a callable.
func (x *extractor) arrayLiteral(n syntax.Node) {
	first, second := n.Part(0), n.Part(1)
	name, isString := stringOf(second.Part(0))
	_, startsWithText := stringOf(first.Part(0))
	if !isString || startsWithText || first.Has("=>") || second.Has("=>") || n.Part(2).Exists() || !scripting.IsWord(name.Text()) {
		x.parts(n)
		return
	}
	receiver := first.Part(0)
	if receiver.Kind() == "class_constant_access_expression" && receiver.LastChild().Is("class") {
		x.member(x.qualifier(receiver.Part(0)), name, facts.AsValue, functions|guessed)
	} else {
		x.member(x.receiver(receiver), name, facts.AsValue, functions|guessed)
	}
}

// namingArgument reads a string that the callee takes for a name.
func (x *extractor) namingArgument(callee string, n syntax.Node) {
	name, ok := stringOf(n)
	if !ok || !scripting.IsWord(name.Text()) {
		return
	}
	switch callee {
	case "compact":
		x.Name(name, facts.AsValue, variables|guessed)
	case "defined", "constant":
		x.Name(name, facts.AsValue, constants|guessed)
	case "class_exists", "interface_exists", "class_alias", "is_a", "is_subclass_of", "ReflectionClass":
		x.nameAt(name.Text(), name.Start(), facts.AsType, classes|guessed)
	case "method_exists", "method", "getMethod", "ReflectionMethod", "shouldReceive", "DataProvider", "Depends":
		x.member(0, name, facts.AsValue, functions|guessed)
	case "property_exists", "getProperty", "ReflectionProperty":
		x.member(0, name, facts.AsValue, variables|guessed)
	default:
		x.member(x.Module("", name.Start()), name, facts.AsValue, functions|guessed)
	}
}

// quoted reads a string, which may hold code, or name a class, function or method in full.
func (x *extractor) quoted(n syntax.Node) {
	x.parts(n)
	scripting.NoteInterpolated(x.Builder, n, "string_content")
	if content, ok := stringOf(n); ok {
		scripting.NoteFormat(x.Builder, content.Text())
	}
	const maxName = 200
	if len(n.Bytes()) < 2 || len(n.Bytes()) > maxName {
		return
	}
	text := string(n.Bytes()[1 : len(n.Bytes())-1])
	qualified, method, hasMethod := strings.Cut(text, "::")
	namespace, name := split(qualified)
	if namespace == "" && !hasMethod || !scripting.IsWord(name) {
		return
	}
	module := x.Module(strings.Trim(strings.ReplaceAll(namespace, `\\`, `\`), `\`), n.Start())
	end := n.Start() + 1 + uint32(len(qualified))
	x.MemberAt(module, name, end-uint32(len(name)), facts.AsValue, classes|functions|guessed)
	if scripting.IsWord(method) {
		x.MemberAt(x.MemberAt(module, name, end, facts.Hidden, classes), method, end+2, facts.AsValue, functions|constants|guessed)
	}
}
