package main

import (
	"bytes"
	"context"
	"encoding/json"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var netSource = filepath.Join(build.Default.GOROOT, "src", "net")

type args = map[string]any

// client is the official MCP client, talking to a server process.
type client struct {
	*mcp.ClientSession
	t testing.TB
	// log may be read once the session is closed.
	log bytes.Buffer

	mu       sync.Mutex
	progress []float64
}

func serveCommand(dir, state string, flags ...string) *exec.Cmd {
	command := exec.Command("tenon", append([]string{"serve"}, flags...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "TENON_STATE_DIR="+state)
	return command
}

func connect(t testing.TB, server *exec.Cmd) *client {
	t.Helper()
	c := &client{t: t}
	server.Stderr = &c.log
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.progress = append(c.progress, r.Params.Progress)
	}}
	var err error
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Errorf("the server ended with %v:\n%s", err, &c.log)
		}
	})
	return c
}

func (c *client) call(tool string, arguments args) (text string, failed bool) {
	c.t.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: arguments}
	params.SetProgressToken(tool)
	result, err := c.CallTool(c.t.Context(), params)
	if err != nil || len(result.Content) != 1 || result.StructuredContent != nil {
		c.t.Fatalf("%s: %+v, %v", tool, result, err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// json makes a call that must succeed, and decodes its reply.
func (c *client) json(tool string, arguments args, reply any) {
	c.t.Helper()
	arguments["format"] = "json"
	if text, failed := c.call(tool, arguments); failed || json.Unmarshal([]byte(text), reply) != nil {
		c.t.Fatalf("%s: %s", tool, text)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func project(t testing.TB, source string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFindReadReplaceAndUndoInPackageNet(t *testing.T) {
	root, state := filepath.Join(t.TempDir(), "net"), newStateDir(t)
	if err := os.CopyFS(root, os.DirFS(netSource)); err != nil {
		t.Fatal(err)
	}
	original := readFile(t, root, "rpc", "client.go")
	c := connect(t, serveCommand(root, state))

	var found struct {
		Symbols []struct{ Target, Name, Kind, File string }
	}
	c.json("find", args{"query": "Client.Close"}, &found)
	at := slices.IndexFunc(found.Symbols, func(s struct{ Target, Name, Kind, File string }) bool { return s.File == "rpc/client.go" })
	if at < 0 || found.Symbols[at].Target != "rpc/client.go#Client.Close" || found.Symbols[at].Kind != "method" {
		t.Fatalf("found %+v", found)
	}
	target := found.Symbols[at].Target

	var read struct {
		Items []struct{ Version, Text string }
	}
	c.json("read", args{"targets": []string{target}}, &read)
	old := read.Items[0]
	if !strings.HasPrefix(old.Text, "// Close ") || !strings.HasSuffix(old.Text, "codec.Close()\n}") || strings.Count(original, old.Text) != 1 {
		t.Fatalf("read %+v", old)
	}

	const replacement = "// Close does nothing.\nfunc (client *Client) Close() error { return nil }"
	replace := args{"edits": []args{{"op": "replace", "target": target, "version": old.Version, "text": replacement}}}
	var edited struct {
		Applied bool
		Change  string
	}
	c.json("edit", replace, &edited)
	if !edited.Applied || readFile(t, root, "rpc", "client.go") != strings.Replace(original, old.Text, replacement, 1) {
		t.Fatalf("the edit %+v did not change just the method", edited)
	}
	if c.json("read", args{"targets": target}, &read); read.Items[0].Text != replacement {
		t.Errorf("read after the edit: %+v", read)
	}
	replace["edits"].([]args)[0]["text"] = "func (client *Client) Close() error { panic(1) }"
	if text, failed := c.call("edit", replace); !failed || !strings.Contains(text, "version_conflict") {
		t.Errorf("an edit with the old version: %s", text)
	}
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	if log := c.log.String(); !strings.Contains(log, "serving MCP") || strings.Contains(log, "Close") {
		t.Errorf("the log must hold no source:\n%s", log)
	}

	connect(t, serveCommand(root, state)).json("history", args{"action": "undo", "change": edited.Change}, &struct{}{})
	if readFile(t, root, "rpc", "client.go") != original {
		t.Error("undoing in a new process did not restore every byte")
	}
}

func TestIndexingReportsProgress(t *testing.T) {
	// With nothing compiled either, this takes several times the interval between reports.
	c := connect(t, serveCommand(t.TempDir(), t.TempDir(), "--read-root", filepath.Join(netSource, "http")))
	var index struct{ Parsed, Pending int }
	if c.json("admin", args{"action": "reindex", "force": true}, &index); index.Parsed < 50 || index.Pending != 0 {
		t.Errorf("index: %+v", index)
	}
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.progress) == 0 || !slices.IsSorted(c.progress) || len(slices.Compact(slices.Clone(c.progress))) != len(c.progress) {
		t.Errorf("progress must be reported, and rise: %v", c.progress)
	}
}

func TestAProfileHidesTheOtherTools(t *testing.T) {
	c := connect(t, serveCommand(project(t, "package a\n"), newStateDir(t), "--profile", "read"))
	list, err := c.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) == 0 {
		t.Fatalf("%v, %v", list, err)
	}
	for _, tool := range list.Tools {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is listed", tool.Name)
		}
	}
	if result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "admin"}); err == nil {
		t.Errorf("a hidden tool answered: %+v", result)
	}
}

