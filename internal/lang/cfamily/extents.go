package cfamily

import (
	"sort"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// extents repairs the nesting of a tree with errors. The parser may end a body
// at the wrong brace as it recovers; where the file's brackets all match, they
// say where each body really ends.
type extents struct {
	live    tokens
	partner []int32 // nil if there is nothing to repair, or nothing to go by
	open    []extent
}

// extent is the scope of a body, and the offset past its closing brace.
type extent struct {
	scope facts.ScopeID
	end   uint32
}

// matched reports whether every bracket is closed by one of its own sort.
func matched(ts tokens, partner []int32) bool {
	depth := 0
	for i, t := range ts {
		if depth += nesting(t); depth < 0 {
			return false
		}
		if pair := t.text + ts.at(int(partner[i])).text; nesting(t) > 0 && pair != "()" && pair != "[]" && pair != "{}" {
			return false
		}
	}
	return true
}

// opens notes that the current scope is that of d, whose body starts at an
// offset, and makes the range of d end where that body does.
func (x *extractor) opens(d *facts.Draft, body uint32) {
	i := sort.Search(len(x.live), func(i int) bool { return x.live[i].start >= body })
	if x.partner == nil || x.live.at(i).text != "{" || x.live[i].start != body {
		return
	}
	closer := int(x.partner[i])
	end := x.live[closer].end()
	x.open = append(x.open, extent{x.Scope, end})
	if s := d.Listed; s != nil && s.Body.End != end && d.At < end {
		s.Body.End, s.Range.End = end, end
		if next := x.live.at(closer + 1); next.text == ";" && isTagged(d.Kind) {
			s.Range.End = next.end()
		}
	}
}

// rightScope returns the scope that the statement n really stands in.
func (x *extractor) rightScope(n syntax.Node) facts.ScopeID {
	if x.partner == nil {
		return x.Scope
	}
	for len(x.open) > 0 && x.open[len(x.open)-1].end <= n.Start() {
		x.open = x.open[:len(x.open)-1]
	}
	right := x.top
	if len(x.open) > 0 {
		right = x.open[len(x.open)-1].scope
	}
	if x.ScopeAt(right).Owner == x.ScopeAt(x.Scope).Owner {
		return x.Scope
	}
	return right
}
