package markup_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tenon/internal/lang/markup"
)

func TestFlaws(t *testing.T) {
	for _, c := range []struct {
		dialect      markup.Dialect
		source, want string
	}{
		{markup.Vue, "<template><div><br><img/></div></template>", ""},
		{markup.Vue, "<template><div></template>", "11 an element that is never closed;"},
		{markup.Vue, "<template>{{ a </template>", "12 an interpolation that never ends;1 an element that is never closed;"},
		{markup.Vue, "<script>let a = '<div>'", "8 an element that is never closed;"},
		{markup.Svelte, "{#if a}<p>{/if}", ""},
		{markup.Svelte, "{#if a}{/each}", "8 an end tag that closes nothing;1 a block that is never closed;"},
		{markup.Svelte, "<p>{a</p>", "3 a brace that is never closed;"},
		{markup.HTML, "<UL><li>a<li>b</ul></p>", ""},
		{markup.HTML, "<a href='x>", "1 a tag that never ends;1 an element that is never closed;"},
	} {
		var got string
		for at, problem := range markup.Scan(c.dialect, []byte(c.source)).Flaws() {
			got += fmt.Sprintf("%d %s;", at, problem)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.source, got, c.want)
		}
	}
}

// checkScan requires parts inside the source, balanced scopes, and a script of the source's length.
func checkScan(t *testing.T, source string) {
	for _, dialect := range []markup.Dialect{markup.HTML, markup.Vue, markup.Svelte} {
		document, depth := markup.Scan(dialect, []byte(source)), 0
		for _, part := range document.Parts {
			depth += map[markup.Kind]int{markup.Open: 1, markup.Close: -1}[part.Kind]
			if part.Start > part.End || int(part.End) > len(source) || depth < 0 {
				t.Fatalf("%q gives %+v", source, document.Parts)
			}
		}
		if depth != 0 || len(document.AsScript([]byte(source))) != len(source) {
			t.Fatalf("%q gives %+v", source, document.Parts)
		}
	}
}

func TestAnyTextIsScanned(t *testing.T) {
	pieces := strings.Split(`<template>|</template>|<script>|</script>|<style>|v-bind(|<A |<p |</p>|/>|>| |=|"|'|{|}|{{|}}|(|)|[|,|/|\|//|/*|<!--|a|a.b|:|@|#|`+
		"`|${| v-for=\"| in | as | then |v-slot:|v-pre|bind:|let:|{#each |{#await |{#snippet |{:else|{/each}|{@const |{...|lang=pug|src=", "|")
	random := rand.New(rand.NewPCG(1, 1))
	for range 30_000 {
		var source strings.Builder
		for range random.IntN(14) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkScan(t, source.String())
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`<template><A v-for="(a, i) in b" #x="{c}" :[d].e="f">{{ g }}</A></template><style>v-bind(h)</style>`)
	f.Add(`{#each a as {b}, i (c)}<A {d} bind:e let:f={g} />{:else}{@const h = /}/}{/each}`)
	f.Fuzz(checkScan)
}
