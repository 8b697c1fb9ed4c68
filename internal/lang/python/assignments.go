package python

import (
	"bytes"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// assignment reads an assignment, which may be chained, and returns its value.
func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	left, right, annotation := n.Child("left"), n.Child("right"), n.Child("type")
	x.skipped(n)
	b := binding{node: n}
	if marker := lastName(annotation); marker.Is("Final") || marker.Is("ClassVar") || marker.Is("TypeAlias") {
		x.annotation(annotation)
	} else {
		b.annotation = x.annotation(annotation)
	}
	switch {
	case lastName(annotation).Is("TypeAlias"):
		b.value = x.annotation(right)
	case lastName(right.Child("function")).Is("TypeVar"), lastName(right.Child("function")).Is("ParamSpec"):
		b.value = x.typeVariable(right)
	default:
		b.value = x.expected(right, b.annotation)
	}
	x.bind(left, b)
	x.nameList(left, right)
	return b.value
}

// bind gives a value to a target, which may be a pattern of several.
func (x *extractor) bind(target syntax.Node, b binding) {
	switch target.Kind() {
	case "":
	case "identifier":
		x.bindName(target, b)
	case "attribute":
		x.bindAttribute(target, b)
	case "as_pattern_target", "parenthesized_expression":
		x.bind(target.Part(0), b)
	case "list_splat_pattern", "list_splat":
		x.bind(target.Part(0), binding{value: x.Literal("list", b.value), node: b.node})
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		if target.Kind() == "tuple_pattern" && !target.Has(",") {
			x.bind(target.Part(0), b)
			return
		}
		position, starred := 0, false
		for part := range target.Parts() {
			item := x.Nth(b.value, position)
			if starred = starred || isStarred(part); starred {
				item = x.Operator(element, b.value)
			}
			x.bind(part, binding{value: item, node: b.node})
			position++
		}
	default:
		x.expression(target)
	}
}

func (x *extractor) bindName(name syntax.Node, b binding) {
	if name.Start() == name.End() {
		return
	}
	if home := x.in.borrowed[string(name.Bytes())]; home != nil {
		home.later = append(home.later, lateAssignment{b, name, x.use(name, facts.AsWrite)})
		x.flow.assign(name.Text(), asDeclared)
		return
	}
	v := x.in.names[string(name.Bytes())]
	// The outline shows the first assignment, even after an import or a loop.
	if v == nil || v.Kind == facts.Import && x.in.kind < functionScope || v.Listed == nil && x.isListed(b) {
		v = x.declareVariable(name, b)
	} else {
		x.use(name, facts.AsWrite)
	}
	v.give(b)
	switch {
	case b.node.Exists() && !b.node.Child("right").Exists():
	case v.Kind == facts.Variant || v.Kind == facts.Alias || !v.Kind.IsData() && v.Kind != facts.Parameter:
		x.flow.assign(v.Name, asDeclared)
	case v.Type != 0 && !v.Flags.Has(facts.Receiver):
		x.flow.assign(v.Name, x.Operator(assigned, x.Refer(v.Draft), b.value))
	default:
		x.flow.assign(v.Name, b.value)
	}
}

func (x *extractor) bindAttribute(target syntax.Node, b binding) {
	object, name := target.Child("object"), target.Child("attribute")
	use := x.Member(x.expression(object), name, facts.AsWrite, 0)
	if class := x.classOf(object); class != nil && use != 0 {
		class.later = append(class.later, lateAssignment{b, name, use})
	}
	if dotted := subject(target); dotted != "" {
		x.flow.assign(dotted, x.Operator(assigned, use, b.value))
	}
}

func (x *extractor) isListed(b binding) bool { return b.node.Exists() && x.in.kind < functionScope }

func (x *extractor) declareVariable(name syntax.Node, b binding) *variable {
	v := x.declare(facts.Variable, name)
	if x.in.kind == classScope {
		v.Kind = facts.Field
	}
	if !x.isListed(b) {
		return v
	}
	annotation, value := b.node.Child("type"), b.node.Child("right")
	for value.Kind() == "assignment" {
		value = value.Child("right")
	}
	switch {
	case x.in.owner.Kind == facts.Enum && value.Exists() && !strings.HasPrefix(v.Name, "_"):
		v.Kind = facts.Variant
	case lastName(annotation).Is("TypeAlias"), !annotation.Exists() && name.Parent() == b.node && isTypingForm(value):
		v.Kind = facts.Alias
	case lastName(genericOf(annotation)).Is("Final"), isConstantName(v.Name):
		v.Kind = facts.Constant
	}
	statement := b.node
	for statement.Parent().Kind() == "assignment" {
		statement = statement.Parent()
	}
	if statement.Parent().Kind() == "expression_statement" {
		statement = statement.Parent()
	}
	x.listData(v.Draft, statement, value)
	return v
}

func isConstantName(name string) bool {
	return len(name) > 1 && name == strings.ToUpper(name) && name != strings.ToLower(name)
}

func (x *extractor) listData(d *facts.Draft, statement, value syntax.Node) {
	whole, doc := x.documented(statement)
	after := statement.Next()
	if text := docString(after); text != "" {
		doc = text
	} else if doc == "" && after.Kind() == "comment" && !bytes.Contains(x.Source()[whole.End:after.Start()], []byte("\n")) {
		doc = facts.CommentText(after.Bytes())
	}
	s := x.List(d, whole)
	s.Doc, s.Body = strings.TrimPrefix(doc, ": "), facts.SpanOf(value)
	s.Signature = x.FirstLine(statement.Start(), statement.End())
}
