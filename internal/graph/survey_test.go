package graph

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/lang"
)

// SurveyEachFileAlone makes a batch of each file, so that as many answers as possible outlive a change.
func SurveyEachFileAlone(t *testing.T) {
	usual := surveyBatchSize
	surveyBatchSize = func([]*index.File) int64 { return 1 }
	t.Cleanup(func() { surveyBatchSize = usual })
}

func TestASurveyAsksAgainOnlyWhereSomethingSeenHasChanged(t *testing.T) {
	SurveyEachFileAlone(t)
	p := indextest.New(t, `
-- go.mod --
module m
-- rates/rates.go --
package rates

func VAT() int { return 20 }
-- till/till.go --
package till

import "m/rates"

func Sum() int { return rates.VAT() + rates.Duty() }
-- door/door.go --
package door

func Shut() {}
`)
	wantAsked := func(when, want string) {
		t.Helper()
		var asked []string
		var mu sync.Mutex
		_, err := survey{"links", func(g *Graph, u *lang.Unit, w *recorder) error {
			mu.Lock()
			defer mu.Unlock()
			asked = append(asked, filepath.Base(u.Path))
			return recordLinks(g, u, w)
		}}.run(t.Context(), p.Snapshot())
		if slices.Sort(asked); err != nil || strings.Join(asked, " ") != want {
			t.Errorf("%s: asked %v (%v), want %s", when, asked, err, want)
		}
	}
	wantAsked("at first", "door.go rates.go till.go")
	p.Restart()
	wantAsked("in another process", "")
	p.Write("door/door.go", "package door\n\nfunc Open() {}\n")
	wantAsked("after a change that nothing else saw", "door.go")
	p.Write("rates/duty.go", "package rates\n\nfunc Duty() int { return 5 }\n")
	wantAsked("once a name that was missing is there", "duty.go rates.go till.go")

	stats, err := p.Index.Stats(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	kept := filepath.Join(filepath.Dir(stats.Database), "links.kept")
	if err := os.Truncate(kept, 100); err != nil {
		t.Fatal(err)
	}
	wantAsked("after damage", "door.go duty.go rates.go till.go")
	if err := p.Index.Rebuild(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantAsked("after a rebuild", "door.go duty.go rates.go till.go")
}
