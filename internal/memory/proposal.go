package memory

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// What a proposal can do.
const (
	Create  = "create"
	Replace = "replace"
	Archive = "archive"
)

// The statuses of a proposal.
const (
	Pending  = "pending"
	Approved = "approved"
	Rejected = "rejected"
)

// Proposal asks for a change to one record. It never changes, so its id names
// exactly what a review decides on. Its JSON form is exported.
type Proposal struct {
	ID        string `json:"id"`
	Scope     Scope  `json:"scope"`
	Operation string `json:"operation"`
	// Record is the record's id. A new record takes that of its proposal.
	Record string `json:"record"`
	// Base is the revision to replace or archive.
	Base int `json:"base,omitempty"`
	// Note is nil for Archive.
	Note     *Note  `json:"note,omitempty"`
	Proposer string `json:"proposer,omitempty"`
	Key      string `json:"idempotency_key,omitempty"`
	Digest   string `json:"request_digest,omitempty"`
	Created  string `json:"created"`

	// Review is nil while the proposal is pending.
	Review *Review `json:"-"`
}

// Status returns Pending, Approved or Rejected.
func (p *Proposal) Status() string {
	switch {
	case p.Review == nil:
		return Pending
	case p.Review.Decision == Approve:
		return Approved
	}
	return Rejected
}

// Revision is the record's revision once p is approved.
func (p *Proposal) Revision() int {
	if p.Operation == Archive {
		return p.Base
	}
	return p.Base + 1
}

func (p *Proposal) insert(tx *store.Tx) error {
	scope, err := p.Scope.ensure(tx)
	if err != nil {
		return err
	}
	var note any
	if p.Note != nil {
		note = string(encode(p.Note))
	}
	return tx.Exec(`INSERT INTO proposals (id, scope, operation, record, base, note, proposer, idempotency_key, request_digest, created)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, p.ID, scope, p.Operation, p.Record, p.Base, note, p.Proposer, p.Key, p.Digest, p.Created)
}

// selectProposals returns the proposals that a constant SQL clause picks, from p and its review v.
func selectProposals(tx *store.Tx, clause string, args ...any) (found []*Proposal, err error) {
	err = tx.Each(`SELECT p.id, s.namespace, s.project, s.workspace, p.operation, p.record, p.base, p.note, p.proposer,
			p.idempotency_key, p.request_digest, p.created, v.decision, v.reviewer, v.comment, v.idempotency_key, v.created
		FROM proposals p JOIN scopes s ON s.id = p.scope LEFT JOIN reviews v ON v.proposal = p.id `+clause, func(row store.Row) (err error) {
		p := &Proposal{
			ID: row.Text(0), Scope: Scope{row.Text(1), row.Text(2), row.Text(3)}, Operation: row.Text(4), Record: row.Text(5),
			Base: row.Int(6), Proposer: row.Text(8), Key: row.Text(9), Digest: row.Text(10), Created: row.Text(11),
		}
		if !row.Null(7) {
			p.Note, err = decodeNote(row.Blob(7))
		}
		if !row.Null(12) {
			p.Review = &Review{p.ID, row.Text(12), row.Text(13), row.Text(14), row.Text(15), row.Text(16)}
		}
		found = append(found, p)
		return err
	}, args...)
	return found, err
}

func decodeNote(data []byte) (*Note, error) {
	var note Note
	if err := json.Unmarshal(data, &note); err != nil {
		return nil, fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return &note, nil
}

func visibleProposal(tx *store.Tx, scopes []Scope, id string) (*Proposal, error) {
	found, err := selectProposals(tx, `WHERE p.id = ?`, id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 || !slices.Contains(scopes, found[0].Scope) {
		return nil, failure.New(failure.NotFound, "nothing in these scopes of the namespace %s has the id %s", scopes[0].Namespace, id)
	}
	return found[0], nil
}

// Proposal returns a proposal that lies in one of scopes.
func (s *Store) Proposal(ctx context.Context, scopes []Scope, id string) (p *Proposal, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		p, err = visibleProposal(tx, scopes, id)
		return err
	})
	return p, err
}

// Proposals lists those in scopes that have a status, oldest first.
func (s *Store) Proposals(ctx context.Context, scopes []Scope, status string) (found []*Proposal, err error) {
	decision := map[string]any{Approved: Approve, Rejected: Reject}[status]
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		ids, err := scopeIDs(tx, scopes)
		if err != nil || ids == nil {
			return err
		}
		found, err = selectProposals(tx, `WHERE p.scope IN (SELECT value FROM json_each(?)) AND v.decision IS ? ORDER BY p.seq`, string(encode(ids)), decision)
		return err
	})
	return found, err
}

// History returns every proposal for a record, oldest first.
func (s *Store) History(ctx context.Context, r *Record) (found []*Proposal, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		found, err = selectProposals(tx, `WHERE p.record = ? ORDER BY p.seq`, r.ID)
		return err
	})
	return found, err
}
