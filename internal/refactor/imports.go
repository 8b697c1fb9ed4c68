package refactor

import (
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/edit"
	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// The bounds on the files that are asked how they import a name, and on the candidates listed.
const (
	maxLenders    = 200
	maxCandidates = 6
)

func planImports(ctx context.Context, d *edit.Draft, e edit.Edit) error {
	s, err := d.After(ctx)
	if err != nil {
		return err
	}
	written := e.Target
	if rel, err := s.Root().Rel(written); err == nil {
		if s.File(rel) != nil {
			written = rel
		} else if i := slices.IndexFunc(d.Edits(), func(other edit.Edit) bool { return other.Op == "move" && other.Target == e.Target }); i >= 0 {
			written = d.Edits()[i].To
		}
	}
	files := []*index.File{s.File(written)}
	if files[0] == nil { // not a file that the call itself may have made
		if files, _, err = filesOf(ctx, s, written); err != nil {
			return err
		}
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool {
		isOwn := len(files) == 1 || f.Role != index.Generated && f.Role != index.Vendored
		return f.Language == "" || languages.Named(f.Language).Editing.Importing == nil || !isOwn
	})
	if len(files) == 0 {
		var names []string
		for _, language := range languages.All {
			if language.Editing.Importing != nil {
				names = append(names, language.Name)
			}
		}
		return failure.New(failure.Unsupported, "%s holds no file whose imports can be fixed; they can in %s", e.Target, strings.Join(names, ", "))
	}
	for _, f := range files {
		if f.Status != index.Parsed {
			d.Limit("the imports of %s were left alone: %s", f.Path, f.Detail)
		} else if err := fixImports(ctx, d, s, f); err != nil {
			return err
		}
	}
	return nil
}

func fixImports(ctx context.Context, d *edit.Draft, s *index.Snapshot, f *index.File) error {
	unused, err := UnusedImports(ctx, s, f)
	if err != nil {
		return err
	}
	doc, err := s.Document(f)
	if err != nil {
		return err
	}
	tree, err := s.Tree(ctx, f)
	if err != nil {
		return err
	}
	u, err := resolve.Of(s).Unit(f)
	if err != nil {
		return err
	}
	var splices []text.Splice
	err = resolve.Of(s).Ask(u, func(r lang.Resolver) {
		file := lang.ParsedFile{Resolver: r, Unit: u, Source: doc.Text, Root: tree.Root()}
		block := &importBlock{ParsedFile: file, rules: u.Language.Editing.Importing, dropped: unused, added: map[syntax.Node][]lang.Supply{}}
		for _, want := range wantsOf(file) {
			supplies := suppliesFor(file, want)
			at := want.Uses[0].Expr().At
			switch {
			case len(supplies) == 1:
				block.add(supplies[0], want)
			case len(supplies) > 1:
				var spelled []string
				for _, supply := range supplies[:min(len(supplies), maxCandidates)] {
					spelled = append(spelled, block.rules.Spell(file, supply))
				}
				d.Mention(mention(want.Name+" fits "+count(len(supplies), "import")+"; add one: "+strings.Join(spelled, " | "), f.Path, doc, int(at)))
			case !block.rules.HasGlobals:
				d.Mention(mention("no import was found for "+want.Name, f.Path, doc, int(at)))
			}
		}
		splices = block.splices()
	})
	if err != nil || len(splices) == 0 {
		return err
	}
	return d.Splice(f.Path, doc, splices...)
}

// wantsOf returns the names that a file uses and nothing binds, in order of first use.
func wantsOf(f lang.ParsedFile) (wants []lang.Want) {
	u, lacking := f.Unit, map[facts.ExprID]int{}
	for id := range u.Exprs {
		site := u.Site(facts.ExprID(id))
		x := site.Expr()
		if i, ok := lacking[x.X]; ok && x.Op == facts.OpMember {
			wants[i].Members = append(wants[i].Members, site.Name())
		}
		if x.Op != facts.OpName || !x.IsUse() || x.Role == facts.AsImport || x.Role == facts.AsWrite {
			continue
		}
		if m := f.Resolver.Eval(site); m.Found() || m.Via.Exists() || !u.Language.Editing.Importing.Lacks(f, site, m) {
			continue
		}
		i := slices.IndexFunc(wants, func(w lang.Want) bool { return w.Name == site.Name() })
		if i < 0 {
			i, wants = len(wants), append(wants, lang.Want{Name: site.Name()})
		}
		wants[i].Uses, lacking[site.ID] = append(wants[i].Uses, site), i
	}
	return wants
}

// suppliesFor returns the distinct imports that fit a name. How other files import
// it comes first, so that their spelling wins over another of the same thing. A
// standard name does not fit where the file's neighbours mean the workspace's by it.
func suppliesFor(f lang.ParsedFile, want lang.Want) (supplies []lang.Supply) {
	add := func(s lang.Supply) {
		isKnown := slices.ContainsFunc(supplies, func(other lang.Supply) bool {
			return s.Symbol.Exists() && slices.Contains(f.Resolver.Same(s.Symbol), other.Symbol) || other.Module == s.Module && other.Member == s.Member
		})
		if !isKnown && s.Symbol.Unit != f.Unit {
			supplies = append(supplies, s)
		}
	}
	others, hidesStandard := f.Resolver.Mentioning(want.Name), false
	for _, other := range others[:min(len(others), maxLenders)] {
		for _, site := range other.Imports {
			if other == f.Unit || other.Decls[site.Decl].Name != want.Name {
				continue
			}
			if s, isOurs, ok := borrow(f, other, site, want); ok {
				hidesStandard = hidesStandard || isOurs && path.Dir(other.Path) == path.Dir(f.Unit.Path)
				add(s)
			}
		}
	}
	for _, s := range f.Unit.Language.Editing.Importing.Offers(f, want) {
		if s.Symbol.Exists() || !hidesStandard {
			add(s)
		}
	}
	return supplies
}

// borrow returns another file's import as f would write it, and whether it takes from the workspace.
func borrow(f lang.ParsedFile, lender *lang.Unit, site facts.ImportSite, want lang.Want) (s lang.Supply, isOurs, ok bool) {
	if s, ok = f.Unit.Language.Editing.Importing.Borrowed(f, lender, site, want); !ok {
		return s, false, false
	}
	m := f.Resolver.Mean(lang.Symbol{Unit: lender, ID: site.Decl})
	if len(m.Symbols) > 0 && !m.Symbols[0].Unit.Prelude {
		s.Symbol = m.Symbols[0]
	}
	return s, s.Symbol.Exists() || m.Type.Is(lang.Module) && m.Type.Symbol.Unit != nil && !m.Type.Symbol.Unit.Prelude, true
}
