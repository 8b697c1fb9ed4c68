package overview

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/syntax"
)

// Convention is the usual way of writing one thing in one language.
type Convention struct {
	Language string `json:"language"`
	Aspect   string `json:"aspect"`
	Usual    string `json:"usual"`
	// Count of the Total cases follow it. Other is the runner-up, if any.
	Count int    `json:"count"`
	Total int    `json:"total"`
	Other string `json:"other,omitempty"`
}

// Style is the conventions of some files.
type Style struct {
	Conventions []Convention
	// Sampled of the Files were read.
	Sampled, Files int
}

// sampleSize is the most files of one language that are read.
const sampleSize = 150

// tally counts, for each aspect, the cases of each way to write it.
type tally map[string]map[string]int

func (t tally) count(aspect, way string) {
	if way == "" {
		return
	}
	if t[aspect] == nil {
		t[aspect] = map[string]int{}
	}
	t[aspect][way]++
}

func (t tally) either(aspect string, condition bool, yes, no string) {
	if !condition {
		yes = no
	}
	t.count(aspect, yes)
}

// StyleOf measures the source under a path, from an even sample of each language.
func StyleOf(ctx context.Context, s *index.Snapshot, under string) (*Style, error) {
	files, byLanguage := sourcesUnder(s, under), map[string][]*index.File{}
	for _, f := range files {
		byLanguage[f.Language] = append(byLanguage[f.Language], f)
	}
	style := &Style{Files: len(files)}
	for _, language := range Languages(s, under) {
		all, t := byLanguage[language.Name], tally{}
		sampled := min(len(all), sampleSize)
		for i := range sampled {
			if err := t.file(ctx, s, all[i*len(all)/sampled]); err != nil {
				return nil, err
			}
		}
		style.Sampled += sampled
		for _, aspect := range slices.Sorted(maps.Keys(t)) {
			ways := append(heaviestFirst(t[aspect]), "")
			c := Convention{Language: language.Name, Aspect: aspect, Usual: ways[0], Count: t[aspect][ways[0]], Other: ways[1]}
			for _, count := range t[aspect] {
				c.Total += count
			}
			style.Conventions = append(style.Conventions, c)
		}
	}
	return style, nil
}

func (t tally) file(ctx context.Context, s *index.Snapshot, f *index.File) error {
	tree, err := s.Tree(ctx, f)
	if err != nil {
		return err
	}
	outline, err := s.Outline(f)
	if err != nil {
		return err
	}
	t.layout(tree.Source)
	t.names(outline)
	indents, choices := map[string]int{}, optional[f.Language]
	tree.Root().Walk(func(n syntax.Node) bool {
		if step := indentStep(n); step != "" {
			indents[step]++
		}
		t.punctuation(n, choices)
		return true
	})
	if len(indents) > 0 {
		t.count("indentation of files", heaviestFirst(indents)[0])
	}
	return nil
}

func (t tally) layout(source []byte) {
	if !bytes.Contains(source, []byte("\n")) {
		return
	}
	t.either("line ends of files", bytes.Contains(source, []byte("\r\n")), "CRLF", "LF")
	t.either("final newline of files", bytes.HasSuffix(source, []byte("\n")), "present", "absent")
}

func (t tally) names(outline *facts.Outline) {
	for _, s := range outline.Symbols {
		var aspect string
		switch {
		case s.Flags.Has(facts.Test | facts.Local | facts.Implied):
			continue
		case s.Kind == facts.Function, s.Kind == facts.Method:
			aspect = "functions"
		case s.Kind.IsType() && s.Kind != facts.Impl:
			aspect = "types"
		case s.Kind == facts.Constant:
			aspect = "constants"
		case s.Kind == facts.Field:
			aspect = "fields"
		default:
			continue
		}
		exported := s.Flags.Has(facts.Exported)
		if exported && aspect != "fields" && aspect != "constants" {
			t.either("docs on public "+aspect, s.Doc != "", "present", "absent")
		}
		if exported {
			t.count("names of public "+aspect, casing(s.Name))
		} else {
			t.count("names of other "+aspect, casing(s.Name))
		}
	}
}

// casing names the way in which a name joins its words, or is "" if it does not show one.
func casing(name string) string {
	name = strings.Trim(name, "_#$")
	upper, lower := strings.ContainsFunc(name, unicode.IsUpper), strings.ContainsFunc(name, unicode.IsLower)
	joined, capital := strings.Contains(name, "_"), strings.IndexFunc(name, unicode.IsUpper) == 0
	switch {
	case joined && upper && lower:
		return "Mixed_Case"
	case joined && upper:
		return "UPPER_CASE"
	case joined && lower:
		return "snake_case"
	case capital && lower:
		return "PascalCase"
	case upper && lower:
		return "camelCase"
	}
	return ""
}

// indentStep returns how much deeper than its owner a block's content stands. Going by
// blocks leaves out comments, strings and continued lines.
func indentStep(n syntax.Node) string {
	kind := n.Kind()
	if !strings.HasSuffix(kind, "block") && !strings.HasSuffix(kind, "_body") && !strings.HasSuffix(kind, "declaration_list") && kind != "compound_statement" && kind != "do_group" {
		return ""
	}
	inner, leads := n.Part(0).Indent()
	outer, _ := n.Parent().Indent()
	step, deeper := bytes.CutPrefix(inner, outer)
	switch {
	case !n.Part(0).Exists() || !leads || !deeper || len(step) == 0:
		return ""
	case step[0] == '\t':
		return "tabs"
	}
	return strconv.Itoa(len(step)) + " spaces"
}

// choices are the marks that a language leaves to taste.
type choices struct{ quotes, semicolons, commas, braces bool }

var optional = map[string]choices{
	"javascript": {true, true, true, true}, "typescript": {true, true, true, true}, "tsx": {true, true, true, true},
	"python": {quotes: true, commas: true}, "rust": {commas: true, braces: true},
	"c": {braces: true}, "cpp": {braces: true}, "java": {braces: true},
}

func (t tally) punctuation(n syntax.Node, free choices) {
	switch n.Kind() {
	case "string":
		// A string that holds a quote has a reason of its own, and so has an attribute.
		text := bytes.TrimLeft(n.Bytes(), "rbfuRBFU")
		if free.quotes && len(text) > 1 && !bytes.ContainsAny(text[1:len(text)-1], `"'`) && n.Parent().Kind() != "jsx_attribute" {
			t.either("quotes of strings", text[0] == '"', "double", "single")
		}
	case "expression_statement", "lexical_declaration", "variable_declaration", "return_statement", "import_statement":
		if free.semicolons && n.Parent().Kind() != "for_statement" {
			t.either("semicolons after statements", bytes.HasSuffix(n.Bytes(), []byte(";")), "present", "absent")
		}
	case "object", "array", "arguments", "formal_parameters", "list", "dictionary", "argument_list", "parameters", "field_initializer_list", "array_expression":
		if _, leads := n.LastChild().Indent(); free.commas && leads && n.Part(0).Exists() {
			last := n.LastChild().PreviousCode()
			// A list that is only wrapped, with its items on one line, follows other rules.
			if _, stacked := n.Part(1).Indent(); stacked && n.Part(1).Exists() {
				t.either("trailing commas in multi-line lists", last.Kind() == ",", "present", "absent")
			}
		}
	case "function_definition", "function_declaration", "function_item", "method_declaration", "method_definition":
		if body := n.Child("body"); free.braces && body.FirstChild().Kind() == "{" {
			_, leads := body.Indent()
			t.either("opening braces of functions", leads, "own line", "same line")
		}
	}
}
