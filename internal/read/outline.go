package read

import (
	"context"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/target"
)

// Outline lists the symbols of a place.
type Outline struct {
	Target   string  `json:"target"`
	File     string  `json:"file"`
	Language string  `json:"language"`
	Lines    int     `json:"lines"`
	Total    int     `json:"total"`
	Symbols  []Entry `json:"symbols"`
}

// Entry is one symbol of an outline.
type Entry struct {
	Target    string `json:"target"`
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line"`
	Signature string `json:"signature"`
	// Depth is 1 for the outermost symbols of the outline.
	Depth int `json:"depth"`
	// Nested counts the symbols in this one that are too deep to be listed.
	Nested int `json:"nested,omitempty"`
}

// Keys are listed to keyDepth only, unless a depth is asked for or their text is
// short, since a list of them all is longer than the file.
const keyDepth, fewKeysSize = 2, 1000

// OutlineOf lists the symbols of a file, those that touch some lines, or a symbol
// with its members, down to a depth. Depth 0 means all but deep keys.
func OutlineOf(ctx context.Context, p *target.Place, depth int) (Outline, error) {
	outline, err := p.Outline(ctx)
	if err != nil {
		return Outline{}, err
	}
	result := Outline{Target: p.String(), File: p.Path, Language: p.File.Language, Lines: p.Document.LineCount()}
	selectors := outline.Selectors()
	// For each symbol: its depth, or 0 if it is out of the place, and the entry that stands for it.
	depths, entries := make([]int, len(outline.Symbols)), make([]int, len(outline.Symbols))
	for i := range outline.Symbols {
		s := &outline.Symbols[i]
		if !belongs(p, outline, i) {
			continue
		}
		if depths[i] = 1; s.Parent != facts.NoSymbol {
			depths[i] += depths[s.Parent]
		}
		if depth > 0 && depths[i] > depth || depth == 0 && s.Kind == facts.Key && depths[i] > keyDepth && p.End-p.Start > fewKeysSize {
			entries[i] = entries[s.Parent]
			result.Symbols[entries[i]].Nested++
			continue
		}
		entries[i] = len(result.Symbols)
		_, last := p.Document.Lines(int(s.Range.Start), int(s.Range.End))
		result.Symbols = append(result.Symbols, Entry{
			Target: target.Symbol(p.Path, selectors[i]), Name: s.Name, Kind: s.Kind.String(),
			Line: p.Document.Line(int(max(s.NameSpan.Start, s.Range.Start))), EndLine: last, Signature: s.Signature, Depth: depths[i],
		})
	}
	result.Total = len(result.Symbols)
	return result, nil
}

func belongs(p *target.Place, outline *facts.Outline, symbol int) bool {
	span := outline.Symbols[symbol].Range
	if p.Kind != target.Declaration {
		return int(span.Start) < p.End && p.Start < int(span.End)
	}
	// Members may be declared outside their type, as Go's methods are.
	member := outline.Symbols[p.Symbol].Kind.IsType() && strings.HasPrefix(outline.Qualified(symbol), outline.Qualified(p.Symbol)+".")
	return member || p.Start <= int(span.Start) && int(span.End) <= p.End
}
