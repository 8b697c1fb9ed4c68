package csharp

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	// class and function are the innermost ones around the node at hand, or nil.
	class, function *facts.Draft
	// primary is the primary constructor of class, whose parameters its initialisers see.
	primary *facts.Draft
	// extended is the type that the extension block around the node at hand extends.
	extended facts.ExprID
	// results are what the innermost lambda returns.
	results []facts.ExprID
	// branch holds the flags of the #if around the node at hand.
	branch facts.Flags
	// script is the scope of the top-level statements, once there are any.
	script facts.ScopeID
	// lastName is the use that was read last.
	lastName facts.ExprID
	// patternAt is where the pattern at hand starts, plus 1.
	patternAt uint32
	// listsNamespaces reports that the file has several, so that none is its package.
	listsNamespaces bool
}

// extract declares types, members and usings in scopes of members, which the
// resolver passes over: how they rank is for [rules.global] to say.
func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b}
	root.Walk(func(n syntax.Node) bool {
		if strings.HasSuffix(n.Kind(), "namespace_declaration") {
			name := strings.Join(strings.Fields(n.Child("name").Text()), "")
			isNested := n.Parent().Kind() == "declaration_list"
			x.listsNamespaces = x.listsNamespaces || b.Package != "" && (b.Package != name || isNested)
			b.Package = name
			return true
		}
		return n == root || n.Kind() == "declaration_list" || strings.HasPrefix(n.Kind(), "preproc_")
	})
	if x.listsNamespaces {
		b.Package = ""
	}
	b.Push(facts.Members)
	x.statements(root)
}

func (x *extractor) namespace(n syntax.Node) {
	outer, body := x.Scope, n.Child("body")
	n.Child("name").Walk(func(part syntax.Node) bool {
		if part.Kind() == "identifier" {
			d := x.Declare(facts.Namespace, part)
			d.Space = facts.Modules
			if x.listsNamespaces {
				x.list(d, n, body)
			}
			x.Enter(d, facts.Members)
		}
		return true
	})
	if body.Exists() {
		x.statements(body)
		x.Scope = outer
	}
}

// using reads a using directive, whose declaration has no name unless it is an alias.
func (x *extractor) using(n syntax.Node) {
	d, target, space := x.DeclareAs(facts.Import, "", facts.Span{}), n.Part(0), facts.Types|facts.Modules
	if alias := n.Child("name"); alias.Exists() {
		d, target = x.Declare(facts.Import, alias), n.Part(1)
	} else if n.Has("static") {
		d.Flags, space = facts.Static, facts.Types
	} else {
		space = facts.Modules
	}
	if n.Has("global") {
		d.Flags |= facts.Exported
		d.Marks = []facts.ExprID{x.Shape(globalUsing)}
	}
	x.Enter(d, facts.Block)
	d.Value = x.typeIn(target, facts.AsImport, space)
	x.Pop()
	x.Imported(d, strings.Join(strings.Fields(target.Text()), ""), n, n)
}

// nameSpan leaves out the "@" that lets a keyword be a name.
func nameSpan(name syntax.Node) (string, facts.Span) {
	text, span := name.Text(), facts.SpanOf(name)
	if bare, ok := strings.CutPrefix(text, "@"); ok {
		return bare, facts.Span{Start: span.Start + 1, End: span.End}
	}
	return text, span
}

func (x *extractor) bind(kind facts.Kind, name syntax.Node, space facts.Space) *facts.Draft {
	text, span := nameSpan(name)
	d := x.DeclareAs(kind, text, span)
	d.Space = space
	return d
}

// modify reads the modifiers of n, which declares the type or member d.
func (x *extractor) modify(d *facts.Draft, n syntax.Node) {
	d.Flags |= x.branch
	isOpen := x.Owner().Kind == facts.Interface
	for modifier := range n.Parts() {
		if modifier.Kind() == "modifier" {
			d.Flags |= flagsOf(modifier.Text())
			isOpen = isOpen || modifier.Is("internal")
		}
	}
	switch {
	case hasModifier(n, "internal"):
		d.Flags &^= protected
	case d.Flags.Has(protected):
		d.Flags &^= facts.Private
	case d.Flags.Has(facts.Private | facts.Exported):
	case isOpen:
		d.Flags |= facts.Exported
	case x.class != nil && !x.InFunction():
		d.Flags |= facts.Private
	}
}

