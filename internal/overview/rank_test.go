package overview

import (
	"go/build"
	"path/filepath"
	"slices"
	"testing"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
)

func rank(t testing.TB, s *index.Snapshot) *Ranking {
	t.Helper()
	r, err := Rank(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mapped(t testing.TB, r *Ranking, focus ...string) (targets []string) {
	t.Helper()
	m, err := r.Map(t.Context(), ".", focus)
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range m.Symbols[:min(len(m.Symbols), 3*firstTier)] {
		targets = append(targets, nameOf(n))
	}
	return targets
}

func nameOf(n graph.Node) string { return n.File.Path + "#" + n.File.Roster().Name(n.Symbol) }

func TestMapOfGosNetOpensWithWhatItIsKnownFor(t *testing.T) {
	r := rank(t, indextest.At(t, filepath.Join(build.Default.GOROOT, "src", "net")).Snapshot())
	opening := mapped(t, r)
	for _, want := range []string{"net.go#Conn", "dial.go#Dial", "http/request.go#Request", "http/server.go#Handler", "http/client.go#Client"} {
		if !slices.Contains(opening, want) {
			t.Errorf("%s is not in %v", want, opening)
		}
	}
	if focused := mapped(t, r, "cookiejar.Jar"); focused[0] != "http/cookiejar/jar.go#Jar" {
		t.Errorf("a focus on the jar gives %v", focused)
	}
	if focused := mapped(t, r, "cookie expiry"); !slices.Contains(focused[:5], "http/cookie.go#Cookie") {
		t.Errorf("a focus on a phrase that occurs only in part gives %v", focused)
	}
	if after := mapped(t, r); !slices.Equal(after, opening) {
		t.Errorf("a focus changed the ranks: %v", after)
	}
}

func TestRanksAreKeptUntilAFileChanges(t *testing.T) {
	p := indextest.New(t, "-- a.py --\ndef one(): pass\ndef two(): pass\n-- b.py --\nimport a\na.one()\n")
	first := rank(t, p.Snapshot())
	if got := mapped(t, first); got[0] != "a.py#one" || rank(t, p.Snapshot()) != first {
		t.Errorf("the map is %v, or was ranked twice", got)
	}
	p.Write("b.py", "import a\na.two()\n")
	if got := mapped(t, rank(t, p.Snapshot())); got[0] != "a.py#two" {
		t.Errorf("after the change the map is %v", got)
	}
}

func TestWhatMarksTestsGainsNoRankFromThem(t *testing.T) {
	archive := "-- lib.py --\ndef case(f): return f\ndef work(): pass\n"
	for _, name := range []string{"a", "b", "c"} {
		archive += "-- test_" + name + ".py --\nimport lib\n@lib.case\ndef test_it(): pass\n"
	}
	s := indextest.Snapshot(t, archive+"-- test_work.py --\nimport lib\ndef test_work(): lib.work()\n")
	if got := mapped(t, rank(t, s)); got[0] != "lib.py#work" {
		t.Errorf("the map is %v", got)
	}
}

func BenchmarkFocusedMap(b *testing.B) {
	r := rank(b, indextest.Warm(b).Snapshot())
	for b.Loop() {
		mapped(b, r, "read a request")
	}
}
