package audit

import (
	"bytes"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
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
		ID: "unresolved-import", Checks: in(Imports), Severity: High, InTests: true, needs: []string{"ecosystem"}, whole: findUnresolvedImports,
		Reason: "An import of the workspace's own code names no file, nor one that git ignores, or takes a name that its module does not have. Where the file may be a product of the build, the finding is low.",
		Bounds: "In Java, C and C++ what is missing may come from a generator or a search path that only the build knows. An import from outside the workspace is for `missing-dependency`.",
		Fix:    "Correct the path or the name, or create what is missing.",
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
