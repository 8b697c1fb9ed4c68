package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"tenon/internal/store"
)

const (
	// saveDelay bounds the work that a killed process loses, and that two processes do twice.
	saveDelay = 250 * time.Millisecond
	// maxUnsavedBytes is the backlog at which whoever adds to it must write it out.
	maxUnsavedBytes = 2 << 20
)

// saveQueue gathers writes into batches, away from the calls that cause them.
type saveQueue struct {
	writing sync.Mutex // held while a batch is written, so that batches land in order

	mu       sync.Mutex
	files    []fileRow
	contents []*content
	byKey    map[contentKey]*content // queued or being written
	bytes    int
	timer    *time.Timer
}

// fileRow sets the row of a path or, with no state, deletes it.
type fileRow struct {
	root       int64
	path       string
	state, key []byte
}

func (q *saveQueue) content(key contentKey) *content {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.byKey[key]
}

func (d *database) saveFile(root int64, path string, state fileState, c *content) {
	row := fileRow{root: root, path: path, state: state.encode()}
	if c != nil {
		row.key = c.key[:]
	}
	d.enqueue(256, func(q *saveQueue) { q.files = append(q.files, row) })
}

func (d *database) forgetFile(root int64, path string) {
	d.enqueue(0, func(q *saveQueue) { q.files = append(q.files, fileRow{root: root, path: path}) })
}

func (d *database) saveContent(c *content) {
	held := c.unsaved.Load()
	if held == nil {
		return
	}
	d.enqueue(len(held.outline)+len(held.body), func(q *saveQueue) {
		if q.byKey == nil {
			q.byKey = map[contentKey]*content{}
		}
		q.byKey[c.key] = c
		q.contents = append(q.contents, c)
	})
}

func (d *database) enqueue(bytes int, add func(*saveQueue)) {
	q := &d.queue
	q.mu.Lock()
	add(q)
	q.bytes += bytes
	full := q.bytes > maxUnsavedBytes
	if q.timer == nil {
		q.timer = time.AfterFunc(saveDelay, d.flush)
	}
	q.mu.Unlock()
	if full {
		d.flush()
	}
}

// flush writes what is queued. If that fails, the facts are dropped all the same, which bounds memory.
func (d *database) flush() {
	q := &d.queue
	q.writing.Lock()
	defer q.writing.Unlock()
	q.mu.Lock()
	files, contents := q.files, q.contents
	if q.timer != nil {
		q.timer.Stop()
	}
	q.files, q.contents, q.bytes, q.timer = nil, nil, 0, nil
	q.mu.Unlock()
	if len(files)+len(contents) == 0 {
		return
	}
	db, err := d.open()
	if err == nil {
		err = db.Write(context.Background(), func(tx *store.Tx) error {
			if err := d.writeFiles(tx, files); err != nil {
				return err
			}
			return writeContents(tx, contents)
		})
	}
	d.note(err)
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, c := range contents {
		c.unsaved.Store(nil)
		delete(q.byKey, c.key)
	}
}

func (d *database) writeFiles(tx *store.Tx, rows []fileRow) error {
	for i, row := range rows {
		var err error
		if i == 0 || row.root != rows[i-1].root {
			err = tx.Exec("INSERT OR REPLACE INTO roots VALUES (?, ?, unixepoch())", row.root, d.root)
		}
		switch {
		case err != nil:
		case row.state == nil:
			err = tx.Exec("DELETE FROM files WHERE root = ? AND path = ?", row.root, row.path)
		default:
			err = tx.Exec("INSERT OR REPLACE INTO files VALUES (?, ?, ?, nullif(?, x''))", row.root, row.path, row.state, row.key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeContents(tx *store.Tx, contents []*content) error {
	written := 0
	for _, c := range contents {
		held := c.unsaved.Load()
		if held == nil {
			continue
		}
		summary := c.encodeSummary()
		size := len(summary) + len(held.outline) + len(held.body)
		if err := tx.Exec("INSERT OR IGNORE INTO contents(key, bytes, summary) VALUES (?, ?, ?)", c.key[:], size, summary); err != nil {
			return err
		}
		if tx.Changed() == 0 {
			continue
		}
		if err := tx.Exec("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", tx.LastID(), held.outline, held.body); err != nil {
			return err
		}
		written += size
	}
	if err := tx.Exec("UPDATE upkeep SET allowance = allowance - ?", written); err != nil {
		return err
	}
	if allowance, err := tx.Int("SELECT allowance FROM upkeep"); err != nil || allowance > 0 {
		return err
	}
	return prune(tx)
}

// minSpareBytes is the least that is kept of contents that no file holds now, for other branches.
const minSpareBytes = 16 << 20

// prune drops the roots that are gone and the oldest contents that no file holds. It runs again
// after as much has been written as is in use, so its cost per byte is constant.
func prune(tx *store.Tx) error {
	if err := pruneRoots(tx); err != nil {
		return err
	}
	var unused []int64
	var liveBytes, unusedBytes int64
	var newer []int64 // for each of unused, the bytes of it and the unused ones after it
	err := tx.Each("SELECT id, bytes, key IN (SELECT key FROM files WHERE key NOTNULL) FROM contents ORDER BY id DESC", func(row store.Row) error {
		if row.Bool(2) {
			liveBytes += row.Int64(1)
		} else {
			unusedBytes += row.Int64(1)
			unused, newer = append(unused, row.Int64(0)), append(newer, unusedBytes)
		}
		return nil
	})
	spare := max(minSpareBytes, liveBytes)
	for i, id := range unused {
		if err == nil && newer[i] > spare {
			err = errors.Join(tx.Exec("DELETE FROM contents WHERE id = ?", id), tx.Exec("DELETE FROM facts WHERE id = ?", id))
		}
	}
	if err != nil {
		return err
	}
	return tx.Exec("UPDATE upkeep SET allowance = ?", spare)
}

// pruneRoots drops the rows of folders that are gone, and those written under settings that have not been used for a day.
func pruneRoots(tx *store.Tx) error {
	var stale []int64
	err := tx.Each("SELECT id, path, used < (SELECT max(used) FROM roots WHERE path = r.path) - 86400 FROM roots r", func(row store.Row) error {
		if _, err := os.Stat(row.Text(1)); errors.Is(err, fs.ErrNotExist) || row.Bool(2) {
			stale = append(stale, row.Int64(0))
		}
		return nil
	})
	for _, id := range stale {
		err = errors.Join(err, tx.Exec("DELETE FROM files WHERE root = ?", id), tx.Exec("DELETE FROM roots WHERE id = ?", id))
	}
	return err
}
