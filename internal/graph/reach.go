package graph

import (
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// Reached is a node that depends on where a walk began. Its Edge leads from it one
// step back towards there.
type Reached struct {
	Edge
	Depth int
	// Weakest is the certainty of the weakest step on the way.
	Weakest resolve.Certainty

	previous *Reached
}

// Reach is everything that depends on some nodes, nearest first. What is reached
// through a possible use alone comes after all else.
type Reach struct {
	Nodes []*Reached
	// Importers are the sites that only import one of the first nodes.
	Importers []Site
	// Deeper says that there is more beyond the depth asked for; Cut, that the walk
	// stopped at maxNodes.
	Deeper, Cut bool
}

// AnyDepth lets a walk go on until it ends.
const AnyDepth = maxNodes

// Reach walks from each of starts to its users, to theirs, and so on.
func (g *Graph) Reach(ctx context.Context, starts []Node, depth int) (*Reach, error) {
	return g.reach(ctx, starts, depth, g.dependents, func(Node) bool { return false })
}

// spread is a walk under way. It goes breadth first over the firm uses, and then
// again with the possible ones.
type spread struct {
	Reach
	depth  int
	isGoal func(Node) bool
	found  map[Node]bool
	levels [][]*Reached // by depth
}

func (g *Graph) reach(ctx context.Context, starts []Node, depth int, step func(context.Context, Node) ([]Site, error), isGoal func(Node) bool) (*Reach, error) {
	s := &spread{depth: depth, isGoal: isGoal, found: map[Node]bool{}}
	for _, n := range starts {
		s.add(&Reached{Edge: Edge{Site: Site{From: n}}, Weakest: resolve.Certain})
	}
	for _, weakest := range []resolve.Certainty{resolve.Dispatch, resolve.Possible} {
		for level := 0; level < len(s.levels); level++ {
			for _, r := range s.levels[level] {
				if s.Cut = len(s.found) > maxNodes+len(starts); s.Cut {
					return &s.Reach, nil
				}
				sites, err := step(ctx, r.From)
				if err != nil || s.follow(r, sites, weakest) {
					return &s.Reach, err
				}
				if s.Deeper && level == depth {
					break
				}
			}
		}
	}
	return &s.Reach, nil
}

func (s *spread) add(r *Reached) {
	if s.found[r.From] = true; r.Depth == len(s.levels) {
		s.levels = append(s.levels, nil)
	}
	s.levels[r.Depth] = append(s.levels[r.Depth], r)
}

// follow takes the uses of r that are firm enough, and reports whether one is the goal.
func (s *spread) follow(r *Reached, sites []Site, weakest resolve.Certainty) bool {
	for _, site := range sites {
		switch {
		case site.Role == facts.AsImport && r.Depth == 0 && weakest == resolve.Possible:
			s.Importers = append(s.Importers, site)
		case site.Role == facts.AsImport || site.Certainty > weakest || s.found[site.From]:
		case r.Depth == s.depth:
			s.Deeper = true
		default:
			next := &Reached{Edge{site, r.From}, r.Depth + 1, max(r.Weakest, site.Certainty), r}
			s.add(next)
			if s.Nodes = append(s.Nodes, next); s.isGoal(site.From) {
				return true
			}
		}
	}
	return false
}

// dependents returns the uses of a node, and the ties by which code that no use
// names can still come to run it.
func (g *Graph) dependents(ctx context.Context, n Node) ([]Site, error) {
	if n.IsFile() {
		return nil, nil
	}
	sites, err := g.usesOf(ctx, n)
	if err != nil {
		return nil, err
	}
	if g.spare != nil {
		g = g.spare // it has just resolved this node's uses
	}
	s, err := g.symbolOf(n)
	if err != nil {
		return nil, err
	}
	tie := func(to Node, certainty resolve.Certainty) []Site {
		return append(slices.Clip(sites), Site{From: to, Offset: s.Decl().At, Certainty: certainty})
	}
	if s.Has(facts.Local) && s.Listed().Parent != facts.NoSymbol {
		return tie(Node{n.File, s.Listed().Parent}, resolve.Certain), nil
	}
	if !s.IsMember() || !s.Kind().IsCallable() || s.Has(facts.Test) {
		return sites, nil
	}
	// A library, an operator or reflection may call a method for whoever has its type.
	overridden, err := g.program.Overridden(s)
	if err != nil || len(sites) > 0 && !slices.ContainsFunc(overridden, func(base lang.Symbol) bool { return base.Unit.Prelude }) {
		return sites, err
	}
	var owner *lang.Type
	if err := g.program.Ask(s.Unit, func(r lang.Resolver) { owner = r.OwnerOf(s).Arms()[0] }); err != nil {
		return nil, err
	}
	if owner.Is(lang.Named) && !owner.Symbol.Unit.Prelude {
		return tie(g.NodeOf(owner.Symbol), resolve.Possible), nil
	}
	return sites, nil
}
