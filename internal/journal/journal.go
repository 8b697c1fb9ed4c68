// Package journal is the one path by which Tenon changes a user's files.
//
// A change is recorded with its old and new contents, and synced, before any
// file is touched. It then lands whole or is taken back, also after a crash,
// and can be undone until it expires.
package journal

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"tenon/internal/config"
	"tenon/internal/store"
	"tenon/internal/workspace"
)

// Journal is the history of one root, shared by every process that serves it.
// It is safe for concurrent use, and creates nothing until the first write.
type Journal struct {
	root    *workspace.Root
	dir     string
	lockDir string
	expiry  time.Duration

	// turn admits one of this process's writers at a time.
	turn chan struct{}
	// checked is set once the database itself has been asked for unfinished
	// changes. From then on the flag files tell.
	checked atomic.Bool

	mu sync.Mutex // guards db
	db *store.DB
}

// Open returns the journal of a root. Finished changes are kept for expiry.
func Open(root *workspace.Root, dirs config.Dirs, expiry time.Duration) *Journal {
	return &Journal{
		root:    root,
		dir:     dirs.RootData(root.Path()),
		lockDir: filepath.Join(dirs.Data, "locks"),
		expiry:  expiry,
		turn:    make(chan struct{}, 1),
	}
}

// Release closes the database's idle connections. They reopen on demand.
func (j *Journal) Release() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.db != nil {
		j.db.Release()
	}
}

func (j *Journal) path() string { return filepath.Join(j.dir, fileName) }

func (j *Journal) database(ctx context.Context) (*store.DB, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.db == nil {
		db, err := store.OpenData(ctx, j.path(), schema)
		if err != nil {
			return nil, err
		}
		j.db = db
	}
	return j.db, nil
}

// read does not call fn if nothing has ever been written.
func (j *Journal) read(ctx context.Context, fn func(*store.Tx) error) error {
	if _, err := os.Stat(j.path()); workspace.IsMissing(err) {
		return nil
	}
	db, err := j.database(ctx)
	if err != nil {
		return err
	}
	return db.Read(ctx, fn)
}

func (j *Journal) write(ctx context.Context, fn func(*store.Tx) error) error {
	db, err := j.database(ctx)
	if err != nil {
		return err
	}
	return db.Write(ctx, fn)
}

// newID is random, so that an id from another root or worktree finds nothing here.
func newID(prefix string) string {
	var random [5]byte
	rand.Read(random[:])
	return prefix + hex.EncodeToString(random[:])
}

// intercept, which only tests set, runs before each step of the write path. Its
// error stands for that step's.
var intercept func(point, path string) error

func reach(point, path string) error {
	if intercept == nil {
		return nil
	}
	return intercept(point, path)
}
