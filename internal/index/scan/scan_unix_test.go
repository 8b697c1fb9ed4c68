//go:build unix

package scan

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestLinksPipesAndSecretsAreSkipped(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "rules")
	tr := newTree(t, "a.go", "", ".env", "KEY=1", ".env.example", "KEY=", "sub/b.go", "")
	tr.check(os.WriteFile(outside, []byte("*.go"), 0o644))
	tr.check(os.Symlink(outside, tr.root.Abs(".gitignore")))
	tr.check(os.Symlink("..", tr.root.Abs("sub/loop")))
	tr.check(syscall.Mkfifo(tr.root.Abs("pipe.js"), 0o644))
	tr.check(syscall.Mkfifo(tr.root.Abs("sub/.gitignore"), 0o644))
	tr.check(syscall.Mkfifo(tr.root.Abs("sub/.git"), 0o644))
	tr.want(tr.scanner(true), ".env.example a.go sub/b.go", ".env=sensitive .gitignore=link pipe.js=special sub/.gitignore=special sub/loop=link")
}

func TestWriteThroughAHardLinkIsSeen(t *testing.T) {
	tr := newTree(t, "a.go", "1")
	other := filepath.Join(t.TempDir(), "other")
	tr.check(os.Link(tr.root.Abs("a.go"), other))
	s := tr.scanner(true)
	tr.scan(s)
	tr.check(os.WriteFile(other, []byte("123"), 0o644))
	if size := tr.scan(s).Entries[0].Stamp.Size; size != 3 {
		t.Errorf("size = %d", size)
	}
}

func TestRootReplaced(t *testing.T) {
	tr := newTree(t, "old/a.go", "")
	s := tr.scanner(true)
	tr.scan(s)
	tr.check(os.Rename(tr.root.Path(), filepath.Join(t.TempDir(), "moved")))
	if _, err := s.Scan(t.Context()); err == nil {
		t.Error("a missing root was listed")
	}
	tr.write("new/b.go", "")
	tr.want(s, "new/b.go", "")
	tr.write("new/c.go", "")
	tr.want(s, "new/b.go new/c.go", "")
}
