package php

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	assigned scripting.Assignments
	// space is the current namespace, top its scope, and aliases its imports in lower case.
	space   string
	top     facts.ScopeID
	aliases map[string]string
	class   *class
	frame   *frame
	doc     docComment
	// globals are the names that some function declares global.
	globals []string
}

// class is the class, interface, trait or enum that is being read.
type class struct {
	*facts.Draft
	traits []facts.ExprID
	// written holds what is assigned to properties, and untyped those that only this can type.
	written map[string][]facts.ExprID
	untyped []*facts.Draft
}

func extract(b *facts.Builder, root syntax.Node) {
	script := newFrame(facts.FileScope, true)
	x := &extractor{Builder: b, top: facts.FileScope, aliases: map[string]string{}, frame: script}
	x.parts(root)
	for _, name := range x.globals {
		x.assigned.Add(script.variables[name], 0)
		x.assigned.Add(x.frame.variables[name], 0)
	}
	x.assigned.Settle(b)
}

// declaration reads n if it declares something, and reports whether it does.
func (x *extractor) declaration(n syntax.Node) bool {
	switch n.Kind() {
	case "namespace_definition":
		x.namespace(n)
	case "namespace_use_declaration":
		x.useDeclaration(n)
	case "class_declaration":
		x.classDeclaration(facts.Class, n)
	case "interface_declaration":
		x.classDeclaration(facts.Interface, n)
	case "trait_declaration":
		x.classDeclaration(facts.Trait, n)
	case "enum_declaration":
		x.classDeclaration(facts.Enum, n)
	case "function_definition":
		x.function(x.declareGlobal(facts.Function, n.Child("name"), functions), n)
	case "method_declaration":
		x.method(n)
	case "property_declaration":
		x.properties(n)
	case "const_declaration":
		x.constants(n)
	case "enum_case":
		x.listData(x.declareMember(facts.Variant, n, n.Child("name"), constants), n, n.Child("value"))
		x.expression(n.Child("attributes"))
		x.expression(n.Child("value"))
	case "use_declaration":
		x.useTraits(n)
	default:
		return false
	}
	return true
}

// declareGlobal binds a name in the namespace, however deep its declaration stands.
func (x *extractor) declareGlobal(kind facts.Kind, name syntax.Node, space facts.Space) *facts.Draft {
	d := x.Declare(kind, name)
	d.Scope, d.Parent, d.Space, d.Flags = x.top, 0, space, facts.Exported
	x.Mention(declarationKey(d.Name))
	return d
}

func (x *extractor) declareMember(kind facts.Kind, n, name syntax.Node, space facts.Space) *facts.Draft {
	d := x.Declare(kind, name)
	d.Space, d.Flags = space, facts.Exported
	for modifier := range n.Parts() {
		switch {
		case modifier.Kind() == "visibility_modifier" && strings.EqualFold(modifier.Text(), "private"):
			d.Flags = d.Flags&^facts.Exported | facts.Private
		case modifier.Kind() == "static_modifier":
			d.Flags |= facts.Static
		}
	}
	return d
}

// codeStart returns where a declaration starts, past its attributes.
func codeStart(n syntax.Node) uint32 {
	first := n.FirstChild()
	for first.Kind() == "attribute_list" || first.IsExtra() {
		first = first.Next()
	}
	return max(first.Start(), n.Start())
}

func (x *extractor) list(d *facts.Draft, n syntax.Node) {
	whole, doc := x.Documented(n, nil)
	body, end := n.Child("body"), n.End()
	if body.Exists() {
		end = body.Start()
	}
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = strings.TrimSuffix(x.Signature(codeStart(n), end), ";"), doc, facts.SpanOf(body)
}

func (x *extractor) listData(d *facts.Draft, n, value syntax.Node) {
	whole, doc := x.Documented(n, nil)
	s := x.List(d, whole)
	s.Signature, s.Doc, s.Body = strings.TrimSuffix(x.FirstLine(codeStart(n), n.End()), ";"), doc, facts.SpanOf(value)
}

func (x *extractor) classDeclaration(kind facts.Kind, n syntax.Node) {
	d := x.declareGlobal(kind, n.Child("name"), classes)
	if n.Has("abstract_modifier") {
		d.Flags |= facts.Abstract
	}
	x.list(d, n)
	x.classBody(d, n)
}

