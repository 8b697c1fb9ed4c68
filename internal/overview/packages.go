package overview

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/project"
)

// Package is a folder of source with those folded into it, or a single file.
type Package struct {
	Path    string `json:"path"`
	Files   int    `json:"files"`
	Symbols int    `json:"symbols"`
	// Layer is 0 if it depends on no other, and else one above all that it depends on.
	// The members of a cycle share a layer, and a folded package has the highest of its folders.
	Layer int `json:"layer"`
	// DependsOn starts with the package that most of its files need.
	DependsOn []string `json:"depends_on"`
	UsedBy    int      `json:"used_by"`
}

// Structure is how the source under a path depends on itself and on the rest.
type Structure struct {
	// ByFile says that there are too few folders to tell much, so that packages are files.
	ByFile bool
	// Depth is the level below which folders are folded into their parents; 0 if none are.
	Depth int
	// Packages are ordered by layer, from the top.
	Packages []Package
	// Cycles are between real folders or files, never folded ones.
	Cycles []graph.Cycle
	// Outside lists the imports from outside the workspace, the most used first.
	Outside []string
}

const (
	fewestFolders = 3
	mostPackages  = 40
)

// sourcesUnder returns a folder's source files, or all its code if it has none.
func sourcesUnder(s *index.Snapshot, under string) []*index.File {
	return sourcesAmong(slices.Clone(s.Under(under)))
}

// sourcesAmong overwrites its argument.
func sourcesAmong(files []*index.File) []*index.File {
	files = slices.DeleteFunc(files, func(f *index.File) bool { return !f.Status.HasFacts() })
	if slices.ContainsFunc(files, isSource) {
		return slices.DeleteFunc(files, func(f *index.File) bool { return !isSource(f) })
	}
	return files
}

// OwnFiles is the depth at which packages are the files directly in a folder.
const OwnFiles = -1

// ownSources is [sourcesUnder] without the folders below.
func ownSources(s *index.Snapshot, folder string) []*index.File {
	return sourcesAmong(slices.DeleteFunc(slices.Clone(s.Under(folder)), func(f *index.File) bool { return f.Path != folder && path.Dir(f.Path) != folder }))
}

// shapeOf returns the files of a structure, and the structure with only its level set.
func shapeOf(s *index.Snapshot, under string, depth int) ([]*index.File, *Structure) {
	if depth == OwnFiles {
		return ownSources(s, under), &Structure{ByFile: true}
	}
	files := sourcesUnder(s, under)
	st := &Structure{ByFile: depth == 0 && countFolded(files, under, 0) < fewestFolders, Depth: depth}
	if depth == 0 && countFolded(files, under, 0) > mostPackages {
		for st.Depth = 1; countFolded(files, under, st.Depth) < fewestFolders || countFolded(files, under, st.Depth+1) <= mostPackages; {
			st.Depth++
		}
	}
	return files, st
}

