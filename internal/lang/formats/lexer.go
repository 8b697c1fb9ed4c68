package formats

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"tenon/internal/facts"
)

// lexer knows as much of a format as it takes to find the brackets and commas
// outside its strings and comments. Every format here has /* comments */.
type lexer struct {
	lineComments []string
	quotes       string
	// backslashes reports that one escapes the byte after it.
	backslashes bool
	// special, if set, measures a token of the format's own at the start of rest, or returns 0.
	special func(rest []byte) int
}

// token is a string, a word or one byte of punctuation.
type token struct {
	facts.Span
	// unclosed marks a string or a comment that runs to the end of the file.
	unclosed bool
}

// tokens yields all but white space and closed comments.
func (l lexer) tokens(source []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		for at := 0; at < len(source); {
			if skipped := l.blank(source[at:]); skipped > 0 {
				at += skipped
				continue
			}
			length, closed := l.measure(source[at:])
			if !yield(token{facts.Span{Start: uint32(at), End: uint32(at + length)}, !closed}) {
				return
			}
			at += length
		}
	}
}

func (l lexer) spans(source []byte) (spans []facts.Span) {
	for t := range l.tokens(source) {
		spans = append(spans, t.Span)
	}
	return spans
}

func starts(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// lineLength measures the first line of text, with its end.
func lineLength(text []byte) int {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	return len(text)
}

// blank measures the white space or the closed comment at the start of rest.
func (l lexer) blank(rest []byte) int {
	switch {
	case rest[0] <= ' ':
		return 1
	case slices.ContainsFunc(l.lineComments, func(opener string) bool { return starts(rest, opener) }):
		return lineLength(rest)
	case starts(rest, "/*"):
		if end := bytes.Index(rest[2:], []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func (l lexer) measure(rest []byte) (length int, closed bool) {
	if l.special != nil {
		if length = l.special(rest); length > 0 {
			return length, true
		}
	}
	switch {
	case starts(rest, "/*"):
		return len(rest), false
	case strings.IndexByte(l.quotes, rest[0]) >= 0:
		return l.quoted(rest)
	case l.backslashes && rest[0] == '\\':
		return min(2, len(rest)), true
	}
	return max(1, wordLength(rest)), true
}

func (l lexer) quoted(rest []byte) (length int, closed bool) {
	for i := 1; i < len(rest); i++ {
		if rest[i] == rest[0] {
			return i + 1, true
		}
		if l.backslashes && rest[i] == '\\' {
			i++
		}
	}
	return len(rest), false
}

func wordLength(text []byte) int {
	for i, c := range text {
		if c != '_' && c < 0x80 && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}

// firstUnbalanced finds the first quote, comment or bracket that has no partner.
func (l lexer) firstUnbalanced(source []byte) (at int, problem string) {
	const openers, closers = "([{", ")]}"
	var open []int
	for t := range l.tokens(source) {
		at, c := int(t.Start), source[t.Start]
		switch closing := strings.IndexByte(closers, c); {
		case t.unclosed:
			return at, "a quote or comment that is never closed"
		case t.End > t.Start+1:
		case strings.IndexByte(openers, c) >= 0:
			open = append(open, at)
		case closing >= 0 && (len(open) == 0 || source[open[len(open)-1]] != openers[closing]):
			return at, "a " + string(c) + " that closes nothing"
		case closing >= 0:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return open[0], "a " + string(source[open[0]]) + " that is never closed"
	}
	return 0, ""
}
