package index_test

import (
	"fmt"
	"os"
	"testing"

	"tenon/internal/index/indextest"
)

func BenchmarkColdIndex(b *testing.B) {
	indextest.Snapshot(b, shop) // loads the grammar
	for b.Loop() {
		p := indextest.At(b, indextest.BenchTree())
		p.Snapshot()
		p.Index.Close()
	}
}

func BenchmarkWarmIndex(b *testing.B) {
	p := indextest.Warm(b)
	for _, watch := range []string{"off", "on"} {
		b.Setenv("TENON_WATCH", watch)
		p.Restart()
		p.Snapshot()
		b.Run("unchanged-watch-"+watch, func(b *testing.B) {
			for b.Loop() {
				p.Snapshot()
			}
		})
	}
	b.Run("restart", func(b *testing.B) {
		for b.Loop() {
			p.Restart()
			p.Snapshot()
		}
	})
	s := p.Snapshot()
	b.Run("mentioning", func(b *testing.B) {
		for b.Loop() {
			s.Mentioning("ErrShutdown")
		}
	})
	b.Run("declaring", func(b *testing.B) {
		s.Declaring("Client")
		for b.Loop() {
			s.Declaring("Client")
		}
	})
	b.Run("all-facts", func(b *testing.B) {
		for b.Loop() {
			p.Index.Release()
			for _, f := range s.Files() {
				if f.Status.HasFacts() {
					must(s.Facts(f))
				}
			}
		}
	})
}

func BenchmarkOneFileChanged(b *testing.B) {
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS(indextest.BenchTree())); err != nil {
		b.Fatal(err)
	}
	p := indextest.At(b, dir)
	p.Snapshot().Declaring("F")
	for i := 0; b.Loop(); i++ {
		p.Write("edited.go", fmt.Sprintf("package net\n\nfunc F%d() {}\n", i))
		p.Snapshot().Declaring("F")
	}
}
