package task

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// Store holds one owner's tasks. It is safe for concurrent use, by any number of processes.
type Store struct {
	Settings
	db  *store.DB
	now func() time.Time
}

// OpenStore opens or creates the database.
func OpenStore(ctx context.Context, settings Settings) (*Store, error) {
	db, err := store.OpenData(ctx, settings.Database, schema)
	if err != nil {
		return nil, err
	}
	return &Store{Settings: settings, db: db, now: time.Now}, nil
}

// Release closes idle connections. They reopen on demand.
func (s *Store) Release() { s.db.Release() }

// Close releases the database for good.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) millis() int64 { return s.now().UnixMilli() }

func (s *Store) deadline() int64 { return s.millis() + s.Expiry.Milliseconds() }

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:12]) }

// errUnknown is the same for a task that is foreign, has expired or never was.
func errUnknown() error {
	return failure.New(failure.NotFound, "there is no such task").Then("task", map[string]any{"action": "list"})
}

// Admit fails if the task takes no work.
func (t *Task) Admit() error {
	if t.Cancelled {
		return failure.New(failure.Cancelled, "task %s is cancelled; reopen it first", t.ID).Then("task", map[string]any{"action": "reopen", "task": t.ID})
	}
	return nil
}

// update changes a task of the owner's and renews it. write is given its head.
func (s *Store) update(ctx context.Context, id string, write func(*store.Tx, *Task) error) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		t, err := s.head(tx, id)
		if err != nil {
			return err
		}
		if err := write(tx, t); err != nil {
			return err
		}
		return tx.Exec(`UPDATE tasks SET updated = ?, expires = ? WHERE id = ?`, s.millis(), s.deadline(), id)
	})
}

// Create stores a new task, and returns its id.
func (s *Store) Create(ctx context.Context, plan Plan, profile Profile, base Files, commit string) (string, error) {
	id := newID("k")
	packed, err := base.pack()
	if err != nil {
		return "", err
	}
	return id, s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Exec(`INSERT INTO tasks VALUES (?1, ?2, 1, 'active', ?3, ?4, ?4, ?5)`, id, s.Owner, encode(profile), s.millis(), s.deadline()); err != nil {
			return err
		}
		if err := tx.Exec(`INSERT INTO bases VALUES (?, ?, ?)`, id, commit, packed); err != nil {
			return err
		}
		return s.addPlan(tx, id, 1, plan)
	})
}

func (s *Store) addPlan(tx *store.Tx, id string, revision int, p Plan) error {
	return tx.Exec(`INSERT INTO plans VALUES (?, ?, ?, ?, ?, ?, ?)`, id, revision, p.Goal, string(p.Route), encode(p.Steps), encode(p.Places), s.millis())
}

// Revise replaces the plan of the given revision, which makes all evidence stale.
// A plan that is already in force changes nothing.
func (s *Store) Revise(ctx context.Context, id string, revision int, plan Plan) error {
	return s.update(ctx, id, func(tx *store.Tx, t *Task) error {
		switch err := t.Admit(); {
		case err != nil:
			return err
		case t.Goal == plan.Goal && t.Route == plan.Route && slices.Equal(t.Steps, plan.Steps):
			return nil
		case t.Revision != revision:
			return failure.New(failure.VersionConflict, "the task was revised meanwhile").Then("task", map[string]any{"action": "status", "task": id})
		}
		if err := s.addPlan(tx, id, revision+1, plan); err != nil {
			return err
		}
		return tx.Exec(`UPDATE tasks SET revision = ? WHERE id = ?`, revision+1, id)
	})
}

// SetCancelled cancels or reopens a task.
func (s *Store) SetCancelled(ctx context.Context, id string, cancelled bool) error {
	return s.update(ctx, id, func(tx *store.Tx, _ *Task) error {
		return tx.Exec(`UPDATE tasks SET lifecycle = iif(?, 'cancelled', 'active') WHERE id = ?`, cancelled, id)
	})
}

// Accept lets a finding of the latest audit stand.
func (s *Store) Accept(ctx context.Context, id, fingerprint, reason string) error {
	if reason = strings.TrimSpace(reason); reason == "" {
		return failure.New(failure.InvalidInput, "accept needs a reason")
	}
	return s.update(ctx, id, func(tx *store.Tx, t *Task) error {
		if err := t.Admit(); err != nil {
			return err
		}
		if err := t.loadEvidence(tx); err != nil {
			return err
		}
		audit, _ := find(t.Standing(), func(e Evidence) bool { return isAudit(e) && e.Scope.isWhole() })
		finding, found := find(audit.Problems, func(p Problem) bool { return p.Fingerprint == fingerprint })
		if !found {
			return failure.New(failure.NotFound, "no finding that holds the task back has the fingerprint %q", fingerprint).With("findings", audit.Problems)
		}
		return tx.Exec(`INSERT OR REPLACE INTO acceptances VALUES (?, ?, ?, ?, ?)`, id, fingerprint, encode(finding), reason, s.millis())
	})
}

// Delete removes a task with all that was recorded for it.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.update(ctx, id, func(tx *store.Tx, _ *Task) error { return tx.Exec(`DELETE FROM tasks WHERE id = ?`, id) })
}

// CleanUp removes the owner's expired tasks, and returns how many.
func (s *Store) CleanUp(ctx context.Context) (count int, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		err := tx.Exec(`DELETE FROM tasks WHERE owner = ? AND expires <= ?`, s.Owner, s.millis())
		count = tx.Changed()
		return err
	})
	return count, err
}

// IDs lists the owner's tasks, the last worked on first.
func (s *Store) IDs(ctx context.Context) (ids []string, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		return tx.Each(`SELECT id FROM tasks WHERE owner = ? AND expires > ? ORDER BY updated DESC, rowid DESC`, func(row store.Row) error {
			ids = append(ids, row.Text(0))
			return nil
		}, s.Owner, s.millis())
	})
	return ids, err
}
