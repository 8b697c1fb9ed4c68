package lua

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	assigned scripting.Assignments
	// locals are the variables in scope, the innermost last.
	locals  map[string][]*variable
	globals map[string]*variable
	// declared holds the names that the open blocks have added to locals.
	declared []string
	// members holds the first assignment to each field, by its receiver and name.
	members map[memberKey]*facts.Draft
	results []facts.ExprID
	// top is the scope of the file's own statements.
	top facts.ScopeID
}

type variable struct {
	*facts.Draft
	// table is the one that it starts as, if any.
	table *facts.Draft
	// isMade reports that it starts as what some call returns.
	isMade bool
}

type memberKey struct {
	root *variable
	path string
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b, locals: map[string][]*variable{}, globals: map[string]*variable{}, members: map[memberKey]*facts.Draft{}}
	x.Push(facts.Block)
	x.top = x.Scope
	x.parts(root)
	x.Pop()
	x.DeclareAs(facts.Variable, exports, facts.Span{}).Value = x.Either(x.results...)
	x.assigned.Settle(b)
}

// scoped reads code whose locals end with it, in the scope that open starts.
func (x *extractor) scoped(open func(), read func()) {
	known, scope := len(x.declared), x.Scope
	open()
	read()
	for _, name := range x.declared[known:] {
		x.locals[name] = x.locals[name][:len(x.locals[name])-1]
	}
	x.declared, x.Scope = x.declared[:known], scope
}

func (x *extractor) block(read func()) { x.scoped(func() { x.Push(facts.Block) }, read) }

func (x *extractor) local(name string) *variable {
	if stack := x.locals[name]; len(stack) > 0 {
		return stack[len(stack)-1]
	}
	return nil
}

// variableOf returns what an identifier names, if the file has declared it.
func (x *extractor) variableOf(n syntax.Node) *variable {
	if n.Kind() != "identifier" {
		return nil
	}
	if v := x.local(n.Text()); v != nil {
		return v
	}
	return x.globals[n.Text()]
}

func (x *extractor) bind(d *facts.Draft, visible uint32) *variable {
	if d.Name == "_ENV" {
		x.Mention(ownGlobals)
	}
	v := &variable{Draft: d}
	d.Space, d.Visible = variables, max(visible, 1)
	x.locals[d.Name], x.declared = append(x.locals[d.Name], v), append(x.declared, d.Name)
	return v
}

// list puts d in the outline. n is its statement or field, and value what it is given.
func (x *extractor) list(d *facts.Draft, n, value syntax.Node) *facts.Symbol {
	whole, doc := scripting.Documented(x.Builder, n, nil)
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = x.FirstLine(n.Start(), n.End()), docText(doc), facts.SpanOf(value)
	if isFunction(value) {
		end := value.Child("parameters").End()
		s.Signature, s.Body = x.Signature(n.Start(), end), scripting.Between(x.Builder, end, value)
	}
	return s
}

func docText(comment string) string {
	var text []byte
	for line := range strings.Lines(comment) {
		line = strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "-"), "[[")
		text = append(append(text, strings.TrimSuffix(line, "]]")...), '\n')
	}
	return facts.DocText(text)
}

func isFunction(n syntax.Node) bool {
	return n.Kind() == "function_definition" || n.Kind() == "function_declaration"
}

func kindOf(value syntax.Node, otherwise facts.Kind) facts.Kind {
	if isFunction(value) {
		return facts.Function
	}
	return otherwise
}

// function reads the function n as d. A method gets its receiver as "self".
func (x *extractor) function(d *facts.Draft, n syntax.Node, receiver facts.ExprID) facts.ExprID {
	if !d.Kind.IsCallable() {
		d = x.DeclareAs(facts.Function, "", facts.Span{Start: n.Start()})
	}
	results := x.results
	x.results = nil
	x.scoped(func() { x.Enter(d, facts.FunctionBody) }, func() {
		self := x.Operator(selfOf, receiver)
		if n.Child("name").Kind() == "method_index_expression" {
			parameter := x.DeclareAs(facts.Parameter, "self", facts.Span{})
			parameter.Flags = facts.Receiver
			x.assigned.Add(x.bind(parameter, n.Start()).Draft, self)
		}
		for name := range n.Child("parameters").ChildrenIn("name") {
			v := x.bind(x.Declare(facts.Parameter, name), name.End())
			if name.Is("self") && name == n.Child("parameters").Part(0) {
				x.assigned.Add(v.Draft, self)
			} else {
				x.assigned.Add(v.Draft, 0)
			}
		}
		x.parts(n.Child("body"))
	})
	if len(x.results) == 0 {
		x.results = append(x.results, 0)
	}
	for _, result := range x.results {
		x.assigned.Add(d, result)
	}
	x.results = results
	return x.Refer(d)
}

