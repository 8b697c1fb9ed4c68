package resolve

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// spelling is a name under which a file may mention something.
type spelling struct {
	unit *lang.Unit
	name string
}

// speller gathers the spellings of declarations that are the same thing.
type speller struct {
	*engine
	same []lang.Symbol
	// wanted, if set, leaves out the files where a name is known to mean none of these.
	wanted []mark

	places     []spelling
	seen       map[spelling]bool
	everywhere map[string]bool
}

// spellings returns where declarations that are the same thing may be mentioned:
// under their name, and under each that imports and re-exports give them.
func (e *engine) spellings(same []lang.Symbol, wanted []mark) []spelling {
	sp := &speller{engine: e, same: same, wanted: wanted, seen: map[spelling]bool{}, everywhere: map[string]bool{}}
	for _, s := range same {
		sp.add(s.Unit, s.Name(), s.IsMember() || !s.Has(facts.Local) || s.Listed() != nil || s.Kind() == facts.Parameter && e.hasKeywords(s))
	}
	for _, name := range same[0].Unit.Language.Editing.Naming.OtherSpellings(same[0]) {
		sp.add(same[0].Unit, name, true)
	}
	for i := 0; i < len(sp.places); i++ {
		sp.addAliases(sp.places[i].unit, sp.places[i].name)
	}
	return sp.places
}

// add takes a name in one file or, if it escapes that, in all that mention it.
func (sp *speller) add(u *lang.Unit, name string, escapes bool) {
	units := []*lang.Unit{u}
	if escapes && !sp.everywhere[name] {
		sp.everywhere[name] = true
		units = append(sp.audience(name), u)
	}
	for _, u := range units {
		if place := (spelling{u, name}); !sp.seen[place] && !u.Prelude {
			sp.seen[place] = true
			sp.places = append(sp.places, place)
		}
	}
}

func (sp *speller) addAliases(u *lang.Unit, name string) {
	for _, id := range u.ImportDecls() {
		d := &u.Decls[id]
		if !importsByName(u, d, name) || d.Name == name && (sp.everywhere[name] || !d.Flags.Has(facts.Exported)) {
			continue
		}
		// An alias for a namesake that was not found may stand for it too.
		value := u.Site(d.Value)
		if m := sp.Eval(value); lang.Overlap(m.Symbols, sp.same) || m.IsUnknown() && name == sp.same[0].Name() && value.Expr().IsUse() {
			sp.add(u, d.Name, d.Flags.Has(facts.Exported) || u.Language.Family.SharesImports)
		}
	}
}

// importsByName reports whether an import binds a name of its own to something called name.
func importsByName(u *lang.Unit, d *facts.Decl, name string) bool {
	value := u.Site(d.Value)
	return d.Name != "" && d.Name != facts.Wildcard && (value.Name() == name || value.Symbol().Name() == name)
}

// audience returns the units that mention name and are able to name what is sought.
func (sp *speller) audience(name string) []*lang.Unit {
	files := sp.filesMentioning(name)
	if sp.rules.Home != nil {
		if dir, only := sp.rules.Home(sp.same[0]); only {
			files = directlyIn(dir, files)
		}
	}
	if sp.wanted != nil {
		files = sieveOf(sp.snapshot).sift(files, name, sp.wanted)
	}
	return sp.unitsOf(files)
}

// hasKeywords reports whether other files could pass an argument by this name.
func (e *engine) hasKeywords(param lang.Symbol) bool {
	function := param.Parent()
	return param.Unit.Language.Family.Keywords && (function.Listed() != nil || !function.Has(facts.Local))
}

// constructorSpellings returns where a constructor may be run without its name.
func (e *engine) constructorSpellings(constructor lang.Symbol) (places []spelling) {
	owner := e.OwnerOf(constructor)
	if !owner.Is(lang.Named) {
		return nil
	}
	for _, class := range append(e.descendants(owner.Symbol), owner.Symbol) {
		places = append(places, e.spellings(e.Same(class), nil)...)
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
