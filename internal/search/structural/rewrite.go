package structural

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// Template is the code that takes the place of a pattern's matches.
type Template struct {
	pattern *Pattern
	source  string
	holes   []piece
	// quoted are its strings, and isRun reports that it is several statements.
	quoted []piece
	isRun  bool
}

// Template fails with invalid_input if source has a hole that the pattern lacks.
func (p *Pattern) Template(ctx context.Context, source string) (*Template, error) {
	t := &Template{pattern: p, source: dedent(source)}
	r, err := p.read(ctx, t.source, nil)
	if err != nil {
		return nil, err
	}
	if r != nil {
		t.isRun = r.isRun
		t.quoted = slices.DeleteFunc(r.pieces, func(c piece) bool { return c.isHole || !strings.ContainsAny(c.text, "\"'`") })
	}
	for _, hole := range holesIn(t.source) {
		isBound := slices.ContainsFunc(p.plain.pieces, func(c piece) bool { return c.isHole && c.text == hole.text && c.text != "" })
		if isBound {
			t.holes = append(t.holes, hole)
		} else if !t.isQuoted(hole.start) {
			return nil, failure.New(failure.InvalidInput, "the new text has the hole %s, which the pattern does not bind", t.source[hole.start:hole.end])
		}
	}
	return t, nil
}

func (t *Template) isQuoted(offset int) bool {
	return slices.ContainsFunc(t.quoted, func(c piece) bool { return c.start <= offset && offset < c.end })
}

// Refusal is a match that cannot be rewritten faithfully.
type Refusal struct {
	At  uint32
	Why string
}

// Rewrite returns the splices that replace matches in a tree, those inside the holes
// of others too. It adds the parentheses that precedence needs. Matches that would
// lose a comment, or regroup the code around them, are left alone and returned.
func (t *Template) Rewrite(ctx context.Context, tree *syntax.Tree, matches []Match) (splices []text.Splice, refused []Refusal, err error) {
	w := &rewriter{Template: t, tree: tree, wrapped: map[slot]bool{}}
	for _, m := range matches {
		if m = withComments(m, tree.Source); t.dropsText(m, tree.Source) {
			refused = append(refused, Refusal{m.Start, "would lose a comment or directive"})
		} else {
			w.matches = append(w.matches, m)
		}
	}
	for {
		w.out, w.placed, w.splices = nil, nil, nil
		w.code(facts.Span{End: uint32(len(tree.Source))}, -1, indentation{})
		broken, err := w.regrouped(ctx)
		if err != nil || len(broken) == 0 {
			return w.splices, refused, err
		}
		var hopeless []int
		for _, p := range broken {
			if t.pattern.language.Editing.Patterns.Parentheses && !p.isRun && !w.wrapped[p.slot] {
				w.wrapped[p.slot] = true
			} else if !slices.Contains(hopeless, p.match) {
				hopeless = append(hopeless, p.match)
				refused = append(refused, Refusal{w.matches[p.match].Start, "the new code would not stand as one piece there"})
			}
		}
		for _, i := range hopeless {
			w.matches[i].Node = syntax.Node{}
		}
	}
}

// withComments stretches the $$$ captures of a match over the comments beside them.
func withComments(m Match, source []byte) Match {
	m.Captures = slices.Clone(m.Captures)
	for i := range m.Captures {
		c := &m.Captures[i]
		if !c.isMany {
			continue
		}
		from, to := m.Start, m.End
		for _, taken := range m.taken() {
			if taken.End <= c.Start {
				from = max(from, taken.End)
			} else if taken.Start >= c.End {
				to = min(to, taken.Start)
			}
		}
		gap := source[from:max(from, to)]
		start := from + uint32(len(gap)-len(bytes.TrimLeft(gap, ", \t\r\n")))
		if end := from + uint32(len(bytes.TrimRight(gap, ", \t\r\n"))); start < end {
			c.Span = facts.Span{Start: start, End: end}
		}
	}
	return m
}

// taken returns where the tokens and captures of a match stand, in order.
func (m *Match) taken() []facts.Span {
	taken := slices.Clone(m.tokens)
	for _, c := range m.Captures {
		if !c.Empty() {
			taken = append(taken, c.Span)
		}
	}
	slices.SortFunc(taken, func(a, b facts.Span) int { return int(a.Start) - int(b.Start) })
	return taken
}

