package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// The Name of a Module type is its folder or its file less the extension; in the
// prelude, its dotted name. Its Symbol is slot 0 of its unit, if it has one.

const (
	builtinsFile = "builtins.pyi"
	typingFile   = "typing.pyi"
)

// preludeAliases are the modules that another's file describes.
var preludeAliases = map[string]string{"typing_extensions": "typing", "collections.abc": "typing"}

// layout is where a workspace keeps Python.
type layout struct {
	folders  map[string]bool     // that hold some, at any depth
	packages map[string]bool     // that hold an __init__
	homes    map[string][]string // by name: the folders, other than packages, that hold such a module or folder
}

func stemOf(file string) (stem string, isSource bool) {
	extension := path.Ext(file)
	return strings.TrimSuffix(file, extension), extension == ".py" || extension == ".pyi"
}

func (p *rules) workspace() *layout {
	if p.layout != nil {
		return p.layout
	}
	l := &layout{map[string]bool{}, map[string]bool{}, map[string][]string{}}
	var stems []string
	for _, file := range p.Paths() {
		stem, isSource := stemOf(file)
		if !isSource {
			continue
		}
		if path.Base(stem) == "__init__" {
			l.packages[path.Dir(stem)] = true
		} else if len(stems) == 0 || stems[len(stems)-1] != stem {
			stems = append(stems, stem)
		}
		for dir := path.Dir(file); !l.folders[dir]; dir = path.Dir(dir) {
			l.folders[dir], stems = true, append(stems, dir)
		}
	}
	for _, stem := range stems {
		if home := path.Dir(stem); !l.packages[home] {
			l.homes[path.Base(stem)] = append(l.homes[path.Base(stem)], home)
		}
	}
	p.layout = l
	return l
}

// sources returns the files of the module at stem, a stub first.
func (p *rules) sources(stem string) []string {
	if p.workspace().packages[stem] {
		stem = path.Join(stem, "__init__")
	}
	return slices.DeleteFunc([]string{stem + ".pyi", stem + ".py"}, func(file string) bool { return !p.Has(file) })
}

// moduleAt returns the module, package or namespace package at stem, or nil.
func (p *rules) moduleAt(stem string) *lang.Type {
	module := &lang.Type{Form: lang.Module, Name: stem}
	if files := p.sources(stem); len(files) > 0 {
		module.Symbol.Unit = p.Unit(files[0])
	} else if !p.workspace().folders[stem] {
		return nil
	}
	return module
}

func inPrelude(module *lang.Type) bool {
	return module.Symbol.Unit != nil && module.Symbol.Unit.Prelude
}

func (p *rules) files(module *lang.Type) []string {
	if imported := module.Arg(0); imported != nil {
		module = imported
	}
	if !module.Is(lang.Module) || inPrelude(module) {
		return nil
	}
	return p.sources(module.Name)
}

type importKey struct{ dir, specifier string }

func (p *rules) module(site lang.Site) lang.Meaning {
	specifier, dir := site.Name(), path.Dir(site.Unit.Path)
	if site.Unit.Prelude {
		return lang.Typed(p.library(specifier))
	}
	if dotted := strings.TrimLeft(specifier, "."); dotted != specifier {
		up := strings.Repeat("../", len(specifier)-len(dotted)-1)
		if module := p.moduleAt(path.Join(dir, up, strings.ReplaceAll(dotted, ".", "/"))); module != nil {
			return lang.Typed(module)
		}
		return lang.Meaning{}
	}
	m := p.Memo(importKey{dir, specifier}, func() lang.Meaning { return p.absolute(dir, specifier) })
	if m.Type.Is(lang.Outside) && changesPath(site.Unit) {
		return p.anywhere(specifier, m)
	}
	return m
}

// changesPath reports whether u may add to sys.path.
func changesPath(u *lang.Unit) bool {
	has := func(name string) bool { return slices.Contains(u.Names, name) }
	return has("sys") && has("path") && (has("insert") || has("append") || has("extend"))
}

