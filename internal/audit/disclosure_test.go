package audit_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tenon/internal/audit"
	"tenon/internal/index/indextest"
)

func TestCommentsAndShellWordsGiveNoSecretAway(t *testing.T) {
	s := indextest.Snapshot(t, `
-- a.py --
password = "opensesame"  # TODO: remove opensesame
# FIXME: the old token was k3y9f8e7d6, see RFC 6750
eval(a)  # tenon-ignore[eval] signed with opensesame
-- a.sh --
eval "${COMMAND:-login k3y9f8e7d6}"
eval "$(login k3y9f8e7d6)"
`)
	report := run(t, s, audit.Request{Checks: []audit.Check{audit.Security, audit.Todos}})
	shown, _ := json.Marshal([]any{report.Findings, report.Suppressed})
	if text := string(shown); len(report.Findings) != 5 || len(report.Suppressed) != 1 || strings.Contains(text, "opensesame") || strings.Contains(text, "k3y9") || !strings.Contains(text, "see RFC 6750") {
		t.Errorf("got %s", text)
	}
}
