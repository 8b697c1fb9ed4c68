package javascript

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// assignment is a value that a variable or field is given after its declaration.
type assignment struct {
	scopedName              // of a variable, which may be declared further on
	field      *facts.Draft // or else the field
	value      facts.ExprID
}

// attachment is a member that an assignment has declared: its path, and the
// declaration that the path starts with, if the file has one.
type attachment struct {
	root *facts.Draft
	path string
}

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	left, right := n.Child("left"), n.Child("right")
	switch operator := n.Child("operator").Kind(); operator {
	case "":
		if value, declares := x.declaringAssignment(statementOf(n), left, unparenthesized(right)); declares {
			return value
		}
	case "??=", "||=", "&&=":
	default:
		x.target(left)
		return x.Operator(addition, x.expression(right))
	}
	value := x.expression(right)
	x.pattern(left, value, x.assign)
	return value
}

// target reads a place that is written to.
func (x *extractor) target(n syntax.Node) facts.ExprID {
	switch n = unparenthesized(n); n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		return x.valueName(n, facts.AsWrite)
	case "member_expression":
		return x.Member(x.receiverOf(n), n.Child("property"), facts.AsWrite, facts.Values)
	case "subscript_expression":
		return x.subscript(n, facts.AsWrite)
	case "non_null_expression":
		return x.target(n.Part(0))
	}
	return x.expression(n)
}

// assign notes that the place n is given value.
func (x *extractor) assign(n syntax.Node, value facts.ExprID) {
	place := x.target(n)
	x.expect(value, x.TypeOf(place))
	x.narrowByAssignment(n, place, value)
	if x.Expr(place).Op == facts.OpName {
		x.assignments = append(x.assignments, assignment{scopedName: scopedName{x.Scope, x.NameOf(place)}, value: value})
	} else if class := x.frame.class; class != nil && n.Child("object").Kind() == "this" && class.fields[x.NameOf(place)] != nil {
		x.assignments = append(x.assignments, assignment{field: class.fields[x.NameOf(place)], value: value})
	}
}

// settleAssignments gives data of no declared type all that is assigned to it.
// TypeScript holds a variable to the type that it starts with.
func (x *extractor) settleAssignments() {
	given := map[*facts.Draft][]facts.ExprID{}
	var order []*facts.Draft
	for _, a := range x.assignments {
		d := a.field
		if d == nil {
			d = x.lookup(a.scope, a.name)
		}
		if d == nil || d.Type != 0 || d.Kind != facts.Variable && d.Kind != facts.Field {
			continue
		}
		if x.typed && x.NameOf(d.Value) != nullType {
			continue
		}
		if given[d] == nil {
			order = append(order, d)
		}
		given[d] = append(given[d], a.value)
	}
	for _, d := range order {
		values := append(given[d], d.Value)
		if len(values) > maxItems {
			values = append(values[:maxItems], 0)
		}
		d.Value = x.Operator(assigned, 0, values...)
	}
}

// declaringAssignment reads an assignment that declares something, if it is one:
// an export, a field, or a member of a function, prototype or blank object.
func (x *extractor) declaringAssignment(whole, left, value syntax.Node) (id facts.ExprID, declares bool) {
	if left.Kind() != "member_expression" || !isPath(left) {
		if left.Is("exports") && value.Kind() == "assignment_expression" {
			return x.expression(value), true
		}
		return 0, false
	}
	object, key := left.Child("object"), left.Child("property")
	member := attachment{x.lookup(x.Scope, rootOf(object).Text()), left.Text()}
	switch class := x.frame.class; {
	case x.isExports(left):
		return x.exportWhole(whole, value), true
	case object.Kind() == "this":
		if x.typed || class == nil || class.static {
			return 0, false
		}
		return x.assignedField(class, whole, key, value)
	case x.attached[member]:
		return 0, false
	case x.isExports(object):
		if value.Is("void 0") || value.Kind() == "assignment_expression" && !isFunction(value.Child("right")) {
			return 0, false // compiled code clears its exports first
		}
		x.attached[member] = true
		return x.exportMember(whole, key, value), true
	case key.Is("prototype"):
		if x.typed || value.Kind() != "object" {
			return 0, false
		}
		x.prototypeObject(object, value)
		return 0, true
	case x.declaresMember(object, value):
		x.attached[member] = true
		return x.attach(whole, object, key, value), true
	}
	return 0, false
}

// declaresMember reports whether giving value to a member of object declares it.
func (x *extractor) declaresMember(object, value syntax.Node) bool {
	if d := x.lookup(x.Scope, object.Text()); d != nil && x.expandable[d] && x.ScopeAt(d.Scope).Owner == x.Owner().ID {
		return true
	}
	return !x.typed && (object.Child("property").Is("prototype") && (isFunction(value) || !x.InFunction()) || isFunction(value) && !x.InFunction())
}

func (x *extractor) assignedField(class *classBody, whole, key, value syntax.Node) (facts.ExprID, bool) {
	if _, known := class.fields[key.Text()]; known {
		return 0, false
	}
	scope := x.Scope
	if x.Scope = class.members; class.members == 0 {
		x.Scope = class.Inner
		x.Push(facts.Members)
	}
	d := x.Declare(kindOf(value, facts.Field), key)
	if x.Scope = scope; class.members == 0 {
		d.Owner = x.Refer(class.Draft)
	}
	if class.fields[d.Name] = nil; d.Kind == facts.Field {
		class.fields[d.Name] = d
	}
	x.define(d, whole, value, x.frame.receiver)
	return x.Refer(d), true
}

// attach declares the member key of object, a path that may end in "prototype".
func (x *extractor) attach(whole, object, key, value syntax.Node) facts.ExprID {
	flags := facts.Static
	if object.Child("property").Is("prototype") {
		flags, object = 0, object.Child("object")
	}
	owner := x.callee(object)
	x.Push(facts.Members)
	d := x.Declare(kindOf(value, facts.Field), key)
	d.Flags, d.Owner = flags, owner
	self := receiver{this: owner}
	if flags == 0 {
		self.this = x.Operator(isInstance, 0, owner)
	}
	x.define(d, whole, value, self)
	d.Listed.Qualifier = object.Text()
	x.Pop()
	return x.Refer(d)
}

// prototypeObject reads "class.prototype = {…}".
func (x *extractor) prototypeObject(class, literal syntax.Node) {
	owner := x.callee(class)
	self := receiver{this: x.Operator(isInstance, 0, owner)}
	x.Push(facts.Members)
	for entry := range literal.Parts() {
		var d *facts.Draft
		switch value := entry.Child("value"); entry.Kind() {
		case "method_definition":
			d = x.method(entry, self)
		case "pair":
			d = x.declareKey(kindOf(value, facts.Field), entry.Child("key"))
			x.define(d, entry, value, self)
		case "shorthand_property_identifier":
			d = x.Declare(facts.Field, entry)
			x.list(d, entry, syntax.Node{})
			d.Value = x.valueName(entry, facts.AsValue)
		default:
			x.statement(entry)
			continue
		}
		d.Owner, d.Listed.Qualifier = owner, class.Text()
	}
	x.Pop()
}
