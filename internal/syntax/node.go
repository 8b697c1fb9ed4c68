package syntax

import (
	"bytes"
	"iter"
	"strings"
)

// Node is a place in a [Tree]. Nodes are comparable. The zero Node stands for
// "none": every method accepts it and returns zero values, so look-ups chain.
type Node struct {
	tree  *Tree
	index int32
}

var noRecord Record

func (n Node) record() *Record {
	if n.tree == nil {
		return &noRecord
	}
	return &n.tree.records[n.index]
}

// Exists reports whether n is a node rather than "none".
func (n Node) Exists() bool { return n.tree != nil }

// Kind returns the node's type, such as "call_expression" or "(". A literal
// token can share its name with a named kind; [Node.IsNamed] tells them apart.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.Grammar.Kinds[n.record().Kind].Name
}

// KindIndex returns the index of the node's type in [Grammar.Kinds].
func (n Node) KindIndex() int { return int(n.record().Kind) }

// Field returns the name of the field that n fills in its parent, or "".
func (n Node) Field() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.Grammar.Fields[n.record().Field]
}

// IsNamed reports whether n is a grammar rule rather than a literal token.
func (n Node) IsNamed() bool { return n.tree != nil && n.tree.Grammar.Kinds[n.record().Kind].Named }

// IsError reports whether n holds text that the parser skipped.
func (n Node) IsError() bool { return n.record().Flags&FlagError != 0 }

// IsMissing reports whether the parser assumed n although it is not in the source.
func (n Node) IsMissing() bool { return n.record().Flags&FlagMissing != 0 }

// IsExtra reports whether n may stand anywhere, as a comment does.
func (n Node) IsExtra() bool { return n.record().Flags&FlagExtra != 0 }

// HasError reports whether n or a descendant is an error or missing.
func (n Node) HasError() bool { return n.record().Flags&flagHasError != 0 }

// Start returns the offset of the node's first byte.
func (n Node) Start() uint32 { return n.record().Start }

// End returns the offset just past the node's last byte.
func (n Node) End() uint32 { return n.record().End }

// Bytes returns the node's source without copying it.
func (n Node) Bytes() []byte {
	if n.tree == nil {
		return nil
	}
	r := n.record()
	return n.tree.Source[r.Start:r.End]
}

// Source returns the whole text that n is a part of.
func (n Node) Source() []byte {
	if n.tree == nil {
		return nil
	}
	return n.tree.Source
}

// Indent returns the white space that starts the first line of n, and whether only that precedes it.
// It looks back only so far, for the sake of minified code.
func (n Node) Indent() (indent []byte, leads bool) {
	const longestLine = 1000
	line := n.Source()[max(0, int(n.Start())-longestLine):n.Start()]
	line = line[bytes.LastIndexByte(line, '\n')+1:]
	rest := bytes.TrimLeft(line, " \t")
	return line[:len(line)-len(rest)], len(rest) == 0
}

// Text returns a copy of the node's source.
func (n Node) Text() string { return string(n.Bytes()) }

// Is reports whether the node's source is text.
func (n Node) Is(text string) bool { return string(n.Bytes()) == text }

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.tree == nil || n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.tree.parents[n.index]}
}

// FirstChild returns the first child, be it a token or a comment.
func (n Node) FirstChild() Node {
	if r := n.record(); r.Size < 2 || r.Flags&flagCut != 0 {
		return Node{}
	}
	return Node{n.tree, n.index + 1}
}

// LastChild returns the last child, be it a token or a comment.
func (n Node) LastChild() Node {
	if !n.FirstChild().Exists() {
		return Node{}
	}
	return n.childAround(n.index + int32(n.record().Size) - 1)
}

// childAround returns the child of n whose subtree holds the given descendant.
func (n Node) childAround(descendant int32) Node {
	for n.tree.parents[descendant] != n.index {
		descendant = n.tree.parents[descendant]
	}
	return Node{n.tree, descendant}
}

