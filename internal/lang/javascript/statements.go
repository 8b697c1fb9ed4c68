package javascript

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) statements(n syntax.Node) {
	for child := range n.Children() {
		x.statementOrComment(child)
	}
}

// statementOrComment reads one child of a file or block.
func (x *extractor) statementOrComment(n syntax.Node) {
	if n.IsExtra() && !n.IsError() {
		x.docDeclarations(n)
	} else if n.IsNamed() {
		x.statement(n)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "":
	case "expression_statement":
		x.expressionStatement(n)
	case "lexical_declaration", "variable_declaration", "using_declaration":
		x.variables(n)
	case "statement_block":
		x.block(func() { x.statements(n) })
	case "return_statement":
		x.result(n.Part(0))
	case "if_statement":
		x.ifStatement(n)
	case "switch_statement":
		x.block(func() { x.switchStatement(n) })
	case "for_statement", "while_statement", "do_statement":
		x.block(func() { x.loop(n) })
	case "for_in_statement":
		x.block(func() { x.forIn(n) })
	case "catch_clause":
		x.block(func() {
			x.pattern(n.Child("parameter"), x.Instance(x.annotation(n.Child("type"))), x.local)
			x.statement(n.Child("body"))
		})
	case "import_statement":
		x.importStatement(n)
	case "export_statement":
		x.exportStatement(n)
	default:
		x.declaration(n)
	}
}

func (x *extractor) declaration(n syntax.Node) {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration", "function_signature":
		d := x.declare(facts.Function, n.Child("name"), facts.Values)
		x.publish(d, n, n.Child("body"))
		x.expandable[d] = true
		x.function(d, n, x.constructorReceiver(d))
	case "class_declaration", "abstract_class_declaration":
		d := x.declare(facts.Class, n.Child("name"), facts.Values|facts.Types)
		x.publish(d, n, n.Child("body"))
		x.expandable[d] = !x.typed
		x.class(d, n)
	case "interface_declaration":
		x.interfaceDeclaration(n)
	case "type_alias_declaration":
		x.aliasDeclaration(n)
	case "enum_declaration":
		x.enum(n)
	case "internal_module", "module":
		x.namespace(n)
	case "ambient_declaration":
		x.ambientDeclaration(n)
	case "import_alias":
		d := x.declare(facts.Import, n.Part(0), 0)
		d.Value = x.qualified(n.Part(1), facts.AsImport, 0)
		x.export(d, statementOf(n))
	default:
		x.expression(n)
	}
}

// block runs read in a scope of its own.
func (x *extractor) block(read func()) {
	depth := len(x.narrowed)
	x.Push(facts.Block)
	read()
	x.Pop()
	x.narrowed = x.narrowed[:depth]
}

func (x *extractor) expressionStatement(n syntax.Node) {
	switch inner := n.Part(0); {
	case n.Part(1).Exists():
		x.statements(n)
	case inner.Kind() == "internal_module":
		x.namespace(inner)
	case inner.Kind() == "call_expression" && isAssertion(inner):
		x.assertion(inner)
	default:
		x.expression(inner)
	}
}

// result reads a value that the current function returns.
func (x *extractor) result(n syntax.Node) {
	if !n.Exists() {
		return
	}
	f, named := x.frame, x.named
	x.named = f.function != nil && f.function.Listed != nil && n.Kind() == "object"
	value := x.expression(n)
	x.named = named
	f.results = append(f.results, value)
	if f.function != nil && x.takesContext(value) {
		if f.wanted == 0 {
			f.wanted = x.Operator(wantedResult, x.Refer(f.function))
		}
		x.Expect(value, f.wanted)
	}
}

func (x *extractor) ifStatement(n syntax.Node) {
	t := x.condition(n.Child("condition"))
	consequence, alternative := n.Child("consequence"), n.Child("alternative").Part(0)
	x.assuming(t.ifTrue, func() { x.statement(consequence) })
	x.assuming(t.ifFalse, func() { x.statement(alternative) })
	if leaves(consequence) {
		x.assume(t.ifFalse)
	} else if leaves(alternative) {
		x.assume(t.ifTrue)
	}
}