func flagsOf(modifier string) facts.Flags {
	switch modifier {
	case "public":
		return facts.Exported
	case "protected":
		return facts.Exported | protected
	case "private", "file":
		return facts.Private
	case "static", "const":
		return facts.Static
	case "abstract":
		return facts.Abstract
	case "virtual":
		return virtual
	case "override":
		return nominal.Overrides
	case "async":
		return facts.Async
	case "partial":
		return partial
	}
	return 0
}

func hasModifier(n syntax.Node, word string) bool {
	for modifier := range n.Parts() {
		if modifier.Kind() == "modifier" && modifier.Is(word) {
			return true
		}
	}
	return false
}

func isAttributes(n syntax.Node) bool { return strings.HasSuffix(n.Kind(), "attribute_list") }

// attributes reads those of n, which declares d.
func (x *extractor) attributes(d *facts.Draft, n syntax.Node) {
	for list := range n.Parts() {
		if !isAttributes(list) {
			continue
		}
		list.Walk(func(part syntax.Node) bool {
			if part.Kind() != "attribute" {
				return true
			}
			name := strings.TrimSuffix(nominal.Unqualified(part.Child("name").Text()), "Attribute")
			if d.Kind == facts.Method && lang.Among(name, "Fact Theory Test TestCase TestCaseSource TestMethod DataTestMethod") {
				d.Flags |= facts.Test
			}
			d.Marks = append(d.Marks, x.attribute(part))
			return false
		})
	}
}

func (x *extractor) attribute(n syntax.Node) facts.ExprID {
	typ := x.typeIn(n.Child("name"), facts.AsType, facts.Types|asAttribute)
	var args []facts.ExprID
	for argument := range n.ChildOfKind("attribute_argument_list").Parts() {
		if argument.Has("=") {
			x.member(x.Instance(typ), argument.Child("name"), facts.AsWrite, facts.Values)
			x.expression(argument.LastChild())
		} else {
			args = append(args, x.argument(argument))
		}
	}
	x.New(typ, args...)
	return typ
}

// list puts d in the outline. Its signature runs from after the attributes to the body.
func (x *extractor) list(d *facts.Draft, n, body syntax.Node) *facts.Symbol {
	whole, doc := x.Documented(n, nil)
	first, end := n.FirstChild(), n.End()
	for isAttributes(first) || first.IsExtra() {
		first = first.Next()
	}
	if body.Exists() && (!d.Kind.IsData() || d.Kind == facts.Property || end-first.Start() > 200) {
		end = body.Start()
	}
	s := x.List(d, whole)
	if s.Doc, s.Body = withoutSummaryTags(doc), facts.SpanOf(body); body.Kind() == "arrow_expression_clause" {
		s.Body = facts.SpanOf(body.LastChild())
	}
	s.Signature = strings.TrimRight(x.Signature(first.Start(), end), " ;=")
	return s
}

func withoutSummaryTags(doc string) string {
	return strings.TrimSpace(strings.Replace(strings.Replace(doc, "<summary>", "", 1), "</summary>", "", 1))
}

func kindOfType(n syntax.Node) facts.Kind {
	switch {
	case n.Has("struct"):
		return facts.Struct
	case n.Has("interface"):
		return facts.Interface
	case n.Has("enum"):
		return facts.Enum
	case n.Has("delegate"):
		return facts.Type
	}
	return facts.Class
}

func (x *extractor) typeDeclaration(n syntax.Node) {
	d := x.bind(kindOfType(n), n.Child("name"), facts.Types)
	if x.modify(d, n); n.Has("partial") {
		d.Flags |= partial
	}
	x.list(d, n, n.Child("body"))
	outer := *x
	x.class, x.function, x.primary, x.extended, x.branch = d, nil, nil, 0, 0
	x.Enter(d, facts.Block)
	x.typeParameters(n)
	header := x.Scope
	x.Enter(d, facts.Members)
	x.attributes(d, n)
	if d.Kind == facts.Type {
		x.invoker(d, n)
	} else if parameters := n.ChildOfKind("parameter_list"); parameters.Exists() {
		x.primaryConstructor(n, parameters)
	}
	x.bases(n.ChildOfKind("base_list"), header)
	x.statements(n.Child("body"))
	for part := range n.Parts() {
		if part.IsError() {
			x.statements(part)
		}
	}
	x.Pop()
	x.Pop()
	*x = outer
}

