package formats

import (
	"tenon/internal/lang/outline"
	"tenon/internal/lazy"
)

var closingMarks = lazy.Regexp(`[ \t]+#+$`)

// dropClosingMarks names "## Use ##" Use.
func dropClosingMarks(source []byte, symbols []outline.Symbol) {
	for i := range symbols {
		s := &symbols[i]
		if marks := closingMarks().Find(source[s.At.Start:s.At.End]); marks != nil && s.Node.Kind() == "atx_heading" {
			s.Name, s.At.End = closingMarks().ReplaceAllString(s.Name, ""), s.At.End-uint32(len(marks))
		}
	}
}
