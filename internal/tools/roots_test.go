package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/failure"
)

// folders makes the named folders under a new one, which holds the home folder too.
func folders(t *testing.T, names ...string) (at func(string) string) {
	t.Helper()
	base := realPath(t.TempDir())
	at = func(name string) string { return filepath.Join(base, filepath.FromSlash(name)) }
	for _, name := range append(names, "home") {
		if err := os.MkdirAll(at(name), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", at("home"))
	t.Setenv("USERPROFILE", at("home"))
	return at
}

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// rootChecker returns a function that checks the start of the reply of a tool
// which prints its root, with "rw" or "ro".
func rootChecker(t *testing.T, options Options) func(workspace string, paths []string, want string) string {
	host := probe(t, options, Reads, func(_ context.Context, c *Call) (*Reply, error) {
		ws, err := c.Workspace()
		reply := &Reply{Text: func(w *Writer) {
			w.Line("%s %s", ws.Root.Path(), map[bool]string{true: "rw", false: "ro"}[ws.Root.Writable()])
		}}
		return reply.Then("admin", nil), err
	})
	return func(workspace string, paths []string, want string) string {
		t.Helper()
		got := callProbe(host, map[string]any{"workspace_dir": workspace, "paths": paths}).Text
		if !strings.HasPrefix(got, want) {
			t.Errorf("workspace %q, paths %q: got %s, want %s", workspace, paths, got, want)
		}
		return got
	}
}

func TestTheDefaultRootIsTheRepositoryButNeverHome(t *testing.T) {
	at := folders(t, "home/app/db", "home/loose")
	runGit(t, at("home"), "init", "-q")
	runGit(t, at("home/app"), "init", "-q")
	rootChecker(t, Options{WorkingDir: at("home/app/db")})("", nil, at("home/app")+" rw")
	rootChecker(t, Options{WorkingDir: at("home/loose")})("", nil, at("home/loose")+" rw")
	for _, dir := range []string{at("home"), at("."), filepath.VolumeName(at(".")) + string(filepath.Separator)} {
		rootChecker(t, Options{WorkingDir: dir})("", nil, "error no_workspace")
	}
	rootChecker(t, Options{Workspaces: []string{at("home")}})("", nil, at("home")+" rw")
}

func TestWithoutARootACallNamesOne(t *testing.T) {
	at := folders(t, "home/app/.git/hooks", "plugins")
	for _, dir := range []string{"home", "plugins"} {
		check := rootChecker(t, Options{WorkingDir: at(dir), Workspaces: []string{"${workspaceFolder}"}})
		check("", nil, "error no_workspace")
		check("${workspaceFolder}", nil, "error no_workspace")
		check("", []string{at("home/app/a.go")}, "error no_workspace")
		check("app", nil, "error invalid_input")
		check(at("home"), nil, "error outside_root")
		check(at("home/app/.git/hooks"), nil, "error path_blocked")
		check(at("home/missing"), nil, "error not_found")
		check(at("home/app"), nil, at("home/app")+" rw")
		check("", []string{at("home/app/a.go")}, at("home/app")+" rw")
	}
}

func TestCallsChooseAmongTheGivenRoots(t *testing.T) {
	at := folders(t, "app/db", "Prøve lib", "app-other")
	lib := at("Prøve lib")
	check := rootChecker(t, Options{WorkingDir: at("."), Workspaces: []string{"app"}, ReadRoots: []string{lib}})
	check("", []string{"a.go"}, at("app")+" rw")
	check(".", nil, at("app")+" rw")
	check("${workspaceFolder}", nil, at("app")+" rw")
	check("Prøve lib", nil, lib+" ro")
	check(at("app-other"), nil, "error outside_root")
	check(at("app/db"), nil, "error outside_root")
	check("", []string{at("app-other/a.go")}, at("app")+" rw")
	check("", []string{at("app/a.go"), at("Prøve lib/b.go")}, "error invalid_input")
	check("", []string{"a.go", at("Prøve lib/b.go")}, "error invalid_input")
	reply := check("", []string{at("Prøve lib/b.go#F")}, lib+" ro\nnote: paths here are relative to "+lib)
	if want := "next: admin " + string(mustEncode(map[string]string{"workspace": lib})); !strings.Contains(reply, want) {
		t.Errorf("the next call must stay in the root: %s", reply)
	}
	if err := os.Symlink(lib, at("link")); err == nil {
		check(at("link"), nil, lib+" ro")
		check("", []string{at("link/b.go")}, lib+" ro")
	}
}

func TestAReadRootCannotLieInAWorkspace(t *testing.T) {
	at := folders(t, "app/vendor")
	_, err := NewHost(Options{Workspaces: []string{at("app")}, ReadRoots: []string{at("app/vendor")}})
	if !failure.Is(err, failure.InvalidInput) {
		t.Errorf("got %v", err)
	}
}

func TestACallCanMoveToAWorktree(t *testing.T) {
	at := folders(t, "p/src")
	if err := os.WriteFile(at("p/src/a.go"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	runGit(t, at("p"), "init", "-q")
	runGit(t, at("p"), "add", ".")
	runGit(t, at("p"), "commit", "-qm", "start")
	check := rootChecker(t, Options{WorkingDir: at("p")})
	check(at("p-fix"), nil, "error outside_root")
	runGit(t, at("p"), "worktree", "add", "-q", at("p-fix"))
	runGit(t, at("p"), "worktree", "add", "-q", at("p/.trees/inner"))
	check(at("p-fix"), []string{"src/a.go"}, at("p-fix")+" rw")
	check("../p-fix", nil, at("p-fix")+" rw")
	check("", []string{at("p-fix/src/a.go")}, at("p-fix")+" rw")
	check("", []string{at("p/.trees/inner/src/a.go")}, at("p/.trees/inner")+" rw")
	check("", []string{"src/a.go"}, at("p")+" rw")

	part := rootChecker(t, Options{ReadRoots: []string{at("p/src")}})
	part(at("p-fix/src"), nil, at("p-fix/src")+" ro")
	part(at("p-fix"), nil, "error outside_root")
	rootChecker(t, Options{Workspaces: []string{at("p")}, ReadRoots: []string{at("p-fix")}})("", []string{at("p-fix/src/a.go")}, at("p-fix")+" ro")
}
