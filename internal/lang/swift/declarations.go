package swift

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	// owner is the innermost type or extension around the node at hand, or nil.
	owner *facts.Draft
	body  body
	// block is the scope of the innermost list of statements, around those that its guards have opened.
	block facts.ScopeID
	// binds reports that a bare name in the pattern at hand declares a variable.
	binds bool
	// branches are the parts of the file under "#if".
	branches []facts.Span
	// wrappers holds the properties that have a wrapper, which "_name" stands for.
	wrappers map[string]bool
}

// body is the innermost function, accessor or closure.
type body struct {
	wants   facts.ExprID // its declared result
	results []facts.ExprID
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b, branches: branches(b.Source()), wrappers: map[string]bool{}}
	root.Walk(func(n syntax.Node) bool {
		if n.Kind() == "property_declaration" && n.ChildOfKind("modifiers").Has("attribute") {
			x.wrappers[n.ChildOfKind("pattern").Text()] = true
		}
		return n.Kind() != "function_body"
	})
	x.statements(root)
}

// labelledBy returns the argument value under the label that a node holds.
func (x *extractor) labelledBy(label syntax.Node, value facts.ExprID) facts.ExprID {
	if name, _ := nominal.Spelled(label); name == "" || !label.IsNamed() {
		return value
	}
	return x.Keyword(label, value)
}

func compact(n syntax.Node) string { return strings.Join(strings.Fields(n.Text()), "") }

// after returns the first part of n that follows a child of the given kind.
func after(n syntax.Node, kind string) syntax.Node { return nextPart(n.ChildOfKind(kind)) }

func nextPart(n syntax.Node) syntax.Node {
	for n = n.Next(); n.Exists() && (n.IsExtra() || !n.IsNamed() && n.Kind() != "nil" || strings.HasSuffix(n.Kind(), "_modifiers")); {
		n = n.Next()
	}
	return n
}

func (x *extractor) isInType() bool { return x.ScopeAt(x.Scope).Kind == facts.Members }

func (x *extractor) bind(kind facts.Kind, name syntax.Node, space facts.Space) *facts.Draft {
	text, at := nominal.Spelled(name)
	d := x.DeclareAs(kind, text, at)
	if d.Space = space; (kind == facts.Function || kind.IsType() && kind != facts.TypeParameter) && x.block != 0 && x.ScopeAt(x.block).Owner == d.Parent {
		d.Scope = x.block
	}
	if slices.ContainsFunc(x.branches, func(branch facts.Span) bool { return branch.Holds(at.Start) }) {
		d.Flags |= conditional
	}
	return d
}

// modifiers reads those of the declaration n, and the ones that it has from its place.
func (x *extractor) modifiers(n syntax.Node) (flags facts.Flags) {
	const access = facts.Exported | facts.Private
	if x.isInType() && (x.owner.Kind == facts.Impl || x.owner.Kind == facts.Interface || n.Kind() == "enum_entry") {
		flags = x.owner.Flags & access
	}
	if n.Has("class") && n.Kind() != "class_declaration" {
		flags |= facts.Static
	}
	modifiers := slices.Collect(n.ChildOfKind("modifiers").Parts())
	for _, modifier := range append(modifiers, slices.Collect(n.Parts())...) {
		switch kind := modifier.Kind(); {
		case kind == "attribute":
			flags |= x.attribute(modifier)
		case !strings.HasSuffix(kind, "_modifier"):
		case lang.Among(modifier.Text(), "public open package"):
			flags = flags&^access | facts.Exported
		case lang.Among(modifier.Text(), "private fileprivate"):
			flags = flags&^access | facts.Private
		case modifier.Is("internal"):
			flags &^= access
		case modifier.Is("static"), modifier.Is("class"):
			flags |= facts.Static
		case modifier.Is("override"):
			flags |= overrides
		}
	}
	return flags
}

