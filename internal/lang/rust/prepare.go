package rust

import (
	"bytes"
	"slices"
)

// prepare respells the macros that are named like a primitive type, as in
// "str![…]", which the grammar rejects.
func prepare(source []byte) []byte {
	prepared := source
	for at := 0; ; at++ {
		next := bytes.IndexByte(source[at:], '!')
		if at += next; next < 0 || at+1 == len(source) {
			return prepared
		}
		start := at
		for start > 0 && isWordByte(source[start-1]) {
			start--
		}
		isEscape := start > 0 && source[start-1] == '\\'
		if after := source[at+1]; (after == '(' || after == '[' || after == '{') && primitives[string(source[start:at])] && !isEscape {
			if &prepared[0] == &source[0] {
				prepared = slices.Clone(source)
			}
			prepared[start] = 'X'
		}
	}
}
