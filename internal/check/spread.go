package check

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/project"
)

// spread follows a selection's changes to the tests.
type spread struct {
	*Selection
	imports *graph.Imports
	// reached are the files of which anything may behave differently.
	reached map[*index.File]bool
	// tests holds, for each Go file that a changed function reaches, the tests there that do.
	tests map[string][]string
}

var (
	goTestName = lazy.Regexp(`^(Test|Example|Fuzz)`)
	// runsUnnamed matches what Go or its libraries call without naming it in the workspace.
	runsUnnamed = lazy.Regexp(`^(init|main|TestMain|(Go)?String|Error|Format|(Unm|M)arshal\w*|Append(Text|Binary)|Gob(En|De)code|LogValue|` +
		`Len|Less|Swap|Push|Pop|Read(From|At)?|Write(To|At|String)?|Close|Seek|Open|ServeHTTP|RoundTrip|Scan|Value|Is|As|Unwrap)$`)
)

func (w *spread) fromFunctions(ctx context.Context) error {
	reach, err := w.graph.Reach(ctx, w.functions, graph.AnyDepth)
	if err != nil {
		return err
	}
	nodes := slices.Clone(w.functions)
	for _, r := range reach.Nodes {
		nodes = append(nodes, r.From)
	}
	someTest := ""
	for _, n := range nodes {
		if n.IsFile() {
			w.from(n.File)
			continue
		}
		roster, inTests := n.File.Roster(), strings.HasSuffix(n.File.Path, "_test.go")
		switch name, kind := roster.Name(n.Symbol), roster.Kind(n.Symbol); {
		case roster.Flags(n.Symbol).Has(facts.Local):
		// Initialisers run for every importer, and suites find their methods by reflection.
		case kind == facts.Variable || runsUnnamed().MatchString(name) && kind.IsCallable() || inTests && kind == facts.Method:
			w.from(n.File)
		case inTests && kind == facts.Function && goTestName().MatchString(name):
			w.tests[n.File.Path], someTest = append(w.tests[n.File.Path], name), name
		}
	}
	for _, n := range w.functions {
		if reach.Cut || someTest == "" {
			w.from(n.File)
		} else if w.tests[n.File.Path] == nil {
			w.tests[n.File.Path] = []string{someTest} // its package must compile, whichever tests run
		}
	}
	return nil
}

var setsUpTests = lazy.Regexp(`(?i)(setup|config|environment|rc\.)[^/]*$`)

// from marks a file and all that import it, and reports whether a test is among those that it marked.
func (w *spread) from(start *index.File) (tested bool) {
	snapshot := w.graph.Snapshot
	for queue := []*index.File{start}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if w.reached[f] {
			continue
		}
		w.reached[f], tested = true, tested || holdsTests(f)
		queue = append(queue, w.imports.Importers[f]...)
		switch name := path.Base(f.Path); {
		case isGo(f):
			for _, sibling := range snapshot.In(path.Dir(f.Path)) {
				// No other package sees a test file.
				if isGo(sibling) && !strings.HasSuffix(name, "_test.go") && !w.reached[sibling] {
					queue = append(queue, sibling)
				}
			}
		case name == "__init__.py" || name == "conftest.py":
			queue = append(queue, slices.DeleteFunc(slices.Clone(snapshot.Under(path.Dir(f.Path))), func(f *index.File) bool { return !isPython(f) })...)
		case followsImports(f) && !holdsTests(f) && len(w.imports.Importers[f]) == 0 && setsUpTests().MatchString(name):
			w.widen(f.Path, f.Path+" may set up every test")
		}
	}
	return tested
}

// indirect are the modules with which code runs other code that it does not import.
var indirect = []string{"os/exec", "subprocess", "importlib", "pkgutil", "runpy", "child_process", "node:child_process", "worker_threads", "node:worker_threads", "execa"}

// fromUnknowns marks the files that may use anything: those whose imports are not
// all known, and tests that start programs.
func (w *spread) fromUnknowns() {
	changed := map[bool]bool{} // by whether it is Go
	for _, f := range w.files {
		changed[isGo(f)] = true
	}
	changed[true] = changed[true] || len(w.functions) > 0
	for _, f := range w.graph.Snapshot.Files() {
		own := w.imports.Of[f]
		if !followsImports(f) || !changed[isGo(f)] || isData(f.Path) {
			continue
		}
		if f.Status != index.Parsed || len(own.Unresolved) > 0 || slices.ContainsFunc(own.Outside, func(module string) bool {
			return slices.Contains(indirect, module) && (f.Role == index.Test || isPython(f) && module != "subprocess")
		}) {
			w.from(f)
		}
	}
}

func holdsTests(f *index.File) bool {
	for i := range f.Roster().Len() {
		if f.Roster().Flags(i).Has(facts.Test) {
			return true
		}
	}
	return project.IsPythonTest(f.Path) || f.Role == index.Test && !isPython(f)
}

func (w *spread) scope() Scope {
	tests, code := maps.Clone(w.tests), map[string][]string{}
	for file := range w.tests {
		code[file] = nil
	}
	for f := range w.reached {
		if isData(f.Path) || !f.IsCode() {
			continue
		}
		// A Go package without tests must still compile.
		if code[f.Path] = nil; isGo(f) || holdsTests(f) {
			tests[f.Path] = nil
		}
	}
	scope := Scope{Summary: "affected", Parts: w.withFolders(tests), Affected: w.withFolders(code)}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(w.changed))) {
		scope.Changed = append(scope.Changed, Part{Path: file})
	}
	if len(w.reasons) > 0 {
		scope.Summary += fmt.Sprintf(", widened to %s because %s", strings.Join(w.folders[:min(len(w.folders), 3)], ", "), w.reasons[0])
	}
	return scope
}

// withFolders returns the selected folders, and those of some files that lie in none.
func (w *spread) withFolders(files map[string][]string) (parts []Part) {
	for _, folder := range w.folders {
		parts = append(parts, Part{Path: folder})
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if !slices.ContainsFunc(w.folders, func(folder string) bool { return project.Holds(folder, file) }) {
			parts = append(parts, Part{file, files[file]})
		}
	}
	return parts
}
