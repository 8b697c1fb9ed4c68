package scan

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/workspace"
)

type tree struct {
	*testing.T
	root *workspace.Root
}

func newTree(t *testing.T, pathsAndTexts ...string) tree {
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "gitconfig"))
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	root, err := workspace.Open(t.TempDir(), true)
	if err != nil {
		t.Fatal(err)
	}
	tr := tree{t, root}
	tr.write(pathsAndTexts...)
	return tr
}

func (t tree) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tree) write(pathsAndTexts ...string) {
	t.Helper()
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		t.check(os.MkdirAll(filepath.Dir(t.root.Abs(pair[0])), 0o755))
		t.check(os.WriteFile(t.root.Abs(pair[0]), []byte(pair[1]), 0o644))
	}
}

func (t tree) git(args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	output, err := exec.Command("git", append([]string{"-C", t.root.Path()}, args...)...).Output()
	t.check(err)
	return string(output)
}

func (t tree) scanner(watch bool, includes ...string) *Scanner {
	s := New(t.root, includes, watch)
	t.Cleanup(s.Close)
	return s
}

func (t tree) scan(s *Scanner) *Listing {
	t.Helper()
	listing, err := s.Scan(t.Context())
	t.check(err)
	return listing
}

func paths(listing *Listing) (all []string) {
	for _, entry := range listing.Entries {
		all = append(all, entry.Path)
	}
	return all
}

func (t tree) want(s *Scanner, files, skipped string) {
	t.Helper()
	listing := t.scan(s)
	var skips []string
	for _, skip := range listing.Skipped {
		skips = append(skips, skip.Path+"="+string(skip.Reason))
	}
	if got := strings.Join(paths(listing), " "); got != files || strings.Join(skips, " ") != skipped {
		t.Errorf("files: %s\nwant:  %s\nskipped: %v\nwant:    %s", got, files, skips, skipped)
	}
}

func TestTrackedFilesBeatIgnoreRulesAndNoNameIsSkippedByGuess(t *testing.T) {
	tr := newTree(t, ".gitignore", "build/\n", "app/build/plan.py", "", "app/build/out.py", "", "dist/a.js", "", "node_modules/m/i.js", "")
	tr.git("init")
	s := tr.scanner(true)
	tr.want(s, ".gitignore dist/a.js node_modules/m/i.js", "app/build=ignored")
	tr.git("add", "-f", "app/build/plan.py")
	t.Setenv("PATH", "")
	tr.want(s, ".gitignore app/build/plan.py dist/a.js node_modules/m/i.js", "app/build/out.py=ignored")
	if detail := tr.scan(s).Skipped[0].Detail; detail != "ignored by .gitignore:1" {
		t.Errorf("detail = %q", detail)
	}
}

func TestNestedRepositories(t *testing.T) {
	tr := newTree(t, ".gitignore", "samples/\n*.log\n", "billing/.gitignore", "*.tmp\n", "billing/a.log", "", "billing/a.tmp", "",
		"samples/demo/main.go", "", "samples/other.go", "")
	for _, dir := range []string{".", "billing", "samples/demo"} {
		tr.git("init", dir)
	}
	tr.want(tr.scanner(false), ".gitignore billing/.gitignore billing/a.log", "billing/a.tmp=ignored samples=ignored")
	tr.want(tr.scanner(false, "samples/demo"), ".gitignore billing/.gitignore billing/a.log samples/demo/main.go", "billing/a.tmp=ignored samples/other.go=ignored")
}

func TestWorktreeInsideTheRootIsLeftOut(t *testing.T) {
	tr := newTree(t, "a.go", "")
	tr.git("init")
	tr.git("add", ".")
	tr.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "First")
	tr.check(os.MkdirAll(tr.root.Abs("trees/fix"), 0o755))
	s := tr.scanner(true)
	tr.scan(s)
	tr.git("worktree", "add", "trees/fix")
	tr.want(s, "a.go", "trees/fix=ignored")
	tr.want(tr.scanner(false, "trees/fix"), "a.go trees/fix/a.go", "")
}

