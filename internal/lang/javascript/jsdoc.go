package javascript

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// tag is one "@name {type} word" of a JSDoc comment. Only JavaScript heeds them.
type tag struct {
	name     string
	typ      facts.Span // inside the braces
	word     facts.Span
	optional bool       // the word is in brackets
	rest     facts.Span // all that follows the name
}

func (x *extractor) text(span facts.Span) string { return string(x.Source()[span.Start:span.End]) }

// maxTags bounds those of one comment, whose tags are compared pairwise.
const maxTags = 200

// tags returns those of a comment, if it is a JSDoc one.
func (x *extractor) tags(comment syntax.Node) (tags []tag) {
	if x.typed || comment.Kind() != "comment" || !bytes.HasPrefix(comment.Bytes(), []byte("/**")) {
		return nil
	}
	s := scanner{source: x.Source(), at: comment.Start() + 3, end: max(comment.End()-2, comment.Start()+3)}
	for s.at < s.end && len(tags) < maxTags {
		if s.at++; s.source[s.at-1] != '@' || bytes.IndexByte([]byte(" \t\n*"), s.source[s.at-2]) < 0 {
			continue
		}
		if len(tags) > 0 {
			tags[len(tags)-1].rest.End = s.at - 1
		}
		t := tag{name: x.text(s.word())}
		if t.rest = (facts.Span{Start: s.at, End: s.end}); t.name != "import" {
			t.typ = s.braced()
			t.optional = s.take("[")
			t.word = s.word()
			for !t.word.Empty() && s.at < s.end && (s.source[s.at] == '.' || s.source[s.at] == '[') {
				s.at++
				t.word.End = max(s.word().End, s.at)
			}
		}
		tags = append(tags, t)
	}
	return tags
}

// tagsAbove returns the tags of the comment before n, or before the declaration or
// assignment whose value n is.
func (x *extractor) tagsAbove(n syntax.Node) []tag {
	for !x.typed && n.Exists() {
		if tags := x.tags(docBefore(n)); len(tags) > 0 && !declaresType(tags) {
			return tags
		}
		switch parent := n.Parent(); parent.Kind() {
		case "lexical_declaration", "variable_declaration":
			if parent.Part(0) != n {
				return nil
			}
		case "variable_declarator", "export_statement", "assignment_expression", "expression_statement", "pair", "field_definition", "parenthesized_expression", "return_statement":
		default:
			return nil
		}
		n = n.Parent()
	}
	return nil
}

// docBefore returns what precedes n, past any line comments.
func docBefore(n syntax.Node) syntax.Node {
	for n = n.Previous(); n.Kind() == "comment" && bytes.HasPrefix(n.Bytes(), []byte("//")); {
		n = n.Previous()
	}
	return n
}

// cast reads the type in "/** @type {T} */ (value)", given the parentheses.
func (x *extractor) cast(n syntax.Node) facts.ExprID {
	if x.typed || n.Kind() != "parenthesized_expression" || isFunction(n.Part(0)) {
		return 0
	}
	for n.Parent().FirstChild() == n {
		n = n.Parent()
	}
	if n.Previous().IsExtra() && bytes.Contains(n.Previous().Bytes(), []byte("{const}")) {
		return 0
	}
	return x.tagged(x.tags(n.Previous()), "type")
}

func declaresType(tags []tag) bool {
	for _, t := range tags {
		if t.name == "typedef" || t.name == "callback" {
			return true
		}
	}
	return false
}

// tagged reads the type of the first tag that has one of the names.
func (x *extractor) tagged(tags []tag, names ...string) facts.ExprID {
	for _, t := range tags {
		for _, name := range names {
			if t.name == name && !t.typ.Empty() {
				return x.docType(t.typ)
			}
		}
	}
	return 0
}

// thrown reads the types that a function is said to throw, which are uses of them.
func (x *extractor) thrown(tags []tag) {
	for i := range tags {
		x.tagged(tags[i:i+1], "throws", "exception")
	}
}

// documentedType returns the type that "@type" gives the declaration of a value
// other than a function, which reads its own tags.
func (x *extractor) documentedType(n, value syntax.Node) facts.ExprID {
	if x.typed || isFunction(unparenthesized(value)) {
		return 0
	}
	return x.tagged(x.tagsAbove(n), "type")
}

func (x *extractor) templates(tags []tag) {
	for _, t := range tags {
		if t.name != "template" {
			continue
		}
		s := scanner{source: x.Source(), at: t.word.Start, end: t.rest.End}
		for more := !t.word.Empty(); more; more = s.take(",") {
			word := s.word()
			d := x.DeclareAs(facts.TypeParameter, x.text(word), word)
			if d.Space = facts.Types; !t.typ.Empty() && word == t.word {
				d.Bases = []facts.ExprID{x.docType(t.typ)}
			}
		}
	}
}

