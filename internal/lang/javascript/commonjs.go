package javascript

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) isRequire(call syntax.Node) bool {
	return call.Kind() == "call_expression" && call.Child("function").Is("require") && content(call.Child("arguments").Part(0)).Exists()
}

// requiredModule reads require("…") where no declaration takes its result.
func (x *extractor) requiredModule(call syntax.Node) facts.ExprID {
	x.isModule = true
	from := x.source(call.Child("arguments").Part(0), call)
	x.imported(x.nameless(facts.Import), from.module, from, call)
	return x.defaultOf(from, required)
}

// requiredAs declares as imports the names that a variable takes straight from
// "require" or "await import", and reports whether it is such a variable.
func (x *extractor) requiredAs(v variable, name, value syntax.Node) bool {
	call, member := value, syntax.Node{}
	if value.Kind() == "member_expression" {
		call, member = unparenthesized(value.Child("object")), value.Child("property")
	}
	isDynamic := call.Kind() == "await_expression" && call.Part(0).Child("function").Kind() == "import"
	if isDynamic {
		call = call.Part(0)
	}
	specifier := call.Child("arguments").Part(0)
	if !isDynamic && !x.isRequire(call) || !content(specifier).Exists() || !isFlat(name) ||
		v.declarator.Child("type").Exists() || v.statement.Kind() == "export_statement" {
		return false
	}
	x.isModule = true
	from := x.source(specifier, v.statement)
	module := from.module
	if !isDynamic {
		module = x.defaultOf(from, required)
	}
	if member.Exists() {
		module = x.Member(module, member, facts.AsImport, 0)
	}
	bind := func(name, item syntax.Node, value facts.ExprID) {
		x.in(v.scope, func() { x.imported(x.declare(facts.Import, name, 0), value, from, item) })
	}
	if name.Kind() == "identifier" {
		bind(name, v.declarator, module)
	}
	for item := range name.Parts() {
		if item.Kind() == "pair_pattern" {
			bind(item.Child("value"), item, x.Member(module, item.Child("key"), facts.AsImport, 0))
		} else {
			bind(item, item, x.Member(module, item, facts.AsImport, 0))
		}
	}
	return true
}

// isFlat reports whether a pattern is a name, or only names members.
func isFlat(pattern syntax.Node) bool {
	for item := range pattern.Parts() {
		renames := item.Child("key").Kind() == "property_identifier" && item.Child("value").Kind() == "identifier"
		if !renames && item.Kind() != "shorthand_property_identifier_pattern" {
			return false
		}
	}
	return pattern.Kind() == "identifier" || pattern.Kind() == "object_pattern" && pattern.Part(0).Exists()
}

// isExports reports whether n is the object that a CommonJS module exports.
func (x *extractor) isExports(n syntax.Node) bool {
	return n.Is("exports") && x.lookup(x.Scope, "exports") == nil || n.Is("module.exports") && x.lookup(x.Scope, "module") == nil
}

// ownSpecifier stands for the file that holds it. No path can be spelled so.
const ownSpecifier = "\x00"

func (x *extractor) ownModule() facts.ExprID { return x.Module(ownSpecifier, 0) }

// exportWhole reads "module.exports = value", and returns the value.
func (x *extractor) exportWhole(statement, value syntax.Node) facts.ExprID {
	x.isModule = true
	switch {
	case value.Kind() == "object" && value.Part(0).Exists():
		for entry := range value.Parts() {
			x.exportEntry(entry)
		}
		return x.ownModule()
	case value.Kind() == "assignment_expression" && x.isExports(value.Child("left")):
		return x.exportWhole(statement, value.Child("right"))
	case statement.Kind() != "expression_statement" || value.Kind() == "assignment_expression" || x.isRequire(value):
		id := x.expression(value)
		x.exportAs(defaultExport, facts.Span{}, id).Flags |= wholeModule
		return id
	}
	d := x.exportDefault(statement, value)
	d.Flags |= wholeModule
	return d.Value
}

// exportEntry reads one entry of an object literal that a module exports.
func (x *extractor) exportEntry(n syntax.Node) {
	switch n.Kind() {
	case "shorthand_property_identifier":
		x.exportAs(n.Text(), facts.SpanOf(n), x.exportedLocal(n))
	case "spread_element":
		x.exportAs(facts.Wildcard, facts.Span{}, x.expression(n.Part(0)))
	case "pair":
		x.exportMember(n, n.Child("key"), n.Child("value"))
	case "method_definition":
		x.Push(facts.Members)
		d := x.method(n, receiver{this: x.ownModule()})
		x.Pop()
		d.Flags |= facts.Exported
		if d.Kind == facts.Method {
			d.Kind = facts.Function
		}
		x.exportAs(d.Name, facts.Span{}, x.Refer(d))
	default:
		x.statement(n)
	}
}

// exportMember reads a value that a CommonJS module exports under a key.
func (x *extractor) exportMember(whole, key, value syntax.Node) facts.ExprID {
	x.isModule = true
	name := unquoted(key)
	switch {
	case key.Kind() == "computed_property_name":
		x.expression(key)
		return x.expression(value)
	case value.Kind() == "identifier":
		return x.exportAs(name.Text(), facts.SpanOf(name), x.exportedLocal(value)).Value
	case x.isRequire(value) || value.Kind() == "member_expression" && x.isRequire(value.Child("object")):
		return x.exportAs(name.Text(), facts.SpanOf(name), x.expression(value)).Value
	}
	x.Push(facts.Members)
	d := x.Declare(kindOf(value, facts.Variable), name)
	d.Flags |= facts.Exported
	self := x.constructorReceiver(d)
	if self.this == 0 {
		self.this = x.ownModule()
	}
	x.define(d, whole, value, self)
	x.Pop()
	return x.exportAs(d.Name, facts.Span{}, x.Refer(d)).Value
}
