package macroparse

import (
	"sort"

	"tenon/internal/syntax"
)

// node is a node of a tree that is being built.
type node struct {
	kind, field string
	start, end  uint32
	kids        []*node
}

// add appends kid, if there is one, and returns n.
func (n *node) add(field string, kid *node) *node {
	if kid != nil {
		kid.field = field
		n.kids = append(n.kids, kid)
	}
	return n
}

// open starts a node at the next token.
func (p *Parser) open(kind string) *node { return &node{kind: kind, start: p.tokens[p.at].start} }

// around starts a node whose first child is parsed already.
func (p *Parser) around(kind, field string, first *node) *node {
	n := p.open(kind)
	if first != nil {
		n.start = first.start
	}
	return n.add(field, first)
}

// close ends a node with the last token taken.
func (p *Parser) close(n *node) *node {
	n.end = max(n.start, p.tokens[p.at-1].end)
	return n
}

// leaf takes the next token or group as a node.
func (p *Parser) leaf(kind string) *node {
	if !p.more() {
		p.fail()
		return nil
	}
	if p.isKind(metavariable) {
		kind = "metavariable"
	}
	n := p.open(kind)
	p.skip()
	return p.close(n)
}

// optional takes the next token as a node if it has the given text.
func (p *Parser) optional(text, kind string) *node {
	if !p.is(text) {
		return nil
	}
	return p.leaf(kind)
}

func (p *Parser) name(kind string) *node {
	if !p.isName() {
		p.fail()
	}
	return p.leaf(kind)
}

// attributes adds the comments and attributes that come next to list.
func (p *Parser) attributes(list *node) {
	for {
		from := p.tokens[p.at-1].end
		i := sort.Search(len(p.comments), func(i int) bool { return p.comments[i].Start() >= from })
		for ; i < len(p.comments) && p.comments[i].End() <= p.tokens[p.at].start; i++ {
			if last := len(list.kids) - 1; last < 0 || list.kids[last].end <= p.comments[i].Start() {
				list.add("", &node{kind: "comment", start: p.comments[i].Start(), end: p.comments[i].End()})
			}
		}
		if !p.is("#") || p.ahead(1) != "[" && p.ahead(2) != "[" {
			return
		}
		item := p.open("attribute_item")
		if p.skip(); p.eat("!") {
			item.kind = "inner_attribute_item"
		}
		p.group("[", func() {
			attribute := p.open("attribute").add("", p.attempt(func() *node { return p.path(inExpression) }))
			p.at = p.end
			if p.close(attribute).end > attribute.start {
				item.add("", attribute)
			}
		})
		list.add("", p.close(item))
	}
}

func (p *Parser) flatten(n *node, records []syntax.Record) []syntax.Record {
	kind, known := p.kinds[n.kind]
	if !known {
		kind = uint16(len(p.grammar.Kinds))
		isToken := len(n.kind) == 1 || n.kind == "async" || n.kind == "ref" || n.kind == "raw" || n.kind == "operator"
		p.kinds[n.kind], p.grammar.Kinds = kind, append(p.grammar.Kinds, syntax.Kind{Name: n.kind, Named: !isToken})
	}
	field, known := p.fields[n.field]
	if !known {
		field = uint8(len(p.grammar.Fields))
		p.fields[n.field], p.grammar.Fields = field, append(p.grammar.Fields, n.field)
	}
	at := len(records)
	records = append(records, syntax.Record{Start: n.start, End: n.end, Kind: kind, Field: field})
	if n.kind == "comment" {
		records[at].Flags = syntax.FlagExtra
	}
	for _, kid := range n.kids {
		records = p.flatten(kid, records)
	}
	records[at].Size = uint32(len(records) - at)
	return records
}
