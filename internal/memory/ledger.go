package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tenon/internal/failure"
)

// ledger is what an export holds.
type ledger struct {
	proposals []numbered[Proposal]
	// reviews are in an order in which they can be applied.
	reviews  []numbered[Review]
	feedback []numbered[Feedback]
}

// numbered is an entity with the number of its line.
type numbered[T any] struct {
	line  int
	value *T
}

// faultAt reports what is wrong with an export.
func faultAt(line int, format string, args ...any) error {
	cause := failure.New(failure.InvalidInput, format, args...)
	return invalid("line %d: %s; nothing was imported", line, cause.Message).With("line", line)
}

// head is where a record stands after some reviews.
type head struct {
	scope    Scope
	revision int
	archived bool
}

// replay checks that the ledger could have come about, joins each proposal to its
// review, and returns the records that result.
func (l *ledger) replay() (map[string]head, error) {
	proposals, err := l.proposalsByID()
	if err != nil {
		return nil, err
	}
	heads, err := l.applyReviews(proposals)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(l.checkProposals(heads), l.checkFeedback(heads)); err != nil {
		return nil, err
	}
	return heads, nil
}

func (l *ledger) applyReviews(proposals map[string]*Proposal) (map[string]head, error) {
	heads := map[string]head{}
	for _, r := range l.reviews {
		p := proposals[r.value.Proposal]
		switch {
		case p == nil:
			return nil, faultAt(r.line, "there is no proposal %q to review", r.value.Proposal)
		case p.Review != nil:
			return nil, faultAt(r.line, "%q is reviewed twice", p.ID)
		case r.value.Decision != Approve && r.value.Decision != Reject || !isTime(r.value.Created):
			return nil, faultAt(r.line, "a review needs a decision, approve or reject, and a time")
		}
		if p.Review = r.value; p.Status() == Approved {
			if h := heads[p.Record]; h.archived || h.revision != p.Base {
				return nil, faultAt(r.line, "%q is approved, but does not follow from the version of %q before it", p.ID, p.Record)
			}
			heads[p.Record] = head{p.Scope, p.Revision(), p.Operation == Archive}
		}
	}
	return heads, nil
}

// checkProposals makes sure that each record is created once, and changed only from revisions that it has had.
func (l *ledger) checkProposals(heads map[string]head) error {
	scopes := map[string]Scope{}
	for _, p := range l.proposals {
		if p.value.Operation == Create {
			if _, taken := scopes[p.value.Record]; taken {
				return faultAt(p.line, "the record %q is created twice", p.value.Record)
			}
			scopes[p.value.Record] = p.value.Scope
		}
	}
	for _, p := range l.proposals {
		if p.value.Base > heads[p.value.Record].revision || p.value.Scope != scopes[p.value.Record] {
			return faultAt(p.line, "its scope has no revision %d of %q", p.value.Base, p.value.Record)
		}
	}
	return nil
}

func (l *ledger) checkFeedback(heads map[string]head) error {
	seen := map[string]bool{}
	for _, f := range l.feedback {
		switch {
		case f.value.ID == "" || seen[f.value.ID] || !isTime(f.value.Created):
			return faultAt(f.line, "feedback needs an id of its own and a time")
		case f.value.Revision < 1 || f.value.Revision > heads[f.value.Record].revision:
			return faultAt(f.line, "there is no revision %d of %q", f.value.Revision, f.value.Record)
		}
		seen[f.value.ID] = true
	}
	return nil
}

func (l *ledger) proposalsByID() (map[string]*Proposal, error) {
	type scopedKey struct {
		Scope
		key string
	}
	proposals, keys := map[string]*Proposal{}, map[scopedKey]bool{}
	for _, n := range l.proposals {
		p := n.value
		switch flaw := p.flaw(); {
		case flaw != "":
			return nil, faultAt(n.line, "%s", flaw)
		case proposals[p.ID] != nil:
			return nil, faultAt(n.line, "the id %q is used twice", p.ID)
		case p.Key != "" && keys[scopedKey{p.Scope, p.Key}]:
			return nil, faultAt(n.line, "the idempotency key %q is used twice in one scope", p.Key)
		}
		p.Review = nil
		proposals[p.ID], keys[scopedKey{p.Scope, p.Key}] = p, true
	}
	return proposals, nil
}

// flaw says what makes a proposal meaningless. Limits on size are not applied: an import loses nothing.
func (p *Proposal) flaw() string {
	switch {
	case p.ID == "" || p.Record == "" || !p.Scope.isSound() || !isTime(p.Created):
		return "a proposal needs an id, a record, a scope and a time"
	case !slices.Contains([]string{Create, Replace, Archive}, p.Operation):
		return "the operation must be create, replace or archive"
	case p.Base < 0 || (p.Base == 0) != (p.Operation == Create) || (p.Note == nil) != (p.Operation == Archive):
		return "the proposal's note or revision does not fit its operation"
	case p.Note != nil && (!slices.Contains(Kinds, p.Note.Kind) || strings.TrimSpace(p.Note.Content) == ""):
		return "a note needs content and a known kind"
	}
	return ""
}

func isTime(s string) bool {
	_, err := time.Parse(time.RFC3339, s)
	return err == nil
}
