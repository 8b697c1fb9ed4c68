package refactor

import (
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/lang"
	"tenon/internal/text"
)

// respelled returns where the family is, or may be, used under another spelling than
// its name, such as a property for its getter. These places cannot be picked.
func (r *renaming) respelled(ctx context.Context) (doubts []doubt, err error) {
	for _, s := range r.family {
		own, err := r.respelledUses(ctx, s)
		if err != nil {
			return nil, err
		}
		guests, err := r.inGuests(s)
		if err != nil {
			return nil, err
		}
		doubts = slices.Concat(doubts, own, guests)
	}
	slices.SortStableFunc(doubts, compareDoubts)
	return slices.Compact(doubts), nil
}

func (r *renaming) respelledUses(ctx context.Context, s lang.Symbol) (doubts []doubt, err error) {
	names := r.naming.OtherSpellings(s)
	if len(names) == 0 || s.Kind() == facts.Constructor { // its class is of the family too
		return nil, nil
	}
	references, err := r.program.References(ctx, s)
	for _, use := range references {
		if slices.Contains(names, use.Name()) {
			doubts = append(doubts, doubt{path: use.Unit.Path, at: int(use.Expr().At), why: "names it as " + use.Name() + ", which only patch can change"})
		}
	}
	return doubts, err
}

func (r *renaming) inGuests(s lang.Symbol) (doubts []doubt, err error) {
	for _, name := range r.naming.ForGuests(s)[1:] {
		for _, f := range graph.Guests(r.snapshot, s) {
			doc, err := r.snapshot.Document(f)
			if err != nil {
				return nil, err
			}
			for at := range text.Occurrences(doc.Text, name) {
				doubts = append(doubts, doubt{path: f.Path, at: at, why: "may name it as " + name + ", which only patch can change"})
			}
		}
	}
	return doubts, nil
}
