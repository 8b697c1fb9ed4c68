package tools

import (
	"context"
	"fmt"

	"tenon/internal/failure"
	"tenon/internal/memory"
)

// proposalEntry is a proposal as replies show it.
type proposalEntry struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	Operation string `json:"operation"`
	Record    string `json:"record"`
	// Revision is the record's after approval.
	Revision int    `json:"revision"`
	Scope    string `json:"scope"`
	noteEntry
	Proposed string `json:"proposed"`
	Proposer string `json:"proposer,omitempty"`
	Reviewed string `json:"reviewed,omitempty"`
	Reviewer string `json:"reviewer,omitempty"`
	Comment  string `json:"comment,omitempty"`
	// Repeated says that the call stored nothing new.
	Repeated bool `json:"repeated,omitempty"`
}

func proposalEntryOf(p *memory.Proposal) proposalEntry {
	e := proposalEntry{
		ID: p.ID, Status: p.Status(), Operation: p.Operation, Record: p.Record, Revision: p.Revision(),
		Scope: p.Scope.Level(), Proposed: p.Created, Proposer: p.Proposer,
	}
	if r := p.Review; r != nil {
		e.Reviewed, e.Reviewer, e.Comment = r.Created, r.Reviewer, r.Comment
	}
	return e
}

func (e proposalEntry) line() string {
	line := fmt.Sprintf("%s %s", e.ID, e.Status)
	if e.Reviewer != "" {
		line += " by " + e.Reviewer
	}
	if e.Comment != "" {
		line += fmt.Sprintf(" (%q)", e.Comment)
	}
	switch e.Operation {
	case memory.Create:
		line += ": create"
	case memory.Replace:
		line += fmt.Sprintf(": replace revision %d of %s", e.Revision-1, e.Record)
	default:
		line += fmt.Sprintf(": archive revision %d of %s", e.Revision, e.Record)
	}
	return line
}

func writeProposal(w *Writer, e proposalEntry) {
	about := []string{e.Scope}
	if e.Proposer != "" {
		about = append(about, "from "+e.Proposer)
	}
	e.write(w, e.line()+":", about...)
}

func proposalReply(p *memory.Proposal, repeated bool) *Reply {
	e := proposalEntryOf(p)
	e.Repeated = repeated
	return &Reply{Data: e, Text: func(w *Writer) {
		w.Line("%s in the %s scope%s", e.line(), e.Scope, repeatedNote(repeated))
	}}
}

func repeatedNote(repeated bool) string {
	if repeated {
		return " (a repeat; nothing new was stored)"
	}
	return ""
}

func (m *remembering) propose(ctx context.Context) (*Reply, error) {
	if m.args.ID != "" && m.args.Scope != "" {
		if record, err := m.db.Get(ctx, m.scopes, m.args.ID, 0); err == nil && record.Scope != m.scopes[0] {
			return nil, invalid("%s is in the %s scope, and a record cannot move; propose a new one and archive this", record.ID, record.Scope.Level())
		}
	}
	request := memory.Request{
		Scopes: m.scopes, Record: m.args.ID, Base: m.args.Revision, Archive: m.args.Archive,
		Draft: m.args.Draft, Proposer: m.args.Author, Key: m.args.Key,
	}
	p, repeated, err := m.db.Propose(ctx, request, func(written string) (memory.Anchor, error) { return m.code.Anchor(ctx, written) })
	if err != nil {
		return nil, m.offeringRecord(err)
	}
	reply := proposalReply(p, repeated)
	switch {
	case p.Review != nil:
	case m.Host.options.Memory.HumanReview:
		m.Limit("it takes effect once a person approves it with: tenon memory review")
	default:
		reply.Then("memory", m.next("review", p.ID)).Next.Fill = []string{"decision"}
	}
	return reply, nil
}

func (m *remembering) review(ctx context.Context) (*Reply, error) {
	if m.args.Decision == memory.Approve && m.Host.options.Memory.HumanReview {
		return nil, failure.New(failure.NeedsReview, "this server leaves approval to a person; ask the user to run: tenon memory review")
	}
	if m.args.Revision != 0 {
		p, err := m.db.Proposal(ctx, m.scopes, m.args.ID)
		if err != nil {
			return nil, err
		}
		if p.Revision() != m.args.Revision {
			return nil, failure.New(failure.VersionConflict, "%s is the proposal for revision %d, not %d", p.ID, p.Revision(), m.args.Revision)
		}
	}
	p, repeated, err := m.db.Review(ctx, m.scopes, memory.Review{
		Proposal: m.args.ID, Decision: m.args.Decision, Reviewer: m.args.Author, Comment: m.args.Comment, Key: m.args.Key,
	})
	if err != nil {
		return nil, m.offeringRecord(err)
	}
	return proposalReply(p, repeated), nil
}

func (m *remembering) feedback(ctx context.Context) (*Reply, error) {
	if m.args.Helpful == nil {
		return nil, invalid("feedback needs helpful: true or false")
	}
	r, repeated, err := m.db.Rate(ctx, m.scopes, memory.Feedback{Record: m.args.ID, Revision: m.args.Revision, Helpful: *m.args.Helpful, Key: m.args.Key})
	if err != nil {
		return nil, err
	}
	data := struct {
		ID        string `json:"id"`
		Revision  int    `json:"revision"`
		Helpful   int    `json:"helpful"`
		Unhelpful int    `json:"unhelpful"`
		Repeated  bool   `json:"repeated,omitempty"`
	}{r.ID, r.Revision, r.Helpful, r.Unhelpful, repeated}
	return &Reply{Data: data, Text: func(w *Writer) {
		w.Line("revision %d of %s: %d helpful, %d unhelpful%s", r.Revision, r.ID, r.Helpful, r.Unhelpful, repeatedNote(repeated))
	}}, nil
}
