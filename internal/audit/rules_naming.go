package audit

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

var namingRules = []*Rule{
	{
		ID: "case-style", Checks: in(Naming), Severity: Low, whole: findOddCase,
		Reason: "A function or type is in snake case where 70% or more of its kind and language are in camel case, or the reverse. Where there are too few to tell, a lone name is held to the language's convention. Names of one word, inherited names and files that keep to a style of their own do not count.",
		Fix:    "Rename it.",
	},
	{
		ID: "verb-choice", Checks: in(Naming), Severity: Low, whole: findOddVerbs,
		Reason: "A function starts with a verb that at most one other in the project does, while over twice as many in its folder start with a synonym.",
		Fix:    "Rename it, unless the other verb means something else here.",
	},
}

type caseStyle string

const (
	snake caseStyle = "snake case"
	camel caseStyle = "camel case"
)

var (
	snakeName  = lazy.Regexp(`^[a-z][a-z0-9]*(?:_[a-z0-9]+)*_[a-z][a-z0-9]*(?:_[a-z0-9]+)*$`)
	markedName = lazy.Regexp(`^_*(?:unstable|experimental|internal|unsafe)_`)
	camelName  = lazy.Regexp(`^[A-Za-z][A-Za-z0-9]*[a-z0-9][A-Z][A-Za-z0-9]*$`)
)

func styleOf(name string) caseStyle {
	switch name = strings.Trim(name, "_#"); {
	case snakeName().MatchString(name):
		return snake
	case camelName().MatchString(name):
		return camel
	}
	return ""
}

// respelt writes words in a style, keeping name's leading underscores and, in camel case, its capital.
func respelt(name string, words []string, style caseStyle, capital bool) string {
	prefix := name[:len(name)-len(strings.TrimLeft(name, "_#"))]
	if style == snake {
		return prefix + strings.Join(words, "_")
	}
	for i, word := range words {
		if runes := []rune(word); i > 0 || capital {
			word = strings.ToUpper(string(runes[:1])) + string(runes[1:])
		}
		prefix += word
	}
	return prefix
}

// nameGroup is the names that should be alike: the functions, or the types, of one dialect.
type nameGroup struct {
	dialect *code.Dialect
	types   bool
}

func isNamedFreely(kind facts.Kind) bool {
	return kind == facts.Function || kind == facts.Method || kind.IsType()
}

// eachName visits the functions and types of the project's own code.
func (r *run) eachName(visit func(f *index.File, group nameGroup, name string)) {
	for _, f := range r.snapshot.Files() {
		if f.Role == index.Test || isBorrowed(f) || !hasTable(f) {
			continue
		}
		dialect, roster := code.DialectOf(f.Language), f.Roster()
		for i := range roster.Len() {
			if kind := roster.Kind(i); isNamedFreely(kind) {
				visit(f, nameGroup{dialect, kind.IsType()}, roster.Name(i))
			}
		}
	}
}

// isImposed reports whether symbol i may have its name from a base type or from other code.
func (s *source) isImposed(i int) bool {
	own := lang.Symbol{Unit: s.unit, ID: s.unit.Symbols[i].Decl}
	return own.Has(facts.Forward|facts.Local) || own.Parent().Exists() && own.Parent().Name() == "" || s.dialect.Matches("marked", s.header(own.Listed())) ||
		s.mayOverride(own) || standsInForImport(own) || s.isExcused(&s.unit.Symbols[i])
}

var namingExcuse = lazy.Regexp(`noqa(?:: *(?:\w+, *)*N8|\s*$)|invalid-name|nolint|eslint-disable.*(?:camelcase|naming)`)

// isExcused reports whether a comment on the line of a symbol's name, or just above, tells a linter to accept it.
func (s *source) isExcused(symbol *facts.Symbol) bool {
	line := s.document.Line(int(symbol.NameSpan.Start))
	start, end := s.document.LineRange(max(line-1, 1), line)
	return namingExcuse().Match(s.document.Text[start:end])
}

// standsInForImport reports whether own is the fallback for an import of the same name.
func standsInForImport(own lang.Symbol) bool {
	return slices.ContainsFunc(own.Unit.Declared(own.Decl().Scope, own.Name(), 0), func(other lang.Symbol) bool { return other.Kind() == facts.Import })
}

// mayServeProtocol reports whether symbol i is a method that only outside code can be calling, by a name of its own choice.
func (s *source) mayServeProtocol(i int) bool {
	symbol := &s.unit.Symbols[i]
	return s.dialect.Has("duck_typed") && symbol.Kind == facts.Method && bytes.Count(s.document.Text, []byte(symbol.Name)) == 1 &&
		!slices.ContainsFunc(s.run.snapshot.Mentioning(symbol.Name), func(f *index.File) bool { return f != s.file })
}

func (s *source) mayOverride(own lang.Symbol) bool {
	if !own.IsMember() {
		return false
	}
	if len(own.Parent().Decl().Bases) > 0 && !own.Has(facts.Private) {
		return true
	}
	bases, err := s.program.Overridden(own)
	return s.fail(err) || len(bases) > 0
}

