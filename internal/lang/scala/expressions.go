package scala

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// operand reads an expression whose underscores belong to a function around it.
func (x *extractor) operand(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier", "operator_identifier", "type_identifier":
		return x.identifier(n)
	case "field_expression", "stable_identifier":
		return x.selection(n.Part(0), n.Part(1), facts.AsValue, facts.Values)
	case "call_expression":
		return x.call(n)
	case "generic_function":
		return x.generic(n, x.operand)
	case "infix_expression":
		return x.infix(n)
	case "postfix_expression":
		if n.Part(1).Is("_") {
			x.operand(n.Part(0))
			return 0
		}
		return x.member(x.operand(n.Part(0)), n.Part(1), facts.AsValue, facts.Values)
	case "instance_expression":
		return x.instance(n)
	case "lambda_expression":
		return x.lambda(n, nil)
	case "case_block", "indented_cases":
		return x.literal(n, func() facts.ExprID {
			return x.cases(n, x.Refer(x.DeclareAs(facts.Parameter, "", facts.Span{})))
		})
	case "block", "indented_block":
		return x.block(slices.Collect(n.Parts()))
	case "wildcard":
		return x.hole()
	}
	return x.compound(n)
}

func (x *extractor) hole() (id facts.ExprID) {
	if len(x.holes) > 0 {
		id, x.holes = x.holes[0], x.holes[1:]
	}
	return id
}

func (x *extractor) compound(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "parenthesized_expression":
		return x.expression(n.Part(0))
	case "tuple_expression":
		return x.Literal(lang.Tuple, x.expressions(n)...)
	case "if_expression":
		x.expression(n.Child("condition"))
		return x.Either(x.expression(n.Child("consequence")), x.expression(n.Child("alternative")))
	case "match_expression":
		if loop := n.Child("value"); loop.Kind() == "for_expression" { // the grammar ends "for (…) a match {…}" before "match"
			x.comprehension(loop, n.Child("body"))
			return 0
		}
		return x.cases(n.Child("body"), x.operand(n.Child("value")))
	case "try_expression":
		return x.try(n)
	case "for_expression":
		x.comprehension(n, syntax.Node{})
		return 0
	case "assignment_expression":
		target := x.operand(n.Child("left"))
		if e := x.Expr(target); e.IsUse() {
			e.Role = facts.AsWrite
		}
		x.Expect(x.expression(n.Child("right")), x.TypeOf(target))
		return x.Literal("Unit")
	case "ascription_expression":
		value, typ := x.operand(n.Part(0)), x.typ(n.Part(1))
		x.Expect(value, typ)
		return x.Instance(typ)
	case "interpolated_string_expression":
		if x.statements(n.ChildOfKind("interpolated_string")); lang.Among(n.Part(0).Text(), "s f raw") {
			return x.Literal("String")
		}
		return x.Call(x.member(x.Literal("StringContext"), n.Part(0), facts.AsCall, facts.Values), x.Operator(lang.Spread, 0))
	case "stable_type_identifier", "generic_type", "annotation":
		return x.typ(n)
	}
	x.statements(n)
	return x.constant(n)
}

func (x *extractor) constant(n syntax.Node) facts.ExprID {
	switch suffix := strings.ToLower(string(n.Bytes()[max(0, len(n.Bytes())-1):])); {
	case n.Kind() == "integer_literal" && suffix == "l":
		return x.Literal("Long")
	case n.Kind() == "integer_literal":
		return x.Literal("Int")
	case n.Kind() == "floating_point_literal" && suffix != "f":
		return x.Literal("Double")
	}
	switch n.Kind() {
	case "string":
		return x.Literal("String")
	case "boolean_literal":
		return x.Literal("Boolean")
	case "character_literal":
		return x.Literal("Char")
	case "null_literal", "throw_expression", "return_expression":
		return x.Literal("Nothing")
	}
	return 0
}

