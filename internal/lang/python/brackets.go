package python

import (
	"bytes"
	"slices"
)

// spoilUnclosedBrackets turns each bracket that is still open where a definition
// starts into a stray character. The file keeps a syntax error there, but the
// parser no longer reads all that follows as part of that expression.
func spoilUnclosedBrackets(source []byte) []byte {
	var open, unclosed []int
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '#':
			for i+1 < len(source) && source[i+1] != '\n' {
				i++
			}
		case '"', '\'':
			if i = stringEnd(source, i, 0) - 1; i < 0 {
				return source // brackets cannot be told from text any more
			}
		case '(', '[', '{':
			open = append(open, i)
		case ')', ']', '}':
			open = open[:max(0, len(open)-1)]
		case '\n':
			if len(open) > 0 && startsDefinition(source[i+1:]) {
				open, unclosed = nil, append(unclosed, open...)
			}
		}
	}
	if len(unclosed) > 0 {
		source = slices.Clone(source)
	}
	for _, at := range unclosed {
		source[at] = '?'
	}
	return source
}

func startsDefinition(line []byte) bool {
	line = bytes.TrimPrefix(bytes.TrimLeft(line, " \t"), []byte("async "))
	return bytes.HasPrefix(line, []byte("def ")) || bytes.HasPrefix(line, []byte("class "))
}

const maxStringNesting = 16

// stringEnd returns the offset past the string whose first quote is at start,
// or 0 if it does not end.
func stringEnd(source []byte, start, nesting int) int {
	quote := openingQuote(source, start)
	interpolates := isInterpolating(source[:start]) && nesting < maxStringNesting
	for i := start + len(quote); i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i = lastEscaped(source, i)
		case c == '{' && interpolates && bytes.HasPrefix(source[i:], []byte("{{")):
			i++
		case c == '{' && interpolates:
			if i = fieldEnd(source, i, nesting) - 1; i < 0 {
				return 0
			}
		case c == quote[0] && bytes.HasPrefix(source[i:], quote):
			return i + len(quote)
		case c == '\n' && len(quote) == 1:
			return 0
		}
	}
	return 0
}

// fieldEnd returns the offset past the replacement field that opens at start, or 0 if it does not end.
func fieldEnd(source []byte, start, nesting int) int {
	braces := 0
	for i := start; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i = lastEscaped(source, i)
		case c == '{':
			braces++
		case c == '}':
			if braces--; braces == 0 {
				return i + 1
			}
		case (c == '"' || c == '\'') && source[i-1] != ':': // after a colon it may be a fill character
			if i = stringEnd(source, i, nesting+1) - 1; i < 0 {
				return 0
			}
		}
	}
	return 0
}

// lastEscaped returns the last offset that the backslash at i takes with it. It takes no brace.
func lastEscaped(source []byte, i int) int {
	switch {
	case i+1 == len(source) || source[i+1] == '{' || source[i+1] == '}':
		return i
	case bytes.HasPrefix(source[i+1:], []byte("\r\n")):
		return i + 2
	}
	return i + 1
}

// openingQuote returns the one or three quotes that start at an offset.
func openingQuote(source []byte, at int) []byte {
	if at+2 < len(source) && source[at+1] == source[at] && source[at+2] == source[at] {
		return source[at : at+3]
	}
	return source[at : at+1]
}

// isInterpolating reports whether text ends with the prefix of an f- or t-string.
func isInterpolating(text []byte) bool {
	start := len(text)
	for start > 0 && len(text)-start < 3 && 'a' <= text[start-1]|0x20 && text[start-1]|0x20 <= 'z' {
		start--
	}
	prefix := bytes.Trim(text[start:], "rR")
	return len(prefix) == 1 && (prefix[0]|0x20 == 'f' || prefix[0]|0x20 == 't')
}
