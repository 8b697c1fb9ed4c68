package python

import (
	"fmt"
	"strings"
	"testing"
)

func TestIndentationFlaws(t *testing.T) {
	for source, want := range map[string]string{
		"def f():\nreturn 1\n":                   "1: expected an indented block",
		"class A:\n    # nothing left\n":         "1: expected an indented block",
		"a = 1\n    b = 2\n":                     "2: unexpected indent",
		"if a:\n        b\n    c\n":              "3: the indentation matches no outer level",
		"if a:\n\tb\n        c\n":                "3: inconsistent tabs and spaces",
		"if a:  # why\r\n\r\n  # x\r\n    b\r\n": "",
		"if a: b\nc = {1:\n  2}\nd = \\\n   3":   "",
		"s = '''a:\n  \\'''\n'''\nt = '#:'\n":    "",
		"s = f\"{d[\"(\"]}{{\"\nif'{':\n  b\n":   "",
		"s = f'{\n  a:>{w}}' + rf'\\{b}'\nc\n":   "",
	} {
		var got []string
		for at, problem := range indentationFlaws([]byte(source)) {
			got = append(got, fmt.Sprintf("%d: %s", 1+strings.Count(source[:at], "\n"), problem))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
