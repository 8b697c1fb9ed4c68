package elixir

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

func (x *extractor) parts(n syntax.Node) facts.ExprID {
	for part := range n.Parts() {
		x.expression(part)
	}
	return 0
}

// expression reads any node, and returns what is known of its value: a module or a struct.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		return x.identifier(n)
	case "alias":
		return x.alias(0, n, true)
	case "dot":
		if base, right := x.expression(n.Child("left")), n.Child("right"); right.Kind() == "alias" {
			return x.alias(base, right, false)
		}
	case "atom":
		return x.atom(n)
	case "call":
		return x.call(n, 0)
	case "unary_operator":
		return x.unary(n)
	case "binary_operator":
		return x.binary(n)
	case "map":
		return x.mapping(n, x.expression)
	case "pair":
		x.expression(n.Child("key"))
		x.Push(facts.Block)
		x.expression(n.Child("value"))
		x.Pop()
	case "do_block", "else_block", "rescue_block", "catch_block", "after_block":
		x.block(n)
	case "stab_clause":
		x.clause(n)
	case "quoted_atom", "string":
		x.noteComposed(n)
		x.parts(n)
	case "sigil":
		x.sigil(n)
	default:
		x.parts(n)
	}
	return 0
}

// block gives the statements of each section a scope of their own.
func (x *extractor) block(n syntax.Node) {
	x.Push(facts.Block)
	for part := range n.Parts() {
		if strings.HasSuffix(part.Kind(), "_block") {
			x.Pop()
			x.Push(facts.Block)
		}
		x.expression(part)
	}
	x.Pop()
}

func (x *extractor) ownModule() facts.ExprID {
	if x.module == nil || x.module.Flags.Has(quoted) {
		return 0
	}
	return x.Refer(x.module.Draft)
}

func (x *extractor) identifier(n syntax.Node) facts.ExprID {
	switch {
	case n.Is("__MODULE__"):
		return x.ownModule()
	case x.inType:
		return x.withArity(x.Name(n, facts.AsType, types), 0)
	case x.isUnsure:
		return x.Name(n, facts.AsValue, variables|guessed)
	}
	return x.Name(n, facts.AsValue, variables)
}

// atom may name a function, a field or an Erlang module.
func (x *extractor) atom(n syntax.Node) facts.ExprID {
	name := n.Text()[1:]
	if n.Field() == "left" && n.Parent().Kind() == "dot" {
		return x.Module(n.Text(), n.Start())
	}
	if !x.inType && scripting.IsWord(strings.TrimRight(name, "?!")) && name != "ok" && name != "error" {
		x.MemberAt(0, name, n.Start()+1, facts.AsValue, functions|fields|guessed)
	}
	return 0
}

// withArity adds a call of callee with so many arguments, and leaves its role as it is.
func (x *extractor) withArity(callee facts.ExprID, arity int) facts.ExprID {
	role := x.Expr(callee).Role
	call := x.Call(callee, make([]facts.ExprID, arity)...)
	x.Expr(callee).Role = role
	return call
}

// callee reads what a call or a capture names.
func (x *extractor) callee(target syntax.Node, role facts.Role) facts.ExprID {
	space := functions
	if x.inType {
		role, space = facts.AsType, types
	}
	switch name := target.Child("right"); {
	case target.Kind() == "identifier":
		return x.Name(target, role, space)
	case target.Kind() == "dot" && name.Kind() == "identifier":
		if !target.Parent().Has("arguments") && !x.inType {
			space |= fields
		}
		return x.Member(x.expression(target.Child("left")), name, role, space)
	}
	x.expression(target)
	return 0
}

// call reads a call, to which a pipe may add an argument.
func (x *extractor) call(n syntax.Node, piped int) facts.ExprID {
	f := formOf(n)
	if piped == 0 && (x.definition(f) || x.special(f)) {
		return 0
	}
	if isConcat(n) {
		x.notePrefixes(n.ChildOfKind("arguments"))
	}
	role := facts.AsCall
	if !n.Has("arguments") && piped == 0 && !isAlias(n.Child("target").Child("left")) {
		role = facts.AsValue
	}
	callee, arity := x.callee(n.Child("target"), role), piped+len(f.args)
	if x.applied(f) {
		return 0
	}
	x.parts(n.ChildOfKind("arguments"))
	if block := f.block(); block.Exists() {
		x.block(block)
		arity++
	}
	if slices.ContainsFunc(f.args, isSpliced) {
		x.Expr(callee).Space |= guessed // its arity is not known
		return 0
	}
	return x.withArity(callee, arity)
}

// applied reads "apply(module, :name, arguments)", and reports whether f is that.
func (x *extractor) applied(f form) bool {
	name := f.arg(1)
	if f.word != "apply" && f.word != "function_exported?" || len(f.args) != 3 || name.Kind() != "atom" {
		return false
	}
	x.MemberAt(x.expression(f.arg(0)), name.Text()[1:], name.Start()+1, facts.AsValue, functions|guessed)
	x.expression(f.arg(2))
	return true
}

// definition reads f if it defines something, and reports whether it does.
func (x *extractor) definition(f form) bool {
	if len(f.args) == 0 {
		return false
	}
	switch f.word {
	case "defmodule":
		x.moduleDefinition(facts.Module, f)
	case "defprotocol":
		x.moduleDefinition(facts.Interface, f)
	case "defimpl":
		x.implementation(f)
	case "alias", "import", "require", "use":
		x.directive(f)
	default:
		return x.module != nil && x.member(f)
	}
	return true
}

