package tools

import (
	"cmp"
	"context"
	"fmt"

	"tenon/internal/graph"
)

type foundTest struct {
	describedNode
	// By is "use" or "name".
	By string `json:"by"`
}

func (f *finding) tests(ctx context.Context) (*Reply, error) {
	written := cmp.Or(f.Query, f.Path)
	if written == "" {
		return nil, invalid("kind test needs a query: the symbol, file or folder whose tests to find")
	}
	g := graph.New(f.snapshot)
	starts, name, err := f.startsOf(ctx, g, written)
	if err != nil {
		return nil, err
	}
	tests, cut, err := g.Tests(ctx, starts)
	if err != nil {
		return nil, err
	}
	f.warnOfCut(cut)
	d := f.describing(f.snapshot)
	list := LazyList("tests", len(tests), func(i int) (foundTest, error) { return d.test(tests[i]) }, func(w *Writer, t foundTest) {
		w.Line("%s  %s", t.Target, t.tie())
	})
	return &Reply{
		Data: struct {
			Target string `json:"target"`
		}{name},
		Sections: []Section{list.AtMost(40).OrElse("no test uses " + name + " or is named after it")},
	}, nil
}

func (d *describer) test(t graph.Test) (foundTest, error) {
	if t.Reached == nil {
		described, err := d.node(t.Node)
		return foundTest{described, "name"}, err
	}
	described, err := d.reached(t.Reached)
	return foundTest{described, "use"}, err
}

func (t foundTest) tie() string {
	switch t.Depth {
	case 0:
		return "by name only"
	case 1:
		return "uses it" + bracketed(doubt(t.Certainty))
	}
	return fmt.Sprintf("at depth %d, via %s%s", t.Depth, t.Via, bracketed(doubt(t.Certainty)))
}
