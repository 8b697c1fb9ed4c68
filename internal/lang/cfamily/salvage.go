package cfamily

import (
	"sort"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// tokensOf returns the code of a node as tokens, and marks the regions in it as read.
func (x *extractor) tokensOf(n syntax.Node) tokens { return x.tokensIn(facts.SpanOf(n)) }

func (x *extractor) tokensIn(span facts.Span) tokens {
	for i := x.regionFrom(span.Start); i < len(x.regions) && x.regions[i].tokens[0].start < span.End; i++ {
		x.read[i] = true
	}
	from := sort.Search(len(x.code), func(i int) bool { return x.code[i].start >= span.Start })
	to := sort.Search(len(x.code), func(i int) bool { return x.code[i].start >= span.End })
	return x.code[from:to]
}

// misreadDefinition reads what the grammar took for a function although it has no parameters.
func (x *extractor) misreadDefinition(n syntax.Node) {
	body := n.Child("body")
	end := n.End()
	if body.Exists() {
		end = body.Start()
	}
	if typ := n.Child("type"); typ.Child("body").Exists() {
		x.typeSpecifier(typ)
		x.loose(x.tokensIn(facts.Span{Start: typ.End(), End: max(end, typ.End())}))
	} else {
		x.loose(x.tokensIn(facts.Span{Start: n.Start(), End: end}))
	}
	x.statement(body)
}

// salvager reads the pieces that the parser could not put together. It follows
// the braces among them, so that a namespace, class or function that lacks its
// end, or holds something that the grammar rejects, still holds its members.
type salvager struct {
	*extractor
	pending []syntax.Node // the pieces since the last statement
	blocks  []opened
}

type opened struct {
	outer facts.ScopeID
	decl  *facts.Draft // or nil for a mere block
}

func (x *extractor) salvage(n syntax.Node) {
	s := &salvager{extractor: x}
	if !n.FirstChild().Exists() {
		s.pending = append(s.pending, n)
	}
	for piece := range n.Children() {
		s.add(piece)
	}
	s.readPending()
	for len(s.blocks) > 0 {
		s.close(n.End())
	}
}

func (s *salvager) add(piece syntax.Node) {
	if len(s.pending) == 0 && len(s.blocks) > 0 {
		s.Scope = s.rightScope(piece)
	}
	switch kind := piece.Kind(); {
	case kind == "comment":
	case kind == "{":
		s.begin(piece)
	case kind == "}" && len(s.blocks) > 0:
		s.readPending()
		s.close(piece.End())
	case kind == ";":
		s.readPending()
	case isStatement(piece):
		s.readPending()
		s.statement(piece)
	default:
		s.pending = append(s.pending, piece)
	}
}

// isStatement reports whether a piece is complete in itself, or holds what is.
func isStatement(piece syntax.Node) bool {
	if !piece.IsNamed() || piece.Start() == piece.End() {
		return false
	}
	last := piece.Bytes()[len(piece.Bytes())-1]
	return last == ';' || last == '}' && piece.FirstChild().Exists() || piece.IsError() || piece.Kind() == "access_specifier"
}

func (s *salvager) readPending() {
	if len(s.pending) > 0 {
		s.loose(s.tokensIn(facts.Span{Start: s.pending[0].Start(), End: s.pending[len(s.pending)-1].End()}))
		s.pending = s.pending[:0]
	}
}

// begin opens the block that the pending pieces are the header of.
func (s *salvager) begin(brace syntax.Node) {
	block := opened{outer: s.Scope, decl: s.header()}
	if block.decl == nil {
		s.readPending()
		if s.InFunction() {
			s.Push(facts.Block)
		}
	} else {
		start := s.startOf(s.pending[0])
		s.list(block.decl, facts.Span{Start: start, End: brace.End()}, s.Signature(start, brace.Start()), facts.SpanOf(brace))
		s.pending = s.pending[:0]
		s.opens(block.decl, brace.Start())
	}
	s.blocks = append(s.blocks, block)
}

// header declares and enters what the pending pieces announce, or returns nil.
func (s *salvager) header() *facts.Draft {
	for i, piece := range s.pending {
		if declarator := readDeclarator(piece); declarator.function().Exists() && declarator.name.Exists() && !s.InFunction() {
			return s.functionHeader(declarator, s.pending[:i])
		}
	}
	for i, piece := range s.pending {
		kind, name := tagKinds[piece.Kind()], piece.Child("name")
		if kind == 0 && i+1 < len(s.pending) && !s.pending[i+1].FirstChild().Exists() {
			kind, name = tagKinds[piece.Kind()+"_specifier"], s.pending[i+1]
		}
		if piece.Kind() == "namespace" && i+1 < len(s.pending) {
			d := s.declare(facts.Namespace, name.Text(), facts.SpanOf(name), facts.Modules)
			s.Enter(d, facts.Members)
			return d
		}
		if name = plainName(name); isRecord(kind) && name.IsNamed() {
			d := s.declare(kind, name.Text(), facts.SpanOf(name), facts.Tags)
			for base := range s.pending[len(s.pending)-1].Parts() {
				if base.Parent().Kind() == "base_class_clause" && base.Kind() != "access_specifier" {
					d.Bases = append(d.Bases, s.name(base, facts.AsBase, scopeName))
				}
			}
			s.Enter(d, facts.Members)
			return d
		}
	}
	return nil
}

func (s *salvager) functionHeader(declarator declarator, before []syntax.Node) *facts.Draft {
	name, at := functionName(declarator.name)
	d := s.declare(s.functionKind(syntax.Node{}, name, lastQualifier(declarator.name)), name, at, facts.Values)
	s.List(d, at)
	base := new(sharedType)
	for _, piece := range before {
		if piece.Is("static") {
			s.link(d, specifiers{static: true})
		} else if piece.IsNamed() && piece.Kind() != "type_qualifier" {
			base.typ = piece
		}
	}
	if s.cpp {
		d.Listed.Overload = s.overload(declarator.function())
	}
	if d.Kind == facts.Constructor {
		d.Space = unnamed
	}
	s.Enter(d, facts.Block)
	s.qualify(d, declarator.name)
	s.functionType(d, declarator, base)
	return d
}

func (s *salvager) close(end uint32) {
	block := s.blocks[len(s.blocks)-1]
	s.blocks = s.blocks[:len(s.blocks)-1]
	s.flush(end)
	if s.Scope = block.outer; block.decl != nil && s.partner == nil {
		end = s.Trimmed(facts.Span{End: end}).End
		block.decl.Listed.Range.End, block.decl.Listed.Body.End = end, end
	}
}
