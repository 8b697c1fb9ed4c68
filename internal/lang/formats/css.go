package formats

import (
	"bytes"
	"iter"
	"slices"

	"tenon/internal/lang"
	"tenon/internal/lang/outline"
	"tenon/internal/lazy"
)

var cssLexer = lexer{quotes: `"'`, backslashes: true, special: bareURL}

// bareURL measures a url(…) without quotes, which may hold what looks like a comment.
func bareURL(rest []byte) int {
	inner, isURL := bytes.CutPrefix(rest, []byte("url("))
	if !isURL {
		return 0
	}
	if end := bytes.IndexAny(inner, "()\"'\n"); end >= 0 && inner[end] == ')' {
		return len("url()") + end
	}
	return 0
}

// prepareCSS makes a word of each such URL, as the grammar rejects most of them.
func prepareCSS(source []byte) []byte {
	if !bytes.Contains(source, []byte("url(")) {
		return source
	}
	prepared := slices.Clone(source)
	for t := range cssLexer.tokens(source) {
		if length := bareURL(source[t.Start:t.End]); length > 0 {
			copy(prepared[int(t.Start)+len("url("):], bytes.Repeat([]byte("x"), length-len("url()")))
		}
	}
	return prepared
}

var cssLists = lang.Lists{Kinds: "block", Separator: ';', Tokens: cssLexer.spans}

// findCustomValues makes the value of a custom property its body.
func findCustomValues(source []byte, symbols []outline.Symbol) {
	for i := range symbols {
		s := &symbols[i]
		if colon := s.Node.ChildOfKind(":"); s.Node.Kind() == "declaration" && colon.Exists() && colon.End() < s.Own.End {
			end := s.Own.End
			if source[end-1] == ';' {
				end--
			}
			if value := trimmed(source, colon.End(), end); !value.Empty() {
				s.Body = value
			}
		}
	}
}

// cssFlaws yields the first bracket without its partner, or else each missing semicolon.
func cssFlaws(source []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if at, problem := cssLexer.firstUnbalanced(source); problem != "" {
			yield(at, problem)
		} else if !hasTagLines(source) {
			unpartedDeclarations(source, yield)
		}
	}
}

var (
	// laterProperty matches the end of a value that has run on into the name of another property.
	laterProperty = lazy.Regexp(`\S\s+([A-Za-z-][\w-]*)$`)
	// freeValue matches a property whose value may hold colons.
	freeValue = lazy.Regexp(`^(?:@|-*(?:ms-)?filter\b)`)
)

// unpartedDeclarations yields each declaration that the one before it takes for more of its value, so that both are lost.
func unpartedDeclarations(source []byte, yield func(int, string) bool) {
	start, colon, second, depth := -1, -1, -1, 0
	for t := range cssLexer.tokens(source) {
		at := int(t.Start)
		if start < 0 {
			start = at
		}
		switch c := source[at]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth > 0:
		case c == ':':
			if colon >= 0 && second < 0 {
				second = secondProperty(source, start, colon, at)
			}
			colon = at
		case c == '{' || c == ';' || c == '}':
			if c != '{' && second >= 0 && !yield(second, "a declaration with no ; before it") {
				return
			}
			start, colon, second = -1, -1, -1
		}
	}
}

// secondProperty returns where a property's name stands between two colons of the declaration at start, or -1.
func secondProperty(source []byte, start, colon, next int) int {
	name := laterProperty().FindSubmatchIndex(source[colon+1 : next])
	if name == nil || freeValue().Match(source[start:colon]) {
		return -1
	}
	from := colon + 1 + name[2]
	if starts(source[start:], "--") && !starts(source[from:], "--") && !opensLine(source, from) {
		return -1 // a custom property may hold anything
	}
	return from
}
