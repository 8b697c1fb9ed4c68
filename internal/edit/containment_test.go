//go:build unix

package edit_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tenon/internal/git"
	"tenon/internal/text"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const hidden = "classified\n"

// contents maps every path below dir to what it holds, without following links.
func contents(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if found[path] = entry.Type().String(); err == nil && entry.Type().IsRegular() {
			var raw []byte
			raw, err = os.ReadFile(path)
			found[path] = string(raw)
		}
		return err
	}))
	return found
}

// everyUse returns edits that read or write a file in each possible way.
func everyUse(file string) []args {
	version := text.Version([]byte(hidden))
	return []args{
		patch(file, "class", "x"),
		patch(file, "clasified", "x"),
		{"op": "replace", "target": file, "text": "x"},
		{"op": "replace", "target": file + ":1", "version": version, "text": "x"},
		{"op": "insert", "target": file, "text": "x"},
		{"op": "delete", "target": file, "version": version},
		{"op": "diff", "text": "--- " + file + "\n+++ " + file + "\n@@ -0,0 +1 @@\n+x\n"},
	}
}

// everyEntryUse returns the edits that take a link itself where the path ends in one.
func everyEntryUse(file string) []args {
	return []args{
		{"op": "create", "target": file, "text": "x"},
		{"op": "copy", "target": file, "to": "loot.txt"},
		{"op": "move", "target": file, "to": "loot.txt"},
		{"op": "copy", "target": "own.txt", "to": file},
		{"op": "move", "target": "own.txt", "to": file},
		{"op": "diff", "text": "--- /dev/null\n+++ " + file + "\n@@ -0,0 +1 @@\n+x\n"},
	}
}

func TestNothingGetsInOrOutOfTheRoot(t *testing.T) {
	p := toolstest.New(t, "-- own.txt --\nown\n-- .git/config --\n"+hidden+"-- .env --\n"+hidden)
	outside := t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "f.txt"), []byte(hidden), 0o644))
	for link, to := range map[string]string{"out.txt": outside + "/f.txt", "outdir": outside, "dangling": outside + "/none", "git": ".git", "env.txt": ".env"} {
		must(t, os.Symlink(to, p.Path(link)))
	}
	must(t, syscall.Mkfifo(p.Path("pipe.js"), 0o644))
	climbing, err := filepath.Rel(p.Dir, outside+"/f.txt")
	must(t, err)
	inBefore, outBefore := contents(t, p.Dir), contents(t, outside)

	refuse := func(code, file string, all ...args) {
		for _, edit := range all {
			for _, dryRun := range []bool{false, true} {
				reply := p.Fails("edit", args{"edits": []args{edit}, "dry_run": dryRun}, code)
				if strings.Contains(reply, "classified") || !strings.Contains(file, filepath.Base(outside)) && strings.Contains(reply, outside) {
					t.Errorf("%v gives away %s", edit, reply)
				}
			}
		}
	}
	for code, files := range map[string][]string{
		"outside_root": {climbing, outside + "/f.txt", "outdir/f.txt", "outdir/new/none.txt"},
		"path_blocked": {".git/config", ".git/hooks/pre-commit", "git/config", ".env", "./.env.local", "sub/.GIT/x", "keys/new.pem"},
	} {
		for _, file := range files {
			refuse(code, file, append(everyUse(file), everyEntryUse(file)...)...)
			refuse(code, file, args{"op": "mkdir", "target": file})
		}
	}
	for file, code := range map[string]string{"out.txt": "outside_root", "dangling": "outside_root", "env.txt": "path_blocked", "pipe.js": "unsupported"} {
		refuse(code, file, everyUse(file)...)
	}
	refuse("already_exists", "dangling", args{"op": "create", "target": "dangling", "text": "x"})
	// A link that the same call makes is no way out either.
	refuse("already_exists", "", args{"op": "copy", "target": "outdir", "to": "own.txt/x"})
	p.Fails("edit", edits(args{"op": "copy", "target": "outdir", "to": "door"}, args{"op": "create", "target": "door/x", "text": "x"}), "already_exists")
	if !maps.Equal(contents(t, p.Dir), inBefore) {
		t.Errorf("the root is now %q", contents(t, p.Dir))
	}

	var dry result
	p.JSON("edit", args{"edits": []args{{"op": "delete", "target": "outdir"}}, "dry_run": true}, &dry)
	p.JSON("edit", args{"plan": dry.Plan}, &result{})
	if _, err := os.Lstat(p.Path("outdir")); !os.IsNotExist(err) || strings.Contains(dry.Diff, outside) {
		t.Errorf("deleting a link: %v, with the diff %s", err, dry.Diff)
	}
	if !maps.Equal(contents(t, outside), outBefore) {
		t.Errorf("outside the root is now %q", contents(t, outside))
	}
}

