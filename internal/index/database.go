package index

import (
	"context"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"sync"

	"tenon/internal/index/scan"
	"tenon/internal/store"
)

// schema holds, for each root, the stamp and hash of its files; and for each content, whichever
// root or branch it came from, its summary and facts. Raise Version with any change to the
// tables, the summary's encoding or hashName.
var schema = store.CacheSchema{Application: 0x546e4978, Version: 2, Tables: `
	CREATE TABLE roots(id INTEGER PRIMARY KEY, path TEXT NOT NULL, used INTEGER NOT NULL);
	CREATE TABLE files(root INTEGER, path TEXT, state BLOB NOT NULL, key BLOB, PRIMARY KEY(root, path)) WITHOUT ROWID;
	CREATE TABLE contents(id INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, bytes INTEGER NOT NULL, summary BLOB NOT NULL);
	CREATE TABLE facts(id INTEGER PRIMARY KEY, outline BLOB NOT NULL, body BLOB NOT NULL);
	CREATE TABLE upkeep(allowance INTEGER NOT NULL);
	INSERT INTO upkeep VALUES (16777216)`}

// database is the cache on disk. Nothing depends on it: whatever it cannot give is computed again,
// so its methods report a failure only through lastError.
type database struct {
	path, root string

	opening sync.Mutex
	db      *store.DB
	closed  bool

	queue   saveQueue
	failure struct {
		sync.Mutex
		last error
	}
}

func newDatabase(dir, root string) *database {
	// Releases that differ in format keep separate files, so that neither discards the other's.
	return &database{path: filepath.Join(dir, fmt.Sprintf("index-%d.db", schema.Version)), root: root}
}

func (d *database) open() (*store.DB, error) {
	d.opening.Lock()
	defer d.opening.Unlock()
	if d.closed {
		return nil, errClosed()
	}
	var err error
	if d.db == nil {
		d.db, err = store.OpenCache(context.Background(), d.path, schema)
	}
	return d.db, err
}

// opened returns the database if it has been opened.
func (d *database) opened() *store.DB {
	d.opening.Lock()
	defer d.opening.Unlock()
	return d.db
}

// epoch rises whenever the file has been lost.
func (d *database) epoch() uint64 {
	if db := d.opened(); db != nil {
		return db.Epoch()
	}
	return 0
}

func (d *database) close() {
	d.flush()
	d.opening.Lock()
	defer d.opening.Unlock()
	if d.closed = true; d.db != nil {
		d.db.Close()
	}
}

func (d *database) read(fn func(*store.Tx) error) {
	db, err := d.open()
	if err == nil {
		err = db.Read(context.Background(), fn)
	}
	if err != nil {
		d.note(err)
	}
}

func (d *database) note(err error) {
	d.failure.Lock()
	defer d.failure.Unlock()
	d.failure.last = err
}

// lastError returns the last failure since the last successful write.
func (d *database) lastError() error {
	d.failure.Lock()
	defer d.failure.Unlock()
	return d.failure.last
}

// content returns a stored content, or nil.
func (d *database) content(key contentKey) (c *content) {
	if c = d.queue.content(key); c != nil {
		return c
	}
	d.read(func(tx *store.Tx) error {
		return tx.Each("SELECT summary FROM contents WHERE key = ?", func(row store.Row) (err error) {
			c, err = decodeSummary(key, row.Blob(0))
			return err
		}, key[:])
	})
	return c
}

// facts returns one part of a content's encoded facts, or nil.
func (d *database) facts(key contentKey, which part) (data []byte) {
	query := "SELECT body FROM contents JOIN facts USING (id) WHERE key = ?"
	if which == outlinePart {
		query = "SELECT outline FROM contents JOIN facts USING (id) WHERE key = ?"
	}
	d.read(func(tx *store.Tx) error {
		return tx.Each(query, func(row store.Row) (err error) {
			data, err = expand(row.Blob(0))
			return err
		}, key[:])
	})
	return data
}

// fileState is what is stored of a file.
type fileState struct {
	// stamp is zero if it could not vouch for the content.
	stamp    scan.Stamp
	hash     [32]byte
	binary   bool
	language string
}

const fileStateSize = 4*8 + 32 + 1

func (s fileState) encode() []byte {
	data := make([]byte, 0, fileStateSize+len(s.language)+4)
	for _, n := range [...]uint64{uint64(s.stamp.Size), uint64(s.stamp.Modified), uint64(s.stamp.Changed), s.stamp.Inode} {
		data = binary.LittleEndian.AppendUint64(data, n)
	}
	if data = append(append(data, s.hash[:]...), 0); s.binary {
		data[fileStateSize-1] = 1
	}
	return seal(append(data, s.language...))
}

func decodeFileState(blob []byte) (fileState, error) {
	data, err := unseal(blob)
	if err != nil || len(data) < fileStateSize {
		return fileState{}, store.ErrDamaged
	}
	number := func(i int) uint64 { return binary.LittleEndian.Uint64(data[8*i:]) }
	return fileState{
		stamp:    scan.Stamp{Size: int64(number(0)), Modified: int64(number(1)), Changed: int64(number(2)), Inode: number(3)},
		hash:     [32]byte(data[32:]),
		binary:   data[fileStateSize-1] == 1,
		language: string(data[fileStateSize:]),
	}, nil
}

// eachFile visits the stored files of a root in the order of their paths. The content is nil if there is none.
func (d *database) eachFile(root int64, visit func(path string, state fileState, c *content)) {
	// Several short reads let other processes empty the log meanwhile.
	const query = `SELECT path, state, key, summary FROM files LEFT JOIN contents USING (key)
		WHERE root = ? AND path > ? ORDER BY path LIMIT 2000`
	for last, more := "", true; more; {
		more = false
		d.read(func(tx *store.Tx) error {
			return tx.Each(query, func(row store.Row) error {
				state, err := decodeFileState(row.Blob(1))
				var c *content
				if key := row.Blob(2); err == nil && !row.Null(3) && len(key) == len(contentKey{}) {
					c, err = decodeSummary(contentKey(key), row.Blob(3))
				}
				if path := row.Text(0); err == nil && path > last {
					last, more = path, true
					visit(path, state, c)
				}
				return err
			}, root, last)
		})
	}
}
