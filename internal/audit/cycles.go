package audit

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

type importEdge struct{ from, to string }

type importPlace struct {
	file   *index.File
	offset uint32
}

// loadOrder is the imports that run as modules load.
type loadOrder struct {
	mu      sync.Mutex
	network graph.Network
	// places holds, for each edge that starts in the scope, its first import.
	places map[importEdge]importPlace
}

func findImportCycles(ctx context.Context, r *run, rule *Rule) error {
	order := &loadOrder{network: graph.Network{}, places: map[importEdge]importPlace{}}
	if err := r.eachCode(ctx, r.snapshot.Files(), rule, order.add); err != nil {
		return err
	}
	for _, cycle := range order.network.Cycles() {
		edges := order.edgesOf(cycle)
		i := slices.IndexFunc(edges, func(e importEdge) bool { return order.places[e].file != nil })
		if i < 0 {
			continue
		}
		at := order.places[edges[i]]
		if err := r.eachCode(ctx, []*index.File{at.file}, rule, func(p *pass) {
			p.reportAt(at.offset, "%d modules import each other; one loop is %s", len(cycle.Members), clip(strings.Join(cycle.Loop, " -> "), 400)).about(edges[i].to)
		}); err != nil {
			return err
		}
	}
	return nil
}

func (o *loadOrder) add(p *pass) {
	from, inScope := p.moduleName(p.file.Path), p.run.inScope(p.file)
	imports := slices.DeleteFunc(p.imports(), func(imported resolve.Import) bool { return !p.loads(imported) })
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, imported := range imports {
		for _, file := range imported.Files {
			e := importEdge{from, p.moduleName(file)}
			if at, known := slices.BinarySearch(o.network[from], e.to); !known && e.to != from {
				o.network[from] = slices.Insert(o.network[from], at, e.to)
			}
			if first := o.places[e]; inScope && (first.file == nil || p.file.Path < first.file.Path) {
				o.places[e] = importPlace{p.file, imported.Statement.Start}
			}
		}
	}
}

// edgesOf returns the edges within a cycle, those of its shortest loop first.
func (o *loadOrder) edgesOf(cycle graph.Cycle) (edges []importEdge) {
	for i, to := range cycle.Loop[1:] {
		edges = append(edges, importEdge{cycle.Loop[i], to})
	}
	for _, from := range cycle.Members {
		for _, to := range o.network[from] {
			if _, member := slices.BinarySearch(cycle.Members, to); member {
				edges = append(edges, importEdge{from, to})
			}
		}
	}
	return edges
}

// moduleName returns the node that stands for a file in the graph of cycles.
func (s *source) moduleName(file string) string {
	if s.dialect.Has("folder_modules") {
		return path.Dir(file)
	}
	return file
}

// loads reports whether an import runs the other module as this one loads.
func (s *source) loads(imported resolve.Import) bool {
	onlyTypes := len(imported.Meaning.Symbols) > 0 && !slices.ContainsFunc(imported.Meaning.Symbols, func(symbol lang.Symbol) bool {
		return symbol.Kind() != facts.Interface && symbol.Kind() != facts.Alias
	})
	onlyTypes = onlyTypes || s.dialect.Has("erased_types") && s.isUsedAsTypeAlone(imported)
	return !s.dialect.Matches("deferred_import", s.importLine(imported.ImportSite)) && !s.isMerelyMentioned(imported.ImportSite) && (!onlyTypes || !s.dialect.Has("erased_types")) &&
		!s.dialect.Matches("declarations_file", []byte(s.file.Path)) && !s.dialect.Matches("never_built", s.document.Text)
}

// isUsedAsTypeAlone reports whether an imported name, such as that of a class, is used and only in types.
func (s *source) isUsedAsTypeAlone(imported resolve.Import) (asType bool) {
	name := s.unit.Decls[imported.Decl].Name
	for id := range s.unit.Exprs {
		if use := s.unit.Site(facts.ExprID(id)); use.Op() == facts.OpName && use.Name() == name && !imported.Statement.Holds(use.Expr().At) {
			if use.Expr().Space.Meets(facts.Values) {
				return false
			}
			asType = true
		}
	}
	return asType
}
