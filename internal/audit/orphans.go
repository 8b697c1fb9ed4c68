package audit

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/graph"
	"tenon/internal/index"
)

// isPublished reports whether a file of the language's packaging stands at or above the source.
func (s *source) isPublished() bool { return isPublished(s.run.snapshot, s.dialect, s.file.Path) }

func isPublished(s *index.Snapshot, d *code.Dialect, file string) bool {
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		if slices.ContainsFunc(d.Words["published_by"], func(name string) bool { return s.File(path.Join(folder, name)) != nil }) {
			return true
		}
	}
	return false
}

func stemOf(f *index.File) string {
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	return stem
}

func findOrphans(ctx context.Context, r *run, rule *Rule) error {
	imports, err := graph.New(r.snapshot).Imports(ctx)
	if err != nil {
		return err
	}
	suspects := slices.DeleteFunc(slices.Clone(r.scope), func(f *index.File) bool {
		d := code.DialectOf(f.Language)
		return !rule.isFor(f) || f.Size == 0 || len(imports.Importers[f]) > 0 || d.Matches("entry_file", []byte(f.Path)) ||
			isPublished(r.snapshot, d, f.Path) && !strings.HasPrefix(stemOf(f), "_") || !areSiblingsImported(r.snapshot, imports, f)
	})
	for _, f := range r.snapshot.Files() {
		if len(suspects) == 0 {
			break
		}
		content, err := r.snapshot.Document(f)
		if err != nil {
			return err
		}
		suspects = slices.DeleteFunc(suspects, func(suspect *index.File) bool {
			return suspect != f && bytes.Contains(content.Text, []byte(stemOf(suspect)))
		})
	}
	return r.eachCode(ctx, suspects, rule, func(p *pass) {
		if d := p.dialect; !d.Matches("program", p.document.Text) && !d.Matches("ambient", p.document.Text) && (!d.Has("module") || d.Matches("module", p.document.Text)) && len(p.unit.Symbols) > 0 {
			f := p.reportAt(0, "nothing imports or names this file").about("")
			f.Target, f.owner = p.file.Path, ""
		}
	})
}

// areSiblingsImported tells a folder of modules from one whose files are found by listing it.
func areSiblingsImported(s *index.Snapshot, imports *graph.Imports, f *index.File) bool {
	imported, others := 0, 0
	d := code.DialectOf(f.Language)
	for _, sibling := range s.In(path.Dir(f.Path)) {
		switch {
		case sibling == f || sibling.Role == index.Test || code.DialectOf(sibling.Language) != d:
		case len(imports.Importers[sibling]) > 0:
			imported++
		case !d.Matches("entry_file", []byte(sibling.Path)):
			others++
		}
	}
	return imported > 2*others
}
