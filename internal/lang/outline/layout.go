package outline

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// layout finds where symbols start and end in the text. Grammars without closing
// brackets count the comments above one symbol into the one before, so the tree cannot tell.
type layout struct {
	b      *facts.Builder
	source []byte
	isData bool
	// comments maps the end of each comment to its start.
	comments map[uint32]uint32
}

func isComment(n syntax.Node) bool {
	return n.IsNamed() && (strings.HasSuffix(n.Kind(), "comment") || n.IsExtra() && !n.IsError())
}

func newLayout(b *facts.Builder, root syntax.Node, isData bool) layout {
	l := layout{b, b.Source(), isData, map[uint32]uint32{}}
	root.Walk(func(n syntax.Node) bool {
		if !isComment(n) {
			return true
		}
		if span := l.trimmed(facts.SpanOf(n)); !span.Empty() {
			l.comments[span.End] = span.Start
		}
		return false
	})
	return l
}

// trimmed returns span without the white space around it.
func (l layout) trimmed(span facts.Span) facts.Span {
	if span = l.b.Trimmed(span); !span.Empty() {
		span.Start = span.End - uint32(len(bytes.TrimLeft(l.source[span.Start:span.End], " \t\r\n")))
	}
	return span
}

// tight also drops the comments at the end.
func (l layout) tight(span facts.Span) facts.Span {
	for span = l.trimmed(span); ; {
		start, found := l.comments[span.End]
		if !found || start <= span.Start {
			return span
		}
		span = l.trimmed(facts.Span{Start: span.Start, End: start})
	}
}

// maxColumn bounds the search for the start of a line, which minified files would make quadratic.
const maxColumn = 512

// lead returns what precedes an offset on its line.
func (l layout) lead(offset uint32) []byte {
	before := l.source[offset-min(offset, maxColumn) : offset]
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// endOfIndented returns the end of span, or of the lines after it that are indented further than its start.
func (l layout) endOfIndented(span facts.Span) uint32 {
	column, end := len(l.lead(span.Start)), span.End
	at := end
	for line := range bytes.Lines(l.source[end:]) {
		text := bytes.TrimLeft(line, " \t")
		if at > span.End && len(bytes.TrimSpace(text)) > 0 {
			if len(line)-len(text) <= column {
				break
			}
			end = at + uint32(len(bytes.TrimRight(line, " \t\r\n")))
		}
		at += uint32(len(line))
	}
	return end
}

// documented returns own with the comments directly above it, up to any directive, and their text.
func (l layout) documented(n syntax.Node, own facts.Span, directives []string) (whole facts.Span, doc string) {
	if !l.isData {
		whole, doc = l.b.Documented(n, nil)
		return facts.Span{Start: min(whole.Start, own.Start), End: own.End}, doc
	}
	whole, indent := own, l.lead(own.Start)
	for len(bytes.TrimSpace(indent)) == 0 {
		above := l.b.Trimmed(facts.Span{End: whole.Start}).End
		start, found := l.comments[above]
		if !found || bytes.Count(l.source[above:whole.Start], []byte("\n")) != 1 || !bytes.Equal(l.lead(start), indent) {
			break
		}
		if slices.ContainsFunc(directives, func(prefix string) bool { return bytes.HasPrefix(l.source[start:], []byte(prefix)) }) {
			break
		}
		whole.Start = start
	}
	// What opens a file speaks of all of it: a licence, a schema, a parser's directive.
	if whole.Start == 0 || whole == own {
		return own, ""
	}
	return whole, commentText(l.source[whole.Start:own.Start])
}

func commentText(comments []byte) string {
	var text []byte
	for line := range bytes.Lines(comments) {
		line = bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(line), []byte("<!")), []byte("-->"))
		text = append(append(text, bytes.TrimPrefix(line, []byte("--"))...), '\n')
	}
	return facts.CommentText(text)
}

func (l layout) withoutComments(span facts.Span) string {
	text := slices.Clone(l.source[span.Start:span.End])
	for end := span.End; end > span.Start && len(l.comments) > 0; end-- {
		if start, found := l.comments[end]; found && start > span.Start {
			text = slices.Delete(text, int(start-span.Start), int(end-span.Start))
		}
	}
	return string(text)
}

const maxName = 200

// name returns the text of span as one line without quotes, and where that is written.
func (l layout) name(span facts.Span) (string, facts.Span) {
	span = l.trimmed(span)
	if written := l.source[span.Start:span.End]; len(unquoted(written)) < len(written) && len(bytes.TrimSpace(unquoted(written))) > 0 {
		span = facts.Span{Start: span.Start + 1, End: span.End - 1}
	}
	words := strings.Fields(l.withoutComments(facts.Span{Start: span.Start, End: min(span.End, span.Start+4*maxName)}))
	name := strings.Join(words, " ")
	// Only whole words are dropped, since part of a secret would escape masking.
	for len(name) > maxName || span.End > span.Start+4*maxName && !strings.HasSuffix(name, "…") {
		words = words[:max(len(words)-1, 0)]
		name = strings.Join(words, " ") + "…"
	}
	return name, span
}