// dropsText reports whether a match holds text that neither tokens nor holes took.
func (t *Template) dropsText(m Match, source []byte) bool {
	at := m.Start
	for _, span := range m.taken() {
		if at < span.Start && len(bytes.Trim(source[at:span.Start], ",;\\ \t\r\n")) > 0 {
			return true
		}
		at = max(at, span.End)
	}
	return false
}

// slot is a match as a whole, or one hole of the template in it.
type slot struct{ match, hole int }

const whole = -1

// placement is where a slot's text stands in the output.
type placement struct {
	slot
	facts.Span
	isRun bool
}

// indentation replaces one start of a line by another.
type indentation struct{ from, to string }

type rewriter struct {
	*Template
	tree *syntax.Tree
	// matches whose Node is "none" have been refused.
	matches []Match
	wrapped map[slot]bool

	out     []byte
	placed  []placement
	splices []text.Splice
}

// code writes a part of the source with its matches replaced, other than the match
// that it is part of and those before that.
func (w *rewriter) code(span facts.Span, within int, indent indentation) {
	at := span.Start
	for i := within + 1; i < len(w.matches) && w.matches[i].Start < span.End; i++ {
		m := &w.matches[i]
		if m.Start < at || m.End > span.End || !m.Node.Exists() {
			continue
		}
		replaced := m.Span
		if w.source == "" {
			replaced = w.vacated(m, facts.Span{Start: at, End: span.End})
		}
		w.copy(at, replaced.Start, indent)
		written := len(w.out)
		w.expand(i)
		if at = replaced.End; within < 0 {
			w.splices = append(w.splices, text.Splice{Start: int(replaced.Start), End: int(replaced.End), Text: string(w.out[written:])})
		}
	}
	w.copy(at, span.End, indent)
}

// vacated returns what goes when a match is deleted: its lines, if it is a statement
// of a list that has them to itself.
func (w *rewriter) vacated(m *Match, bounds facts.Span) facts.Span {
	source, statement := w.tree.Source, m.Node
	for parent := statement.Parent(); parent.Parent().Exists() && parent.Start() == m.Start && endsAt(parent, m.End) && !slices.Contains(w.pattern.language.Editing.Patterns.Lists, parent.Kind()); {
		statement, parent = parent, parent.Parent()
	}
	list := statement.Parent()
	isListed := !list.Parent().Exists() || list.FirstChild().Is("{") || slices.Contains(w.pattern.language.Editing.Patterns.Lists, list.Kind())
	before, after := bytes.TrimRight(source[:m.Start], " \t"), bytes.TrimLeft(source[m.End:], "; \t\r")
	lines := facts.Span{Start: uint32(len(before)), End: uint32(len(source) - len(after) + 1)}
	if !isListed || len(before) > 0 && before[len(before)-1] != '\n' || !bytes.HasPrefix(after, []byte("\n")) || lines.Start < bounds.Start || lines.End > bounds.End {
		return m.Span
	}
	return lines
}

func (w *rewriter) copy(start, end uint32, indent indentation) {
	for at := start; at < end; {
		line := w.tree.Source[at:end]
		if i := bytes.IndexByte(line, '\n'); i >= 0 && indent.from != indent.to {
			line = line[:i+1]
		}
		w.out, at = append(w.out, line...), at+uint32(len(line))
		rest := w.tree.Source[at:end]
		if at < end && bytes.HasPrefix(rest, []byte(indent.from)) && rest[0] != '\n' && rest[0] != '\r' && !isInText(w.tree.Root().Covering(at-1, at)) {
			w.out, at = append(w.out, indent.to...), at+uint32(len(indent.from))
		}
	}
}

func isInText(n syntax.Node) bool {
	for n.Exists() && !isQuoted(n) {
		n = n.Parent()
	}
	return n.Exists()
}

