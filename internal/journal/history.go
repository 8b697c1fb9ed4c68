package journal

import (
	"context"
	"time"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// ChangeKind says what made a change. The values are stored.
type ChangeKind string

// The kinds of change.
const (
	Edit       ChangeKind = "edit"
	Undo       ChangeKind = "undo"
	Redo       ChangeKind = "redo"
	Resolution ChangeKind = "resolve"
)

// Status is where a change or a transaction stands. The values are stored.
type Status string

// The statuses of a change.
const (
	// Pending is being written, or its process died and nobody has looked since.
	Pending Status = "pending"
	Applied Status = "applied"
	Undone  Status = "undone"
	// Abandoned failed or was interrupted, and left no trace.
	Abandoned Status = "abandoned"
	// NeedsReview could be neither finished nor wholly taken back. It never expires.
	NeedsReview Status = "needs_review"
	// Resolved needed review, and its files were accepted as they stood.
	Resolved Status = "resolved"
)

// The statuses of a transaction.
const (
	Opened     Status = "open"
	Committed  Status = "committed"
	RolledBack Status = "rolled_back"
)

// Change is an entry of the history.
type Change struct {
	ID      string
	Kind    ChangeKind
	Status  Status
	Time    time.Time
	Summary string
	// Problem says why the change was abandoned or needs review.
	Problem     string
	Transaction string
	Task        string
	// Paths counts the files, links and folders that it touched.
	Paths int
}

// selectChanges takes a constant clause.
func selectChanges(tx *store.Tx, clause string, args ...any) (changes []Change, err error) {
	err = tx.Each(`SELECT id, kind, status, created, summary, problem, txn, task,
		(SELECT count(*) FROM steps WHERE change = id) FROM changes `+clause, func(row store.Row) error {
		changes = append(changes, Change{
			ID: row.Text(0), Kind: ChangeKind(row.Text(1)), Status: Status(row.Text(2)), Time: time.Unix(0, row.Int64(3)),
			Summary: row.Text(4), Problem: row.Text(5), Transaction: row.Text(6), Task: row.Text(7), Paths: row.Int(8),
		})
		return nil
	}, args...)
	return changes, err
}

func (j *Journal) changes(ctx context.Context, clause string, args ...any) (changes []Change, err error) {
	err = j.read(ctx, func(tx *store.Tx) error {
		changes, err = selectChanges(tx, clause, args...)
		return err
	})
	return changes, err
}

// Filter narrows a listing. Empty fields match everything.
type Filter struct {
	Transaction string
	Task        string
	// Path is a file, or a folder above one, that the change touched.
	Path string
}

// List returns changes newest first, but those that need review before all others.
func (j *Journal) List(ctx context.Context, filter Filter) ([]Change, error) {
	return j.changes(ctx, `WHERE ?1 IN ('', txn) AND ?2 IN ('', task) AND (?3 IN ('', '.') OR EXISTS (
		SELECT 1 FROM steps WHERE change = id AND (path = ?3 OR path > ?3 || '/' AND path < ?3 || '0')))
		ORDER BY status = 'needs_review' DESC, seq DESC`, filter.Transaction, filter.Task, filter.Path)
}

// Get returns one change; given no id, the latest.
func (j *Journal) Get(ctx context.Context, id string) (Change, error) {
	changes, err := j.changes(ctx, `WHERE ?1 = '' OR id = ?1 ORDER BY seq DESC LIMIT 1`, id)
	if err != nil {
		return Change{}, err
	}
	if len(changes) == 0 && id == "" {
		return Change{}, failure.New(failure.NotFound, "the history of %s is empty", j.root.Path())
	}
	if len(changes) == 0 {
		return Change{}, failure.New(failure.NotFound, "no change %s in the history of %s; it may have expired, or belong to another root", id, j.root.Path()).
			Then("history", map[string]any{"action": "list"})
	}
	return changes[0], nil
}

// Answered returns the change that an earlier request with this id made, or nil
// if there was none or it left no trace.
func (w *Writer) Answered(ctx context.Context, requestID string) (*Change, Request, error) {
	request, id := Request{ID: requestID}, ""
	err := w.read(ctx, func(tx *store.Tx) error {
		_, err := tx.One(`SELECT change, digest, reply FROM requests WHERE id = ?`, func(row store.Row) {
			id, request.Digest, request.Reply = row.Text(0), row.Text(1), row.Blob(2)
		}, requestID)
		return err
	})
	if err != nil || id == "" {
		return nil, request, err
	}
	change, err := w.Get(ctx, id)
	if err != nil || change.Status == Abandoned {
		return nil, request, err
	}
	return &change, request, nil
}
