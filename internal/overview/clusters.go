package overview

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
)

// Cluster is files that use each other more than they use the rest, wherever they stand.
type Cluster struct {
	Files int `json:"files"`
	// Cohesion is the share of its files' ties that stay inside it.
	Cohesion float64 `json:"cohesion"`
	// Folders start with the one that holds most of it, and Symbols are its best ranked.
	Folders []string `json:"folders"`
	Symbols []string `json:"symbols"`
}

// Clusters returns those of the source under a path, the largest first.
func (r *Ranking) Clusters(under string) (clusters []Cluster) {
	files := sourcesUnder(r.snapshot, under)
	number, ties := map[int32]int{}, make([]map[int]int, len(files))
	for i, f := range files {
		number[r.position[f]], ties[i] = i, map[int]int{}
	}
	for _, t := range r.ties {
		from, fromInside := number[r.nodes[t.from].file]
		to, toInside := number[r.nodes[t.to].file]
		if fromInside && toInside && from != to && t.certain {
			ties[from][to]++
			ties[to][from]++
		}
	}
	community, members := communities(ties), map[int][]int{}
	for i, c := range community {
		members[c] = append(members[c], i)
	}
	symbols := map[int][]string{}
	for _, id := range r.order {
		if i, inside := number[r.nodes[id].file]; inside && len(symbols[community[i]]) < 4 {
			n := r.node(id)
			symbols[community[i]] = append(symbols[community[i]], n.File.Roster().Name(n.Symbol))
		}
	}
	for _, c := range slices.Sorted(maps.Keys(members)) {
		folders, inside, all := map[string]int{}, 0, 0
		for _, i := range members[c] {
			folders[path.Dir(files[i].Path)]++
			for j, weight := range ties[i] {
				if all += weight; community[j] == c {
					inside += weight
				}
			}
		}
		if len(members[c]) > 1 {
			clusters = append(clusters, Cluster{len(members[c]), math.Round(100*float64(inside)/float64(all)) / 100, heaviestFirst(folders), symbols[c]})
		}
	}
	slices.SortStableFunc(clusters, func(x, y Cluster) int { return cmp.Compare(y.Files, x.Files) })
	return clusters
}

// communities is the Louvain method over symmetric weights, in whole numbers and a fixed
// order, so that it always gives the same. It returns each node's community.
func communities(ties []map[int]int) []int {
	community, degree, total := make([]int, len(ties)), make([]int, len(ties)), 0
	for i, row := range ties {
		for _, weight := range row {
			degree[i] += weight
		}
		community[i], total = i, total+degree[i]
	}
	size := slices.Clone(degree)
	for moved := true; moved; {
		moved = false
		for i, row := range ties {
			own, shared := community[i], map[int]int{}
			for j, weight := range row {
				if j != i {
					shared[community[j]] += weight
				}
			}
			size[own] -= degree[i]
			gain := func(c int) int { return shared[c]*total - size[c]*degree[i] }
			for _, c := range slices.Sorted(maps.Keys(shared)) {
				if gain(c) > gain(community[i]) {
					community[i], moved = c, true
				}
			}
			size[community[i]] += degree[i]
		}
	}
	merged, number := []map[int]int{}, map[int]int{}
	for i, c := range community {
		if _, ok := number[c]; !ok {
			number[c], merged = len(merged), append(merged, map[int]int{})
		}
		community[i] = number[c]
	}
	if len(merged) == len(ties) {
		return community
	}
	for i, row := range ties {
		for j, weight := range row {
			merged[community[i]][community[j]] += weight
		}
	}
	coarser := communities(merged)
	for i, c := range community {
		community[i] = coarser[c]
	}
	return community
}
