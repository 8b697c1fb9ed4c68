package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// looseReader reads code that the grammar does not see, such as the body of a
// macro. That need not be valid, so it knows only operands, casts and simple
// declarations, and steps over all else.
type looseReader struct {
	*extractor
	ts      tokens
	partner []int32
	depth   int
}

// loose reads the uses in ts, and returns their value if they are an expression.
func (x *extractor) loose(ts tokens) facts.ExprID {
	r := &looseReader{extractor: x, ts: ts, partner: ts.partners()}
	return r.item(0, len(ts))
}

func (r *looseReader) closer(i, end int) int { return min(int(r.partner[i]), end) }

// sequence reads a range, and returns the value of its last expression.
func (r *looseReader) sequence(i, end int) (value facts.ExprID) {
	if r.depth++; r.depth > syntax.MaxDepth {
		i = end
	}
	for fresh := true; i < end; {
		switch t := r.ts[i]; {
		case t.is(";", ",", "?"):
			i, fresh, value = i+1, true, 0
		case t.text == "{":
			r.Push(facts.Block)
			value = r.sequence(i+1, r.closer(i, end))
			r.Pop()
			i, fresh = r.closer(i, end)+1, true
		default:
			operand, next := r.operand(i, end)
			if fresh {
				next = r.declarators(operand, i, next, end)
				value, fresh = operand, false
			} else if r.ts[i-1].is("==", "!=", "<", ">", "<=", "&&", "||") {
				value = r.Literal("bool")
			}
			if i = max(next, i+1); i < end && r.ts[i].kind == punctuation && nesting(r.ts[i]) == 0 && !r.ts[i].is(";", ",", "?", "#", "##") {
				i++ // a binary operator
			}
		}
	}
	r.depth--
	return value
}

// declarators declares the variable at i, if the operand before it is its type.
func (r *looseReader) declarators(typ facts.ExprID, start, i, end int) int {
	if !r.InFunction() || !r.ts[start].isWord() || r.ts[start].kind == otherKeyword || r.ts.at(i-1).text == ")" {
		return i
	}
	name := i
	for name < end && r.ts[name].is("*", "const") {
		name++
	}
	if name+1 >= end || r.ts[name].kind != identifier || !r.ts[name+1].is("=", ";", "[") || name > i && r.ts[start].kind == identifier && r.ts[name+1].text == "[" {
		return i
	}
	for _, t := range r.ts[i:name] {
		if t.text == "*" {
			typ = r.Shape(pointer, typ)
		}
	}
	if r.isMacroParameter(r.ts[name].text) {
		return name
	}
	d := r.DeclareAs(facts.Variable, r.ts[name].text, r.ts[name].span())
	d.Space, d.Type, d.Visible = facts.Values, typ, d.At
	return name + 1
}

func (r *looseReader) isMacroParameter(name string) bool {
	return r.Owner().Kind == facts.Macro && slices.Contains(r.macroParameters, name)
}

// operand reads one with its prefixes and suffixes, and returns the index past it.
func (r *looseReader) operand(i, end int) (facts.ExprID, int) {
	first := i
	for i < end && (r.ts[i].is("*", "&", "!", "-", "~", "++", "--") || r.ts[i].kind == specifierKeyword) {
		i++
	}
	if i == end {
		return 0, i
	}
	value, next := r.primary(i, end)
	value, next = r.suffixes(value, next, end)
	for i--; i >= first; i-- {
		if t := r.ts[i]; t.is(pointer, address) {
			value = r.Operator(t.text, value)
		}
	}
	return value, next
}

