package patch

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/text"
)

// File is what a diff does to one file.
type File struct {
	// From is empty for a file that the diff creates, and To for one that it
	// deletes. They differ for a rename.
	From, To string
	// Copy says that From stays.
	Copy bool
	// Executable, if set, is the file's new mode.
	Executable *bool
	Hunks      []Hunk
}

// Hunk replaces whole lines.
type Hunk struct {
	// Line is where its old lines start, or 0 if the diff does not say.
	Line  int
	Lines []Line
	// Miscounted says that its header gives other numbers of lines than it has.
	Miscounted bool
	// Partial lets it match parts of lines if it matches no whole ones.
	Partial bool
}

// Line is a line of a hunk.
type Line struct {
	// Op is ' ', '-' or '+'.
	Op byte
	// Text ends in "\n", unless the diff says that the file's last line does not.
	Text string
}

// Parse reads a unified diff, or SEARCH/REPLACE blocks. A part that names no
// file applies to defaultPath.
func Parse(diff, defaultPath string) ([]File, error) {
	lines := strings.Split(strings.TrimSuffix(withLF(diff), "\n"), "\n")
	if slices.ContainsFunc(lines, searchMarker().MatchString) {
		return parseBlocks(lines, defaultPath)
	}
	return parseUnified(lines, defaultPath)
}

func malformed(line int, problem string) error {
	return failure.New(failure.InvalidInput, "line %d of the diff: %s", line+1, problem)
}

// Old returns the text that the hunk expects.
func (h Hunk) Old() string { return h.side('+') }

// New returns the text that the hunk leaves.
func (h Hunk) New() string { return h.side('-') }

func (h Hunk) side(without byte) string {
	var side strings.Builder
	for _, line := range h.Lines {
		if line.Op != without {
			side.WriteString(line.Text)
		}
	}
	return side.String()
}

// Locate returns the lines at which the hunk fits: its own if it fits there,
// and otherwise all, up to limit.
func (h Hunk) Locate(doc *text.Document, limit int) []int {
	if h.Old() == "" && doc.LineCount() == 0 {
		return []int{1}
	}
	if h.Line > 0 && h.fits(doc, h.Line) {
		return []int{h.Line}
	}
	if h.Old() == "" {
		return nil
	}
	source := slices.Concat([]byte{'\n'}, flatten(doc.Text).text)
	if source[len(source)-1] != '\n' {
		source = append(source, '\n')
	}
	needle := []byte("\n" + strings.TrimSuffix(h.Old(), "\n") + "\n")
	var lines []int
	for line := 1; len(lines) < limit; line++ {
		i := bytes.Index(source, needle)
		if i < 0 {
			break
		}
		line += bytes.Count(source[:i], []byte{'\n'})
		if source = source[i+1:]; h.fits(doc, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (h Hunk) fits(doc *text.Document, number int) bool {
	for _, line := range h.Lines {
		if line.Op == '+' {
			continue
		}
		if number > doc.LineCount() || string(doc.LineText(number)) != strings.TrimSuffix(line.Text, "\n") {
			return false
		}
		number++
	}
	if h.marksEnd() {
		return number == doc.LineCount()+1
	}
	return number <= doc.LineCount()+1
}

// marksEnd reports whether the hunk says how the file ends.
func (h Hunk) marksEnd() bool {
	return slices.ContainsFunc(h.Lines, func(l Line) bool { return !strings.HasSuffix(l.Text, "\n") })
}

// Splices makes the hunk at a line from [Hunk.Locate]. Context lines are not
// part of them, so hunks may share those. A file without a final line end stays
// so, unless the hunk says otherwise.
func (h Hunk) Splices(doc *text.Document, number int) []text.Splice {
	unfinished := len(doc.Text) > 0 && !bytes.HasSuffix(doc.Text, []byte{'\n'})
	var splices []text.Splice
	for i := 0; i < len(h.Lines); {
		if h.Lines[i].Op == ' ' {
			i, number = i+1, number+1
			continue
		}
		splice := text.Splice{Start: doc.LineStart(number)}
		var added strings.Builder
		for ; i < len(h.Lines) && h.Lines[i].Op != ' '; i++ {
			if h.Lines[i].Op == '-' {
				number++
			} else {
				added.WriteString(h.Lines[i].Text)
			}
		}
		splice.End, splice.Text = doc.LineStart(number), added.String()
		if unfinished && splice.End == len(doc.Text) {
			if !h.marksEnd() {
				splice.Text = strings.TrimSuffix(splice.Text, "\n")
			}
			if splice.Start == splice.End {
				splice.Text = "\n" + splice.Text
			}
		}
		splices = append(splices, splice)
	}
	return splices
}
