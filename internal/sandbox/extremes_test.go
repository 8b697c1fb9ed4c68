package sandbox_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"tenon/internal/sandbox"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/syntax"
)

func TestDeepNesting(t *testing.T) {
	const depth = 20000
	nest := func(open, middle, end string) string {
		return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
	}
	for grammar, source := range map[string]string{
		"bash":       nest("{ ", "a", "; }"),
		"c":          "int x = " + nest("(", "1", ")") + ";",
		"cpp":        nest("namespace a {", "", "}"),
		"go":         "package p\nvar x = " + nest("f(", "1", ")") + "\n",
		"java":       "class A { int x = " + nest("(", "1", ")") + "; }",
		"javascript": "x = " + nest("[", "", "]"),
		"python":     "x = " + nest("[", "", "]") + "\n",
		"rust":       "fn f() " + nest("{", "", "}"),
		"tsx":        "x = " + nest("<a>", "", "</a>"),
		"typescript": "x = " + nest("(", "1", ")"),
	} {
		t.Run(grammar, func(t *testing.T) {
			pair := newPair(t)
			pair.compare(t, grammar, file{"closed", []byte(source)})
			tree := mustParse(t, pair.batch, grammar, []byte(source))
			if tree.Root().HasError() || !tree.Truncated || len(tree.Records()) < depth {
				t.Errorf("errors: %v, truncated: %v, nodes: %d", tree.Root().HasError(), tree.Truncated, len(tree.Records()))
			}
			pair.compare(t, grammar, file{"never closed", []byte(source[:len(source)/3])})
		})
	}
}

func countKind(tree *syntax.Tree, kind string) (n int) {
	tree.Root().Walk(func(node syntax.Node) bool {
		if node.Kind() == kind {
			n++
		}
		return true
	})
	return n
}

func TestLargeFiles(t *testing.T) {
	t.Setenv("TENON_PARSER", "")
	for _, test := range []struct {
		name, grammar, head, unit, tail, kind string
		size                                  int
	}{
		{"a line of 5 MB", "javascript", "", `register("a fairly long name", function (value) { return value + 1 });`, "", "function_expression", 5 << 20},
		{"a here-document line of 1 MB", "bash", "cat <<END\n", "some words, and then $more ", "\nEND\n", "simple_expansion", 1 << 20},
		{"8 MB", "go", "package p\n", "// sum adds two numbers.\nfunc sum(first, second int) int { return first + second }\n", "", "function_declaration", 8 << 20},
	} {
		t.Run(test.name, func(t *testing.T) {
			box := newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir()})
			units := test.size / len(test.unit)
			tree := mustParse(t, box, test.grammar, []byte(test.head+strings.Repeat(test.unit, units)+test.tail))
			if got := countKind(tree, test.kind); got != units || tree.Root().HasError() {
				t.Errorf("got %d of %d; errors: %v", got, units, tree.Root().HasError())
			}
			if stats := box.Stats(); test.size > 1<<20 && stats.Instances != 0 {
				t.Errorf("a swollen instance was kept: %+v", stats)
			}
		})
	}
}

func TestMemoryLevelsOff(t *testing.T) {
	for _, stock := range []bool{false, true} {
		for _, grammar := range []string{"bash", "python"} { // their scanners allocate
			box := newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir(), Stock: stock})
			sample := fixture(t, grammar).source
			parseMany := func() uint32 {
				random := rand.New(rand.NewPCG(5, 5))
				for range 40 {
					mustParse(t, box, grammar, sample)
					mustParse(t, box, grammar, mutate(random, sample))
				}
				return box.IdleMemory()
			}
			settled := parseMany()
			for range 3 {
				if now := parseMany(); now != settled || now == 0 {
					t.Fatalf("%s, stock %v: the instance had %d bytes, and then %d", grammar, stock, settled, now)
				}
			}
			box.Release()
			if box.IdleMemory() != 0 || box.Stats().Instances != 0 {
				t.Errorf("Release left %+v", box.Stats())
			}
		}
	}
}

// denseTable has a node for every byte.
func denseTable(size int) []byte { return []byte("t = [" + strings.Repeat("0,", size/2) + "]") }

func TestDenseSourceIsStoppedWellBelowAGigabyte(t *testing.T) {
	_, err := newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir(), Stock: true}).Parse(t.Context(), "javascript", denseTable(7<<20))
	if wantFault(t, err, sandbox.OutOfMemory, true); !strings.Contains(err.Error(), "448 MB") {
		t.Error(err)
	}
}

func TestOneGuestSwellsAtATime(t *testing.T) {
	box, large := newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir()}), denseTable(600<<10)
	leave := box.HoldSwelling()
	mustParse(t, box, "javascript", denseTable(1000))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := box.Parse(ctx, "javascript", large)
	wantFault(t, err, sandbox.Cancelled, false)
	leave()
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if tree, err := box.Parse(t.Context(), "javascript", large); err != nil || countKind(tree, "number") != 300<<10 {
				t.Errorf("a wrong tree, or %v", err)
			}
		})
	}
	both.Wait()
}

func TestFewInstancesAreKeptAfterLargeSources(t *testing.T) {
	box := newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir()})
	for range 2 {
		for _, grammar := range []string{"go", "python", "javascript", "bash"} {
			mustParse(t, box, grammar, bytes.Repeat([]byte("\n"), 300<<10))
		}
		if n := box.Stats().Instances; n != 2 {
			t.Errorf("%d instances are kept", n)
		}
		box.Release()
	}
}
