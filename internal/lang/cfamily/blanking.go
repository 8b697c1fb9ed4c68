package cfamily

import (
	"strings"

	"tenon/internal/syntax"
)

// preparer finds the macros that would break a parse, by where they stand.
type preparer struct {
	code    tokens
	partner []int32
	defined map[string]bool // the macros of this file
	regions []region
	depth   int
}

// place says what sort of block a statement stands in.
type place struct {
	inCode, inClass bool
	class           string
}

// isMacroName reports whether a name is spelt as macros and compiler extensions are.
func isMacroName(name string) bool {
	if len(name) < 2 || !inWord(name[0]) || isDigit(name[0]) {
		return false
	}
	return !strings.ContainsFunc(name, func(c rune) bool { return 'a' <= c && c <= 'z' })
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func (p *preparer) isMacro(t token) bool {
	return t.kind == identifier && (isMacroName(t.text) || p.defined[t.text] || isAnnotation(t.text))
}

func (p *preparer) at(i int) token { return p.code.at(i) }

// after returns the index past token i, and past all that it opens.
func (p *preparer) after(i int) int {
	if i >= len(p.code) {
		return len(p.code)
	}
	return min(int(p.partner[i])+1, len(p.code))
}

// afterInvocation returns the index past the name at i and its arguments, if any.
func (p *preparer) afterInvocation(i int) int {
	if p.at(i+1).text == "(" && int(p.partner[i+1]) < len(p.code) {
		return p.after(i + 1)
	}
	return i + 1
}

func (p *preparer) hide(from, to int, kind regionKind) int {
	if from < to {
		p.regions = append(p.regions, region{p.code[from:to], kind})
	}
	return to
}

// inside runs visit on what the bracket at i holds, and returns the index past it.
func (p *preparer) inside(i int, visit func(from, to int)) int {
	if p.depth++; p.depth < syntax.MaxDepth {
		visit(i+1, int(p.partner[i]))
	}
	p.depth--
	return p.after(i)
}

func (p *preparer) braces(i int, where place) int {
	return p.inside(i, func(from, to int) { p.block(from, to, where) })
}

func (p *preparer) block(i, end int, where place) {
	for i < end {
		i = max(i+1, p.statement(i, end, where))
	}
}

// statement reads a statement, or a prefix after which one starts.
func (p *preparer) statement(i, end int, where place) int {
	t, next := p.code[i], p.at(i+1)
	switch t.text {
	case ";", "}", ":", "else", "do", "try", "default":
		return i + 1
	case "{":
		return p.braces(i, place{inCode: true})
	case "if", "for", "while", "switch", "catch":
		if i = p.beforeCondition(i); p.at(i+1).text == "(" {
			return p.inside(i+1, p.expression)
		}
	case "case":
		return p.caseLabel(i, end)
	case "template":
		return p.template(i, end)
	case "extern":
		if next.text == "template" {
			return p.hideStatement(i, end)
		}
	case "namespace":
		p.hideNamespaceMacro(i)
	case "using":
		return p.using(i, end)
	case "typedef":
		where.inCode = false
	case "public", "private", "protected", "signals", "Q_SIGNALS":
		if past := p.qtLabel(i, where); past > i {
			return past
		}
	}
	if t.kind == identifier && next.text == ":" {
		return i + 2
	}
	if past := p.macroStatement(i, where); past > i {
		return past
	}
	return p.declaration(i, end, where)
}

// hideStatement hides all from i up to and with the next semicolon.
func (p *preparer) hideStatement(i, end int) int {
	return p.hide(i, min(p.semicolon(i, end)+1, end), statementRegion)
}

// beforeCondition returns the last token before the condition of the keyword at i.
func (p *preparer) beforeCondition(i int) int {
	next := p.at(i + 1)
	if next.text == "constexpr" {
		i++
	}
	if p.isMacro(next) && p.at(i+2).text == "(" {
		p.hide(i+1, i+2, attachedRegion) // it brings the parentheses
		i++
	}
	return i
}

func (p *preparer) caseLabel(i, end int) int {
	for i < end && !p.code[i].is(":", ";") {
		i = p.after(i)
	}
	return i
}

func (p *preparer) template(i, end int) int {
	if p.at(i+1).text != "<" { // an explicit instantiation
		return p.hideStatement(i, end)
	}
	past := p.afterAngles(i + 1)
	p.templateParameters(i+2, past-1)
	return past
}

func (p *preparer) hideNamespaceMacro(i int) {
	if past := p.afterName(i + 1); p.isMacro(p.at(past)) && past > i+1 {
		p.hide(past, p.afterInvocation(past), attachedRegion)
	}
}

// qtLabel hides what Qt adds to a class in "public slots:" and "signals:". It returns i if that is not there.
func (p *preparer) qtLabel(i int, where place) int {
	switch isSignals := p.code[i].is("signals", "Q_SIGNALS"); {
	case !where.inClass:
	case isSignals && p.at(i+1).text == ":":
		return p.hide(i, i+2, statementRegion)
	case !isSignals && p.at(i+1).kind == identifier && p.at(i+2).text == ":":
		return p.hide(i+1, i+2, statementRegion)
	}
	return i
}

// using reads an alias or a using-declaration, in which parentheses hold no arguments.
func (p *preparer) using(i, end int) int {
	last := p.semicolon(i, end)
	for i++; i < last; {
		t := p.code[i]
		switch {
		case t.kind == identifier && (isNullability(t.text) || p.at(i-1).kind == identifier && p.isMacro(t)):
			i = p.hide(i, p.afterInvocation(i), attachedRegion)
		case t.text == "decltype" && p.at(i+1).text == "(":
			i = p.inside(i+1, p.expression)
		case t.kind == identifier && p.at(i-1).text != globalScope && p.afterMemberPointer(i) > i:
			i = p.hide(i, p.afterMemberPointer(i), attachedRegion)
		default:
			i++
		}
	}
	return last + 1
}

// declaration reads a declaration or an expression, up to its end.
func (p *preparer) declaration(start, end int, where place) int {
	h := p.head(start, end, where)
	d := declarationState{head: h, limit: end, where: where}
	hasValue := where.inCode && h.tag == "" && len(h.names) < 2 && !h.typed
	for i := h.end; i < end; {
		t := p.code[i]
		if past := p.hideInDeclarator(i, &d); past > i {
			i = past
			continue
		}
		switch {
		case t.text == ";":
			return i + 1
		case hasValue || t.text == "=":
			return p.untilSemicolon(i, end, h)
		case t.text == "{":
			var ends bool
			if i, ends = p.declarationBraces(i, &d); ends {
				return i
			}
		default:
			i = p.declaratorPart(i, &d)
		}
	}
	return end
}

// declarationState is what has been read of a declaration that may go on up to limit.
type declarationState struct {
	head                           head
	limit                          int
	where                          place
	hasParameters, hasInitializers bool
}

// hideInDeclarator hides a form at i that the grammar lacks, and returns the index past it, or else i.
func (p *preparer) hideInDeclarator(i int, d *declarationState) int {
	switch t := p.code[i]; {
	case t.text == "=" && d.hasParameters && !d.where.inClass && p.at(i+1).text == "delete":
		return p.hide(i, i+2, attachedRegion)
	case t.text == "(" && !d.where.inCode && p.at(i+1).kind == identifier && p.at(i+2).text == ")" && p.at(i+3).text == "(" && !d.hasParameters:
		p.hide(i, i+1, attachedRegion) // parentheses that keep a macro from a function's name
		return p.hide(i+2, i+3, attachedRegion)
	}
	return i
}

// declaratorPart reads the token at i with what belongs to it.
func (p *preparer) declaratorPart(i int, d *declarationState) int {
	switch t := p.code[i]; {
	case t.text == "operator":
		for i += 2; i < d.limit && !p.code[i].is("(", ";"); {
			i++
		}
		return i
	case t.text == "(" && (d.where.inCode || d.hasInitializers || p.at(i-1).text == "decltype"):
		return p.inside(i, p.expression)
	case t.text == "(":
		d.hasParameters = true
		return p.trailing(p.inside(i, p.parameters), d.limit)
	case t.text == "[":
		return p.trailing(p.inside(i, p.expression), d.limit)
	case t.text != ":":
	case p.at(i-1).text == "enum":
		return p.hide(i, max(p.afterName(i+1), min(i+2, d.limit)), attachedRegion) // the grammar wants a name before a base
	case d.where.inClass && p.at(i+1).kind == number:
		return p.trailing(i+2, d.limit)
	case d.hasParameters:
		d.hasInitializers = true
	}
	return i + 1
}

// declarationBraces reads the braces at i, and reports whether the declaration ends with them.
func (p *preparer) declarationBraces(i int, d *declarationState) (past int, ends bool) {
	h, first := &d.head, p.code[d.head.start].text
	switch {
	case first == "namespace" || p.at(h.start+1).text == "namespace" || p.at(i-1).kind == quoted:
		return p.braces(i, place{}), true
	case h.tag == "enum" && !d.hasParameters:
		return p.afterBody(p.inside(i, p.enumerators), d.limit, first == "typedef"), false
	case h.tag != "" && !d.hasParameters:
		return p.afterBody(p.braces(i, place{inClass: true, class: h.tagName}), d.limit, first == "typedef"), false
	case d.hasParameters && (!d.hasInitializers || p.at(i-1).is(")", "}", "...")):
		return p.braces(i, place{inCode: true}), true
	}
	return p.inside(i, p.expression), false
}

// semicolon returns the index of the one that ends the statement around i, or end.
func (p *preparer) semicolon(i, end int) int {
	for i < end && p.code[i].text != ";" {
		i = p.after(i)
	}
	return min(i, end)
}

// untilSemicolon reads the expression with which a statement ends.
func (p *preparer) untilSemicolon(i, end int, h head) int {
	last := p.semicolon(i, end)
	if p.code[i].text == "(" && i == h.start+1 {
		i-- // the callee
	}
	p.expression(i, last)
	return last + 1
}

// templateParameters hides the default of a parameter that has no name, as in
// "enable_if_t<B, int> = 0", which the grammar rejects.
func (p *preparer) templateParameters(i, end int) {
	for i < end {
		next := max(p.after(i), p.afterAngles(i))
		if p.code[i].text == "=" && (p.at(i-1).is("*", ">") || p.at(i-1).kind == typeKeyword || p.at(i-2).text == globalScope) {
			for next < end && p.code[next].text != "," {
				next = max(p.after(next), p.afterAngles(next))
			}
			p.hide(i, min(next, end), attachedRegion)
		}
		i = next
	}
}

// trailing hides the macros and attributes after a declarator's brackets.
func (p *preparer) trailing(i, end int) int {
	for i < end {
		t, past := p.code[i], p.afterInvocation(i)
		switch {
		case t.is("const", "volatile", "override", "final", "noexcept", "throw", "&", "&&"):
			i = past
		case t.kind == attributeKeyword, t.is("asm", "__asm", "__asm__"),
			t.kind == identifier && (p.isMacro(t) || t.text[0] == '_') && (isAnnotation(t.text) || !p.startsOldStyleParameters(i)):
			i = p.hide(i, past, attachedRegion)
		default:
			return i
		}
	}
	return i
}

// afterBody hides the attributes around the name that follows a type's body.
func (p *preparer) afterBody(i, end int, needsName bool) int {
	for ; i < end && p.code[i].isWord(); i++ {
		t, next := p.code[i], p.at(i+1)
		if t.kind == attributeKeyword || isAnnotation(t.text) && (!needsName || next.isWord()) || p.isMacro(t) && next.text == "(" {
			i = p.hide(i, p.afterInvocation(i), attachedRegion) - 1
		} else {
			needsName = false
		}
	}
	return i
}

// items calls visit on each of the parts into which commas cut a range.
func (p *preparer) items(i, end int, visit func(from, to int)) {
	for from := i; from < end; from = i {
		for i < end && p.code[i].text != "," {
			i = p.after(i)
		}
		if from < i {
			visit(from, min(i, end))
		}
		i++
	}
}

func (p *preparer) parameters(from, to int) {
	p.items(from, to, func(i, end int) {
		if p.isMacro(p.code[i]) && p.at(i+1).text == "*" && p.at(to+1).text == "(" && i == from {
			p.hide(i, i+1, attachedRegion) // a calling convention
			return
		}
		if past := p.afterMemberPointer(i); past > i {
			i = p.hide(i, past, attachedRegion)
		}
		for i = p.head(i, end, place{inCode: true}).end; i < end; i = p.after(i) {
			if p.code[i].text == "=" && p.at(i+1).text == "{" {
				p.hide(i+1, p.after(i+1), argumentRegion)
				return
			}
			if p.code[i].text == "=" {
				if p.at(i-1).text == "*" {
					p.hide(i-1, i, attachedRegion) // the grammar wants a name between the two
				}
				p.expression(i, end)
				return
			}
			if p.code[i].text == "(" {
				p.inside(i, p.parameters)
			}
		}
	})
}

// afterMemberPointer returns the index of the star in "Class::*" at i, or i.
func (p *preparer) afterMemberPointer(i int) int {
	if past := p.afterName(i); p.at(past).text == "*" && p.at(past-1).text == globalScope {
		return past
	}
	return i
}

func (p *preparer) enumerators(from, to int) {
	p.items(from, to, func(i, end int) {
		for i < end && p.code[i].kind == identifier && p.at(i+1).text == "(" {
			if i = p.hide(i, p.afterInvocation(i), statementRegion); i == end && end < to {
				p.hide(end, end+1, statementRegion)
			}
		}
		if i+1 < end && p.code[i+1].isWord() {
			i = p.trailing(i+1, end)
		}
		p.expression(i, end)
	})
}
