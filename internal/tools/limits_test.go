package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tenon/internal/tools/toolstest"
)

func TestEachLimitAdmitsItsValueAndNamesItBeyond(t *testing.T) {
	type args = toolstest.Args
	letters := func(n int) string { return strings.Repeat("x", n) }
	p := toolstest.New(t, "-- a.go --\npackage a\n\nfunc A() { B() }\nfunc B() {}\n")
	for _, limit := range []struct {
		tool  string
		value int
		args  func(n int) args
	}{
		{"find", 10_000, func(n int) args { return args{"query": letters(n)} }},
		{"find", 10_000, func(n int) args { return args{"kind": "text", "query": strings.Repeat(".", n)} }},
		{"find", 10_000, func(n int) args { return args{"kind": "file", "query": letters(n)} }},
		{"find", 8000, func(n int) args { return args{"kind": "pattern", "query": "B(" + letters(n-3) + ")"} }},
		{"read", 200, func(n int) args { return args{"targets": slices.Repeat([]string{"A"}, n)} }},
		{"read", 8192, func(n int) args { return args{"targets": "a.go#A" + strings.Repeat(" ", n-6)} }},
		{"memory", 65536, func(n int) args { return args{"action": "propose", "title": "t", "content": letters(n)} }},
		{"task", 4000, func(n int) args { return args{"action": "open", "goal": letters(n)} }},
		{"edit", 5000, func(n int) args {
			edits := make([]args, n)
			for i := range edits {
				edits[i] = args{"op": "create", "target": fmt.Sprint(i), "text": "x"}
			}
			return args{"edits": edits, "dry_run": true}
		}},
	} {
		if at := p.Call(limit.tool, limit.args(limit.value)); at.IsError() {
			t.Errorf("%s at %d: %.200s", limit.tool, limit.value, at.Text)
		}
		if beyond := p.Call(limit.tool, limit.args(limit.value+1)); !beyond.IsError() || !strings.Contains(beyond.Text, fmt.Sprint(" ", limit.value)) {
			t.Errorf("%s beyond %d: %.200s", limit.tool, limit.value, beyond.Text)
		}
	}
	if got := p.Call("graph", args{"relation": "callers", "target": "B", "depth": 1 << 50}).Text; !strings.Contains(got, "1 call") {
		t.Errorf("a depth without end: %s", got)
	}
}

func TestAQueryThatEatsMemoryCostsOnlyItself(t *testing.T) {
	p := toolstest.New(t, "-- a.go --\npackage a\n")
	const greedy = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT zeroblob(900000) || i AS b FROM n ORDER BY b"
	if got := p.Fails("graph", toolstest.Args{"relation": "sql", "query": greedy}, "too_large"); !strings.Contains(got, "256 MB") {
		t.Error(got)
	}
	if got := p.Call("graph", `{"relation": "sql", "query": "SELECT path FROM files"}`).Text; !strings.Contains(got, "a.go") {
		t.Error(got)
	}
}
