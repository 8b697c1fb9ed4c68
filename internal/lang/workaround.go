package lang

import (
	"regexp"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// Workaround respells valid code that a grammar rejects. It is tried only around
// syntax errors, and kept only if less is then in error. Nodes keep their real
// text, and no workaround may hide a name from the extractor.
type Workaround struct {
	pattern func() *regexp.Regexp
	filler  string
	within  []string
}

// Respell returns the workaround that overwrites each group of pattern with as much
// of filler, repeated, as fits. If node kinds are given, it holds only within them.
func Respell(pattern, filler string, within ...string) Workaround {
	return Workaround{lazy.Regexp(pattern), filler, within}
}

// Sites returns what the workaround would overwrite in a region of source.
func (w Workaround) Sites(source []byte, region facts.Span) (sites []facts.Span) {
	for _, match := range w.pattern().FindAllSubmatchIndex(source[region.Start:region.End], -1) {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] >= 0 {
				sites = append(sites, facts.Span{Start: region.Start + uint32(group[0]), End: region.Start + uint32(group[1])})
			}
		}
	}
	return sites
}

// Applied returns a copy of source with the sites overwritten.
func (w Workaround) Applied(source []byte, sites []facts.Span) []byte {
	source = slices.Clone(source)
	for _, site := range sites {
		for i := range int(site.End - site.Start) {
			source[int(site.Start)+i] = w.filler[i%len(w.filler)]
		}
	}
	return source
}

// Holds reports whether an overwritten site turned out to be what was meant.
func (w Workaround) Holds(tree *syntax.Tree, site facts.Span) bool {
	for n := tree.Root().Covering(site.Start, site.End); n.Exists(); n = n.Parent() {
		if slices.Contains(w.within, n.Kind()) {
			return true
		}
	}
	return len(w.within) == 0
}
