package graph

import (
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// Call is a call that was reached in Depth steps from the symbol asked about.
type Call struct {
	Edge
	Depth int
}

// Calls is a part of the call graph, nearest first.
type Calls struct {
	Calls []Call
	// AsValue counts the places that pass the symbol on without calling it.
	AsValue int
	// Outside and Unresolved name the callees that are not in the workspace, and
	// those that could not be told.
	Outside, Unresolved []string
	// Cut says that the walk stopped at maxNodes.
	Cut bool
}

// maxNodes bounds a walk over the graph.
const maxNodes = 20_000

// Callers returns the calls of s, of its callers, and so on to the given depth.
func (g *Graph) Callers(ctx context.Context, s lang.Symbol, depth int) (*Calls, error) {
	direct, err := g.References(ctx, s)
	if err != nil {
		return nil, err
	}
	result, start := new(Calls), g.NodeOf(s)
	for _, site := range direct {
		if site.Role == facts.AsValue {
			result.AsValue++
		}
	}
	return result, result.walk(start, depth, func(c Edge) Node { return c.From }, func(n Node, level int) (edges []Edge, err error) {
		sites := direct
		if level > 1 {
			sites, err = g.usesOf(ctx, n)
		}
		for _, site := range sites {
			if site.Role == facts.AsCall {
				edges = append(edges, Edge{site, n})
			}
		}
		return edges, err
	})
}

// Callees returns the calls in the code of s, in theirs, and so on to the given depth.
func (g *Graph) Callees(ctx context.Context, s lang.Symbol, depth int) (*Calls, error) {
	result := new(Calls)
	return result, result.walk(g.NodeOf(s), depth, func(c Edge) Node { return c.To }, func(n Node, level int) ([]Edge, error) {
		caller, err := g.symbolOf(n)
		if err != nil || level > 1 && !caller.Kind().IsCallable() {
			return nil, err
		}
		uses, err := g.program.Uses(caller.Unit, caller.Listed().Range)
		if err != nil {
			return nil, err
		}
		var edges []Edge
		for _, use := range slices.DeleteFunc(uses, func(use resolve.Use) bool { return use.Expr().Role != facts.AsCall }) {
			called, err := g.called(use)
			if err != nil {
				return nil, err
			}
			if edges = append(edges, called...); len(called) == 0 && level == 1 {
				result.noteUnlinked(use)
			}
		}
		return edges, ctx.Err()
	})
}

// walk goes breadth first from start over the edges that step gives for a node.
func (c *Calls) walk(start Node, depth int, far func(Edge) Node, step func(n Node, level int) ([]Edge, error)) error {
	seen, frontier := map[Node]bool{start: true}, []Node{start}
	for level := 1; level <= depth && len(frontier) > 0; level++ {
		var next []Node
		for _, n := range frontier {
			if c.Cut = len(seen) > maxNodes; c.Cut {
				return nil
			}
			edges, err := step(n, level)
			if err != nil {
				return err
			}
			for _, edge := range edges {
				c.Calls = append(c.Calls, Call{edge, level})
				if n := far(edge); !seen[n] && !n.IsFile() && edge.Certainty != resolve.Possible {
					seen[n], next = true, append(next, n)
				}
			}
		}
		frontier = next
	}
	return nil
}

func (c *Calls) noteUnlinked(use resolve.Use) {
	m, name := use.Meaning, use.Name()
	if use.Op() == facts.OpMember && use.X().Op() == facts.OpName && use.X().Expr().IsUse() {
		name = use.X().Name() + "." + name
	}
	list := &c.Outside
	if !m.Sure || len(m.Symbols) > 0 && !m.Symbols[0].Unit.Prelude {
		list = &c.Unresolved // a local that holds a function counts here too
	}
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}

// called returns the edges of a use, and those to the overrides that it may run.
func (g *Graph) called(use resolve.Use) ([]Edge, error) {
	edges, err := g.appendEdgesOf(nil, use)
	if err != nil || !use.Meaning.Sure || use.IsStaticallyBound() {
		return edges, err
	}
	for _, s := range use.Meaning.Symbols {
		if !s.Kind().IsCallable() || s.Unit.Prelude {
			continue
		}
		overrides, err := g.program.Implementations(s)
		if err != nil {
			return nil, err
		}
		overrides = slices.DeleteFunc(overrides, func(s lang.Symbol) bool { return s.Has(facts.Abstract) })
		edges = g.appendEdges(edges, use, resolve.Dispatch, overrides)
	}
	return edges, nil
}

// maxCandidates is the most namesakes that an unresolved use gets edges to.
const maxCandidates = 5

// appendEdgesOf adds the edges from a use to the listed symbols that it binds to, or may.
func (g *Graph) appendEdgesOf(edges []Edge, use resolve.Use) ([]Edge, error) {
	certainty := func(m lang.Meaning) resolve.Certainty {
		if m.Sure {
			return resolve.Certain
		}
		return resolve.Possible
	}
	symbols, err := g.program.Candidates(use, maxCandidates)
	edges = g.appendEdges(edges, use, certainty(use.Meaning), symbols)
	return g.appendEdges(edges, use, certainty(use.Constructors), use.Constructors.Symbols), err
}

func (g *Graph) appendEdges(edges []Edge, use resolve.Use, certainty resolve.Certainty, symbols []lang.Symbol) []Edge {
	for _, s := range symbols {
		if !hasNode(s) {
			continue
		}
		if to := g.NodeOf(s); !slices.ContainsFunc(edges, func(e Edge) bool { return e.To == to }) {
			edges = append(edges, Edge{Site{g.nodeAt(use.Unit, use.Expr().At), use.Expr().At, use.Expr().Role, certainty}, to})
		}
	}
	return edges
}
