package javascript

import (
	"cmp"
	"strconv"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) variables(n syntax.Node) {
	for declarator := range n.Parts() {
		if declarator.Kind() != "variable_declarator" {
			x.statement(declarator)
			continue
		}
		v := variable{declarator: declarator, statement: statementOf(n), kind: facts.Variable, scope: x.Scope}
		if v.whole = v.statement; n.Part(1).Exists() {
			v.whole = declarator
		}
		if n.Kind() == "variable_declaration" {
			v.scope = x.frame.vars
		} else if n.Child("kind").Kind() != "let" {
			v.kind = facts.Constant
		}
		x.variable(v)
	}
}

// variable is one declarator of a statement.
type variable struct {
	declarator, statement syntax.Node
	whole                 syntax.Node // what its range covers
	kind                  facts.Kind
	scope                 facts.ScopeID
}

func (x *extractor) variable(v variable) {
	name, value := v.declarator.Child("name"), v.declarator.Child("value")
	if x.requiredAs(v, name, value) {
		return
	}
	isTop := !x.InFunction() && v.scope == x.frame.vars
	typ := cmp.Or(x.annotation(v.declarator.Child("type")), x.documentedType(v.declarator, value))
	if name.Kind() != "identifier" {
		source := x.expression(value)
		if typ != 0 {
			x.expect(source, typ)
			source = x.Instance(typ)
		}
		x.pattern(name, source, func(name syntax.Node, value facts.ExprID) {
			d := x.declareVariable(v, v.kind, name, facts.Values)
			if d.Value = value; isTop {
				x.list(d, v.whole, syntax.Node{})
			}
		})
		return
	}
	switch inner := unparenthesized(value); {
	case v.kind == facts.Variable && typ == 0 && x.isRedeclared(v.scope, name):
		x.assign(name, x.expression(value))
	case isFunction(inner):
		d := x.declareVariable(v, facts.Function, name, facts.Values)
		x.list(d, v.whole, inner.Child("body"))
		x.expandable[d] = typ == 0
		x.annotate(d, typ)
		x.function(d, inner, x.constructorReceiver(d))
	case inner.Kind() == "class":
		d := x.declareVariable(v, facts.Class, name, facts.Values|facts.Types)
		x.list(d, v.whole, inner.Child("body"))
		x.expandable[d] = !x.typed
		x.class(d, inner)
	default:
		d := x.declareVariable(v, v.kind, name, facts.Values)
		if isTop || value.Child("function").Is("useCallback") {
			x.list(d, v.whole, value)
		}
		x.expandable[d] = !x.typed && typ == 0 && isBlankObject(inner)
		x.initialise(d, typ, value)
		if typ != 0 && value.Exists() {
			x.narrowByAssignment(name, x.Refer(d), d.Value)
		}
	}
}

// declareVariable declares one of v's names in its scope, and exports it if v's statement does.
func (x *extractor) declareVariable(v variable, kind facts.Kind, name syntax.Node, space facts.Space) (d *facts.Draft) {
	x.in(v.scope, func() { d = x.declare(kind, name, space) })
	x.export(d, v.statement)
	return d
}

// isRedeclared reports whether "var" names a variable or parameter that is there
// already, and so only assigns to it.
func (x *extractor) isRedeclared(scope facts.ScopeID, name syntax.Node) bool {
	d := x.values[scopedName{scope, string(name.Bytes())}]
	return d != nil && (d.Kind == facts.Variable || d.Kind == facts.Parameter)
}

// annotate gives a function the type that the name which holds it is declared with.
func (x *extractor) annotate(function *facts.Draft, typ facts.ExprID) {
	if typ != 0 {
		function.Flags |= annotated
		function.Marks = []facts.ExprID{typ}
		x.Expect(x.Refer(function), typ)
	}
}

