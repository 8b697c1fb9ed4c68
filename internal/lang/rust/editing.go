package rust

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var editing = lang.Editing{
	Importing: importing,
	Naming: lang.Naming{
		Identifier: lazy.Regexp(`^(r#)?[\pL_][\pL\p{Nd}_]*$`),
		Reserved: `_ Self abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if
			impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof
			unsafe unsized use virtual where while yield`,
		Shorthand: spelledOutField, Fixed: fixedName, Paths: pathsOfModule,
	},
	Patterns: lang.Patterns{
		Contexts: []string{
			"const C: T = %;", "fn f() {\n%\n}", "fn f() {\n%;\n}", "type T = %;", "fn f() { match x {\n%\n} }", "struct S {\n%\n}", "%\nstruct S;",
		},
		Alike:       [][]string{{"scoped_identifier", "scoped_type_identifier"}},
		Parentheses: true, Ungrouped: needsParentheses,
		Tokens: "token_tree", Unfold: macrosAsCalls,
	},
}

func needsParentheses(n syntax.Node) bool {
	compares := func(n syntax.Node) bool { return lang.Among(n.Child("operator").Kind(), "== != < > <= >=") }
	if n.Kind() == "type_cast_expression" {
		return lang.Among(n.Next().Kind(), ". [ ? < << arguments")
	}
	return compares(n) && compares(n.Parent())
}

var bindingMode = lazy.Regexp(`\b(?:(?:ref|mut|box)\s+)+$`)

func spelledOutField(source []byte, at int, key string) (text.Splice, bool) {
	const reach = 40
	before := source[max(0, at-reach):at]
	start := at - len(bindingMode().Find(before))
	return text.Splice{Start: start, End: start, Text: key + ": "}, !bytes.HasSuffix(before, []byte("."))
}

var linkedByName = lazy.Regexp(`\b(?:no_mangle|proc_macro\w*)\b`)

func fixedName(r lang.Resolver, s lang.Symbol, source []byte) (string, bool) {
	if why := derivedKey(s, source); why != "" || s.Listed() == nil {
		return why, false
	}
	parent := s.Parent()
	switch {
	case s.Kind() == facts.Function && s.Name() == "main" && !parent.Exists():
		return "Rust calls it by that name", true
	case s.Kind() == facts.Function && (s.Listed().Body.Empty() || linkedByName().Match(source[s.Listed().Range.Start:s.Decl().At])):
		return "it is linked by that name", true
	case s.Has(templated):
		return "is declared by a macro, whose uses are not all known", false
	case parent.Kind() == facts.Impl && len(parent.Decl().Bases) > 0:
		for _, trait := range rulesOver(r).traitOf(parent).Arms() {
			if isTrait(trait) && !trait.Symbol.Unit.Prelude {
				return "", false
			}
		}
		return "it implements a trait from outside the workspace", true
	}
	return "", false
}

func rulesOver(r lang.Resolver) *rules {
	return &rules{Resolver: r, manifests: map[string]*manifest{}, declarers: map[*lang.Unit]lang.Symbol{}}
}

// pathsOfModule returns the file and the folder that a module's name leads to.
func pathsOfModule(resolver lang.Resolver, s lang.Symbol, name string) (changes []lang.PathChange) {
	if s.Kind() != facts.Module || len(statedPaths(s)) > 0 {
		return nil
	}
	r, old, name := rulesOver(resolver), strings.TrimPrefix(s.Name(), "r#"), strings.TrimPrefix(name, "r#")
	addFolder := func(folder string) {
		if path.Base(folder) == old && slices.ContainsFunc(r.Paths(), func(file string) bool { return strings.HasPrefix(file, folder+"/") }) {
			changes = append(changes, lang.PathChange{From: folder, To: path.Join(path.Dir(folder), name)})
		}
	}
	if s.Decl().Inner != 0 {
		for _, child := range s.Children(facts.Module) {
			for _, change := range pathsOfModule(resolver, child, name) {
				addFolder(path.Dir(change.From))
			}
		}
		return changes
	}
	for _, file := range r.filesOf(s) {
		if path.Base(file) == "mod.rs" {
			addFolder(path.Dir(file))
			continue
		}
		changes = append(changes, lang.PathChange{From: file, To: path.Join(path.Dir(file), name+".rs")})
		addFolder(strings.TrimSuffix(file, ".rs"))
	}
	return changes
}

var macroCall = lazy.Regexp(`\w!\s*[(\[]`)

// macrosAsCalls makes "m!(…)" a call and "m![…]" a product with an array.
func macrosAsCalls(source []byte) []byte {
	unfolded := bytes.Clone(source)
	for _, call := range macroCall().FindAllIndex(source, -1) {
		if unfolded[call[0]+1] = '_'; source[call[1]-1] == '[' {
			unfolded[call[0]+1] = '*'
		}
	}
	return unfolded
}
