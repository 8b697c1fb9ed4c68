package lua

import (
	"bytes"
	"slices"
)

// prepare disguises "--[" inside quoted strings. The grammar takes it for the start of a
// comment, and can then pass over the code up to the next "]]" without an error.
func prepare(source []byte) []byte {
	if !bytes.Contains(source, []byte("--[")) {
		return source
	}
	source = slices.Clone(source)
	for rest := source; len(rest) > 0; {
		switch code, isComment := bytes.CutPrefix(rest, []byte("--")); {
		case longBracket(code) > 0:
			rest = code[longBracket(code):]
		case isComment:
			_, rest, _ = bytes.Cut(code, []byte("\n"))
		case rest[0] == '"' || rest[0] == '\'':
			text := rest[:quotedLength(rest)]
			copy(text, bytes.ReplaceAll(text, []byte("--["), []byte("-_[")))
			rest = rest[len(text):]
		default:
			rest = rest[1:]
		}
	}
	return source
}

// longBracket returns the length of the "[==[ … ]==]" that code starts with, or 0.
func longBracket(code []byte) int {
	if len(code) == 0 || code[0] != '[' {
		return 0
	}
	level := code[1 : len(code)-len(bytes.TrimLeft(code[1:], "="))]
	text, isLong := bytes.CutPrefix(code[1+len(level):], []byte("["))
	if !isLong {
		return 0
	}
	_, after, _ := bytes.Cut(text, slices.Concat([]byte("]"), level, []byte("]")))
	return len(code) - len(after)
}

// quotedLength returns that of the string which code starts with.
func quotedLength(code []byte) int {
	for i := 1; i < len(code); i++ {
		switch code[i] {
		case '\\':
			i++
		case code[0]:
			return i + 1
		}
	}
	return len(code)
}
