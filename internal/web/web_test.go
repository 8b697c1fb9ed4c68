package web

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tenon/internal/loopback"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

type args = toolstest.Args

// fakeKey is put together here so that no scanner takes it for a leak.
const fakeKey = "ghp_" + "0123456789abcdefghijklmnopqrstuvwxyz"

const smallProject = "-- a.go --\npackage a\n\nconst Key = \"" + fakeKey + "\"\n-- .env --\nPASSWORD=never-shown\n"

// served is a project whose page is being served.
type served struct {
	*toolstest.Project
	site *Site
	t    *testing.T
}

func serve(t *testing.T, archive string, adjust ...func(*tools.Options)) served {
	t.Helper()
	project := toolstest.New(t, archive, adjust...)
	listener, err := loopback.Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	site := New(project.Host, listener)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- site.Serve(ctx, slog.New(slog.DiscardHandler)) }()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return served{project, site, t}
}

// request gets a path or, given a body, posts to it.
func (s served) request(path, token, body string) (*http.Response, string) {
	s.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, s.site.listener.URL()+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return response, string(text)
}

// ask calls a tool as the page does, and returns the error's code, if any, and the reply.
func (s served) ask(root, tool string, arguments args) (code, reply string) {
	s.t.Helper()
	body, err := json.Marshal(question{root, tool, arguments})
	if err != nil {
		s.t.Fatal(err)
	}
	_, reply = s.request("/api/call", s.site.token, string(body))
	var decoded struct{ Error struct{ Code string } }
	if err := json.Unmarshal([]byte(reply), &decoded); err != nil {
		s.t.Fatalf("%v in %s", err, reply)
	}
	return decoded.Error.Code, reply
}

func TestOnlyThePagesOwnFilesAreGivenWithoutTheToken(t *testing.T) {
	s := serve(t, smallProject)
	for _, c := range []struct {
		path, token, body string
		want              int
	}{
		{"/", "", "", 200},
		{"/third_party/dagre.LICENSE", "", "", 200},
		{"/views/", "", "", 404},
		{"/a.go", "", "", 404},
		{"/%2e%2e/web.go", "", "", 404},
		{"/api/site", "", "", 401},
		{"/api/site?token=" + s.site.token, "", "", 401},
		{"/api/site", s.site.token, "", 200},
		{"/api/call", "wrong", `{"tool": "read"}`, 401},
		{"/api/call", s.site.token, `{"tool": "read"`, 400},
		{"/api/call", s.site.token, strings.Repeat(" ", maxRequestBytes+1), 413},
	} {
		if response, text := s.request(c.path, c.token, c.body); response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d: %.100s", c.path, response.StatusCode, c.want, text)
		}
	}
}

func TestEveryFileComesWithItsTypeAndTheStrictPolicy(t *testing.T) {
	s, scripts := serve(t, smallProject), 0
	err := fs.WalkDir(page, "page", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		response, _ := s.request(strings.TrimPrefix(name, "page"), "", "")
		policy := response.Header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || regexp.MustCompile(`unsafe|\*|:`).MatchString(policy) || response.Header.Get("Referrer-Policy") != "no-referrer" {
			t.Errorf("%s has the headers %v", name, response.Header)
		}
		if strings.HasSuffix(name, ".js") {
			if scripts++; !strings.HasPrefix(response.Header.Get("Content-Type"), "text/javascript") {
				t.Errorf("%s has the type %s", name, response.Header.Get("Content-Type"))
			}
		}
		return nil
	})
	if err != nil || scripts == 0 {
		t.Fatalf("%d scripts: %v", scripts, err)
	}
}