func (x *extractor) attribute(n syntax.Node) facts.Flags {
	name := n.Part(0).Text()
	switch {
	case lang.Among(name, "objc IBAction IBOutlet IBInspectable NSManaged"):
		return objc
	case name == "testable":
		return testable
	case name == "_exported":
		return facts.Exported
	case name == "dynamicMemberLookup":
		return forwards
	case !isCapitalised(name):
		return 0
	}
	wrapper := x.typ(n.Part(0))
	var args []facts.ExprID
	for _, part := range slices.Collect(n.Parts())[1:] {
		if part.Next().Kind() == ":" {
			continue
		}
		arg := x.expression(part)
		if colon := part.Previous(); colon.Kind() == ":" {
			arg = x.labelledBy(colon.Previous(), arg)
		}
		args = append(args, arg)
	}
	// The initial value of a wrapped property is a further argument.
	x.Call(wrapper, append(args, x.Operator(lang.Spread, 0))...)
	if name == "Test" {
		return facts.Test
	}
	return 0
}

// list puts d in the outline. Its signature runs from after the attributes to end.
func (x *extractor) list(d *facts.Draft, n syntax.Node, end uint32, body syntax.Node) *facts.Symbol {
	whole, doc := x.Documented(n, nil)
	first := n.FirstChild()
	if first.Kind() == "modifiers" {
		first = first.FirstChild()
	}
	for first.Kind() == "attribute" || first.IsExtra() {
		if !first.Next().Exists() {
			first = first.Parent()
		}
		first = first.Next()
	}
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = x.Signature(max(first.Start(), n.Start()), end), doc, facts.SpanOf(body)
	if x.isInType() && x.owner.Kind == facts.Impl {
		s.Qualifier = strings.TrimPrefix(x.owner.Name, extensionOf)
	}
	return s
}

func (x *extractor) importDeclaration(n syntax.Node) {
	path := n.ChildOfKind("identifier")
	if !path.Part(0).Exists() {
		return
	}
	d := x.DeclareAs(facts.Import, "", facts.Span{})
	d.Flags, d.Value = x.modifiers(n)&testable, x.Module(path.Part(0).Text(), path.Start())
	if strings.Contains(n.ChildOfKind("modifiers").Text(), "@_exported") {
		d.Flags |= facts.Exported
		x.NameAt("_exported", n.Start(), facts.Hidden, 0) // so that the file is found by it
	}
	if path.Part(1).Exists() {
		x.member(d.Value, path.Part(1), facts.AsImport, anything)
	}
	x.Imported(d, path.Part(0).Text(), n, n)
}

func kindOfType(keyword string) facts.Kind {
	switch keyword {
	case "struct":
		return facts.Struct
	case "enum":
		return facts.Enum
	case "protocol":
		return facts.Interface
	}
	return facts.Class
}

func (x *extractor) typeDeclaration(n syntax.Node) {
	keyword, body, flags := n.Child("declaration_kind"), n.Child("body"), x.modifiers(n)
	var d *facts.Draft
	if name := nextPart(keyword); keyword.Is("extension") {
		d = x.extension(n, name)
	} else {
		d = x.bind(kindOfType(keyword.Text()), name, facts.Types)
	}
	d.Flags |= flags
	x.list(d, n, nominal.HeaderEnd(n, body), body)
	x.Enter(d, facts.Block)
	if d.Kind != facts.Interface {
		x.typeParameters(n, nil)
	}
	for part := range n.Parts() {
		if part.Kind() == "inheritance_specifier" && part.Part(0).Kind() != "suppressed_constraint" {
			d.Bases = append(d.Bases, x.AsBase(x.typ(part.Part(0))))
		}
	}
	owner := x.owner
	x.owner = d
	x.members(n, d)
	x.owner = owner
	x.Pop()
}

func (x *extractor) extension(n, typ syntax.Node) *facts.Draft {
	name, _, _ := strings.Cut(compact(typ), "<")
	switch typ.Kind() {
	case "array_type":
		name = "Array"
	case "dictionary_type":
		name = "Dictionary"
	case "optional_type":
		name = "Optional"
	}
	d := x.DeclareAs(facts.Impl, extensionOf+name, facts.SpanOf(typ))
	d.Owner = x.typ(typ)
	if n.Has("type_constraints") || name != compact(typ) {
		d.Flags |= constrained
	}
	return d
}

// members reads the body of the type or extension d, whose code sees them without "self".
func (x *extractor) members(n syntax.Node, d *facts.Draft) {
	x.Enter(d, facts.Members)
	x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{}).Value = x.Instance(x.Self(d))
	if d.Kind == facts.Interface {
		for primary := range n.ChildOfKind("type_parameters").Parts() {
			x.name(primary.Part(0), facts.AsType, facts.Types)
		}
		x.constraints(n, map[string]*facts.Draft{selfType: d})
	} else {
		x.constraints(n, nil)
	}
	x.statements(n.Child("body"))
	if d.Kind == facts.Struct && !n.Child("body").Has("init_declaration") {
		x.memberwise(d)
	}
	x.Pop()
}

