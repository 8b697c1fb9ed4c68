// Package memory keeps what agents and people have learned about a project.
//
// The facts are three append-only lists: proposals, their reviews, and feedback.
// Records follow from the approved proposals, and the search index from the
// active records.
package memory

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"time"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// Store is one memory database. It is safe for concurrent use, by processes too.
type Store struct{ db *store.DB }

// Open opens or creates a database. Any other file is refused and left as it is.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := store.OpenData(ctx, path, schema)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Release closes idle connections. They reopen on demand.
func (s *Store) Release() { s.db.Release() }

// Close releases the database for good.
func (s *Store) Close() error { return s.db.Close() }

func newID(prefix string) string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return prefix + hex.EncodeToString(random[:])
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// encode is for this package's own types, which always have a JSON form.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func invalid(format string, args ...any) *failure.Error {
	return failure.New(failure.InvalidInput, format, args...)
}
