package scala

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// unlessHidden puts in doubt the meaning of a bare name that a wildcard or the package supplies,
// where a library may have the name in a scope further in. To hide what the file itself
// defines, or imports by name, is an ambiguity that the compiler reports.
func (r *rules) unlessHidden(site lang.Site, m lang.Meaning) lang.Meaning {
	u, supplied := site.Unit, m.Via.Decl().Scope
	if !m.Sure || len(m.Symbols) == 0 || m.Symbols[0].Unit.Prelude || m.Via.Name() != facts.Wildcard || u.Scopes[supplied].Kind == facts.Members {
		return m
	}
	for id := site.Expr().Scope; id != 0 && id != supplied; id = u.Scopes[id].Parent {
		if r.mayBeInherited(site, id) || r.mayBeImported(site, id) {
			return m.Doubted()
		}
	}
	return m
}

// mayBeInherited reports whether scope is the body of a class to which a library may give the name at site.
// A capitalised one is taken for no member's: most of the names in a test would else be in doubt.
func (r *rules) mayBeInherited(site lang.Site, scope facts.ScopeID) bool {
	body := site.Unit.Scopes[scope]
	return body.Kind == facts.Members && !isCapitalised(site.Name()) &&
		slices.ContainsFunc(nominal.Lineage(r, lang.NamedType(lang.Symbol{Unit: site.Unit, ID: body.Owner})), func(t *lang.Type) bool {
			return t == nil || r.IsOpaque(t) && !lang.Among(nominal.Unqualified(t.Name), "Serializable Product")
		})
}

// mayBeImported reports whether scope takes, before site, all of something in a library that may have its name.
func (r *rules) mayBeImported(site lang.Site, scope facts.ScopeID) bool {
	u := site.Unit
	return slices.ContainsFunc(u.Within(u.Named(facts.Wildcard), scope), func(id facts.DeclID) bool {
		d := &u.Decls[id]
		if d.Visible == 0 || d.Visible > site.Expr().At {
			return false
		}
		source := r.Eval(u.Site(d.Value)).Type
		if source.IsBuiltin(except) {
			source = source.Arg(0)
		}
		if !source.Is(lang.Outside) {
			return false
		}
		names, isKnown := standardNamesIn(strings.TrimPrefix(source.Name, "scala."))
		return !isKnown || lang.Among(site.Name(), names)
	})
}

// standardNamesIn returns what a program can name in those of Scala's packages that are most often imported whole.
func standardNamesIn(pkg string) (string, bool) {
	switch pkg {
	case "concurrent.duration":
		return `Deadline Duration DurationConversions FiniteDuration TimeUnit DAYS HOURS MINUTES SECONDS MILLISECONDS MICROSECONDS NANOSECONDS
			DurationInt DurationLong DurationDouble IntMult LongMult DoubleMult fromNow span`, true
	case "jdk.CollectionConverters", "collection.JavaConverters": // conversions, which nobody names
		return "", true
	}
	return "", false
}
