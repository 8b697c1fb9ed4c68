package bash

import (
	"iter"

	"tenon/internal/lazy"
)

const onlyComments = `(?:[ \t]+#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*`

var emptyBlock = lazy.Regexp(`(?m)^[^#\n]*?(?:` +
	`(?:^|;)[ \t]*(?:then|else)(?:` + onlyComments + `|[ \t]+)(fi|else|elif)\b|` +
	`(?:^|;)[ \t]*do(?:` + onlyComments + `|[ \t]+)(done)\b|` +
	`^[ \t]*[\w:.-]+[ \t]*\(\)\s*\{` + onlyComments + `(\}))`)

// emptyBlocks yields the end of each block without a command, which the grammar
// lets pass and a shell does not.
func emptyBlocks(source []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, match := range emptyBlock().FindAllSubmatchIndex(source, -1) {
			if !yield(max(match[2], match[4], match[6]), "expected a command") {
				return
			}
		}
	}
}
