package audit

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
	"tenon/internal/text"
)

// buildProduct also takes hidden folders, and names that start with a dollar sign.
var buildProduct = lazy.Regexp(`(?i)(?:^|[/._-])(?:dist|build|out|lib|gen|generated|pb2?|_?version|next|pkg|wasm|node)(?:$|[/._-])|/[.$]\w`)

func findUnresolvedImports(ctx context.Context, r *run, rule *Rule) error {
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		for _, imported := range p.imports() {
			site := imported.ImportSite
			if p.dialect.Matches("optional_import", p.importLine(site)) || p.isMerelyMentioned(site) || p.isMadeUp(site.Specifier) || p.dialect.Matches("provided_modules", []byte(site.Specifier)) {
				continue
			}
			if len(imported.Files) > 0 {
				reportMissingName(p, imported)
			} else if stem := p.ownPath(site); stem != "" && !r.mayExist(stem) && !p.isIgnored(stem) {
				reportMissingFile(p, p.placeOf(site), site.Specifier)
			}
		}
		if p.dialect.Has("declared_modules") {
			reportMissingModules(p)
		}
	})
}

func reportMissingFile(p *pass, offset uint32, specifier string) {
	aboutMissing(p.reportAt(offset, "%s names no file", specifier), specifier)
}

// aboutMissing names what a finding misses, and lowers it if the build may make that.
func aboutMissing(f *Finding, name string) {
	if f.about(name); buildProduct().MatchString(name) {
		f.Severity, f.Message = Low, f.Message+", unless the build makes it"
	}
}

// ownPath returns where in the workspace an import that led to no file should lead, or "" if it may lead outside.
func (s *source) ownPath(site facts.ImportSite) string {
	name, _, _ := strings.Cut(site.Specifier, "?")
	switch d, folder := s.dialect, path.Dir(s.file.Path); {
	case d.Has("folder_modules"):
		return s.pathInModule(name)
	case !d.Has("relative_imports") || !s.moduleOf(site).IsUnknown():
	case d.Has("dotted_modules") && strings.HasPrefix(name, "."):
		dotted := strings.TrimLeft(name, ".")
		return path.Join(folder, strings.Repeat("../", len(name)-len(dotted)-1), strings.ReplaceAll(dotted, ".", "/"))
	case d.Has("dotted_modules"):
		return s.pathInPackage(strings.Split(name, "."))
	case strings.HasPrefix(name, "."):
		return path.Join(folder, name)
	}
	return ""
}

// pathInPackage returns the path of a module below a package of the workspace that takes its modules from its own folder alone.
func (s *source) pathInPackage(parts []string) string {
	for n := len(parts) - 1; n > 0; n-- {
		if home := s.moduleFile(path.Join(parts[:n]...)); home != nil {
			if !s.dialect.Lists("package_files", path.Base(home.Path)) || s.anyMatches([]*index.File{home}, "open_package") {
				return ""
			}
			return path.Join(path.Dir(home.Path), parts[n])
		}
	}
	return ""
}

var moduleClause = lazy.Regexp(`(?m)^module\s+"?([^\s"]+)`)

// pathInModule returns the folder of a package whose path starts with that of the source's module, and is not required as a module of its own.
func (s *source) pathInModule(specifier string) string {
	for folder := s.file.Path; folder != "."; {
		folder = path.Dir(folder)
		for _, name := range s.dialect.Words["module_manifests"] {
			f := s.run.snapshot.File(path.Join(folder, name))
			if f == nil {
				continue
			}
			content, err := s.run.snapshot.Document(f)
			if s.fail(err) {
				return ""
			}
			match := moduleClause().FindSubmatch(content.Text)
			if match == nil || !strings.HasPrefix(specifier, string(match[1])+"/") {
				return ""
			}
			rest := specifier[len(match[1])+1:]
			if first, _, _ := strings.Cut(rest, "/"); bytes.Contains(content.Text, []byte(string(match[1])+"/"+first)) {
				return ""
			}
			return path.Join(folder, rest)
		}
	}
	return ""
}

// mayMeanLibrary reports whether an import that leads into the workspace may get a published package of the same name instead.
func (s *source) mayMeanLibrary(specifier string) bool {
	if !s.dialect.Has("search_path") {
		return s.dialect.Matches("package", []byte(specifier))
	}
	_, known := distributionOf(s.dialect, specifier)
	return known || s.dialect.Lists("standard_modules", specifier)
}

// unboundMember returns the name that an import takes from a known module without finding it, unless the language may supply it.
func (s *source) unboundMember(imported facts.ImportSite) (name string) {
	s.fail(s.program.Ask(s.unit, func(r lang.Resolver) {
		for site := s.unit.Site(s.unit.Decls[imported.Decl].Value); site.Op() == facts.OpMember; site = site.X() {
			if site.Name() != "default" && !strings.HasPrefix(site.Name(), "__") && r.Eval(site).IsUnknown() && r.Eval(site.X()).Type.Is(lang.Module) {
				name = site.Name()
			}
		}
	}))
	return name
}

// reportMissingName reports an import of a name that the file of its module does not so much as spell.
func reportMissingName(p *pass, imported resolve.Import) {
	home := p.run.snapshot.File(imported.Files[0])
	if len(imported.Files) > 1 || home == nil || home.Status != index.Parsed || code.DialectOf(home.Language) != p.dialect || !p.dialect.Has("open_module") || isBorrowed(home) {
		return
	}
	name := p.unboundMember(imported.ImportSite)
	if name == "" || p.mayMeanLibrary(imported.Specifier) {
		return
	}
	content, err := p.run.snapshot.Document(home)
	if p.fail(err) || p.dialect.Matches("open_module", p.dialect.Without("inert", content.Text)) || p.dialect.Matches("ambient", content.Text) {
		return
	}
	for at := range text.Occurrences(content.Text, name) {
		if home != p.file || !imported.Statement.Holds(uint32(at)) {
			return
		}
	}
	if beside := path.Join(path.Dir(home.Path), name); !p.dialect.Lists("package_files", path.Base(home.Path)) || !p.run.mayExist(beside) && !p.isIgnored(beside) {
		aboutMissing(p.reportAt(imported.Item.Start, "%s has nothing named %s", home.Path, name), name)
	}
}

// reportMissingModules reports the modules that the source declares without a body, and whose files are missing.
func reportMissingModules(p *pass) {
	for i := range p.unit.Symbols {
		s := &p.unit.Symbols[i]
		if s.Kind != facts.Module || s.Parent != facts.NoSymbol || !bytes.HasSuffix(p.textOf(s.Range), []byte(";")) || p.isMarked(s) || !plainName().Match(p.textOf(s.NameSpan)) {
			continue
		}
		places := []string{path.Join(path.Dir(p.file.Path), s.Name), path.Join(path.Dir(p.file.Path), stemOf(p.file), s.Name)}
		if !slices.ContainsFunc(places, p.run.mayExist) && !slices.ContainsFunc(places, p.isIgnored) {
			reportMissingFile(p, s.NameSpan.Start, s.Name)
		}
	}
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
