package golang

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	// locals holds what each scope declares so far, which ":=" assigns instead.
	locals map[local]bool
}

type local struct {
	scope facts.ScopeID
	name  string
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{b, map[local]bool{}}
	for n := range root.Children() {
		if condition, ok := strings.CutPrefix(string(n.Bytes()[:min(len(n.Bytes()), 200)]), "//go:build "); ok && b.Package == "" {
			b.Condition = strings.TrimSpace(condition)
		}
		x.statement(n)
	}
}

// declare binds a name, which a local declaration makes visible from an offset on.
func (x *extractor) declare(kind facts.Kind, name syntax.Node, visible uint32) *facts.Draft {
	d := x.Declare(kind, name)
	if d.Name == "_" {
		d.Name = ""
	}
	if x.InFunction() && x.ScopeAt(x.Scope).Kind != facts.Members {
		d.Visible = visible
		x.locals[local{x.Scope, d.Name}] = true
	} else if isExported(d.Name) {
		d.Flags |= facts.Exported
	}
	return d
}

func isExported(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// list puts d in the outline with the range and doc of n.
func (x *extractor) list(d *facts.Draft, n syntax.Node, signature string, body facts.Span) {
	whole, doc := x.Documented(n, nil)
	if after := n.Next(); doc == "" && after.Kind() == "comment" && !strings.Contains(string(x.Source()[whole.End:after.Start()]), "\n") {
		doc = facts.CommentText(after.Bytes())
	}
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = signature, doc, body
}

// statementOf returns the declaration that spec is alone in, or in a group, spec.
func statementOf(spec syntax.Node) syntax.Node {
	if parent := spec.Parent(); parent.FirstChild().Next().Kind() != "(" && strings.HasSuffix(parent.Kind(), "_declaration") {
		return parent
	}
	return spec
}

func (x *extractor) importSpec(spec syntax.Node) {
	specifier := strings.Trim(spec.Child("path").Text(), "\"`")
	var d *facts.Draft
	switch name := spec.Child("name"); name.Kind() {
	case "":
		d = x.DeclareAs(facts.Import, assumedName(specifier), facts.Span{})
	case "dot":
		d = x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{})
	case "blank_identifier":
		d = x.DeclareAs(facts.Import, "", facts.Span{})
	default:
		d = x.Declare(facts.Import, name)
	}
	d.Value = x.Module(specifier, spec.Child("path").Start())
	statement := spec.Parent()
	if statement.Kind() == "import_spec_list" {
		statement = statement.Parent()
	}
	x.Imported(d, specifier, statement, spec)
}

// assumedName returns the name that a package has by convention.
func assumedName(importPath string) string {
	name := path.Base(importPath)
	if major, ok := strings.CutPrefix(name, "v"); ok && name != "v1" && major != "" && strings.Trim(major, "0123456789") == "" {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		name = name[:end]
	}
	return name
}

func (x *extractor) function(n syntax.Node) {
	receiver, body := n.Child("receiver").Part(0), n.Child("body")
	kind, outer := facts.Function, x.Scope
	if receiver.Exists() {
		kind = facts.Method
	}
	if receiver.Exists() || n.Child("name").Is("init") {
		x.Push(facts.Members) // no bare name reaches these
	}
	d := x.declare(kind, n.Child("name"), 0)
	end := n.End()
	if body.Exists() {
		end = body.Start()
	}
	x.list(d, n, x.Signature(n.Start(), end), facts.SpanOf(body))
	if kind == facts.Function && isTestFunction(d.Name, n.Child("parameters")) {
		d.Flags |= facts.Test
	}
	x.Enter(d, facts.Block)
	if receiver.Exists() {
		x.receiver(d, receiver, end)
	}
	x.signatureAndBody(d, n)
	x.Scope = outer
}

func isTestFunction(name string, parameters syntax.Node) bool {
	for _, prefix := range []string{"Test", "Benchmark", "Fuzz", "Example"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			first, _ := utf8.DecodeRuneInString(rest)
			takesRunner := parameters.Part(0).Child("type").Kind() == "pointer_type" && !parameters.Part(1).Exists()
			return !unicode.IsLower(first) && (takesRunner || prefix == "Example" && !parameters.Part(0).Exists())
		}
	}
	return false
}

// receiver declares a method's receiver, and the type parameters that it names.
func (x *extractor) receiver(method *facts.Draft, n syntax.Node, visible uint32) {
	base := n.Child("type")
	for base.Kind() == "pointer_type" || base.Kind() == "parenthesized_type" {
		base = base.Part(0)
	}
	var parameters []facts.ExprID
	if base.Kind() == "generic_type" {
		for argument := range base.Child("type_arguments").Parts() {
			parameters = append(parameters, x.Refer(x.declare(facts.TypeParameter, argument, 0)))
		}
		base = base.Child("type")
	}
	method.Listed.Qualifier = base.Text()
	method.Owner = x.Name(base, facts.AsType, 0)
	if parameters != nil {
		method.Owner = x.Apply(method.Owner, parameters...)
	}
	d := x.declare(facts.Parameter, n.Child("name"), visible)
	d.Flags, d.Type = facts.Receiver, method.Owner
	if n.Child("type").Kind() == "pointer_type" {
		d.Type = x.Shape(pointer, method.Owner)
	}
}

// signatureAndBody reads a function, a function type or an interface's method
// into d, whose scope is the current one.
func (x *extractor) signatureAndBody(d *facts.Draft, n syntax.Node) {
	body := n.Child("body")
	visible := max(body.Start(), n.Child("parameters").End(), n.Child("result").End())
	x.typeParameters(n)
	x.parameters(n.Child("parameters"), facts.Parameter, visible)
	if result := n.Child("result"); result.Kind() != "parameter_list" {
		d.Type = x.expression(result)
	} else if results := x.parameters(result, facts.Variable, visible); len(results) == 1 {
		d.Type = results[0]
	} else if len(results) > 1 {
		d.Type = x.tuple(results)
	}
	x.statements(body)
}

