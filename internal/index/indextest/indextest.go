// Package indextest gives tests a real index of a folder made from a txtar archive.
package indextest

import (
	"cmp"
	"go/build"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/config"
	"tenon/internal/index"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/workspace"
)

// Project is a writable temporary folder and its index, which closes with the test.
type Project struct {
	Root  *workspace.Root
	Dirs  config.Dirs
	Index *index.Index
	// Sandbox is the one that the next Restart uses.
	Sandbox *sandbox.Sandbox

	t testing.TB
}

// New writes the files of a txtar archive, given as text.
func New(t testing.TB, archive string) *Project {
	t.Helper()
	p := At(t, t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.Write(file.Name, string(file.Data))
	}
	return p
}

// At indexes an existing folder, with the index's own state in a temporary one.
func At(t testing.TB, dir string) *Project {
	t.Helper()
	p := &Project{Dirs: config.DirsUnder(t.TempDir()), Sandbox: sandboxtest.Shared(), t: t}
	var err error
	p.Root, err = workspace.Open(dir, true)
	p.check(err)
	p.Restart()
	t.Cleanup(func() { p.Index.Close() })
	return p
}

// BenchTree returns the folder that benchmarks index: TENON_BENCH_DIR, or else Go's net package.
func BenchTree() string {
	return cmp.Or(os.Getenv("TENON_BENCH_DIR"), filepath.Join(build.Default.GOROOT, "src", "net"))
}

// Warm returns BenchTree, indexed. If TENON_STATE_DIR is set, the index is kept there between runs.
func Warm(b *testing.B) *Project {
	p := At(b, BenchTree())
	if dir := os.Getenv("TENON_STATE_DIR"); dir != "" {
		p.Dirs = config.DirsUnder(dir)
		p.Restart()
	}
	p.Snapshot()
	return p
}

// Snapshot returns the snapshot of a txtar archive's files.
func Snapshot(t testing.TB, archive string) *index.Snapshot {
	t.Helper()
	return New(t, archive).Snapshot()
}

// Snapshot returns a complete snapshot of the folder as it is now.
func (p *Project) Snapshot() *index.Snapshot {
	p.t.Helper()
	s, err := p.Index.Snapshot(p.t.Context())
	p.check(err)
	return s
}

// Write creates or overwrites a file, as an outside editor would.
func (p *Project) Write(path, content string) {
	p.t.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.Root.Abs(path)), 0o755))
	p.check(os.WriteFile(p.Root.Abs(path), []byte(content), 0o644))
}

// Remove deletes a file or folder.
func (p *Project) Remove(path string) {
	p.t.Helper()
	p.check(os.RemoveAll(p.Root.Abs(path)))
}

// Restart replaces Index with a new one over the same stored state.
func (p *Project) Restart() {
	if p.Index != nil {
		p.Index.Close()
	}
	p.Index = index.Open(p.Root, p.Sandbox, index.Options{Dirs: p.Dirs})
}

func (p *Project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
