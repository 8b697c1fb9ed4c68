package javascript

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/markup"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// The languages of single-file components.
var (
	Vue    = embedding("vue", markup.Vue, TypeScript)
	Svelte = embedding("svelte", markup.Svelte, TypeScript)
)

// Page returns the language of those files of html that hold script. They keep its outline.
func Page(html *lang.Language) *lang.Language {
	page := embedding("html+script", markup.HTML, JavaScript)
	page.Embeds.Host, page.Lenient = html, html.Lenient
	page.Files = lang.Files{Extensions: []string{".html", ".htm"}}
	page.Claims = func(_ string, source []byte) bool { return len(markup.Scan(markup.HTML, source).Parts) > 0 }
	return page
}

// embeddingVersion changes whenever the same markup would give other facts.
const embeddingVersion = 1

func embedding(name string, dialect markup.Dialect, script *lang.Language) *lang.Language {
	language := *script
	language.Version = script.Version*100 + embeddingVersion
	language.Name, language.Files = name, lang.Files{Extensions: []string{"." + name}}
	language.Embeds = &lang.Embedding{Script: script, Code: func(source []byte) []facts.Span { return markup.Scan(dialect, source).Code() }}
	language.Prepare = func(source []byte) []byte { return prepare(markup.Scan(dialect, source).AsScript(source)) }
	language.Flaws = func(source []byte) iter.Seq2[int, string] { return markup.Scan(dialect, source).Flaws() }
	language.Extract = func(b *facts.Builder, root syntax.Node) { extractEmbedded(b, root, dialect) }
	language.Editing.Importing = nil
	language.Editing.Naming.Shorthand = func(source []byte, at int, key string) (text.Splice, bool) {
		switch doc := markup.Scan(dialect, source); {
		case doc.Starts(markup.Shorthand, at):
			brace := bytes.LastIndexByte(source[:at], '{')
			return text.Splice{Start: brace, End: brace, Text: key + "="}, true
		case doc.Starts(markup.Directive, at), doc.Starts(markup.Prop, at):
			return text.Splice{}, false
		}
		return spelledOutKey(source, at, key)
	}
	language.Editing.Naming.Pinned = func(source []byte, at int) string {
		if markup.Scan(dialect, source).Starts(markup.Directive, at) {
			return "it also names an attribute; first give that a value of its own with patch"
		}
		return ""
	}
	return &language
}

// inKebabCase returns how a template may spell a component, a prop or a directive.
func inKebabCase(s lang.Symbol) []string {
	var spelled strings.Builder
	for i, c := range s.Name() {
		if unicode.IsUpper(c) && i > 0 {
			spelled.WriteByte('-')
		}
		spelled.WriteRune(unicode.ToLower(c))
	}
	if !strings.Contains(spelled.String(), "-") {
		return nil
	}
	return []string{spelled.String()}
}

// template is the state of a walk over a file of markup.
type template struct {
	*extractor
	*markup.Document
	dialect markup.Dialect
	// nodes are the top-level ones, in order, and read says which have been.
	nodes []syntax.Node
	read  []bool
	// inMarkup is false in a script element.
	inMarkup bool
	// last is the value of the last expression.
	last facts.ExprID
}

func extractEmbedded(b *facts.Builder, root syntax.Node, dialect markup.Dialect) {
	t := &template{Document: markup.Scan(dialect, b.Source()), dialect: dialect, nodes: slices.Collect(root.Children())}
	t.extractor, t.read = newExtractor(b, t.Typed), make([]bool, len(t.nodes))
	t.isModule, t.ownVariable = true, t.variableAt // one page's globals are not another's
	for _, part := range t.Parts {
		if part.Kind == markup.Script {
			t.eachNodeIn(part.Span, t.statementOrComment)
		}
	}
	switch dialect {
	case markup.HTML:
		t.markPageGlobals()
	case markup.Svelte:
		t.declareReactive()
	}
	t.inMarkup = true
	t.block(func() {
		for _, part := range t.Parts {
			t.part(part)
		}
		t.eachNodeIn(facts.SpanOf(root), t.statementOrComment) // what a syntax error has displaced
	})
	if dialect != markup.HTML {
		t.declareComponent()
	}
	t.settle()
}

// markPageGlobals flags what the scripts that are no modules declare.
func (t *template) markPageGlobals() {
	for _, d := range t.topLevel {
		if !slices.ContainsFunc(t.Modules, func(module facts.Span) bool { return module.Holds(d.At) }) {
			d.Flags |= pageGlobal
		}
	}
}

// pageGlobals returns the globals of pages that a name may mean. A page sees only its own.
func (r *rules) pageGlobals(site lang.Site, name string, space facts.Space) []lang.Symbol {
	return slices.DeleteFunc(r.Declaring(name), func(s lang.Symbol) bool {
		return !s.Has(pageGlobal) || !s.Decl().Space.Meets(space) || site.Unit.Language.Host() != nil && site.Unit != s.Unit
	})
}

