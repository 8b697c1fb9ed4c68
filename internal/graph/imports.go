package graph

import (
	"context"
	"maps"
	"path"
	"slices"

	"tenon/internal/index"
	"tenon/internal/lang"
)

// FileImports is what one file imports.
type FileImports struct {
	Files []*index.File
	// Outside and Unresolved are the specifiers that lead out of the workspace, and
	// those that lead nowhere known.
	Outside, Unresolved []string
}

// Imports is the import graph of a whole snapshot.
type Imports struct {
	Of        map[*index.File]FileImports
	Importers map[*index.File][]*index.File
}

type importsKey struct{}

// Imports resolves every import in the workspace.
func (g *Graph) Imports(ctx context.Context) (*Imports, error) {
	return index.Memo(g.Snapshot, importsKey{}, func() (*Imports, error) {
		records, err := survey{"imports", recordImports}.run(ctx, g.Snapshot)
		all := &Imports{map[*index.File]FileImports{}, map[*index.File][]*index.File{}}
		for i, r := range records {
			if !r.more() {
				continue
			}
			f, own := g.Snapshot.Files()[i], FileImports{Outside: r.strings(), Unresolved: r.strings()}
			for _, path := range r.strings() {
				if imported := g.Snapshot.File(path); imported != nil && imported != f {
					own.Files, all.Importers[imported] = append(own.Files, imported), append(all.Importers[imported], f)
				}
			}
			all.Of[f] = own
		}
		return all, err
	})
}

func recordImports(g *Graph, u *lang.Unit, w *recorder) error {
	imports, err := g.program.Imports(u)
	var outside, unresolved, paths []string
	for _, imported := range imports {
		switch paths = append(paths, imported.Files...); {
		case len(imported.Files) > 0:
		case imported.Meaning.IsUnknown():
			unresolved = append(unresolved, imported.Specifier)
		default:
			outside = append(outside, imported.Specifier)
		}
	}
	w.strings(sortedSet(outside))
	w.strings(sortedSet(unresolved))
	w.strings(sortedSet(paths))
	return err
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// Network is a directed graph over paths: each node with those it leads to, sorted.
type Network map[string][]string

// Nodes returns every node, sorted.
func (n Network) Nodes() []string { return slices.Sorted(maps.Keys(n)) }

// Among returns the imports of files, as a network of files or of their folders.
// What they import is in it too, but without its own imports.
func (i *Imports) Among(files []*index.File, byFolder bool) Network {
	name := func(f *index.File) string {
		if byFolder {
			return path.Dir(f.Path)
		}
		return f.Path
	}
	network, stray := Network{}, strays(files)
	for _, f := range files {
		own, isCode := i.Of[f]
		if !isCode || byFolder && stray[f] {
			continue
		}
		from := name(f)
		edges := network[from]
		for _, imported := range own.Files {
			if to := name(imported); to != from && (len(edges) == 0 || edges[len(edges)-1] != to) {
				edges = append(edges, to)
				network[to] = slices.Clip(network[to]) // makes it a node
			}
		}
		network[from] = edges
	}
	for from, edges := range network {
		network[from] = sortedSet(edges)
	}
	return network
}

// strays returns the files that declare another package than most of those of
// their language in their folder, as a generator beside a library does.
func strays(files []*index.File) map[*index.File]bool {
	counts, most := map[[3]string]int{}, map[[2]string]int{}
	keys := func(f *index.File) ([3]string, [2]string) {
		return [3]string{path.Dir(f.Path), f.Language, f.Package()}, [2]string{path.Dir(f.Path), f.Language}
	}
	for _, f := range files {
		pkg, folder := keys(f)
		counts[pkg]++
		most[folder] = max(most[folder], counts[pkg])
	}
	found := map[*index.File]bool{}
	for _, f := range files {
		pkg, folder := keys(f)
		found[f] = counts[pkg] < most[folder]
	}
	return found
}

// Around returns f and the files whose imports lie within depth steps of it.
func (i *Imports) Around(f *index.File, depth int) []*index.File {
	files, seen := []*index.File{f}, map[*index.File]bool{f: true}
	for first := 0; depth > 1 && first < len(files); depth-- {
		level := files[first:]
		first = len(files)
		for _, importer := range level {
			for _, imported := range i.Of[importer].Files {
				if !seen[imported] {
					seen[imported], files = true, append(files, imported)
				}
			}
		}
	}
	return files
}