// initialise reads the initial value of data whose declared type, if any, is typ.
func (x *extractor) initialise(d *facts.Draft, typ facts.ExprID, value syntax.Node) {
	d.Type = typ
	if !value.Exists() {
		if typ == 0 && !x.ambient {
			d.Value = x.Literal(nullType)
		}
		return
	}
	named, outer := x.named, x.Scope
	if x.named = true; d.Listed != nil {
		x.Enter(d, facts.Block)
	}
	if value.Kind() == "object" && typ == 0 {
		d.Value = x.object(value, false)
	} else {
		d.Value = x.expression(value)
	}
	x.named, x.Scope = named, outer
	if typ == 0 && d.Kind != facts.Constant {
		d.Value = x.widened(value, d.Value)
	}
}

// widened returns the type that a literal gives to something that can change.
func (x *extractor) widened(n syntax.Node, value facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "string":
		return x.Literal(stringType)
	case "number":
		return x.Literal(numberType)
	case "true", "false":
		return x.Literal(booleanType)
	}
	return value
}

// isBlankObject reports whether n makes an object for assignments to fill.
func isBlankObject(n syntax.Node) bool {
	switch n.Kind() {
	case "assignment_expression":
		return isBlankObject(n.Child("right"))
	case "binary_expression":
		return n.Child("operator").Kind() == "||" && isBlankObject(n.Child("right"))
	}
	return n.Kind() == "object" && !n.Part(0).Exists() || n.Child("function").Is("Object.create")
}

// local declares a variable that the outline leaves out.
func (x *extractor) local(name syntax.Node, value facts.ExprID) {
	x.declare(facts.Variable, name, facts.Values).Value = value
}

// pattern takes value apart, and calls bind with each target and its part.
func (x *extractor) pattern(n syntax.Node, value facts.ExprID, bind func(target syntax.Node, value facts.ExprID)) {
	switch n.Kind() {
	case "":
	case "object_pattern":
		for part := range n.Parts() {
			x.propertyPattern(part, value, bind)
		}
	case "array_pattern":
		position := 0
		for part := range n.Children() {
			switch {
			case part.Kind() == ",":
				position++
			case part.Kind() == "rest_pattern":
				x.pattern(part.Part(0), x.Literal(arrayType, x.Operator(elementOf, value)), bind)
			case part.IsNamed() && !part.IsExtra():
				x.pattern(part, x.Operator(subscript, value, x.position(position)), bind)
			}
		}
	case "assignment_pattern":
		x.expect(x.expression(n.Child("right")), x.TypeOf(value))
		x.pattern(n.Child("left"), value, bind)
	case "ERROR":
		x.statements(n)
	default:
		bind(n, value)
	}
}

func (x *extractor) position(i int) facts.ExprID { return x.Literal(numberLiteral + strconv.Itoa(i)) }

func (x *extractor) propertyPattern(n syntax.Node, object facts.ExprID, bind func(syntax.Node, facts.ExprID)) {
	switch n.Kind() {
	case "shorthand_property_identifier_pattern":
		bind(n, x.Member(object, n, facts.AsValue, facts.Values))
	case "object_assignment_pattern":
		name := n.Child("left")
		member := x.keyed(object, name, facts.AsValue)
		x.expect(x.expression(n.Child("right")), x.TypeOf(member))
		x.pattern(name, member, bind)
	case "pair_pattern":
		x.pattern(n.Child("value"), x.keyed(object, n.Child("key"), facts.AsValue), bind)
	case "rest_pattern":
		x.pattern(n.Part(0), object, bind)
	default:
		x.statement(n)
	}
}

// keyed adds a use of the member of object that a key names.
func (x *extractor) keyed(object facts.ExprID, key syntax.Node, role facts.Role) facts.ExprID {
	switch key.Kind() {
	case "computed_property_name":
		return x.Operator(subscript, object, x.expression(key.Part(0)))
	case "number":
		return x.Operator(subscript, object, x.expression(key))
	case "string":
		key = content(key)
	case "object_pattern", "array_pattern":
		return 0
	}
	return x.Member(object, key, role, facts.Values)
}
