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
	case s.IsMember() && l.isGivenAway(s):
		return "may be read by a function that its table is given to", false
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

// marks returns the uses of an operator, in any file, whose operand may be a table.
func (l *rules) marks(operator string, table *lang.Type) (sites []lang.Site) {
	if !table.Is(lang.Named) {
		return nil
	}
	for _, u := range scripting.Noting(l, operator) {
		for id := range u.Exprs {
			site := u.Site(facts.ExprID(id))
			if site.Op() == facts.OpOperator && site.Name() == operator && slices.ContainsFunc(l.Eval(site.X()).Type.Arms(), table.Equal) {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

// isGivenAway reports whether the table of a member goes to a function whose code is not known.
// Functions that pairs lists are taken to be copied, and their uses are then possible ones.
func (l *rules) isGivenAway(member lang.Symbol) bool {
	return slices.ContainsFunc(l.marks(given, l.ownerOf(member)), func(site lang.Site) bool {
		callee := site.Arg(0)
		isCopied := member.Kind().IsCallable() && lang.Among(callee.Name(), "pairs next")
		return !isCopied && !l.Eval(callee).Type.Is(lang.Func)
	})
}

// mayInherit reports whether the table of one member may inherit from the other's,
// or copy from it, without that being known.
func mayInherit(r lang.Resolver, s, other lang.Symbol) bool {
	l := &rules{Resolver: r}
	isOpen := func(member lang.Symbol) bool {
		table := l.ownerOf(member)
		return !table.Is(lang.Named) || table.Symbol.Has(opaque) || len(table.Symbol.Decl().Bases) > 0 && !l.parentOf(table).Is(lang.Named) ||
			member.Kind().IsCallable() && len(l.marks(filled, table)) > 0
	}
	return other.Kind() != facts.Import && (isOpen(s) || isOpen(other) || l.mayBecome(s, other) || l.mayBecome(other, s))
}

// mayBecome reports whether the table of a field goes to a function of the other's
// table, or of one that may inherit from it, as in Account:new{balance = 0}.
func (l *rules) mayBecome(field, other lang.Symbol) bool {
	class := l.ownerOf(other)
	return slices.ContainsFunc(l.marks(given, l.ownerOf(field)), func(site lang.Site) bool {
		maker := l.Eval(site.Arg(0).X()).Type
		for range maxInheritance {
			if !maker.Is(lang.Named) {
				return false
			}
			if maker.Equal(class) || maker.Symbol.Has(opaque) && class.Is(lang.Named) && class.Symbol.Has(hasMethods) {
				return true
			}
			maker = l.parentOf(maker)
		}
		return false
	})
}