// documentedParameter returns the "@param" of the parameter at a position. A
// pattern has no name, so its tag goes by the position.
func (x *extractor) documentedParameter(tags []tag, name syntax.Node, position int) (found tag) {
	for _, t := range tags {
		word := x.Source()[t.word.Start:t.word.End]
		if !t.isPart() || bytes.ContainsAny(word, ".[") {
			continue
		}
		if position--; bytes.Equal(word, name.Bytes()) || name.Kind() != "identifier" && position == -1 {
			return t
		}
	}
	return found
}

// docDeclarations reads the types and imports that a comment declares.
func (x *extractor) docDeclarations(comment syntax.Node) {
	tags := x.tags(comment)
	for i, t := range tags {
		switch {
		case t.name == "import":
			x.docImport(t, comment)
		case (t.name == "typedef" || t.name == "callback") && !t.word.Empty():
			d := x.DeclareAs(facts.Alias, x.text(t.word), t.word)
			if d.Space = facts.Types; x.Scope == facts.FileScope {
				d.Flags |= facts.Exported | ownName
				x.topLevel = append(x.topLevel, d)
			}
			s := x.List(d, facts.SpanOf(comment))
			s.Signature, s.Doc = "@"+t.name+" "+x.Signature(t.rest.Start, t.word.End), facts.CommentText(comment.Bytes())
			end := i + 1
			for end < len(tags) && !declaresType(tags[end:end+1]) {
				end++
			}
			x.Enter(d, facts.Block)
			x.templates(tags)
			d.Type = x.definedType(t, tags[i+1:end])
			x.Pop()
		}
	}
}

// definedType reads the type that a "@typedef" or "@callback" and its tags give.
func (x *extractor) definedType(head tag, tags []tag) facts.ExprID {
	if written := x.text(head.typ); written != "" && written != "Object" && written != "object" {
		return x.docType(head.typ)
	}
	kind, part, scope := facts.Struct, facts.Field, facts.Members
	if head.name == "callback" {
		kind, part, scope = facts.Function, facts.Parameter, facts.Block
	}
	d := x.nameless(kind)
	x.Enter(d, scope)
	x.documentedParts(part, tags, "")
	d.Type = x.tagged(tags, "returns", "return")
	x.Pop()
	if kind == facts.Function {
		return x.TypeOf(x.Refer(d))
	}
	return x.Refer(d)
}

// documentedParts declares the properties or parameters whose words are prefix and a name.
func (x *extractor) documentedParts(kind facts.Kind, tags []tag, prefix string) {
	for _, t := range tags {
		name, ok := strings.CutPrefix(x.text(t.word), prefix)
		if ok && t.isPart() && !strings.ContainsAny(name, ".[") {
			d := x.DeclareAs(kind, name, facts.Span{Start: t.word.End - uint32(len(name)), End: t.word.End})
			if d.Type = x.partType(t, tags); t.optional {
				d.Flags |= facts.Optional
			}
		}
	}
}

func (t tag) isPart() bool {
	return slices.Contains([]string{"param", "arg", "argument", "property", "prop"}, t.name)
}

// partType reads the type of a parameter or property. That of an object is told
// by further tags, as in "@param {Job} options.first".
func (x *extractor) partType(t tag, tags []tag) facts.ExprID {
	prefix := x.text(t.word) + "."
	if !strings.EqualFold(x.text(t.typ), objectType) || !slices.ContainsFunc(tags, func(other tag) bool { return strings.HasPrefix(x.text(other.word), prefix) }) {
		return x.docType(t.typ)
	}
	d := x.nameless(facts.Struct)
	x.Enter(d, facts.Members)
	x.documentedParts(facts.Field, tags, prefix)
	x.Pop()
	return x.Refer(d)
}

// docImport reads `@import A, {B, C as D} from "m"` and `@import * as m from "m"`.
func (x *extractor) docImport(t tag, comment syntax.Node) {
	open := bytes.IndexAny(x.Source()[t.rest.Start:t.rest.End], `"'`)
	if open < 0 {
		return
	}
	quoted := scanner{source: x.Source(), at: t.rest.Start + uint32(open), end: t.rest.End}
	specifier := quoted.quoted()
	module := x.Module(x.text(specifier), specifier.Start)
	inBraces := false
	for s := (scanner{source: x.Source(), at: t.rest.Start, end: t.rest.Start + uint32(open)}); ; s.take(",") {
		inBraces = (s.take("{") || inBraces) && !s.take("}")
		isAll := s.take("*")
		name := s.word()
		if name.Empty() || !inBraces && x.text(name) == "from" {
			return
		}
		item, value := name, module
		switch {
		case isAll || x.text(name) == "as":
			name = s.word()
		case !inBraces || x.text(name) == defaultExport:
			value = x.MemberAt(module, defaultExport, name.Start, facts.Hidden, 0)
		default:
			value = x.MemberAt(module, x.text(name), name.Start, facts.AsImport, 0)
		}
		if s.keyword("as") {
			name = s.word()
		}
		item.End = max(item.End, name.End)
		d := x.DeclareAs(facts.Import, x.text(name), name)
		d.Value = value
		x.ImportedAt(d, x.text(specifier), facts.SpanOf(comment), item)
	}
}
