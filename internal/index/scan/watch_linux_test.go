package scan

import (
	"fmt"
	"os"
	"testing"
)

func TestWatchesAreBoundedAndNotNeeded(t *testing.T) {
	tr := newTree(t, "a/1", "", "a/2", "", "b/1", "")
	s := tr.scanner(true)
	if tr.scan(s); !s.Watching() {
		t.Skip("no inotify on this file system")
	}
	tr.check(os.Rename(tr.root.Abs("b"), t.TempDir()+"/b"))
	if tr.scan(s); s.watcher.count.Load() != 2 {
		t.Errorf("%d watches for two folders", s.watcher.count.Load())
	}
	s.watcher.room = 3
	for i := range 3 {
		tr.write(fmt.Sprintf("c/%d/f", i), "")
	}
	if tr.scan(s); s.Watching() {
		t.Error("still watching beyond the allowance")
	}
	tr.write("c/2/g", "")
	tr.want(s, "a/1 a/2 c/0/f c/1/f c/2/f c/2/g", "")
}
