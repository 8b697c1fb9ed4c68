// The race detector keeps memory of its own.
//go:build !race

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// anonymousKB is the resident memory of a process that no file backs.
func anonymousKB(t *testing.T, pid int) (kB int) {
	t.Helper()
	_, rest, _ := strings.Cut(readFile(t, fmt.Sprintf("/proc/%d/status", pid)), "RssAnon:")
	if _, err := fmt.Sscan(rest, &kB); err != nil {
		t.Fatal(err)
	}
	return kB
}

// heldOpen counts a process's watchers and open databases.
func heldOpen(pid int) (count int) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if file, _ := os.Readlink(descriptor); strings.Contains(file, "inotify") || strings.HasSuffix(file, ".db") {
			count++
		}
	}
	return count
}

func TestAnIdleServerGivesBackMemoryWatchesAndDatabases(t *testing.T) {
	t.Parallel()
	server := serveCommand(filepath.Join(netSource, "http"), newStateDir(t), "--read-root", ".")
	server.Env = append(server.Env, "TENON_IDLE_SECONDS=2", "GOGC=100")
	c, question := connect(t, server), args{"relation": "callers", "target": "server.go#Server.Close"}
	c.json("admin", args{"action": "reindex"}, &struct{}{})
	before, failed := c.call("graph", question)
	pid := server.Process.Pid
	busy, held := anonymousKB(t, pid), heldOpen(pid)
	if failed || held == 0 {
		t.Fatalf("with %d files held: %s", held, before)
	}
	eventually(t, fmt.Sprintf("half of %d kB and all files were given back", busy), func() bool { return heldOpen(pid) == 0 && anonymousKB(t, pid) < busy/2 })
	t.Logf("%d kB busy, %d kB idle", busy, anonymousKB(t, pid))
	if after, _ := c.call("graph", question); after != before {
		t.Errorf("the answer changed from\n%s\nto\n%s", before, after)
	}
}
