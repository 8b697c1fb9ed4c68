package lua

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

// maxInheritance bounds a chain of metatables.
const maxInheritance = 20

// tableType returns the type of a table. One that a function makes and gives a
// metatable, but no methods, is an instance: it has the type of its class.
func (l *rules) tableType(table lang.Symbol) *lang.Type {
	own := lang.NamedType(table)
	if table.Has(hasMethods) || !table.Has(facts.Local) || len(table.Decl().Bases) != 1 {
		return own
	}
	metatable := l.Eval(table.Unit.Site(table.Decl().Bases[0])).Type
	class := l.indexOf(metatable)
	switch {
	case !class.Is(lang.Named):
		return own
	case class.Equal(metatable):
		return metatable
	}
	return lang.NamedType(class.Symbol)
}

// selfIn returns the type of "self" in a method of table.
func selfIn(table *lang.Type) *lang.Type {
	if !table.Is(lang.Named) {
		return nil
	}
	return &lang.Type{Form: lang.Named, Symbol: table.Symbol, Self: true}
}

// indexOf returns where a metatable has missing fields looked for.
func (l *rules) indexOf(metatable *lang.Type) *lang.Type {
	if !metatable.Is(lang.Named) {
		return nil
	}
	found := l.own(metatable, "__index")
	if len(found) == 0 {
		return nil
	}
	return scripting.OneOf(l.Mean(found...).Type)
}

func (l *rules) ownerOf(member lang.Symbol) *lang.Type {
	return l.Eval(member.Unit.Site(member.Decl().Owner)).Type
}

type ownKey struct {
	table   lang.Symbol
	library string
	name    string
}

// own returns the assignments to a field of a table, those in the table's file first.
func (l *rules) own(table *lang.Type, name string) []lang.Symbol {
	return l.Memo(ownKey{table.Symbol, table.Name, name}, func() lang.Meaning {
		home := table.Symbol.Unit
		units := slices.DeleteFunc(slices.Clone(l.Mentioning(name)), func(u *lang.Unit) bool { return u == home })
		if home != nil {
			units = slices.Insert(units, 0, home)
		}
		var found []lang.Symbol
		for _, u := range units {
			for _, id := range u.Named(name) {
				if s := (lang.Symbol{Unit: u, ID: id}); s.Decl().Owner != 0 && table.Equal(l.ownerOf(s)) {
					found = append(found, s)
				}
			}
		}
		return lang.Meaning{Symbols: found}
	}).Symbols
}

// parentOf returns the table that one inherits from, or nil.
func (l *rules) parentOf(table *lang.Type) *lang.Type {
	if bases := table.Symbol.Decl().Bases; len(bases) == 1 {
		return l.indexOf(l.Eval(table.Symbol.Unit.Site(bases[0])).Type)
	}
	return nil
}

// member finds a field in a table or through its metatables. One that is not found
// may have been copied in, so that only a library's tables rule a use out.
func (l *rules) member(table *lang.Type, name string, depth int) lang.Meaning {
	if !table.Is(lang.Named) && !table.Is(lang.Outside) || depth == 0 {
		return lang.Meaning{}
	}
	all := l.own(table, name)
	if declared := scripting.Keep(all, func(s lang.Symbol) bool { return !s.Has(facts.Implied) }); len(declared) > 0 {
		m := l.Mean(declared...)
		m.Type = scripting.OneOf(l.Mean(all...).Type)
		if m.Type.Is(lang.Overloads) {
			m.Type = nil // a later function replaces an earlier one
		}
		return m
	}
	if table.Is(lang.Outside) {
		return lang.Typed(nil)
	}
	return l.member(l.parentOf(table), name, depth-1)
}

func (l *rules) overridden(s lang.Symbol) (found []lang.Symbol) {
	table := l.ownerOf(s)
	for range maxInheritance {
		if !table.Is(lang.Named) || strings.HasPrefix(s.Name(), "__") {
			break
		}
		if table = l.parentOf(table); table.Is(lang.Named) {
			found = lang.AppendNew(found, scripting.Keep(l.own(table, s.Name()), isWritten)...)
		}
	}
	return found
}
