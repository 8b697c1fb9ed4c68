package nominal

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// RespellIdeographs returns source with other letters, of the same length, for those of Han and
// Hangul. The grammars of Kotlin and Scala take most of these for no letters. It copies source if it changes it.
func RespellIdeographs(source []byte) []byte {
	const firstLead = 0xE3 // of U+3000 in UTF-8
	respelled, isCopy := source, false
	for i, lead := range source {
		if lead < firstLead {
			continue
		}
		if letter, size := utf8.DecodeRune(source[i:]); unicode.IsLetter(letter) && unicode.In(letter, unicode.Han, unicode.Hangul) {
			if !isCopy {
				respelled, isCopy = slices.Clone(source), true
			}
			copy(respelled[i:i+size], "なa")
		}
	}
	return respelled
}
