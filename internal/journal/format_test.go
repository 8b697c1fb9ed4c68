//go:build unix

package journal_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/journal"
)

var storeFixture = flag.String("store-fixture", "", "write a journal of the current format to this file")

const century = 100 * 365 * 24 * time.Hour

func (s *site) databasePath() string {
	return filepath.Join(s.dirs.RootData(s.root.Path()), "journal.db")
}

// storedHistory makes the history that every file in testdata holds, and leaves
// the root as it was when that file was stored.
func storedHistory(t *testing.T) *site {
	s := newSite(t, map[string]string{"a": "0", "b": "0", "c": "0", "old/x": "gr\xFCn"})
	must(t, os.Chmod(s.root.Abs("old/x"), 0o750))
	must(t, os.Symlink("x", s.root.Abs("old/link")))
	request := journal.Request{ID: "request", Digest: "digest", Reply: []byte(`{"files":[{"file":"old/x"}]}`)}
	_, err := s.commit(journal.Entry{Summary: "delete", Task: "task", Request: request}, states{"old": {}, "old/x": {}, "old/link": {}})
	must(t, err)
	id, err := s.commit(journal.Entry{Summary: "undone"}, states{"u": file("u")})
	must(t, err)
	must(t, s.undo(id))
	_, err = s.commit(journal.Entry{Summary: "grouped", Transaction: s.begin()}, states{"t": file("t")})
	must(t, err)
	s.strand(journal.Entry{Summary: "stranded"})
	s.Release()
	return s
}

// A release that changes the format adds a file with -store-fixture. No file
// that is there ever changes.
func TestJournalsOfEveryReleaseOpen(t *testing.T) {
	if *storeFixture != "" {
		stored, err := os.ReadFile(storedHistory(t).databasePath())
		must(t, err)
		must(t, os.WriteFile(*storeFixture, stored, 0o644))
	}
	fixtures, _ := filepath.Glob("testdata/journal-v*.db")
	if len(fixtures) == 0 {
		t.Fatal("no stored journals")
	}
	for _, fixture := range fixtures {
		s := storedHistory(t)
		stored, err := os.ReadFile(fixture)
		must(t, err)
		must(t, os.RemoveAll(s.dirs.Data))
		must(t, os.MkdirAll(filepath.Dir(s.databasePath()), 0o700))
		must(t, os.WriteFile(s.databasePath(), stored, 0o600))
		s.restart(century)

		if warnings, err := s.Settle(t.Context()); err != nil || warnings != nil {
			t.Fatalf("%s: settling gave %v, %v", fixture, warnings, err)
		}
		s.wantFile("a", "0")
		changes, err := s.List(t.Context(), journal.Filter{})
		must(t, err)
		var got []string
		for _, c := range changes {
			got = append(got, strings.Fields(c.Summary)[0]+" "+string(c.Status)+" "+c.Task)
		}
		if want := []string{"stranded abandoned ", "grouped applied ", "undo applied ", "undone undone ", "delete applied task"}; !slices.Equal(got, want) {
			t.Fatalf("%s lists %q", fixture, got)
		}
		must(t, s.locked(func(w *journal.Writer) error {
			change, request, err := w.Answered(t.Context(), "request")
			if change == nil || change.ID != changes[4].ID || request.Digest != "digest" || !strings.Contains(string(request.Reply), "old/x") {
				t.Errorf("%s: the request is answered by %v, %v", fixture, change, request)
			}
			return err
		}))
		must(t, s.undo(changes[1].Transaction))
		must(t, s.redo(changes[3].ID))
		must(t, s.undo(changes[4].ID))
		if got := s.tree(); got["t"] != "" || !strings.HasSuffix(got["u"], " u") || got["old/x"] != "-rwxr-x--- gr\xFCn" || !strings.HasSuffix(got["old/link"], " x") {
			t.Errorf("%s leaves %q", fixture, got)
		}
	}
}
