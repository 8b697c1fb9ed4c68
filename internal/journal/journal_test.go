//go:build unix

package journal_test

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/workspace"
)

// mixedSite returns a root, and a change to it with every kind of step.
func mixedSite(t *testing.T) (*site, states) {
	s := newSite(t, map[string]string{"ship.sh": "old", "gone/deep/a": "a", "moved": "cargo", "becomes-dir": "f", "becomes-file/x": "x"})
	must(t, os.Chmod(s.root.Abs("ship.sh"), 0o750))
	must(t, os.Chmod(s.root.Abs("gone/deep"), 0o710))
	must(t, os.Symlink("../ship.sh", s.root.Abs("gone/link")))
	return s, states{
		"ship.sh": file("new"), "new/dir/b": file("b"), "empty": file(""),
		"gone": {}, "gone/deep": {}, "gone/deep/a": {}, "gone/link": {},
		"moved": {}, "arrived": {Kind: journal.File, Mode: 0o644, Content: []byte("cargo")},
		"becomes-dir": {Kind: journal.Folder, Mode: 0o755}, "becomes-dir/y": file("y"),
		"becomes-file": file("f"), "becomes-file/x": {},
	}
}

func TestCommitUndoRedo(t *testing.T) {
	s, change := mixedSite(t)
	before := s.tree()
	source, err := os.Stat(s.root.Abs("moved"))
	must(t, err)
	id := s.change(change)
	after := s.tree()
	if after["ship.sh"] != "-rwxr-x--- new" || len(after) != 9 {
		t.Fatalf("after the change: %q", after)
	}
	if arrived, err := os.Stat(s.root.Abs("arrived")); err != nil || !os.SameFile(source, arrived) {
		t.Errorf("a moved file is no longer the same file (%v)", err)
	}
	s.restart(time.Hour)
	must(t, s.undo(""))
	s.wantTree(before, "after undo")
	s.wantStatus(id, journal.Undone)
	wantCode(t, s.undo(id), failure.InvalidInput)
	wantCode(t, s.undo(""), failure.NotFound)
	must(t, s.redo(""))
	s.wantTree(after, "after redo")
}

func TestUndoAndRedoWalkTheHistoryInOrder(t *testing.T) {
	s := newSite(t, map[string]string{"a": "0"})
	for _, content := range []string{"1", "2", "3"} {
		s.change(states{"a": file(content)})
	}
	for _, want := range []string{"2", "1", "0"} {
		must(t, s.undo(""))
		s.wantFile("a", want)
	}
	for _, want := range []string{"1", "2", "3"} {
		must(t, s.redo(""))
		s.wantFile("a", want)
	}
}

func TestUndoKeepsLaterWork(t *testing.T) {
	s := newSite(t, map[string]string{"a": "0", "b": "0"})
	first := s.change(states{"a": file("1"), "b": file("1"), "dir/new": file("1")})
	second := s.change(states{"b": file("2")})
	err := s.undo(first)
	wantCode(t, err, failure.VersionConflict)
	if failure.From(err).Details["later_change"] != second {
		t.Errorf("the refusal does not name %s: %v", second, err)
	}
	s.wantFile("a", "1")

	must(t, s.undo(second))
	s.put("dir/theirs", "kept")
	must(t, os.Chmod(s.root.Abs("a"), 0o700))
	must(t, s.undo(first))
	s.wantFile("dir/theirs", "kept")
	if got := s.tree(); got["a"] != "-rwx------ 0" || got["dir/new"] != "" {
		t.Errorf("after undo: %q", got)
	}
}

func TestUndoDoesNotFollowANewLink(t *testing.T) {
	s := newSite(t, map[string]string{"dir/a": "0", ".git/keep": ""})
	id := s.change(states{"dir/a": {}})
	must(t, os.Remove(s.root.Abs("dir")))
	must(t, os.Symlink(".git", s.root.Abs("dir")))
	before := s.tree()
	wantCode(t, s.undo(id), failure.AlreadyExists)
	s.wantTree(before, "after the refusal")
}

func TestTransactionRollsBackAsOne(t *testing.T) {
	s := newSite(t, map[string]string{"a": "0", "b": "0"})
	before := s.tree()
	entry := journal.Entry{Transaction: s.begin()}
	for _, change := range []states{{"a": file("1"), "c/d": file("1")}, {"a": file("2"), "b": {}}, {"b/e": file("3")}} {
		_, err := s.commit(entry, change)
		must(t, err)
	}
	after := s.tree()
	s.put("c/d", "theirs")
	wantCode(t, s.undo(entry.Transaction), failure.VersionConflict)
	s.put("c/d", "1")
	s.wantTree(after, "after the refusal")

	s.restart(time.Hour)
	must(t, s.undo(entry.Transaction))
	s.wantTree(before, "after rollback")
	_, err := s.commit(entry, states{"a": file("late")})
	wantCode(t, err, failure.InvalidInput)
	must(t, s.redo(entry.Transaction))
	s.wantTree(after, "after redo")
}

