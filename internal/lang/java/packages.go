package java

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

func (j *rules) module(site lang.Site) lang.Meaning { return lang.Typed(nominal.Package(site.Name())) }

// typeIn returns the top-level type of a package, or none. Where several modules
// of a build declare it, a file gets the one that is nearest.
func (j *rules) typeIn(from *lang.Unit, pkg, name string) lang.Symbol {
	key := [2]string{pkg, name}
	declared, ok := j.types[key]
	if !ok {
		isTopLevel := func(s lang.Symbol) bool { return s.Kind().IsType() && s.Unit.Package == pkg && !s.Parent().Exists() }
		declared = slices.DeleteFunc(j.Declaring(name), func(s lang.Symbol) bool { return !isTopLevel(s) })
		if u := j.Prelude(pkg + ".java"); u != nil && len(declared) == 0 {
			for _, id := range u.Named(name) {
				if s := (lang.Symbol{Unit: u, ID: id}); isTopLevel(s) {
					declared = append(declared, s)
				}
			}
		}
		j.types[key] = declared
	}
	return nominal.Nearest(from, declared)
}

// standard returns a value of a class of java.lang.
func (j *rules) standard(name string, args ...*lang.Type) *lang.Type {
	if s := j.typeIn(nil, "java.lang", name); s.Exists() {
		return lang.NamedType(s, args...)
	}
	return lang.OutsideType("java.lang."+name, args...)
}

func isStandard(t *lang.Type, name string) bool {
	return t.Is(lang.Named) && t.Symbol.Name() == name && t.Symbol.Unit.Package == "java.lang"
}

// export looks into a package. What is no type of it is a subpackage or outside.
func (j *rules) export(site lang.Site, pkg *lang.Type, name string, space facts.Space) lang.Meaning {
	if space.Meets(facts.Types) {
		if s := j.typeIn(site.Unit, pkg.Name, name); s.Exists() {
			return j.Mean(s)
		}
	}
	qualified := strings.TrimPrefix(pkg.Name+"."+name, ".")
	switch {
	case site.Op() == facts.OpName: // through a wildcard, which brings in types alone
		return lang.Absent
	case space&facts.Modules != 0 && j.mayBePackage(qualified, name):
		return lang.Typed(nominal.Package(qualified))
	case space == facts.Functions:
		return lang.Typed(nil)
	}
	return nominal.Undeclared(j, qualified, guests)
}

func (j *rules) mayBePackage(qualified, name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return !unicode.IsUpper(first) || j.folders()[strings.ReplaceAll(qualified, ".", "/")] != nil
}

// folders maps each tail of a path to the folders with Java files whose paths end so.
func (j *rules) folders() map[string][]string {
	if j.byTail != nil {
		return j.byTail
	}
	j.byTail = map[string][]string{}
	seen := map[string]bool{".": true}
	for _, file := range j.Paths() {
		for dir := path.Dir(file); strings.HasSuffix(file, ".java") && !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			for tail, more := dir, true; more; _, tail, more = strings.Cut(tail, "/") {
				j.byTail[tail] = append(j.byTail[tail], dir)
			}
		}
	}
	return j.byTail
}

func (j *rules) files(pkg *lang.Type) (files []string) {
	for _, dir := range j.folders()[strings.ReplaceAll(pkg.Name, ".", "/")] {
		for _, file := range j.Folder(dir) {
			if u := j.Unit(file); u != nil && u.Package == pkg.Name {
				files = append(files, file)
			}
		}
	}
	return files
}

// global resolves what no import names: java.lang, a package, or something that a
// class or an import from outside the workspace supplies.
func (j *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	if space.Meets(facts.Types) {
		if s := j.typeIn(site.Unit, "java.lang", name); s.Exists() {
			return j.Mean(s)
		}
	}
	switch {
	case space&facts.Modules != 0 && !nominal.LooksLikeType(name) && j.mayBePackage(name, name):
		return lang.Typed(nominal.Package(name))
	case space == facts.Types || nominal.LooksLikeType(name):
		return nominal.Undeclared(j, name, guests)
	}
	return lang.Typed(nil)
}
