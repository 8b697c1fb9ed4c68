package refactor

import (
	"context"
	"maps"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// mendImports makes imports follow the moved symbols. It leaves alone what was
// missing or unused before, and leaves to verify what it cannot mend.
func (r *relocation) mendImports(ctx context.Context) error {
	s, err := r.draft.After(ctx)
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(r.involved)) {
		if f := s.File(path); f.Status != index.Parsed || languages.Named(f.Language).Editing.Relocating == nil {
			continue
		}
		if err := r.mendFile(ctx, s, path); err != nil {
			return err
		}
	}
	return nil
}

func (r *relocation) mendFile(ctx context.Context, s *index.Snapshot, path string) error {
	f, err := parsedFile(ctx, s, path)
	if err != nil {
		return err
	}
	block := &importBlock{ParsedFile: f, rules: f.Unit.Language.Editing.Importing, added: map[syntax.Node][]lang.Supply{}}
	if block.dropped, err = r.leftUnused(ctx, s, f.Unit); err != nil {
		return err
	}
	stale, err := r.importsOfMigrants(path)
	if err != nil {
		return err
	}
	var failed error
	err = resolve.Of(s).Ask(f.Unit, func(resolver lang.Resolver) {
		block.Resolver = resolver
		var reexports []text.Splice
		for _, site := range f.Unit.Imports {
			if m := stale[importKey(f.Unit, site)]; m != nil {
				reexports = append(reexports, redirect(block, site, m)...)
			}
		}
		for _, want := range wantsOf(block.ParsedFile) {
			if supply, ok := r.supply(block.ParsedFile, want); ok {
				block.add(supply, want)
			}
		}
		failed = r.draft.Splice(path, nil, append(block.splices(), reexports...)...)
	})
	if err != nil {
		return err
	}
	return failed
}

// importKey identifies an import across edits elsewhere in its file.
func importKey(u *lang.Unit, site facts.ImportSite) [2]string {
	return [2]string{u.Decls[site.Decl].Name, site.Specifier}
}

// leftUnused returns the imports of a file that only the code which has left it used.
func (r *relocation) leftUnused(ctx context.Context, s *index.Snapshot, u *lang.Unit) ([]facts.ImportSite, error) {
	i := slices.IndexFunc(r.migrants, func(m *migrant) bool { return m.Unit.Path == u.Path })
	if i < 0 {
		return nil, nil
	}
	were, err := UnusedImports(ctx, r.start, r.start.File(u.Path))
	if err != nil {
		return nil, err
	}
	unused, err := UnusedImports(ctx, s, s.File(u.Path))
	return slices.DeleteFunc(unused, func(site facts.ImportSite) bool {
		return slices.ContainsFunc(were, func(old facts.ImportSite) bool { return importKey(r.migrants[i].Unit, old) == importKey(u, site) })
	}), err
}

// importsOfMigrants returns the imports by which a file took moved symbols straight from their old files.
func (r *relocation) importsOfMigrants(path string) (map[[2]string]*migrant, error) {
	u, err := resolve.Of(r.start).Unit(r.start.File(path))
	if err != nil {
		return nil, err
	}
	imports, err := resolve.Of(r.start).Imports(u)
	found := map[[2]string]*migrant{}
	for _, i := range imports {
		for _, m := range r.migrants {
			if slices.Contains(i.Meaning.Symbols, m.Symbol) && (path == m.to || slices.Contains(i.Files, m.Unit.Path)) {
				found[importKey(u, i.ImportSite)] = m
			}
		}
	}
	return found, err
}

// redirect replaces a top-level import of a moved symbol by one from its new file. It
// returns the insertion of a statement that the block cannot add.
func redirect(b *importBlock, site facts.ImportSite, m *migrant) []text.Splice {
	alias, isHome := lang.Symbol{Unit: b.Unit, ID: site.Decl}, b.Unit.Path == m.to
	if statementAt(b.ParsedFile, site.Item.Start) != site.Statement || b.Resolver.Mean(alias).Found() && !isHome {
		return nil // it stands in a block, or still leads to the symbol
	}
	if isHome {
		if alias.Name() == m.Name() {
			b.dropped = append(b.dropped, site)
		}
		return nil
	}
	if reexport := b.Unit.Language.Editing.Relocating.Reexport; reexport != nil {
		start := int(site.Statement.Start)
		switch statement, is := reexport(b.ParsedFile, site, m.to); {
		case is && statement != "" && b.lineStart(start) == start && m.Has(facts.Exported):
			b.dropped = append(b.dropped, site)
			return []text.Splice{{Start: start, End: start, Text: statement + "\n"}}
		case is:
			return nil
		}
	}
	uses := slices.DeleteFunc(b.Unit.Sites(b.Unit.UsesOf(alias.Name())), func(use lang.Site) bool { return use.Op() != facts.OpName })
	if len(uses) == 0 {
		uses = []lang.Site{b.Unit.Site(alias.Decl().Value)}
	}
	if supply, ok := offerFrom(b.ParsedFile, lang.Want{Name: m.Name(), Uses: uses}, m.to); ok {
		supply.Name = alias.Name()
		if b.dropped = append(b.dropped, site); !slices.Contains(b.added[b.Root], supply) {
			b.added[b.Root] = append(b.added[b.Root], supply)
		}
	}
	return nil
}

// supply returns the import that gives a name what it meant before the move.
func (r *relocation) supply(f lang.ParsedFile, want lang.Want) (lang.Supply, bool) {
	for _, m := range r.migrants {
		isMigrant := m.Name() == want.Name && !m.IsMember()
		if isMigrant && m.to != f.Unit.Path && (m.Unit.Path == f.Unit.Path || r.receives(f.Unit.Path, m.Unit.Path)) {
			return offerFrom(f, want, m.to)
		}
	}
	for _, m := range r.migrants {
		isUsed := func(id facts.ExprID) bool { return m.lines.Holds(m.Unit.Exprs[id].At) }
		if m.to != f.Unit.Path || !slices.ContainsFunc(m.Unit.UsesOf(want.Name), isUsed) {
			continue
		}
		source := f.Resolver.Unit(m.Unit.Path)
		for _, site := range source.Imports {
			if source.Decls[site.Decl].Name != want.Name {
				continue
			}
			if supply, _, ok := borrow(f, source, site, want); ok {
				return supply, true
			}
			if meant := f.Resolver.Mean(lang.Symbol{Unit: source, ID: site.Decl}).Symbols; len(meant) > 0 {
				return offerFrom(f, want, meant[0].Unit.Path)
			}
		}
		if supply, ok := offerFrom(f, want, m.Unit.Path); ok {
			return supply, true
		}
	}
	return lang.Supply{}, false
}

// receives reports whether code moves from one file to another.
func (r *relocation) receives(to, from string) bool {
	return slices.ContainsFunc(r.migrants, func(m *migrant) bool { return m.to == to && m.Unit.Path == from })
}

// offerFrom returns the import of a name from one file of the workspace.
func offerFrom(f lang.ParsedFile, want lang.Want, path string) (lang.Supply, bool) {
	for _, offer := range f.Unit.Language.Editing.Importing.Offers(f, want) {
		if offer.Symbol.Exists() && offer.Symbol.Unit.Path == path && path != f.Unit.Path {
			return offer, true
		}
	}
	return lang.Supply{}, false
}
