package refactor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/target"
)

// maxLeftAlone bounds the mere text matches that a rename lists.
const maxLeftAlone = 30

// pick is an entry of include: a position, lines, a file or a folder.
type pick struct {
	written string
	target.Target
	used bool
}

func parsePicks(s *index.Snapshot, include []string) (picks []*pick, err error) {
	for _, written := range include {
		t, err := target.Parse(s.Root(), written)
		if err != nil {
			return nil, err
		}
		if t.Form == target.SymbolForm || t.Form == target.NameForm {
			return nil, failure.New(failure.InvalidInput, "include takes the positions that the refusal listed, or lines, files or folders; %s is none", written)
		}
		picks = append(picks, &pick{written: written, Target: t})
	}
	return picks, nil
}

func (p *pick) holds(file string, line, column int) bool {
	switch p.Form {
	case target.PositionForm:
		return file == p.Path && line == p.Line && column == p.Column
	case target.LinesForm:
		return file == p.Path && p.Line <= line && (line <= p.LastLine || p.LastLine == 0)
	}
	return p.Path == "." || file == p.Path || strings.HasPrefix(file, p.Path+"/")
}

// settleDoubts renames the doubtful places that the caller picked, and refuses to
// go on without the others unless that is allowed.
func (r *renaming) settleDoubts(ctx context.Context) error {
	unread, mere, err := r.textMatches(ctx)
	if err != nil {
		return err
	}
	var left []doubt
	for known := 0; known < len(r.family); {
		known = len(r.family)
		doubts, err := r.doubts(ctx)
		if err != nil {
			return err
		}
		if left, err = r.takePicked(ctx, append(doubts, unread...)); err != nil {
			return err
		}
		// A picked declaration brings its uses, and doubts of its own.
		if err := cmp.Or(r.grow(ctx), r.checkFixed(ctx), r.checkVacancy(ctx)); err != nil {
			return err
		}
	}
	if mere, err = r.takePickedText(mere); err != nil {
		return err
	}
	respelled, err := r.respelled(ctx)
	if err != nil {
		return err
	}
	left = append(left, respelled...)
	for _, p := range r.picks {
		if !p.used {
			return failure.New(failure.InvalidInput, "%s in include is none of the doubtful places of this rename; the file may have changed", p.written)
		}
	}
	if len(left) > 0 && !r.draft.Allows(failure.Incomplete) {
		refusal := failure.New(failure.Incomplete, `the rename of %s is in doubt at %s; list those to rename in include, and pass allow: ["incomplete"] to leave the rest`,
			r.describe(r.subject), count(len(left), "place"))
		return withPlaces(refusal, r.snapshot, left)
	}
	return cmp.Or(mentionDoubts(r.draft, r.snapshot, left, len(left)), mentionDoubts(r.draft, r.snapshot, mere, maxLeftAlone))
}

