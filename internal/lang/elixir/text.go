package elixir

import (
	"bytes"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var templateCall = lazy.Regexp(`</?[\w.]*\.([a-z_]\w*)|([a-z_]\w*[?!]?)\(`)

// sigil reads a sigil, and takes what looks like a call or a component in a template for one.
func (x *extractor) sigil(n syntax.Node) {
	name := n.ChildOfKind("sigil_name")
	if x.parts(n); !lang.Among(name.Text(), "c C D N r R s S T U w W") {
		// Its letter is another name for the function that it runs.
		x.Push(facts.Block)
		d := x.DeclareAs(facts.Import, name.Text(), facts.Span{})
		d.Space, d.Value = variables, x.NameAt("sigil_"+name.Text(), name.Start(), facts.Hidden, functions)
		x.Name(name, facts.AsCall, variables)
		x.Pop()
	}
	if !name.Is("H") {
		return
	}
	for _, match := range templateCall().FindAllSubmatchIndex(n.Bytes(), -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		x.MemberAt(0, string(n.Bytes()[start:end]), n.Start()+uint32(start), facts.AsCall, functions|guessed)
	}
}

var exampleName = lazy.Regexp(`(?:[A-Z]\w*\.)*([A-Z]\w*)|\.([a-z_]\w*[?!]?)|([a-z_]\w*[?!]?)[(/]`)

// examples takes the modules and calls in a doc's "iex>" examples, which tests run, for possible uses.
func (x *extractor) examples(doc syntax.Node) {
	at, inExample := doc.Start(), false
	for line := range bytes.Lines(doc.Bytes()) {
		code := bytes.TrimSpace(line)
		if inExample = len(code) > 0 && (inExample || bytes.HasPrefix(code, []byte("iex"))); inExample {
			x.exampleLine(line, at)
		}
		at += uint32(len(line))
	}
}

func (x *extractor) exampleLine(line []byte, at uint32) {
	for _, match := range exampleName().FindAllSubmatchIndex(line, -1) {
		start, end, space := match[2], match[3], aliases
		if start < 0 {
			start, end, space = max(match[4], match[6]), max(match[5], match[7]), functions|guessed
		}
		if match[4] >= 0 {
			space |= fields
		}
		x.MemberAt(0, string(line[start:end]), at+uint32(start), facts.AsValue, space)
	}
}