func TestAServerStartedAtHomeIndexesNothingAndAsksForARoot(t *testing.T) {
	home, state := project(t, "package a\nfunc Private() {}\n"), t.TempDir()
	server := serveCommand(home, state, "--workspace", "${workspaceFolder}")
	server.Env = append(server.Env, "HOME="+home, "USERPROFILE="+home)
	c := connect(t, server)
	if list, err := c.ListTools(t.Context(), nil); err != nil || len(list.Tools) == 0 {
		t.Fatalf("%v, %v", list, err)
	}
	if text, failed := c.call("find", args{"query": "Private"}); !failed || !strings.Contains(text, "no_workspace") || !strings.Contains(text, "pass workspace") {
		t.Errorf("without a root: %s", text)
	}
	if entries, err := os.ReadDir(state); err != nil || len(entries) > 0 {
		t.Errorf("state was written: %v, %v", entries, err)
	}
	if text, failed := c.call("read", args{"targets": "a.go", "workspace": project(t, "package named\n")}); failed || !strings.Contains(text, "package named") {
		t.Errorf("with one: %s", text)
	}
}

func TestACursorWorksInAnotherServer(t *testing.T) {
	root, state := filepath.Join(netSource, "rpc"), newStateDir(t)
	type page struct {
		Symbols []struct{ Target string }
		Cursor  string `json:"next_cursor"`
	}
	var all, first, rest page
	one, other := connect(t, serveCommand(root, state, "--read-root", ".")), connect(t, serveCommand(root, state, "--read-root", "."))
	one.json("find", args{"query": "Close", "budget": 100_000}, &all)
	one.json("find", args{"query": "Close", "budget": "600"}, &first)
	other.json("find", args{"query": "Close", "budget": 100_000, "cursor": first.Cursor}, &rest)
	if len(rest.Symbols) == 0 || !slices.Equal(append(first.Symbols, rest.Symbols...), all.Symbols) {
		t.Errorf("%v and %v do not make %v", first, rest, all)
	}
}

// BenchmarkHandshake measures from starting the process to its first reply.
func BenchmarkHandshake(b *testing.B) {
	state := newStateDir(b)
	for b.Loop() {
		c := connect(b, serveCommand(netSource, state, "--read-root", "."))
		b.StopTimer()
		c.Close()
		b.StartTimer()
	}
}

// BenchmarkOverStdio measures warm calls on package net, the client's share included.
func BenchmarkOverStdio(b *testing.B) {
	c := connect(b, serveCommand(netSource, newStateDir(b), "--read-root", "."))
	c.json("admin", args{"action": "reindex"}, &struct{}{})
	for tool, arguments := range map[string]args{"read": {"targets": "rpc/client.go#Client.Close"}, "find": {"query": "Client.Close"}} {
		b.Run(tool, func(b *testing.B) {
			for b.Loop() {
				if text, failed := c.call(tool, arguments); failed {
					b.Fatal(text)
				}
			}
		})
	}
}
