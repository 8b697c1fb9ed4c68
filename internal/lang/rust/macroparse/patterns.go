package macroparse

func (p *Parser) guardedPattern() *node {
	n := p.open("match_pattern").add("", p.pattern())
	if p.eat("if") {
		n.add("condition", p.expression())
	}
	return p.close(n)
}

func (p *Parser) pattern() *node {
	p.eat("|")
	n := p.singlePattern()
	if !p.is("|") {
		return n
	}
	for n = p.around("or_pattern", "", n); p.eat("|"); {
		n.add("", p.singlePattern())
	}
	return p.close(n)
}

func (p *Parser) singlePattern() *node { return p.nested(p.barePattern) }

func (p *Parser) barePattern() *node {
	item := func(list *node) { list.add("", p.pattern()) }
	prefixed := func(kind string) *node {
		n := p.open(kind)
		p.skip()
		return p.close(n.add("", p.singlePattern()))
	}
	switch p.text(p.at) {
	case "_":
		return p.leaf("_")
	case "..":
		return p.leaf("remaining_field_pattern")
	case "..=":
		return prefixed("range_pattern")
	case "&":
		return prefixed("reference_pattern")
	case "mut":
		return prefixed("mut_pattern")
	case "ref":
		return prefixed("ref_pattern")
	case "-":
		return p.rangeFrom(p.unary(false))
	case "(":
		return p.list("tuple_pattern", "(", item)
	case "[":
		return p.list("slice_pattern", "[", item)
	}
	if p.isKind(literal) {
		return p.rangeFrom(p.leaf(p.text(p.at)))
	}
	path := p.path(inExpression)
	named := func(list *node) *node {
		n := p.around(list.kind, "type", path)
		n.kids = append(n.kids, list.kids...)
		return p.close(n)
	}
	switch {
	case p.is("("):
		return named(p.list("tuple_struct_pattern", "(", item))
	case p.is("{"):
		return named(p.list("struct_pattern", "{", p.fieldPattern))
	case p.is("!"):
		return p.macroCall(path)
	case p.eat("@"):
		return p.close(p.around("captured_pattern", "", path).add("", p.singlePattern()))
	}
	return p.rangeFrom(path)
}

func (p *Parser) rangeFrom(start *node) *node {
	if !p.eat("..=") && !p.eat("...") && !p.eat("..") {
		return start
	}
	n := p.around("range_pattern", "left", start)
	if p.isKind(literal) || p.isName() || p.is("-") {
		n.add("right", p.unary(false))
	}
	return p.close(n)
}

func (p *Parser) fieldPattern(list *node) {
	if p.eat("..") {
		return
	}
	n := p.open("field_pattern").add("", p.optional("ref", "ref"))
	p.eat("mut")
	if n.add("name", p.fieldName()); p.eat(":") {
		n.add("pattern", p.pattern())
	}
	list.add("", p.close(n))
}

func (p *Parser) fieldName() *node {
	if p.is("integer_literal") || p.is("float_literal") { // "pair.0.1" has one token for two fields
		return p.leaf("integer_literal")
	}
	return p.name("identifier")
}
