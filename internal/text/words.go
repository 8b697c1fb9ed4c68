package text

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Words yields the identifiers and numbers of content. Where a word has [Occurrences], each of its own Words is one of them.
func Words(content []byte) iter.Seq[[]byte] {
	return bytes.FieldsFuncSeq(content, func(r rune) bool { return !isWordPart(r) })
}

// Occurrences yields the offsets at which word stands in content without being
// part of a longer identifier or number.
func Occurrences(content []byte, word string) iter.Seq[int] {
	continues := func(r rune, _ int) bool { return isWordPart(r) }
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
