package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"tenon/internal/failure"
)

var notes = DataSchema{Application: 7, Migrations: []string{"CREATE TABLE notes(body TEXT)"}}
var cached = CacheSchema{Application: 8, Version: 1, Tables: "CREATE TABLE notes(body TEXT)"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func add(t *testing.T, db *DB, body any) {
	t.Helper()
	if err := db.Write(t.Context(), func(tx *Tx) error { return tx.Exec("INSERT INTO notes(body) VALUES (?)", body) }); err != nil {
		t.Error(err)
	}
}

func wantCount(t *testing.T, db *DB, want int64) {
	t.Helper()
	var got int64
	err := db.Read(t.Context(), func(tx *Tx) (err error) {
		got, err = tx.Int("SELECT count(*) FROM notes")
		return err
	})
	if err != nil || got != want {
		t.Fatalf("count = %d, %v; want %d", got, err, want)
	}
}

func TestDataMigratesAndKeepsRows(t *testing.T) {
	folder := "a b?#%é"
	if runtime.GOOS == "windows" {
		folder = "a b#%é"
	}
	path := filepath.Join(t.TempDir(), folder, "notes.db")
	db := must(OpenData(t.Context(), path, notes))
	defer db.Close()
	add(t, db, "kept")

	broken := DataSchema{Application: 7, Migrations: []string{notes.Migrations[0], "DELETE FROM notes", "nonsense"}}
	if _, err := OpenData(t.Context(), path, broken); err == nil {
		t.Fatal("a broken migration succeeded")
	}
	wantCount(t, db, 1)

	next := DataSchema{Application: 7, FullText: true, Migrations: []string{notes.Migrations[0], "CREATE VIRTUAL TABLE words USING fts5(body)"}}
	newer := must(OpenData(t.Context(), path, next))
	defer newer.Close()
	wantCount(t, newer, 1)
	if err := db.Write(t.Context(), func(*Tx) error { return nil }); !failure.Is(err, failure.Unavailable) {
		t.Errorf("the older release may still write: %v", err)
	}
}

func TestDataRefusesWhatItDoesNotKnow(t *testing.T) {
	for name, create := range map[string]func(path string){
		"garbage": func(path string) { _ = os.WriteFile(path, bytes.Repeat([]byte("junk"), 999), 0o600) },
		"foreign": func(path string) { must(OpenCache(t.Context(), path, cached)).Close() },
		"newer": func(path string) {
			must(OpenData(t.Context(), path, DataSchema{Application: 7, Migrations: []string{notes.Migrations[0], "CREATE TABLE more(x)"}})).Close()
		},
	} {
		path := filepath.Join(t.TempDir(), "notes.db")
		create(path)
		before := must(os.ReadFile(path))
		if _, err := OpenData(t.Context(), path, notes); !failure.Is(err, failure.Unavailable) {
			t.Errorf("%s: %v", name, err)
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestFailedWriteRollsBack(t *testing.T) {
	db := must(OpenData(t.Context(), filepath.Join(t.TempDir(), "notes.db"), notes))
	defer db.Close()
	refusal := errors.New("no")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		end  func(*Tx) error
		want error
	}{
		{func(*Tx) error { return refusal }, refusal},
		{func(*Tx) error { panic("boom") }, errPanicked},
		{func(tx *Tx) error { cancel(); return tx.Exec("DELETE FROM notes") }, context.Canceled},
	} {
		err := db.Write(ctx, func(tx *Tx) error {
			return errors.Join(tx.Exec("INSERT INTO notes VALUES ('lost')"), c.end(tx))
		})
		if !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
		wantCount(t, db, 0)
	}
}

func TestCacheHeals(t *testing.T) {
	everyFile := func(damage func(string)) func(string) {
		return func(path string) {
			for _, file := range must(filepath.Glob(path + "*")) {
				damage(file)
			}
		}
	}
	for name, damage := range map[string]func(path string){
		"deleted":        func(path string) { _ = os.Remove(path) },
		"folder deleted": func(path string) { _ = os.RemoveAll(filepath.Dir(path)) },
		"garbage":        everyFile(func(file string) { _ = os.WriteFile(file, bytes.Repeat([]byte("junk"), 9999), 0o600) }),
		"emptied":        everyFile(func(file string) { _ = os.Truncate(file, 0) }),
	} {
		for _, running := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "cache", "index.db")
				db := must(OpenCache(t.Context(), path, cached))
				defer db.Close()
				add(t, db, "lost")
				if !running {
					db.Release()
				}
				damage(path)
				add(t, db, "new")
				wantCount(t, db, 1)
				if err := db.Check(t.Context()); err != nil || db.Epoch() == 0 {
					t.Errorf("check: %v, epoch %d", err, db.Epoch())
				}
			})
		}
	}
}

func TestCacheOfAnotherVersionIsRebuilt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	old := must(OpenCache(t.Context(), path, cached))
	add(t, old, "old")
	old.Close()
	next := cached
	next.Version++
	db := must(OpenCache(t.Context(), path, next))
	defer db.Close()
	wantCount(t, db, 0)
}

func TestCacheIsResetWhileAnotherHasItOpen(t *testing.T) {
	for name, reset := range map[string]func(*DB) error{
		"as the system allows": func(db *DB) error { return db.Reset(t.Context()) },
		"in place":             func(db *DB) error { return db.Write(t.Context(), db.emptyInPlace) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "index.db")
			db, other := must(OpenCache(t.Context(), path, cached)), must(OpenCache(t.Context(), path, cached))
			defer db.Close()
			defer other.Close()
			add(t, other, "lost")
			if err := reset(db); err != nil {
				t.Fatal(err)
			}
			wantCount(t, db, 0)
			add(t, other, "new")
			wantCount(t, db, 1)
		})
	}
}

func TestManyWritersLoseNothingAndKeepTheLogBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			db := must(OpenCache(t.Context(), path, cached))
			defer db.Close()
			for range 8 {
				add(t, db, make([]byte, 1<<20))
				err := db.Read(t.Context(), func(tx *Tx) error { return tx.Exec("SELECT count(*) FROM notes") })
				if log, statErr := os.Stat(path + "-wal"); err != nil || statErr == nil && log.Size() > 2*maxLogBytes {
					t.Errorf("read: %v; log: %v", err, log)
				}
			}
		})
	}
	group.Wait()
	db := must(OpenCache(t.Context(), path, cached))
	defer db.Close()
	wantCount(t, db, 64)
}
