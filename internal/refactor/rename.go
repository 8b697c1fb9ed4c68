package refactor

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tenon/internal/edit"
	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/target"
	"tenon/internal/text"
)

// renaming is one rename while it is being worked out.
type renaming struct {
	draft    *edit.Draft
	snapshot *index.Snapshot
	program  *resolve.Program
	subject  lang.Symbol
	naming   *lang.Naming
	old, new string

	// family is every declaration that takes the new name, in the order found.
	family   []lang.Symbol
	isFamily map[lang.Symbol]bool
	// related counts those of family whose relatives have been added.
	related int

	spots   []*spot
	imports []lang.Symbol
	// picks say which doubtful places the caller wants renamed.
	picks []*pick
	// loose are the places to rename that facts do not know, by path.
	loose map[string][]int

	splices map[string][]text.Splice
	moves   []lang.PathChange
}

func planRename(ctx context.Context, d *edit.Draft, e edit.Edit) error {
	r, err := newRenaming(ctx, d, e)
	if err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{r.gather, r.checkFixed, r.checkVacancy, r.settleDoubts, r.spell, r.verify} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.splices)) {
		doc, err := r.document(path)
		if err == nil {
			err = d.Splice(path, doc, r.splices[path]...)
		}
		if err != nil {
			return err
		}
		if r.snapshot.File(path).Role == index.Generated {
			d.Note("%s is generated; change what it is made from too", path)
		}
	}
	if !r.isLocal() {
		r.noteNewText()
		if err := r.noteExposure(); err != nil {
			return err
		}
		if skipped := r.snapshot.UnreadCode(); len(skipped) > 0 {
			d.Note("not searched for uses of %s: %v", r.old, skipped)
		}
	}
	for _, move := range r.moves {
		if err := d.Carry(ctx, move.From, move.To); err != nil {
			return err
		}
	}
	return nil
}

func newRenaming(ctx context.Context, d *edit.Draft, e edit.Edit) (*renaming, error) {
	for _, other := range d.Edits() {
		if other.Op == e.Op && other.To == e.To && other.Target != e.Target {
			return nil, failure.New(failure.InvalidInput, "two renames to %s cannot be checked against each other; make them in separate calls", e.To)
		}
	}
	s, err := d.Before(ctx)
	if err != nil {
		return nil, err
	}
	subject, err := target.Subject(ctx, s, e.Target)
	if err != nil {
		return nil, err
	}
	r := &renaming{
		draft: d, snapshot: s, program: resolve.Of(s), subject: subject, naming: &subject.Unit.Language.Editing.Naming,
		old: subject.Name(), new: e.To, isFamily: map[lang.Symbol]bool{}, loose: map[string][]int{}, splices: map[string][]text.Splice{},
	}
	if err := cmp.Or(r.checkNames(), r.checkTarget(e.Target), r.checkVersion(ctx, e.Version)); err != nil {
		return nil, err
	}
	r.picks, err = parsePicks(s, e.Include)
	return r, err
}

func (r *renaming) checkNames() error {
	switch {
	case r.subject.Has(facts.Implied) || !r.naming.IsName(r.old) || r.isReserved(r.old):
		return failure.New(failure.Unsupported, "%s has no name of its own to change", r.describe(r.subject))
	case r.new == r.old:
		return failure.New(failure.InvalidInput, "%s is called %s already", r.describe(r.subject), r.old)
	case r.isReserved(r.new):
		return failure.New(failure.InvalidInput, "%s is a reserved word in %s", r.new, r.subject.Unit.Language.Name)
	case !r.naming.IsName(r.new):
		return failure.New(failure.InvalidInput, "%q is not a name in %s; give the new name alone, without its owner", r.new, r.subject.Unit.Language.Name)
	}
	return nil
}

func (r *renaming) isReserved(name string) bool {
	return lang.Among(name, r.naming.Reserved) && (!r.naming.FreeMembers || !r.subject.IsMember())
}

