package ruby

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// localScope holds the local variables that have been seen so far.
type localScope struct {
	names map[string]*facts.Draft
	outer *localScope
}

func (s *localScope) find(name []byte) *facts.Draft {
	for ; s != nil; s = s.outer {
		if d := s.names[string(name)]; d != nil {
			return d
		}
	}
	return nil
}

func (x *extractor) declareLocal(kind facts.Kind, name string, at facts.Span) *facts.Draft {
	d := x.DeclareAs(kind, name, at)
	if x.locals.names == nil {
		x.locals.names = map[string]*facts.Draft{}
	}
	d.Space, x.locals.names[name] = locals, d
	return d
}

// assignLocal returns the variable that an assignment to n sets, declaring it if need be.
func (x *extractor) assignLocal(n syntax.Node) *facts.Draft {
	if d := x.locals.find(n.Bytes()); d != nil {
		x.Name(n, facts.AsWrite, locals)
		return d
	}
	return x.declareLocal(facts.Variable, n.Text(), facts.SpanOf(n))
}

func (x *extractor) parameters(list syntax.Node, kind facts.Kind) {
	for n := range list.Parts() {
		name := n.Child("name")
		switch n.Kind() {
		case "identifier":
			name = n
		case "destructured_parameter":
			x.parameters(n, facts.Variable)
			continue
		}
		d := x.declareLocal(kind, name.Text(), facts.SpanOf(name))
		switch n.Kind() {
		case "keyword_parameter":
			d.Flags = facts.ByName
		case "splat_parameter", "hash_splat_parameter", "forward_parameter":
			d.Flags = facts.Variadic
		}
		x.assigned.Add(d, 0)
		x.expression(n.Child("value"))
	}
}

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	left, right := n.Child("left"), n.Child("right")
	operator := n.Child("operator").Kind()
	switch kind := left.Kind(); {
	case kind == "identifier":
		d := x.assignLocal(left)
		value := stored(operator, x.expression(right))
		if x.assigned.Add(d, value); operator != "" {
			return x.Refer(d)
		}
		return value
	case kind == "constant", kind == "scope_resolution", (kind == "class_variable" || kind == "global_variable") && x.method == nil:
		x.constantAssignment(n, left, right)
		return 0
	}
	value := stored(operator, x.expression(right))
	if operator != "" && left.Kind() == "call" {
		receiver := x.receiver(left.Child("receiver"))
		x.Member(receiver, left.Child("method"), facts.AsCall, methods)
		x.Member(receiver, left.Child("method"), facts.AsWrite, setters)
		return 0
	}
	if target := x.assign(left, value); operator != "" {
		return target
	}
	return value
}

// stored returns what an assignment with the given operator, if any, may store.
func stored(operator string, value facts.ExprID) facts.ExprID {
	if operator == "" || operator == "||=" || operator == "&&=" {
		return value
	}
	return 0
}

// assign reads the target of an assignment, and returns it if it is an instance variable.
func (x *extractor) assign(target syntax.Node, value facts.ExprID) facts.ExprID {
	switch target.Kind() {
	case "identifier":
		x.assigned.Add(x.assignLocal(target), value)
	case "instance_variable":
		name := facts.Span{Start: target.Start() + 1, End: target.End()}
		if x.class != nil && x.object == 0 && (x.inBody || x.method != nil) {
			write := ivarWrite{name: name, side: facts.Static, value: value}
			if x.method != nil && !x.method.Flags.Has(facts.Static|bothSides) {
				write.side = 0
			}
			x.class.writes = append(x.class.writes, write)
		}
		return x.memberIn(x.self, name, facts.AsWrite, ivars)
	case "call":
		x.Member(x.receiver(target.Child("receiver")), target.Child("method"), facts.AsWrite, setters)
	case "constant":
		x.declareConstant(facts.Constant, target, target, target.End())
	case "left_assignment_list", "destructured_left_assignment", "rest_assignment", "exception_variable":
		for part := range target.Parts() {
			x.assign(part, 0)
		}
	case "class_variable", "global_variable":
		x.Name(target, facts.AsWrite, constants)
	default:
		x.expression(target)
	}
	return 0
}

// pattern reads what follows "in", where a bare name binds a variable.
func (x *extractor) pattern(n syntax.Node) {
	switch n.Kind() {
	case "identifier":
		x.assign(n, 0)
	case "keyword_pattern":
		if key, value := n.Child("key"), n.Child("value"); value.Exists() {
			x.pattern(value)
		} else if key.Kind() == "hash_key_symbol" {
			x.assigned.Add(x.assignLocal(key), 0)
		}
	case "array_pattern", "find_pattern", "hash_pattern", "as_pattern", "alternative_pattern", "parenthesized_pattern",
		"splat_parameter", "hash_splat_parameter":
		for part := range n.Parts() {
			x.pattern(part)
		}
	default:
		x.expression(n)
	}
}

// captures declares the variables that matching a regular expression fills.
func (x *extractor) captures(regex syntax.Node) {
	for _, group := range strings.Split(regex.Text(), "(?<")[1:] {
		name, _, _ := strings.Cut(group, ">")
		d := x.locals.find([]byte(name))
		if d == nil {
			d = x.declareLocal(facts.Variable, name, facts.Span{})
		}
		x.assigned.Add(d, 0)
	}
}
