package audit

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/refactor"
	"tenon/internal/resolve"
)

var importRules = []*Rule{
	{
		ID: "unused-import", Checks: in(Imports, DeadCode), Severity: Low, InTests: true, code: findUnusedImports,
		supports: func(l *lang.Language) bool { return l.Editing.Importing != nil },
		Reason:   "Nothing uses an import, and it neither re-exports, supplies a trait nor may have an effect.",
		Fix:      "Drop it with the edit op imports.",
	},
	{
		ID: "unresolved-import", Checks: in(Imports), Severity: High, InTests: true, needs: []string{"relative_imports"}, whole: findUnresolvedImports,
		Reason: "A relative import names no file, nor one that git ignores. Where the file may be a product of the build, the finding is low.",
		Fix:    "Correct the path, or create the file.",
	},
	{
		ID: "circular-import", Checks: in(Imports), Severity: Medium, needs: []string{"import_cycles"}, whole: findImportCycles,
		Reason: "Modules import each other as they load. Imports of types alone, and those inside functions or conditions, do not count.",
		Fix:    "Move what they share into a module of its own.",
	},
}

func findUnusedImports(p *pass) {
	unused, err := refactor.UnusedImports(p.ctx, p.run.snapshot, p.file)
	p.fail(err)
	for _, site := range unused {
		name := p.unit.Decls[site.Decl].Name
		p.reportAt(site.Item.Start, "%s is imported and never used", name).about(name).Edit = &Edit{Op: "imports", Target: p.file.Path}
	}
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

// isMadeUp reports whether the source itself supplies a module, as a mock.
func (s *source) isMadeUp(specifier string) bool {
	return s.dialect.Has("mocked_module") && slices.ContainsFunc(s.dialect.Patterns["mocked_module"].FindAllSubmatch(s.document.Text, -1), func(match [][]byte) bool {
		return string(match[1]) == specifier
	})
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

// buildProduct also takes hidden folders, and names that start with a dollar sign.
var buildProduct = lazy.Regexp(`(?i)(?:^|[/._-])(?:dist|build|out|lib|gen|generated|pb2?|_?version|next|pkg|wasm|node)(?:$|[/._-])|/[.$]\w`)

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
			if stem := path.Join(path.Dir(p.file.Path), name); r.mayExist(stem) || p.isIgnored(stem) || p.isMadeUp(site.Specifier) || p.dialect.Matches("provided_modules", []byte(site.Specifier)) {
				continue
			}
			if f := p.reportAt(site.Statement.Start, "%s names no file", site.Specifier).about(site.Specifier); buildProduct().MatchString(site.Specifier) {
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

// isIgnored reports whether a .gitignore covers a path, as a folder or with an ending of the source's language.
// What is missing there is made by the build, or by each developer.
func (s *source) isIgnored(stem string) bool {
	for folder := stem; folder != "."; {
		folder = path.Dir(folder)
		f := s.run.snapshot.File(path.Join(folder, ".gitignore"))
		if f == nil {
			continue
		}
		content, err := s.run.snapshot.Document(f)
		if s.fail(err) {
			return true
		}
		rules, name := gitignore.New(""), strings.TrimPrefix(stem, folder+"/")
		rules.AddPatterns(content.Text, "")
		// A pattern such as *.js covers what is compiled from any source, so it says nothing of this one.
		singlesOut := func(name string, isFolder bool) bool {
			return rules.MatchPath(name, isFolder) && !rules.MatchPath(path.Join(path.Dir(name), "any-other"+path.Ext(name)), isFolder)
		}
		if singlesOut(name, true) || singlesOut(name+path.Ext(s.file.Path), false) || path.Dir(name) != "." && rules.MatchPath(path.Dir(name), true) {
			return true
		}
	}
	return false
}
