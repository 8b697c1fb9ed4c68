package rust

import (
	"bytes"
	"regexp"
	"slices"

	"tenon/internal/lazy"
)

// respelling changes a word that the grammar rejects where it stands.
type respelling struct {
	// anchor is sought first; pattern must match the text around it, with the word
	// to overwrite as the group that matches.
	anchor  string
	pattern func() *regexp.Regexp
	with    string
}

var respellings = []respelling{
	{"str!", lazy.Regexp(`[^\w\\](s)tr! ?[\[({]`), "X"},
	{"&raw", lazy.Regexp(`&(r)aw\s*[^\w\s]`), "X"}, // a variable, not a raw borrow
	{"unsafe extern", lazy.Regexp(`\b(unsafe) extern (?:"[\w-]+" )?\{`), "      "},
	{"safe fn", safetyAfterPub, "      "}, {"safe static", safetyAfterPub, "      "},
	{"safe fn", bareSafety, "pub   "}, {"safe static", bareSafety, "pub   "},
}

var (
	safetyAfterPub = lazy.Regexp(`(?:pub|\)) (safe|unsafe) static|(?:pub|\)) (safe) fn`)
	bareSafety     = lazy.Regexp(`\n[ \t]*(safe|unsafe) static|\n[ \t]*(safe) fn`)
)

// respellingReach is how far around its anchor a pattern looks.
const respellingReach = 32

// prepare respells the valid code that the grammar rejects: the macro "str!", a
// reference to a variable called "raw", and the safety words of extern blocks.
func prepare(source []byte) []byte {
	prepared := source
	for _, r := range respellings {
		for at := 0; ; at++ {
			next := bytes.Index(source[at:], []byte(r.anchor))
			if at += next; next < 0 {
				break
			}
			start := max(0, at-respellingReach)
			for _, match := range r.pattern().FindAllSubmatchIndex(source[start:min(len(source), at+respellingReach)], -1) {
				if &prepared[0] == &source[0] {
					prepared = slices.Clone(source)
				}
				word := match[2:]
				if word[0] < 0 {
					word = word[2:]
				}
				copy(prepared[start+word[0]:start+word[1]], r.with)
			}
		}
	}
	return prepared
}
