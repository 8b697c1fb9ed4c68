package sandboxtest

import (
	_ "embed"
	"testing"

	"github.com/klauspost/compress/zstd"

	"tenon/internal/sandbox"
)

// A source that holds one of these markers, in a comment say, makes the
// misbehaving module fail. wasm/misbehaving.c has the faults.
const (
	Loops             = "MISBEHAVE_LOOP"    // its scanner loops for ever
	FillsForEver      = "MISBEHAVE_FILL"    // it loops, and each turn is a long instruction
	Branches          = "MISBEHAVE_BRANCH"  // it runs for ever without a loop
	Recurses          = "MISBEHAVE_RECURSE" // it overflows its stack
	WritesOutOfBounds = "MISBEHAVE_WRITE"
	EatsMemory        = "MISBEHAVE_EAT"
	ReturnsBadTree    = "MISBEHAVE_TREE"   // a node ends beyond the source
	ReturnsBadAnswer  = "MISBEHAVE_ANSWER" // the array ends beyond its memory

	// These two lose no file.
	Poisons     = "MISBEHAVE_POISON" // the instance crashes on its next file
	CrashDriver = "MISBEHAVE_DRIVER" // only the batch driver crashes
)

//go:embed testdata/misbehaving.wasm.zst
var misbehaving []byte

// MisbehavingModule returns a module for [sandbox.Options.Modules]. It parses
// Go like the built-in one, unless the source holds a marker such as [Loops].
func MisbehavingModule(t testing.TB) []byte {
	t.Helper()
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer decoder.Close()
	module, err := decoder.DecodeAll(misbehaving, nil)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// Modules serves as [sandbox.Options.Added]. The batch driver is on for all of them.
func Modules(byGrammar map[string][]byte) func(string) (sandbox.Module, error) {
	return func(grammar string) (sandbox.Module, error) {
		return sandbox.Module{Wasm: byGrammar[grammar], Batch: byGrammar[grammar] != nil}, nil
	}
}

// Misbehaving returns a sandbox, closed when the test ends, that has
// [MisbehavingModule] in place of a grammar. Only for "go" do sound files keep
// their right trees.
func Misbehaving(t testing.TB, grammar string) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(sandbox.Options{CacheDir: cacheDir, Added: Modules(map[string][]byte{grammar: MisbehavingModule(t)})})
	t.Cleanup(func() { box.Close() })
	return box
}
