//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tenon/internal/failure"
)

// newRoot builds base/root, with links into and out of it, beside base/elsewhere.
func newRoot(t *testing.T) (root *Root, base string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	base = t.TempDir()
	for _, name := range []string{"root/src/Prøve.go", "root/.git/config", "root/.env", "root/.env.example", "root/py/.env/site.py", "elsewhere/hidden.txt", "root-two/a"} {
		must(os.MkdirAll(filepath.Dir(filepath.Join(base, name)), 0o755))
		must(os.WriteFile(filepath.Join(base, name), []byte(name), 0o644))
	}
	for link, to := range map[string]string{
		"alias": "root", "root/in": "src/Prøve.go", "root/abs": base + "/alias/src", "root/round": "../root/src",
		"root/out": "../elsewhere/hidden.txt", "root/outdir": base + "/elsewhere", "root/dangling": "../elsewhere/none",
		"root/git": ".git", "root/settings": ".env", "root/loop": "loop", "root/up": "outdir/../root-two",
	} {
		must(os.Symlink(to, filepath.Join(base, link)))
	}
	must(syscall.Mkfifo(filepath.Join(base, "root/pipe.js"), 0o644))
	root, err := Open(filepath.Join(base, "alias"), false)
	must(err)
	return root, base
}

func read(root *Root, spelling string) (string, error) {
	rel, err := root.Rel(spelling)
	if err != nil {
		return "", err
	}
	content, err := root.ReadFile(rel, 100)
	return string(content), err
}

func TestSpellingsOfOneFile(t *testing.T) {
	root, base := newRoot(t)
	for _, spelling := range []string{
		"src/Prøve.go", "./src//Prøve.go", `src\Prøve.go`, "../root/src/Prøve.go", base + "/root/src/Prøve.go",
		base + "/alias/src/Prøve.go", "file://" + base + "/root/src/Pr%C3%B8ve.go",
	} {
		if rel, err := root.Rel(spelling); rel != "src/Prøve.go" {
			t.Errorf("%s: got %q, %v", spelling, rel, err)
		}
	}
	for _, link := range []string{"in", "abs/Prøve.go", "round/Prøve.go"} {
		if content, err := read(root, link); content != "root/src/Prøve.go" {
			t.Errorf("%s: got %q, %v", link, content, err)
		}
	}
	if rel, _ := root.Rel(base + "/alias"); rel != "." {
		t.Errorf("the root is %q", rel)
	}
	if real, _ := root.Resolve("abs/new/file.go"); real != "src/new/file.go" {
		t.Errorf("a missing file resolves to %q", real)
	}
	if real, _ := root.ResolveEntry("out"); real != "out" {
		t.Errorf("a link's own entry resolves to %q", real)
	}
}

func TestRefusals(t *testing.T) {
	root, base := newRoot(t)
	for code, spellings := range map[failure.Code][]string{
		failure.OutsideRoot:  {"..", "../root-two/a", base + "/root-two/a", `..\root-two\a`, "C:/x", "out", "outdir/hidden.txt", "outdir/none", "dangling", "up/a"},
		failure.PathBlocked:  {".git/config", ".GIT/config", "git/config", "src/.git/x", ".env", "settings", "new.pem"},
		failure.Unsupported:  {"pipe.js"},
		failure.NotFound:     {"none", "src/Prøve.go/below"},
		failure.InvalidInput: {"src", "a\x00b"},
		failure.IO:           {"loop"},
	} {
		for _, spelling := range spellings {
			if _, err := read(root, spelling); !failure.Is(err, code) {
				t.Errorf("%q: got %v, want %s", spelling, err, code)
			} else if strings.Contains(err.Error(), "elsewhere") {
				t.Errorf("%q: the error tells where the link leads: %v", spelling, err)
			}
		}
	}
	for _, open := range []string{".env.example", "py/.env/site.py"} {
		if _, err := read(root, open); err != nil {
			t.Error(err)
		}
	}
	if _, err := root.ReadFile("in", 3); !failure.Is(err, failure.TooLarge) {
		t.Errorf("over the limit: %v", err)
	}
	if _, err := root.OpenForWriting(); !failure.Is(err, failure.ReadOnly) {
		t.Errorf("writing to a read-only root: %v", err)
	}
}
