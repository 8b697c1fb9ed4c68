package csharp

import (
	"bytes"
	"slices"
	"strings"
)

// prepare respells what the grammar misreads or rejects.
func prepare(source []byte) []byte {
	if !bytes.ContainsAny(source, "?#") {
		return source
	}
	source = slices.Clone(source)
	bindConditionalAccess(source)
	blankInlineConditions(source)
	return source
}

// bindConditionalAccess writes "a?.b" as "a!.b". The grammar binds "?." more loosely
// than any operator, so that it would take "x == a" for the receiver in "x == a?.b".
func bindConditionalAccess(source []byte) {
	for i := 1; i+2 < len(source); i++ {
		if source[i] != '?' || source[i-1] == '?' {
			continue
		}
		next, after := source[i+1], source[i+2]
		isMember := next == '.' && (after < '0' || after > '9')
		if isMember || next == '[' && after != ']' && after != ',' && isIndexed(source[:i]) {
			source[i] = '!'
		}
	}
}

// isIndexed reports whether code ends in an operand, rather than in a condition and
// a space, or in the type of "new T?[n]".
func isIndexed(code []byte) bool {
	start := bytes.LastIndexAny(code, " \t\r\n(") + 1
	isType := bytes.HasSuffix(code[:start], []byte("new ")) || bytes.HasSuffix(code[:start], []byte("stackalloc "))
	return start < len(code) && code[len(code)-1] != '>' && !isType
}

// condition is one #if with its branches.
type condition struct {
	directives [][]byte
	// endings holds the last byte of code before each directive.
	endings []byte
}

// blankInlineConditions blanks the directives of each #if that the grammar cannot
// place: one without #else that adds a base, an argument or a modifier, and one that
// gives a body several headers. All but the last header then lack a body, which is
// a small error that leaves the rest of the file whole.
func blankInlineConditions(source []byte) {
	var open []condition
	var closed condition
	last := byte(';')
	for line := range bytes.Lines(source) {
		code := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		directive, isDirective := bytes.CutPrefix(code, []byte("#"))
		if !isDirective {
			if code, _, _ = bytes.Cut(code, []byte("//")); len(code) > 0 && code[0] != '*' && !bytes.HasPrefix(code, []byte("/*")) {
				closed.settle(code)
				closed, last = condition{}, bytes.TrimSpace(code)[len(bytes.TrimSpace(code))-1]
			}
			continue
		}
		word := string(bytes.TrimSpace(directive))
		if strings.HasPrefix(word, "if") {
			open = append(open, condition{})
		} else if len(open) == 0 || !strings.HasPrefix(word, "el") && !strings.HasPrefix(word, "endif") {
			continue
		}
		top := &open[len(open)-1]
		top.directives, top.endings = append(top.directives, code), append(top.endings, last)
		if strings.HasPrefix(word, "endif") {
			closed.settle(nil)
			closed, open = *top, open[:len(open)-1]
		}
	}
}

// settle blanks the directives if they need it, given the line of code that follows them.
func (c condition) settle(next []byte) {
	if len(c.directives) == 0 {
		return
	}
	isWhole := func(ending byte) bool { return strings.IndexByte(";{}]", ending) >= 0 }
	addsPart := len(c.directives) == 2 && (!isWhole(c.endings[1]) || c.endings[1] != ']' && !isWhole(c.endings[0]) || c.endings[1] == '{')
	sharesBody := !isWhole(c.endings[1]) && (bytes.HasPrefix(next, []byte("{")) || bytes.HasPrefix(next, []byte("=>")))
	if addsPart || sharesBody {
		for _, directive := range c.directives {
			copy(directive, bytes.Repeat([]byte(" "), len(directive)))
		}
	}
}