func TestRulesAboveTheRoot(t *testing.T) {
	tr := newTree(t, ".gitignore", "/a/b/x.go\nvendor/\n", "a/.gitignore", "*.tmp\n", "a/b/x.go", "", "a/b/y.go", "", "a/b/z.tmp", "", "a/b/kept.tmp", "", "vendor/lib/l.go", "")
	tr.git("init")
	tr.git("add", "-f", "a/b/kept.tmp")
	at := func(dir string) *Scanner {
		root, err := workspace.Open(tr.root.Abs(dir), false)
		tr.check(err)
		return tree{t, root}.scanner(true)
	}
	s := at("a/b")
	tr.want(s, "kept.tmp y.go", "x.go=ignored z.tmp=ignored")
	tr.write("a/.gitignore", "y.go\n")
	tr.want(s, "kept.tmp z.tmp", "x.go=ignored y.go=ignored")
	tr.want(at("vendor/lib"), "l.go", "")
}

func TestExcludeFilesAndCase(t *testing.T) {
	tr := newTree(t, "a.SWP", "", "b.bak", "", "c.go", "")
	tr.git("init")
	s := tr.scanner(true)
	tr.want(s, "a.SWP b.bak c.go", "")
	global := filepath.Join(t.TempDir(), "my ignore")
	tr.check(os.WriteFile(global, []byte("*.swp\n"), 0o644))
	tr.git("config", "--global", "core.excludesFile", global)
	tr.git("config", "core.ignoreCase", "true")
	tr.write(".git/info/exclude", "\xff\xfe*\x00.\x00b\x00a\x00k\x00") // as PowerShell writes it
	tr.want(s, "c.go", "a.SWP=ignored b.bak=ignored")
}

func TestIgnoreFilesAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"crlf":   "é.txt\r\nx y/\r\n",
		"bom":    "\uFEFFé.txt\nx y/",
		"utf-16": "\xff\xfe\xe9\x00.\x00t\x00x\x00t\x00\r\x00\n\x00x\x00 \x00y\x00/\x00",
	} {
		for _, file := range []string{".gitignore", ".tenonignore"} {
			t.Run(name+file, func(t *testing.T) {
				tr := newTree(t, file, content, "é.txt", "", "x y/a.go", "")
				tr.want(tr.scanner(false), file, "x y=ignored é.txt=ignored")
			})
		}
	}
}

func TestTenonIgnoreBeatsTrackingAndIncludes(t *testing.T) {
	tr := newTree(t, ".tenonignore", "gen/\n", "gen/a.go", "", "b.go", "")
	tr.git("init")
	tr.git("add", ".")
	tr.want(tr.scanner(false, "gen"), ".tenonignore b.go", "gen=ignored")
}

func TestUnchangedTreeGivesTheSameListing(t *testing.T) {
	tr := newTree(t, "a/b.go", "1", "c.go", "2", ".gitignore", "*.o", "d.o", "")
	time.Sleep(60 * time.Millisecond) // until the stamps can be trusted
	for _, watch := range []bool{true, false} {
		s := tr.scanner(watch)
		if first := tr.scan(s); tr.scan(s) != first && !first.Entries[0].Racy {
			t.Errorf("watch=%v: a second listing", watch)
		}
	}
}

func TestLostEventsFallBackToASweep(t *testing.T) {
	tr := newTree(t, "a", "", "b", "")
	s := tr.scanner(true)
	tr.scan(s)
	a, errA := os.OpenFile(tr.root.Abs("a"), os.O_WRONLY, 0)
	b, errB := os.OpenFile(tr.root.Abs("b"), os.O_WRONLY, 0)
	tr.check(errA)
	tr.check(errB)
	for i := range 20000 { // more than the kernel's usual queue; equal neighbours would be merged
		_, err := []*os.File{a, b}[i%2].WriteAt([]byte("x"), 0)
		tr.check(err)
	}
	a.Close()
	b.Close()
	tr.write("late/c", "")
	tr.want(s, "a b late/c", "")
}

