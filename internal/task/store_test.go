package task

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"tenon/internal/audit"
	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/workspace"
)

var storeFixture = flag.String("store-fixture", "", "write a task database of the current format to this file")

var (
	epoch  = time.UnixMilli(1_800_000_000_000)
	before = Files{"a.go": "1", "gr\xFCn.bin": "3@4"}
	after  = Files{"a.go": "2", "gr\xFCn.bin": "3@4"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t *testing.T, path, owner string) *Store {
	s, err := OpenStore(t.Context(), Settings{Database: path, Owner: owner, Expiry: time.Hour})
	must(t, err)
	s.now = func() time.Time { return epoch }
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func newJournal(t *testing.T) *journal.Journal {
	root, err := workspace.Open(t.TempDir(), true)
	must(t, err)
	j := journal.Open(root, config.DirsUnder(t.TempDir()), time.Hour)
	t.Cleanup(j.Release)
	return j
}

func TestForeignExpiredAndUnknownTasksLookTheSame(t *testing.T) {
	path, j := filepath.Join(t.TempDir(), "shared.db"), newJournal(t)
	mine, theirs, later := openAt(t, path, "me"), openAt(t, path, "you"), openAt(t, path, "me")
	later.now = func() time.Time { return epoch.Add(time.Hour) }
	id, err := mine.Create(t.Context(), Plan{Goal: "g", Route: Change}, Profile{}, before, "")
	must(t, err)
	_, unknown := mine.Get(t.Context(), "k0", j)
	for _, s := range []*Store{theirs, later} {
		_, got := s.Get(t.Context(), id, j)
		_, began := s.Begin(t.Context(), id, "", []string{"test"}, Scope{}, before)
		for _, err := range []error{got, began, s.Delete(t.Context(), id), s.SetCancelled(t.Context(), id, true), s.Accept(t.Context(), id, "f", "r"), s.Revise(t.Context(), id, 1, Plan{})} {
			if !failure.Is(err, failure.NotFound) || !reflect.DeepEqual(err, unknown) {
				t.Errorf("got %v, want %v", err, unknown)
			}
		}
		if ids, err := s.IDs(t.Context()); err != nil || ids != nil {
			t.Errorf("listed %v, %v", ids, err)
		}
	}
	theirs.now = later.now
	for i, s := range []*Store{mine, theirs, later} {
		if count, err := s.CleanUp(t.Context()); err != nil || count != i/2 {
			t.Errorf("store %d cleaned up %d, %v", i, count, err)
		}
	}
}

func TestSettings(t *testing.T) {
	dirs := config.DirsUnder("state")
	local, err := SettingsFor("/a", dirs)
	other, _ := SettingsFor("/b", dirs)
	if err != nil || local.Expiry != 168*time.Hour || local.Owner == other.Owner {
		t.Errorf("%+v, %v", local, err)
	}
	t.Setenv("TENON_TASK_DB", "shared.db")
	if _, err := SettingsFor("/a", dirs); err == nil {
		t.Error("a shared database needs a token")
	}
	t.Setenv("TENON_PRINCIPAL_TOKEN", "token")
	if shared, err := SettingsFor("/a", dirs); err != nil || shared.Owner == local.Owner || shared.Database != "shared.db" {
		t.Errorf("%+v, %v", shared, err)
	}
	t.Setenv("TENON_TASK_HOURS", "NaN")
	if _, err := SettingsFor("/a", dirs); err == nil {
		t.Error("NaN hours were taken")
	}
}

func TestARunIsInFlightUntilItsLockIsGone(t *testing.T) {
	path, j := filepath.Join(t.TempDir(), "tasks.db"), newJournal(t)
	s, other := openAt(t, path, "me"), openAt(t, path, "me")
	id, err := s.Create(t.Context(), Plan{Goal: "g", Route: Change}, Profile{}, before, "")
	must(t, err)
	run, err := s.Begin(t.Context(), id, "job", []string{"test"}, Scope{Targets: []string{"a.go::TestA"}}, after)
	must(t, err)
	for _, want := range []string{"in_flight run", "indeterminate check"} {
		stored, err := other.Get(t.Context(), id, j)
		must(t, err)
		if a := Assess(stored, after); string(a.Progress)+" "+a.Next.Tool != want {
			t.Errorf("got %+v, want %s", a, want)
		}
		run.Close()
	}
}

func TestProfiles(t *testing.T) {
	s := Settings{ProfileDir: t.TempDir()}
	for name, content := range map[string]string{
		"mine":   "\uFEFF---\r\nchecks: [todos]\r\nthreshold: low\r\n---\r\n# Mine\r\n```sh\r\n# no heading\r\n```\r\n## One\r\n",
		"plain":  "Just words.",
		"design": "---\nchecks: nonsense\n---\n",
	} {
		must(t, os.WriteFile(filepath.Join(s.ProfileDir, name+".md"), []byte(content), 0o600))
	}
	mine, err := s.Profile("mine")
	if err != nil || mine.Title != "Mine" || !reflect.DeepEqual(mine.Headings, []string{"One"}) || mine.Threshold != audit.Low || mine.Checks[len(audit.DefaultChecks)] != audit.Todos {
		t.Errorf("%+v, %v", mine, err)
	}
	if _, err := s.Profile("design"); err == nil || !strings.Contains(err.Error(), "nonsense") {
		t.Errorf("a faulty profile must not fall back to the shipped one: %v", err)
	}
	if profiles, faults := s.Profiles(); len(profiles) != 5 || len(faults) != 1 {
		t.Errorf("%v, %v", profiles, faults)
	}
}

var (
	storedPlan    = Plan{Goal: "修正 Add", Route: Change, Steps: []string{"one", "two"}, Places: []Place{{"a.go#Add", "low", 2, 1}}}
	storedProfile = Profile{"general", "General", []string{"Why"}, []audit.Check{"security"}, audit.Medium, "# General"}
	storedScope   = Scope{Targets: []string{"a.go"}, Timeout: 5, InheritEnv: true, Env: []string{"NAME"}}
	storedFinding = Problem{"a.go", 3, "eval", "rule", "high", "f1"}
	storedFailure = Outcome{Commands: []string{"go test"}, Note: "note", Problems: []Problem{{File: "a.go", Line: 2, Message: "wrong"}}}
)

// writeFixture stores one of everything.
func writeFixture(t *testing.T, to string) {
	path, j, ctx := filepath.Join(t.TempDir(), "tasks.db"), newJournal(t), t.Context()
	s := openAt(t, path, ownerOf("root-key", "token"))
	cancelled, err := s.Create(ctx, Plan{Goal: "dropped", Route: Review}, storedProfile, before, "")
	must(t, err)
	must(t, s.SetCancelled(ctx, cancelled, true))
	id, err := s.Create(ctx, Plan{Goal: "first", Route: Diagnose}, storedProfile, before, "c0ffee")
	must(t, err)
	must(t, s.Revise(ctx, id, 1, storedPlan))
	w, err := j.Lock(ctx)
	must(t, err)
	_, err = w.Commit(ctx, journal.Entry{Summary: "create a.go", Task: id}, []journal.Step{{Path: "a.go", New: journal.State{Kind: journal.File, Mode: journal.DefaultMode}}})
	w.Unlock()
	must(t, err)
	stored, err := s.Get(ctx, id, j)
	must(t, err)
	must(t, s.RecordRead(ctx, stored, "a.go#Add"))
	must(t, s.RecordReview(ctx, stored, 2, Chunk{"replace", "a.go#Add", "func Add() {}"}, before, &Reviewed{Verdict: NeedsWork, Feedback: []Feedback{{Category: "security", Problem: storedFinding}}}))
	run, err := s.Begin(ctx, id, "job", []string{"test", "lint"}, storedScope, before)
	must(t, err)
	must(t, run.Finish(ctx, after, []Result{{"test", Failed, storedFailure}}))
	run.Close()
	must(t, s.RecordAudit(ctx, stored, after, Scope{}, Outcome{Problems: []Problem{storedFinding}}))
	must(t, s.Accept(ctx, id, "f1", "a constant"))
	s.Release()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(to, data, 0o644))
}

// A release that changes the format adds a file with -store-fixture. No file
// that is there ever changes.
func TestTasksOfEveryReleaseOpen(t *testing.T) {
	if *storeFixture != "" {
		writeFixture(t, *storeFixture)
	}
	fixtures, _ := filepath.Glob("testdata/tasks-v*.db")
	if len(fixtures) == 0 {
		t.Fatal("no stored databases")
	}
	fresh := filepath.Join(t.TempDir(), "fresh.db")
	writeFixture(t, fresh)
	for _, fixture := range append(fixtures, fresh) {
		data, err := os.ReadFile(fixture)
		must(t, err)
		path, j := filepath.Join(t.TempDir(), "tasks.db"), newJournal(t)
		must(t, os.WriteFile(path, data, 0o600))
		s := openAt(t, path, ownerOf("root-key", "token"))
		ids, err := s.IDs(t.Context())
		if err != nil || len(ids) != 2 {
			t.Fatalf("%s: %v, %v", fixture, ids, err)
		}
		if dropped, err := s.Get(t.Context(), ids[1], j); err != nil || !dropped.Cancelled || dropped.Route != Review {
			t.Errorf("%s: %+v, %v", fixture, dropped, err)
		}
		got, err := s.Get(t.Context(), ids[0], j)
		must(t, err)
		edit, _ := find(got.Operations, func(o Operation) bool { return o.Kind == "edit" })
		if len(got.Operations) != 2 || !got.hasRead() || edit.Status != "applied" || edit.Summary != "create a.go" || edit.Change == "" {
			t.Errorf("%s: %+v", fixture, got.Operations)
		}
		failed, run := storedFailure, got.Evidence[0].Run
		failed.Touched = []string{"a.go"}
		want := &Task{
			ID: ids[0], Plan: storedPlan, Revision: 2, Profile: storedProfile, Base: before, Commit: "c0ffee", Expires: epoch.Add(time.Hour), Operations: got.Operations,
			Evidence: []Evidence{
				{"test", storedScope, Failed, 2, before.Stamp(), after.Stamp(), run, "job", failed},
				{"lint", storedScope, Interrupted, 2, before.Stamp(), "", run, "job", Outcome{}},
				{"audit", Scope{}, Passed, 2, after.Stamp(), after.Stamp(), "", "", Outcome{Problems: []Problem{storedFinding}}},
			},
			Accepted: map[string]string{"f1": "a constant"}, Verdicts: map[int]Verdict{2: NeedsWork},
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", fixture, got, want)
		}
	}
}
