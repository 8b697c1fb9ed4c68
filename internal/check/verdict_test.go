package check_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tenon/internal/tools/toolstest"
)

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

func TestWhatAGoTestLogsIsShownThoughItsSubtestFailed(t *testing.T) {
	need(t, "go")
	p := toolstest.New(t, "")
	p.Write("go.mod", "module m\n")
	p.Write("a_test.go", "package m\n\nimport \"testing\"\n\nfunc TestP(t *testing.T) {\n"+
		"t.Run(\"a\", func(t *testing.T) { t.Error(\"inner\") })\nt.Error(\"outer\")\n}\n")
	var r struct {
		Failures []struct{ Test, Message string }
	}
	p.JSON("check", `{}`, &r)
	if len(r.Failures) != 1 || r.Failures[0].Message != "inner\nTestP itself logged, and may have failed by: a_test.go:7: outer" {
		t.Errorf("the failures are %+v", r.Failures)
	}
}

func TestAGoTestThatWasAskedForAndDidNotRunHasNotPassed(t *testing.T) {
	need(t, "go")
	const head = "package m\n\nimport \"testing\"\n\n"
	p := toolstest.New(t, "")
	p.Write("go.mod", "module m\n")
	p.Write("a_test.go", head+"func TestOk(*testing.T) {}\n")
	p.Write("b/b_test.go", head+"func TestNope(*testing.T) {}\n")
	p.Write("help_test.go", "package m\n\nconst sample = `\nfunc TestQuoted(t *testing.T) {}\n`\n")
	p.Write("tag_test.go", "//go:build integration\n\n"+head+"func TestTag(t *testing.T) { t.Fail() }\n")
	for args, want := range map[string]string{
		`{"targets": ["tag_test.go"]}`: "unavailable tag_test.go did not run",
		`{"tests": ["a_test.go::TestOk", "a_test.go::TestNope", "b/b_test.go::TestNope"]}`: "unavailable a_test.go::TestNope did not run",
		`{"targets": ["a_test.go", "help_test.go"], "tests": ["b/b_test.go::TestNope"]}`:   "passed ",
	} {
		var r struct {
			Status   string
			Commands []struct{ Reason string }
		}
		p.JSON("check", args, &r)
		if got := r.Status + " " + r.Commands[0].Reason; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestAPassSaysWhatDidNotRun(t *testing.T) {
	need(t, "pytest", "node")
	p := toolstest.New(t, "")
	p.Write("py/pytest.ini", "[pytest]\n")
	p.Write("py/test_a.py", "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('bye', 0)\ndef test_c(): assert 0\n")
	p.Write("js/package.json", `{"scripts": {"test": "node --test"}}`)
	p.Write("js/a.test.js", `require("node:test").test("ok", () => {})`)
	var r struct{ Status, Scope string }
	if p.JSON("check", `{"targets": ["py"]}`, &r); r.Status != "unavailable" {
		t.Errorf("a session that a test ended: %+v", r)
	}
	if p.JSON("check", `{"tests": ["js/a.test.js::ok", "js/a.test.js::nope"]}`, &r); !strings.HasSuffix(r.Scope, "2 tests were named, but only 1 ran") {
		t.Errorf("with a test that does not exist: %+v", r)
	}
}
