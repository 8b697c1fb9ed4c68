package overview

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// reexports is what some files pass on from others.
type reexports struct {
	graph *graph.Graph
	// whole are the files themselves, and those that they pass on entirely.
	whole []*index.File
	named []graph.Node
}

func reexportsOf(s *index.Snapshot, files []*index.File) (*reexports, error) {
	r := &reexports{graph: graph.New(s), whole: slices.Clone(files)}
	for i := 0; i < len(r.whole); i++ {
		if err := r.read(r.whole[i]); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *reexports) read(f *index.File) error {
	program := r.graph.Program()
	u, err := program.Unit(f)
	if err != nil {
		return err
	}
	imports, err := program.Imports(u)
	if err != nil {
		return err
	}
	return program.Ask(u, func(resolver lang.Resolver) {
		for id := range u.Decls {
			if d := (lang.Symbol{Unit: u, ID: facts.DeclID(id)}); d.Kind() == facts.Import && d.IsPassedOn() {
				r.add(resolver.Eval(u.Site(d.Decl().Value)), imports)
			}
		}
	})
}

func (r *reexports) add(m lang.Meaning, imports []resolve.Import) {
	if !m.Type.Is(lang.Module) {
		for _, s := range m.Symbols {
			if m.Sure && !s.Unit.Prelude && s.Listed() != nil {
				r.named = append(r.named, r.graph.NodeOf(s))
			}
		}
		return
	}
	for _, imported := range imports {
		for _, name := range imported.Files {
			if f := r.graph.Snapshot.File(name); imported.Meaning.Type.Equal(m.Type) && f != nil && f.IsCode() && !slices.Contains(r.whole, f) {
				r.whole = append(r.whole, f)
			}
		}
	}
}
