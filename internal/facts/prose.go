package facts

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// How many bytes of a signature and of a doc comment an outline keeps.
const (
	maxSignature = 300
	maxDoc       = 2000
)

// Signature returns the source from start to end as one line of bounded length.
func (b *Builder) Signature(start, end uint32) string {
	source := b.tree.Source[start:max(start, end)]
	line := make([]byte, 0, min(len(source), maxSignature+2))
	gap, broken := false, false
	for _, c := range source {
		if isSpace(c) {
			gap, broken = true, broken || c == '\n'
			continue
		}
		if gap && len(line) > 0 {
			switch last := line[len(line)-1]; {
			case broken && (c == ')' || c == ']'):
				line = bytes.TrimSuffix(line, []byte(","))
			case !broken || last != '(' && last != '[':
				line = append(line, ' ')
			}
		}
		gap, broken = false, false
		if line = append(line, c); len(line) > maxSignature {
			break
		}
	}
	return clip(string(line), maxSignature)
}

// FirstLine is Signature for data: it stops, with an ellipsis, where the first line does.
func (b *Builder) FirstLine(start, end uint32) string {
	line, _, more := bytes.Cut(b.tree.Source[start:min(max(start, end), start+4*maxSignature)], []byte("\n"))
	signature := b.Signature(start, start+uint32(len(line)))
	if more && !strings.HasSuffix(signature, "…") {
		signature += "…"
	}
	return signature
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }

// clip shortens text to at most limit bytes and an ellipsis. It never cuts a
// word, since part of a secret would escape masking.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && (!utf8.RuneStart(text[limit]) || text[limit] < utf8.RuneSelf && !strings.ContainsRune(" \n\"'`(,", rune(text[limit]))) {
		limit--
	}
	return text[:limit] + "…"
}

// Documented returns the range of n with the comments directly above it, and
// their text. A blank line ends them, and so does a comment that follows code on
// its line. Earlier siblings for which attached returns true, such as
// attributes, join the range too; attached may be nil.
func (b *Builder) Documented(n syntax.Node, attached func(syntax.Node) bool) (whole Span, doc string) {
	source := b.tree.Source
	whole = b.Trimmed(SpanOf(n))
	code := whole.Start
	var comments []syntax.Node
	for above := n.Previous(); above.Exists(); above = above.Previous() {
		span := b.Trimmed(SpanOf(above))
		if span.Empty() {
			continue
		}
		if attached == nil || !attached(above) {
			isComment := strings.HasSuffix(above.Kind(), "comment") && !bytes.HasPrefix(above.Bytes(), []byte("#!"))
			if !isComment || bytes.Count(source[span.End:whole.Start], []byte("\n")) > 1 || !startsLine(source, span.Start) {
				break
			}
			if isFileHeader(above) {
				if !bytes.HasPrefix(above.Bytes(), []byte("/*")) && licence().Match(above.Bytes()) {
					whole.Start, comments = code, nil // the lines below it are the rest of the licence
				}
				break
			}
			comments = append(comments, above)
		} else {
			code = span.Start
		}
		whole.Start = span.Start
	}
	var text []byte
	for i := len(comments) - 1; i >= 0 && len(text) <= maxDoc; i-- {
		text = appendComment(text, comments[i].Bytes())
	}
	return whole, clip(string(bytes.TrimSpace(text)), maxDoc)
}

var (
	licence       = lazy.Regexp(`\bCopyright\b|SPDX-License-Identifier|@license\b`)
	fileDirective = lazy.Regexp(`^#.*coding[:=]|^#\s*(?:frozen_string_literal|typed):|^///\s*<reference |^//\s*@(?:ts-nocheck|ts-check|flow)\b|^/\*\s*eslint-disable\s`)
)

// isFileHeader reports whether a comment at the top speaks of the whole file, and so
// must not go with the first declaration.
func isFileHeader(comment syntax.Node) bool {
	const reach = 4096
	if comment.Start() > reach || comment.Parent().Parent().Exists() {
		return false
	}
	for above := comment.Previous(); above.Exists(); above = above.Previous() {
		if !strings.HasSuffix(above.Kind(), "comment") && !bytes.HasPrefix(above.Bytes(), []byte("#!")) {
			return false
		}
	}
	return licence().Match(comment.Bytes()) || fileDirective().Match(comment.Bytes())
}

// Trimmed returns span without the white space at its end, which some grammars
// make part of a node.
func (b *Builder) Trimmed(span Span) Span {
	for span.End > span.Start && isSpace(b.tree.Source[span.End-1]) {
		span.End--
	}
	return span
}

func startsLine(source []byte, offset uint32) bool {
	for offset > 0 && (source[offset-1] == ' ' || source[offset-1] == '\t') {
		offset--
	}
	return offset == 0 || source[offset-1] == '\n'
}

// CommentText returns a comment without its markers, as a doc.
func CommentText(comment []byte) string {
	return clip(string(bytes.TrimSpace(appendComment(nil, comment))), maxDoc)
}

func appendComment(text, comment []byte) []byte {
	markers := "/!#"
	if inner, isBlock := bytes.CutPrefix(bytes.TrimSpace(comment), []byte("/*")); isBlock {
		comment, markers = bytes.TrimSuffix(inner, []byte("*/")), "*!"
	}
	for line := range bytes.Lines(comment) {
		text = append(text, bytes.TrimSpace(bytes.TrimLeft(bytes.TrimSpace(line), markers))...)
		text = append(text, '\n')
	}
	return text
}

// DocText returns the text of a doc string without the indentation of its lines.
func DocText(content []byte) string {
	var text []byte
	for line := range bytes.Lines(content) {
		text = append(append(text, bytes.TrimSpace(line)...), '\n')
	}
	return clip(string(bytes.TrimSpace(text)), maxDoc)
}

// isGenerated looks for the notices that generators put in a file's first comments.
func isGenerated(source []byte) bool {
	for line := range bytes.Lines(bytes.ToLower(source[:min(len(source), 1024)])) {
		if line = bytes.TrimSpace(line); len(line) == 0 || !bytes.ContainsAny(line[:1], "/#*") {
			continue
		}
		for _, notice := range []string{"do not edit", "@generated", "auto-generated file", "automatically generated by"} {
			if bytes.Contains(line, []byte(notice)) {
				return true
			}
		}
	}
	return false
}
