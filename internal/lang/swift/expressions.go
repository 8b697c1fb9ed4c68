package swift

import (
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// affixes are what stands before and after an operand.
type affixes struct {
	dotted   bool          // a dot before it makes it an implicit member
	generic  facts.ExprID  // a type with arguments, that the operand is a member or the arguments of
	suffixes []syntax.Node // members, arguments, "?" and "!"
}

func suffixesOf(n syntax.Node) []syntax.Node { return suffixesAfter(n.FirstChild()) }

func suffixesAfter(n syntax.Node) (suffixes []syntax.Node) {
	for n = n.Next(); n.Exists(); n = n.Next() {
		suffixes = append(suffixes, n)
	}
	return suffixes
}

func (x *extractor) expression(n syntax.Node) facts.ExprID {
	if !n.Exists() {
		return 0
	}
	value, _ := x.group(x.operands(nil, term{}, n, affixes{}), 0)
	return value
}

// chain reads an operand with its affixes.
func (x *extractor) chain(n syntax.Node, around affixes) facts.ExprID {
	var id facts.ExprID
	switch kind := n.Kind(); {
	case around.generic != 0 && around.dotted:
		id = x.member(around.generic, n, roleOf(n), anything)
	case around.generic != 0 && kind == "tuple_expression":
		id = x.Call(around.generic, x.labelled(n)...)
	case around.dotted && (kind == "simple_identifier" || kind == "user_type"):
		id = x.member(x.Operator(implicit, 0), n, facts.AsValue, anything)
	case kind == "simple_identifier" && x.binds && len(around.suffixes) == 0:
		x.local(n, 0, n.End())
	case n.Is("type") && len(around.suffixes) > 0 && strings.HasPrefix(around.suffixes[0].Text(), "(of:"):
		id = x.TypeOf(x.expression(around.suffixes[0].Part(0).Part(0).Child("value")))
		around.suffixes = around.suffixes[1:]
	case strings.HasSuffix(kind, "y_literal") && isCapitalised(n.Part(0).Text()) && len(around.suffixes) > 0 && around.suffixes[0].Kind() == "call_suffix" && !n.Has(","):
		// "[Item]()" makes a value of the type that it spells.
		id = x.literal(n)
		x.Expr(id).Op = facts.OpShape
	default:
		id = x.primary(n)
	}
	return x.suffixed(id, around.suffixes)
}

func (x *extractor) suffixed(id facts.ExprID, suffixes []syntax.Node) facts.ExprID {
	isOptional := false
	for i := 0; i < len(suffixes); i++ {
		switch n := suffixes[i]; n.Kind() {
		case "navigation_suffix":
			if index, err := strconv.Atoi(n.Part(0).Text()); err == nil {
				id = x.Nth(id, index)
			} else {
				id = x.member(id, n.Part(0), roleOf(n.Part(0)), anything)
			}
		case "call_suffix", "constructor_suffix":
			// The grammar may take a trailing closure for a call of its own.
			last := i
			if i+1 < len(suffixes) && suffixes[i+1].Kind() == "call_suffix" && !suffixes[i+1].Has("value_arguments") {
				last++
			}
			id, i = x.call(id, suffixes[i:last+1]), last
		case "?", "!", "bang":
			id, isOptional = x.Operator(unwrapped, id), isOptional || n.Kind() == "?"
		default:
			x.statements(n)
		}
	}
	if isOptional {
		return x.Operator(wrapped, id)
	}
	return id
}

// roleOf goes by the convention that only a type's name is capitalised.
func roleOf(name syntax.Node) facts.Role {
	if isCapitalised(name.Text()) {
		return facts.AsType
	}
	return facts.AsValue
}

func (x *extractor) call(callee facts.ExprID, suffixes []syntax.Node) facts.ExprID {
	var args []facts.ExprID
	list := suffixes[0].ChildOfKind("value_arguments")
	for argument := range list.Parts() {
		args = append(args, x.argument(argument)...)
	}
	for _, suffix := range suffixes {
		for part := range suffix.Parts() {
			switch colon := part.Previous(); {
			case part.Kind() != "lambda_literal":
			case colon.Kind() == ":":
				args = append(args, x.labelledBy(colon.Previous(), x.closure(part)))
			default:
				closure := x.closure(part)
				x.Draft(x.Expr(closure).Decl()).Flags |= trailing
				args = append(args, closure)
			}
		}
	}
	if list.Has("[") {
		callee = x.MemberAt(callee, subscript, list.Start(), facts.Hidden, facts.Values)
	}
	if callee == 0 {
		callee = x.Operator(wrapped, 0) // the labels need a call to be part of
	}
	call := x.Call(callee, args...)
	if list.Part(0).Child("reference_specifier").Exists() {
		return 0 // "name(label:)" names a function without calling it
	}
	return call
}

// argument returns one argument, or one for each label of "name(first:second:)".
func (x *extractor) argument(n syntax.Node) (args []facts.ExprID) {
	if n.IsError() {
		return []facts.ExprID{x.Operator(lang.Spread, x.statements(n))}
	}
	for part := range n.Parts() {
		if part.Kind() != "value_argument_label" {
			continue
		}
		value := x.expression(nextValue(part))
		if !part.Is("_") {
			value = x.labelledBy(part, value)
		}
		args = append(args, value)
	}
	if len(args) == 0 {
		return []facts.ExprID{x.expression(n.Child("value"))}
	}
	return args
}

// labelled reads a tuple as the arguments that it is.
func (x *extractor) labelled(tuple syntax.Node) (args []facts.ExprID) {
	for value := range tuple.Children() {
		if colon := value.Previous(); colon.Kind() == ":" {
			args = append(args, x.labelledBy(colon.Previous(), x.expression(value)))
		} else if value.Field() == "value" {
			args = append(args, x.expression(value))
		}
	}
	return args
}

func nextValue(label syntax.Node) syntax.Node {
	if value := nextPart(label); value.Kind() != "value_argument_label" {
		return value
	}
	return syntax.Node{}
}

func (x *extractor) primary(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "simple_identifier":
		return x.name(n, roleOf(n), anything)
	case "self_expression":
		return x.selfValue()
	case "super_expression":
		return x.Operator(lang.Super, x.selfValue())
	case "user_type", "array_type", "dictionary_type":
		return x.valuePath(n)
	case "constructor_expression":
		return x.call(x.valuePath(n.Part(0)), []syntax.Node{n.ChildOfKind("constructor_suffix")})
	case "macro_invocation":
		return x.call(x.name(n.Part(0), facts.AsCall, facts.Macros), []syntax.Node{n.ChildOfKind("call_suffix")})
	case "key_path_expression":
		return x.keyPath(n)
	case "lambda_literal":
		return x.closure(n)
	case "if_statement":
		return x.branch(n)
	case "switch_statement":
		return x.switchStatement(n)
	case "interpolated_expression":
		x.expression(n.Child("value"))
	case "attribute":
		x.attribute(n)
	case "type_identifier", "optional_type", "function_type", "tuple_type", "metatype":
		return x.typ(n)
	case "availability_condition", "directive", "playground_literal", "value_argument_label":
	default:
		return x.literal(n)
	}
	return 0
}

