package task

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// load returns a task as it is stored.
func (s *Store) load(ctx context.Context, id string) (t *Task, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) (err error) {
		if t, err = s.head(tx, id); err != nil {
			return err
		}
		return errors.Join(t.loadBase(tx), t.loadOperations(tx), t.loadEvidence(tx), t.loadDecisions(tx))
	})
	return t, err
}

// head reads a task without its base and its lists. It is the only way to a task,
// and so the one place that checks the owner and the expiry.
func (s *Store) head(tx *store.Tx, id string) (t *Task, err error) {
	err = tx.Each(`SELECT t.revision, lifecycle = 'cancelled', expires, goal, route, profile, steps, places
		FROM tasks t JOIN plans p ON p.task = t.id AND p.revision = t.revision WHERE id = ? AND owner = ? AND expires > ?`, func(row store.Row) error {
		t = &Task{ID: id, Revision: row.Int(0), Cancelled: row.Bool(1), Expires: time.UnixMilli(row.Int64(2)), Plan: Plan{Goal: row.Text(3), Route: Route(row.Text(4))}}
		return errors.Join(decode(row.Text(5), &t.Profile), decode(row.Text(6), &t.Steps), decode(row.Text(7), &t.Places))
	}, id, s.Owner, s.millis())
	if err == nil && t == nil {
		err = errUnknown()
	}
	return t, err
}

func (t *Task) loadBase(tx *store.Tx) error {
	return tx.Each(`SELECT git_commit, files FROM bases WHERE task = ?`, func(row store.Row) (err error) {
		t.Commit = row.Text(0)
		t.Base, err = unpack(row.Blob(1))
		return err
	}, t.ID)
}

func (t *Task) loadOperations(tx *store.Tx) error {
	return tx.Each(`SELECT kind, change, status, summary, revision FROM operations WHERE task = ? ORDER BY time, seq`, func(row store.Row) error {
		t.Operations = append(t.Operations, Operation{row.Text(0), row.Text(1), row.Text(2), row.Text(3), row.Int(4)})
		return nil
	}, t.ID)
}

func (t *Task) loadEvidence(tx *store.Tx) error {
	return tx.Each(`SELECT kind, status, revision, stamp_before, stamp_after, run, job, scope, outcome FROM evidence WHERE task = ? ORDER BY seq`, func(row store.Row) error {
		e := Evidence{Kind: row.Text(0), Status: Status(row.Text(1)), Revision: row.Int(2), Before: row.Text(3), After: row.Text(4), Run: row.Text(5), Job: row.Text(6)}
		err := errors.Join(decode(row.Text(7), &e.Scope), decode(row.Text(8), &e.Outcome))
		t.Evidence = append(t.Evidence, e)
		return err
	}, t.ID)
}

func (t *Task) loadDecisions(tx *store.Tx) error {
	t.Accepted, t.Verdicts = map[string]string{}, map[int]Verdict{}
	return errors.Join(
		tx.Each(`SELECT fingerprint, reason FROM acceptances WHERE task = ?`, func(row store.Row) error {
			t.Accepted[row.Text(0)] = row.Text(1)
			return nil
		}, t.ID),
		tx.Each(`SELECT step, verdict FROM reviews WHERE task = ? AND revision = ? ORDER BY seq`, func(row store.Row) error {
			t.Verdicts[row.Int(0)] = Verdict(row.Text(1))
			return nil
		}, t.ID, t.Revision),
	)
}

func encode(value any) string {
	data, _ := json.Marshal(value) // the stored types hold only strings, numbers and lists
	return string(data)
}

func decode(data string, into any) error { return damaged(json.Unmarshal([]byte(data), into)) }

func damaged(err error) error {
	if err != nil {
		return failure.New(failure.IO, "the stored task is damaged: %w", err)
	}
	return nil
}

// pack keeps names that are not UTF-8, which JSON would not.
func (f Files) pack() ([]byte, error) {
	var plain, packed bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(f)) {
		plain.WriteString(path + "\x00" + f[path] + "\x00")
	}
	w := gzip.NewWriter(&packed)
	_, err := plain.WriteTo(w)
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}

func unpack(packed []byte) (Files, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, damaged(err)
	}
	plain, err := io.ReadAll(r)
	files, fields := Files{}, strings.Split(string(plain), "\x00")
	for i := 1; i < len(fields); i += 2 {
		files[fields[i-1]] = fields[i]
	}
	return files, damaged(err)
}
