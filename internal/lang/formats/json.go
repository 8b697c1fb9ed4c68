package formats

import "slices"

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
