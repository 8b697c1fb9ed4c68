//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/tools/txtar"
)

type nextAction struct {
	Tool string
	Args args
	Fill []string
}

type taskReply struct {
	Task, Progress, Status string
	Judgment               string      `json:"goal_judgment"`
	Next                   *nextAction `json:"next_action"`
}

// mortal is a server that is killed, never closed.
func mortal(t *testing.T, root, state string) (c *client, kill func()) {
	server := serveCommand(root, state)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	kill = func() {
		_ = server.Process.Kill() // it may be dead already
		_ = session.Close()       // it reports the kill
	}
	t.Cleanup(kill)
	return &client{ClientSession: session, t: t}, kill
}

// callAndKill makes one call in a server of its own.
func callAndKill(t *testing.T, root, state string, action nextAction) (reply taskReply) {
	t.Helper()
	c, kill := mortal(t, root, state)
	defer kill()
	var raw json.RawMessage
	c.json(action.Tool, action.Args, &raw)
	for json.Unmarshal(raw, &reply) == nil && reply.Status == "running" { // a busy machine makes it a job
		c.json("run", args{"action": "wait", "job": reply.Next.Args["job"]}, &raw)
		reply = taskReply{}
	}
	if !strings.Contains(string(raw), `"next_action":`) {
		t.Fatalf("%s has no next_action: %s", action.Tool, raw)
	}
	return reply
}

func unpack(t *testing.T, archive string) string {
	root := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(root, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func patch(file, old, text string) []args {
	return []args{{"op": "patch", "target": file, "old": old, "text": text}}
}

// follow does nothing but what next_action says, filling in edits in their order,
// and returns each call with the progress after it.
func follow(t *testing.T, root, goal string, edits ...[]args) (path []string) {
	state := newStateDir(t)
	action := &nextAction{Tool: "task", Args: args{"action": "open", "goal": goal}}
	for action != nil && len(path) < 12 {
		if slices.Equal(action.Fill, []string{"edits"}) && len(edits) > 0 {
			action.Args["edits"], edits = edits[0], edits[1:]
		} else if action.Fill != nil {
			t.Fatalf("after %v, cannot fill in %+v", path, action)
		}
		reply := callAndKill(t, root, state, *action)
		path = append(path, strings.Join(strings.Fields(action.Tool+" "+reply.Status+" "+reply.Progress+" "+reply.Judgment), " "))
		action = reply.Next
	}
	return path
}

var wholeLine = []string{"task open", "read open", "edit partial", "check failed partial", "edit stale", "check passed partial", "audit done host_required"}

func TestNextActionLeadsAGoProjectToDone(t *testing.T) {
	root := unpack(t, `
-- go.mod --
module shop

go 1.22
-- price.go --
package shop

// Discount takes a percentage off a price.
func Discount(price, percent int) int { return price }
-- price_test.go --
package shop

import "testing"

func TestDiscount(t *testing.T) {
	if got := Discount(200, 10); got != 180 {
		t.Errorf("got %d", got)
	}
}
`)
	path := follow(t, root, "Make Discount take the percentage off",
		patch("price.go", "return price", "return price - percent"), patch("price.go", "- percent", "- price*percent/100"))
	if !slices.Equal(path, wholeLine) {
		t.Errorf("went %q", path)
	}
}

func TestNextActionLeadsAPythonProjectToDone(t *testing.T) {
	if _, err := exec.LookPath("pytest"); err != nil {
		t.Skip("pytest is not installed")
	}
	root := unpack(t, `
-- pyproject.toml --
[project]
name = "shop"
[tool.pytest.ini_options]
-- price.py --
def discount(price, percent):
    return price
-- test_price.py --
from price import discount

def test_discount():
    assert discount(200, 10) == 180
`)
	path := follow(t, root, "make the discount take the percentage off",
		patch("price.py", "return price", "return price - percent"), patch("price.py", "- percent", "- price * percent / 100"))
	if !slices.Equal(path, wholeLine) {
		t.Errorf("went %q", path)
	}
}

func TestACheckCutOffByAKillIsIndeterminate(t *testing.T) {
	started := filepath.Join(t.TempDir(), "pid")
	root, state := unpack(t, "-- Makefile --\ntest:\n\t@echo $$$$ > '"+started+"'; exec sleep 60\n"), newStateDir(t)
	if _, err := exec.LookPath("make"); err != nil {
		t.Skip("make is not installed")
	}
	id := callAndKill(t, root, state, nextAction{Tool: "task", Args: args{"goal": "wait"}}).Task
	c, kill := mortal(t, root, state)
	go c.CallTool(t.Context(), &mcp.CallToolParams{Name: "check", Arguments: args{"task": id}}) //nolint:errcheck // the kill ends it
	pid := 0
	for deadline := time.Now().Add(time.Minute); pid == 0; time.Sleep(20 * time.Millisecond) {
		content, _ := os.ReadFile(started)
		if pid, _ = strconv.Atoi(strings.TrimSpace(string(content))); time.Now().After(deadline) {
			t.Fatal("the check did not start")
		}
	}
	defer syscall.Kill(pid, syscall.SIGKILL) //nolint:errcheck // it may have died with the server
	status := nextAction{Tool: "task", Args: args{"task": id}}
	if reply := callAndKill(t, root, state, status); reply.Progress != "in_flight" || reply.Next.Tool != "task" {
		t.Errorf("from another server: %+v", reply)
	}
	kill()
	if reply := callAndKill(t, root, state, status); reply.Progress != "indeterminate" || reply.Next.Tool != "check" {
		t.Errorf("after the kill: %+v", reply)
	}
}
