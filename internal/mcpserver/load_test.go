package mcpserver

import (
	"fmt"
	"strings"
	"testing"

	"tenon/internal/tools/toolstest"
)

// Under the race detector, this is the test of all that calls share.
func TestEveryToolAtOnceAmongEdits(t *testing.T) {
	const rounds = 12
	var slots strings.Builder
	for i := range rounds {
		fmt.Fprintf(&slots, "\nfunc old%02d() bool { return Less(%[1]d, 1) }\n", i)
	}
	p := toolstest.New(t, project+"-- go.mod --\nmodule m\n-- slots.go --\npackage a\n"+slots.String()+"-- notes.md --\n# Less\n")
	var calls []string
	for i := range rounds {
		for _, c := range [][2]string{
			{"edit", `{"edits":[{"op":"rename","target":"old$N","to":"new$N"}]}`},
			{"edit", `{"edits":[{"op":"create","target":"f$N.go","text":"package a\n\nvar V$N = Less\n"}]}`},
			{"find", `{"query":"Less"}`}, {"find", `{"query":"less than"}`}, {"find", `{"kind":"text","query":"Less("}`},
			{"find", `{"kind":"pattern","query":"Less($A, $B)"}`}, {"read", `{"targets":["a.go#Less","notes.md#Less","slots.go"]}`},
			{"graph", `{"relation":"references","target":"a.go#Less"}`}, {"graph", `{"relation":"impact","target":"a.go#Less"}`},
			{"graph", `{"relation":"sql","query":"SELECT count(*) FROM edges"}`}, {"overview", `{}`}, {"audit", `{}`},
			{"history", `{}`}, {"admin", `{}`}, {"check", `{"dry_run":true}`}, {"run", `{"action":"which","program":"git"}`},
			{"memory", `{"action":"propose","title":"t$N","content":"c$N"}`}, {"task", `{"action":"open","goal":"Change Less $N"}`},
		} {
			calls = append(calls, call(len(calls), fmt.Sprintf(`{"name":%q,"arguments":%s}`, c[0], strings.ReplaceAll(c[1], "$N", fmt.Sprintf("%02d", i)))))
		}
	}
	lines := exchange(t, p.Host, calls...)
	for _, line := range lines {
		// A reader may give up on a file that changes under it time after time.
		if a := decode[answer](t, line); a.Error != nil || strings.Contains(line, `"isError":true`) && !strings.Contains(line, "changed while it was being read") {
			t.Errorf("%s: %.400s", calls[int(a.ID.(float64))], line)
		}
	}
	if want := "package a\n" + strings.ReplaceAll(slots.String(), "old", "new"); len(lines) != len(calls) || p.Read("slots.go") != want {
		t.Errorf("%d answers to %d calls left\n%s", len(lines), len(calls), p.Read("slots.go"))
	}
	if got := p.Call("graph", `{"relation":"references","target":"a.go#Less"}`).Text; !strings.Contains(got, fmt.Sprint(2*rounds, " references, all certain")) {
		t.Error(got)
	}
}
