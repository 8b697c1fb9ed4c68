package kotlin

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// standard returns a value of a type of the standard library.
func (k *rules) standard(name string, args ...*lang.Type) *lang.Type {
	for _, s := range k.Standard(name) {
		if s.Kind().IsType() {
			return lang.NamedType(s, args...)
		}
	}
	return lang.OutsideType(name, args...)
}

// topLevel returns what the workspace declares of a name directly in a package.
func (k *rules) topLevel(pkg, name string) []lang.Symbol {
	return nominal.Keep(k.Declaring(name), func(s lang.Symbol) bool { return s.Unit.Package == pkg && !s.Parent().Exists() })
}

// visibleIn is topLevel as a file sees it. Of the declarations that several modules
// or platforms have of one thing, it gets the nearest.
func (k *rules) visibleIn(from *lang.Unit, pkg, name string) []lang.Symbol {
	all := nominal.Keep(k.topLevel(pkg, name), func(s lang.Symbol) bool { return s.Unit == from || !s.Has(facts.Private) })
	return nominal.Keep(all, func(s lang.Symbol) bool {
		twins := nominal.Keep(all, func(other lang.Symbol) bool {
			return other.Decl().Space == s.Decl().Space && other.Listed().Overload == s.Listed().Overload
		})
		// Code for another platform sees what is expected of all.
		if i := slices.IndexFunc(twins, func(other lang.Symbol) bool { return other.Has(facts.Forward) }); i > 0 {
			twins[0], twins[i] = twins[i], twins[0]
		}
		return nominal.Nearest(from, twins).Unit == s.Unit
	})
}

func (k *rules) packages() map[string][]string {
	if k.packageFiles == nil {
		k.packageFiles = nominal.PackageFiles(k, ".kt", ".kts")
	}
	return k.packageFiles
}

func (k *rules) files(pkg *lang.Type) []string { return k.packages()[pkg.Name] }

func (k *rules) module(site lang.Site) lang.Meaning { return lang.Typed(nominal.Package(site.Name())) }

// export looks into a package. What it does not declare is a package in it, or from elsewhere.
func (k *rules) export(site lang.Site, pkg *lang.Type, name string, space facts.Space) lang.Meaning {
	found := nominal.Keep(k.visibleIn(site.Unit, pkg.Name, name), func(s lang.Symbol) bool { return isInSpace(s, space) })
	if len(found) == 0 && (pkg.Name == "kotlin" || nominal.Outer(pkg.Name) == "kotlin" || pkg.Name == "java.util" || pkg.Name == "java.io") {
		found = nominal.Keep(k.Standard(name), func(s lang.Symbol) bool { return !s.Parent().Exists() && isInSpace(s, space) })
	}
	if len(found) > 0 && space == 0 {
		return lang.Join(k.Meanings(found)...)
	}
	q := k.Search(site.Call())
	if k.offer(q, site, k.Meanings(nominal.Keep(found, isNoExtension))); !q.Meaning().IsAbsent() {
		return q.Meaning()
	}
	return k.undeclared(nominal.Qualify(pkg.Name, name), space)
}

func isNoExtension(s lang.Symbol) bool { return !nominal.ReceiverOf(s).Exists() }

// undeclared returns the meaning of a dotted name that no Kotlin file of the workspace declares.
func (k *rules) undeclared(qualified string, space facts.Space) lang.Meaning {
	switch name := nominal.Unqualified(qualified); {
	case space&facts.Modules != 0 && (k.packages()[qualified] != nil || !isCapitalised(name) && (name != qualified || space&facts.Values == 0)):
		return lang.Typed(nominal.Package(qualified))
	case isCapitalised(name) || space == facts.Types:
		return nominal.Undeclared(k, qualified, guests())
	}
	return lang.Typed(nil)
}

func isCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// level is what one rank of imports gives a file under a name.
type level struct {
	symbols []lang.Symbol
	via     map[lang.Symbol]lang.Symbol
	// outside is the meaning of an import of that name from elsewhere, or absent.
	outside lang.Meaning
}

// levels returns what a file imports by name, has in its package, imports with a
// star, and has from the standard library.
func (k *rules) levels(u *lang.Unit, name string) []level {
	named, starred := level{via: map[lang.Symbol]lang.Symbol{}, outside: lang.Absent}, level{outside: lang.Absent}
	for _, id := range u.Named(name) {
		if d := (lang.Symbol{Unit: u, ID: id}); d.Kind() == facts.Import {
			m := k.Mean(d)
			if named.symbols = append(named.symbols, m.Symbols...); len(m.Symbols) == 0 {
				named.outside = m
			}
			for _, s := range m.Symbols {
				named.via[s] = d
			}
		}
	}
	for _, site := range u.Imports {
		if d := (lang.Symbol{Unit: u, ID: site.Decl}); d.Name() == "" {
			starred.symbols = lang.AppendNew(starred.symbols, k.starred(u, k.Mean(d).Type, name)...)
		}
	}
	own := level{outside: lang.Absent}
	if !u.Prelude {
		own.symbols = k.visibleIn(u, u.Package, name)
	}
	standard := level{symbols: nominal.Keep(k.Standard(name), func(s lang.Symbol) bool { return !s.Parent().Exists() }), outside: lang.Absent}
	return []level{named, own, starred, standard}
}

func (k *rules) starred(from *lang.Unit, source *lang.Type, name string) []lang.Symbol {
	if source.Is(lang.Module) {
		return k.visibleIn(from, source.Name, name)
	}
	if class := k.Instance(source); class.Is(lang.Named) {
		return nominal.Keep(class.Symbol.Members(name, 0), isStatic)
	}
	return nil
}

// meanings returns those of the level's symbols for which wanted holds.
func (k *rules) meanings(l level, wanted func(lang.Symbol) bool) (each []lang.Meaning) {
	for _, s := range nominal.Keep(l.symbols, wanted) {
		m := k.Mean(s)
		m.Via = l.via[s]
		each = append(each, m)
	}
	return each
}

// isImported reports whether a file can name a top-level declaration without its package.
func (k *rules) isImported(u *lang.Unit, s lang.Symbol) bool {
	return slices.ContainsFunc(k.levels(u, s.Name()), func(l level) bool { return lang.Overlap(l.symbols, k.Same(s)) })
}
