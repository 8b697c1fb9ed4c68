package graph_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/resolve"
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

func git(t *testing.T, p *indextest.Project, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = p.Root.Path(), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func commit(t *testing.T, p *indextest.Project) {
	git(t, p, "add", "-A")
	git(t, p, "commit", "-qm", "state", "--allow-empty")
}

// answers describes the references of every symbol, the whole graph and the imports.
func answers(t *testing.T, s *index.Snapshot) (lines []string) {
	g := graph.New(s)
	linked, imports := must(g.Linked(t.Context()))(t), must(g.Imports(t.Context()))(t)
	for i, f := range s.Files() {
		lines = append(lines, fmt.Sprint(f.Path, slices.Collect(linked.In(i)), imports.Among([]*index.File{f}, false)))
		for symbol := 0; f.IsCode() && symbol < f.Roster().Len(); symbol++ {
			for _, site := range must(g.References(t.Context(), must(resolve.Of(s).Symbol(f, symbol))(t)))(t) {
				lines = append(lines, fmt.Sprint(f.Path, symbol, " <- ", site.From.File.Path, site.From.Symbol, site.Offset, site.Role, site.Certainty))
			}
		}
	}
	return lines
}

var word = regexp.MustCompile(`[A-Za-z_]\w+`)

// disturb makes one random change to the project's files.
func disturb(t *testing.T, p *indextest.Project, random *rand.Rand) {
	files := p.Snapshot().Files()
	if len(files) == 0 {
		return
	}
	name := files[random.IntN(len(files))].Path
	content := string(must(os.ReadFile(p.Root.Abs(name)))(t))
	lines, words := strings.SplitAfter(content, "\n"), append(word.FindAllString(content, -1), "word")
	switch random.IntN(6) {
	case 0:
		p.Remove(name)
	case 1:
		p.Remove(name)
		p.Write(path.Join(path.Dir(files[random.IntN(len(files))].Path), "moved_"+path.Base(name)), content)
	case 2:
		at := random.IntN(len(lines))
		p.Write(name, strings.Join(slices.Delete(lines, at, at+1), ""))
	case 3:
		p.Write(name, strings.ReplaceAll(content, words[random.IntN(len(words))], words[random.IntN(len(words))]))
	default:
		commit(t, p)
		git(t, p, "checkout", "-q", []string{"one", "two"}[random.IntN(2)])
	}
}

// The languages' own fixtures are the projects: the two with the most files of each.
func TestAnswersEqualThoseOfAFreshIndex(t *testing.T) {
	graph.SurveyEachFileAlone(t)
	for seed, folder := range must(filepath.Glob("../lang/*/testdata"))(t) {
		var archives []string
		for _, file := range must(filepath.Glob(folder + "/*.txtar"))(t) {
			archives = append(archives, string(must(os.ReadFile(file))(t)))
		}
		slices.SortStableFunc(archives, func(x, y string) int { return strings.Count(y, "\n-- ") - strings.Count(x, "\n-- ") })
		for n, archive := range archives[:min(2, len(archives))] {
			t.Run(fmt.Sprint(filepath.Base(filepath.Dir(folder)), n), func(t *testing.T) {
				p, random := indextest.New(t, archive), rand.New(rand.NewPCG(uint64(seed), uint64(n)))
				git(t, p, "init", "-q", "-b", "one")
				commit(t, p)
				git(t, p, "branch", "two")
				for step := range 10 {
					answers(t, p.Snapshot())
					disturb(t, p, random)
					got, want := answers(t, p.Snapshot()), answers(t, indextest.At(t, p.Root.Path()).Snapshot())
					if !slices.Equal(got, want) {
						t.Fatalf("after step %d the index says\n%s\nand a fresh one\n%s", step, strings.Join(got, "\n"), strings.Join(want, "\n"))
					}
				}
			})
		}
	}
}

func TestChangesSinceARevision(t *testing.T) {
	p := indextest.New(t, `
-- go.mod --
module m
-- a.go --
package m

type T struct{ kept, dropped int }

func gone()       {}
func moved()      {}
func body() int   { return 1 }
func sig(a int)   {}
func untouched()  {}
-- b.go --
package m

func user()   { gone() }
func caller() { moved(); body() }
-- old.go --
package m
`)
	git(t, p, "init", "-q", "-b", "main")
	commit(t, p)
	git(t, p, "checkout", "-qb", "topic")
	p.Remove("old.go")
	commit(t, p)
	p.Write("a.go", "package m\n\ntype T struct{ kept, dropped int }\n\nfunc body() int   { return 2 }\nfunc sig(a, b int)   {}\nfunc untouched()  {}\n")
	p.Write("new.go", "package m\n\nfunc moved() {}\n")
	s := p.Snapshot()
	name := func(n graph.Node) string {
		if n.IsFile() {
			return n.File.Path
		}
		return n.File.Roster().Name(n.Symbol)
	}
	const uncommitted = "removed gone, removed moved, modified body, signature sig, added new.go"
	for revision, want := range map[string]string{"HEAD": uncommitted, "main...": uncommitted + ", removed old.go"} {
		changes := must(graph.New(s).Changes(t.Context(), must(graph.FormerInGit(t.Context(), s, revision))(t)))(t)
		var got []string
		for _, change := range changes.Symbols {
			got = append(got, string(change.Effect)+" "+name(change.Node))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("since %s: got %q, want %q", revision, got, want)
		}
		if len(changes.Broken) != 1 || name(changes.Broken[0]) != "user" {
			t.Errorf("since %s: broken are %v, want user alone", revision, changes.Broken)
		}
	}
	for _, revision := range []string{"nowhere", "--output=made"} {
		if _, err := graph.FormerInGit(t.Context(), s, revision); !failure.Is(err, failure.NotFound) {
			t.Errorf("since %s: got %v, want not_found", revision, err)
		}
	}
}

func TestAnEndlessQueryCanBeStopped(t *testing.T) {
	g := graph.New(indextest.Snapshot(t, "-- a.go --\npackage a\n"))
	must(g.Query(t.Context(), "SELECT 1"))(t)
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := g.Query(ctx, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	if table := must(g.Query(t.Context(), "SELECT path FROM files"))(t); fmt.Sprint(table.Rows) != "[[a.go]]" {
		t.Errorf("afterwards got %v", table.Rows)
	}
}

// No damage to the stored batches changes an answer.
func FuzzStoredBatches(f *testing.F) {
	p := indextest.New(f, "-- a.go --\npackage a\n\nfunc A() { B() }\n-- b.go --\npackage a\n\nfunc B() { A() }\n")
	links := func(t testing.TB) string {
		p.Restart()
		s, err := p.Index.Snapshot(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		linked, err := graph.New(s).Linked(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(slices.Collect(linked.In(0)), slices.Collect(linked.In(1)))
	}
	want, file := links(f), filepath.Join(index.CacheDir(p.Dirs, p.Root.Path()), "links.kept")
	sound, err := os.ReadFile(file)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(uint16(len(sound)-9), uint16(1), []byte{1})
	f.Add(uint16(len(sound)/2), uint16(len(sound)), []byte{})
	f.Fuzz(func(t *testing.T, at, length uint16, with []byte) {
		start := min(int(at), len(sound))
		must(0, os.WriteFile(file, slices.Concat(sound[:start], with, sound[min(start+int(length), len(sound)):]), 0o600))(t)
		if got := links(t); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}
