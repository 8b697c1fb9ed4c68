package tools_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tenon/internal/config"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const oneFunction = "-- a.go --\npackage a\n\nfunc F() {}\n"

// usedProject has an index, a change in its history and a memory, in the given folders.
func usedProject(t *testing.T, dirs config.Dirs) *toolstest.Project {
	p := toolstest.New(t, oneFunction, func(o *tools.Options) { o.Dirs = dirs })
	var ignored struct{}
	p.JSON("edit", `{"edits": [{"op": "create", "target": "b.txt", "text": "b"}]}`, &ignored)
	p.JSON("memory", `{"action": "propose", "title": "kept", "content": "kept"}`, &ignored)
	p.JSON("admin", `{"action": "reindex"}`, &ignored)
	return p
}

func wantUserData(t *testing.T, p *toolstest.Project) {
	t.Helper()
	p.Restart()
	if history, pending := p.Call("history", nil).Text, p.Call("memory", `{"action": "pending"}`).Text; !strings.Contains(history, "b.txt") || !strings.Contains(pending, "kept") {
		t.Errorf("user data was lost:\n%s%s", history, pending)
	}
}

func age(t *testing.T, dir string, days int) {
	t.Helper()
	then := time.Now().AddDate(0, 0, -days)
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, then, then) })
	if err != nil {
		t.Fatal(err)
	}
}

type cacheListing struct {
	Projects, Caches []struct {
		Root  string
		InUse bool `json:"in_use"`
	}
	Removed   bool
	Artifacts int
}

func listing(p *toolstest.Project, args string) (l cacheListing) {
	p.JSON("admin", args, &l)
	return l
}

func TestCleanupTakesOnlyIdleCaches(t *testing.T) {
	state := t.TempDir()
	dirs := config.Dirs{Cache: state, Data: state} // as when XDG_CACHE_HOME and XDG_DATA_HOME are the same
	idle, recent, live := usedProject(t, dirs), usedProject(t, dirs), usedProject(t, dirs)
	idle.Restart()
	recent.Restart()
	artifact := filepath.Join(state, "artifacts", "0123456789abcdef")
	if err := os.CopyFS(filepath.Dir(artifact), os.DirFS(t.TempDir())); err != nil || os.WriteFile(artifact, nil, 0o600) != nil {
		t.Fatal("cannot store an artifact: ", err)
	}
	age(t, state, 15)
	age(t, dirs.RootCache(recent.Dir), 13)

	asker := toolstest.New(t, "", func(o *tools.Options) { o.Dirs = dirs })
	for _, args := range []string{`{"action": "cleanup"}`, `{"action": "cleanup", "dry_run": false}`} {
		if n := len(listing(asker, `{"action": "projects"}`).Projects); n != 3 {
			t.Fatalf("%d projects before %s", n, args)
		}
		if l := listing(asker, args); len(l.Caches) != 1 || l.Caches[0].Root != idle.Dir || l.Artifacts != 1 || l.Removed != strings.Contains(args, "false") {
			t.Fatalf("%s: %+v", args, l)
		}
	}
	left := listing(asker, `{"action": "projects"}`).Projects
	if len(left) != 2 || left[0].Root != recent.Dir || left[0].InUse || left[1].Root != live.Dir || !left[1].InUse {
		t.Errorf("left: %+v", left)
	}
	if _, err := os.Stat(artifact); err == nil {
		t.Error("the stored output is still there")
	}
	wantUserData(t, idle)

	t.Setenv("MALONG_WS_GC_DAYS", "12")
	if l := listing(asker, `{"action": "cleanup"}`); len(l.Caches) != 1 || l.Caches[0].Root != recent.Dir {
		t.Errorf("after 12 days: %+v", l)
	}
	t.Setenv("MALONG_WS_GC_DAYS", "0")
	asker.Fails("admin", `{"action": "cleanup"}`, "unavailable")
}

func TestForgetDropsAnIndexAndNoUserData(t *testing.T) {
	dirs := config.DirsUnder(t.TempDir())
	own, other := usedProject(t, dirs), usedProject(t, dirs)
	forgetOther := toolstest.Args{"action": "forget", "path": other.Dir}
	own.Fails("admin", forgetOther, "busy")
	own.Fails("admin", `{"action": "forget", "dry_run": true}`, "invalid_input")
	other.Restart()
	var reply struct{ Forgotten string }
	if own.JSON("admin", forgetOther, &reply); reply.Forgotten != other.Dir {
		t.Errorf("forgot %q", reply.Forgotten)
	}
	own.Fails("admin", forgetOther, "not_found")
	own.JSON("admin", `{"action": "forget"}`, &reply)
	if l := listing(own, `{"action": "projects"}`); len(l.Projects) != 0 {
		t.Errorf("still indexed: %+v", l)
	}
	for _, p := range []*toolstest.Project{own, other} {
		wantUserData(t, p)
		var index adminIndex
		if p.JSON("admin", `{"action": "reindex"}`, &index); index.Parses != 1 || index.Symbols != 1 {
			t.Errorf("afterwards: %+v", index)
		}
	}
}

func TestFeedbackAndTracesOfFormat1Open(t *testing.T) {
	dirs := config.DirsUnder(t.TempDir())
	p := toolstest.New(t, oneFunction+"func G() {}\n", func(o *tools.Options) { o.Dirs = dirs })
	for name, dir := range map[string]string{"feedback": dirs.Data, "traces": dirs.RootData(p.Dir)} {
		if err := os.CopyFS(dir, os.DirFS("testdata/admin/format1/"+name)); err != nil {
			t.Fatal(err)
		}
	}
	if reply := p.Call("admin", `{"action": "feedback"}`).Text; !strings.Contains(reply, "[find, not_found]: missed F") {
		t.Error(reply)
	}
	if reply := p.Call("graph", `{"relation": "callers", "target": "G"}`).Text; !strings.Contains(reply, "a.go#F, 7 times") {
		t.Error(reply)
	}
}
