package formats

import (
	"bytes"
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

func blockScalars(root syntax.Node) (blocks []lang.TextBlock) {
	root.Walk(func(n syntax.Node) bool {
		if n.Kind() == "block_scalar" {
			blocks = append(blocks, blockScalar(n))
		}
		return true
	})
	return blocks
}

// blockScalar takes as the tail all blank lines after a header with "+", and otherwise
// those up to the last that is wider than the text is indented.
func blockScalar(n syntax.Node) lang.TextBlock {
	source := n.Source()
	block := lang.TextBlock{Text: trimmed(source, n.Start(), n.End())}
	header, text, _ := bytes.Cut(source[block.Text.Start:block.Text.End], []byte("\n"))
	keeps := bytes.Contains(bytes.Fields(header)[0], []byte("+"))
	lead := text[:len(text)-len(bytes.TrimLeft(text, " \r\n"))]
	indent := len(lead) - bytes.LastIndexByte(lead, '\n') - 1
	_, below, _ := bytes.Cut(source[block.Text.End:], []byte("\n"))
	length := 0
	for line := range bytes.Lines(below) {
		if len(bytes.TrimSpace(line)) > 0 {
			break
		}
		if length += len(line); keeps || len(text) > 0 && len(bytes.TrimRight(line, "\r\n")) > indent {
			block.Tail = below[:length]
		}
	}
	return block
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
