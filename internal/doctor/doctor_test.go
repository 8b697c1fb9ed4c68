package doctor_test

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tenon/internal/config"
	"tenon/internal/doctor"
	"tenon/internal/journal"
	"tenon/internal/memory"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/store"
	"tenon/internal/tools"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// usedState returns the options of a root that has been edited and has a memory.
func usedState(t *testing.T) tools.Options {
	t.Setenv("HOME", t.TempDir())
	options := tools.Options{
		Workspaces:  []string{must(filepath.EvalSymlinks(t.TempDir()))},
		Dirs:        config.DirsUnder(filepath.Join(t.TempDir(), "odd #1 %41 & name")),
		ModuleCache: sandboxtest.CacheDir(),
	}
	host := must(tools.NewHost(options))
	defer host.Close()
	for tool, args := range map[string]string{
		"edit":   `{"edits": [{"op": "create", "target": "a.txt", "text": "a"}]}`,
		"memory": `{"action": "propose", "title": "Fees", "content": "They are whole."}`,
	} {
		if response := host.Call(t.Context(), tools.Request{Tool: tool, Args: []byte(args)}); strings.HasPrefix(response.Text, "error") {
			t.Fatal(response.Text)
		}
	}
	return options
}

func contentsOf(dir string) map[string]string {
	contents := map[string]string{}
	must(0, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); !strings.HasSuffix(path, "-shm") { // readers note themselves there
			contents[path] = string(content)
		}
		return err
	}))
	return contents
}

// alter leaves the database open, so that its last change is only in its log.
func alter(t *testing.T, file string, format store.DataSchema, sql string) {
	db := must(store.OpenData(t.Context(), file, format))
	t.Cleanup(func() { db.Close() })
	must(0, db.Write(t.Context(), func(tx *store.Tx) error { return tx.Exec(sql) }))
}

func TestStoredDataIsJudgedAndLeftAsItIs(t *testing.T) {
	inJournal := func(sql string) func(tools.Options) {
		return func(o tools.Options) { alter(t, journal.FileOf(o.Dirs, o.Workspaces[0]), journal.Format(), sql) }
	}
	memoryOf := func(o tools.Options) string { return filepath.Join(o.Dirs.Data, "memory.db") }
	overwrite := func(from int) func(tools.Options) {
		return func(o tools.Options) {
			content := must(os.ReadFile(memoryOf(o)))
			copy(content[from:], bytes.Repeat([]byte("x"), 4096))
			must(0, os.WriteFile(memoryOf(o), content, 0o600))
		}
	}
	for _, c := range []struct {
		harm   func(tools.Options)
		name   string
		status doctor.Status
		detail string
	}{
		{func(tools.Options) {}, "journal", doctor.OK, "in format 1"},
		{inJournal("UPDATE changes SET status = 'pending'"), "changes", doctor.Degraded, "may be half changed"},
		{inJournal("UPDATE changes SET status = 'needs_review'"), "changes", doctor.Broken, "was interrupted"},
		{inJournal("PRAGMA application_id = 7"), "journal", doctor.Broken, "not a database of this kind"},
		{func(o tools.Options) { alter(t, memoryOf(o), memory.Format(), "PRAGMA user_version = 99") }, "memory", doctor.Broken, "newer Tenon (format 99"},
		{overwrite(0), "memory", doctor.Broken, "not a database of this kind"},
		{overwrite(4096), "memory", doctor.Broken, "memory.db"},
	} {
		options := usedState(t)
		c.harm(options)
		before := contentsOf(options.Dirs.Data)
		report := must(doctor.Examine(t.Context(), options, func([]string) error { return nil }))
		found := slices.ContainsFunc(report.Checks, func(check doctor.Check) bool {
			return check.Name == c.name && check.Status == c.status && strings.Contains(check.Detail, c.detail)
		})
		if !found || (report.Status == doctor.Broken) != (c.status == doctor.Broken) {
			t.Errorf("want %s %s, %q:\n%s", c.name, c.status, c.detail, report)
		}
		if !maps.Equal(contentsOf(options.Dirs.Data), before) {
			t.Errorf("the data was changed:\n%s", report)
		}
	}
}

func TestMissingGitIsDegraded(t *testing.T) {
	options := usedState(t)
	t.Setenv("PATH", "")
	if report := must(doctor.Examine(t.Context(), options, func([]string) error { return nil })); report.Status != doctor.Degraded || !strings.Contains(report.String(), "git is not installed") {
		t.Error(report)
	}
}