func TestMovingAFolderCannotMakeABlockedPath(t *testing.T) {
	p := toolstest.New(t, "-- hooks/pre-commit --\nx\n")
	p.Fails("edit", edits(args{"op": "move", "target": "hooks", "to": "sub/.git"}), "path_blocked")
}

func TestEditingThroughALinkKeepsIt(t *testing.T) {
	p := toolstest.New(t, "-- real/a.txt --\none two\n")
	must(t, os.Symlink("real/a.txt", p.Path("link.txt")))
	var r result
	p.JSON("edit", edits(patch("link.txt", "one", "1"), patch("real/a.txt", "two", "2")), &r)
	wantFile(t, p, "real/a.txt", "1 2\n")
	if to, err := os.Readlink(p.Path("link.txt")); to != "real/a.txt" || len(r.Files) != 1 || r.Files[0].File != "real/a.txt" {
		t.Errorf("the link leads to %q (%v), and the reply is %+v", to, err, r)
	}
}

func TestReadOnlyRootStaysSo(t *testing.T) {
	other, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.WriteFile(filepath.Join(other, "f.txt"), []byte(hidden), 0o644))
	p := toolstest.New(t, "-- own.txt --\nown\n", func(o *tools.Options) { o.ReadRoots = []string{other} })
	must(t, os.Symlink(other, p.Path("alias")))
	inBefore, otherBefore := contents(t, p.Dir), contents(t, other)
	for _, edit := range append(everyUse("f.txt"), everyEntryUse("new.txt")...) {
		p.Fails("edit", args{"workspace": other, "edits": []args{edit}}, "read_only")
	}
	p.Fails("edit", edits(patch(other+"/f.txt", "class", "x")), "read_only")
	for _, action := range []string{"undo", "redo", "begin"} {
		p.Fails("history", args{"workspace": other, "action": action}, "read_only")
	}
	for _, edit := range []args{patch("alias/f.txt", "class", "x"), {"op": "move", "target": "own.txt", "to": other + "/new.txt"}} {
		if response := p.Call("edit", edits(edit)); !response.IsError() {
			t.Errorf("%v: %s", edit, response.Text)
		}
	}
	if !maps.Equal(contents(t, p.Dir), inBefore) || !maps.Equal(contents(t, other), otherBefore) {
		t.Error("a file has changed")
	}
}

func TestEditGoesToTheWorktreeThatItNames(t *testing.T) {
	if !git.Installed() {
		t.Skip("git is not installed")
	}
	p := toolstest.New(t, "-- src/a.txt --\none two\n")
	fix := filepath.Join(t.TempDir(), "fix")
	for _, command := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "start"}, {"worktree", "add", fix}} {
		identity := []string{"-C", p.Dir, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"}
		if output, err := exec.Command("git", append(identity, command...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", command, err, output)
		}
	}
	fix, err := filepath.EvalSymlinks(fix)
	must(t, err)
	for _, call := range []args{
		edits(patch(fix+"/src/a.txt", "one", "1")),
		{"workspace": fix, "edits": []args{patch("src/a.txt", "two", "2")}},
	} {
		var r result
		if p.JSON("edit", call, &r); r.Root != fix {
			t.Errorf("%v names the root %s", call, r.Root)
		}
	}
	p.Fails("history", args{"action": "undo"}, "not_found")
	wantFile(t, p, "src/a.txt", "one two\n")
	if got, _ := os.ReadFile(fix + "/src/a.txt"); string(got) != "1 2\n" {
		t.Errorf("the worktree's file holds %q", got)
	}
}
