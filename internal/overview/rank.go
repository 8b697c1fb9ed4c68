// Package overview describes a code base as a whole: what matters most in it, how it
// is put together, what it offers and how it is written.
package overview

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/resolve"
)

// Ranking orders the symbols of one snapshot by how much the rest leans on them.
// It is immutable.
type Ranking struct {
	snapshot *index.Snapshot
	files    []*index.File
	position map[*index.File]int32
	// Nodes are numbered file by file: a file's top-level code, then its symbols.
	// first holds where each file's numbers start, and last of all their count.
	first []int32
	nodes []rankedNode
	// ties are ordered by where they start.
	ties []tie
	// order lists the nodes that a map shows, the weightiest first.
	order []int32
}

type rankedNode struct {
	file int32
	// owner is the type that the node is a member of, or noNode.
	owner int32
	// appeal is what the declaration itself says of its interest; 0 keeps it off the map.
	appeal float32
	score  float32
	// nameAt is where its name starts; its attributes and decorators stand before that.
	nameAt uint32
	// role is that of its file, or Test for a test that stands among source.
	role index.Role
}

const noNode = -1

// tie is all the uses that one node makes of another.
type tie struct {
	from, to int32
	weight   float32
	// certain says that at least one of the uses is, and is more than an import.
	certain bool
}

type rankingKey struct{}

// Rank returns the ranking of a snapshot, which is worked out once.
func Rank(ctx context.Context, s *index.Snapshot) (*Ranking, error) {
	return index.Memo(s, rankingKey{}, func() (*Ranking, error) {
		linked, err := graph.New(s).Linked(ctx)
		if err != nil {
			return nil, err
		}
		r := &Ranking{snapshot: s, files: s.Files(), position: map[*index.File]int32{}}
		if err := r.number(ctx); err != nil {
			return nil, err
		}
		r.tieUp(linked)
		r.score()
		r.sort()
		return r, nil
	})
}

func (r *Ranking) id(file int32, symbol int) int32 { return r.first[file] + 1 + int32(symbol) }

func (r *Ranking) idOf(n graph.Node) int32 { return r.id(r.position[n.File], n.Symbol) }

func (r *Ranking) fileOf(id int32) *index.File { return r.files[r.nodes[id].file] }

func (r *Ranking) node(id int32) graph.Node {
	return graph.Node{File: r.fileOf(id), Symbol: int(id - r.id(r.nodes[id].file, 0))}
}

// number makes the nodes, and gives each member its owner.
func (r *Ranking) number(ctx context.Context) error {
	type typeName struct{ home, name string }
	types, hasSrc := map[typeName]int32{}, slices.ContainsFunc(r.snapshot.Under("src"), isSource)
	readme := readmeOf(r.snapshot)
	for i, f := range r.files {
		r.position[f], r.first = int32(i), append(r.first, int32(len(r.nodes)))
		r.nodes = append(r.nodes, rankedNode{file: int32(i), owner: noNode, role: f.Role})
		if !f.Status.HasFacts() {
			continue
		}
		outline, err := r.snapshot.OutlineOnce(f)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		place := placeAppeal(f.Path, hasSrc)
		for j, s := range outline.Symbols {
			if s.Kind.IsType() && s.Kind != facts.Impl {
				types[typeName{f.Path, s.Name}], types[typeName{path.Dir(f.Path), s.Name}] = int32(len(r.nodes)), int32(len(r.nodes))
			}
			n := rankedNode{file: int32(i), owner: noNode, role: f.Role, nameAt: s.NameSpan.Start, appeal: float32(place * appeal(outline, j) * readme.appeal(&s))}
			if s.Parent != facts.NoSymbol && s.Parent < j {
				n.role = r.nodes[r.id(n.file, s.Parent)].role
			}
			if s.Flags.Has(facts.Test) {
				n.role = max(n.role, index.Test)
			}
			r.nodes = append(r.nodes, n)
		}
	}
	r.first = append(r.first, int32(len(r.nodes)))
	for id := range int32(len(r.nodes)) {
		n := r.node(id)
		if n.IsFile() {
			continue
		}
		owner := n.File.Roster().Owner(n.Symbol)
		owner = owner[strings.LastIndexByte(owner, '.')+1:]
		for _, home := range [...]string{path.Dir(n.File.Path), n.File.Path} { // the nearer one wins
			if found, ok := types[typeName{home, owner}]; ok && found != id {
				r.nodes[id].owner = found
			}
		}
	}
	return nil
}