// parameters declares each in list, named or not, and returns their types.
func (x *extractor) parameters(list syntax.Node, kind facts.Kind, visible uint32) (types []facts.ExprID) {
	for group := range list.Parts() {
		typ := x.expression(group.Child("type"))
		add := func(name syntax.Node) {
			d := x.declare(kind, name, visible)
			d.Type, types = typ, append(types, typ)
			if group.Kind() == "variadic_parameter_declaration" {
				d.Flags |= facts.Variadic
			}
		}
		for name := range group.ChildrenIn("name") {
			add(name)
		}
		if !group.Child("name").Exists() {
			add(syntax.Node{})
		}
	}
	return types
}

func (x *extractor) typeParameters(n syntax.Node) {
	for group := range n.Child("type_parameters").Parts() {
		bound := x.expression(group.Child("type"))
		for name := range group.ChildrenIn("name") {
			x.declare(facts.TypeParameter, name, 0).Bases = []facts.ExprID{bound}
		}
	}
}

func (x *extractor) typeSpec(spec syntax.Node) {
	name, typ := spec.Child("name"), spec.Child("type")
	kind, end, body := facts.Type, spec.End(), facts.SpanOf(typ)
	switch {
	case spec.Kind() == "type_alias":
		kind = facts.Alias
	case typ.Kind() == "struct_type", typ.Kind() == "interface_type":
		kind, end, body.Start = compositeKind(typ), typ.FirstChild().End(), typ.FirstChild().Next().Start()
	}
	d := x.declare(kind, name, name.Start())
	x.list(d, statementOf(spec), "type "+x.Signature(spec.Start(), end), body)
	x.Enter(d, facts.Block)
	x.typeParameters(spec)
	if kind == facts.Struct || kind == facts.Interface {
		x.members(d, typ)
	} else {
		d.Type = x.expression(typ)
	}
	x.Pop()
}

func compositeKind(typ syntax.Node) facts.Kind {
	if typ.Kind() == "struct_type" {
		return facts.Struct
	}
	return facts.Interface
}

// members reads the body of a struct or interface type into d.
func (x *extractor) members(d *facts.Draft, typ syntax.Node) {
	x.Enter(d, facts.Members)
	defer x.Pop()
	if d.Kind == facts.Struct {
		typ = typ.Part(0)
	}
	for n := range typ.Parts() {
		switch n.Kind() {
		case "field_declaration":
			x.field(d, n)
		case "method_elem":
			method := x.declare(facts.Method, n.Child("name"), 0)
			method.Flags |= facts.Abstract
			x.mention(requires + method.Name)
			if d.Listed != nil {
				x.list(method, n, x.Signature(n.Start(), n.End()), facts.Span{})
			}
			x.Enter(method, facts.Block)
			x.signatureAndBody(method, n)
			x.Pop()
		case "type_elem":
			d.Bases = append(d.Bases, x.base(n))
		default:
			x.statement(n)
		}
	}
}

// base reads an embedded type.
func (x *extractor) base(n syntax.Node) facts.ExprID {
	id := x.expression(n)
	named := id
	if x.Expr(id).Op == facts.OpApply {
		named = x.Expr(id).X
	}
	if x.Expr(named).IsUse() {
		x.Expr(named).Role = facts.AsBase
		x.mention(embeds + x.NameOf(named))
	}
	return id
}

// mention puts a key among the file's names, by which the rules find the file.
func (x *extractor) mention(key string) { x.NameAt(key, 0, facts.Hidden, 0) }

func (x *extractor) field(owner *facts.Draft, n syntax.Node) {
	typ := n.Child("type")
	add := func(name syntax.Node, typ facts.ExprID) *facts.Draft {
		d := x.declare(facts.Field, name, 0)
		d.Type = typ
		if owner.Listed != nil {
			x.list(d, n, x.Signature(n.Start(), n.Child("type").End()), facts.Span{})
		}
		return d
	}
	if n.Child("name").Exists() {
		id := x.expression(typ)
		for name := range n.ChildrenIn("name") {
			add(name, id)
		}
		return
	}
	id, name := x.base(typ), typ
	owner.Bases = append(owner.Bases, id)
	if name.Kind() == "generic_type" {
		name = name.Child("type")
	}
	if name.Kind() == "qualified_type" {
		name = name.Child("name")
	}
	if n.Has("*") {
		id = x.Shape(pointer, id)
	}
	add(name, id).Flags |= facts.Embedded
}

// valueSpecs reads the specs of a var or const declaration.
func (x *extractor) valueSpecs(group syntax.Node, kind facts.Kind, keyword string) {
	var typ facts.ExprID
	var values []facts.ExprID
	for spec := range group.Parts() {
		if spec.Kind() == "var_spec_list" {
			x.valueSpecs(spec, kind, keyword)
			continue
		}
		var names []syntax.Node
		for name := range spec.ChildrenIn("name") {
			names = append(names, name)
		}
		// A constant with no value repeats the one before it.
		if list := spec.Child("value"); list.Exists() || kind == facts.Variable {
			typ, values = x.expression(spec.Child("type")), x.values(list, len(names))
		}
		for i, name := range names {
			d := x.declare(kind, name, spec.End())
			if d.Type = typ; i < len(values) {
				d.Value = values[i]
			}
			if !x.InFunction() {
				x.list(d, statementOf(spec), keyword+x.FirstLine(spec.Start(), spec.End()), facts.SpanOf(spec.Child("value").Part(i)))
			}
		}
	}
}
