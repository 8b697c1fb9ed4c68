// Package markup finds the script in Vue, Svelte and HTML files: their script elements, and
// the expressions and bindings of their templates.
package markup

import (
	"bytes"
	"html"
	"iter"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lazy"
)

// Dialect is a kind of file.
type Dialect uint8

// The dialects.
const (
	HTML Dialect = iota
	Vue
	Svelte
)

// Kind says what a [Part] is.
type Kind uint8

// The kinds of part.
const (
	// Script is the content of a script element.
	Script Kind = iota
	// Source is the path in a script element's "src".
	Source
	// Expression is code in a template. At least one byte of markup stands on either side.
	Expression
	// Open and Close bound the parts that see what the Patterns between them declare.
	Open
	Close
	// Pattern declares names. Items says that they stand for each item of the Expression before.
	Pattern
	Items
	// Component is the name of a tag that is no element's.
	Component
	// Prop is the name of an attribute of such a tag.
	Prop
	// Name is a bare name of the script's, such as that of a Svelte action.
	Name
	// Directive is a Name that is also the argument of a directive, as in "bind:value".
	Directive
	// Shorthand is a name that stands for an attribute and its value, as in "{value}".
	Shorthand
	// Unread is markup or script in a language that is not known, such as Pug.
	Unread
)

// Part is a stretch of a file that bears on its script.
type Part struct {
	Kind Kind
	facts.Span
}

// Document is what a file holds.
type Document struct {
	// Parts are in source order, but that those of an element start with its bindings.
	Parts []Part
	// Typed says that a script is TypeScript, and Setup that one is Vue's "script setup".
	Typed, Setup bool
	// Modules are the scripts of that type.
	Modules []facts.Span
	flaws   []flaw
}

type flaw struct {
	at      int
	problem string
}

// Flaws yields what is left open or closes nothing. It passes over what HTML allows.
func (d *Document) Flaws() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, f := range d.flaws {
			if !yield(f.at, f.problem) {
				return
			}
		}
	}
}

// Starts reports whether a part of a kind starts at an offset.
func (d *Document) Starts(kind Kind, at int) bool {
	return slices.ContainsFunc(d.Parts, func(part Part) bool { return part.Kind == kind && int(part.Start) == at })
}

// Code returns the stretches that are script, be they whole scripts or expressions.
func (d *Document) Code() (spans []facts.Span) {
	for _, part := range d.Parts {
		if part.Kind == Script || part.Kind == Expression {
			spans = append(spans, part.Span)
		}
	}
	return spans
}

// AsScript returns source with its code where it stands, each expression made a statement,
// and all else blank. What is Unread leaves a syntax error, so that the file counts as partly parsed.
func (d *Document) AsScript(source []byte) []byte {
	out := bytes.Repeat([]byte(" "), len(source))
	for i, c := range source {
		if c == '\n' {
			out[i] = c
		}
	}
	for _, part := range d.Parts {
		code, after := source[part.Start:part.End], out[part.End:]
		switch part.Kind {
		case Script:
			copy(out[part.Start:], code)
			copy(after, "\n{}") // a semicolon would count as the last statement's own
		case Expression:
			copy(out[part.Start:], code)
			if quote := source[part.Start-1]; quote == '"' || quote == '\'' {
				decodeEntities(out[part.Start:part.End])
			}
			if copy(after, ";"); bytes.HasPrefix(bytes.TrimSpace(code), []byte("{")) {
				out[part.Start-1] = '('
				copy(after, ");")
			}
		case Unread:
			copy(out[part.Start:], "%;")
		}
	}
	return out
}

var entities = lazy.Regexp(`(?:&(?:amp|lt|gt|quot|apos|#39|#34);)+=*`)

// decodeEntities respells those that stand for operators and quotes, and pads each run to its old length.
func decodeEntities(code []byte) {
	if bytes.IndexByte(code, '&') < 0 {
		return
	}
	for _, at := range entities().FindAllIndex(code, -1) {
		run := code[at[0]:at[1]]
		plain := html.UnescapeString(string(run))
		copy(run[copy(run, plain):], bytes.Repeat([]byte(" "), len(run)))
	}
}