// classBody orders the bases as members are looked for: traits, parent, interfaces.
// The class's Value is its parent.
func (x *extractor) classBody(d *facts.Draft, n syntax.Node) {
	var bases []facts.ExprID
	for _, clause := range []string{"base_clause", "class_interface_clause"} {
		for base := range n.ChildOfKind(clause).Parts() {
			bases = append(bases, x.name(base, facts.AsBase, classes))
		}
	}
	if n.Has("base_clause") && len(bases) > 0 {
		d.Value = bases[0]
	}
	if d.Kind == facts.Enum {
		bases = append(bases, x.nameAt(`\UnitEnum`, n.Start(), facts.Hidden, classes))
	}
	outer := x.class
	x.class = &class{Draft: d, written: map[string][]facts.ExprID{}}
	x.Enter(d, facts.Members)
	d.Marks = x.attributes(n)
	x.parts(n.Child("body"))
	x.Pop()
	for _, property := range x.class.untyped {
		for _, value := range x.class.written[property.Name] {
			x.assigned.Add(property, value)
		}
	}
	d.Bases, x.class = append(x.class.traits, bases...), outer
}

func (x *extractor) attributes(n syntax.Node) (marks []facts.ExprID) {
	for group := range n.Child("attributes").Parts() {
		for attribute := range group.Parts() {
			marks = append(marks, x.expression(attribute))
		}
	}
	return marks
}

func (x *extractor) useTraits(n syntax.Node) {
	if x.class == nil {
		return
	}
	for trait := range n.Parts() {
		if isName(trait) {
			x.class.traits = append(x.class.traits, x.name(trait, facts.AsBase, classes))
		}
	}
	for rule := range n.ChildOfKind("use_list").Parts() {
		x.traitRule(rule)
	}
}

// traitRule reads "A::f insteadof B" or "f as g", each of which gives the class a
// name for one trait's method.
func (x *extractor) traitRule(n syntax.Node) {
	trait, name, last := x.Either(x.class.traits...), n.Part(0), n.LastChild()
	if name.Kind() == "class_constant_access_expression" {
		trait, name = x.name(name.Part(0), facts.AsType, classes), name.LastChild()
	}
	method := x.member(x.bound(trait), name, facts.AsImport, functions)
	var d *facts.Draft
	switch {
	case n.Kind() == "use_instead_of_clause":
		x.member(x.name(last, facts.AsType, classes), name, facts.AsImport, functions) // the loser must keep the same name
		d = x.DeclareAs(facts.Import, name.Text(), facts.Span{})
	case last.Kind() == "name" && last != name:
		d = x.Declare(facts.Import, last)
	default:
		return
	}
	d.Space, d.Value, d.Flags = functions, method, facts.Exported
}

func (x *extractor) constants(n syntax.Node) {
	x.attributes(n)
	typ := x.typ(n.Child("type"))
	for item := range n.Parts() {
		if item.Kind() != "const_element" {
			continue
		}
		var d *facts.Draft
		if x.ScopeAt(x.Scope).Kind == facts.Members {
			d = x.declareMember(facts.Constant, n, item.Part(0), constants)
		} else {
			d = x.declareGlobal(facts.Constant, item.Part(0), constants)
		}
		x.listData(d, n, item.Part(1))
		d.Type, d.Value = typ, x.expression(item.Part(1))
	}
}

