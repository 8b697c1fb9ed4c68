package markup

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// scanner reads one file from start to end.
type scanner struct {
	Document
	dialect Dialect
	source  []byte
	at      int
	open    []opened
	// verbatim counts the open elements whose content Vue leaves as it is.
	verbatim int
}

// opened is an element, or a block of Svelte's, that awaits its end.
type opened struct {
	name             string // of a block, with its "#"
	at               int
	scoped, verbatim bool
}

// maxNesting bounds the search for the element that an end tag closes.
const maxNesting = 512

// Scan reads a file. It takes any bytes.
func Scan(dialect Dialect, source []byte) *Document {
	s := &scanner{dialect: dialect, source: source}
	for s.at < len(source) {
		skipped := bytes.IndexAny(source[s.at:], "<{")
		if skipped < 0 {
			break
		}
		switch s.at += skipped; {
		case s.sees("<!--"):
			s.skipPast("-->", "a comment that never ends")
		case s.sees("</") && isLetter(s.byteAt(s.at+2)):
			s.endTag()
		case s.sees("<") && isLetter(s.byteAt(s.at+1)):
			s.element(s.startTag())
		case s.sees("{{") && dialect == Vue && s.verbatim == 0 && len(s.open) > 0:
			s.interpolation()
		case s.sees("{") && dialect == Svelte:
			s.svelteTag(s.braced())
		default:
			s.at++
		}
	}
	s.closeDownTo(0)
	return &s.Document
}

func span(start, end int) facts.Span { return facts.Span{Start: uint32(start), End: uint32(end)} }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func (s *scanner) byteAt(at int) byte {
	if at < len(s.source) {
		return s.source[at]
	}
	return 0
}

func (s *scanner) sees(text string) bool { return bytes.HasPrefix(s.source[s.at:], []byte(text)) }

func (s *scanner) text(at facts.Span) string { return string(s.source[at.Start:at.End]) }

func (s *scanner) trimmed(at facts.Span) facts.Span { return Trimmed(s.source, at) }

// Trimmed returns a span of source without the white space at its ends.
func Trimmed(source []byte, at facts.Span) facts.Span {
	for !at.Empty() && isSpace(source[at.Start]) {
		at.Start++
	}
	for !at.Empty() && isSpace(source[at.End-1]) {
		at.End--
	}
	return at
}

// add takes a part, unless it is one that must hold something and does not.
func (s *scanner) add(kind Kind, at facts.Span) {
	if kind == Open || kind == Close || !s.trimmed(at).Empty() {
		s.Parts = append(s.Parts, Part{kind, at})
	}
}

func (s *scanner) complain(at int, problem string) { s.flaws = append(s.flaws, flaw{at, problem}) }

// skipPast moves past the next end, and returns where that starts. If there is none, it
// complains and returns -1.
func (s *scanner) skipPast(end, problem string) int {
	skipped := bytes.Index(s.source[s.at:], []byte(end))
	if skipped < 0 {
		s.complain(s.at, problem)
		s.at = len(s.source)
		return -1
	}
	s.at += skipped + len(end)
	return s.at - len(end)
}

// until moves on to the next space or byte of stops, and returns what it passed.
func (s *scanner) until(stops string) facts.Span {
	start := s.at
	for s.at < len(s.source) && !isSpace(s.source[s.at]) && strings.IndexByte(stops, s.source[s.at]) < 0 {
		s.at++
	}
	return span(start, s.at)
}

func (s *scanner) skipSpace() {
	for isSpace(s.byteAt(s.at)) {
		s.at++
	}
}

const (
	voidElements = "area base br col embed hr img input link meta param source track wbr"
	// An element of mayStayOpen needs no end tag, and an end tag of one needs no start.
	mayStayOpen = "html head body p li dt dd option optgroup caption colgroup thead tbody tfoot tr td th rt rp"
)

func (s *scanner) folded(name facts.Span) string {
	if s.dialect == HTML {
		return strings.ToLower(s.text(name))
	}
	return s.text(name)
}

func (s *scanner) element(t tag) {
	name, isBlock := s.folded(t.name), s.dialect == Vue && len(s.open) == 0
	language := s.text(t.valueOf(s, "lang"))
	switch {
	case name == "script":
		s.script(t)
	case name == "style":
		s.style(s.rawText(t))
	case isBlock && name == "template" && language != "" && language != "html":
		s.add(Unread, s.rawText(t))
	case isBlock && name != "template", s.dialect == HTML && (name == "textarea" || name == "title"):
		s.rawText(t)
	default:
		s.push(opened{name: name, at: int(t.name.Start), verbatim: s.dialect == Vue && t.has(s, "v-pre")})
		s.attributes(t)
		if t.closed || lang.Among(name, voidElements) {
			s.pop()
		}
	}
}

