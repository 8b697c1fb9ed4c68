package secret

import "bytes"

// Uncovers reports whether a change of text leaves a secret, or a line of one, standing
// where it is no longer recognised, as when a letter is put before its prefix.
func Uncovers(before, after []byte) bool {
	hiddenBefore := hiddenLines(before)
	if len(hiddenBefore) == 0 {
		return false
	}
	hiddenAfter := hiddenLines(after)
	shownBefore, _ := Mask(before)
	shownAfter, _ := Mask(after)
	for line, count := range hiddenBefore {
		if hiddenAfter[line] < count && bytes.Count(shownAfter, []byte(line)) > bytes.Count(shownBefore, []byte(line)) {
			return true
		}
	}
	return false
}

// hiddenLines counts the lines of the secrets in text, but for a key's short last one, which any text may hold.
func hiddenLines(text []byte) map[string]int {
	const shortestSecret = 6
	counts := map[string]int{}
	for _, match := range Find(text) {
		for line := range bytes.Lines(text[match.Start:match.End]) {
			if line = bytes.TrimSpace(line); len(line) >= shortestSecret {
				counts[string(line)]++
			}
		}
	}
	return counts
}
