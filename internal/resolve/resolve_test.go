package resolve_test

import (
	"context"
	"errors"
	"fmt"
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
