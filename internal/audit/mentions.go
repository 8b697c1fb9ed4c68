package audit

import (
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/text"
)

// eachWord visits the runs of letters, digits and underscores.
func eachWord(content []byte, visit func(word []byte, offset uint32)) {
	start := 0
	for i := 0; i <= len(content); i++ {
		if i < len(content) && (content[i] == '_' || content[i]-'0' < 10 || content[i]|0x20-'a' < 26) {
			continue
		}
		if i > start {
			visit(content[start:i], uint32(start))
		}
		start = i + 1
	}
}

// addMentions links each occurrence of a candidate's name to the candidate around it, or else to the roots.
func (l *liveness) addMentions(s *source) {
	own := l.byFile[s.file]
	var bound map[uint32]lang.Site
	eachWord(s.document.Text, func(word []byte, offset uint32) {
		namesakes := l.byName[string(word)]
		if namesakes == nil {
			return
		}
		var around *candidate
		for _, c := range own {
			if c.span.Holds(offset) {
				around = c
			}
		}
		if bound == nil && s.dialect != nil {
			bound = s.usesByOffset()
		}
		if bound[offset].ID == 0 && (around == nil || len(namesakes) > 1 || namesakes[0] != around) && s.isProse(offset) {
			return
		}
		for _, c := range namesakes {
			if c == around || s.rulesOut(c, bound[offset], offset) {
				continue
			}
			l.mu.Lock()
			if c.mentioned = c.mentioned || !slices.Contains(c.parts, around); around == nil {
				l.roots = append(l.roots, c)
			} else if !slices.Contains(around.named, c) {
				around.named = append(around.named, c)
			}
			l.mu.Unlock()
		}
	})
}

func (s *source) usesByOffset() map[uint32]lang.Site {
	uses := map[uint32]lang.Site{}
	for id := range s.unit.Exprs {
		if e := &s.unit.Exprs[id]; e.IsUse() {
			uses[e.At] = s.unit.Site(facts.ExprID(id))
		}
	}
	return uses
}

// rulesOut reports whether a name certainly declares or means a namesake of c. Those in one
// folder may be alternatives for each other, and so may members anywhere. A file without a dialect
// counts as text, since its "symbols" may be keys or headings that name code.
func (s *source) rulesOut(c *candidate, use lang.Site, offset uint32) (ruledOut bool) {
	if s.dialect == nil || c.member || path.Dir(c.file.Path) == path.Dir(s.file.Path) {
		return false
	}
	if use.ID == 0 {
		i := s.unit.Around(offset)
		return i != facts.NoSymbol && s.unit.Symbols[i].NameSpan.Start == offset && !s.unit.Symbols[i].Flags.Has(facts.Forward) && !s.unit.Symbols[i].Body.Empty()
	}
	s.fail(s.program.Ask(s.unit, func(r lang.Resolver) {
		m := r.Eval(use)
		ruledOut = m.Sure && len(m.Symbols) > 0 && !slices.ContainsFunc(m.Symbols, func(meant lang.Symbol) bool { return path.Dir(meant.Unit.Path) == path.Dir(c.file.Path) })
	}))
	return ruledOut
}

var (
	commentOpening = lazy.Regexp(`//|#|/\*|^\s*\*`)
	// directive matches a line of a comment that a tool may read: a tag, a type, a link, an example or a command.
	directive = lazy.Regexp("[@{\\[`<]|>>>|\\w:[\\w/]|\\b(?:export|type:|global|shellcheck)|^#!")
)

// isProse reports whether offset lies in a comment that is only for people.
func (s *source) isProse(offset uint32) bool {
	if s.dialect == nil || s.file.Status != index.Parsed {
		return false
	}
	number := s.document.Line(int(offset))
	line := s.document.LineText(number)
	// The first tests spare searching minified code, and parsing most files.
	return len(line) < 1000 && commentOpening().Match(s.document.Text[s.document.LineStart(number):offset]) && !directive().Match(line) && s.isComment(int(offset))
}

// names reports whether the source has a word anywhere but in prose.
func (s *source) names(word string) bool {
	for at := range text.Occurrences(s.document.Text, word) {
		if !s.isProse(uint32(at)) {
			return true
		}
	}
	return false
}