// failAt makes the nth step of the write path fail, and, if lasting, all after it.
func failAt(n int, lasting bool, cause error) (stop func() (reached bool)) {
	var count atomic.Int64
	end := journal.Intercept(func(string, string) error {
		if at := int(count.Add(1)); at == n || lasting && at > n {
			return cause
		}
		return nil
	})
	return func() bool { end(); return int(count.Load()) >= n }
}

func TestAFaultAtAnyStepLosesNothing(t *testing.T) {
	whole, change := mixedSite(t)
	before := whole.tree()
	whole.change(change)
	for _, lasting := range []bool{false, true} {
		s, _ := mixedSite(t)
		for n := 1; ; n++ {
			stop := failAt(n, lasting, syscall.ENOSPC)
			id, err := s.commit(journal.Entry{}, change)
			if !stop() {
				break
			}
			if err != nil && !lasting {
				wantCode(t, err, failure.IO)
				s.wantTree(before, "straight after "+err.Error())
			}
			if warnings, err := s.Settle(t.Context()); err != nil || warnings != nil {
				t.Fatalf("step %d: settling gave %v, %v", n, warnings, err)
			}
			if failure.Is(err, failure.NeedsReview) {
				id = failure.From(err).Details["change"].(string)
			}
			if outcome, _ := s.Get(t.Context(), id); err == nil || outcome.Status == journal.Applied {
				s.wantTree(whole.tree(), "after a late fault")
				must(t, s.undo(id))
			}
			s.wantTree(before, "once settled")
		}
	}
}

func TestReadOnlyFileAndRoot(t *testing.T) {
	s := newSite(t, map[string]string{"a": "0", "b": "0"})
	must(t, os.Chmod(s.root.Abs("b"), 0o444))
	before := s.tree()
	_, err := s.commit(journal.Entry{}, states{"a": file("1"), "b": file("1")})
	wantCode(t, err, failure.ReadOnly)
	s.root, err = workspace.Open(s.root.Path(), false)
	must(t, err)
	s.restart(time.Hour)
	_, err = s.commit(journal.Entry{}, states{"a": file("1")})
	wantCode(t, err, failure.ReadOnly)
	s.wantTree(before, "after the refusals")
}

func TestCancellation(t *testing.T) {
	for point, want := range map[string]string{"record": "0", "stage": "1", "rename": "1"} {
		s := newSite(t, map[string]string{"a": "0", "b": "0"})
		ctx, cancel := context.WithCancel(t.Context())
		stop := journal.Intercept(func(at, _ string) error {
			if at == point {
				cancel()
			}
			return nil
		})
		err := s.locked(func(w *journal.Writer) error {
			old, _ := w.Inspect("a")
			_, err := w.Commit(ctx, journal.Entry{}, []journal.Step{{Path: "a", Old: old, New: file("1")}, {Path: "b", Old: old, New: file("1")}})
			return err
		})
		stop()
		cancel()
		if (err == nil) != (want == "1") {
			t.Errorf("cancelled at %s: %v", point, err)
		}
		s.wantFile("a", want)
		s.wantFile("b", want)
	}
}

func TestAnotherProgramWritesDuringTheChange(t *testing.T) {
	s := newSite(t, map[string]string{"a": "0", "b": "0"})
	defer journal.Intercept(func(point, path string) error {
		if point == "rename" && path == "b" {
			s.put("b", "theirs")
		}
		return nil
	})()
	_, err := s.commit(journal.Entry{}, states{"a": file("1"), "b": file("1")})
	wantCode(t, err, failure.VersionConflict)
	s.wantTree(tree{"a": "-rw-r--r-- 0", "b": "-rw-r--r-- theirs"}, "after the conflict")
}

// strand leaves a change of a, b and c pending, with a and b replaced.
func (s *site) strand(entry journal.Entry) string {
	var dead atomic.Bool
	stop := journal.Intercept(func(point, path string) error {
		if dead.Load() || point == "rename" && path == "c" {
			dead.Store(true)
			return syscall.EIO
		}
		return nil
	})
	defer stop()
	_, err := s.commit(entry, states{"a": file("1"), "b": file("1"), "c": file("1")})
	wantCode(s.t, err, failure.NeedsReview)
	return failure.From(err).Details["change"].(string)
}

