package refactor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// verify resolves the result, and refuses it if a name means something else than it
// did, or if the code may no longer load.
func (r *relocation) verify(ctx context.Context) error {
	after, err := r.draft.After(ctx)
	if err != nil {
		return err
	}
	for _, check := range []func(*index.Snapshot) error{r.compareMeanings, r.checkLoading, r.checkWildcards, r.checkEffects} {
		if err := check(after); err != nil {
			return err
		}
	}
	for _, m := range r.migrants {
		if !m.Unit.Language.Editing.Relocating.RunsInOrder {
			continue // it stays in its package
		}
		for _, f := range graph.New(after).Hiding(m.Symbol) {
			r.doubts = append(r.doubts, doubt{path: f.Path, why: "was not resolved in full, and may import " + m.Name()})
		}
	}
	slices.SortStableFunc(r.doubts, compareDoubts)
	if r.doubts = slices.Compact(r.doubts); len(r.doubts) > 0 && !r.draft.Allows(failure.Incomplete) {
		refusal := failure.New(failure.Incomplete, "the move would leave %s in doubt, given as they would then be; "+
			`move or export what the code needs in the same call, or pass allow: ["incomplete"] and mend them afterwards`, count(len(r.doubts), "place"))
		return withPlaces(refusal, after, r.doubts)
	}
	return mentionDoubts(r.draft, after, r.doubts, maxBroken)
}

// binding is a name and what it means, in a form that a move does not change.
type binding struct {
	// home is the file of the use or, in moved code, the file that it goes to.
	home, name, meaning string
}

const meansNothing = "nothing"

// compareMeanings doubts the uses whose binding is more common than it was at the start.
func (r *relocation) compareMeanings(after *index.Snapshot) error {
	before, now := map[binding][]doubt{}, map[binding][]doubt{}
	for _, path := range slices.Sorted(maps.Keys(r.involved)) {
		for s, into := range map[*index.Snapshot]map[binding][]doubt{r.start: before, after: now} {
			if err := r.gatherBindings(s, path, into); err != nil {
				return err
			}
		}
	}
	for b, uses := range now {
		if len(uses) > len(before[b]) {
			r.doubts = append(r.doubts, uses...)
		}
	}
	return nil
}

func (r *relocation) gatherBindings(s *index.Snapshot, path string, into map[binding][]doubt) error {
	u, imports, err := importsOf(s, path)
	if err != nil {
		return err
	}
	var wildcards []string
	for _, i := range imports {
		if u.Decls[i.Decl].Name == facts.Wildcard && len(i.Files) == 0 {
			wildcards = append(wildcards, i.Specifier)
		}
	}
	slices.Sort(wildcards)
	return resolve.Of(s).EachUse(u, func(use resolve.Use) error {
		b, at := binding{path, use.Name(), r.meaningOf(use)}, use.Expr().At
		if b.meaning == meansNothing && wildcards != nil {
			b.meaning = fmt.Sprint("whatever one of ", wildcards, " gives")
		}
		isMigrant := slices.ContainsFunc(r.migrants, func(m *migrant) bool { return m.Name() == b.name })
		// Other members follow from their receivers, and imports are told by the names that they bind.
		if use.Op() != facts.OpName && !isMigrant || use.Expr().Role == facts.AsImport && use.Meaning.Found() {
			return nil
		}
		for _, m := range r.migrants {
			if m.Unit == u && m.lines.Holds(at) {
				b.home = m.to
			}
		}
		why := b.name + " would mean something else"
		if b.meaning == meansNothing {
			why = b.name + " would not be found"
		} else if isOfAnotherScript(use) {
			why = b.name + " would be in another file, which this one does not import"
		}
		into[b] = append(into[b], doubt{path: path, at: int(at), why: why})
		return nil
	})
}

func (r *relocation) meaningOf(use resolve.Use) string {
	m := use.Meaning
	switch {
	case m.Via.Exists() && use.Expr().Role == facts.AsWrite:
		return "an import, which cannot be assigned"
	case isOfAnotherScript(use):
		return "a global of " + m.Symbols[0].Unit.Path + ", if that is loaded"
	case len(m.Symbols) > 0 && m.Symbols[0].Listed() == nil:
		return "a local " + m.Symbols[0].Name()
	case len(m.Symbols) > 0:
		var names []string
		for _, s := range m.Symbols {
			names = append(names, r.identity(s))
		}
		return fmt.Sprint(slices.Sorted(slices.Values(names)))
	case m.Type.Is(lang.Module) && m.Type.Symbol.Unit != nil:
		return m.Type.Symbol.Unit.Path
	case m.Via.Exists() && (m.Type.Is(lang.Outside) || m.Type.Is(lang.Module)):
		return "an import of " + m.Type.Name
	}
	return meansNothing
}

