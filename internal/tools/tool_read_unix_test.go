//go:build unix

package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tenon/internal/tools/toolstest"
)

func TestNoViewHangsOnAPipeOrFollowsALinkOut(t *testing.T) {
	p := toolstest.New(t, "")
	outside := filepath.Join(t.TempDir(), "private.go")
	for _, err := range []error{
		syscall.Mkfifo(p.Path("pipe.js"), 0o666),
		os.WriteFile(outside, []byte("package private\n"), 0o666),
		os.Symlink(outside, p.Path("link.go")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, view := range []string{"source", "outline", "bytes", "stat"} {
		if view != "stat" {
			p.Fails("read", toolstest.Args{"targets": "pipe.js", "view": view}, "unsupported")
		}
		if reply := p.Fails("read", toolstest.Args{"targets": "link.go", "view": view}, "outside_root"); strings.Contains(reply, "private") {
			t.Errorf("%s leaks: %s", view, reply)
		}
	}
}

// On Windows an open handle would keep the file from being replaced.
func TestNoHandleOutlivesARead(t *testing.T) {
	p := toolstest.New(t, "-- long.txt --\n"+strings.Repeat("line\n", 9999))
	for _, view := range []string{"source", "bytes", "stat"} {
		if reply := p.Call("read", toolstest.Args{"targets": "long.txt:1-5", "view": view}); reply.IsError() {
			t.Fatal(reply.Text)
		}
	}
	handles, _ := filepath.Glob("/proc/self/fd/*")
	if len(handles) == 0 {
		t.Skip("the system does not list open files")
	}
	for _, handle := range handles {
		if file, _ := os.Readlink(handle); file == p.Path("long.txt") {
			t.Errorf("%s is still open", file)
		}
	}
}