// leaves reports whether control never reaches the end of a statement.
func leaves(n syntax.Node) bool {
	switch n.Kind() {
	case "return_statement", "throw_statement", "continue_statement", "break_statement":
		return true
	case "statement_block", "switch_case", "switch_default":
		last := n.LastChild()
		for last.Exists() && (!last.IsNamed() || last.IsExtra()) {
			last = last.Previous()
		}
		return leaves(last)
	case "if_statement":
		return leaves(n.Child("consequence")) && leaves(n.Child("alternative").Part(0))
	}
	return false
}

func (x *extractor) loop(n syntax.Node) {
	x.statement(n.Child("initializer"))
	x.forgetAssignments()
	if n.Kind() == "do_statement" {
		x.statements(n)
		return
	}
	x.assume(x.condition(n.Child("condition")).ifTrue)
	x.statement(n.Child("body"))
	x.expression(n.Child("increment"))
}

func (x *extractor) forIn(n syntax.Node) {
	item := x.expression(n.Child("right"))
	x.forgetAssignments()
	switch {
	case n.Child("operator").Kind() == "in":
		x.noteKeys(item)
		item = x.Literal(stringType)
	case n.Has("await"):
		item = x.Operator(awaitOf, x.Operator(elementOf, item))
	default:
		item = x.Operator(elementOf, item)
	}
	switch n.Child("kind").Kind() {
	case "":
		x.pattern(n.Child("left"), item, x.assign)
	case "var":
		x.pattern(n.Child("left"), item, func(name syntax.Node, value facts.ExprID) {
			x.in(x.frame.vars, func() { x.local(name, value) })
		})
	default:
		x.pattern(n.Child("left"), item, x.local)
	}
	x.statement(n.Child("body"))
}

func (x *extractor) ambientDeclaration(n syntax.Node) {
	ambient := x.ambient
	x.ambient = true
	if n.Has("global") {
		d := x.nameless(facts.Namespace)
		d.Flags |= global
		x.namespaceBody(d, n.ChildOfKind("statement_block"))
	} else {
		x.statements(n)
	}
	x.ambient = ambient
}

func (x *extractor) namespace(n syntax.Node) {
	name, body, outer := n.Child("name"), n.Child("body"), x.Scope
	if name.Kind() == "string" {
		d := x.Declare(facts.Module, content(name))
		d.Flags, d.Space = ambientModule, facts.Macros // no name in code means it
		x.topLevel = append(x.topLevel, d)
		x.list(d, statementOf(n), body)
		x.namespaceBody(d, body)
		return
	}
	var open func(name syntax.Node) *facts.Draft
	open = func(name syntax.Node) *facts.Draft {
		nested := name.Child("object").Exists()
		if nested {
			x.Enter(open(name.Child("object")), facts.Block)
			name = name.Child("property")
		}
		d := x.declare(facts.Namespace, name, facts.Values|facts.Modules)
		x.publish(d, n, body)
		if nested {
			d.Flags |= facts.Exported | ownName
		}
		return d
	}
	x.namespaceBody(open(name), body)
	x.Scope = outer
}

func (x *extractor) namespaceBody(d *facts.Draft, body syntax.Node) {
	outer := x.frame
	x.Enter(d, facts.Block)
	x.frame = &frame{vars: x.Scope}
	x.statements(body)
	x.Pop()
	x.frame = outer
}

func (x *extractor) enum(n syntax.Node) {
	d := x.declare(facts.Enum, n.Child("name"), facts.Values|facts.Types|facts.Modules)
	x.publish(d, n, n.Child("body"))
	x.Enter(d, facts.Block)
	for member := range n.Child("body").Parts() {
		key := member
		if member.Kind() == "enum_assignment" {
			key = member.Child("name")
		}
		if member.IsError() {
			x.statements(member)
			continue
		}
		variant := x.declareKey(facts.Variant, key)
		variant.Flags |= facts.Static
		x.list(variant, member, member.Child("value"))
		variant.Value = x.expression(member.Child("value"))
	}
	x.Pop()
}
