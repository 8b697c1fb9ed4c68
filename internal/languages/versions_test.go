package languages_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/languages"
	"tenon/internal/sandbox/sandboxtest"
)

// An index keeps facts by a language's key, so other facts under the same key would be served stale.
func TestFactsChangeOnlyWithAVersion(t *testing.T) {
	const record = "testdata/facts.sum"
	recorded, _ := os.ReadFile(record) // none is out of date
	archives, _ := filepath.Glob("../lang/*/testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no fixtures")
	}
	var now strings.Builder
	for _, path := range archives {
		inputs, outputs := digests(t, path)
		head := fmt.Sprintf("%s %.6x ", strings.TrimPrefix(filepath.ToSlash(path), "../lang/"), inputs)
		line := fmt.Sprintf("%s%.6x\n", head, outputs)
		if strings.Contains(string(recorded), head) && !strings.Contains(string(recorded), line) {
			t.Fatalf("%s gives other facts than before; raise its language's Version, and run this with -update", path)
		}
		now.WriteString(line)
	}
	if flag.Lookup("update").Value.String() == "true" { // langtest defines it
		if err := os.WriteFile(record, []byte(now.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if now.String() != string(recorded) {
		t.Error("a fixture or a version has changed; run: go test ./internal/languages -update")
	}
}

// digests returns hashes of an archive's sources with their languages' keys, and of their facts.
func digests(t *testing.T, path string) (inputs, outputs []byte) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	in, out := sha256.New(), sha256.New()
	for _, file := range archive.Files {
		language := languages.Detect(file.Name, file.Data)
		if language == nil {
			continue
		}
		found, err := languages.Extract(t.Context(), sandboxtest.Shared(), language, file.Data)
		if err != nil {
			t.Fatalf("%s: %s: %v", path, file.Name, err)
		}
		in.Write(append([]byte(languages.Key(language)), file.Data...))
		out.Write(append(found.Encode(), found.EncodeBody()...))
	}
	return in.Sum(nil), out.Sum(nil)
}
