package outline

import (
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// maxNesting bounds how deep symbols stand, since every target spells out all its owners.
const maxNesting = 64

// symbol is a declaration that a rule has found.
type symbol struct {
	rule            *Declaration
	node            syntax.Node
	name, qualifier string
	at              facts.Span // of the name
	own, body       facts.Span // own lacks the comments above
}

type extractor struct {
	*Definition
	b      *facts.Builder
	layout layout

	symbols []symbol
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
			s := symbol{rule: rule, node: n}
			if x.measure(&s); !s.own.Empty() && x.name(&s) {
				x.symbols = append(x.symbols, s)
				return
			}
		}
	}
}

func (x *extractor) measure(s *symbol) {
	s.own = x.layout.tight(facts.SpanOf(s.node))
	if parts := s.rule.Body.all(s.node); len(parts) > 0 {
		s.body = x.layout.tight(facts.Span{Start: parts[0].Start(), End: parts[len(parts)-1].End()})
	}
	if s.rule.Indented {
		end := x.layout.endOfIndented(s.own)
		if !s.body.Empty() && s.body.End == s.own.End {
			s.body.End = end
		}
		s.own.End = end
	}
	if s.body.Start < s.own.Start || s.body.End > s.own.End {
		s.body = facts.Span{}
	}
}

// name reports whether s has one.
func (x *extractor) name(s *symbol) bool {
	s.at = facts.Span{Start: s.own.Start, End: s.own.Start}
	switch written := s.rule.Name.first(s.node); {
	case written.Exists():
		if len(x.Calls)+len(x.Uses) > 0 {
			x.mark(written, facts.Hidden)
		}
		s.name, s.at = x.layout.name(facts.SpanOf(written))
		s.qualifier = x.qualifier(s, written)
	case s.rule.Name.steps != nil:
		return false
	case s.rule.Numbered:
		s.name = strconv.Itoa(x.position(s.node))
		return true
	case !s.body.Empty():
		s.name, s.at = x.layout.name(facts.Span{Start: s.own.Start, End: s.body.Start})
	}
	if s.body.Holds(s.at.Start) && s.body.Start == s.own.Start { // as the name of a Kubernetes resource does
		s.at = facts.Span{Start: s.own.Start, End: s.own.Start}
	}
	if s.rule.Numbered && s.name != "" {
		s.qualifier = strings.TrimPrefix(s.qualifier+"."+s.name, ".")
		s.name = strconv.Itoa(x.namesakes[s.qualifier])
		x.namesakes[s.qualifier]++
	}
	return s.name != "" && s.own.Start <= s.at.Start && s.at.End <= s.own.End
}

func (x *extractor) qualifier(s *symbol, name syntax.Node) string {
	var parts []string
	for _, n := range s.rule.Qualifier.all(s.node) {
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
	var later []*symbol // the headings that may end an earlier one, the nearest last
	for i := range slices.Backward(x.symbols) {
		s := &x.symbols[i]
		if s.rule.Level == 0 {
			continue
		}
		for len(later) > 0 && later[len(later)-1].rule.Level > s.rule.Level {
			later = later[:len(later)-1]
		}
		rest := facts.Span{Start: s.own.End, End: root.End()}
		if len(later) > 0 {
			rest.End = later[len(later)-1].own.Start
		}
		if s.body = x.layout.trimmed(rest); !s.body.Empty() {
			s.own.End = s.body.End
		}
		later = append(later, s)
	}
}

// report hands the symbols to the builder, each inside those whose range holds it, and then the uses.
func (x *extractor) report() {
	var ends []uint32
	for i := range x.symbols {
		s := &x.symbols[i]
		for len(ends) > 0 && ends[len(ends)-1] <= s.own.Start {
			ends = ends[:len(ends)-1]
			x.b.Pop()
		}
		if len(ends) == maxNesting {
			x.b.TooDeep = true
			continue
		}
		x.b.Enter(x.declare(s), facts.Members)
		ends = append(ends, s.own.End)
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

func (x *extractor) declare(s *symbol) *facts.Draft {
	kind := s.rule.Kind.kind
	d := x.b.DeclareAs(kind, s.name, s.at)
	whole, doc := x.layout.documented(s.node, s.own)
	listed := x.b.List(d, whole)
	listed.Qualifier, listed.Doc = s.qualifier, doc
	if !s.body.Empty() {
		listed.Body = s.body
	}
	switch {
	case kind == facts.Resource && s.qualifier != "" && s.body.Start == s.own.Start:
		listed.Signature = s.qualifier + " " + s.name
	case s.body.Start > s.own.Start && kind != facts.Key && !kind.IsData():
		listed.Signature = x.b.Signature(s.own.Start, x.layout.tight(facts.Span{Start: s.own.Start, End: s.body.Start}).End)
	}
	if listed.Signature == "" {
		listed.Signature = x.b.FirstLine(s.own.Start, s.own.End)
	}
	return d
}
