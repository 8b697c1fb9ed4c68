package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Stored indexes were built by these rules: a change to them needs a migration that rebuilds the index.

// plain drops accents and differences of width, and turns control characters into spaces.
func plain(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case 0x300 <= r && r <= 0x36f:
			return -1
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, norm.NFKD.String(s)))
}

// fold is the form in which text is compared.
func fold(s string) string { return lower(plain(s)) }

// lower goes through upper case, so that a letter with two small forms ends as one.
func lower(s string) string { return strings.ToLower(strings.ToUpper(s)) }

// isUnspaced reports whether a letter's script does not set its words, or their endings, apart.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII && unicode.IsMark(r)
}

// word is an identifier's folded parts, or the characters of a run of unspaced script.
type word struct {
	parts    []string
	unspaced bool
}

func (w word) whole() string { return strings.Join(w.parts, "") }

// pairs returns each two neighbouring characters of an unspaced run.
func (w word) pairs() (pairs []string) {
	for i := 1; i < len(w.parts); i++ {
		pairs = append(pairs, w.parts[i-1]+w.parts[i])
	}
	return pairs
}

func splitWords(text string) (words []word) {
	for field := range strings.FieldsFuncSeq(plain(text), func(r rune) bool { return !isWordRune(r) }) {
		for field != "" {
			first, _ := utf8.DecodeRuneInString(field)
			w := word{unspaced: isUnspaced(first)}
			end := strings.IndexFunc(field, func(r rune) bool { return isUnspaced(r) != w.unspaced })
			if end < 0 {
				end = len(field)
			}
			if w.unspaced {
				w.parts = strings.Split(field[:end], "")
			} else {
				w.parts = identifierParts(field[:end])
			}
			if field = field[end:]; len(w.parts) > 0 {
				words = append(words, w)
			}
		}
	}
	return words
}

// identifierParts splits at underscores and humps: parseHTTPReply is parse, http, reply.
func identifierParts(identifier string) (parts []string) {
	for piece := range strings.FieldsFuncSeq(identifier, func(r rune) bool { return r == '_' }) {
		letters, start := []rune(piece), 0
		for i := 1; i < len(letters); i++ {
			// One small letter after capitals is a plural or a version, as in URLs and IPv6.
			opensWord := i+2 < len(letters) && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2])
			if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || opensWord) {
				parts, start = append(parts, lower(string(letters[start:i]))), i
			}
		}
		parts = append(parts, lower(string(letters[start:])))
	}
	return parts
}

// indexedWords returns the tokens under which a text is found, separated by spaces.
func indexedWords(text string) string {
	var tokens []string
	for _, w := range splitWords(text) {
		tokens = append(tokens, w.parts...)
		if w.unspaced {
			tokens = append(tokens, w.pairs()...)
		} else if len(w.parts) > 1 {
			tokens = append(tokens, w.whole())
		}
	}
	return strings.Join(tokens, " ")
}

// fillers are left out of a query that has other words.
var fillers = strings.Fields(`a an and are as at be by can did do does for from how i in is it near not of on or our
	should that the this to was we what when where which who why with`)

// wordQueries returns an FTS5 expression for each of a query's words.
func wordQueries(query string) []string {
	var telling, filling []string
	for _, w := range splitWords(query) {
		switch {
		case len(w.parts) == 1 && slices.Contains(fillers, w.parts[0]):
			filling = append(filling, quote(w.parts[0]))
		case len(w.parts) == 1:
			telling = append(telling, quote(w.parts[0]))
		case w.unspaced:
			for _, pair := range w.pairs() {
				telling = append(telling, quote(pair))
			}
		default:
			var parts []string
			for _, part := range w.parts {
				parts = append(parts, quote(part))
			}
			telling = append(telling, quote(w.whole())+" OR ("+strings.Join(parts, " AND ")+")")
		}
	}
	if telling == nil {
		return sortedSet(filling)
	}
	return sortedSet(telling)
}

// fragments returns the pieces of a query to look for as they are written. Those
// too short for a trigram count only in a query that has no others, and not if
// the word index holds them wherever they stand.
func fragments(query string) (long, short []string) {
	var filling []string
	for piece := range strings.FieldsSeq(fold(query)) {
		if bare := strings.Trim(piece, "\"'`()[]{}<>,.;:!?*^-“”‘’「」。、"); bare != "" {
			piece = bare
		}
		switch length := utf8.RuneCountInString(piece); {
		case slices.Contains(fillers, piece):
			filling = append(filling, piece)
		case length >= 3:
			long = append(long, piece)
		case strings.ContainsFunc(piece, func(r rune) bool { return !isUnspaced(r) || !isWordRune(r) }):
			short = append(short, piece)
		}
	}
	switch {
	case long != nil:
		return sortedSet(long), nil
	case short == nil && len(filling) == 1 && len(splitWords(query)) == 1:
		return nil, filling
	}
	return nil, sortedSet(short)
}

// quote makes text a string of FTS5's query language, in which nothing else has meaning.
func quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
