package golang

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

var editing = lang.Editing{
	Importing:  importing,
	Relocating: relocating,
	CountsOn:   countsOn,
	Naming: lang.Naming{
		Reserved: `_ break case chan const continue default defer else fallthrough for func go goto if import interface map
			package range return select struct switch type var`,
		Guests: []string{".s", ".templ"},
		Fixed:  fixedName, Lookalike: isConvertible, Clash: clashingName,
		NamedInText: namedInText, Exposed: exposure, Reflective: isPublic,
	},
	Patterns: lang.Patterns{
		Contexts: []string{
			"package p\nfunc _() {\n%\n}\n", "package p\n%\n", "package p\nvar _ %\n", "package p\ntype _ struct {\n%\n}\n",
			"package p\nfunc _() { switch {\n%\n} }\n", "package p\nvar _ = T{%}\n",
		},
		Alike:       [][]string{{"call_expression", "type_conversion_expression"}, {"selector_expression", "qualified_type"}},
		Lists:       []string{"statement_list", "expression_list"},
		Parentheses: true,
	},
}

// implied matches the rest of a constant that repeats the one above, or counts.
var implied = lazy.Regexp(`^[^=]*$|\biota\b`)

var startsConstants = lazy.Regexp(`(?m)^\s*const\b`)

func countsOn(s, next *facts.Symbol, source []byte) bool {
	if s.Kind != facts.Constant || next.Kind != facts.Constant || next.Range.Start < s.Range.End {
		return false
	}
	return !startsConstants().Match(source[s.Range.End:next.NameSpan.Start]) && implied().Match(source[next.NameSpan.End:next.Range.End])
}

func fixedName(r lang.Resolver, s lang.Symbol, source []byte) (string, bool) {
	if encoding := encodedAs(s, source); encoding != "" {
		return "is also its key in " + encoding + ", since no tag gives another", false
	}
	if file := linkerSetting(r, s); file != "" {
		return "may be the variable that " + file + " sets with -X", false
	}
	if s.Kind() != facts.Function || s.Listed() == nil || s.Has(facts.Local) {
		return "", false
	}
	head := string(source[s.Listed().Range.Start:s.Decl().At])
	switch {
	case s.Name() == "init", s.Name() == "main" && s.Unit.Package == "main", s.Name() == "TestMain" && isTestFile(s.Unit.Path):
		return "Go calls it by that name", true
	case strings.Contains(head, "//export "), strings.Contains(head, "//go:linkname "), s.Listed().Body.Empty():
		return "it is linked by name to code that is not Go", true
	}
	return "", false
}

// clashingName finds an import that a name of the package's scope may not share.
func clashingName(r lang.Resolver, s lang.Symbol, name string) lang.Symbol {
	if s.Decl().Scope != facts.FileScope || s.IsMember() {
		return lang.Symbol{}
	}
	for _, u := range r.Mentioning(name) {
		if u.Package == s.Unit.Package && path.Dir(u.Path) == path.Dir(s.Unit.Path) {
			if found := u.Declared(facts.FileScope, name, 0); len(found) > 0 {
				return found[0]
			}
		}
	}
	return lang.Symbol{}
}

// isConvertible reports whether the structs of two fields have the same fields, and
// one may be assigned to the other or is converted to it.
func isConvertible(r lang.Resolver, s, other lang.Symbol) bool {
	a, b := s.Parent(), other.Parent()
	sameName := func(x, y lang.Symbol) bool { return x.Name() == y.Name() }
	if s.Kind() != facts.Field || other.Kind() != facts.Field || !slices.EqualFunc(a.Children(facts.Field), b.Children(facts.Field), sameName) {
		return false
	}
	if a.Name() == "" || b.Name() == "" {
		around := func(t lang.Symbol) int { return t.Unit.Around(t.Decl().At) }
		return !a.Has(facts.Local) || !b.Has(facts.Local) || a.Unit == b.Unit && around(s) == around(other)
	}
	return converts(r, a, b) || converts(r, b, a)
}

func converts(r lang.Resolver, from, to lang.Symbol) bool {
	is := func(t *lang.Type, s lang.Symbol) bool {
		if t.IsBuiltin(pointer) {
			t = t.Arg(0)
		}
		return t.Is(lang.Named) && t.Symbol == s
	}
	for _, u := range r.Mentioning(to.Name()) {
		for id := range u.Exprs {
			call := u.Site(facts.ExprID(id))
			if call.Op() != facts.OpCall || len(call.Args()) != 1 {
				continue
			}
			if callee := r.Eval(call.X()).Type; callee.Is(lang.Static) && is(callee.Arg(0), to) && is(r.Eval(call.Arg(0)).Type, from) {
				return true
			}
		}
	}
	return false
}
