package task

import (
	"slices"
	"strings"
	"testing"

	"tenon/internal/audit"
)

// No profile drops a default check, and line ends make no difference.
func FuzzProfile(f *testing.F) {
	f.Add("---\nthreshold: low\nchecks: [review, naming]\n---\n# Title\n```\n# code\n```\n## Part\n")
	f.Fuzz(func(t *testing.T, source string) {
		source = strings.ReplaceAll(source, "\r", "")
		p, err := parseProfile("id", source)
		if err != nil {
			return
		}
		windows, err := parseProfile("id", strings.ReplaceAll(source, "\n", "\r\n"))
		if err != nil || windows.Guidance != p.Guidance || !slices.Equal(p.Checks[:len(audit.DefaultChecks)], audit.DefaultChecks) {
			t.Errorf("%+v, and with CRLF %+v, %v", p, windows, err)
		}
	})
}