// anywhere returns the modules of that name in any package, in doubt; or else outside.
func (p *rules) anywhere(dotted string, outside lang.Meaning) lang.Meaning {
	if top, _, _ := strings.Cut(dotted, "."); plainModules[top] || otherStandardModules[top] {
		return outside
	}
	var modules []*lang.Type
	for _, dir := range slices.Sorted(maps.Keys(p.workspace().packages)) {
		if module := p.moduleAt(path.Join(dir, strings.ReplaceAll(dotted, ".", "/"))); module != nil {
			modules = append(modules, module)
		}
	}
	if len(modules) == 0 {
		return outside
	}
	return lang.Typed(lang.UnionType(modules...)).Doubted()
}

// library returns a module from outside the workspace.
func (p *rules) library(dotted string) *lang.Type {
	file := dotted
	if alias, ok := preludeAliases[dotted]; ok {
		file = alias
	}
	if u := p.Prelude(file + ".pyi"); u != nil {
		return &lang.Type{Form: lang.Module, Name: dotted, Symbol: lang.Symbol{Unit: u}}
	}
	return lang.OutsideType(dotted)
}

// absolute finds a module that code in dir imports: from the folders above that
// code, then from other projects of the workspace, then from outside.
func (p *rules) absolute(dir, dotted string) lang.Meaning {
	l, relative := p.workspace(), strings.ReplaceAll(dotted, ".", "/")
	top, below, _ := strings.Cut(relative, "/")
	isStandard := plainModules[top] || otherStandardModules[top]
	if l.packages["."] && top == p.RootName() {
		return found(p.moduleAt(path.Join(".", below)))
	}
	var namespaces []*lang.Type
	for _, root := range p.roots(dir, isStandard) {
		module := p.moduleAt(path.Join(root, relative))
		switch {
		case len(p.sources(path.Join(root, top))) > 0:
			return found(module)
		case module != nil && !isStandard:
			namespaces = append(namespaces, module)
		}
	}
	if isStandard {
		return lang.Typed(p.library(dotted))
	}
	installed, stray := p.inOtherFolders(top, relative)
	isRegular := func(module *lang.Type) bool { return module.Symbol.Unit != nil }
	switch {
	case len(namespaces) > 0 && isRegular(namespaces[0]):
		return lang.Typed(namespaces[0])
	case len(installed) > 1 && slices.ContainsFunc(installed, isRegular):
		return lang.Typed(lang.UnionType(installed...)).Doubted()
	case len(namespaces)+len(installed) > 0:
		return lang.Typed(lang.UnionType(append(namespaces, installed...)...))
	}
	// A script sees its neighbours even in a package, and sys.path can lead anywhere.
	if neighbour := p.moduleAt(path.Join(dir, relative)); neighbour != nil {
		stray = append(stray, neighbour)
	}
	if len(stray) > 0 {
		return lang.Typed(lang.UnionType(stray...)).Doubted()
	}
	return lang.Typed(p.library(dotted))
}

// inOtherFolders returns the modules of a path that other projects of the workspace would install, and those that merely lie somewhere.
func (p *rules) inOtherFolders(top, relative string) (installed, stray []*lang.Type) {
	l := p.workspace()
	for _, home := range l.homes[top] {
		module := p.moduleAt(path.Join(home, relative))
		switch {
		case module == nil:
		case p.isProjectRoot(home) && l.folders[path.Join(home, top)]:
			installed = append(installed, module)
		case module.Symbol.Unit != nil:
			stray = append(stray, module)
		}
	}
	return installed, stray
}

func found(module *lang.Type) lang.Meaning { return lang.Meaning{Type: module, Sure: module != nil} }

// roots returns the folders that imports from dir start in, the nearest first.
// Only those that no package holds can hide a standard module.
func (p *rules) roots(dir string, forStandard bool) (roots []string) {
	l := p.workspace()
	for ; ; dir = path.Dir(dir) {
		if !l.packages[dir] {
			roots = append(roots, dir)
		} else if forStandard {
			roots = nil
		}
		if src := path.Join(dir, "src"); l.folders[src] && !l.packages[src] {
			roots = append(roots, src)
		}
		if dir != "." {
			continue
		}
		if l.packages[dir] && !forStandard {
			roots = append(roots, dir) // an __init__ at the top does not keep programs from running there
		}
		return roots
	}
}

