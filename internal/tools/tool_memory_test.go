package tools_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const rememberedProject = "-- sub/a.go --\npackage a\n\nfunc F() {}\n"

func remember(p *toolstest.Project, args toolstest.Args) {
	var proposal struct{ ID string }
	args["action"], args["content"] = "propose", "word"
	p.JSON("memory", args, &proposal)
	p.JSON("memory", toolstest.Args{"action": "review", "id": proposal.ID, "decision": "approve"}, &proposal)
}

func TestReadingNeitherCreatesNorNeedsTheMemory(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "memory.db")
	at := func(o *tools.Options) { o.Memory.DB = path }
	p := toolstest.New(t, rememberedProject, at)
	mentions := func(p *toolstest.Project) bool {
		reply := p.Call("read", `{"targets": ["sub/a.go#F"]}`)
		if !strings.Contains(reply.Text, "func F() {}") {
			t.Fatal(reply.Text)
		}
		return strings.Contains(reply.Text, "memory")
	}
	if mentioned := mentions(p); mentioned {
		t.Error("nothing is remembered yet")
	} else if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("reading created %v", entries)
	}

	remember(p, toolstest.Args{"title": "About F", "anchors": "F"})
	for profile, want := range map[string]bool{"read": false, "all": true} {
		other := toolstest.New(t, "", at, func(o *tools.Options) { o.Workspaces, o.Profiles = []string{p.Dir}, []string{profile} })
		if mentions(other) != want {
			t.Errorf("with the profile %s, want a mention: %t", profile, want)
		}
	}

	path = p.Path("sub/a.go")
	broken := toolstest.New(t, rememberedProject, at)
	broken.Fails("memory", toolstest.Args{}, "unavailable")
	if mentions(broken) {
		t.Error("a memory that cannot be opened is mentioned")
	}
}

func TestWorktreesAndSubfoldersShareAProject(t *testing.T) {
	path, branch := filepath.Join(t.TempDir(), "memory.db"), filepath.Join(t.TempDir(), "branch")
	at := func(o *tools.Options) { o.Memory.DB = path }
	p := toolstest.New(t, rememberedProject, at)
	remember(p, toolstest.Args{"title": "mine"})
	remember(p, toolstest.Args{"title": "ours", "scope": "project", "anchors": "F"})
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "first"}, {"worktree", "add", branch}} {
		git := exec.Command("git", append([]string{"-C", p.Dir, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "core.autocrlf=false"}, args...)...)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	for root, want := range map[string]string{p.Dir: "mine ours sub/a.go#F current", branch: "ours sub/a.go#F current", filepath.Join(branch, "sub"): "ours a.go#F current", t.TempDir(): ""} {
		var reply struct {
			Records []struct {
				Title   string
				Anchors []struct{ Target, State string }
			}
		}
		toolstest.New(t, "", at, func(o *tools.Options) { o.Workspaces = []string{root} }).JSON("memory", toolstest.Args{"ancestors": true}, &reply)
		var got []string
		for _, record := range reply.Records {
			got = append(got, record.Title)
			for _, anchor := range record.Anchors {
				got = append(got, anchor.Target, anchor.State)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s sees %q, want %q", root, got, want)
		}
	}
}
