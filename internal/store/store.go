// Package store sets up SQLite databases that many processes share.
//
// A cache (OpenCache) is thrown away and rebuilt whenever it is unusable. User data
// (OpenData) is synced, migrated forwards and never dropped.
package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"tenon/internal/config"
	"tenon/internal/failure"
)

const (
	busyTimeout = 15 * time.Second
	maxReaders  = 4
	// maxLogBytes is the size of the write-ahead log above which a writer waits for readers and empties it.
	maxLogBytes = 16 << 20
	// maxCacheLogBytes is the size above which a cache takes no more writes.
	maxCacheLogBytes = 128 << 20
)

// DB is a database with one writing and a few reading connections, opened on demand.
// It is safe for concurrent use. Transactions must not nest.
type DB struct {
	path     string
	pragmas  string
	fullText bool
	// prepare makes the file fit for use, creating it if need be.
	prepare func(context.Context) error
	// admit runs at the start of every transaction.
	admit func(*Tx) error
	// discard throws a damaged file away. It is nil for user data.
	discard func(ctx context.Context, damaged os.FileInfo) error
	// tables is the script that creates a cache's tables.
	tables string

	writing, reading chan struct{} // semaphores

	mu     sync.Mutex
	file   os.FileInfo // the file that connections have open; nil until prepared
	epoch  uint64
	idle   []*Tx
	closed bool
}

func newDB(path, pragmas string) *DB {
	return &DB{path: path, pragmas: pragmas, writing: make(chan struct{}, 1), reading: make(chan struct{}, maxReaders)}
}

// Path returns the database's file name.
func (db *DB) Path() string { return db.path }

// Read runs fn on one consistent view. Keep it short: it holds back the emptying of the log.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	return db.transact(ctx, false, fn)
}

// Write runs fn in a transaction that excludes all other writers, in any process. It commits
// if fn returns nil and rolls back otherwise. On a cache that proves damaged, fn runs again
// on the empty replacement; so does Read's.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	return db.transact(ctx, true, fn)
}

// Epoch rises whenever the file has been replaced, which loses what a cache held.
func (db *DB) Epoch() uint64 {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.epoch
}

// Check returns an error unless SQLite's integrity check passes.
func (db *DB) Check(ctx context.Context) error {
	return db.Read(ctx, func(tx *Tx) error {
		var verdict string
		if _, err := tx.One("PRAGMA integrity_check(1)", func(row Row) { verdict = row.Text(0) }); err != nil {
			return err
		}
		if verdict != "ok" {
			return fmt.Errorf("%w: %s", ErrDamaged, verdict)
		}
		return nil
	})
}

// Release closes the connections that are not in use. They reopen on demand.
func (db *DB) Release() {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.forgetReplacedFile()
	for _, tx := range db.idle {
		tx.close()
	}
	db.idle = nil
}

// Close releases the database for good. Running transactions finish first.
func (db *DB) Close() error {
	db.mu.Lock()
	db.closed = true
	db.mu.Unlock()
	db.Release()
	return nil
}

func (db *DB) transact(ctx context.Context, write bool, fn func(*Tx) error) error {
	slots := db.reading
	if write {
		slots = db.writing
	}
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return failure.From(ctx.Err())
	}
	file, err := db.attempt(ctx, write, fn)
	if db.discard != nil && isDamage(err) {
		if err = db.discard(ctx, file); err == nil {
			_, err = db.attempt(ctx, write, fn)
		}
	}
	return db.explain(ctx, err)
}

// attempt also returns the file that it ran on.
func (db *DB) attempt(ctx context.Context, write bool, fn func(*Tx) error) (os.FileInfo, error) {
	tx, file, err := db.acquire(ctx)
	if err != nil {
		return file, err
	}
	reusable := false
	defer func() { db.giveBack(tx, reusable) }()
	err = contain(func() error { return db.run(ctx, tx, write, fn) })
	reusable = !isDamage(err) && !errors.Is(err, errPanicked) && tx.conn.GetAutocommit()
	return file, err
}

func (db *DB) run(ctx context.Context, tx *Tx, write bool, fn func(*Tx) error) error {
	begin := "BEGIN"
	if write {
		begin = "BEGIN IMMEDIATE"
		if size := db.shrinkLog(tx); size > maxCacheLogBytes && db.discard != nil {
			return failure.New(failure.Busy, "%s is held open by a reader that does not finish", db.path)
		}
	}
	tx.conn.SetInterrupt(ctx)
	err := tx.Exec(begin)
	if err == nil && db.admit != nil {
		err = db.admit(tx)
	}
	if err == nil {
		err = fn(tx)
	}
	// An interrupted commit would leave the caller unsure whether it took place.
	tx.conn.SetInterrupt(context.Background())
	if err == nil && write {
		err = tx.Exec("COMMIT")
	}
	if !tx.conn.GetAutocommit() {
		return errors.Join(err, tx.Exec("ROLLBACK"))
	}
	return err
}

