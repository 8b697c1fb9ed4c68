package edit

import (
	"sort"

	"tenon/internal/edit/patch"
	"tenon/internal/secret"
	"tenon/internal/text"
)

// view is a document as the caller sees it. It is the document itself if that
// holds no secret. Both have the same line numbers.
type view struct {
	doc *text.Document
	// secrets and masks pair the ranges that differ, in order.
	secrets, masks []patch.Span
}

func (d *Draft) view(doc *text.Document) view {
	v := view{doc: doc}
	if !d.editor.Masking {
		return v
	}
	var masked []byte
	copied := 0
	for _, match := range secret.Find(doc.Text) {
		masked = append(masked, doc.Text[copied:match.Start]...)
		start := len(masked)
		masked, copied = match.AppendMask(masked, doc.Text), match.End
		v.secrets = append(v.secrets, patch.Span{Start: match.Start, End: match.End})
		v.masks = append(v.masks, patch.Span{Start: start, End: len(masked)})
	}
	if masked != nil {
		v.doc = text.FromText(append(masked, doc.Text[copied:]...))
	}
	return v
}

// carry takes an offset from one side to the other. One that lies inside a
// differing range becomes the start of its counterpart, and is not exact.
func carry(offset int, from, to []patch.Span) (carried int, exact bool) {
	i := sort.Search(len(from), func(i int) bool { return from[i].Start >= offset }) - 1
	switch {
	case i < 0:
		return offset, true
	case offset < from[i].End:
		return to[i].Start, false
	}
	return offset - from[i].End + to[i].End, true
}

func carrySpan(span patch.Span, from, to []patch.Span) (patch.Span, bool) {
	start, startExact := carry(span.Start, from, to)
	end, endExact := carry(span.End, from, to)
	return patch.Span{Start: start, End: end}, startExact && endExact
}

func (v view) seen(actual patch.Span) patch.Span {
	seen, _ := carrySpan(actual, v.secrets, v.masks)
	return seen
}

// actual also reports whether the range holds only whole masks.
func (v view) actual(seen patch.Span) (patch.Span, bool) { return carrySpan(seen, v.masks, v.secrets) }

func (v view) cutsSecret(actual patch.Span) bool {
	_, exact := carrySpan(actual, v.secrets, v.masks)
	return !exact
}
