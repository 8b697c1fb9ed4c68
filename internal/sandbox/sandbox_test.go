package sandbox_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"tenon/grammars"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/meter"
	"tenon/internal/sandbox/sandboxtest"
	vendorwasm "tenon/vendor-wasm"
)

func TestTrees(t *testing.T) {
	for _, test := range []struct{ grammar, source, want string }{
		{"go", "package p\nvar é = f(1) // c\n", `(source_file (package_clause (package_identifier)) (var_declaration (var_spec name: (identifier) value: (expression_list (call_expression function: (identifier) arguments: (argument_list (int_literal)))))) (comment))`},
		{"c", "int x = 1", `(translation_unit (declaration type: (primitive_type) declarator: (init_declarator declarator: (identifier) value: (number_literal)) (MISSING ;)))`},
		{"javascript", "a\nb", `(program (expression_statement (identifier)) (expression_statement (identifier)))`},
		{"bash", "echo $a b", `(program (command name: (command_name (word)) argument: (simple_expansion (variable_name)) argument: (word)))`},
		{"rust", "", `(source_file)`},
	} {
		pair := newPair(t)
		for _, box := range []*sandbox.Sandbox{pair.batch, pair.stock} {
			if got := mustParse(t, box, test.grammar, []byte(test.source)).Root().String(); got != test.want {
				t.Errorf("%q\n got %s\nwant %s", test.source, got, test.want)
			}
		}
	}
}

// tree-sitter's own cursor shows no trace of these errors.
func TestMissingTokensThatTheGrammarHidesAreErrors(t *testing.T) {
	for grammar, source := range map[string]string{
		"python": "import a import b\n",
		"go":     "package p\nvar a int var b int\n",
	} {
		pair := newPair(t)
		pair.compare(t, grammar, file{grammar, []byte(source)})
		found := mustParse(t, pair.batch, grammar, []byte(source)).Errors()
		if len(found) != 1 || !found[0].IsMissing() || !strings.Contains(found[0].Kind(), "_") {
			t.Errorf("%q: got the errors %v", source, found)
		}
	}
}

func TestFileMayLackItsLastLineEnd(t *testing.T) {
	for _, test := range []struct {
		grammar, source string
		errors          int
	}{
		{"go", "package p\ntype A struct{}", 0},
		{"go", "package p\nvar x int // last ", 0},
		{"go", "package p\nvar a int var b int", 1},
		{"c", "#define A", 0},
		{"cpp", "#include <a>", 0},
		{"c", "int x = 1", 1},
	} {
		tree := mustParse(t, sandboxtest.Shared(), test.grammar, []byte(test.source))
		if len(tree.Errors()) != test.errors || tree.Root().HasError() != (test.errors > 0) || string(tree.Source) != test.source {
			t.Errorf("%q: want %d errors, got %s", test.source, test.errors, tree.Root())
		}
	}
}

func TestStockParserByEnvironment(t *testing.T) {
	for value, want := range map[string][2]int64{"": {1, 0}, "stock": {0, 1}} {
		t.Setenv("TENON_PARSER", value)
		box := newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir()})
		mustParse(t, box, "go", nil)
		if stats := box.Stats(); [2]int64{stats.Batch, stats.Stock} != want || stats.Instances != 1 || stats.Engine == "" {
			t.Errorf("TENON_PARSER=%s: got %+v", value, stats)
		}
	}
}

func TestVersionIsTheModulesChecksum(t *testing.T) {
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer decoder.Close()
	for _, spec := range grammars.All() {
		compressed, err := vendorwasm.Compressed(spec.Name)
		if err != nil {
			t.Fatal(err)
		}
		module, err := decoder.DecodeAll(compressed, nil)
		if got := sandbox.Version(spec.Name); err != nil || got != fmt.Sprintf("%x", sha256.Sum256(module)) {
			t.Errorf("%s: version %q does not fit its module (%v)", spec.Name, got, err)
		}
	}
	if got := sandbox.Version("cobol"); got != "" {
		t.Errorf("an unknown grammar has the version %q", got)
	}
}

func TestUnfitModulesAreRefused(t *testing.T) {
	sound := sandboxtest.MisbehavingModule(t)
	box := newSandbox(t, sandbox.Options{CacheDir: sandboxtest.CacheDir(), Added: sandboxtest.Modules(map[string][]byte{
		"reads-files": bytes.Replace(sound, []byte("\x05tenon\x06refuel"), []byte("\x04wasi\x07fd_read"), 1),
		"no-parse":    bytes.Replace(sound, []byte("\x05parse"), []byte("\x05parsa"), 1),
		"cut-short":   sound[:len(sound)/2],
		"text":        []byte("not a module"),
	})})
	for grammar, reason := range map[string]string{
		"reads-files": `unexpected import "wasi.fd_read"`,
		"no-parse":    `no fitting function "parse"`,
		"cut-short":   "cut short",
		"text":        "not a WebAssembly module",
		"cobol":       `no grammar is named "cobol"`,
	} {
		_, err := box.Parse(t.Context(), grammar, nil)
		wantFault(t, err, sandbox.Unavailable, false)
		if !strings.Contains(err.Error(), reason) || errors.Is(err, meter.ErrImports) != (grammar == "reads-files") {
			t.Errorf("%s: got %v, want %q", grammar, err, reason)
		}
	}
	checkSoundFile(t, box)
}

func TestCompileCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not yet made")
	use := func(dir string) string {
		box := newSandbox(t, sandbox.Options{CacheDir: dir})
		checkSoundFile(t, box)
		return box.Stats().Engine
	}
	if use(dir) == "interpreter" {
		t.Skip("the interpreter has no cache")
	}
	seals, _ := filepath.Glob(dir + "/*/*/*.crc")
	if len(seals) != 1 {
		t.Fatalf("want one sealed entry, got %v", seals)
	}
	entry := strings.TrimSuffix(seals[0], ".crc")
	sound, err := os.ReadFile(entry)
	if err != nil {
		t.Fatal(err)
	}
	longAgo := time.Now().AddDate(0, -2, 0)

	t.Run("is used, and sheds only its own old folders", func(t *testing.T) {
		old, foreign := filepath.Join(dir, "module-0123"), filepath.Join(dir, "notes")
		err := errors.Join(os.Mkdir(old, 0o700), os.Mkdir(foreign, 0o700))
		for _, path := range []string{entry, old, foreign} {
			err = errors.Join(err, os.Chtimes(path, longAgo, longAgo))
		}
		if err != nil {
			t.Fatal(err)
		}
		use(dir)
		if info, err := os.Stat(entry); err != nil || time.Since(info.ModTime()) < time.Hour {
			t.Errorf("the module was compiled again (%v)", err)
		}
		_, oldErr := os.Stat(old)
		if _, foreignErr := os.Stat(foreign); oldErr == nil || foreignErr != nil {
			t.Errorf("old folder: %v; foreign folder: %v", oldErr, foreignErr)
		}
	})
	t.Run("heals damage that wazero does not notice", func(t *testing.T) {
		damaged := bytes.Clone(sound)
		clear(damaged[100:900]) // function offsets
		if err := os.WriteFile(entry, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		use(dir)
		if now, err := os.ReadFile(entry); err != nil || bytes.Equal(now, damaged) {
			t.Errorf("the entry was not replaced (%v)", err)
		}
	})
	t.Run("is done without when it cannot be written", func(t *testing.T) {
		use(filepath.Join(entry, "under a file"))
	})
}