func (s *scanner) attributes(t tag) {
	switch {
	case s.dialect == HTML:
		for _, a := range t.attributes {
			const scheme = "javascript:"
			switch name, value := s.folded(a.name), s.text(a.value); {
			case int(a.value.End) == len(s.source):
			case strings.HasPrefix(name, "on") && !strings.Contains(name, "-") && (a.quoted || strings.HasSuffix(value, ")")):
				s.add(Expression, a.value)
			case name == "href" && strings.HasPrefix(value, scheme) && strings.Contains(value, "(") && !strings.Contains(value, "%"):
				s.add(Expression, span(int(a.value.Start)+len(scheme), int(a.value.End)))
			}
		}
	case s.dialect == Svelte:
		s.svelteAttributes(t)
	case s.verbatim == 0:
		s.vueAttributes(t)
	}
}

// rawText moves past the end tag of an element that holds no others, and returns its content.
func (s *scanner) rawText(t tag) facts.Span {
	start, end := s.at, []byte("</"+s.text(t.name))
	if t.closed && s.dialect != HTML {
		return span(start, start)
	}
	for s.skipPast("</", "an element that is never closed") >= 0 {
		if at := s.at - len("</"); bytes.EqualFold(s.source[at:min(at+len(end), len(s.source))], end) {
			s.skipPast(">", "a tag that never ends")
			return span(start, at)
		}
	}
	return span(start, start)
}

func (s *scanner) script(t tag) {
	content, language := s.rawText(t), strings.ToLower(s.text(t.valueOf(s, "lang")))
	kind := strings.ToLower(s.text(t.valueOf(s, "type")))
	if kind == "module" {
		s.Modules = append(s.Modules, content)
	}
	if !lang.Among(kind, "module text/javascript application/javascript text/babel text/typescript") && kind != "" {
		return // data, or a template
	}
	s.add(Source, t.valueOf(s, "src"))
	if language != "" && !lang.Among(language, "js jsx ts tsx javascript typescript") {
		s.add(Unread, content)
		return
	}
	s.Typed = s.Typed || strings.HasPrefix(language, "t")
	s.Setup = s.Setup || t.has(s, "setup")
	s.add(Script, content)
}

func (s *scanner) endTag() {
	s.at += len("</")
	name := s.until(">")
	s.skipPast(">", "a tag that never ends")
	if s.close(s.folded(name), int(name.Start)) && s.verbatim == 0 && s.isComponent(name) {
		s.add(Component, name)
	}
}

func (s *scanner) isComponent(name facts.Span) bool {
	first := s.source[name.Start]
	return s.dialect != HTML && ('A' <= first && first <= 'Z' || strings.Contains(s.text(name), "."))
}

// close ends the innermost element or block of a name, and reports whether there was one.
func (s *scanner) close(name string, at int) bool {
	nearest := max(0, len(s.open)-maxNesting)
	for i, o := range slices.Backward(s.open[nearest:]) {
		if o.name == name {
			s.closeDownTo(nearest + i + 1)
			s.pop()
			return true
		}
	}
	if !lang.Among(name, mayStayOpen) && !lang.Among(name, voidElements) {
		s.complain(at, "an end tag that closes nothing")
	}
	return false
}

func (s *scanner) closeDownTo(depth int) {
	for len(s.open) > depth {
		if o := s.open[len(s.open)-1]; strings.HasPrefix(o.name, "#") {
			s.complain(o.at, "a block that is never closed")
		} else if s.dialect == Vue || !lang.Among(o.name, mayStayOpen) {
			s.complain(o.at, "an element that is never closed")
		}
		s.pop()
	}
}

func (s *scanner) push(o opened) {
	if s.open = append(s.open, o); o.verbatim {
		s.verbatim++
	}
}

func (s *scanner) pop() {
	s.unscope()
	if s.open[len(s.open)-1].verbatim {
		s.verbatim--
	}
	s.open = s.open[:len(s.open)-1]
}

// scope gives the innermost element or block a scope of its own, if it has none yet.
func (s *scanner) scope() {
	if n := len(s.open); n > 0 && !s.open[n-1].scoped {
		s.open[n-1].scoped = true
		s.add(Open, span(s.at, s.at))
	}
}

func (s *scanner) unscope() {
	if o := &s.open[len(s.open)-1]; o.scoped {
		o.scoped = false
		s.add(Close, span(s.at, s.at))
	}
}
