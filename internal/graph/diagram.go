package graph

import (
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns the network as a Mermaid flowchart.
func (n Network) Mermaid() string {
	label := func(node string) string {
		var escaped strings.Builder
		for _, r := range node {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._- ", r) {
				escaped.WriteRune(r)
			} else {
				fmt.Fprintf(&escaped, "#%d;", r)
			}
		}
		return escaped.String()
	}
	return n.draw("flowchart LR\n", "  n%d[\"%s\"]\n", "  n%d --> n%d\n", label)
}

// DOT returns the network in Graphviz's language.
func (n Network) DOT() string {
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "&", "&amp;")
	return n.draw("digraph imports {\n", "  n%d [label=\"%s\"];\n", "  n%d -> n%d;\n", escapes.Replace) + "}\n"
}

func (n Network) draw(head, nodeFormat, edgeFormat string, label func(string) string) string {
	var out strings.Builder
	out.WriteString(head)
	nodes, ids := n.Nodes(), map[string]int{}
	for id, node := range nodes {
		ids[node] = id
		fmt.Fprintf(&out, nodeFormat, id, label(node))
	}
	for id, node := range nodes {
		for _, to := range n[node] {
			fmt.Fprintf(&out, edgeFormat, id, ids[to])
		}
	}
	return out.String()
}
