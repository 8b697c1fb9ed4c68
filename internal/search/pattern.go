package search

import (
	"bytes"
	"context"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tenon/internal/failure"
)

const maxQueryLength = 10_000

func checkLength(query string) error {
	if len(query) > maxQueryLength {
		return failure.New(failure.TooLarge, "a query may have at most %d bytes", maxQueryLength)
	}
	return nil
}

func compile(expression string) (*regexp.Regexp, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, failure.New(failure.InvalidInput, "%w (the syntax is RE2's, without look-around or back-references)", err)
	}
	return compiled, nil
}

// pattern finds matches in text. Go's regular expressions are slow, so it first looks for
// literals that every match must hold, and runs the expression on those lines only.
type pattern struct {
	expression *regexp.Regexp
	// literal is set if the pattern is exactly its one clue.
	literal bool
	// clues are literals of which a match holds at least one; nil if there are none such.
	clues [][]byte
	// folded says that the clues are in lower case, and to be sought in folded text.
	folded bool
	// multiline says that the pattern names a line break, and so is run on whole files.
	multiline bool
}

func newPattern(query string, regex, ignoreCase bool) (*pattern, error) {
	if err := checkLength(query); err != nil {
		return nil, err
	}
	if !utf8.ValidString(query) {
		return nil, failure.New(failure.InvalidInput, "the query is not valid UTF-8")
	}
	source := query
	if !regex {
		source = quote(strings.ReplaceAll(query, "\r\n", "\n"))
	}
	if _, err := compile(source); err != nil {
		return nil, err // worded without the flags
	}
	flags := "(?m)"
	if ignoreCase {
		flags = "(?mi)"
	}
	source = flags + source
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{multiline: anyNode(tree, breaksLine)}
	if p.multiline {
		tree = allowingCR(tree)
		source = tree.String()
	}
	if p.expression, err = compile(source); err != nil {
		return nil, err
	}
	p.folded = anyNode(tree, func(n *syntax.Regexp) bool { return n.Op == syntax.OpLiteral && n.Flags&syntax.FoldCase != 0 })
	p.literal = !regex && !ignoreCase && !p.multiline && len(spellings(query)) == 1
	for _, clue := range cluesOf(tree) {
		if p.folded {
			clue = fold(clue)
		}
		p.clues = append(p.clues, []byte(clue))
	}
	if p.literal {
		p.clues = [][]byte{[]byte(query)}
	}
	return p, nil
}

// spellings returns a text as it is, and with its accents composed and decomposed where that differs.
func spellings(literal string) []string {
	return slices.Compact(slices.Sorted(slices.Values([]string{literal, norm.NFC.String(literal), norm.NFD.String(literal)})))
}

// quote returns an expression for a literal in any of its spellings.
func quote(literal string) string {
	all := spellings(literal)
	for i := range all {
		all[i] = regexp.QuoteMeta(all[i])
	}
	return strings.Join(all, "|")
}

// breaksLine reports whether n names a line break. A class such as \s or [^,] only happens to hold one.
func breaksLine(n *syntax.Regexp) bool {
	if n.Op == syntax.OpCharClass {
		holds := func(r rune) bool {
			return slices.ContainsFunc(slices.Collect(slices.Chunk(n.Rune, 2)), func(span []rune) bool { return span[0] <= r && r <= span[1] })
		}
		return holds('\n') && !holds('\f')
	}
	return n.Op == syntax.OpAnyChar || n.Op == syntax.OpLiteral && slices.Contains(n.Rune, '\n')
}

// allowingCR makes each \n and $ of an expression fit CRLF too, as $ does in a search by lines.
func allowingCR(n *syntax.Regexp) *syntax.Regexp {
	literal := func(runes ...rune) *syntax.Regexp {
		return &syntax.Regexp{Op: syntax.OpLiteral, Flags: n.Flags, Rune: runes}
	}
	cr := &syntax.Regexp{Op: syntax.OpQuest, Sub: []*syntax.Regexp{literal('\r')}}
	switch {
	case n.Op == syntax.OpEndLine:
		return &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{cr, n}}
	case n.Op == syntax.OpLiteral && breaksLine(n):
		joined := &syntax.Regexp{Op: syntax.OpConcat}
		for i, line := range strings.Split(string(n.Rune), "\n") {
			if i > 0 {
				joined.Sub = append(joined.Sub, cr, literal('\n'))
			}
			if line != "" {
				joined.Sub = append(joined.Sub, literal([]rune(line)...))
			}
		}
		return joined
	}
	for i, sub := range n.Sub {
		n.Sub[i] = allowingCR(sub)
	}
	return n
}

