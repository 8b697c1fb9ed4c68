package scala

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

func (x *extractor) types(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		ids = append(ids, x.typ(n))
	}
	return ids
}

// typ reads a type, also where the grammar has taken it for an expression.
func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "wildcard":
		return 0
	case "type_identifier", "stable_type_identifier", "identifier", "field_expression":
		return x.stablePath(n, facts.Types)
	case "generic_type", "generic_function":
		return x.Apply(x.typ(n.Part(0)), x.types(n.ChildOfKind("type_arguments"))...)
	case "projected_type":
		return x.member(x.Instance(x.typ(n.Part(0))), n.Child("selector"), facts.AsType, facts.Types)
	case "singleton_type":
		return x.TypeOf(x.stablePath(n.Part(0), facts.Values))
	case "lazy_parameter_type", "repeated_parameter_type", "annotated_type":
		return append(x.types(n), 0)[0]
	case "name_and_type":
		return x.typ(n.Child("type"))
	case "tuple_type", "named_tuple_type":
		items := x.types(n)
		if len(items) == 1 {
			return items[0]
		}
		return x.Shape(lang.Tuple, items...)
	case "compound_type":
		return x.Shape(nominal.Intersection, x.types(n)...)
	case "refinement", "structural_type":
		return x.TypeOf(x.anonymousClass(nil, n))
	case "infix_type":
		return x.infixType(n)
	case "function_type":
		return x.functionType(n)
	case "annotation":
		annotation := x.typ(n.Child("name"))
		x.New(annotation, x.arguments(n.Child("arguments"))...)
	case "type_lambda":
		x.Push(facts.Block)
		x.typeParameters(n)
		x.typ(n.Child("return_type"))
		x.Pop()
	default:
		x.types(n)
	}
	return 0
}

// stablePath reads a dotted name, of which all but the last part are values.
func (x *extractor) stablePath(n syntax.Node, space facts.Space) facts.ExprID {
	role := facts.AsValue
	if space == facts.Types {
		role = facts.AsType
	}
	switch {
	case n.Kind() == "field_expression" || n.Kind() == "stable_identifier" || n.Kind() == "stable_type_identifier":
		return x.selection(n.Part(0), n.Part(1), role, space)
	case n.Is("this"), n.Is("super"):
		return x.operand(n)
	}
	return x.name(n, role, space)
}

func (x *extractor) infixType(n syntax.Node) facts.ExprID {
	left, right := x.typ(n.Child("left")), x.typ(n.Child("right"))
	switch operator := n.Child("operator"); {
	case operator.Is("&"):
		return x.Shape(nominal.Intersection, left, right)
	case operator.Is("|"):
		return x.Either(left, right)
	case operator.Is("<:"), operator.Is(">:"):
		return 0
	default:
		return x.Apply(x.name(operator, facts.AsType, facts.Types), left, right)
	}
}

func (x *extractor) functionType(n syntax.Node) facts.ExprID {
	d := x.DeclareAs(facts.Function, "", facts.Span{Start: n.Start()})
	x.Enter(d, facts.Block)
	x.typeParameters(n.ChildOfKind("type_parameters"))
	parameters := slices.Collect(n.Child("parameter_types").Parts())
	if list := n.Child("parameter_types"); !list.Has("(") && list.Part(0).Kind() == "tuple_type" {
		parameters = slices.Collect(list.Part(0).Parts())
	}
	for _, parameter := range parameters {
		x.DeclareAs(facts.Parameter, "", facts.Span{}).Type = x.typ(parameter)
	}
	d.Type = x.typ(n.Child("return_type"))
	x.Pop()
	return x.TypeOf(x.Refer(d))
}
