package bash

import (
	"maps"
	"testing"
)

func TestEmptyBlocks(t *testing.T) {
	for source, want := range map[string]int{
		"if a; then\nfi\n":                          1,
		"if a; then fi\n":                           1,
		"if a\nthen # why\n  # c\n\nelse\n b\nfi\n": 1,
		"for a in b; do\ndone\n":                    1,
		"f() {\n}\n":                                1,
		"if a; then\n  :\nelse\n  find\nfi\n":       0,
		"# a; then\nfi\n":                           0,
		"for a in b; do\n  echo do\ndone\n":         0,
		"cat <<X\n{\n}\nX\n":                        0,
	} {
		if got := maps.Collect(emptyBlocks([]byte(source))); len(got) != want {
			t.Errorf("%q has the flaws %v, want %d", source, got, want)
		}
	}
}
