package task

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/store"
)

// Get returns a task, reconciled: its changes are as the journal has them, and a
// run whose process has died is Interrupted.
func (s *Store) Get(ctx context.Context, id string, j *journal.Journal) (*Task, error) {
	t, err := s.load(ctx, id)
	if err != nil {
		return nil, err
	}
	changes, err := j.List(ctx, journal.Filter{Task: id})
	if err != nil {
		return nil, err
	}
	// The journal forgets sooner than a task, so its entries are copied.
	changes = slices.DeleteFunc(changes, func(c journal.Change) bool {
		return slices.ContainsFunc(t.Operations, func(o Operation) bool { return o.Change == c.ID && o.Status == string(c.Status) })
	})
	var dead []string
	for _, e := range t.Evidence {
		if e.Status == Running && !s.isAlive(e.Run) {
			dead = append(dead, e.Run)
		}
	}
	if len(changes)+len(dead) == 0 {
		return t, nil
	}
	err = s.update(ctx, id, func(tx *store.Tx, t *Task) error {
		for _, c := range slices.Backward(changes) {
			if err := tx.Exec(`INSERT INTO operations (task, revision, kind, change, status, summary, time) VALUES (?, ?, ?, ?, ?, ?, ?)
				ON CONFLICT (task, change) DO UPDATE SET status = excluded.status`, id, t.Revision, string(c.Kind), c.ID, string(c.Status), c.Summary, c.Time.UnixMilli()); err != nil {
				return err
			}
		}
		for _, run := range dead {
			// A run that ended since the task was loaded is no longer running, and stays as it is.
			if err := tx.Exec(`UPDATE evidence SET status = 'interrupted' WHERE task = ? AND run = ? AND status = 'running'`, id, run); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.load(ctx, id)
}

// RecordRead notes that targets were read for a task.
func (s *Store) RecordRead(ctx context.Context, t *Task, summary string) error {
	return s.update(ctx, t.ID, func(tx *store.Tx, _ *Task) error {
		return tx.Exec(`INSERT INTO operations (task, revision, kind, status, summary, time) VALUES (?, ?, ?, '', ?, ?)`, t.ID, t.Revision, readKind, summary, s.millis())
	})
}

// RecordAudit stores an audit of the given files, for the revision that t has.
func (s *Store) RecordAudit(ctx context.Context, t *Task, files Files, scope Scope, outcome Outcome) error {
	stamp := files.Stamp()
	return s.update(ctx, t.ID, func(tx *store.Tx, _ *Task) error {
		return s.addEvidence(tx, t.ID, Evidence{Kind: auditKind, Scope: scope, Status: Passed, Revision: t.Revision, Before: stamp, After: stamp, Outcome: outcome})
	})
}

func (s *Store) addEvidence(tx *store.Tx, id string, e Evidence) error {
	return tx.Exec(`INSERT INTO evidence (task, revision, kind, scope, status, stamp_before, stamp_after, run, job, outcome, started, finished)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, iif(?5 = 'running', NULL, ?11))`,
		id, e.Revision, e.Kind, encode(e.Scope), string(e.Status), e.Before, e.After, e.Run, e.Job, encode(e.Outcome), s.millis())
}

// Run is checks that are under way for a task. They count as running for as long
// as their lock is held, which the system ends when the process dies.
type Run struct {
	store    *Store
	task, id string
	before   Files
	lock     *flock.Flock
}

func (s *Store) lockOf(run string) *flock.Flock {
	return flock.New(filepath.Join(s.Database+"-runs", filepath.Base(run)))
}

func (s *Store) isAlive(run string) bool {
	lock := s.lockOf(run)
	free, err := lock.TryRLock()
	if free {
		discard(lock)
	}
	return !free && err == nil
}

func discard(lock *flock.Flock) {
	_ = lock.Unlock()          // closing the file ends the lock in any case
	_ = os.Remove(lock.Path()) // a leftover is empty and harmless
}

// Begin records that checks of some kinds start on the given files. The caller
// must call [Run.Close].
func (s *Store) Begin(ctx context.Context, id, job string, kinds []string, scope Scope, before Files) (*Run, error) {
	r := &Run{store: s, task: id, id: newID("r"), before: before}
	r.lock = s.lockOf(r.id)
	err := os.MkdirAll(filepath.Dir(r.lock.Path()), 0o700)
	if err == nil {
		err = r.lock.Lock()
	}
	if err != nil {
		return nil, failure.New(failure.IO, "the run cannot be recorded: %w", err)
	}
	stamp := before.Stamp()
	err = s.update(ctx, id, func(tx *store.Tx, t *Task) error {
		err := t.Admit()
		for _, kind := range kinds {
			if err == nil {
				err = s.addEvidence(tx, id, Evidence{Kind: kind, Scope: scope, Status: Running, Revision: t.Revision, Before: stamp, Run: r.id, Job: job})
			}
		}
		return err
	})
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Result is how the checks of one kind ended.
type Result struct {
	Kind   string
	Status Status
	Outcome
}

const (
	mostFailures = 10
	mostTouched  = 200
)

// Finish records the results, and the files as the run left them.
func (r *Run) Finish(ctx context.Context, after Files, results []Result) error {
	stamp, touched := after.Stamp(), after.Since(r.before)
	return r.store.update(ctx, r.task, func(tx *store.Tx, _ *Task) error {
		for _, result := range results {
			result.Touched = touched[:min(len(touched), mostTouched)]
			result.Problems = result.Problems[:min(len(result.Problems), mostFailures)]
			if err := tx.Exec(`UPDATE evidence SET status = ?, stamp_after = ?, outcome = ?, finished = ? WHERE task = ? AND run = ? AND kind = ?`,
				string(result.Status), stamp, encode(result.Outcome), r.store.millis(), r.task, r.id, result.Kind); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close ends the run. What has no result by then counts as Interrupted.
func (r *Run) Close() { discard(r.lock) }
