package refactor

import (
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/edit"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/text"
)

// maxBroken bounds the places that a move lists as broken.
const maxBroken = 60

// moving is the files that one call moves.
type moving struct {
	draft         *edit.Draft
	before, after *index.Snapshot
	moved         map[string]string
	splices       map[string][]text.Splice
	broken        []doubt
}

func (m *moving) to(file string) string {
	if to, ok := m.moved[file]; ok {
		return to
	}
	return file
}

// followMoves respells the imports that a move would break, in the languages that
// can. It then resolves the result, and lists what no longer leads where it did.
func followMoves(ctx context.Context, d *edit.Draft, moves []edit.Move) (err error) {
	isCode := func(move edit.Move) bool { return languages.IsCode(move.From) }
	if !slices.ContainsFunc(d.Edits(), func(e edit.Edit) bool { return e.Op == "move" || e.Op == "diff" }) {
		return nil // a rename has checked the files that it moves
	}
	if !slices.ContainsFunc(moves, isCode) && !d.Indexed(ctx) {
		d.Limit("imports of the moved files were not looked for, since indexing is under way")
		return nil
	}
	m := &moving{draft: d, moved: map[string]string{}, splices: map[string][]text.Splice{}}
	if m.before, err = d.Before(ctx); err != nil {
		return err
	}
	for _, move := range moves {
		m.moved[move.From] = move.To
	}
	families := m.affected()
	for _, files := range families {
		if err := m.respell(ctx, files); err != nil {
			return err
		}
	}
	if err := m.overlay(ctx); err != nil {
		return err
	}
	for _, files := range families {
		for _, f := range files {
			if err := m.check(ctx, f); err != nil {
				return err
			}
		}
	}
	if err := m.checkPaths(ctx); err != nil {
		return err
	}
	for _, place := range m.broken[:min(len(m.broken), maxBroken)] {
		doc, err := m.before.Document(m.before.File(place.path))
		if err != nil {
			return err
		}
		d.Mention(mention(place.why, place.path, doc, place.at))
	}
	if len(m.broken) > maxBroken {
		d.Limit("%d of the %d places that the move breaks are listed", maxBroken, len(m.broken))
	}
	return nil
}

// affected returns the parsed files of each family of which a file moves. Files in
// no language may be imported by any family that follows moves.
func (m *moving) affected() (families [][]*index.File) {
	moves := map[*lang.Family]bool{}
	for file := range m.moved {
		if f := m.before.File(file); f != nil {
			moves[familyOf(f)] = true
		} else {
			moves[nil] = true
		}
	}
	slot := map[*lang.Family]int{}
	for _, f := range m.before.Files() {
		language := languages.Named(f.Language)
		if !f.IsCode() || !moves[language.Family] && (!moves[nil] || language.Editing.Follow == nil) {
			continue
		}
		if !f.Status.HasFacts() {
			m.draft.Limit("%s was not parsed, so its imports were not looked at", f.Path)
			continue
		}
		if _, ok := slot[language.Family]; !ok {
			slot[language.Family], families = len(families), append(families, nil)
		}
		families[slot[language.Family]] = append(families[slot[language.Family]], f)
	}
	return families
}

func (m *moving) respell(ctx context.Context, files []*index.File) error {
	program := resolve.Of(m.before)
	first, err := program.Unit(files[0])
	if err != nil || first.Language.Editing.Follow == nil {
		return err
	}
	var failed error
	err = program.Ask(first, func(r lang.Resolver) {
		flag := func(u *lang.Unit, at int) {
			m.broken = append(m.broken, doubt{path: u.Path, at: at, why: "text that still names a moved module"})
		}
		follow := first.Language.Editing.Follow(lang.Relocation{Before: r, After: newMovedWorkspace(r, m.moved), To: m.to, Flag: flag})
		for i := 0; i < len(files) && failed == nil && ctx.Err() == nil; i++ {
			var doc *text.Document
			if doc, failed = m.before.Document(files[i]); failed != nil {
				return
			}
			if u := r.Unit(files[i].Path); u != nil {
				if splices := follow(u, doc.Text); len(splices) > 0 {
					m.splices[u.Path] = splices
					failed = m.draft.Splice(u.Path, doc, splices...)
				}
			}
		}
	})
	if err != nil {
		return err
	}
	return failed
}

func (m *moving) overlay(ctx context.Context) (err error) {
	var gone, written []index.Change
	for _, f := range m.before.Files() {
		to := m.to(f.Path)
		if to == f.Path && m.splices[f.Path] == nil {
			continue
		}
		doc, err := m.before.Document(f)
		if err == nil {
			doc, err = doc.Apply(m.splices[f.Path])
		}
		if err != nil {
			return err
		}
		gone, written = append(gone, index.Change{Path: f.Path, Deleted: true}), append(written, index.Change{Path: to, Content: doc.Raw})
		if f.Package() != "" && path.Dir(to) != path.Dir(f.Path) {
			m.draft.Note("%s still declares the package %s", to, f.Package())
		}
	}
	m.after, err = m.before.Overlay(ctx, append(gone, written...))
	return err
}