// sides returns the targets of an assignment and as many values, some of which may be none.
func sides(n syntax.Node) (targets, values []syntax.Node) {
	targets = slices.Collect(n.ChildOfKind("variable_list").ChildrenIn("name"))
	values = slices.Collect(n.ChildOfKind("expression_list").Parts())
	return targets, append(values, make([]syntax.Node, max(0, len(targets)-len(values)))...)
}

func (x *extractor) localFunction(n syntax.Node) {
	d := x.bind(x.Declare(facts.Function, n.Child("name")), n.Start()).Draft
	x.list(d, n, n)
	x.function(d, n, 0)
}

func (x *extractor) localDeclaration(n syntax.Node) {
	list := n
	if n.Has("assignment_statement") {
		list = n.ChildOfKind("assignment_statement")
	}
	names, values := sides(list)
	var variables []variable
	for i, value := range values {
		if i >= len(names) {
			x.expression(value)
			continue
		}
		v := variable{Draft: x.Declare(kindOf(value, facts.Variable), names[i])}
		isAlias := len(names) == 1 && (isRequire(value) || value.Kind() == "dot_index_expression")
		if isFunction(value) || x.Scope == x.top && !isAlias {
			x.list(v.Draft, n, value)
		}
		if list != n {
			x.initialize(&v, value, names[i].Text())
		} else {
			x.assigned.Add(v.Draft, x.Literal(null))
		}
		variables = append(variables, v)
	}
	for _, v := range variables {
		*x.bind(v.Draft, n.End()) = v
	}
}

// initialize gives a variable or field its first value. A table's fields are listed after path.
func (x *extractor) initialize(v *variable, value syntax.Node, path string) {
	if isFunction(value) {
		x.function(v.Draft, value, v.Owner)
		return
	}
	var id facts.ExprID
	id, v.table = x.value(value, path, v.Listed != nil)
	v.isMade = v.table == nil && value.Kind() == "function_call" && !isRequire(value)
	x.assigned.Add(v.Draft, id)
}

func (x *extractor) assignment(n syntax.Node) {
	targets, values := sides(n)
	for i, value := range values {
		if i < len(targets) {
			x.assign(n, targets[i], value)
		} else {
			x.expression(value)
		}
	}
}

// assign reads the statement n, or its part that gives target a value.
func (x *extractor) assign(n, target, value syntax.Node) {
	receiver, name := selection(target)
	switch {
	case target.Kind() == "identifier":
		x.assignVariable(n, target, value, x.variableOf(target), variables)
	case target.Kind() == "bracket_index_expression" && !name.Exists():
		x.Call(x.Operator(filled, x.expression(receiver)))
		x.expression(target.Child("field"))
		x.expression(value)
	case !name.Exists():
		x.parts(target)
		x.expression(value)
	case receiver.Is("_G"):
		x.assignVariable(n, name, value, x.globals[name.Text()], variables|global)
	default:
		x.assignMember(n, target, value)
	}
}

func (x *extractor) assignVariable(n, name, value syntax.Node, v *variable, space facts.Space) {
	if name.Is("_ENV") {
		x.Mention(ownGlobals)
	}
	if v == nil {
		v = &variable{Draft: x.Declare(kindOf(value, facts.Variable), name)}
		v.Space, v.Scope, v.Parent, v.Flags, x.globals[v.Name] = variables, facts.FileScope, 0, facts.Exported, v
		x.list(v.Draft, n, value)
		x.initialize(v, value, v.Name)
		return
	}
	if isFunction(value) && v.Kind == facts.Variable && (x.Scope == x.top || n == value) {
		x.defineLater(v, n, name, value)
		return
	}
	x.Name(name, facts.AsWrite, space)
	if id := x.expression(value); v.Kind.IsCallable() {
		x.assigned.Add(v.Draft, 0)
	} else {
		x.assigned.Add(v.Draft, id)
	}
}

// defineLater lists the function of a variable that was declared ahead. The two are
// one thing, as the function's Marks say.
func (x *extractor) defineLater(v *variable, n, name, value syntax.Node) {
	d := x.Declare(facts.Function, name)
	x.Push(facts.Members)
	d.Space, d.Scope, d.Marks = variables, x.Scope, []facts.ExprID{x.Refer(v.Draft)}
	x.Pop()
	x.list(d, n, value)
	if v.Listed != nil && v.Listed.Body.Empty() {
		v.Listed = nil
	}
	x.assigned.Add(v.Draft, x.function(d, value, 0))
}
