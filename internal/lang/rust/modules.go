package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// module is the scope that holds a module's items. The zero value is unknown.
type module struct {
	unit  *lang.Unit
	scope facts.ScopeID
}

// preludeFile holds the standard library. Its name is no path of a workspace.
const preludeFile = "/std.rs"

func (r *rules) library() *lang.Unit {
	if r.std == nil {
		r.std = cmp.Or(r.Prelude(preludeFile), &lang.Unit{File: &facts.File{Decls: make([]facts.Decl, 1), Exprs: make([]facts.Expr, 1)}})
	}
	return r.std
}

// standard returns a type of the standard library, the first of that name.
func (r *rules) standard(name string, args ...*lang.Type) *lang.Type {
	if s := r.standardItem(name); s.Exists() {
		return lang.NamedType(s, args...)
	}
	return nil
}

func (r *rules) standardItem(name string) lang.Symbol {
	for _, id := range r.library().Named(name) {
		if s := (lang.Symbol{Unit: r.library(), ID: id}); s.Listed() != nil && (!s.IsMember() || s.Kind() == facts.Variant) {
			return s
		}
	}
	return lang.Symbol{}
}

func (m module) asType() *lang.Type {
	switch {
	case m.unit == nil:
		return nil
	case m.scope == facts.FileScope:
		return &lang.Type{Form: lang.Module, Name: m.unit.Path}
	}
	return &lang.Type{Form: lang.Module, Symbol: lang.Symbol{Unit: m.unit, ID: m.unit.Scopes[m.scope].Owner}}
}

func (r *rules) moduleIn(t *lang.Type) module {
	switch {
	case !t.Is(lang.Module):
		return module{}
	case t.Symbol.Exists():
		return module{t.Symbol.Unit, t.Symbol.Decl().Inner}
	case t.Name == preludeFile:
		return module{r.library(), facts.FileScope}
	}
	return r.fileModule(t.Name)
}

func (r *rules) fileModule(file string) module {
	if u := r.Unit(file); u != nil {
		return module{u, facts.FileScope}
	}
	return module{}
}

func moduleAround(u *lang.Unit, scope facts.ScopeID) module {
	for scope > facts.FileScope && u.Scopes[scope].Kind != facts.Closed {
		scope = u.Scopes[scope].Parent
	}
	return module{u, max(scope, facts.FileScope)}
}

func moduleAt(site lang.Site) module { return moduleAround(site.Unit, site.Expr().Scope) }

func moduleOf(s lang.Symbol) module { return moduleAround(s.Unit, s.Decl().Scope) }

// bodiesOf returns where the items of a module are; a build condition may choose.
func (r *rules) bodiesOf(s lang.Symbol) (bodies []module) {
	if inner := s.Decl().Inner; inner != 0 {
		return []module{{s.Unit, inner}}
	}
	for _, file := range r.filesOf(s) {
		bodies = append(bodies, r.fileModule(file))
	}
	return bodies
}

func statedPaths(s lang.Symbol) (paths []string) {
	for _, mark := range s.Unit.Sites(s.Decl().Marks) {
		if mark.Op() == facts.OpModule {
			paths = append(paths, mark.Name())
		}
	}
	return paths
}

// filesOf returns the files of a module that is declared without a body.
func (r *rules) filesOf(s lang.Symbol) (files []string) {
	inline := ""
	for outer := s.Parent(); outer.Exists(); outer = outer.Parent() {
		if outer.Kind() == facts.Module {
			inline = path.Join(append(statedPaths(outer), outer.Name())[0], inline)
		}
	}
	// A crate's root and a file named by #[path] have their modules beside them.
	own := s.Unit.Path
	folders := []string{strings.TrimSuffix(own, ".rs"), path.Dir(own)}
	if m := r.packageOf(own); path.Base(own) == "mod.rs" || m != nil && m.isRoot(own) {
		folders = folders[1:]
	}
	first := func(folders []string, names ...string) {
		for _, folder := range folders {
			for _, name := range names {
				if file := path.Join(folder, inline, name); file != own && r.Has(file) {
					files = append(files, file)
					return
				}
			}
		}
	}
	for _, stated := range statedPaths(s) {
		if inline == "" {
			first(folders[len(folders)-1:], stated)
		} else {
			first(folders, stated)
		}
	}
	if name := strings.TrimPrefix(s.Name(), "r#"); len(files) == 0 || s.Has(mayLackPath) {
		first(folders, name+".rs", name+"/mod.rs")
	}
	return files
}

