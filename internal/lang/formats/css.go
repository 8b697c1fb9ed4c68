package formats

import (
	"bytes"
	"slices"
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
