package macroparse

import (
	"strings"

	"tenon/internal/syntax"
)

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	metavariable
	literal
	lifetime
	group // the bracket that opens one
)

type token struct {
	kind tokenKind
	// repeats marks the last token of a repetition, whose separator is left out.
	repeats    bool
	text       string // of a literal, its kind of node
	start, end uint32
	after      int // the token that follows a whole group
}

var keywords = map[string]bool{
	"as": true, "async": true, "await": true, "break": true, "const": true, "continue": true, "crate": true, "dyn": true, "else": true,
	"enum": true, "extern": true, "fn": true, "for": true, "if": true, "impl": true, "in": true, "let": true, "loop": true, "match": true,
	"mod": true, "move": true, "mut": true, "pub": true, "ref": true, "return": true, "self": true, "static": true, "struct": true,
	"super": true, "trait": true, "type": true, "unsafe": true, "use": true, "where": true, "while": true, "_": true,
}

func (p *Parser) push(kind tokenKind, text string, start, end uint32) {
	p.tokens = append(p.tokens, token{kind: kind, text: text, start: start, end: end, after: len(p.tokens) + 1})
}

// readGroup adds the tokens of a token tree, with its brackets.
func (p *Parser) readGroup(n syntax.Node) {
	first, opener, closer := len(p.tokens), n.FirstChild(), n.LastChild()
	p.groups[n.Start()] = n
	p.push(group, opener.Kind(), opener.Start(), opener.End())
	p.readTokens(opener.Next(), closer)
	p.push(punctuation, "closer", max(closer.Start(), opener.End()), max(closer.End(), opener.End()))
	p.tokens[first].after = len(p.tokens)
}

func (p *Parser) readTokens(first, stop syntax.Node) {
	for n := first; n.Exists() && n != stop; n = n.Next() {
		last := &p.tokens[len(p.tokens)-1]
		switch kind := n.Kind(); {
		case n.Start() == n.End():
		case strings.HasSuffix(kind, "comment"):
			p.comments = append(p.comments, n)
		case kind == "token_tree" && n.FirstChild().Exists():
			p.readGroup(n)
		case kind == "token_repetition":
			p.readTokens(n.ChildOfKind("(").Next(), n.ChildOfKind(")"))
			p.tokens[len(p.tokens)-1].repeats = true
		case kind == "metavariable":
			p.push(metavariable, n.Text(), n.Start(), n.End())
		case strings.HasSuffix(kind, "_literal"):
			p.push(literal, kind, n.Start(), n.End())
		case kind != "identifier" && !isLetter(n.Bytes()[0]):
			p.readPunctuation(kind, n)
		case last.text == "'" && last.end == n.Start():
			last.kind, last.text, last.end = lifetime, "lifetime", n.End()
		case last.text == "$" && last.end == n.Start():
			last.kind, last.text, last.end = metavariable, "$"+n.Text(), n.End()
		case n.IsNamed():
			p.push(word, n.Text(), n.Start(), n.End())
		default:
			p.push(word, kind, n.Start(), n.End())
		}
	}
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// readPunctuation splits the operators whose parts have meanings of their own,
// such as the ">>" that ends two lists of type arguments.
func (p *Parser) readPunctuation(text string, n syntax.Node) {
	switch text {
	case "<<", ">>", ">=", ">>=", "<<=", "&&", "||":
		for i := range len(text) {
			p.push(punctuation, text[i:i+1], n.Start()+uint32(i), n.Start()+uint32(i)+1)
		}
	default:
		p.push(punctuation, text, n.Start(), n.End())
	}
}

func (p *Parser) more() bool { return p.at < p.end }

func (p *Parser) text(i int) string {
	if i >= p.end {
		return ""
	}
	return p.tokens[i].text
}

// ahead returns the text of a later token, counting a group as one.
func (p *Parser) ahead(steps int) string {
	i := p.at
	for ; steps > 0 && i < p.end; steps-- {
		i = p.tokens[i].after
	}
	return p.text(i)
}

func (p *Parser) is(text string) bool { return p.text(p.at) == text }

func (p *Parser) isKind(kind tokenKind) bool { return p.more() && p.tokens[p.at].kind == kind }

func (p *Parser) isName() bool {
	return p.isKind(metavariable) || p.isKind(word) && !keywords[p.text(p.at)]
}

func (p *Parser) skip() {
	if p.more() {
		p.at = p.tokens[p.at].after
	}
}

func (p *Parser) eat(text string) bool {
	found := p.is(text)
	if found {
		p.skip()
	}
	return found
}

func (p *Parser) expect(text string) {
	if !p.eat(text) {
		p.fail()
	}
}

// fail gives up on the group at hand. Every loop ends then, for want of tokens.
func (p *Parser) fail() { p.failed, p.at = true, p.end }

// attempt returns what parse makes, or else nil, having taken no token.
func (p *Parser) attempt(parse func() *node) *node {
	if p.failed {
		return nil
	}
	at := p.at
	n := parse()
	if p.failed {
		p.at, p.failed = at, false
		return nil
	}
	return n
}

// maxDepth bounds the nesting that is parsed.
const maxDepth = 100

// nested runs parse one level down.
func (p *Parser) nested(parse func() *node) *node {
	if p.depth >= maxDepth {
		p.fail()
		return nil
	}
	p.depth++
	n := parse()
	p.depth--
	return n
}

// group has parse take all the tokens of the next group.
func (p *Parser) group(opener string, parse func()) {
	if !p.is(opener) || !p.isKind(group) || p.depth >= maxDepth {
		p.fail()
		return
	}
	after, end := p.tokens[p.at].after, p.end
	p.at, p.end = p.at+1, after-1
	p.depth++
	parse()
	p.depth--
	left := p.more()
	if p.at, p.end = after, end; left || p.failed {
		p.fail()
	}
}

// list parses a group of items with commas between them, as a node of some kind.
func (p *Parser) list(kind, opener string, item func(list *node)) *node {
	n := p.open(kind)
	p.group(opener, func() {
		for p.more() {
			p.attributes(n)
			if item(n); p.is(",") {
				n.add("", p.leaf(","))
			} else if p.more() && !p.tokens[p.at-1].repeats {
				p.fail()
			}
		}
	})
	return p.close(n)
}
