package php

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) namespace(n syntax.Node) {
	x.Scope = facts.FileScope
	x.Push(facts.Block)
	x.space, x.top, x.aliases = n.Child("name").Text(), x.Scope, map[string]string{}
	x.frame = newFrame(x.Scope, true)
	if x.Package == "" {
		x.Package = x.space
	}
	x.DeclareAs(facts.Import, ownNamespace, facts.Span{}).Value = x.Module(x.space, n.Start())
	x.parts(n.Child("body"))
}

func (x *extractor) useDeclaration(n syntax.Node) {
	list, prefix := n, ""
	if group := n.Child("body"); group.Exists() {
		list, prefix = group, n.ChildOfKind("namespace_name").Text()
	}
	space := importSpace(n, classes)
	for clause := range list.Parts() {
		if clause.Kind() != "namespace_use_clause" {
			continue
		}
		if list != n {
			x.useClause(n, clause, prefix, importSpace(clause, space))
			continue
		}
		space = importSpace(clause, space) // the first clause holds the word that is meant for all
		x.useClause(n, clause, prefix, space)
	}
}

func importSpace(n syntax.Node, otherwise facts.Space) facts.Space {
	switch n.Child("type").Kind() {
	case "function":
		return functions
	case "const":
		return constants
	}
	return otherwise
}

func (x *extractor) useClause(statement, clause syntax.Node, prefix string, space facts.Space) {
	written := clause.Part(0)
	last, full := lastName(written), within(prefix, strings.TrimPrefix(written.Text(), `\`))
	name := last
	if alias := clause.Child("alias"); alias.Exists() {
		name = alias
	}
	namespace, _ := split(full)
	d := x.Declare(facts.Import, name)
	d.Space, d.Value = space, x.member(x.Module(namespace, last.Start()), last, facts.AsImport, space)
	if space == classes {
		x.aliases[strings.ToLower(d.Name)] = full
	}
	x.Imported(d, full, statement, clause)
}

func lastName(n syntax.Node) syntax.Node {
	if n.Kind() == "name" {
		return n
	}
	return n.LastChild()
}

func within(namespace, name string) string { return strings.Trim(namespace+`\`+name, `\`) }

func split(qualified string) (namespace, name string) {
	cut := strings.LastIndexByte(qualified, '\\')
	return qualified[:max(cut, 0)], qualified[cut+1:]
}

func isName(n syntax.Node) bool {
	switch n.Kind() {
	case "name", "qualified_name", "relative_name", "relative_scope":
		return true
	}
	return false
}

// name adds a use of the class, function or constant that n names.
func (x *extractor) name(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	return x.nameAt(n.Text(), n.Start(), role, space)
}

// nameAt is name for text. Of a qualified name, the last part is the use.
func (x *extractor) nameAt(written string, at uint32, role facts.Role, space facts.Space) facts.ExprID {
	namespace, name := split(written)
	if name == "" {
		return 0
	}
	x.fold(name, space)
	if name == written {
		return x.NameAt(name, at, role, space)
	}
	first, rest, _ := strings.Cut(namespace, `\`)
	switch aliased, isAlias := x.aliases[strings.ToLower(first)]; {
	case first == "":
		namespace = rest
	case isAlias:
		x.NameAt(first, at, facts.AsType, classes|guessed) // it rests on the import, though not on a class
		namespace = within(aliased, rest)
	case strings.EqualFold(first, "namespace"):
		namespace = within(x.space, rest)
	default:
		namespace = within(x.space, namespace)
	}
	return x.MemberAt(x.Module(namespace, at), name, at+uint32(len(written)-len(name)), role, space&^documented)
}

func (x *extractor) member(receiver facts.ExprID, name syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	x.fold(name.Text(), space)
	return x.Member(receiver, name, role, space)
}

// fold lets the file be found by a name whose case does not matter.
func (x *extractor) fold(name string, space facts.Space) {
	if space&(classes|functions) != 0 {
		x.Mention(strings.ToLower(name))
	}
}

// typ returns the type that n denotes.
func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "named_type":
		if t, isKeyword := x.keywordType(n.Text()); isKeyword {
			return t
		}
		return x.name(n.Part(0), facts.AsType, classes)
	case "primitive_type", "bottom_type":
		t, _ := x.keywordType(n.Text())
		return t
	}
	var options []facts.ExprID
	for part := range n.Parts() {
		options = append(options, x.typ(part))
	}
	return x.Either(options...)
}

func (x *extractor) keywordType(word string) (t facts.ExprID, isKeyword bool) {
	switch strings.ToLower(word) {
	case "null", "void", "never", "bool", "boolean", "true", "false", "int", "integer", "float", "double", "string", "resource":
		return x.Literal(scalar), true
	case "array", "iterable", "mixed", "object", "callable":
		return 0, true
	}
	return 0, false
}

// include reads an expression that loads another file.
func (x *extractor) include(n syntax.Node) {
	operand := n.Part(0)
	x.expression(operand)
	file := pathOf(operand)
	if file == "" || strings.HasSuffix(file, "*") {
		return
	}
	x.Mention(file[strings.LastIndexByte(file, '/')+1:])
	d := x.DeclareAs(facts.Import, "", facts.Span{})
	d.Value = x.Operator(included, x.Module(file, operand.Start()))
	x.Imported(d, strings.TrimPrefix(file, ownFolder+"/"), n, operand)
}

// pathOf returns the text that n comes to, with "*" for the parts that are not known.
func pathOf(n syntax.Node) string {
	switch text, isString := stringOf(n); {
	case isString:
		return text.Text()
	case n.Kind() == "parenthesized_expression":
		return pathOf(n.Part(0))
	case n.Is("__DIR__"):
		return ownFolder
	case n.Is("__FILE__"):
		return ownFolder + "/file"
	case n.Is("DIRECTORY_SEPARATOR"):
		return "/"
	case n.Kind() == "binary_expression" && n.Child("operator").Is("."):
		return pathOf(n.Child("left")) + pathOf(n.Child("right"))
	case n.Child("function").Is("dirname") && !n.Child("arguments").Part(1).Exists():
		if inner := pathOf(n.Child("arguments").Part(0).Part(0)); strings.HasPrefix(inner, ownFolder) {
			return inner + "/.."
		}
	}
	return "*"
}

// stringOf returns the content of a string without escapes or interpolation.
func stringOf(n syntax.Node) (content syntax.Node, ok bool) {
	if n.Kind() != "string" && n.Kind() != "encapsed_string" || n.Part(0).Kind() != "string_content" || n.Part(1).Exists() {
		return syntax.Node{}, false
	}
	return n.Part(0), true
}
