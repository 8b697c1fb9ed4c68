package graph

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/resolve"
)

// Test is a test, or a test file, that bears on some nodes.
type Test struct {
	Node
	// Reached is how it comes to use them. It is nil if only its name ties it.
	Reached *Reached
}

// Tests returns the tests that use starts, directly or not, and those that are
// named after them or their files. The closest come first. It also says whether
// the walk was cut short.
func (g *Graph) Tests(ctx context.Context, starts []Node) (tests []Test, cut bool, err error) {
	reach, err := g.Reach(ctx, starts, AnyDepth)
	if err != nil {
		return nil, false, err
	}
	listed, files := map[Node]bool{}, map[*index.File]bool{}
	for _, r := range reach.Nodes {
		if r.From.IsTest() {
			tests = append(tests, Test{r.From, r})
			listed[r.From], files[r.From.File] = true, true
		}
	}
	names, stems := subjectsOf(starts)
	for _, f := range g.Snapshot.Files() {
		if f.Role != index.Test || !f.Status.HasFacts() {
			continue
		}
		for i := range f.Roster().Len() {
			if n := (Node{f, i}); n.IsTest() && !listed[n] && names[strings.TrimPrefix(squeeze(f.Roster().Name(i)), "test")] && isNear(f, starts[0].File) {
				tests, files[f] = append(tests, Test{Node: n}), true
			}
		}
		if !files[f] && stems[subjectOf(f.Path)] && slices.ContainsFunc(starts, func(n Node) bool { return n.File != f && isNear(f, n.File) }) {
			tests = append(tests, Test{Node: Node{f, facts.NoSymbol}})
		}
	}
	slices.SortStableFunc(tests, func(x, y Test) int {
		return cmp.Or(cmp.Compare(x.distance(), y.distance()), compareNodes(x.Node, y.Node))
	})
	return tests, reach.Cut, nil
}

// subjectsOf returns what a test, and what a file of tests, would be named after.
func subjectsOf(starts []Node) (names, stems map[string]bool) {
	names, stems = map[string]bool{}, map[string]bool{}
	for _, n := range starts {
		if n.IsFile() || len(starts) == 1 {
			stems[subjectOf(n.File.Path)] = true
		}
		if len(starts) == 1 && !n.IsFile() {
			roster := n.File.Roster()
			names[squeeze(roster.Name(n.Symbol))], names[squeeze(roster.Owner(n.Symbol)+roster.Name(n.Symbol))] = true, true
		}
	}
	return names, stems
}

// distance ranks a test that is only named alike just behind the direct users.
func (t Test) distance() int {
	switch {
	case t.Reached == nil:
		return 3
	case t.Reached.Weakest == resolve.Possible:
		return 2*maxNodes + t.Reached.Depth
	}
	return 2 * t.Reached.Depth
}

// isNear reports whether a test file may be that of a source file: it stands
// beside it, or apart in a folder of tests.
func isNear(test, source *index.File) bool {
	folder := path.Dir(test.Path)
	return folder == path.Dir(source.Path) || strings.Contains(folder, "test") || strings.Contains(folder, "spec")
}

// subjectOf returns a file's name without its extensions and test affixes.
func subjectOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	stem = strings.TrimPrefix(squeeze(stem), "test")
	for _, suffix := range []string{"unittest", "tests", "test", "spec"} {
		if subject, ok := strings.CutSuffix(stem, suffix); ok {
			return subject
		}
	}
	return stem
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func squeeze(name string) string { return strings.ToLower(separators.Replace(name)) }
