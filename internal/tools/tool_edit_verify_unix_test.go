//go:build unix

package tools_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

// verifiable passes while a.txt does not say "bad".
const verifiable = `-- .tenon.toml --
check = [{kind = "test", command = ["sh", "test.sh"], report = "exit"}]
-- test.sh --
if grep -q bad a.txt; then echo "a.txt:1: is bad"; exit 1; fi
-- a.txt --
old
`

type verified struct {
	Applied  bool
	Change   string
	Verify   struct{ Status, Job string }
	Failures []struct{ File string }
	Worktree struct {
		Merged bool
		Branch string
	}
	Next struct {
		Tool string
		Args toolstest.Args
	} `json:"next_action"`
}

func patchTo(text, more string) string {
	return `{"edits":[{"op":"patch","target":"a.txt","old":"old","text":"` + text + `"}],` + more + `}`
}

func verify(p *toolstest.Project, args string) (v verified) {
	p.JSON("edit", args, &v)
	return v
}

func TestAFailedVerificationKeepsTheChangeAndOffersTheUndo(t *testing.T) {
	p := toolstest.New(t, verifiable)
	p.Fails("edit", patchTo("bad", `"verify":["tset"]`), "invalid_input")
	v := verify(p, patchTo("bad", `"verify":["test"]`))
	if !v.Applied || v.Verify.Status != "failed" || len(v.Failures) != 1 || v.Failures[0].File != "a.txt" || p.Read("a.txt") != "bad\n" {
		t.Fatalf("%+v", v)
	}
	p.Call(v.Next.Tool, v.Next.Args)
	if v := verify(p, patchTo("good", `"verify":["test"]`)); v.Verify.Status != "passed" {
		t.Errorf("%+v", v)
	}
}

func TestVerifyingNeedsTheExecProfile(t *testing.T) {
	p := toolstest.New(t, verifiable, func(o *tools.Options) { o.Profiles = []string{"edit"} })
	p.Fails("edit", patchTo("new", `"verify":["test"]`), "unavailable")
	p.Fails("edit", patchTo("new", `"worktree":true`), "unavailable")
	if p.Read("a.txt") != "old\n" {
		t.Error("the file was written")
	}
}

func TestASlowVerificationStillReportsTheChange(t *testing.T) {
	p := toolstest.New(t, verifiable, func(o *tools.Options) { o.JobAfter = time.Millisecond })
	p.Write("test.sh", "sleep 600")
	v := verify(p, patchTo("new", `"verify":["test"]`))
	var cancelled verified
	p.JSON("run", toolstest.Args{"action": "cancel", "job": v.Verify.Job}, &cancelled)
	if !v.Applied || v.Verify.Status != "running" || cancelled.Change != v.Change || cancelled.Verify.Status != "unavailable" {
		t.Errorf("%+v, then %+v", v, cancelled)
	}
}

func repository(t *testing.T, files string) (*toolstest.Project, func(args ...string) string) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on the PATH")
	}
	p := toolstest.New(t, files)
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", p.Dir, "-c", "commit.gpgSign=false"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %s", args, out)
		}
		return strings.TrimSpace(string(out))
	}
	git("init", "-q", "-b", "main")
	git("config", "user.name", "t")
	git("config", "user.email", "t@example.com")
	git("add", "-A")
	git("commit", "-qm", "first")
	return p, git
}

func TestAWorktreeIsMergedOnlyIfItPasses(t *testing.T) {
	p, git := repository(t, verifiable)
	state := func() string {
		return strings.Join([]string{p.Read("a.txt"), git("log", "--format=%s"), git("status", "--porcelain"), git("branch")}, "|")
	}
	if v := verify(p, patchTo("bad", `"worktree":true`)); v.Applied || v.Verify.Status != "failed" || state() != "old\n|first||* main" {
		t.Errorf("%+v leaves %q", v, state())
	}
	args := `{"worktree":true,"message":"--amend","request_id":"r","edits":[{"op":"patch","target":"a.txt","old":"old","text":"good"},{"op":"create","target":"d/b.txt","text":"b"}]}`
	for range 2 { // the second is a retry
		if v := verify(p, args); !v.Applied || state() != "good\n|--amend\nfirst||* main" || git("show", "HEAD:d/b.txt") != "b" {
			t.Errorf("%+v leaves %q", v, state())
		}
	}
	if list := git("worktree", "list"); strings.Contains(list, "\n") {
		t.Error(list)
	}
}

func TestAWorktreeRefusesWhatGitCannotHold(t *testing.T) {
	p, _ := repository(t, verifiable+"-- .gitattributes --\n*.enc filter=crypt\n")
	p.Write("loose.txt", "old")
	p.Fails("edit", strings.Replace(patchTo("new", `"worktree":true`), "a.txt", "loose.txt", 1), "unsupported")
	p.Fails("edit", `{"worktree":true,"edits":[{"op":"create","target":"x.enc","text":"x"}]}`, "unsupported")
	p.Fails("edit", `{"worktree":true,"edits":[{"op":"delete","target":"a.txt"}]}`, "version_required")
	p.Write("test.sh", "")
	p.Fails("edit", patchTo("new", `"worktree":true`), "version_conflict")
}

func TestWorkDoneDuringVerificationIsKeptAndSoIsTheBranch(t *testing.T) {
	p, git := repository(t, verifiable)
	p.Write("test.sh", "echo mine > '"+p.Path("a.txt")+"'")
	git("commit", "-qam", "second")
	v := verify(p, patchTo("new", `"worktree":true`))
	if v.Applied || v.Worktree.Merged || p.Read("a.txt") != "mine\n" || git("show", v.Worktree.Branch+":a.txt") != "new" {
		t.Errorf("%+v", v)
	}
}

func TestAWorktreeUsesInstalledPackagesButItsOwnMembers(t *testing.T) {
	p, git := repository(t, verifiable+"-- .gitignore --\nnode_modules\n-- node_modules/dep/x --\ndep\n")
	p.Write("test.sh", "grep -q dep node_modules/dep/x && grep -q new node_modules/member")
	git("commit", "-qam", "second")
	if err := os.Symlink("../a.txt", p.Path("node_modules/member")); err != nil {
		t.Fatal(err)
	}
	if v := verify(p, patchTo("new", `"worktree":true`)); !v.Worktree.Merged || p.Read("node_modules/dep/x") != "dep\n" {
		t.Errorf("%+v", v)
	}
}