func (p *pass) suggestName(i int, name, format string, args ...any) {
	f := p.reportSymbol(i, format, args...)
	if f.Fix = "Rename it to " + name + "."; p.unit.Symbols[i].Flags.Has(facts.Exported) {
		f.Fix += " If code outside the workspace uses it, keep the old name as an alias."
	}
}

func findOddCase(ctx context.Context, r *run, rule *Rule) error {
	type key struct {
		nameGroup
		file  *index.File // nil for the whole project
		style caseStyle
	}
	counts := map[key]int{}
	r.eachName(func(f *index.File, group nameGroup, name string) {
		counts[key{group, nil, styleOf(name)}]++
		counts[key{group, f, styleOf(name)}]++
	})
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		for i, s := range p.unit.Symbols {
			group, style, usual := nameGroup{p.dialect, s.Kind.IsType()}, styleOf(s.Name), snake
			if style == snake {
				usual = camel
			}
			odd, common := counts[key{group, nil, style}], counts[key{group, nil, usual}]
			oddHere, commonHere := counts[key{group, p.file, style}], counts[key{group, p.file, usual}]
			isOutvoted, isUnusual := common >= 3 && 10*common >= 7*(common+odd), common < 3 && odd == 1 && breaksConvention(group, s.Name)
			if style == "" || !isNamedFreely(s.Kind) || !isOutvoted && !isUnusual || oddHere >= 5 && oddHere > commonHere ||
				p.hasCaseForAReason(&s) || p.isImposed(i) {
				continue
			}
			if name := respelt(s.Name, wordsOf(s.Name), usual, group.types); isOutvoted {
				p.suggestName(i, name, "%s is in %s, and %d of %d like it are in %s", s.Name, style, common, common+odd, usual)
			} else {
				p.suggestName(i, name, "%s is in %s, where %s has %s", s.Name, style, p.file.Language, usual)
			}
		}
	})
}

// hasCaseForAReason reports whether a symbol's name follows a marker, a base, foreign code or the way it is used.
func (s *source) hasCaseForAReason(symbol *facts.Symbol) bool {
	return markedName().MatchString(symbol.Name) || s.dialect.Matches("foreign_calls", s.document.Text) || s.dialect.Matches("declarations_file", []byte(s.file.Path)) ||
		symbol.Kind.IsType() && (len(s.unit.Decls[symbol.Decl].Bases) > 0 || s.dialect.Matches("acts_as_function", s.textOf(symbol.Body)))
}

// breaksConvention reports whether a name is not in its language's usual case.
func breaksConvention(group nameGroup, name string) bool {
	pattern := "function_name"
	if group.types {
		pattern = "type_name"
	}
	return group.dialect.Has(pattern) && !group.dialect.Matches(pattern, []byte(name))
}

var synonyms = [][]string{
	{"get", "fetch", "retrieve", "obtain"},
	{"create", "make", "construct"},
	{"delete", "remove"},
	{"update", "modify"},
	{"check", "validate", "verify"},
}

func findOddVerbs(ctx context.Context, r *run, rule *Rule) error {
	type key struct {
		dialect      *code.Dialect
		folder, verb string // no folder stands for the whole project
	}
	counts, names := map[key]int{}, map[string]bool{}
	r.eachName(func(f *index.File, group nameGroup, name string) {
		if words := wordsOf(name); !group.types && len(words) > 0 {
			names[strings.Join(words, "_")] = true
			counts[key{group.dialect, "", words[0]}]++
			counts[key{group.dialect, path.Dir(f.Path), words[0]}]++
		}
	})
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		for i, s := range p.unit.Symbols {
			words := wordsOf(s.Name)
			if s.Kind != facts.Function && s.Kind != facts.Method || len(words) < 2 || counts[key{p.dialect, "", words[0]}] > 2 {
				continue
			}
			family := slices.IndexFunc(synonyms, func(verbs []string) bool { return slices.Contains(verbs, words[0]) })
			if family < 0 {
				continue
			}
			uses := func(verb string) int { return counts[key{p.dialect, path.Dir(p.file.Path), verb}] }
			usual := slices.MaxFunc(synonyms[family], func(a, b string) int { return uses(a) - uses(b) })
			renamed := append([]string{usual}, words[1:]...)
			if rare := counts[key{p.dialect, "", words[0]}]; uses(usual) > 2*rare && !names[strings.Join(renamed, "_")] && !p.isImposed(i) && !p.mayServeProtocol(i) {
				p.suggestName(i, withVerb(s.Name, words[0], usual), "%s starts with %q, as at most one other does; %d functions in its folder use %q", s.Name, words[0], uses(usual), usual)
			}
		}
	})
}

// withVerb replaces the verb that starts a name, and keeps the rest as it is spelt.
func withVerb(name, old, verb string) string {
	at := strings.Index(strings.ToLower(name), old)
	if name[at] != old[0] {
		verb = strings.ToUpper(verb[:1]) + verb[1:]
	}
	return name[:at] + verb + name[at+len(old):]
}
