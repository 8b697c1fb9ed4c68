package javascript

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// scanner reads part of a comment.
type scanner struct {
	source  []byte
	at, end uint32
}

// skip passes white space, and the star that starts a line.
func (s *scanner) skip() {
	for lineStart := false; s.at < s.end; s.at++ {
		switch c := s.source[s.at]; {
		case c == '\n':
			lineStart = true
		case c == '*' && lineStart:
			lineStart = false
		case c != ' ' && c != '\t' && c != '\r':
			return
		}
	}
}

func (s *scanner) take(token string) bool {
	s.skip()
	if !bytes.HasPrefix(s.source[s.at:max(s.at, s.end)], []byte(token)) {
		return false
	}
	s.at += uint32(len(token))
	return true
}

func (s *scanner) word() facts.Span {
	s.skip()
	start := s.at
	for ; s.at < s.end; s.at++ {
		if c := s.source[s.at]; c != '_' && c != '$' && c < 0x80 && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	return facts.Span{Start: start, End: s.at}
}

func (s *scanner) keyword(name string) bool {
	before := *s
	if word := s.word(); string(s.source[word.Start:word.End]) == name {
		return true
	}
	*s = before
	return false
}

// braced passes "{…}", if that is next, and returns what is inside.
func (s *scanner) braced() facts.Span {
	if !s.take("{") {
		return facts.Span{}
	}
	start := s.at
	for depth := 1; s.at < s.end; {
		switch s.at++; s.source[s.at-1] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return facts.Span{Start: start, End: s.at - 1}
			}
		}
	}
	return facts.Span{}
}

// quoted passes a string, if that is next, and returns what is inside.
func (s *scanner) quoted() facts.Span {
	if s.take(`"`) || s.take("'") || s.take("`") {
		if length := bytes.IndexByte(s.source[s.at:s.end], s.source[s.at-1]); length >= 0 {
			s.at += uint32(length) + 1
			return facts.Span{Start: s.at - uint32(length) - 1, End: s.at - 1}
		}
	}
	return facts.Span{}
}

// docParser reads a type in a comment, in TypeScript's notation or Closure's.
type docParser struct {
	*extractor
	scanner
	depth int
}

// docType reads a type. One that is not understood to its end says nothing.
func (x *extractor) docType(span facts.Span) facts.ExprID {
	if span.Empty() {
		return 0
	}
	p := &docParser{extractor: x, scanner: scanner{x.Source(), span.Start, span.End}}
	p.take("...")
	typ := p.union()
	if p.take("="); p.word().Empty() && p.at == p.end {
		return typ
	}
	return x.Shape(anyType)
}

func (p *docParser) union() facts.ExprID {
	const maxDepth = 30
	if p.depth++; p.depth > maxDepth {
		p.at = p.end
		return 0
	}
	p.take("|")
	var options []facts.ExprID
	for more := true; more; more = p.take("|") {
		arms := []facts.ExprID{p.postfix()}
		for p.take("&") {
			arms = append(arms, p.postfix())
		}
		if len(arms) > 1 {
			arms[0] = p.Shape(intersection, arms...)
		}
		options = append(options, arms[0])
	}
	p.depth--
	return p.Either(options...)
}

func (p *docParser) postfix() facts.ExprID {
	_ = p.take("?") || p.take("!") || p.keyword("readonly")
	isKeys := p.keyword("keyof")
	typ := p.primary()
	for p.take("[") {
		if p.take("]") {
			typ = p.Shape(arrayType, typ)
		} else {
			typ = p.Shape(indexed, typ, p.union())
			p.take("]")
		}
	}
	if isKeys {
		return p.Shape(keysOf, typ)
	}
	return typ
}

// types reads types up to a closing token.
func (p *docParser) types(closing string) (types []facts.ExprID) {
	for more := !p.take(closing); more; more = p.separated(closing) {
		types = append(types, p.union())
	}
	return types
}

func (p *docParser) primary() facts.ExprID {
	switch {
	case p.take("*"):
		return p.Shape(anyType)
	case p.take("["):
		return p.Shape(lang.Tuple, p.types("]")...)
	case p.take("{"):
		return p.record()
	case p.take("("):
		if p.isParameterList() {
			return p.signature("=>")
		}
		typ := p.union()
		p.take(")")
		return typ
	case p.keyword("function"):
		if p.take("(") {
			return p.signature(":")
		}
		return p.Shape(functionType)
	case p.keyword("typeof"):
		return p.TypeOf(p.path(facts.AsValue, facts.Values))
	case p.keyword("this"):
		return p.thisType()
	}
	if text := p.quoted(); !text.Empty() {
		if len(p.text(text)) > maxLiteral {
			return p.Shape(stringType)
		}
		return p.Shape(stringLiteral + p.text(text))
	}
	return p.reference()
}