// indentOf returns the white space that starts the last line of source.
func indentOf(source []byte) string {
	line := source[bytes.LastIndexByte(source, '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// expand writes the template for match i.
func (w *rewriter) expand(i int) {
	indent, at := indentOf(w.out), 0
	literal := func(end int) {
		for ; at < end; at++ {
			w.out = append(w.out, w.source[at])
			if w.source[at] == '\n' && !w.isQuoted(at) && w.source[at+1] != '\n' {
				w.out = append(w.out, indent...)
			}
		}
	}
	w.place(slot{i, whole}, w.isRun, w.source != "", func() {
		start := len(w.out)
		for h, hole := range w.holes {
			literal(hole.start)
			at = hole.end
			c := w.matches[i].Capture(hole.text)
			if c.Empty() {
				at += w.dropSeparator(start, w.source[at:])
				continue
			}
			shift := indentation{indentOf(w.tree.Source[:c.Start]), indentOf(w.out)}
			isCompound := len(c.nodes) > 1 || len(c.nodes) == 1 && inner(c.nodes[0]).Exists()
			w.place(slot{i, h}, c.isMany, isCompound && !w.isQuoted(hole.start), func() { w.code(c.Span, i, shift) })
		}
		literal(len(w.source))
	})
}

// dropSeparator removes the comma or line that went with an empty hole: from the output
// since start, or else from rest, of which it returns the bytes to skip.
func (w *rewriter) dropSeparator(start int, rest string) int {
	written := bytes.TrimRight(w.out[start:], " \t")
	switch {
	case strings.HasPrefix(rest, ","):
		return len(rest) - len(strings.TrimLeft(rest[1:], " "))
	case bytes.HasSuffix(written, []byte(",")), bytes.HasSuffix(written, []byte("\n")) && (rest == "" || rest[0] == '\n'):
		w.out = w.out[:start+len(written)-1]
	}
	return 0
}

func (w *rewriter) place(s slot, isRun, isChecked bool, write func()) {
	start := len(w.out)
	if w.wrapped[s] {
		w.out = append(w.out, '(')
	}
	write()
	if w.wrapped[s] {
		w.out = append(w.out, ')')
	}
	if isChecked && start < len(w.out) {
		w.placed = append(w.placed, placement{s, facts.Span{Start: uint32(start), End: uint32(len(w.out))}, isRun})
	}
}

// regrouped parses the output, and returns the innermost placements that are not
// whole nodes of it.
func (w *rewriter) regrouped(ctx context.Context) (broken []placement, err error) {
	if len(w.placed) == 0 {
		return nil, nil
	}
	tree, err := w.pattern.parse(ctx, w.pattern.ofFiles, w.out)
	if err != nil {
		return nil, err
	}
	unfolded, err := w.pattern.unfold(ctx, tree)
	if err != nil {
		return nil, err
	}
	for _, p := range w.placed { // inner ones come first
		if last := len(broken) - 1; last >= 0 && p.Start <= broken[last].Start && broken[last].End <= p.End {
			continue
		}
		if !w.fits(p, tree) && (unfolded == nil || !w.fits(p, unfolded)) {
			broken = append(broken, p)
		}
	}
	return broken, nil
}

// fits reports whether a placement means in tree what it does alone.
func (w *rewriter) fits(p placement, tree *syntax.Tree) bool {
	if !p.standsIn(tree) {
		return false
	}
	n, ungrouped := tree.Root().Covering(p.Start, p.End), w.pattern.language.Editing.Patterns.Ungrouped
	if p.isRun || n.Start() != p.Start || n.End() != p.End {
		return true
	}
	if p.hole == whole && isArguments(n) && !isArguments(w.matches[p.match].Node) {
		return false // its parentheses call what stands before it
	}
	was := w.matches[p.match].Node
	if p.hole != whole {
		was = w.matches[p.match].Capture(w.holes[p.hole].text).nodes[0]
	}
	return ungrouped == nil || isStatement(was) || !ungrouped(n)
}

func isArguments(n syntax.Node) bool { return strings.HasPrefix(n.Kind(), "argument") }

func isStatement(n syntax.Node) bool {
	return strings.Contains(n.Kind(), "statement") || strings.HasSuffix(n.Kind(), "declaration") || strings.HasSuffix(n.Kind(), "definition")
}

// standsIn reports whether a placement is one node, or neighbours in a list.
func (p placement) standsIn(tree *syntax.Tree) bool {
	end := p.Start + uint32(len(bytes.TrimRight(tree.Source[p.Start:p.End], "; \t\r\n")))
	n := tree.Root().Covering(p.Start, end)
	if n.Start() == p.Start && endsAt(n, end) {
		return !n.IsError()
	}
	starts, ends := false, false
	for child := range n.Children() {
		switch {
		case child.End() <= p.Start || child.Start() >= end:
		case child.Start() < p.Start:
			return false
		case p.hole != whole && !p.isRun, p.hole == whole && !child.IsNamed() && !isSilent(child) && !child.Is(",") && !child.Is(";"):
			return false
		default:
			starts, ends = starts || child.Start() == p.Start, child.End() <= end || endsAt(child, end)
		}
	}
	return starts && ends && !n.IsError()
}
