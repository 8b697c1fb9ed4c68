package cfamily

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// name reads a name that may have qualifiers and template arguments.
func (x *extractor) name(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	scope := x.qualifiers(n)
	if scope != 0 && role == facts.AsValue && n.Field() != "argument" {
		scope = x.Operator(lang.Super, scope) // a qualified call is not virtual
	}
	return x.scoped(scope, lastName(n), role, space)
}

// qualifiers reads what stands before the last "::" of a name, if anything.
func (x *extractor) qualifiers(n syntax.Node) (scope facts.ExprID) {
	for ; n.Kind() == "qualified_identifier"; n = n.LastChild() {
		x.strays(n)
		if part := n.Child("scope"); !part.Exists() {
			scope = x.Operator(globalScope, 0)
		} else if scope = x.scoped(scope, part, facts.AsType, scopeName); scope == 0 {
			scope = x.Operator(unknownValue, 0)
		}
	}
	return scope
}

// scoped reads one part of a name, which is a member of scope unless that is 0.
func (x *extractor) scoped(scope facts.ExprID, n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "dependent_name":
		return x.scoped(scope, n.Part(0), role, space)
	case "template_type", "template_function", "template_method":
		return x.Apply(x.scoped(scope, n.Child("name"), role, space), x.templateArguments(n.Child("arguments"))...)
	case "identifier", "type_identifier", "field_identifier", "namespace_identifier", "operator_name", "destructor_name":
		if scope == 0 {
			return x.Name(n, role, space)
		}
		return x.Member(scope, n, role, space)
	}
	return x.expression(n)
}

func (x *extractor) templateArguments(list syntax.Node) (args []facts.ExprID) {
	for n := range list.Parts() {
		args = append(args, x.markConst(n))
	}
	return args
}

// markConst reads a template's argument, and notes if it is a const type.
func (x *extractor) markConst(n syntax.Node) facts.ExprID {
	typ := x.expression(n)
	if n.Kind() == "type_descriptor" && specifiersOf(n).constant {
		return x.Operator(constType, typ)
	}
	return typ
}

// typeSpecifier reads a type. It returns 0 for "auto".
func (x *extractor) typeSpecifier(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "placeholder_type_specifier", "auto":
		x.expression(n.Child("constraint"))
		return 0
	case "type_identifier":
		name := x.Name(n, facts.AsType, x.bare)
		if i := x.regionAt(n.End(), typeRegion); i >= 0 && !x.read[i] {
			x.read[i] = true
			arguments := &looseReader{extractor: x, ts: x.regions[i].tokens, partner: x.regions[i].partners()}
			return x.Call(name, arguments.arguments(0, len(arguments.ts))...)
		}
		return name
	case "qualified_identifier", "template_type":
		return x.name(n, facts.AsType, x.bare)
	case "primitive_type":
		if text := x.source[n.Start():n.End()]; strings.HasSuffix(text, "_t") || text == "bool" && !x.cpp {
			return x.Name(n, facts.AsType, x.bare) // a project may declare it
		}
		return x.Shape(n.Text())
	case "sized_type_specifier":
		if typ := n.Child("type"); typ.Kind() == "type_identifier" {
			x.Name(typ, facts.AsType, x.bare)
		}
		return x.Shape(builtinName(compact(n)))
	case "type_descriptor":
		x.strays(n)
		return x.derive(x.typeSpecifier(n.Child("type")), readDeclarator(n.Child("declarator")).layers)
	case "dependent_type":
		return x.last(n)
	case "decltype":
		return x.TypeOf(x.last(n))
	case "macro_type_specifier":
		return x.Call(x.Name(n.Child("name"), facts.AsType, x.bare), x.expression(n.Child("type")))
	case "class_specifier", "struct_specifier", "union_specifier", "enum_specifier":
		if n.Child("body").Exists() {
			return x.Refer(x.tagged(n, n.Child("name"), facts.Tags))
		}
		return x.name(n.Child("name"), facts.AsType, x.tagSpace())
	}
	x.last(n)
	return 0
}

// builtinName returns the shortest spelling of a built-in type.
func builtinName(text string) string {
	if text != "signed char" {
		text = strings.TrimPrefix(text, "signed ")
	}
	if text == "signed" {
		return "int"
	}
	return strings.TrimSuffix(text, " int")
}
