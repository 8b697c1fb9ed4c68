package search_test

import (
	"testing"

	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/search"
)

// BenchmarkFind takes a fresh snapshot and searches it.
func BenchmarkFind(b *testing.B) {
	p := indextest.Warm(b)
	run := func(name string, find func(*index.Snapshot) error) {
		b.Run(name, func(b *testing.B) {
			once := func() {
				if err := find(p.Snapshot()); err != nil {
					b.Fatal(err)
				}
			}
			once()
			once() // builds what repeated searches keep
			for b.Loop() {
				once()
			}
		})
	}
	for _, c := range [][2]string{
		{"qualified", "Client.Close"}, {"exact", "ParseCookie"}, {"common", "Read"}, {"short", "At"}, {"wildcard", "parse*Header"},
		{"words", "close idle connections"}, {"miss", "ParseCokie"},
	} {
		run(c[0], func(s *index.Snapshot) error {
			_, err := search.Symbols(b.Context(), s, search.SymbolQuery{Query: c[1]})
			return err
		})
	}
	for name, q := range map[string]search.TextQuery{
		"text":        {Query: "ErrShutdown"},
		"text-common": {Query: "return nil"},
		"text-case":   {Query: "errshutdown", IgnoreCase: true},
		"text-regex":  {Query: `func \(\w+ \*Client\)`, Regex: true},
	} {
		run(name, func(s *index.Snapshot) error {
			_, err := search.Text(b.Context(), s, q)
			return err
		})
	}
	run("file", func(s *index.Snapshot) error {
		_, err := search.Files(s, search.FileQuery{Query: "*_test.go"})
		return err
	})
}
