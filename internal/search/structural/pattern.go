// Package structural finds and rewrites code by its shape. A pattern is code with
// holes: $X stands for one node and $$$XS for any number of neighbouring ones.
//
// The pattern's parse gives its tokens and the kind of node that it is. Code
// matches if it is a node of that kind with those tokens, whatever the layout.
package structural

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// Parser returns the tree of a source in a language.
type Parser func(ctx context.Context, language *lang.Language, source []byte) (*syntax.Tree, error)

// The bounds on a pattern, and on the ways of reading it that are tried.
const (
	maxLength   = 8000
	maxReadings = 256
)

// piece is a token or a hole of a pattern.
type piece struct {
	start, end int
	// text is the token, or the hole's name, which is "" for one that binds nothing.
	text           string
	isHole, isMany bool
	// depth counts the indented blocks around it.
	depth int
}

// reading is one parse of a pattern.
type reading struct {
	pieces []piece
	// kinds are those that the matched node may have; nil for any.
	kinds []string
	// isRun reports that the pattern is several statements, of which kinds is the first's.
	isRun bool
}

// Pattern is compiled for one language. It is safe for concurrent use.
type Pattern struct {
	// language is that of the pattern's own code, and ofFiles that of the files, which may embed it.
	language, ofFiles *lang.Language
	parse             Parser
	plain             *reading
	// unfolded is the reading for code that the grammar leaves as bare tokens.
	unfolded *reading
}

var holeForm = lazy.Regexp(`\$(?:\$\$(?:[A-Z_][A-Z0-9_]*\b)?|[A-Z_][A-Z0-9_]*\b)`)

func holesIn(source string) (holes []piece) {
	for _, at := range holeForm().FindAllStringIndex(source, -1) {
		written := source[at[0]:at[1]]
		name := strings.TrimLeft(written, "$")
		if name == "_" {
			name = ""
		}
		holes = append(holes, piece{start: at[0], end: at[1], text: name, isHole: true, isMany: strings.HasPrefix(written, "$$$")})
	}
	return holes
}

var wordForm = lazy.Regexp(`\w+`)

// Words returns words that any code which matches the pattern holds.
func Words(pattern string) []string {
	return wordForm().FindAllString(holeForm().ReplaceAllString(pattern, " "), -1)
}

// Compile fails with invalid_input if source is not a pattern in the language.
func Compile(ctx context.Context, parse Parser, language *lang.Language, source string) (*Pattern, error) {
	source = dedent(source)
	if len(source) > maxLength {
		return nil, failure.New(failure.TooLarge, "a pattern may have at most %d bytes", maxLength)
	}
	p := &Pattern{language: language, ofFiles: language, parse: parse}
	if language.Embeds != nil {
		p.language = language.Embeds.Script
	}
	if len(p.language.Editing.Patterns.Contexts) == 0 {
		return nil, failure.New(failure.InvalidInput, "patterns are not supported in %s; search its text, and change it with patch", language.Name)
	}
	var err error
	switch p.plain, err = p.read(ctx, source, nil); {
	case err != nil:
		return nil, err
	case p.plain == nil:
		return nil, failure.New(failure.InvalidInput, "the pattern is not a whole expression, statement or declaration of %s", language.Name)
	case !slices.ContainsFunc(p.plain.pieces, func(c piece) bool { return !c.isHole }):
		return nil, failure.New(failure.InvalidInput, "the pattern has nothing but holes")
	case p.plain.isRun && p.plain.pieces[0].isMany:
		return nil, failure.New(failure.InvalidInput, "a pattern of several statements cannot start with a $$$ hole")
	}
	if unfold := language.Editing.Patterns.Unfold; unfold != nil {
		p.unfolded, err = p.read(ctx, source, unfold)
	}
	return p, err
}

// dedent trims source, and takes the indentation of its first line from the others.
func dedent(source string) string {
	source = strings.ReplaceAll(source, "\r\n", "\n")
	trimmed := strings.TrimLeft(source, " \t\n")
	lead := source[:len(source)-len(trimmed)]
	indent := lead[strings.LastIndexByte(lead, '\n')+1:]
	return strings.ReplaceAll(strings.TrimRight(trimmed, " \t\n"), "\n"+indent, "\n")
}

// read parses source with stand-ins for its holes. It returns nil if no way parses.
func (p *Pattern) read(ctx context.Context, source string, unfold func([]byte) []byte) (*reading, error) {
	holes := holesIn(source)
	if source == "" {
		return nil, nil
	}
	for choice := range maxReadings {
		filled, ok := fill(source, holes, choice)
		if !ok {
			break
		}
		for _, context := range p.language.Editing.Patterns.Contexts {
			before, after, _ := strings.Cut(context, "%")
			whole := []byte(before + filled + after)
			if unfold != nil {
				whole = unfold(whole)
			}
			tree, err := p.parse(ctx, p.language, whole)
			if err != nil {
				return nil, err
			}
			if r := p.readingOf(tree.Root(), len(before), source, filled, holes); r != nil {
				return r, nil
			}
		}
	}
	return nil, nil
}

// fill puts stand-ins of the same length in the holes: a name, a statement, nothing
// or a typed name. It reports false once choice is past the last combination.
func fill(source string, holes []piece, choice int) (string, bool) {
	filled := []byte(source)
	for _, hole := range slices.Backward(holes) {
		room, ways := filled[hole.start:hole.end], 2
		if hole.isMany {
			ways = 4
		}
		copy(room, bytes.Repeat([]byte("z"), len(room)))
		switch choice % ways {
		case 1:
			room[len(room)-1] = ';'
		case 2:
			copy(room, bytes.Repeat([]byte(" "), len(room)))
		case 3:
			room[1] = ' '
		}
		choice /= ways
	}
	return string(filled), choice == 0
}

