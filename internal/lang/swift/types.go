package swift

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

// composition is the built-in type of a value that has several types at once.
const composition = nominal.Intersection

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(name, "_"))
	return unicode.IsUpper(first)
}

func (x *extractor) name(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	name, at := nominal.Spelled(n)
	if inner, ok := x.wrappedBy(name); ok {
		x.NameAt(inner, at.Start+1, role, space)
		return 0
	}
	if macro, ok := strings.CutPrefix(name, "#"); ok && macro != "" { // by a workaround
		return x.NameAt(macro, at.Start+1, role, facts.Macros)
	}
	if name == "" || name == "_" {
		return 0
	}
	return x.NameAt(name, at.Start, role, space)
}

func (x *extractor) member(receiver facts.ExprID, n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	name, at := nominal.Spelled(n)
	inner, isWrapper := x.wrappedBy(name)
	switch {
	case name == "":
		return 0
	case n.Is("self"), n.Is("Type"), n.Is("Protocol"):
		return receiver
	case isWrapper:
		x.MemberAt(receiver, inner, at.Start+1, role, space)
		return 0
	}
	return x.MemberAt(receiver, name, at.Start, role, space)
}

// wrappedBy returns the property whose wrapper "_name" or projection "$name" stands for.
func (x *extractor) wrappedBy(name string) (string, bool) {
	if len(name) < 2 {
		return "", false
	}
	return name[1:], name[0] == '$' && name[1] > '9' || name[0] == '_' && x.wrappers[name[1:]] && !x.wrappers[name]
}

func (x *extractor) types(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		if id := x.typ(n); !strings.HasSuffix(n.Kind(), "_modifiers") {
			ids = append(ids, id)
		}
	}
	return ids
}

func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "user_type", "identifier", "key_path_expression":
		return x.path(n)
	case "type_identifier":
		return x.name(n, facts.AsType, facts.Types)
	case "array_type":
		return x.Shape("Array", x.types(n)...)
	case "dictionary_type":
		return x.Shape("Dictionary", x.types(n)...)
	case "optional_type":
		return x.Shape("Optional", x.typ(n.Part(0)))
	case "protocol_composition_type":
		return x.Shape(composition, x.types(n)...)
	case "metatype":
		return x.TypeOf(x.typ(n.Part(0)))
	case "opaque_type", "existential_type", "type_parameter_pack", "type_pack_expansion", "tuple_type_item":
		if n.Has(":") {
			return x.typ(after(n, ":"))
		}
		return append(x.types(n), 0)[0]
	case "tuple_type":
		items := x.types(n)
		if len(items) == 1 {
			return items[0]
		}
		return x.Shape(lang.Tuple, items...)
	case "function_type":
		return x.functionType(n)
	}
	x.statements(n)
	return 0
}

// path reads a dotted name whose parts may have type arguments.
func (x *extractor) path(n syntax.Node) (id facts.ExprID) {
	for i, part := range slices.Collect(n.Parts()) {
		switch {
		case part.Kind() == "type_arguments":
			id = x.Apply(id, x.types(part)...)
		case i == 0:
			id = x.name(part, facts.AsType, facts.Types)
		case part.Is("Type"), part.Is("Protocol"):
			id = x.TypeOf(id)
		default:
			id = x.member(id, part, facts.AsType, facts.Types)
		}
	}
	return id
}

// thrown reads the type in the "throws(…)" of n, which a workaround keeps from the grammar.
func (x *extractor) thrown(n syntax.Node) {
	keyword := n.ChildOfKind("throws")
	rest, isTyped := bytes.CutPrefix(x.Source()[keyword.End():], []byte("("))
	written, _, isClosed := bytes.Cut(rest[:min(len(rest), 200)], []byte(")"))
	if !keyword.Exists() || !isTyped || !isClosed {
		return
	}
	path := strings.TrimPrefix(string(written), "any ")
	id, at := facts.ExprID(0), keyword.End()+1+uint32(len(written)-len(path))
	for name := range strings.SplitSeq(path, ".") {
		switch {
		case name == "":
		case id == 0:
			id = x.NameAt(name, at, facts.AsType, facts.Types)
		default:
			id = x.MemberAt(id, name, at, facts.AsType, facts.Types)
		}
		at += uint32(len(name)) + 1
	}
}

func (x *extractor) functionType(n syntax.Node) facts.ExprID {
	x.thrown(n)
	parameters := []facts.ExprID{0}
	if list := n.Part(0); list.Kind() == "tuple_type" {
		parameters = x.types(list)
	} else {
		x.typ(list)
	}
	result := x.typ(after(n, "->"))
	d := x.DeclareAs(facts.Function, "", facts.Span{Start: n.Start()})
	d.Type = result
	x.Enter(d, facts.Block)
	for _, typ := range parameters {
		x.unnamed(typ)
	}
	x.Pop()
	return x.TypeOf(x.Refer(d))
}
