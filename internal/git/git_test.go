package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tenon/internal/failure"
)

func plainGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

var files = []string{"a b/é.go", "a.txt", "deep/" + strings.Repeat("long", 40) + "/x", "z.txt"}

func newRepo(t *testing.T, initArgs ...string) *Repo {
	if !Installed() {
		t.Skip("git is not installed")
	}
	settings := filepath.Join(t.TempDir(), "gitconfig")
	write(t, settings, "[user]\nname=Test\nemail=test@example.com\n")
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	dir := t.TempDir()
	plainGit(t, dir, append([]string{"init", "-b", "main"}, initArgs...)...)
	for _, file := range files {
		write(t, filepath.Join(dir, file), "one\n")
	}
	plainGit(t, dir, "add", ".")
	plainGit(t, dir, "commit", "-m", "First")
	return Find(filepath.Join(dir, "a b"))
}

func TestWorktreesAreFoundWithoutGit(t *testing.T) {
	main := newRepo(t)
	dir := filepath.Join(t.TempDir(), "fix")
	plainGit(t, main.Top, "worktree", "add", "-b", "fix/it", dir)
	// Neither a repository nor a folder can claim the other on its own.
	stranger, _ := realPath(t.TempDir())
	write(t, filepath.Join(main.Dir, "worktrees", "claim", "gitdir"), filepath.Join(t.TempDir(), ".git"))
	write(t, filepath.Join(stranger, ".git"), "gitdir: "+main.Dir)
	t.Setenv("PATH", "")

	linked := Find(dir)
	if want := []string{main.Top, linked.Top}; linked.CommonDir != main.Dir || !slices.Equal(main.Worktrees(), want) || !slices.Equal(linked.Worktrees(), want) {
		t.Errorf("%+v: %v and %v", linked, main.Worktrees(), linked.Worktrees())
	}
	if got := At(stranger).Worktrees(); !slices.Equal(got, []string{stranger}) {
		t.Errorf("a stranger has the worktrees %v", got)
	}
	if main.Branch() != "main" || linked.Branch() != "fix/it" {
		t.Errorf("branches %q and %q", main.Branch(), linked.Branch())
	}
	if _, err := main.Run(t.Context(), "status"); !failure.Is(err, failure.Unavailable) {
		t.Errorf("without git: %v", err)
	}
}

func TestTrackedReadsEveryFormOfIndex(t *testing.T) {
	for name, c := range map[string]struct {
		init, change []string
		needsGit     bool
	}{
		"version 2": {change: []string{"status"}},
		"version 3": {change: []string{"update-index", "--skip-worktree", "a.txt"}},
		"version 4": {change: []string{"update-index", "--index-version", "4"}},
		"sha-256":   {init: []string{"--object-format=sha256"}, change: []string{"status"}},
		"split":     {change: []string{"update-index", "--split-index"}, needsGit: true},
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepo(t, c.init...)
			plainGit(t, repo.Top, c.change...)
			if !c.needsGit {
				t.Setenv("PATH", "")
			}
			if got, err := repo.Tracked(t.Context()); err != nil || !slices.Equal(got, files) {
				t.Errorf("%q, %v", got, err)
			}
		})
	}
}

func FuzzParseIndex(f *testing.F) {
	for _, version := range []string{"\x02", "\x04"} {
		f.Add([]byte("DIRC\x00\x00\x00" + version + "\x00\x00\x00\x01" + strings.Repeat("\x00", 62) + "\x00a\x00" + strings.Repeat("\x00", 20)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if paths, _ := parseIndex(data, 20); len(paths) > len(data)/62 {
			t.Errorf("%d paths from %d bytes", len(paths), len(data))
		}
	})
}

func TestRunStartsNothingThatTheRepositoryNames(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	repo := newRepo(t)
	log := filepath.Join(t.TempDir(), "ran")
	program := func(path string) string {
		write(t, path, "#!/bin/sh\necho "+filepath.Base(path)+" >>'"+log+"'\n")
		return path
	}
	for _, hook := range []string{"pre-commit", "post-checkout", "post-index-change", "reference-transaction"} {
		program(filepath.Join(repo.Dir, "hooks", hook))
	}
	write(t, filepath.Join(repo.Top, ".gitattributes"), "*.txt filter=a=b diff=d\n")
	for _, key := range []string{"core.fsmonitor", "filter.a=b.clean", "filter.a=b.smudge", "diff.d.textconv", "diff.external", "gpg.program"} {
		plainGit(t, repo.Top, "config", "--file", ".git/included", key, program(filepath.Join(t.TempDir(), strings.ReplaceAll(key, "=", ""))))
	}
	plainGit(t, repo.Top, "config", "include.path", "included")
	plainGit(t, repo.Top, "config", "commit.gpgSign", "true")
	write(t, filepath.Join(repo.Top, "a.txt"), "two\n")
	t.Setenv("GIT_DIR", t.TempDir())

	for _, args := range [][]string{
		{"status", "--porcelain"}, {"diff", "HEAD"}, {"blame", "a.txt"}, {"add", "--all"}, {"commit", "-m", "Second"},
		{"log", "-p"}, {"worktree", "add", filepath.Join(t.TempDir(), "tree")},
	} {
		output, err := repo.Run(t.Context(), args[0], args[1:]...)
		if ran, _ := os.ReadFile(log); err != nil || len(ran) > 0 || args[0] == "diff" && !strings.Contains(string(output), "+two") {
			t.Fatalf("git %v: %v; it ran %q and printed %q", args, err, ran, output)
		}
	}
	os.Unsetenv("GIT_DIR")
	plainGit(t, repo.Top, "status")
	if ran, _ := os.ReadFile(log); len(ran) == 0 {
		t.Error("the trap does not catch plain git either")
	}
}

// Nothing that comes before a setting hides it.
func FuzzReadSetting(f *testing.F) {
	file := filepath.Join(f.TempDir(), "config")
	f.Add("\uFEFF[core] ignoreCase\r\n[remote \"a\"]\n\tignorecase = \"x\\\"y\" ; note")
	f.Fuzz(func(t *testing.T, before string) {
		write(t, file, before+"\n[Core]\n\tignoreCase = \"a#b\" # note\n")
		if got := readSetting(file, "core", "ignorecase"); got != "a#b" {
			t.Errorf("got %q", got)
		}
	})
}