func (r *looseReader) primary(i, end int) (facts.ExprID, int) {
	switch t := r.ts[i]; {
	case t.text == "(":
		return r.parenthesized(i, end)
	case t.text == "#", t.text == "goto":
		return 0, i + 2
	case r.ts.at(i+1).text == "##" || r.ts.at(i-1).text == "##" && r.ts.at(i-2).text != ",":
		return 0, i + 1 // part of a name
	case t.is(".", arrow):
		return 0, i
	case t.text == globalScope:
		return r.Operator(globalScope, 0), i
	case t.kind == attributeKeyword && r.ts.at(i+1).text == "(":
		return 0, r.attribute(i+1, end)
	case t.kind == tagKeyword && i+1 < end && r.ts[i+1].kind == identifier && r.ts.at(i+2).text != "##":
		return r.NameAt(r.ts[i+1].text, r.ts[i+1].start, facts.AsType, r.tagSpace()), i + 2
	case t.kind == typeKeyword:
		for i+1 < end && r.ts[i+1].kind == typeKeyword {
			i++
		}
		return r.Shape(builtinName(t.text)), i + 1
	case t.text == this && r.cpp:
		return r.this(t.start), i + 1
	case t.kind == identifier && r.ts.at(i+1).text == globalScope:
		return r.NameAt(t.text, t.start, facts.AsType, scopeName), i + 1
	case t.kind == identifier:
		return r.NameAt(t.text, t.start, facts.AsValue, r.bare), i + 1
	case t.kind == number:
		return r.number(t.text), i + 1
	case t.kind == quoted:
		return r.stringLiteral(), i + 1
	}
	return 0, i + 1
}

// attribute reads the arguments of attributes, whose own names mean nothing here.
func (r *looseReader) attribute(i, end int) int {
	last := r.closer(i, end)
	for i += 2; i < last; i++ {
		if r.ts[i].text == "(" && !r.ts[i-1].is("format", "__format__", "mode", "access") {
			r.sequence(i+1, r.closer(i, last))
		}
		i = r.closer(i, last)
	}
	return last + 1
}

// parenthesized reads a cast with its operand, or an expression in parentheses.
func (r *looseReader) parenthesized(i, end int) (facts.ExprID, int) {
	last := r.closer(i, end)
	inner := r.item(i+1, last)
	next := r.ts.at(last + 1)
	isName := last == i+2 && r.ts[i+1].isWord()
	isType := r.ts[last-1].text == "*" || r.ts.at(i+1).kind > identifier && r.ts.at(i+1).kind <= specifierKeyword
	if last+1 >= end || r.depth > syntax.MaxDepth || !isType && (!isName || next.kind != identifier && next.kind != number && next.text != "(") {
		return inner, last + 1
	}
	if !isType && next.text == "(" {
		return inner, last + 1 // a call of a type is a cast too
	}
	r.depth++
	_, past := r.operand(last+1, end)
	r.depth--
	return r.Instance(inner), past
}

// item reads a range that is an expression or a type.
func (r *looseReader) item(from, to int) facts.ExprID {
	last := to
	for last > from && r.ts[last-1].is("*", "const", "&") {
		last--
	}
	value := r.sequence(from, last)
	for _, t := range r.ts[last:max(last, to)] {
		if t.text == "*" {
			value = r.Shape(pointer, value)
		}
	}
	return value
}

func (r *looseReader) suffixes(value facts.ExprID, i, end int) (facts.ExprID, int) {
	for i < end {
		t, name := r.ts[i], r.ts.at(i+1)
		switch {
		case t.is(".", arrow, globalScope) && i+1 < end && name.kind == identifier && r.ts.at(i+2).text != "##":
			if t.text == arrow {
				value = r.Operator(arrow, value)
			}
			if r.isMacroParameter(name.text) {
				r.NameAt(name.text, name.start, facts.AsValue, r.bare)
				value = 0
			} else {
				value = r.MemberAt(value, name.text, name.start, facts.AsValue, r.memberSpace(t.text))
			}
			i += 2
		case t.text == "(" && r.ts[i-1].kind != otherKeyword:
			value, i = r.Call(value, r.arguments(i, end)...), r.closer(i, end)+1
		case t.text == "[":
			r.sequence(i+1, r.closer(i, end))
			value, i = r.Operator(subscript, value), r.closer(i, end)+1
		default:
			return value, i
		}
	}
	return value, i
}

func (r *looseReader) arguments(open, end int) (args []facts.ExprID) {
	end = r.closer(open, end)
	for from, i := open+1, open+1; from < end; from = i {
		for i < end && r.ts[i].text != "," {
			i = r.closer(i, end) + 1
		}
		i = min(i, end)
		arg := r.item(from, i)
		if r.ts[i-1].is("__VA_ARGS__", "...") {
			arg = r.Operator(lang.Spread, arg)
		}
		args = append(args, arg)
		i++
	}
	return args
}
