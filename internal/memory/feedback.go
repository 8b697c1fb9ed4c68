package memory

import (
	"context"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// Feedback says whether one version of a record helped. Its JSON form is exported.
type Feedback struct {
	ID       string `json:"id"`
	Record   string `json:"record"`
	Revision int    `json:"revision"`
	Helpful  bool   `json:"helpful"`
	Key      string `json:"idempotency_key,omitempty"`
	Created  string `json:"created"`
}

// Rate appends feedback on a record in one of scopes, and returns the version with
// its counts. Revision 0 is the current one. A known key appends nothing and is repeated.
func (s *Store) Rate(ctx context.Context, scopes []Scope, f Feedback) (r *Record, repeated bool, err error) {
	if err := checkText("idempotency_key", maxLabelBytes, f.Key); err != nil {
		return nil, false, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if r, err = visibleRecord(tx, scopes, f.Record, f.Revision); err != nil {
			return err
		}
		var first Feedback
		repeated, err = tx.One(`SELECT revision, helpful FROM feedback WHERE record = ? AND idempotency_key = ? AND idempotency_key <> ''`,
			func(row store.Row) { first.Revision, first.Helpful = row.Int(0), row.Bool(1) }, f.Record, f.Key)
		switch {
		case err != nil:
		case !repeated:
			f.ID, f.Revision, f.Created = newID("f"), r.Revision, now()
			err = f.insert(tx)
		case first.Helpful != f.Helpful || f.Revision != 0 && f.Revision != first.Revision:
			err = failure.New(failure.AlreadyExists, "this idempotency_key was used for different feedback on %s; use a new key", f.Record)
		default:
			f.Revision = first.Revision
		}
		if err == nil {
			r, err = visibleRecord(tx, scopes, f.Record, f.Revision)
		}
		return err
	})
	return r, repeated, err
}

func (f *Feedback) insert(tx *store.Tx) error {
	err := tx.Exec(`INSERT INTO feedback (id, record, revision, helpful, idempotency_key, created) VALUES (?, ?, ?, ?, ?, ?)`,
		f.ID, f.Record, f.Revision, f.Helpful, f.Key, f.Created)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE records SET usefulness = usefulness + iif(?, 1, -1) WHERE id = ? AND revision = ?`, f.Helpful, f.Record, f.Revision)
}
