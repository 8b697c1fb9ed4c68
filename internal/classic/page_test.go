//go:build unix

package classic_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"tenon/internal/classic"
	"tenon/internal/tools/toolstest"
)

const (
	page      = "../../docs/migrating.md"
	generated = "<!-- The rest is generated: go test ./internal/classic -run Page -update -->\n"
)

func TestThePageShowsTheTable(t *testing.T) {
	stored := readFile(t, page)
	written, _, found := strings.Cut(stored, generated)
	if !found {
		t.Fatalf("%s lacks the line %s", page, generated)
	}
	var out strings.Builder
	out.WriteString(written + generated)
	for _, s := range readTable(t) {
		fmt.Fprintf(&out, "\n## %s\n\n| Tool | Tenon | Differences |\n|---|---|---|\n", s.server)
		for _, row := range s.rows {
			fmt.Fprintf(&out, "| `%s` | %s | %s |\n", row.tool, callsOf(row), notesOf(row))
		}
	}
	if toolstest.Updating() {
		if err := os.WriteFile(page, []byte(out.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if out.String() != stored {
		t.Errorf("%s is out of date; run this test with -update", page)
	}
}

func callsOf(r *row) string {
	var calls []string
	for _, call := range r.marked(">") {
		calls = append(calls, "`"+strings.NewReplacer("|", `\|`, "$UNIQUE", "…").Replace(call)+"`")
	}
	return strings.Join(calls, ", then ")
}

func notesOf(r *row) string {
	unheeded := classic.Unheeded(r.tool)
	if len(unheeded) == 0 || len(r.marked("c")) == 0 {
		return r.note
	}
	return strings.TrimSpace(r.note + " No effect: `" + strings.Join(slices.Sorted(maps.Keys(unheeded)), "`, `") + "`.")
}
