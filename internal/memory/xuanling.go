package memory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
)

// XuanLing exports its versions and heads beside the proposals and reviews that
// made them. They are only checked against those.
const xuanlingType = "xuanling_memory_export"

type xuanlingHeader struct {
	Format int `json:"format_version"`
	Schema int `json:"schema_version"`
}

// xuanlingLine has the keys of all of its entities.
type xuanlingLine struct {
	Namespace string `json:"namespace"`
	Scope     struct {
		Project   string `json:"project_id"`
		Workspace string `json:"workspace_id"`
	} `json:"scope"`
	Proposal string `json:"proposal_id"`
	Record   string `json:"record_id"`
	Revision int    `json:"revision"`
	Status   string `json:"status"`
	Key      string `json:"idempotency_key"`
	Created  string `json:"created_at"`

	Content       string `json:"content"`
	ContentSHA256 string `json:"content_sha256"`

	CurrentRevision int `json:"current_revision"`

	Operation      string           `json:"operation"`
	Target         string           `json:"target_record_id"`
	TargetRevision int              `json:"target_revision"`
	Payload        *xuanlingPayload `json:"payload"`
	Digest         string           `json:"request_digest"`
	Proposer       string           `json:"proposer_id"`

	Decision string `json:"decision"`
	Reviewer string `json:"reviewer_id"`
	Comment  string `json:"comment"`

	Event    string `json:"event_id"`
	Feedback string `json:"feedback"`
}

type xuanlingPayload struct {
	Note
	Applicability map[string][]string `json:"applicability"`
}

var xuanlingConditions = map[string]string{"operating_systems": "os", "architectures": "arch", "toolchains": "toolchain", "project_markers": "marker"}

func (p *xuanlingPayload) note() *Note {
	if p == nil {
		return nil
	}
	var conditions []string
	for theirs, ours := range xuanlingConditions {
		for _, value := range p.Applicability[theirs] {
			conditions = append(conditions, ours+"="+value)
		}
	}
	return &Note{Kind: p.Kind, Title: p.Title, Summary: p.Summary, Content: p.Content, Tags: sortedSet(p.Tags), Pinned: p.Pinned, Applicability: sortedSet(conditions)}
}

func parseXuanLing(lines []line) (*ledger, error) {
	if h, err := decodeLine[xuanlingHeader](lines[0]); err != nil {
		return nil, err
	} else if *h.value != (xuanlingHeader{Format: 1, Schema: 2}) {
		return nil, faultAt(h.line, "this XuanLing export has format %d and schema %d; Tenon reads format 1 with schema 2", h.value.Format, h.value.Schema)
	}
	entities, err := betweenEnds(lines)
	if err != nil {
		return nil, err
	}
	byKind := map[string][]numbered[xuanlingLine]{}
	for _, line := range entities {
		x, err := decodeLine[xuanlingLine](line)
		switch {
		case err != nil:
			return nil, err
		case !slices.Contains([]string{"record_version", "record_head", "proposal", "review", "feedback_event"}, line.kind):
			return nil, faultAt(line.number, "the type %q is unknown", line.kind)
		case line.kind == "record_version" && fmt.Sprintf("%x", sha256.Sum256([]byte(x.value.Content))) != x.value.ContentSHA256:
			return nil, faultAt(line.number, "its content does not have its SHA-256, so it was altered")
		case line.kind == "feedback_event" && x.value.Feedback != "helpful" && x.value.Feedback != "unhelpful":
			return nil, faultAt(line.number, "feedback must be helpful or unhelpful")
		}
		byKind[line.kind] = append(byKind[line.kind], x)
	}
	if err := verifyTrailer(lines); err != nil {
		return nil, err
	}
	l, proposals := xuanlingLedger(byKind)
	heads, err := l.replay()
	if err != nil {
		return nil, err
	}
	return l, crossCheck(byKind, proposals, heads)
}

func xuanlingLedger(byKind map[string][]numbered[xuanlingLine]) (*ledger, map[string]*Proposal) {
	// Its lines are in the order of their ids.
	for _, entities := range byKind {
		slices.SortStableFunc(entities, func(a, b numbered[xuanlingLine]) int { return a.value.time().Compare(b.value.time()) })
	}
	made := map[string]string{}
	for _, v := range byKind["record_version"] {
		made[v.value.Proposal] = v.value.Record
	}
	l, proposals, bases := &ledger{}, map[string]*Proposal{}, map[string]int{}
	for _, n := range byKind["proposal"] {
		x := n.value
		p := &Proposal{
			ID: x.Proposal, Scope: Scope{x.Namespace, x.Scope.Project, x.Scope.Workspace}, Operation: x.Operation,
			Record: cmp.Or(x.Target, made[x.Proposal], x.Proposal), Base: x.TargetRevision, Note: x.Payload.note(),
			Proposer: x.Proposer, Key: x.Key, Digest: x.Digest, Created: x.Created,
		}
		l.proposals, proposals[p.ID], bases[p.ID] = append(l.proposals, numbered[Proposal]{n.line, p}), p, p.Base
	}
	for _, n := range byKind["review"] {
		x := n.value
		l.reviews = append(l.reviews, numbered[Review]{n.line, &Review{x.Proposal, x.Decision, x.Reviewer, x.Comment, x.Key, x.Created}})
	}
	// A clock can step back; revisions cannot.
	slices.SortStableFunc(l.reviews, func(a, b numbered[Review]) int { return bases[a.value.Proposal] - bases[b.value.Proposal] })
	for _, n := range byKind["feedback_event"] {
		x := n.value
		l.feedback = append(l.feedback, numbered[Feedback]{n.line, &Feedback{x.Event, x.Record, x.Revision, x.Feedback == "helpful", x.Key, x.Created}})
	}
	return l, proposals
}

func (x *xuanlingLine) time() time.Time {
	created, _ := time.Parse(time.RFC3339, x.Created) // The ledger refuses a bad one.
	return created
}

// crossCheck fails where the export says something that its reviews do not lead to.
func crossCheck(byKind map[string][]numbered[xuanlingLine], proposals map[string]*Proposal, heads map[string]head) error {
	for _, n := range byKind["proposal"] {
		if status := proposals[n.value.Proposal].Status(); status != n.value.Status {
			return faultAt(n.line, "the proposal is marked %q, but by the reviews it is %s", n.value.Status, status)
		}
	}
	for _, n := range byKind["record_version"] {
		x := n.value
		if p := proposals[x.Proposal]; p == nil || p.Status() != Approved || p.Note == nil || p.Record != x.Record || p.Revision() != x.Revision || p.Note.Content != x.Content {
			return faultAt(n.line, "no approved proposal makes revision %d of %q", x.Revision, x.Record)
		}
	}
	for _, n := range byKind["record_head"] {
		x := n.value
		if heads[x.Record] != (head{Scope{x.Namespace, x.Scope.Project, x.Scope.Workspace}, x.CurrentRevision, x.Status == "archived"}) {
			return faultAt(n.line, "the reviews do not leave %q as this line says", x.Record)
		}
	}
	return nil
}