func (x *extractor) try(n syntax.Node) facts.ExprID {
	value, catch := x.expression(n.Child("body")), n.ChildOfKind("catch_clause")
	x.statements(n.ChildOfKind("finally_clause"))
	switch {
	case catch.Has("case"):
		return x.Either(value, x.caseClause(catch, 0))
	case catch.Part(0).Has("case_clause"):
		return x.Either(value, x.cases(catch.Part(0), 0))
	}
	x.statements(catch)
	return value
}

func (x *extractor) expressions(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		ids = append(ids, x.expression(n))
	}
	return ids
}

func (x *extractor) identifier(n syntax.Node) facts.ExprID {
	switch {
	case n.Is("this"):
		return x.this(x.class)
	case n.Is("super"):
		return x.Operator(lang.Super, x.this(x.class))
	case n.Is("???"):
		return x.Literal("Nothing")
	case n.Is("_root_"):
		return x.Module("", n.Start())
	}
	return x.name(n, facts.AsValue, facts.Values)
}

// selection reads "receiver.name".
func (x *extractor) selection(receiver, name syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch {
	case name.Is("this"):
		return x.Instance(x.name(receiver, facts.AsType, facts.Types))
	case name.Is("super"):
		return x.Operator(lang.Super, x.Instance(x.name(receiver, facts.AsType, facts.Types)))
	case receiver.Kind() == "generic_function" && receiver.Part(0).Is("super"):
		return x.member(x.Operator(lang.Super, 0, x.types(receiver.Part(1))...), name, role, space)
	}
	return x.member(x.operand(receiver), name, role, space)
}

// generic reads "f[T]", and f with read.
func (x *extractor) generic(n syntax.Node, read func(syntax.Node) facts.ExprID) facts.ExprID {
	function, types := read(n.Part(0)), x.types(n.ChildOfKind("type_arguments"))
	if x.NameOf(function) == "asInstanceOf" && len(types) == 1 {
		return x.Instance(types[0])
	}
	return x.Apply(function, types...)
}

// again adds a second use of the name id, which directly follows the first.
func (x *extractor) again(id facts.ExprID, space facts.Space) facts.ExprID {
	if e := x.Expr(id); !e.IsUse() {
		return id
	}
	return x.MemberAt(id, x.NameOf(id), x.Expr(id).At, facts.AsValue, space)
}

// callee reads what is called. A name is used again, for the "apply" that it may stand for.
func (x *extractor) callee(n syntax.Node) facts.ExprID {
	switch {
	case n.Is("this") && x.Owner().Kind == facts.Constructor:
		return x.name(n, facts.AsCall, constructors)
	case n.Kind() == "generic_function":
		return x.generic(n, x.callee)
	}
	id := x.operand(n)
	if e := x.Expr(id); e.IsUse() && n.Kind() != "parenthesized_expression" && n.Kind() != "block" {
		e.Role = facts.AsCall
		return x.again(id, applied)
	}
	return id
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	list := n.Child("arguments")
	if function := n.Child("function"); list.Has("using") || function.Kind() == "instance_expression" {
		value := x.operand(function)
		x.arguments(list)
		return value
	}
	callee := x.callee(n.Child("function"))
	if callee == 0 {
		callee = x.Operator("", 0) // named arguments need a call to be part of
	}
	return x.Call(callee, x.arguments(list)...)
}

func (x *extractor) arguments(list syntax.Node) (args []facts.ExprID) {
	switch list.Kind() {
	case "", "unit":
		return nil
	case "colon_argument":
		if list.Has("=>") {
			return []facts.ExprID{x.lambda(list, nil)}
		}
		return x.expressions(list)
	case "arguments", "tuple_expression", "parenthesized_expression":
	default:
		return []facts.ExprID{x.operand(list)}
	}
	for n := range list.Parts() {
		switch left := n.Child("left"); {
		case n.Kind() == "assignment_expression" && left.Kind() == "identifier":
			args = append(args, x.Keyword(left, x.expression(n.Child("right"))))
		case n.Part(1).Kind() == "repeated_parameter_type", n.Kind() == "postfix_expression" && n.Part(1).Is("*"):
			args = append(args, x.Operator(lang.Spread, x.operand(n.Part(0))))
		default:
			args = append(args, x.expression(n))
		}
	}
	return args
}

