package journal

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"
	"time"

	"tenon/internal/failure"
	"tenon/internal/store"
	"tenon/internal/workspace"
)

// Times are Unix nanoseconds. A released script never changes: append another.
var schema = store.DataSchema{
	Application: 0x546e4a6c, // "TnJl"
	Migrations: []string{`
		CREATE TABLE transactions (
			id      TEXT PRIMARY KEY,
			status  TEXT NOT NULL,
			updated INTEGER NOT NULL
		);
		CREATE TABLE changes (
			seq     INTEGER PRIMARY KEY AUTOINCREMENT,
			id      TEXT NOT NULL UNIQUE,
			kind    TEXT NOT NULL,
			status  TEXT NOT NULL,
			created INTEGER NOT NULL,
			updated INTEGER NOT NULL,
			summary TEXT NOT NULL,
			problem TEXT NOT NULL DEFAULT '',
			txn     TEXT NOT NULL,
			task    TEXT NOT NULL
		);
		CREATE INDEX changes_by_status ON changes (status, updated);
		CREATE TABLE steps (
			change   TEXT NOT NULL REFERENCES changes (id) ON DELETE CASCADE,
			path     TEXT NOT NULL,
			old_kind TEXT NOT NULL, old_mode INTEGER NOT NULL, old_hash BLOB NOT NULL,
			new_kind TEXT NOT NULL, new_mode INTEGER NOT NULL, new_hash BLOB NOT NULL,
			PRIMARY KEY (change, path)
		) WITHOUT ROWID;
		CREATE TABLE contents (
			hash  BLOB NOT NULL,
			part  INTEGER NOT NULL,
			bytes BLOB NOT NULL,
			PRIMARY KEY (hash, part)
		);
		CREATE TABLE effects (
			change  TEXT NOT NULL REFERENCES changes (id) ON DELETE CASCADE,
			subject TEXT NOT NULL,
			status  TEXT NOT NULL,
			PRIMARY KEY (change, subject)
		) WITHOUT ROWID;
		CREATE TABLE requests (
			id     TEXT PRIMARY KEY,
			change TEXT NOT NULL UNIQUE REFERENCES changes (id) ON DELETE CASCADE,
			digest TEXT NOT NULL,
			reply  BLOB NOT NULL
		);`,
	},
}

// partSize keeps a large file from exhausting SQLite's memory.
const partSize = 1 << 20

// record stores a pending change durably.
func (w *Writer) record(ctx context.Context, id string, entry Entry, steps []Step) error {
	if err := reach("record", ""); err != nil {
		return workspace.Failure("the journal", err)
	}
	return w.write(ctx, func(tx *store.Tx) error {
		if entry.Transaction != "" {
			if err := requireOpen(tx, entry.Transaction); err != nil {
				return err
			}
		}
		now := time.Now().UnixNano()
		err := tx.Exec(`INSERT INTO changes (id, kind, status, created, updated, summary, txn, task) VALUES (?, ?, 'pending', ?, ?, ?, ?, ?)`,
			id, string(entry.kind), now, now, entry.Summary, entry.Transaction, entry.Task)
		if err != nil {
			return err
		}
		for _, step := range steps {
			if err := insertStep(tx, id, step); err != nil {
				return err
			}
		}
		for _, e := range entry.effects {
			if err := tx.Exec(`INSERT INTO effects VALUES (?, ?, ?)`, id, e.subject, string(e.status)); err != nil {
				return err
			}
		}
		if r := entry.Request; r.ID != "" {
			return tx.Exec(`INSERT OR REPLACE INTO requests VALUES (?, ?, ?, ?)`, r.ID, id, r.Digest, r.Reply)
		}
		return nil
	})
}

func insertStep(tx *store.Tx, id string, step Step) error {
	oldHash, err := insertContent(tx, step.Old.Content)
	if err != nil {
		return err
	}
	newHash, err := insertContent(tx, step.New.Content)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, id, step.Path,
		string(step.Old.Kind), step.Old.Mode, oldHash, string(step.New.Kind), step.New.Mode, newHash)
}

func insertContent(tx *store.Tx, content []byte) ([]byte, error) {
	sum := sha256.Sum256(content)
	number := 0
	for part := range slices.Chunk(content, partSize) {
		if err := tx.Exec(`INSERT OR IGNORE INTO contents VALUES (?, ?, ?)`, sum[:], number, part); err != nil {
			return nil, err
		}
		number++
	}
	return sum[:], nil
}

