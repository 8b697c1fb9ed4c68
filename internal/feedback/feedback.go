// Package feedback keeps reports about Tenon itself. They are user data, and never leave the machine.
package feedback

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/store"
	"tenon/internal/workspace"
)

var schema = store.DataSchema{Application: 0x546e4662, Migrations: []string{`
	CREATE TABLE reports(id INTEGER PRIMARY KEY, time INTEGER NOT NULL, version TEXT NOT NULL,
		tool TEXT NOT NULL, code TEXT NOT NULL, text TEXT NOT NULL)`}}

// maxBytes bounds the words of one report.
const maxBytes = 4000

// Report says what went wrong, or could be better.
type Report struct {
	ID   int64     `json:"id"`
	Time time.Time `json:"time"`
	// Version is Tenon's.
	Version string `json:"version"`
	Tool    string `json:"tool,omitempty"`
	Code    string `json:"code,omitempty"`
	Text    string `json:"text"`
}

// Path returns the file that holds the reports.
func Path(dirs config.Dirs) string { return filepath.Join(dirs.Data, "feedback.db") }

// Add stores a report, and returns it with its ID and Time.
func Add(ctx context.Context, path string, r Report) (Report, error) {
	if strings.TrimSpace(r.Text) == "" {
		return r, failure.New(failure.InvalidInput, "feedback needs text: what went wrong, or could be better")
	}
	if size := len(r.Text) + len(r.Tool) + len(r.Code); size > maxBytes {
		return r, failure.New(failure.TooLarge, "the feedback has %d bytes; keep it to %d", size, maxBytes)
	}
	db, err := store.OpenData(ctx, path, schema)
	if err != nil {
		return r, err
	}
	defer db.Close()
	r.Time = time.Now().UTC().Truncate(time.Second)
	err = db.Write(ctx, func(tx *store.Tx) error {
		err := tx.Exec("INSERT INTO reports VALUES (NULL, ?, ?, ?, ?, ?)", r.Time.Unix(), r.Version, r.Tool, r.Code, r.Text)
		r.ID = tx.LastID()
		return err
	})
	return r, err
}

// List returns the reports, the newest first.
func List(ctx context.Context, path string) (reports []Report, err error) {
	if _, err := os.Stat(path); workspace.IsMissing(err) {
		return nil, nil
	}
	db, err := store.OpenData(ctx, path, schema)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = db.Read(ctx, func(tx *store.Tx) error {
		return tx.Each("SELECT id, time, version, tool, code, text FROM reports ORDER BY id DESC", func(row store.Row) error {
			reports = append(reports, Report{row.Int64(0), time.Unix(row.Int64(1), 0).UTC(), row.Text(2), row.Text(3), row.Text(4), row.Text(5)})
			return nil
		})
	})
	return reports, err
}

// Format returns the schema of the database.
func Format() store.DataSchema { return schema }
