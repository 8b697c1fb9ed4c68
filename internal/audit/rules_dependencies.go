package audit

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/project"
)

var dependencyRules = []*Rule{
	{
		ID: "missing-dependency", Aliases: []string{"unknown-mapping"}, Checks: in(Dependencies), Severity: Medium, InTests: true, needs: []string{"ecosystem", "artifacts"}, whole: findMissingDependencies,
		Reason: "Code imports a package that is not standard, not in the workspace, and in no manifest at or above it. Where a package's name need not be that of its module, and the two are not known, the finding is low.",
		Fix:    "Declare it.",
		Bounds: "A Java package does not tell its artifact, so only well-known libraries are checked, and only where no Maven or Gradle file of the workspace names them. A build that takes libraries from an outside parent, a starter or a folder of jars is passed over. A C or C++ header does not tell its library, and Bash has no manifest.",
	},
}

var installCommands = map[string]string{
	"npm": "npm install", "pnpm": "pnpm add", "yarn": "yarn add", "bun": "bun add",
	"pip": "pip install", "uv": "uv add", "poetry": "poetry add", "go": "go get", "cargo": "cargo add",
}

// localNames are those that an alias or a search path could make importable.
type localNames struct{ files, folders map[string]bool }

func findMissingDependencies(ctx context.Context, r *run, rule *Rule) error {
	var paths []string
	local := localNames{map[string]bool{}, map[string]bool{}}
	for _, f := range r.snapshot.Files() {
		if paths = append(paths, f.Path); hasTable(f) {
			local.files[stemOf(f)] = true
			for folder := range strings.SplitSeq(path.Dir(f.Path), "/") {
				local.folders[folder] = true
			}
		}
	}
	projects := project.Detect(r.snapshot.Root(), paths)
	builds := sync.OnceValues(func() (*jvmBuilds, error) { return readJVMBuilds(r.snapshot, projects) })
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		if p.dialect.Has("artifacts") {
			if b, err := builds(); !p.fail(err) {
				b.reportUnnamed(p)
			}
			return
		}
		var declared []string
		var nearest *project.Project
		for _, candidate := range projects {
			if !p.dialect.Lists("ecosystem", string(candidate.Ecosystem)) || candidate.Manifest == "" {
				continue
			}
			if declared = append(declared, candidate.Name); project.Holds(candidate.Dir, p.file.Path) {
				declared, nearest = append(declared, candidate.Dependencies...), candidate
			}
		}
		switch {
		case len(p.unit.Imports) == 0:
		case nearest != nil && p.dialect.Matches("self_supporting", []byte(project.Below(nearest.Dir, p.file.Path))):
		case nearest == nil:
			r.limit("dependencies were not checked for %s files that have no manifest above them", p.file.Language)
		case nearest.Problem != "" || len(nearest.Dependencies) == 0 && p.dialect.Lists("computed_manifests", path.Base(nearest.Manifest)):
			r.limit("dependencies were not checked under %s, which cannot be read in full", nearest.Manifest)
		default:
			reportUndeclared(p, nearest, declared, local)
		}
	})
}

func reportUndeclared(p *pass, nearest *project.Project, declared []string, local localNames) {
	d, seen := p.dialect, map[string]bool{}
	for _, imported := range p.imports() {
		match := d.Patterns["package"].FindStringSubmatch(imported.Specifier)
		if match == nil || len(imported.Files) > 0 || p.isMerelyMentioned(imported.ImportSite) || d.Matches("provided_modules", []byte(imported.Specifier)) ||
			d.Matches("optional_import", p.importLine(imported.ImportSite)) {
			continue
		}
		name := match[1]
		if seen[name] || d.Lists("standard_modules", name) || local.folders[name] || local.files[name] && d.Has("search_path") ||
			slices.ContainsFunc(declared, func(dependency string) bool { return provides(d, dependency, name) }) {
			continue
		}
		if isOfWorkspace(p.moduleOf(imported.ImportSite)) {
			continue
		}
		if seen[name] = true; p.isListedElsewhere(name) || p.isRenamed(name) || p.isMadeUp(imported.Specifier) {
			continue
		}
		f := p.reportAt(p.placeOf(imported.ImportSite), "%s is imported, and %s does not declare it", name, nearest.Manifest).about(name)
		distribution, known := distributionOf(d, name)
		if install := installCommands[nearest.Manager]; install != "" {
			f.Fix = "Declare it, once you have checked that this is its name: " + install + " " + distribution
		}
		if d.Has("distributions") && !known {
			f.Severity, f.Message = Low, f.Message+" under that name"
		}
	}
}

