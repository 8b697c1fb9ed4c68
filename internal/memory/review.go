package memory

import (
	"cmp"
	"context"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// The decisions.
const (
	Approve = "approve"
	Reject  = "reject"
)

// Review is the one and final decision on a proposal. Its JSON form is exported.
type Review struct {
	Proposal string `json:"proposal"`
	Decision string `json:"decision"`
	// Reviewer is the caller's word; nothing verifies it.
	Reviewer string `json:"reviewer,omitempty"`
	Comment  string `json:"comment,omitempty"`
	Key      string `json:"idempotency_key,omitempty"`
	Created  string `json:"created"`
}

// Review decides on a proposal in one of scopes. Approval changes the record and
// the index in the same transaction; if the record has moved on, it fails and the
// proposal stays pending. The same decision again changes nothing and is repeated.
func (s *Store) Review(ctx context.Context, scopes []Scope, review Review) (p *Proposal, repeated bool, err error) {
	if review.Decision != Approve && review.Decision != Reject {
		return nil, false, invalid("review needs decision: approve or reject")
	}
	err = cmp.Or(checkText("comment", maxSummaryBytes, review.Comment), checkText("author", maxLabelBytes, review.Reviewer),
		checkText("idempotency_key", maxLabelBytes, review.Key))
	if err != nil {
		return nil, false, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if p, err = visibleProposal(tx, scopes, review.Proposal); err != nil {
			return err
		}
		if repeated = p.Review != nil; repeated {
			if p.Review.Decision != review.Decision {
				return failure.New(failure.VersionConflict, "%s is already %s, and a review is final; make a new proposal", p.ID, p.Status())
			}
			return nil
		}
		review.Created = now()
		p.Review = &review
		head, err := p.decide(tx)
		if err != nil || review.Decision == Reject {
			return err
		}
		if err := head.unindex(tx); err != nil || p.Note == nil {
			return err
		}
		if err := refuseDuplicate(tx, head.scope, p.Note); err != nil {
			return err
		}
		return head.index(tx, p.Note)
	})
	return p, repeated, err
}

// decide stores p.Review and, for an approval, moves the record's head. It leaves the index alone.
func (p *Proposal) decide(tx *store.Tx) (entry, error) {
	r := p.Review
	err := tx.Exec(`INSERT INTO reviews (proposal, decision, reviewer, comment, idempotency_key, created) VALUES (?, ?, ?, ?, ?, ?)`,
		p.ID, r.Decision, r.Reviewer, r.Comment, r.Key, r.Created)
	if err != nil || r.Decision == Reject {
		return entry{}, err
	}
	var head entry
	var revision int
	var archived bool
	_, err = tx.One(`SELECT seq, revision, archived FROM records WHERE id = ?`, func(row store.Row) {
		head.record, revision, archived = row.Int64(0), row.Int(1), row.Bool(2)
	}, p.Record)
	if err = cmp.Or(err, checkBase(p, revision, archived)); err != nil {
		return head, err
	}
	if head.scope, err = p.Scope.id(tx); err != nil {
		return head, err
	}
	switch p.Operation {
	case Archive:
		return head, tx.Exec(`UPDATE records SET archived = 1 WHERE seq = ?`, head.record)
	case Replace:
		err = tx.Exec(`UPDATE records SET revision = ?, usefulness = 0 WHERE seq = ?`, p.Revision(), head.record)
	default:
		err = tx.Exec(`INSERT INTO records (id, scope, revision) VALUES (?, ?, 1)`, p.Record, head.scope)
		head.record = tx.LastID()
	}
	if err != nil {
		return head, err
	}
	return head, tx.Exec(`INSERT INTO versions (record, revision, proposal) VALUES (?, ?, ?)`, p.Record, p.Revision(), p.ID)
}

// checkBase fails unless p was written against the record as it stands. Revision 0 is no record.
func checkBase(p *Proposal, revision int, archived bool) error {
	var conflict *failure.Error
	switch {
	case archived:
		conflict = failure.New(failure.VersionConflict, "%s is archived, and cannot change any more; propose a new record", p.Record)
	case p.Base != revision:
		conflict = failure.New(failure.VersionConflict, "%s is at revision %d, but the proposal was written against revision %d; read the record and propose again", p.Record, revision, p.Base)
	default:
		return nil
	}
	return conflict.With("record", p.Record)
}

func refuseDuplicate(tx *store.Tx, scope int64, note *Note) error {
	var other string
	found, err := tx.One(`SELECT r.id FROM search_facets f JOIN records r ON r.seq = f.record WHERE f.scope = ? AND f.facet = ? AND f.value = ?`,
		func(row store.Row) { other = row.Text(0) }, scope, facetFingerprint, note.fingerprint())
	if found {
		return failure.New(failure.AlreadyExists, "%s has the same title and content already; reject this proposal", other).With("record", other)
	}
	return err
}
