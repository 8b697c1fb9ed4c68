package refactor

import (
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/text"
)

// UnusedImports returns the imports of a file that can be dropped: nothing uses their
// name, and they neither re-export, supply a trait nor may have an effect. There are
// none in a file that was not parsed in full, or whose language cannot tell.
func UnusedImports(ctx context.Context, s *index.Snapshot, f *index.File) (unused []facts.ImportSite, err error) {
	if f.Status != index.Parsed || languages.Named(f.Language).Editing.Importing == nil {
		return nil, nil
	}
	program := resolve.Of(s)
	u, err := program.Unit(f)
	if err != nil {
		return nil, err
	}
	err = program.Ask(u, func(r lang.Resolver) {
		unused = slices.DeleteFunc(slices.Clone(u.Imports), func(site facts.ImportSite) bool { return isUsed(r, u, site) })
	})
	if err != nil || len(unused) == 0 {
		return nil, err
	}
	tree, err := s.Tree(ctx, f)
	if err != nil {
		return nil, err
	}
	err = program.Ask(u, func(r lang.Resolver) {
		file := lang.ParsedFile{Resolver: r, Unit: u, Source: tree.Source, Root: tree.Root()}
		unused = slices.DeleteFunc(unused, func(site facts.ImportSite) bool {
			return u.Language.Editing.Importing.Keeps(file, site) || isMentioned(file, site) || isPassedOn(r, u, site)
		})
	})
	return unused, err
}

// isUsed reports whether an import binds no name, or one that the file's code may use.
func isUsed(r lang.Resolver, u *lang.Unit, site facts.ImportSite) bool {
	d := &u.Decls[site.Decl]
	if d.Name == "" || d.Name == facts.Wildcard {
		return true
	}
	number := uint32(slices.Index(u.Names, d.Name))
	for id := range u.Exprs {
		x := &u.Exprs[id]
		if x.Name != number || x.Op != facts.OpName || site.Statement.Holds(x.At) {
			continue
		}
		m := r.Eval(u.Site(facts.ExprID(id)))
		isHidden := m.Sure && !m.Via.Exists() && len(m.Symbols) > 0 && !slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool {
			return s.Unit != u || s.Decl().Scope == d.Scope
		})
		if !isHidden {
			return true
		}
	}
	return false
}

// isMentioned reports whether text of which facts know nothing needs an import.
func isMentioned(f lang.ParsedFile, site facts.ImportSite) bool {
	mentions, name := f.Unit.Language.Editing.Importing.Mentions, f.Unit.Decls[site.Decl].Name
	if mentions == nil {
		return false
	}
	known := offsetsOf(f.Unit, name)
	for offset := range text.Occurrences(f.Source, name) {
		at := uint32(offset)
		inImport := slices.ContainsFunc(f.Unit.Imports, func(other facts.ImportSite) bool { return other.Statement.Holds(at) })
		if !inImport && !slices.Contains(known, at) && mentions(f.Root.Covering(at, at+uint32(len(name)))) {
			return true
		}
	}
	return false
}

// isPassedOn reports whether other code takes an import's name from this file.
func isPassedOn(r lang.Resolver, u *lang.Unit, site facts.ImportSite) bool {
	d := lang.Symbol{Unit: u, ID: site.Decl}
	if !u.Language.Editing.Importing.PassesOn {
		return false
	}
	isThisFile := func(t *lang.Type) bool { return t.Is(lang.Module) && (t.Symbol.Unit == u || t.Name == u.Path) }
	for _, other := range r.Mentioning(d.Name()) {
		number := uint32(slices.Index(other.Names, d.Name()))
		for id := range other.Exprs {
			use := other.Site(facts.ExprID(id))
			if use.Expr().Name != number || other == u && site.Statement.Holds(use.Expr().At) {
				continue
			}
			if use.Op() == facts.OpMember && slices.ContainsFunc(r.Eval(use.X()).Type.Arms(), isThisFile) {
				return true
			}
			if via := r.Eval(use).Via; via == d || via.Name() == facts.Wildcard && other != u {
				return true // a wildcard may lead here through others
			}
		}
	}
	return false
}
