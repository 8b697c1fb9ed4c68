package java

import (
	"bytes"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

func (x *extractor) expressions(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		ids = append(ids, x.expression(n))
	}
	return ids
}

func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		return x.Name(n, facts.AsValue, facts.Values)
	case "this":
		return x.Instance(x.self())
	case "super":
		return x.Operator(lang.Super, x.self())
	case "field_access":
		return x.fieldAccess(n, facts.Values)
	case "method_invocation":
		return x.invocation(n)
	case "object_creation_expression":
		return x.creation(n)
	case "method_reference":
		return x.methodReference(n)
	case "lambda_expression":
		return x.lambda(n)
	case "switch_expression":
		return x.switchExpression(n)
	case "parenthesized_expression":
		return x.Either(x.expressions(n)...)
	case "ternary_expression":
		return x.ternary(n)
	case "assignment_expression":
		return x.assignment(n)
	case "update_expression":
		return x.expression(n.Part(0))
	case "cast_expression":
		return x.cast(n)
	case "array_access":
		x.expression(n.Child("index"))
		return x.Operator(element, x.expression(n.Child("array")))
	case "array_creation_expression":
		return x.arrayCreation(n)
	case "class_literal":
		return x.Instance(x.Shape("Class", x.typ(n.Part(0), facts.AsType)))
	case "unary_expression", "binary_expression":
		return x.operation(n)
	case "instanceof_expression", "type_pattern", "record_pattern_component", "record_pattern":
		return x.pattern(n)
	case "annotation", "marker_annotation":
		return x.annotation(n)
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return x.typ(n, facts.AsType)
	}
	return x.literal(n)
}

func (x *extractor) ternary(n syntax.Node) facts.ExprID {
	x.expression(n.Child("condition"))
	return x.Either(x.expression(n.Child("consequence")), x.expression(n.Child("alternative")))
}

func (x *extractor) methodReference(n syntax.Node) facts.ExprID {
	receiver, name := x.qualifier(n.Part(0)), n.LastChild()
	if x.types(n.ChildOfKind("type_arguments")); name.Kind() == "new" {
		x.New(x.qualifier(n.Part(0)), x.Operator(lang.Spread, 0)) // with arguments that are not written
		return receiver
	}
	return x.Member(receiver, name, facts.AsValue, facts.Functions)
}

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	target := x.expression(n.Child("left"))
	if e := x.Expr(target); e.IsUse() {
		e.Role = facts.AsWrite
	}
	x.expect(x.expression(n.Child("right")), x.TypeOf(target))
	return target
}

func (x *extractor) cast(n syntax.Node) facts.ExprID {
	var types []facts.ExprID
	for typ := range n.ChildrenIn("type") {
		types = append(types, x.typ(typ, facts.AsType))
	}
	x.expect(x.expression(n.Child("value")), x.Either(types...))
	return x.Instance(x.Either(types...))
}

func (x *extractor) self() facts.ExprID {
	if x.class == nil {
		return 0
	}
	return x.Self(x.class)
}

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	endsIn := func(letter string) bool { return bytes.HasSuffix(bytes.ToLower(n.Bytes()), []byte(letter)) }
	switch n.Kind() {
	case "decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal":
		if endsIn("l") {
			return x.Literal("long")
		}
		return x.Literal("int")
	case "decimal_floating_point_literal", "hex_floating_point_literal":
		if endsIn("f") {
			return x.Literal("float")
		}
		return x.Literal("double")
	case "true", "false":
		return x.Literal("boolean")
	case "character_literal":
		return x.Literal("char")
	case "string_literal":
		return x.Literal("String")
	case "null_literal":
		return x.Literal(null)
	}
	x.statements(n)
	return 0
}

// qualifier reads what stands before a dot.
func (x *extractor) qualifier(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier", "type_identifier":
		return x.Name(n, roleOfQualifier(n), ambiguous)
	case "field_access":
		return x.fieldAccess(n, ambiguous)
	case "scoped_type_identifier", "scoped_identifier":
		return x.Member(x.qualifier(n.Part(0)), n.LastChild(), roleOfQualifier(n.LastChild()), ambiguous)
	}
	return x.expression(n)
}

// roleOfQualifier goes by the convention that only a type's name is capitalised.
func roleOfQualifier(name syntax.Node) facts.Role {
	if nominal.LooksLikeType(name.Text()) {
		return facts.AsType
	}
	return facts.AsValue
}

func (x *extractor) fieldAccess(n syntax.Node, space facts.Space) facts.ExprID {
	receiver, field := x.receiver(n), n.Child("field")
	if field.Kind() == "this" {
		return x.Instance(receiver)
	}
	if space == ambiguous {
		return x.Member(receiver, field, roleOfQualifier(field), space)
	}
	return x.Member(receiver, field, facts.AsValue, space)
}

// receiver reads the object of an access or a call, with the ".super" after it.
func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	object := n.Child("object")
	id := x.qualifier(object)
	if object.Next().Next().Kind() == "super" {
		return x.Operator(lang.Super, id)
	}
	return id
}

