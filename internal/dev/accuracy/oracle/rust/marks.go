package main

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"tenon/internal/dev/accuracy/truth"
	"tenon/internal/syntax"
)

type file struct {
	path  string
	tree  *syntax.Tree
	items []*item // in the order of their marks
	uses  map[uint32][]*item
	// configurations are those of the crates that the file was compiled in.
	configurations []configuration
	lineStarts     []int
}

// item is a marked declaration.
type item struct {
	file       *file
	node, name syntax.Node
	kind       string
	trait      *item // that declares this method
}

func (it *item) place() string { return it.file.place(it.name.Start()) }

func (f *file) line(offset uint32) int {
	if f.lineStarts == nil {
		start := 0
		for line := range bytes.Lines(f.tree.Source) {
			f.lineStarts, start = append(f.lineStarts, start), start+len(line)
		}
	}
	return sort.SearchInts(f.lineStarts, int(offset)+1)
}

func (f *file) place(offset uint32) string {
	return truth.Place(f.path, f.tree.Source, f.line(offset), int(offset))
}

// markFormat gives every mark the same length.
const markFormat = `#[deprecated(note = "oracle %07d")] `

var markLength = uint32(len(fmt.Sprintf(markFormat, 0)))

// marked returns the text of a file with a mark before each of its items.
func (p *project) marked(f *file) []byte {
	var text []byte
	copied := uint32(0)
	f.tree.Root().Walk(func(n syntax.Node) bool {
		it := &item{file: f, node: n, name: n.Child("name"), kind: kindOf(n)}
		if it.kind == "" || slices.ContainsFunc(attributesOf(n), func(a syntax.Node) bool { return strings.Contains(a.Text(), "deprecated") }) {
			return true
		}
		if holder := n.Parent().Parent(); holder.Kind() == "trait_item" {
			i := slices.IndexFunc(f.items, func(other *item) bool { return other.node == holder })
			if i < 0 {
				return true
			}
			it.trait = f.items[i]
		}
		text = fmt.Appendf(append(text, f.tree.Source[copied:n.Start()]...), markFormat, len(p.items))
		copied, p.items, f.items = n.Start(), append(p.items, it), append(f.items, it)
		return true
	})
	return append(text, f.tree.Source[copied:]...)
}

func kindOf(n syntax.Node) string {
	kind, holder := n.Kind(), n.Parent().Parent()
	isMember := holder.Kind() == "impl_item" || holder.Kind() == "trait_item"
	switch {
	case kind == "struct_item", kind == "enum_item", kind == "union_item", kind == "trait_item", kind == "type_item" && !isMember:
		return "type"
	case kind != "function_item" && kind != "function_signature_item", holder.Child("trait").Exists():
		return ""
	case isMember:
		return "method"
	}
	return "function"
}

func attributesOf(n syntax.Node) (attributes []syntax.Node) {
	for above := n.Previous(); above.Kind() == "attribute_item" || above.IsExtra(); above = above.Previous() {
		if !above.IsExtra() {
			attributes = append(attributes, above)
		}
	}
	return attributes
}

// unmarked returns where an offset of the marked text lies in the original.
func (f *file) unmarked(offset uint32) uint32 {
	before := sort.Search(len(f.items), func(i int) bool { return f.items[i].node.Start()+uint32(i)*markLength >= offset })
	return offset - uint32(before)*markLength
}
