package kotlin

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	// class and function are the innermost ones around the node at hand, or nil. A lambda is no function.
	class, function *facts.Draft
	// primary is the primary constructor of class, whose parameters its initialisers see.
	primary *facts.Draft
	// tested holds the dotted paths that have been refined.
	tested map[string]bool
	// variables holds the locals of each name so far, in scope or not.
	variables map[string][]*facts.Draft
	// precise holds where the type tests start whose outcome is followed.
	precise map[uint32]bool
}

// extract declares everything but locals in scopes of members, which the resolver
// passes over: how they rank is for [rules.global] to say.
func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b, tested: map[string]bool{}, precise: map[uint32]bool{}, variables: map[string][]*facts.Draft{}}
	b.Package = dotted(root.ChildOfKind("package_header").Part(0))
	b.Push(facts.Members)
	x.statements(root)
}

func dotted(n syntax.Node) string {
	var names []string
	for part := range n.Parts() {
		name, _ := nominal.Spelled(part)
		names = append(names, name)
	}
	return strings.Join(names, ".")
}

func (x *extractor) bind(kind facts.Kind, name syntax.Node, space facts.Space) *facts.Draft {
	text, span := nominal.Spelled(name)
	d := x.DeclareAs(kind, text, span)
	d.Space = space
	return d
}

// importing reads an import, whose declaration has no name if it ends in a star.
func (x *extractor) importing(n syntax.Node) {
	path, value := n.Part(0), x.Module("", n.Start())
	for part := range path.Parts() {
		space := facts.Types | facts.Modules
		if part == path.LastChild() && !n.Has("*") {
			space = 0
		}
		value = x.member(value, part, facts.AsImport, space)
	}
	var name syntax.Node
	if !n.Has("*") {
		if name = n.ChildOfKind("identifier"); !name.Exists() {
			name = path.LastChild()
		}
	}
	d := x.bind(facts.Import, name, 0)
	d.Value = value
	x.Imported(d, dotted(path), n, n)
}

// modify reads the modifiers and annotations of n, which declares d.
func (x *extractor) modify(d *facts.Draft, n syntax.Node) {
	if !x.InFunction() {
		d.Flags |= facts.Exported
	}
	for modifier := range n.ChildOfKind("modifiers").Parts() {
		switch {
		case modifier.Kind() == "annotation":
			x.annotation(modifier)
		case modifier.Is("private") || modifier.Is("internal"):
			d.Flags &^= facts.Exported
		}
		if d.Flags |= flagsOf(modifier.Text()); d.Kind.IsCallable() && isTestAnnotation(modifier) {
			d.Flags |= facts.Test
		}
	}
	for above := n.Previous(); isAnnotation(above) || above.IsExtra(); above = above.Previous() {
		if d.Kind.IsCallable() && isTestAnnotation(above) {
			d.Flags |= facts.Test
		}
	}
}

func flagsOf(modifier string) facts.Flags {
	switch modifier {
	case "private":
		return facts.Private
	case "protected":
		return protected
	case "abstract":
		return facts.Abstract
	case "override":
		return nominal.Overrides
	case "suspend":
		return facts.Async
	case "inner":
		return inner
	case "data":
		return data
	case "operator":
		return operator
	case "expect":
		return platform | facts.Forward
	case "actual":
		return platform
	}
	return 0
}

func hasModifier(n syntax.Node, word string) bool {
	for modifier := range n.ChildOfKind("modifiers").Parts() {
		if modifier.Is(word) {
			return true
		}
	}
	return false
}

// isAnnotation reports whether n is a statement that [detachAnnotations] made.
func isAnnotation(n syntax.Node) bool {
	return bytes.HasPrefix(n.Bytes(), []byte("@")) && strings.HasSuffix(n.Kind(), "_expression") && n.Kind() != "annotated_expression"
}

func isTestAnnotation(n syntax.Node) bool {
	name, isMarked := bytes.CutPrefix(n.Bytes(), []byte("@"))
	return isMarked && bytes.HasSuffix(word(name, "."), []byte("Test")) && !bytes.HasPrefix(name, []byte("Before")) && !bytes.HasPrefix(name, []byte("After"))
}

func (x *extractor) annotation(n syntax.Node) {
	for part := range n.Parts() {
		if part.Kind() == "constructor_invocation" {
			x.New(x.typ(part.Part(0), facts.AsType), x.arguments(part.LastChild())...)
		} else {
			x.typ(part, facts.AsType)
		}
	}
}

