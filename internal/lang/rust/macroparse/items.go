package macroparse

// items parses what is left as items, of which there must be one that is no macro call.
func (p *Parser) items() *node {
	list, declares := p.open("declaration_list"), false
	for p.attributes(list); p.more(); p.attributes(list) {
		if p.startsItem() {
			declares = true
			list.add("", p.item())
		} else {
			list.add("", p.macroCall(p.path(inExpression)))
			declares = declares || p.afterBrace()
		}
		p.eat(";")
	}
	if !declares {
		p.fail()
	}
	return list
}

func (p *Parser) startsItem() bool {
	switch text, next := p.text(p.at), p.ahead(1); text {
	case "pub", "fn", "struct", "enum", "trait", "impl", "type", "mod", "use", "static", "extern":
		return true
	case "const", "unsafe":
		return next != "{"
	case "async":
		return next == "fn" || next == "unsafe"
	case "union":
		return p.ahead(2) == "{" || p.ahead(2) == "<"
	case "macro_rules":
		return next == "!"
	default: // a visibility that a macro was given
		return p.isKind(metavariable) && (next == "fn" || next == "struct" || next == "enum" || next == "const" || next == "static")
	}
}

func (p *Parser) visibility() *node {
	n := p.open("visibility_modifier")
	if !p.eat("pub") {
		return nil
	}
	if inner := p.text(p.at + 1); p.is("(") && (inner == "crate" || inner == "super" || inner == "self" || inner == "in") {
		p.skip()
	}
	return p.close(n)
}

func (p *Parser) item() *node {
	n := p.open("").add("", p.visibility())
	if p.isKind(metavariable) {
		p.skip()
	}
	modifiers, first := p.open("function_modifiers"), p.at
	for p.is("const") && keywords[p.ahead(1)] && p.ahead(1) != "_" || p.is("async") || p.is("unsafe") || p.is("extern") || p.is("string_literal") {
		p.skip()
	}
	if p.at > first {
		n.add("", p.close(modifiers))
	}
	keyword := p.text(p.at)
	if n.kind = keyword + "_item"; keyword == "{" {
		n.kind = "foreign_mod_item"
		return p.close(n.add("body", p.block()))
	}
	p.skip()
	p.afterKeyword(n, keyword)
	if !p.eat(";") && !p.atEndOfStatement() {
		p.fail()
	}
	return p.close(n)
}

// afterKeyword reads the rest of an item, but for its semicolon.
func (p *Parser) afterKeyword(n *node, keyword string) {
	switch keyword {
	case "fn":
		p.function(n)
	case "struct", "union":
		p.typeParameters(n.add("name", p.name("identifier")))
		p.whereClause(p.whereClause(n).add("body", p.fieldList()))
	case "enum":
		p.whereClause(p.typeParameters(n.add("name", p.name("identifier")))).add("body", p.list("enum_variant_list", "{", p.variant))
	case "trait":
		p.whereClause(p.bounded(p.typeParameters(n.add("name", p.name("identifier"))))).add("body", p.block())
	case "impl":
		p.impl(n)
	case "type":
		if p.whereClause(p.bounded(p.typeParameters(n.add("name", p.name("identifier"))))); p.eat("=") {
			p.whereClause(n.add("type", p.typ()))
		}
	case "const", "static":
		_ = p.eat("mut") || p.eat("ref")
		n.add("name", p.leaf("identifier"))
		p.expect(":")
		if n.add("type", p.typ()); p.eat("=") {
			n.add("value", p.expression())
		}
	case "mod":
		if n.add("name", p.name("identifier")); p.is("{") {
			n.add("body", p.block())
		}
	case "use":
		n.add("argument", p.useTree()).kind = "use_declaration"
	case "crate":
		if n.add("name", p.segment()).kind = "extern_crate_declaration"; p.eat("as") {
			n.add("alias", p.leaf("identifier"))
		}
	case "macro_rules":
		p.macroDefinition(n)
	default:
		p.fail()
	}
}

func (p *Parser) function(n *node) {
	n.kind = "function_item"
	p.typeParameters(n.add("name", p.name("identifier"))).add("parameters", p.list("parameters", "(", p.parameter))
	if p.whereClause(p.result(n)); p.more() && !p.is(";") {
		n.add("body", p.block())
	}
}

func (p *Parser) parameter(list *node) {
	receiver := p.attempt(func() *node {
		n := p.open("self_parameter")
		_ = p.eat("&") && p.eat("lifetime")
		if n.add("", p.optional("mut", "mutable_specifier")); !p.is("self") || p.ahead(1) == ":" {
			p.fail()
		}
		return p.close(n.add("", p.leaf("self")))
	})
	if receiver != nil || p.eat("...") {
		list.add("", receiver)
		return
	}
	n := p.open("parameter").add("pattern", p.singlePattern())
	if p.tokens[p.at-1].kind != metavariable || p.is(":") {
		p.expect(":")
		n.add("type", p.typ())
	}
	list.add("", p.close(n))
}

func (p *Parser) impl(n *node) {
	p.typeParameters(n).add("", p.optional("!", "!"))
	first := p.typ()
	if p.eat("for") {
		n.add("trait", first)
		first = p.typ()
	}
	p.whereClause(n.add("type", first)).add("body", p.block())
}

func (p *Parser) fieldList() *node {
	switch {
	case p.is("("):
		return p.list("ordered_field_declaration_list", "(", func(list *node) { list.add("", p.visibility()).add("type", p.typ()) })
	case !p.is("{"):
		return nil
	}
	return p.list("field_declaration_list", "{", func(list *node) {
		n := p.open("field_declaration").add("", p.visibility())
		if p.isKind(metavariable) && p.ahead(1) != ":" {
			p.skip()
		}
		n.add("name", p.name("identifier"))
		p.expect(":")
		list.add("", p.close(n.add("type", p.typ())))
	})
}

func (p *Parser) variant(list *node) {
	n := p.open("enum_variant").add("name", p.name("identifier")).add("body", p.fieldList())
	if p.eat("=") {
		n.add("value", p.expression())
	}
	list.add("", p.close(n))
}

func (p *Parser) useTree() *node {
	var path *node
	if !p.is("{") && !p.is("*") {
		path = p.path(inExpression)
	}
	switch n := p.around("", "path", path); {
	case p.eat("as"):
		n.kind = "use_as_clause"
		return p.close(n.add("alias", p.leaf("identifier")))
	case path != nil && !p.eat("::"):
		return path
	case p.eat("*"):
		n.kind = "use_wildcard"
		return p.close(n)
	default:
		n.kind = "scoped_use_list"
		return p.close(n.add("list", p.list("use_list", "{", func(list *node) { list.add("", p.useTree()) })))
	}
}

func (p *Parser) macroDefinition(n *node) {
	n.kind = "macro_definition"
	p.expect("!")
	n.add("name", p.name("identifier"))
	opener := p.text(p.at)
	n.add("", &node{kind: "{", start: p.tokens[p.at].start, end: p.tokens[p.at].end})
	p.group(opener, func() {
		for ; p.more(); p.eat(";") {
			rule := p.open("macro_rule")
			p.skip()
			p.expect("=>")
			n.add("", p.close(rule.add("right", p.leaf("token_tree"))))
		}
	})
}
