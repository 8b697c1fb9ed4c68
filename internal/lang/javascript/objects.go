package javascript

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// object is an object literal, or the attributes of an element, while it is read.
// Each key declares a member of the literal's own type, and is also a use of the
// member of the type that the literal's place wants.
type object struct {
	value  facts.ExprID
	wanted facts.ExprID // a value of that type; 0 in a place that wants none
}

func (x *extractor) openObject(hasContext bool) object {
	d := x.nameless(facts.Struct)
	d.Flags |= objectLiteral
	o := object{value: x.Refer(d)}
	if hasContext {
		o.wanted = x.Instance(x.Expected(o.value))
	}
	x.Enter(d, facts.Members)
	return o
}

func (x *extractor) object(n syntax.Node, hasContext bool) facts.ExprID {
	// Data is listed only directly under a name that is itself at the top.
	owner := x.Owner()
	listsData := x.named && !x.InFunction() && owner.Listed != nil && owner.Kind != facts.Field && isInitialValue(n)
	o := x.openObject(hasContext)
	self := receiver{this: x.Operator(ownThis, o.value)}
	for entry := range n.Parts() {
		switch entry.Kind() {
		case "method_definition":
			x.property(o, x.method(entry, self), entry.Child("name"))
		case "pair":
			x.property(o, x.pair(entry, self, listsData, hasContext), entry.Child("key"))
		case "shorthand_property_identifier":
			d := x.Declare(facts.Field, entry)
			d.Value = x.narrowedValue(entry, x.valueName(entry, facts.AsValue))
			x.property(o, d, entry)
		case "spread_element":
			x.spread(o, entry)
		default:
			x.statement(entry)
		}
	}
	x.Pop()
	return o.value
}

// isInitialValue reports whether n, but for casts, is what a name starts as.
func isInitialValue(n syntax.Node) bool {
	parent := n.Parent()
	for parent.Kind() == "as_expression" || parent.Kind() == "satisfies_expression" {
		parent = parent.Parent()
	}
	return parent.Kind() == "variable_declarator" || parent.Kind() == "export_statement" || parent.Kind() == "assignment_expression"
}

func (x *extractor) pair(n syntax.Node, self receiver, listsData, hasContext bool) *facts.Draft {
	value := n.Child("value")
	if isFunction(value) {
		d := x.declareKey(facts.Method, n.Child("key"))
		if x.named {
			x.list(d, n, value.Child("body"))
		}
		x.function(d, value, self)
		return d
	}
	d, outer := x.declareKey(facts.Field, n.Child("key")), x.Scope
	if listsData {
		x.list(d, n, value)
		x.Enter(d, facts.Block)
	}
	if value.Kind() == "object" {
		d.Value = x.object(value, hasContext)
	} else {
		d.Value = x.expression(value)
	}
	x.Scope = outer
	return d
}

// property ties the member d of a literal to the type that is wanted of it.
func (x *extractor) property(o object, d *facts.Draft, key syntax.Node) {
	if o.wanted == 0 {
		return
	}
	var member facts.ExprID
	if key.Kind() == "computed_property_name" {
		member = x.Operator(subscript, o.wanted, x.Literal(stringType))
	} else {
		member = x.keyed(o.wanted, key, facts.AsWrite)
	}
	if d.Kind == facts.Method {
		x.Expect(x.Refer(d), x.TypeOf(member))
	} else if x.takesContext(d.Value) {
		x.Expect(d.Value, x.TypeOf(member))
	}
}

func (x *extractor) spread(o object, n syntax.Node) {
	d := x.DeclareAs(facts.Field, spreadMember, facts.Span{})
	d.Value = x.expression(n.Part(0))
	x.expect(d.Value, x.TypeOf(o.wanted))
}

// element reads JSX as a call of its component with an object of its attributes.
func (x *extractor) element(n syntax.Node) facts.ExprID {
	tag, named := n, x.named
	if n.Kind() == "jsx_element" {
		tag = n.Child("open_tag")
	}
	x.named = false
	if name := tag.Child("name"); isComponent(name) {
		x.component(n, tag, name)
	} else {
		for attribute := range tag.ChildrenIn("attribute") {
			value := attribute.Part(1)
			if attribute.Kind() != "jsx_attribute" {
				value = attribute
			}
			x.expect(x.expression(value), x.Shape(fromHost))
		}
		x.children(n)
	}
	x.named = named
	return x.Literal(fromHost)
}

func isComponent(tag syntax.Node) bool {
	name := tag.Bytes()
	return tag.Kind() == "member_expression" ||
		tag.Kind() == "identifier" && len(name) > 0 && (name[0] < 'a' || name[0] > 'z') && !bytes.Contains(name, []byte("-"))
}

func (x *extractor) component(n, tag, name syntax.Node) {
	callee := x.applied(x.callee(name), tag.Child("type_arguments"))
	o := x.openObject(true)
	for attribute := range tag.ChildrenIn("attribute") {
		switch key := attribute.Part(0); {
		case key.Kind() == "spread_element":
			x.spread(o, key)
		case key.Kind() == "property_identifier":
			d := x.Declare(facts.Field, key)
			if d.Value = x.Literal(trueLiteral); attribute.Part(1).Exists() {
				d.Value = x.expression(attribute.Part(1))
			}
			x.property(o, d, key)
		default:
			x.expression(attribute.Part(1))
		}
	}
	x.Pop()
	if last := x.children(n); x.takesContext(last) {
		x.Expect(last, x.TypeOf(x.MemberAt(o.wanted, "children", n.Start(), facts.Hidden, facts.Values)))
	}
	x.Call(callee, o.value)
	x.expression(n.Child("close_tag").Child("name"))
}

// children reads what stands between an element's tags, and returns the last
// expression in braces.
func (x *extractor) children(element syntax.Node) (last facts.ExprID) {
	for child := range element.Parts() {
		if child.Field() != "" {
			continue
		}
		if value := x.expression(child); child.Kind() == "jsx_expression" {
			last = value
		}
	}
	return last
}
