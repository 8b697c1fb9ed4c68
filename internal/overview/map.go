package overview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/search"
	"tenon/internal/target"
)

// Map is the symbols under a path, in the order in which to meet them.
type Map struct {
	Symbols []graph.Node
	// Unmatched are the entries of the focus that stand for nothing under the path.
	Unmatched []string
}

// Map returns the symbols under a folder or in a file. What a focus names comes first,
// then what is tied to that. Each entry of a focus is a target or some words.
func (r *Ranking) Map(ctx context.Context, under string, focus []string) (*Map, error) {
	m, seeds := &Map{}, map[int32]float32{}
	for _, entry := range focus {
		found, err := r.seeds(ctx, under, entry)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			m.Unmatched = append(m.Unmatched, entry)
		}
		for place, id := range found {
			seeds[id] = max(seeds[id], 1/(1+float32(place)/3))
		}
	}
	order := r.under(under)
	nearness := r.nearness(seeds)
	var near, far []int32
	for _, id := range order {
		if nearness[id] > 0 {
			near = append(near, id)
		} else {
			far = append(far, id)
		}
	}
	slices.SortStableFunc(near, func(x, y int32) int { return cmp.Compare(nearness[y], nearness[x]) })
	m.Symbols = r.byFile(append(near, far...))
	return m, nil
}

// under returns the part of the order that lies in a folder or file.
func (r *Ranking) under(path string) []int32 {
	inside := make([]bool, len(r.files))
	for _, f := range r.snapshot.Under(path) {
		inside[r.position[f]] = true
	}
	return slices.DeleteFunc(slices.Clone(r.order), func(id int32) bool { return !inside[r.nodes[id].file] })
}

const (
	maxSeeds = 12
	// shortestWord keeps "the" and "of" from being sought in names.
	shortestWord = 4
)

// seeds returns the nodes that one entry of a focus stands for, the closest first.
func (r *Ranking) seeds(ctx context.Context, under, entry string) (found []int32, err error) {
	if place, err := target.Locate(ctx, r.snapshot, entry); err == nil {
		if place.Kind == target.Declaration && place.File == r.snapshot.File(place.Path) {
			return []int32{r.idOf(graph.Node{File: place.File, Symbol: place.Symbol})}, nil
		}
		found = r.under(place.Path)
		return found[:min(len(found), 3*maxSeeds)], nil
	}
	// It is no target, or names several things.
	if found, err = r.search(ctx, under, entry, search.ByWords); err != nil {
		return nil, err
	}
	isAside := func(id int32) bool { return r.nodes[id].role != index.Source }
	// A phrase may occur nowhere as a whole, though names hold its words.
	if words := strings.Fields(entry); len(words) > 1 && len(slices.DeleteFunc(slices.Clone(found), isAside)) < maxSeeds/2 {
		for _, word := range words[:min(len(words), maxSeeds)] {
			if len(word) < shortestWord {
				continue
			}
			named, err := r.search(ctx, under, word, search.WordStart)
			if err != nil {
				return nil, err
			}
			found = append(found, named[:min(len(named), maxSeeds/3)]...)
		}
	}
	if source := slices.DeleteFunc(slices.Clone(found), isAside); len(source) > 0 {
		return source, nil
	}
	return found, nil
}

// search returns the symbols that fit a query at least as well as weakest. Where any match
// would do, an exact one rules out the rest. Matches by name are ordered by rank.
func (r *Ranking) search(ctx context.Context, under, query string, weakest search.Match) (found []int32, err error) {
	hits, err := search.Symbols(ctx, r.snapshot, search.SymbolQuery{Query: query, Scope: search.Scope{Path: under}})
	if failure.Is(err, failure.NotFound) {
		return nil, nil
	} else if err != nil || hits.Len() == 0 {
		return nil, err
	}
	best := hits.At(0).Match
	if best == search.Exact && weakest == search.ByWords {
		weakest = search.Exact
	}
	for i := range min(hits.Len(), 20*maxSeeds) {
		if hit := hits.At(i); hit.Match <= weakest {
			found = append(found, r.idOf(graph.Node{File: hit.File, Symbol: hit.Symbol}))
		}
	}
	if best != search.ByWords {
		slices.SortFunc(found, r.compare)
	}
	return found[:min(len(found), maxSeeds)], nil
}

// nearness weighs the seeds and what is one tie away from them or their members. The
// ranks themselves stay as they are.
func (r *Ranking) nearness(seeds map[int32]float32) []float32 {
	near := make([]float32, len(r.nodes))
	if len(seeds) == 0 {
		return near
	}
	pull := make([]float32, len(r.nodes))
	for id, n := range r.nodes {
		if pull[id] = seeds[int32(id)]; pull[id] == 0 && seeds[n.owner] > 0 {
			pull[id], near[id] = seeds[n.owner]/4, 2*seeds[n.owner]
		}
	}
	for _, t := range r.ties {
		if t.certain {
			near[t.to] += pull[t.from]
			near[t.from] += pull[t.to]
		}
	}
	for id, n := range r.nodes {
		if n.role != index.Source {
			near[id] = 0
		}
		near[id] *= n.score / (1 + n.score)
		near[id] /= 1 + near[id] // below 1, and so below every seed
	}
	for id, weight := range seeds {
		near[id] = 1 + weight
	}
	return near
}

// firstTier is how many symbols open a map. Each later tier is twice as long.
const firstTier = 20

// byFile brings the symbols of a file together within each tier, so that a map reads
// as files and can still be cut anywhere without losing much that is better.
func (r *Ranking) byFile(order []int32) []graph.Node {
	nodes := make([]graph.Node, 0, len(order))
	for size := firstTier; len(order) > 0; size *= 2 {
		tier := order[:min(size, len(order))]
		order = order[len(tier):]
		var files []int32 // by their best symbols
		symbolsOf := map[int32][]int32{}
		for _, id := range tier {
			file := r.nodes[id].file
			if symbolsOf[file] == nil {
				files = append(files, file)
			}
			symbolsOf[file] = append(symbolsOf[file], id)
		}
		for _, file := range files {
			for _, id := range symbolsOf[file] {
				nodes = append(nodes, r.node(id))
			}
		}
	}
	return nodes
}
