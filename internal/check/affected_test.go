package check_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/tools/toolstest"
)

func TestSkippedFileWidensOnlyIfItsContentChanged(t *testing.T) {
	p := toolstest.New(t, "")
	p.Write("go.mod", "module m\n")
	p.Write("logo.png", "\x89PNG\x00\x00one")
	for _, args := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com -c commit.gpgSign=false commit -qm x"} {
		if out, err := exec.Command("git", append([]string{"-C", p.Dir}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	scope := func() string {
		var r reply
		p.JSON("check", `{"affected": true, "dry_run": true}`, &r)
		return r.Scope
	}
	earlier := time.Now().Add(-time.Hour)
	if err := os.Chtimes(filepath.Join(p.Dir, "logo.png"), earlier, earlier); err != nil {
		t.Fatal(err)
	}
	if got := scope(); !strings.Contains(got, "nothing has changed") {
		t.Errorf("after a touch, the scope is %q", got)
	}
	p.Write("logo.png", "\x89PNG\x00\x00two")
	if got := scope(); !strings.Contains(got, "because logo.png") {
		t.Errorf("after a change, the scope is %q", got)
	}
}

func TestRerunOfAPanicNamesTheFileOfItsTest(t *testing.T) {
	need(t, "go")
	p := toolstest.New(t, "")
	p.Write("go.mod", "module m\n")
	p.Write("a_test.go", "package m\n")
	p.Write("b_test.go", "package m\n\nimport \"testing\"\n\nfunc TestB(*testing.T) { panic(1) }\n")
	var r reply
	p.JSON("check", `{}`, &r)
	if len(r.Failures) != 1 || r.Failures[0].Rerun != "b_test.go::TestB" {
		t.Errorf("the failures are %+v", r.Failures)
	}
}

func TestAPanicIsListedUnderTheSubtestThatRaisedIt(t *testing.T) {
	need(t, "go")
	p := toolstest.New(t, "")
	p.Write("go.mod", "module m\n")
	for pkg, body := range map[string]string{
		"leaf":   `t.Run("a", fail); t.Run("b", func(t *testing.T) { t.Log("before"); panic("boom") })`,
		"middle": `t.Run("a", func(t *testing.T) { t.Run("b", fail); panic("boom") })`,
		"nested": `t.Run("a", func(t *testing.T) { t.Run("b", func(*testing.T) { panic("boom") }) })`,
		"top":    `t.Run("a", fail); panic("boom")`,
	} {
		p.Write(pkg+"/a_test.go", "package m\n\nimport \"testing\"\n\nfunc fail(t *testing.T) { t.Error(\"plain\") }\n\nfunc TestP(t *testing.T) { "+body+" }\n")
	}
	var r struct {
		Commands []struct{ Reason string }
		Failures []struct{ File, Test, Message string }
	}
	p.JSON("check", `{}`, &r)
	var got []string
	for _, f := range r.Failures {
		got = append(got, fmt.Sprint(filepath.Dir(f.File), " ", f.Test, " ", strings.Contains(f.Message, "boom")))
	}
	slices.Sort(got)
	want := []string{
		"leaf TestP/a false", "leaf TestP/b true", "middle TestP/a true", "middle TestP/a/b false",
		"nested TestP/a/b true", "top TestP true", "top TestP/a false",
	}
	if !slices.Equal(got, want) || !strings.Contains(r.Commands[0].Reason, "later tests") {
		t.Errorf("got %q, because %q", got, r.Commands[0].Reason)
	}
}
