package search_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/search"
)

func matches(t *testing.T, s *index.Snapshot, q search.TextQuery) []search.TextMatch {
	t.Helper()
	results, err := search.Text(t.Context(), s, q)
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	all := make([]search.TextMatch, results.Len())
	for i := range all {
		if all[i], err = results.At(i); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// The short cuts through literals must find exactly what the expression finds line by line.
func TestTextAgreesWithPlainMatching(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(n int, options ...string) (s string) {
		for range n {
			s += options[random.IntN(len(options))]
		}
		return s
	}
	content := some(3000, "a", "b", "A", "B", "ab", "é", "É", "σ", "Σ", "ς", " ", ".", "\n", "\r\n") + "a"
	p := indextest.New(t, "")
	p.Write("a.txt", content)
	s := p.Snapshot()
	for range 1500 {
		q := search.TextQuery{Regex: random.IntN(4) > 0, IgnoreCase: random.IntN(3) == 0}
		q.Query = some(1+random.IntN(4), "a", "B", "ab", "é", "Σ", ".", "a*", "(ab)+", "(b|éa)", "(a|)", "|", "^", "$", "[ab]", `\b`, "b{0,2}", "(?i:b)", `\s`, " ")
		source := q.Query
		if !q.Regex {
			source = regexp.QuoteMeta(source)
		}
		if q.IgnoreCase {
			source = "(?i)" + source
		}
		var want, got []string
		plain := regexp.MustCompile(source)
		for i, line := range strings.Split(strings.ReplaceAll(content, "\r\n", "\n"), "\n") {
			if at := plain.FindStringIndex(line); at != nil {
				want = append(want, fmt.Sprint(i+1, 1+len([]rune(line[:at[0]]))))
			}
		}
		for _, match := range matches(t, s, q) {
			got = append(got, fmt.Sprint(match.Line, match.Col))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%+v:\n got %v\nwant %v", q, got, want)
		}
	}
}

// Files that have been searched before are passed over by a filter, which must lose no match.
func TestRepeatedSearchesFindTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	letters := []rune("abcdefghABCDéÉßσΣ用_(")
	word := func(n int) (s string) {
		for range n {
			s += string(letters[random.IntN(len(letters))])
		}
		return s
	}
	p, contents := indextest.New(t, ""), make([]string, 30)
	for range 400 {
		i := random.IntN(len(contents))
		contents[i] = word(random.IntN(300))
		p.Write(fmt.Sprint(i), contents[i])
		query, want := word(1+random.IntN(4)), 0
		if own := []rune(contents[random.IntN(len(contents))]); len(own) > 9 && random.IntN(2) == 0 {
			query = string(own[random.IntN(len(own)-9):][:1+random.IntN(9)])
		}
		for _, content := range contents {
			if strings.Contains(content, query) {
				want++
			}
		}
		if got := len(matches(t, p.Snapshot(), search.TextQuery{Query: query})); got != want {
			t.Fatalf("%q: %d matches, want %d", query, got, want)
		}
	}
}

func TestSecretsCannotBeFoundByGuessing(t *testing.T) {
	const hidden = "zebra7Qx9Lm2Rt5Vw8Yk3Np6Hs4Jd1Fg0BcU"
	s := indextest.Snapshot(t, "-- a.go --\npackage a\n\n// Key is ghp_"+hidden+" today.\nconst Key, Next = \"ghp_"+hidden+"\", 2\n")
	for _, q := range []search.TextQuery{{Query: "zebra"}, {Query: "ghp_z"}, {Query: "ghp_[x-z]", Regex: true}, {Query: "ZEBRA", IgnoreCase: true}} {
		if found := matches(t, s, q); len(found) > 0 {
			t.Errorf("%q found %+v", q.Query, found)
		}
		if q.NoMask = true; len(matches(t, s, q)) != 2 {
			t.Errorf("%q is not found with masking off", q.Query)
		}
	}
	if found := matches(t, s, search.TextQuery{Query: ", 2"}); len(found) != 1 || !found[0].Masked || strings.Contains(found[0].Text, "zebra") || found[0].Col != 61 {
		t.Errorf("after a mask: %+v", found)
	}
	if found := matches(t, s, search.TextQuery{Query: "«masked:"}); len(found) != 2 {
		t.Errorf("masks found: %+v", found)
	}
	if symbols, err := search.Symbols(t.Context(), s, search.SymbolQuery{Query: "zebra"}); err != nil || symbols.Len() > 0 {
		t.Errorf("a doc's secret was searched: %v", err)
	}
}

func TestTextInEveryEncoding(t *testing.T) {
	p := indextest.New(t, "")
	p.Write("latin.txt", "x\r\n# gr\xfcn\r\n")
	p.Write("marked.txt", "\uFEFFx\n# grün")
	p.Write("wide.txt", "\xff\xfex\x00\n\x00#\x00 \x00g\x00r\x00\xfc\x00n\x00")
	found := matches(t, p.Snapshot(), search.TextQuery{Query: "grün$", Regex: true})
	for _, match := range found {
		if match.Line != 2 || match.Col != 3 || match.Text != "# grün" {
			t.Errorf("%s: %+v", match.File.Path, match)
		}
	}
	if len(found) != 3 || len(matches(t, p.Snapshot(), search.TextQuery{Query: "x\n# gr"})) != 3 {
		t.Errorf("%d matches", len(found))
	}
}

func TestMatchesAcrossLines(t *testing.T) {
	s := indextest.Snapshot(t, "-- a.txt --\n}\n}\n}\nx\n}\n")
	for query, want := range map[string]string{`}\n}`: "12", `(?s).`: "12345", `(?s)}.*x`: "1", `x\n\n`: ""} {
		got := ""
		for _, match := range matches(t, s, search.TextQuery{Query: query, Regex: true}) {
			got += fmt.Sprint(match.Line)
		}
		if got != want {
			t.Errorf("%s: lines %s, want %s", query, got, want)
		}
	}
}

func TestLongLineIsClippedAroundTheMatch(t *testing.T) {
	p := indextest.New(t, "")
	p.Write("bundle.txt", strings.Repeat("é", 1<<20)+"needle"+strings.Repeat("é", 3<<19))
	found := matches(t, p.Snapshot(), search.TextQuery{Query: "ne+dle", Regex: true})
	if len(found) != 1 || found[0].Col != 1<<20+1 || !regexp.MustCompile(`^…é{40,60}needleé{40,60}…$`).MatchString(found[0].Text) {
		t.Errorf("%.500v", fmt.Sprint(found))
	}
}

func TestFileThatChangesDuringASearchGetsNoStaleSymbol(t *testing.T) {
	p := indextest.New(t, "-- a.go --\npackage a\nfunc Old() { needle() }\n-- gone.go --\npackage needle\n")
	time.Sleep(60 * time.Millisecond) // until the stamps can be trusted
	s := p.Snapshot()
	p.Write("a.go", "package a\nfunc New() { needle() }\n")
	p.Remove("gone.go")
	if found := matches(t, s, search.TextQuery{Query: "needle"}); len(found) != 1 || found[0].Symbol != "" || !strings.Contains(found[0].Text, "New") {
		t.Errorf("%+v", found)
	}
}
