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
		if next.text == "constexpr" {
			i++
		}
		if p.isMacro(next) && p.at(i+2).text == "(" {
			p.hide(i+1, i+2, attachedRegion) // it brings the parentheses
			i++
		}
		if p.at(i+1).text == "(" {
			return p.inside(i+1, p.expression)
		}
	case "case":
		for i < end && !p.code[i].is(":", ";") {
			i = p.after(i)
		}
		return i
	case "template":
		if next.text != "<" { // an explicit instantiation
			return p.hide(i, min(p.semicolon(i, end)+1, end), statementRegion)
		}
		end := p.afterAngles(i + 1)
		p.templateParameters(i+2, end-1)
		return end
	case "extern":
		if next.text == "template" {
			return p.hide(i, min(p.semicolon(i, end)+1, end), statementRegion)
		}
	case "namespace":
		if past := p.afterName(i + 1); p.isMacro(p.at(past)) && past > i+1 {
			p.hide(past, p.afterInvocation(past), attachedRegion)
		}
	case "using":
		return p.using(i, end)
	case "typedef":
		where.inCode = false
	case "public", "private", "protected":
		if where.inClass && next.kind == identifier && p.at(i+2).text == ":" {
			return p.hide(i+1, i+2, statementRegion) // Qt's "public slots:"
		}
	case "signals", "Q_SIGNALS":
		if where.inClass && next.text == ":" {
			return p.hide(i, i+2, statementRegion)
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

// macroStatement hides a macro at i that is a statement or the header of a block.
func (p *preparer) macroStatement(i int, where place) int {
	t, past := p.code[i], p.afterInvocation(i)
	if t.kind != identifier || t.text == where.class {
		return i
	}
	next, invoked, macro := p.at(past), past > i+1, p.isMacro(t)
	endsLine := next.startsLine || next.text == ""
	switch {
	case macro && invoked && !where.inCode && p.isDeclaration(i+2, past-1):
		p.hide(past-1, past, attachedRegion)
		return p.hide(i, i+2, attachedRegion)
	case next.text == "{" && where.inCode && invoked && p.at(p.after(past)).text == "else" && p.at(i-1).text != ")" && len(t.text) >= len(standIns[ifRegion]):
		return p.hide(i, past, ifRegion)
	case next.text == "{" && !where.inClass && (invoked && (where.inCode || macro) || macro && where.inCode):
		return p.hide(i, past, headerRegion)
	case next.text == ";" && !where.inCode && (macro || invoked && !where.inClass):
		return p.hide(i, past+1, statementRegion)
	case next.is(arrow, ".") && !where.inCode && !where.inClass && macro && invoked:
		return p.hide(i, min(p.semicolon(past, len(p.code))+1, len(p.code)), statementRegion)
	case invoked && where.inCode && next.isWord() && (strings.Contains(strings.ToLower(t.text), "each") || !macro && !endsLine && strings.Contains(t.text, "_")):
		return p.hide(i, past, headerRegion)
	case !macro && (where.inCode || !invoked || where.inClass || !endsLine || p.startsOldStyleParameters(past)):
		return i
	case next.is("", "}", "public", "private", "protected"), next.kind == otherKeyword && next.text != "operator",
		endsLine && next.isWord() && (invoked && !p.wrapsResult(past) || !invoked && p.standsAlone(i, where)):
		if isAnnotation(t.text) {
			return p.hide(i, past, attachedRegion)
		}
		if where.inCode && next.text != "else" || p.at(i-1).is(")", "else") && where.inCode {
			return p.hide(i, past, emptyRegion)
		}
		return p.hide(i, past, statementRegion)
	}
	return i
}

// isDeclaration reports whether the argument of a macro declares a function, or is a whole statement.
func (p *preparer) isDeclaration(from, to int) bool {
	first, last := p.at(from), p.at(to-1)
	for i := from; i < to; i = p.after(i) {
		if p.code[i].text == "," {
			return false
		}
	}
	if last.text == ";" {
		return first.kind > identifier && first.kind <= specifierKeyword && p.semicolon(from, to) == to-1
	}
	end := from
	for p.at(end).isWord() || p.at(end).text == "*" {
		end++
	}
	return end > from+1 && first.kind != otherKeyword && p.at(end-1).kind == identifier && p.at(end).text == "(" && p.after(end) == to
}

// standsAlone reports whether the macro at i, which ends its line, is no part of the next.
func (p *preparer) standsAlone(i int, where place) bool {
	name, next, after := p.code[i].text, p.at(i+1), p.at(i+2)
	switch {
	case isMarker(name):
		return true
	case isAnnotation(name):
		return false
	}
	return where.inCode || where.inClass && (!after.is(";", ",", "[", "=", "(", ":") || p.isMacro(next) && after.text == "(")
}

// wrapsResult reports whether a function's name stands at i, with no type before it.
func (p *preparer) wrapsResult(i int) bool {
	t := p.at(i)
	return t.kind == identifier && !p.isMacro(t) && p.at(i+1).text == "(" && p.at(p.after(i+1)).text == "{"
}

// startsOldStyleParameters reports whether declarations and then a body follow.
func (p *preparer) startsOldStyleParameters(i int) bool {
	for limit := i + 64; i < limit && !p.at(i).is("", "(", "=", "}"); i++ {
		if p.at(i).text == "{" {
			return p.at(i-1).text == ";"
		}
	}
	return false
}

// declaration reads a declaration or an expression, up to its end.
func (p *preparer) declaration(start, end int, where place) int {
	h := p.head(start, end, where)
	hasParameters, hasValue, hasInitializers := false, where.inCode && h.tag == "" && len(h.names) < 2 && !h.typed, false
	for i := h.end; i < end; {
		switch t := p.code[i]; {
		case t.text == ";":
			return i + 1
		case t.text == "=" && hasParameters && !where.inClass && p.at(i+1).text == "delete":
			i = p.hide(i, i+2, attachedRegion)
		case t.text == "(" && !where.inCode && p.at(i+1).kind == identifier && p.at(i+2).text == ")" && p.at(i+3).text == "(" && !hasParameters:
			p.hide(i, i+1, attachedRegion) // parentheses that keep a macro from a function's name
			i = p.hide(i+2, i+3, attachedRegion)
		case hasValue || t.text == "=":
			return p.untilSemicolon(i, end, h)
		case t.text == "operator":
			for i += 2; i < end && !p.code[i].is("(", ";"); {
				i++
			}
		case t.text == "(" && (where.inCode || hasInitializers || p.at(i-1).text == "decltype"):
			i = p.inside(i, p.expression)
		case t.text == "(":
			i, hasParameters = p.trailing(p.inside(i, p.parameters), end), true
		case t.text == "[":
			i = p.trailing(p.inside(i, p.expression), end)
		case t.text == "{" && (p.code[start].text == "namespace" || p.at(start+1).text == "namespace" || p.at(i-1).kind == quoted):
			return p.braces(i, place{})
		case t.text == ":" && p.at(i-1).text == "enum":
			i = p.hide(i, max(p.afterName(i+1), min(i+2, end)), attachedRegion) // the grammar wants a name before a base
		case t.text == ":" && where.inClass && p.at(i+1).kind == number:
			i = p.trailing(i+2, end)
		case t.text == "{" && h.tag == "enum" && !hasParameters:
			i = p.afterBody(p.inside(i, p.enumerators), end, p.code[start].text == "typedef")
		case t.text == "{" && h.tag != "" && !hasParameters:
			i = p.afterBody(p.braces(i, place{inClass: true, class: h.tagName}), end, p.code[start].text == "typedef")
		case t.text == "{" && hasParameters && (!hasInitializers || p.at(i-1).is(")", "}", "...")):
			return p.braces(i, place{inCode: true})
		case t.text == "{":
			i = p.inside(i, p.expression)
		default:
			hasInitializers = hasInitializers || t.text == ":" && hasParameters
			i++
		}
	}
	return end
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
