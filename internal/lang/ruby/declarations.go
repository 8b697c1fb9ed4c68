package ruby

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

type extractor struct {
	*facts.Builder
	context
	assigned scripting.Assignments
	// heredocs gives the body of each here-document, which the tree puts anywhere.
	heredocs map[syntax.Node]syntax.Node
	// extraSpace is added to the constants that are read now.
	extraSpace facts.Space
}

// context is what the code at hand stands in.
type context struct {
	// class is nil at the top of a file.
	class *class
	self  facts.ExprID
	// inBody reports that the code runs as the body of class, or of its singleton class.
	inBody bool
	// flags are those that a method gets which is defined here.
	flags facts.Flags
	// object is what those methods belong to, if that is not class.
	object facts.ExprID
	method *method
	locals *localScope
}

// class is one body of a class or module.
type class struct {
	*facts.Draft
	members []*facts.Draft
	writes  []ivarWrite
}

type ivarWrite struct {
	name  facts.Span
	side  facts.Flags
	value facts.ExprID
}

type method struct {
	*facts.Draft
	results  []facts.ExprID
	hasSuper bool
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b, heredocs: heredocsOf(root)}
	x.self, x.locals = x.Literal("Object"), &localScope{}
	x.parts(root)
	x.assigned.Settle(b)
}

func heredocsOf(root syntax.Node) map[syntax.Node]syntax.Node {
	bodies := map[syntax.Node]syntax.Node{}
	var open []syntax.Node
	root.Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case kind == "heredoc_beginning":
			open = append(open, n)
		case kind == "heredoc_body" && len(open) > 0:
			bodies[open[0]], open = n, open[1:]
		}
		return true
	})
	return bodies
}

// list puts d in the outline, with any "private" before it and the "sig" above it.
func (x *extractor) list(d *facts.Draft, n syntax.Node, headerEnd uint32) *facts.Symbol {
	if call := n.Parent().Parent(); n.Parent().Kind() == "argument_list" && !n.Parent().Part(1).Exists() && call.End() == n.End() {
		n = call
	}
	whole, doc := scripting.Documented(x.Builder, n, func(above syntax.Node) bool { return above.Child("method").Is("sig") })
	for _, body := range x.heredocs {
		if d.Kind.IsData() && n.Start() < body.Start() && body.Start() <= n.End()+1 {
			whole.End = max(whole.End, body.End())
		}
	}
	s := x.List(d, whole)
	s.Signature, s.Doc = x.FirstLine(n.Start(), headerEnd), doc
	if !d.Kind.IsData() {
		s.Signature = x.Signature(n.Start(), headerEnd)
	}
	return s
}

// declareConstant binds "Name", "::Name" or "Scope::Name", and lists it.
func (x *extractor) declareConstant(kind facts.Kind, n, name syntax.Node, headerEnd uint32) *facts.Draft {
	scope, isScoped := name.Child("scope"), name.Kind() == "scope_resolution"
	owner := x.expression(scope)
	if isScoped {
		name = name.Child("name")
	}
	d := x.Declare(kind, name)
	d.Space, d.Flags, d.Owner = constants, facts.Exported, owner
	if isScoped && !scope.Exists() || name.Kind() == "global_variable" {
		d.Flags |= atTop
	}
	x.list(d, n, headerEnd).Qualifier = qualifierOf(scope)
	return d
}

func qualifierOf(n syntax.Node) string {
	if n.Kind() != "constant" && n.Kind() != "scope_resolution" {
		return ""
	}
	return strings.Trim(strings.ReplaceAll(n.Text(), "::", "."), ".")
}

func (x *extractor) classDeclaration(kind facts.Kind, n syntax.Node) {
	name, superclass := n.Child("name"), n.Child("superclass")
	end := max(name.End(), superclass.End())
	d := x.declareConstant(kind, n, name, end)
	d.Listed.Body = scripting.Between(x.Builder, end, n)
	if superclass.Exists() {
		d.Bases = append(d.Bases, x.superclass(superclass.Part(0)))
	}
	outer := x.enterClass(d)
	x.locals = &localScope{}
	x.recordMembers(superclass.Part(0))
	x.parts(n.Child("body"))
	x.leaveClass(outer)
}

func (x *extractor) superclass(n syntax.Node) facts.ExprID {
	if isRecord(n) {
		n = n.Child("receiver")
	}
	return x.AsBase(x.expression(n))
}

func (x *extractor) enterClass(d *facts.Draft) (outer context) {
	outer = x.context
	x.Enter(d, facts.Block)
	x.context = context{class: &class{Draft: d}, self: x.Self(d), inBody: true, flags: facts.Exported, locals: &localScope{outer: outer.locals}}
	return outer
}

// leaveClass declares each instance variable that is no attribute where it is first assigned.
func (x *extractor) leaveClass(outer context) {
	type key struct {
		name string
		side facts.Flags
	}
	declared := map[key]*facts.Draft{}
	for _, d := range x.class.members {
		if d.Space&ivars != 0 {
			declared[key{d.Name, d.Flags & facts.Static}] = d
		}
	}
	for _, write := range x.class.writes {
		k := key{string(x.Source()[write.name.Start:write.name.End]), write.side}
		if declared[k] == nil {
			d := x.DeclareAs(facts.Field, k.name, write.name)
			d.Space, d.Flags, d.Owner, declared[k] = ivars, write.side, x.Refer(x.class.Draft), d
		}
		x.assigned.Add(declared[k], write.value)
	}
	x.Pop()
	x.context = outer
}

