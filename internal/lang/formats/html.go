package formats

import (
	"bytes"
	"strings"

	"tenon/internal/lang"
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
