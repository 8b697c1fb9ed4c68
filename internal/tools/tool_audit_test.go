package tools_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const auditedProject = `
-- my app/a#1.py --
eval(a)  # tenon-ignore it is signed
breakpoint()
-- vendor/b.py --
`

func onCommandLine(o *tools.Options) { o.Once = true }

func TestAuditWritesOneWholeSARIFLogWhateverTheBudget(t *testing.T) {
	response := toolstest.New(t, auditedProject, onCommandLine).Call("audit", `{"sarif": true, "format": "json", "budget": 300}`)
	var log struct {
		Version string
		Runs    []struct {
			Invocations []struct{ ToolExecutionNotifications []any }
			Results     []struct {
				RuleID, Level string
				Suppressions  []struct{ Kind, Justification string }
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(response.Text), &log); err != nil {
		t.Fatalf("%v in\n%s", err, response.Text)
	}
	got := fmt.Sprint(log.Version, log.Runs[0].Results, len(log.Runs[0].Invocations[0].ToolExecutionNotifications))
	if want := "2.1.0[{no-debugger warning [] [{{{my%20app/a%231.py} {2}}}]} {eval error [{inSource it is signed}] [{{{my%20app/a%231.py} {1}}}]}] 1"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAuditFailsOnlyFromItsThresholdUp(t *testing.T) {
	p := toolstest.New(t, auditedProject, onCommandLine)
	for args, want := range map[string]tools.Status{
		`{}`:                                tools.Done,
		`{"fail_on": "high"}`:               tools.Done,
		`{"fail_on": "medium"}`:             tools.Negative,
		`{"fail_on": "low", "sarif": true}`: tools.Negative,
	} {
		if got := p.Call("audit", args); got.Status != want {
			t.Errorf("%s: status %d, want %d\n%s", args, got.Status, want, got.Text)
		}
	}
}
