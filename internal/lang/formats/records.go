package formats

import "tenon/internal/syntax"

// records builds a tree in pre-order, for the formats that are read without a grammar.
type records []syntax.Record

// grammarOf names the kinds of such a tree.
func grammarOf(name string, kinds ...string) *syntax.Grammar {
	grammar := &syntax.Grammar{Name: name, Fields: []string{""}}
	for _, kind := range kinds {
		grammar.Kinds = append(grammar.Kinds, syntax.Kind{Name: kind, Named: true})
	}
	return grammar
}

// add appends a leaf.
func (r *records) add(kind uint16, start, end int, flags syntax.Flags) (index int) {
	*r = append(*r, syntax.Record{Start: uint32(start), End: uint32(end), Size: 1, Kind: kind, Flags: flags})
	return len(*r) - 1
}

// close makes all later records the descendants of one.
func (r *records) close(index int) { (*r)[index].Size = uint32(len(*r) - index) }
