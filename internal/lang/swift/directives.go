package swift

import (
	"bytes"
	"iter"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// directives yields each line of conditional compilation, and its first word.
func directives(source []byte) iter.Seq2[facts.Span, string] {
	return func(yield func(facts.Span, string) bool) {
		at, inString := 0, false
		for line := range bytes.Lines(source) {
			code := bytes.TrimLeft(line, " \t")
			start := at + len(line) - len(code)
			at += len(line)
			if bytes.Count(line, []byte(`"""`))%2 == 1 && !bytes.HasPrefix(code, []byte("//")) {
				inString = !inString
			}
			if inString || !bytes.HasPrefix(code, []byte("#")) {
				continue
			}
			word := string(code[:len(code)-len(bytes.TrimLeft(code[1:], "abcdefghijklmnopqrstuvwxyz"))])
			code, _, _ = bytes.Cut(bytes.TrimSpace(code), []byte("/"))
			if lang.Among(word, "#if #elseif #else #endif #warning #error") && !yield(facts.Span{Start: uint32(start), End: uint32(start + len(code))}, word) {
				return
			}
		}
	}
}

// blankDirectives leaves the code of every branch. The grammar takes a directive
// for an expression, and so rejects one among members, cases or chained calls.
func blankDirectives(source []byte) []byte {
	var blanked []byte
	for line, word := range directives(source) {
		if blanked == nil {
			blanked = slices.Clone(source)
		}
		if word == "#warning" || word == "#error" { // its message may hold a slash
			text, _, _ := bytes.Cut(source[line.Start:], []byte("\n"))
			line.End = line.Start + uint32(len(text))
		}
		copy(blanked[line.Start:], bytes.Repeat([]byte(" "), int(line.End-line.Start)))
	}
	if blanked == nil {
		return source
	}
	return blanked
}

// branches returns the code between each directive that opens a branch and the one that ends it.
func branches(source []byte) (spans []facts.Span) {
	var open []uint32
	for line, word := range directives(source) {
		if last := len(open) - 1; last >= 0 && lang.Among(word, "#elseif #else #endif") {
			spans, open = append(spans, facts.Span{Start: open[last], End: line.Start}), open[:last]
		}
		if lang.Among(word, "#if #elseif #else") {
			open = append(open, line.End)
		}
	}
	return spans
}

// unpairedDirectives yields what blanking hides from the grammar.
func unpairedDirectives(source []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var open []int
		for line, word := range directives(source) {
			switch {
			case word == "#if":
				open = append(open, int(line.Start))
			case len(open) == 0 && lang.Among(word, "#elseif #else #endif"):
				if !yield(int(line.Start), word+" without #if") {
					return
				}
			case word == "#endif":
				open = open[:len(open)-1]
			}
		}
		if len(open) > 0 {
			yield(open[0], "#if without #endif")
		}
	}
}