// tieUp weighs each node's uses. Repeating a use adds less and less, and a use from
// afar says more than one from next door.
func (r *Ranking) tieUp(linked *graph.Linked) {
	folders := make([]string, len(r.files))
	for i, f := range r.files {
		folders[i] = path.Dir(f.Path)
	}
	for file := range r.files {
		var uses []tie
		for link := range linked.In(file) {
			use := tie{r.id(int32(file), int(link.From)), r.id(link.ToFile, int(link.To)), 1, true}
			switch from := r.nodes[use.from]; {
			case from.role == index.Test && link.Offset < from.nameAt:
				use.weight, use.certain = 0.0001, false // it only marks the test as one
			case link.Certainty != resolve.Certain:
				use.weight, use.certain = 0.01, false
			case link.Role == facts.AsImport:
				use.weight, use.certain = 0.25, false
			}
			if use.from != use.to {
				uses = append(uses, use)
			}
		}
		slices.SortStableFunc(uses, func(x, y tie) int { return cmp.Or(cmp.Compare(x.from, y.from), cmp.Compare(x.to, y.to)) })
		for len(uses) > 0 {
			t := uses[0]
			for uses = uses[1:]; len(uses) > 0 && uses[0].from == t.from && uses[0].to == t.to; uses = uses[1:] {
				t.weight, t.certain = t.weight+uses[0].weight, t.certain || uses[0].certain
			}
			t.weight = float32(math.Sqrt(float64(t.weight)))
			switch to := r.nodes[t.to].file; {
			case to == int32(file):
				t.weight *= 0.25
			case folders[to] != folders[file]:
				t.weight *= 1.5
			}
			r.ties = append(r.ties, t)
		}
	}
}

const (
	// damping is low for a PageRank: a higher one drains all weight into leaf helpers.
	damping = 0.4
	rounds  = 10
	// ownerShare is how much of a member's weight its type gets as well.
	ownerShare = 0.5
)

// score runs PageRank. Each file's vote grows slowly with its size. Tests vote too,
// since they call what a project offers to others.
func (r *Ranking) score() {
	outgoing, voters := make([]float64, len(r.nodes)), make([]float64, len(r.files))
	for _, t := range r.ties {
		if outgoing[t.from] == 0 {
			voters[r.nodes[t.from].file]++
		}
		outgoing[t.from] += float64(t.weight)
	}
	votes := make([]float64, len(r.nodes))
	for id, n := range r.nodes {
		if outgoing[id] > 0 {
			votes[id] = voice[n.role] / math.Sqrt(voters[n.file])
		}
	}
	received, next := make([]float64, len(r.nodes)), make([]float64, len(r.nodes))
	for range rounds {
		clear(next)
		for _, t := range r.ties {
			// The added 1 keeps a node with one weak tie from passing on all that it has.
			next[t.to] += (votes[t.from] + damping*received[t.from]) * float64(t.weight) / (outgoing[t.from] + 1)
		}
		received, next = next, received
	}
	total := slices.Clone(received)
	r.poolOverloads(total)
	for id, n := range r.nodes {
		if n.owner != noNode {
			total[n.owner] += ownerShare * received[id]
		}
	}
	const unused = 0.01 // lets appeal order what nothing uses
	for id := range r.nodes {
		r.nodes[id].score = float32(total[id]+unused) * r.nodes[id].appeal
	}
}

// poolOverloads gives the most appealing of a run of namesakes the weight of them all,
// which their uses divide.
func (r *Ranking) poolOverloads(weights []float64) {
	for file, f := range r.files {
		first, count := int(r.id(int32(file), 0)), int(r.first[file+1]-r.id(int32(file), 0))
		for i, end := 0, 0; i < count; i = end {
			roster, sum, best := f.Roster(), 0.0, first+i
			for end = i; end < count && roster.Name(end) == roster.Name(i) && roster.Owner(end) == roster.Owner(i); end++ {
				if sum, weights[first+end] = sum+weights[first+end], 0; r.nodes[first+end].appeal > r.nodes[best].appeal {
					best = first + end
				}
			}
			weights[best] = sum
		}
	}
}

// sort orders the nodes, with each marked down for the better ones of its file, and
// far more for a better namesake: an overload, or a variant for another platform.
func (r *Ranking) sort() {
	for id, n := range r.nodes {
		if n.appeal > 0 {
			r.order = append(r.order, int32(id))
		}
	}
	slices.SortFunc(r.order, r.compare)
	inFile, named := make([]float32, len(r.files)), map[[3]string]bool{}
	for _, id := range r.order {
		n, at := &r.nodes[id], r.node(id)
		name := [3]string{path.Dir(at.File.Path), at.File.Roster().Owner(at.Symbol), at.File.Roster().Name(at.Symbol)}
		if named[name] {
			n.score *= 0.02
		}
		n.score /= 1 + 0.15*inFile[n.file]
		named[name] = true
		inFile[n.file]++
	}
	slices.SortFunc(r.order, r.compare)
}

func (r *Ranking) compare(x, y int32) int {
	return cmp.Or(cmp.Compare(r.nodes[x].role, r.nodes[y].role), cmp.Compare(r.nodes[y].score, r.nodes[x].score), cmp.Compare(x, y))
}

func isSource(f *index.File) bool { return f.Role == index.Source && f.Status.HasFacts() }
