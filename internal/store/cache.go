package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// CacheSchema describes a database whose contents can be computed again.
type CacheSchema struct {
	Application int32
	Version     int32
	// Tables is the script that creates an empty database.
	Tables string
}

// OpenCache opens or creates a cache. A file that is damaged, foreign or of another version is
// replaced by an empty one, now or when a transaction finds it so.
func OpenCache(ctx context.Context, path string, schema CacheSchema) (*DB, error) {
	// In WAL mode NORMAL syncs at checkpoints only: a power cut loses recent commits, not the file.
	db := newDB(path, "PRAGMA synchronous=NORMAL; PRAGMA journal_size_limit=4194304; PRAGMA cache_size=-1024")
	db.prepare = func(ctx context.Context) error {
		return db.exclusively(ctx, func() error {
			err := contain(func() error { return db.createCache(schema) })
			if !isDamage(err) {
				return err
			}
			if err := db.removeFiles(); err != nil {
				return err
			}
			return db.createCache(schema)
		})
	}
	db.admit = func(tx *Tx) error {
		version, err := tx.Int("PRAGMA user_version")
		if err == nil && version != int64(schema.Version) {
			return ErrDamaged
		}
		return err
	}
	db.discard, db.tables = db.discardCache, schema.Tables
	return db.open(ctx)
}

// Reset empties a cache.
func (db *DB) Reset(ctx context.Context) error {
	if db.discard == nil {
		return errors.New("store: user data cannot be reset")
	}
	file, _ := os.Stat(db.path) // A missing file is as good as a removed one.
	if err := db.discard(ctx, file); err == nil {
		return nil
	}
	// Windows cannot remove a file that another process has open.
	return db.Write(ctx, db.emptyInPlace)
}

func (db *DB) emptyInPlace(tx *Tx) error {
	script := ""
	err := tx.Each(`SELECT format('DROP TABLE "%w";', name) FROM sqlite_schema WHERE type = 'table'`, func(row Row) error {
		script += row.Text(0)
		return nil
	})
	if err != nil {
		return err
	}
	return tx.conn.Exec(script + db.tables)
}

func (db *DB) createCache(schema CacheSchema) error {
	if file, err := os.Stat(db.path); err != nil || file.Size() == 0 {
		// A log that outlived its database must not be replayed into a new one.
		if err := db.removeFiles(); err != nil {
			return err
		}
	}
	tx, err := db.connect("")
	if err != nil {
		return err
	}
	defer tx.close()
	found, err := readHeader(tx)
	switch {
	case err != nil:
		return errors.Join(ErrDamaged, err)
	case found.application == int64(schema.Application) && found.version == int64(schema.Version):
		return nil
	case !found.isEmpty():
		return ErrDamaged
	}
	return tx.conn.Exec(fmt.Sprintf(`PRAGMA synchronous=OFF; PRAGMA journal_mode=WAL; BEGIN IMMEDIATE; %s;
		PRAGMA application_id=%d; PRAGMA user_version=%d; COMMIT`, schema.Tables, schema.Application, schema.Version))
}

// discardCache removes the damaged file, unless another process has already replaced it.
func (db *DB) discardCache(ctx context.Context, damaged os.FileInfo) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.file != nil && damaged != nil && !os.SameFile(db.file, damaged) {
		return nil
	}
	db.forgetFile()
	return db.exclusively(ctx, func() error {
		if now, err := os.Stat(db.path); err == nil && damaged != nil && !os.SameFile(now, damaged) {
			return nil
		}
		return db.removeFiles()
	})
}

func (db *DB) removeFiles() error {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := os.Remove(db.path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
