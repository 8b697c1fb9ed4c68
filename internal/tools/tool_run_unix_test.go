//go:build unix

package tools_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

type ran struct {
	Status, Stdout, Stderr, Class, Job, Handle, Path string
	Code                                             int    `json:"exit_code"`
	Artifact                                         string `json:"stdout_artifact"`
	Frames                                           []struct{ Target string }
	Stages                                           []struct{ Signal string }
}

func run(p *toolstest.Project, args any) (r ran) {
	p.JSON("run", args, &r)
	return r
}

func script(text string) toolstest.Args {
	return toolstest.Args{"program": "sh", "args": []string{"-c", text}}
}

func TestRunUsesNoShellAndAMinimalEnvironment(t *testing.T) {
	t.Setenv("DEPLOY_KEY", "private")
	p := toolstest.New(t, "-- sub/a.txt --\n")
	for args, want := range map[string]string{
		`{"program":"echo","args":["$HOME","*",";ls"]}`:                                  "$HOME * ;ls\n",
		`{"program":"printenv","args":["DEPLOY_KEY"]}`:                                   "",
		`{"program":"printenv","args":["DEPLOY_KEY"],"inherit_env":true}`:                "private\n",
		`{"program":"printenv","args":["A","HOME"],"env":{"A":"b"},"remove_env":"HOME"}`: "b\n",
		`{"program":"cat","stdin":"in"}`:                                                 "in",
		`{"program":"ls","cwd":"sub"}`:                                                   "a.txt\n",
	} {
		if got := run(p, args).Stdout; got != want {
			t.Errorf("%s printed %q", args, got)
		}
	}
	piped := run(p, `{"action":"pipeline","stages":[{"program":"yes"},{"program":"head","args":["-n","2"]}]}`)
	if piped.Status != "passed" || piped.Stdout != "y\ny\n" || piped.Stages[0].Signal != "SIGPIPE" {
		t.Errorf("%+v", piped)
	}
	if r := run(p, `{"stages":[{"program":"false"},{"program":"cat"}]}`); r.Status != "failed" || r.Code != 1 {
		t.Errorf("%+v", r)
	}
	if r := run(p, `{"action":"which","program":"sh"}`); !strings.HasSuffix(r.Path, "/sh") {
		t.Errorf("%+v", r)
	}
	if r := run(p, `{"program":"sleep","args":["60"],"timeout":0.1}`); r.Status != "timeout" {
		t.Errorf("%+v", r)
	}
}

func TestRunRefuses(t *testing.T) {
	p := toolstest.New(t, "-- a.txt --\n")
	if err := os.Symlink(t.TempDir(), p.Path("out")); err != nil {
		t.Fatal(err)
	}
	p.Fails("run", `{"program":"ls -l"}`, "not_found")
	p.Fails("run", `{"program":"ls","cwd":".."}`, "outside_root")
	p.Fails("run", `{"program":"ls","cwd":"out"}`, "outside_root")
	p.Fails("run", `{"program":"ls","cwd":"a.txt"}`, "invalid_input")
	p.Fails("run", `{"action":"wait","job":"j1"}`, "not_found")
	p.Fails("read", `{"targets":["artifact:../x"]}`, "not_found")
	readOnly := toolstest.New(t, "", func(o *tools.Options) { o.ReadRoots, o.Workspaces = o.Workspaces, nil })
	readOnly.Fails("run", `{"program":"ls"}`, "read_only")
}

func TestRunGivesFramesAsTargets(t *testing.T) {
	p := toolstest.New(t, "-- a.py --\nx\n")
	r := run(p, script(`printf '  File "a.py", line 1, in f\nNameError: x\n' >&2; exit 3`))
	if r.Code != 3 || r.Class != "reference_error" || len(r.Frames) != 1 || p.Call("read", toolstest.Args{"targets": r.Frames[0].Target}).IsError() {
		t.Errorf("%+v", r)
	}
}

func TestLongOutputBecomesAnArtifactThatPages(t *testing.T) {
	p := toolstest.New(t, "")
	token := "ghp_" + strings.Repeat("aB3dE6", 6)
	args := script("seq 5000; echo " + token)
	if reply := p.Call("run", args).Text; len(reply) > 8000 || !strings.Contains(reply, "\n5000\n") || strings.Contains(reply, token) {
		t.Errorf("%d bytes: %s", len(reply), reply)
	}
	artifact := run(p, args).Artifact
	p.Restart()
	var got, want strings.Builder
	for cursor := ""; ; {
		var page struct {
			Items  []struct{ Text string }
			Cursor string `json:"next_cursor"`
		}
		p.JSON("read", toolstest.Args{"targets": artifact, "cursor": cursor}, &page)
		if got.WriteString(page.Items[0].Text); page.Cursor == "" {
			break
		}
		cursor = page.Cursor
	}
	for i := range 5000 {
		fmt.Fprintln(&want, i+1)
	}
	if got.String() != want.String()+"«masked:github-token»" {
		t.Errorf("read %d bytes", got.Len())
	}
	if reply := p.Call("read", toolstest.Args{"targets": artifact + ":7-8"}).Text; !strings.HasSuffix(reply, "lines)\n7\n8\n") {
		t.Error(reply)
	}
}

func TestLongWorkBecomesAJob(t *testing.T) {
	p := toolstest.New(t, "-- sub/a --\n", func(o *tools.Options) { o.JobAfter = 20 * time.Millisecond })
	outcome := func(job string) (r ran) {
		for r.Status = "running"; r.Status == "running"; {
			r = run(p, toolstest.Args{"action": "wait", "job": job})
		}
		return r
	}
	handle := run(p, `{"action":"open","cwd":"sub","env":["A=kept"]}`).Handle
	args := script(`while [ ! -e go ]; do sleep 0.02; done; echo $A`)
	args["handle"] = handle
	first := run(p, args)
	if p.Write("sub/go", ""); first.Status != "running" || outcome(first.Job).Stdout != "kept\n" {
		t.Errorf("%+v, then %+v", first, outcome(first.Job))
	}

	cancelled := run(p, script("sleep 600")).Job
	closed := run(p, toolstest.Args{"program": "sleep", "args": "600", "handle": handle}).Job
	run(p, toolstest.Args{"action": "close", "handle": handle})
	if a, b := run(p, toolstest.Args{"action": "cancel", "job": cancelled}), outcome(closed); a.Status != "cancelled" || b.Status != "cancelled" {
		t.Errorf("%+v and %+v", a, b)
	}
	p.Fails("run", args, "not_found")

	last := run(p, script("sleep 600")).Job
	p.Restart() // would wait for the job if it did not end it
	p.Fails("run", toolstest.Args{"action": "wait", "job": last}, "not_found")
}

func TestARunSendsProgressAndEndsWithItsCall(t *testing.T) {
	p := toolstest.New(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var heard string
	response := p.Host.Call(ctx, tools.Request{Tool: "run", Args: []byte(`{"program":"sleep","args":["600"]}`), Progress: func(_, _ int, message string) {
		heard = message
		cancel()
	}})
	if heard != "sleep 600" || !strings.Contains(response.Text, "cancelled") {
		t.Errorf("heard %q, and got %s", heard, response.Text)
	}
}
