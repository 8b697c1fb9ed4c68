package lua

import (
	"slices"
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
	case s.IsMember() && l.isIndexed(l.ownerOf(s)):
		return "may be looked up by a key that is worked out at run time", false
	case s.IsMember() || isGlobal(s):
		return scripting.Composed(r, s.Name()), false
	}
	return "", false
}

// namedInText finds a global that a string spells out, and what a loaded chunk can reach.
func namedInText(s lang.Symbol, p lang.Passage) bool {
	return isGlobal(s) && scripting.IsQuoted(p, "") || (isGlobal(s) || s.IsMember()) && (scripting.IsCalled(p) || scripting.MayBeEvaluated(p, "load loadstring"))
}

// isIndexed reports whether the file of a table reads it by a key that is not written out.
func (l *rules) isIndexed(table *lang.Type) bool {
	if !table.Is(lang.Named) {
		return false
	}
	u := table.Symbol.Unit
	for id := range u.Exprs {
		if site := u.Site(facts.ExprID(id)); site.Name() == anyKey && slices.ContainsFunc(l.Eval(site.X()).Type.Arms(), table.Equal) {
			return true
		}
	}
	return false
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