// readingOf returns nil unless the pattern, at offset in the tree, is whole nodes.
func (p *Pattern) readingOf(root syntax.Node, offset int, source, filled string, holes []piece) *reading {
	rules := &p.language.Editing.Patterns
	start := uint32(offset + len(filled) - len(strings.TrimLeft(filled, " \t\n")))
	end := uint32(offset + len(strings.TrimRight(filled, " \t\n")))
	if root.HasError() || start >= end {
		return nil
	}
	top, r := root.Covering(start, end), &reading{}
	first := top
	if parts := partsWithin(top, start, end); len(parts) > 1 && isList(top, parts, start, end) {
		first, r.isRun = parts[0], true
	} else if top.Start() != start || !endsAt(top, end) || !top.IsNamed() && !top.Parent().Exists() {
		return nil
	}
	if first.FirstChild().Exists() {
		r.kinds = []string{first.Kind()}
	}
	for _, alike := range rules.Alike {
		if slices.Contains(alike, first.Kind()) {
			r.kinds = alike
		}
	}
	var hasComment bool
	if r.pieces, hasComment = piecesOf(root, top, offset, source, holes, rules.Indented); hasComment || !tiles(r.pieces, source) {
		return nil
	}
	if r.isRun && r.pieces[0].isHole && uint32(offset+r.pieces[0].end)+1 >= first.End() {
		r.kinds = nil
	}
	return r
}

// piecesOf returns in order the tokens of source, which stands at offset under top, and its holes that are in no string.
func piecesOf(root, top syntax.Node, offset int, source string, holes []piece, indented string) (pieces []piece, hasComment bool) {
	var texts []piece
	top.Walk(func(n syntax.Node) bool {
		from, to := int(n.Start())-offset, int(n.End())-offset
		hasComment = hasComment || n.IsExtra() && strings.Contains(n.Kind(), "comment")
		if isSilent(n) || !isToken(n) || from < 0 || to > len(source) {
			return !isSilent(n) && !isToken(n)
		}
		token := piece{start: from, end: to, text: source[from:to], depth: depthOf(n, top, indented)}
		if isQuoted(n) {
			texts = append(texts, token)
		}
		if isQuoted(n) || !slices.ContainsFunc(holes, func(hole piece) bool { return hole.start <= from && to <= hole.end }) {
			pieces = append(pieces, token)
		}
		return false
	})
	for _, hole := range holes {
		if !slices.ContainsFunc(texts, func(t piece) bool { return t.start <= hole.start && hole.start < t.end }) {
			hole.depth = depthOf(root.Covering(uint32(offset+hole.start), uint32(offset+hole.start+1)), top, indented)
			pieces = append(pieces, hole)
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return a.start - b.start })
	return pieces, hasComment
}

// tiles reports whether pieces hold all of source but its layout, each part once.
func tiles(pieces []piece, source string) bool {
	at := 0
	for _, c := range pieces {
		if c.start < at || strings.Trim(source[at:c.start], " \t\n\\") != "" {
			return false
		}
		at = c.end
	}
	return at == len(source)
}

// endsAt reports whether n ends at an offset, but for a terminator.
func endsAt(n syntax.Node, end uint32) bool {
	return n.End() >= end && len(bytes.Trim(n.Bytes()[end-n.Start():], "; \t\r\n")) == 0
}

func partsWithin(n syntax.Node, start, end uint32) (parts []syntax.Node) {
	for part := range n.Parts() {
		if part.Start() >= start && part.Start() < end {
			parts = append(parts, part)
		}
	}
	return parts
}

// isList reports whether parts, which are children of n, fill a range with nothing
// but terminators and line ends between them.
func isList(n syntax.Node, parts []syntax.Node, start, end uint32) bool {
	for i := 1; i < len(parts); i++ {
		gap := n.Bytes()[parts[i-1].End()-n.Start() : parts[i].Start()-n.Start()]
		isParted := bytes.ContainsAny(gap, ";\n") || bytes.ContainsAny(parts[i-1].Bytes()[max(0, len(parts[i-1].Bytes())-1):], ";}\n")
		if !isParted || parts[i].Field() != parts[0].Field() {
			return false
		}
		for between := parts[i-1].Next(); between != parts[i]; between = between.Next() {
			if !isSilent(between) && !between.Is(";") {
				return false
			}
		}
	}
	last := parts[len(parts)-1]
	return parts[0].Start() == start && (endsAt(last, end) || last.Next().Is(";") && last.Next().End() == end)
}

// isSilent reports whether n is a comment or layout.
func isSilent(n syntax.Node) bool {
	return n.IsExtra() && !n.IsError() || n.Start() == n.End() || !n.FirstChild().Exists() && len(bytes.TrimSpace(n.Bytes())) == 0
}

// isQuoted reports whether n is text, in which layout counts and holes do not.
func isQuoted(n syntax.Node) bool {
	kind := n.Kind()
	return n.IsNamed() && kind != "concatenated_string" && (strings.Contains(kind, "string") || kind == "heredoc_body" || kind == "regex")
}

func isToken(n syntax.Node) bool { return !n.FirstChild().Exists() || isQuoted(n) }

// depthOf counts the nodes of a kind from n up to, but without, top.
func depthOf(n, top syntax.Node, kind string) (depth int) {
	for ; kind != "" && n.Exists() && n != top; n = n.Parent() {
		if n.Kind() == kind {
			depth++
		}
	}
	return depth
}
