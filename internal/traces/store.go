// Package traces keeps the calls that were observed in a running program. They are user data.
package traces

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"tenon/internal/config"
	"tenon/internal/store"
	"tenon/internal/workspace"
)

// A source is the hash of one input, so that taking it again counts nothing twice.
var schema = store.DataSchema{Application: 0x546e5472, Migrations: []string{`
	CREATE TABLE calls(source BLOB NOT NULL, caller TEXT NOT NULL, callee TEXT NOT NULL, count INTEGER NOT NULL,
		PRIMARY KEY(caller, callee, source)) WITHOUT ROWID;
	CREATE INDEX calls_by_callee ON calls(callee)`}}

// maxCount is where counts stop: the largest whole number that every JSON reader holds exactly.
const maxCount = 1 << 53

// Store is the file of one root's traces. It exists once some have been added.
type Store string

// Of returns the store of a root, given by its real path.
func Of(dirs config.Dirs, root string) Store {
	return Store(filepath.Join(dirs.RootData(root), "traces.db"))
}

func (s Store) isMissing() bool {
	_, err := os.Stat(string(s))
	return workspace.IsMissing(err)
}

func (s Store) transact(ctx context.Context, how func(*store.DB, context.Context, func(*store.Tx) error) error, fn func(*store.Tx) error) error {
	db, err := store.OpenData(ctx, string(s), schema)
	if err != nil {
		return err
	}
	defer db.Close()
	return how(db, ctx, fn)
}

// Add stores rows whose ends are targets. They replace what the same source gave before.
func (s Store) Add(ctx context.Context, source []byte, rows []Row) error {
	return s.transact(ctx, (*store.DB).Write, func(tx *store.Tx) error {
		err := tx.Exec("DELETE FROM calls WHERE source = ?", source)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = tx.Exec("INSERT INTO calls VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = min(count + excluded.count, ?)",
				source, rows[i].Caller, rows[i].Callee, rows[i].Count, int64(maxCount))
		}
		return err
	})
}

// Clear removes every trace, and returns how many pairs of caller and callee there were.
func (s Store) Clear(ctx context.Context) (pairs int64, err error) {
	if s.isMissing() {
		return 0, nil
	}
	err = s.transact(ctx, (*store.DB).Write, func(tx *store.Tx) (err error) {
		pairs, err = tx.Int("SELECT count(*) FROM (SELECT DISTINCT caller, callee FROM calls)")
		return errors.Join(err, tx.Exec("DELETE FROM calls"))
	})
	return pairs, err
}

// Neighbour is the far end of observed calls.
type Neighbour struct {
	Target string
	Count  int64
}

// Callers returns who was seen to call any of the targets, the most frequent first.
func (s Store) Callers(ctx context.Context, targets []string) ([]Neighbour, error) {
	return s.neighbours(ctx, "SELECT caller, count FROM calls WHERE callee = ?", targets)
}

// Callees returns what any of the targets was seen to call, the most frequent first.
func (s Store) Callees(ctx context.Context, targets []string) ([]Neighbour, error) {
	return s.neighbours(ctx, "SELECT callee, count FROM calls WHERE caller = ?", targets)
}

// AllCallers returns who was seen to call each callee, in order.
func (s Store) AllCallers(ctx context.Context) (map[string][]string, error) {
	callers := map[string][]string{}
	if s.isMissing() {
		return callers, nil
	}
	return callers, s.transact(ctx, (*store.DB).Read, func(tx *store.Tx) error {
		return tx.Each("SELECT DISTINCT caller, callee FROM calls ORDER BY 1, 2", func(row store.Row) error {
			callers[row.Text(1)] = append(callers[row.Text(1)], row.Text(0))
			return nil
		})
	})
}

func (s Store) neighbours(ctx context.Context, query string, targets []string) (found []Neighbour, err error) {
	if s.isMissing() {
		return nil, nil
	}
	counts := map[string]int64{}
	add := func(row store.Row) error {
		counts[row.Text(0)] = min(counts[row.Text(0)]+row.Int64(1), maxCount)
		return nil
	}
	err = s.transact(ctx, (*store.DB).Read, func(tx *store.Tx) (err error) {
		for i := 0; i < len(targets) && err == nil; i++ {
			err = tx.Each(query, add, targets[i])
		}
		return err
	})
	for target, count := range counts {
		found = append(found, Neighbour{target, count})
	}
	slices.SortFunc(found, func(a, b Neighbour) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Target, b.Target))
	})
	return found, err
}

// Format returns the schema of the database.
func Format() store.DataSchema { return schema }
