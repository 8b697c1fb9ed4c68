package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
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
