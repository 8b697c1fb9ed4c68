package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/memory"
)

const (
	recordsOnAPage = 10
	excerptBytes   = 300
)

// noteEntry is a note as replies show it, less its content.
type noteEntry struct {
	Title         string            `json:"title,omitempty"`
	Kind          string            `json:"kind,omitempty"`
	Summary       string            `json:"summary,omitempty"`
	Tags          []string          `json:"tags,omitempty"`
	Pinned        bool              `json:"pinned,omitempty"`
	Applicability []string          `json:"applicability,omitempty"`
	Anchors       []memory.Standing `json:"anchors,omitempty"`
	Stale         bool              `json:"stale,omitempty"`
	// Excerpt stands for the content in a list.
	Excerpt string `json:"excerpt,omitempty"`
}

func (m *remembering) describeNote(ctx context.Context, n *memory.Note) noteEntry {
	e := noteEntry{Title: Clip(m.Mask(n.Heading()), 500), Kind: n.Kind, Summary: n.Summary, Tags: n.Tags, Pinned: n.Pinned, Applicability: n.Applicability}
	for _, anchor := range n.Anchors {
		e.Anchors = append(e.Anchors, m.code.Check(ctx, anchor))
	}
	e.Stale = slices.ContainsFunc(e.Anchors, memory.Standing.IsStale)
	return e
}

func (m *remembering) excerpt(n *memory.Note) string {
	return Clip(strings.Join(strings.Fields(m.Mask(cmp.Or(n.Summary, n.Content))), " "), excerptBytes)
}

// write puts about, and the note's own marks, after a heading.
func (e noteEntry) write(w *Writer, heading string, about ...string) {
	about = append(about, e.Kind)
	if e.Pinned {
		about = append(about, "pinned")
	}
	if e.Tags != nil {
		about = append(about, "tags: "+strings.Join(e.Tags, " "))
	}
	if e.Applicability != nil {
		about = append(about, "for "+strings.Join(e.Applicability, " "))
	}
	if e.Stale {
		e.Title += " [stale]"
	}
	w.Line("%s %s (%s)", heading, e.Title, strings.Join(slices.DeleteFunc(about, func(s string) bool { return s == "" }), ", "))
	for _, anchor := range e.Anchors {
		w.Line("  anchor %s: %s", anchor.Target, anchor.State)
	}
	if text := cmp.Or(e.Excerpt, e.Summary); text != "" {
		w.Line("  %s", text)
	}
}

type recordEntry struct {
	ID string `json:"id"`
	noteEntry
	Scope     string `json:"scope"`
	Status    string `json:"status"`
	Revision  int    `json:"revision"`
	Approved  string `json:"approved"`
	Helpful   int    `json:"helpful,omitempty"`
	Unhelpful int    `json:"unhelpful,omitempty"`
}

func (m *remembering) describeRecord(ctx context.Context, r *memory.Record) recordEntry {
	return recordEntry{r.ID, m.describeNote(ctx, r.Note), r.Scope.Level(), r.Status(), r.Revision, r.Approved, r.Helpful, r.Unhelpful}
}

func writeRecord(w *Writer, e recordEntry) {
	day, _, _ := strings.Cut(e.Approved, "T")
	about := []string{e.Scope, fmt.Sprintf("revision %d of %s", e.Revision, day)}
	if e.Status != "active" {
		about = append(about, e.Status)
	}
	if e.Helpful+e.Unhelpful > 0 {
		about = append(about, fmt.Sprintf("helped %d of %d", e.Helpful, e.Helpful+e.Unhelpful))
	}
	e.write(w, e.ID, about...)
}

func (m *remembering) search(ctx context.Context) (*Reply, error) {
	query := memory.Query{Text: m.args.Query, Scopes: m.scopes[:1], Kind: m.args.Kind, Tags: m.args.Tags, Applicability: m.args.Applicability}
	if m.args.Ancestors {
		query.Scopes = m.scopes
	}
	hits, err := m.db.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	reply, count := &Reply{Repeatable: true}, hits.Len()
	if limit := m.args.Limit; limit > 0 && limit < count {
		m.Limit("these are the best %d of %d records", limit, count)
		reply.Data, count = struct {
			Total int `json:"total"`
		}{count}, limit
	}
	records := LazyList("records", count, func(i int) (recordEntry, error) {
		record, err := hits.At(ctx, i)
		if err != nil {
			return recordEntry{}, err
		}
		entry := m.describeRecord(ctx, record)
		entry.Summary, entry.Excerpt = "", m.excerpt(record.Note)
		return entry, nil
	}, writeRecord)
	reply.Sections = []Section{records.AtMost(cmp.Or(m.args.Limit, recordsOnAPage)).OrElse("no records match")}
	if count == 0 {
		return reply, m.explainMiss(ctx, query, reply)
	}
	return reply, nil
}