func (x *extractor) invocation(n syntax.Node) facts.ExprID {
	var callee facts.ExprID
	if name := n.Child("name"); name.Is("super") || name.Is("this") { // by a workaround
		return x.New(x.Name(name, facts.AsCall, constructors), x.expressions(n.Child("arguments"))...)
	}
	if n.Child("object").Exists() {
		callee = x.Member(x.receiver(n), n.Child("name"), facts.AsCall, facts.Functions)
	} else {
		callee = x.Name(n.Child("name"), facts.AsCall, facts.Functions)
	}
	if arguments := x.types(n.Child("type_arguments")); len(arguments) > 0 {
		callee = x.Apply(callee, arguments...)
	}
	return x.Call(callee, x.expressions(n.Child("arguments"))...)
}

func (x *extractor) creation(n syntax.Node) facts.ExprID {
	var typ facts.ExprID
	if outer, name := n.FirstChild(), n.Child("type"); outer.IsNamed() {
		if name.Kind() == "generic_type" {
			x.types(name.Part(1))
			name = name.Part(0)
		}
		typ = x.Member(x.expression(outer), name, facts.AsType, facts.Types)
	} else {
		typ = x.typ(name, facts.AsType)
	}
	made := x.New(typ, x.expressions(n.Child("arguments"))...)
	if body := n.ChildOfKind("class_body"); body.Exists() {
		return x.anonymousClass(typ, body)
	}
	return made
}

func (x *extractor) arrayCreation(n syntax.Node) facts.ExprID {
	typ := x.typ(n.Child("type"), facts.AsType)
	for dimension := range n.ChildrenIn("dimensions") {
		if dimension.Kind() == "dimensions" {
			typ = x.dimensions(typ, dimension)
		} else {
			x.statements(dimension)
			typ = x.Shape(array, typ)
		}
	}
	x.statements(n.Child("value"))
	return x.Instance(typ)
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	operands := append(x.expressions(n), 0, 0)
	switch n.Child("operator").Kind() {
	case "!", "==", "!=", "<", "<=", ">", ">=", "&&", "||":
		return x.Literal("boolean")
	case "<<", ">>", ">>>":
		operands[1] = operands[0]
	}
	if n.Kind() == "unary_expression" {
		operands[1] = operands[0]
	}
	return x.Operator(arithmetic, operands[0], operands[1])
}

// pattern reads "e instanceof T name" and the patterns of records and cases.
func (x *extractor) pattern(n syntax.Node) facts.ExprID {
	var typ facts.ExprID
	for part := range n.Parts() {
		switch {
		case part.Field() == "left" || part.Kind() == "record_pattern" || part.Kind() == "record_pattern_body":
			x.expression(part)
		case part.Kind() == "identifier" && n.Kind() != "record_pattern":
			x.local(syntax.Node{}, part, typ, 0)
		default:
			typ = x.typ(part, facts.AsType)
		}
	}
	return x.Literal("boolean")
}

// annotation reads an annotation and returns its type.
func (x *extractor) annotation(n syntax.Node) facts.ExprID {
	typ := x.typ(n.Child("name"), facts.AsType)
	for argument := range n.Child("arguments").Parts() {
		if argument.Kind() == "element_value_pair" {
			x.Member(x.Instance(typ), argument.Child("key"), facts.AsWrite, facts.Functions)
			argument = argument.Child("value")
		}
		x.expression(argument)
	}
	return typ
}

func (x *extractor) types(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		ids = append(ids, x.typ(n, facts.AsType))
	}
	return ids
}

// typ reads a type, whose own name has the given role. It is 0 for "var".
func (x *extractor) typ(n syntax.Node, role facts.Role) facts.ExprID {
	switch n.Kind() {
	case "type_identifier", "identifier":
		if n.Is("var") {
			return 0
		}
		return x.dottedType(n.Text(), n.Start(), role, facts.Types)
	case "scoped_type_identifier", "scoped_identifier":
		owner := x.typ(n.Part(0), facts.AsType)
		if e := x.Expr(owner); e.IsUse() {
			e.Space |= facts.Modules
		}
		return x.Member(owner, n.LastChild(), role, facts.Types)
	case "generic_type":
		generic := x.typ(n.Part(0), role)
		if arguments := x.types(n.Part(1)); len(arguments) > 0 {
			return x.Apply(generic, arguments...)
		}
		return generic
	case "array_type":
		return x.dimensions(x.typ(n.Child("element"), facts.AsType), n.Child("dimensions"))
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return x.Shape(n.Text())
	case "wildcard", "annotated_type":
		bound := x.Shape("Object")
		for part := range n.Parts() {
			if part.Kind() != "super" {
				bound = x.typ(part, role)
			}
		}
		return bound
	case "annotation", "marker_annotation":
		x.annotation(n)
		return x.Shape("Object")
	}
	x.statements(n)
	return 0
}

// dottedType reads the name of a type, which holds dots if a workaround has joined it.
func (x *extractor) dottedType(name string, at uint32, role facts.Role, space facts.Space) facts.ExprID {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return x.NameAt(name, at, role, space)
	}
	owner := x.dottedType(name[:dot], at, facts.AsType, facts.Types|facts.Modules)
	return x.MemberAt(owner, name[dot+1:], at+uint32(dot)+1, role, space)
}

func (x *extractor) dimensions(typ facts.ExprID, dimensions syntax.Node) facts.ExprID {
	for range bytes.Count(dimensions.Bytes(), []byte("[")) {
		typ = x.Shape(array, typ)
	}
	return typ
}
