package cfamily

import (
	"slices"
	"sort"

	"tenon/internal/facts"
)

// branch is the code under one arm of a conditional directive.
type branch struct {
	from, to int  // indexes of tokens
	never    bool // it stands under "#if 0"
}

// conditionals is what is made of a file's #if directives. The grammar gets the
// code of all branches one after the other, less what would not parse that way.
type conditionals struct {
	code    tokens
	dropped []bool       // for each token of code
	groups  []facts.Span // from each #if to its #endif, inner ones first
	stray   map[uint32]bool
}

func chooseBranches(s *scanned) *conditionals {
	type group struct {
		start    uint32
		branches []branch
	}
	c := &conditionals{code: s.code, dropped: make([]bool, len(s.code)), stray: map[uint32]bool{}}
	var open []group
	for _, d := range s.directives {
		next := branch{from: d.before, never: len(d.tokens) == 3 && d.tokens[2].text == "0"}
		switch d.name() {
		case "if", "ifdef", "ifndef":
			open = append(open, group{d.tokens[0].start, []branch{next}})
		case "elif", "elifdef", "elifndef", "else", "endif":
			if len(open) == 0 {
				c.stray[d.tokens[0].start] = true
				continue
			}
			g := &open[len(open)-1]
			g.branches[len(g.branches)-1].to = d.before
			if d.name() != "endif" {
				g.branches = append(g.branches, next)
				continue
			}
			c.choose(g.branches)
			c.groups = append(c.groups, facts.Span{Start: g.start, End: d.span().End})
			open = open[:len(open)-1]
		}
	}
	for _, g := range open {
		c.stray[g.start] = true
	}
	return c
}

func (c *conditionals) drop(from, to int) {
	for i := from; i < to; i++ {
		c.dropped[i] = true
	}
}

// choose keeps one branch whole, and of the others the complete statements.
func (c *conditionals) choose(all []branch) {
	var branches []branch
	for _, b := range all {
		if b.never {
			c.drop(b.from, b.to)
		} else if b.from < b.to {
			branches = append(branches, b)
		}
	}
	if len(branches) < 2 {
		return
	}
	before, after := c.code.at(all[0].from-1), c.code.at(all[len(all)-1].to)
	continues := !before.is("", ";", "{", "}", ",", ":", ")", "else") && !isMacroName(before.text) || after.text == "else"
	kept := len(branches) - 1
	_, firstDepth := c.complete(branches[0])
	if _, lastDepth := c.complete(branches[kept]); continues || firstDepth != lastDepth || lastDepth < 0 {
		kept = 0
	}
	for i, b := range branches {
		end, _ := c.complete(b)
		if continues || c.code[b.from].is("else", "{", ":", ",") {
			end = b.from
		}
		if i != kept {
			c.drop(end, b.to)
		}
	}
}

// complete returns where the last complete statement of b ends, and how many
// brackets b leaves open.
func (c *conditionals) complete(b branch) (end, depth int) {
	end, closes := b.from, false
	for i := b.from; i < b.to; i++ {
		if c.dropped[i] {
			continue
		}
		t := c.code[i]
		depth += nesting(t)
		closes = closes || depth < 0
		if depth == 0 && !closes && (t.is(";", "}") || i == b.to-1 && t.is(",", ":")) {
			end = i + 1
		}
	}
	if closes {
		end = b.from
	}
	return end, depth
}

// isElective reports whether the innermost conditional around d leaves out its class, or other code of its file.
func (x *extractor) isElective(d *facts.Draft) bool {
	first := sort.Search(len(x.groups), func(i int) bool { return x.groups[i].End > d.At })
	i := slices.IndexFunc(x.groups[first:], func(group facts.Span) bool { return group.Start < d.At })
	if i < 0 || len(x.kept) == 0 {
		return false
	}
	group := x.groups[first+i]
	if owner := x.Draft(d.Parent); isRecord(owner.Kind) {
		return owner.At < group.Start
	}
	return x.kept[0].start < group.Start || group.End < x.kept[len(x.kept)-1].start
}
