package journal

import (
	"context"
	"path/filepath"

	"tenon/internal/config"
	"tenon/internal/store"
)

const fileName = "journal.db"

// Format returns the schema of a journal's file.
func Format() store.DataSchema { return schema }

// FileOf returns the journal's file for a root, given by its real path.
func FileOf(dirs config.Dirs, root string) string {
	return filepath.Join(dirs.RootData(root), fileName)
}

// UnfinishedIn lists the changes in a journal's file that are pending or need review. It settles none.
func UnfinishedIn(ctx context.Context, file string) (changes []Change, err error) {
	_, err = store.Inspect(ctx, file, schema, func(tx *store.Tx) error {
		changes, err = selectChanges(tx, unfinishedClause)
		return err
	})
	return changes, err
}
