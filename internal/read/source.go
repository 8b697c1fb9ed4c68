// Package read shows places: their source with its surroundings, their outline,
// their bytes and what the file system says of them.
package read

import (
	"tenon/internal/secret"
	"tenon/internal/target"
	"tenon/internal/text"
)

// Source is the text of a place, or of a part of it.
type Source struct {
	Target    string `json:"target"`
	File      string `json:"file"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	// Version is given only if Text is all that Target names, without a mask.
	Version string `json:"version,omitempty"`
	Text    string `json:"text"`
	Masked  bool   `json:"masked,omitempty"`
	// PartOf is the target that was asked for, if this is not all of it.
	PartOf string `json:"part_of,omitempty"`
	// MidLine says that such a part starts or ends inside a very long line.
	MidLine bool `json:"mid_line,omitempty"`
	// Indent stands before a symbol on its first line, and is not part of Text.
	Indent string `json:"indent,omitempty"`
	// Encoding is left out for UTF-8.
	Encoding text.Encoding `json:"encoding,omitempty"`
	Surroundings
	Remembered
}

// longestOverhang is how far a part reaches beyond its place to show whole lines.
const longestOverhang = 1000

// Whole returns all of a place that holds text.
func Whole(p *target.Place, mask bool) Source {
	document := p.Document
	source := excerpt(p, p.Start, p.End, mask)
	source.Target = p.String()
	if p.Kind == target.Declaration {
		if before := document.Text[document.LineStart(source.StartLine):p.Start]; isBlank(before) {
			source.Indent = string(before)
		}
	}
	switch {
	case source.Masked:
	case p.Kind == target.Declaration:
		source.Version = document.RangeVersion(p.Start, p.End)
	default:
		source.Version = document.Version()
	}
	return source
}

// Part returns the text from start to end, which lie in a place, with the lines
// shown as its target: its version must not pass for that of text left unseen.
func Part(p *target.Place, start, end int, mask bool) Source {
	document := p.Document
	first, last := document.Lines(start, end)
	lineStart, lineEnd := document.LineRange(first, last)
	if start == p.Start && start-lineStart <= longestOverhang {
		start = lineStart
	}
	if end == p.End && lineEnd-end <= longestOverhang {
		end = lineEnd
	}
	source := excerpt(p, start, end, mask)
	source.Target, source.PartOf = target.Lines(p.Path, first, last), p.String()
	source.MidLine = start != lineStart || end != lineEnd
	if !source.MidLine && !source.Masked {
		source.Version = document.Version()
	}
	return source
}

func excerpt(p *target.Place, start, end int, mask bool) Source {
	source := Source{File: p.Path}
	source.StartLine, source.EndLine = p.Document.Lines(start, end)
	source.Text, source.Masked = show(p.Document, start, end, mask)
	if p.Document.Encoding != text.UTF8 {
		source.Encoding = p.Document.Encoding
	}
	return source
}

// show returns a range of text, masked if need be.
func show(document *text.Document, start, end int, mask bool) (shown string, masked bool) {
	if !mask {
		return string(document.Text[start:end]), false
	}
	inContext, masked := secret.MaskRange(document.Text, start, end)
	// Out of its context, what is left may look like a secret too.
	alone, maskedAlone := secret.Mask(inContext)
	return string(alone), masked || maskedAlone
}

func isBlank(line []byte) bool {
	for _, b := range line {
		if b != ' ' && b != '\t' {
			return false
		}
	}
	return true
}
