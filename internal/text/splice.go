package text

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/failure"
)

// Splice replaces Text[Start:End] of a document with Text.
type Splice struct {
	Start, End int
	Text       string
}

// Apply returns the document with the splices made. They refer to d, in any
// order; insertions at one offset keep theirs, and overlaps are refused.
//
// New text takes the file's encoding and the line end in use where it lands.
// Bytes outside the splices are copied, and so is whatever a splice repeats at
// its start and end, which keeps odd line ends and stray bytes there too.
func (d *Document) Apply(splices []Splice) (*Document, error) {
	if d.IsBinary() {
		return nil, failure.New(failure.Unsupported, "the file is binary")
	}
	splices = slices.Clone(splices)
	slices.SortStableFunc(splices, func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	raw := make([]byte, 0, len(d.Raw)+256)
	copied, previousEnd := 0, 0
	for _, s := range splices {
		switch {
		case s.End < s.Start || !d.isBoundary(s.Start) || !d.isBoundary(s.End):
			return nil, failure.New(failure.InvalidInput, "bytes %d to %d are not a range of characters", s.Start, s.End)
		case s.Start < previousEnd:
			return nil, failure.New(failure.InvalidInput, "two edits overlap at line %d", d.Line(s.Start))
		case !utf8.ValidString(s.Text):
			return nil, failure.New(failure.InvalidInput, "the new text is not valid UTF-8")
		}
		previousEnd = s.End
		s = d.narrow(s)
		raw = append(raw, d.Raw[copied:d.DiskOffset(s.Start)]...)
		for _, r := range s.Text {
			var fits bool
			if raw, fits = d.Encoding.appendRune(raw, r); !fits {
				return nil, failure.New(failure.InvalidInput,
					"the file is %s, which cannot hold %q (%U); write it as an escape sequence", d.Encoding, r, r).
					With("encoding", string(d.Encoding))
			}
		}
		copied = d.DiskOffset(s.End)
	}
	raw = append(raw, d.Raw[copied:]...)
	return Decode(raw), nil
}

func (d *Document) isBoundary(offset int) bool {
	return offset == len(d.Text) || offset >= 0 && offset < len(d.Text) && utf8.RuneStart(d.Text[offset])
}

// narrow drops what a splice leaves as it was, and gives the rest local line ends.
func (d *Document) narrow(s Splice) Splice {
	if d.LineEnd(s.Start) == "" {
		return d.trimRepeated(s)
	}
	s.Text = strings.ReplaceAll(s.Text, "\r\n", "\n")
	s = d.trimRepeated(s)
	if d.LineEnd(s.Start) == "\r\n" {
		s.Text = strings.ReplaceAll(s.Text, "\n", "\r\n")
	}
	return s
}

// trimRepeated counts "\n" in the splice as equal to "\r\n" in the file.
func (d *Document) trimRepeated(s Splice) Splice {
	for s.Start < s.End && s.Text != "" {
		old := d.Text[s.Start:s.End]
		r, size := utf8.DecodeRuneInString(s.Text)
		if crlf := bytes.HasPrefix(old, []byte("\r\n")); crlf && r == '\n' {
			s.Start += 2
		} else if !crlf && bytes.HasPrefix(old, []byte(s.Text[:size])) {
			s.Start += size
		} else {
			break
		}
		s.Text = s.Text[size:]
	}
	for s.Start < s.End && s.Text != "" {
		old := d.Text[s.Start:s.End]
		r, size := utf8.DecodeLastRuneInString(s.Text)
		if r == '\n' && bytes.HasSuffix(old, []byte("\r\n")) {
			s.End -= 2
		} else if bytes.HasSuffix(old, []byte(s.Text[len(s.Text)-size:])) {
			s.End -= size
		} else {
			break
		}
		s.Text = s.Text[:len(s.Text)-size]
	}
	return s
}

// LineEnd returns the end of the line that holds offset, or of the line above
// an unfinished last one: "\n", "\r\n", or "" in a file that has no line end.
func (d *Document) LineEnd(offset int) string {
	starts := d.starts()
	if len(starts) == 1 {
		return ""
	}
	next := starts[min(d.Line(offset), len(starts)-1)]
	if bytes.HasSuffix(d.Text[:next], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
