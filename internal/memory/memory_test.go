package memory

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tenon/internal/failure"
	"tenon/internal/store"
)

var (
	here    = Scope{"default", "/app", "/app"}
	lineage = here.Lineage()
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bench is a store with shorthands that fail the test.
type bench struct {
	*Store
	t testing.TB
}

func openAt(t testing.TB, path string) bench {
	s := must(Open(t.Context(), path))
	t.Cleanup(func() { s.Close() })
	return bench{s, t}
}

func fresh(t testing.TB) bench { return openAt(t, filepath.Join(t.TempDir(), "memory.db")) }

func anchorAnywhere(target string) (Anchor, error) {
	file, _, _ := strings.Cut(target, "#")
	return Anchor{target, file, "0123456789abcdef"}, nil
}

func (b bench) tryPropose(r Request) (*Proposal, bool, error) {
	if r.Scopes == nil {
		r.Scopes = lineage
	}
	return b.Propose(b.t.Context(), r, anchorAnywhere)
}

func (b bench) propose(r Request) *Proposal {
	b.t.Helper()
	p, _, err := b.tryPropose(r)
	if err != nil {
		b.t.Fatal(err)
	}
	return p
}

func (b bench) decide(p *Proposal, decision string) error {
	_, _, err := b.Review(b.t.Context(), p.Scope.Lineage(), Review{Proposal: p.ID, Decision: decision})
	return err
}

func (b bench) apply(r Request) string {
	b.t.Helper()
	p := b.propose(r)
	if err := b.decide(p, Approve); err != nil {
		b.t.Fatal(err)
	}
	return p.Record
}

func (b bench) add(title, content string) string {
	b.t.Helper()
	return b.apply(Request{Draft: Draft{Title: title, Content: content}})
}

func (b bench) rate(f Feedback) *Record {
	b.t.Helper()
	r, _, err := b.Rate(b.t.Context(), lineage, f)
	if err != nil {
		b.t.Fatal(err)
	}
	return r
}

func (b bench) records(q Query) (records []*Record) {
	b.t.Helper()
	if q.Scopes == nil {
		q.Scopes = lineage
	}
	hits, err := b.Search(b.t.Context(), q)
	if err != nil {
		b.t.Fatalf("%q: %v", q.Text, err)
	}
	for i := range hits.Len() {
		records = append(records, must(hits.At(b.t.Context(), i)))
	}
	return records
}

func (b bench) expect(q Query, want ...string) {
	b.t.Helper()
	var got []string
	for _, r := range b.records(q) {
		got = append(got, r.Note.Heading())
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("%+v finds %q, want %q", q, got, want)
	}
}

func (b bench) export() []byte {
	data, _, err := b.Export(b.t.Context())
	return must(data, err)
}

func wantCode(t *testing.T, err error, code failure.Code) {
	t.Helper()
	if !failure.Is(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

func TestOnlyApprovalMovesTheHead(t *testing.T) {
	b := fresh(t)
	p := b.propose(Request{Draft: Draft{Title: "Pool", Content: "ten connections", Tags: []string{"db"}}})
	b.expect(Query{Text: "pool"})
	must(0, b.decide(p, Approve))
	wantCode(t, b.decide(p, Reject), failure.VersionConflict)

	rejected := b.propose(Request{Record: p.ID, Draft: Draft{Content: "fifty connections"}})
	must(0, b.decide(rejected, Reject))
	wantCode(t, b.decide(rejected, Approve), failure.VersionConflict)
	b.expect(Query{Text: "fifty"})

	late := b.propose(Request{Record: p.ID, Archive: true})
	b.apply(Request{Record: p.ID, Draft: Draft{Content: "twenty connections"}})
	wantCode(t, b.decide(late, Approve), failure.VersionConflict)
	if pending := must(b.Proposals(t.Context(), lineage, Pending)); len(pending) != 1 || pending[0].ID != late.ID {
		t.Errorf("pending: %+v", pending)
	}
	_, _, err := b.tryPropose(Request{Record: p.ID, Base: 1, Archive: true})
	wantCode(t, err, failure.VersionConflict)
	b.expect(Query{Text: "ten"})
	b.expect(Query{Text: "twenty", Tags: []string{"DB"}}, "Pool")
	if old := must(b.Get(t.Context(), lineage, p.ID, 1)); old.Note.Content != "ten connections" || old.Status() != "superseded" {
		t.Errorf("revision 1: %+v", old)
	}

	b.apply(Request{Record: p.ID, Archive: true})
	b.expect(Query{Text: "twenty"})
	b.expect(Query{})
	if last := must(b.Get(t.Context(), lineage, p.ID, 0)); last.Note.Content != "twenty connections" || last.Status() != "archived" {
		t.Errorf("after archiving: %+v", last)
	}
}

func TestTheSameRecordIsNotApprovedTwice(t *testing.T) {
	b := fresh(t)
	b.add("Café", "one\ntwo")
	wantCode(t, b.decide(b.propose(Request{Draft: Draft{Title: "Cafe\u0301", Content: "one\r\ntwo\n"}}), Approve), failure.AlreadyExists)
	b.expect(Query{}, "Café")
}

func TestRetriesStoreNothingNew(t *testing.T) {
	b := fresh(t)
	id := b.add("Pool", "ten")
	unkeyed := Request{Draft: Draft{Title: "Cache", Content: "warm"}}
	keyed := Request{Record: id, Draft: Draft{Content: "twenty", Anchors: []string{"a.go#F"}}, Key: "k"}
	vote := Feedback{Record: id, Helpful: true, Key: "k"}
	b.rate(vote)
	waiting, first := b.propose(unkeyed), b.propose(keyed)
	must(0, b.decide(first, Approve))
	before := b.export()

	keyed.Scopes = lineage
	again, repeated, err := b.Propose(t.Context(), keyed, func(string) (Anchor, error) { return Anchor{}, os.ErrNotExist })
	if err != nil || !repeated || again.ID != first.ID || b.propose(unkeyed).ID != waiting.ID || b.decide(first, Approve) != nil {
		t.Errorf("a retry gave %+v, %v", again, err)
	}
	if r := b.rate(vote); r.Revision != 1 || r.Helpful != 1 {
		t.Errorf("feedback again: %+v", r)
	}
	keyed.Draft.Content, vote.Helpful = "thirty", false
	_, _, err = b.tryPropose(keyed)
	wantCode(t, err, failure.AlreadyExists)
	_, _, err = b.Rate(t.Context(), lineage, vote)
	wantCode(t, err, failure.AlreadyExists)
	if !bytes.Equal(b.export(), before) {
		t.Error("something was stored")
	}
}

func TestSecretsAreRefusedInEveryField(t *testing.T) {
	b, token := fresh(t), "ghp_"+strings.Repeat("aB3dE5", 6)
	for _, r := range []Request{
		{Draft: Draft{Title: token, Content: "c"}},
		{Draft: Draft{Title: "t", Content: "use " + token}},
		{Draft: Draft{Title: "t", Content: "c", Summary: token}},
		{Draft: Draft{Title: "t", Content: "c", Tags: []string{token}}},
		{Draft: Draft{Title: "t", Content: "c", Applicability: []string{"os=" + token}}},
		{Draft: Draft{Title: "t", Content: "c"}, Key: token},
		{Draft: Draft{Title: "t", Content: "c"}, Proposer: token},
	} {
		if _, _, err := b.tryPropose(r); err == nil || !strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), token) {
			t.Errorf("%+v: %v", r, err)
		}
	}
	p := b.propose(Request{Draft: Draft{Title: "t", Content: "c"}})
	_, _, err := b.Review(t.Context(), lineage, Review{Proposal: p.ID, Decision: Reject, Comment: token})
	wantCode(t, err, failure.InvalidInput)
}

func TestAnotherFileIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	other, notes := filepath.Join(dir, "other.db"), filepath.Join(dir, "notes.txt")
	db := must(store.OpenData(t.Context(), other, store.DataSchema{Application: 7, Migrations: []string{"CREATE TABLE proposals (x)"}}))
	must(0, db.Close())
	must(0, os.WriteFile(notes, []byte("not a database, but somebody's notes\n"), 0o600))
	for _, path := range []string{other, notes} {
		before := must(os.ReadFile(path))
		_, err := Open(t.Context(), path)
		if wantCode(t, err, failure.Unavailable); !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s was changed", path)
		}
	}
}
