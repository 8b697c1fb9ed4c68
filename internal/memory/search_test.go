package memory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/store"
)

func TestRecall(t *testing.T) {
	b := fresh(t)
	for _, note := range [][2]string{
		{"camel", "call parseHTTPReply first"},
		{"snake", "set max_retry_count"},
		{"chinese", "数据库连接池不能共享"},
		{"japanese", "キャッシュを削除してから再起動する"},
		{"korean", "데이터베이스를 백업한다"},
		{"symbols", `C++ has a->b, "quotes" and 100%`},
		{"store", "mongodb holds the sessions"},
		{"accent", "the Café opens"},
		{"greek", "ΟΔΟΣ"},
	} {
		b.add(note[0], note[1])
	}
	for query, want := range map[string]string{
		"parseHTTPReply": "camel", "parse_http_reply": "camel", "http": "camel", "TTPRep": "camel",
		"maxRetryCount": "snake", "retries": "snake", "how do we count?": "snake",
		"数据库": "chinese", "连接": "chinese", "池": "chinese", "如何配置连接池": "chinese",
		"キャッシュ": "japanese", "ｷｬｯｼｭ": "japanese", "削除": "japanese", "を": "japanese", "백업": "korean",
		"C++": "symbols", "++": "symbols", "->": "symbols", "%": "symbols", `"quotes`: "symbols",
		"db": "store", "sessions AND NOT (": "store", "text:mongodb*": "store", "NEAR(mongodb, 2)": "store", "mongodb\x00": "store",
		"cafe": "accent", "οδος": "greek",
	} {
		b.expect(Query{Text: query}, want)
	}
	for _, query := range []string{"zq", "犬", "*", "?", "[", "missing_retry_thing", "^", "\x00"} {
		b.expect(Query{Text: query})
	}
}

