package outline

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// maxNesting bounds how deep symbols stand, since every target spells out all its owners.
const maxNesting = 64

// Symbol is a declaration that a rule has found.
type Symbol struct {
	rule            *Declaration
	Node            syntax.Node
	Name, Qualifier string
	At              facts.Span // of the name
	// Own lacks the comments above. A Body that is empty but not zero says where one would stand.
	Own, Body facts.Span
}

type extractor struct {
	*Definition
	b      *facts.Builder
	layout layout

	symbols []Symbol
	// uses holds the names that rules have marked; Hidden marks a declaration's own.
	uses  map[syntax.Node]facts.Role
	names []syntax.Node // the keys of uses, in no order
	// positions holds each node's place among its siblings, for the parents that needed it.
	positions map[syntax.Node]int
	namesakes map[string]int
}

func extract(d *Definition, b *facts.Builder, root syntax.Node, isData bool) {
	x := &extractor{
		Definition: d, b: b, layout: newLayout(b, root, isData),
		uses: map[syntax.Node]facts.Role{}, positions: map[syntax.Node]int{}, namesakes: map[string]int{},
	}
	root.Walk(func(n syntax.Node) bool {
		if n.IsNamed() {
			x.findDeclaration(n)
			x.findUses(n, d.Calls, facts.AsCall)
			x.findUses(n, d.Uses, facts.AsValue)
		}
		return true
	})
	if d.Refine != nil {
		d.Refine(b.Source(), x.symbols)
	}
	x.extendHeadings(root)
	x.report()
}

func (x *extractor) mark(name syntax.Node, role facts.Role) {
	if _, marked := x.uses[name]; !marked && name.End() > name.Start() {
		x.uses[name], x.names = role, append(x.names, name)
	}
}

func (x *extractor) findUses(n syntax.Node, rules []Use, role facts.Role) {
	for i := range rules {
		switch rule := &rules[i]; {
		case !rule.Node.matches(n):
		case rule.Name.steps == nil:
			x.mark(n, role)
		default:
			x.mark(rule.Name.first(n), role)
		}
	}
}

func (x *extractor) findDeclaration(n syntax.Node) {
	for i := range x.Declarations {
		if rule := &x.Declarations[i]; rule.Node.matches(n) {
			s := Symbol{rule: rule, Node: n}
			if x.measure(&s); !s.Own.Empty() && x.name(&s) {
				x.symbols = append(x.symbols, s)
				return
			}
		}
	}
}

func (x *extractor) measure(s *Symbol) {
	s.Own = x.layout.tight(facts.SpanOf(s.Node))
	if parts := s.rule.Body.all(s.Node); len(parts) > 0 {
		s.Body = x.layout.tight(facts.Span{Start: parts[0].Start(), End: parts[len(parts)-1].End()})
	}
	if s.rule.Indented {
		end := x.layout.endOfIndented(s.Own)
		if !s.Body.Empty() && s.Body.End == s.Own.End {
			s.Body.End = end
		}
		s.Own.End = end
	}
	if s.Body.Empty() || s.Body.Start < s.Own.Start || s.Body.End > s.Own.End {
		s.Body = facts.Span{}
	}
}

// name reports whether s has one.
func (x *extractor) name(s *Symbol) bool {
	s.At = facts.Span{Start: s.Own.Start, End: s.Own.Start}
	switch written := s.rule.Name.first(s.Node); {
	case written.Exists():
		if len(x.Calls)+len(x.Uses) > 0 {
			x.mark(written, facts.Hidden)
		}
		s.Name, s.At = x.layout.name(facts.SpanOf(written))
		s.Qualifier = x.qualifier(s, written)
	case s.rule.Name.steps != nil:
		return false
	case s.rule.Numbered:
		s.Name = strconv.Itoa(x.position(s.Node))
		return true
	case !s.Body.Empty():
		s.Name, s.At = x.layout.name(facts.Span{Start: s.Own.Start, End: s.Body.Start})
	}
	if s.Body.Holds(s.At.Start) && s.Body.Start == s.Own.Start { // as the name of a Kubernetes resource does
		s.At = facts.Span{Start: s.Own.Start, End: s.Own.Start}
	}
	if s.rule.Numbered && s.Name != "" {
		s.Qualifier = strings.TrimPrefix(s.Qualifier+"."+s.Name, ".")
		s.Name = strconv.Itoa(x.namesakes[s.Qualifier])
		x.namesakes[s.Qualifier]++
	}
	return s.Name != "" && s.Own.Start <= s.At.Start && s.At.End <= s.Own.End
}

