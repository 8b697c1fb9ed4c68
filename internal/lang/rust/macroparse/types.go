package macroparse

// pathPlace says whether type arguments need a "::" before them.
type pathPlace bool

const (
	inExpression pathPlace = false
	inType       pathPlace = true
)

func (p *Parser) segment() *node {
	if text := p.text(p.at); text == "self" || text == "super" || text == "crate" {
		return p.leaf(text)
	}
	return p.name("identifier")
}

func (p *Parser) path(place pathPlace) (n *node) {
	switch {
	case p.is("<"):
		n = p.open("bracketed_type")
		p.skip()
		inner := p.typ()
		if p.eat("as") {
			inner = p.close(p.around("qualified_type", "type", inner).add("alias", p.typ()))
		}
		p.expect(">")
		p.close(n.add("", inner))
	case !p.is("::"):
		n = p.segment()
	}
	for {
		switch {
		case place == inType && p.is("<"), p.is("::") && p.ahead(1) == "<":
			p.eat("::")
			kind, field := "generic_type", "type"
			arguments := p.angled("type_arguments", p.typeArgument)
			if place == inExpression && !p.is("::") {
				kind, field = "generic_function", "function"
			}
			n = p.close(p.around(kind, field, n).add("type_arguments", arguments))
		case p.is("::") && p.ahead(1) != "{" && p.ahead(1) != "*":
			n = p.around("scoped_identifier", "path", n)
			p.skip()
			p.close(n.add("name", p.segment()))
		default:
			if n == nil {
				p.fail()
			}
			return n
		}
	}
}

// angled parses a list between "<" and ">", if one comes next.
func (p *Parser) angled(kind string, item func() *node) *node {
	if !p.is("<") {
		return nil
	}
	n := p.open(kind)
	for p.skip(); p.more() && !p.is(">"); {
		if n.add("", item()); !p.is(">") && !p.tokens[p.at-1].repeats {
			p.expect(",")
		} else {
			p.eat(",")
		}
	}
	p.expect(">")
	return p.close(n)
}

func (p *Parser) typeArgument() *node {
	switch {
	case p.isKind(literal), p.is("{"), p.is("-"):
		return p.unary(true)
	case p.isName() && p.ahead(1) == "=":
		n := p.open("type_binding").add("name", p.leaf("identifier"))
		p.skip()
		return p.close(n.add("type", p.typ()))
	}
	return p.typ()
}

func (p *Parser) typ() *node { return p.nested(p.bareType) }

func (p *Parser) bareType() *node {
	n := p.open("")
	switch text := p.text(p.at); text {
	case "lifetime":
		return p.leaf("lifetime")
	case "_":
		return p.leaf("type_identifier")
	case "!":
		return p.leaf("never_type")
	case "(":
		return p.list("tuple_type", "(", func(list *node) { list.add("", p.typ()) })
	case "[":
		n.kind = "array_type"
		p.group("[", func() {
			if n.add("element", p.typ()); p.eat(";") {
				n.add("length", p.expression())
			}
		})
	case "&", "*":
		n.kind = "reference_type"
		if p.skip(); text == "*" {
			n.kind = "pointer_type"
		}
		_ = p.eat("lifetime") || p.eat("const")
		n.add("", p.optional("mut", "mutable_specifier")).add("type", p.typ())
	case "dyn", "impl":
		n.kind = "abstract_type"
		p.skip()
		n.add("trait", p.bounds())
	case "?":
		n.kind = "removed_trait_bound"
		p.skip()
		p.typ()
	case "for":
		p.skip()
		p.angled("type_parameters", p.typ)
		return p.typ()
	case "unsafe", "extern", "fn":
		p.eat("unsafe")
		_ = p.eat("extern") && p.eat("string_literal")
		p.expect("fn")
		return p.functionType(n)
	default:
		return p.namedType(n)
	}
	return p.close(n)
}

// namedType reads a path, and what makes it a macro call or, as n, a type such as Fn(A) -> B.
func (p *Parser) namedType(n *node) *node {
	switch path := p.path(inType); {
	case p.is("!"):
		return p.macroCall(path)
	case !p.is("("):
		return path
	}
	return p.functionType(n)
}

func (p *Parser) functionType(n *node) *node {
	n.kind = "function_type"
	n.add("parameters", p.list("parameters", "(", func(list *node) {
		if p.ahead(1) == ":" {
			p.skip()
			p.skip()
		}
		list.add("", p.typ())
	}))
	return p.close(p.result(n))
}

func (p *Parser) result(n *node) *node {
	if p.eat("->") {
		n.add("return_type", p.typ())
	}
	return n
}

func (p *Parser) bounds() *node {
	n := p.open("trait_bounds")
	for more := true; more && p.more() && !p.is(",") && !p.is("{") && !p.is(">"); more = p.eat("+") {
		n.add("", p.typ())
	}
	if len(n.kids) == 0 {
		return nil
	}
	return p.close(n)
}

// bounded adds the bounds after a colon, if one comes next.
func (p *Parser) bounded(n *node) *node {
	if p.eat(":") {
		n.add("bounds", p.bounds())
	}
	return n
}

func (p *Parser) typeParameters(n *node) *node {
	return n.add("type_parameters", p.angled("type_parameters", func() *node {
		parameter := p.open("type_parameter")
		switch {
		case p.eat("lifetime"):
			p.bounded(parameter).kind = "lifetime_parameter"
		case p.eat("const"):
			parameter.kind = "const_parameter"
			parameter.add("name", p.name("identifier"))
			p.expect(":")
			parameter.add("type", p.typ())
		default:
			p.bounded(parameter.add("name", p.name("identifier")))
		}
		if p.eat("=") {
			parameter.add("default_type", p.typeArgument())
		}
		return p.close(parameter)
	}))
}

func (p *Parser) whereClause(n *node) *node {
	if !p.is("where") {
		return n
	}
	clause := p.open("where_clause")
	for p.skip(); p.more() && !p.is("{") && !p.is(";") && !p.is("="); p.eat(",") {
		clause.add("", p.close(p.bounded(p.open("where_predicate").add("left", p.typ()))))
	}
	return n.add("", p.close(clause))
}
