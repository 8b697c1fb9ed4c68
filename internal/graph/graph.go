// Package graph answers what is connected to what: references, calls, reach and
// imports. It walks the resolver's bindings on demand, and links every file only
// for questions about the whole workspace.
package graph

import (
	"cmp"
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/resolve"
)

// Node is a listed symbol, or with the Symbol [facts.NoSymbol], the code of a file
// that stands in none. Nodes of one snapshot are comparable.
type Node struct {
	File   *index.File
	Symbol int
}

// IsFile reports whether n is a file's top-level code.
func (n Node) IsFile() bool { return n.Symbol == facts.NoSymbol }

// IsTest reports whether n is a test, or the top-level code of a test file.
func (n Node) IsTest() bool {
	if n.IsFile() {
		return n.File.Role == index.Test
	}
	return n.File.Roster().Flags(n.Symbol).Has(facts.Test)
}

func compareNodes(x, y Node) int {
	return cmp.Or(cmp.Compare(x.File.Role, y.File.Role), cmp.Compare(x.File.Path, y.File.Path), cmp.Compare(x.Symbol, y.Symbol))
}

// Site is a place where one node uses a name.
type Site struct {
	From      Node
	Offset    uint32
	Role      facts.Role
	Certainty resolve.Certainty
}

// Edge is a site, and the node that it leads to.
type Edge struct {
	Site
	To Node
}

// Graph answers questions about one snapshot. It is not safe for concurrent use.
type Graph struct {
	Snapshot *index.Snapshot
	program  *resolve.Program
	uses     map[Node][]Site
	files    map[*lang.Unit]*index.File
	spare    *Graph
}

// New returns the graph of a snapshot. Its symbols are those of [resolve.Of].
func New(s *index.Snapshot) *Graph { return newGraph(s, resolve.Of(s)) }

func newGraph(s *index.Snapshot, program *resolve.Program) *Graph {
	return &Graph{Snapshot: s, program: program, uses: map[Node][]Site{}, files: map[*lang.Unit]*index.File{}}
}

// Program returns the resolver behind g.
func (g *Graph) Program() *resolve.Program { return g.program }

func (g *Graph) fileOf(u *lang.Unit) *index.File {
	f := g.files[u]
	if f == nil {
		f = g.Snapshot.File(u.Path)
		g.files[u] = f
	}
	return f
}

// NodeOf returns the node of a symbol, or of the one around it if it is not listed.
func (g *Graph) NodeOf(s lang.Symbol) Node {
	if s.Listed() == nil {
		return g.nodeAt(s.Unit, s.Decl().At)
	}
	return Node{g.fileOf(s.Unit), int(s.Decl().Symbol)}
}

func (g *Graph) nodeAt(u *lang.Unit, offset uint32) Node {
	return Node{g.fileOf(u), u.Around(offset)}
}

func (g *Graph) symbolOf(n Node) (lang.Symbol, error) { return g.program.Symbol(n.File, n.Symbol) }

// hasNode reports whether an outline of the workspace lists s.
func hasNode(s lang.Symbol) bool { return !s.Unit.Prelude && s.Listed() != nil }

// nodesOf returns the nodes of those symbols that have one.
func (g *Graph) nodesOf(symbols []lang.Symbol) (nodes []Node) {
	for _, s := range symbols {
		if hasNode(s) {
			nodes = append(nodes, g.NodeOf(s))
		}
	}
	return nodes
}

// References returns every use of s: the firmest first, then source before tests,
// then by path and offset.
func (g *Graph) References(ctx context.Context, s lang.Symbol) ([]Site, error) {
	references, err := g.program.References(ctx, s)
	sites := make([]Site, len(references))
	for i, r := range references {
		sites[i] = Site{g.nodeAt(r.Unit, r.Expr().At), r.Expr().At, r.Expr().Role, r.Certainty}
	}
	sites = append(sites, g.unspelledImports(references)...)
	slices.SortStableFunc(sites, func(x, y Site) int {
		return cmp.Or(cmp.Compare(x.Certainty, y.Certainty), cmp.Compare(x.From.File.Role, y.From.File.Role),
			cmp.Compare(x.From.File.Path, y.From.File.Path), cmp.Compare(x.Offset, y.Offset))
	})
	return sites, err
}

// unspelledImports returns the imports that references lead through, and that are no
// uses themselves since they do not name what they take, like that of a default export.
func (g *Graph) unspelledImports(references []resolve.Reference) (sites []Site) {
	seen := map[lang.Symbol]bool{}
	for _, r := range references {
		via := r.Meaning.Via
		if via.Unit != r.Unit || seen[via] || r.Op() != facts.OpName || via.Name() != r.Name() {
			continue
		}
		seen[via] = true
		if taken := via.Unit.Site(via.Decl().Value); taken.Op() == facts.OpMember && !taken.Expr().IsUse() {
			sites = append(sites, Site{g.nodeAt(via.Unit, via.Decl().At), via.Decl().At, facts.AsImport, r.Certainty})
		}
	}
	return sites
}

