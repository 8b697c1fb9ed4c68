package syntax

import (
	"fmt"
	"strings"
)

// Dump returns n and all below it, a node a line, spelled as in an outline file.
func (n Node) Dump() string {
	var out strings.Builder
	n.dump(&out, 0)
	return out.String()
}

func (n Node) dump(out *strings.Builder, depth int) {
	out.WriteString(strings.Repeat("  ", depth))
	if field := n.Field(); field != "" {
		out.WriteString("@" + field + " ")
	}
	if n.IsMissing() {
		out.WriteString("MISSING ")
	}
	switch {
	case !n.IsNamed():
		quoted := fmt.Sprintf("%q", n.Kind())
		fmt.Fprintf(out, "'%s'\n", strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`))
	case n.FirstChild().Exists():
		fmt.Fprintf(out, "%s %d-%d\n", n.Kind(), n.Start(), n.End())
	default:
		fmt.Fprintf(out, "%s %d-%d %.60q\n", n.Kind(), n.Start(), n.End(), n.Text())
	}
	for child := range n.Children() {
		child.dump(out, depth+1)
	}
}
