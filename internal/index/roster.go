package index

import (
	"sort"

	"tenon/internal/facts"
)

// Roster names the symbols of a file without the cost of its outline. Symbol i of the
// roster is symbol i of the outline.
type Roster struct {
	// Names holds each symbol's name in order, with a line feed before and after every one.
	Names   string
	entries []rosterEntry
	owners  []string
}

type rosterEntry struct {
	end   uint32 // of the name in Names
	line  uint32
	owner uint32
	flags uint16
	kind  facts.Kind
}

func newRoster(outline *facts.Outline, lineOf func(offset int) int) Roster {
	r := Roster{entries: make([]rosterEntry, len(outline.Symbols))}
	names := []byte{'\n'}
	type origin struct {
		parent    int
		qualifier string
	}
	owners := map[origin]uint32{}
	for i := range outline.Symbols {
		s := &outline.Symbols[i]
		owner, known := owners[origin{s.Parent, s.Qualifier}]
		if !known {
			qualified := outline.Qualified(i)
			owner = uint32(len(r.owners))
			owners[origin{s.Parent, s.Qualifier}] = owner
			// Deep nesting would make the owners' total length quadratic; the innermost matter most.
			end := max(len(qualified)-len(s.Name)-1, 0)
			r.owners = append(r.owners, qualified[max(end-maxOwnerLength, 0):end])
		}
		names = append(names, s.Name...)
		r.entries[i] = rosterEntry{end: uint32(len(names)), line: uint32(lineOf(int(s.NameSpan.Start))), owner: owner, flags: uint16(s.Flags), kind: s.Kind}
		names = append(names, '\n')
	}
	r.Names = string(names)
	return r
}

const maxOwnerLength = 500

// Len returns the number of symbols.
func (r *Roster) Len() int { return len(r.entries) }

// Span returns where the name of symbol i stands in Names.
func (r *Roster) Span(i int) (start, end int) {
	if i > 0 {
		start = int(r.entries[i-1].end)
	}
	return start + 1, int(r.entries[i].end)
}

// At returns the symbol whose name holds an offset in Names, or ends there.
func (r *Roster) At(offset int) int {
	return sort.Search(len(r.entries), func(i int) bool { return int(r.entries[i].end) >= offset })
}

// Name returns the name of symbol i.
func (r *Roster) Name(i int) string {
	start, end := r.Span(i)
	return r.Names[start:end]
}

// Owner returns what precedes the last dot in the qualified name of symbol i, or "".
func (r *Roster) Owner(i int) string { return r.owners[r.entries[i].owner] }

// Line returns the line on which the name of symbol i stands.
func (r *Roster) Line(i int) int { return int(r.entries[i].line) }

// Kind returns the kind of symbol i.
func (r *Roster) Kind(i int) facts.Kind { return r.entries[i].kind }

// Flags returns the flags of symbol i, less those that are a language's own.
func (r *Roster) Flags(i int) facts.Flags { return facts.Flags(r.entries[i].flags) }
