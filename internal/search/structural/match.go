package structural

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// maxSteps bounds the work of matching at one node, which several $$$ holes multiply.
const maxSteps = 2_000_000

// Match is code that fits a pattern.
type Match struct {
	facts.Span
	// Node is the matched node, or the first of several statements.
	Node syntax.Node
	// Captures are in the order of the pattern; a name that is repeated occurs again.
	Captures []Capture
	// tokens are where the pattern's own tokens stand.
	tokens []facts.Span
}

// Capture is what a hole stands for. That of a $$$ hole may be empty.
type Capture struct {
	// Name is "" for $_ and $$$.
	Name string
	facts.Span
	nodes  []syntax.Node
	isMany bool
}

// Capture returns what the hole of a name stands for, or nil.
func (m *Match) Capture(name string) *Capture {
	if i := slices.IndexFunc(m.Captures, func(c Capture) bool { return c.Name == name }); i >= 0 && name != "" {
		return &m.Captures[i]
	}
	return nil
}

// Find returns the matches in a tree of the pattern's language, ordered by their
// start, outer ones first. Code with syntax errors does not match.
func (p *Pattern) Find(ctx context.Context, tree *syntax.Tree) ([]Match, error) {
	matches, err := p.findIn(ctx, tree, p.plain)
	if err != nil || p.unfolded == nil {
		return matches, err
	}
	unfolded, err := p.unfold(ctx, tree)
	if err != nil || unfolded == nil {
		return matches, err
	}
	more, err := p.findIn(ctx, unfolded, p.unfolded)
	known := map[facts.Span]bool{}
	for _, m := range matches {
		known[m.Span] = true
	}
	for _, m := range more {
		// A hole takes the same things as elsewhere: no name with the mark that unfolding hid.
		isFolded := func(c Capture) bool { return bytes.HasSuffix(tree.Source[c.Start:c.End], []byte("!")) }
		around := tree.Root().Covering(m.Start, m.End)
		if !known[m.Span] && !slices.ContainsFunc(m.Captures, isFolded) && (around.Kind() == p.language.Editing.Patterns.Tokens || facts.SpanOf(around) == m.Span && holdsKind(around, p.language.Editing.Patterns.Tokens)) {
			matches = append(matches, m)
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	return matches, err
}

func holdsKind(n syntax.Node, kind string) (holds bool) {
	n.Walk(func(inner syntax.Node) bool {
		holds = holds || inner.Kind() == kind
		return !holds
	})
	return holds
}

// unfold parses the code that the grammar leaves as tokens. It returns nil if there is none.
func (p *Pattern) unfold(ctx context.Context, tree *syntax.Tree) (*syntax.Tree, error) {
	unfold := p.language.Editing.Patterns.Unfold
	if unfold == nil {
		return nil, nil
	}
	source := unfold(tree.Source)
	if bytes.Equal(source, tree.Source) {
		return nil, nil
	}
	unfolded, err := p.parse(ctx, p.ofFiles, source)
	if err == nil {
		unfolded.Source = tree.Source
	}
	return unfolded, err
}

func (p *Pattern) findIn(ctx context.Context, tree *syntax.Tree, r *reading) (matches []Match, err error) {
	m := &matcher{reading: r, rules: &p.language.Editing.Patterns}
	tree.Root().Walk(func(n syntax.Node) bool {
		if err != nil || isSilent(n) {
			return false
		}
		fits := slices.Contains(r.kinds, n.Kind()) || r.kinds == nil && n.IsNamed() && (r.isRun || isToken(n))
		if !fits || n.HasError() {
			return true
		}
		if found, ok := m.at(n); ok && (len(matches) == 0 || matches[len(matches)-1].Span != found.Span) {
			matches = append(matches, found)
		}
		if err = ctx.Err(); m.steps > maxSteps {
			err = failure.New(failure.TooLarge, "the pattern can be fitted in too many ways; use fewer $$$ holes")
		}
		return true
	})
	return matches, err
}

// matcher walks the tokens of code and pattern together. A place in the code is the
// largest node that starts at the next token, or "none" past the last.
type matcher struct {
	*reading
	rules *lang.Patterns
	// first is the node that is tried, and top the one whose tokens may be taken.
	first, top syntax.Node
	captures   []Capture
	tokens     []facts.Span
	end        uint32
	steps      int
}

func (m *matcher) at(n syntax.Node) (Match, bool) {
	m.first, m.top, m.captures, m.tokens, m.steps = n, n, m.captures[:0], m.tokens[:0], 0
	if m.isRun {
		m.top = n.Parent()
	}
	if !m.top.Exists() || !m.match(0, n, n.Start()) {
		return Match{}, false
	}
	return Match{facts.Span{Start: n.Start(), End: m.end}, n, slices.Clone(m.captures), slices.Clone(m.tokens)}, true
}

func audible(n syntax.Node) syntax.Node {
	for n.Exists() && isSilent(n) {
		n = n.Next()
	}
	return n
}

func (m *matcher) after(n syntax.Node) syntax.Node {
	for ; n != m.top; n = n.Parent() {
		if next := audible(n.Next()); next.Exists() {
			return next
		}
	}
	return syntax.Node{}
}

// inner returns the next smaller node that starts at the same token.
func inner(n syntax.Node) syntax.Node {
	if isToken(n) {
		return syntax.Node{}
	}
	return audible(n.FirstChild())
}

func firstToken(n syntax.Node) syntax.Node {
	for inner(n).Exists() {
		n = inner(n)
	}
	return n
}

// isOptional reports whether a token is a separator that ends a list or statement.
func isOptional(token syntax.Node) bool {
	next := audible(token.Next())
	isLast := !next.Exists() || !next.IsNamed() && strings.Contains(")]}>", next.Kind())
	return token.Is(",") && isLast || token.Is(";") && (!next.Exists() || next.Is("}")) && token.Parent().Start() < token.Start()
}

func (m *matcher) isAtDepth(n syntax.Node, c piece) bool {
	return depthOf(n, m.top, m.rules.Indented) == c.depth
}

// match fits the pieces from i on to the code from at on. What is taken so far ends at end.
func (m *matcher) match(i int, at syntax.Node, end uint32) bool {
	if m.steps++; m.steps > maxSteps {
		return false
	}
	token := firstToken(at)
	if i == len(m.pieces) {
		m.end = end
		endsRun := m.isRun && at.Parent() == m.top && (!m.pieces[i-1].isMany || !at.IsNamed())
		return !at.Exists() || endsRun || token.Is(";") && isOptional(token) && m.match(i, m.after(token), end)
	}
	switch c := m.pieces[i]; {
	case c.isMany:
		return m.many(i, at, end)
	case c.isHole:
		if m.one(i, at) {
			return true
		}
	case token.Is(c.text) && m.isAtDepth(token, c):
		m.tokens = append(m.tokens, facts.SpanOf(token))
		if m.match(i+1, m.after(token), token.End()) {
			return true
		}
		m.tokens = m.tokens[:len(m.tokens)-1]
	case c.text == "," && i+1 < len(m.pieces) && m.pieces[i+1].isMany:
		return m.take(i+1, nil, end) && m.matchOrUndo(i+2, at, end)
	case m.mayBeLeftOut(i, at, end):
		return m.match(i+1, at, end)
	}
	return m.isSpare(token) && m.match(i, m.after(token), end)
}

// mayBeLeftOut reports whether piece i is a last comma, or a semicolon that the code at at can do without.
func (m *matcher) mayBeLeftOut(i int, at syntax.Node, end uint32) bool {
	switch m.pieces[i].text {
	case ",":
		return i+1 < len(m.pieces) && strings.Contains(")]}", m.pieces[i+1].text) && !m.pieces[i+1].isHole
	case ";":
		return !at.Exists() || at.Is("}") || m.startsLine(at, end)
	}
	return false
}

// isSpare reports whether the code may have token where the pattern has nothing.
func (m *matcher) isSpare(token syntax.Node) bool {
	return token.Exists() && (isOptional(token) || token.Is(";") && m.isRun && token.Parent() == m.top)
}

func (m *matcher) startsLine(n syntax.Node, end uint32) bool {
	return bytes.Contains(m.top.Bytes()[end-m.top.Start():n.Start()-m.top.Start()], []byte("\n"))
}

// matchOrUndo goes on after a capture, and takes it back on failure.
func (m *matcher) matchOrUndo(i int, at syntax.Node, end uint32) bool {
	if m.match(i, at, end) {
		return true
	}
	m.captures = m.captures[:len(m.captures)-1]
	return false
}

func (m *matcher) one(i int, at syntax.Node) bool {
	for n := at; n.Exists(); n = inner(n) {
		isList := slices.Contains(m.rules.Lists, n.Kind())
		if n.IsNamed() && !isList && !n.HasError() && m.isAtDepth(n, m.pieces[i]) && m.take(i, []syntax.Node{n}, 0) && m.matchOrUndo(i+1, m.after(n), n.End()) {
			return true
		}
	}
	return false
}

func (m *matcher) many(i int, at syntax.Node, end uint32) bool {
	rest := i + 1
	if rest < len(m.pieces) && !m.pieces[rest].isHole && (m.pieces[rest].text == "," || m.pieces[rest].text == ";") {
		rest++ // nothing needs no separator
	}
	if m.take(i, nil, end) && m.matchOrUndo(rest, at, end) {
		return true
	}
	for first := at; first.Exists(); first = inner(first) {
		if first == m.top || slices.Contains(m.rules.Lists, first.Kind()) {
			continue
		}
		var run []syntax.Node
		for n := first; n.Exists() && !isBracket(n) && !n.HasError() && m.isAtDepth(n, m.pieces[i]) && m.steps <= maxSteps; n = audible(n.Next()) {
			if run = append(run, n); !n.Is(",") && m.take(i, run, 0) && m.matchOrUndo(i+1, m.after(n), n.End()) {
				return true
			}
		}
	}
	return false
}

func isBracket(n syntax.Node) bool {
	return !n.IsNamed() && len(n.Kind()) == 1 && strings.Contains("()[]{}", n.Kind())
}

// take gives nodes to hole i, unless its name stands for other code already. With no
// nodes, the capture is empty at an offset.
func (m *matcher) take(i int, nodes []syntax.Node, offset uint32) bool {
	c := Capture{Name: m.pieces[i].text, Span: facts.Span{Start: offset, End: offset}, nodes: nodes, isMany: m.pieces[i].isMany}
	if len(nodes) > 0 {
		c.Span = facts.Span{Start: nodes[0].Start(), End: nodes[len(nodes)-1].End()}
	}
	for _, earlier := range m.captures {
		if c.Name != "" && earlier.Name == c.Name && !slices.Equal(tokensOf(earlier.nodes), tokensOf(nodes)) {
			return false
		}
	}
	m.captures = append(m.captures, c)
	return true
}

func tokensOf(nodes []syntax.Node) (tokens []string) {
	for _, n := range nodes {
		n.Walk(func(n syntax.Node) bool {
			if !isSilent(n) && isToken(n) {
				tokens = append(tokens, n.Text())
			}
			return !isSilent(n) && !isToken(n)
		})
	}
	return tokens
}
