package graph

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/secret"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// Constant is the value of some data, and where that is repeated.
type Constant struct {
	// Value is the initial value as written; it is empty if the source gives none.
	Value string
	// Masked is Value with its secrets hidden, also those that only the name before it gives away.
	Masked string
	// Copies are the literals elsewhere that spell the same value.
	Copies []Site
	// NotSought says why no copies were looked for, if so.
	NotSought string
}

var (
	numberLiteral = lazy.Regexp(`^-?\s*(\.?\d[\w.]*)$`)
	stringLiteral = lazy.Regexp("^[a-zA-Z]{0,2}(?:\"([^\"\n]*)\"|'([^'\n]*)'|`([^`\n]*)`)$")
)

// literalContent returns the digits of a number or the inside of a string, and
// which of them it is; or "" if source is no simple literal.
func literalContent(source string) (content string, isString bool) {
	if m := stringLiteral().FindStringSubmatch(source); m != nil {
		return m[1] + m[2] + m[3], true
	}
	if m := numberLiteral().FindStringSubmatch(source); m != nil {
		return m[1], false
	}
	return "", false
}

// Constant returns the value that s is declared with, and its hard-coded copies in
// code of any language.
func (g *Graph) Constant(ctx context.Context, s lang.Symbol) (*Constant, error) {
	listed := s.Listed()
	if listed == nil || !s.Kind().IsData() && s.Kind() != facts.Macro {
		return nil, failure.New(failure.InvalidInput, "%s is a %s, not a constant, variable, field or macro of a file or type", s.Name(), s.Kind())
	}
	home := g.Snapshot.File(s.Unit.Path)
	document, err := g.Snapshot.Document(home)
	if err != nil {
		return nil, err
	}
	c := &Constant{Value: strings.TrimSpace(string(document.Text[listed.Body.Start:listed.Body.End]))}
	masked, _ := secret.MaskRange(document.Text, int(listed.Body.Start), int(listed.Body.End))
	c.Masked = strings.TrimSpace(string(masked))
	content, isString := literalContent(c.Value)
	switch {
	case content == "":
		c.NotSought = "its value is not written as one number or string"
	case !isString && (content == "0" || content == "1"):
		c.NotSought = "its value is too common to tell a copy from chance"
	}
	if c.NotSought != "" {
		return c, nil
	}
	buffer := make([]byte, 256<<10)
	for _, f := range g.Snapshot.Files() {
		if !f.Status.HasFacts() {
			continue
		}
		raw, err := g.Snapshot.Bytes(f, buffer)
		if err != nil {
			return nil, err
		}
		if !text.HasWord(text.Decode(raw).Text, content) {
			continue
		}
		copies, err := g.literalsIn(ctx, f, content, isString)
		if err != nil {
			return nil, err
		}
		c.Copies = append(c.Copies, slices.DeleteFunc(copies, func(site Site) bool { return f == home && listed.Body.Holds(site.Offset) })...)
	}
	slices.SortStableFunc(c.Copies, func(x, y Site) int { return int(x.From.File.Role) - int(y.From.File.Role) })
	return c, nil
}

// literalsIn returns the literals of a file whose whole content is the given one.
func (g *Graph) literalsIn(ctx context.Context, f *index.File, content string, isString bool) (sites []Site, err error) {
	tree, err := g.Snapshot.Tree(ctx, f)
	if err != nil {
		return nil, err
	}
	outline, err := g.Snapshot.Outline(f)
	if err != nil {
		return nil, err
	}
	spells := func(n syntax.Node) bool {
		if len(n.Bytes()) > len(content)+len(`br""`) {
			return false
		}
		got, gotString := literalContent(n.Text())
		return got == content && gotString == isString
	}
	for at := range text.Occurrences(tree.Source, content) {
		n := tree.Root().Covering(uint32(at), uint32(at+len(content)))
		if inString := strings.Contains(n.Kind()+n.Parent().Kind(), "string"); inString && !isString {
			continue
		}
		if !spells(n) {
			n = n.Parent()
		}
		if spells(n) {
			sites = append(sites, Site{From: Node{f, outline.Around(n.Start())}, Offset: n.Start()})
		}
	}
	return sites, nil
}
