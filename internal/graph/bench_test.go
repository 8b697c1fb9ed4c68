package graph_test

import (
	"testing"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// BenchmarkReferences asks for those of each callable in turn, in no order.
func BenchmarkReferences(b *testing.B) {
	s := indextest.Warm(b).Snapshot()
	var callables []graph.Node
	for _, n := range graph.New(s).Inside(".") {
		if !n.IsFile() && n.File.Role == index.Source && n.File.Roster().Kind(n.Symbol).IsCallable() {
			callables = append(callables, n)
		}
	}
	for i := 0; b.Loop(); i++ {
		n := callables[i*7919%len(callables)]
		symbol, err := resolve.Of(s).Symbol(n.File, n.Symbol)
		if err == nil {
			_, err = graph.New(s).References(b.Context(), symbol)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkLink binds every use, as a question about the whole workspace does.
func BenchmarkLink(b *testing.B) {
	s := indextest.Warm(b).Snapshot()
	for b.Loop() {
		err := graph.EachUnit(b.Context(), s, s.Files(), func(g *graph.Graph, _ int, u *lang.Unit) error {
			_, err := g.Program().Uses(u, resolve.Everywhere)
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
