package clients

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tenon/internal/clients/entry"
	"tenon/internal/failure"
)

var server = Server{Program: "/bin/tenon", Flags: []string{"--profile", "read"}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func userOf(t *testing.T, client string) Target {
	return Target{Client: must(Named(client)), System: System{"linux", must(filepath.EvalSymlinks(t.TempDir())), func(string) string { return "" }}}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
}

// treeOf maps every path under dir to its mode and content.
func treeOf(dir string) map[string]string {
	tree := map[string]string{}
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		tree[path] = must(entry.Info()).Mode().String() + string(content)
		return err
	}))
	return tree
}

func apply(plan *Plan, err error) *Plan { return must(must(plan, err), plan.Apply()) }

func TestInstallingIsRepeatableAndUninstallingRestoresEveryByte(t *testing.T) {
	const absent = "absent"
	for _, client := range All {
		originals := []string{absent, "", "\ufeff", "\n\n"}
		switch key := client.format.(type) {
		case entry.JSON:
			originals = append(originals, "{}", "{ }\r\n", "// last", `{"`+string(key)+`": {}}`, "{\n  \""+string(key)+"\": {\n  }\n}\n", "\ufeff{\r\n\t\"a\": 1, // one\r\n}")
		case entry.TOML:
			originals = append(originals, "a = 1", "[mcp_servers]\r\n\r\n", "[mcp_servers.other]\ncommand = 'x'\n# last\n")
		default:
			originals = append(originals, "[]", "# none\r\n[] # yet\r\n", "# none\n", "---\n", "- id: a")
		}
		for _, original := range originals {
			for _, inProject := range []bool{false, true} {
				target, receipts := userOf(t, client.Name), Receipts(t.TempDir())
				if inProject {
					target.Project = target.System.Home
				}
				where, err := target.place()
				if err != nil {
					continue
				}
				if original != absent {
					put(t, where.files[0], original)
				}
				checkRoundTrip(t, target, receipts, where.skills != "")
			}
		}
	}
}

func checkRoundTrip(t *testing.T, target Target, receipts Receipts, skill bool) {
	home, first := target.System.Home, Server{Program: "/old/tenon", Skill: skill}
	before := treeOf(home)
	apply(target.Install(first, receipts))
	installed := treeOf(home)
	if apply(target.Install(first, receipts)); !maps.Equal(treeOf(home), installed) {
		t.Errorf("%s: a second run made %q of %q", target.Client.Name, treeOf(home), installed)
	}
	apply(target.Install(server, receipts))
	if got := must(target.Installed()); len(got) != 1 || !strings.HasPrefix(strings.Join(got[0].Command, " "), "/bin/tenon serve ") || !slices.Contains(got[0].Command, "read") {
		t.Errorf("%s: installed %v", target.Client.Name, got)
	}
	if apply(target.Uninstall(receipts)); !maps.Equal(treeOf(home), before) {
		t.Errorf("%s: %q became %q", target.Client.Name, before, treeOf(home))
	}
}

func TestUninstallingKeepsWhatWasAddedSince(t *testing.T) {
	target, receipts := userOf(t, "codex"), Receipts(t.TempDir())
	file := apply(target.Install(server, receipts)).Changes[0].Path()
	put(t, file, "model = 'a'\n\n"+string(must(os.ReadFile(file))))
	apply(target.Uninstall(receipts))
	if got := string(must(os.ReadFile(file))); got != "model = 'a'\n" {
		t.Errorf("left %q", got)
	}
}

func TestAFileThatChangesMeanwhileIsLeftAlone(t *testing.T) {
	target := userOf(t, "claude-code")
	file := filepath.Join(target.System.Home, ".claude.json")
	for _, content := range []string{`{"starts": 1}`, `{"starts": 2}`} {
		plan := must(target.Install(server, Receipts(t.TempDir())))
		put(t, file, content)
		if err := plan.Apply(); !failure.Is(err, failure.VersionConflict) || string(must(os.ReadFile(file))) != content {
			t.Errorf("%v, leaving %s", err, must(os.ReadFile(file)))
		}
	}
}

func TestLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	target, receipts := userOf(t, "claude-code"), Receipts(t.TempDir())
	link, real := filepath.Join(target.System.Home, ".claude.json"), filepath.Join(target.System.Home, "dotfiles", "claude.json")
	must(0, os.Symlink("dotfiles/claude.json", link))
	for _, mode := range []fs.FileMode{0o600, 0o664} { // first the link leads nowhere
		apply(target.Install(Server{Program: mode.String()}, receipts))
		if got := must(os.Stat(real)).Mode(); got != mode || must(os.Readlink(link)) != "dotfiles/claude.json" {
			t.Errorf("mode %v, want %v", got, mode)
		}
		must(0, os.Chmod(real, 0o664))
	}
	must(0, os.Link(real, real+".twin"))
	for _, plan := range []*Plan{must(target.Install(server, receipts)), must(target.Uninstall(receipts))} {
		if len(plan.Notes) != 1 || !strings.Contains(plan.Notes[0], "other hard links") {
			t.Errorf("the notes on a hard-linked file that is %s: %q", plan.Changes[0].Action(), plan.Notes)
		}
	}
	must(0, os.Chmod(real, 0o444))
	if err := must(target.Uninstall(receipts)).Apply(); !failure.Is(err, failure.ReadOnly) {
		t.Errorf("a read-only file: %v", err)
	}

	target.Project = must(filepath.EvalSymlinks(t.TempDir()))
	for _, destination := range []string{real, "../new.json", ".git/config", "missing/../.mcp.json"} {
		link := filepath.Join(target.Project, ".mcp.json")
		must(0, os.Symlink(destination, link))
		if _, err := target.Install(server, receipts); err == nil {
			t.Errorf("a project's link to %s was followed", destination)
		}
		must(0, os.Remove(link))
	}
}