// Structure returns the packages under a path, down to a depth; 0 chooses one.
func (r *Ranking) Structure(ctx context.Context, under string, depth int) (*Structure, error) {
	imports, err := graph.New(r.snapshot).Imports(ctx)
	if err != nil {
		return nil, err
	}
	files, st := shapeOf(r.snapshot, under, depth)
	needs := r.needs(files, imports, st.ByFile)
	network, outside := graph.Network{}, map[string]int{}
	for _, f := range files {
		from := st.unitOf(f)
		for _, needed := range needs[f] {
			if to := st.unitOf(needed); project.Holds(under, needed.Path) && to != from && !slices.Contains(network[from], to) {
				network[from] = append(network[from], to)
			}
		}
		for _, specifier := range imports.Of[f].Outside {
			outside[specifier]++
		}
	}
	st.Cycles, st.Outside = network.Cycles(), heaviestFirst(outside)
	packages := st.packagesOf(files, needs, under)
	for folder, layer := range layers(network, st.Cycles) {
		if p := packages[fold(folder, under, st.Depth)]; p != nil {
			p.Layer = max(p.Layer, layer)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		st.Packages = append(st.Packages, *packages[name])
	}
	slices.SortStableFunc(st.Packages, func(x, y Package) int { return cmp.Compare(y.Layer, x.Layer) })
	return st, nil
}

// unitOf returns the file or folder that stands for f before any folding.
func (st *Structure) unitOf(f *index.File) string {
	if st.ByFile {
		return f.Path
	}
	return path.Dir(f.Path)
}

// packagesOf folds files into packages, complete but for their layers.
func (st *Structure) packagesOf(files []*index.File, needs map[*index.File][]*index.File, under string) map[string]*Package {
	packages, weights := map[string]*Package{}, map[string]map[string]int{}
	for _, f := range files {
		name := fold(st.unitOf(f), under, st.Depth)
		if packages[name] == nil {
			packages[name], weights[name] = &Package{Path: name}, map[string]int{}
		}
		packages[name].Files++
		packages[name].Symbols += f.Roster().Len()
		needed := map[string]bool{}
		for _, to := range needs[f] {
			needed[fold(st.unitOf(to), under, st.Depth)] = true
		}
		delete(needed, name)
		for to := range needed {
			weights[name][to]++
		}
	}
	for name, p := range packages {
		p.DependsOn = append([]string{}, heaviestFirst(weights[name])...)
		for _, to := range p.DependsOn {
			if packages[to] != nil {
				packages[to].UsedBy++
			}
		}
	}
	return packages
}

// needs returns the files that each of files imports. Between files, those whose symbols
// it certainly uses count too, since a package's own need no import.
func (r *Ranking) needs(files []*index.File, imports *graph.Imports, byFile bool) map[*index.File][]*index.File {
	needs, folders := map[*index.File][]*index.File{}, imports.Among(files, true)
	for _, f := range files {
		needs[f] = slices.DeleteFunc(slices.Clone(imports.Of[f].Files), func(to *index.File) bool {
			// The folders' network leaves out a stray program that stands beside a library.
			return to.Role == index.Test && f.Role != index.Test || !byFile && !slices.Contains(folders[path.Dir(f.Path)], path.Dir(to.Path))
		})
	}
	for _, t := range r.ties {
		from, to := r.fileOf(t.from), r.fileOf(t.to)
		if known, wanted := needs[from]; byFile && wanted && t.certain && to.Role != index.Test && !slices.Contains(known, to) {
			needs[from] = append(known, to)
		}
	}
	return needs
}

// fold cuts a path that lies under a folder to a depth below that, unless that is 0.
func fold(name, under string, depth int) string {
	if depth == 0 || name == under || !project.Holds(under, name) {
		return name
	}
	parts := strings.Split(project.Below(under, name), "/")
	return path.Join(under, path.Join(parts[:min(depth, len(parts))]...))
}

func countFolded(files []*index.File, under string, depth int) int {
	seen := map[string]bool{}
	for _, f := range files {
		seen[fold(path.Dir(f.Path), under, depth)] = true
	}
	return len(seen)
}

// layers gives each node the length of the longest chain below it, with a cycle as one node.
func layers(network graph.Network, cycles []graph.Cycle) map[string]int {
	together := map[string][]string{}
	for _, cycle := range cycles {
		for _, member := range cycle.Members {
			together[member] = cycle.Members
		}
	}
	layer := map[string]int{}
	var visit func(node string) int
	visit = func(node string) int {
		if known, ok := layer[node]; ok {
			return known
		}
		group, height := together[node], 0
		if group == nil {
			group = []string{node}
		}
		for _, member := range group {
			for _, next := range network[member] {
				if _, inside := slices.BinarySearch(group, next); !inside {
					height = max(height, visit(next)+1)
				}
			}
		}
		for _, member := range group {
			layer[member] = height
		}
		return height
	}
	for node := range network {
		visit(node)
	}
	return layer
}
