//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// overEachTransport runs a test with a server that the test must end and wait for.
func overEachTransport(t *testing.T, grace time.Duration, test func(t *testing.T, server *exec.Cmd, c *client)) {
	t.Parallel()
	command := func(t *testing.T, flags ...string) *exec.Cmd {
		server := serveCommand(project(t, "package a\n"), newStateDir(t), flags...)
		server.Env = append(server.Env, fmt.Sprint("TENON_SHUTDOWN_GRACE_MS=", grace.Milliseconds()))
		return server
	}
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run("HTTP "+revision, func(t *testing.T) {
			t.Parallel()
			server := command(t, "--http", "0")
			e, _ := startHTTP(t, server)
			test(t, server, e.connect(t, revision))
		})
	}
	t.Run("stdio", func(t *testing.T) {
		t.Parallel()
		server := command(t)
		p := start(t, server)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: io.NopCloser(p.out), Writer: p.in}, nil)
		if err != nil {
			t.Fatal(err)
		}
		test(t, server, &client{ClientSession: session, t: t})
	})
}

func terminate(t *testing.T, server *exec.Cmd) {
	t.Helper()
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
}

func TestStoppingRefusesNewCallsAndLetsOneUnderWayFinish(t *testing.T) {
	overEachTransport(t, 5*time.Minute, func(t *testing.T, server *exec.Cmd, c *client) {
		hold := filepath.Join(server.Dir, "hold")
		reply := c.begin(t.Context(), "run", args{"program": "sh", "args": []string{"-c", "touch hold; while [ -e hold ]; do sleep 0.01; done; echo finished"}})
		eventually(t, "the program started", func() bool { _, err := os.Stat(hold); return err == nil })
		terminate(t, server)
		eventually(t, "new calls were refused", func() bool { return strings.HasPrefix(<-c.begin(t.Context(), "admin", args{}), "no answer") })
		if err := os.Remove(hold); err != nil {
			t.Fatal(err)
		}
		if text, err := <-reply, server.Wait(); !strings.HasPrefix(text, "exit 0") || !strings.Contains(text, "finished") || err != nil {
			t.Errorf("the server ended with %v after the reply: %s", err, text)
		}
	})
}

func TestStoppingCancelsALongCallAndAnswersIt(t *testing.T) {
	overEachTransport(t, time.Millisecond, func(t *testing.T, server *exec.Cmd, c *client) {
		reply, ended := c.beginSleeping(t.Context(), t, server.Dir)
		terminate(t, server)
		if text := <-reply; !strings.Contains(text, "cancelled") || strings.HasPrefix(text, "no answer") {
			t.Errorf("the reply: %s", text)
		}
		if err := server.Wait(); err != nil || !ended() {
			t.Errorf("the server ended with %v; its program ended: %t", err, ended())
		}
	})
}

func TestStoppingFinishesAWriteThatOutlastsTheGracePeriod(t *testing.T) {
	const files = 100
	overEachTransport(t, time.Millisecond, func(t *testing.T, server *exec.Cmd, c *client) {
		var edits []args
		for i := range files {
			edits = append(edits, args{"op": "create", "target": fmt.Sprintf("new/%d.txt", i), "text": "whole\n"})
		}
		reply := c.begin(t.Context(), "edit", args{"edits": edits, "format": "json"})
		written := func() int {
			entries, _ := os.ReadDir(filepath.Join(server.Dir, "new"))
			return len(entries)
		}
		eventually(t, "the write began", func() bool { return written() > 0 })
		terminate(t, server)
		if text := <-reply; !strings.Contains(text, `"applied":true`) {
			t.Errorf("the reply: %s", text)
		}
		if err := server.Wait(); err != nil || written() != files {
			t.Fatalf("the server ended with %v and left %d files", err, written())
		}
		for _, edit := range edits {
			if text := readFile(t, server.Dir, edit["target"].(string)); text != edit["text"] {
				t.Errorf("%s holds %q", edit["target"], text)
			}
		}
	})
}

// A terminal's Ctrl-C comes twice when a launcher passes it on as well.
func TestOnlyALaterSecondSignalKills(t *testing.T) {
	t.Parallel()
	command := exec.Command("tenon", "read", "a.go", "--budget", "2000000")
	command.Dir, command.Env = project(t, strings.Repeat("// a line of comment\n", 20_000)), append(os.Environ(), "TENON_STATE_DIR="+newStateDir(t))
	out, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("it did not start:", err)
	}
	// The reply is more than a pipe holds, so from here on the command is stuck.
	if _, err := out.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	first := time.Now()
	go func() {
		for command.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	if err := command.Wait(); fmt.Sprint(err) != "signal: terminated" || time.Since(first) < time.Second {
		t.Errorf("it ended with %v after %v", err, time.Since(first))
	}
}
