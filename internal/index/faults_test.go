package index_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"tenon/internal/config"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/workspace"
)

func TestDamagedDatabaseNeverChangesAnAnswer(t *testing.T) {
	overwrite := func(change func([]byte) []byte) func(string) {
		return func(file string) { check(t, os.WriteFile(file, change(must(os.ReadFile(file))), 0o600)) }
	}
	for name, damage := range map[string]func(file string){
		"deleted":    func(file string) { check(t, os.Remove(file)) },
		"garbage":    overwrite(func(old []byte) []byte { return bytes.Repeat([]byte("junk"), len(old)/4) }),
		"cut short":  overwrite(func(old []byte) []byte { return old[:len(old)/2] }),
		"one letter": overwrite(func(old []byte) []byte { return bytes.ReplaceAll(old, []byte("Ring"), []byte("Rung")) }),
	} {
		for _, running := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", running ", running), func(t *testing.T) {
				p := indextest.New(t, shop)
				settle()
				names := []string{"Ring", "Fee"}
				want := describe(p.Snapshot(), names)
				p.Restart()
				if running {
					p.Snapshot()
				}
				for _, file := range must(filepath.Glob(filepath.Join(index.CacheDir(p.Dirs, p.Root.Path()), "*"))) {
					damage(file)
				}
				for range 2 {
					if got := describe(p.Snapshot(), names); got != want {
						t.Fatalf("got:\n%s\nwant:\n%s", got, want)
					}
				}
				p.Restart()
				describe(p.Snapshot(), names)
				wantParses(t, p, 0)
				check(t, p.Index.Check(t.Context()))
			})
		}
	}
}

func TestIndexWorksWithoutItsDatabase(t *testing.T) {
	p := indextest.New(t, shop)
	check(t, os.WriteFile(p.Dirs.Cache, nil, 0o600))
	s := p.Snapshot()
	if stats := must(p.Index.Stats(t.Context())); stats.Error == "" || must(s.Facts(s.File("till.go"))).Symbols[0].Name != "Till" {
		t.Errorf("%+v", stats)
	}
}

func TestFileThatBreaksTheParserCostsOnlyItselfAndOnlyOnce(t *testing.T) {
	p := indextest.New(t, shop)
	p.Sandbox = sandboxtest.Misbehaving(t, "go")
	p.Restart()
	markers := []string{sandboxtest.Loops, sandboxtest.WritesOutOfBounds, sandboxtest.EatsMemory, sandboxtest.ReturnsBadTree}
	for _, marker := range markers {
		p.Write(marker+".go", "package shop // "+marker+"\n")
	}
	for _, parses := range []int64{8, 0} {
		s := p.Snapshot()
		for _, marker := range markers {
			if f := s.File(marker + ".go"); f.Status != index.Failed || f.Detail == "" {
				t.Errorf("%s: %v, %q", marker, f.Status, f.Detail)
			}
		}
		wantFiles(t, s.Declaring("Fee"), "rates/rates.go")
		wantParses(t, p, parses)
		p.Restart()
	}
	p.Write(sandboxtest.Loops+".go", "package shop; func Mended() {}\n")
	wantFiles(t, p.Snapshot().Declaring("Mended"), sandboxtest.Loops+".go")
}

func TestFailureThatMayPassIsNotRemembered(t *testing.T) {
	p := indextest.New(t, shop)
	p.Sandbox = sandbox.New(sandbox.Options{})
	p.Sandbox.Close()
	p.Restart()
	first := p.Snapshot()
	if first.Coverage().Failed != 4 {
		t.Fatalf("%+v", first.Coverage())
	}
	for deadline := time.Now().Add(time.Minute); must(p.Index.Stats(t.Context())).Parses == 4; p.Snapshot() {
		if time.Sleep(50 * time.Millisecond); time.Now().After(deadline) {
			t.Fatal("no second try")
		}
	}
	p.Sandbox = sandboxtest.Shared()
	p.Restart()
	wantFiles(t, p.Snapshot().Declaring("Fee"), "rates/rates.go")
}

func TestExtremeFilesAreIndexedOrExplained(t *testing.T) {
	p := indextest.New(t, shop)
	p.Write("deep.go", "package shop\nfunc Deep() {}\nvar x = "+strings.Repeat("(", 20000)+"1"+strings.Repeat(")", 20000))
	p.Write("wide.go", "package shop; func Wide() {}; const s = `"+strings.Repeat("x", 5<<20)+"`")
	p.Write("empty.go", "")
	s := p.Snapshot()
	wantFiles(t, s.Declaring("Wide"), "wide.go")
	wantFiles(t, s.Declaring("Deep"), "deep.go")
	if s.File("empty.go").Status != index.Parsed || s.File("deep.go").Status != index.Partial {
		t.Errorf("%+v", s.Coverage())
	}
}

func TestSavingOneFileOverAndOverLeaksNothing(t *testing.T) {
	p := indextest.New(t, shop)
	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			p.Write("hot.go", fmt.Sprintf("package shop\nfunc F%d%s() {}%s", i, strings.Repeat("x", 20<<10), []string{"", "("}[i%2]))
			s := p.Snapshot()
			s.Declaring("Fee")
			must(s.Facts(s.File("hot.go")))
			must(s.Document(s.File("hot.go")))
		}
		must(p.Index.Stats(t.Context()))
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	// Keeping each version's name alone would take 4 MB.
	if before := heapAfter(0, 20); heapAfter(20, 220)-before > 2<<20 {
		t.Error("the heap grows with every save")
	}
}

