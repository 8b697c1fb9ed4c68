package php

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/text"
)

var editing = lang.Editing{
	Naming: lang.Naming{
		// A variable may be called by a keyword, and the syntax guard refuses the rest.
		Reserved:    "this self static parent",
		FreeMembers: true, QuotesMembers: true,
		Guests: []string{".inc", ".twig", ".tpl", ".latte"}, GuestSpellings: attributeName,
		NamedInText: namedInText, Fixed: fixedName, Clash: clashingName, Paths: fileOfClass,
		Exposed: exposure, Guessed: isAnyArgument,
	},
}

// attributeName returns the one by which a Twig template calls a getter.
func attributeName(s lang.Symbol) []string {
	for _, prefix := range []string{"get", "is", "has"} {
		if rest, ok := strings.CutPrefix(s.Name(), prefix); ok && s.Kind() == facts.Method && rest != "" && !s.Has(facts.Private) {
			return []string{strings.ToLower(rest[:1]) + rest[1:]}
		}
	}
	return nil
}

// namedInText finds a name that is a whole string, or that stands in generated code or a template.
func namedInText(_ lang.Symbol, p lang.Passage) bool {
	isSelected := bytes.HasSuffix(p.Before, []byte("->")) || bytes.HasSuffix(p.Before, []byte("::")) || bytes.HasSuffix(p.Before, []byte(`\`))
	return isSelected || bytes.HasPrefix(p.After, []byte("::")) || scripting.IsQuoted(p, "") || scripting.IsInTemplate(p) || scripting.MayBeEvaluated(p, "eval")
}

// isAnyArgument knows a string that was taken for a function's name merely because it is an argument.
func isAnyArgument(use lang.Site) bool {
	return use.Expr().Space == functions|guessed && use.X().Op() == facts.OpModule && use.X().Name() == ""
}

func exposure(_ lang.Resolver, s lang.Symbol) string {
	switch {
	case s.Kind() == facts.Variant:
		return "is also the case's ->name"
	case s.Kind() == facts.Class:
		return "also shows in ::class, reflection and serialised objects"
	case s.IsMember() && s.Decl().Space&variables != 0 && !s.Has(facts.Static):
		return "is also a key where its object is encoded, cast or iterated"
	}
	return ""
}

// harmlessBases returns the bases that cannot have a member of a name: theirs are
// magic or final, or few and known.
func harmlessBases(name string) string {
	bases := "UnitEnum Stringable stdClass Traversable"
	if !lang.Among(name, "message code file line") {
		bases += " Throwable Exception RuntimeException LogicException InvalidArgumentException UnexpectedValueException Error"
	}
	for base, methods := range map[string]string{
		"Countable": "count", "IteratorAggregate": "getiterator", "JsonSerializable": "jsonserialize",
		"Iterator": "current key next rewind valid", "ArrayAccess": "offsetexists offsetget offsetset offsetunset",
	} {
		if !lang.Among(strings.ToLower(name), methods) {
			bases += " " + base
		}
	}
	return bases
}

func fixedName(r lang.Resolver, s lang.Symbol, source []byte) (string, bool) {
	if s.Kind().IsCallable() && strings.HasPrefix(s.Name(), "__") {
		return "PHP calls it by that name", true
	}
	if other := otherSpelling(r, s); other != "" {
		return "may also be spelled " + other, false
	}
	switch {
	case s.Has(topLevel):
		return "may be shared with files that include this one, or that it includes", false
	case s.Has(ofClosure) && isPassedByName(r, s.Name()):
		return "may be filled by a named argument", false
	case s.Kind() == facts.Variable || s.Kind() == facts.Parameter:
		if exposesVariables(s, source) {
			return "may be looked up by name, or read by an included file", false
		}
		return "", false
	case s.IsMember() && !s.Has(facts.Private|facts.Test):
		if base := lang.OutsideAncestor(r, s, harmlessBases(s.Name())); base != "" {
			return "may override, or be looked up by, " + base, false
		}
	}
	return scripting.Composed(r, s.Name()), false
}

// otherSpelling returns the name of s in another case, and a file that may use it so.
func otherSpelling(r lang.Resolver, s lang.Symbol) string {
	space := s.Decl().Space
	if space&(classes|functions) == 0 {
		return ""
	}
	for _, u := range r.Mentioning(strings.ToLower(s.Name())) {
		for id := range u.Exprs {
			use := u.Site(facts.ExprID(id))
			if !use.Expr().IsUse() || use.Name() == s.Name() || !isCalled(s, use.Name(), use.Expr().Space) {
				continue
			}
			if m := r.Eval(use); slices.Contains(m.Symbols, s) || m.IsUnknown() && plausible(use, s) {
				return use.Name() + " in " + u.Path
			}
		}
	}
	return ""
}

// isPassedByName reports whether an argument of a name goes to what is no named function or class.
func isPassedByName(r lang.Resolver, name string) bool {
	for _, u := range r.Mentioning(name) {
		for id := range u.Exprs {
			argument := u.Site(facts.ExprID(id))
			if argument.Op() == facts.OpKeyword && argument.Name() == name && argument.User().X().Expr().Space&(functions|classes) == 0 {
				return true
			}
		}
	}
	return false
}

// exposesVariables reports whether the function around s lets other code name its variables.
func exposesVariables(s lang.Symbol, source []byte) bool {
	around := s.Unit.Around(s.Decl().At)
	if around == facts.NoSymbol {
		return false
	}
	body := s.Unit.Symbols[around].Body
	code := source[body.Start:body.End]
	signs := []string{"$$", "${", "extract(", "get_defined_vars(", "eval(", "compact([", "compact($"}
	return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(code, []byte(sign)) }) ||
		slices.ContainsFunc(strings.Fields("include include_once require require_once"), func(word string) bool { return text.HasWord(code, word) })
}

// clashingName finds a namesake in another file of the namespace, or in another case.
func clashingName(r lang.Resolver, s lang.Symbol, name string) lang.Symbol {
	var rivals []lang.Symbol
	for _, id := range s.Unit.Children(s.Decl().Parent) {
		if other := (lang.Symbol{Unit: s.Unit, ID: id}); other.Decl().Scope == s.Decl().Scope && other.Name() != s.Name() && isCalled(other, name, s.Decl().Space) {
			rivals = append(rivals, other)
		}
	}
	if s.Listed() != nil && !s.Parent().Exists() {
		namespace, _ := namespaceOf(s.Unit, s.Decl().Scope)
		rivals = append(rivals, declarationsOf(r, qualifiedName{namespace, name, s.Decl().Space})...)
	}
	if i := slices.IndexFunc(rivals, func(other lang.Symbol) bool { return other != s }); i >= 0 {
		return rivals[i]
	}
	return lang.Symbol{}
}

// fileOfClass moves a file that an autoloader finds by its name, and nothing includes.
func fileOfClass(r lang.Resolver, s lang.Symbol, name string) []lang.PathChange {
	file, base := s.Unit.Path, s.Name()+".php"
	if !s.Kind().IsType() || path.Base(file) != base || slices.ContainsFunc(r.Mentioning(base), func(u *lang.Unit) bool { return slices.Contains(u.Names, base) }) {
		return nil
	}
	return []lang.PathChange{{From: file, To: path.Join(path.Dir(file), name+".php")}}
}
