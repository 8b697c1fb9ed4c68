package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"

	"tenon/internal/failure"
)

// DataSchema describes a database of user data.
type DataSchema struct {
	// Application tells this kind of database from every other. It is not 0 and never changes.
	Application int32
	// Migrations[i] is the script that takes version i to i+1; the first creates the tables.
	// Once released, a script never changes: append another.
	Migrations []string
	// FullText makes the fts5 module available.
	FullText bool
}

// OpenData opens or creates a database of user data and migrates it, all or nothing. A foreign
// or damaged file, or one from a newer release, is refused and left as it is. Commits are synced.
func OpenData(ctx context.Context, path string, schema DataSchema) (*DB, error) {
	db := newDB(path, "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA journal_size_limit=4194304")
	db.fullText = schema.FullText
	db.prepare = func(ctx context.Context) error {
		return db.exclusively(ctx, func() error { return db.migrate(schema) })
	}
	// A newer release may migrate the file while this one runs.
	db.admit = func(tx *Tx) error {
		version, err := tx.Int("PRAGMA user_version")
		if err == nil && version > int64(len(schema.Migrations)) {
			return db.newerError(version, schema)
		}
		return err
	}
	return db.open(ctx)
}

func (db *DB) migrate(schema DataSchema) error {
	tx, err := db.connect("")
	if errors.Is(err, sqlite3.NOTADB) { // Registering fts5 reads the file.
		return db.foreignError()
	} else if err != nil {
		return err
	}
	// Closing in the usual way would fold a refused file's log into it.
	defer tx.abandon()
	found, err := readHeader(tx)
	switch {
	case errors.Is(err, sqlite3.NOTADB), err == nil && !found.isEmpty() && (found.application != int64(schema.Application) || found.version < 0):
		return db.foreignError()
	case err != nil:
		return err
	case found.version > int64(len(schema.Migrations)):
		return db.newerError(found.version, schema)
	case found.version == int64(len(schema.Migrations)):
		return nil
	}
	if err := tx.conn.Exec("PRAGMA journal_mode=WAL; " + db.pragmas + "; BEGIN IMMEDIATE"); err != nil {
		return err
	}
	for i := int(found.version); i < len(schema.Migrations); i++ {
		if err := tx.conn.Exec(schema.Migrations[i]); err != nil {
			return fmt.Errorf("migrating to version %d: %w", i+1, err)
		}
	}
	return tx.conn.Exec(fmt.Sprintf("PRAGMA application_id=%d; PRAGMA user_version=%d; COMMIT", schema.Application, len(schema.Migrations)))
}

func (db *DB) foreignError() error {
	return failure.New(failure.Unavailable, "%s is not a database of this kind; it was left as it is. Move it away to start afresh", db.path)
}

func (db *DB) newerError(version int64, schema DataSchema) error {
	return failure.New(failure.Unavailable, "%s was written by a newer Tenon (format %d; this one reads up to %d) and was left as it is. Upgrade Tenon",
		db.path, version, len(schema.Migrations))
}
