package formats

import (
	"bytes"
	"iter"

	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// A "for" holds no items, so the comma makes an error of what would else join its last name.
var hclLists = lang.Lists{
	Kinds: "tuple object for_tuple_expr for_object_expr", Lined: "object", Separator: ',',
	Tokens: lexer{lineComments: []string{"#", "//"}, quotes: `"`, backslashes: true}.spans,
}

// crowdedLines yields what lacks a line end before it. The grammar takes line ends for mere space.
func crowdedLines(root syntax.Node) iter.Seq2[syntax.Node, string] {
	// The byte before the gap counts, as a here-document ends with its line.
	adjoin := func(a, b syntax.Node) bool {
		return a.End() > a.Start() && a.End() <= b.Start() && !bytes.Contains(root.Bytes()[a.End()-1-root.Start():b.Start()-root.Start()], []byte("\n"))
	}
	return func(yield func(syntax.Node, string) bool) {
		more := true
		root.Walk(func(n syntax.Node) bool {
			if more && !n.HasError() {
				if crowded := firstCrowded(n, adjoin); crowded.Exists() {
					more = yield(crowded, "a line end is missing before this")
				}
			}
			return more
		})
	}
}

func firstCrowded(n syntax.Node, adjoin func(a, b syntax.Node) bool) (none syntax.Node) {
	var last syntax.Node
	if kind := n.Kind(); kind != "body" && kind != "object" {
		return none
	}
	for child := range n.Children() {
		switch child.Kind() {
		case ",":
			last = none
		case "attribute", "block", "object_elem":
			if last.Exists() && adjoin(last, child) {
				return child
			}
			last = child
		}
	}
	if block := n.Parent(); block.Kind() == "block" && last.Exists() {
		// A block has its braces on lines of their own, or is one argument between them.
		first, closer := n.Part(0), block.ChildOfKind("block_end")
		switch isShort := adjoin(block.ChildOfKind("block_start"), first); {
		case isShort && (first != last || first.Kind() == "block" || !adjoin(last, closer)):
			return first
		case !isShort && adjoin(last, closer):
			return closer
		}
	}
	return none
}
