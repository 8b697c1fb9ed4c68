package sandbox_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/grammars"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/syntax"
)

// packagesDir is where `make wasm` and `make bench` leave the grammars' sources.
const packagesDir = "../../build/wasm/"

// buildNative compiles a grammar's untouched sources with the system's compiler.
func buildNative(t testing.TB, spec grammars.Spec) string {
	t.Helper()
	source := packagesDir + strings.NewReplacer("@", "", "/", "-").Replace(spec.Package) + "-" + spec.Version + "/" + spec.Source
	runtimes, _ := filepath.Glob(packagesDir + "tree-sitter-[0-9]*/vendor/tree-sitter/lib")
	files, _ := filepath.Glob(source + "/*[a-z]er.c") // the parser and any scanner
	if len(runtimes) != 1 || len(files) == 0 {
		t.Fatal("TENON_NATIVE needs the sources that `go run ./internal/dev/buildwasm -unpack` leaves in a clean build/")
	}
	program, lib := filepath.Join(t.TempDir(), spec.Name), runtimes[0]
	args := []string{
		"-O2", "-w", "-DNDEBUG", "-DLANGUAGE_FUNCTION=" + cmp.Or(spec.Function, "tree_sitter_"+spec.Name), "-o", program,
		"-I../../wasm", "-I" + lib + "/include", "-I" + lib + "/src", "-I" + source,
		"testdata/native.c", "../../wasm/stock.c", lib + "/src/lib.c",
	}
	if output, err := exec.Command("cc", append(args, files...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func parseNatively(t testing.TB, program string, files []file) (trees [][]syntax.Record, elapsed time.Duration) {
	t.Helper()
	var input []byte
	for _, f := range files {
		input = append(binary.NativeEndian.AppendUint32(input, uint32(len(f.source))), f.source...)
	}
	command := exec.Command(program)
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	for range files {
		elapsed += time.Duration(binary.NativeEndian.Uint64(output))
		records := make([]syntax.Record, binary.NativeEndian.Uint32(output[8:]))
		n, err := binary.Decode(output[12:], binary.NativeEndian, records)
		if err != nil {
			t.Fatal(err)
		}
		trees, output = append(trees, records), output[12+n:]
	}
	return trees, elapsed
}

func wantsNative() bool { return os.Getenv("TENON_NATIVE") != "" }

// Both parsers of a module share its build of the grammar and scanner, so only
// a build that has none of our wrappers can show a fault in those.
func TestModulesEqualNativeBuilds(t *testing.T) {
	if !wantsNative() {
		t.Skip("TENON_NATIVE is not set")
	}
	for _, spec := range grammars.All() {
		t.Run(spec.Name, func(t *testing.T) {
			sample := fixture(t, spec.Name)
			files := append(sampleOf(t, spec, corpusFolders(), numberFromEnv(t, "TENON_CORPUS_FILES", 300)), sample)
			random := rand.New(rand.NewPCG(4, 4))
			for range 300 {
				files = append(files, file{"a mutation", mutate(random, sample.source)})
			}
			for i := range files { // without a last line end, the host may mend a tree
				files[i].source = append(slices.Clip(files[i].source), '\n')
			}
			trees, _ := parseNatively(t, buildNative(t, spec), files)
			for i, f := range files {
				got := mustParse(t, sandboxtest.Shared(), spec.Name, f.source)
				want, err := syntax.NewTree(got.Grammar, f.source, trees[i])
				if err != nil || !slices.Equal(got.Records(), want.Records()) {
					t.Errorf("%s: the trees differ (%v)\n%.2000q", f.name, err, f.source)
				}
			}
		})
	}
}
