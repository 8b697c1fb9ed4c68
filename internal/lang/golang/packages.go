package golang

import (
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// pkg is the files of one folder that share a package clause, under any build
// condition. A name that several of them declare is one thing.
type pkg struct {
	name       string
	importPath string // of a package of the prelude
	units      []*lang.Unit
	scope      map[string][]lang.Symbol
	methods    map[string][]lang.Symbol
}

func (p *pkg) add(u *lang.Unit) {
	p.units = append(p.units, u)
	for i := range u.Symbols {
		switch s := (lang.Symbol{Unit: u, ID: u.Symbols[i].Decl}); {
		case s.Decl().Owner != 0:
			p.methods[s.Name()] = append(p.methods[s.Name()], s)
		case s.Decl().Scope == facts.FileScope:
			p.scope[s.Name()] = append(p.scope[s.Name()], s)
		}
	}
}

func newPackage(name string) *pkg {
	return &pkg{name: name, scope: map[string][]lang.Symbol{}, methods: map[string][]lang.Symbol{}}
}

// packagesIn returns the packages of a folder. A program that builds ignore, such
// as a generator, is a package by itself.
func (g *rules) packagesIn(dir string) []*pkg {
	packages, ok := g.folders[dir]
	if ok {
		return packages
	}
	shared := map[string]*pkg{}
	for _, file := range g.Folder(dir) {
		u := g.Unit(file)
		if u == nil {
			continue
		}
		p, alone := shared[u.Package], u.Package == "main" && u.Condition == "ignore"
		if p == nil || alone {
			p = newPackage(u.Package)
			packages = append(packages, p)
		}
		if !alone {
			shared[u.Package] = p
		}
		p.add(u)
		g.packages[u] = p
	}
	g.folders[dir] = packages
	return packages
}

func (g *rules) packageOf(u *lang.Unit) *pkg {
	switch {
	case g.packages[u] != nil:
	case u.Prelude:
		p := newPackage(u.Package)
		p.importPath = strings.TrimSuffix(u.Path, ".go")
		p.add(u)
		g.packages[u] = p
	default:
		g.packagesIn(path.Dir(u.Path))
	}
	return g.packages[u]
}

// importable returns the package that an import of a folder gets, or nil.
func (g *rules) importable(dir string) (best *pkg) {
	for _, p := range g.packagesIn(dir) {
		if !strings.HasSuffix(p.name, "_test") && (best == nil || best.name == "main" || p.name != "main" && len(p.units) > len(best.units)) {
			best = p
		}
	}
	return best
}

type importKey struct {
	from       *pkg
	importPath string
}

// module gives a Module whose Symbol is slot 0 of one of the package's units.
func (g *rules) module(site lang.Site) lang.Meaning {
	importPath, from := site.Name(), g.packageOf(site.Unit)
	return g.Memo(importKey{from, importPath}, func() lang.Meaning {
		of := func(u *lang.Unit) *lang.Type {
			return &lang.Type{Form: lang.Module, Name: importPath, Symbol: lang.Symbol{Unit: u}}
		}
		if dir, sure, found := g.locate(site.Unit.Path, importPath); found && !site.Unit.Prelude {
			switch p := g.importable(dir); {
			case p == nil:
				return lang.Meaning{} // its files did not parse
			case p != from && sure:
				return lang.Typed(of(p.units[0]))
			case p != from:
				return lang.Typed(of(p.units[0])).Doubted()
			}
		}
		if u := g.Prelude(importPath + ".go"); u != nil {
			return lang.Typed(of(u))
		}
		return lang.Typed(lang.OutsideType(importPath))
	})
}

func (g *rules) export(_ lang.Site, module *lang.Type, name string, _ facts.Space) lang.Meaning {
	p := g.packageOf(module.Symbol.Unit)
	switch found := p.scope[name]; {
	case len(found) > 0 && isExported(name):
		return g.Mean(found...)
	case p.importPath != "":
		return lang.Typed(lang.OutsideType(p.importPath + "." + name))
	}
	return lang.Absent
}

func (g *rules) files(module *lang.Type) (files []string) {
	for _, u := range g.packageOf(module.Symbol.Unit).units {
		if !u.Prelude && !isTestFile(u.Path) {
			files = append(files, u.Path)
		}
	}
	return files
}

func (g *rules) global(site lang.Site, name string, _ facts.Space) lang.Meaning {
	if found := g.packageOf(site.Unit).scope[name]; len(found) > 0 {
		return g.Mean(found...)
	}
	if t := universe[name]; t != nil {
		return lang.Typed(t)
	}
	if u := g.Prelude("builtin.go"); name == "error" && u != nil {
		return g.InScope(u, facts.FileScope, name, 0)
	}
	// A package's name need not be the one that its import path suggests.
	for _, imported := range site.Unit.Imports {
		s := lang.Symbol{Unit: site.Unit, ID: imported.Decl}
		if m := g.Mean(s); s.Has(facts.Implied) && m.Type.Is(lang.Module) && m.Type.Symbol.Unit.Package == name {
			return m
		}
	}
	return lang.Meaning{}
}

// same joins the declarations that build conditions choose between.
func (g *rules) same(s lang.Symbol) (same []lang.Symbol) {
	switch p := g.packageOf(s.Unit); {
	case s.Decl().Owner != 0:
		for _, method := range p.methods[s.Name()] {
			if method.Listed().Qualifier == s.Listed().Qualifier {
				same = append(same, method)
			}
		}
	case s.IsMember():
		for _, owner := range g.Same(s.Parent()) {
			same = append(same, owner.Members(s.Name(), 0)...)
		}
	case s.Decl().Scope == facts.FileScope && s.Listed() != nil:
		return p.scope[s.Name()]
	}
	return same
}