func (x *extractor) qualifier(s *Symbol, name syntax.Node) string {
	var parts []string
	for _, n := range s.rule.Qualifier.all(s.Node) {
		if part, _ := x.layout.name(facts.SpanOf(n)); n != name && part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ".")
}

// position counts from 0 among the named siblings of n, less comments and brackets.
func (x *extractor) position(n syntax.Node) int {
	if _, counted := x.positions[n]; !counted {
		i := 0
		for sibling := range n.Parent().Parts() {
			if !sibling.IsError() && !isComment(sibling) && !sibling.Is("[") && !sibling.Is("(") {
				x.positions[sibling] = i
				i++
			}
		}
	}
	return x.positions[n]
}

// extendHeadings gives each heading the text up to the next that is not below it, as its body.
func (x *extractor) extendHeadings(root syntax.Node) {
	var later []*Symbol // the headings that may end an earlier one, the nearest last
	for i := range slices.Backward(x.symbols) {
		s := &x.symbols[i]
		if s.rule.Level == 0 {
			continue
		}
		for len(later) > 0 && later[len(later)-1].rule.Level > s.rule.Level {
			later = later[:len(later)-1]
		}
		rest := facts.Span{Start: s.Own.End, End: root.End()}
		if len(later) > 0 {
			rest.End = later[len(later)-1].Own.Start
		}
		if s.Body = x.layout.trimmed(rest); s.Body.Empty() {
			s.Body = facts.Span{Start: s.Own.End, End: s.Own.End}
		} else if indent := x.layout.lead(s.Body.Start); len(bytes.TrimSpace(indent)) == 0 {
			s.Body.Start -= uint32(len(indent)) // it can make the first line code
		}
		s.Own.End = s.Body.End
		later = append(later, s)
	}
}

// report hands the symbols to the builder, each inside those whose range holds it, and then the uses.
func (x *extractor) report() {
	var ends []uint32
	for i := range x.symbols {
		s := &x.symbols[i]
		for len(ends) > 0 && ends[len(ends)-1] <= s.Own.Start {
			ends = ends[:len(ends)-1]
			x.b.Pop()
		}
		if len(ends) == maxNesting {
			x.b.TooDeep = true
			continue
		}
		x.b.Enter(x.declare(s), facts.Members)
		ends = append(ends, s.Own.End)
	}
	x.b.Scope = facts.FileScope
	for _, name := range x.names {
		if role := x.uses[name]; role == facts.AsCall {
			x.b.Call(x.b.Name(name, facts.AsValue, 0))
		} else if role != facts.Hidden {
			x.b.Name(name, role, 0)
		}
	}
}

func (x *extractor) declare(s *Symbol) *facts.Draft {
	kind := s.rule.Kind.kind
	d := x.b.DeclareAs(kind, s.Name, s.At)
	whole, doc := x.layout.documented(s.Node, s.Own, x.Directives)
	listed := x.b.List(d, whole)
	listed.Qualifier, listed.Doc, listed.Body = s.Qualifier, doc, s.Body
	switch {
	case kind == facts.Resource && s.Qualifier != "" && s.Body.Start == s.Own.Start:
		listed.Signature = s.Qualifier + " " + s.Name
	case s.Body.Start > s.Own.Start && kind != facts.Key && !kind.IsData():
		listed.Signature = x.b.Signature(s.Own.Start, x.layout.tight(facts.Span{Start: s.Own.Start, End: s.Body.Start}).End)
	}
	if listed.Signature == "" {
		listed.Signature = x.b.FirstLine(s.Own.Start, s.Own.End)
	}
	return d
}
