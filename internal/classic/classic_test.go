//go:build unix

package classic_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/classic"
	"tenon/internal/failure"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

func (s shop) contents(t *testing.T) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = readFile(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestWritesThatCannotBeHonouredChangeNothing(t *testing.T) {
	const fee = `"locator": {"file_path": "shop/fees.py", "name": "fee"}`
	const good, bad = `{"old_string": "beta", "new_string": "b"}`, `{"old_string": "zeta", "new_string": "z"}`
	s := newShop(t)
	before := s.contents(t)
	for _, c := range [][3]string{
		{"version_required", "write_symbol", fee + `, "content": "def fee(): pass", "allow_unsafe_no_base": true`},
		{"version_conflict", "write_symbol", fee + `, "content": "def fee(): pass", "base_version": {"file": {"hash": "sha256:0123456789abcdef"}}`},
		{"version_conflict", "write_symbol", fee + `, "content": "X = 1", "edit_mode": "insert_after_symbol", "base_version": {"symbol": {"body_hash": "0123456789abcdef"}}`},
		{"invalid_input", "write_symbol", fee + `, "content": "X = 1", "edit_mode": "insert_after_symbol", "base_version": {"symbol": {"signature_hash": "ab"}}`},
		{"syntax_error", "write_symbol", fee + `, "content": "def (", "edit_mode": "insert_after_symbol", "safety": {"profile": "fast"}`},
		{"invalid_input", "write_symbol", fee + `, "content": "x", "patch": {"old_string": "*", "new_string": "/"}`},
		{"invalid_input", "write_symbol", fee + `, "content": "", "edit_mode": "patch", "patch": {"old_string": "* RATE"}`},
		{"invalid_input", "write_symbol", fee},
		{"not_found", "write_symbol", `"locator": {"file_path": "shop/fees.py", "name": "fee", "kind": "class"}, "content": "X = 1", "edit_mode": "insert_after_symbol"`},
		{"invalid_input", "write_symbol", `"locator": {"file_path": "shop/cart.py", "symbol_id": "python:shop/fees.py::fee#function"}, "content": "X = 1", "edit_mode": "insert_after_symbol"`},
		{"invalid_input", "write_symbol", `"locator": {"name": "total", "symbol_id": "shop/fees.py#fee"}, "content": "X = 1", "edit_mode": "insert_after_symbol"`},
		{"not_parsed", "write_symbols", `"writes": [{"file_path": "notes.txt", "edit_mode": "patch", "patch": ` + good + `}], "safety": {"profile": "strict"}`},
		{"not_found", "write_symbols", `"policy": {"all_or_nothing": false}, "writes": [{"file_path": "notes.txt", "edit_mode": "patch", "patch": ` + good +
			`}, {"file_path": "requirements.txt", "edit_mode": "patch", "patch": ` + bad + `}]`},
		{"not_found", "edit_batch", `"file": "notes.txt", "partial": true, "edits": [` + good + `, ` + bad + `]`},
		{"ambiguous", "edit_batch", `"file": "notes.txt", "edits": [{"old_string": "a", "new_string": "b"}]`},
		{"invalid_input", "edit_batch", `"file": "notes.txt", "edits": [{"old_string": "beta"}]`},
		{"not_found", "edit_batch", `"file": "cart.py", "edits": [{"old_string": "Cart", "new_string": "Basket"}]`},
		{"path_blocked", "edit_batch", `"file": ".git/config", "edits": [` + good + `]`},
		{"outside_root", "edit_batch", `"file": "../notes.txt", "edits": [` + good + `]`},
		{"invalid_input", "edit_transaction", `"action": "edit", "file": "notes.txt", "edits": [` + good + `]`},
		{"invalid_input", "edit_transaction", `"action": "undo_commit"`},
		{"invalid_input", "edit_transaction", `"action": "rollback", "txn_id": "t0", "dry_run": true`},
		{"unsupported", "git_worktree", `"changes": [{"path": "new.txt", "new_content": "x"}], "verify_cmd": "npm test"`},
		{"version_required", "git_worktree", `"changes": [{"path": "notes.txt", "new_content": "x"}]`},
		{"invalid_input", "git_worktree", `"changes": [{"path": "notes.txt"}]`},
		{"invalid_input", "style_sniffer", `"output": "."`},
	} {
		s.Fails(c[1], "{"+c[2]+"}", c[0])
	}
	for tool, args := range map[string]string{
		"rename_symbol": `"file": "shop/fees.py", "symbol": "fee", "new_name": "levy"`,
		"fix_imports":   `"file": "shop/legacy.py"`,
		"edit_batch":    `"file": "notes.txt", "dry_run": true, "edits": [` + good + `]`,
		"write_symbols": `"policy": {"dry_run": true}, "writes": [{"file_path": "notes.txt", "edit_mode": "patch", "patch": ` + good + `}]`,
	} {
		if reply := s.Call(tool, "{"+args+"}"); reply.IsError() || !strings.Contains(reply.Text, "next: "+tool) {
			t.Errorf("%s: %s", tool, reply.Text)
		}
	}
	if !maps.Equal(before, s.contents(t)) {
		t.Error("a file has changed")
	}
}

func TestABodyMayComeWithItsClosingBrace(t *testing.T) {
	const body = "\tif true {\n\t\treturn\n\t}"
	p := toolstest.New(t, "", func(o *tools.Options) { o.Facade = classic.Facade() })
	for _, content := range []string{body, body + "\n}\n"} {
		p.Write("a.go", "package a\n\nfunc F() {\n\tF()\n}\n")
		version := regexp.MustCompile(`version (\w+)`).FindStringSubmatch(p.Call("read_symbol", `{"locator": "F"}`).Text)[1]
		write := toolstest.Args{"locator": "F", "boundary": "body", "content": content + "\n}\n}", "base_version": toolstest.Args{"version": version}}
		p.Fails("write_symbol", write, "syntax_error")
		write["content"] = content
		if reply := p.Call("write_symbol", write); p.Read("a.go") != "package a\n\nfunc F() {\n"+body+"\n}\n" {
			t.Errorf("%q: %s%s", content, reply.Text, p.Read("a.go"))
		}
	}
}

func TestDecoratorsAreDroppedOnlyOnRequest(t *testing.T) {
	const original, bare = "@route('/')\n@login_required\ndef view():\n    return 0\n", "def view():\n    return 1"
	p := toolstest.New(t, "", func(o *tools.Options) { o.Facade = classic.Facade() })
	for _, c := range []struct {
		with toolstest.Args
		want string
	}{
		{toolstest.Args{"content": bare}, original},
		{toolstest.Args{"content": "# @route\n" + bare, "preserve_decorators": true}, original},
		{toolstest.Args{"content": bare, "preserve_decorators": false}, bare + "\n"},
		{toolstest.Args{"content": "@route('/')\n" + bare}, "@route('/')\n" + bare + "\n"},
		{toolstest.Args{"patch": toolstest.Args{"old_string": "0", "new_string": "1"}}, strings.Replace(original, "0", "1", 1)},
	} {
		for _, tool := range []string{"write_symbol", "write_symbols"} {
			p.Write("a.py", original)
			version := regexp.MustCompile(`version (\w+)`).FindStringSubmatch(p.Call("read_symbol", `{"locator": "view"}`).Text)[1]
			write := toolstest.Args{"locator": "view", "base_version": toolstest.Args{"version": version}}
			if maps.Copy(write, c.with); tool == "write_symbols" {
				write = toolstest.Args{"writes": []toolstest.Args{write}}
			}
			if reply := p.Call(tool, write); p.Read("a.py") != c.want || c.want == original && !strings.Contains(reply.Text, "drop @route and @login_required") {
				t.Errorf("%s %v: %s%s", tool, c.with, reply.Text, p.Read("a.py"))
			}
		}
	}
}

func TestArgumentsWithoutEffectAreNamed(t *testing.T) {
	reply := newShop(t).Call("edit_batch", `{"file": "notes.txt", "partial": true, "edits": [{"old_string": "beta", "new_string": ""}]}`)
	if !strings.Contains(reply.Text, "applied") || !strings.Contains(reply.Text, "note: partial has no effect") {
		t.Error(reply.Text)
	}
}

// next makes a call, and returns the call that it proposes.
func (s shop) next(t *testing.T, tool, args string) failure.Action {
	t.Helper()
	var reply struct {
		Next failure.Action `json:"next_action"`
	}
	text := s.Call(tool, `{"format": "json", `+args+`}`).Text
	if err := json.Unmarshal([]byte(text), &reply); err != nil || !slices.ContainsFunc(s.Host.Tools(), func(t *tools.Tool) bool { return t.Name == reply.Next.Tool }) {
		t.Fatalf("%s proposes no classic call: %s", tool, text)
	}
	return reply.Next
}

func TestNextActionsAreClassicCalls(t *testing.T) {
	s := newShop(t)
	s.Write("use.py", "from shop.cart import Cart\n\nhandler = Cart.checkout\n")
	for _, c := range [][3]string{
		{"symbol_search", `"query": "SHOP_KEY"`, "os.environ"},
		{"read_symbol", `"locator": "shop/cart.py#zzz"`, "checkout"},
		{"reindex", `"force": false`, "broken.py"},
		{"debug_runner", `"command": "python3 crash.py"`, "None + 1"},
		{"edit_transaction", `"action": "commit", "txn_id": "t00000000000"`, "is open"},
		{"edit_transaction", `"action": "info", "txn_id": "c00000000000"`, "no changes"},
		{"write_symbol", `"locator": "fee", "content": "x", "base_version": "latest"`, "version"},
		{"sweep_dead_code", `"scope": "shop/legacy.py"`, "modified shop/legacy.py"},
		{"rename_symbol", `"file": "shop/fees.py", "symbol": "fee", "new_name": "levy"`, "modified test_fees.py"},
	} {
		next := s.next(t, c[0], c[1])
		if reply := s.Call(next.Tool, next.Args); reply.IsError() || !strings.Contains(reply.Text, c[2]) {
			t.Errorf("%s led to %v: %s", c[0], next, reply.Text)
		}
	}
}

func TestAPreviewIsAppliedOnlyAsItWasShown(t *testing.T) {
	s := newShop(t)
	next := s.next(t, "rename_symbol", `"file": "shop/fees.py", "symbol": "fee", "new_name": "levy"`)
	s.Write("late.py", "from shop.fees import fee\n")
	s.Fails(next.Tool, next.Args, "version_conflict")
}

func TestJoinedAnswersPageWithoutLoss(t *testing.T) {
	s := newShop(t)
	args := toolstest.Args{"file": "shop/fees.py", "symbol": "fee"}
	whole, paged := s.Call("inspect", args).Text, ""
	args["budget"] = 600
	pages := 0
	for more := true; more; pages++ {
		page := s.Call("inspect", args).Text
		cursor := regexp.MustCompile(`cursor=(\w+)`).FindStringSubmatch(page)
		if paged, more = paged+page, cursor != nil; more {
			args["cursor"] = cursor[1]
		}
	}
	for line := range strings.Lines(whole) {
		if pages < 2 || !strings.Contains(paged, line) && !strings.HasPrefix(line, "== ") { // a divided item is headed otherwise
			t.Fatalf("%d pages lack %q:\n%s", pages, line, paged)
		}
	}
}

func TestProfilesHideClassicTools(t *testing.T) {
	s := newShop(t, "read", "exec")
	for _, tool := range s.Host.Tools() {
		if tool.Effect == tools.Changes {
			t.Errorf("%s is offered", tool.Name)
		}
	}
	s.Fails("edit_batch", `{"file": "notes.txt", "edits": [{"old_string": "beta", "new_string": "b"}]}`, "unavailable")
	s.Fails("git_worktree", `{"changes": [{"path": "new.txt", "new_content": "x"}]}`, "unavailable")
	s.Fails("health", `{}`, "unavailable")

	p := toolstest.New(t, "-- a.txt --\n", func(o *tools.Options) { o.Facade, o.ToolProfiles = classic.Facade(), []string{"fs"} })
	p.Fails("edit_transaction", `{"action": "info"}`, "unavailable")
	p.Fails("read_symbol", `{"locator": "artifact:0123456789abcdef"}`, "unavailable")
	p.Fails("debug_runner", `{"command": "touch b.txt"}`, "unavailable")
	if _, err := os.Stat(p.Path("b.txt")); err == nil {
		t.Error("the command ran")
	}
}

func TestALongCommandIsWaitedFor(t *testing.T) {
	p := toolstest.New(t, "", func(o *tools.Options) { o.Facade, o.JobAfter = classic.Facade(), time.Nanosecond })
	if reply := p.Call("debug_runner", `{"command": "sleep 0.1; echo finished"}`); !strings.Contains(reply.Text, "\nfinished") {
		t.Error(reply.Text)
	}
}
