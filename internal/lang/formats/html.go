package formats

import (
	"bytes"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/outline"
	"tenon/internal/syntax"
)

// htmlWorkarounds respell the "<", ">" and "&" that may stand bare in text.
var htmlWorkarounds = []lang.Workaround{
	lang.Respell(`(<)[^A-Za-z/!]|(&)[^A-Za-z#]`, "x", "text", "attribute_value"),
	lang.Respell(`(>)`, "x", "text"),
}

// isLooseHTML reports whether source is a template, or leaves out end tags as HTML
// allows. The grammar follows only some of the rules for those.
func isLooseHTML(source []byte) bool {
	lower := bytes.ToLower(source)
	count := func(text string) int { return bytes.Count(lower, []byte(text)) }
	for name := range strings.FieldsSeq("html head body p li dt dd option optgroup caption colgroup thead tbody tfoot tr td th rt rp") {
		if count("<"+name+">")+count("<"+name+" ") > count("</"+name+">") {
			return true
		}
	}
	return hasTags(source)
}

const voidElements = "area base br col embed hr img input link meta param source track wbr"

// closedBy has the start tags that end an element whose end tag is left out, by the HTML standard.
var closedBy = map[string]string{
	"p": "address article aside blockquote details dialog div dl fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 " +
		"header hgroup hr main menu nav ol p pre search section table ul li dt dd td th tr tbody tfoot",
	"head": "body", "li": "li", "dt": "dt dd", "dd": "dt dd", "rt": "rt rp", "rp": "rt rp",
	"option": "option optgroup hr", "optgroup": "optgroup hr",
	"caption": "colgroup col thead tbody tfoot tr", "colgroup": "colgroup thead tbody tfoot tr",
	"thead": "tbody tfoot", "tbody": "tbody tfoot", "tr": "tr tbody tfoot", "td": "td th tr tbody tfoot", "th": "td th tr tbody tfoot",
}

func tagName(element syntax.Node) string {
	return strings.ToLower(element.FirstChild().ChildOfKind("tag_name").Text())
}

// measureElements makes all between an element's tags its body, and ends one without an end tag
// where a browser does. The grammar runs on over the text after an <img>, and a list after a <p>.
func measureElements(source []byte, symbols []outline.Symbol) {
	for i := range symbols {
		s := &symbols[i]
		opening, closing := s.Node.FirstChild(), s.Node.ChildOfKind("end_tag")
		if opening.Kind() != "start_tag" || opening.End() > s.Own.End {
			continue
		}
		switch name := tagName(s.Node); {
		case lang.Among(name, voidElements):
			s.Own.End, s.Body = opening.End(), facts.Span{}
		case closing.Exists() && !closing.IsMissing() && closing.Start() <= s.Own.End:
			s.Body = trimmed(source, opening.End(), closing.Start())
		case closedBy[name] != "":
			if s.Body = trimmed(source, opening.End(), impliedEnd(s.Node, closedBy[name], s.Own.End)); s.At.End <= s.Body.End {
				s.Own.End = s.Body.End
			}
		}
	}
}

// impliedEnd returns the start of the first child that has one of the names, or else end.
// It also looks inside the children that have no end tag either.
func impliedEnd(element syntax.Node, names string, end uint32) uint32 {
	element.Walk(func(n syntax.Node) bool {
		if n.Kind() != "element" || n.Start() >= end {
			return false
		}
		if n != element && lang.Among(tagName(n), names) {
			end = n.Start()
		}
		return !n.Has("end_tag")
	})
	return end
}
