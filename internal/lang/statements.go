package lang

import (
	"iter"
	"slices"

	"tenon/internal/syntax"
)

// Where semicolons are optional, a statement that starts with a bracket or an operator continues the one
// above it. This file keeps edits from joining two such statements.

// EndBeforeGuard returns the end of the statement n, less a semicolon that starts a later
// line, as in ";(…)". That one keeps what follows from joining what precedes.
func EndBeforeGuard(n syntax.Node) uint32 {
	source, last := n.Source(), n
	for last.FirstChild().Exists() {
		last = last.LastChild()
	}
	code, rest := last.PreviousCode(), source[last.End():]
	if last.Kind() == ";" && code.Exists() && slices.Contains(source[code.End():last.Start()], '\n') && len(rest) > 0 && rest[0] != '\n' && rest[0] != '\r' {
		return code.End()
	}
	return n.End()
}

// RunOns returns the TreeFlaws of the lines that are laid out as statements of their own, and
// parsed as more of the one above. blocks are the kinds that hold statements, with spaces between them.
// joint returns the child of a node, if any, that could as well start a statement.
func RunOns(blocks string, joint func(n syntax.Node) syntax.Node) func(root syntax.Node) iter.Seq2[syntax.Node, string] {
	return func(root syntax.Node) iter.Seq2[syntax.Node, string] {
		return func(yield func(syntax.Node, string) bool) {
			more := true
			root.Walk(func(n syntax.Node) bool {
				if part := joint(n); more && part.Exists() && looksLikeStatement(part, blocks) {
					more = yield(part, `this line would continue the statement above it; put a ";" between them`)
				}
				return more
			})
		}
	}
}

// looksLikeStatement reports whether part opens a line, outside all brackets of its statement and no further in than that.
func looksLikeStatement(part syntax.Node, blocks string) bool {
	indent, opensLine := part.Indent()
	if !opensLine {
		return false
	}
	statement := part.Parent()
	for ; statement.Exists() && !Among(statement.Parent().Kind(), blocks); statement = statement.Parent() {
		if isInBrackets(statement) {
			return false
		}
	}
	if !statement.Exists() || statement.HasError() {
		return false
	}
	outer, _ := statement.Indent()
	return len(indent) <= len(outer)
}

// isInBrackets reports whether the parent of n opens a bracket before it, and closes that after it.
func isInBrackets(n syntax.Node) (open bool) {
	for c := n.Parent().FirstChild(); c.Exists() && c != n; c = c.Next() {
		switch c.Kind() {
		case "(", "[", "{", "${":
			if open = true; c.Start() == n.Parent().Start() {
				return true // it lasts to the end, and may hold very many
			}
		case ")", "]", "}":
			open = false
		}
	}
	return open
}
