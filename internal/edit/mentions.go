package edit

import (
	"bytes"
	"cmp"
	"strings"
)

// followMentions takes the mentions so far through the splices and moves of the stage
// that has just been planned.
func (d *Draft) followMentions() {
	kept := d.result.Mentions[:0]
	for _, m := range d.result.Mentions {
		if f := d.entries[m.File]; f != nil {
			if f.replaces(m) {
				continue
			}
			m.File, m.Line = cmp.Or(f.movedTo, m.File), f.lineAfter(m.Line)
		}
		kept = append(kept, m)
	}
	d.result.Mentions = kept
}

// replaces reports whether the caller's own edits take a mention's word off its line.
func (f *entry) replaces(m Mention) bool {
	if m.Word == "" || len(f.claims) == 0 {
		return false
	}
	doc := f.document()
	start, end := doc.LineRange(m.Line, m.Line)
	left, isTouched := bytes.Clone(doc.Text[start:end]), false
	for _, c := range f.claims {
		if c.Start < end && start < c.End {
			clear(left[max(c.Start, start)-start : min(c.End, end)-start])
			isTouched = isTouched || !c.derived
		}
	}
	return isTouched && !bytes.Contains(left, []byte(m.Word))
}

// lineAfter returns the number that a line has once the splices are made. One that is
// replaced gets the first line of what replaces it.
func (f *entry) lineAfter(line int) int {
	if len(f.claims) == 0 {
		return line
	}
	doc := f.document()
	start := doc.LineStart(line)
	for _, c := range f.claims {
		if c.End <= start {
			line += strings.Count(c.Text, "\n")
		}
		if c.Start < start {
			line -= bytes.Count(doc.Text[c.Start:min(c.End, start)], []byte("\n"))
		}
	}
	return line
}
