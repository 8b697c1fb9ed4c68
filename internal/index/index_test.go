package index_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/languages"
)

const shop = `
-- go.mod --
module shop
-- rates/rates.go --
package rates

// Fee is charged on every sale.
func Fee() int { local := 1; return local }
-- rates/old/old.go --
package old
-- rates.go --
package shop
-- till.go --
package shop

import "shop/rates"

type Till struct{ cash int }

func (t *Till) Ring() { t.cash += rates.Fee() }
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, files []*index.File, want string) {
	t.Helper()
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wantParses(t *testing.T, p *indextest.Project, want int64) {
	t.Helper()
	if stats := must(p.Index.Stats(t.Context())); stats.Parses != want || stats.Error != "" {
		t.Errorf("%+v; want %d parses", stats, want)
	}
}

// settle waits until the stamps of files just written can be trusted.
func settle() { time.Sleep(60 * time.Millisecond) }

// bothWays runs a test with file-system events and without.
func bothWays(t *testing.T, test func(*testing.T)) {
	for _, watch := range []string{"on", "off"} {
		t.Run("watch "+watch, func(t *testing.T) {
			t.Setenv("TENON_WATCH", watch)
			test(t)
		})
	}
}

func TestLookUps(t *testing.T) {
	s := indextest.Snapshot(t, shop)
	wantFiles(t, s.Files(), "go.mod rates.go rates/old/old.go rates/rates.go till.go")
	wantFiles(t, s.In("."), "go.mod rates.go till.go")
	wantFiles(t, s.In("rates"), "rates/rates.go")
	wantFiles(t, s.Under("rates"), "rates/old/old.go rates/rates.go")
	wantFiles(t, s.Under("rates.go"), "rates.go")
	wantFiles(t, s.Under("rate"), "")
	wantFiles(t, s.Mentioning("Fee"), "rates/rates.go till.go")
	wantFiles(t, s.Declaring("Fee"), "rates/rates.go")
	wantFiles(t, s.Declaring("local"), "")
	till := s.File("till.go")
	if roster := till.Roster(); roster.Names != "\nTill\ncash\nRing\n" || roster.Owner(2) != "Till" || till.Package() != "shop" {
		t.Errorf("roster %+v in %q", roster, till.Package())
	}
	if got := must(s.Facts(till)).Qualified(2); got != "Till.Ring" {
		t.Errorf("third symbol: %s", got)
	}
}

func TestSameSnapshotUntilSomethingChanges(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		p := indextest.New(t, shop)
		first, builds := p.Snapshot(), 0
		memo := func() { must(index.Memo(p.Snapshot(), "key", func() (int, error) { builds++; return 0, nil })) }
		memo()
		p.Write("rates.go", "package shop\n")
		if p.Snapshot() != first {
			t.Error("writing the same bytes made a new snapshot")
		}
		p.Write("logo.png", "\x89PNG\x00\x00")
		if memo(); builds != 1 || p.Snapshot().Coverage().Skipped != 1 {
			t.Errorf("after adding a binary file: %d builds, %+v", builds, p.Snapshot().Coverage())
		}
		p.Write("rates.go", "package shop // changed\n")
		second := p.Snapshot()
		if memo(); builds != 2 || second.ID() == first.ID() || second.File("till.go") != first.File("till.go") {
			t.Errorf("after a change: %d builds, ids %s and %s", builds, first.ID(), second.ID())
		}
		wantParses(t, p, 5)
		if p.Restart(); p.Snapshot().ID() != second.ID() {
			t.Error("another process gives the same files another id")
		}
		wantParses(t, p, 0)
	})
}

func TestChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		p := indextest.New(t, "-- a.go --\npackage a; func F000() {}\n")
		when := must(os.Stat(p.Root.Abs("a.go"))).ModTime()
		for i := range 100 {
			if i%50 == 1 {
				settle()
				p.Snapshot()
				p.Restart()
			}
			name := fmt.Sprintf("F%03d", i)
			p.Write("a.go", "package a; func "+name+"() {}\n")
			check(t, os.Chtimes(p.Root.Abs("a.go"), when, when))
			wantFiles(t, p.Snapshot().Declaring(name), "a.go")
		}
	})
}

func TestOldOffsetsNeverMeetNewBytes(t *testing.T) {
	p := indextest.New(t, shop)
	settle()
	s := p.Snapshot()
	p.Write("till.go", strings.ToUpper(string(must(os.ReadFile(p.Root.Abs("till.go"))))))
	p.Remove("rates.go")
	for _, path := range []string{"till.go", "rates.go"} {
		_, documentErr := s.Document(s.File(path))
		_, bytesErr := s.Bytes(s.File(path), nil)
		if !errors.Is(documentErr, index.ErrChanged) || !errors.Is(bytesErr, index.ErrChanged) {
			t.Errorf("%s: %v and %v", path, documentErr, bytesErr)
		}
	}
}

func TestEveryGapHasAReason(t *testing.T) {
	p := indextest.New(t, `
