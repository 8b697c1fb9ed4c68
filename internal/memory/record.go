package memory

import (
	"context"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// Record is one version of a record.
type Record struct {
	ID    string
	Scope Scope
	// Revision counts from 1 up to Current.
	Revision, Current int
	Note              *Note
	// Approved is when this version was.
	Approved string
	// Helpful and Unhelpful count the feedback on this version.
	Helpful, Unhelpful int

	archived bool
}

// Status returns "active", "superseded" or "archived".
func (r *Record) Status() string {
	switch {
	case r.archived:
		return "archived"
	case r.Revision < r.Current:
		return "superseded"
	}
	return "active"
}

// Get returns a version of a record in one of scopes; revision 0 is the current one.
func (s *Store) Get(ctx context.Context, scopes []Scope, id string, revision int) (r *Record, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		r, err = visibleRecord(tx, scopes, id, revision)
		return err
	})
	return r, err
}

func visibleRecord(tx *store.Tx, scopes []Scope, id string, revision int) (*Record, error) {
	seq, err := tx.Int(`SELECT seq FROM records WHERE id = ?`, id)
	if err != nil {
		return nil, err
	}
	r, err := loadRecord(tx, seq, 0)
	if err != nil {
		return nil, err
	}
	if r == nil || !slices.Contains(scopes, r.Scope) {
		p, err := visibleProposal(tx, scopes, id)
		if err != nil {
			return nil, err
		}
		if p.Record != id {
			return nil, failure.New(failure.NotFound, "%s is a proposal; its record is %s", id, p.Record)
		}
		return nil, failure.New(failure.NotFound, "%s is a %s proposal, not a record", id, p.Status())
	}
	if revision < 0 || revision > r.Current {
		return nil, failure.New(failure.NotFound, "%s has no revision %d; its latest is %d", id, revision, r.Current)
	}
	if revision == 0 {
		return r, nil
	}
	return loadRecord(tx, seq, revision)
}

// loadRecord returns nil if there is no such version.
func loadRecord(tx *store.Tx, seq int64, revision int) (r *Record, err error) {
	err = tx.Each(`SELECT r.id, s.namespace, s.project, s.workspace, v.revision, r.revision, r.archived, p.note, d.created,
			(SELECT count(*) FROM feedback f WHERE f.record = r.id AND f.revision = v.revision AND f.helpful),
			(SELECT count(*) FROM feedback f WHERE f.record = r.id AND f.revision = v.revision AND NOT f.helpful)
		FROM records r JOIN scopes s ON s.id = r.scope
		JOIN versions v ON v.record = r.id AND v.revision = coalesce(nullif(?, 0), r.revision)
		JOIN proposals p ON p.id = v.proposal JOIN reviews d ON d.proposal = p.id
		WHERE r.seq = ?`, func(row store.Row) (err error) {
		r = &Record{
			ID: row.Text(0), Scope: Scope{row.Text(1), row.Text(2), row.Text(3)}, Revision: row.Int(4), Current: row.Int(5),
			archived: row.Bool(6), Approved: row.Text(8), Helpful: row.Int(9), Unhelpful: row.Int(10),
		}
		r.Note, err = decodeNote(row.Blob(7))
		return err
	}, revision, seq)
	return r, err
}

// indexedRecord returns the current version of a record that the index names.
func indexedRecord(tx *store.Tx, seq int64) (*Record, error) {
	r, err := loadRecord(tx, seq, 0)
	if r == nil && err == nil {
		return nil, failure.New(failure.IO, "the memory's index names a record that does not exist; run: tenon memory rebuild-index")
	}
	return r, err
}