// explainMiss says what a search that found nothing did not look at.
func (m *remembering) explainMiss(ctx context.Context, query memory.Query, reply *Reply) error {
	waiting, err := m.db.Proposals(ctx, query.Scopes, memory.Pending)
	if err != nil {
		return err
	}
	if len(waiting) > 0 {
		m.Limit("not searched: %s awaiting review", Count(len(waiting), "proposal"))
		reply.Then("memory", m.next("pending", ""))
	}
	query.Scopes = m.scopes[len(query.Scopes):]
	wider, err := m.db.Search(ctx, query)
	if err == nil && wider.Len() > 0 {
		m.Limit("wider scopes hold %s for this search; pass ancestors", Count(wider.Len(), "record"))
		m.args.Ancestors = true
		reply.Then("memory", m.args.given())
	}
	return err
}

func (m *remembering) get(ctx context.Context) (*Reply, error) {
	record, err := m.db.Get(ctx, m.scopes, m.args.ID, m.args.Revision)
	if failure.Is(err, failure.NotFound) && m.args.Revision == 0 {
		return m.getProposal(ctx)
	} else if err != nil {
		return nil, err
	}
	proposals, err := m.db.History(ctx, record)
	if err != nil {
		return nil, err
	}
	entry := m.describeRecord(ctx, record)
	history := LazyList("history", len(proposals), func(i int) (proposalEntry, error) { return proposalEntryOf(proposals[i]), nil }, func(w *Writer, e proposalEntry) {
		w.Line("== history: %s", e.line())
	})
	return &Reply{
		Data: entry, Text: func(w *Writer) { writeRecord(w, entry) }, Repeatable: true,
		Sections: []Section{m.Block("content", record.Note.Content), history},
	}, nil
}

// getProposal also serves a record's id that has no record yet.
func (m *remembering) getProposal(ctx context.Context) (*Reply, error) {
	p, err := m.db.Proposal(ctx, m.scopes, m.args.ID)
	if err != nil {
		return nil, err
	}
	entry := proposalEntryOf(p)
	note, err := m.noteAtStake(ctx, p)
	if err != nil {
		return nil, err
	}
	entry.noteEntry = m.describeNote(ctx, note)
	return &Reply{
		Data: entry, Text: func(w *Writer) { writeProposal(w, entry) }, Repeatable: true,
		Sections: []Section{m.Block("content", note.Content)},
	}, nil
}

// noteAtStake is the note that a proposal would store or archive.
func (m *remembering) noteAtStake(ctx context.Context, p *memory.Proposal) (*memory.Note, error) {
	if p.Note != nil {
		return p.Note, nil
	}
	record, err := m.db.Get(ctx, m.scopes, p.Record, p.Base)
	if err != nil {
		return nil, err
	}
	return record.Note, nil
}

func (m *remembering) pending(ctx context.Context) (*Reply, error) {
	scopes, status := m.scopes, cmp.Or(m.args.Status, memory.Pending)
	if m.args.Scope != "" && !m.args.Ancestors {
		scopes = scopes[:1]
	}
	proposals, err := m.db.Proposals(ctx, scopes, status)
	if err != nil {
		return nil, err
	}
	proposals = slices.DeleteFunc(proposals, func(p *memory.Proposal) bool { return m.args.Operation != "" && p.Operation != m.args.Operation })
	list := LazyList("proposals", len(proposals), func(i int) (proposalEntry, error) {
		entry := proposalEntryOf(proposals[i])
		note, err := m.noteAtStake(ctx, proposals[i])
		if err == nil {
			entry.noteEntry = m.describeNote(ctx, note)
			entry.Summary, entry.Excerpt = "", m.excerpt(note)
		}
		return entry, err
	}, writeProposal)
	return &Reply{Repeatable: true, Sections: []Section{list.OrElse("no " + status + " proposals")}}, nil
}