// detached reads an annotation that [detachAnnotations] made a statement of.
func (x *extractor) detached(n syntax.Node) {
	arguments := n.ChildOfKind("value_arguments")
	name := word(n.Bytes()[1:], ".:")
	skipped := 1 + bytes.IndexByte(name, ':') + 1
	if typ := x.typeAt(n.Start()+uint32(skipped), facts.AsType); arguments.Exists() {
		x.New(typ, x.arguments(arguments)...)
	}
}

// list puts d in the outline. Its signature runs from after the annotations to end.
func (x *extractor) list(d *facts.Draft, n syntax.Node, end uint32, body syntax.Node) *facts.Symbol {
	whole, doc := x.Documented(n, isAnnotation)
	first := n.FirstChild()
	if first.Kind() == "modifiers" {
		modifier := first.FirstChild()
		for modifier.Kind() == "annotation" || modifier.IsExtra() {
			modifier = modifier.Next()
		}
		if first = first.Next(); modifier.Exists() {
			first = modifier
		}
	}
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = strings.TrimRight(x.Signature(first.Start(), end), " ="), doc, facts.SpanOf(body)
	return s
}

func classBody(n syntax.Node) syntax.Node {
	if body := n.ChildOfKind("class_body"); body.Exists() {
		return body
	}
	return n.ChildOfKind("enum_class_body")
}

func (x *extractor) classDeclaration(n syntax.Node) {
	d := x.bind(facts.Class, n.Child("name"), facts.Types)
	switch {
	case n.Has("interface"):
		if d.Kind = facts.Interface; n.Has("fun") {
			d.Flags |= functional
		}
	case hasModifier(n, "enum"):
		d.Kind = facts.Enum
	case n.Has("companion"):
		if d.Flags |= object | companion; d.Name == "" {
			d.Name, d.At = "Companion", n.ChildOfKind("companion").Start()
		}
	case n.Has("object"):
		d.Flags |= object
	}
	if x.modify(d, n); x.ScopeAt(x.Scope).Kind != facts.Members {
		d.Visible = n.Start()
	}
	x.list(d, n, nominal.HeaderEnd(n, classBody(n)), classBody(n))
	var base facts.ExprID
	if slices.Contains(strings.Fields(n.ChildOfKind("modifiers").Text()), "annotation") {
		base = x.Shape("Annotation")
	}
	x.classParts(d, n, base)
}

// classParts reads the header and the body of the class d, which may have a base already.
func (x *extractor) classParts(d *facts.Draft, n syntax.Node, base facts.ExprID) {
	outer := *x
	x.class, x.function = d, nil
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	if d.Kind == facts.Enum {
		base = x.Shape("Enum", x.Refer(d))
	}
	if base != 0 {
		d.Bases = append(d.Bases, base)
	}
	header := x.Scope
	x.Enter(d, facts.Members)
	x.primaryConstructor(n.ChildOfKind("primary_constructor"))
	for specifier := range n.ChildOfKind("delegation_specifiers").Parts() {
		if specifier.Previous().Is("b") { // see [listDelegate]
			x.initialising(func() { x.listedDelegate(specifier.LastChild()) })
		} else {
			x.base(specifier.LastChild(), header)
		}
	}
	x.statements(classBody(n))
	x.Pop()
	x.Pop()
	*x = outer
}

// base reads a supertype in the scope header, which does not see the members.
func (x *extractor) base(n syntax.Node, header facts.ScopeID) {
	members, named := x.Scope, n
	if n.Kind() == "constructor_invocation" || n.Kind() == "explicit_delegation" {
		named = n.Part(0)
	}
	x.Scope = header
	typ := x.typ(named, facts.AsBase)
	x.Scope, x.class.Bases = members, append(x.class.Bases, typ)
	x.initialising(func() {
		x.unconstructed()
		switch n.Kind() {
		case "constructor_invocation":
			x.New(typ, x.arguments(n.LastChild())...)
			x.AsBase(typ)
		case "explicit_delegation":
			x.Expect(x.expression(n.LastChild()), typ)
		}
	})
}

// listedDelegate reads a path or a call that the grammar took for a base.
func (x *extractor) listedDelegate(n syntax.Node) {
	if x.unconstructed(); n.Kind() == "constructor_invocation" {
		x.Call(x.userType(n.Part(0), facts.AsValue, facts.Functions), x.arguments(n.LastChild())...)
	} else if !n.Is(this) {
		x.userType(n, facts.AsValue, facts.Values)
	}
}

