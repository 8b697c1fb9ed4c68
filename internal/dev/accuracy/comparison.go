package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/index"
	"tenon/internal/text"
)

type comparison struct {
	want     *expected
	snapshot *index.Snapshot
	misses   map[string][]miss // by kind
}

type miss struct{ place, name, def string }

func (c *comparison) miss(kind, place, name, def string) {
	c.misses[kind] = append(c.misses[kind], miss{place, name, def})
}

// document returns a file's text, which is empty if it is not indexed.
func (c *comparison) document(path string) *text.Document {
	if f := c.snapshot.File(path); f != nil {
		if document, err := c.snapshot.Document(f); err == nil {
			return document
		}
	}
	return text.Decode(nil)
}

func (c *comparison) place(path string, offset uint32) string {
	line, column := c.document(path).Position(int(offset))
	return fmt.Sprintf("%s:%d:%d", path, line, column)
}

// listMisses prints the commonest names of each kind of miss, and an even sample.
func (c *comparison) listMisses(limit int) {
	for _, kind := range slices.Sorted(maps.Keys(c.misses)) {
		misses, counts := c.misses[kind], map[string]int{}
		fmt.Printf("%s: %d\n", kind, len(misses))
		if limit == 0 {
			continue
		}
		for _, m := range misses {
			counts[m.name]++
		}
		names := slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], cmp.Compare(x, y)) })
		for _, name := range names[:min(len(names), 12)] {
			fmt.Printf("  %s×%d", name, counts[name])
		}
		fmt.Println()
		slices.SortFunc(misses, func(x, y miss) int { return cmp.Or(cmp.Compare(x.place, y.place), cmp.Compare(x.def, y.def)) })
		for i := range min(limit, len(misses)) {
			m := misses[i*len(misses)/min(limit, len(misses))]
			file, line, _ := split(m.place)
			source := ""
			if document := c.document(file); line <= document.LineCount() {
				source = strings.TrimSpace(string(document.LineText(line)))
			}
			fmt.Printf("  %s %s (%s): %.140s\n", m.place, m.name, m.def, source)
		}
	}
}

func ratio(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.4f", float64(part)/float64(whole))
}