// After any series of changes, a scanner that has watched, one that has swept and a new one all list what git lists.
func TestAgreesWithGitThroughRandomChanges(t *testing.T) {
	for seed := range uint64(4) {
		tr := newTree(t)
		tr.git("init")
		random := rand.New(rand.NewPCG(seed, 1))
		pick := func(options ...string) string { return options[random.IntN(len(options))] }
		folder := func() string {
			return path.Join(pick("", "a", "b", "a.b"), pick("", "", "a", "gen", "[x]"), pick("", "", "b"))
		}
		file := func() string { return path.Join(folder(), pick("x.gen.py", "keep.gen.py", "m.go", "gen", "a-b")) }
		scanners := []*Scanner{tr.scanner(true), tr.scanner(false)}
		for step := range 60 {
			for range 1 + random.IntN(4) {
				// Many of these fail, as when a file is in the way of a folder; the others suffice.
				write := func(name, text string) {
					_ = os.MkdirAll(filepath.Dir(tr.root.Abs(name)), 0o755)
					_ = os.WriteFile(tr.root.Abs(name), []byte(text), 0o644)
				}
				switch n := random.IntN(20); {
				case n < 10:
					write(file(), strings.Repeat("x", random.IntN(9)))
				case n < 14:
					var rules string
					for range random.IntN(4) {
						rules += pick("", "", "!") + pick("*.gen.py", "keep.gen.py", "gen/", "gen", "/a", "a/*", "b/**", "**/b", "*", "*/", `\[x]`, "a/gen/") + "\n"
					}
					write(path.Join(folder(), ".gitignore"), rules)
				case n < 16:
					_ = os.RemoveAll(tr.root.Abs(pick(file(), file(), path.Join("a", folder()))))
				case n < 18:
					_ = os.Rename(tr.root.Abs(folder()), tr.root.Abs(folder()))
				default:
					_ = exec.Command("git", "-C", tr.root.Path(), "--literal-pathspecs", "add", "-f", "--", file()).Run()
				}
			}
			want := strings.FieldsFunc(tr.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"), func(c rune) bool { return c == 0 })
			want = slices.DeleteFunc(want, func(name string) bool {
				info, err := os.Lstat(tr.root.Abs(name))
				return err != nil || info.IsDir()
			})
			slices.Sort(want)
			fresh := tr.scan(New(tr.root, nil, false))
			if !slices.Equal(paths(fresh), want) {
				t.Fatalf("seed %d, step %d:\n got %q\nwant %q\nskipped %v", seed, step, paths(fresh), want, fresh.Skipped)
			}
			for i, s := range scanners {
				if got, want := describe(tr.scan(s)), describe(fresh); got != want {
					t.Fatalf("seed %d, step %d, scanner %d:\n got %s\nwant %s", seed, step, i, got, want)
				}
			}
		}
	}
}

func describe(listing *Listing) (s string) {
	for _, entry := range listing.Entries {
		s += fmt.Sprintln(entry.Path, entry.Stamp)
	}
	return s + fmt.Sprint(listing.Skipped)
}

func FuzzIgnoreRules(f *testing.F) {
	f.Add("*.o\n!/a/[b-\\]]/\n**/c\\ \n", "a/b/c")
	f.Add(strings.Repeat("*a", 40)+"b\n"+strings.Repeat("**/a/", 40)+"b", strings.Repeat("a/", 60)+strings.Repeat("a", 200))
	f.Fuzz(func(t *testing.T, rules, dir string) {
		if !fs.ValidPath(dir) || dir == "." {
			return
		}
		// Once a folder has been entered, no rule may blame it.
		ls, at := layers{}.with(layer{text: rules}), ""
		for name := range strings.SplitSeq(dir, "/") {
			at = inside(at) + name
			if ls = ls.inside(at); ls.excludes(at, true) != "" {
				t.Fatalf("%q is still ignored", at)
			}
		}
	})
}
