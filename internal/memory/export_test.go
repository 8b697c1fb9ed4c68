package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"tenon/internal/failure"
)

// fillWithEverything uses each operation, status, scope and field.
func fillWithEverything(b bench) {
	pool := b.apply(Request{Proposer: "agent", Key: "k1", Draft: Draft{
		Kind: "decision", Title: "Pool size", Summary: "why ten", Content: "Ten connections.\r\n数据库连接池 <&> \u2028 😀",
		Tags: []string{"db"}, Pinned: new(true), Applicability: []string{"os=linux"}, Anchors: []string{"db/pool.go#Pool.Get"},
	}})
	b.rate(Feedback{Record: pool, Key: "k2"})
	b.apply(Request{Record: pool, Draft: Draft{Content: "Twenty connections. 数据库连接池"}})
	b.rate(Feedback{Record: pool, Helpful: true})
	b.apply(Request{Record: b.add("Old pool", "No connections are kept."), Archive: true})
	b.apply(Request{Scopes: lineage[1:], Draft: Draft{Title: "Project rule", Content: `Close connections,"check":"0"}`}})
	b.apply(Request{Scopes: lineage[2:], Draft: Draft{Title: "Global habit", Content: "Count connections."}})
	b.apply(Request{Scopes: []Scope{{Namespace: "team"}}, Draft: Draft{Title: "Team note", Content: "Share connections."}})
	rejected := b.propose(Request{Record: pool, Draft: Draft{Content: "No pool."}})
	_, _, err := b.Review(b.t.Context(), lineage, Review{Proposal: rejected.ID, Decision: Reject, Reviewer: "agent", Comment: "too slow", Key: "k3"})
	must(0, err)
	b.propose(Request{Draft: Draft{Title: "Waiting", Content: "Pending connections."}})
}

func TestImportGivesTheSameRecordsAndSearches(t *testing.T) {
	from, to, p := fresh(t), fresh(t), newProse()
	fillWithEverything(from)
	var ids []string
	for i := range 60 {
		draft := Draft{Title: p.text(3), Content: p.text(20)}
		switch {
		case i < 30:
			ids = append(ids, from.apply(Request{Scopes: lineage[i%3:], Draft: draft}))
		case i%3 == 0:
			from.apply(Request{Record: ids[p.random.IntN(len(ids))], Draft: draft})
		default:
			from.rate(Feedback{Record: ids[p.random.IntN(len(ids))], Helpful: i%2 == 0})
		}
	}
	data := from.export()
	must(to.Import(t.Context(), data, nil))
	if !bytes.Equal(to.export(), data) {
		t.Error("the second export differs")
	}
	found := 0
	for i := range 40 {
		q := Query{Text: p.text(i % 3)}
		want := from.records(q)
		if found += len(want); !reflect.DeepEqual(to.records(q), want) {
			t.Errorf("%q finds other records", q.Text)
		}
	}
	if found < 500 {
		t.Errorf("only %d records were compared", found)
	}
	_, err := to.Import(t.Context(), data, nil)
	wantCode(t, err, failure.AlreadyExists)
}

func fixture(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", name))) }

// The fixtures of a released format never change.
func TestFormat1OpensWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.db")
	must(0, os.WriteFile(path, fixture("memory-v1.db"), 0o600))
	opened, imported := openAt(t, path), fresh(t)
	must(imported.Import(t.Context(), fixture("export-v1.jsonl"), nil))
	for _, b := range []bench{opened, imported} {
		if !bytes.Equal(b.export(), fixture("export-v1.jsonl")) {
			t.Errorf("it holds:\n%s", b.export())
		}
		b.expect(Query{Text: "connections"}, "Pool size", "Project rule", "Global habit")
		b.expect(Query{Text: "连接", Kind: "decision"}, "Pool size")
		must(0, b.decide(must(b.Proposals(t.Context(), lineage, Pending))[0], Approve))
		b.apply(Request{Record: b.records(Query{Text: "twenty"})[0].ID, Archive: true})
		b.expect(Query{Text: "connections"}, "Waiting", "Project rule", "Global habit")
	}
}

func (b bench) refuses(data []byte, line int) {
	b.t.Helper()
	_, err := b.Import(b.t.Context(), data, nil)
	if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("line %d:", line)) {
		b.t.Fatalf("want a fault at line %d, got %v, for:\n%s", line, err, data)
	}
}