// instance reads "new", and the types that mixins, which the grammar takes for operands, add with their body.
func (x *extractor) instance(n syntax.Node, mixins ...syntax.Node) facts.ExprID {
	body := n.ChildOfKind("template_body")
	if compound := n.ChildOfKind("compound_type"); !body.Exists() && len(mixins) == 0 && !compound.Exists() && !isBody(n.Part(0)) {
		return x.New(x.typ(n.Part(0)), x.arguments(n.ChildOfKind("arguments"))...)
	} else if !body.Exists() {
		body = compound.ChildOfKind("refinement")
	}
	if isBody(n.Part(0)) {
		body = n.Part(0)
	}
	bases := x.bases(n)
	for _, mixin := range mixins {
		if mixin.Kind() == "call_expression" {
			mixin, body = mixin.Child("function"), mixin.Child("arguments")
		}
		bases = append(bases, x.AsBase(x.typ(mixin)))
	}
	return x.anonymousClass(bases, body)
}

// infix reads a run of operators, which the grammar groups from the left whatever they are.
func (x *extractor) infix(n syntax.Node) facts.ExprID {
	var run []syntax.Node
	for ; n.Kind() == "infix_expression"; n = n.Child("left") {
		right := n.Child("right")
		if n.Has("colon_argument") {
			right = n.ChildOfKind("colon_argument")
		}
		run = append(run, right, n.Child("operator"))
	}
	run = append(run, n)
	slices.Reverse(run)
	var mixins []syntax.Node
	for n.Kind() == "instance_expression" && len(run) > 2 && run[1].Is("with") {
		mixins, run = append(mixins, run[2]), run[2:]
	}
	var first facts.ExprID
	if len(mixins) > 0 {
		first = x.instance(n, mixins...)
	} else {
		first = x.operand(n)
	}
	value, _ := x.group(first, run[1:], 0)
	return value
}

// precedence is higher for an operator that binds more tightly.
func precedence(operator string) int {
	if isAssignment(operator) || operator == "" {
		return 0
	}
	for level, first := range [...]string{"|", "^", "&", "=!", "<>", ":", "+-", "*/%", "?~#@\\"} {
		if strings.Contains(first, operator[:1]) {
			return level + 2
		}
	}
	return 1
}

func isAssignment(operator string) bool {
	return len(operator) > 1 && operator[0] != '=' && strings.HasSuffix(operator, "=") && !lang.Among(operator, "<= >= !=")
}

// group applies to left the operators and operands in run, up to the first operator below a level.
func (x *extractor) group(left facts.ExprID, run []syntax.Node, level int) (facts.ExprID, []syntax.Node) {
	for len(run) > 1 && precedence(run[0].Text()) >= level {
		operator, right := run[0], run[1]
		tighter, isReversed := precedence(operator.Text())+1, strings.HasSuffix(operator.Text(), ":")
		if isReversed {
			tighter--
		}
		var args []facts.ExprID
		if run = run[2:]; len(run) > 1 && precedence(run[0].Text()) >= tighter || isReversed {
			args = []facts.ExprID{0}
			args[0], run = x.group(x.operand(right), run, tighter)
		} else {
			args = x.arguments(right)
		}
		if isReversed {
			left, args[0] = args[0], left
		}
		left = x.operate(left, operator, args)
	}
	return left, run
}

func (x *extractor) operate(left facts.ExprID, operator syntax.Node, args []facts.ExprID) facts.ExprID {
	value := x.Call(x.member(left, operator, facts.AsCall, facts.Values), args...)
	switch {
	case operator.Is("=="), operator.Is("!="):
		return x.Literal("Boolean")
	}
	return value
}
