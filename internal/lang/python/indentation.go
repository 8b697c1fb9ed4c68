package python

import (
	"bytes"
	"iter"
)

// indent measures a line's indentation with tabs as eight columns and as one.
// Python demands that both measures order the lines alike.
type indent struct{ wide, narrow int }

// indentationFlaws yields what Python would report as an IndentationError. The
// grammar accepts all of these.
func indentationFlaws(source []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		levels := []indent{{}}
		header := -1 // the start of the line above, if that opens a block
		for at := 0; at < len(source); {
			start, depth := measureIndent(source, at)
			var last byte
			if at, last = skipLogicalLine(source, start); last == 0 {
				continue
			}
			place, problem := start, ""
			deeper := depth.wide > levels[len(levels)-1].wide
			for depth.wide < levels[len(levels)-1].wide {
				levels = levels[:len(levels)-1]
			}
			switch level := levels[len(levels)-1]; {
			case header >= 0 && !deeper:
				place, problem = header, "expected an indented block"
			case header < 0 && deeper:
				problem = "unexpected indent"
			case !deeper && depth.wide != level.wide:
				problem = "the indentation matches no outer level"
			case deeper && depth.narrow <= level.narrow || !deeper && depth.narrow != level.narrow:
				problem = "inconsistent tabs and spaces"
			}
			if depth.wide > levels[len(levels)-1].wide {
				levels = append(levels, depth)
			}
			if problem != "" && !yield(place, problem) {
				return
			}
			if header = -1; last == ':' {
				header = start
			}
		}
		if header >= 0 {
			yield(header, "expected an indented block")
		}
	}
}

func measureIndent(source []byte, at int) (end int, depth indent) {
	for ; at < len(source); at++ {
		switch source[at] {
		case ' ':
			depth = indent{depth.wide + 1, depth.narrow + 1}
		case '\t':
			depth = indent{depth.wide + 8 - depth.wide%8, depth.narrow + 1}
		case '\f':
			depth = indent{}
		default:
			return at, depth
		}
	}
	return at, depth
}

// skipLogicalLine returns where the next line starts, and the last byte of this
// one's code: zero if it is blank or a comment.
func skipLogicalLine(source []byte, at int) (next int, last byte) {
	for brackets := 0; at < len(source); at++ {
		switch c := source[at]; c {
		case '\n':
			if brackets == 0 {
				return at + 1, last
			}
		case ' ', '\t', '\r', '\f':
		case '#':
			for at+1 < len(source) && source[at+1] != '\n' {
				at++
			}
		case '\\':
			at = skipEscaped(source, at)
		case '"', '\'':
			at, last = skipString(source, at)-1, c
		case '(', '[', '{':
			brackets, last = brackets+1, c
		case ')', ']', '}':
			brackets, last = max(0, brackets-1), c
		default:
			last = c
		}
	}
	return len(source), last
}

// skipEscaped returns the last byte of what the backslash at an offset escapes.
func skipEscaped(source []byte, at int) int {
	if bytes.HasPrefix(source[at+1:], []byte("\r\n")) {
		return at + 2
	}
	return at + 1
}

// skipString returns the end of the string that opens at an offset. The fields of
// a formatted string hold code, with strings and line ends of their own.
func skipString(source []byte, at int) int {
	quote := openingQuote(source, at)
	prefix := source[max(0, at-3):at]
	prefix = bytes.ToLower(prefix[len(bytes.TrimRight(prefix, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")):])
	formatted := bytes.ContainsAny(prefix, "ft") && len(bytes.Trim(prefix, "rft")) == 0
	fields := 0
	for at += len(quote); at < len(source); at++ {
		switch c := source[at]; {
		case c == '\\' && (!formatted || !bytes.HasPrefix(source[at+1:], []byte("{"))):
			at = skipEscaped(source, at)
		case fields == 0 && bytes.HasPrefix(source[at:], quote):
			return at + len(quote)
		case fields == 0 && c == '\n' && len(quote) == 1:
			return at
		case !formatted:
		case fields == 0 && bytes.HasPrefix(source[at:], []byte("{{")):
			at++
		case c == '{':
			fields++
		case c == '}':
			fields = max(0, fields-1)
		case fields > 0 && (c == '"' || c == '\''):
			at = closingQuoteOnLine(source, at)
		}
	}
	return len(source)
}

// closingQuoteOnLine returns the offset of the next quote like the one at an offset, or that offset if its line has none.
func closingQuoteOnLine(source []byte, at int) int {
	if length := bytes.IndexAny(source[at+1:], string(source[at])+"\n"); length >= 0 && source[at+1+length] == source[at] {
		return at + 1 + length
	}
	return at
}