// salvageTypes declares the types whose headers lie in pieces in a syntax error, lest their names pass for a library's.
func (x *extractor) salvageTypes(broken syntax.Node) {
	for word := range broken.Children() {
		if name := word.Next(); !word.IsNamed() && name.Kind() == "identifier" && lang.Among(word.Kind(), "class struct interface enum record") {
			d := x.bind(facts.Class, name, facts.Types)
			d.Flags = facts.Exported
			x.List(d, facts.Span{Start: word.Start(), End: name.End()}).Signature = word.Text() + " " + d.Name
			x.Enter(d, facts.Block)
			if list := name.Next(); list.Kind() == "type_parameter_list" {
				for parameter := range list.Parts() {
					x.bind(facts.TypeParameter, parameter.Child("name"), facts.Types)
				}
			}
			x.Pop()
		}
	}
}

// bases reads the types in the scope header, which does not see the members.
func (x *extractor) bases(list syntax.Node, header facts.ScopeID) {
	members := x.Scope
	var base facts.ExprID
	for part := range list.Parts() {
		arguments := part
		if part.Kind() != "argument_list" {
			if arguments = part.ChildOfKind("argument_list"); arguments.Exists() {
				part = part.Child("type")
			}
			x.Scope = header
			base = x.typ(part, facts.AsBase)
			if x.Scope = members; x.class.Kind != facts.Enum {
				x.class.Bases = append(x.class.Bases, base)
			}
		}
		if arguments.Exists() {
			x.initialising(func() { x.New(base, x.arguments(arguments)...) })
			x.AsBase(base)
		}
	}
}

// initialising runs read where the parameters of the primary constructor come first.
func (x *extractor) initialising(read func()) {
	outer := x.Scope
	if x.primary != nil {
		x.Scope = x.primary.Inner
	}
	read()
	x.Scope = outer
}

// invoker declares the method that a delegate stands for.
func (x *extractor) invoker(class *facts.Draft, n syntax.Node) {
	class.Flags |= delegate
	d := x.DeclareAs(facts.Method, "Invoke", facts.Span{})
	d.Space, d.Flags = facts.Values, facts.Exported
	x.Enter(d, facts.Block)
	d.Type = x.typ(n.Child("type"), facts.AsType)
	x.parameters(n.Child("parameters"))
	x.Pop()
}

func (x *extractor) primaryConstructor(n, list syntax.Node) {
	d := x.DeclareAs(facts.Constructor, "", facts.Span{Start: list.Start()})
	d.Space, d.Flags, x.primary = unnamed, facts.Exported|positional, d
	x.Enter(d, facts.Block)
	parameters := x.parameters(list)
	x.Pop()
	if !n.Has("record") {
		return
	}
	for _, parameter := range parameters {
		node := list.Covering(parameter.At, parameter.At+1).Parent()
		if parameter.Flags |= positional; declaresMember(n.Child("body"), parameter.Name) {
			continue
		}
		field := x.DeclareAs(facts.Field, parameter.Name, facts.Span{Start: parameter.At, End: parameter.At + uint32(len(parameter.Name))})
		field.Space, field.Flags, field.Type = facts.Values, facts.Exported|positional, x.TypeOf(x.Refer(parameter))
		if node.Kind() == "parameter" {
			x.list(field, node, syntax.Node{})
		} else {
			x.List(field, facts.Span{Start: field.At, End: field.At + uint32(len(field.Name))}).Signature = field.Name
		}
	}
}

func declaresMember(body syntax.Node, name string) bool {
	for member := range body.Parts() {
		if member.Child("name").Is(name) || member.ChildOfKind("variable_declaration").ChildOfKind("variable_declarator").Child("name").Is(name) {
			return true
		}
	}
	return false
}

func (x *extractor) typeParameters(n syntax.Node) {
	declared := map[string]*facts.Draft{}
	for parameter := range n.ChildOfKind("type_parameter_list").Parts() {
		d := x.bind(facts.TypeParameter, parameter.Child("name"), facts.Types)
		if declared[d.Name] = d; parameter.Has("out") {
			d.Flags |= nominal.Covariant
		}
		x.attributes(d, parameter)
	}
	for clause := range n.Parts() {
		if clause.Kind() != "type_parameter_constraints_clause" {
			continue
		}
		d := declared[x.NameOf(x.name(clause.Part(0), facts.AsType, facts.Types))]
		for constraint := range clause.Parts() {
			if bound := x.bound(constraint); bound != 0 && d != nil {
				d.Bases = append(d.Bases, bound)
			}
		}
	}
}

func (x *extractor) bound(constraint syntax.Node) facts.ExprID {
	if constraint.Has("struct") || constraint.Has("unmanaged") {
		return x.Shape("ValueType")
	}
	return x.typ(constraint.Child("type"), facts.AsType)
}
