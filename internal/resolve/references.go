package resolve

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// spelling is a name under which a file may mention something.
type spelling struct {
	unit *lang.Unit
	name string
}

// spellings returns where declarations that are the same thing may be mentioned:
// under their name, and under each that imports and re-exports give them.
func (e *engine) spellings(same []lang.Symbol) []spelling {
	var places []spelling
	seen, everywhere := map[spelling]bool{}, map[string]bool{}
	add := func(u *lang.Unit, name string, escapes bool) {
		units := []*lang.Unit{u}
		if escapes && !everywhere[name] {
			everywhere[name] = true
			units = append(e.audience(same[0], name), u)
		}
		for _, u := range units {
			if place := (spelling{u, name}); !seen[place] && !u.Prelude {
				seen[place] = true
				places = append(places, place)
			}
		}
	}
	for _, s := range same {
		add(s.Unit, s.Name(), s.IsMember() || !s.Has(facts.Local) || s.Listed() != nil || s.Kind() == facts.Parameter && e.hasKeywords(s))
	}
	for _, name := range same[0].Unit.Language.Editing.Naming.OtherSpellings(same[0]) {
		add(same[0].Unit, name, true)
	}
	for i := 0; i < len(places); i++ {
		u, name := places[i].unit, places[i].name
		for id := range u.Decls {
			d := &u.Decls[id]
			if d.Kind != facts.Import || d.Name == name && (everywhere[name] || !d.Flags.Has(facts.Exported)) || d.Name == "" || d.Name == facts.Wildcard {
				continue
			}
			value := u.Site(d.Value)
			if value.Name() != name && value.Symbol().Name() != name {
				continue
			}
			// An alias for a namesake that was not found may stand for it too.
			if m := e.Eval(value); lang.Overlap(m.Symbols, same) || m.IsUnknown() && name == same[0].Name() && value.Expr().IsUse() {
				add(u, d.Name, d.Flags.Has(facts.Exported) || u.Language.Family.SharesImports)
			}
		}
	}
	return places
}

// otherCases returns where the names of places are written in another case.
func (e *engine) otherCases(places []spelling) (others []spelling) {
	seen := map[string]bool{}
	for _, place := range places {
		if seen[place.name] {
			continue
		}
		seen[place.name] = true
		for _, u := range e.Mentioning(strings.ToLower(place.name)) {
			for _, name := range u.Names {
				if name != place.name && strings.EqualFold(name, place.name) {
					others = append(others, spelling{u, name})
				}
			}
		}
	}
	return others
}

// audience returns the units that mention name and are able to name s.
func (e *engine) audience(s lang.Symbol, name string) []*lang.Unit {
	if e.rules.Home != nil {
		if dir, only := e.rules.Home(s); only {
			return e.unitsOf(directlyIn(dir, e.filesMentioning(name)))
		}
	}
	return e.Mentioning(name)
}

// hasKeywords reports whether other files could pass an argument by this name.
func (e *engine) hasKeywords(param lang.Symbol) bool {
	return param.Unit.Language.Family.Keywords && param.Parent().Listed() != nil
}

// constructorSpellings returns where a constructor may be run without its name.
func (e *engine) constructorSpellings(constructor lang.Symbol) (places []spelling) {
	owner := e.OwnerOf(constructor)
	if !owner.Is(lang.Named) {
		return nil
	}
	for _, class := range append(e.descendants(owner.Symbol), owner.Symbol) {
		places = append(places, e.spellings(e.Same(class))...)
	}
	// An extension of a library's type is all that spells that type's name.
	if name := ownerExpr(constructor).Name(); name != "" && owner.Symbol.Kind() == facts.Impl {
		places = append(places, e.mentions(name)...)
	}
	for _, place := range slices.Clone(places) {
		for _, name := range place.unit.Language.Family.SelfNames {
			places = append(places, spelling{place.unit, name})
		}
		for _, alias := range aliasesOf(place) {
			places = append(places, e.mentions(alias)...)
		}
	}
	return places
}

func (e *engine) mentions(name string) []spelling {
	return each(e.Mentioning(name), func(u *lang.Unit) spelling { return spelling{u, name} })
}

// aliasesOf returns the names that a file's type aliases give to what it spells so.
func aliasesOf(place spelling) (names []string) {
	for i := range place.unit.Decls {
		if d := &place.unit.Decls[i]; d.Kind == facts.Alias && d.Type != 0 {
			aliased := place.unit.Site(d.Type)
			if aliased.Name() == place.name || aliased.Op() == facts.OpApply && aliased.X().Name() == place.name {
				names = append(names, d.Name)
			}
		}
	}
	return names
}

func (e *engine) references(ctx context.Context, target lang.Symbol) []Reference {
	// A receiver from outside the workspace rules a use out, even an interface.
	same, bases := e.Same(target), slices.DeleteFunc(slices.Clone(e.overridden(target)), func(s lang.Symbol) bool { return s.Unit.Prelude })
	places := e.spellings(same)
	if target.Kind() == facts.Constructor {
		places = append(places, e.constructorSpellings(target)...)
	}
	if e.family.FoldsCase {
		places = append(places, e.otherCases(places)...)
	}
	var found []Reference
	for _, place := range places {
		if ctx.Err() != nil {
			return nil
		}
		name := uint32(max(0, slices.Index(place.unit.Names, place.name)))
		for id := range place.unit.Exprs {
			if x := &place.unit.Exprs[id]; x.Name == name && x.IsUse() {
				use := e.bind(place.unit.Site(facts.ExprID(id)))
				if certainty := e.certainty(use, target, same, bases); certainty != 0 {
					found = append(found, Reference{use, certainty})
				}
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
