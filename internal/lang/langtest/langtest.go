// Package langtest checks a language against txtar fixtures, through the real
// sandbox, index and resolver.
//
// A comment that starts with a marker makes claims on names in the code before
// it on its line. Each claim is "name", "name=label" or "name=label,label", with
// "name#2" for the second time that the word occurs; the label defaults to the name.
//
//	@def       the name declares the symbol that the label stands for
//	@use       the name is a certain use of it
//	@dispatch  the name binds to something that it overrides or implements
//	@maybe     the name is a possible use of it
//	@impl      the name declares a subtype or an override of it
//
// The claims on a label must be all that the resolver finds, so a name without
// one is checked too. A file called "outline" holds the expected outlines, and
// one called "imports" where each import leads; -update rewrites both. A fixture
// with syntax errors must say "syntax errors" in the archive's comment.
package langtest

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/text"
)

var update = flag.Bool("update", false, "rewrite the expected outlines and imports")

// fixture is one archive, indexed.
type fixture struct {
	*testing.T
	snapshot  *index.Snapshot
	program   *resolve.Program
	units     []*lang.Unit
	documents map[string]*text.Document
}

var goldens = map[string]func(*fixture) string{"outline": (*fixture).outline, "imports": (*fixture).imports}

// Run checks every archive in the folder testdata, and the prelude of language.
func Run(t *testing.T, language *lang.Language) {
	t.Run("prelude", func(t *testing.T) { checkPrelude(t, language.Family) })
	archives, _ := filepath.Glob("testdata/*.txtar") // the pattern is well formed
	if len(archives) == 0 {
		t.Fatal("no fixtures in testdata")
	}
	for _, path := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { runArchive(t, path) })
	}
}

func runArchive(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sources := &txtar.Archive{Files: slices.DeleteFunc(slices.Clone(archive.Files), func(f txtar.File) bool { return goldens[f.Name] != nil })}
	f := load(t, indextest.Snapshot(t, string(txtar.Format(sources))), bytes.Contains(archive.Comment, []byte("syntax errors")))
	checks := f.checkMarkers()
	for i, file := range archive.Files {
		if describe := goldens[file.Name]; describe != nil {
			checks++
			got := describe(f)
			if archive.Files[i].Data = []byte(got); !*update && got != string(file.Data) {
				t.Errorf("%s differs; got:\n%s", file.Name, got)
			}
		}
	}
	if checks == 0 {
		t.Error("the fixture checks nothing")
	}
	if *update {
		f.must(os.WriteFile(path, txtar.Format(archive), 0o644))
	}
	f.checkOrderOfAsking()
	f.checkDamagedSources()
	f.checkSavedOnWindows(sources)
}

func load(t *testing.T, snapshot *index.Snapshot, mayHaveErrors bool) *fixture {
	f := &fixture{T: t, snapshot: snapshot, program: resolve.Of(snapshot), documents: map[string]*text.Document{}}
	for _, file := range snapshot.Files() {
		if !file.IsCode() {
			continue
		}
		if file.Status != index.Parsed && !mayHaveErrors {
			t.Errorf("%s: %s", file.Path, file.Detail)
		}
		u, err := f.program.Unit(file)
		f.must(err)
		f.documents[file.Path], err = snapshot.Document(file)
		f.must(err)
		f.units = append(f.units, u)
		f.checkFacts(u.Path, u.File, f.documents[u.Path].Text)
	}
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}
