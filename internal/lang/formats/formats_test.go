package formats_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/lang/formats"
	"tenon/internal/lang/langtest"
	"tenon/internal/lang/outline"
	"tenon/internal/languages"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/target"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// A comment "@at KIND SELECTOR" claims that the selector names a symbol of that kind
// whose own text starts on that line. "@below" claims so of the next line that is not empty.
var marker = regexp.MustCompile(`@(at|below) (\w+) (.*?)(?: -->| \*/)?$`)

// TestFixtures checks the markers, and the whole outline against the archive's last file.
func TestFixtures(t *testing.T) {
	for _, language := range formats.All {
		t.Run(language.Name, func(t *testing.T) {
			path := filepath.Join("testdata", language.Name+".txtar")
			archive := must(txtar.ParseFile(path))(t)
			sources, golden := archive.Files[:len(archive.Files)-1], &archive.Files[len(archive.Files)-1]
			s := indextest.Snapshot(t, string(txtar.Format(&txtar.Archive{Files: sources})))
			var got bytes.Buffer
			markers := 0
			for _, source := range sources {
				f := s.File(source.Name)
				if f.Language != language.Name || f.Status != index.Outlined {
					t.Fatalf("%s is %q: %s", f.Path, f.Language, f.Detail)
				}
				markers += checkMarkers(t, s, source)
				describe(t, &got, s, f)
				checkDamaged(t, f, source.Data)
			}
			if markers == 0 {
				t.Error("no markers")
			}
			if flag.Lookup("update").Value.String() == "true" { // langtest defines it
				golden.Data = got.Bytes()
				must(0, os.WriteFile(path, txtar.Format(archive), 0o644))(t)
			} else if got.String() != string(golden.Data) {
				t.Errorf("the outline differs; got:\n%s", &got)
			}
		})
	}
}

func checkMarkers(t *testing.T, s *index.Snapshot, source txtar.File) (count int) {
	lines := strings.Split(string(source.Data), "\n")
	for i, line := range lines {
		m := marker.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		count++
		if m[1] == "below" {
			i += 1 + slices.IndexFunc(lines[i+1:], func(line string) bool { return line != "" })
		}
		place := must(target.Locate(t.Context(), s, source.Name+"#"+m[3]))(t)
		symbol := must(place.Outline(t.Context()))(t).Symbols[place.Symbol]
		if at := place.Document.Line(int(symbol.NameSpan.Start)); at != i+1 || symbol.Kind.String() != m[2] {
			t.Errorf("%s:%d: %s is the %s on line %d", source.Name, i+1, m[3], symbol.Kind, at)
		}
	}
	return count
}

// describe also checks that each symbol's target leads back to it.
func describe(t *testing.T, out *bytes.Buffer, s *index.Snapshot, f *index.File) {
	symbols, document := must(s.Outline(f))(t), must(s.Document(f))(t)
	span := func(s facts.Span) string {
		line, column := document.Position(int(s.Start))
		endLine, endColumn := document.Position(int(s.End))
		return fmt.Sprintf("%d:%d-%d:%d", line, column, endLine, endColumn)
	}
	fmt.Fprintln(out, f.Path)
	for i, selector := range symbols.Selectors() {
		symbol := symbols.Symbols[i]
		if place := must(target.Locate(t.Context(), s, target.Symbol(f.Path, selector)))(t); place.Symbol != i {
			t.Errorf("%s#%s leads to %s", f.Path, selector, place)
		}
		if fmt.Fprintf(out, "  %s %s %s", symbol.Kind, selector, span(symbol.Range)); !symbol.Body.Empty() {
			fmt.Fprintf(out, " body %s", span(symbol.Body))
		}
		if symbol.Doc != "" {
			fmt.Fprintf(out, " %q", symbol.Doc)
		}
		out.WriteByte('\n')
	}
}

func checkDamaged(t *testing.T, f *index.File, source []byte) {
	random, language := rand.New(rand.NewPCG(1, 2)), languages.Named(f.Language)
	for range 60 {
		damaged := slices.Clone(source)
		for range 3 {
			at := random.IntN(len(damaged) + 1)
			damaged = slices.Delete(damaged, at, min(len(damaged), at+random.IntN(12)))
		}
		damaged = bytes.ToValidUTF8(damaged[:len(damaged)-random.IntN(1+len(damaged)/2)], nil)
		file, err := languages.Extract(t.Context(), sandboxtest.Shared(), language, damaged)
		if err == nil {
			err = langtest.Validate(file, damaged)
		}
		if err != nil {
			t.Fatalf("%s, damaged: %v\n%s", f.Path, err, damaged)
		}
	}
}

func TestDefinitionsNameOnlyWhatTheirGrammarsHave(t *testing.T) {
	for _, language := range formats.All {
		definition := must(outline.Read(must(os.ReadFile("definitions/" + language.Name + ".toml"))(t)))(t)
		tree := must(languages.Parse(t.Context(), sandboxtest.Shared(), language, nil))(t)
		if err := definition.Check(tree.Grammar); err != nil {
			t.Errorf("%s: %v", language.Name, err)
		}
	}
}

func TestHostileFilesCostOnlyThemselves(t *testing.T) {
	var bullets strings.Builder
	for depth := range 400 {
		bullets.WriteString(strings.Repeat("  ", depth) + "- item\n")
	}
	p := indextest.New(t, "-- main.go --\npackage main\n\nfunc main() {}\n")
	p.Write("deep.md", bullets.String())
	p.Write("deep.json", strings.Repeat(`{"a":`, 5000)+"1"+strings.Repeat("}", 5000))
	p.Write("dump.sql", "CREATE TABLE t (a int);\nMERGE odd "+strings.Repeat("(x ~~ 'y') ", 500_000))
	s := p.Snapshot()
	for file, want := range map[string]index.Status{"main.go": index.Parsed, "deep.md": index.Failed, "deep.json": index.OutlinedInPart, "dump.sql": index.OnDemand} {
		if f := s.File(file); f.Status != want {
			t.Errorf("%s is %s (%s), want %s", file, f.Status, f.Detail, want)
		}
	}
	if place := must(target.Locate(t.Context(), s, "dump.sql#t"))(t); place.End != len("CREATE TABLE t (a int);") {
		t.Errorf("the table ends at %d", place.End)
	}
}
