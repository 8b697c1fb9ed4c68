package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// everyCrate is the specifier of the module that a leading "::" names.
const everyCrate = "::"

// path reads a name with its qualifiers and type arguments.
func (x *extractor) path(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "identifier", "type_identifier":
		if n.Is("_") {
			return 0
		}
		if n.Is("Self") {
			role = facts.Hidden
		}
		return x.Name(n, role, space)
	case "self", "super", "crate":
		if n.Kind() == "self" && space == facts.Values {
			return x.Name(n, facts.Hidden, space)
		}
		return x.Module(n.Kind(), n.Start())
	case "metavariable":
		if n.Is("$crate") {
			return x.Module("crate", n.Start())
		}
		return 0
	case "scoped_identifier", "scoped_type_identifier":
		outer := n.Child("path")
		if !outer.Exists() {
			return x.segment(x.Module(everyCrate, n.Start()), n.Child("name"), role, space)
		}
		return x.segment(x.path(outer, qualifierRole(outer, role), qualifier), n.Child("name"), role, space)
	case "generic_type", "generic_type_with_turbofish":
		return x.applied(x.path(n.Child("type"), role, space), n)
	case "generic_function":
		return x.applied(x.path(n.Child("function"), role, space), n)
	case "generic_pattern":
		return x.applied(x.path(n.Part(0), role, space), n)
	case "bracketed_type":
		return x.typ(n.Part(0))
	}
	return x.typ(n)
}

// qualifierRole takes a qualifier for a type or a module by its case.
func qualifierRole(n syntax.Node, last facts.Role) facts.Role {
	switch {
	case last == facts.AsImport:
		return last
	case isCapitalized(headOf(n).Bytes()):
		return facts.AsType
	}
	return facts.AsValue
}

func isCapitalized[T string | []byte](name T) bool {
	return len(name) > 0 && 'A' <= name[0] && name[0] <= 'Z'
}

func (x *extractor) segment(outer facts.ExprID, name syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch {
	case name.Kind() == "metavariable":
		return 0
	case name.Is("self"):
		return outer
	case name.Is("super"):
		role = facts.Hidden
	}
	return x.Member(outer, name, role, space)
}

// applied gives generic the type arguments of n, less lifetimes.
func (x *extractor) applied(generic facts.ExprID, n syntax.Node) facts.ExprID {
	var arguments []facts.ExprID
	for argument := range n.Child("type_arguments").Parts() {
		switch argument.Kind() {
		case "lifetime":
		case "type_binding":
			name := argument.Child("name")
			x.Member(generic, name, facts.AsType, facts.Types)
			arguments = append(arguments, x.Shape(constraint+name.Text(), x.typ(argument.Child("type"))))
		case "trait_bounds": // of "Name: Bounds", whose name was taken for a type
			if last := len(arguments) - 1; last >= 0 {
				arguments[last] = x.Shape(constraint+x.NameOf(arguments[last]), x.Shape(opaque, x.bounds(argument, facts.AsType)...))
			}
		default:
			arguments = append(arguments, x.typ(argument))
		}
	}
	if len(arguments) == 0 {
		return generic
	}
	return x.Apply(generic, arguments...)
}

func (x *extractor) tuple(items ...facts.ExprID) facts.ExprID { return x.Shape(lang.Tuple, items...) }

func referenceName(n syntax.Node) string {
	if n.Has("mutable_specifier") {
		return exclusive
	}
	return shared
}

func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "lifetime", "use_bounds":
		return 0
	case "primitive_type":
		return x.Shape(n.Text())
	case "identifier", "type_identifier", "scoped_identifier", "scoped_type_identifier", "generic_type", "generic_type_with_turbofish":
		return x.path(n, facts.AsType, facts.Types)
	case "reference_type":
		return x.Shape(referenceName(n), x.typ(n.Child("type")))
	case "pointer_type":
		return x.Shape(pointer, x.typ(n.Child("type")))
	case "array_type":
		if length := n.Child("length"); length.Exists() {
			x.expression(length)
			return x.Shape(array, x.typ(n.Child("element")))
		}
		return x.Shape(slice, x.typ(n.Child("element")))
	case "unit_type", "tuple_type":
		items := x.types(n)
		if len(items) == 1 && !n.Has(",") {
			return items[0]
		}
		return x.tuple(items...)
	case "never_type":
		return x.Shape(never)
	case "function_type":
		return x.functionType(n)
	case "abstract_type", "dynamic_type", "bounded_type":
		return x.Shape(opaque, x.bounds(n, facts.AsType)...)
	case "qualified_type":
		return x.Operator(qualified, x.typ(n.Child("type")), x.typ(n.Child("alias")))
	case "parameter":
		return x.typ(n.Child("type"))
	}
	x.expression(n)
	return 0
}

func (x *extractor) types(list syntax.Node) (types []facts.ExprID) {
	for n := range list.Parts() {
		types = append(types, x.typ(n))
	}
	return types
}

func (x *extractor) functionType(n syntax.Node) facts.ExprID {
	inputs, output := x.types(n.Child("parameters")), x.tuple()
	if result := n.Child("return_type"); result.Exists() {
		output = x.typ(result)
	}
	return x.Shape(function, append(inputs, output)...)
}

// bounds returns the traits that n names.
func (x *extractor) bounds(n syntax.Node, role facts.Role) (traits []facts.ExprID) {
	switch n.Kind() {
	case "", "lifetime", "use_bounds", "removed_trait_bound", "type_parameters":
		return nil
	case "trait_bounds", "bounded_type", "abstract_type", "dynamic_type", "higher_ranked_trait_bound", "tuple_type":
		for part := range n.Parts() {
			traits = append(traits, x.bounds(part, role)...)
		}
		return traits
	}
	return []facts.ExprID{x.path(n, role, facts.Types)}
}

// generics declares the type parameters of the item n and returns them. What its
// where clause says of other types goes to the Marks of d.
func (x *extractor) generics(d *facts.Draft, n syntax.Node) (references []facts.ExprID) {
	var parameters []*facts.Draft
	for part := range n.Child("type_parameters").Parts() {
		if kind := part.Kind(); kind != "type_parameter" && kind != "const_parameter" && kind != "metavariable" {
			continue
		}
		p := x.Declare(facts.TypeParameter, part.Child("name"))
		p.Space, p.Type, p.Bases = facts.Types, x.typ(part.Child("default_type")), x.bounds(part.Child("bounds"), facts.AsType)
		if part.Kind() == "const_parameter" {
			p.Space, p.Value = facts.Types|facts.Values, x.Instance(x.typ(part.Child("type")))
			x.expression(part.Child("value"))
		}
		parameters, references = append(parameters, p), append(references, x.Refer(p))
	}
	for clause := range n.ChildOfKind("where_clause").Parts() {
		left := clause.Child("left")
		if left.Kind() == "higher_ranked_trait_bound" {
			left = left.Child("type")
		}
		subject, bounds := x.typ(left), x.bounds(clause.Child("bounds"), facts.AsType)
		switch i := slices.IndexFunc(parameters, func(p *facts.Draft) bool { return left.Is(p.Name) }); {
		case i >= 0:
			parameters[i].Bases = append(parameters[i].Bases, bounds...)
		case d.Kind == facts.Trait && left.Is("Self"):
			d.Bases = append(d.Bases, bounds...)
		case subject != 0:
			d.Marks = append(d.Marks, x.Shape(predicate, append([]facts.ExprID{subject}, bounds...)...))
		}
	}
	return references
}
