package graph

import (
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// Step is one call of a chain.
type Step struct {
	Edge
	// Observed says that only traces show it. Its site is then the caller's declaration.
	Observed bool
}

// Witness returns the symbols that a running program was seen to call a node from.
type Witness func(Node) ([]lang.Symbol, error)

// chaining is a search for a chain, backwards from its end.
type chaining struct {
	*Graph
	end Node
	// anyUse says that the end is not callable, so that any use of it counts.
	anyUse  bool
	roles   []facts.Role
	witness Witness
	// observed holds the edges that came from the witness.
	observed map[Edge]bool
}

// Path returns a shortest chain of calls by which from comes to run to, through
// possible uses only if there is no other. Failing that, the calls that witness knows
// count, if it is not nil, and then a function that is passed on counts as called.
// With no chain, it says whether the search was exhaustive.
func (g *Graph) Path(ctx context.Context, from, to lang.Symbol, depth int, witness Witness) (steps []Step, exhaustive bool, err error) {
	same, err := g.program.Same(from)
	if err != nil {
		return nil, false, err
	}
	goals := g.nodesOf(same)
	isGoal := func(n Node) bool {
		// The code of a type is that of its members.
		isMember := !n.IsFile() && n.File.Path == from.Unit.Path && from.Unit.Symbols[n.Symbol].Parent == int(from.Decl().Symbol)
		return slices.Contains(goals, n) || from.Kind().IsType() && from.Listed() != nil && isMember
	}
	calls := []facts.Role{facts.AsCall}
	searches := []chaining{{roles: calls}, {roles: calls, witness: witness}, {roles: []facts.Role{facts.AsCall, facts.AsValue}, witness: witness}}
	if witness == nil {
		searches = searches[1:]
	}
	for _, c := range searches {
		c.Graph, c.end, c.anyUse, c.observed = g, g.NodeOf(to), !to.Kind().IsCallable(), map[Edge]bool{}
		reach, err := g.reach(ctx, []Node{c.end}, depth, c.sitesOf, isGoal)
		if err != nil {
			return nil, false, err
		}
		if last := len(reach.Nodes) - 1; last >= 0 && isGoal(reach.Nodes[last].From) {
			for r := reach.Nodes[last]; r.previous != nil; r = r.previous {
				steps = append(steps, Step{r.Edge, c.observed[r.Edge]})
			}
			return steps, true, nil
		}
		exhaustive = !reach.Cut && !reach.Deeper
	}
	return nil, exhaustive, nil
}

func (c chaining) sitesOf(ctx context.Context, n Node) ([]Site, error) {
	if n.IsFile() {
		return nil, nil
	}
	sites, err := c.usesOf(ctx, n)
	sites = slices.DeleteFunc(slices.Clone(sites), func(site Site) bool {
		return (n != c.end || !c.anyUse) && !slices.Contains(c.roles, site.Role)
	})
	if err != nil || c.witness == nil {
		return sites, err
	}
	callers, err := c.witness(n)
	for _, caller := range callers {
		site := Site{c.NodeOf(caller), caller.Decl().At, facts.AsCall, resolve.Dispatch}
		sites, c.observed[Edge{site, n}] = append(sites, site), true
	}
	return sites, err
}
