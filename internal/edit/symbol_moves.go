package edit

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/journal"
	"tenon/internal/target"
)

// SymbolMove is a symbol that is to go to another file.
type SymbolMove struct {
	// Place is the symbol before the call.
	Place *target.Place
	To    string
	// IsNew says that no edit but the move makes the file, which starts empty.
	IsNew bool
}

// moveSymbol makes sure of the file that a symbol goes to. The move itself waits
// for the other edits, so that those inside the symbol go with it.
func (d *Draft) moveSymbol(place *target.Place, written string) error {
	to, err := d.destination(written)
	if err != nil {
		return err
	}
	f, err := d.entry(to)
	switch {
	case err != nil:
		return err
	case to == place.Path:
		return invalid("%s is in %s already", place, to)
	case f.state.Kind != journal.File && f.state.Kind != journal.Absent || strings.HasSuffix(written, "/"):
		return invalid("a symbol moves to a file, which %s is not", written)
	case slices.ContainsFunc(d.symbolMoves, func(other SymbolMove) bool { return other.Place.String() == place.String() }):
		return invalid("%s is moved twice", place)
	}
	d.symbolMoves = append(d.symbolMoves, SymbolMove{Place: place, To: to})
	return nil
}

// makeDestinations creates the files that symbols go to, where no other edit does.
func (d *Draft) makeDestinations() error {
	for i, m := range d.symbolMoves {
		if d.entries[m.To].leftBy != noEdit || d.entries[m.Place.Path].leftBy != noEdit {
			return invalid("%s moves from or to a file that the call moves or deletes; make them in separate calls", m.Place)
		}
		if d.entries[m.To].state.Kind == journal.Absent && d.arrivals[m.To] == nil {
			d.symbolMoves[i].IsNew = true
			if err := d.arrive(m.To, &arrival{state: journal.State{Kind: journal.File, Mode: journal.DefaultMode}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Stage runs plan, which splices against [Draft.After], and makes the result what that
// returns from then on. It is for [Extensions.MoveSymbols].
func (d *Draft) Stage(ctx context.Context, plan func(context.Context) error) error {
	return d.planLate(ctx, plan)
}
