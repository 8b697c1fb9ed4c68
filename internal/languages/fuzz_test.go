package languages_test

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/lang"
	"tenon/internal/lang/langtest"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/sandbox/sandboxtest"
)

// fixtureFiles returns the files of all the languages' fixtures.
func fixtureFiles(f *testing.F) (files []txtar.File) {
	names, _ := filepath.Glob("../lang/*/testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	return files
}

// fuzzLanguages checks that any text gives sound facts, and flaws and tokens that lie within it.
func fuzzLanguages(f *testing.F, takes func(*lang.Language) bool) {
	chosen := slices.DeleteFunc(slices.Clone(languages.All), func(l *lang.Language) bool { return !takes(l) })
	for _, file := range fixtureFiles(f) {
		if i := slices.Index(chosen, languages.Detect(file.Name, file.Data)); i >= 0 {
			f.Add(uint8(i), file.Data[:min(len(file.Data), 1500)])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, raw []byte) {
		language, source := chosen[int(which)%len(chosen)], bytes.ToValidUTF8(raw, nil)
		tree, err := languages.Parse(t.Context(), sandboxtest.Shared(), language, source)
		if err != nil && language.Read == nil {
			t.Skip(err) // a grammar may fail, at the cost of that file
		} else if err != nil {
			t.Fatal(err)
		}
		file, err := languages.FactsOf(language, tree)
		if err == nil {
			err = langtest.Validate(file, source)
		}
		if err != nil {
			t.Fatalf("%s: %v", language.Name, err)
		}
		if language.Flaws != nil {
			for at, problem := range language.Flaws(source) {
				if at < 0 || at > len(source) {
					t.Errorf("%s: %s at %d", language.Name, problem, at)
				}
			}
		}
		if list := language.Editing.ListTokens; list != nil {
			for _, token := range list(source) {
				if token.Start > token.End || int(token.End) > len(source) {
					t.Errorf("%s: a token at %v", language.Name, token)
				}
			}
		}
	})
}

func FuzzCode(f *testing.F) { fuzzLanguages(f, func(l *lang.Language) bool { return !l.Data }) }

func FuzzData(f *testing.F) {
	fuzzLanguages(f, func(l *lang.Language) bool { return l.Data && l.Read == nil })
}

func FuzzSQLAndDockerfiles(f *testing.F) {
	fuzzLanguages(f, func(l *lang.Language) bool { return l.Read != nil })
}

const importers = `
-- a.go --
package a

import "m/b"
-- a.ts --
import "@/b"; import "b/c"; import "#d"
-- src/lib.rs --
use b::c;
-- a.cs --
class A : B {}
-- Sources/A/a.swift --
import B
`

// Imports can be followed whatever the manifests hold.
func FuzzManifests(f *testing.F) {
	manifests := []string{"go.mod", "go.work", "tsconfig.json", "package.json", "pnpm-workspace.yaml", "Cargo.toml", "a.csproj", "Package.swift"}
	for _, file := range fixtureFiles(f) {
		if i := slices.IndexFunc(manifests, func(name string) bool { return name == path.Base(file.Name) || name == "a"+path.Ext(file.Name) }); i >= 0 {
			f.Add(uint8(i), file.Data)
		}
	}
	base := indextest.Snapshot(f, importers)
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		s, err := base.Overlay(t.Context(), []index.Change{{Path: manifests[int(which)%len(manifests)], Content: content}})
		if err != nil {
			t.Fatal(err)
		}
		program := resolve.New(s)
		for _, file := range base.Files() {
			u, err := program.Unit(s.File(file.Path))
			if err == nil {
				_, err = program.Imports(u)
			}
			if err == nil {
				_, err = program.Uses(u, resolve.Everywhere)
			}
			if err != nil {
				t.Fatalf("%s: %v", file.Path, err)
			}
		}
	})
}
