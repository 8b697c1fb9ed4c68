package tools_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tenon/internal/failure"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const shop = `
-- go.mod --
module shop

go 1.22
-- price.go --
package shop

func Price(n int) int { return n }

func Twice(n int) int { return 2 * Price(n) }
-- cart.go --
package shop

func Cart() int { return Price(1) }
-- calc.py --
def add(a, b):
    return a + b


def total(items):
    return add(len(items), 1)
-- web.ts --
export function show(n: number) { return n }
-- notes.txt --
words
`

type taskResult struct {
	Task, Progress, Reason, Verdict string
	Checked                         []string
	Feedback                        []struct {
		Category, File string
		Line           int
		Doubt          bool
	}
	Next *failure.Action `json:"next_action"`
}

func callFor(p *toolstest.Project, tool string, args toolstest.Args) (result taskResult) {
	p.JSON(tool, args, &result)
	return result
}

func (r taskResult) summary() string {
	parts := []string{r.Verdict}
	for _, f := range r.Feedback {
		parts = append(parts, fmt.Sprintf("%s%s@%s:%d", f.Category, map[bool]string{true: "?"}[f.Doubt], f.File, f.Line))
	}
	return strings.Join(parts, " ")
}

func TestReviewJudgesUnsavedCode(t *testing.T) {
	p := toolstest.New(t, shop, func(o *tools.Options) { o.Profiles = []string{"task", "edit"} })
	id := callFor(p, "task", toolstest.Args{"goal": "price", "steps": []string{"one"}}).Task
	for _, c := range []struct{ op, target, text, want string }{
		{"replace", "price.go#Price", "func Price(n int) int { return max(n, len(`x`)) }", "pass"},
		{"replace", "price.go#Price", "func Price(n int) int { return (n }", "needs_work syntax@price.go:3"},
		{"replace", "price.go#Price", "func Price(n int) int { return missing(n) }", "inconclusive names?@price.go:3"},
		{"replace", "price.go#Price", "func Price(n, m int) int {\n\treturn n\n}", "needs_work callers@cart.go:3 callers@price.go:7"},
		{"replace", "price.go#Price", "func Price(m int) int { return m }", "inconclusive callers?@cart.go:3 callers?@price.go:5"},
		{"delete", "price.go", "", "needs_work callers@cart.go:3"},
		{"replace", "calc.py#add", "def add(a, b):\n    print(ValueError, __name__)\n    return sum([a, b])", "pass"},
		{"replace", "calc.py#add", "def add(a, b):\n    return missing(a)", "inconclusive names?@calc.py:2"},
		{"replace", "calc.py#add", "def add(a, b, c=0):\n    return a", "inconclusive callers?@calc.py:6"},
		{"replace", "calc.py#add", "def add(a, b):\n    return eval(a)", "needs_work security@calc.py:2"},
		{"create", "new.py", "import os\n\n\ndef run(a):\n    os.system('ls ' + a)\n", "needs_work security@new.py:5"},
		{"replace", "web.ts#show", "export function show(n: number) { return Math.abs(Number(JSON.stringify(n))) }", "pass"},
		{"replace", "web.ts#show", "export function show(n: number) { return missing(n) }", "inconclusive names?@web.ts:1"},
		{"insert", "notes.txt", "more\n", "inconclusive"},
	} {
		args := toolstest.Args{"action": "review", "task": id, "step": 1, "op": c.op, "target": c.target}
		if c.op != "delete" {
			args["text"] = c.text
		}
		got := callFor(p, "task", args)
		if got.summary() != c.want || got.Progress != "open" || slices.ContainsFunc(got.Checked, func(s string) bool { return strings.HasPrefix(s, "compiler") }) {
			t.Errorf("%q: got %s (%+v), want %s", c.text, got.summary(), got, c.want)
		}
	}
	next := callFor(p, "task", toolstest.Args{"action": "review", "task": id, "target": "calc.py#add", "text": "def add(a, b):\n    return b + a"}).Next
	if got := callFor(p, next.Tool, next.Args); got.Progress != "partial" || got.Next != nil || !strings.Contains(p.Read("calc.py"), "b + a\n\n\ndef total") {
		t.Errorf("after %+v, with check hidden: %+v", next, got)
	}
}

func TestReviewAsksTheCompiler(t *testing.T) {
	for _, c := range []struct{ program, target, text, want string }{
		{"go", "price.go#Price", `func Price(n int) int { return "n" }`, "needs_work compiler@price.go:3"},
		{"go", "price.go#Price", `func Price(n int) int { return -n }`, "pass"},
		{"mypy", "calc.py#add", "def add(a, b):\n    return 1 + 'a'", "needs_work compiler@calc.py:2"},
	} {
		t.Run(c.program, func(t *testing.T) {
			if _, err := exec.LookPath(c.program); err != nil {
				t.Skip(c.program, "is not installed")
			}
			p := toolstest.New(t, shop)
			id := callFor(p, "task", toolstest.Args{"goal": "price"}).Task
			got := callFor(p, "task", toolstest.Args{"action": "review", "task": id, "target": c.target, "text": c.text})
			if got.summary() != c.want || !strings.HasPrefix(got.Checked[len(got.Checked)-1], "compiler") {
				t.Errorf("got %s (%+v), want %s", got.summary(), got, c.want)
			}
		})
	}
}

func TestANarrowerPassClearsNoWiderFailure(t *testing.T) {
	test := "package %s\n\nimport \"testing\"\n\nfunc TestIt(t *testing.T) { %s }\n"
	p := toolstest.New(t, "-- go.mod --\nmodule m\n\ngo 1.22\n-- a/a_test.go --\n"+fmt.Sprintf(test, "a", "")+"-- b/b_test.go --\n"+fmt.Sprintf(test, "b", "t.Fail()"))
	id := callFor(p, "task", toolstest.Args{"goal": "x"}).Task
	step := func(tool string, args toolstest.Args, want string) {
		t.Helper()
		args["task"] = id
		got := callFor(p, tool, args)
		if got.Next == nil {
			got.Next = &failure.Action{}
		}
		if summary := fmt.Sprint(got.Progress, " ", got.Next.Tool, " ", got.Next.Args["targets"]); summary != want {
			t.Fatalf("%s %v: got %s (%s), want %s", tool, args, summary, got.Reason, want)
		}
	}
	step("check", toolstest.Args{"targets": []string{"b"}}, "partial edit <nil>")
	p.Write("a/more.go", "package a\n")
	step("check", toolstest.Args{"targets": []string{"a"}}, "stale check [b]")
	p.Write("b/b_test.go", fmt.Sprintf(test, "b", "t.Skip()"))
	step("check", toolstest.Args{"targets": []string{"b"}}, "stale check <nil>")
	p.Write("b/b_test.go", fmt.Sprintf(test, "b", ""))
	step("check", toolstest.Args{}, "partial audit <nil>")
	step("audit", toolstest.Args{}, "done  <nil>")
	p.Write("b/data.bin", "\x00\x01")
	step("task", toolstest.Args{}, "stale check <nil>")
}

func TestAVariableThatLeavesTestsOutProvesNothing(t *testing.T) {
	p := toolstest.New(t, "-- go.mod --\nmodule m\n\ngo 1.22\n")
	id := callFor(p, "task", toolstest.Args{"goal": "x"}).Task
	p.Write("a_test.go", `package m

