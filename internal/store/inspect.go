package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

// Inspect returns the format version of a file of user data, or 0 if it holds nothing yet. It
// fails where [OpenData] would, and for damage, but never writes or migrates. A file of the
// current version is then given to visit, if that is not nil.
func Inspect(ctx context.Context, path string, schema DataSchema, visit func(*Tx) error) (version int, err error) {
	db := newDB(path, "")
	err = contain(func() error {
		conn, err := sqlite3.OpenFlags(readOnlyURI(path), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
		if err != nil {
			return err
		}
		tx := &Tx{conn: conn, statements: map[string]*sqlite3.Stmt{}}
		defer tx.abandon()
		conn.SetInterrupt(ctx)
		if version, err = db.inspect(tx, schema); err != nil || version < len(schema.Migrations) || visit == nil {
			return err
		}
		return visit(tx)
	})
	if errors.Is(err, sqlite3.NOTADB) {
		return 0, db.foreignError()
	}
	return version, db.explain(ctx, err)
}

// readOnlyURI has SQLite take a file without a log as it is. It would otherwise create one, which
// it cannot in a read-only folder.
func readOnlyURI(path string) string {
	name := strings.ReplaceAll(url.PathEscape(filepath.ToSlash(path)), "%2F", "/")
	uri := "file:" + name
	if strings.HasPrefix(name, "/") {
		uri = "file://" + name // else a share's server would be read as the URI's host
	}
	if _, err := os.Stat(path + "-wal"); err != nil {
		uri += "?immutable=1"
	}
	return uri
}

func (db *DB) inspect(tx *Tx, schema DataSchema) (version int, err error) {
	if err := errors.Join(tx.conn.BusyTimeout(busyTimeout), fts5.Register(tx.conn)); err != nil {
		return 0, err
	}
	found, err := readHeader(tx)
	switch {
	case err != nil || found.isEmpty():
		return 0, err
	case found.application != int64(schema.Application):
		return 0, db.foreignError()
	case found.version > int64(len(schema.Migrations)):
		return int(found.version), db.newerError(found.version, schema)
	}
	var verdict string
	if _, err = tx.One("PRAGMA quick_check(1)", func(row Row) { verdict = row.Text(0) }); err == nil && verdict != "ok" {
		err = fmt.Errorf("%w: %s", ErrDamaged, strings.Join(strings.Fields(verdict), " "))
	}
	return int(found.version), err
}

// Probe checks that a database with a write-ahead log works in a folder, and leaves nothing
// there. It returns SQLite's version.
func Probe(ctx context.Context, dir string) (version string, err error) {
	scratch, err := os.MkdirTemp(dir, ".tenon-probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	db, err := OpenData(ctx, filepath.Join(scratch, "probe.db"), DataSchema{Application: 1, Migrations: []string{"CREATE TABLE probe(version)"}})
	if err != nil {
		return "", err
	}
	defer db.Close()
	if err := db.Write(ctx, func(tx *Tx) error { return tx.Exec("INSERT INTO probe VALUES (sqlite_version())") }); err != nil {
		return "", err
	}
	var mode string
	err = db.Read(ctx, func(tx *Tx) error {
		_, err := tx.One("SELECT version, journal_mode FROM probe, pragma_journal_mode", func(row Row) { version, mode = row.Text(0), row.Text(1) })
		return err
	})
	if err == nil && mode != "wal" {
		err = fmt.Errorf("SQLite's write-ahead log does not work in %s", dir)
	}
	return version, err
}
