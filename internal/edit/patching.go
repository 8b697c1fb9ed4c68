package edit

import (
	"context"
	"math"
	"slices"
	"strings"

	"tenon/internal/edit/patch"
	"tenon/internal/failure"
	"tenon/internal/target"
	"tenon/internal/text"
)

// maxLocations bounds the places that an ambiguous match lists.
const maxLocations = 50

func planPatch(ctx context.Context, d *Draft, e Edit) error {
	place, f, err := d.locate(ctx, e)
	if err != nil {
		return err
	}
	within := patch.Span{Start: place.Start, End: place.End}
	found := d.occurrences(place.Document, within, e.Old)
	switch {
	case len(found) == 0:
		return d.miss(f, within, "old", e.Old, *e.Text)
	case len(found) > 1 && !e.All:
		refusal := failure.New(failure.Ambiguous, "old occurs %d times in %s; add text around it, narrow the target, or set all", len(found), place)
		return d.withLocations(refusal, f, found)
	}
	count, end := 0, 0
	for _, span := range found {
		if span.Start >= end {
			f.add(d.current, false, text.Splice{Start: span.Start, End: span.End, Text: *e.Text})
			count, end = count+1, span.End
		}
	}
	if count > 1 {
		d.Note("replaced %d occurrences in %s", count, place)
	}
	return nil
}

// occurrences finds old in the text as the caller sees it: a mask stands for
// its secret, and part of a secret matches nothing.
func (d *Draft) occurrences(doc *text.Document, within patch.Span, old string) []patch.Span {
	view := d.view(doc)
	found := patch.Find(doc, within, old, math.MaxInt)
	if view.doc == doc {
		return found
	}
	found = slices.DeleteFunc(found, view.cutsSecret)
	for _, seen := range patch.Find(view.doc, view.seen(within), old, math.MaxInt) {
		if span, whole := view.actual(seen); whole {
			found = append(found, span)
		}
	}
	slices.SortFunc(found, func(a, b patch.Span) int { return a.Start - b.Start })
	return slices.Compact(found)
}

// miss explains why old, which what names, is not in a file.
func (d *Draft) miss(f *entry, within patch.Span, what, old, replacement string) error {
	const maxShown = 2000
	view := d.view(f.document())
	within = view.seen(within)
	miss := patch.Explain(view.doc, within, old)
	refusal := failure.New(failure.NotFound, "%s was not found in %s: %s", what, f.path, miss.Reason)
	if made := patch.Find(view.doc, within, replacement, 2); len(made) == 1 && !strings.Contains(old, strings.TrimSpace(replacement)) {
		refusal.Message += ". The new text stands at " + target.Lines(f.path, view.doc.Line(made[0].Start), view.doc.Line(made[0].Start)) + ", so this edit may have been made already"
	}
	if miss.Nearest.Start == miss.Nearest.End {
		return refusal.Then("read", map[string]any{"targets": []string{f.path}})
	}
	first, last := view.doc.Lines(miss.Nearest.Start, miss.Nearest.End)
	start, end := view.doc.LineRange(first, last)
	if end-start > maxShown {
		start, end = miss.Nearest.Start, miss.Nearest.End
	}
	refusal = refusal.With("nearest", target.Lines(f.path, first, last))
	if end-start > maxShown {
		return refusal.Then("read", map[string]any{"targets": []string{target.Lines(f.path, first, last)}})
	}
	return refusal.With("text", string(view.doc.Text[start:end]))
}

// location is one of the places of an ambiguous match.
type location struct {
	Target string `json:"target"`
	Line   int    `json:"line"`
	Col    int    `json:"col"`
	Text   string `json:"text"`
}

func (d *Draft) withLocations(refusal *failure.Error, f *entry, found []patch.Span) error {
	const reach, perLine = 60, 3
	doc := f.document()
	var locations []location
	for _, span := range found {
		first, last := doc.Lines(span.Start, span.End)
		if n := len(locations); n == maxLocations {
			break
		} else if n >= perLine && locations[n-perLine].Line == first {
			continue
		}
		_, col := doc.Position(span.Start)
		start, end := doc.LineRange(first, first)
		line, _ := d.shown(doc, max(start, span.Start-reach), min(end, span.Start+reach))
		locations = append(locations, location{target.Lines(f.path, first, last), first, col, strings.ToValidUTF8(strings.TrimSpace(line), "")})
	}
	return refusal.With("candidates", locations)
}