func isOfWorkspace(module lang.Meaning) bool {
	return code.Own(module).Exists() || module.Type.Is(lang.Module) && module.Type.Symbol.Exists() && !module.Type.Symbol.Unit.Prelude
}

// placeOf returns the start of an import's statement, or of its item where one statement lists several modules.
func (s *source) placeOf(site facts.ImportSite) uint32 {
	if bytes.Contains(s.textOf(site.Item), []byte(`"`+site.Specifier+`"`)) {
		return site.Item.Start
	}
	return site.Statement.Start
}

// isRenamed reports whether a file at or above the source gives some package that name for all the files below it.
func (s *source) isRenamed(name string) bool {
	return s.dialect.Has("renamed_package") && slices.ContainsFunc(s.run.snapshot.Mentioning(name), func(f *index.File) bool {
		if !under(path.Dir(f.Path), s.file.Path) {
			return false
		}
		content, err := s.run.snapshot.Document(f)
		return s.fail(err) || slices.ContainsFunc(s.dialect.Patterns["renamed_package"].FindAllSubmatch(content.Text, -1), func(match [][]byte) bool { return string(match[1]) == name })
	})
}

// isListedElsewhere reports whether a file above the source lists a package in a way
// that the reader of manifests may not know: in a variable, a tool's section or an import map.
func (s *source) isListedElsewhere(name string) bool {
	for folder := s.file.Path; folder != "."; {
		folder = path.Dir(folder)
		for _, f := range s.run.snapshot.In(folder) {
			if !s.dialect.Matches("other_manifests", []byte(path.Base(f.Path))) {
				continue
			}
			content, err := s.run.snapshot.Document(f)
			if s.fail(err) || slices.ContainsFunc(s.dialect.Patterns["other_dependency"].FindAllSubmatch(content.Text, -1), func(match [][]byte) bool {
				return provides(s.dialect, string(match[1]), name) || under(name, string(match[1]))
			}) {
				return true
			}
		}
	}
	return false
}

// distributionOf returns the name under which a module is published, and whether that is known.
func distributionOf(d *code.Dialect, module string) (string, bool) {
	for _, entry := range d.Words["distributions"] {
		if own, distribution, differs := strings.Cut(entry, "="); own == module && differs {
			return distribution, true
		} else if own == module {
			return module, true
		}
	}
	return module, false
}

var separators = strings.NewReplacer("-", "", "_", "", ".", "")

// provides reports whether a declared dependency may hold the imported package.
func provides(d *code.Dialect, dependency, name string) bool {
	if under(dependency, name) || dependency == "@types/"+strings.ReplaceAll(strings.TrimPrefix(name, "@"), "/", "__") {
		return true
	}
	plain := func(s string) string { return separators.Replace(strings.ToLower(s)) }
	distribution, known := distributionOf(d, name)
	if !d.Has("loose_package_names") {
		return false
	}
	if d.Has("distributions") && (!known || distribution != name) {
		return strings.Contains(plain(dependency), plain(name)) || strings.HasPrefix(plain(dependency), plain(distribution))
	}
	return plain(dependency) == plain(name) || plain(packageAffix().ReplaceAllString(dependency, "")) == plain(name)
}

// packageAffix matches what the name of a package may have beyond that of its module.
var packageAffix = lazy.Regexp(`(?i)^(?:(?:rust|rs|lib|new|py|python|types)[-_]?)|[-_](?:rs|rust|lib|preview|next|ng|fork|py|binary|base|slim|nightly|stubs)$|\d+$`)
