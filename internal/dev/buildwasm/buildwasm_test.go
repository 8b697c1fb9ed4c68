package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tenon/grammars"
	"tenon/internal/sandbox/toolchain"
	vendorwasm "tenon/vendor-wasm"
)

const root = "../../../"

func TestCommittedModulesAreUpToDate(t *testing.T) {
	now, err := fingerprint(os.DirFS(root), grammars.All())
	if err != nil {
		t.Fatal(err)
	}
	built, err := os.ReadFile(root + outputDir + "/inputs.txt")
	if err != nil {
		t.Fatal(err)
	}
	if now != string(built) {
		changed := slices.DeleteFunc(strings.Split(now, "\n"), func(line string) bool { return strings.Contains(string(built), line) })
		t.Errorf("vendor-wasm/ is out of date; run `make wasm`. New inputs:\n%s", strings.Join(changed, "\n"))
	}
}

func TestEmbeddedSourcesAreUpToDate(t *testing.T) {
	sources, err := toolchain.Sources()
	if err != nil {
		t.Fatal(err)
	}
	runtime, err := fs.Sub(sources, "runtime")
	if err != nil {
		t.Fatal(err)
	}
	packed, err := toolchain.PackSources(os.DirFS(root+guestDir), runtime)
	if err != nil {
		t.Fatal(err)
	}
	if now, then := checksums(t, packed), checksums(t, vendorwasm.Sources); !maps.Equal(now, then) || now["runtime/src/lib.c"] == 0 {
		t.Error("vendor-wasm/sources.zip is out of date; run `make wasm`")
	}
}

func checksums(t *testing.T, packed []byte) map[string]uint32 {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	sums := map[string]uint32{}
	for _, file := range archive.File {
		sums[file.Name] = file.CRC32
	}
	return sums
}

func TestEveryPackageHasItsLicence(t *testing.T) {
	for _, spec := range grammars.All() {
		if text, err := os.ReadFile(root + outputDir + "/licenses/" + path.Base(spec.Package) + ".txt"); !strings.Contains(string(text), "Copyright") {
			t.Errorf("%s has no licence (%v)", spec.Package, err)
		}
	}
}

func TestFingerprintFollowsOnlyWhatIsBuilt(t *testing.T) {
	of := func(code string, change func(*grammars.Spec)) string {
		spec := grammars.All()[0]
		change(&spec)
		sum, err := fingerprint(fstest.MapFS{"wasm/driver/a.h": {Data: []byte(code)}}, []grammars.Spec{spec})
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	before := of("a", func(*grammars.Spec) {})
	if of("b", func(*grammars.Spec) {}) == before || of("a", func(s *grammars.Spec) { s.Version += "1" }) == before {
		t.Error("a change to the source or the pin goes unnoticed")
	}
	if of("a", func(s *grammars.Spec) { s.Extensions, s.Batch = []string{".new"}, !s.Batch }) != before {
		t.Error("file patterns or the batch switch call for a rebuild")
	}
}

func TestEveryMissingToolIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := checkTools()
	if err == nil || !strings.Contains(err.Error(), "npm is not") || !strings.Contains(err.Error(), "zig is not") {
		t.Errorf("got %v", err)
	}
}

func TestPackageWithAnotherChecksumIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	pin := grammars.All()[0].Pin
	if err := writeFile(packageDir(pin)+".tgz", []byte("another tarball")); err != nil {
		t.Fatal(err)
	}
	if err := fetchAll([]grammars.Pin{pin}); err == nil || !strings.Contains(err.Error(), "not the pinned") {
		t.Errorf("got %v", err)
	}
}
