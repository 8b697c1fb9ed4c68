package index_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/workspace"
)

func git(t *testing.T, p *indextest.Project, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	cmd := exec.Command("git", append([]string{"-C", p.Root.Path(), "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

func TestBranchesAndWorktreesAreFollowedAndShareTheirParses(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		p := indextest.New(t, shop)
		git(t, p, "init", "-b", "main")
		git(t, p, "add", ".")
		git(t, p, "commit", "-m", "Fee")
		git(t, p, "switch", "-c", "levy")
		p.Write("rates/rates.go", "package rates\nfunc Levy() {}\n")
		git(t, p, "commit", "-am", "Levy")
		p.Restart()
		on := func(present, absent string) {
			t.Helper()
			wantFiles(t, p.Snapshot().Declaring(present), "rates/rates.go")
			wantFiles(t, p.Snapshot().Declaring(absent), "")
		}
		on("Levy", "Fee")
		git(t, p, "switch", "main")
		on("Fee", "Levy")
		p.Index.Close()
		git(t, p, "switch", "levy")
		p.Restart()
		on("Levy", "Fee")
		wantParses(t, p, 0)

		dir := filepath.Join(t.TempDir(), "tree")
		git(t, p, "worktree", "add", dir, "main")
		p.Root = must(workspace.Open(dir, true))
		p.Restart()
		on("Fee", "Levy")
		wantParses(t, p, 0)
	})
}

// describe spells out all that a snapshot answers.
func describe(s *index.Snapshot, names []string) string {
	var all strings.Builder
	fmt.Fprintln(&all, s.Coverage(), s.Skipped())
	for _, f := range s.Files() {
		fmt.Fprintf(&all, "%s %s %v %v %x %q\n", f.Path, f.Language, f.Status, f.Role, f.Hash, f.Roster().Names)
		if f.Status.HasFacts() {
			fmt.Fprintf(&all, "%x %x\n", must(s.Outline(f)).Encode(), must(s.Facts(f)).EncodeBody())
		}
	}
	for _, name := range names {
		for _, f := range append(s.Declaring(name), s.Mentioning(name)...) {
			fmt.Fprint(&all, name, f.Path)
		}
	}
	return all.String() + s.ID()
}

func TestIncrementalIndexEqualsARebuild(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		names := []string{"Vat", "Duty", "Fee", "Levy", "Toll"}
		pick := func(options ...string) string { return options[random.IntN(len(options))] }
		path := func() string {
			return fmt.Sprint(pick("", "a/", "a/b/", "c/"), random.IntN(20), pick(".go", ".go", "_test.go", ".txt"))
		}
		p := indextest.New(t, "")
		for step := range 40 {
			for range []int{1, 1, 3, 50}[random.IntN(4)] {
				switch n := random.IntN(40); {
				case n < 30:
					p.Write(path(), fmt.Sprintf("package p\nfunc %s() { %s() }%s", pick(names...), pick(names...), pick("", "", "", "(", "\x00")))
				case n < 36:
					p.Remove(path())
				case n < 38:
					_ = os.Rename(p.Root.Abs(pick("a", "c", path())), p.Root.Abs(pick("a", "c", "c/b", path()+".moved"))) // Some are impossible.
				case n < 39:
					p.Write(".gitignore", pick("", "b/", "*_test.go"))
				case random.IntN(2) == 0:
					p.Restart()
				default:
					p.Index.Release()
				}
			}
			fresh := indextest.At(t, p.Root.Path())
			if got, want := describe(p.Snapshot(), names), describe(fresh.Snapshot(), names); got != want {
				t.Fatalf("step %d:\n%s\nwant:\n%s", step, got, want)
			}
			fresh.Index.Close()
		}
	})
}

func TestEveryCallerSeesItsOwnWrite(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		p := indextest.New(t, shop)
		var group sync.WaitGroup
		for writer := range 8 {
			group.Go(func() {
				for i := range 25 {
					path, name := fmt.Sprintf("w%d/%d/a.go", writer, i/5), fmt.Sprintf("F%d_%d", writer, i)
					p.Write(path, "package w\nfunc "+name+"() {}\n")
					s := p.Snapshot()
					wantFiles(t, s.Declaring(name), path)
					if outline, err := s.Outline(s.File(path)); err != nil || outline.Symbols[0].Name != name {
						t.Errorf("outline of %s: %v", path, err)
					}
					if i%10 == writer {
						p.Index.Release()
					}
				}
			})
		}
		group.Wait()
	})
}