import ("os"; "testing")

func TestGood(t *testing.T) {}

func TestNeedy(t *testing.T) { if os.Getenv("DB") == "" { t.Fail() } }
`)
	callFor(p, "audit", toolstest.Args{"task": id})
	for _, step := range []struct {
		env, scope, progress string
		whole                bool
	}{
		{"GOFLAGS=" + os.Getenv("GOFLAGS") + " -run=Good", "everything, less what GOFLAGS may leave out", "partial", false},
		{"DB=1", "everything, with DB set", "done", true},
	} {
		var got struct {
			Status, Scope, Progress string
			Whole                   bool
		}
		p.JSON("check", toolstest.Args{"task": id, "env": []string{step.env}}, &got)
		if got.Status != "passed" || got.Scope != step.scope || got.Progress != step.progress || got.Whole != step.whole {
			t.Errorf("with %s: %+v", step.env, got)
		}
		if brief := p.Call("task", toolstest.Args{"task": id}).Text; !strings.Contains(brief, "test passed on "+step.scope) {
			t.Errorf("with %s, the task says:\n%s", step.env, brief)
		}
	}
}

func TestThePlanOfACancelledTaskIsRefused(t *testing.T) {
	p := toolstest.New(t, shop)
	id := callFor(p, "task", toolstest.Args{"goal": "x"}).Task
	edits := []toolstest.Args{{"op": "create", "target": "new.txt"}}
	var dry struct{ Plan string }
	p.JSON("edit", toolstest.Args{"edits": edits, "dry_run": true, "task": id}, &dry)
	callFor(p, "task", toolstest.Args{"action": "cancel", "task": id})
	p.Fails("edit", toolstest.Args{"plan": dry.Plan}, "cancelled")
	p.Fails("edit", toolstest.Args{"plan": dry.Plan, "edits": edits}, "cancelled")
}
