package python

import (
	"bytes"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// lastName returns the name that ends n, if n is a dotted name.
func lastName(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "identifier":
		return n
	case "type":
		return lastName(n.Part(0))
	case "attribute", "member_type":
		return n.LastChild()
	}
	return syntax.Node{}
}

// genericOf returns what n gives arguments to, in brackets of either sort, or n.
func genericOf(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "type", "subscript", "generic_type", "call":
		return genericOf(n.Part(0))
	}
	return n
}

// documented returns the range of a statement with the comments above it, which
// for the first of a block stand before the block.
func (x *extractor) documented(statement syntax.Node) (facts.Span, string) {
	whole, doc := x.Documented(statement, nil)
	if block := statement.Parent(); block.Kind() == "block" && block.FirstChild() == statement {
		var outer facts.Span
		outer, doc = x.Documented(block, nil)
		whole.Start = min(whole.Start, outer.Start)
	}
	return whole, doc
}

func docString(statement syntax.Node) string {
	text := statement.Part(0)
	if statement.Kind() != "expression_statement" || text.Kind() != "string" {
		return ""
	}
	return facts.DocText(text.ChildOfKind("string_content").Bytes())
}

// definition reads the function or class n; whole is n with its decorators.
func (x *extractor) definition(n, whole syntax.Node) {
	var marks []facts.ExprID
	var decorators []string
	if whole != n {
		x.skipped(whole)
		for decorator := range whole.Parts() {
			if decorator.Kind() == "decorator" {
				marks = append(marks, x.unrefined(decorator.Part(0)))
				x.Call(marks[len(marks)-1], 0)
				decorators = append(decorators, lastName(genericOf(decorator.Part(0))).Text())
			}
		}
	}
	if !n.Exists() {
		return
	}
	// The header is read before the name is bound, and cannot see it in a class.
	name, outer, inner := n.Child("name"), x.Scope, x.flow
	hidden := x.in.kind == classScope && !x.in.binds(name.Bytes())
	d := x.define(facts.Function, name)
	bound := x.in.names[d.Name]
	if hidden {
		delete(x.in.names, d.Name)
	}
	d.Marks = marks
	x.list(d, n, whole)
	if n.Kind() == "class_definition" {
		x.classDefinition(d, n, decorators)
	} else {
		x.functionDefinition(d, n, decorators)
	}
	x.Scope, x.flow = outer, inner
	if hidden && bound != nil {
		x.in.names[d.Name] = bound
	}
}

func (x *extractor) list(d *facts.Draft, n, whole syntax.Node) {
	span, doc := x.documented(whole)
	s, body, colon := x.List(d, span), n.Child("body"), n.ChildOfKind(":")
	s.Signature, s.Doc, s.Body = x.Signature(n.Start(), max(colon.Start(), n.Child("name").End())), doc, facts.SpanOf(body)
	if text := docString(body.Part(0)); text != "" {
		s.Doc = text
	}
	for c := colon.Next(); c.Kind() == "comment"; c = c.Next() {
		if bytes.Contains(x.Source()[colon.End():c.Start()], []byte("\n")) {
			s.Body.Start = min(s.Body.Start, c.Start())
			break
		}
	}
}

func (x *extractor) classDefinition(d *facts.Draft, n syntax.Node, decorators []string) {
	d.Kind = facts.Class
	x.typeParameters(d, n.Child("type_parameters"))
	isTest := strings.HasPrefix(d.Name, "Test")
	for base := range n.Child("superclasses").Parts() {
		if base.Kind() == "keyword_argument" {
			x.expression(base.Child("value"))
			continue
		}
		d.Bases = append(d.Bases, x.base(base))
		switch name := lastName(genericOf(base)).Text(); {
		case strings.HasSuffix(name, "Enum"), name == "Flag", name == "IntFlag":
			d.Kind = facts.Enum
		case name == "Protocol":
			d.Kind = facts.Interface
		case name == "NamedTuple", name == "TypedDict":
			d.Flags |= record
		default:
			isTest = isTest || strings.Contains(name, "Test")
		}
	}
	for _, name := range decorators {
		if name == "dataclass" || name == "define" || name == "frozen" || name == "attrs" || name == "s" {
			d.Flags |= record
		}
	}
	if isTest {
		d.Flags |= facts.Test
	}
	if x.in.kind == classScope {
		x.Push(facts.FunctionBody) // an inner class does not see the body of the outer
	}
	x.Enter(d, facts.ClassBody)
	x.open(classScope)
	x.flow = new(flow)
	for statement := range n.Child("body").Parts() {
		if statement.Kind() == "decorated_definition" {
			statement = statement.Child("definition")
		}
		if statement.Kind() == "class_definition" && !statement.Child("superclasses").Exists() {
			x.in.ahead = append(x.in.ahead, statement.Child("name").Text())
		}
	}
	x.skipped(n)
	x.statements(n.Child("body"))
	x.close()
}

func (x *extractor) base(n syntax.Node) facts.ExprID { return x.AsBase(x.annotation(n)) }