var docBuiltins = map[string]string{
	"string": stringType, "String": stringType, "number": numberType, "Number": numberType, "int": numberType, "bigint": numberType,
	"boolean": booleanType, "Boolean": booleanType, "true": trueLiteral, "false": falseLiteral, "symbol": "symbol",
	"null": nullType, "undefined": nullType, "void": nullType, "never": nullType,
	"": anyType, "any": anyType, "unknown": anyType, "object": anyType, "Object": anyType,
}

func (p *docParser) reference() facts.ExprID {
	before := p.scanner
	word := p.word()
	var typ facts.ExprID
	if name, ok := docBuiltins[p.text(word)]; ok {
		typ = p.Shape(name)
	} else if c := p.Source()[word.Start]; '0' <= c && c <= '9' {
		return p.Shape(numberType)
	} else if p.keyword("is") {
		return p.Shape(predicate, p.union())
	} else {
		p.scanner = before
		typ = p.path(facts.AsType, facts.Types)
	}
	if !p.take("<") && !p.take(".<") {
		return typ
	}
	if p.text(word) == "Object" {
		typ = p.NameAt("Record", word.Start, facts.Hidden, facts.Types)
	}
	return p.Apply(typ, p.types(">")...)
}

// path reads "a.b.c" or `import("m").b`.
func (p *docParser) path(role facts.Role, space facts.Space) (id facts.ExprID) {
	isImport := p.keyword("import") && p.take("(")
	if isImport {
		specifier := p.quoted()
		p.take(")")
		id = p.Module(p.text(specifier), specifier.Start)
		d := p.nameless(facts.Import)
		d.Value = id
		p.ImportedAt(d, p.text(specifier), specifier, specifier)
		if !p.continues() {
			return p.MemberAt(id, defaultExport, specifier.Start, facts.Hidden, required)
		}
	}
	for first, more := !isImport, true; more; first = false {
		word := p.word()
		if word.Empty() {
			return 0
		}
		role, space := role, space
		if more = p.continues(); more {
			role, space = facts.AsValue, 0
		}
		if first {
			id = p.NameAt(p.text(word), word.Start, role, space)
		} else {
			id = p.MemberAt(id, p.text(word), word.Start, role, space)
		}
	}
	return id
}

// continues passes the dot of a path, but not that of "Array.<T>".
func (p *docParser) continues() bool {
	before := p.scanner
	if p.take(".") && !p.take("<") {
		return true
	}
	p.scanner = before
	return false
}

// label passes "name:" or "name?:", if that is next, and returns the name.
func (p *docParser) label() (name facts.Span, flags facts.Flags, ok bool) {
	before := p.scanner
	if name = p.word(); p.take("?") {
		flags = facts.Optional
	}
	if ok = !name.Empty() && p.take(":"); !ok {
		p.scanner, name, flags = before, facts.Span{}, 0
	}
	return name, flags, ok
}

func (p *docParser) isParameterList() bool {
	before := p.scanner
	_, _, ok := p.label()
	ok = ok || p.take(")") || p.take("...")
	p.scanner = before
	return ok
}

// signature reads a function type from after its "(". The result follows arrow.
func (p *docParser) signature(arrow string) facts.ExprID {
	d := p.nameless(facts.Function)
	d.Flags |= facts.Forward
	p.Enter(d, facts.Block)
	for more := !p.take(")"); more; more = p.separated(")") {
		isRest := p.take("...")
		name, flags, _ := p.label()
		parameter := p.DeclareAs(facts.Parameter, p.text(name), name)
		parameter.Space, parameter.Flags, parameter.Type = facts.Values, flags, p.union()
		if p.take("=") || isRest {
			parameter.Flags |= facts.Optional
		}
		if isRest {
			parameter.Flags, parameter.Type = facts.Variadic, p.Shape(anyType)
		}
	}
	if p.take(arrow) {
		d.Type = p.union()
	}
	p.Pop()
	return p.TypeOf(p.Refer(d))
}

// separated passes what follows an item of a list, and reports whether another does.
func (p *docParser) separated(closing string) bool {
	more := p.take(",") || p.take(";")
	return !p.take(closing) && more
}

// record reads an object type from after its "{".
func (p *docParser) record() facts.ExprID {
	d := p.nameless(facts.Struct)
	p.Enter(d, facts.Members)
	for more := !p.take("}"); more; more = p.separated("}") {
		if p.take("[") {
			p.label()
			p.union()
			if p.take("]") && p.take(":") {
				p.DeclareAs(facts.Field, indexSignature, facts.Span{}).Type = p.union()
			}
		} else if name, flags, ok := p.label(); ok {
			field := p.DeclareAs(facts.Field, p.text(name), name)
			field.Flags, field.Type = flags, p.union()
		}
	}
	p.Pop()
	return p.Refer(d)
}
