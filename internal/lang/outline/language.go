package outline

import (
	"iter"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// version changes whenever the same definition and bytes would give other facts.
const version = 4

// Complete gives a language its extractor and its rules. It does not call definition.
func Complete(language lang.Language, definition func() *Definition) *lang.Language {
	language.Version = language.Version*1000 + version
	language.ByNameAlone = true
	language.Family = &lang.Family{NewRules: byNameAlone}
	language.Extract = func(b *facts.Builder, root syntax.Node) { extract(definition(), b, root, language.Data) }
	ownFlaws := language.TreeFlaws
	language.TreeFlaws = func(root syntax.Node) iter.Seq2[syntax.Node, string] { return definition().flaws(root, ownFlaws) }
	language.Editing.Naming.Fixed = func(lang.Resolver, lang.Symbol, []byte) (string, bool) {
		return "what a name refers to in " + language.Name + " is not known, so change it with patch", true
	}
	return &language
}

// KeysLimit is the IndexLimit of data in which nearly every line is a symbol.
const KeysLimit = 64 << 10

// Language returns the language that d alone describes.
func (d *Definition) Language(name string) *lang.Language {
	return Complete(lang.Language{
		Name: name, Data: d.Data, IndexLimit: KeysLimit, Lenient: func([]byte) bool { return d.Lenient },
		Files: lang.Files{Extensions: d.Extensions, Filenames: d.Filenames, Interpreters: d.Interpreters},
	}, func() *Definition { return d })
}

// byNameAlone binds nothing, so that every use is a possible one of all its namesakes.
func byNameAlone(lang.Resolver) lang.Rules {
	return lang.Rules{
		Global:    func(lang.Site, string, facts.Space) lang.Meaning { return lang.Meaning{} },
		Module:    func(lang.Site) lang.Meaning { return lang.Meaning{} },
		Evaluate:  func(lang.Site) (lang.Meaning, bool) { return lang.Meaning{}, true },
		Same:      func(s lang.Symbol) []lang.Symbol { return []lang.Symbol{s} },
		Plausible: func(lang.Site, lang.Symbol) bool { return true },
	}
}

// flaws yields those that d describes, and then any others.
func (d *Definition) flaws(root syntax.Node, others func(syntax.Node) iter.Seq2[syntax.Node, string]) iter.Seq2[syntax.Node, string] {
	type sibling struct {
		parent syntax.Node
		text   string
	}
	return func(yield func(syntax.Node, string) bool) {
		more := true
		for _, rule := range d.Flaws {
			seen := map[sibling]bool{}
			root.Walk(func(n syntax.Node) bool {
				if !more || !rule.Node.matches(n) {
					return more
				}
				key := sibling{n.Parent(), string(unquoted(rule.Repeats.first(n).Bytes()))}
				if rule.Repeats.steps == nil || seen[key] && key.text != "" {
					more = yield(n, rule.Problem)
				}
				seen[key] = true
				return more
			})
		}
		if more && others != nil {
			others(root)(yield)
		}
	}
}
