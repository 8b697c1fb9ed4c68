package text

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// Nearest returns up to limit of the candidates that name may be a slip for,
// closest first and without repeats. Case is ignored, and a third of name's
// characters, at most three, may differ. Failing that, a candidate that contains
// name, or is most of it, counts too.
func Nearest(name string, candidates iter.Seq[string], limit int) []string {
	type scored struct {
		name     string
		distance int
	}
	folded := strings.ToLower(name)
	length := utf8.RuneCountInString(folded)
	bound := min(3, max(1, length/3))
	var near []scored
	for candidate := range candidates {
		other := strings.ToLower(candidate)
		if distance := Distance(folded, other, bound); distance <= bound {
			near = append(near, scored{candidate, distance})
		} else if length >= 3 && strings.Contains(other, folded) ||
			len(other) >= 3 && 2*len(other) >= len(folded) && strings.Contains(folded, other) {
			near = append(near, scored{candidate, bound + max(len(other)-len(folded), len(folded)-len(other))})
		}
	}
	slices.SortFunc(near, func(a, b scored) int { return cmp.Or(a.distance-b.distance, strings.Compare(a.name, b.name)) })
	near = slices.Compact(near)
	var names []string
	for _, n := range near[:min(limit, len(near))] {
		names = append(names, n.name)
	}
	return names
}

// Distance returns how many characters must be inserted, deleted, replaced or
// swapped with a neighbour to turn a into b, or bound+1 if that is more than bound.
func Distance(a, b string, bound int) int {
	if gap := utf8.RuneCountInString(a) - utf8.RuneCountInString(b); gap > bound || -gap > bound {
		return bound + 1
	}
	x, y := []rune(a), []rune(b)
	width := len(y) + 1
	var small [3 * 40]int
	rows := small[:]
	if 3*width > len(rows) {
		rows = make([]int, 3*width)
	}
	before, above, row := rows[:width], rows[width:2*width], rows[2*width:3*width]
	for j := range above {
		above[j] = j
	}
	for i := 1; i <= len(x); i++ {
		row[0] = i
		for j := 1; j < width; j++ {
			row[j] = above[j-1]
			if x[i-1] != y[j-1] {
				row[j] = 1 + min(above[j-1], above[j], row[j-1])
			}
			if i > 1 && j > 1 && x[i-1] == y[j-2] && x[i-2] == y[j-1] {
				row[j] = min(row[j], before[j-2]+1)
			}
		}
		if slices.Min(row) > bound {
			return bound + 1
		}
		before, above, row = above, row, before
	}
	return min(above[len(y)], bound+1)
}
