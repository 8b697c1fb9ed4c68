package python

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// asDeclared is the value of a name of which the flow knows nothing more.
const asDeclared facts.ExprID = -1

// How many dotted names one body keeps track of, and of how many bytes.
const (
	maxAttributes = 48
	maxDottedName = 200
)

// flow holds what each name, dotted or not, is at the point that reading a body
// has reached.
type flow struct {
	values     map[string]facts.ExprID
	trail      []change // how values came about, so that a branch can be undone
	history    []fact   // every assignment, undone or not
	attributes []string
	ended      bool // no path leads here
}

type fact struct {
	name  string
	value facts.ExprID
}

type change struct {
	fact
	before          facts.ExprID
	known, assigned bool
}

// outcome is where one of several alternatives ends.
type outcome struct {
	changes []change
	ended   bool
}

func (f *flow) set(name string, value facts.ExprID, assigned bool) {
	before, known := f.values[name]
	if !known && strings.Contains(name, ".") && !slices.Contains(f.attributes, name) {
		if len(f.attributes) == maxAttributes {
			return
		}
		f.attributes = append(f.attributes, name)
	}
	if f.values == nil {
		f.values = map[string]facts.ExprID{}
	}
	f.trail = append(f.trail, change{fact{name, value}, before, known, assigned})
	f.values[name] = value
}

func (f *flow) assign(name string, value facts.ExprID) {
	for _, attribute := range f.attributes {
		if len(attribute) > len(name) && attribute[len(name)] == '.' && strings.HasPrefix(attribute, name) {
			f.set(attribute, asDeclared, true)
		}
	}
	f.set(name, value, true)
	f.history = append(f.history, fact{name, value})
}

func (f *flow) assume(narrowings []fact) {
	for _, n := range narrowings {
		f.set(n.name, n.value, false)
	}
}

// read returns the value of the name that n holds, whose use is the fallback.
func (f *flow) read(n syntax.Node, use facts.ExprID) facts.ExprID {
	if len(n.Bytes()) > maxDottedName {
		return use
	}
	if value, known := f.values[string(n.Bytes())]; known && value != asDeclared {
		return value
	}
	return use
}

// point is a place in the flow to come back to.
type point struct {
	trail, history int
	ended          bool
}

func (f *flow) here() point { return point{len(f.trail), len(f.history), f.ended} }

func (f *flow) since(p point) outcome { return outcome{slices.Clone(f.trail[p.trail:]), f.ended} }

func (f *flow) rewind(p point) {
	for _, c := range slices.Backward(f.trail[p.trail:]) {
		if c.known {
			f.values[c.name] = c.before
		} else {
			delete(f.values, c.name)
		}
	}
	f.trail, f.ended = f.trail[:p.trail], p.ended
}

// current returns the value of a name that is assigned in this body: none if it
// is not bound yet.
func (x *extractor) current(name string) []facts.ExprID {
	value, known := x.flow.values[name]
	switch v := x.in.names[name]; {
	case known:
		return []facts.ExprID{value}
	case v != nil && v.Kind == facts.Parameter:
		return []facts.ExprID{x.Refer(v.Draft)}
	case strings.Contains(name, "."):
		return []facts.ExprID{asDeclared}
	}
	return nil
}

func (x *extractor) oneOf(values []facts.ExprID) facts.ExprID {
	if slices.Contains(values, asDeclared) {
		return asDeclared
	}
	return x.Either(values...)
}

// join goes on from the ends of alternatives that started at the current point.
func (x *extractor) join(outcomes []outcome) {
	live := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.ended })
	x.flow.ended = x.flow.ended || len(live) == 0
	type merger struct {
		values   []facts.ExprID
		last     int
		assigned bool
	}
	var names []string
	mergers := map[string]*merger{}
	for i, o := range live {
		for _, c := range slices.Backward(o.changes) {
			m := mergers[c.name]
			if m == nil {
				m = &merger{last: -1}
				mergers[c.name], names = m, append(names, c.name)
			}
			if m.last != i {
				m.last, m.values = i, append(m.values, c.value)
			}
			m.assigned = m.assigned || c.assigned
		}
	}
	for _, name := range names {
		switch m := mergers[name]; {
		case len(m.values) == len(live) && (m.assigned || len(live) < len(outcomes)):
			x.flow.set(name, x.oneOf(m.values), m.assigned)
		case m.assigned:
			x.flow.set(name, x.oneOf(append(m.values, x.current(name)...)), true)
		}
	}
}

// widen lets each name also have any value that it was assigned since p, as
// after code that can stop anywhere.
func (x *extractor) widen(p point) {
	var names []string
	values := map[string][]facts.ExprID{}
	for _, f := range x.flow.history[p.history:] {
		if values[f.name] == nil {
			names, values[f.name] = append(names, f.name), x.current(f.name)
		}
		values[f.name] = append(values[f.name], f.value)
	}
	for _, name := range names {
		x.flow.set(name, x.oneOf(values[name]), true)
	}
}

// repeat reads a loop, at whose start a name may hold what the last round left.
func (x *extractor) repeat(body syntax.Node, round func()) {
	start := x.flow.here()
	var carried []*facts.Draft
	var names []string
	seen := map[string]bool{}
	eachTarget(body, func(target syntax.Node) {
		if seen[string(target.Bytes())] {
			return
		}
		name := target.Text()
		seen[name] = true
		if before := x.current(name); before != nil && before[0] != asDeclared {
			d := x.DeclareAs(facts.Refinement, "", facts.Span{})
			carried, names, d.Value = append(carried, d), append(names, name), before[0]
			x.flow.set(name, x.Refer(d), true)
		}
	})
	round()
	x.flow.rewind(start)
	x.widen(start)
	for i, d := range carried {
		if value, known := x.flow.values[names[i]]; known {
			d.Value = max(value, 0)
		}
	}
}

// eachTarget visits the names, dotted or not, that the statements under n assign.
func eachTarget(n syntax.Node, visit func(syntax.Node)) {
	n.Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); kind {
		case "identifier", "attribute":
			parent := n.Parent().Kind()
			if n.Field() == "left" || strings.Contains(parent, "pattern") && parent != "as_pattern" {
				visit(n)
			}
			return false
		case "block", "assignment", "pattern_list", "tuple_pattern", "list_pattern", "as_pattern", "as_pattern_target", "with_item":
			return true
		default:
			return strings.HasSuffix(kind, "_statement") || strings.HasSuffix(kind, "_clause")
		}
	})
}