// define reads a call that defines a constant, and reports whether n is one.
func (x *extractor) define(n syntax.Node) bool {
	args := n.Child("arguments")
	name, ok := stringOf(args.Part(0).Part(0))
	if !ok || strings.TrimPrefix(n.Child("function").Text(), `\`) != "define" || !scripting.IsWord(name.Text()) {
		return false
	}
	d := x.declareGlobal(facts.Constant, name, constants)
	if d.Scope = facts.FileScope; n.Parent().Kind() == "expression_statement" {
		n = n.Parent()
	}
	x.listData(d, n, args.Part(1))
	d.Value = x.expression(args.Part(1))
	return true
}

func (x *extractor) properties(n syntax.Node) {
	doc := x.docOf(n)
	typ, marks := cmp.Or(x.typ(n.Child("type")), doc.typeOf("var", "")), x.attributes(n)
	for item := range n.Parts() {
		if item.Kind() != "property_element" {
			continue
		}
		value := item.Child("default_value")
		d := x.declareMember(facts.Field, n, item.Child("name").Part(0), variables)
		d.Type, d.Marks = typ, marks
		x.listData(d, n, value)
		if initial := x.expression(value); typ == 0 && d.Flags.Has(facts.Private) && x.class != nil && x.class.Kind == facts.Class {
			x.class.untyped = append(x.class.untyped, d)
			if value.Exists() {
				x.assigned.Add(d, initial)
			}
		}
	}
	x.hooks(n)
}

func (x *extractor) hooks(property syntax.Node) {
	for hook := range property.ChildOfKind("property_hook_list").Parts() {
		x.closure(hook)
	}
}

func (x *extractor) method(n syntax.Node) {
	kind, name := facts.Method, n.Child("name")
	if strings.EqualFold(name.Text(), "__construct") {
		kind = facts.Constructor
	}
	d := x.declareMember(kind, n, name, functions)
	if !n.Child("body").Exists() {
		d.Flags |= facts.Abstract
	}
	x.function(d, n)
	isMarked := slices.ContainsFunc(d.Marks, func(mark facts.ExprID) bool { return x.NameOf(x.Expr(mark).X) == "Test" })
	isNamed := strings.HasPrefix(d.Name, "test") && strings.Contains(x.Owner().Name, "Test")
	if isMarked || isNamed || slices.Contains(strings.Fields(d.Listed.Doc), "@test") {
		d.Flags |= facts.Test
	}
}

func (x *extractor) function(d *facts.Draft, n syntax.Node) {
	doc, outer := x.docOf(n), x.frame
	x.list(d, n)
	x.Enter(d, facts.FunctionBody)
	x.frame = newFrame(x.Scope, false)
	x.frame.bindsClosures = bindsClosures(n)
	d.Marks = x.attributes(n)
	result, stated := x.typ(n.Child("return_type")), doc.typeOf("return", "")
	if d.Type = cmp.Or(result, stated); bytes.EqualFold(n.Child("return_type").Bytes(), []byte("self")) {
		d.Type = cmp.Or(stated, result) // "@return static" says more
	}
	x.parameters(n, facts.Parameter, doc)
	x.parts(n.Child("body"))
	x.leave(outer)
}

func (x *extractor) parameters(function syntax.Node, kind facts.Kind, doc docComment) {
	for n := range function.Child("parameters").Parts() {
		name := n.Child("name")
		if name.Kind() == "by_ref" {
			name = name.Part(0)
		}
		if name = name.Part(0); !name.Exists() {
			x.parts(n)
			continue
		}
		x.attributes(n)
		x.expression(n.Child("default_value"))
		typ := cmp.Or(x.typ(n.Child("type")), doc.typeOf("param", name.Text()))
		if n.Kind() == "property_promotion_parameter" && x.class != nil {
			x.promote(n, name, typ)
		}
		d := x.declareVariable(kind, name)
		if n.Kind() == "variadic_parameter" {
			d.Flags, typ = facts.Variadic, x.Shape(array, typ)
		} else if n.Child("default_value").Exists() {
			d.Flags = facts.Optional
		}
		if n.Child("reference_modifier").Exists() {
			d.Flags |= byReference
		}
		if kind == facts.Variable {
			d.Flags |= ofClosure
		}
		x.assigned.Add(d, x.Instance(typ))
	}
	for _, tag := range doc.tags {
		if tag.word == "param" && x.frame.variables[tag.variable] != nil {
			x.NameAt(tag.variable, tag.variableAt, facts.AsType, variables)
		}
	}
}

// promote declares the property that a constructor's parameter is too.
func (x *extractor) promote(n, name syntax.Node, typ facts.ExprID) {
	scope := x.Scope
	x.Scope = x.class.Inner
	d := x.declareMember(facts.Field, n, name, variables)
	d.Type = typ
	x.listData(d, n, syntax.Node{})
	x.hooks(n)
	x.Scope = scope
}
