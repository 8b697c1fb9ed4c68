package csharp

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/lang"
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
	// hasCode reports that a branch holds more than modifiers.
	hasCode bool
	// unpaired holds, for each branch, the braces that have no partner in it.
	unpaired [][]*byte
}

// blankInlineConditions blanks the directives of each #if that the grammar cannot
// place: one without #else that adds a base, an argument or a modifier, one that chooses
// between modifiers or opens a block, and one that gives a body several headers.
// All but the last header then lack a body, a small error that leaves the rest of the file whole.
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
				markCode(open, code)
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
		top.unpaired = append(top.unpaired, nil)
		if strings.HasPrefix(word, "endif") {
			closed.settle(nil)
			closed, open = *top, open[:len(open)-1]
		}
	}
}

// markCode notes a line of code in the conditions around it.
func markCode(open []condition, code []byte) {
	if len(open) > 0 {
		branches := open[len(open)-1].unpaired
		branches[len(branches)-1] = pairBraces(branches[len(branches)-1], code)
	}
	for i := range open {
		open[i].hasCode = open[i].hasCode || slices.ContainsFunc(strings.Fields(string(code)), func(word string) bool {
			return !lang.Among(word, "public protected internal private static sealed readonly unsafe virtual override new")
		})
	}
}

// pairBraces adds those of a line to the ones that have no partner. One with quotes is passed over.
func pairBraces(unpaired []*byte, line []byte) []*byte {
	if bytes.ContainsAny(line, `"'`) {
		line = line[bytes.LastIndexAny(line, `"'`):]
	}
	for i, c := range line {
		if last := len(unpaired) - 1; c == '}' && last >= 0 && *unpaired[last] == '{' {
			unpaired = unpaired[:last]
		} else if c == '{' || c == '}' {
			unpaired = append(unpaired, &line[i])
		}
	}
	return unpaired
}

// shareBraces reports whether all branches open or close the same blocks. It then leaves the
// braces of the last, and puts in place of the others a small error, since their scopes are lost.
func (c condition) shareBraces() bool {
	branches := c.unpaired[:len(c.unpaired)-1] // none follows #endif
	isUnlike := func(branch []*byte) bool {
		return !slices.EqualFunc(branch, branches[0], func(a, b *byte) bool { return *a == *b })
	}
	if len(branches) < 2 || len(branches[0]) == 0 || slices.ContainsFunc(branches, isUnlike) {
		return false
	}
	for _, brace := range slices.Concat(branches[:len(branches)-1]...) {
		*brace = '`'
	}
	return true
}

// settle blanks the directives if they need it, given the line of code that follows them.
func (c condition) settle(next []byte) {
	if len(c.directives) == 0 {
		return
	}
	isWhole := func(ending byte) bool { return strings.IndexByte(";{}]", ending) >= 0 }
	addsPart := len(c.directives) == 2 && (!isWhole(c.endings[1]) || c.endings[1] != ']' && !isWhole(c.endings[0]) || c.endings[1] == '{')
	sharesBody := !isWhole(c.endings[1]) && (bytes.HasPrefix(next, []byte("{")) || bytes.HasPrefix(next, []byte("=>")))
	if c.shareBraces() || addsPart || sharesBody || !c.hasCode {
		for _, directive := range c.directives {
			copy(directive, bytes.Repeat([]byte(" "), len(directive)))
		}
	}
}
