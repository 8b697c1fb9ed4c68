package cfamily

import "strings"

// macroStatement hides a macro at i that is a statement or the header of a block.
func (p *preparer) macroStatement(i int, where place) int {
	t, past := p.code[i], p.afterInvocation(i)
	if t.kind != identifier || t.text == where.class {
		return i
	}
	use := macroUse{from: i, past: past, next: p.at(past), invoked: past > i+1, macro: p.isMacro(t)}
	if use.macro && use.invoked && !where.inCode && p.isDeclaration(i+2, past-1) {
		p.hide(past-1, past, attachedRegion)
		return p.hide(i, i+2, attachedRegion)
	}
	if kind, ok := p.headerKind(use, where); ok {
		return p.hide(i, past, kind)
	}
	if end := p.endOfMacroDeclaration(use, where); end > i {
		return p.hide(i, end, statementRegion)
	}
	if !p.isWholeStatement(use, where) {
		return i
	}
	switch {
	case isAnnotation(t.text):
		return p.hide(i, past, attachedRegion)
	case where.inCode && (use.next.text != "else" || p.at(i-1).is(")", "else")):
		return p.hide(i, past, emptyRegion)
	}
	return p.hide(i, past, statementRegion)
}

// macroUse is a name, with any arguments, that starts a statement and may be a macro.
type macroUse struct {
	from, past int
	next       token
	// macro says that it is spelt or defined as one.
	invoked, macro bool
}

func (u macroUse) endsLine() bool { return u.next.startsLine || u.next.text == "" }

// headerKind reports whether the use heads a block or a loop's body, and as what it is hidden.
func (p *preparer) headerKind(u macroUse, where place) (regionKind, bool) {
	name, inCode := p.code[u.from].text, where.inCode
	if u.next.text != "{" {
		return headerRegion, u.invoked && inCode && u.next.isWord() &&
			(strings.Contains(strings.ToLower(name), "each") || !u.macro && !u.endsLine() && strings.Contains(name, "_"))
	}
	if inCode && u.invoked && p.at(p.after(u.past)).text == "else" && p.at(u.from-1).text != ")" && len(name) >= len(standIns[ifRegion]) {
		return ifRegion, true
	}
	return headerRegion, !where.inClass && (u.invoked && (inCode || u.macro) || u.macro && inCode)
}

// endOfMacroDeclaration returns the index past the semicolon of a use that stands for a declaration, or else 0.
func (p *preparer) endOfMacroDeclaration(u macroUse, where place) int {
	switch {
	case where.inCode:
	case u.next.text == ";" && (u.macro || u.invoked && !where.inClass):
		return u.past + 1
	case u.next.is(arrow, ".") && !where.inClass && u.macro && u.invoked:
		return min(p.semicolon(u.past, len(p.code))+1, len(p.code))
	}
	return 0
}

// isWholeStatement reports whether a use needs no semicolon, since what follows cannot continue it.
func (p *preparer) isWholeStatement(u macroUse, where place) bool {
	switch {
	case !u.macro && (where.inCode || !u.invoked || where.inClass || !u.endsLine() || p.startsOldStyleParameters(u.past)):
		return false
	case u.next.is("", "}", "public", "private", "protected"), u.next.kind == otherKeyword && u.next.text != "operator":
		return true
	case !u.endsLine() || !u.next.isWord():
		return false
	case u.invoked:
		return !p.wrapsResult(u.past)
	}
	return p.standsAlone(u.from, where)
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
