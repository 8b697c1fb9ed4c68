package macroparse

// precedences holds the binary operators; a higher one binds more tightly.
var precedences = map[string]int{
	"=": 1, "+=": 1, "-=": 1, "*=": 1, "/=": 1, "%=": 1, "&=": 1, "|=": 1, "^=": 1, "<<=": 1, ">>=": 1,
	"..": 2, "..=": 2, "||": 3, "&&": 4, "==": 5, "!=": 5, "<": 5, ">": 5, "<=": 5, ">=": 5,
	"|": 6, "^": 7, "&": 8, "<<": 9, ">>": 9, "+": 10, "-": 10, "*": 11, "/": 11, "%": 11, "as": 12,
}

const (
	assignment = 1
	ranging    = 2
	comparison = 5
)

func (p *Parser) expression() *node { return p.binary(assignment, true) }

// condition parses an expression that a block follows, and so no struct literal.
func (p *Parser) condition() *node { return p.binary(assignment, false) }

// operator returns the next binary operator, and how many tokens it takes.
func (p *Parser) operator() (text string, tokens int) {
	text, tokens = p.text(p.at), 1
	for i := p.at + 1; i < p.end && p.tokens[i].start == p.tokens[i-1].end && len(p.text(i)) == 1 && precedences[text+p.text(i)] > 0; i++ {
		text, tokens = text+p.text(i), tokens+1
	}
	return text, tokens
}

func (p *Parser) startsExpression(structs bool) bool {
	return !p.atSeparator() && (structs || !p.is("{"))
}

func (p *Parser) binary(lowest int, structs bool) *node {
	var left *node
	if !p.is("..") && !p.is("..=") {
		left = p.unary(structs)
	}
	for compared := false; ; {
		text, tokens := p.operator()
		level := precedences[text]
		if level < lowest {
			return left
		}
		if level == comparison && compared { // as in "Vec<T> + 1", which is no expression
			p.fail()
			return left
		}
		compared = level == comparison
		n, operator := p.around("binary_expression", "left", left), p.open("operator")
		p.at += tokens
		n.add("operator", p.close(operator))
		switch {
		case text == "as":
			n.kind, n.kids[0].field = "type_cast_expression", "value"
			n.add("type", p.typ())
		case level == ranging:
			if n.kind = "range_expression"; p.startsExpression(structs) {
				n.add("", p.nested(func() *node { return p.binary(level+1, structs) }))
			}
		default:
			if text == "=" {
				n.kind = "assignment_expression"
			} else if level == assignment {
				n.kind = "compound_assignment_expr"
			}
			n.add("right", p.binary(level+1, structs))
		}
		left = p.close(n)
	}
}

func (p *Parser) unary(structs bool) *node {
	return p.nested(func() *node {
		switch n := p.open("unary_expression"); {
		case p.eat("-"), p.eat("!"), p.eat("*"):
			return p.close(n.add("", p.unary(structs)))
		case p.eat("&"):
			n.kind = "reference_expression"
			return p.close(n.add("", p.optional("mut", "mutable_specifier")).add("value", p.unary(structs)))
		}
		return p.postfix(p.primary(structs))
	})
}

func (p *Parser) postfix(n *node) *node {
	for {
		switch {
		case p.eat("?"):
			n = p.around("try_expression", "", n)
		case p.is("("):
			n = p.around("call_expression", "function", n).add("arguments", p.expressionList("arguments", "("))
		case p.is("["):
			n = p.around("index_expression", "", n)
			p.group("[", func() { n.add("", p.expression()) })
		case !p.eat("."):
			return n
		case p.eat("await"):
			n = p.around("await_expression", "", n)
		default:
			n = p.close(p.around("field_expression", "value", n).add("field", p.fieldName()))
			if p.eat("::") {
				n = p.around("generic_function", "function", n).add("type_arguments", p.angled("type_arguments", p.typeArgument))
			}
		}
		p.close(n)
	}
}

func (p *Parser) expressionList(kind, opener string) *node {
	return p.list(kind, opener, func(list *node) {
		if list.add("", p.expression()); opener == "[" && p.eat(";") {
			list.add("length", p.expression())
		}
	})
}

func (p *Parser) primary(structs bool) *node {
	if p.isKind(literal) {
		return p.leaf(p.text(p.at))
	}
	if n := p.blockLike(); n != nil {
		return n
	}
	switch text, n := p.text(p.at), p.open(""); text {
	case "(":
		if n = p.expressionList("tuple_expression", "("); len(n.kids) == 1 {
			n.kind = "parenthesized_expression"
		}
		return n
	case "[":
		return p.expressionList("array_expression", "[")
	case "_":
		return p.leaf("_")
	case "|", "move", "async":
		return p.closure(structs)
	case "let":
		n.kind = "let_condition"
		p.skip()
		n.add("pattern", p.pattern())
		p.expect("=")
		return p.close(n.add("value", p.binary(comparison, false)))
	case "return", "break", "continue":
		n.kind = text + "_expression"
		p.skip()
		if p.eat("lifetime"); p.startsExpression(structs) {
			n.add("", p.expression())
		}
		return p.close(n)
	}
	path := p.path(inExpression)
	switch {
	case p.is("!") && p.at+1 < p.end && p.tokens[p.at+1].kind == group:
		return p.macroCall(path)
	case p.is("{") && structs:
		return p.close(p.around("struct_expression", "name", path).add("body", p.list("field_initializer_list", "{", p.fieldInitializer)))
	}
	return path
}

