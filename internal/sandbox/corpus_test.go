package sandbox_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"tenon/grammars"
)

type file struct {
	name   string
	source []byte
}

// sampleOf returns up to limit of a grammar's files under the folders, picked by seed.
func sampleOf(t testing.TB, spec grammars.Spec, folders []string, limit int) []file {
	t.Helper()
	var paths []string
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && slices.Contains(spec.Extensions, filepath.Ext(path)) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	var files []file
	for _, path := range paths[:min(limit, len(paths))] {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if len(source) <= 8<<20 {
			files = append(files, file{path, source})
		}
	}
	return files
}

func corpusFolders() []string { return filepath.SplitList(os.Getenv("TENON_CORPORA")) }

func numberFromEnv(t testing.TB, name string, otherwise int) int {
	t.Helper()
	n, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(otherwise)))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// TENON_CORPORA lists folders as PATH does. TENON_CORPUS_FILES bounds the files
// per grammar, and TENON_CORPUS_MUTATIONS adds so many broken copies of each.
func TestBatchEqualsStockOnCorpora(t *testing.T) {
	if len(corpusFolders()) == 0 {
		t.Skip("TENON_CORPORA names no folders of real code")
	}
	for _, spec := range grammars.All() {
		t.Run(spec.Name, func(t *testing.T) {
			files := sampleOf(t, spec, corpusFolders(), numberFromEnv(t, "TENON_CORPUS_FILES", 1500))
			if len(files) == 0 {
				t.Skip("no files")
			}
			pair := newPair(t)
			random := rand.New(rand.NewPCG(2, 2))
			for _, f := range files {
				pair.compare(t, spec.Name, f)
				for i := range numberFromEnv(t, "TENON_CORPUS_MUTATIONS", 0) {
					pair.compare(t, spec.Name, file{fmt.Sprintf("%s, mutation %d", f.name, i), mutate(random, f.source)})
				}
			}
			stats := pair.batch.Stats()
			t.Logf("%d trees by the driver, %d handed over, %d with syntax errors, %d different, %.1f MB",
				stats.Batch, stats.HandedOver, pair.broken, pair.different, float64(pair.bytes)/1e6)
		})
	}
}
