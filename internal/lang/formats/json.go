package formats

import (
	"iter"
	"slices"

	"tenon/internal/lazy"
)

var jsonLexer = lexer{lineComments: []string{"//"}, quotes: `"`, backslashes: true}

// prepareJSON blanks trailing commas, which many readers of JSON accept, and
// respells the "+" of an exponent, which all do. The grammar rejects both.
func prepareJSON(source []byte) []byte {
	prepared, copied := source, false
	respell := func(at uint32, c byte) {
		if !copied {
			prepared, copied = slices.Clone(source), true
		}
		prepared[at] = c
	}
	var last, earlier token
	for t := range jsonLexer.tokens(source) {
		switch c := source[t.Start]; {
		case (c == '}' || c == ']') && source[last.Start] == ',' && !slices.Contains([]byte("[{,"), source[earlier.Start]):
			respell(last.Start, ' ')
		case c == '+' && t.Start > 0 && source[t.Start-1]|0x20 == 'e':
			respell(t.Start, '-')
		}
		earlier, last = last, t
	}
	return prepared
}

// hasBareTags reports whether JSON holds a template's tags outside its strings.
func hasBareTags(source []byte) bool {
	for t := range jsonLexer.tokens(source) {
		if rest := source[t.Start:]; starts(rest, "{{") || starts(rest, "{%") || starts(rest, "<%") || starts(rest, "${") {
			return true
		}
	}
	return false
}

// remark matches the keys that stand in for comments, and are repeated on purpose.
var remark = lazy.Regexp(`(?i)^"(?:"|//|#|\W*_*comment)`)

// repeatedKeys yields each key that its object already has. Readers keep only one of the two.
func repeatedKeys(source []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if hasBareTags(source) {
			return
		}
		var objects []map[string]bool
		var last token
		for t := range jsonLexer.tokens(source) {
			switch c, key := source[t.Start], source[last.Start:last.End]; {
			case c == '{':
				objects = append(objects, map[string]bool{})
			case len(objects) == 0:
			case c == '}':
				objects = objects[:len(objects)-1]
			case c == ':':
				keys := objects[len(objects)-1]
				if keys[string(key)] && !remark().Match(key) && !yield(int(last.Start), "a key that its object already has") {
					return
				}
				keys[string(key)] = true
			}
			last = t
		}
	}
}