// check notes what the move breaks in one file: imports, or else the first use, and
// declarations whose file is no longer where their name says.
func (m *moving) check(ctx context.Context, f *index.File) error {
	now := m.after.File(m.to(f.Path))
	if now == nil || !now.Status.HasFacts() || familyOf(now) != familyOf(f) {
		return ctx.Err()
	}
	before, err := resolve.Of(m.before).Unit(f)
	if err != nil {
		return err
	}
	after, err := resolve.Of(m.after).Unit(now)
	if err != nil {
		return err
	}
	known := len(m.broken)
	if err := m.checkImports(before, after); err != nil {
		return err
	}
	if err := m.checkNamesakes(before, after); err != nil || len(m.broken) > known || before.Language.Editing.Follow != nil {
		return err
	}
	return m.checkUses(before, after)
}

func (m *moving) checkImports(before, after *lang.Unit) error {
	was, err := resolve.Of(m.before).Imports(before)
	if err != nil {
		return err
	}
	touches := func(i resolve.Import) bool {
		return m.to(before.Path) != before.Path || slices.ContainsFunc(i.Files, func(file string) bool { return m.to(file) != file })
	}
	if !slices.ContainsFunc(was, touches) {
		return nil
	}
	now, err := resolve.Of(m.after).Imports(after)
	if err != nil {
		return err
	}
	for n, old := range was {
		// An import keeps its place, unless statements were split.
		heirs := now
		if len(now) == len(was) && now[n].Specifier == old.Specifier {
			heirs = now[n : n+1]
		}
		isLost := func(file string) bool {
			return touches(old) && !slices.ContainsFunc(heirs, func(i resolve.Import) bool { return slices.Contains(i.Files, m.to(file)) })
		}
		isListed := len(m.broken) > 0 && m.broken[len(m.broken)-1].path == before.Path && old.Statement.Holds(uint32(m.broken[len(m.broken)-1].at))
		if slices.ContainsFunc(old.Files, isLost) && !isListed {
			m.broken = append(m.broken, doubt{path: before.Path, at: int(old.Item.Start), why: "broken by the move"})
		}
	}
	return nil
}

func (m *moving) checkNamesakes(before, after *lang.Unit) error {
	paths := before.Language.Editing.Naming.Paths
	if paths == nil || len(before.Symbols) != len(after.Symbols) {
		return nil
	}
	named := func(s *index.Snapshot, u *lang.Unit) (has []bool, err error) {
		err = resolve.Of(s).Ask(u, func(r lang.Resolver) {
			for _, symbol := range u.Symbols {
				has = append(has, len(paths(r, lang.Symbol{Unit: u, ID: symbol.Decl}, symbol.Name)) > 0)
			}
		})
		return has, err
	}
	had, err := named(m.before, before)
	if err != nil || !slices.Contains(had, true) {
		return err
	}
	has, err := named(m.after, after)
	for i := range has {
		if had[i] && !has[i] {
			m.broken = append(m.broken, doubt{path: before.Path, at: int(before.Symbols[i].NameSpan.Start), why: "its file is no longer named after it"})
		}
	}
	return err
}

// checkUses serves languages whose files see each other without imports.
func (m *moving) checkUses(before, after *lang.Unit) error {
	isNear := false
	for from := range m.moved {
		isNear = isNear || path.Dir(from) == path.Dir(before.Path)
	}
	if !isNear {
		return nil
	}
	was, err := resolve.Of(m.before).Uses(before, resolve.Everywhere)
	if err != nil {
		return err
	}
	now, err := resolve.Of(m.after).Uses(after, resolve.Everywhere)
	if err != nil || len(was) != len(now) {
		return err
	}
	for i, use := range was {
		isLost := func(s lang.Symbol) bool {
			return !s.Unit.Prelude && !slices.ContainsFunc(now[i].Meaning.Symbols, func(other lang.Symbol) bool { return other.ID == s.ID && other.Unit.Path == m.to(s.Unit.Path) })
		}
		if use.Meaning.Sure && use.Op() != facts.OpKeyword && slices.ContainsFunc(use.Meaning.Symbols, isLost) {
			m.broken = append(m.broken, doubt{path: before.Path, at: int(use.Expr().At), why: "broken by the move"})
			break
		}
	}
	return nil
}

// movedWorkspace is a workspace with some files at other paths.
type movedWorkspace struct {
	lang.Workspace
	paths []string
	// from gives the old path of each file.
	from map[string]string
}

func newMovedWorkspace(before lang.Workspace, moved map[string]string) *movedWorkspace {
	w := &movedWorkspace{Workspace: before, from: map[string]string{}}
	for _, file := range before.Paths() {
		if _, isMoved := moved[file]; !isMoved {
			w.from[file] = file
		}
	}
	for from, to := range moved {
		w.from[to] = from
	}
	for file := range w.from {
		w.paths = append(w.paths, file)
	}
	slices.Sort(w.paths)
	return w
}

func (w *movedWorkspace) Paths() []string { return w.paths }

func (w *movedWorkspace) Has(file string) bool { return w.from[file] != "" }

func (w *movedWorkspace) Text(file string) []byte { return w.Workspace.Text(w.from[file]) }

func (w *movedWorkspace) Folder(dir string) (files []string) {
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearch(w.paths, prefix)
	for i := first; i < len(w.paths) && strings.HasPrefix(w.paths[i], prefix); i++ {
		if path.Dir(w.paths[i]) == dir {
			files = append(files, w.paths[i])
		}
	}
	return files
}