// finish gives a change its outcome. One that has landed also takes its effects.
func (w *Writer) finish(ctx context.Context, id string, status Status, problem string) error {
	if err := reach("finish", ""); err != nil {
		return workspace.Failure("the journal", err)
	}
	if status == NeedsReview {
		if err := w.raise(reviewFlag); err != nil {
			return err
		}
	}
	err := w.write(ctx, func(tx *store.Tx) error {
		now := time.Now().UnixNano()
		err := tx.Exec(`UPDATE changes SET status = ?, problem = ?, updated = ? WHERE id = ?`, string(status), problem, now, id)
		if err != nil || status != Applied {
			return err
		}
		err = tx.Exec(`UPDATE changes SET status = e.status, updated = ? FROM effects e WHERE e.change = ? AND e.subject = id`, now, id)
		if err != nil {
			return err
		}
		return tx.Exec(`UPDATE transactions SET status = e.status, updated = ? FROM effects e WHERE e.change = ? AND e.subject = id`, now, id)
	})
	if err != nil {
		return err
	}
	return reach("finished", "")
}

// Steps returns what a change did, with the old and new contents.
func (j *Journal) Steps(ctx context.Context, id string) (steps []Step, err error) {
	err = j.read(ctx, func(tx *store.Tx) error {
		return tx.Each(`SELECT path, old_kind, old_mode, old_hash, new_kind, new_mode, new_hash FROM steps WHERE change = ? ORDER BY path`, func(row store.Row) error {
			step := Step{Path: row.Text(0)}
			for i, state := range []*State{&step.Old, &step.New} {
				content, err := selectContent(tx, step.Path, row.Blob(3+3*i))
				if err != nil {
					return err
				}
				*state = State{Kind: Kind(row.Text(1 + 3*i)), Mode: row.Int(2 + 3*i), Content: content}
			}
			steps = append(steps, step)
			return nil
		}, id)
	})
	return steps, err
}

func selectContent(tx *store.Tx, path string, hash []byte) (content []byte, err error) {
	err = tx.Each(`SELECT bytes FROM contents WHERE hash = ? ORDER BY part`, func(part store.Row) error {
		content = append(content, part.Blob(0)...)
		return nil
	}, hash)
	if sum := sha256.Sum256(content); err == nil && !bytes.Equal(sum[:], hash) {
		return nil, failure.New(failure.IO, "the journal's copy of %s is damaged", path)
	}
	return content, err
}

// Replaced is a file's former content.
type Replaced struct {
	Content []byte
	// By is the change that replaced it.
	By string
}

// Replaced returns up to limit of a file's former contents, the latest first.
func (j *Journal) Replaced(ctx context.Context, path string, limit int) (past []Replaced, err error) {
	err = j.read(ctx, func(tx *store.Tx) error {
		return tx.Each(`SELECT id, old_hash FROM changes JOIN steps ON change = id AND path = ?
			WHERE old_kind = 'file' AND status != 'abandoned' ORDER BY seq DESC LIMIT ?`, func(row store.Row) error {
			content, err := selectContent(tx, path, row.Blob(1))
			past = append(past, Replaced{content, row.Text(0)})
			return err
		}, path, limit)
	})
	return past, err
}

// expired selects finished changes older than ?1. A transaction's changes go
// together, and not while it is open, so that it never rolls back in part.
const expired = `status IN ('applied', 'undone', 'abandoned', 'resolved') AND updated < ?1 AND (txn = '' OR txn NOT IN (
	SELECT id FROM transactions WHERE status = 'open' OR updated >= ?1
	UNION SELECT txn FROM changes WHERE updated >= ?1 OR status IN ('pending', 'needs_review')))`

// Expire forgets the finished changes that are older than the expiry, and
// returns how many. Every write does so first.
func (j *Journal) Expire(ctx context.Context) (count int, err error) {
	cutoff := time.Now().Add(-j.expiry).UnixNano()
	var due int64
	err = j.read(ctx, func(tx *store.Tx) error {
		due, err = tx.Int(`SELECT EXISTS (SELECT 1 FROM changes WHERE `+expired+`)`, cutoff)
		return err
	})
	if err != nil || due == 0 {
		return 0, err
	}
	err = j.write(ctx, func(tx *store.Tx) error {
		if err := tx.Exec(`DELETE FROM changes WHERE `+expired, cutoff); err != nil {
			return err
		}
		count = tx.Changed()
		if err := tx.Exec(`DELETE FROM transactions WHERE status != 'open' AND updated < ? AND id NOT IN (SELECT txn FROM changes)`, cutoff); err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM contents WHERE hash NOT IN (SELECT old_hash FROM steps UNION SELECT new_hash FROM steps)`)
	})
	return count, err
}