func (x *extractor) member(f form) bool {
	switch f.word {
	case "def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate":
		x.function(f)
	case "defstruct", "defexception":
		x.structFields(f)
	case "defoverridable":
		x.nameList(f.arg(0), x.Refer(x.module.Draft), facts.AsValue, functions)
		x.expression(f.arg(0))
	case "test", "describe":
		if f.arg(0).Kind() != "string" || !f.block().Exists() {
			return false
		}
		x.test(f)
	default:
		return false
	}
	return true
}

// special reads f if it is a form with scopes or patterns of its own, and reports whether it is.
func (x *extractor) special(f form) bool {
	switch f.word {
	case "quote":
		x.quote(f)
	case "unquote", "unquote_splicing":
		x.unquote(f)
	case "with", "for":
		x.comprehension(f)
	case "match?", "setup", "setup_all":
		if f.word != "match?" && !f.block().Exists() {
			return false
		}
		x.expression(f.arg(1))
		x.Push(facts.Block)
		x.pattern(f.arg(0), f.Start(), 0)
		x.expression(f.block())
		x.Pop()
	case "assert_receive", "assert_received", "refute_receive", "refute_received":
		x.pattern(f.arg(0), f.End(), 0)
		x.body(f)
	default:
		return false
	}
	return true
}

// comprehension reads "with" or "for", whose bindings only the main block sees.
func (x *extractor) comprehension(f form) {
	var outside []syntax.Node
	scope := x.Scope
	x.Push(facts.Block)
	for _, arg := range f.args {
		if arg.Kind() != "keywords" {
			x.generator(arg)
			continue
		}
		for pair := range arg.Parts() {
			if keyOf(pair) == "do" {
				x.expression(pair)
			} else {
				outside = append(outside, pair)
			}
		}
	}
	for part := range f.block().Parts() {
		if strings.HasSuffix(part.Kind(), "_block") {
			outside = append(outside, part)
		} else {
			x.expression(part)
		}
	}
	x.Scope = scope
	for _, n := range outside {
		x.expression(n)
	}
}

// generator reads a clause of "with" or "for". One with "<-" opens a scope, so that
// its guard sees the variables and the value on its right does not.
func (x *extractor) generator(n syntax.Node) {
	segments := []syntax.Node{n}
	if n.Kind() == "bitstring" {
		segments = slices.Collect(n.Parts())
	}
	last := len(segments) - 1
	if last < 0 || !segments[last].Child("operator").Is("<-") {
		x.expression(n)
		return
	}
	x.expression(segments[last].Child("right"))
	x.Push(facts.Block)
	x.patterns(append(segments[:last], segments[last].Child("left")), n.Start())
}

func (x *extractor) unary(n syntax.Node) facts.ExprID {
	operand := n.Part(0)
	switch operator := n.Child("operator"); {
	case operator.Is("@"):
		return x.attribute(n)
	case operator.Is("&") && operand.Child("operator").Is("/") && operand.Child("right").Kind() == "integer":
		named := operand.Child("left")
		if named.Kind() == "call" && !named.Has("arguments") {
			named = named.Child("target")
		}
		x.withArity(x.callee(named, facts.AsValue), arityOf(operand.Child("right")))
		return 0
	}
	return x.parts(n)
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	left, right := n.Child("left"), n.Child("right")
	switch n.Child("operator").Kind() {
	case "=":
		value := x.expression(right)
		return x.pattern(left, n.End(), value)
	case "<-":
		x.expression(right)
		x.pattern(left, n.End(), 0)
	case "|>":
		x.expression(left)
		if isConcat(right) {
			x.notePrefixes(left)
		}
		switch right.Kind() {
		case "call":
			x.call(right, 1)
		case "identifier":
			x.withArity(x.Name(right, facts.AsCall, functions), 1)
		default:
			x.expression(right)
		}
	case "::":
		if !x.inType {
			x.expression(left)
			x.segment(right)
		} else {
			x.expression(right) // the left only names an argument
		}
	default:
		x.parts(n)
	}
	return 0
}

// mapping reads a map or a struct, and its values by read. A key of a plain map may be a field's.
func (x *extractor) mapping(n syntax.Node, read func(syntax.Node) facts.ExprID) (value facts.ExprID) {
	space := fields | guessed
	if name := n.ChildOfKind("struct").Part(0); name.Kind() == "identifier" && !name.Is("__MODULE__") {
		read(name)
	} else if name.Exists() {
		value, space = x.Operator(structOf, x.expression(name)), fields
	}
	for item := range n.ChildOfKind("map_content").Parts() {
		if item.Kind() == "binary_operator" && item.Child("operator").Is("|") {
			if updated := read(item.Child("left")); value == 0 {
				value, space = updated, fields
			}
			item = item.Child("right")
		}
		if item.Kind() != "keywords" {
			read(item)
			continue
		}
		for pair := range item.Parts() {
			if key := keyOf(pair); key != "" {
				x.MemberAt(value, key, pair.Start(), facts.AsValue, space)
			}
			read(pair.Child("value"))
		}
	}
	return value
}