// declarer returns the "mod" item that a file is the body of. Of several it
// prefers the library's.
func (r *rules) declarer(u *lang.Unit) lang.Symbol {
	found, ok := r.declarers[u]
	if ok || u.Prelude {
		return found
	}
	base := path.Base(u.Path)
	name := strings.TrimSuffix(base, ".rs")
	if name == "mod" {
		name = path.Base(path.Dir(u.Path))
	}
	consider := func(s lang.Symbol) {
		if s.Kind() == facts.Module && s.Decl().Inner == 0 && slices.Contains(r.filesOf(s), u.Path) &&
			(!found.Exists() || path.Base(s.Unit.Path) == "lib.rs") {
			found = s
		}
	}
	m := r.packageOf(u.Path)
	if m == nil || u.Path != m.libraryFile() {
		for _, s := range append(r.Declaring(name), r.Declaring("r#"+name)...) {
			consider(s)
		}
		if !found.Exists() {
			for _, other := range r.Mentioning(base) {
				for id := range other.Decls {
					consider(lang.Symbol{Unit: other, ID: facts.DeclID(id)})
				}
			}
		}
	}
	r.declarers[u] = found
	return found
}

// declarationOf returns the "mod" item of m, or "none" for a crate's root.
func (r *rules) declarationOf(m module) lang.Symbol {
	switch {
	case m.unit == nil:
		return lang.Symbol{}
	case m.scope == facts.FileScope:
		return r.declarer(m.unit)
	}
	return lang.Symbol{Unit: m.unit, ID: m.unit.Scopes[m.scope].Owner}
}

// parentOf returns the module around m. A file that no "mod" item is known to
// name, as when a macro writes that item, is placed by its path.
func (r *rules) parentOf(m module) module {
	if s := r.declarationOf(m); s.Exists() {
		return moduleOf(s)
	}
	if m.unit == nil || m.unit.Prelude {
		return module{}
	}
	file, pkg := m.unit.Path, r.packageOf(m.unit.Path)
	if base := path.Base(file); pkg == nil || pkg.isRoot(file) || base == "lib.rs" || base == "main.rs" {
		return module{}
	}
	dir := path.Dir(strings.TrimSuffix(file, "/mod.rs"))
	for _, parent := range []string{dir + ".rs", path.Join(dir, "mod.rs"), path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")} {
		if r.Has(parent) {
			return r.fileModule(parent)
		}
	}
	return module{}
}

// maxModuleDepth ends a climb through modules that declare each other.
const maxModuleDepth = 64

func (r *rules) crateOf(m module) module {
	for range maxModuleDepth {
		parent := r.parentOf(m)
		if parent.unit == nil {
			break
		}
		m = parent
	}
	return m
}

// within reports whether inner is outer or lies in it.
func (r *rules) within(inner, outer module) bool {
	for depth := 0; inner.unit != nil && depth < maxModuleDepth; depth++ {
		if inner == outer {
			return true
		}
		inner = r.parentOf(inner)
	}
	return false
}

// sees reports whether code in a module may name s.
func (r *rules) sees(from module, s lang.Symbol) bool {
	switch home := moduleOf(s); {
	case s.Unit.Prelude, s.Has(templated), s.Has(facts.Exported) && !s.Has(crateOnly), from == home:
		return true
	case s.Has(parentOnly):
		return r.within(from, cmp.Or(r.parentOf(home), home))
	case s.Has(crateOnly):
		return r.crateOf(from) == r.crateOf(home)
	default:
		return r.within(from, home)
	}
}

func moduleMeaning(m module) lang.Meaning {
	if m.unit == nil {
		return lang.Meaning{}
	}
	return lang.Typed(m.asType())
}

func (r *rules) namedModule(site lang.Site) lang.Meaning {
	switch here := moduleAt(site); site.Name() {
	case "self":
		return moduleMeaning(here)
	case "super":
		return moduleMeaning(r.parentOf(here))
	case "crate":
		return moduleMeaning(r.crateOf(here))
	case everyCrate:
		return lang.Typed(&lang.Type{Form: lang.Module, Name: everyCrate})
	}
	if m := r.externalCrate(site.Unit, site.Name()); !m.IsAbsent() {
		return m
	}
	if r.packageOf(site.Unit.Path) == nil {
		return lang.Meaning{}
	}
	return lang.Typed(lang.OutsideType(site.Name()))
}

// externalCrate returns the crate that code in a file knows by a name.
func (r *rules) externalCrate(u *lang.Unit, name string) lang.Meaning {
	if m := r.packageOf(u.Path); m != nil && !u.Prelude {
		if file, ok := r.cratesOf(m)[name]; file != "" {
			return moduleMeaning(r.fileModule(file))
		} else if ok {
			return lang.Typed(lang.OutsideType(name))
		}
	}
	switch name {
	case "std", "core", "alloc":
		return moduleMeaning(module{r.library(), facts.FileScope})
	case "proc_macro", "test":
		return lang.Typed(lang.OutsideType(name))
	}
	return lang.Absent
}

func (r *rules) files(t *lang.Type) []string {
	if m := r.moduleIn(t); m.unit != nil && !m.unit.Prelude {
		return []string{m.unit.Path}
	}
	return nil
}