func (r *renaming) takePicked(ctx context.Context, doubts []doubt) (left []doubt, err error) {
	for _, d := range doubts {
		switch picked, err := r.isPicked(d, false); {
		case err != nil:
			return nil, err
		case !picked:
			left = append(left, d)
		case d.spot == nil:
			r.loose[d.path] = append(r.loose[d.path], d.at)
		default:
			if err := r.take(ctx, d.spot); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(left, compareDoubts)
	return slices.CompactFunc(left, func(a, b doubt) bool { return a.path == b.path && a.at == b.at }), nil
}

// takePickedText renames mere text only where its line or position is picked.
func (r *renaming) takePickedText(matches []doubt) (left []doubt, err error) {
	for _, d := range matches {
		switch picked, err := r.isPicked(d, true); {
		case err != nil:
			return nil, err
		case picked:
			r.loose[d.path] = append(r.loose[d.path], d.at)
		default:
			left = append(left, d)
		}
	}
	return left, nil
}

func (r *renaming) isPicked(d doubt, byLineOnly bool) (picked bool, err error) {
	if len(r.picks) == 0 {
		return false, nil
	}
	doc, err := r.document(d.path)
	if err != nil {
		return false, err
	}
	line, column := doc.Position(d.at)
	for _, p := range r.picks {
		if p.holds(d.path, line, column) && (!byLineOnly || p.Form != target.PathForm) {
			p.used, picked = true, true
		}
	}
	return picked, nil
}

// doubts returns the spots of which it is not known whether they must change.
func (r *renaming) doubts(ctx context.Context) (doubts []doubt, err error) {
	possible, err := r.possibleUses(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range r.spots {
		var why string
		switch {
		case s.renamed:
			why, err = r.riskAt(s)
		case slices.ContainsFunc(s.uses, func(use resolve.Use) bool { return possible[use.Site] || r.meansFamily(use.Meaning) }):
			why = "may be a use"
		default:
			why, err = r.kinshipAt(s)
		}
		if err != nil {
			return nil, err
		}
		if why != "" {
			doubts = append(doubts, doubt{path: s.unit.Path, at: int(s.at), why: why, spot: s})
		}
	}
	return doubts, nil
}

// possibleUses returns the uses of unknown meaning that could reach the family.
func (r *renaming) possibleUses(ctx context.Context) (map[lang.Site]bool, error) {
	possible := map[lang.Site]bool{}
	isOpen := func(s *spot) bool {
		return !s.renamed && slices.ContainsFunc(s.uses, func(use resolve.Use) bool { return use.Meaning.IsUnknown() })
	}
	if !slices.ContainsFunc(r.spots, isOpen) {
		return possible, nil
	}
	offsets := map[*lang.Unit][]uint32{}
	for _, s := range r.family {
		if s.Kind() == facts.Import || s.Kind() == facts.Constructor {
			continue
		}
		references, err := r.program.References(ctx, s)
		if err != nil {
			return nil, err
		}
		for _, reference := range references {
			offsets[reference.Unit] = append(offsets[reference.Unit], reference.Expr().At)
		}
	}
	for _, s := range r.spots {
		// To other files, what a component exports is a prop.
		isKey := r.subject.IsMember() || r.subject.Unit.Language.Embeds != nil && s.unit != r.subject.Unit
		for _, use := range s.uses {
			possible[use.Site] = use.Meaning.IsUnknown() && slices.Contains(offsets[s.unit], s.at) && (s.partner == nil || s.isKey == isKey)
		}
	}
	return possible, nil
}

// riskAt says why a declaration of the family may have to keep its name.
func (r *renaming) riskAt(s *spot) (string, error) {
	for _, d := range s.decls {
		if why, _, err := r.fixed(d); why != "" || err != nil {
			return why, err
		}
		for _, use := range s.uses {
			if m := use.Meaning; !m.Sure && !r.meansFamily(m) && d.Kind() != facts.Import {
				return "may have to match a declaration that was not found", nil
			}
		}
	}
	return "", nil
}

// kinshipAt says why a declaration outside the family may have to change with it.
func (r *renaming) kinshipAt(s *spot) (why string, err error) {
	isPlaced := slices.ContainsFunc(s.uses, func(use resolve.Use) bool { return use.Meaning.Sure && len(use.Meaning.Symbols) > 0 })
	err = r.ask(func(resolver lang.Resolver) {
		for _, d := range s.decls {
			for _, member := range r.family {
				ours, other := member.Decl(), d.Decl()
				switch {
				case other.Kind == facts.Import && member.Unit == d.Unit && ours.Scope == other.Scope && ours.Space.Meets(other.Space) && !isPlaced:
					why = "binds the same name to something else"
				case r.naming.Lookalike != nil && !isPlaced && d.IsMember() && member.IsMember() && r.naming.Lookalike(resolver, member, d):
					why = "belongs to a type of the same shape"
				}
			}
		}
	})
	return why, err
}
