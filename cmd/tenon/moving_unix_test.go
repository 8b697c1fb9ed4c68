//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestALongerGraceLetsACallFinish(t *testing.T) {
	t.Parallel()
	server := with(serveCommand(project(t, oneFunction), newStateDir(t)), "MCP_SHUTDOWN_GRACE_MS=60000")
	reply := connect(t, server).begin(t.Context(), "run", args{"program": "sh", "args": []string{"-c", "touch begun; sleep 3; echo finished"}})
	eventually(t, "the program began", func() bool {
		_, err := os.Stat(filepath.Join(server.Dir, "begun"))
		return err == nil
	})
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if text := <-reply; !strings.Contains(text, "\nfinished") {
		t.Error(text)
	}
}