// valuePath reads what the grammar takes for a type, though its last parts may be values.
func (x *extractor) valuePath(n syntax.Node) facts.ExprID {
	if n.Kind() != "user_type" {
		return x.collection(n)
	}
	id := x.typ(n)
	for e := x.Expr(id); e.Op == facts.OpMember || e.Op == facts.OpName || e.Op == facts.OpApply; e = x.Expr(e.X) {
		if e.Space = anything; e.IsUse() && !isCapitalised(string(x.Source()[e.At:e.At+1])) {
			e.Role = facts.AsValue
		}
	}
	return id
}

// collection reads "[a.b]" or "[a: b]" before a dot, which is a type only if its parts look like types.
func (x *extractor) collection(n syntax.Node) facts.ExprID {
	name, isType := "Dictionary", true
	if n.Kind() == "array_type" {
		name = "Array"
	} else if n.Kind() != "dictionary_type" {
		return x.typ(n)
	}
	var parts []facts.ExprID
	for part := range n.Parts() {
		last := part.LastChild()
		parts, isType = append(parts, x.valuePath(part)), isType && (last.Kind() != "type_identifier" || isCapitalised(last.Text()))
	}
	if isType {
		return x.Shape(name, parts...)
	}
	return x.Literal(name, parts...)
}

// selfValue is "self", which in a static member is the type.
func (x *extractor) selfValue() facts.ExprID {
	for d := x.Owner(); d.ID != 0 && d != x.owner; d = x.Draft(d.Parent) {
		if d.Flags.Has(facts.Static) {
			return x.self()
		}
	}
	return x.Instance(x.self())
}

func (x *extractor) keyPath(n syntax.Node) facts.ExprID {
	id := x.Operator(keyPath, 0)
	for part := range n.Children() {
		switch part.Kind() {
		case "type_identifier", "array_type", "dictionary_type":
			id = x.Instance(x.typ(part))
		case "simple_identifier":
			id = x.member(id, part, facts.AsValue, anything)
		case "?", "bang":
			id = x.Operator(unwrapped, id)
		case "type_arguments", "value_argument":
			x.statements(part)
			id = 0
		}
	}
	return id
}

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	switch kind := n.Kind(); {
	case kind == "tuple_expression":
		items := x.items(n, "value")
		if len(items) == 1 {
			return items[0]
		}
		return x.Literal(lang.Tuple, items...)
	case kind == "array_literal":
		return x.Literal("Array", x.Either(x.items(n, "element")...))
	case kind == "dictionary_literal":
		return x.Literal("Dictionary", x.Either(x.items(n, "key")...), x.Either(x.items(n, "value")...))
	case kind == "nil":
		return x.Literal(kind)
	case kind == "boolean_literal":
		return x.Literal("Bool")
	case kind == "real_literal":
		return x.Literal("Double")
	case slices.Contains([]string{"integer_literal", "hex_literal", "oct_literal", "bin_literal"}, kind):
		return x.Literal("Int")
	case strings.HasSuffix(kind, "string_literal"):
		x.statements(n)
		return x.Literal("String")
	}
	x.statements(n)
	return 0
}

func (x *extractor) items(n syntax.Node, field string) (ids []facts.ExprID) {
	for part := range n.Children() {
		if part.Field() == field && part.Kind() != "?" {
			ids = append(ids, x.expression(part))
		}
	}
	return ids
}