func (x *extractor) typeAlias(n syntax.Node) {
	isAssociated := n.Kind() == "associatedtype_declaration"
	d := x.bind(facts.Alias, n.ChildOfKind("type_identifier"), facts.Types)
	d.Flags |= x.modifiers(n)
	x.list(d, n, n.End(), syntax.Node{})
	x.Enter(d, facts.Block)
	x.typeParameters(n, nil)
	aliased := x.typ(after(n, "="))
	if bound := x.typ(after(n, ":")); bound != 0 {
		d.Marks = []facts.ExprID{bound}
	}
	if isAssociated {
		d.Kind, d.Flags = facts.Type, d.Flags|facts.Abstract
	} else {
		d.Type = aliased
	}
	x.constraints(n, nil)
	x.Pop()
}

// typeParameters declares those of n, and adds them to declared unless it is nil.
func (x *extractor) typeParameters(n syntax.Node, declared map[string]*facts.Draft) {
	list := n.ChildOfKind("type_parameters")
	for parameter := range list.Parts() {
		name := parameter.ChildOfKind("type_identifier")
		if !name.Exists() {
			name = parameter.ChildOfKind("type_parameter_pack").Part(0)
		}
		if !name.Exists() {
			continue
		}
		d := x.bind(facts.TypeParameter, name, facts.Types)
		if bound := x.typ(after(parameter, ":")); bound != 0 {
			d.Bases = []facts.ExprID{bound}
		}
		if declared != nil {
			declared[d.Name] = d
		}
	}
	x.constraints(list, declared)
}

// constraints reads the "where" clause of n, which may bound what is in declared.
func (x *extractor) constraints(n syntax.Node, declared map[string]*facts.Draft) {
	for constraint := range n.ChildOfKind("type_constraints").Parts() {
		clause := constraint.Part(0)
		var types []facts.ExprID
		for part := range clause.Parts() {
			if part.Kind() == "simple_identifier" && len(types) > 0 {
				types[0] = x.member(types[0], part, facts.AsType, facts.Types)
			} else {
				types = append(types, x.typ(part))
			}
		}
		if len(types) != 2 {
			continue
		}
		if d := declared[clause.Part(0).Text()]; d != nil && d.Kind == facts.TypeParameter {
			d.Bases = append(d.Bases, types[1])
		} else if x.isInType() && clause.Part(0).Is(selfType) {
			x.owner.Marks = append(x.owner.Marks, types[1])
		}
	}
}

func (x *extractor) enumCases(n syntax.Node) {
	flags := x.modifiers(n) | facts.Static
	var d *facts.Draft
	for part := range n.Children() {
		switch previous := part.Previous().Kind(); {
		case part.Kind() == "simple_identifier" && previous != "=":
			d = x.bind(facts.Variant, part, facts.Values)
			d.Flags, d.Type = d.Flags|flags, x.self()
			x.list(d, n, n.End(), syntax.Node{})
		case part.Kind() == "enum_type_parameters" && d != nil:
			x.Enter(d, facts.Block)
			x.payload(part)
			x.Pop()
		case previous == "=":
			x.expression(part)
		}
	}
}

func (x *extractor) payload(n syntax.Node) {
	var d *facts.Draft
	for part := range n.Parts() {
		switch previous := part.Previous(); {
		case previous.Kind() == "=" && d != nil:
			d.Flags, d.Value = d.Flags|facts.Optional, x.expression(part)
		case part.Kind() == "simple_identifier", part.Kind() == "wildcard_pattern", part.Kind() == "type_modifiers":
		case previous.Kind() == ":" && previous.Previous().Previous().Kind() != "wildcard_pattern":
			d = x.bind(facts.Parameter, previous.Previous(), labels)
			d.Flags, d.Type = facts.ByName, x.typ(part)
		default:
			d = x.unnamed(x.typ(part))
		}
	}
}

func (x *extractor) self() facts.ExprID {
	if x.owner == nil {
		return 0
	}
	return x.Self(x.owner)
}
