// Package toolstest calls tools on a real folder, from Go tests and from txtar scripts.
package toolstest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/config"
	"tenon/internal/journal"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/tools"
	"tenon/internal/workspace"
)

// Project is a folder of files and a host whose root it is.
type Project struct {
	// Dir is the root's real path.
	Dir  string
	Host *tools.Host

	t       testing.TB
	options tools.Options
}

// New writes the files of a txtar archive to a new folder and starts a host on
// it. adjust may change the host's options.
func New(t testing.TB, archive string, adjust ...func(*tools.Options)) *Project {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{Dir: dir, t: t}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.Write(file.Name, string(file.Data))
	}
	p.options = tools.Options{Workspaces: []string{dir}, Dirs: config.DirsUnder(t.TempDir()), ModuleCache: sandboxtest.CacheDir()}
	for _, change := range adjust {
		change(&p.options)
	}
	p.Restart()
	t.Cleanup(p.stop)
	return p
}

func (p *Project) stop() {
	if p.Host != nil {
		if err := p.Host.Close(); err != nil {
			p.t.Errorf("closing the host: %v", err)
		}
	}
}

// Restart replaces the host with a new one that has the same stored state.
func (p *Project) Restart() {
	p.t.Helper()
	p.stop()
	var err error
	if p.Host, err = tools.NewHost(p.options); err != nil {
		p.t.Fatal(err)
	}
}

// HoldWriteLock makes changes wait until the test ends, as another process's would.
func (p *Project) HoldWriteLock() {
	p.t.Helper()
	root, err := workspace.Open(p.Dir, true)
	if err != nil {
		p.t.Fatal(err)
	}
	other := journal.Open(root, p.options.Dirs, config.Default().JournalExpiry)
	writer, err := other.Lock(p.t.Context())
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		writer.Unlock()
		other.Release()
	})
}

// Path returns the absolute path of a file in the project.
func (p *Project) Path(file string) string { return filepath.Join(p.Dir, filepath.FromSlash(file)) }

// Write sets a file's content, as an editor outside Tenon would.
func (p *Project) Write(file, content string) {
	p.t.Helper()
	if err := os.MkdirAll(filepath.Dir(p.Path(file)), 0o777); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(p.Path(file), []byte(content), 0o666); err != nil {
		p.t.Fatal(err)
	}
}

// Read returns a file's content.
func (p *Project) Read(file string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(file))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(content)
}

// Args are a call's arguments.
type Args = map[string]any

// Call calls a tool. args is JSON text, or a value to encode, such as [Args].
// An internal error fails the test.
func (p *Project) Call(tool string, args any) tools.Response {
	p.t.Helper()
	response := p.Host.Call(p.t.Context(), tools.Request{Tool: tool, Args: p.encode(args)})
	if response.IsError() && (strings.HasPrefix(response.Text, "error internal:") || strings.HasPrefix(response.Text, `{"error":{"code":"internal"`)) {
		p.t.Errorf("%s: %s", tool, response.Text)
	}
	return response
}

func (p *Project) encode(args any) []byte {
	p.t.Helper()
	if text, ok := args.(string); ok {
		return []byte(text)
	}
	data, err := json.Marshal(args)
	if err != nil {
		p.t.Fatal(err)
	}
	return data
}

func (p *Project) callForJSON(tool string, args any) tools.Response {
	p.t.Helper()
	withFormat := Args{"format": "json"}
	if args != nil {
		if err := json.Unmarshal(p.encode(args), &withFormat); err != nil {
			p.t.Fatalf("arguments of %s: %v", tool, err)
		}
	}
	return p.Call(tool, withFormat)
}

// JSON makes a call that must succeed, in the JSON format, and decodes the reply into result.
func (p *Project) JSON(tool string, args, result any) {
	p.t.Helper()
	response := p.callForJSON(tool, args)
	if response.IsError() {
		p.t.Fatalf("%s %s: %s", tool, p.encode(args), response.Text)
	}
	if err := json.Unmarshal([]byte(response.Text), result); err != nil {
		p.t.Fatalf("%s: %v in %s", tool, err, response.Text)
	}
}

// Fails makes a call that must fail with code, and returns the reply's JSON.
func (p *Project) Fails(tool string, args any, code string) string {
	p.t.Helper()
	response := p.callForJSON(tool, args)
	var reply struct{ Error struct{ Code string } }
	if err := json.Unmarshal([]byte(response.Text), &reply); err != nil || !response.IsError() || reply.Error.Code != code {
		p.t.Fatalf("%s %s: want the error %s, got %s", tool, p.encode(args), code, response.Text)
	}
	return response.Text
}
