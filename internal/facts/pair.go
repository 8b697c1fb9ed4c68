package facts

import (
	"slices"
	"strings"
)

// Pair matches the symbols of two states of a file, given with their texts. It
// returns each new symbol's old index and each old symbol's new one, or NoSymbol.
// Among namesakes it pairs the same text, then the same signature, then by order.
func Pair(before, after *Outline, oldText, newText []byte) (earlier, later []int) {
	earlier = slices.Repeat([]int{NoSymbol}, len(after.Symbols))
	later = slices.Repeat([]int{NoSymbol}, len(before.Symbols))
	old, now := string(oldText), string(newText)
	for _, likeness := range []func(s *Symbol, text string) string{
		func(s *Symbol, text string) string { return text[s.Range.Start:s.Range.End] },
		func(s *Symbol, _ string) string { return s.Signature },
		func(*Symbol, string) string { return "" },
	} {
		waiting := map[[2]string][]int{}
		for i := range later {
			if later[i] == NoSymbol {
				key := [2]string{before.Qualified(i), likeness(&before.Symbols[i], old)}
				waiting[key] = append(waiting[key], i)
			}
		}
		for i := range earlier {
			if earlier[i] != NoSymbol {
				continue
			}
			if key := [2]string{after.Qualified(i), likeness(&after.Symbols[i], now)}; len(waiting[key]) > 0 {
				earlier[i], waiting[key] = waiting[key][0], waiting[key][1:]
				later[earlier[i]] = i
			}
		}
	}
	return earlier, later
}

// SameSignature reports whether two symbols are declared alike. It ignores
// layout, the trailing comma that comes with it, and the value of data, a key or the like.
func SameSignature(a, b *Symbol) bool {
	declared := func(s *Symbol) string {
		signature := s.Signature
		if s.Kind.IsData() {
			signature, _, _ = strings.Cut(signature, "=")
		}
		return strings.ReplaceAll(strings.Join(strings.Fields(signature), ""), ",)", ")")
	}
	return a.Signature == b.Signature || a.Kind >= Resource && a.Kind == b.Kind || declared(a) == declared(b)
}
