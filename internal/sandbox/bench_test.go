//go:build unix

package sandbox_test

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"tenon/grammars"
	"tenon/internal/languages"
	"tenon/internal/sandbox"
	"tenon/internal/sandbox/sandboxtest"
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkParse counts processor time, so that its ratios hold on a busy machine
// too. The files are from TENON_CORPORA, or else the fixtures. The time includes
// the countdown, and the check of the tree. TENON_NATIVE adds native tree-sitter,
// whose time is for parsing alone. All get the files as they are; "prepared" is the
// driver as Tenon runs it, with the time that a language takes to blank macros or the like.
func BenchmarkParse(b *testing.B) {
	for _, spec := range grammars.All() {
		b.Run(spec.Name, func(b *testing.B) {
			files := sampleOf(b, spec, corpusFolders(), numberFromEnv(b, "TENON_CORPUS_FILES", 200))
			// A header counts for the one of C and C++ that Tenon takes it for.
			files = slices.DeleteFunc(files, func(f file) bool { return languages.Detect(f.name, f.source).Grammar() != spec.Name })
			realFiles := len(files)
			if realFiles == 0 {
				files = slices.Repeat([]file{fixture(b, spec.Name)}, 50) // one alone would time the switch between guests
			}
			parseAll := func(box *sandbox.Sandbox, prepare func([]byte) []byte) time.Duration {
				start := processorTime(b)
				for _, f := range files {
					if prepare != nil {
						f.source = prepare(f.source)
					}
					mustParse(b, box, spec.Name, f.source)
				}
				return processorTime(b) - start
			}
			pair := newPair(b)
			parseAll(pair.batch, nil)
			parseAll(pair.stock, nil)
			var program string
			if wantsNative() {
				program = buildNative(b, spec)
			}
			var batch, prepared, stock, native time.Duration
			var megabytes float64
			for b.Loop() {
				batch += parseAll(pair.batch, nil)
				prepared += parseAll(pair.batch, languages.Named(spec.Name).Prepare)
				stock += parseAll(pair.stock, nil)
				if program != "" {
					_, elapsed := parseNatively(b, program, files)
					native += elapsed
				}
				for _, f := range files {
					megabytes += float64(len(f.source)) / 1e6
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(realFiles), "real-files")
			b.ReportMetric(megabytes/batch.Seconds(), "batch-MB/s")
			b.ReportMetric(megabytes/stock.Seconds(), "stock-MB/s")
			b.ReportMetric(stock.Seconds()/batch.Seconds(), "x-stock")
			b.ReportMetric(stock.Seconds()/prepared.Seconds(), "prepared-x-stock")
			if program != "" {
				b.ReportMetric(megabytes/native.Seconds(), "native-MB/s")
				b.ReportMetric(native.Seconds()/batch.Seconds(), "x-native")
			}
		})
	}
}

// BenchmarkFirstParse measures what a process pays before a grammar's first tree.
func BenchmarkFirstParse(b *testing.B) {
	for _, grammar := range []string{"go", "typescript", "cpp"} {
		source := fixture(b, grammar).source
		mustParse(b, sandboxtest.Shared(), grammar, source)
		for _, cache := range [][2]string{{"cached", sandboxtest.CacheDir()}, {"uncached", ""}} {
			b.Run(grammar+"/"+cache[0], func(b *testing.B) {
				for b.Loop() {
					box := sandbox.New(sandbox.Options{CacheDir: cache[1]})
					mustParse(b, box, grammar, source)
					box.Close()
				}
			})
		}
	}
}
