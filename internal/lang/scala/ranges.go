package scala

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// list puts d in the outline, with any "end" marker. Its signature runs from after the annotations to end.
func (x *extractor) list(d *facts.Draft, n syntax.Node, end uint32, body syntax.Node) *facts.Symbol {
	whole, doc := x.documented(statementOf(n))
	whole.End = codeEnd(n)
	first := n.FirstChild()
	for first.Kind() == "annotation" || first.IsExtra() {
		first = first.Next()
	}
	s := x.List(d, whole)
	s.Signature, s.Doc = strings.TrimRight(x.Signature(max(first.Start(), n.Start()), min(end, whole.End)), " ="), doc
	if body.Exists() {
		s.Body = facts.Span{Start: body.Start(), End: codeEnd(body)}
	}
	if colon := body.FirstChild(); colon.Kind() == ":" && colon.Next().Exists() {
		s.Body.Start = colon.Next().Start()
	}
	s.Range.End = x.endMarker(d, n)
	return s
}

// endMarker makes the name in an "end" that closes the definition n a use of d, and returns
// where the two end. The grammar puts a marker inside the definition, beside it or further out.
func (x *extractor) endMarker(d *facts.Draft, n syntax.Node) uint32 {
	source, end := x.Source(), codeEnd(n)
	for _, at := range []uint32{end - min(end, uint32(len("end "+d.Name))), uint32(len(source) - len(skipComments(source[end:])))} {
		line, _, _ := bytes.Cut(source[at:], []byte("\n"))
		words := strings.Fields(string(line[:min(len(line), len(d.Name)+8)]))
		if len(words) < 2 || words[0] != "end" || at <= n.Start() || x.column(at) != x.column(n.Start()) {
			continue
		}
		if words[1] == d.Name && bytes.HasPrefix(line, []byte("end "+d.Name)) {
			x.MemberAt(x.Refer(d), d.Name, at+uint32(len("end ")), facts.AsValue, closed)
		} else if !lang.Among(words[1], "given val") {
			continue
		}
		return max(end, at+uint32(len("end "+words[1])))
	}
	return end
}

// skipComments returns source from the first thing that is no space or line comment.
func skipComments(source []byte) []byte {
	for source = bytes.TrimLeft(source, " \t\r\n"); bytes.HasPrefix(source, []byte("//")); source = bytes.TrimLeft(source, " \t\r\n") {
		_, source, _ = bytes.Cut(source, []byte("\n"))
	}
	return source
}

// codeEnd returns where n ends, less the comments and blank lines that an indented body takes in.
func codeEnd(n syntax.Node) uint32 {
	for {
		last := n.LastChild()
		for last.Exists() && (last.IsExtra() && !last.IsError() || last.Start() == last.End()) {
			last = last.Previous()
		}
		if !last.Exists() || strings.Contains(n.Kind(), "string") {
			return n.End()
		}
		n = last
	}
}

func (x *extractor) column(at uint32) int {
	return int(at) - bytes.LastIndexByte(x.Source()[:at], '\n')
}

// statementOf returns n with what cannot stand without it: the "case" of an enum, or an extension on its line.
func statementOf(n syntax.Node) syntax.Node {
	switch parent := n.Parent(); {
	case n.Kind() == "full_enum_case" && !parent.Has(","):
		return parent
	case parent.Kind() == "extension_definition" && !parent.Has("{") && !bytes.Contains(parent.Bytes()[:n.Start()-parent.Start()], []byte("\n")):
		return parent
	}
	return n
}

// documented is [facts.Builder.Documented], which also finds the comments that the grammar
// has put at the end of the indented body before n.
func (x *extractor) documented(n syntax.Node) (facts.Span, string) {
	whole, doc := x.Documented(n, nil)
	if whole.Start < n.Start() {
		return whole, doc
	}
	var comments []string
	for above := lastToken(n.Previous()); strings.HasSuffix(above.Kind(), "comment") && above.End() <= whole.Start; above = lastToken(above.Previous()) {
		if x.column(above.Start()) != x.column(n.Start()) || bytes.Count(x.Source()[above.End():whole.Start], []byte("\n")) > 1 {
			break
		}
		whole.Start, comments = above.Start(), append(comments, facts.CommentText(above.Bytes()))
	}
	slices.Reverse(comments)
	return whole, facts.DocText([]byte(strings.Join(comments, "\n")))
}

// lastToken returns the token or comment that n ends in.
func lastToken(n syntax.Node) syntax.Node {
	for !n.IsExtra() && n.LastChild().Exists() {
		for n = n.LastChild(); n.Start() == n.End() && n.Previous().Exists(); {
			n = n.Previous()
		}
	}
	return n
}