// isProjectRoot reports whether the packages in dir are made to be installed.
func (p *rules) isProjectRoot(dir string) bool {
	if name := path.Base(dir); name == "src" || name == "lib" || name == "python" {
		dir = path.Dir(dir)
	}
	return dir == "." || slices.ContainsFunc([]string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "manage.py"}, func(manifest string) bool {
		return p.Has(path.Join(dir, manifest))
	})
}

// export resolves a member of a module. Any site but a member access comes
// through a star import.
func (p *rules) export(site lang.Site, module *lang.Type, name string, _ facts.Space) lang.Meaning {
	starred := site.Op() != facts.OpMember
	if inPrelude(module) {
		if m := p.InScope(module.Symbol.Unit, facts.FileScope, name, 0); m.Found() && !m.Via.Exists() {
			return m
		}
		return lang.Typed(p.library(module.Name + "." + name))
	}
	submodule := p.moduleAt(path.Join(module.Name, name))
	missed, listed := lang.Absent, false
	for _, file := range p.sources(module.Name) {
		u := p.Unit(file)
		if u == nil {
			return lang.Meaning{}
		}
		offered := true
		if starred {
			offered, listed = offers(u, name)
		}
		if !offered || submodule != nil && u == site.Unit && site.Expr().Role == facts.AsImport {
			continue
		}
		m := p.InScope(u, facts.FileScope, name, 0)
		if m.Found() || m.Via.Exists() {
			return m
		}
		if !m.IsAbsent() {
			missed = m
		}
	}
	if submodule != nil && (listed || !starred) {
		return lang.Typed(submodule)
	}
	return missed
}

// offers reports whether a star import of u takes a name, and whether __all__ says so.
func offers(u *lang.Unit, name string) (offered, listed bool) {
	lists := u.Declared(facts.FileScope, "__all__", 0)
	complete := len(lists) > 0
	for _, list := range lists {
		complete = complete && list.Kind() != facts.Import && !list.Has(computed)
		if slices.ContainsFunc(list.Decl().Marks, func(id facts.ExprID) bool { return u.Site(id).Name() == name }) {
			return true, true
		}
	}
	return !complete && !strings.HasPrefix(name, "_"), false
}

// passesOn takes the names in __all__ for a module's API, or else what a package's own file imports.
func passesOn(imported lang.Symbol) bool {
	u, name := imported.Unit, imported.Name()
	if imported.Decl().Scope != facts.FileScope {
		return false
	}
	if lists := u.Declared(facts.FileScope, "__all__", 0); len(lists) > 0 && name != facts.Wildcard {
		return slices.ContainsFunc(u.Sites(lists[0].Decl().Marks), func(listed lang.Site) bool { return listed.Name() == name })
	}
	return strings.HasPrefix(path.Base(u.Path), "__init__.") && !strings.HasPrefix(name, "_")
}

func (p *rules) global(site lang.Site, name string, _ facts.Space) lang.Meaning {
	u := site.Unit
	if builtins := p.Prelude(builtinsFile); builtins != nil {
		if m := p.InScope(builtins, facts.FileScope, name, 0); m.Found() && !m.Via.Exists() {
			return m
		}
	}
	if stem, _ := stemOf(u.Path); path.Base(stem) == "__init__" {
		if submodule := p.moduleAt(path.Join(path.Dir(stem), name)); submodule != nil {
			return lang.Typed(submodule)
		}
	}
	if plainBuiltins[name] || builtinErrors[name] {
		return lang.Typed(lang.OutsideType("builtins." + name))
	}
	if m := p.InScope(u, facts.FileScope, name, 0); m.Sure && !m.IsAbsent() {
		return m // a star import from outside may bring it
	}
	return lang.Meaning{}
}
