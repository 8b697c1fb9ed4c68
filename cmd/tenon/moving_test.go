package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const oneFunction = "package a\n\nfunc Fee() {}\n"

func with(server *exec.Cmd, variables ...string) *exec.Cmd {
	server.Env = append(server.Env, variables...)
	return server
}

func TestTheClassicCatalogueIsPagedAndIdentified(t *testing.T) {
	root := project(t, oneFunction)
	c := connect(t, serveCommand(t.TempDir(), newStateDir(t), "--catalog", "classic", "--page-size", "8", "--workspace-root", root))
	var sizes []int
	for params := new(mcp.ListToolsParams); sizes == nil || params.Cursor != ""; {
		page, err := c.ListTools(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		sizes, params = append(sizes, len(page.Tools)), &mcp.ListToolsParams{Cursor: page.NextCursor}
	}
	if fmt.Sprint(sizes) != "[8 8 8 8 8 4]" {
		t.Errorf("pages of %v", sizes)
	}
	if _, err := c.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: "nonsense"}); err == nil {
		t.Error("a bad cursor was accepted")
	}
	if text, failed := c.call("read_symbol", args{"workspace_dir": root, "locator": args{"file_path": "a.go", "name": "Fee"}}); failed || !strings.Contains(text, "func Fee") {
		t.Error(text)
	}
	if _, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "read", Arguments: args{"targets": "Fee"}}); err == nil {
		t.Error("a tool that is not listed was called")
	}
}

func TestThePublishedHashIsThatOfTheListedTools(t *testing.T) {
	server := serveCommand(project(t, oneFunction), newStateDir(t), "--tool-profile", "core", "--tool-profile", "memory", "--compat-lenient-object-params")
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`)
	var log strings.Builder
	server.Stderr = &log
	out, err := server.Output()
	var replies struct {
		Result struct {
			Meta  map[string]json.RawMessage `json:"_meta"`
			Tools []struct {
				Name, Description string
				InputSchema       json.RawMessage
			}
		}
	}
	for line := range strings.Lines(string(out)) {
		if err == nil {
			err = json.Unmarshal([]byte(line), &replies)
		}
	}
	sum := sha256.New()
	for _, tool := range replies.Result.Tools {
		fmt.Fprintf(sum, "%s\n%s\n%s\n", tool.Name, tool.Description, tool.InputSchema)
	}
	published := string(replies.Result.Meta["tenon/catalog"])
	if err != nil || published != fmt.Sprintf(`{"tools":2,"sha256":"%x"}`, sum.Sum(nil)) || !strings.Contains(log.String(), fmt.Sprintf("tools=2 sha256=%x", sum.Sum(nil))) {
		t.Errorf("%v: published %s, listed %x\n%s", err, published, sum.Sum(nil), &log)
	}
}

func TestCodeviewersVariablesConfigureTasks(t *testing.T) {
	root, old, state := project(t, oneFunction), t.TempDir(), newStateDir(t)
	database := filepath.Join(old, "reviewer.db")
	for name, content := range map[string]string{"reviewer.db": "codeviewer's", "house.md": "# House rules\n"} {
		if err := os.WriteFile(filepath.Join(old, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	as := func(token string) *client {
		return connect(t, with(serveCommand(t.TempDir(), state), "MCP_PROJECT_PATH="+root, "MCP_REVIEWER_DB_PATH="+database, "MCP_SHARED_DB=true",
			"MCP_PRINCIPAL_TOKEN="+token, "MCP_PROMPTS_DIR="+old, "MCP_DEFAULT_PROMPT_PROFILE=house"))
	}
	if text, failed := as("one").call("task", args{"goal": "Round Fee", "format": "json"}); failed || !strings.Contains(text, "a.go#Fee") || !strings.Contains(text, "house") {
		t.Errorf("the owner: %s", text)
	}
	if text, _ := as("two").call("task", nil); strings.Contains(text, "Round") {
		t.Errorf("another: %s", text)
	}
	if text, failed := as("").call("task", nil); !failed || !strings.Contains(text, "MCP_PRINCIPAL_TOKEN") {
		t.Errorf("nobody: %s", text)
	}
	if readFile(t, database) != "codeviewer's" || !strings.HasPrefix(readFile(t, old, "tenon-tasks.db"), "SQLite") {
		t.Error("the tasks are not beside the old database")
	}
}

func TestMalongsVariablesChooseTheStateAndForbidWrites(t *testing.T) {
	old := t.TempDir()
	c := connect(t, with(serveCommand(project(t, oneFunction), ""), "MALONG_STATE_DIR="+old, "MALONG_INTERFACE=classic", "MALONG_READONLY=1"))
	if text, failed := c.call("edit_batch", args{"file": "a.go", "edits": args{"old_string": "Fee", "new_string": "Levy"}}); !failed || !strings.Contains(text, "read_only") {
		t.Error(text)
	}
	if text, _ := c.call("feedback", args{"tool": "gc", "issue": "slow"}); !strings.Contains(text, filepath.Join(old, "tenon", "data")) {
		t.Error(text)
	}
}

func TestExpiredTasksAreRemovedAtStart(t *testing.T) {
	root, state := project(t, oneFunction), newStateDir(t)
	connect(t, with(serveCommand(root, state), "MCP_SESSION_TTL_HOURS=0.0000001")).call("task", args{"goal": "Round Fee"})
	c := connect(t, with(serveCommand(root, state), "MCP_CLEANUP_ON_STARTUP=true"))
	if err := c.Close(); err != nil || !regexp.MustCompile(`cleaning up tasks.* 1 `).Match(c.log.Bytes()) {
		t.Errorf("%v: %s", err, &c.log)
	}
}
