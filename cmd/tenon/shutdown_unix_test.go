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
func overEachTransport(t *testing.T, test func(t *testing.T, server *exec.Cmd, c *client)) {
	t.Parallel()
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run("HTTP "+revision, func(t *testing.T) {
			t.Parallel()
			server := serveCommand(project(t, "package a\n"), newStateDir(t), "--http", "0")
			e, _ := startHTTP(t, server)
			test(t, server, e.connect(t, revision))
		})
	}
	t.Run("stdio", func(t *testing.T) {
		t.Parallel()
		server := serveCommand(project(t, "package a\n"), newStateDir(t))
		p := start(t, server)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: io.NopCloser(p.out), Writer: p.in}, nil)
		if err != nil {
			t.Fatal(err)
		}
		test(t, server, &client{ClientSession: session, t: t})
	})
}

func signal(t *testing.T, server *exec.Cmd, signal syscall.Signal) {
	t.Helper()
	if err := server.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

func TestStoppingCancelsALongCallAndAnswersIt(t *testing.T) {
	overEachTransport(t, func(t *testing.T, server *exec.Cmd, c *client) {
		reply, ended := c.beginSleeping(t.Context(), t, server.Dir)
		signal(t, server, syscall.SIGTERM)
		eventually(t, "new calls were refused", func() bool { return strings.HasPrefix(<-c.begin(t.Context(), "admin", args{}), "no answer") })
		if text := <-reply; !strings.Contains(text, "cancelled") || strings.HasPrefix(text, "no answer") {
			t.Errorf("the reply: %s", text)
		}
		if err := server.Wait(); err != nil || !ended() {
			t.Errorf("the server ended with %v; its program ended: %t", err, ended())
		}
	})
}

func TestStoppingFinishesAWriteThatOutlastsTheGracePeriod(t *testing.T) {
	const files, overGrace = 100, 2500 * time.Millisecond
	overEachTransport(t, func(t *testing.T, server *exec.Cmd, c *client) {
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
		signal(t, server, syscall.SIGTERM)
		time.Sleep(time.Millisecond)
		// Frozen, the write is still under way when the grace period ends.
		signal(t, server, syscall.SIGSTOP)
		time.Sleep(overGrace)
		signal(t, server, syscall.SIGCONT)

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
