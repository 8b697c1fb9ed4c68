package javascript

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// anyType is a type that is declared, but says nothing.
const anyType = "any"

func (x *extractor) annotations(n syntax.Node) []facts.ExprID {
	var types []facts.ExprID
	for part := range n.Parts() {
		types = append(types, x.annotation(part))
	}
	return types
}

// annotation reads a type.
func (x *extractor) annotation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation",
		"type_predicate_annotation", "asserts_annotation", "asserts", "parenthesized_type", "readonly_type", "optional_type", "flow_maybe_type":
		return x.annotation(n.Part(0))
	case "type_identifier", "nested_type_identifier", "member_expression":
		return x.qualified(n, facts.AsType, facts.Types)
	case "predefined_type":
		return x.predefined(n.Text())
	case "literal_type":
		return x.TypeOf(x.expression(n.Part(0)))
	case "generic_type":
		return x.applied(x.annotation(n.Child("name")), n.Child("type_arguments"))
	case "union_type":
		return x.Either(x.operands(n, nil)...)
	case "intersection_type":
		return x.Shape(intersection, x.operands(n, nil)...)
	case "array_type":
		return x.Shape(arrayType, x.annotation(n.Part(0)))
	case "tuple_type":
		return x.tupleType(n)
	case "object_type":
		return x.objectType(n)
	case "function_type", "constructor_type":
		d := x.nameless(facts.Function)
		if n.Kind() == "constructor_type" {
			d.Flags |= constructs
		}
		x.function(d, n, receiver{})
		return x.TypeOf(x.Refer(d))
	case "this_type":
		return x.thisType()
	}
	return x.computedType(n)
}

func (x *extractor) computedType(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "type_query":
		if operand := n.Part(0); rootOf(operand).Child("function").Kind() == "import" {
			return x.TypeOf(x.qualified(operand, facts.AsValue, facts.Values))
		}
		return x.TypeOf(x.expression(n.Part(0)))
	case "index_type_query":
		return x.Shape(keysOf, x.annotation(n.Part(0)))
	case "lookup_type":
		object := x.annotation(n.Part(0))
		if key := n.Part(1).Part(0); key.Kind() == "string" {
			x.keyed(x.Instance(object), key, facts.AsType)
		}
		return x.Shape(indexed, object, x.annotation(n.Part(1)))
	case "conditional_type":
		return x.conditionalType(n)
	case "infer_type":
		var d *facts.Draft
		x.in(max(x.inferred, facts.FileScope), func() { d = x.Declare(facts.TypeParameter, n.Part(0)) })
		d.Space = facts.Types
		if bound := n.Part(1); bound.Exists() {
			d.Bases = []facts.ExprID{x.annotation(bound)}
		}
		return x.Refer(d)
	case "type_predicate":
		return x.typePredicate(n)
	case "template_literal_type", "template_type":
		x.annotations(n)
		return x.Shape(stringType)
	}
	x.expression(n)
	return x.Shape(anyType)
}

func (x *extractor) predefined(name string) facts.ExprID {
	switch name {
	case "unknown", "*", "?":
		name = anyType
	case "void", "never", "undefined":
		name = nullType
	case "bigint":
		name = numberType
	}
	return x.Shape(name)
}

// qualified reads a name, or a dotted path through modules and namespaces.
func (x *extractor) qualified(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "identifier", "type_identifier":
		if n.Is("undefined") || n.Is("bigint") {
			return x.predefined(n.Text())
		}
		if strings.HasPrefix(n.Text(), "import(") {
			return x.importType(n)
		}
		return x.Name(n, role, space)
	case "nested_type_identifier", "nested_identifier", "member_expression":
		return x.Member(x.qualified(n.Part(0), facts.AsValue, facts.Modules), n.Part(1), role, space)
	case "call_expression":
		if n.Child("function").Kind() == "import" {
			return x.importedModule(n)
		}
	}
	return x.expression(n)
}

func (x *extractor) applied(generic facts.ExprID, arguments syntax.Node) facts.ExprID {
	if !arguments.Exists() {
		return generic
	}
	return x.Apply(generic, x.annotations(arguments)...)
}

// operands appends the types that a chain of one type operator joins.
func (x *extractor) operands(n syntax.Node, types []facts.ExprID) []facts.ExprID {
	for part := range n.Parts() {
		if part.Kind() == n.Kind() {
			types = x.operands(part, types)
		} else {
			types = append(types, x.annotation(part))
		}
	}
	return types
}

func (x *extractor) tupleType(n syntax.Node) facts.ExprID {
	var items []facts.ExprID
	open := false
	for item := range n.Parts() {
		isRest := item.Kind() == "rest_type" || item.Child("name").Kind() == "rest_pattern"
		if labelled := item.Child("type"); labelled.Kind() == "type_annotation" && item.Child("name").Exists() {
			item = labelled
		} else if isRest {
			item = item.Part(0)
		}
		typ := x.annotation(item)
		if isRest {
			open, typ = true, x.Shape(indexed, typ, x.Shape(numberType))
		}
		items = append(items, typ)
	}
	if open {
		return x.Shape(arrayType, x.Either(items...))
	}
	return x.Shape(lang.Tuple, items...)
}

func (x *extractor) objectType(n syntax.Node) facts.ExprID {
	d, outer := x.nameless(facts.Struct), x.frame
	if clause := n.Part(0).ChildOfKind("mapped_type_clause"); clause.Exists() {
		d.Flags |= mapped
		x.Enter(d, facts.Block)
		x.declare(facts.TypeParameter, clause.Child("name"), facts.Types)
		d.Marks = []facts.ExprID{x.annotation(clause.Child("type")), x.annotation(n.Part(0).Child("type")), x.annotation(clause.Child("alias"))}
	} else {
		x.Enter(d, facts.Members)
		x.frame = &frame{vars: x.Scope, receiver: receiver{this: outer.this}}
		for member := range n.Parts() {
			x.member(member)
		}
	}
	x.Pop()
	x.frame = outer
	return x.Refer(d)
}

func (x *extractor) conditionalType(n syntax.Node) facts.ExprID {
	d, outer := x.nameless(facts.Struct), x.inferred
	d.Flags |= conditional
	checked := x.annotation(n.Child("left"))
	x.Enter(d, facts.Block)
	x.inferred = x.Scope
	named := x.named
	x.named = false
	pattern := x.annotation(n.Child("right"))
	x.inferred, x.named = outer, named
	then := x.annotation(n.Child("consequence"))
	x.Pop()
	d.Marks = []facts.ExprID{checked, pattern, then, x.annotation(n.Child("alternative"))}
	return x.Refer(d)
}

func (x *extractor) thisType() facts.ExprID {
	for d := x.Owner(); d.ID != 0; d = x.Draft(d.Parent) {
		if d.Kind == facts.Class || d.Kind == facts.Interface {
			return x.Self(d)
		}
	}
	return x.Shape(anyType)
}

func (x *extractor) typePredicate(n syntax.Node) facts.ExprID {
	subject, typ := n.Child("name"), x.annotation(n.Child("type"))
	if subject.Kind() == "this" {
		return x.Shape(thisIs, typ)
	}
	x.expression(subject)
	function := n.Parent()
	for function.Exists() && !function.Child("parameters").Exists() {
		function = function.Parent()
	}
	if function.Child("parameters").Part(0).Child("pattern").Is(subject.Text()) {
		return x.Shape(predicate, typ)
	}
	return x.Shape(booleanType)
}
