package scala

import (
	"bytes"
	"slices"

	"tenon/internal/lazy"
)

var (
	classHeader = lazy.Regexp(`^\s*(?:\) *)?(?:extends|with)\s|^[^="/*]*\b(?:class|trait|object)\s`)
	startsBody  = lazy.Regexp(`^\s*=\s`)
)

// joinBodies joins to its header a body that starts on the next line. The grammar rejects an "="
// there, and can take the "{" of a class for a block beside it, without any error.
func joinBodies(source []byte) []byte {
	joined, isCopy := source, false
	var previous []byte
	at := 0
	for line := range bytes.Lines(source) {
		code := bytes.TrimLeft(line, " \t")
		if bytes.HasPrefix(code, []byte("{")) && classHeader().Match(previous) || bytes.HasPrefix(code, []byte("=")) && startsBody().Match(line) {
			if end := openEnd(previous); end > 0 {
				if !isCopy {
					joined, isCopy = slices.Clone(source), true
				}
				copy(joined[at-len(previous)+end:at], bytes.Repeat([]byte(" "), len(previous)))
			}
		}
		previous, at = line, at+len(line)
	}
	return joined
}

// openEnd returns where the code of a line ends, or 0 if it has none or cannot be continued.
func openEnd(line []byte) int {
	code, comment, _ := bytes.Cut(line, []byte("//"))
	if code = bytes.TrimRight(code, " \t\r\n"); len(code) == 0 || bytes.ContainsAny(code[len(code)-1:], "{};") ||
		bytes.ContainsAny(comment, `"`) || bytes.Contains(comment, []byte("*/")) {
		return 0
	}
	return len(code)
}
