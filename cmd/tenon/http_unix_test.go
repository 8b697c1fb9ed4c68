//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// endpoint is the line that an HTTP server prints.
type endpoint struct {
	URL     string
	Headers map[string]string
}

func (e endpoint) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range e.Headers {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// startHTTP runs a command that serves HTTP, and returns the rest of its output too.
func startHTTP(t *testing.T, command *exec.Cmd) (e endpoint, rest io.Reader) {
	t.Helper()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	command.Stdout = write
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	write.Close()
	t.Cleanup(func() { _ = command.Process.Kill(); _ = command.Wait(); read.Close() })
	// The deadline only turns a hang into a failure.
	if err := read.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	out := bufio.NewReader(read)
	if line, err := out.ReadBytes('\n'); err != nil || json.Unmarshal(line, &e) != nil {
		t.Fatalf("printed %q, %v", line, err)
	}
	return e, out
}

func (e endpoint) connect(t *testing.T, revision string) *client {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: e.URL, HTTPClient: &http.Client{Transport: e}, MaxRetries: -1}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return &client{ClientSession: session, t: t}
}

// eventually waits for a condition. Its limit only turns a hang into a failure.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// begin makes a call in the background, and gives its reply or error as text.
func (c *client) begin(ctx context.Context, tool string, arguments args) <-chan string {
	reply := make(chan string, 1)
	go func() {
		if result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments}); err != nil {
			reply <- "no answer: " + err.Error()
		} else {
			reply <- result.Content[0].(*mcp.TextContent).Text
		}
	}()
	return reply
}

// beginSleeping has the server run a program that does not end by itself.
func (c *client) beginSleeping(ctx context.Context, t *testing.T, root string) (reply <-chan string, ended func() bool) {
	t.Helper()
	reply = c.begin(ctx, "run", args{"program": "sh", "args": []string{"-c", "echo $$ >pid; exec sleep 600"}, "timeout": 600})
	var pid int
	eventually(t, "the program started", func() bool {
		data, _ := os.ReadFile(filepath.Join(root, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid > 0
	})
	return reply, func() bool { return syscall.Kill(pid, 0) != nil }
}

func TestAnHTTPClientCanCancelACall(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		root := project(t, "package a\n")
		e, _ := startHTTP(t, serveCommand(root, newStateDir(t), "--http", "0"))
		ctx, cancel := context.WithCancel(t.Context())
		_, ended := e.connect(t, revision).beginSleeping(ctx, t, root)
		cancel()
		eventually(t, "the program was ended under "+revision, ended)
	}
}

func TestTheUsersTokenIsNeitherPrintedNorPassedOn(t *testing.T) {
	const fromVariable, fromFile = "token-from-the-variable", "token-from-the-file"
	file := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(file, []byte("\uFEFF"+fromFile+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for token, flags := range map[string][]string{fromVariable: {"--http=0"}, fromFile: {"--http", "localhost:0", "--token-file", file}} {
		server := serveCommand(project(t, "package a\n"), newStateDir(t), append(flags, "--no-mask")...)
		server.Env = append(server.Env, "TENON_HTTP_TOKEN="+fromVariable)
		e, _ := startHTTP(t, server)
		if e.Headers != nil {
			t.Errorf("printed %v", e)
		}
		e.Headers = map[string]string{"Authorization": "Bearer " + token}
		text, _ := e.connect(t, "").call("run", args{"program": "printenv", "args": []string{"TENON_STATE_DIR", "TENON_HTTP_TOKEN"}, "inherit_env": true})
		if !strings.Contains(text, os.TempDir()) || strings.Contains(text, fromVariable) {
			t.Errorf("a program's environment: %s", text)
		}
	}
}

func TestTheHTTPServerExitsWhenItsParentDies(t *testing.T) {
	t.Parallel()
	server := serveCommand(project(t, "package a\n"), newStateDir(t))
	parent := exec.Command("sh", "-c", "tenon serve --http 0; exit") // without the exit, sh would become the server
	parent.Dir, parent.Env = server.Dir, server.Env
	_, out := startHTTP(t, parent)
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(out); err != nil {
		t.Errorf("the server still holds its output: %v", err)
	}
}
