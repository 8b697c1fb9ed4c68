package sandbox_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"tenon/grammars"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/syntax"
)

func newSandbox(t testing.TB, options sandbox.Options) *sandbox.Sandbox {
	box := sandbox.New(options)
	t.Cleanup(func() { box.Close() })
	return box
}

func mustParse(t testing.TB, box *sandbox.Sandbox, grammar string, source []byte) *syntax.Tree {
	tree, err := box.Parse(context.Background(), grammar, source)
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
	return tree
}

// fixture returns a grammar's sample, which is free of syntax errors.
func fixture(t testing.TB, grammar string) file {
	t.Helper()
	source, err := os.ReadFile("testdata/samples/" + grammar + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return file{grammar, source}
}

// pair holds the batch driver against the stock runtime.
type pair struct {
	batch, stock             *sandbox.Sandbox
	bytes, broken, different int
}

func newPair(t testing.TB) *pair {
	t.Setenv("TENON_PARSER", "")
	return &pair{
		batch: newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir()}),
		stock: newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir(), Stock: true}),
	}
}

func (p *pair) compare(t *testing.T, grammar string, f file) {
	t.Helper()
	want, stockErr := p.stock.Parse(context.Background(), grammar, f.source)
	got, batchErr := p.batch.Parse(context.Background(), grammar, f.source)
	if stockErr != nil || batchErr != nil {
		t.Errorf("%s: stock: %v; batch: %v\n%.2000q", f.name, stockErr, batchErr, f.source)
		return
	}
	p.bytes += len(f.source)
	if want.Root().HasError() {
		p.broken++
	}
	if slices.Equal(got.Records(), want.Records()) {
		return
	}
	at := 1 // the root differs in size whenever anything is added
	for at < min(len(got.Records()), len(want.Records())) && got.Records()[at] == want.Records()[at] {
		at++
	}
	t.Errorf("%s: the trees differ\nbatch: %s\nstock: %s", f.name, recordAt(got, at), recordAt(want, at))
	if len(f.source) < 4000 {
		t.Logf("source: %q", f.source)
	}
	if p.different++; p.different == 5 {
		t.FailNow()
	}
}

func recordAt(tree *syntax.Tree, i int) string {
	if i >= len(tree.Records()) {
		i = 0
	}
	r := tree.Records()[i]
	return fmt.Sprintf("node %d %s %+v %.80q", i, tree.Grammar.Kinds[r.Kind].Name, r, tree.Source[r.Start:r.End])
}

var debris = []string{
	"(", ")", "{", "}", "[", "]", "<", ">", "\"", "'", "`", "\\", "\n", "\r\n", "\t", "    ", ";", ",", ".", ":", "=", "*", "&",
	"$", "#", "@", "?", "/*", "*/", "//", "<<EOF\n", "${", "=>", " if ", " type ", " async ", " class ",
	"é", "日本", "😀", "\x00", "\xff", "\xe2\x82", "\xed\xa0\x80", "\ufeff", "\u2028",
}

// mutate returns source after a few slips of the kind that editing makes.
func mutate(random *rand.Rand, source []byte) []byte {
	out := slices.Clone(source)
	span := func(longest int) (int, int) {
		start := random.IntN(len(out) + 1)
		return start, min(len(out), start+1+random.IntN(longest))
	}
	for range 1 + random.IntN(4) {
		switch start, end := span(12); random.IntN(8) {
		case 0, 1:
			out = slices.Delete(out, start, end)
		case 2, 3, 4:
			out = slices.Insert(out, start, []byte(debris[random.IntN(len(debris))])...)
		case 5:
			from, to := span(80)
			out = slices.Replace(out, start, end, slices.Clone(out[from:to])...)
		case 6:
			out = out[:start]
		case 7:
			out = out[start:]
		}
	}
	return out
}

// TENON_MUTATIONS sets the number per grammar.
func TestBatchEqualsStockOnMutations(t *testing.T) {
	for _, spec := range grammars.All() {
		if !spec.Batch {
			continue
		}
		t.Run(spec.Name, func(t *testing.T) {
			pair, sample := newPair(t), fixture(t, spec.Name)
			pair.compare(t, spec.Name, sample)
			if pair.broken > 0 {
				t.Fatalf("the sample has syntax errors: %v", mustParse(t, pair.stock, spec.Name, sample.source).Errors())
			}
			for _, piece := range append([]string{""}, debris...) {
				pair.compare(t, spec.Name, file{"a piece alone", []byte(piece)})
			}
			pair.compare(t, spec.Name, file{"with a byte order mark", append([]byte("\ufeff"), sample.source...)})
			random := rand.New(rand.NewPCG(3, 3))
			for i := range numberFromEnv(t, "TENON_MUTATIONS", 150) {
				pair.compare(t, spec.Name, file{fmt.Sprint("mutation ", i), mutate(random, sample.source)})
			}
			// Equality would prove nothing of trees that the stock runtime made twice.
			if batch, stock := pair.batch.Stats(), pair.stock.Stats(); batch.HandedOver > 0 || batch.Batch != stock.Stock {
				t.Errorf("the driver did not make every tree: %+v against %+v", batch, stock)
			}
		})
	}
}
