package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// exclusively runs fn while no other process sets up or discards the database.
func (db *DB) exclusively(ctx context.Context, fn func() error) error {
	if err := os.MkdirAll(filepath.Dir(db.path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, busyTimeout)
	defer cancel()
	lock := flock.New(db.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(fn(), lock.Unlock())
}

// header is what a file says about itself.
type header struct{ application, version, objects int64 }

func (h header) isEmpty() bool { return h == header{} }

func readHeader(tx *Tx) (h header, err error) {
	_, err = tx.One(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`, func(row Row) {
		h = header{row.Int64(0), row.Int64(1), row.Int64(2)}
	})
	return h, err
}

// open prepares the database at once, so that a refusal comes from the constructor.
func (db *DB) open(ctx context.Context) (*DB, error) {
	if err := db.Read(ctx, func(*Tx) error { return nil }); err != nil {
		db.Release()
		return nil, err
	}
	return db, nil
}
