package audit_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tenon/internal/audit"
	"tenon/internal/audit/code"
)

var update = flag.Bool("update", false, "rewrite the rule reference")

const referenceFile = "../../docs/audit-rules.md"

func TestReferenceMatchesTheRules(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Audit rules\n\n<!-- Generated: go test ./internal/audit -run Reference -update -->\n\n" +
		"The rules of each check of [`audit`](audit.md). A rule skips test code unless its languages say otherwise,\nor it is about injection and `path` names the file.\n" +
		"The ids in brackets also name it in a suppression.\n")
	var tabled []string
	for _, d := range code.Dialects() {
		tabled = append(tabled, d.Languages...)
	}
	fmt.Fprintf(&page, "\n\"All\" means the languages that have a table of node shapes and library names: %s.\n"+
		"Any other language gets only the rules marked \"any\", and no quality score. Complexity and nesting need a language whose branches are counted.\n", strings.Join(tabled, ", "))
	for _, check := range audit.Checks() {
		fmt.Fprintf(&page, "\n## %s\n\n| Rule | Severity | Finds | Fix | Languages |\n|---|---|---|---|---|\n", check)
		notes := ""
		for _, rule := range audit.Rules() {
			if !slices.Contains(rule.Checks, check) {
				continue
			}
			name, where := "`"+rule.ID+"`", strings.Join(rule.Languages(), ", ")
			if rule.Aliases != nil {
				name += " (" + strings.Join(rule.Aliases, ", ") + ")"
			}
			switch {
			case rule.ReadsAnyText():
				where = "any text"
			case !rule.NeedsTable():
				where = "any"
			case len(rule.Languages()) == len(tabled):
				where = "all"
			}
			if rule.InTests {
				where += "; tests too"
			}
			fmt.Fprintf(&page, "| %s | %s | %s | %s | %s |\n", name, rule.Severity, rule.Reason, rule.Fix, where)
			if rule.Bounds != "" {
				notes += fmt.Sprintf("\n`%s`: %s\n", rule.ID, rule.Bounds)
			}
		}
		page.WriteString(notes)
	}
	if *update {
		if err := os.WriteFile(referenceFile, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if stored, _ := os.ReadFile(referenceFile); string(stored) != page.String() {
		t.Error("docs/audit-rules.md is out of date; run go test ./internal/audit -run Reference -update")
	}
}
