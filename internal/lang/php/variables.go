package php

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// frame holds the variables of one function, or of a file's own code.
type frame struct {
	scope facts.ScopeID
	// variables has nil for a name whose declaration is not known.
	variables map[string]*facts.Draft
	// around is the frame whose variables an arrow function sees.
	around   *frame
	isScript bool
	// bindsClosures reports that the function may give its closures another $this, and
	// mayBeBound that this is such a closure.
	bindsClosures, mayBeBound bool
	// stated holds the types that "@var" gives the next assignments.
	stated []docTag
	// tests holds, by the text of an expression, the classes that instanceof asked it for.
	tests map[string][]facts.ExprID
}

func newFrame(scope facts.ScopeID, isScript bool) *frame {
	return &frame{scope: scope, isScript: isScript, variables: map[string]*facts.Draft{}, tests: map[string][]facts.ExprID{}}
}

func (f *frame) find(name string) (d *facts.Draft, ok bool) {
	for ; f != nil && !ok; f = f.around {
		d, ok = f.variables[name]
	}
	return d, ok
}

// leave ends the function that is being read.
func (x *extractor) leave(outer *frame) {
	x.Pop()
	x.frame = outer
}

func (x *extractor) declareVariable(kind facts.Kind, name syntax.Node) *facts.Draft {
	d := x.Declare(kind, name)
	d.Space, d.Scope, x.frame.variables[d.Name] = variables, x.frame.scope, d
	if x.frame.isScript {
		d.Flags = topLevel
	}
	return d
}

func isSuperglobal(name string) bool {
	return name == "GLOBALS" || strings.HasPrefix(name, "_") && lang.Among(name, "_GET _POST _SERVER _COOKIE _FILES _ENV _REQUEST _SESSION")
}

// variable reads a variable. One that a function has not seen yet is declared
// here, as by a call that fills it.
func (x *extractor) variable(name syntax.Node) facts.ExprID {
	_, known := x.frame.find(name.Text())
	switch {
	case name.Is("this") && x.class != nil && x.frame.mayBeBound:
		return x.Either(x.Instance(x.Self(x.class.Draft)), 0)
	case name.Is("this") && x.class != nil:
		return x.Instance(x.Self(x.class.Draft))
	case name.Is("this"), isSuperglobal(name.Text()), !name.Exists():
		return 0
	case known, x.frame.isScript:
		return x.Name(name, facts.AsValue, variables)
	}
	x.assigned.Add(x.declareVariable(facts.Variable, name), 0)
	return 0
}

func (x *extractor) assign(target syntax.Node, value facts.ExprID) {
	switch target.Kind() {
	case "variable_name":
		x.assignVariable(target.Part(0), value)
	case "by_ref":
		x.assign(target.Part(0), 0)
	case "list_literal":
		for item := range target.Parts() {
			if item.Next().Kind() == "=>" {
				x.expression(item)
			} else {
				x.assign(item, 0)
			}
		}
	case "member_access_expression", "scoped_property_access_expression":
		property := x.expression(target)
		if name := x.NameOf(property); x.class != nil {
			x.class.written[name] = append(x.class.written[name], value)
		}
		x.Expr(property).Role = facts.AsWrite
	default:
		x.expression(target)
	}
}

func (x *extractor) assignVariable(name syntax.Node, value facts.ExprID) {
	if name.Is("this") || isSuperglobal(name.Text()) || !name.Exists() {
		return
	}
	d, known := x.frame.find(name.Text())
	if known {
		x.Name(name, facts.AsWrite, variables)
	} else {
		d = x.declareVariable(facts.Variable, name)
	}
	for _, tag := range x.frame.stated {
		if name.Is(tag.variable) && tag.typ != 0 {
			value = x.Instance(tag.typ)
		}
	}
	x.assigned.Add(d, value)
}

func bindsClosures(function syntax.Node) bool {
	return slices.ContainsFunc([]string{"Closure::bind(", "->bindTo(", "->call(", "::macro("}, func(call string) bool {
		return bytes.Contains(function.Bytes(), []byte(call))
	})
}

// passVariable lets a variable that is an argument hold whatever the callee may put in it.
func (x *extractor) passVariable(argument syntax.Node, callee string) {
	if argument.Kind() != "variable_name" || callee == "" {
		return
	}
	if d, _ := x.frame.find(argument.Part(0).Text()); d != nil {
		x.assigned.Add(d, x.Operator(passed, x.Literal(callee)))
	}
}

// closure reads a function without a name, or a property's hook.
func (x *extractor) closure(n syntax.Node) {
	outer, captured := x.frame, map[string]*facts.Draft{}
	for item := range n.ChildOfKind("anonymous_function_use_clause").Parts() {
		if item.Kind() == "by_ref" {
			item = item.Part(0)
		}
		x.variable(item.Part(0))
		captured[item.Part(0).Text()], _ = outer.find(item.Part(0).Text())
	}
	x.Push(facts.FunctionBody)
	x.frame = newFrame(x.Scope, false)
	x.frame.bindsClosures, x.frame.mayBeBound = outer.bindsClosures, outer.bindsClosures
	if x.frame.variables = captured; n.Kind() == "arrow_function" {
		x.frame.around, x.frame.tests = outer, outer.tests
	}
	x.attributes(n)
	x.typ(n.Child("return_type"))
	x.parameters(n, facts.Variable, docComment{})
	x.expression(n.Child("body"))
	x.leave(outer)
}

func (x *extractor) globalDeclaration(n syntax.Node) {
	for item := range n.Parts() {
		if name := item.Part(0); item.Kind() == "variable_name" && !x.frame.isScript {
			x.frame.variables[name.Text()], x.globals = nil, append(x.globals, name.Text())
		}
		x.expression(item)
	}
}

func (x *extractor) foreach(n syntax.Node) {
	subject, target := n.Part(0), n.Part(1)
	item := x.Operator(element, x.expression(subject))
	if target.Kind() == "pair" {
		x.assign(target.Part(0), 0)
		x.assign(target.Part(1), item)
	} else {
		x.assign(target, item)
	}
	x.frame.stated = nil
	for part := range n.Children() {
		if part != subject && part != target && part.IsNamed() {
			x.expression(part)
		}
	}
}