func (x *extractor) singletonClass(n syntax.Node) {
	outer, value := x.context, n.Child("value")
	if object := x.expression(value); !x.isOwnClass(value) {
		x.object = x.Either(object, x.Literal(null)) // never 0
	}
	x.self, x.inBody, x.flags, x.locals = 0, x.class != nil && x.object == 0, facts.Exported|facts.Static, &localScope{}
	x.Push(facts.Block)
	x.parts(n.Child("body"))
	x.Pop()
	x.context = outer
}

// isOwnClass reports whether n stands for the class whose body is being read.
func (x *extractor) isOwnClass(n syntax.Node) bool {
	return x.inBody && (n.Kind() == "self" || n.Is(x.class.Name))
}

// declareMember binds a method or attribute of the current class or object.
func (x *extractor) declareMember(kind facts.Kind, name facts.Span, space facts.Space) *facts.Draft {
	d := x.DeclareAs(kind, string(x.Source()[name.Start:name.End]), name)
	d.Space, d.Flags = space, x.flags|facts.Exported
	if d.Flags.Has(facts.Private) {
		d.Flags &^= facts.Exported
	}
	switch {
	case x.object != 0:
		x.Push(facts.Members)
		d.Owner, d.Scope, d.Flags = x.object, x.Scope, d.Flags|foreign
		x.Pop()
	case x.class != nil:
		d.Owner, d.Scope, d.Parent = x.Refer(x.class.Draft), x.class.Inner, x.class.ID
		x.class.members = append(x.class.members, d)
	case kind == facts.Method:
		d.Kind, d.Scope = facts.Function, facts.FileScope
	}
	return d
}

func (x *extractor) methodDefinition(n syntax.Node) {
	outer, object, written := x.context, n.Child("object"), n.Child("name")
	if object.Exists() {
		if value := x.expression(object); !x.isOwnClass(object) {
			x.object = x.Either(value, x.Literal(null)) // never 0
		}
		x.flags = facts.Static
	}
	name, space := methodName(written)
	d := x.declareMember(facts.Method, name, space)
	end := max(written.End(), n.Child("parameters").End())
	s := x.list(d, n, end)
	if s.Body = scripting.Between(x.Builder, end, n); n.Has("=") {
		s.Body = facts.SpanOf(n.Child("body"))
	}
	if x.object != 0 {
		s.Qualifier = qualifierOf(object)
	}
	x.classify(d, n)
	x.enterMethod(d)
	x.locals = &localScope{}
	x.parameters(n.Child("parameters"), facts.Parameter)
	last := x.expression(n.Child("body"))
	d.Value = x.Either(append(x.method.results, last)...)
	x.Pop()
	x.context = outer
}

// classify settles what the name and the body of a method say of it.
func (x *extractor) classify(d *facts.Draft, n syntax.Node) {
	switch {
	case d.Space == setters:
		d.Listed.Overload = "="
	case d.Name == "initialize" && d.Kind == facts.Method && !d.Flags.Has(facts.Static):
		d.Kind = facts.Constructor
	case strings.HasPrefix(d.Name, "test_") && x.class != nil && strings.Contains(x.class.Name, "Test"):
		d.Flags |= facts.Test
	}
	if !n.Child("parameters").Has("block_parameter") && text.HasWord(n.Child("body").Bytes(), "yield") {
		d.Flags |= yields
	}
}

func (x *extractor) enterMethod(d *facts.Draft) {
	x.Enter(d, facts.FunctionBody)
	switch {
	case x.object != 0:
		x.self = x.object
	case x.class == nil:
		x.self = x.Literal("Object")
	case d.Flags.Has(facts.Static | bothSides):
		x.self = x.Self(x.class.Draft)
	default:
		x.self = x.Instance(x.Self(x.class.Draft))
	}
	x.inBody, x.method = false, &method{Draft: d}
}

// methodName returns where a method's name stands in an identifier, a symbol or a
// string, less the "=" of a setter. It is empty for anything else.
func methodName(n syntax.Node) (facts.Span, facts.Space) {
	span := facts.SpanOf(n)
	switch n.Kind() {
	case "simple_symbol":
		span.Start++
	case "string", "delimited_symbol", "bare_symbol":
		if span = facts.SpanOf(n.Part(0)); n.Part(0).Kind() != "string_content" || n.Part(1).Exists() {
			return facts.Span{}, 0
		}
	case "identifier", "constant", "operator", "setter":
	default:
		return facts.Span{}, 0
	}
	name := string(n.Bytes()[span.Start-n.Start() : span.End-n.Start()])
	if base, isSetter := strings.CutSuffix(name, "="); isSetter && scripting.IsWord(base) {
		return facts.Span{Start: span.Start, End: span.End - 1}, setters
	}
	return span, methods
}

// super returns a use of the method that the current one overrides.
func (x *extractor) super(n syntax.Node) facts.ExprID {
	m := x.method
	if m == nil {
		return 0
	}
	above := x.Operator(lang.Super, x.self, x.Refer(m.Draft))
	if !m.hasSuper {
		d := x.DeclareAs(facts.Import, superName, facts.Span{})
		d.Space, d.Scope, m.hasSuper = methods, m.Inner, true
		d.Value = x.MemberAt(above, m.Name, n.Start(), facts.Hidden, m.Space)
	}
	return x.Member(above, n, facts.AsCall, m.Space)
}
