package index

import "tenon/internal/store"

// HoldParsing keeps every parse waiting until resume is called.
func HoldParsing(x *Index) (resume func()) {
	x.parsing.TryAcquire(maxParsingBytes)
	return func() { x.parsing.Release(maxParsingBytes) }
}

// StoredContents counts the parses that the database holds.
func StoredContents(x *Index) (count int64) {
	x.database.read(func(tx *store.Tx) (err error) {
		count, err = tx.Int("SELECT count(*) FROM contents")
		return err
	})
	return count
}
