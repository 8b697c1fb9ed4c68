package check_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/check"
	"tenon/internal/tools/toolstest"
)

type reply struct {
	Status, Scope string
	Tests         check.Counts
	Commands      []check.Step
	Failures      []check.Failure
	Next          struct{ Args json.RawMessage } `json:"next_action"`
}

func (r reply) String() string {
	text := fmt.Sprintf("%s %d/%d/%d\n", r.Status, r.Tests.Passed, r.Tests.Failed, r.Tests.Skipped)
	for _, f := range r.Failures {
		text += fmt.Sprintf("%s:%d [%s] %s\n", f.File, f.Line, f.Test, strings.Join(strings.Fields(f.Message), " "))
	}
	for _, step := range r.Commands {
		if step.Status == "" {
			text += step.Dir + ": " + step.String() + "\n"
		}
	}
	return text
}

// need skips the test without a program, unless TENON_TEST_RUNNERS=all demands it.
func need(t *testing.T, programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("TENON_TEST_RUNNERS") == "all" {
			t.Fatalf("%s is not on the PATH", program)
		} else if err != nil {
			t.Skipf("%s is not on the PATH", program)
		}
	}
}

// TestScripts plays each archive. Its comment's first line is "needs PROGRAM...". Its
// sections are files to write, or steps: "$ ARGS" calls check, "$ next" follows the last
// reply's next action, "$ run WORDS" runs a program, and "$ commit" commits everything.
// A call's body is its reply in brief, in which "…" stands for any text of a line.
func TestScripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.txtar")
	if len(files) == 0 {
		t.Fatal("no scripts")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			needs, _, _ := strings.Cut(string(archive.Comment), "\n")
			need(t, strings.Fields(needs)[1:]...)
			play(t, archive)
		})
	}
}

func play(t *testing.T, archive *txtar.Archive) {
	p := toolstest.New(t, "")
	var last reply
	for _, section := range archive.Files {
		args, isStep := strings.CutPrefix(section.Name, "$ ")
		switch {
		case !isStep:
			p.Write(section.Name, strings.ReplaceAll(string(section.Data), "$ROOT", p.Dir))
			continue
		case args == "commit":
			for _, args := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com -c commit.gpgSign=false commit -qm x"} {
				if out, err := exec.Command("git", append([]string{"-C", p.Dir}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, out)
				}
			}
			continue
		case strings.HasPrefix(args, "run "):
			words := strings.Fields(args)
			cmd := exec.Command(words[1], words[2:]...)
			cmd.Dir = p.Dir
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			continue
		case args == "next":
			args = string(last.Next.Args)
		}
		last = reply{}
		p.JSON("check", args, &last)
		want := "^" + strings.ReplaceAll(regexp.QuoteMeta(string(section.Data)), "…", ".*") + "$"
		if !regexp.MustCompile(want).MatchString(last.String()) {
			t.Errorf("%s\ngot:\n%swant:\n%s%+v", args, last, section.Data, last.Commands)
		}
	}
}
