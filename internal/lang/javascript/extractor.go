package javascript

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// extractor holds the state of one walk over a file.
type extractor struct {
	*facts.Builder
	typed bool // TypeScript, where assignments declare next to nothing

	// ownVariable, if set, adds the uses of bare names, where a template has rules of its own for them.
	ownVariable func(name string, at uint32, role facts.Role) facts.ExprID

	frame   *frame
	ambient bool // in "declare", where a namespace exports all that it holds
	// named reports that object literals and types here belong to a name, so
	// that their members are worth listing.
	named    bool
	inferred facts.ScopeID // where "infer" declares
	narrowed []narrowing
	// firstArgument is that of the call which was read last.
	firstArgument facts.ExprID

	isModule    bool
	values      map[scopedName]*facts.Draft
	expandable  map[*facts.Draft]bool // assigning to a member of these declares it
	attached    map[attachment]bool
	listed      []*facts.Draft
	topLevel    []*facts.Draft
	exported    map[string]bool // local names that export clauses mention
	assignments []assignment
}

// frame is the function, class body or file whose code is being read.
type frame struct {
	function *facts.Draft
	vars     facts.ScopeID // where "var" declares
	receiver
	results, yields []facts.ExprID
	wanted          facts.ExprID // the type that results should have
}

// receiver is what "this" stands for.
type receiver struct {
	this facts.ExprID
	// class, if set, gains a field from the first assignment to a member of this.
	class *classBody
}

type scopedName struct {
	scope facts.ScopeID
	name  string
}

func extract(b *facts.Builder, root syntax.Node, typed bool) {
	x := newExtractor(b, typed)
	x.statements(root)
	x.settle()
}

func newExtractor(b *facts.Builder, typed bool) *extractor {
	b.Push(facts.Members) // exportScope
	b.Pop()
	return &extractor{
		Builder: b, typed: typed, frame: &frame{vars: facts.FileScope},
		values: map[scopedName]*facts.Draft{}, expandable: map[*facts.Draft]bool{}, attached: map[attachment]bool{}, exported: map[string]bool{},
	}
}

func (x *extractor) settle() {
	x.settleAssignments()
	x.settleVisibility()
}

// valueName adds the use of a bare name that stands for a value.
func (x *extractor) valueName(name syntax.Node, role facts.Role) facts.ExprID {
	if x.ownVariable != nil && name.End() > name.Start() {
		return x.ownVariable(name.Text(), name.Start(), role)
	}
	return x.Name(name, role, facts.Values)
}

// settleVisibility sets the flags that only the whole file can tell.
func (x *extractor) settleVisibility() {
	for _, d := range x.topLevel {
		switch {
		case d.Kind == facts.Import:
		case !x.isModule:
			d.Flags |= global
		case x.exported[d.Name]:
			d.Flags |= facts.Exported
		}
	}
	for _, d := range x.listed {
		owner := x.Draft(d.Parent)
		isMember := owner.Kind.IsType()
		for owner.ID != 0 && owner.Name == "" && !owner.Kind.IsCallable() {
			owner = x.Draft(owner.Parent)
		}
		if d.Owner != 0 {
			isMember, owner = true, x.lookup(d.Scope, d.Listed.Qualifier)
		}
		if isMember && owner != nil && owner.Flags.Has(facts.Exported) && !d.Flags.Has(facts.Private) {
			d.Flags |= facts.Exported
		}
	}
}

// declare binds the identifier name in the current scope.
func (x *extractor) declare(kind facts.Kind, name syntax.Node, space facts.Space) *facts.Draft {
	d := x.Declare(kind, name)
	d.Space = space
	if space.Meets(facts.Values) {
		x.values[scopedName{x.Scope, d.Name}] = d
		x.shadow(name)
	}
	if x.Scope == facts.FileScope {
		x.topLevel = append(x.topLevel, d)
	}
	return d
}

// declareKey binds the key of a member: a name, a string, a number or a computed one.
func (x *extractor) declareKey(kind facts.Kind, key syntax.Node) *facts.Draft {
	switch key.Kind() {
	case "string":
		return x.Declare(kind, content(key))
	case "computed_property_name":
		x.expression(key.Part(0))
		if !isPath(key.Part(0)) {
			return x.nameless(kind)
		}
	}
	d := x.Declare(kind, key)
	if key.Kind() == "computed_property_name" {
		d.Name = strings.ReplaceAll(d.Name, ".", " ") // a dot would part a qualified name
	}
	return d
}

func (x *extractor) nameless(kind facts.Kind) *facts.Draft {
	return x.DeclareAs(kind, "", facts.Span{})
}

// content returns the text inside a string that has no escapes, or "none".
func content(str syntax.Node) syntax.Node {
	if text := str.Part(0); text.Kind() == "string_fragment" && !str.Part(1).Exists() {
		return text
	}
	return syntax.Node{}
}

// lookup returns the value that a name means in scope, of those declared so far.
func (x *extractor) lookup(scope facts.ScopeID, name string) *facts.Draft {
	for ; scope != 0; scope = x.ScopeAt(scope).Parent {
		if d := x.values[scopedName{scope, name}]; d != nil {
			return d
		}
	}
	return nil
}

// in runs read with scope as the current one.
func (x *extractor) in(scope facts.ScopeID, read func()) {
	outer := x.Scope
	x.Scope = scope
	read()
	x.Scope = outer
}

// statementOf returns a declaration with the "export" and "declare" before it.
func statementOf(n syntax.Node) syntax.Node {
	for {
		switch parent := n.Parent(); parent.Kind() {
		case "export_statement", "ambient_declaration", "expression_statement":
			n = parent
		default:
			return n
		}
	}
}

func isDecorator(n syntax.Node) bool { return n.Kind() == "decorator" }

// list puts d in the outline with the range and doc of n. The signature ends
// where the body starts, or for data, with the first line.
func (x *extractor) list(d *facts.Draft, n, body syntax.Node) {
	whole, doc := x.Documented(n, isDecorator)
	if next := n.Next(); next.Kind() == ";" && next.Start() == n.End() && (!body.Exists() || body.Kind() != "statement_block") {
		whole.End = next.End()
	}
	if end := lang.EndBeforeGuard(n); end < n.End() {
		whole.End = end
	}
	start := n.FirstChild()
	for isDecorator(start) || start.IsExtra() {
		start = start.Next()
	}
	from, to := max(start.Start(), n.Start()), min(n.End(), whole.End)
	signature := x.Signature
	if d.Kind.IsData() || d.Kind == facts.Alias {
		signature = x.FirstLine
	} else if body.Exists() {
		to = body.Start()
	}
	s := x.List(d, whole)
	s.Signature = strings.TrimSuffix(signature(from, to), ";")
	s.Doc, s.Body = doc, facts.SpanOf(body)
	x.listed = append(x.listed, d)
}

// publish lists d, which the statement n declares, and exports it if n says so.
func (x *extractor) publish(d *facts.Draft, n, body syntax.Node) {
	whole := statementOf(n)
	x.list(d, whole, body)
	x.export(d, whole)
}

// export exports d if the statement that declares it says so.
func (x *extractor) export(d *facts.Draft, statement syntax.Node) {
	isExport := statement.Kind() == "export_statement"
	switch {
	case isExport && statement.Has("default"):
		d.Flags |= facts.Exported
		x.exportAs(defaultExport, facts.Span{}, x.Refer(d))
	case isExport, x.ambient && x.Owner().Kind.IsContainer():
		d.Flags |= facts.Exported | ownName
	}
	if owner := x.Owner(); owner.Name == "" && owner.Flags.Has(global) {
		d.Flags |= global
	}
}
