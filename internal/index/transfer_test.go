package index

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

var transferFiles = map[string]string{
	"a.go": "package a\n\nimport \"os\"\n\nfunc Alpha() { Gamma(os.Args) }\n",
	"b.go": "package a\n\nimport \"io\"\n\nfunc Gamma(any) { Alpha(io.EOF) }\n",
	"c.go": "package a\n\nconst C = 1\n",
}

// clones returns a maker of unindexed copies of transferFiles, some of them replaced.
func clones(t testing.TB) func(replaced map[string]string) *Index {
	box := sandbox.New(sandbox.Options{CacheDir: sandboxtest.CacheDir()})
	return func(replaced map[string]string) *Index {
		dir := t.TempDir()
		for name, content := range transferFiles {
			if other, ok := replaced[name]; ok {
				content = other
			}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		root, err := workspace.Open(dir, false)
		if err != nil {
			t.Fatal(err)
		}
		x := Open(root, box, Options{Dirs: config.DirsUnder(t.TempDir()), Once: true})
		t.Cleanup(func() { _ = x.Close() })
		return x
	}
}

func exportOf(t testing.TB, x *Index) []byte {
	t.Helper()
	s, err := x.Snapshot(t.Context())
	var out bytes.Buffer
	if err == nil {
		_, err = s.Export(t.Context(), &out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// forge changes an export's records and gives it a valid checksum again.
func forge(t *testing.T, export []byte, change func(records []*exported)) io.Reader {
	var records []*exported
	if err := readExport(t.Context(), bytes.NewReader(export), func(r *exported) { records = append(records, r) }); err != nil {
		t.Fatal(err)
	}
	change(records)
	plain := bytes.NewBufferString(exportMagic)
	out := bufio.NewWriter(plain)
	for _, record := range records {
		for _, field := range record.fields() {
			writeField(out, *field)
		}
	}
	writeField(out, nil)
	_ = out.Flush()
	return packed(plain.Bytes())
}

var packer, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16), zstd.WithEncoderLevel(zstd.SpeedFastest))

func packed(plain []byte) io.Reader {
	sum := sha256.Sum256(plain)
	return bytes.NewReader(packer.EncodeAll(append(plain[:len(plain):len(plain)], sum[:]...), nil))
}

func TestAnImportSparesOnlyTheFilesThatAreTheSame(t *testing.T) {
	clone := clones(t)
	export, changed := exportOf(t, clone(nil)), map[string]string{"c.go": "package a\n\nconst D = 2\n"}
	x := clone(changed)
	if n, err := x.Import(t.Context(), bytes.NewReader(export)); err != nil || n != (Imported{Taken: 2, Different: 1}) {
		t.Fatalf("%+v, %v", n, err)
	}
	checked := x.parses.Load()
	if !bytes.Equal(exportOf(t, x), exportOf(t, clone(changed))) || x.parses.Load() != checked+1 {
		t.Errorf("the index differs from a fresh one, or took %d parses", x.parses.Load()-checked)
	}
	if n, err := x.Import(t.Context(), bytes.NewReader(export)); err != nil || n != (Imported{Known: 2, Different: 1}) {
		t.Errorf("again: %+v, %v", n, err)
	}
}

func TestFactsThatDoNotBelongAreNotImported(t *testing.T) {
	clone := clones(t)
	export := exportOf(t, clone(nil))
	for name, c := range map[string]struct {
		change func(r []*exported)
		want   Imported
	}{
		"another file's":    {func(r []*exported) { r[0].outline, r[0].body = r[1].outline, r[1].body }, Imported{Taken: 2, Rejected: 1}},
		"beyond the end":    {func(r []*exported) { r[2].outline, r[2].body = r[1].outline, r[1].body }, Imported{Taken: 2, Rejected: 1}},
		"too large":         {func(r []*exported) { r[0].body = make([]byte, maxImportField+1) }, Imported{Taken: 2, Rejected: 1}},
		"another extractor": {func(r []*exported) { r[0].extractor = []byte("go/0") }, Imported{Taken: 2, OtherVersion: 1}},
		"outside the root":  {func(r []*exported) { r[0].path = []byte("../a.go") }, Imported{Taken: 2, Different: 1}},
		"a false signature": {func(r []*exported) { r[0].outline = bytes.Replace(r[0].outline, []byte("func"), []byte("cnuf"), 1) }, Imported{}},
	} {
		x := clone(nil)
		if n, err := x.Import(t.Context(), forge(t, export, c.change)); n != c.want || (err != nil) != (n == Imported{}) {
			t.Errorf("%s: %+v, %v", name, n, err)
		}
		if !bytes.Equal(exportOf(t, x), export) {
			t.Errorf("%s: the index differs from a fresh one", name)
		}
	}
}

func TestDamagedExportsLeaveNoMark(t *testing.T) {
	clone := clones(t)
	export, random := exportOf(t, clone(nil)), rand.New(rand.NewPCG(1, 2))
	x := clone(nil)
	for cut := range len(export) {
		if _, err := x.Import(t.Context(), bytes.NewReader(export[:cut])); !failure.Is(err, failure.InvalidInput) {
			t.Fatalf("cut at %d of %d: %v", cut, len(export), err)
		}
	}
	for range 100 {
		_, err := x.Import(t.Context(), forge(t, export, func(records []*exported) {
			for _, r := range records {
				part := [][]byte{r.outline, r.body}[random.IntN(2)]
				part[random.IntN(len(part))] ^= byte(1 + random.IntN(255))
			}
		}))
		if err != nil && !failure.Is(err, failure.InvalidInput) {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(exportOf(t, x), export) {
		t.Error("the index differs from a fresh one")
	}
}

// Whatever an export with a valid checksum holds, the facts that are believed can be summarised and stored.
func FuzzReadExport(f *testing.F) {
	unpacked, err := unpack(bytes.NewReader(exportOf(f, clones(f)(nil))))
	if err != nil {
		f.Fatal(err)
	}
	defer unpacked.Close()
	plain, _ := io.ReadAll(unpacked)
	f.Add(plain[:len(plain)-sha256.Size])
	f.Fuzz(func(t *testing.T, plain []byte) {
		_ = readExport(t.Context(), packed(plain), func(record *exported) {
			document := text.Decode([]byte(transferFiles[string(record.path)]))
			if file := plausibleFacts(record, document.Text); file != nil {
				if _, err := decodeSummary(contentKey{}, newContent(contentKey{}, file, document.Line).encodeSummary()); err != nil {
					t.Errorf("the summary of %s: %v", record.path, err)
				}
			}
		})
	})
}