// shrinkLog empties a log that overlapping readers have kept SQLite from reusing, and returns its size.
func (db *DB) shrinkLog(tx *Tx) int64 {
	const patience = time.Second
	for start := time.Now(); ; {
		log, err := os.Stat(db.path + "-wal")
		if err != nil {
			return 0
		}
		if log.Size() <= maxLogBytes || time.Since(start) > patience {
			return log.Size()
		}
		// Only the size matters. A checkpoint fails at once while another process runs one.
		_ = tx.conn.BusyTimeout(patience)
		if _, _, err := tx.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE); err != nil {
			time.Sleep(2 * time.Millisecond)
		}
		_ = tx.conn.BusyTimeout(busyTimeout)
	}
}

func (db *DB) acquire(ctx context.Context) (*Tx, os.FileInfo, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.closed {
		return nil, nil, failure.New(failure.Unavailable, "%s is closed", db.path)
	}
	db.forgetReplacedFile()
	if db.file == nil {
		if err := contain(func() error { return db.prepare(ctx) }); err != nil {
			return nil, nil, err
		}
		file, err := os.Stat(db.path)
		if err != nil {
			return nil, nil, err
		}
		db.file = file
	}
	if last := len(db.idle) - 1; last >= 0 {
		tx := db.idle[last]
		db.idle = db.idle[:last]
		return tx, db.file, nil
	}
	tx, err := db.connect(db.pragmas)
	return tx, db.file, err
}

// forgetReplacedFile drops the connections to a file that has been deleted or replaced. db.mu is held.
func (db *DB) forgetReplacedFile() {
	if db.file == nil {
		return
	}
	if now, err := os.Stat(db.path); err == nil && os.SameFile(now, db.file) {
		return
	}
	db.forgetFile()
}

func (db *DB) forgetFile() {
	for _, tx := range db.idle {
		tx.abandon()
	}
	db.idle, db.file = nil, nil
	db.epoch++
}

func (db *DB) giveBack(tx *Tx, reusable bool) {
	db.mu.Lock()
	defer db.mu.Unlock()
	switch {
	case !reusable || tx.epoch != db.epoch:
		tx.abandon()
	case db.closed:
		tx.close()
	default:
		db.idle = append(db.idle, tx)
	}
}

// connect opens a connection. db.mu is held.
func (db *DB) connect(pragmas string) (*Tx, error) {
	// Without OPEN_URI the name is only ever a file name.
	conn, err := sqlite3.OpenFlags(db.path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		return nil, err
	}
	tx := &Tx{conn: conn, statements: map[string]*sqlite3.Stmt{}, epoch: db.epoch}
	err = contain(func() error {
		if err := conn.BusyTimeout(busyTimeout); err != nil {
			return err
		}
		if db.fullText {
			if err := fts5.Register(conn); err != nil {
				return err
			}
		}
		return conn.Exec(pragmas)
	})
	if err != nil {
		tx.abandon()
		return nil, err
	}
	return tx, nil
}

// ErrDamaged may be returned by a transaction that reads nonsense. A cache is then rebuilt.
var ErrDamaged = errors.New("the database is damaged")

// ErrUnwritable is in the error for a database whose folder cannot be written.
var ErrUnwritable = errors.New("cannot be used")

var errPanicked = errors.New("the database connection failed")

// contain turns the panics by which SQLite reports exhausted memory, and faults on a
// mapped file that someone truncated, into errors.
func contain(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch value := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("%w: %v", ErrDamaged, value)
		default:
			err = fmt.Errorf("%w: %v", errPanicked, value)
		}
	}()
	return fn()
}

func isDamage(err error) bool {
	return err != nil && (errors.Is(err, ErrDamaged) || errors.Is(err, sqlite3.CORRUPT) ||
		errors.Is(err, sqlite3.NOTADB) || errors.Is(err, sqlite3.PROTOCOL) || errors.Is(err, sqlite3.IOERR_SHORT_READ))
}

// explain gives SQLite's errors a code. The transaction's own errors pass through.
func (db *DB) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*failure.Error](err); ok {
		return known
	}
	code, fromSQLite := errors.AsType[sqlite3.ErrorCode](err)
	_, fromFiles := errors.AsType[*os.PathError](err)
	switch {
	case fromSQLite && ctx.Err() != nil:
		return failure.From(ctx.Err())
	case code == sqlite3.BUSY:
		return failure.New(failure.Busy, "%s is locked by another process: %w", db.path, err)
	case code == sqlite3.ERROR || code == sqlite3.CONSTRAINT || code == sqlite3.MISUSE:
		return failure.New(failure.Internal, "%s: %w", db.path, err)
	case fromSQLite || fromFiles || isDamage(err):
		if _, cause := config.CheckWritable(filepath.Dir(db.path)); cause != nil && !isDamage(err) {
			return failure.New(failure.Unavailable, "%s %w: %v; set TENON_STATE_DIR to a writable folder", filepath.Base(db.path), ErrUnwritable, cause)
		}
		return failure.New(failure.IO, "%s: %w", db.path, err)
	}
	return err
}
