package tools

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Writer builds the text format of a reply.
type Writer struct {
	out    []byte
	groups []string
}

// Line writes one line, indented under the current group. Control characters
// are escaped, so a name from a repository cannot pose as a line of the reply.
func (w *Writer) Line(format string, args ...any) {
	w.line(len(w.groups), fmt.Sprintf(format, args...))
}

func (w *Writer) line(depth int, s string) {
	w.out = append(w.out, strings.Repeat("  ", depth)...)
	for _, r := range s {
		if r != '\t' && unicode.IsControl(r) {
			w.out = append(w.out, strings.Trim(strconv.QuoteRune(r), "'")...)
		} else {
			w.out = utf8.AppendRune(w.out, r)
		}
	}
	w.out = append(w.out, '\n')
}

// Group puts the lines that follow under nested headings, such as a file and a
// symbol. A heading is written only when it differs from the one in force on
// this page. Empty headings are left out; with none, the group ends.
func (w *Writer) Group(headings ...string) {
	headings = slices.DeleteFunc(slices.Clone(headings), func(h string) bool { return h == "" })
	same := 0
	for same < min(len(headings), len(w.groups)) && headings[same] == w.groups[same] {
		same++
	}
	for depth := same; depth < len(headings); depth++ {
		w.line(depth, headings[depth])
	}
	w.groups = headings
}

// Verbatim writes source or output unchanged, and ends its last line.
func (w *Writer) Verbatim(content string) {
	w.out = append(w.out, content...)
	if content != "" && !strings.HasSuffix(content, "\n") {
		w.out = append(w.out, '\n')
	}
}

// Clip shortens s to about limit bytes and marks the cut. Mask s first: half a
// secret is no longer recognised.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:runeStart(s, limit)] + "…"
}

// Count is n with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

func runeStart(s string, i int) int {
	for back := range min(utf8.UTFMax, i+1) {
		if utf8.RuneStart(s[i-back]) {
			return i - back
		}
	}
	return i
}

// longestPart is the most bytes of one line that a page must take at once.
const longestPart = 1000

// cutPoints returns the offsets at which content may be divided, with 0 and its
// length: after each line, and inside very long lines.
func cutPoints(content string) []int {
	cuts := []int{0}
	for at := 0; ; {
		window := content[at:min(at+longestPart, len(content))]
		if end := strings.IndexByte(window, '\n'); end >= 0 {
			at += end + 1
		} else if at += len(window); at < len(content) {
			at = runeStart(content, at)
		}
		cuts = append(cuts, at)
		if at == len(content) {
			return cuts
		}
	}
}