-- .tenon.toml --
index.parse_limit_mb = 0.01
-- .gitignore --
out/
-- out/x.go --
-- .env --
KEY=1
-- cart.inc --
package cart
func Add() {}
-- broken.go --
package a

func Kept() {}
func broken( {
`)
	p.Write("big.go", "package a\n"+strings.Repeat("// filler\n", 20000))
	p.Write("image.go", "\x00\x01\x02")
	s := p.Snapshot()
	for path, want := range map[string]string{
		"cart.inc":  "no_language: its language is not known",
		"broken.go": "partial: a syntax error at line 4",
		"big.go":    "too_large: it is larger than the parse limit",
	} {
		if got := fmt.Sprint(s.File(path).Status, ": ", s.File(path).Detail); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", path, got)
		}
	}
	for path, want := range map[string]string{"out/x.go": "ignored", ".env": "sensitive", "image.go": "binary"} {
		if skip, _ := s.WhySkipped(path); string(skip.Reason) != want || skip.Detail == "" || s.File(path) != nil {
			t.Errorf("%s: %+v", path, skip)
		}
	}
	wantFiles(t, s.Declaring("Kept"), "broken.go")
	if _, err := s.Outline(s.File("cart.inc")); !failure.Is(err, failure.NotParsed) || !strings.Contains(err.Error(), "[languages]") {
		t.Errorf("outline of an unknown language: %v", err)
	}
	if lines := must(s.Document(s.File("big.go"))).LineCount(); lines != 20001 {
		t.Errorf("a file beyond the limit reads as %d lines", lines)
	}

	p.Write(".tenon.toml", "index.include = ['out']\nlanguages.'.inc' = 'go'\nlanguages.'broken.go' = 'text'\nlanguages.'.x' = 'cobol'")
	s = p.Snapshot()
	wantFiles(t, s.Declaring("Add"), "cart.inc")
	wantFiles(t, s.Declaring("Kept"), "")
	if s.File("big.go").Status != index.Parsed || s.File("out/x.go") == nil || !strings.Contains(fmt.Sprint(s.Problems()), "cobol") {
		t.Errorf("new settings were not taken: %+v, %v", s.Coverage(), s.Problems())
	}
}

func TestSourcesFromOutsideAreCachedToo(t *testing.T) {
	p := indextest.New(t, "")
	for _, parses := range []int64{1, 0} {
		file := must(p.Snapshot().Extract(t.Context(), languages.Named("go"), []byte("package p; type List struct{}")))
		if wantParses(t, p, parses); file.Symbols[0].Name != "List" {
			t.Errorf("symbols: %+v", file.Symbols)
		}
		p.Restart()
	}
}

func TestOverlay(t *testing.T) {
	p := indextest.New(t, shop)
	s := p.Snapshot()
	wantFiles(t, s.Declaring("Fee"), "rates/rates.go")
	const levy = "package shop\nfunc Fee() {}\n"
	overlay := must(s.Overlay(t.Context(), []index.Change{
		{Path: "rates", Deleted: true},
		{Path: "levy.go", Content: []byte(levy)},
		{Path: "till.go", Content: []byte("\x00")},
	}))
	wantFiles(t, overlay.Files(), "go.mod levy.go rates.go")
	wantFiles(t, overlay.Declaring("Fee"), "levy.go")
	wantFiles(t, s.Declaring("Fee"), "rates/rates.go")
	if f := overlay.File("levy.go"); string(must(overlay.Document(f)).Text) != levy || must(overlay.Facts(f)).Symbols[0].Name != "Fee" || p.Snapshot() != s {
		t.Error("the overlay does not hold its text, or has leaked")
	}
	p.Write("levy.go", levy)
	wantFiles(t, p.Snapshot().Declaring("Fee"), "levy.go rates/rates.go")
	wantParses(t, p, 5) // The written file was parsed as an overlay only.
}
