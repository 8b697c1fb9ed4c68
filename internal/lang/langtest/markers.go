package langtest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
)

var markerStart = lazy.Regexp(`(//|#|--|/\*)\s*@(def|use|dispatch|maybe|impl) `)

var certainties = map[resolve.Certainty]string{resolve.Certain: "@use", resolve.Dispatch: "@dispatch", resolve.Possible: "@maybe"}

// claim is one marker's statement about one name.
type claim struct {
	marker string
	unit   *lang.Unit
	offset uint32
}

func (f *fixture) place(u *lang.Unit, offset uint32) string {
	line, column := f.documents[u.Path].Position(int(offset))
	return fmt.Sprintf("%s:%d:%d", u.Path, line, column)
}

func (f *fixture) describe(c claim) string {
	line, _ := f.documents[c.unit.Path].Position(int(c.offset))
	return fmt.Sprintf("%s at %s: %s", c.marker, f.place(c.unit, c.offset), strings.TrimSpace(string(f.documents[c.unit.Path].LineText(line))))
}

// claims returns the claims of all markers, by label.
func (f *fixture) claims() map[string][]claim {
	byLabel := map[string][]claim{}
	for _, u := range f.units {
		start := 0
		for line := range strings.Lines(string(f.documents[u.Path].Text)) {
			if at := markerStart().FindStringSubmatchIndex(line); at != nil {
				f.readClaims(byLabel, u, start, line[:at[0]], line[at[3]:])
			}
			start += len(line)
		}
	}
	return byLabel
}

func (f *fixture) readClaims(byLabel map[string][]claim, u *lang.Unit, start int, code, comment string) {
	marker := ""
	comment, _, _ = strings.Cut(strings.Replace(comment, "-->", "*/", 1), "*/")
	for word := range strings.FieldsSeq(comment) {
		if strings.HasPrefix(word, "@") {
			marker = word
			continue
		}
		name, labels, labelled := strings.Cut(word, "=")
		nth := 1
		if cut := strings.LastIndex(name, "#"); cut > 0 {
			nth, _ = strconv.Atoi(name[cut+1:]) // 0 is reported below
			name = name[:cut]
		}
		if !labelled {
			labels = name
		}
		offsets := occurrences(code, name)
		if nth < 1 || nth > len(offsets) {
			f.Fatalf("%s: %q is not in the code on this line", f.place(u, uint32(start)), word)
		}
		for label := range strings.SplitSeq(labels, ",") {
			byLabel[label] = append(byLabel[label], claim{marker, u, uint32(start + offsets[nth-1])})
		}
	}
}

func occurrences(code, word string) (offsets []int) {
	inWord := func(i int) bool {
		return i >= 0 && i < len(code) && (code[i] == '_' || code[i] >= 0x80 || '0' <= code[i] && code[i] <= '9' || 'a' <= code[i]|0x20 && code[i]|0x20 <= 'z')
	}
	for i := range len(code) {
		if strings.HasPrefix(code[i:], word) && !inWord(i-1) && !inWord(i+len(word)) {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// checkMarkers compares the claims on each label with what the resolver finds,
// and returns the number of labels. Several @def of a label must be the same thing.
func (f *fixture) checkMarkers() int {
	byLabel := f.claims()
	for _, label := range slices.Sorted(maps.Keys(byLabel)) {
		want := byLabel[label]
		first := slices.IndexFunc(want, func(c claim) bool { return c.marker == "@def" })
		if first < 0 {
			f.Errorf("%s has no @def", label)
			continue
		}
		got := f.found(want[first])
		for _, c := range want {
			if !slices.Contains(got, c) {
				f.Errorf("%s: missing %s", label, f.describe(c))
			}
		}
		for _, c := range got {
			if !slices.Contains(want, c) {
				f.Errorf("%s: unexpected %s", label, f.describe(c))
			}
		}
	}
	return len(byLabel)
}

// found returns the true claims on the symbol that def declares.
func (f *fixture) found(def claim) (got []claim) {
	m, err := f.program.At(def.unit, def.offset)
	f.must(err)
	if len(m.Symbols) == 0 {
		return nil
	}
	target := m.Symbols[0]
	add := func(marker string, symbols []lang.Symbol, err error) {
		f.must(err)
		for _, s := range symbols {
			if !s.Unit.Prelude && s.Name() != "" {
				got = append(got, claim{marker, s.Unit, s.Decl().At})
			}
		}
	}
	same, err := f.program.Same(target)
	add("@def", same, err)
	implementations, err := f.program.Implementations(target)
	add("@impl", implementations, err)
	references, err := f.program.References(f.Context(), target)
	f.must(err)
	for _, r := range references {
		got = append(got, claim{certainties[r.Certainty], r.Unit, r.Expr().At})
	}
	return got
}
