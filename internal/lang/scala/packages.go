package scala

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

func (r *rules) module(site lang.Site) lang.Meaning { return lang.Typed(nominal.Package(site.Name())) }

func (r *rules) packages() map[string][]string {
	if r.byPackage == nil {
		r.byPackage = nominal.PackageFiles(r, ".scala", ".sc")
	}
	return r.byPackage
}

func (r *rules) files(pkg *lang.Type) []string { return r.packages()[pkg.Name] }

// packageOf returns the package that a top-level declaration stands in.
func packageOf(s lang.Symbol) string {
	if around := s.Parent(); around.Listed() != nil {
		return nominal.Qualify(s.Unit.Package, s.Unit.Qualified(int(around.Decl().Symbol)))
	}
	return s.Unit.Package
}

// declaredIn returns the declarations of a package. Where several modules of a build
// declare a name, a file gets those that are nearest to it.
func (r *rules) declaredIn(from *lang.Unit, pkg, name string, space facts.Space) (nearest []lang.Symbol) {
	best := -1
	for _, s := range r.Declaring(name) {
		if !s.Has(topLevel) || !s.Decl().Space.Meets(space) || packageOf(s) != pkg {
			continue
		}
		if shared := sharedFolders(from, s.Unit); shared > best {
			nearest, best = []lang.Symbol{s}, shared
		} else if shared == best {
			nearest = append(nearest, s)
		}
	}
	return nearest
}

func sharedFolders(a, b *lang.Unit) (n int) {
	if a == nil {
		return 0
	}
	ours, theirs := strings.Split(a.Path, "/"), strings.Split(b.Path, "/")
	for n < len(ours) && n < len(theirs) && ours[n] == theirs[n] {
		n++
	}
	return n
}

func (r *rules) isPackage(name string) bool {
	return r.packages()[name] != nil || slices.ContainsFunc(r.Declaring(nominal.Unqualified(name)), func(s lang.Symbol) bool {
		return (s.Kind() == facts.Namespace || s.Has(packageObject)) && packageOf(s) == nominal.Outer(name)
	})
}

// export looks into a package and its package object.
func (r *rules) export(site lang.Site, pkg *lang.Type, name string, space facts.Space) lang.Meaning {
	if found := r.declaredIn(site.Unit, pkg.Name, name, space); len(found) > 0 {
		return r.among(site, found)
	}
	var inherited []lang.Meaning
	for _, holder := range r.declaredIn(site.Unit, nominal.Outer(pkg.Name), nominal.Unqualified(pkg.Name), facts.Modules) {
		if m := r.Member(site, lang.NamedType(holder), name, space); m.Found() {
			inherited = append(inherited, m)
		}
	}
	switch qualified := nominal.Qualify(pkg.Name, name); {
	case len(inherited) == 1:
		return inherited[0]
	case len(inherited) > 1:
		return lang.Join(inherited...).Doubted()
	case space.Meets(facts.Values) && r.isPackage(qualified):
		return lang.Typed(nominal.Package(qualified))
	case site.Op() == facts.OpName: // through a wildcard
		return lang.Absent
	case len(r.files(pkg)) > 0 && pkg.Name != "":
		return lang.Meaning{} // it may be exported there
	default:
		return nominal.Undeclared(r, qualified, guests)
	}
}

// among returns the meaning of a name with several declarations in one package.
func (r *rules) among(site lang.Site, found []lang.Symbol) lang.Meaning {
	var level []lang.Meaning
	for _, s := range found {
		level = append(level, r.Mean(s))
	}
	isRepeated := slices.ContainsFunc(found, func(s lang.Symbol) bool { return s.Unit != found[0].Unit && !s.Kind().IsCallable() })
	if isRepeated {
		return lang.Join(level...).Doubted() // as for several platforms
	}
	return r.choose(site, nominal.Members{Found: level})
}

// global resolves what no package around a file or import in it supplies.
func (r *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	switch found := r.standard(name, space); {
	case len(found) > 0:
		return r.Mean(found...)
	case space.Meets(facts.Values) && r.isPackage(name):
		return lang.Typed(nominal.Package(name))
	case site.Unit.Partial() || r.mayInherit(site) || nominal.MayBeDisplaced(r, name):
		return lang.Meaning{}
	}
	return nominal.Undeclared(r, name, guests)
}

// mayInherit reports whether a class around site has a base that is not known.
func (r *rules) mayInherit(site lang.Site) bool {
	for id := site.Expr().Scope; id != 0 && site.Expr().Space == facts.Values; id = site.Unit.Scopes[id].Parent {
		scope := site.Unit.Scopes[id]
		if scope.Kind == facts.Members && slices.Contains(nominal.Lineage(r, lang.NamedType(lang.Symbol{Unit: site.Unit, ID: scope.Owner})), nil) {
			return true
		}
	}
	return false
}

func (r *rules) standard(name string, space facts.Space) []lang.Symbol {
	return nominal.Keep(r.Prelude("Predef.scala").Listed(name), func(s lang.Symbol) bool { return s.Has(topLevel) && s.Decl().Space.Meets(space) })
}
