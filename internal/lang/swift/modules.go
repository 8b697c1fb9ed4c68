package swift

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/lazy"
)

// module is a target of a Swift package. The files that no target holds, such as those of
// an Xcode project, make up one without a name for each project folder.
type module struct{ name, dir string }

var (
	targetStart = lazy.Regexp(`\.(?:target|executableTarget|testTarget|macro|plugin)\(\s*name:\s*"([^"]+)"`)
	targetPath  = lazy.Regexp(`\bpath:\s*"([^"]*)"`)
)

// placedTargets returns the targets that a manifest gives a path of their own.
func (r *rules) placedTargets(dir string) []module {
	targets, ok := r.targets[dir]
	if ok {
		return targets
	}
	manifest := r.Text(path.Join(dir, "Package.swift"))
	for _, at := range targetStart().FindAllSubmatchIndex(manifest, -1) {
		if own := targetPath().FindSubmatch(ownArguments(manifest[at[1]:])); own != nil {
			targets = append(targets, module{string(manifest[at[2]:at[3]]), path.Join(dir, string(own[1]))})
		}
	}
	slices.SortStableFunc(targets, func(a, b module) int { return len(b.dir) - len(a.dir) })
	r.targets[dir] = targets
	return targets
}

// ownArguments returns the rest of a call's arguments, without those of the calls inside.
func ownArguments(text []byte) (own []byte) {
	depth := 0
	for _, c := range text {
		if c == '(' {
			depth++
		}
		if depth == 0 {
			own = append(own, c)
		}
		if c == ')' {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return own
}

func (r *rules) moduleOf(file string) module {
	folder := path.Dir(file)
	m, ok := r.modules[folder]
	if !ok {
		m = r.findModule(folder)
		r.modules[folder] = m
	}
	if strings.HasPrefix(path.Base(file), "Package") && r.Has(path.Join(folder, "Package.swift")) && m.name == "" {
		return module{dir: file} // a manifest is compiled alone
	}
	return m
}

func (r *rules) findModule(folder string) module {
	for dir := folder; ; dir = path.Dir(dir) {
		for _, target := range r.placedTargets(dir) {
			if target.dir == "." || strings.HasPrefix(folder+"/", target.dir+"/") {
				return module{strings.ReplaceAll(target.name, "-", "_"), target.dir}
			}
		}
		if group, rest, ok := strings.Cut(strings.TrimPrefix(folder, dir+"/"), "/"); ok && lang.Among(group, "Sources Source Tests Plugins") {
			// A folder that the manifest does not name may be part of any target.
			if name, _, _ := strings.Cut(rest, "/"); bytes.Contains(r.Text(path.Join(dir, "Package.swift")), []byte(`"`+name+`"`)) {
				return module{strings.ReplaceAll(name, "-", "_"), path.Join(dir, group, name)}
			}
		}
		if dir == "." || r.Has(path.Join(dir, "Package.swift")) || r.projectFolders()[dir] {
			return module{dir: dir}
		}
	}
}

// projectFolders returns those that hold an Xcode project.
func (r *rules) projectFolders() map[string]bool {
	if r.projects == nil {
		r.projects = map[string]bool{}
		for _, file := range r.Paths() {
			if strings.HasSuffix(file, ".xcodeproj/project.pbxproj") {
				r.projects[path.Dir(path.Dir(file))] = true
			}
		}
	}
	return r.projects
}

func (r *rules) files(m *lang.Type) []string {
	if r.byModule == nil {
		r.byModule = map[string][]string{}
		for _, file := range r.Paths() {
			if strings.HasSuffix(file, ".swift") {
				name := r.moduleOf(file).name
				r.byModule[name] = append(r.byModule[name], file)
			}
		}
	}
	return r.byModule[m.Name]
}

func (r *rules) module(site lang.Site) lang.Meaning { return r.moduleNamed(site.Name()) }

func (r *rules) moduleNamed(name string) lang.Meaning {
	if m := (&lang.Type{Form: lang.Module, Name: name}); len(r.files(m)) > 0 {
		return lang.Typed(m)
	}
	return lang.Typed(lang.OutsideType(name))
}

// imports returns the modules that a file sees, each with the flags of its import.
func (r *rules) imports(u *lang.Unit) map[string]facts.Flags {
	if seen, ok := r.imported[u]; ok {
		return seen
	}
	seen := map[string]facts.Flags{}
	queue := []string{r.moduleOf(u.Path).name}
	for _, site := range u.Imports {
		seen[site.Specifier] |= u.Decls[site.Decl].Flags
		queue = append(queue, site.Specifier)
	}
	for i := 0; i < len(queue); i++ {
		for _, passed := range r.reexports(queue[i]) {
			if !slices.Contains(queue, passed) {
				seen[passed], queue = 0, append(queue, passed)
			}
		}
	}
	r.imported[u] = seen
	return seen
}

// reexports returns the modules that one imports with @_exported.
func (r *rules) reexports(name string) (passed []string) {
	for _, u := range r.Mentioning("_exported") {
		for _, site := range u.Imports {
			if u.Decls[site.Decl].Flags.Has(facts.Exported) && r.moduleOf(u.Path).name == name {
				passed = append(passed, site.Specifier)
			}
		}
	}
	return passed
}

// reach says how near a file is to a declaration. A nearer one hides the others.
type reach uint8

const (
	unreachable reach = iota
	// unproven is for a module whose name is not known, or a member of one that is not imported.
	unproven
	imported
	ownModule
)

func (r *rules) reach(from *lang.Unit, s lang.Symbol) reach {
	switch {
	case from == nil || from == s.Unit:
		return ownModule
	case s.Unit.Prelude:
		return imported
	case from.Prelude || s.Has(facts.Private):
		return unreachable
	}
	home := r.moduleOf(s.Unit.Path)
	flags, isImported := r.imports(from)[home.name]
	switch {
	case home == r.moduleOf(from.Path):
		return ownModule
	case isImported && (s.Has(facts.Exported) || flags.Has(testable)):
		return imported
	case isImported && home.name != "", home.name != "" && r.moduleOf(from.Path).name != "" && (!s.IsMember() || !s.Has(facts.Exported)):
		return unreachable
	}
	return unproven
}

// topLevel returns the nearest declarations of a name that a file sees, and their reach.
func (r *rules) topLevel(site lang.Site, name string, space facts.Space, keep func(lang.Symbol) bool) (found []lang.Symbol, nearest reach) {
	for _, s := range r.Declaring(name) {
		if s.Decl().Scope != facts.FileScope || !s.Decl().Space.Meets(space) || !keep(s) || s.Kind().IsCallable() && !r.fitsLabels(site, s) {
			continue
		}
		if own := r.reach(site.Unit, s); own > nearest {
			found, nearest = []lang.Symbol{s}, own
		} else if own == nearest && own != unreachable {
			found = append(found, s)
		}
	}
	return found, nearest
}

func (r *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	found, nearest := r.topLevel(site, name, space, func(lang.Symbol) bool { return true })
	if len(found) > 0 && nearest != unproven {
		return r.among(site, found)
	}
	m := r.standardNamed(site, name, space)
	if len(found) > 0 && !m.Found() {
		return r.among(site, found).Doubted()
	}
	return m
}

// standardNamed resolves a name that the workspace does not declare.
func (r *rules) standardNamed(site lang.Site, name string, space facts.Space) lang.Meaning {
	if found := r.Prelude(preludeFile).Declared(facts.FileScope, name, space); len(found) > 0 {
		return r.Mean(found...)
	}
	_, isModule := r.imports(site.Unit)[name]
	switch {
	case isModule && len(r.files(&lang.Type{Name: name})) > 0, name == r.moduleOf(site.Unit.Path).name:
		return r.moduleNamed(name)
	case name == "Swift", name == "Foundation":
		return lang.Typed(&lang.Type{Form: lang.Module, Name: name})
	case nominal.MayBeDisplaced(r, name), isConstrainedAt(site, name):
		return lang.Meaning{}
	case isCapitalised(name):
		return lang.Typed(lang.StaticType(r.library(name)))
	case site.Unit.Partial() || inProtocol(site):
		return lang.Meaning{} // its declaration may be out of sight
	}
	return lang.Typed(someLibraryType)
}

func (r *rules) export(site lang.Site, m *lang.Type, name string, space facts.Space) lang.Meaning {
	found, _ := r.topLevel(site, name, space, func(s lang.Symbol) bool { return r.moduleOf(s.Unit.Path).name == m.Name })
	switch {
	case len(found) > 0:
		return r.among(site, found)
	case len(r.files(m)) > 0:
		return lang.Meaning{}
	}
	return r.standardNamed(site, name, space)
}

// isConstrainedAt reports whether the extension around site bounds an associated type of that name.
func isConstrainedAt(site lang.Site, name string) bool {
	around := enclosingType(site.Enclosing())
	if !around.Has(constrained) {
		return false
	}
	signature := around.Listed().Signature
	return strings.Contains(signature, " "+name+":") || strings.Contains(signature, " "+name+" ==")
}
