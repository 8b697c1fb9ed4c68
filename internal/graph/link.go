package graph

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// batchBytes is how much source one resolver works through before it is dropped,
// with all the facts that it has loaded.
const batchBytes = 3 << 20

// EachUnit calls visit for every file of files that has facts, from several
// goroutines, with the file's position in files. Each unit comes with a Graph
// that holds it; nodes are the same in all of them, but symbols are not.
func EachUnit(ctx context.Context, s *index.Snapshot, files []*index.File, visit func(g *Graph, i int, u *lang.Unit) error) error {
	workers, total := min(runtime.GOMAXPROCS(0), 4), int64(0)
	for _, f := range files {
		if f.Status.HasFacts() {
			total += f.Size
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	limit := min(batchBytes, max(total/int64(workers)+1, batchBytes/16))
	for first, end := 0, 0; first < len(files); first = end {
		for size := int64(0); end < len(files) && size < limit; end++ {
			if files[end].Status.HasFacts() {
				size += files[end].Size
			}
		}
		first, end := first, end
		group.Go(func() error {
			g := newGraph(s, resolve.New(s))
			for i := first; i < end && ctx.Err() == nil; i++ {
				if !files[i].Status.HasFacts() {
					continue
				}
				u, err := g.program.Unit(files[i])
				if err == nil {
					err = visit(g, i, u)
				}
				if err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// Program returns the resolver behind g.
func (g *Graph) Program() *resolve.Program { return g.program }

// Link is an [Edge] of the whole graph, packed. Files are positions in
// [index.Snapshot.Files], and symbols indexes into their outlines.
type Link struct {
	From, ToFile, To int32
	Offset           uint32
	Role             facts.Role
	Certainty        resolve.Certainty
}

// Override says that a member overrides or implements another.
type Override struct{ Member, Base Node }

// Linked is the whole graph of a snapshot.
type Linked struct {
	// Links holds, for each of the snapshot's files, the uses in it that bind or may
	// bind to listed symbols, in source order. A use of unknown meaning is left out
	// if it has more than five namesakes, and none leads on to overrides.
	Links     [][]Link
	Overrides []Override
}

type linkedKey struct{}

// Linked binds every use in the workspace, once for each snapshot.
func (g *Graph) Linked(ctx context.Context) (*Linked, error) {
	return index.Memo(g.Snapshot, linkedKey{}, func() (*Linked, error) {
		files := g.Snapshot.Files()
		positions := make(map[*index.File]int32, len(files))
		for i, f := range files {
			positions[f] = int32(i)
		}
		links, overrides := make([][]Link, len(files)), make([][]Override, len(files))
		err := EachUnit(ctx, g.Snapshot, files, func(g *Graph, i int, u *lang.Unit) (err error) {
			if links[i], err = g.linksIn(u, positions); err == nil {
				overrides[i], err = g.overridesIn(u)
			}
			return err
		})
		return &Linked{links, slices.Concat(overrides...)}, err
	})
}

func (g *Graph) linksIn(u *lang.Unit, positions map[*index.File]int32) ([]Link, error) {
	uses, err := g.program.Uses(u, resolve.Everywhere)
	if err != nil {
		return nil, err
	}
	var links []Link
	for _, use := range uses {
		edges, err := g.edgesOf(use)
		if err != nil {
			return nil, err
		}
		for _, e := range edges {
			links = append(links, Link{int32(e.From.Symbol), positions[e.To.File], int32(e.To.Symbol), e.Offset, e.Role, e.Certainty})
		}
	}
	return slices.Clone(links), nil
}

func (g *Graph) overridesIn(u *lang.Unit) (overrides []Override, err error) {
	for i := range u.Symbols {
		if s := (lang.Symbol{Unit: u, ID: u.Symbols[i].Decl}); s.IsMember() && s.Kind().IsCallable() {
			bases, err := g.Overridden(s)
			if err != nil {
				return nil, err
			}
			for _, base := range bases {
				overrides = append(overrides, Override{g.NodeOf(s), base})
			}
		}
	}
	return overrides, nil
}
