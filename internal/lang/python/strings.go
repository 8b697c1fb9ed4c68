package python

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// plainContent returns the text of n if that is a string with nothing to expand.
func plainContent(n syntax.Node) syntax.Node {
	if content := n.Part(1); n.Kind() == "string" && content.Kind() == "string_content" && !n.Part(3).Exists() {
		return content
	}
	return syntax.Node{}
}

// nameList reads the strings that are put into __all__ or __slots__ as uses.
func (x *extractor) nameList(target, list syntax.Node) {
	isExports := x.in.kind == moduleScope && target.Is("__all__")
	v := x.in.names["__all__"]
	if isExports && v == nil || !isExports && (x.in.kind != classScope || !target.Is("__slots__")) {
		return
	}
	list.Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case kind == "list", kind == "tuple", kind == "expression_list", kind == "parenthesized_expression", kind == "argument_list", kind == "binary_operator":
			return true
		case isIdentifier(plainContent(n).Bytes()):
			if name := plainContent(n); isExports {
				v.Marks = append(v.Marks, x.use(name, facts.AsValue))
			} else {
				x.Member(x.Instance(x.Self(x.in.owner)), name, facts.AsValue, slot)
			}
		case isExports && n.IsNamed() && !n.IsExtra():
			v.Flags |= computed
		}
		return false
	})
}

// reflection reads the attribute that a call such as getattr(x, "name") or
// patch("package.name") names in a string.
func (x *extractor) reflection(function, list syntax.Node, args []facts.ExprID) {
	switch string(lastName(function).Bytes()) {
	case "getattr", "hasattr", "setattr", "delattr":
		if len(args) > 1 {
			x.noteLookup(args[0], list.Part(1))
		}
	case "get":
		x.noteGlobal(function.Child("object"), list.Part(0))
		return
	case "object", "patch":
	default:
		return
	}
	path := plainContent(list.Part(0))
	if dot := bytes.LastIndexByte(path.Bytes(), '.'); dot > 0 && isIdentifier(path.Bytes()[dot+1:]) {
		module := x.Module(string(path.Bytes()[:dot]), path.Start())
		x.MemberAt(module, string(path.Bytes()[dot+1:]), path.Start()+uint32(dot)+1, facts.AsValue, reflected)
	} else if name := plainContent(list.Part(1)); len(args) > 1 && isIdentifier(name.Bytes()) {
		x.Member(args[0], name, facts.AsValue, reflected)
	}
}