func TestAProjectsFileCannotExhaustTheStack(t *testing.T) {
	target := userOf(t, "claude-code")
	target.Project = target.System.Home
	for size, want := range map[int]failure.Code{maxProjectFile: failure.SyntaxError, maxProjectFile + 1: failure.Unsupported} {
		put(t, filepath.Join(target.Project, ".mcp.json"), strings.Repeat("[", size))
		if _, err := target.Installed(); !failure.Is(err, want) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestAnEditedSkillIsLeftAloneAndAnOlderOneReplaced(t *testing.T) {
	target, receipts := userOf(t, "gemini"), Receipts(t.TempDir())
	file, withSkill := filepath.Join(target.System.Home, ".gemini/skills/tenon/SKILL.md"), Server{Program: "tenon", Skill: true}
	put(t, file, string(sealed([]byte("older\n"))))
	apply(target.Install(withSkill, receipts))
	current := string(must(os.ReadFile(file)))
	if !strings.HasPrefix(current, "---\nname: tenon\n") {
		t.Fatalf("the skill is %q", current)
	}
	for _, edited := range []string{"mine", current + "mine\n", strings.Replace(current, "Tenon", "Mine", 1)} {
		put(t, file, edited)
		notes := slices.Concat(apply(target.Install(withSkill, receipts)).Notes, apply(target.Uninstall(receipts)).Notes)
		if string(must(os.ReadFile(file))) != edited || len(notes) != 2 {
			t.Errorf("notes %q", notes)
		}
	}
}

func TestWhereTheEntryGoes(t *testing.T) {
	const packaged = "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json"
	for _, c := range []struct{ client, os, variable, existing, content, want string }{
		{client: "claude-code", want: ".claude.json"},
		{client: "claude-code", variable: "CLAUDE_CONFIG_DIR", want: "v/.claude.json"},
		{client: "claude-code", existing: ".claude/.config.json", want: ".claude/.config.json"},
		{client: "claude-desktop", os: "darwin", want: "Library/Application Support/Claude/claude_desktop_config.json"},
		{client: "claude-desktop", os: "windows", variable: "APPDATA", want: "v/Claude/claude_desktop_config.json"},
		{client: "claude-desktop", os: "windows", existing: packaged, want: packaged},
		{client: "codex", variable: "CODEX_HOME", want: "v/config.toml"},
		{client: "vscode", want: ".config/Code/User/mcp.json"},
		{client: "vscode", os: "darwin", variable: "XDG_CONFIG_HOME", want: "Library/Application Support/Code/User/mcp.json"},
		{client: "vscode", os: "windows", want: "AppData/Roaming/Code/User/mcp.json"},
		{client: "vscode", variable: "VSCODE_PORTABLE", want: "v/user-data/User/mcp.json"},
		{client: "gemini", variable: "GEMINI_CLI_HOME", want: "v/.gemini/settings.json"},
		{client: "opencode", os: "darwin", want: ".config/opencode/opencode.json"},
		{client: "opencode", variable: "XDG_CONFIG_HOME", existing: "v/opencode/opencode.jsonc", want: "v/opencode/opencode.jsonc"},
		{client: "dsh", variable: "DSH_HOME", existing: "v/profiles/web/cordis.patch.yml", want: "v/cordis.patch.yml"},
		{client: "dsh", existing: ".dsh/profiles/web/cordis.patch.yml", want: ".dsh/profiles/web/cordis.patch.yml",
			content: "- insert:\n  - name: '@deepseek-ai/dsh-mcp-client'\n    config:\n      serverName: tenon\n      command: x\n      args: [serve]\n"},
	} {
		target := userOf(t, c.client)
		home := target.System.Home
		target.System.OS = c.os
		target.System.Getenv = func(name string) string { return map[string]string{c.variable: filepath.Join(home, "v")}[name] }
		if c.existing != "" {
			put(t, filepath.Join(home, c.existing), c.content)
		}
		if changes := must(target.Install(server, "")).Changes; len(changes) != 1 || changes[0].Path() != filepath.Join(home, c.want) {
			t.Errorf("%+v: %s", c, changes[0].Path())
		}
	}
}

func TestDiffsHaveNoContext(t *testing.T) {
	c := &Change{file: file{path: "f", content: []byte("a\nb\nc\nd\ne")}, after: []byte("a\nx\ny\nb\nd\ne\n")}
	want := "--- f\n+++ f\n@@ -1,0 +2,2 @@\n+x\n+y\n@@ -3,1 +4,0 @@\n-c\n@@ -5,1 +6,1 @@\n-e\n\\ No newline at end of file\n+e\n"
	if got := c.Diff(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTemporaryCopiesAreRecognised(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/tenon":                                 true,
		"/home/a/.cache/go-build/ab/" + strings.Repeat("ab", 32) + "-d/x": true,
		"/home/a/.npm/_npx/1f/node_modules/@tenon-mcp/linux-x64/tenon":    true,
		"/usr/lib/node_modules/@tenon-mcp/linux-x64/tenon":                false,
		"/home/dlx/go-build/tenon":                                        false,
	} {
		if throwaway().MatchString(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
