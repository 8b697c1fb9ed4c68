package routes

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// computed stands in a path for a part that is not written out.
const computed = "…"

// literal returns the text of a string, with computed for what is put into it.
func literal(n syntax.Node) (text string, ok bool) {
	return spell(n, func(syntax.Node) string { return computed })
}

func spell(n syntax.Node, inserted func(syntax.Node) string) (text string, ok bool) {
	if kind := n.Kind(); kind != "string" && kind != "template_string" && !strings.HasSuffix(kind, "string_literal") {
		return "", false
	}
	for part := range n.Parts() {
		switch part.Kind() {
		case "string_start", "string_end":
		case "interpolation", "template_substitution":
			text += inserted(part.Part(0))
		case "escape_sequence":
			text += strings.Replace(part.Text(), `\\`, `\`, 1)
		case "string_content":
			text += unbrace(n, part.Text())
		default:
			text += part.Text()
		}
	}
	return text, true
}

// unbrace undoes the doubling of braces in a Python f-string.
func unbrace(str syntax.Node, text string) string {
	if start := str.Part(0); start.Kind() == "string_start" && strings.ContainsAny(start.Text(), "fF") {
		return strings.NewReplacer("{{", "{", "}}", "}").Replace(text)
	}
	return text
}

var (
	percentHole = lazy.Regexp(`%(\(\w+\))?[sdv]`)
	braceHole   = lazy.Regexp(`\{\{|\}\}|\{[^{}]*\}`)
)

// fillBraces returns what Python's and Rust's format make of a text.
func fillBraces(format string) string {
	return braceHole().ReplaceAllStringFunc(format, func(hole string) string {
		if hole == "{{" || hole == "}}" {
			return hole[:1]
		}
		return computed
	})
}

// pathOf returns the path that an argument gives; none gives the empty one.
func (r *reader) pathOf(n syntax.Node) string { return r.textOf(r.source, n, maxHops) }

func (r *reader) textOf(in source, n syntax.Node, hops int) string {
	inner := func(n syntax.Node) string { return r.textOf(in, n, hops) }
	if text, ok := spell(n, inner); ok || !n.Exists() {
		return text
	}
	formatted := func(format syntax.Node) string { return percentHole().ReplaceAllString(inner(format), computed) }
	c, isCall := asCall(n)
	switch {
	case n.Child("operator").Is("+"):
		return inner(n.Child("left")) + inner(n.Child("right"))
	case n.Child("operator").Is("%"):
		return formatted(n.Child("left"))
	case n.Kind() == "parenthesized_expression" || n.Kind() == "as_expression" || n.Kind() == "reference_expression":
		return inner(n.Part(0))
	case isCall && c.name.Is("Sprintf"):
		return formatted(c.arg(0))
	case isCall && c.name.Is("format") && c.receiver.Kind() == "string":
		return fillBraces(inner(c.receiver))
	case n.Kind() == "macro_invocation" && n.Child("macro").Is("format"):
		return fillBraces(inner(n.LastChild().Part(0)))
	case isCall || n.Kind() != "identifier" && !isSelection(n):
		return computed
	case strings.HasPrefix(n.Text(), "http.Method") && methodOf(n) != "":
		return methodOf(n)
	}
	if home, value := r.constant(in, lastName(n)); value.Exists() && hops > 0 {
		return r.textOf(home, value, hops-1)
	}
	return computed
}

// source is a file whose names can be looked up.
type source struct {
	unit *lang.Unit
	tree *syntax.Tree
	// uses gives the name at each offset. It is nil for a file in which few are looked up.
	uses map[uint32]lang.Site
}

func (s source) use(name syntax.Node) (site lang.Site, ok bool) {
	if s.uses != nil || !name.Exists() {
		site, ok = s.uses[name.Start()]
		return site, ok && name.Exists()
	}
	id := slices.IndexFunc(s.unit.Exprs, func(e facts.Expr) bool { return e.At == name.Start() && e.IsUse() })
	return s.unit.Site(facts.ExprID(max(id, 0))), id >= 0
}

// constant returns the expression that a name is given once and for all, and the file that holds it.
func (r *reader) constant(in source, name syntax.Node) (home source, value syntax.Node) {
	site, ok := in.use(name)
	if !ok {
		return home, value
	}
	m := r.resolver.Eval(site)
	if !m.Sure || len(m.Symbols) != 1 || !m.Symbols[0].Kind().IsData() || m.Symbols[0].Unit.Prelude {
		return home, value
	}
	s := m.Symbols[0]
	if home = in; s.Unit.Path != in.unit.Path {
		home = source{unit: s.Unit, tree: r.trees.withText(r, s)}
	}
	if home.tree == nil {
		return home, value
	}
	declared := home.tree.Root().Covering(s.Decl().At, s.Decl().At+uint32(len(s.Name())))
	for _, n := range [...]syntax.Node{declared.Parent(), declared.Parent().Parent()} {
		for _, b := range bindingsIn(n) {
			if lastName(b.target) == declared && !r.mayChange(home, s, n) {
				return home, b.value
			}
		}
	}
	return home, value
}

// mayChange reports whether a symbol can have another value than its declaration gives.
func (r *reader) mayChange(home source, s lang.Symbol, declaration syntax.Node) bool {
	isDefault := declaration.Kind() == "assignment" && declaration.Child("type").Exists() // as in a dataclass
	if len(s.Redeclarations()) > 1 || s.IsMember() && (isDefault || !s.Has(facts.Static) && len(r.resolver.Subtypes(s.Parent())) > 0) {
		return true
	}
	return slices.ContainsFunc(s.Unit.Exprs, func(e facts.Expr) bool {
		return e.IsUse() && e.At != s.Decl().At && s.Unit.Names[e.Name] == s.Name() &&
			(e.Role == facts.AsWrite || s.Kind() == facts.Variable && e.At > 0 && home.tree.Source[e.At-1] == '&')
	})
}

// trees keeps the files that constants were read from, for all readers.
type trees struct{ byPath sync.Map }

// withText returns the tree of the file that declares s, or nil if the declaration holds no string.
func (t *trees) withText(r *reader, s lang.Symbol) *syntax.Tree {
	snapshot, listed := r.graph.Snapshot, s.Listed()
	file := snapshot.File(s.Unit.Path)
	if listed == nil || file == nil {
		return nil
	}
	// A file that cannot be read now leaves the constant computed.
	if doc, err := snapshot.Document(file); err != nil || !bytes.ContainsAny(doc.Text[listed.Range.Start:listed.Range.End], "\"'`") {
		return nil
	}
	parse, _ := t.byPath.LoadOrStore(file.Path, sync.OnceValues(func() (*syntax.Tree, error) { return snapshot.Tree(r.ctx, file) }))
	tree, _ := parse.(func() (*syntax.Tree, error))()
	return tree
}
