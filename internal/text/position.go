package text

import (
	"bytes"
	"sort"
	"unicode/utf8"
)

// Lines end at "\n" and count from 1. Columns count code points from 1.

func (d *Document) starts() []int {
	d.linesOnce.Do(func() {
		starts := make([]int, 1, bytes.Count(d.Text, []byte{'\n'})+1)
		for at := 0; ; {
			i := bytes.IndexByte(d.Text[at:], '\n')
			if i < 0 {
				break
			}
			at += i + 1
			starts = append(starts, at)
		}
		d.lineStarts = starts
	})
	return d.lineStarts
}

// LineCount returns the number of lines. A final line end starts no new line,
// and an empty file has none.
func (d *Document) LineCount() int {
	starts := d.starts()
	if starts[len(starts)-1] == len(d.Text) {
		return len(starts) - 1
	}
	return len(starts)
}

// Line returns the line that holds offset.
func (d *Document) Line(offset int) int {
	return sort.SearchInts(d.starts(), d.clamp(offset)+1)
}

// Lines returns the first and last line that Text[start:end] touches.
func (d *Document) Lines(start, end int) (first, last int) {
	return d.Line(start), d.Line(max(start, end-1))
}

// LineStart returns the offset at which a line starts; past the last line, the
// length of the text.
func (d *Document) LineStart(line int) int {
	starts := d.starts()
	if line > len(starts) {
		return len(d.Text)
	}
	return starts[max(line, 1)-1]
}

// LineRange returns the range of the lines first to last, with the last one's
// line end. Lines that the file does not have are left out.
func (d *Document) LineRange(first, last int) (start, end int) {
	start = d.LineStart(first)
	return start, max(start, d.LineStart(min(last, len(d.starts()))+1))
}

// LineText returns a line without its line end.
func (d *Document) LineText(line int) []byte {
	start, end := d.LineRange(line, line)
	if content, ended := bytes.CutSuffix(d.Text[start:end], []byte{'\n'}); ended {
		return bytes.TrimSuffix(content, []byte{'\r'})
	}
	return d.Text[start:end]
}

// Position returns the line and column of offset.
func (d *Document) Position(offset int) (line, col int) {
	offset = d.clamp(offset)
	line = d.Line(offset)
	start := d.LineStart(line)
	if offset-start <= runeBlock {
		return line, countRunes(d.Text[start:offset]) + 1
	}
	return line, d.runesBefore(offset) - d.runesBefore(start) + 1
}

// Offset returns the offset of a line and column, and whether the file has that
// position. The column just past a line's last character exists.
func (d *Document) Offset(line, col int) (int, bool) {
	if line < 1 || line > len(d.starts()) || col < 1 {
		return 0, false
	}
	at := d.LineStart(line)
	end := at + len(d.LineText(line))
	for ; col > 1 && at < end; col-- {
		_, size := utf8.DecodeRune(d.Text[at:])
		at += size
	}
	return at, col == 1
}

// runeBlock is the spacing of the counts that keep columns cheap on huge lines.
const runeBlock = 1024

func (d *Document) runesBefore(offset int) int {
	d.runesOnce.Do(func() {
		d.runeCounts = make([]int, len(d.Text)/runeBlock+1)
		for i := 1; i < len(d.runeCounts); i++ {
			d.runeCounts[i] = d.runeCounts[i-1] + countRunes(d.Text[(i-1)*runeBlock:i*runeBlock])
		}
	})
	block := offset / runeBlock
	return d.runeCounts[block] + countRunes(d.Text[block*runeBlock:offset])
}

// countRunes counts the characters that start in b, which may be cut anywhere.
func countRunes(b []byte) int {
	n := 0
	for _, c := range b {
		if utf8.RuneStart(c) {
			n++
		}
	}
	return n
}
