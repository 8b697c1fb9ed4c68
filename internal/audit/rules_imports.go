package audit

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

var importRules = []*Rule{
	{
		ID: "unresolved-import", Checks: in(Imports), Severity: High, InTests: true, needs: []string{"relative_imports"}, whole: findUnresolvedImports,
		Reason: "A relative import names no file. Where the file may be a product of the build, the finding is low.",
		Fix:    "Correct the path, or create the file.",
	},
	{
		ID: "circular-import", Checks: in(Imports), Severity: Medium, needs: []string{"import_cycles"}, whole: findImportCycles,
		Reason: "Modules import each other as they load. Imports of types alone, and those inside functions or conditions, do not count.",
		Fix:    "Move what they share into a module of its own.",
	},
}

func (s *source) imports() []resolve.Import {
	imports, err := s.program.Imports(s.unit)
	s.fail(err)
	return imports
}

// importLine returns an import statement from the start of its line.
func (s *source) importLine(site facts.ImportSite) []byte {
	return s.document.Text[s.document.LineStart(s.document.Line(int(site.Statement.Start))):site.Statement.End]
}

// isMerelyMentioned reports whether an import stands in a comment, for the sake of a type.
func (s *source) isMerelyMentioned(site facts.ImportSite) bool {
	line := bytes.TrimSpace(s.importLine(site))
	return bytes.HasPrefix(line, []byte("/*")) || bytes.HasPrefix(line, []byte("*"))
}

// moduleOf returns the meaning of the module that an import takes from.
func (s *source) moduleOf(site facts.ImportSite) (m lang.Meaning) {
	module := s.unit.Site(s.unit.Decls[site.Decl].Value)
	for module.X().ID != 0 {
		module = module.X()
	}
	s.fail(s.program.Ask(s.unit, func(r lang.Resolver) { m = r.Eval(module) }))
	return m
}

var buildProduct = regexp.MustCompile(`(?i)(?:^|[/._-])(?:dist|build|out|lib|gen|generated|pb2?|_?version|next|wasm|node)(?:$|[/._-])`)

func findUnresolvedImports(ctx context.Context, r *run, rule *Rule) error {
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		for _, site := range p.unit.Imports {
			if !strings.HasPrefix(site.Specifier, ".") || p.dialect.Matches("optional_import", p.importLine(site)) || !p.moduleOf(site).IsUnknown() || p.isMerelyMentioned(site) {
				continue
			}
			name, _, _ := strings.Cut(site.Specifier, "?")
			if dotted := strings.TrimLeft(name, "."); p.dialect.Has("dotted_modules") {
				name = strings.Repeat("../", len(name)-len(dotted)-1) + strings.ReplaceAll(dotted, ".", "/")
			}
			if r.mayExist(path.Join(path.Dir(p.file.Path), name)) {
				continue
			}
			if f := p.reportAt(site.Statement.Start, "%s names no file", site.Specifier).about(site.Specifier); buildProduct.MatchString(site.Specifier) {
				f.Severity, f.Message = Low, f.Message+", unless the build makes it"
			}
		}
	})
}

// mayExist reports whether a path, with any extension, is on disk or lies where the index does not look.
func (r *run) mayExist(stem string) bool {
	if _, skipped := r.snapshot.WhySkipped(stem); skipped || stem == ".." || strings.HasPrefix(stem, "../") || len(r.snapshot.Under(stem)) > 0 {
		return true
	}
	return slices.ContainsFunc(r.snapshot.In(path.Dir(stem)), func(f *index.File) bool { return strings.HasPrefix(f.Path, stem+".") }) ||
		slices.ContainsFunc(r.snapshot.Skipped(), func(skip index.Skip) bool { return strings.HasPrefix(skip.Path, stem+".") })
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
	return !s.dialect.Matches("deferred_import", s.importLine(imported.ImportSite)) && !s.isMerelyMentioned(imported.ImportSite) && (!onlyTypes || !s.dialect.Has("erased_types")) &&
		!s.dialect.Matches("declarations_file", []byte(s.file.Path)) && !s.dialect.Matches("never_built", s.document.Text)
}

func findImportCycles(ctx context.Context, r *run, rule *Rule) error {
	type edge struct{ from, to string }
	type place struct {
		file   *index.File
		offset uint32
	}
	var mu sync.Mutex
	network, places := graph.Network{}, map[edge]place{}
	err := r.eachCode(ctx, r.snapshot.Files(), rule, func(p *pass) {
		from, inScope := p.moduleName(p.file.Path), r.inScope(p.file)
		imports := slices.DeleteFunc(p.imports(), func(imported resolve.Import) bool { return !p.loads(imported) })
		mu.Lock()
		defer mu.Unlock()
		for _, imported := range imports {
			for _, file := range imported.Files {
				e := edge{from, p.moduleName(file)}
				if e.to != from && !slices.Contains(network[from], e.to) {
					network[from] = append(network[from], e.to)
					slices.Sort(network[from])
				}
				if known := places[e]; inScope && (known.file == nil || p.file.Path < known.file.Path) {
					places[e] = place{p.file, imported.Statement.Start}
				}
			}
		}
	})
	for _, cycle := range network.Cycles() {
		// An import on the shortest loop, or failing that in the scope, any other within the cycle.
		var edges []edge
		for i, to := range cycle.Loop[1:] {
			edges = append(edges, edge{cycle.Loop[i], to})
		}
		for _, from := range cycle.Members {
			for _, to := range network[from] {
				if _, member := slices.BinarySearch(cycle.Members, to); member && to != from {
					edges = append(edges, edge{from, to})
				}
			}
		}
		if i := slices.IndexFunc(edges, func(e edge) bool { return places[e].file != nil }); i >= 0 && err == nil {
			at := places[edges[i]]
			err = r.eachCode(ctx, []*index.File{at.file}, rule, func(p *pass) {
				p.reportAt(at.offset, "%d modules import each other; one loop is %s", len(cycle.Members), clip(strings.Join(cycle.Loop, " -> "), 400)).about(edges[i].to)
			})
		}
	}
	return err
}