// declareReactive declares each variable that only Svelte's "$: name = value" introduces.
func (t *template) declareReactive() {
	for _, n := range t.nodes {
		assignment := n.Child("body").Part(0)
		name := assignment.Child("left")
		if n.Kind() == "labeled_statement" && n.Child("label").Is("$") && assignment.Kind() == "assignment_expression" &&
			name.Kind() == "identifier" && name.Text()[0] != '$' && t.lookup(facts.FileScope, name.Text()) == nil {
			s := t.List(t.declare(facts.Variable, name, facts.Values), facts.SpanOf(n))
			s.Signature, s.Body = t.FirstLine(n.Start(), n.End()), facts.SpanOf(assignment.Child("right"))
		}
	}
}

// eachNodeIn visits the nodes that start in a span and have not been read.
func (t *template) eachNodeIn(at facts.Span, visit func(syntax.Node)) {
	i, _ := slices.BinarySearchFunc(t.nodes, at.Start, func(n syntax.Node, start uint32) int { return int(n.Start()) - int(start) })
	for ; i < len(t.nodes) && t.nodes[i].Start() < at.End; i++ {
		if !t.read[i] {
			t.read[i] = true
			visit(t.nodes[i])
		}
	}
}

func (t *template) text(at facts.Span) string { return string(t.Source()[at.Start:at.End]) }

func (t *template) part(part markup.Part) {
	switch part.Kind {
	case markup.Source:
		t.scriptSource(part.Span)
	case markup.Expression:
		t.expressionAt(part.Span)
	case markup.Open:
		t.Push(facts.Block)
	case markup.Close:
		t.Pop()
	case markup.Pattern:
		t.bindings(part.Span, 0)
	case markup.Items:
		t.bindings(part.Span, t.Operator(elementOf, t.last))
	case markup.Component, markup.Name, markup.Directive, markup.Shorthand, markup.Prop:
		t.named(part)
	}
}

func (t *template) expressionAt(at facts.Span) {
	t.last = 0
	t.eachNodeIn(facts.Span{Start: at.Start - 1, End: at.End}, func(n syntax.Node) {
		if n.Kind() == "expression_statement" {
			t.last = t.expression(n.Part(0))
		} else {
			t.statementOrComment(n)
		}
	})
	t.forgetAssignments() // a handler runs some other time
}

var dottedName = lazy.Regexp(`^[\pL_$][\pL\p{Nd}_$]*(\.[\pL_$][\pL\p{Nd}_$]*)*$`)

// named reads a name that stands in markup rather than in an expression.
func (t *template) named(part markup.Part) {
	if !dottedName().MatchString(t.text(part.Span)) {
		return
	}
	names, at := strings.Split(t.text(part.Span), "."), part.Start
	if part.Kind == markup.Prop || part.Kind == markup.Shorthand {
		t.MemberAt(0, names[0], at, facts.AsValue, facts.Values|inTemplate)
	}
	if part.Kind == markup.Prop {
		return
	}
	value := t.variableAt(names[0], at, facts.AsValue)
	for i, name := range names[1:] {
		at += uint32(len(names[i]) + len("."))
		value = t.MemberAt(value, name, at, facts.AsValue, facts.Values)
	}
}

const svelteRunes = "$ $state $derived $effect $props $bindable $inspect $host $$props $$restProps $$slots"

// variableAt adds the use of a bare name. One that no script of a Vue component gives its template is
// a member of the component, or an export that the build supplies.
func (t *template) variableAt(name string, at uint32, role facts.Role) facts.ExprID {
	d := t.lookup(t.Scope, name)
	switch {
	case t.dialect == markup.Vue && t.inMarkup && (d == nil || d.Scope == facts.FileScope && !t.Setup):
		return t.MemberAt(0, name, at, role, facts.Values|inTemplate)
	case t.dialect == markup.Svelte && d == nil && name[0] == '$' && !lang.Among(name, svelteRunes):
		t.NameAt(name[1:], at+1, facts.AsValue, facts.Values)
		return 0 // the store's value
	}
	return t.NameAt(name, at, role, facts.Values)
}

// scriptSource imports what a script element loads from beside the file.
func (t *template) scriptSource(at facts.Span) {
	specifier := t.text(at)
	if strings.HasPrefix(specifier, "/") || strings.ContainsAny(specifier, ":?#{}<") {
		return
	}
	if !strings.HasPrefix(specifier, ".") {
		specifier = "./" + specifier
	}
	t.in(facts.FileScope, func() {
		d := t.nameless(facts.Import)
		d.Value = t.Module(specifier, at.Start-1)
		t.ImportedAt(d, specifier, at, at)
	})
}

// declareComponent makes the file its own default export, unless a script has one.
func (t *template) declareComponent() {
	for _, n := range t.nodes {
		if n.Kind() == "export_statement" && n.Has("default") {
			return
		}
	}
	if len(t.Source()) == 0 {
		return
	}
	var d *facts.Draft
	t.block(func() { d = t.DeclareAs(facts.Class, defaultExport, facts.Span{}) })
	d.Flags |= facts.Exported
	t.List(d, facts.Span{End: uint32(len(t.Source()))}).Signature = "component"
	t.exportAs(defaultExport, facts.Span{}, t.Refer(d))
}
