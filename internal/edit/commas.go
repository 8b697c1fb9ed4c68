package edit

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/languages"
	"tenon/internal/target"
	"tenon/internal/text"
)

// An item of a JSON object or an SQL table cannot be added or removed without
// touching its neighbour's comma. So an insertion brings every comma that it may
// need, and those to spare are dropped once all edits are made.

// mendsCommas reports whether place is a symbol in such a file, and marks the file if so.
func (f *entry) mendsCommas(place *target.Place) bool {
	if place.Kind != target.Declaration {
		return false
	}
	f.listTokens = languages.Named(place.File.Language).Editing.ListTokens
	return f.listTokens != nil
}

// mark returns the byte of a token that has only one, else 0.
func mark(source []byte, token facts.Span) byte {
	if token.End != token.Start+1 {
		return 0
	}
	return source[token.Start]
}

func isAmong(c byte, marks string) bool { return strings.IndexByte(marks, c) >= 0 }

const openers, closers = "([{", ")]}"

// withCommas returns an insertion with the commas around it, if it stands in brackets.
func withCommas(source []byte, insertion text.Splice, tokensOf func([]byte) []facts.Span) []text.Splice {
	depth, previous := 0, facts.Span{}
	for _, next := range tokensOf(source) {
		if int(next.Start) >= insertion.Start {
			break
		}
		if previous = next; isAmong(mark(source, next), openers) {
			depth++
		} else if isAmong(mark(source, next), closers) {
			depth--
		}
	}
	added := tokensOf([]byte(insertion.Text))
	if depth <= 0 || len(added) == 0 || int(previous.End) > insertion.Start {
		return []text.Splice{insertion}
	}
	last := added[len(added)-1].End
	insertion.Text = insertion.Text[:last] + "," + insertion.Text[last:]
	if isAmong(mark(source, previous), ","+openers) {
		return []text.Splice{insertion}
	}
	return []text.Splice{{Start: int(previous.End), End: int(previous.End), Text: ","}, insertion}
}

// spareCommas returns the removal of each comma of after that follows no item or,
// unless before has such commas too, precedes none.
func spareCommas(before, after []byte, tokensOf func([]byte) []facts.Span) (removals []text.Splice) {
	hadLeading, hadTrailing := looseCommas(before, tokensOf(before))
	leading, trailing := looseCommas(after, tokensOf(after))
	if len(hadLeading) > 0 {
		return nil // they mean something there
	}
	if len(hadTrailing) == 0 {
		leading = append(leading, trailing...)
	}
	slices.Sort(leading)
	isPadded := bytes.Contains(before, []byte("{ "))
	for _, at := range leading {
		end := at + 1
		if rest := bytes.TrimLeft(after[end:], " "); !isPadded && len(rest) > 0 && isAmong(rest[0], closers) {
			end = len(after) - len(rest)
		}
		removals = append(removals, text.Splice{Start: at, End: end})
	}
	return removals
}

// looseCommas returns the offsets of the commas that follow no item, and of the others that precede none.
func looseCommas(source []byte, tokens []facts.Span) (leading, trailing []int) {
	previous, comma := byte(','), 0
	for _, token := range tokens {
		c := mark(source, token)
		switch {
		case c == ',' && isAmong(previous, ","+openers):
			leading = append(leading, int(token.Start))
			continue
		case c == ',':
			comma = int(token.Start)
		case previous == ',' && comma > 0 && isAmong(c, closers):
			trailing = append(trailing, comma)
		}
		previous = c
	}
	return leading, trailing
}
