//go:build unix

package journal_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/workspace"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t testing.TB, err error, code failure.Code) {
	t.Helper()
	if !failure.Is(err, code) {
		t.Fatalf("got %v, want %s", err, code)
	}
}

// tree maps each path below a folder to its mode and content.
type tree map[string]string

func readTree(t testing.TB, dir string) tree {
	t.Helper()
	found := tree{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content string
		if entry.Type() == fs.ModeSymlink {
			content, err = os.Readlink(path)
		} else if !entry.IsDir() {
			var raw []byte
			raw, err = os.ReadFile(path)
			content = string(raw)
		}
		found[path[len(dir)+1:]] = fmt.Sprintf("%v %s", info.Mode(), content)
		return err
	}))
	return found
}

// site is a root with a journal.
type site struct {
	*journal.Journal
	t    testing.TB
	root *workspace.Root
	dirs config.Dirs
}

func newSite(t testing.TB, files map[string]string) *site {
	t.Helper()
	root, err := workspace.Open(t.TempDir(), true)
	must(t, err)
	s := &site{t: t, root: root, dirs: config.DirsUnder(t.TempDir())}
	for name, content := range files {
		s.put(name, content)
	}
	s.restart(time.Hour)
	return s
}

func (s *site) restart(expiry time.Duration) {
	s.Journal = journal.Open(s.root, s.dirs, expiry)
	s.t.Cleanup(s.Release)
}

// put writes a file as another program would.
func (s *site) put(name, content string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(s.root.Abs(name)), 0o755))
	must(s.t, os.WriteFile(s.root.Abs(name), []byte(content), 0o644))
}

func (s *site) tree() tree { return readTree(s.t, s.root.Path()) }

func (s *site) wantTree(want tree, when string) {
	s.t.Helper()
	if got := s.tree(); !maps.Equal(got, want) {
		s.t.Fatalf("%s:\n got %q\nwant %q", when, got, want)
	}
}

func (s *site) wantFile(name, want string) {
	s.t.Helper()
	if got, err := os.ReadFile(s.root.Abs(name)); err != nil || string(got) != want {
		s.t.Fatalf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (s *site) wantStatus(id string, want journal.Status) {
	s.t.Helper()
	if change, err := s.Get(s.t.Context(), id); err != nil || change.Status != want {
		s.t.Fatalf("change %s is %q (%v), want %s", id, change.Status, err, want)
	}
}

func (s *site) locked(do func(*journal.Writer) error) error {
	w, err := s.Lock(s.t.Context())
	if err != nil {
		return err
	}
	defer w.Unlock()
	return do(w)
}

type states map[string]journal.State

func file(content string) journal.State {
	return journal.State{Kind: journal.File, Mode: journal.DefaultMode, Content: []byte(content)}
}

// commit takes paths to new states. A replaced file keeps its mode.
func (s *site) commit(entry journal.Entry, wanted states) (id string, err error) {
	err = s.locked(func(w *journal.Writer) error {
		var steps []journal.Step
		for path, state := range wanted {
			old, err := w.Inspect(path)
			if err != nil {
				return err
			}
			if old.Kind == state.Kind {
				state.Mode = old.Mode
			}
			steps = append(steps, journal.Step{Path: path, Old: old, New: state})
		}
		id, err = w.Commit(s.t.Context(), entry, steps)
		return err
	})
	return id, err
}

func (s *site) change(wanted states) string {
	s.t.Helper()
	id, err := s.commit(journal.Entry{}, wanted)
	must(s.t, err)
	return id
}

func (s *site) undo(id string) error {
	return s.locked(func(w *journal.Writer) error { _, err := w.Undo(s.t.Context(), id); return err })
}

func (s *site) redo(id string) error {
	return s.locked(func(w *journal.Writer) error { _, err := w.Redo(s.t.Context(), id); return err })
}

func (s *site) begin() (id string) {
	must(s.t, s.locked(func(w *journal.Writer) (err error) { id, err = w.Begin(s.t.Context()); return err }))
	return id
}

func (s *site) resolve(id string, keep journal.Side) (outcome journal.Outcome) {
	must(s.t, s.locked(func(w *journal.Writer) (err error) { outcome, err = w.Resolve(s.t.Context(), id, keep); return err }))
	return outcome
}
