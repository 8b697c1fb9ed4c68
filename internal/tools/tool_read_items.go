package tools

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/read"
	"tenon/internal/target"
)

func (r *reading) sourceItem(ctx context.Context, place *target.Place) (Divisible, error) {
	surroundings, err := read.Surround(place, r.Masking())
	if err != nil {
		return Divisible{}, err
	}
	if place.Kind == target.Declaration && place.File.Status.IsPartial() {
		if err := r.warnOfBrokenRange(place); err != nil {
			return Divisible{}, err
		}
	}
	content := string(place.Document.Text[place.Start:place.End])
	remembered := r.remembered(ctx, place)
	// Surroundings must never be the reason why the text itself is cut.
	if len(content) > r.budget || len(mustEncode([]any{content, surroundings, remembered, place.String(), place.Path}))+300 > r.budget {
		surroundings = read.Surroundings{}
	}
	cuts := cutPoints(content)
	return Divisible{Parts: len(cuts) - 1, Slice: func(from, to int) (any, func(*Writer)) {
		var source read.Source
		if to-from == len(cuts)-1 {
			source = read.Whole(place, r.Masking())
			source.Surroundings = surroundings
		} else {
			source = read.Part(place, place.Start+cuts[from], place.Start+cuts[to], r.Masking())
		}
		if from == 0 {
			source.Remembered = remembered
		}
		return source, func(w *Writer) { writeSource(w, source) }
	}}, nil
}

// warnOfBrokenRange says so if a syntax error touches a symbol.
func (r *reading) warnOfBrokenRange(place *target.Place) error {
	outline, err := place.Snapshot.Outline(place.File)
	if err != nil {
		return err
	}
	for _, span := range outline.Errors {
		if int(span.Start) <= place.End && place.Start <= int(span.End) {
			r.Limit("%s has a syntax error near line %d, so its range may be wrong", place, place.Document.Line(max(int(span.Start), place.Start)))
			break
		}
	}
	return nil
}

func writeSource(w *Writer, s read.Source) {
	var notes []string
	switch {
	case s.PartOf != "":
		notes = append(notes, "part of "+s.PartOf)
	case s.Text == "":
		notes = append(notes, "empty")
	case s.Target != target.Lines(s.File, s.StartLine, s.EndLine):
		notes = append(notes, lineSpan(s.StartLine, s.EndLine))
	}
	if s.Encoding != "" {
		notes = append(notes, string(s.Encoding))
	}
	switch {
	case s.Masked:
		notes = append(notes, "masked, so no version: use patch")
	case s.MidLine:
		notes = append(notes, "cut inside a line, so no version")
	default:
		notes = append(notes, "version "+s.Version)
	}
	w.Line("== %s (%s)", s.Target, strings.Join(notes, ", "))
	for _, header := range s.Within {
		w.Line("== within line %d: %s", header.Line, header.Signature)
	}
	if s.Imports != nil {
		w.Line("== imports: %s", strings.Join(s.Imports, "; "))
	}
	for _, header := range s.Uses {
		w.Line("== uses line %d: %s", header.Line, header.Signature)
	}
	writeRemembered(w, s.Remembered)
	if s.Indent != "" {
		w.Line("== the text starts after its first line's indent of %s", describeIndent(s.Indent))
	}
	w.Verbatim(s.Text)
}

