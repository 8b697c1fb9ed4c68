package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/search/structural"
	"tenon/internal/secret"
	"tenon/internal/target"
	"tenon/internal/text"
)

// maxMatchText bounds what is shown of a match or of a hole in it.
const maxMatchText = 240

type foundCode struct {
	File    string            `json:"file"`
	Line    int               `json:"line"`
	Col     int               `json:"col"`
	EndLine int               `json:"end_line"`
	From    string            `json:"from,omitempty"`
	Text    string            `json:"text"`
	Holes   map[string]string `json:"holes,omitempty"`

	symbol string
}

// codeMatch is a match without its tree, which would take much memory.
type codeMatch struct {
	file  *index.File
	span  facts.Span
	holes map[string]facts.Span
}

func (f *finding) pattern(ctx context.Context) (*Reply, error) {
	if strings.TrimSpace(f.Query) == "" || f.Regex {
		return nil, invalid("kind pattern needs a query that is code, with $X and $$$XS as holes; it takes no regex")
	}
	files, err := f.scope.Files(f.snapshot)
	if err != nil {
		return nil, err
	}
	var matches []codeMatch
	var mu sync.Mutex
	gaps, err := structural.Search(ctx, f.snapshot, files, f.Query, func(found structural.Found) error {
		mu.Lock()
		defer mu.Unlock()
		for _, m := range found.Matches {
			holes := map[string]facts.Span{}
			for _, c := range m.Captures {
				if c.Name != "" {
					holes[c.Name] = c.Span
				}
			}
			matches = append(matches, codeMatch{found.File, m.Span, holes})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(gaps.Languages) > 0 {
		f.Limit("not searched: files in %s, where the pattern does not parse", strings.Join(gaps.Languages, ", "))
	}
	if len(gaps.Files) > 0 {
		f.Limit("not every file that may match was parsed in full: %s", describeGaps(gaps.Files))
	}
	slices.SortStableFunc(matches, func(a, b codeMatch) int {
		return cmp.Or(cmp.Compare(a.file.Role, b.file.Role), cmp.Compare(a.file.Path, b.file.Path))
	})
	list := LazyList("matches", len(matches), func(i int) (foundCode, error) { return f.describeCode(matches[i]) }, func(w *Writer, found foundCode) {
		w.Group(found.File, found.symbol)
		w.Line("%d: %s", found.Line, strings.Join(strings.Fields(found.Text), " "))
	})
	return Paged(list.OrElse("no code matches")), nil
}

func (f *finding) describeCode(m codeMatch) (foundCode, error) {
	doc, err := f.snapshot.Document(m.file)
	if err != nil {
		return foundCode{}, err
	}
	outline, err := f.snapshot.Outline(m.file)
	if err != nil {
		return foundCode{}, err
	}
	found := foundCode{File: m.file.Path, EndLine: doc.Line(int(m.span.End) - 1), Text: f.shownCode(doc, m.span), Holes: map[string]string{}}
	found.Line, found.Col = doc.Position(int(m.span.Start))
	for name, span := range m.holes {
		found.Holes[name] = f.shownCode(doc, span)
	}
	if around := outline.Around(m.span.Start); around != facts.NoSymbol {
		selector := outline.Selector(around)
		found.From, found.symbol = target.Symbol(found.File, selector), "#"+selector
	}
	return found, nil
}

func (f *finding) shownCode(doc *text.Document, span facts.Span) string {
	code := doc.Text[span.Start:span.End]
	if f.Masking() {
		code, _ = secret.MaskRange(doc.Text, int(span.Start), int(span.End))
	}
	return Clip(string(code), maxMatchText)
}