func TestRebuildParsesAgain(t *testing.T) {
	p := indextest.New(t, shop)
	p.Snapshot()
	check(t, p.Index.Rebuild(t.Context()))
	wantFiles(t, p.Snapshot().Declaring("Fee"), "rates/rates.go")
	wantParses(t, p, 8)
}

func writeMany(p *indextest.Project, count int) {
	for i := range count {
		p.Write(fmt.Sprintf("p%d/f%d.go", i%20, i), fmt.Sprintf("package p\n\nfunc F%d() {\n%s}\n", i, strings.Repeat("\tcall(1, 2)\n", 30)))
	}
}

func TestCallThatCannotWaitIsToldWhatIsPending(t *testing.T) {
	p := indextest.New(t, "")
	writeMany(p, 20)
	resume := index.HoldParsing(p.Index)
	s := must(p.Index.Await(t.Context(), index.Wait{Patience: time.Nanosecond}))
	if f := s.File("p7/f7.go"); s.Complete() || s.Coverage().Pending != 20 || f.Status != index.Pending || must(s.Document(f)).LineCount() != 34 {
		t.Errorf("%+v", s.Coverage())
	}
	reports := 0
	s = must(p.Index.Await(t.Context(), index.Wait{Progress: func(done, total int) {
		if reports++; reports == 1 {
			resume()
			if done != 0 || total != 20 {
				t.Errorf("progress %d of %d", done, total)
			}
		}
	}}))
	if s.Coverage().Parsed != 20 {
		t.Errorf("%+v", s.Coverage())
	}

	writeMany(p, 500)
	s = must(p.Index.Await(t.Context(), index.Wait{Patience: time.Nanosecond, Need: []string{"p19/f499.go", "absent.go"}}))
	wantFiles(t, s.Declaring("F499"), "p19/f499.go")
}

// TestHelperServer is the other process of the tests below. It indexes, and then for each
// line of input prints the files that declare that name.
func TestHelperServer(t *testing.T) {
	dir := os.Getenv("HELPER_ROOT")
	if dir == "" {
		t.Skip("run by other tests")
	}
	p := indextest.New(t, "")
	p.Root, p.Dirs = must(workspace.Open(dir, true)), config.Dirs{Cache: os.Getenv("HELPER_CACHE")}
	p.Restart()
	go func(x *index.Index) { _, _ = x.Snapshot(t.Context()) }(p.Index)
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		s, answer := p.Snapshot(), ""
		for _, f := range s.Declaring(input.Text()) {
			answer += f.Path + "#" + must(s.Facts(f)).Symbols[0].Name
		}
		fmt.Println(answer + must(p.Index.Stats(t.Context())).Error)
	}
}

type server struct {
	ask  func(name string) string
	kill func()
}

func startServer(t *testing.T, p *indextest.Project) server {
	cmd := exec.Command(os.Args[0], "-test.run=^TestHelperServer$")
	scratch := t.TempDir()
	cmd.Env = append(os.Environ(), "HELPER_ROOT="+p.Root.Path(), "HELPER_CACHE="+p.Dirs.Cache, "TMPDIR="+scratch, "TMP="+scratch)
	cmd.Stderr = os.Stderr
	input, output := must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))
	check(t, cmd.Start())
	kill := sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // It reports the kill.
	})
	t.Cleanup(kill)
	return server{kill: kill, ask: func(name string) string {
		fmt.Fprintln(input, name)
		output.Scan()
		return output.Text()
	}}
}

func TestIndexingResumesAfterAKill(t *testing.T) {
	const count = 1500
	p := indextest.New(t, "")
	writeMany(p, count)
	first := startServer(t, p)
	for deadline := time.Now().Add(time.Minute); index.StoredContents(p.Index) == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	first.kill()
	saved := index.StoredContents(p.Index)
	if parsed := p.Snapshot().Coverage().Parsed; saved == 0 || parsed != count {
		t.Errorf("%d saved before the kill, %d indexed after", saved, parsed)
	}
	wantParses(t, p, count-saved)
	check(t, p.Index.Check(t.Context()))
}

func TestEightServersOnOneRepository(t *testing.T) {
	p := indextest.New(t, "")
	writeMany(p, 100)
	servers := make([]server, 8)
	for i := range servers {
		servers[i] = startServer(t, p)
	}
	for round := range 24 {
		name := fmt.Sprint("Round", round)
		p.Write("hot.go", "package p\nfunc "+name+"() {}\n")
		if victim := round % len(servers); round%5 == 4 {
			servers[victim].kill()
			servers[victim] = startServer(t, p)
		}
		if round == 12 {
			check(t, p.Index.Rebuild(t.Context()))
		}
		var group sync.WaitGroup
		for i, s := range servers {
			group.Go(func() {
				got := s.ask(name) + "," + s.ask(fmt.Sprint("Round", round-1)) + "," + s.ask(fmt.Sprint("F", round))
				if want := fmt.Sprintf("hot.go#%s,,p%d/f%d.go#F%d", name, round%20, round, round); got != want {
					t.Errorf("round %d, server %d: got %q, want %q", round, i, got, want)
				}
			})
		}
		group.Wait()
	}
	check(t, p.Index.Check(t.Context()))
}
