package text

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// Occurrences yields the offsets at which word stands in content without being
// part of a longer identifier or number.
func Occurrences(content []byte, word string) iter.Seq[int] {
	continues := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return func(yield func(int) bool) {
		needle := []byte(word)
		opens, closes := continues(utf8.DecodeRune(needle)), continues(utf8.DecodeLastRune(needle))
		for at := 0; word != ""; at++ {
			skipped := bytes.Index(content[at:], needle)
			if skipped < 0 {
				return
			}
			at += skipped
			inside := opens && continues(utf8.DecodeLastRune(content[:at])) || closes && continues(utf8.DecodeRune(content[at+len(word):]))
			if !inside && !yield(at) {
				return
			}
		}
	}
}

// HasWord reports whether content has any of the [Occurrences] of word.
func HasWord(content []byte, word string) bool {
	for range Occurrences(content, word) {
		return true
	}
	return false
}
