package resolve_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"tenon/internal/index/indextest"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// The languages' fixtures test what names mean; these test the bounds on working it out.

// method returns the last symbol of a Go file, with its program.
func method(t *testing.T, code string) (*resolve.Program, lang.Symbol) {
	t.Helper()
	s := indextest.Snapshot(t, "-- a.go --\npackage a\n"+code+"\ntype T struct{}\nfunc (t T) M() T { return t }\n")
	symbol, err := resolve.Of(s).Symbol(s.File("a.go"), s.File("a.go").Roster().Len()-1)
	if err != nil {
		t.Fatal(err)
	}
	return resolve.Of(s), symbol
}

func certainties(t *testing.T, p *resolve.Program, s lang.Symbol) map[resolve.Certainty]int {
	references, err := p.References(t.Context(), s)
	if err != nil {
		t.Error(err)
	}
	counts := map[resolve.Certainty]int{}
	for _, r := range references {
		counts[r.Certainty]++
	}
	return counts
}

func TestAChainTooLongToFollowIsPossibleNotLost(t *testing.T) {
	var code strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&code, "var v%d = v%d\n", i, i+1)
	}
	p, m := method(t, code.String()+"var v5000 T\nvar _, _ = v0.M(), v4990.M()")
	if got := certainties(t, p, m); got[resolve.Certain] != 1 || got[resolve.Possible] != 1 {
		t.Errorf("got %v, want one certain and one possible", got)
	}
}

func TestTypesThatDoubleAtEachStepEnd(t *testing.T) {
	const steps = 200
	p, m := method(t, "type P[A, B any] struct{ a A; b B }\nfunc two[X any](x X) P[X, X]\nvar _ = "+
		strings.Repeat("two(", steps)+"T{}"+strings.Repeat(")", steps)+strings.Repeat(".a", steps)+".M()")
	if got := certainties(t, p, m); got[resolve.Certain]+got[resolve.Possible] != 1 {
		t.Errorf("got %v, want the one use", got)
	}
}

func TestQuestionsCanBeAskedAtOnce(t *testing.T) {
	p, m := method(t, "var _ = T{}"+strings.Repeat(".M()", 100))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := certainties(t, p, m); got[resolve.Certain] != 100 {
				t.Errorf("got %v, want 100 certain", got)
			}
		})
	}
	group.Wait()
}

func TestACancelledQuestionSpoilsNoLaterOne(t *testing.T) {
	p, m := method(t, "var _ = T{}.M()")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.References(ctx, m); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	if got := certainties(t, p, m); got[resolve.Certain] != 1 {
		t.Errorf("afterwards got %v", got)
	}
}

func TestAFaultInARuleCostsOneAnswer(t *testing.T) {
	p, m := method(t, "var _ = T{}.M()")
	if err := p.Ask(m.Unit, func(r lang.Resolver) { r.Memo("key", func() lang.Meaning { panic("fault") }) }); err == nil {
		t.Error("the fault was not reported")
	}
	if got := certainties(t, p, m); got[resolve.Certain] != 1 {
		t.Errorf("afterwards got %v", got)
	}
}

// What one question taught about a common name must not hide a use from the next.
func TestNamesakesInManyFilesKeepTheirOwnReferences(t *testing.T) {
	archive := "-- a.py --\ndef run(): pass\n-- b.py --\ndef run(): pass\nclass Job:\n    def run(self): pass\n"
	for i := range 40 {
		archive += fmt.Sprintf("-- user%d.py --\nimport %s as m\nm.run()\n", i, []string{"a", "a", "a", "b"}[i%4])
	}
	archive += "-- alias.py --\nfrom b import run as go\n-- far.py --\nfrom alias import go\ngo()\n-- vague.py --\ndef f(x): x.run()\n"
	s := indextest.Snapshot(t, archive)
	for _, c := range []struct {
		file         string
		symbol, want int
	}{{"a.py", 0, 30}, {"b.py", 0, 13}, {"b.py", 2, 1}, {"a.py", 0, 30}} {
		p := resolve.New(s)
		symbol, err := p.Symbol(s.File(c.file), c.symbol)
		if err != nil {
			t.Fatal(err)
		}
		found, err := p.References(t.Context(), symbol)
		found = slices.DeleteFunc(found, func(r resolve.Reference) bool { return r.Certainty == resolve.Possible && c.symbol == 0 })
		if err != nil || len(found) != c.want {
			t.Errorf("symbol %d of %s has %d references (%v), want %d", c.symbol, c.file, len(found), err, c.want)
		}
	}
}