// unconstructed opens a scope whose code runs before there is an instance of the class.
func (x *extractor) unconstructed() {
	d := x.DeclareAs(facts.Function, "", facts.Span{})
	d.Flags = facts.Static
	x.Enter(d, facts.Block)
}

// initialising runs read in a scope of its own, which sees the primary constructor's parameters.
func (x *extractor) initialising(read func()) {
	outer := x.Scope
	if x.primary != nil && x.Owner() == x.class {
		x.Scope = x.primary.Inner
	}
	x.Push(facts.Block)
	read()
	x.Scope = outer
}

// primaryConstructor declares one even if none is written, since it also stands for initialisers.
func (x *extractor) primaryConstructor(n syntax.Node) {
	d, members := x.DeclareAs(facts.Constructor, "", facts.Span{Start: n.Start()}), x.Scope
	d.Space, d.Type, x.primary = constructors, x.Self(x.class), d
	if x.modify(d, n); n.Exists() {
		d.Flags |= positional
	}
	x.Enter(d, facts.Block)
	for part := range n.ChildOfKind("class_parameters").Parts() {
		parameter := x.parameter(part, part.ChildOfKind("modifiers"), valueAfterEquals(part))
		if part.Has("val") || part.Has("var") {
			x.Scope = members
			x.parameterProperty(part, parameter)
			x.Scope = d.Inner
		}
	}
	x.Pop()
}

func (x *extractor) parameterProperty(n syntax.Node, parameter *facts.Draft) {
	d := x.bind(facts.Field, n.ChildOfKind("identifier"), facts.Values)
	parameter.Flags |= positional
	d.Flags, d.Type = positional|facts.Exported|parameter.Flags&nullable, x.TypeOf(x.Refer(parameter))
	for modifier := range n.ChildOfKind("modifiers").Parts() {
		if d.Flags |= flagsOf(modifier.Text()); modifier.Is("private") || modifier.Is("internal") {
			d.Flags &^= facts.Exported
		}
	}
	x.list(d, n, n.End(), valueAfterEquals(n))
}

func valueAfterEquals(n syntax.Node) syntax.Node { return nextPart(n.ChildOfKind("=")) }

// nextPart returns the sibling after n that is no comment.
func nextPart(n syntax.Node) syntax.Node {
	for n = n.Next(); n.IsExtra() && !n.IsError(); {
		n = n.Next()
	}
	return n
}

func (x *extractor) enumEntry(n syntax.Node) {
	enum, body := x.Owner(), n.ChildOfKind("class_body")
	d := x.bind(facts.Variant, n.ChildOfKind("identifier"), facts.Values)
	x.modify(d, n)
	d.Flags |= facts.Static
	x.list(d, n, nominal.HeaderEnd(n, body), body)
	x.Enter(d, facts.Block)
	outer := x.Scope
	x.unconstructed()
	x.New(x.Refer(enum), x.arguments(n.ChildOfKind("value_arguments"))...)
	if x.Scope = outer; body.Exists() {
		x.objectLiteral(n, x.Refer(enum))
	}
	x.Pop()
}

func (x *extractor) objectLiteral(n syntax.Node, base facts.ExprID) facts.ExprID {
	d := x.DeclareAs(facts.Class, "", facts.Span{Start: n.Start()})
	d.Flags = inner
	x.classParts(d, n, base)
	return x.Instance(x.Refer(d))
}

func (x *extractor) typeAlias(n syntax.Node) {
	d := x.bind(facts.Alias, n.Child("type"), facts.Types)
	x.modify(d, n)
	x.list(d, n, n.End(), syntax.Node{})
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	d.Type = x.typ(valueAfterEquals(n), facts.AsType)
	x.Pop()
}

func (x *extractor) typeParameters(n syntax.Node) {
	declared := map[string]*facts.Draft{}
	for parameter := range n.ChildOfKind("type_parameters").Parts() {
		d := x.bind(facts.TypeParameter, parameter.ChildOfKind("identifier"), facts.Types)
		if declared[d.Name] = d; parameter.ChildOfKind("type_parameter_modifiers").Is("out") {
			d.Flags |= nominal.Covariant
		}
		if parameter.Has(":") {
			d.Bases = append(d.Bases, x.typ(parameter.LastChild(), facts.AsType))
		}
	}
	for constraint := range n.ChildOfKind("type_constraints").Parts() {
		d, bound := declared[x.NameOf(x.name(constraint.Part(0), facts.AsType, facts.Types))], x.typ(constraint.LastChild(), facts.AsType)
		if d != nil {
			d.Bases = append(d.Bases, bound)
		}
	}
}
