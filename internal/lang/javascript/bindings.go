package javascript

import (
	"tenon/internal/facts"
	"tenon/internal/lang/markup"
)

// The patterns of a template have no room around them for the words that would make them
// declarations to the grammar, so they are read here.

// bindings declares a list of patterns, which may stand in parentheses. The first stands for value.
func (t *template) bindings(at facts.Span, value facts.ExprID) {
	if at = t.trimmed(at); !at.Empty() && t.Source()[at.Start] == '(' {
		at = t.inside(at)
	}
	for _, item := range t.items(at) {
		t.binding(item, value, 0)
		value = 0
	}
}

// maxPatternDepth bounds the brackets of a pattern that are followed.
const maxPatternDepth = 32

func (t *template) binding(at facts.Span, value facts.ExprID, depth int) {
	pattern, rest := t.upTo(at, "=")
	t.namesIn(rest)
	pattern, _ = t.upTo(pattern, ":") // a type
	switch text := t.text(pattern); {
	case text == "" || depth == maxPatternDepth:
	case len(text) > len("...") && text[:3] == "...":
		t.binding(facts.Span{Start: pattern.Start + 3, End: pattern.End}, 0, depth+1)
	case text[0] == '[':
		for i, item := range t.items(t.inside(pattern)) {
			t.binding(item, t.Operator(subscript, value, t.position(i)), depth+1)
		}
	case text[0] == '{':
		for _, item := range t.items(t.inside(pattern)) {
			t.property(item, value, depth+1)
		}
	case dottedName().MatchString(text):
		d := t.DeclareAs(facts.Variable, text, pattern)
		d.Space, d.Value = facts.Values, value
		t.values[scopedName{t.Scope, text}] = d
	}
}

// property reads "key", "key = fallback" or "key: pattern".
func (t *template) property(at facts.Span, object facts.ExprID, depth int) {
	key, _ := t.upTo(at, ":=")
	var value facts.ExprID
	if dottedName().MatchString(t.text(key)) {
		value = t.MemberAt(object, t.text(key), key.Start, facts.AsValue, facts.Values)
	}
	if named, pattern := t.upTo(at, ":"); named == key && !pattern.Empty() {
		at = pattern
	}
	t.binding(at, value, depth)
}

// namesIn adds the uses of a fallback that is a dotted name.
func (t *template) namesIn(fallback facts.Span) {
	t.named(markup.Part{Kind: markup.Name, Span: fallback})
}

// upTo parts a span at the first of stops that stands in no bracket, and trims both sides.
func (t *template) upTo(at facts.Span, stops string) (before, after facts.Span) {
	end := uint32(markup.Skip(t.Source()[:at.End], int(at.Start), stops))
	return t.trimmed(facts.Span{Start: at.Start, End: end}), t.trimmed(facts.Span{Start: min(end+1, at.End), End: at.End})
}

func (t *template) items(list facts.Span) (items []facts.Span) {
	for !list.Empty() {
		var item facts.Span
		item, list = t.upTo(list, ",")
		items = append(items, item)
	}
	return items
}

// inside returns what stands in the bracket that a span starts with.
func (t *template) inside(at facts.Span) facts.Span {
	inside, _ := t.upTo(facts.Span{Start: at.Start + 1, End: at.End}, ")]}")
	return inside
}

func (t *template) trimmed(at facts.Span) facts.Span { return markup.Trimmed(t.Source(), at) }
