package lua

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

func fixedName(r lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	l := &rules{Resolver: r}
	switch {
	case s.IsMember() && strings.HasPrefix(s.Name(), "__"), s.Name() == "_ENV":
		return "Lua looks it up by that name", true
	case isGlobal(s) && lang.Among(s.Name(), standardGlobals):
		return "it replaces a global of Lua's own", true
	case isGlobal(s) && len(scripting.Keep(r.Declaring(s.Name()), isGlobal)) > 1:
		return "is also assigned by another file", false
	case s.Has(handedOn):
		return "may be read by the function that its table is given to", false
	case s.IsMember() && l.ownerOf(s).Is(lang.Outside):
		return "may be looked up by " + l.ownerOf(s).Name, false
	}
	return "", false
}

// mayInherit reports whether the table of one member may inherit from the other's,
// or copy from it, without that being known.
func mayInherit(r lang.Resolver, s, other lang.Symbol) bool {
	l := &rules{Resolver: r}
	isOpen := func(member lang.Symbol) bool {
		table := l.ownerOf(member)
		return !table.Is(lang.Named) || table.Symbol.Has(opaque) || len(table.Symbol.Decl().Bases) > 0 && !l.parentOf(table).Is(lang.Named)
	}
	return other.Kind() != facts.Import && (isOpen(s) || isOpen(other))
}