func lineSpan(first, last int) string {
	if first == last {
		return fmt.Sprint("line ", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}

func describeIndent(indent string) string {
	switch strings.Count(indent, "\t") {
	case 0:
		return Count(len(indent), "space")
	case len(indent):
		return Count(len(indent), "tab")
	}
	return fmt.Sprintf("%q", indent)
}

// partOf words a slice of n things, for a heading.
func partOf(from, to, n int, noun string) string {
	if to-from >= n {
		return Count(n, noun)
	}
	return fmt.Sprintf("%d-%d of %s", from+1, to, Count(n, noun))
}

func outlineItem(whole read.Outline) Divisible {
	return Divisible{Parts: max(whole.Total, 1), Slice: func(from, to int) (any, func(*Writer)) {
		outline := whole
		outline.Symbols = whole.Symbols[from:min(to, whole.Total)]
		return outline, func(w *Writer) {
			w.Line("== %s (%s, %s, %s)", outline.Target, outline.Language, Count(outline.Lines, "line"), partOf(from, to, outline.Total, "symbol"))
			for _, s := range outline.Symbols {
				lines, nested := fmt.Sprint(s.Line), ""
				if s.EndLine > s.Line {
					lines += fmt.Sprint("-", s.EndLine)
				}
				if s.Nested > 0 {
					nested = fmt.Sprintf(" (+%d nested)", s.Nested)
				}
				indent := strings.Repeat("  ", min(s.Depth-1, 8))
				w.Line("%s%s %s  %s%s", indent, strings.TrimPrefix(s.Target, outline.File), lines, cmp.Or(s.Signature, s.Kind), nested)
			}
		}
	}}
}

func folderItem(whole read.Folder) Divisible {
	return Divisible{Parts: max(whole.Total, 1), Slice: func(from, to int) (any, func(*Writer)) {
		folder := whole
		folder.Entries = whole.Entries[from:min(to, whole.Total)]
		return folder, func(w *Writer) {
			w.Line("== %s/ (%s)", folder.Target, partOf(from, to, folder.Total, "item"))
			for _, entry := range folder.Entries {
				name, about := path.Base(entry.Target), entry.Kind
				switch entry.Kind {
				case "folder":
					name, about = name+"/", Count(entry.Files, "file")
				case "file":
					about = Count(int(entry.Size), "byte")
				}
				if entry.Skipped != "" {
					about = "not indexed: " + entry.Skipped
				}
				w.Line("%s  %s", name, about)
			}
		}
	}}
}

func bytesItem(place *target.Place, start, end int, mask bool) Divisible {
	const row = 16
	return Divisible{Parts: max((end-start+row-1)/row, 1), Slice: func(from, to int) (any, func(*Writer)) {
		b := read.BytesOf(place, start+from*row, min(start+to*row, end), mask)
		return b, func(w *Writer) {
			masked := ""
			if b.Masked {
				masked = ", a secret is masked with *"
			}
			w.Line("== %s (%d of %s, from offset %d%s)", b.File, len(b.Data), Count(b.Size, "byte"), b.Offset, masked)
			for at := 0; at < len(b.Data); at += row {
				data := b.Data[at:min(at+row, len(b.Data))]
				w.Line("%08x  %-*x  %s", b.Offset+at, 2*row, data, printable(data))
			}
		}
	}}
}

func printable(data []byte) []byte {
	shown := make([]byte, len(data))
	for i, b := range data {
		if shown[i] = b; b < ' ' || b > '~' {
			shown[i] = '.'
		}
	}
	return shown
}

func writeStat(w *Writer, s read.Stat) {
	notes := []string{s.Kind}
	add := func(wanted bool, note string) {
		if wanted {
			notes = append(notes, note)
		}
	}
	add(s.LinkTo != "", "through a link to "+s.LinkTo)
	add(s.Kind == "file", Count(int(s.Size), "byte"))
	add(s.Lines > 0, Count(s.Lines, "line"))
	add(s.Encoding != "", string(s.Encoding))
	add(s.BOM, "BOM")
	add(s.LineEnds != "", s.LineEnds+" line ends")
	add(true, "mode "+s.Mode+", modified "+s.Modified)
	add(s.Language != "", s.Language)
	add(s.Index != "", s.Index)
	w.Line("%s: %s", s.File, strings.Join(notes, ", "))
}

// failedItem reports one bad target among several.
func (c *Call) failedItem(written string, f *failure.Error) lazyItem {
	message := Clip(c.Mask(f.Message), 1000)
	details, _ := c.fitDetails(f.Details, 600)
	item := struct {
		Target string `json:"target"`
		Error  object `json:"error"`
	}{Clip(c.Mask(written), 300), errorObject(f.Code, message, details)}
	return ready(Divisible{Parts: 1, Slice: func(int, int) (any, func(*Writer)) {
		return item, func(w *Writer) {
			w.Line("== %s (error %s: %s)", item.Target, f.Code, message)
			writeDetails(w, details)
		}
	}})
}
