package overview

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/index"
	"tenon/internal/project"
)

// Folder is one of the folders directly in the one that is mapped.
type Folder struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
	// Folders are those directly in it, the weightiest first.
	Folders []string `json:"folders,omitempty"`
}

// Skeleton returns all that stands directly in a folder: its folders by name, and the
// names of its files, the weightiest first.
func (r *Ranking) Skeleton(under string) (folders []Folder, files []string) {
	counts, inner, loose := map[string]int{}, map[string]map[string]float32{}, map[string]float32{}
	for _, f := range r.snapshot.Under(under) {
		var weight float32
		for _, n := range r.nodes[r.first[r.position[f]]:r.first[r.position[f]+1]] {
			if n.role == index.Source {
				weight += n.score
			}
		}
		top, rest, nested := strings.Cut(project.Below(under, f.Path), "/")
		if !nested || f.Path == under {
			loose[path.Base(f.Path)] = weight
			continue
		}
		if counts[top]++; inner[top] == nil {
			inner[top] = map[string]float32{}
		}
		if second, _, nested := strings.Cut(rest, "/"); nested {
			inner[top][second] += weight
		}
	}
	for _, top := range slices.Sorted(maps.Keys(counts)) {
		folders = append(folders, Folder{path.Join(under, top), counts[top], heaviestFirst(inner[top])})
	}
	return folders, heaviestFirst(loose)
}

// heaviestFirst returns the keys of weights; equal ones are in alphabetical order.
func heaviestFirst[W cmp.Ordered](weights map[string]W) []string {
	return slices.SortedFunc(maps.Keys(weights), func(x, y string) int { return cmp.Or(cmp.Compare(weights[y], weights[x]), cmp.Compare(x, y)) })
}
