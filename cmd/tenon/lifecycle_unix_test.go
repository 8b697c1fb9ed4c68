//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

// pipes are the test's ends of a server's input and output. Unlike those of
// exec.Cmd, they stay open when the process is waited for.
type pipes struct{ in, out *os.File }

// start runs a command that serves MCP, and waits until it answers.
func start(t *testing.T, command *exec.Cmd) pipes {
	t.Helper()
	inRead, inWrite, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	outRead, outWrite, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { inWrite.Close(); outRead.Close() })
	command.Stdin, command.Stdout = inRead, outWrite
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	inRead.Close()
	outWrite.Close()
	// The deadline only turns a hang into a failure.
	if err := outRead.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(inWrite, ping)
	if line, err := bufio.NewReader(outRead).ReadString('\n'); err != nil {
		t.Fatalf("no answer: %q, %v", line, err)
	}
	return pipes{inWrite, outRead}
}

func TestTheServerExitsCleanly(t *testing.T) {
	for cause, bring := range map[string]func(*exec.Cmd, pipes) error{
		"at the end of input": func(_ *exec.Cmd, p pipes) error { return p.in.Close() },
		"on SIGTERM":          func(c *exec.Cmd, _ pipes) error { return c.Process.Signal(syscall.SIGTERM) },
		"on SIGINT":           func(c *exec.Cmd, _ pipes) error { return c.Process.Signal(syscall.SIGINT) },
		"on SIGHUP":           func(c *exec.Cmd, _ pipes) error { return c.Process.Signal(syscall.SIGHUP) },
		"when its output closes": func(_ *exec.Cmd, p pipes) error {
			p.out.Close()
			_, err := fmt.Fprintln(p.in, strings.Replace(ping, "1", "2", 1))
			return err
		},
	} {
		t.Run(cause, func(t *testing.T) {
			server := serveCommand(project(t, "package a\n"), newStateDir(t))
			if err := bring(server, start(t, server)); err != nil {
				t.Fatal(err)
			}
			defer time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() }).Stop()
			if err := server.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTheServerExitsWhenItsParentDiesThoughItsInputStaysOpen(t *testing.T) {
	server := serveCommand(project(t, "package a\n"), newStateDir(t))
	parent := exec.Command("sh", "-c", "tenon serve; exit") // without the exit, sh would become the server
	parent.Dir, parent.Env = server.Dir, server.Env
	p := start(t, parent)
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // it reports the kill
	if _, err := io.ReadAll(p.out); err != nil {
		t.Errorf("the server still holds its output: %v", err)
	}
}

func TestPipedCallsAreAllAnsweredWithoutAHandshake(t *testing.T) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	server := serveCommand(project(t, "package a\nfunc F() {}\n"), newStateDir(t))
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{` + meta + `,"notifications":{"toolsListChanged":true}}}` + "\n" +
		"garbage\n" +
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{` + meta + `,"name":"read","arguments":{"targets":"F"}}}` + "\n")
	out, err := server.Output()
	if err != nil || !strings.Contains(string(out), "-32700") || !strings.Contains(string(out), "func F() {}") {
		t.Errorf("%v:\n%s", err, out)
	}
}