// Next returns the following sibling.
func (n Node) Next() Node {
	if n.tree == nil {
		return Node{}
	}
	t := n.tree
	next := n.index + int32(t.records[n.index].Size)
	if int(next) == len(t.records) || t.parents[next] != t.parents[n.index] {
		return Node{}
	}
	return Node{t, next}
}

// Previous returns the preceding sibling.
func (n Node) Previous() Node {
	parent := n.Parent()
	if !parent.Exists() || parent.index == n.index-1 {
		return Node{}
	}
	return parent.childAround(n.index - 1)
}

// PreviousCode returns the nearest preceding sibling that is no comment or other extra.
func (n Node) PreviousCode() Node {
	code := n.Previous()
	for code.IsExtra() {
		code = code.Previous()
	}
	return code
}

// Children yields every child, tokens and comments included.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := n.FirstChild(); c.Exists() && yield(c); {
			c = c.Next()
		}
	}
}

// isPart reports whether n carries structure: a named node that is no comment.
// Skipped text counts, since it can hold whole declarations.
func (n Node) isPart() bool { return n.IsNamed() && (!n.IsExtra() || n.IsError()) }

// Parts yields the named children other than comments.
func (n Node) Parts() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := n.FirstChild(); c.Exists(); c = c.Next() {
			if c.isPart() && !yield(c) {
				return
			}
		}
	}
}

// Part returns the i-th of [Node.Parts], counting from 0.
func (n Node) Part(i int) Node {
	for c := range n.Parts() {
		if i == 0 {
			return c
		}
		i--
	}
	return Node{}
}

// Child returns the first child in the given field.
func (n Node) Child(field string) Node {
	for c := n.FirstChild(); c.Exists(); c = c.Next() {
		if c.Field() == field {
			return c
		}
	}
	return Node{}
}

// ChildrenIn yields the named children in the given field.
func (n Node) ChildrenIn(field string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := n.FirstChild(); c.Exists(); c = c.Next() {
			if c.Field() == field && c.IsNamed() && !yield(c) {
				return
			}
		}
	}
}

// ChildOfKind returns the first child of the given kind, which may be a token.
func (n Node) ChildOfKind(kind string) Node {
	for c := n.FirstChild(); c.Exists(); c = c.Next() {
		if c.Kind() == kind {
			return c
		}
	}
	return Node{}
}

// Has reports whether n has a child of the given kind, which may be a token.
func (n Node) Has(kind string) bool { return n.ChildOfKind(kind).Exists() }

// Walk calls visit on n and its descendants in pre-order, without recursion.
// It skips the children of a node for which visit returns false.
func (n Node) Walk(visit func(Node) bool) {
	end := n.index + int32(n.record().Size)
	for at := n; at.index < end; {
		if r := at.record(); visit(at) && r.Flags&flagCut == 0 {
			at.index++
		} else {
			at.index += int32(r.Size)
		}
	}
}

// Covering returns the smallest node under n that holds the whole byte range.
func (n Node) Covering(start, end uint32) Node {
	for c := n.FirstChild(); c.Exists() && c.Start() <= start; {
		if end <= c.End() && start < c.End() {
			n, c = c, c.FirstChild()
		} else {
			c = c.Next()
		}
	}
	return n
}

// String returns the named nodes under n as an S-expression.
func (n Node) String() string {
	var out strings.Builder
	n.describe(&out)
	return out.String()
}

func (n Node) describe(out *strings.Builder) {
	out.WriteByte('(')
	if n.IsMissing() {
		out.WriteString("MISSING ")
	}
	out.WriteString(n.Kind())
	for c := range n.Children() {
		if !c.IsNamed() && !c.IsMissing() {
			continue
		}
		out.WriteByte(' ')
		if field := c.Field(); field != "" {
			out.WriteString(field + ": ")
		}
		c.describe(out)
	}
	out.WriteByte(')')
}
