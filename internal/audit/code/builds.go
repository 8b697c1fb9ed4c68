package code

import (
	"slices"

	"tenon/internal/syntax"
)

// Builds returns the whole expressions that put text together around a string which accept picks.
// A tagged template is none, since its tag decides what becomes of its holes.
func (f *File) Builds(accept func(written []byte) bool) (whole []syntax.Node) {
	for _, n := range f.All(String) {
		if !accept(n.Bytes()) || f.Role(n.Parent()) == Invocation {
			continue
		}
		for outer := f.builderOf(n); outer.Exists(); outer = f.builderOf(n) {
			n = outer
		}
		if !slices.Contains(whole, n) {
			whole = append(whole, n)
		}
	}
	return whole
}

// builderOf returns the expression that makes a longer text of n, if there is one.
func (f *File) builderOf(n syntax.Node) syntax.Node {
	switch parent := n.Parent(); f.Role(parent) {
	case Adjacent:
		return parent
	case Binary:
		if _, operator, _ := Operation(parent); operator == "+" || operator == "%" {
			return parent
		}
	case Wrapper:
		if f.Bare(parent) == f.Bare(n) && f.Role(parent.Parent()) != Invocation {
			return parent
		}
	}
	c := f.CallAt(f.Around(n, Invocation))
	if c == nil {
		return syntax.Node{}
	}
	if at, fills := f.formatOf(c); fills && c.Args[at] == n || c.Receiver == n && (f.Is("format_method", c) || f.Is("convert", c) || f.Is("append", c)) {
		return c.Node
	}
	return syntax.Node{}
}

// Shown returns the names and members whose values are part of the text or the collection n.
func (f *File) Shown(n syntax.Node) (shown []syntax.Node) {
	var parts []syntax.Node
	switch n = f.Bare(n); f.Role(n) {
	case Name, Member, Index:
		return []syntax.Node{n}
	case String, Adjacent, Collection:
		parts = slices.Collect(n.Parts())
	case Hole:
		parts = append(parts, f.Operand(n, 0))
	case Field:
		parts = append(parts, f.Operand(n, 1))
	case Binary:
		if left, operator, right := Operation(n); operator == "+" || operator == "%" {
			parts = append(parts, left, right)
		}
	case Invocation:
		if c := f.calls[n]; f.Is("format", c) || f.Is("format_method", c) {
			parts = c.Args
		}
	}
	for _, part := range parts {
		shown = append(shown, f.Shown(part)...)
	}
	return shown
}
