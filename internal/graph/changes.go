package graph

import (
	"bytes"
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/resolve"
)

// Effect is the way in which a symbol changed. Its values are part of the tools' replies.
type Effect string

// The effects.
const (
	Added            Effect = "added"
	Removed          Effect = "removed"
	SignatureChanged Effect = "signature"
	Modified         Effect = "modified"
)

// SymbolChange is a difference between two states of a file.
type SymbolChange struct {
	// Node is in the earlier snapshot if it was Removed. It is a file for a file
	// without symbols, and for a change to the code outside them.
	Node
	Effect Effect
}

// Changes is how a snapshot differs from an earlier state.
type Changes struct {
	// Before is that earlier state.
	Before  *index.Snapshot
	Symbols []SymbolChange
	// Starts are the nodes of the later snapshot from which the change spreads:
	// those changed, and those that used one that is gone.
	Starts []Node
	// Broken are those that used one that is gone, and are unchanged themselves.
	Broken []Node
}

// Changes compares the snapshot with the state that former brings back.
func (g *Graph) Changes(ctx context.Context, former []index.Change) (*Changes, error) {
	before, err := g.Snapshot.Overlay(ctx, former)
	if err != nil {
		return nil, err
	}
	c := &comparison{Changes: &Changes{Before: before}, after: g.Snapshot, successors: map[Node]Node{}}
	var paths []string
	for _, change := range former {
		paths = append(paths, change.Path)
	}
	for _, path := range sortedSet(paths) {
		if err := c.compareFile(before.File(path), g.Snapshot.File(path)); err != nil {
			return nil, err
		}
	}
	earlier, changed := New(before), map[Node]bool{}
	for _, n := range c.Starts {
		changed[n] = true
	}
	for _, gone := range c.gone {
		sites, err := earlier.usesOf(ctx, gone)
		if err != nil {
			return nil, err
		}
		for _, site := range sites {
			if user, ok := c.successor(site.From); ok && !changed[user] && site.Certainty == resolve.Certain {
				changed[user] = true
				c.Starts = append(c.Starts, user)
				if !c.isRedeclared(g, gone, user) {
					c.Broken = append(c.Broken, user)
				}
			}
		}
	}
	return c.Changes, nil
}

type comparison struct {
	*Changes
	after      *index.Snapshot
	gone       []Node
	successors map[Node]Node
}

// successor returns what a node of the earlier snapshot has become.
func (c *comparison) successor(n Node) (Node, bool) {
	if c.after.File(n.File.Path) == n.File {
		return n, true
	}
	later, ok := c.successors[n]
	return later, ok
}

// isRedeclared reports whether user's uses of the name of gone are all bound
// still, as when the declaration has only moved.
func (c *comparison) isRedeclared(g *Graph, gone, user Node) bool {
	u, err := g.program.Unit(user.File)
	if err != nil {
		return false
	}
	uses, err := g.program.Uses(u, resolve.Everywhere)
	return err == nil && !slices.ContainsFunc(uses, func(use resolve.Use) bool {
		return use.Name() == gone.File.Roster().Name(gone.Symbol) && !use.Meaning.Sure && u.Around(use.Expr().At) == user.Symbol
	})
}

func (c *comparison) record(n Node, effect Effect, listed bool) {
	if listed {
		c.Symbols = append(c.Symbols, SymbolChange{n, effect})
	}
	switch {
	case effect != Removed && n.File.Status.HasFacts():
		c.Starts = append(c.Starts, n)
	case effect == Removed && !n.IsFile():
		c.gone = append(c.gone, n)
	}
}

// state is one side of a file. A side that is absent or unparsed has no symbols.
type state struct {
	*facts.Outline
	text []byte
}

func stateOf(s *index.Snapshot, f *index.File) (state, error) {
	if f == nil || !f.Status.HasFacts() {
		return state{Outline: new(facts.Outline)}, nil
	}
	outline, err := s.Outline(f)
	if err != nil {
		return state{}, err
	}
	document, err := s.Document(f)
	if err != nil {
		return state{}, err
	}
	return state{outline, document.Text}, nil
}

// own returns the words of symbol i, or of the file, less those of the symbols in it.
func (s state) own(i int) []byte {
	span := facts.Span{End: uint32(len(s.text))}
	if i != facts.NoSymbol {
		span = s.Symbols[i].Range
	}
	var words []byte
	add := func(end uint32) {
		for line := range bytes.Lines(s.text[span.Start:end]) {
			if line = bytes.TrimRight(line, " \t\r\n"); len(line) > 0 {
				words = append(append(words, line...), '\n')
			}
		}
	}
	for j := i + 1; j < len(s.Symbols) && s.Symbols[j].Range.Start < span.End; j++ {
		inner := &s.Symbols[j]
		if inner.Parent == i && !inner.Flags.Has(facts.Local) && inner.Range.Start >= span.Start && inner.Range.End <= span.End {
			add(inner.Range.Start)
			span.Start = inner.Range.End
		}
	}
	add(span.End)
	return words
}

func (c *comparison) compareFile(old, now *index.File) error {
	if old == nil && now == nil || old != nil && now != nil && old.Hash == now.Hash {
		for i := facts.NoSymbol; old != nil && i < old.Roster().Len(); i++ {
			c.successors[Node{old, i}] = Node{now, i}
		}
		return nil
	}
	before, err := stateOf(c.Before, old)
	if err != nil {
		return err
	}
	after, err := stateOf(c.after, now)
	if err != nil {
		return err
	}
	switch {
	case now == nil:
		c.record(Node{old, facts.NoSymbol}, Removed, true)
	case old == nil:
		c.record(Node{now, facts.NoSymbol}, Added, true)
	case !now.Status.HasFacts() || !bytes.Equal(before.own(facts.NoSymbol), after.own(facts.NoSymbol)):
		c.record(Node{now, facts.NoSymbol}, Modified, true)
	}
	if now != nil {
		c.successors[Node{old, facts.NoSymbol}] = Node{now, facts.NoSymbol}
	}
	c.compareSymbols(old, now, before, after)
	return nil
}

func (c *comparison) compareSymbols(old, now *index.File, before, after state) {
	earlier, later := facts.Pair(before.Outline, after.Outline, before.text, after.text)
	// What comes or goes with its file or its owner is not listed by itself.
	stands := func(s *facts.Symbol, partners []int, other *index.File) bool {
		return other != nil && !s.Flags.Has(facts.Local) && (s.Parent == facts.NoSymbol || partners[s.Parent] != facts.NoSymbol)
	}
	for i, partner := range later {
		if partner == facts.NoSymbol {
			c.record(Node{old, i}, Removed, stands(&before.Symbols[i], later, now))
		} else {
			c.successors[Node{old, i}] = Node{now, partner}
		}
	}
	for i, was := range earlier {
		switch s := &after.Symbols[i]; {
		case was == facts.NoSymbol:
			c.record(Node{now, i}, Added, stands(s, earlier, old))
		case !facts.SameSignature(&before.Symbols[was], s):
			c.record(Node{now, i}, SignatureChanged, !s.Flags.Has(facts.Local))
		case !bytes.Equal(before.own(was), after.own(i)):
			c.record(Node{now, i}, Modified, !s.Flags.Has(facts.Local))
		}
	}
}
