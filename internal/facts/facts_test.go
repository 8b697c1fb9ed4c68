package facts_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"tenon/internal/facts"
	"tenon/internal/lang/golang"
	"tenon/internal/languages"
	"tenon/internal/sandbox/sandboxtest"
)

const sample = `package p

import "fmt"

// T is a type.
type T[E any] struct{ items []E }

func (t T[E]) Each(f func(E)) {
	for _, item := range t.items {
		f(item)
	}
}

func init() { fmt.Println(1, nil) }
func init() {}
`

func extract(t testing.TB, source string) *facts.File {
	t.Helper()
	file, err := languages.Extract(t.Context(), sandboxtest.Shared(), golang.Language, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSelectorsAreUniqueAndAgree(t *testing.T) {
	file := extract(t, sample)
	want := []string{"T", "T.items", "T.Each", "init@1", "init@2"}
	if got := file.Selectors(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for i, selector := range want {
		if got := file.Selector(i); got != selector {
			t.Errorf("symbol %d is %q alone, but %q among all", i, got, selector)
		}
	}
}

func TestAroundFindsTheInnermostSymbol(t *testing.T) {
	file := extract(t, sample)
	for at, want := range map[string]int{"import": facts.NoSymbol, "is a type": 0, "items []E": 1, "f(item)": 2, "Println": 3} {
		if got := file.Around(uint32(strings.Index(sample, at))); got != want {
			t.Errorf("around %q: got %d, want %d", at, got, want)
		}
	}
}

// Half of a secret would no longer be recognised and masked.
func TestALongSignatureIsCutBetweenWords(t *testing.T) {
	file := extract(t, "package p\nconst a = \""+strings.Repeat("word ", 55)+"ghp_"+strings.Repeat("x", 36)+"\"\n")
	if got := file.Symbols[0].Signature; !strings.HasSuffix(got, "word…") {
		t.Errorf("got %q", got)
	}
}

func TestTruncatedFactsAreRefused(t *testing.T) {
	file := extract(t, sample)
	outline, body := file.Encode(), file.EncodeBody()
	for size := range outline {
		if _, err := facts.DecodeOutline(outline[:size]); !errors.Is(err, facts.ErrCorrupt) {
			t.Fatalf("%d of %d bytes of an outline: got %v", size, len(outline), err)
		}
	}
	for size := range body {
		if _, err := facts.DecodeBody(file.Outline, body[:size]); !errors.Is(err, facts.ErrCorrupt) {
			t.Fatalf("%d of %d bytes of a body: got %v", size, len(body), err)
		}
	}
}

// Whatever decodes must be safe to walk, and must encode to what decodes alike.
func FuzzDecode(f *testing.F) {
	file := extract(f, sample)
	f.Add(file.Encode(), file.EncodeBody())
	f.Fuzz(func(t *testing.T, outlineData, bodyData []byte) {
		outline, err := facts.DecodeOutline(outlineData)
		if err != nil {
			return
		}
		outline.Selectors()
		outline.Around(100)
		decoded, err := facts.DecodeBody(outline, bodyData)
		if err != nil {
			return
		}
		for id := range decoded.Decls {
			decoded.Children(facts.DeclID(id))
		}
		again, err := facts.DecodeBody(outline, decoded.EncodeBody())
		if err != nil || len(again.Exprs) != len(decoded.Exprs) {
			t.Errorf("facts that decoded do not survive encoding: %v", err)
		}
	})
}