func anyNode(n *syntax.Regexp, is func(*syntax.Regexp) bool) bool {
	return is(n) || slices.ContainsFunc(n.Sub, func(sub *syntax.Regexp) bool { return anyNode(sub, is) })
}

const maxClues = 32

// cluesOf returns literals of which every match of n holds at least one, or nil.
func cluesOf(n *syntax.Regexp) (clues []string) {
	switch n.Op {
	case syntax.OpLiteral:
		return []string{string(n.Rune)}
	case syntax.OpCapture, syntax.OpPlus:
		return cluesOf(n.Sub[0])
	case syntax.OpRepeat:
		if n.Min > 0 {
			return cluesOf(n.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range n.Sub {
			if other := cluesOf(sub); shortest(other) > shortest(clues) {
				clues = other
			}
		}
	case syntax.OpAlternate:
		for _, sub := range n.Sub {
			other := cluesOf(sub)
			if clues = append(clues, other...); other == nil || len(clues) > maxClues {
				return nil
			}
		}
	}
	return clues
}

func shortest(clues []string) int {
	if clues == nil {
		return 0
	}
	return len(slices.MinFunc(clues, func(a, b string) int { return len(a) - len(b) }))
}

// fold maps the letters that differ only in case to one of them, and keeps every offset.
func fold(s string) string { return string(appendFolded(make([]byte, 0, len(s)), s)) }

var asciiLower = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

// appendFolded leaves alone the few letters, such as the Kelvin sign, whose other case has another length.
func appendFolded[T string | []byte](buffer []byte, source T) []byte {
	start := len(buffer)
	buffer = append(buffer, source...)
	folded, seen := buffer[start:], byte(0)
	for i, c := range folded {
		folded[i] = asciiLower[c]
		seen |= c
	}
	for i := 0; seen >= utf8.RuneSelf && i < len(folded); i++ {
		if folded[i] >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(folded[i:])
			if lower := unicode.ToLower(unicode.ToUpper(r)); lower != r && utf8.RuneLen(lower) == size {
				utf8.EncodeRune(folded[i:], lower)
			}
			i += size - 1
		}
	}
	return buffer
}

// hinted reports whether text holds a clue. Haystack is the text, folded if the clues are.
func (p *pattern) hinted(haystack []byte) bool {
	return p.clues == nil || slices.ContainsFunc(p.clues, func(clue []byte) bool { return bytes.Contains(haystack, clue) })
}

// eachMatch calls found with the first match of each line, until the context ends.
func (p *pattern) eachMatch(ctx context.Context, source, haystack []byte, found func(start, end int)) {
	if p.multiline {
		p.eachMultilineMatch(ctx, source, found)
		return
	}
	next := slices.Repeat([]int{-1}, len(p.clues)) // where each clue stands next
	for at := 0; at < len(source) && ctx.Err() == nil; {
		candidate := at
		if p.clues != nil {
			for i, clue := range p.clues {
				if next[i] < at {
					if offset := bytes.Index(haystack[at:], clue); offset >= 0 {
						next[i] = at + offset
					} else {
						next[i] = len(source)
					}
				}
			}
			if candidate = slices.Min(next); candidate == len(source) {
				return
			}
		}
		start, end := at+bytes.LastIndexByte(source[at:candidate], '\n')+1, endOfLine(source, candidate)
		at = end + 1
		if p.literal {
			found(candidate, candidate+len(p.clues[0]))
		} else if match := p.expression.FindIndex(bytes.TrimSuffix(source[start:end], []byte("\r"))); match != nil {
			found(start+match[0], start+match[1])
		}
	}
}

func (p *pattern) eachMultilineMatch(ctx context.Context, source []byte, found func(start, end int)) {
	for at := 0; at < len(source) && ctx.Err() == nil; {
		match := p.expression.FindIndex(source[at:])
		if match == nil || at+match[0] == len(source) {
			return
		}
		start, end := at+match[0], at+match[1]
		found(start, end)
		// The next match may start on the line where this one ends.
		at = max(endOfLine(source, start), start+bytes.LastIndexByte(source[start:end], '\n')) + 1
	}
}

func endOfLine(source []byte, at int) int {
	if offset := bytes.IndexByte(source[at:], '\n'); offset >= 0 {
		return at + offset
	}
	return len(source)
}