func TestReview(t *testing.T) {
	for keep, want := range map[journal.Side][2]string{journal.Current: {"0", "theirs"}, journal.Before: {"0", "0"}, journal.After: {"1", "1"}} {
		s := newSite(t, map[string]string{"a": "0", "b": "0", "c": "0"})
		id := s.strand(journal.Entry{})
		s.put("b", "theirs")
		s.restart(time.Nanosecond)
		for range 2 {
			if warnings, err := s.Settle(t.Context()); err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], id) {
				t.Fatalf("settling gave %v, %v", warnings, err)
			}
		}
		s.wantFile("a", "0")
		s.wantFile("b", "theirs")
		wantCode(t, s.undo(id), failure.NeedsReview)

		s.restart(time.Hour)
		outcome := s.resolve(id, keep)
		s.wantFile("a", want[0])
		s.wantFile("b", want[1])
		if warnings, err := s.Settle(t.Context()); err != nil || warnings != nil {
			t.Errorf("after keeping %s: %v, %v", keep, warnings, err)
		}
		if keep != journal.Current {
			must(t, s.undo(outcome.Change))
			s.wantFile("b", "theirs")
		}
	}
}

func TestExpiry(t *testing.T) {
	s := newSite(t, nil)
	old := s.change(states{"a": file("1")})
	entry := journal.Entry{Transaction: s.begin()}
	held, err := s.commit(entry, states{"b": file("1")})
	must(t, err)
	s.restart(time.Nanosecond)
	wantCode(t, s.undo(old), failure.NotFound)
	s.wantStatus(held, journal.Applied)
	must(t, s.undo(entry.Transaction))
	if count, err := s.Expire(t.Context()); count != 2 || err != nil {
		t.Errorf("%d changes expired (%v), want the transaction's and its undo", count, err)
	}
}

func TestDamagedJournalStopsOnlyWrites(t *testing.T) {
	s := newSite(t, nil)
	s.change(states{"a": file("1")})
	s.Release()
	garbage := strings.Repeat("garbage ", 1000)
	must(t, os.WriteFile(s.databasePath(), []byte(garbage), 0o600))
	s.restart(time.Hour)
	if warnings, err := s.Settle(t.Context()); err != nil || len(warnings) != 1 {
		t.Errorf("settling gave %v, %v", warnings, err)
	}
	_, err := s.commit(journal.Entry{}, states{"a": file("2")})
	wantCode(t, err, failure.Unavailable)
	s.wantFile("a", "1")
	if kept, _ := os.ReadFile(s.databasePath()); string(kept) != garbage {
		t.Error("the damaged file was not left as it was")
	}
}

func TestLargeFileComesBack(t *testing.T) {
	content := strings.Repeat("0123456789", 250_000)
	s := newSite(t, map[string]string{"big": content})
	must(t, s.undo(s.change(states{"big": {}})))
	s.wantFile("big", content)
}

func TestWritersExcludeEachOther(t *testing.T) {
	s := newSite(t, map[string]string{"sub/a": "", "other/a": ""})
	open := func(dir string, sameState bool) *journal.Journal {
		root, err := workspace.Open(s.root.Abs(dir), true)
		must(t, err)
		if sameState {
			return journal.Open(root, s.dirs, time.Hour)
		}
		return journal.Open(root, newSite(t, nil).dirs, time.Hour)
	}
	w, err := open("sub", true).Lock(t.Context())
	must(t, err)
	defer w.Unlock()
	for name, rival := range map[string]*journal.Journal{"the same root": open("sub", true), "a root above": s.Journal, "another state folder": open("sub", false)} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		if _, err := rival.Lock(ctx); !failure.Is(err, failure.Timeout) {
			t.Errorf("%s: got %v, want to be kept waiting", name, err)
		}
		cancel()
	}
	beside, err := open("other", true).Lock(t.Context())
	must(t, err)
	beside.Unlock()
}

func BenchmarkSyncedChange(b *testing.B) {
	s := newSite(b, map[string]string{"src/a.go": ""})
	content := strings.Repeat("some source text\n", 200)
	for i := 0; b.Loop(); i++ {
		s.change(states{"src/a.go": file(content + time.Duration(i).String())})
	}
}

func BenchmarkSettleWithNothingToDo(b *testing.B) {
	s := newSite(b, nil)
	s.change(states{"a": file("1")})
	for b.Loop() {
		_, _ = s.Settle(b.Context())
	}
}
