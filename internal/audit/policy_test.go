package audit

import (
	"strings"
	"testing"

	"tenon/internal/text"
)

func FuzzPolicy(f *testing.F) {
	f.Add([]byte(`{/* why */ "securityIgnore": [{"files": ["a/**"], "rules": "*", "reason": "r"},], "rules": []} // end`))
	f.Add([]byte(`{"rules": [{"name": "no-sleep", "pattern": "time.Sleep($D)", "message": "m", "severity": "low"}]}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if _, err := parsePolicy("rules.json", text.Decode(raw)); err != nil && !strings.Contains(err.Error(), "rules.json:") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}