// isOfAnotherScript reports whether a name is found in another file only because that has no
// imports or exports, so that what it declares is global wherever it happens to be loaded.
func isOfAnotherScript(use resolve.Use) bool {
	m, rules := use.Meaning, use.Unit.Language.Editing.Relocating
	return rules != nil && rules.RunsInOrder && use.Op() == facts.OpName && !m.Via.Exists() && len(m.Symbols) > 0 &&
		!slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Unit == use.Unit || s.Unit.Prelude })
}

func (r *relocation) identity(s lang.Symbol) string {
	if s.Listed() == nil {
		return s.Name()
	}
	for _, m := range r.migrants {
		if strings.HasPrefix(qualified(s)+".", qualified(m.Symbol)+".") && s.Unit.Path == m.Unit.Path {
			return m.to + "#" + qualified(s)
		}
	}
	return s.Unit.Path + "#" + qualified(s)
}

// checkLoading doubts new imports that close a cycle, and moved code that stands above what it uses.
func (r *relocation) checkLoading(after *index.Snapshot) error {
	for _, path := range slices.Sorted(maps.Keys(r.involved)) {
		u, imports, err := importsOf(after, path)
		if err != nil {
			return err
		}
		if rules := u.Language.Editing.Relocating; rules == nil || !rules.RunsInOrder {
			continue
		}
		_, had, err := importsOf(r.start, path)
		if err != nil {
			return err
		}
		for _, i := range imports {
			for _, file := range i.Files {
				if slices.ContainsFunc(had, func(old resolve.Import) bool { return slices.Contains(old.Files, file) }) {
					continue
				}
				if loops, err := leadsTo(after, file, path, map[string]bool{}); err != nil {
					return err
				} else if loops {
					r.doubts = append(r.doubts, doubt{path: path, at: int(i.Statement.Start), why: "would close a cycle of imports"})
				}
			}
		}
		if err := r.checkOrder(after, u); err != nil {
			return err
		}
	}
	return nil
}

func (r *relocation) checkOrder(after *index.Snapshot, u *lang.Unit) error {
	for _, m := range r.migrants {
		for _, s := range u.Listed(m.Name()) {
			if u.Path != m.to || qualified(s) != qualified(m.Symbol) {
				continue
			}
			uses, err := resolve.Of(after).Uses(u, s.Listed().Range)
			if err != nil {
				return err
			}
			isBelow := func(d lang.Symbol) bool {
				return d.Unit == u && d.Decl().At >= s.Listed().Range.End && !slices.ContainsFunc(r.migrants, func(other *migrant) bool { return other.Name() == d.Name() })
			}
			for _, use := range uses {
				if use.Op() == facts.OpName && (slices.ContainsFunc(use.Meaning.Symbols, isBelow) || isBelow(use.Meaning.Via)) {
					r.doubts = append(r.doubts, doubt{path: u.Path, at: int(use.Expr().At), why: use.Name() + " would be declared only further down"})
				}
			}
		}
	}
	return nil
}

// checkWildcards doubts the files that pass on all of a symbol's old file, and not its new one:
// code outside the workspace may take it from them.
func (r *relocation) checkWildcards(after *index.Snapshot) error {
	if !slices.ContainsFunc(r.migrants, func(m *migrant) bool { return m.Unit.Language.Editing.Relocating.RunsInOrder }) {
		return nil // the symbols stay in their package
	}
	for _, f := range after.Files() {
		if !f.Status.HasFacts() || !slices.ContainsFunc(r.migrants, func(m *migrant) bool { return familyOf(f) == m.Unit.Language.Family }) {
			continue
		}
		u, imports, err := importsOf(after, f.Path)
		if err != nil {
			return err
		}
		imports = slices.DeleteFunc(imports, func(i resolve.Import) bool { return u.Decls[i.Decl].Name != facts.Wildcard })
		for _, m := range r.migrants {
			takes := func(path string) int {
				return slices.IndexFunc(imports, func(i resolve.Import) bool { return slices.Contains(i.Files, path) })
			}
			if old := takes(m.Unit.Path); old >= 0 && takes(m.to) < 0 && f.Path != m.to && m.Has(facts.Exported) {
				r.doubts = append(r.doubts, doubt{path: f.Path, at: int(imports[old].Statement.Start), why: "may no longer pass on " + m.Name()})
			}
		}
	}
	return nil
}

func importsOf(s *index.Snapshot, path string) (*lang.Unit, []resolve.Import, error) {
	u, err := resolve.Of(s).Unit(s.File(path))
	if err != nil {
		return nil, nil, err
	}
	imports, err := resolve.Of(s).Imports(u)
	return u, imports, err
}

// leadsTo reports whether loading one file loads another.
func leadsTo(s *index.Snapshot, from, to string, seen map[string]bool) (bool, error) {
	if f := s.File(from); from == to || seen[from] || f == nil || !f.Status.HasFacts() {
		return from == to, nil
	}
	seen[from] = true
	_, imports, err := importsOf(s, from)
	for _, i := range imports {
		for _, file := range i.Files {
			if found, err := leadsTo(s, file, to, seen); found || err != nil {
				return found, err
			}
		}
	}
	return false, err
}
