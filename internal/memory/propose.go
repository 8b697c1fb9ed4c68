package memory

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// Request asks for a proposal. The digest of its JSON form is stored to recognise
// a retry, so a new field must be left out when it is zero.
type Request struct {
	// Scopes are where Record may lie. A new record goes into the first.
	Scopes []Scope `json:"-"`
	// Record is the id of the record to replace or archive, or empty to create one.
	Record string `json:"record,omitzero"`
	// Base is the revision that the caller has seen; 0 means the current one.
	Base     int    `json:"base,omitzero"`
	Archive  bool   `json:"archive,omitzero"`
	Draft    Draft  `json:"draft"`
	Proposer string `json:"-"`
	// Key makes a retry return the first proposal, whatever has happened since.
	Key string `json:"-"`
}

func (r Request) digest() string {
	sum := sha256.Sum256(encode(r))
	return hex.EncodeToString(sum[:16])
}

func (r Request) check() error {
	switch note := r.Draft.over(Note{}, nil); {
	case r.Record == "" && (r.Archive || r.Base != 0):
		return invalid("archive and revision need the id of a record")
	case r.Record == "" && (note.Title == "" || note.Content == ""):
		return invalid("a new record needs a title and content")
	case r.Archive && !r.Draft.isEmpty():
		return invalid("archive takes only the record's id; to change the record, leave archive out")
	case r.Record != "" && !r.Archive && r.Draft.isEmpty():
		return invalid("give what is to change in %s, or archive", r.Record)
	}
	return cmp.Or(r.Draft.check(), checkText("author", maxLabelBytes, r.Proposer), checkText("idempotency_key", maxLabelBytes, r.Key),
		checkText("the scope", maxContentBytes, r.Scopes[0].Namespace, r.Scopes[0].Project, r.Scopes[0].Workspace))
}

// Propose stores a proposal, which changes no record until it is approved. It
// returns an earlier one instead if the key is known, or if the same is still
// pending. anchor is called for each of the draft's targets.
func (s *Store) Propose(ctx context.Context, r Request, anchor func(target string) (Anchor, error)) (p *Proposal, repeated bool, err error) {
	if err := r.check(); err != nil {
		return nil, false, err
	}
	// A retry must succeed even if its targets have gone since.
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		p, err = r.retried(tx)
		return err
	})
	if p != nil || err != nil {
		return p, p != nil, err
	}
	var anchors []Anchor
	for _, target := range r.Draft.Anchors {
		found, err := anchor(target)
		if err != nil {
			return nil, false, err
		}
		if !slices.Contains(anchors, found) {
			anchors = append(anchors, found)
		}
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if p, err = r.retried(tx); p != nil || err != nil {
			repeated = true
			return err
		}
		if p, err = r.proposal(tx, anchors); err != nil {
			return err
		}
		twin, err := pendingTwin(tx, p)
		if repeated = twin != nil; repeated || err != nil {
			p = twin
			return err
		}
		return p.insert(tx)
	})
	return p, repeated, err
}

// retried returns the proposal that was made under the request's key, if any.
func (r Request) retried(tx *store.Tx) (*Proposal, error) {
	if r.Key == "" {
		return nil, nil
	}
	scope := r.Scopes[0]
	if r.Record != "" {
		record, err := visibleRecord(tx, r.Scopes, r.Record, 0)
		if err != nil {
			return nil, err
		}
		scope = record.Scope
	}
	id, err := scope.id(tx)
	if err != nil {
		return nil, err
	}
	found, err := selectProposals(tx, `WHERE p.scope = ? AND p.idempotency_key = ? AND p.idempotency_key <> ''`, id, r.Key)
	switch {
	case len(found) == 0 || err != nil:
		return nil, err
	case found[0].Digest != r.digest():
		return nil, failure.New(failure.AlreadyExists, "this idempotency_key was used for a different proposal, %s; use a new key", found[0].ID)
	}
	return found[0], nil
}

func (r Request) proposal(tx *store.Tx, anchors []Anchor) (*Proposal, error) {
	id := newID("m")
	p := &Proposal{ID: id, Scope: r.Scopes[0], Operation: Create, Record: id, Proposer: r.Proposer, Key: r.Key, Digest: r.digest(), Created: now()}
	var old Note
	if r.Record != "" {
		record, err := visibleRecord(tx, r.Scopes, r.Record, 0)
		if err != nil {
			return nil, err
		}
		p.Scope, p.Operation, p.Record, p.Base, old = record.Scope, Replace, record.ID, cmp.Or(r.Base, record.Current), *record.Note
		if err := checkBase(p, record.Current, record.archived); err != nil {
			return nil, err
		}
	}
	if r.Archive {
		p.Operation = Archive
		return p, nil
	}
	switch p.Note = r.Draft.over(old, anchors); {
	case !p.Scope.isSound():
		return nil, invalid("the scope needs a namespace, and a workspace needs a project; none may hold a NUL")
	case len(anchors) > 0 && p.Scope.Level() == Global:
		return nil, invalid("a global record cannot have anchors, which name one project's code; use the project scope")
	case bytes.Equal(encode(p.Note), encode(old)):
		return nil, invalid("revision %d of %s says exactly this already", p.Base, p.Record)
	}
	return p, nil
}

// pendingTwin returns a pending proposal that differs from p only in its id. One with a key is always new.
func pendingTwin(tx *store.Tx, p *Proposal) (*Proposal, error) {
	scope, err := p.Scope.id(tx)
	if p.Key != "" || err != nil {
		return nil, err
	}
	found, err := selectProposals(tx, `WHERE p.scope = ? AND p.request_digest = ? AND p.base = ? AND v.seq IS NULL`, scope, p.Digest, p.Base)
	for _, twin := range found {
		if bytes.Equal(encode(twin.Note), encode(p.Note)) {
			return twin, err
		}
	}
	return nil, err
}
