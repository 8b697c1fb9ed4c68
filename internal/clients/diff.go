package clients

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tenon/internal/text"
)

// Diff is a unified diff without context, since the lines around an entry hold other servers' keys.
// The library's own printer numbers such hunks wrongly.
func (c *Change) Diff() string {
	before, after := string(text.Decode(c.content).Text), string(text.Decode(c.after).Text)
	hunks, shift := "", 0
	for _, edit := range udiff.Lines(before, after) {
		above := strings.Count(before[:edit.Start], "\n")
		removed, fewer := marked("-", before[edit.Start:edit.End])
		added, more := marked("+", edit.New)
		hunks += fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s%s", above+min(fewer, 1), fewer, above+shift+min(more, 1), more, removed, added)
		shift += more - fewer
	}
	if hunks == "" {
		return ""
	}
	return fmt.Sprintf("--- %s\n+++ %[1]s\n%s", c.path, hunks)
}

func marked(mark, lines string) (out string, count int) {
	for line := range strings.Lines(lines) {
		if !strings.HasSuffix(line, "\n") {
			line += "\n\\ No newline at end of file\n"
		}
		out, count = out+mark+line, count+1
	}
	return out, count
}
