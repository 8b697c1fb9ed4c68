package graph

import (
	"context"
	"iter"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// Link is an [Edge] of the whole graph. Files are positions in [index.Snapshot.Files], and
// symbols indexes into their outlines.
type Link struct {
	From, ToFile, To int32
	Offset           uint32
	Role             facts.Role
	Certainty        resolve.Certainty
}

// Linked is the whole graph of a snapshot.
type Linked struct{ records []record }

type linkedKey struct{}

// Linked binds every use in the workspace.
func (g *Graph) Linked(ctx context.Context) (*Linked, error) {
	return index.Memo(g.Snapshot, linkedKey{}, func() (*Linked, error) {
		records, err := survey{"links", recordLinks}.run(ctx, g.Snapshot)
		return &Linked{records}, err
	})
}

const certaintyBits = 2

func recordLinks(g *Graph, u *lang.Unit, w *recorder) error {
	var last Site
	var edges []Edge
	return g.program.EachUse(u, func(use resolve.Use) (err error) {
		edges, err = g.appendEdgesOf(edges[:0], use)
		for _, e := range edges {
			w.number(int(e.Offset) - int(last.Offset))
			w.number(e.From.Symbol - last.From.Symbol)
			w.number(int(e.Role)<<certaintyBits | int(e.Certainty))
			w.string(e.To.File.Path)
			w.number(e.To.Symbol)
			last = e.Site
		}
		return err
	})
}

// In yields the uses in a file that bind or may bind to listed symbols, in source order. A use
// of unknown meaning is left out if it has more than five namesakes, and none leads on to overrides.
func (l *Linked) In(file int) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		var link Link
		for r := l.records[file]; r.more(); {
			link.Offset += uint32(r.number())
			link.From += int32(r.number())
			kind := r.number()
			link.Role, link.Certainty = facts.Role(kind>>certaintyBits), resolve.Certainty(kind&(1<<certaintyBits-1))
			if link.ToFile, link.To = r.file(), int32(r.number()); !yield(link) {
				return
			}
		}
	}
}

// override says that a member overrides or implements another.
type override struct{ member, base Node }

// overrides returns all those of the workspace.
func (g *Graph) overrides(ctx context.Context) (all []override, err error) {
	records, err := survey{"overrides", recordOverrides}.run(ctx, g.Snapshot)
	files := g.Snapshot.Files()
	for i, r := range records {
		for r.more() {
			all = append(all, override{Node{files[i], r.number()}, Node{files[r.file()], r.number()}})
		}
	}
	return all, err
}

func recordOverrides(g *Graph, u *lang.Unit, w *recorder) error {
	for i := range u.Symbols {
		s := lang.Symbol{Unit: u, ID: u.Symbols[i].Decl}
		if !s.IsMember() || !s.Kind().IsCallable() {
			continue
		}
		bases, err := g.program.Overridden(s)
		if err != nil {
			return err
		}
		for _, base := range g.nodesOf(bases) {
			w.number(i)
			w.string(base.File.Path)
			w.number(base.Symbol)
		}
	}
	return nil
}
