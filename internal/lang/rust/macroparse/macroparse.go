// Package macroparse reads the token trees that Rust's grammar leaves unparsed:
// the arguments of macros and the bodies of macro_rules. It makes trees of the
// grammar's own shape, so that one extractor serves both. What is not Rust comes
// out as bare names, of the kinds loose_name, loose_member and loose_path.
package macroparse

import "tenon/internal/syntax"

// Form says what a token tree is expected to hold.
type Form uint8

// The forms. The root of a parse is a declaration_list, a block or arguments.
const (
	Anything    Form = iota // items, statements or arguments, whichever fits
	Expressions             // arguments that are expressions or named_argument
	Match                   // an expression and a match_pattern
	Branches                // the "if" and "else" blocks of cfg_if
	Template                // the right side of a macro's rule
	Tokens                  // nothing but names
)

// Parser parses the token trees of one file.
type Parser struct {
	source  []byte
	grammar *syntax.Grammar
	kinds   map[string]uint16
	fields  map[string]uint8
	// groups finds the grammar's own node for a token tree in one of our trees.
	groups map[uint32]syntax.Node

	tokens   []token
	comments []syntax.Node
	at, end  int // the next token, and the one that closes its group
	depth    int
	failed   bool
}

// New returns a Parser for the token trees in source.
func New(source []byte) *Parser {
	return &Parser{
		source: source, grammar: &syntax.Grammar{Fields: []string{""}},
		kinds: map[string]uint16{}, fields: map[string]uint8{"": 0}, groups: map[uint32]syntax.Node{},
	}
}

func (p *Parser) original(tokens syntax.Node) syntax.Node {
	if !tokens.FirstChild().Exists() {
		return p.groups[tokens.Start()]
	}
	return tokens
}

// Repeats reports whether a token tree has the form "[value; length]".
func (p *Parser) Repeats(tokens syntax.Node) bool { return p.original(tokens).Has(";") }

// Parse returns what a token tree holds.
func (p *Parser) Parse(tokens syntax.Node, form Form) syntax.Node {
	if tokens = p.original(tokens); !tokens.Exists() {
		return tokens
	}
	p.tokens, p.comments, p.failed, p.depth = p.tokens[:0], p.comments[:0], false, 0
	p.readGroup(tokens)
	p.at, p.end = 1, len(p.tokens)-1
	root := p.root(form)
	root.start, root.end = tokens.Start(), tokens.End()
	tree, err := syntax.NewTree(p.grammar, p.source, p.flatten(root, make([]syntax.Record, 0, 2*len(p.tokens))))
	if err != nil { // only broken code has tokens that overlap
		return syntax.Node{}
	}
	return tree.Root()
}

func (p *Parser) root(form Form) *node {
	root := p.open("arguments")
	switch form {
	case Tokens:
		for p.more() {
			p.loose(root, false)
		}
		return root
	case Template:
		return p.statements(p.open("block"))
	case Branches:
		root.kind = "declaration_list"
		for p.more() {
			if p.is("{") {
				p.group("{", func() { p.statements(root) })
			} else {
				p.skip()
			}
		}
		return root
	case Match:
		if n := p.attempt(p.matchArguments); n != nil {
			return p.arguments(n)
		}
	case Anything:
		if n := p.attempt(p.items); n != nil {
			return n
		}
		if p.is("let") {
			return p.statements(p.open("block"))
		}
	}
	return p.arguments(root)
}

func (p *Parser) matchArguments() *node {
	n := p.open("arguments").add("", p.expression())
	p.expect(",")
	return n.add("", p.guardedPattern())
}

// arguments adds to list what parses between separators, and the names of the rest.
func (p *Parser) arguments(list *node) *node {
	for p.more() {
		if n := p.argument(); n != nil {
			list.add("", n)
			continue
		}
		for p.more() {
			resumes := p.atSeparator() || p.is(":") || p.is("=") || p.is("%") || p.is("?")
			if p.loose(list, true); resumes {
				break
			}
		}
	}
	return list
}

func (p *Parser) atSeparator() bool { return !p.more() || p.is(",") || p.is(";") || p.is("=>") }

func (p *Parser) argument() *node {
	if p.atSeparator() {
		return nil
	}
	whole := func(parse func() *node) *node {
		return p.attempt(func() *node {
			n := parse()
			if !p.atSeparator() && (!p.is(":") || p.text(p.at-2) != "::" && p.text(p.at-1) != ">") { // bounds may follow a type
				p.fail()
			}
			return n
		})
	}
	if p.isName() && p.ahead(1) == "=" {
		return whole(func() *node {
			n := p.open("named_argument").add("name", p.leaf("identifier"))
			p.expect("=")
			return p.close(n.add("value", p.expression()))
		})
	}
	if p.is("{") && !p.holdsStatements() {
		return nil
	}
	if n := whole(p.expression); n != nil {
		return n
	}
	return whole(func() *node { return p.close(p.open("type").add("", p.typ())) })
}

// holdsStatements tells a block from braces around "key: value" pairs.
func (p *Parser) holdsStatements() bool {
	return p.tokens[p.at].after < p.at+4 || p.text(p.at+2) != ":"
}

// loose adds the next token to list if it is a name. It reads a group as
// arguments if parsed is set, and else token by token.
func (p *Parser) loose(list *node, parsed bool) {
	switch t := p.tokens[p.at]; {
	case t.kind == group && parsed && p.depth < maxDepth:
		inner := p.open("loose_group")
		p.group(t.text, func() { p.arguments(inner) })
		list.kids = append(list.kids, inner.kids...)
	case !p.isName() || t.kind == metavariable || t.text == "Self":
		p.at++
	case p.text(p.at-1) == ".":
		list.add("", p.leaf("loose_member"))
	case p.text(p.at-1) == "::":
		list.add("", p.leaf("loose_path"))
	default:
		list.add("", p.leaf("loose_name"))
	}
}
