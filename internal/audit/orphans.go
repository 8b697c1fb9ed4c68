package audit

import (
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/text"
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
	if suspects, err = r.unnamed(ctx, suspects); err != nil {
		return err
	}
	return r.eachCode(ctx, suspects, rule, func(p *pass) {
		if d := p.dialect; !d.Matches("program", p.document.Text) && !d.Matches("ambient", p.document.Text) && (!d.Has("module") || d.Matches("module", p.document.Text)) && len(p.unit.Symbols) > 0 {
			f := p.reportAt(0, "nothing imports or names this file").about("")
			f.Target, f.owner = p.file.Path, ""
		}
	})
}

// unnamed returns the files whose stem no other file holds as a word.
func (r *run) unnamed(ctx context.Context, files []*index.File) ([]*index.File, error) {
	for _, f := range r.snapshot.Files() {
		if len(files) == 0 {
			break
		}
		content, err := r.snapshot.Document(f)
		if err != nil {
			return nil, err
		}
		isHeld := func(suspect *index.File) bool { return suspect != f && text.HasWord(content.Text, stemOf(suspect)) }
		if !hasTable(f) || !f.Status.HasFacts() {
			files = slices.DeleteFunc(files, isHeld)
		} else if slices.ContainsFunc(files, isHeld) {
			err = r.eachSource(ctx, []*index.File{f}, func(s *source) error {
				files = slices.DeleteFunc(files, func(suspect *index.File) bool { return isHeld(suspect) && s.names(stemOf(suspect)) })
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

var mainFile = lazy.Regexp(`^(?:main|index|app|lib|mod)\.\w+$`)

// listsFolder matches code that may load whatever files it finds.
var listsFolder = lazy.Regexp(`(?i)readdir|listdir|scandir|glob|import_module|__import__|iter_modules|walk_packages|require\.context|automod`)

// areSiblingsImported tells a folder of modules from one whose files are found by listing it.
func areSiblingsImported(s *index.Snapshot, imports *graph.Imports, f *index.File) bool {
	imported, others, entries := 0, 0, 0
	d := code.DialectOf(f.Language)
	for _, sibling := range s.In(path.Dir(f.Path)) {
		switch {
		case sibling == f || sibling.Role == index.Test || code.DialectOf(sibling.Language) != d:
		case mainFile().MatchString(path.Base(sibling.Path)) && d.Matches("entry_file", []byte(sibling.Path)) && (len(imports.Importers[sibling]) == 0 || d.Has("declared_modules")):
			if content, err := s.Document(sibling); err == nil && !listsFolder().Match(content.Text) {
				entries++
			}
		case len(imports.Importers[sibling]) > 0:
			imported++
		case !d.Matches("entry_file", []byte(sibling.Path)):
			others++
		}
	}
	if d.Has("declared_modules") { // nothing else finds them
		return entries > 0
	}
	return imported > 2*others || entries > 0 && (others == 0 || others == 1 && imported > 0)
}
