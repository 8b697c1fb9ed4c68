package patch

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tenon/internal/lazy"
	"tenon/internal/text"
)

// Miss says why text was not found.
type Miss struct {
	// Reason continues a sentence such as "old was not found: ".
	Reason string
	// Nearest is the text that was probably meant. It is empty if none comes close.
	Nearest Span
}

// maxExplained bounds the text that is compared loosely, and so the time taken.
const maxExplained = 8 << 20

var numberedLine = lazy.Regexp(`(?m)^ *\d+(?:\t|→|[:|] ?)`)

// Explain looks for what old, which [Find] did not find, was meant to match.
func Explain(doc *text.Document, within Span, old string) Miss {
	old = withLF(old)
	if found := Find(doc, Span{0, len(doc.Text)}, old, 1); found != nil && (found[0].Start < within.Start || found[0].End > within.End) {
		return Miss{fmt.Sprintf("it stands outside the target, at line %d", doc.Line(found[0].Start)), found[0]}
	}
	for _, repair := range []struct{ reason, text string }{
		{"it carries line numbers, which are not in the file", numberedLine().ReplaceAllString(old, "")},
		{"it is escaped once too often", strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`).Replace(old)},
	} {
		if repair.text == old {
			continue
		}
		if found := Find(doc, within, repair.text, 1); found != nil {
			return Miss{repair.reason, found[0]}
		}
	}
	within.End = min(within.End, within.Start+maxExplained)
	source := doc.Text[within.Start:within.End]
	for _, loose := range []struct {
		what string
		fold func(out []byte, r rune) []byte
	}{{"whitespace", foldSpace}, {"look-alike or invisible characters", foldUnicode}, {"letter case", foldCase}} {
		if span, ok := findFolded(source, old, loose.fold); ok {
			span = Span{within.Start + span.Start, within.Start + span.End}
			return Miss{fmt.Sprintf("the text at line %d differs only in %s; %s", doc.Line(span.Start), loose.what, difference(doc, span, old)), span}
		}
	}
	if span, ok := nearestLines(doc, within, old); ok {
		return Miss{fmt.Sprintf("the nearest text is at line %d; %s", doc.Line(span.Start), difference(doc, span, old)), span}
	}
	return Miss{Reason: "nothing comes close"}
}

func foldSpace(out []byte, r rune) []byte {
	if r < utf8.RuneSelf && unicode.IsSpace(r) {
		return out
	}
	return utf8.AppendRune(out, r)
}

func foldUnicode(out []byte, r rune) []byte {
	switch {
	case r < utf8.RuneSelf:
		return foldSpace(out, r)
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
		return out
	case strings.ContainsRune("‘’‚′", r):
		return append(out, '\'')
	case strings.ContainsRune("“”„″", r):
		return append(out, '"')
	case unicode.Is(unicode.Pd, r) || r == '−':
		return append(out, '-')
	}
	return append(out, norm.NFKD.String(string(r))...)
}

func foldCase(out []byte, r rune) []byte { return foldUnicode(out, unicode.ToLower(r)) }

// findFolded finds old in source when both have passed through fold.
func findFolded(source []byte, old string, fold func([]byte, rune) []byte) (Span, bool) {
	var needle, folded []byte
	for _, r := range old {
		needle = fold(needle, r)
	}
	for _, r := range string(source) {
		folded = fold(folded, r)
	}
	start := bytes.Index(folded, needle)
	if start < 0 || len(needle) == 0 {
		return Span{}, false
	}
	var span Span
	folded = folded[:0]
	for at, r := range string(source) {
		if len(folded) <= start {
			span.Start = at
		}
		if folded = fold(folded, r); len(folded) >= start+len(needle) {
			_, size := utf8.DecodeRune(source[at:])
			span.End = at + size
			break
		}
	}
	return span, true
}

// nearestLines finds the place where most of old's lines stand, or else the
// line that most resembles its longest.
func nearestLines(doc *text.Document, within Span, old string) (Span, bool) {
	const commonLine = 8 // a line that old repeats more often says little
	wanted := strings.Split(strings.Trim(old, "\n"), "\n")
	places, longest := map[string][]int{}, 0
	for i, line := range wanted {
		if line = strings.TrimSpace(line); len(line) > 3 && len(places[line]) < commonLine {
			places[line] = append(places[line], i)
		}
		if len(line) > len(strings.TrimSpace(wanted[longest])) {
			longest = i
		}
	}
	first, last := doc.Lines(within.Start, within.End)
	votes := map[int]int{}
	best, bestVotes := 0, 0
	for number := first; number <= last; number++ {
		line := bytes.TrimSpace(doc.LineText(number))
		for _, i := range places[string(line)] {
			if votes[number-i] += len(line); votes[number-i] > bestVotes {
				best, bestVotes = number-i, votes[number-i]
			}
		}
	}
	if bestVotes == 0 {
		model, bestScore := newPairs(strings.TrimSpace(wanted[longest])), 0.5
		for number := first; number <= last; number++ {
			if score := model.similarity(bytes.TrimSpace(doc.LineText(number))); score > bestScore {
				best, bestScore, bestVotes = number-longest, score, 1
			}
		}
	}
	start, end := doc.LineRange(best, best+len(wanted)-1)
	return Span{start, end}, bestVotes > 0
}

// pairs is the set of adjacent bytes in a line.
type pairs struct {
	has    [1 << 16]bool
	length int
}

func newPairs(line string) *pairs {
	p := &pairs{length: len(line)}
	for i := 1; i < len(line); i++ {
		p.has[int(line[i-1])<<8|int(line[i])] = true
	}
	return p
}

// similarity runs from 0 to 1.
func (p *pairs) similarity(line []byte) float64 {
	shared := 0
	for i := 1; i < len(line); i++ {
		if p.has[int(line[i-1])<<8|int(line[i])] {
			shared++
		}
	}
	return 2 * float64(min(shared, p.length-1)) / float64(max(1, len(line)+p.length-2))
}

// difference quotes the first place at which the file and old part ways.
func difference(doc *text.Document, span Span, old string) string {
	if indent := doc.LineStart(doc.Line(span.Start)); strings.TrimLeft(strings.TrimLeft(old, "\n"), " \t") != strings.TrimLeft(old, "\n") {
		span.Start = indent + len(bytes.TrimRight(doc.Text[indent:span.Start], " \t"))
	} else {
		span.Start = span.End - len(bytes.TrimLeft(doc.Text[span.Start:span.End], " \t"))
	}
	actual := withLF(string(doc.Text[span.Start:min(len(doc.Text), span.Start+2*len(old)+200)]))
	given := strings.TrimLeft(old, "\n")
	same := 0
	for same < min(len(actual), len(given)) && actual[same] == given[same] {
		same++
	}
	if same == len(given) {
		return "the difference is in the line breaks before it"
	}
	for same > 0 && !utf8.RuneStart(given[same]) {
		same--
	}
	line := doc.Line(span.Start) + strings.Count(actual[:same], "\n")
	from := max(strings.LastIndexByte(given[:same], '\n')+1, same-20)
	for from > 0 && !utf8.RuneStart(given[from]) {
		from--
	}
	return fmt.Sprintf("line %d has %+q where you wrote %+q", line, excerpt(actual, from, same), excerpt(given, from, same))
}

// excerpt runs from from to a little past at, and no further than at's line.
func excerpt(s string, from, at int) string {
	end := min(len(s), at+24)
	if i := strings.IndexByte(s[at:end], '\n'); i >= 0 {
		end = at + max(i, 1)
	}
	return strings.ToValidUTF8(s[from:end], "")
}
