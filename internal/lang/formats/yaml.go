package formats

import (
	"iter"

	"tenon/internal/lang"
	"tenon/internal/lang/outline"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// flowScalar matches a plain scalar inside brackets. It may hold quotes, and a "#" that follows no space.
var flowScalar = lazy.Regexp(`^[^\s"'#,:\[\]{}](?:[^\s,:\[\]{}]|:[^\s"',\[\]{}]|[ \t]+[^\s#,:\[\]{}])*`)

var yamlLists = lang.Lists{
	Kinds: "flow_sequence flow_mapping", Separator: ',',
	Tokens: lexer{
		lineComments: []string{"#"}, quotes: `"'`, backslashes: true,
		special: func(rest []byte) int { return len(flowScalar().Find(rest)) },
	}.spans,
}

// openNullValues gives "key:" a place for its value.
func openNullValues(source []byte, symbols []outline.Symbol) {
	for i := range symbols {
		if s := &symbols[i]; s.Node.Kind() == "block_mapping_pair" && source[s.Own.End-1] == ':' {
			openBody(s)
		}
	}
}

// danglingAliases yields each alias that no earlier anchor of its document defines.
func danglingAliases(root syntax.Node) iter.Seq2[syntax.Node, string] {
	return func(yield func(syntax.Node, string) bool) {
		anchors, more := map[string]bool{}, true
		root.Walk(func(n syntax.Node) bool {
			switch n.Kind() {
			case "document":
				clear(anchors)
			case "anchor_name":
				anchors[n.Text()] = true
			case "alias_name":
				more = more && (anchors[n.Text()] || yield(n, "an alias without its anchor"))
			}
			return more
		})
	}
}