// maxFootprint is how many bytes of facts a long walk lets one resolver gather.
const maxFootprint = 96 << 20

// walker returns a graph for one step of a walk: g, until its resolver is large,
// and from then on others that are dropped when they are.
func (g *Graph) walker() *Graph {
	if g.spare == nil {
		g.spare = g
	}
	if g.spare.program.Footprint() > maxFootprint {
		g.spare = newGraph(g.Snapshot, resolve.New(g.Snapshot))
	}
	return g.spare
}

// usesOf is References for a node that is no file.
func (g *Graph) usesOf(ctx context.Context, n Node) ([]Site, error) {
	if sites, ok := g.uses[n]; ok {
		return sites, nil
	}
	walker := g.walker()
	s, err := walker.symbolOf(n)
	if err != nil {
		return nil, err
	}
	sites, err := walker.References(ctx, s)
	if err == nil {
		g.uses[n] = sites
	}
	return sites, err
}

// Hiding returns the files that may use s but were not parsed in full, or at all,
// or whose language is not resolved with that of s, as Kotlin is not with Java.
func (g *Graph) Hiding(s lang.Symbol) []*index.File {
	files, guests := g.Snapshot.Files(), Guests(g.Snapshot, s)
	if s.Listed() == nil && !s.IsMember() {
		files, guests = g.Snapshot.Under(s.Unit.Path), nil
	}
	hiding := slices.DeleteFunc(g.Snapshot.Hiding(files, s.Name()), func(f *index.File) bool {
		return languages.Named(f.Language).Family != s.Unit.Language.Family
	})
	names := s.Unit.Language.Editing.Naming.ForGuests(s)
	for _, f := range guests {
		unresolved := names
		if isKin(f, s) {
			unresolved = names[1:]
		}
		if slices.ContainsFunc(unresolved, func(name string) bool { return g.Snapshot.HasWord(f, name) }) {
			hiding = append(hiding, f)
		}
	}
	return hiding
}

type guestsKey struct{ language *lang.Language }

func isKin(f *index.File, s lang.Symbol) bool {
	return f.IsCode() && languages.Named(f.Language).Family == s.Unit.Language.Family
}

// Guests returns the files of [lang.Naming.Guests] that could use a symbol.
func Guests(snapshot *index.Snapshot, s lang.Symbol) []*index.File {
	isShared := s.Has(facts.Exported) || s.IsMember()
	return slices.DeleteFunc(slices.Clone(guestsOf(snapshot, s.Unit.Language)), func(f *index.File) bool {
		return !isShared && f.Path != s.Unit.Path && isKin(f, s)
	})
}

func guestsOf(s *index.Snapshot, language *lang.Language) []*index.File {
	guests, _ := index.Memo(s, guestsKey{language}, func() (guests []*index.File, _ error) { // it cannot fail
		for _, f := range s.Files() {
			if language.Editing.Naming.IsGuest(f.Path) {
				guests = append(guests, f)
			}
		}
		return guests, nil
	})
	return guests
}

// Implementations returns the subtypes of a type, or the members that override or
// implement a member. One without a name stands as the node around it.
func (g *Graph) Implementations(s lang.Symbol) ([]Node, error) {
	symbols, err := g.program.Implementations(s)
	var nodes []Node
	for _, implementation := range symbols {
		nodes = append(nodes, g.NodeOf(implementation))
	}
	slices.SortFunc(nodes, compareNodes)
	return slices.Compact(nodes), err
}

// Overridden returns the members of the workspace that s overrides or implements.
func (g *Graph) Overridden(s lang.Symbol) ([]Node, error) {
	symbols, err := g.program.Overridden(s)
	nodes := g.nodesOf(symbols)
	slices.SortFunc(nodes, compareNodes)
	return nodes, err
}

// Alternatives returns the other declarations that are one thing with s.
func (g *Graph) Alternatives(s lang.Symbol) ([]Node, error) {
	same, err := g.program.Same(s)
	return g.nodesOf(slices.DeleteFunc(same, func(other lang.Symbol) bool { return other == s })), err
}

// Inside returns the nodes of a file or folder: each file's own, and its symbols.
func (g *Graph) Inside(path string) (nodes []Node) {
	for _, f := range g.Snapshot.Under(path) {
		for i := facts.NoSymbol; i < f.Roster().Len() && f.Status.HasFacts(); i++ {
			nodes = append(nodes, Node{f, i})
		}
	}
	return nodes
}
