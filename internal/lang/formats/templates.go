package formats

import (
	"bytes"
	"iter"
	"slices"
)

// maxTagLength bounds the search for the end of a tag.
const maxTagLength = 2 << 10

// tags yields the start and end of each tag of a Go, Jinja, Liquid or ERB template.
func tags(source []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := 0; at+1 < len(source); at++ {
			closer := tagCloser(source[at:])
			if closer == "" {
				continue
			}
			inner := source[at+2 : min(len(source), at+maxTagLength)]
			// Only a tag that opens its line is taken to span several: "{{" may be mere text.
			if !opensLine(source, at) && !starts(inner, "-") {
				inner = inner[:lineLength(inner)]
			}
			if length := bytes.Index(inner, []byte(closer)); length >= 0 {
				if !yield(at, at+length+4) {
					return
				}
				at += length + 3
			}
		}
	}
}

func tagCloser(rest []byte) string {
	switch string(rest[:2]) {
	case "{{":
		return "}}"
	case "{%":
		return "%}"
	case "{#":
		return "#}"
	case "<%":
		return "%>"
	}
	return ""
}

func opensLine(source []byte, at int) bool {
	before := bytes.TrimRight(source[:at], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// standsAlone reports whether only comments and other tags share the lines of a tag.
func standsAlone(source []byte, start, end int) bool {
	if !opensLine(source, start) {
		return false
	}
	rest := source[end:min(len(source), end+maxTagLength)]
	rest, done := rest[:lineLength(rest)], 0
	for from, to := range tags(rest) {
		if len(bytes.TrimSpace(rest[done:from])) > 0 {
			break
		}
		done = to
	}
	rest = bytes.TrimSpace(rest[done:])
	return len(rest) == 0 || rest[0] == '#'
}

// hasTags reports whether source is a template of any kind.
func hasTags(source []byte) bool {
	for range tags(source) {
		return true
	}
	return bytes.Contains(source, []byte("<?php"))
}

// hasTagLines reports whether tags decide which lines a file has, so that it need not be well formed as it stands.
func hasTagLines(source []byte) bool {
	for start := range tags(source) {
		if opensLine(source, start) {
			return true
		}
	}
	return false
}

// maskTemplateTags blanks the tags that have their lines to themselves, and makes a word of each other one.
func maskTemplateTags(source []byte) []byte {
	if !hasTags(source) {
		return source
	}
	masked := slices.Clone(source)
	for start, end := range tags(source) {
		filler := byte('x')
		if standsAlone(masked, start, end) {
			filler = ' '
		} else if crossesQuote(source[start:end]) {
			continue
		}
		for i := start; i < end; i++ {
			if masked[i] == '\n' || masked[i] == '\r' {
				filler = ' '
			} else {
				masked[i] = filler
			}
		}
	}
	return masked
}

// spellTagsAsWords makes words of all tags, which suits a format in which text may stand anywhere.
func spellTagsAsWords(source []byte) []byte {
	if !hasTags(source) {
		return source
	}
	masked := slices.Clone(source)
	for start, end := range tags(source) {
		copy(masked[start:end], bytes.Repeat([]byte("x"), end-start))
	}
	return masked
}

// crossesQuote reports whether a would-be tag leaves a string, as in ["{{", "}"] or {a: {b: "{{"}}.
func crossesQuote(tag []byte) bool {
	return bytes.Count(tag, []byte(`"`))%2 == 1 || bytes.Count(tag, []byte("'"))%2 == 1
}
