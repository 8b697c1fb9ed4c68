package tools_test

import (
	"strings"
	"testing"
	"time"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

type adminIndex struct{ Files, Symbols, Parses int }

func TestReindexParsesAgainOnlyWhenForced(t *testing.T) {
	p := toolstest.New(t, "-- a.go --\npackage a\nfunc F() {}\n")
	var index adminIndex
	p.JSON("admin", `{"action": "reindex"}`, &index)
	p.Restart()
	if p.JSON("admin", `{"action": "reindex"}`, &index); index != (adminIndex{1, 1, 0}) {
		t.Errorf("after a restart: %+v", index)
	}
	if p.JSON("admin", `{"action": "reindex", "force": true}`, &index); index != (adminIndex{1, 1, 1}) {
		t.Errorf("forced: %+v", index)
	}
	var status struct {
		Roots []struct{ Path string }
		Index adminIndex
		Usage []struct{ Calls int }
	}
	if p.JSON("admin", nil, &status); status.Roots[0].Path != p.Dir || status.Index != index || status.Usage[0].Calls != 2 {
		t.Errorf("status: %+v", status)
	}
}

func TestStatusAnswersWithoutARoot(t *testing.T) {
	p := toolstest.New(t, "", func(o *tools.Options) { o.Workspaces = nil })
	if reply := p.Call("admin", nil); reply.IsError() || !strings.Contains(reply.Text, "note: Tenon was started outside a project") {
		t.Errorf("got %s", reply.Text)
	}
}

func TestCallsWorkAcrossIdleReleases(t *testing.T) {
	p := toolstest.New(t, "", func(o *tools.Options) { o.IdleAfter = time.Nanosecond })
	for _, name := range []string{"Fee", "Levy", "Duty", "Toll"} {
		p.Write("a.go", "package a\nfunc "+name+"() {}\n")
		if reply := p.Call("read", toolstest.Args{"targets": name}); reply.IsError() {
			t.Error(reply.Text)
		}
		time.Sleep(5 * time.Millisecond) // lets the host rest; the answers must hold either way
	}
}