func (p *Parser) macroCall(path *node) *node {
	if p.expect("!"); !p.isKind(group) {
		p.fail()
	}
	return p.close(p.around("macro_invocation", "macro", path).add("", p.leaf("token_tree")))
}

func (p *Parser) fieldInitializer(list *node) {
	n := p.open("field_initializer")
	switch {
	case p.eat(".."):
		n.add("", p.expression()).kind = "base_field_initializer"
	case p.ahead(1) != ":":
		n.add("", p.name("identifier")).kind = "shorthand_field_initializer"
	default:
		n.add("field", p.fieldName())
		p.skip()
		n.add("value", p.expression())
	}
	list.add("", p.close(n))
}

func (p *Parser) closure(structs bool) *node {
	n := p.open("closure_expression").add("", p.optional("async", "async"))
	if p.eat("move"); p.is("{") {
		n.kind = "async_block"
		return p.close(n.add("", p.block()))
	}
	parameters := p.open("closure_parameters")
	for p.expect("|"); p.more() && !p.is("|"); p.eat(",") {
		parameter := p.singlePattern()
		if p.eat(":") {
			parameter = p.close(p.around("parameter", "pattern", parameter).add("type", p.typ()))
		}
		parameters.add("", parameter)
	}
	p.expect("|")
	return p.close(p.result(n.add("parameters", p.close(parameters))).add("body", p.binary(assignment, structs)))
}

// blockLike parses an expression that ends with a block, if one comes next.
func (p *Parser) blockLike() *node {
	if p.is("lifetime") && p.ahead(1) == ":" {
		p.at += 2
	}
	keyword := p.text(p.at)
	switch keyword {
	case "{":
		return p.block()
	case "unsafe", "const":
		p.skip()
		return p.block()
	case "if", "while", "loop", "for", "match":
	default:
		return nil
	}
	n := p.open(keyword + "_expression")
	switch p.skip(); keyword {
	case "if":
		if n.add("condition", p.condition()).add("consequence", p.block()); p.eat("else") {
			n.add("alternative", p.unary(false))
		}
		return p.close(n)
	case "match":
		return p.close(n.add("value", p.condition()).add("body", p.arms()))
	case "while":
		n.add("condition", p.condition())
	case "for":
		n.add("pattern", p.pattern())
		p.expect("in")
		n.add("value", p.condition())
	}
	return p.close(n.add("body", p.block()))
}

func (p *Parser) arms() *node {
	n := p.open("match_block")
	p.group("{", func() {
		for p.attributes(n); p.more(); p.attributes(n) {
			arm := p.open("match_arm").add("pattern", p.guardedPattern())
			p.expect("=>")
			n.add("", p.close(arm.add("value", p.statementExpression())))
			p.eat(",")
		}
	})
	return p.close(n)
}

// statementExpression parses an expression that a block ends, as in a statement.
func (p *Parser) statementExpression() *node {
	n := p.blockLike()
	switch {
	case n == nil:
		return p.expression()
	case p.is("."), p.is("?"):
		return p.postfix(n)
	}
	return n
}

func (p *Parser) block() *node {
	if p.isKind(metavariable) {
		return p.leaf("")
	}
	n := p.open("block")
	p.group("{", func() { p.statements(n) })
	return p.close(n)
}

// statements adds all that is left to list. Of one that does not parse it keeps
// the names.
func (p *Parser) statements(list *node) *node {
	for p.attributes(list); p.more(); p.attributes(list) {
		if p.eat(";") {
			continue
		}
		if n := p.attempt(p.statement); n != nil {
			list.add("", n)
			continue
		}
		for ends := false; p.more() && !ends; {
			ends = p.is(";") || p.is("{")
			p.loose(list, false)
			for end := p.tokens[p.at-1].after; p.at < end; {
				p.loose(list, false)
			}
		}
	}
	return list
}

func (p *Parser) statement() *node {
	if p.startsItem() {
		return p.item()
	}
	n := p.open("expression_statement")
	if p.eat("let") {
		n.kind = "let_declaration"
		p.eat("mut")
		if n.add("pattern", p.pattern()); p.eat(":") {
			n.add("type", p.typ())
		}
		if p.eat("=") {
			n.add("value", p.expression())
		}
		if p.eat("else") {
			n.add("alternative", p.block())
		}
	} else {
		n.add("", p.statementExpression())
	}
	if !p.atEndOfStatement() {
		p.fail()
	}
	return p.close(n.add("", p.optional(";", ";")))
}

func (p *Parser) atEndOfStatement() bool {
	last := p.tokens[p.at-1]
	return !p.more() || p.is(";") || last.repeats || last.kind == metavariable || p.afterBrace()
}

func (p *Parser) afterBrace() bool {
	last := p.tokens[p.at-1]
	return last.end > last.start && p.source[last.start] == '}'
}