// checkTarget refuses targets that lead to the subject only by the way: a line
// inside it, or an alias of it. The caller most likely means another name there.
func (r *renaming) checkTarget(written string) error {
	t, err := target.Parse(r.snapshot.Root(), written)
	if err != nil || t.Form != target.PositionForm && t.Form != target.LinesForm {
		return err
	}
	path, err := r.snapshot.Root().Resolve(t.Path)
	if err != nil || r.snapshot.File(path) == nil {
		return err
	}
	doc, err := r.document(path)
	if err != nil {
		return err
	}
	if t.Form == target.LinesForm {
		if line := doc.Line(int(r.subject.Decl().At)); t.Line <= line && (line <= t.LastLine || t.LastLine == 0) {
			return nil
		}
	} else if offset, ok := doc.Offset(t.Line, t.Column); ok {
		for at := range text.Occurrences(doc.Text, r.old) {
			if at <= offset && offset < at+len(r.old) {
				return nil
			}
		}
	}
	return failure.New(failure.InvalidInput, "%s leads to %s, but is not where its name %s stands; pass that target, or the line and column of a name. An alias is changed with patch",
		written, r.describe(r.subject), r.old)
}

// checkVersion takes the version of the subject, or of the symbol around a local one.
func (r *renaming) checkVersion(ctx context.Context, version string) error {
	if version == "" {
		return nil
	}
	file, symbol := r.snapshot.File(r.subject.Unit.Path), int(r.subject.Decl().Symbol)
	if symbol == facts.NoSymbol {
		symbol = r.subject.Unit.Around(r.subject.Decl().At)
	}
	place, err := target.InFile(r.snapshot, file)
	if symbol != facts.NoSymbol {
		place, err = target.At(r.snapshot, file, symbol)
	}
	if err != nil {
		return err
	}
	return r.draft.CheckVersion(ctx, place, version)
}

func (r *renaming) document(path string) (*text.Document, error) {
	return r.snapshot.Document(r.snapshot.File(path))
}

func (r *renaming) describe(s lang.Symbol) string { return describe(r.snapshot, r.subject.Unit, s) }

// describe names a symbol of a snapshot, be it in the workspace or not.
func describe(snapshot *index.Snapshot, from *lang.Unit, s lang.Symbol) string {
	switch {
	case !s.Unit.Prelude:
		return target.Of(snapshot, s)
	case s.Listed() != nil:
		return s.Unit.Qualified(int(s.Decl().Symbol)) + " of the " + from.Language.Name + " library"
	}
	return s.Name() + " of the " + from.Language.Name + " library"
}

func (r *renaming) ask(question func(lang.Resolver)) error {
	return r.program.Ask(r.subject.Unit, question)
}

// spell turns the renamed spots into splices, and finds the files that move.
func (r *renaming) spell(context.Context) error {
	for _, s := range r.spots {
		path, at := s.unit.Path, int(s.at)
		if s.isKey && s.renamed != s.partner.renamed {
			doc, err := r.document(path)
			if err != nil {
				return err
			}
			key, _ := s.spelledOut(doc.Text, r.nameOf(s))
			r.splices[path] = append(r.splices[path], key)
		} else if s.renamed && !s.isKey {
			r.loose[path] = append(r.loose[path], at)
		}
	}
	for path, offsets := range r.loose {
		slices.Sort(offsets)
		for _, at := range slices.Compact(offsets) {
			r.splices[path] = append(r.splices[path], text.Splice{Start: at, End: at + len(r.old), Text: r.new})
		}
		slices.SortFunc(r.splices[path], func(a, b text.Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	}
	switch {
	case len(r.splices) == 0:
		return failure.New(failure.Unsupported, "the name of %s is not written out, so it cannot be changed", r.describe(r.subject))
	case r.naming.Paths == nil:
		return nil
	}
	return r.ask(func(resolver lang.Resolver) {
		for _, s := range r.family {
			for _, move := range r.naming.Paths(resolver, s, r.new) {
				if !slices.Contains(r.moves, move) {
					r.moves = append(r.moves, move)
				}
			}
		}
	})
}

// nameOf returns the name that a spot has after the rename.
func (r *renaming) nameOf(s *spot) string {
	if s.renamed {
		return r.new
	}
	return r.old
}
