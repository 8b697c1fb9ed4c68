// Package syntax holds a parse tree as one flat pre-order array and walks it
// without allocating. It knows nothing of how the tree was made.
package syntax

import (
	"errors"
	"fmt"
)

// MaxDepth is the deepest level at which a tree shows children. It bounds the
// stack of every recursive walk; see [Tree.Truncated].
const MaxDepth = 4000

// Flags describe one node.
type Flags uint8

// The flags of a node.
const (
	FlagError   Flags = 1 << iota // text that the parser skipped
	FlagMissing                   // a token that the parser assumed
	FlagExtra                     // may stand anywhere, as a comment does

	flagHasError // the node or a descendant is an error or missing
	flagCut      // its children lie below MaxDepth

	parserFlags = FlagError | FlagMissing | FlagExtra
)

// Kind is one of a grammar's node types.
type Kind struct {
	Name  string
	Named bool // false for literal tokens such as "func" and "("
}

// Grammar names the numbers in a tree. Fields[0] is "", for no field.
type Grammar struct {
	Name   string
	Kinds  []Kind
	Fields []string
}

// Record is one node as a parser reports it.
type Record struct {
	Start, End uint32 // byte range in the source
	Size       uint32 // nodes in the subtree, this one included
	Kind       uint16 // index into Grammar.Kinds
	Field      uint8  // index into Grammar.Fields
	Flags      Flags
}

// Tree is an immutable parse tree, safe for concurrent use.
type Tree struct {
	Grammar *Grammar
	Source  []byte
	// Truncated reports that nodes below MaxDepth are hidden from walks.
	Truncated bool
	// Host, if set, is the tree of the markup around the code.
	Host *Tree

	records []Record
	parents []int32
}

// ErrMalformed is wrapped by every error of [NewTree].
var ErrMalformed = errors.New("malformed tree")

// NewTree checks that records form one tree over source, and takes them over.
// No walk of the result can index out of range, whatever records held.
func NewTree(grammar *Grammar, source []byte, records []Record) (*Tree, error) {
	if len(records) == 0 || int(records[0].Size) != len(records) {
		return nil, fmt.Errorf("%w: the root does not span all %d nodes", ErrMalformed, len(records))
	}
	t := &Tree{Grammar: grammar, Source: source, records: records, parents: make([]int32, len(records))}
	parent, depth := int32(-1), 0
	for i := range records {
		r := &records[i]
		previous := int32(-1)
		for parent >= 0 && uint32(parent)+records[parent].Size <= uint32(i) {
			previous, parent = parent, t.parents[parent]
			depth--
		}
		if problem := t.check(i, parent, previous); problem != "" {
			return nil, fmt.Errorf("%w: node %d %s", ErrMalformed, i, problem)
		}
		t.parents[i] = parent
		if depth == MaxDepth && r.Size > 1 {
			r.Flags |= flagCut
			t.Truncated = true
		}
		if r.Flags&(FlagError|FlagMissing) != 0 {
			for at := int32(i); at >= 0 && records[at].Flags&flagHasError == 0; at = t.parents[at] {
				records[at].Flags |= flagHasError
			}
		}
		parent = int32(i)
		depth++
	}
	return t, nil
}

// check says what is wrong with node i, given its parent and previous sibling.
func (t *Tree) check(i int, parent, previous int32) string {
	r := &t.records[i]
	switch {
	case int(r.Kind) >= len(t.Grammar.Kinds) || int(r.Field) >= len(t.Grammar.Fields) || r.Flags&^parserFlags != 0:
		return "has an unknown kind, field or flag"
	case r.Start > r.End || int64(r.End) > int64(len(t.Source)):
		return "lies outside the source"
	case r.Size == 0:
		return "has no size"
	case parent < 0:
		return ""
	}
	p := &t.records[parent]
	switch {
	case int64(i)+int64(r.Size) > int64(parent)+int64(p.Size) || r.Start < p.Start || r.End > p.End:
		return "lies outside its parent"
	case previous >= 0 && r.Start < t.records[previous].End:
		return "overlaps its sibling"
	}
	return ""
}

// Root returns the node that holds all others.
func (t *Tree) Root() Node { return Node{t, 0} }

// Records returns the flat array. The caller must not change it.
func (t *Tree) Records() []Record { return t.records }

// Reseat makes source the text of a tree that was parsed from a respelling of it, which may be longer at its end.
func (t *Tree) Reseat(source []byte) {
	if end := uint32(len(source)); len(t.Source) > len(source) {
		for i := range t.records {
			t.records[i].Start, t.records[i].End = min(t.records[i].Start, end), min(t.records[i].End, end)
		}
	}
	t.Source = source
}

// Errors returns the outermost error and missing nodes, in source order.
func (t *Tree) Errors() []Node {
	var found []Node
	for i := 0; i < len(t.records); {
		r := &t.records[i]
		switch {
		case r.Flags&(FlagError|FlagMissing) != 0:
			found = append(found, Node{t, int32(i)})
			i += int(r.Size)
		case r.Flags&flagHasError != 0:
			i++
		default:
			i += int(r.Size)
		}
	}
	return found
}