func TestNoQueryIsASyntaxError(t *testing.T) {
	b, random := fresh(t), rand.New(rand.NewPCG(1, 2))
	b.add("found", "needle")
	pieces := []string{`"`, `'`, "(", ")", "*", "^", ":", "-", "+", "{", "_", " ", "AND", "OR", "NEAR", "a", "Ab", "数", "\x00", "\xff", "\u0301", "\u0903", "😀", "ǅ", "½", `\`}
	for range 500 {
		query := "needle "
		for range random.IntN(8) {
			query += pieces[random.IntN(len(pieces))]
		}
		b.expect(Query{Text: query}, "found")
		b.records(Query{Text: query[len("needle "):]})
	}
}

func TestRanking(t *testing.T) {
	b := fresh(t)
	b.add("log", "x")
	b.apply(Request{Draft: Draft{Title: "tags", Content: "x", Tags: []string{"log"}}})
	b.apply(Request{Draft: Draft{Title: "summary", Content: "x", Summary: "log"}})
	b.add("content", "log rotation")
	b.add("catalog", "x")
	b.expect(Query{Text: "log"}, "log", "tags", "summary", "content", "catalog")
	b.expect(Query{Text: "log rotation"}, "content", "log", "tags", "summary", "catalog")
}

func TestTiesGoToScopeThenPinThenFeedbackThenTheNewer(t *testing.T) {
	b := fresh(t)
	b.apply(Request{Draft: Draft{Title: "pinned", Content: "tie", Pinned: new(true)}})
	b.rate(Feedback{Record: b.add("helpful", "tie"), Helpful: true})
	b.add("older", "tie")
	b.add("newer", "tie")
	b.rate(Feedback{Record: b.add("unhelpful", "tie")})
	b.apply(Request{Scopes: lineage[1:], Draft: Draft{Title: "project", Content: "tie", Pinned: new(true)}})
	b.apply(Request{Scopes: lineage[2:], Draft: Draft{Title: "global", Content: "tie", Pinned: new(true)}})
	b.expect(Query{Text: "tie"}, "pinned", "helpful", "newer", "older", "unhelpful", "project", "global")
}

func TestSiblingsAndNamespacesAreOutOfReach(t *testing.T) {
	b := fresh(t)
	b.add("mine", "word")
	for _, scope := range []Scope{{"default", "/app", "/app-branch"}, {"default", "/other", ""}, {"team", "/app", "/app"}, {"team", "", ""}} {
		id := b.apply(Request{Scopes: scope.Lineage(), Draft: Draft{Title: "theirs", Content: "word"}})
		_, err := b.Get(t.Context(), lineage, id, 0)
		wantCode(t, err, "not_found")
		_, _, err = b.Review(t.Context(), lineage, Review{Proposal: id, Decision: Approve})
		wantCode(t, err, "not_found")
	}
	for _, query := range []string{"word", "wo", ""} {
		b.expect(Query{Text: query}, "mine")
	}
}

func TestFilters(t *testing.T) {
	b := fresh(t)
	b.apply(Request{Draft: Draft{Title: "unix", Content: "x", Kind: "decision", Tags: []string{"a", "b"}, Applicability: []string{"os=linux", "os=macos"}}})
	b.apply(Request{Draft: Draft{Title: "windows", Content: "x", Tags: []string{"a"}, Applicability: []string{"os=windows", "arch=arm64"}}})
	b.add("anywhere", "x")
	b.expect(Query{Kind: "decision"}, "unix")
	b.expect(Query{Tags: []string{"a", "b"}}, "unix")
	b.expect(Query{Applicability: []string{"os=Linux"}}, "anywhere", "unix")
	b.expect(Query{Applicability: []string{"arch=amd64"}}, "anywhere", "unix")
	b.expect(Query{Applicability: []string{"os=windows", "toolchain=go"}}, "anywhere", "windows")
}

func TestRebuildingRepairsADamagedIndex(t *testing.T) {
	b := fresh(t)
	b.add("kept", "word")
	b.apply(Request{Record: b.add("archived", "word"), Archive: true})
	before := b.export()
	must(0, b.db.Write(t.Context(), func(tx *store.Tx) error { return tx.Exec(`UPDATE search_words_data SET block = x'ffffffffff'`) }))
	b.Release()
	if _, err := b.Search(t.Context(), Query{Text: "word", Scopes: lineage}); err == nil || !strings.Contains(err.Error(), "rebuild-index") {
		t.Errorf("searching a damaged index: %v", err)
	}
	if indexed := must(b.RebuildIndex(t.Context())); indexed != 1 || !slices.Equal(before, b.export()) {
		t.Errorf("indexed %d, or the records changed", indexed)
	}
	b.expect(Query{Text: "word"}, "kept")
}

// load stores many records at once.
func (b bench) load(size int, note func(i int) *Note) {
	l := &ledger{}
	for i := range size {
		id := fmt.Sprintf("m%07d", i)
		review := &Review{Proposal: id, Decision: Approve}
		l.proposals = append(l.proposals, numbered[Proposal]{value: &Proposal{ID: id, Scope: here, Operation: Create, Record: id, Note: note(i), Review: review}})
		l.reviews = append(l.reviews, numbered[Review]{value: review})
	}
	must(0, b.db.Write(b.t.Context(), l.insert))
	must(b.RebuildIndex(b.t.Context()))
}

func TestACommonWordIsNotSoughtInsideOthers(t *testing.T) {
	b := fresh(t)
	b.load(commonWord, func(int) *Note { return &Note{Kind: "fact", Content: "log"} })
	for _, title := range []string{"catalog", "log"} {
		b.add(title, "x")
		if found := must(b.Search(t.Context(), Query{Text: "log", Scopes: lineage})).Len(); found != commonWord+1 {
			t.Errorf("after adding %s, %d are found", title, found)
		}
	}
}

// prose draws made-up words by Zipf's law, so the commonest occur in nearly every record.
type prose struct {
	random *rand.Rand
	zipf   *rand.Zipf
	words  []string
}

func newProse() *prose {
	p := &prose{random: rand.New(rand.NewPCG(3, 4))}
	for range 20_000 {
		var word []byte
		for range 2 + p.random.IntN(3) {
			word = append(word, "bcdfghklmnprstvw"[p.random.IntN(16)], "aeiou"[p.random.IntN(5)])
		}
		p.words = append(p.words, string(word))
	}
	p.zipf = rand.NewZipf(p.random, 1.05, 2, uint64(len(p.words)-1))
	return p
}

func (p *prose) text(words int) string {
	var out []string
	for range words {
		word := p.words[p.zipf.Uint64()]
		switch p.random.IntN(20) {
		case 0:
			word += "_" + p.words[p.zipf.Uint64()]
		case 1:
			word = string([]rune{0x4e00 + rune(p.zipf.Uint64()), 0x4e00 + rune(p.zipf.Uint64())})
		}
		out = append(out, word)
	}
	return strings.Join(out, " ")
}

// BenchmarkSearch times a search with its first ten records, all records lying in
// the scope searched. One query in ten has two letters; the rest have one to four words.
func BenchmarkSearch(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s, p := fresh(b), newProse()
			s.load(size, func(int) *Note {
				return &Note{Kind: "fact", Title: p.text(5), Content: p.text(30), Tags: []string{p.text(1)}}
			})
			var times []time.Duration
			for b.Loop() {
				query := p.text(1 + p.random.IntN(4))
				if len(times)%10 == 0 {
					query = p.words[p.zipf.Uint64()][:2]
				}
				start := time.Now()
				hits := must(s.Search(b.Context(), Query{Text: query, Scopes: lineage}))
				for i := range min(hits.Len(), 10) {
					must(hits.At(b.Context(), i))
				}
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
