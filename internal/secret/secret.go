// Package secret finds and masks credentials, and knows which files exist to hold them.
package secret

import (
	"bytes"
	"regexp"
	"sync"

	"tenon/internal/lazy"
)

// Match is a secret at text[Start:End].
type Match struct {
	Start, End int
	// Kind names the credential, such as "github-token".
	Kind string
}

// Find returns the secrets in text, in order and without overlap. It makes one
// pass, and runs a pattern only where that pattern's literal prefix stands.
func Find(text []byte) []Match {
	table := prefixTable()
	var found []Match
	for at := 0; at+2 < len(text); at++ {
		if table.first[text[at]]&table.second[text[at+1]]&table.third[text[at+2]] == 0 {
			continue
		}
		if match, ok := matchAt(text, at, table.prefixes); ok {
			found = append(found, match)
			at = match.End - 1
		}
	}
	return found
}

const maskStart = "«masked:"

// Mask replaces each secret with «masked:kind» and reports whether there was
// one; if not, it returns text itself. Line numbers stay as they were.
func Mask(text []byte) ([]byte, bool) { return MaskRange(text, 0, len(text)) }

// MaskRange returns text[start:end] masked. Unlike masking the slice, it also
// hides the part of a secret that the range cuts through.
func MaskRange(text []byte, start, end int) ([]byte, bool) {
	from := max(0, start-maxLength)
	return MaskFound(text[from:], Find(text[from:min(len(text), end+maxLength)]), start-from, end-from)
}

// MaskFound is [MaskRange] for a text whose secrets have been found already.
func MaskFound(text []byte, found []Match, start, end int) ([]byte, bool) {
	var out []byte
	copied := start
	for _, match := range found {
		first, last := max(match.Start, start), min(match.End, end)
		if first >= last {
			continue
		}
		out = append(out, text[copied:first]...)
		out, copied = Match{first, last, match.Kind}.AppendMask(out, text), last
	}
	if out == nil {
		return text[start:end], false
	}
	return append(out, text[copied:end]...), true
}

// AppendMask appends what stands for the secret: its mask, and the line ends that it spans.
func (m Match) AppendMask(out, text []byte) []byte {
	out = append(out, maskStart+m.Kind+"»"...)
	for line := range bytes.Lines(text[m.Start:m.End]) {
		out = append(out, line[len(bytes.TrimRight(line, "\r\n")):]...)
	}
	return out
}

// MaskString is [Mask] for a string.
func MaskString(text string) (string, bool) {
	if masked, changed := Mask([]byte(text)); changed {
		return string(masked), true
	}
	return text, false
}

// CountMasks returns how many masks stand in text.
func CountMasks(text []byte) int { return bytes.Count(text, []byte(maskStart)) }

type prefix struct {
	literal string
	pattern *pattern
	rest    func() *regexp.Regexp
}

// prefixes is a filter on three bytes: prefix i sets bit i%64 for each of them.
type prefixes struct {
	first, second, third [256]uint64
	prefixes             []prefix
}

var prefixTable = sync.OnceValue(func() *prefixes {
	table := &prefixes{}
	for i := range patterns {
		p := &patterns[i]
		rest := lazy.Regexp(`^(?:` + p.rest + `)`)
		for _, literal := range p.prefixes {
			bit := uint64(1) << (len(table.prefixes) % 64)
			table.first[literal[0]] |= bit
			table.second[literal[1]] |= bit
			table.third[literal[2]] |= bit
			table.prefixes = append(table.prefixes, prefix{literal, p, rest})
		}
	}
	return table
})

func matchAt(text []byte, at int, prefixes []prefix) (Match, bool) {
	if isAlphanumeric(text[at]) && continuesWord(text, at) {
		return Match{}, false
	}
	for _, p := range prefixes {
		after := at + len(p.literal)
		if after > len(text) || string(text[at:after]) != p.literal {
			continue
		}
		rest := text[after:min(len(text), at+maxLength)]
		if p.pattern.worthTrying != nil && !p.pattern.worthTrying(rest) {
			continue
		}
		span := p.rest().FindSubmatchIndex(rest)
		if span == nil {
			continue
		}
		match := Match{at, after + span[1], p.pattern.kind}
		if len(span) > 2 {
			match.Start, match.End = after+span[2], after+span[3]
		}
		if p.pattern.accept == nil || p.pattern.accept(text[match.Start:match.End]) {
			return match, true
		}
	}
	return Match{}, false
}

// continuesWord reports whether a letter or digit precedes at, other than in an
// escape such as \n.
func continuesWord(text []byte, at int) bool {
	return at > 0 && isAlphanumeric(text[at-1]) && (at < 2 || text[at-2] != '\\')
}

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }
