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
	dir, name string
	// only is the one file of a package of the prelude, or of a program that builds
	// ignore, such as a generator.
	only *lang.Unit
}

func (g *rules) packageOf(u *lang.Unit) pkg {
	p, ok := g.packages[u]
	if !ok {
		if p = (pkg{dir: path.Dir(u.Path), name: u.Package}); u.Prelude || u.Package == "main" && u.Condition == "ignore" {
			p.only = u
		}
		g.packages[u] = p
	}
	return p
}

type nameKey struct {
	pkg
	name string
}

// declared is what a package declares under one name.
type declared struct{ scope, methods []lang.Symbol }

// declared reads only those files of the package that declare the name.
func (g *rules) declared(p pkg, name string) declared {
	found, ok := g.names[nameKey{p, name}]
	if ok {
		return found
	}
	var candidates []lang.Symbol
	if p.only == nil {
		candidates = g.DeclaringIn(p.dir, name)
	} else {
		candidates = p.only.Listed(name)
	}
	for _, s := range candidates {
		switch {
		case g.packageOf(s.Unit) != p:
		case s.Decl().Owner != 0:
			found.methods = append(found.methods, s)
		case s.Decl().Scope == facts.FileScope:
			found.scope = append(found.scope, s)
		}
	}
	g.names[nameKey{p, name}] = found
	return found
}

// importable returns a file of the package that an import of a folder gets, or nil.
func (g *rules) importable(dir string) *lang.Unit {
	best, counts := "", map[string]int{}
	for _, file := range g.Folder(dir) {
		name := g.Package(file)
		if name == "" || !strings.HasSuffix(file, ".go") || strings.HasSuffix(name, "_test") {
			continue
		}
		if counts[name]++; best == "" || name != "main" && (g.Package(best) == "main" || counts[name] > counts[g.Package(best)]) {
			best = file
		}
	}
	return g.Unit(best)
}

type importKey struct {
	from       pkg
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
			switch u := g.importable(dir); {
			case u == nil:
				return lang.Meaning{} // its files did not parse
			case g.packageOf(u) != from && sure:
				return lang.Typed(of(u))
			case g.packageOf(u) != from:
				return lang.Typed(of(u)).Doubted()
			}
		}
		if u := g.Prelude(importPath + ".go"); u != nil {
			return lang.Typed(of(u))
		}
		return lang.Typed(lang.OutsideType(importPath))
	})
}

func (g *rules) export(_ lang.Site, module *lang.Type, name string, _ facts.Space) lang.Meaning {
	switch found := g.declared(g.packageOf(module.Symbol.Unit), name).scope; {
	case len(found) > 0 && isExported(name):
		return g.Mean(found...)
	case module.Symbol.Unit.Prelude:
		return lang.Typed(lang.OutsideType(module.Name + "." + name))
	}
	return lang.Absent
}

func (g *rules) files(module *lang.Type) (files []string) {
	p := g.packageOf(module.Symbol.Unit)
	for _, file := range g.Folder(p.dir) {
		if p.only == nil && g.Package(file) == p.name && !isTestFile(file) {
			files = append(files, file)
		}
	}
	return files
}

func (g *rules) global(site lang.Site, name string, _ facts.Space) lang.Meaning {
	if found := g.declared(g.packageOf(site.Unit), name).scope; len(found) > 0 {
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
		for _, method := range g.declared(p, s.Name()).methods {
			if method.Listed().Qualifier == s.Listed().Qualifier {
				same = append(same, method)
			}
		}
	case s.IsMember():
		for _, owner := range g.Same(s.Parent()) {
			same = append(same, owner.Members(s.Name(), 0)...)
		}
	case s.Decl().Scope == facts.FileScope && s.Listed() != nil:
		return g.declared(p, s.Name()).scope
	}
	return same
}

// home keeps the search for what is not exported to its own folder.
func home(s lang.Symbol) (dir string, only bool) { return path.Dir(s.Unit.Path), !isExported(s.Name()) }