func TestADamagedExportNamesItsLine(t *testing.T) {
	b, data := fresh(t), fixture("export-v1.jsonl")
	empty := b.export()
	for at := 1; at < len(data)-1; at += 7 {
		b.refuses(data[:at], 1+bytes.Count(data[:at-1], []byte("\n")))
		altered := slices.Clone(data)
		altered[at] ^= 1
		b.refuses(altered, 1+bytes.Count(data[:at], []byte("\n")))
	}
	lines := slices.Collect(bytes.Lines(data))
	for i := range len(lines) - 1 {
		b.refuses(bytes.Join(slices.Delete(slices.Clone(lines), i, i+1), nil), i+1)
		b.refuses(bytes.Join(slices.Insert(slices.Clone(lines), i, lines[i]), nil), i+2)
	}
	b.refuses(nil, 1)
	if !bytes.Equal(b.export(), empty) {
		t.Error("something was imported")
	}
}

func TestAnExportMustBeAPossibleHistory(t *testing.T) {
	b, note := fresh(t), &Note{Kind: "fact", Content: "c"}
	proposal := func(id, operation string, base int) *Proposal {
		return &Proposal{ID: id, Scope: here, Operation: operation, Record: "a", Base: base, Note: note, Created: now()}
	}
	approval := func(id string) Review { return Review{Proposal: id, Decision: Approve, Created: now()} }
	for _, entities := range [][]any{
		{proposal("a", Replace, 1)},
		{proposal("a", Archive, 1)},
		{proposal("a", Create, 0), proposal("a", Create, 0)},
		{approval("a")},
		{proposal("a", Create, 0), approval("a"), approval("a")},
		{proposal("a", Create, 0), proposal("b", Replace, 1), proposal("c", Replace, 1), approval("a"), approval("b"), approval("c")},
		{proposal("a", Create, 0), Feedback{ID: "f", Record: "a", Revision: 1, Created: now()}},
	} {
		w := newExportWriter()
		for _, entity := range entities {
			w.entity(strings.ToLower(strings.TrimLeft(strings.Replace(fmt.Sprintf("%T", entity), "memory.", "", 1), "*")), entity)
		}
		b.refuses(w.finish(), len(entities)+1)
	}
}

func TestAnEditorsSaveDoesNoHarm(t *testing.T) {
	data := string(fixture("export-v1.jsonl"))
	crlf := strings.ReplaceAll(data, "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + crlf)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for i, saved := range []string{crlf, "\ufeff" + data, strings.TrimSpace(data), strings.ReplaceAll(data, "\n", " \n\n"), string(wide)} {
		b := fresh(t)
		if _, err := b.Import(t.Context(), []byte(saved), nil); err != nil || string(b.export()) != data {
			t.Errorf("variant %d: %v", i, err)
		}
	}
}

// xuanlingExport writes XuanLing's format: a record that was replaced, an archived
// one without a title, and a pending proposal. Its ids sort against its times.
func xuanlingExport(alter func(string) string) []byte {
	const (
		inWorkspace = `"namespace":"default","scope":{"type":"workspace","project_id":"shop","workspace_id":"main"}`
		global      = `"namespace":"default","scope":{"type":"global"}`
	)
	at := func(second int) string { return fmt.Sprintf(`"created_at":"2026-03-01T10:00:%02d.5Z"`, second) }
	version := func(record string, revision int, scope, content, proposal string) string {
		return fmt.Sprintf(`{"type":"record_version","record_id":%q,"revision":%d,%s,"kind_of":"fact","content":%q,"tags":[],"applicability":{},"pinned":false,"content_sha256":"%x","dedupe_key":"default\u001f%[4]s","proposal_id":%[6]q,%s}`,
			record, revision, scope, content, sha256.Sum256([]byte(content)), proposal, at(0))
	}
	proposal := func(id, scope, rest, status string, second int) string {
		return fmt.Sprintf(`{"type":"proposal","proposal_id":%q,"idempotency_key":"p-%[1]s",%s,%s,"request_digest":"d","proposer_id":"agent","status":%q,"revision":2,%s}`, id, scope, rest, status, at(second))
	}
	review := func(id string, second int) string {
		return fmt.Sprintf(`{"type":"review","proposal_id":%q,"idempotency_key":"r-%[1]s","decision":"approve","reviewer_id":"agent","expected_proposal_revision":1,%s}`, id, at(second))
	}
	body := alter(strings.Join([]string{
		`{"type":"xuanling_memory_export","format_version":1,"schema_version":2,"exported_at":"2026-03-02T00:00:00Z"}`,
		version("y", 1, global, "use tabs", "y"),
		version("z", 1, inWorkspace, "port 80", "z"),
		version("z", 2, inWorkspace, "port 8080", "a"),
		`{"type":"record_head","record_id":"y",` + global + `,"current_revision":1,"status":"archived",` + at(3) + `}`,
		`{"type":"record_head","record_id":"z",` + inWorkspace + `,"current_revision":2,"status":"active",` + at(1) + `}`,
		proposal("a", inWorkspace, `"operation":"replace","target_record_id":"z","target_revision":1,"payload":{"kind":"solution","title":"Port","content":"port 8080","tags":["net"],"applicability":{"operating_systems":["linux"]},"pinned":true}`, "approved", 4),
		proposal("b", global, `"operation":"archive","target_record_id":"y","target_revision":1`, "approved", 6),
		proposal("c", global, `"operation":"create","payload":{"kind":"fact","content":"later"}`, "pending", 8),
		proposal("y", global, `"operation":"create","payload":{"kind":"preference","content":"use tabs"}`, "approved", 2),
		proposal("z", inWorkspace, `"operation":"create","payload":{"kind":"fact","title":"Port","content":"port 80"}`, "approved", 0),
		review("a", 5), review("b", 7), review("y", 3), review("z", 9),
		`{"type":"feedback_event","event_id":"e","idempotency_key":"f","record_id":"z","revision":2,"feedback":"helpful",` + at(9) + `}`,
	}, "\n") + "\n")
	return fmt.Appendf(nil, `%s{"type":"trailer","counts":{"record_version":3,"record_head":2,"proposal":5,"review":4,"feedback_event":1},"sha256":"%x"}`+"\n", body, sha256.Sum256([]byte(body)))
}

