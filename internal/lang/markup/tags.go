package markup

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
)

// tag is a start tag.
type tag struct {
	name       facts.Span
	attributes []attribute
	closed     bool // by its own "/>"
}

// attribute lacks a name if it is Svelte's "{name}" or "{...rest}".
type attribute struct {
	name, value facts.Span
	// hasValue tells an empty value from none.
	hasValue, quoted bool
	// braced are the insides of Svelte's braces in the value.
	braced []facts.Span
}

func (t tag) find(s *scanner, name string) int {
	return slices.IndexFunc(t.attributes, func(a attribute) bool { return bytes.EqualFold(s.source[a.name.Start:a.name.End], []byte(name)) })
}

func (t tag) has(s *scanner, name string) bool { return t.find(s, name) >= 0 }

func (t tag) valueOf(s *scanner, name string) facts.Span {
	if i := t.find(s, name); i >= 0 {
		return t.attributes[i].value
	}
	return facts.Span{}
}

func (s *scanner) startTag() (t tag) {
	s.at++
	t.name = s.until("/>")
	for s.skipSpace(); s.at < len(s.source); s.skipSpace() {
		switch {
		case s.sees(">"):
			s.at++
			return t
		case s.sees("/"):
			s.at++
			t.closed = s.sees(">")
		case s.sees("{") && s.dialect == Svelte:
			t.attributes = append(t.attributes, attribute{braced: []facts.Span{s.braced()}})
		default:
			t.attributes = append(t.attributes, s.attribute())
		}
	}
	s.complain(int(t.name.Start), "a tag that never ends")
	return tag{name: t.name}
}

func (s *scanner) attribute() (a attribute) {
	s.at++ // a name may start with "="
	a.name = s.until("=/>")
	a.name.Start--
	if s.skipSpace(); !s.sees("=") {
		return a
	}
	s.at++
	s.skipSpace()
	ends := " \t\r\n>"
	if quote := s.byteAt(s.at); quote == '"' || quote == '\'' {
		ends, a.quoted = string(quote), true
		s.at++
	}
	start := s.at
	for s.at < len(s.source) && strings.IndexByte(ends, s.source[s.at]) < 0 && (a.quoted || s.dialect == HTML || !s.sees("/>")) {
		if s.dialect == Svelte && s.sees("{") {
			a.braced = append(a.braced, s.braced())
		} else {
			s.at++
		}
	}
	if a.value, a.hasValue = span(start, s.at), true; a.quoted && s.at < len(s.source) {
		s.at++
	}
	return a
}

// braced moves past a "{" and its "}", and returns what is between them.
func (s *scanner) braced() facts.Span {
	start := s.at + 1
	end := Skip(s.source, start, "}")
	if s.at = end + 1; end == len(s.source) {
		s.complain(start-1, "a brace that is never closed")
		s.at = end
		return span(end, end)
	}
	return span(start, end)
}

// Skip returns the offset, from at on, of the first byte of stops that stands in no bracket, string
// or comment of a script, or else the length of code.
func Skip(code []byte, at int, stops string) int {
	var closers []byte
	for ; at < len(code); at++ {
		c, top := code[at], byte(0)
		if len(closers) > 0 {
			top = closers[len(closers)-1]
		}
		switch {
		case top == 0 && strings.IndexByte(stops, c) >= 0:
			return at
		case c == top && top != 0:
			closers = closers[:len(closers)-1]
		case c == '\\':
			at++
		case top == '`' && bytes.HasPrefix(code[at:], []byte("${")):
			closers, at = append(closers, '}'), at+1
		case top == '`':
		case strings.IndexByte("([{`", c) >= 0:
			closers = append(closers, ")]}`"[strings.IndexByte("([{`", c)])
		default:
			at = lastOfToken(code, at)
		}
	}
	return len(code)
}

// lastOfToken returns the last byte of the string, comment or regular expression that starts
// at an offset, or else that offset.
func lastOfToken(code []byte, at int) int {
	rest := code[at:]
	switch {
	case rest[0] == '"' || rest[0] == '\'':
		return lastOfQuoted(code, at)
	case rest[0] != '/':
		return at
	case bytes.HasPrefix(rest, []byte("//")):
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return at + len(line) - 1
	case bytes.HasPrefix(rest, []byte("/*")):
		comment, _, _ := bytes.Cut(rest[2:], []byte("*/"))
		return at + len(comment) + 3
	}
	// After a bare "{" it ends one of Svelte's blocks.
	before := string(bytes.TrimRight(code[max(0, at-16):at], " \t\r\n"))
	if strings.TrimRight(before, "(,=:[!&|?") != before || strings.HasSuffix(before, "#if") || strings.HasSuffix(before, " if") {
		return lastOfQuoted(code, at)
	}
	return at
}

// lastOfQuoted takes a quote that does not close nearby on its line for none.
func lastOfQuoted(code []byte, at int) int {
	const longest = 1 << 14
	for end := at + 1; end < min(len(code), at+longest) && code[end] != '\n'; end++ {
		switch code[end] {
		case code[at]:
			return end
		case '\\':
			end++
		}
	}
	return at
}

// cut parts a stretch of code at the first of words that stands by itself, outside all brackets.
func (s *scanner) cut(at facts.Span, words ...string) (before, after facts.Span, found string) {
	code := s.source[:at.End]
	for i := int(at.Start); i < len(code); i++ {
		if i = Skip(code, i, " \t\r\n"); i == len(code) {
			break
		}
		for _, word := range words {
			if end := i + 1 + len(word); bytes.HasPrefix(code[i+1:], []byte(word)) && (end == len(code) || isSpace(code[end])) {
				return span(int(at.Start), i), span(min(end+1, len(code)), len(code)), word
			}
		}
	}
	return at, span(len(code), len(code)), ""
}
