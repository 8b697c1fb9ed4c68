package resolve

import (
	"cmp"
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Certainty says how firmly a use is tied to a declaration. Lower is firmer.
type Certainty uint8

// The certainties. Their String is part of the tools' replies.
const (
	// Certain: scopes, imports and types bind the use to this very declaration.
	Certain Certainty = iota + 1
	// Dispatch: it binds to a method that this one implements or overrides.
	Dispatch
	// Possible: the name fits, and what it binds to is not known.
	Possible
)

func (c Certainty) String() string { return [...]string{"", "certain", "dispatch", "possible"}[c] }

// Reference is a use of one declaration. The use may spell it otherwise: as an
// alias, or for a constructor, as the name of its type.
type Reference struct {
	Use
	Certainty Certainty
}

func (e *engine) references(ctx context.Context, target lang.Symbol) []Reference {
	// A receiver from outside the workspace rules a use out, even an interface.
	same, bases := e.Same(target), slices.DeleteFunc(slices.Clone(e.overridden(target)), func(s lang.Symbol) bool { return s.Unit.Prelude })
	places := e.spellings(same, appendMarks(appendMarks(nil, same), bases))
	if target.Kind() == facts.Constructor {
		places = append(places, e.constructorSpellings(target)...)
	}
	if e.family.FoldsCase {
		places = append(places, e.otherCases(places)...)
	}
	var found []Reference
	var uses []Use
	for _, place := range places {
		if ctx.Err() != nil {
			return nil
		}
		uses = e.appendBound(uses[:0], place.unit, place.unit.UsesOf(place.name))
		if len(places) >= commonName && e.failed == nil {
			sieveOf(e.snapshot).learn(e.snapshot.File(place.unit.Path), place.unit, place.name, uses)
		}
		for _, use := range uses {
			if certainty := e.certainty(use, target, same, bases); certainty != 0 {
				found = append(found, Reference{use, certainty})
			}
		}
	}
	slices.SortFunc(found, func(x, y Reference) int {
		return cmp.Or(cmp.Compare(x.Unit.Path, y.Unit.Path), cmp.Compare(x.Expr().At, y.Expr().At), cmp.Compare(x.Certainty, y.Certainty), cmp.Compare(x.ID, y.ID))
	})
	return slices.CompactFunc(found, func(x, y Reference) bool { return x.Unit == y.Unit && x.Expr().At == y.Expr().At })
}

// certainty says how firmly use is one of target, or 0 if it is none.
func (e *engine) certainty(use Use, target lang.Symbol, same, bases []lang.Symbol) Certainty {
	m := use.Meaning
	if lang.Overlap(use.Constructors.Symbols, same) {
		m = use.Constructors
	}
	direct, inherited := lang.Overlap(m.Symbols, same), lang.Overlap(m.Symbols, bases) && !use.IsStaticallyBound()
	switch {
	case !direct && use.Unit == target.Unit && use.Expr().At == target.Decl().At:
		return 0 // a name that declares target, and is a use of what that implements
	case direct && m.Sure:
		return Certain
	case inherited && m.Sure:
		return Dispatch
	case direct, inherited, m.IsUnknown() && use.isSpelled(target.Name()) && e.plausible(use.Site, target):
		return Possible
	}
	return 0
}

// isSpelled reports whether the use is name, or an alias that an import gives it.
func (u Use) isSpelled(name string) bool {
	via := u.Meaning.Via
	return u.Name() == name || via.Name() == u.Name() && via.Unit.Site(via.Decl().Value).Name() == name
}

// IsStaticallyBound reports whether the use never reaches an override: it goes
// through "super" or the like, or is a key of a literal that makes its receiver.
func (u Use) IsStaticallyBound() bool {
	receiver := u.X()
	isKey := receiver.Op() == facts.OpInstance && receiver.X().Op() == facts.OpExpected
	return u.Op() == facts.OpMember && (isKey || receiver.Op() == facts.OpOperator && receiver.Name() == lang.Super)
}
