package nominal

import (
	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// Spelled returns a name and its place, without the backticks that let a keyword be one.
// It is empty for what a syntax error has put where a name belongs.
func Spelled(name syntax.Node) (string, facts.Span) {
	text, at := name.Text(), facts.SpanOf(name)
	switch {
	case name.HasError() || name.Part(1).Exists():
		return "", facts.Span{Start: at.Start}
	case len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`':
		return text[1 : len(text)-1], facts.Span{Start: at.Start + 1, End: at.End - 1}
	}
	return text, at
}

// HeaderEnd returns where the body of the declaration n starts, or else its end.
func HeaderEnd(n, body syntax.Node) uint32 {
	if body.Exists() {
		return body.Start()
	}
	return n.End()
}
