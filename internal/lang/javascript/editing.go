package javascript

import (
	"bytes"
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var editing = lang.Editing{
	Importing:  importing,
	Relocating: &lang.Relocating{RunsInOrder: true, Gap: 1, Hinders: hindersMove, Reexport: reexport},
	Follow:     followMoves,
	CountsOn:   countsOn,
	Naming: lang.Naming{
		Identifier: lazy.Regexp(`^#?[\pL_$][\pL\p{Nd}_$]*$`),
		Reserved: `await break case catch class const continue debugger default delete do else enum export extends false finally
			for function if implements import in instanceof interface let new null package private protected public return static super
			switch this throw true try typeof var void while with yield`,
		FreeMembers: true, QuotesMembers: true,
		Guests: []string{".vue", ".astro", ".mdx"}, GuestSpellings: inKebabCase,
		Shorthand: spelledOutKey, Fixed: fixedName, Lookalike: hasSameShape, Clash: clashingExport, Barred: barredName,
		NamedInText: namedInText, LocalsInText: true, Exposed: exposure, Reflective: lang.NotPrivate,
	},
	Patterns: lang.Patterns{
		Contexts: []string{"(%);", "%\n", "try {} %", "class C {\n%\n}", "({%});", "let x: %;"},
		Alike: [][]string{
			{"function_expression", "function_declaration"}, {"generator_function", "generator_function_declaration"},
			{"class", "class_declaration"}, {"member_expression", "nested_type_identifier"},
		},
		Parentheses: true, Ungrouped: needsParentheses,
	},
}

func countsOn(s, next *facts.Symbol, source []byte) bool {
	return s.Kind == facts.Variant && next.Kind == facts.Variant && !bytes.Contains(source[next.NameSpan.End:next.Range.End], []byte("="))
}

func needsParentheses(n syntax.Node) bool {
	parent := n.Parent()
	own, outer := n.Child("operator").Kind(), parent.Child("operator").Kind()
	switch {
	case own == "??" && (outer == "&&" || outer == "||"), outer == "??" && (own == "&&" || own == "||"):
		return true
	case outer == "**" && n.Field() == "left":
		return n.Kind() == "unary_expression" || n.Kind() == "await_expression"
	case n.Kind() == "statement_block":
		first := n.Part(0) // of an object that is taken for a block
		return !first.Exists() || first.Kind() == "labeled_statement" || lang.Among(first.Part(0).Kind(), "identifier sequence_expression") && !first.Has(";")
	case n.Kind() == "as_expression", n.Kind() == "satisfies_expression":
		return lang.Among(n.Next().Kind(), ". [ ! optional_chain arguments")
	case !bytes.HasPrefix(n.Bytes(), []byte("{")):
		return false
	}
	for around := n; around.Exists() && around.Start() == n.Start(); around = around.Parent() {
		if around.Kind() == "expression_statement" || around.Field() == "body" && around.Parent().Kind() == "arrow_function" {
			return true
		}
	}
	return false
}

func spelledOutKey(source []byte, at int, key string) (text.Splice, bool) {
	isSelected := bytes.HasSuffix(bytes.TrimRight(source[:at], " \t"), []byte("."))
	return text.Splice{Start: at, End: at, Text: key + ": "}, !isSelected
}

var overrideModifier = lazy.Regexp(`\boverride\s+(?:\w+\s+)*$`)

func fixedName(r lang.Resolver, s lang.Symbol, source []byte) (string, bool) {
	switch {
	case s.Kind() == facts.Constructor, s.IsMember() && lang.Among(s.Name(), "toString valueOf toJSON toLocaleString then"):
		return "JavaScript calls it by that name", true
	case s.Has(global) && isAmbient(s), s.Parent().Has(global) && isAmbient(s.Parent()):
		return "may describe code outside the workspace", false
	case !s.IsMember() || s.Has(facts.Private) || s.Listed() == nil:
		return lookedUp(r, s), false
	case len(r.Namesakes(s)) == 0 && !s.Has(facts.Static) && overrideModifier().Match(source[min(s.Listed().Range.Start, s.Decl().At):s.Decl().At]):
		return "it overrides a member from outside the workspace", true
	}
	if base := lang.OutsideAncestor(r, s, "Object Error"); base != "" {
		return "may override a member of " + base, false
	}
	return lookedUp(r, s), false
}

func barredName(s lang.Symbol, name string, u *lang.Unit, at uint32) string {
	class := s.Parent()
	switch {
	case !s.IsMember() && (name == "arguments" || name == "eval"):
		return "would be one that strict code cannot bind"
	case class.Kind() == facts.Class && name == "constructor":
		return "would be that of its class's constructor"
	case name[0] != '#' || s.Name()[0] == '#':
		return ""
	case class.Kind() != facts.Class || class.Listed() != nil && (u != class.Unit || !class.Listed().Range.Holds(at)):
		return "would be private to a class, but stands outside it"
	}
	return ""
}

// hasSameShape reports whether one member's owner fits the type that declares the other.
func hasSameShape(r lang.Resolver, s, other lang.Symbol) bool {
	fits := func(given, wanted lang.Symbol) bool {
		isShape := wanted.Kind() == facts.Interface || wanted.Kind() == facts.Struct && !wanted.Has(objectLiteral)
		if !isShape || !given.Kind().IsType() {
			return false
		}
		for _, ancestor := range r.Ancestors(lang.NamedType(wanted)) {
			if ancestor.Is(lang.Named) && !lang.Covers(r, given, ancestor.Symbol) {
				return false
			}
		}
		return true
	}
	a, b := s.Parent(), other.Parent()
	return !s.Has(facts.Static|facts.Private) && !other.Has(facts.Static|facts.Private) && (fits(a, b) || fits(b, a))
}

// clashingExport finds what the file already exports under a name.
func clashingExport(_ lang.Resolver, s lang.Symbol, name string) lang.Symbol {
	if !s.Has(ownName) || s.Decl().Scope > exportScope {
		return lang.Symbol{}
	}
	exports := append(s.Unit.Declared(exportScope, name, 0), s.Unit.Declared(facts.FileScope, name, s.Decl().Space)...)
	if i := slices.IndexFunc(exports, func(other lang.Symbol) bool { return other.Has(ownName) }); i >= 0 {
		return exports[i]
	}
	return lang.Symbol{}
}

var (
	exportsDefault = lazy.Regexp(`(?m)^export\s+default\b`)
	ofItsFolder    = lazy.Regexp(`\b(import\.meta|__dirname|__filename|(import|require)\(\s*['"` + "`" + `]\.)`)
)

// hindersMove keeps in its file the code whose meaning is tied to that.
func hindersMove(code []byte, from, to *lang.Unit) string {
	switch {
	case exportsDefault().Match(code):
		return "it is its file's default export"
	case ofItsFolder().Match(code) && path.Dir(from.Path) != path.Dir(to.Path):
		return "it names a path from its file's folder"
	case isTyped(from) && !isTyped(to):
		return "its types cannot stand in JavaScript"
	}
	return ""
}
