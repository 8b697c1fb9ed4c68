package cfamily

import "strings"

func (p *preparer) expression(i, end int) {
	for i < end {
		t, next := p.code[i], p.at(i+1)
		past := p.afterInvocation(i)
		switch {
		case t.kind == attributeKeyword:
			i = p.hide(i, past, attachedRegion)
		case t.kind == identifier && p.joinsString(i, past):
			for p.isMacro(p.at(past)) {
				past = p.afterInvocation(past)
			}
			i = p.hide(i, past, attachedRegion)
		case p.obstructs(i):
			i = p.hide(i, i+1, attachedRegion)
		case t.text == "operator" && next.kind == punctuation && p.at(i+2).kind == punctuation && (next.text != "(" || p.at(i+2).text == ")" && p.at(i+3).text == "("):
			i = p.operatorCall(i, end)
		case t.text == "__builtin_available":
			i = p.hide(i, past, argumentRegion)
		case t.kind == identifier && next.text == globalScope && p.at(i-1).text != globalScope && p.afterMemberPointer(i) > i:
			i = p.hide(i, p.afterMemberPointer(i), attachedRegion)
		case t.kind == identifier && past > i+1 && p.isMacro(t) && p.at(i-1).is("{", ",", ")") && p.at(past).startsLine && (p.at(past).kind == identifier || p.at(past).text == "{"):
			i = p.hide(i, past, statementRegion) // an entry of a table that brings its own comma
		case t.kind == identifier && next.text == "(" && !t.is("offsetof", "_Generic") && !p.isFunctionType(i, past):
			i = p.inside(i+1, p.arguments)
		case t.text == "{" && p.holdsStatements(i):
			i = p.braces(i, place{inCode: true})
		default:
			i++
		}
	}
}

// obstructs reports whether the grammar can read an expression only without token i.
func (p *preparer) obstructs(i int) bool {
	t, previous, next := p.code[i], p.at(i-1), p.at(i+1)
	switch t.text {
	case "typename":
		return !previous.is("<", ",") || p.at(p.afterName(i+1)).is("(", "{")
	case "const":
		return previous.text == "new"
	case "*":
		return next.text == "[" && p.followsNew(i)
	case arrow:
		return next.text == "*"
	case "unsigned", "long":
		return next.text == "(" && previous.kind == punctuation && previous.text != "<" && p.at(i+2).text != "*"
	}
	return t.kind == identifier && (previous.text == "*" && next.is(";", ">", ",", ")") && isNullability(t.text) || previous.text == ")" && next.text == "{" && isAnnotation(t.text))
}

// followsNew reports whether token i is part of the type after "new".
func (p *preparer) followsNew(i int) bool {
	for first := i - maxNesting; i > first && (p.at(i).isWord() || p.at(i).is("*", "<", ">", globalScope)); i-- {
		if p.at(i).text == "new" {
			return true
		}
	}
	return false
}

// operatorCall hides the name in a call such as "x.operator->()".
func (p *preparer) operatorCall(i, end int) int {
	open := i + 2
	for open < min(end, i+4) && p.code[open].text != "(" {
		open++
	}
	switch {
	case p.at(open).text != "(":
		return i + 1
	case p.at(i-1).is(".", arrow, globalScope):
		return p.hide(i-1, open, attachedRegion)
	}
	return p.hide(i, open, argumentRegion)
}

// isFunctionType reports whether the name at i and what follows, up to past, are a type.
func (p *preparer) isFunctionType(i, past int) bool {
	return p.at(i+2).text == "*" && p.at(i+3).text == ")" || p.at(past).text == ">" && p.at(past-2).is("&", "*", "&&")
}

// joinsString reports whether the macro from i to past stands beside a string.
func (p *preparer) joinsString(i, past int) bool {
	isMacro := p.isMacro(p.code[i]) || strings.HasPrefix(p.code[i].text, "PRI") || strings.HasPrefix(p.code[i].text, "SCN")
	if p.at(i-1).kind == quoted {
		return isMacro || past > i+1 || p.at(past).kind == quoted
	}
	return p.at(past).kind == quoted && (isMacro || past > i+1) || past == i+1 && isMacro && p.isMacro(p.at(past))
}

func (p *preparer) holdsStatements(brace int) bool {
	last := p.at(int(p.partner[brace]) - 1)
	return last.text == ";" || p.at(brace+1).is("if", "for", "while", "switch") || last.text == "}" && p.at(brace-1).is(")", "]", "mutable")
}

// arguments hides those of a macro that are types, operators or statements.
func (p *preparer) arguments(from, to int) {
	last, isMacro := to, p.isMacro(p.at(from-2))
	for isMacro && to > from && p.code[to-1].text == "," {
		to--
	}
	p.hide(to, last, statementRegion)
	for i := from; i < to; {
		end, statements := i, false
		for end < to && p.code[end].text != "," {
			statements = statements || p.code[end].text == ";"
			end = max(p.after(end), p.afterAngles(end))
		}
		end = min(end, to)
		switch {
		case i == end && !isMacro:
		case i == end:
			p.hide(i, i+1, statementRegion) // the comma after an empty argument
		case statements, p.isNoExpression(i, end, isMacro):
			p.hide(i, end, argumentRegion)
		default:
			p.expression(i, end)
		}
		i = end + 1
	}
}

// isNoExpression reports whether the ends of an argument show it to be a statement, an operator or a type.
func (p *preparer) isNoExpression(i, end int, ofMacro bool) bool {
	first, last := p.at(i), p.at(end-1)
	return first.is("return", "throw", "goto", "break", "continue", "if", "for", "while") ||
		last.is("*", "&") || last.kind == punctuation && (end == i+1 || ofMacro && !last.is(")", "]", "}", ">", "++", "--", "...")) ||
		first.kind > identifier && first.kind <= specifierKeyword && !p.at(i+1).is("(", "{") && first.text != "typename" ||
		first.kind == identifier && p.at(i+1).kind == identifier && !first.is("new", "delete", "not") && ofMacro && !p.isMacro(first)
}