func TestXuanLingsExport(t *testing.T) {
	b, data := fresh(t), xuanlingExport(func(s string) string { return s })
	b.refuses(bytes.Replace(data, []byte("port 80"), []byte("port 81"), 1), 3)
	b.refuses(bytes.Replace(data, []byte(`"Port"`), []byte(`"Fort"`), 1), 17)
	b.refuses(xuanlingExport(func(s string) string { return strings.Replace(s, `"archived"`, `"active"`, 1) }), 5)
	b.refuses(xuanlingExport(func(s string) string { return strings.Replace(s, `"pending"`, `"approved"`, 1) }), 9)
	_, err := b.Import(t.Context(), data, map[string]Scope{"mian": here})
	wantCode(t, err, failure.NotFound)

	must(b.Import(t.Context(), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")), map[string]Scope{"main": here}))
	want := &Note{Kind: "solution", Title: "Port", Content: "port 8080", Tags: []string{"net"}, Pinned: true, Applicability: []string{"os=linux"}}
	if found := b.records(Query{Text: "port tabs"}); len(found) != 1 || !reflect.DeepEqual(found[0].Note, want) || found[0].Revision != 2 || found[0].Helpful != 1 {
		t.Errorf("found %s", encode(found))
	}
	if r := must(b.Get(t.Context(), lineage, "y", 0)); r.Status() != "archived" || r.Note.Heading() != "use tabs" {
		t.Errorf("the archived record: %+v", r)
	}
	if pending := must(b.Proposals(t.Context(), lineage, Pending)); len(pending) != 1 || pending[0].ID != "c" {
		t.Errorf("pending: %+v", pending)
	}
	if census := must(fresh(t).Import(t.Context(), b.export(), nil)); census.Records != 2 {
		t.Errorf("exported and imported again: %+v", census)
	}
}

// withChecksums gives the lines of either format, but for the trailer, the checksums and trailer that they need.
func withChecksums(body []byte) (data []byte) {
	sum, counts := sha256.New(), map[string]int{}
	lines, _ := splitLines(body)
	for i, l := range lines {
		if i > 0 {
			counts[l.kind]++
		}
	}
	write := func(text []byte) {
		ending := ""
		if at := bytes.LastIndex(text, []byte(checkKey)); at >= 0 {
			text = text[:at]
			sum.Write(text)
			ending = lineEnding(sum)
			sum.Write([]byte(ending + "\n"))
		}
		data = fmt.Appendf(data, "%s%s\n", text, ending)
	}
	for _, l := range lines {
		write(l.text)
	}
	write(fmt.Appendf(nil, `{"type":"trailer","counts":%s,"sha256":"%x"%s""}`, must(json.Marshal(counts)), sha256.Sum256(data), checkKey))
	return data
}

// What can be imported can be exported, and imported again to the same.
func FuzzImport(f *testing.F) {
	for _, seed := range [][]byte{fixture("export-v1.jsonl"), xuanlingExport(func(s string) string { return s })} {
		body := seed[:bytes.LastIndex(seed, []byte(`{"type":"trailer"`))]
		must(parseExport(withChecksums(body)))
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		data := withChecksums(body)
		if _, err := parseExport(data); err != nil {
			return
		}
		first := fresh(t)
		if _, err := first.Import(t.Context(), data, nil); err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("a refusal names no line: %v", err)
			}
			return
		}
		second := fresh(t)
		if _, err := second.Import(t.Context(), first.export(), nil); err != nil || !bytes.Equal(second.export(), first.export()) {
			t.Errorf("the second import differs: %v", err)
		}
	})
}
