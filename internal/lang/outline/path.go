package outline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/syntax"
)

// Path leads from a node to others. The zero Path leads to none.
type Path struct{ steps []step }

// axis is where a step looks.
type axis uint8

const (
	children axis = iota
	subtree       // the node and all below it
	parent
	self
)

type step struct {
	axis axis
	// A node must fit one of tests, if there are any, and then every filter.
	tests   []test
	filters []filter
}

// test is a named kind, a 'token', an @field or "*", as it is written.
type test string

// filter is a position, or else a condition.
type filter struct {
	position int // from 1, or from -1 at the end
	negated  bool
	path     Path
	texts    []string // one of which a node of path must have; "*" may end each
}

func (t test) fits(n syntax.Node) bool {
	switch t[0] {
	case '*':
		return n.IsNamed() && !n.IsExtra()
	case '@':
		return n.Field() == string(t[1:])
	case '\'':
		return !n.IsNamed() && n.Kind() == string(t[1:len(t)-1])
	}
	return n.IsNamed() && n.Kind() == string(t)
}

func (s *step) fits(n syntax.Node) bool {
	return n.Exists() && (s.tests == nil || slices.ContainsFunc(s.tests, func(t test) bool { return t.fits(n) }))
}

// from appends what the step reaches from n, before any filter.
func (s *step) from(n syntax.Node, found []syntax.Node) []syntax.Node {
	take := func(n syntax.Node) bool {
		if s.fits(n) {
			found = append(found, n)
		}
		return true
	}
	switch s.axis {
	case children:
		n.Children()(take)
	case subtree:
		n.Walk(take)
	case parent:
		take(n.Parent())
	case self:
		take(n)
	}
	return found
}

func (f *filter) keep(nodes []syntax.Node) []syntax.Node {
	switch {
	case f.position == 0:
		return slices.DeleteFunc(nodes, func(n syntax.Node) bool { return !f.holds(n) })
	case max(f.position, -f.position) > len(nodes):
		return nil
	case f.position > 0:
		return nodes[f.position-1 : f.position]
	}
	return nodes[len(nodes)+f.position:][:1]
}

func (f *filter) holds(n syntax.Node) bool {
	return f.negated != slices.ContainsFunc(f.path.all(n), func(found syntax.Node) bool {
		return f.texts == nil || slices.ContainsFunc(f.texts, func(want string) bool {
			text := unquoted(found.Bytes())
			prefix, open := strings.CutSuffix(want, "*")
			return string(text) == want || open && len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
		})
	})
}

// all returns the nodes that p leads to from n.
func (p Path) all(n syntax.Node) []syntax.Node {
	if p.steps == nil {
		return nil
	}
	nodes := []syntax.Node{n}
	for i := range p.steps {
		var next []syntax.Node
		for _, from := range nodes {
			next = p.steps[i].from(from, next)
		}
		for j := range p.steps[i].filters {
			next = p.steps[i].filters[j].keep(next)
		}
		nodes = next
	}
	return nodes
}

func (p Path) first(n syntax.Node) syntax.Node {
	if nodes := p.all(n); len(nodes) > 0 {
		return nodes[0]
	}
	return syntax.Node{}
}

// eachTest visits the tests of p and of its conditions.
func (p Path) eachTest(visit func(test)) {
	for _, s := range p.steps {
		for _, t := range s.tests {
			visit(t)
		}
		for _, f := range s.filters {
			f.path.eachTest(visit)
		}
	}
}

// Pattern says which nodes a rule is for. It is written as one step of a [Path].
type Pattern struct{ Path }

func (p Pattern) matches(n syntax.Node) bool {
	s := &p.steps[0]
	return s.fits(n) && !slices.ContainsFunc(s.filters, func(f filter) bool { return !f.holds(n) })
}

// UnmarshalText reads a pattern.
func (p *Pattern) UnmarshalText(text []byte) error {
	if err := p.Path.UnmarshalText(text); err != nil {
		return err
	}
	if s := p.steps[0]; len(p.steps) > 1 || s.axis != children || slices.ContainsFunc(s.filters, func(f filter) bool { return f.position != 0 }) {
		return fmt.Errorf("%q must be kinds of node, with any conditions in brackets", text)
	}
	return nil
}

// UnmarshalText reads a path.
func (p *Path) UnmarshalText(text []byte) error {
	r := &pathReader{rest: string(text)}
	if *p = r.path(); r.bad || strings.TrimSpace(r.rest) != "" {
		return fmt.Errorf("the path %q cannot be read from %q on", text, r.rest)
	}
	return nil
}

// pathReader stops at its first fault.
type pathReader struct {
	rest string
	bad  bool
}

func (r *pathReader) take(prefix string) (found bool) {
	if !r.bad {
		r.rest, found = strings.CutPrefix(strings.TrimSpace(r.rest), prefix)
	}
	return found
}

func (r *pathReader) path() (p Path) {
	for deep := r.take("//"); ; {
		p.steps = append(p.steps, r.step(deep))
		if deep = r.take("//"); !deep && !r.take("/") {
			return p
		}
	}
}

func (r *pathReader) step(deep bool) (s step) {
	switch {
	case deep:
		s.axis, s.tests = subtree, r.tests()
	case r.take(".."):
		s.axis = parent
	case r.take("."):
		s.axis = self
	case r.take("^"):
		s.axis, s.tests = parent, r.tests()
	default:
		s.tests = r.tests()
	}
	for r.take("[") {
		s.filters = append(s.filters, r.filter())
		r.bad = !r.take("]")
	}
	return s
}

func (r *pathReader) tests() (tests []test) {
	for more := true; more; more = r.take("|") {
		switch {
		case r.take("*"):
			tests = append(tests, "*")
		case r.take("'"):
			tests = append(tests, test("'"+r.upTo("'")+"'"))
			r.bad = !r.take("'")
		case r.take("@"):
			tests = append(tests, test("@"+r.upTo(separators)))
		default:
			tests = append(tests, test(r.upTo(separators)))
		}
	}
	return tests
}

const separators = "/[]|=!'@^*. \t\n"

// upTo takes at least one byte, and stops before any of stops.
func (r *pathReader) upTo(stops string) (word string) {
	end := strings.IndexAny(r.rest+stops, stops)
	if r.bad = r.bad || end == 0; !r.bad {
		word, r.rest = r.rest[:end], r.rest[end:]
	}
	return word
}

func (r *pathReader) filter() (f filter) {
	number, _, _ := strings.Cut(r.rest, "]")
	if position, err := strconv.Atoi(number); err == nil && position != 0 {
		r.rest = r.rest[len(number):]
		return filter{position: position}
	}
	f.negated = r.take("!")
	f.path = r.path()
	for more := r.take("="); more; more = r.take("|") {
		f.texts = append(f.texts, strings.TrimSpace(r.upTo("|]")))
	}
	return f
}

// unquoted drops the quotes around a text that is one string, unless it is empty.
func unquoted(text []byte) []byte {
	last := len(text) - 1
	if last < 2 || text[0] != text[last] || !strings.Contains("\"'`", string(text[:1])) {
		return text
	}
	return text[1:last]
}
