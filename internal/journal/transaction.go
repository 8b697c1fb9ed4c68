package journal

import (
	"context"
	"strings"
	"time"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// A transaction groups changes so that they can be taken back as one. Each
// still reaches the disk when it is made.

const transactionPrefix = "t"

// IsTransaction reports whether id has the form of a transaction's, not a change's.
func IsTransaction(id string) bool { return strings.HasPrefix(id, transactionPrefix) }

// Begin opens a transaction and returns its id. It stays open across restarts.
func (w *Writer) Begin(ctx context.Context) (string, error) {
	id := newID(transactionPrefix)
	return id, w.write(ctx, func(tx *store.Tx) error {
		return tx.Exec(`INSERT INTO transactions VALUES (?, 'open', ?)`, id, time.Now().UnixNano())
	})
}

// End commits a transaction: it takes no more changes, and may expire. Ending
// it again does nothing.
func (w *Writer) End(ctx context.Context, id string) error {
	return w.write(ctx, func(tx *store.Tx) error {
		if status, err := transactionStatus(tx, id); err != nil || status == Committed {
			return err
		}
		if err := requireOpen(tx, id); err != nil {
			return err
		}
		return tx.Exec(`UPDATE transactions SET status = 'committed', updated = ? WHERE id = ?`, time.Now().UnixNano(), id)
	})
}

// Transaction returns id if it has the form of a transaction's, and for no id the
// only open transaction.
func (j *Journal) Transaction(ctx context.Context, id string) (string, error) {
	if IsTransaction(id) {
		return id, nil
	}
	if id != "" {
		return "", failure.New(failure.InvalidInput, "%s is not a transaction; to take back one change, use undo", id)
	}
	open, err := j.OpenTransactions(ctx)
	switch {
	case err != nil:
		return "", err
	case len(open) == 0:
		return "", failure.New(failure.NotFound, "no transaction is open")
	case len(open) > 1:
		return "", failure.New(failure.Ambiguous, "%d transactions are open; name one", len(open)).With("candidates", open)
	}
	return open[0], nil
}

// TransactionStatus returns where a transaction stands.
func (j *Journal) TransactionStatus(ctx context.Context, id string) (status Status, err error) {
	err = j.read(ctx, func(tx *store.Tx) error {
		status, err = transactionStatus(tx, id)
		return err
	})
	if err == nil && status == "" {
		err = noTransaction(id)
	}
	return status, err
}

// RequireOpen fails unless the transaction takes changes.
func (j *Journal) RequireOpen(ctx context.Context, id string) error {
	if _, err := j.TransactionStatus(ctx, id); err != nil {
		return err
	}
	return j.read(ctx, func(tx *store.Tx) error { return requireOpen(tx, id) })
}

// OpenTransactions returns the ids of the open transactions, oldest first.
func (j *Journal) OpenTransactions(ctx context.Context) (ids []string, err error) {
	err = j.read(ctx, func(tx *store.Tx) error {
		return tx.Each(`SELECT id FROM transactions WHERE status = 'open' ORDER BY updated`, func(row store.Row) error {
			ids = append(ids, row.Text(0))
			return nil
		})
	})
	return ids, err
}

func transactionStatus(tx *store.Tx, id string) (status Status, err error) {
	found, err := tx.One(`SELECT status FROM transactions WHERE id = ?`, func(row store.Row) { status = Status(row.Text(0)) }, id)
	if err == nil && !found {
		err = noTransaction(id)
	}
	return status, err
}

func noTransaction(id string) error {
	return failure.New(failure.NotFound, "no transaction %s; history begin opens one and gives its id", id).
		Then("history", map[string]any{"action": "begin"})
}

func requireOpen(tx *store.Tx, id string) error {
	status, err := transactionStatus(tx, id)
	if err == nil && status != Opened {
		return failure.New(failure.InvalidInput, "transaction %s is already %s", id, strings.ReplaceAll(string(status), "_", " "))
	}
	return err
}
