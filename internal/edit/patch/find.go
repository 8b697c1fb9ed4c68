// Package patch finds the text that an edit names, explains why it is not there,
// and reads diffs. It matches exactly but for line ends, and never guesses.
package patch

import (
	"bytes"
	"sort"
	"strings"

	"tenon/internal/text"
)

// Span is the range Text[Start:End] of a document.
type Span struct{ Start, End int }

// Find returns where old occurs within a range, in order and with overlapping
// occurrences, up to limit. "\n" and "\r\n" match each other.
func Find(doc *text.Document, within Span, old string, limit int) []Span {
	flat := flatten(doc.Text[within.Start:within.End])
	needle := []byte(withLF(old))
	var found []Span
	for at := 0; len(found) < limit && len(needle) > 0; at++ {
		i := bytes.Index(flat.text[at:], needle)
		if i < 0 {
			break
		}
		at += i
		found = append(found, Span{within.Start + flat.original(at), within.Start + flat.original(at+len(needle))})
	}
	return found
}

func withLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// flattened is text whose line ends are all "\n".
type flattened struct {
	text []byte
	// dropped holds the offset in text of each "\n" that lost its "\r".
	dropped []int
}

func flatten(source []byte) flattened {
	if !bytes.Contains(source, []byte("\r\n")) {
		return flattened{text: source}
	}
	flat := flattened{text: make([]byte, 0, len(source))}
	for {
		before, after, found := bytes.Cut(source, []byte("\r\n"))
		flat.text = append(flat.text, before...)
		if !found {
			return flat
		}
		flat.dropped = append(flat.dropped, len(flat.text))
		flat.text, source = append(flat.text, '\n'), after
	}
}

// original maps an offset back, never into the middle of a "\r\n".
func (f flattened) original(offset int) int { return offset + sort.SearchInts(f.dropped, offset) }
