package audit

import (
	"cmp"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// settings returns what a mock is given under one of a list of names: as a keyword, by a call, or by assignment.
func (m mock) settings(v *code.File, list string) (values []syntax.Node) {
	for _, name := range v.Words[list] {
		if value := v.Option(m.call, name); value.Exists() {
			values = append(values, value)
		}
	}
	for _, c := range m.callsOn(v, list) {
		values = append(values, c.Arg(0))
	}
	held := m.holder(v)
	for _, a := range v.Assignments {
		if v.Role(a.Target) == code.Member && v.Lists(list, v.NameOf(a.Target)) && held.is(v.Operand(a.Target, 0)) {
			values = append(values, a.Value)
		}
	}
	return values
}

// callsOn returns the calls of the listed methods of a mock.
func (m mock) callsOn(v *code.File, list string) (calls []*code.Call) {
	held := m.holder(v)
	for _, c := range v.Calls {
		if v.Lists(list, c.Name) && (c == m.call || v.Bare(c.Receiver) == m.call.Node || held.is(c.Receiver)) {
			calls = append(calls, c)
		}
	}
	return calls
}

// holder is a variable, and the code in which it holds a mock.
type holder struct {
	name string
	span facts.Span
}

func (h holder) is(n syntax.Node) bool {
	return h.name != "" && n.Is(h.name) && h.span.Holds(n.Start())
}

// holder returns the variable that a mock is bound to, by assignment, by a with statement or as a decorator.
func (m mock) holder(v *code.File) holder {
	n := m.call.Node
	h := holder{span: facts.Span{Start: n.End(), End: cmp.Or(v.Around(n, code.Function), v.Tree.Root()).End()}}
	switch parent := n.Parent(); {
	case m.given.Exists() && v.Role(m.given) != code.Field, v.Option(m.call, "new").Exists(), v.Option(m.call, "new_callable").Exists():
		return holder{}
	case parent.Child("alias").Exists():
		h.name, h.span.End = parent.Child("alias").Text(), parent.Parent().Parent().Parent().End()
	case strings.HasPrefix(parent.Text(), "@"):
		h.name, h.span.End = decoratedParameter(v, parent), parent.Parent().End()
	case v.Role(parent) == code.Assign:
		h.name = v.Operand(parent, 0).Text()
	}
	for _, a := range v.Assignments {
		if h.is(a.Target) {
			h.span.End = a.Node.Start()
		}
	}
	return h
}

// decoratedParameter returns the name of the parameter that a patching decorator fills. The lowest fills the first.
func decoratedParameter(v *code.File, decorator syntax.Node) string {
	position, next := 0, decorator.Next()
	for ; strings.HasPrefix(next.Text(), "@"); next = next.Next() {
		c := v.CallAt(next.Part(0))
		if c == nil || (!v.Is("mock_path", c) || len(c.Args) != 1) && (!v.Is("mock_member", c) || len(c.Args) != 2) {
			return "" // it may or may not fill one
		}
		position++
	}
	if v.Role(next) != code.Function {
		return ""
	}
	parameters := v.Operand(next, 0)
	if first := parameters.Part(0); first.Is("self") || first.Is("cls") {
		position++
	}
	name, _, _ := strings.Cut(parameters.Part(position).Text(), ":")
	return name
}
