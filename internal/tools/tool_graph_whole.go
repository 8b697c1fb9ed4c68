package tools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/target"
)

type importsHead struct {
	Target string `json:"target"`
	Level  string `json:"level"`
	// These three are given for a file.
	Importers  []string `json:"importers,omitempty"`
	Outside    []string `json:"outside,omitempty"`
	Unresolved []string `json:"unresolved,omitempty"`
}

type importEdge struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type importCycle struct {
	Members []string `json:"members"`
	Size    int      `json:"size"`
	Loop    []string `json:"loop"`
}

func (a *asking) imports(ctx context.Context) (*Reply, error) {
	place, err := target.Locate(ctx, a.snapshot, cmp.Or(a.Target, "."))
	if err != nil {
		return nil, err
	}
	imports, err := a.graph.Imports(ctx)
	if err != nil {
		return nil, err
	}
	head, files := importsHead{Target: place.Path, Level: cmp.Or(a.Level, "package")}, a.snapshot.Under(place.Path)
	if !slices.ContainsFunc(files, func(f *index.File) bool { return f.Status.HasFacts() }) {
		return nil, noCodeIn(ctx, place)
	}
	importers := 0
	if isSource := func(f *index.File) bool { return f.Role != index.Test && f.Status.HasFacts() }; place.Kind != target.Folder {
		head.Level, head.Outside, head.Unresolved = cmp.Or(a.Level, "file"), imports.Of[files[0]].Outside, imports.Of[files[0]].Unresolved
		importers = len(imports.Importers[files[0]])
		for _, f := range firstOf(imports.Importers[files[0]], 30) {
			head.Importers = append(head.Importers, f.Path)
		}
		files = imports.Around(files[0], a.depth(1))
	} else if slices.ContainsFunc(files, isSource) {
		files = slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool { return !isSource(f) })
	}
	if importers > len(head.Importers) {
		a.Limit("%d of %d importers are listed; impact lists all", len(head.Importers), importers)
	}
	a.warnOfGaps(a.snapshot)
	network := imports.Among(files, head.Level == "package")
	switch a.As {
	case "mermaid":
		return &Reply{Data: head, Sections: []Section{a.Block("diagram", network.Mermaid())}}, nil
	case "dot":
		return &Reply{Data: head, Sections: []Section{a.Block("diagram", network.DOT())}}, nil
	}
	cycles := network.Cycles()
	if place.Kind != target.Folder && head.Level == "file" {
		// A cycle through the file counts however long it is.
		cycles = imports.Among(imports.Around(files[0], graph.AnyDepth), false).Cycles()
		cycles = slices.DeleteFunc(cycles, func(c graph.Cycle) bool { return !slices.Contains(c.Members, place.Path) })
	}
	return importsReply(head, network, cycles), nil
}

func importsReply(head importsHead, network graph.Network, cycles []graph.Cycle) *Reply {
	var edges []importEdge
	nodes, linked := network.Nodes(), map[string]bool{}
	for _, from := range nodes {
		for _, to := range network[from] {
			edges, linked[from], linked[to] = append(edges, importEdge{from, to}), true, true
		}
	}
	return &Reply{
		Data: head,
		Text: func(w *Writer) {
			w.Line("%s: %s, %s, %s", head.Target, Count(len(nodes), head.Level), Count(len(edges), "import"), Count(len(cycles), "cycle"))
			writeNames(w, "imported by", head.Importers)
			writeNames(w, "outside the workspace", head.Outside)
			writeNames(w, "unresolved", head.Unresolved)
		},
		Sections: []Section{
			LazyList("cycles", len(cycles), func(i int) (importCycle, error) {
				return importCycle{firstOf(cycles[i].Members, 50), len(cycles[i].Members), cycles[i].Loop}, nil
			}, func(w *Writer, c importCycle) { w.Line("cycle among %d: %s", c.Size, strings.Join(c.Loop, " -> ")) }),
			List("edges", edges, func(w *Writer, e importEdge) {
				w.Group(e.From + " imports")
				w.Line("%s", e.To)
			}),
			List("nodes", nodes, func(w *Writer, node string) {
				if !linked[node] { // the others stand among the edges
					w.Group("unconnected")
					w.Line("%s", node)
				}
			}),
		},
	}
}

func (a *asking) sql(ctx context.Context) (*Reply, error) {
	query := cmp.Or(a.Query, a.Target)
	if strings.TrimSpace(query) == "" {
		return nil, invalid("relation sql needs a query over these tables: %s", tableSummary())
	}
	table, err := a.graph.Query(ctx, query)
	if failure.Is(err, failure.InvalidInput) {
		return nil, failure.From(err).With("tables", tableSummary())
	} else if err != nil {
		return nil, err
	}
	if a.warnOfGaps(a.snapshot); table.Cut {
		a.Limit("only the first %d rows were kept; narrow the query", len(table.Rows))
	}
	rows := LazyList("rows", len(table.Rows), func(i int) ([]any, error) {
		row := table.Rows[i]
		for j, value := range row {
			if s, ok := value.(string); ok {
				row[j] = Clip(a.Mask(strings.ToValidUTF8(s, "\uFFFD")), 2000)
			} else if f, ok := value.(float64); ok && math.IsInf(f, 0) {
				row[j] = fmt.Sprint(f) // JSON has no such number
			}
		}
		return row, nil
	}, func(w *Writer, row []any) {
		cells := make([]string, len(row))
		for j, value := range row {
			if cells[j] = fmt.Sprint(value); value == nil {
				cells[j] = "NULL"
			}
		}
		w.Line("%s", strings.Join(cells, "\t"))
	})
	return &Reply{
		Data: struct {
			Columns []string `json:"columns"`
		}{table.Columns},
		Text:     func(w *Writer) { w.Line("%s", strings.Join(table.Columns, "\t")) },
		Sections: []Section{rows.OrElse("no rows")},
	}, nil
}

var schemaNoise = strings.NewReplacer("CREATE TABLE ", "", " INTEGER PRIMARY KEY", "", " PRIMARY KEY", "", " TEXT", "", " INT", "")

func tableSummary() string {
	return strings.Join(strings.Fields(schemaNoise.Replace(graph.Schema)), " ")
}
