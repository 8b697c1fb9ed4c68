package search

import (
	"hash/maphash"
	"unicode"
	"unicode/utf8"
)

// term identifies a stemmed word within this process.
type term uint32

var termSeed = maphash.MakeSeed()

var stopWords = func() map[string]bool {
	words := map[string]bool{}
	for _, word := range []string{
		"a", "an", "and", "are", "as", "at", "be", "by", "do", "does", "for", "from", "how", "if", "in", "is", "it", "its",
		"of", "on", "or", "that", "the", "this", "to", "we", "what", "when", "where", "which", "will", "with",
	} {
		words[word] = true
	}
	return words
}()

type letterClass uint8

const (
	separator letterClass = iota
	lower
	upper
	digit
	ideograph
)

func classOf(r rune) letterClass {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	case r < utf8.RuneSelf || !unicode.IsLetter(r):
		return separator
	case unicode.IsUpper(r):
		return upper
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return ideograph
	}
	return lower
}

// eachWord splits identifiers and prose: "parseHTTPHeader_v2" holds parse, HTTP, Header, v and 2.
// Scripts without spaces give one word a character.
func eachWord(s string, visit func(word string)) {
	start, lastAt, last := 0, 0, separator
	for i, r := range s {
		class := classOf(r)
		switch {
		case last == separator:
			start = i
		case last == upper && class == lower:
			// The last capital of an acronym starts the next word, unless only a plural's s follows.
			plural := r == 's' && (i+1 == len(s) || classOf(rune(s[i+1])) != lower)
			if lastAt > start && !plural {
				visit(s[start:lastAt])
				start = lastAt
			}
		case class != last || class == ideograph:
			visit(s[start:i])
			start = i
		}
		lastAt, last = i, class
	}
	if last != separator {
		visit(s[start:])
	}
}

// termOf returns a word's term, and whether the word is too common in prose to mean anything.
func termOf(word string) (t term, common bool) {
	var buffer [48]byte
	folded := appendFolded(buffer[:0], word)
	common = len(folded) <= 5 && stopWords[string(folded)]
	return term(maphash.Bytes(termSeed, stem(folded))), common
}

// stem cuts English endings, so that close, closes, closed, closing and closer meet. It works in place.
func stem(word []byte) []byte {
	cut := func(ending string, rest int) bool {
		n := len(word) - len(ending)
		if n < rest || string(word[n:]) != ending {
			return false
		}
		word = word[:n]
		return true
	}
	if n := len(word); n > 3 && word[n-2] != 's' && word[n-2] != 'u' {
		cut("s", 3)
	}
	if cut("ation", 3) {
		word = append(word, "at"...)
	}
	_ = cut("ing", 3) || cut("ed", 3) || cut("er", 4) || cut("ion", 4) || cut("e", 3)
	if n := len(word); n > 3 && word[n-1] == word[n-2] {
		word = word[:n-1]
	} else if n > 2 && word[n-1] == 'y' {
		word[n-1] = 'i'
	}
	return word
}
