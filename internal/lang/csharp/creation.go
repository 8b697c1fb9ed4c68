package csharp

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// creation reads an expression that makes an object, a collection or a literal.
func (x *extractor) creation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "object_creation_expression":
		made := x.New(x.typ(n.Child("type"), facts.AsType), x.arguments(n.Child("arguments"))...)
		x.initializer(n.Child("initializer"), made)
		return made
	case "implicit_object_creation_expression":
		place := x.Operator(targeted, 0)
		typ := x.Member(x.Expected(place), n.FirstChild(), facts.AsCall, unnamed)
		x.initializer(n.ChildOfKind("initializer_expression"), x.New(typ, x.arguments(n.ChildOfKind("argument_list"))...))
		return place
	case "array_creation_expression", "stackalloc_expression":
		made := x.initial(n.ChildOfKind("initializer_expression"), x.typ(n.Child("type"), facts.AsType))
		if n.Kind() == "stackalloc_expression" {
			return 0
		}
		return made
	case "implicit_array_creation_expression":
		var items []facts.ExprID
		for part := range n.LastChild().Parts() {
			items = append(items, x.expression(part))
		}
		if n.Has(",") {
			return x.Literal(matrix, 0)
		}
		return x.Literal(array, x.Either(items...))
	case "collection_expression", "default_expression":
		if typ := n.Child("type"); typ.Exists() {
			return x.Instance(x.typ(typ, facts.AsType))
		}
		place := x.Operator(targeted, 0)
		x.items(n, x.Instance(x.Expected(place)))
		return place
	case "with_expression":
		return x.copyWith(n)
	case "anonymous_object_creation_expression":
		return x.anonymousObject(n)
	case "tuple_expression":
		return x.tupleOf(n)
	}
	return x.literal(n)
}

// initial reads the value that data of a type starts as, which may be a bare list of items.
func (x *extractor) initial(value syntax.Node, typ facts.ExprID) facts.ExprID {
	if value.Exists() && value.Kind() != "initializer_expression" {
		return x.expression(value)
	}
	made := x.Instance(typ)
	x.items(value, made)
	return made
}

func (x *extractor) items(list syntax.Node, collection facts.ExprID) {
	wanted := x.TypeOf(x.Operator(element, collection))
	for part := range list.Parts() {
		x.expect(x.expression(part), wanted)
	}
}

// initializer reads the braces that set the members of an object, or add its items.
func (x *extractor) initializer(n syntax.Node, object facts.ExprID) {
	for part := range n.Parts() {
		x.initialize(part, object)
	}
}

func (x *extractor) initialize(n syntax.Node, object facts.ExprID) {
	switch left, right := n.Child("left"), n.Child("right"); {
	case n.Kind() == "preproc_if":
		x.branches(n, func(part syntax.Node) { x.initialize(part, object) })
	case n.Kind() == "initializer_expression":
		var items []facts.ExprID
		for part := range n.Parts() {
			items = append(items, x.expression(part))
		}
		x.Call(x.MemberAt(object, "Add", n.Start(), facts.Hidden, facts.Values), items...)
	case n.Kind() != "assignment_expression":
		x.Call(x.MemberAt(object, "Add", n.Start(), facts.Hidden, facts.Values), x.expression(n))
	case left.Kind() == "identifier":
		x.set(x.member(object, left, facts.AsWrite, facts.Values), right)
	default:
		x.set(x.indexing(object, left), right)
	}
}

func (x *extractor) set(target facts.ExprID, value syntax.Node) {
	if value.Kind() == "initializer_expression" {
		x.initializer(value, target)
	} else {
		x.expect(x.expression(value), x.TypeOf(target))
	}
}

func (x *extractor) copyWith(n syntax.Node) facts.ExprID {
	original := x.Instance(x.TypeOf(x.expression(n.FirstChild())))
	for part := range n.Parts() {
		if part.Kind() == "with_initializer" {
			x.set(x.member(original, part.Part(0), facts.AsWrite, facts.Values), part.LastChild())
		}
	}
	return original
}

// anonymousObject declares a class without a name. In "new { a.B }" the one name is
// a use and a declaration, so that a rename of either takes in the other.
func (x *extractor) anonymousObject(n syntax.Node) facts.ExprID {
	class, outer := x.DeclareAs(facts.Class, "", facts.Span{Start: n.Start()}), x.Scope
	x.Enter(class, facts.Members)
	for part := range n.Parts() {
		name := part
		if x.Scope = outer; part.Next().Kind() == "=" {
			continue
		}
		value := x.expression(part)
		if part.Previous().Kind() == "=" {
			name = part.Previous().Previous()
		} else if part.Kind() != "identifier" {
			name = part.Child("name")
		}
		x.Scope = class.Inner
		x.bind(facts.Field, name, facts.Values).Value = value
	}
	x.Scope = outer
	return x.Instance(x.Refer(class))
}

func (x *extractor) tupleOf(n syntax.Node) facts.ExprID {
	var names []string
	var values []facts.ExprID
	for argument := range n.Parts() {
		var value facts.ExprID
		if last := argument.LastChild(); last.Kind() == "declaration_expression" {
			x.values(last) // see [extractor.arguments]
		} else {
			value = x.expression(last)
		}
		names, values = append(names, itemName(argument)), append(values, value)
	}
	return x.Literal(tuple+strings.Join(names, ","), values...)
}

func itemName(argument syntax.Node) string {
	switch value := argument.LastChild(); {
	case argument.Child("name").Exists():
		return argument.Child("name").Text()
	case value.Kind() == "identifier":
		return borrowed + value.Text()
	case value.Kind() == "member_access_expression":
		return borrowed + value.Child("name").Text()
	}
	return ""
}