func TestWhatWouldWriteOrRunIsRefused(t *testing.T) {
	s := serve(t, smallProject)
	s.JSON("edit", args{"edits": []args{{"op": "create", "target": "b.txt", "text": "kept"}}}, new(any))
	for _, c := range []question{
		{Tool: "edit", Args: args{"edits": []args{{"op": "patch", "target": "b.txt", "old": "kept", "text": "lost"}}}},
		{Tool: "run", Args: args{"program": "go"}},
		{Tool: "check"},
		{Tool: "history"},
		{Tool: "history", Args: args{"action": "undo"}},
		{Tool: "history", Args: args{"action": "list", "Action": "undo"}},
		{Tool: "history", Args: args{"action": []string{"list", "undo"}}},
		{Tool: "task", Args: args{"goal": "an open that is only implied"}},
		{Tool: "task", Args: args{"action": "cleanup"}},
		{Tool: "read", Args: args{"view": "source", "targets": "a.go", "task": "records the read"}},
		{Tool: "read", Args: args{"view": "source", "targets": "a.go", "workspace_dir": t.TempDir()}},
		{Tool: "memory", Args: args{"action": "propose", "title": "t", "content": "c"}},
		{Tool: "memory", Args: args{"action": "review", "id": "m1", "decision": "approve"}},
		{Tool: "admin", Args: args{"action": "reindex"}},
		{Tool: "graph", Args: args{"relation": "sql", "target": "SELECT 1"}},
	} {
		if code, reply := s.ask(s.Dir, c.Tool, c.Args); code != "read_only" {
			t.Errorf("%s %v: %s", c.Tool, c.Args, reply)
		}
	}
	// A repeated key must not mean one thing to the check and another to the tool.
	root, _ := json.Marshal(s.Dir)
	_, reply := s.request("/api/call", s.site.token, `{"root": `+string(root)+`, "tool": "history", "args": {"action": "undo", "action": "list"}}`)
	if !strings.Contains(reply, `"status":"applied"`) || s.Read("b.txt") != "kept" {
		t.Errorf("the change did not stay: %s", reply)
	}
}

func TestPermitsNameOnlyWhatTheToolsDefine(t *testing.T) {
	defined := map[string][]string{}
	for _, tool := range tools.Catalogue() {
		for _, arg := range tool.Args {
			defined[tool.Name+" "+arg.Name] = arg.Enum
		}
	}
	for _, p := range permits {
		for _, name := range p.arguments {
			if _, ok := defined[p.tool+" "+name]; !ok {
				t.Errorf("%s has no argument %s", p.tool, name)
			}
		}
		for _, action := range p.actions {
			if !slices.Contains(defined[p.tool+" "+p.selector], action) {
				t.Errorf("%s has no %s %s", p.tool, p.selector, action)
			}
		}
	}
}

func TestProfilesMasksAndBlockedPathsHold(t *testing.T) {
	s := serve(t, smallProject, func(o *tools.Options) { o.Profiles = []string{"read", "exec"} })
	if _, about := s.request("/api/site", s.site.token, ""); !strings.Contains(about, `"tools":["overview","find","read","graph"]`) {
		t.Errorf("the site is described as %s", about)
	}
	if code, reply := s.ask(s.Dir, "history", args{"action": "list"}); code != "unavailable" {
		t.Errorf("a hidden tool answers %s", reply)
	}
	for target, want := range map[string]string{"a.go": "«masked:", ".env": "path_blocked", "../a.go": "outside_root"} {
		_, reply := s.ask(s.Dir, "read", args{"view": "source", "targets": target})
		if !strings.Contains(reply, want) || strings.Contains(reply, fakeKey) || strings.Contains(reply, "never-shown") {
			t.Errorf("%s reads as %s", target, reply)
		}
	}
}

func TestThePageCannotGiveARootToAServerThatHasNone(t *testing.T) {
	s := serve(t, smallProject, func(o *tools.Options) { o.Workspaces = nil })
	question := args{"view": "outline", "targets": "a.go"}
	for _, root := range []string{s.Dir, ""} {
		if code, reply := s.ask(root, "read", question); code != "outside_root" {
			t.Errorf("root %q: %s", root, reply)
		}
	}
	s.JSON("read", args{"targets": "a.go", "workspace": s.Dir}, new(any))
	if _, reply := s.ask(s.Dir, "read", question); !strings.Contains(reply, "a.go#Key") {
		t.Errorf("once an agent has named the root: %s", reply)
	}
}
