package audit_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/audit"
	"tenon/internal/audit/code"
	"tenon/internal/index/indextest"
	"tenon/internal/languages"
)

// wantMarker ends a line on which rules must fire, as in "«eval»" or "«sql-concat:medium eval»".
// It is removed before the file is read, and no other line may have a finding.
var wantMarker = regexp.MustCompile(` *«([^»]*)»$`)

// fixture is an archive whose comment starts with the checks to run.
type fixture struct {
	checks []audit.Check
	files  string
	want   []string
}

func readFixtures(t *testing.T) map[string]fixture {
	paths, _ := filepath.Glob("testdata/*.txtar")
	fixtures := map[string]fixture{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var f fixture
		checks, _, _ := strings.Cut(string(archive.Comment), ":")
		for check := range strings.FieldsSeq(checks) {
			f.checks = append(f.checks, audit.Check(check))
		}
		for i, file := range archive.Files {
			lines := strings.Split(string(file.Data), "\n")
			for n, line := range lines {
				if marker := wantMarker.FindStringSubmatch(line); marker != nil {
					lines[n] = strings.TrimSuffix(line, marker[0])
					for rule := range strings.FieldsSeq(marker[1]) {
						f.want = append(f.want, fmt.Sprintf("%s:%d %s", file.Name, n+1, rule))
					}
				}
			}
			archive.Files[i].Data = []byte(strings.Join(lines, "\n"))
		}
		f.files = string(txtar.Format(archive))
		fixtures[strings.TrimSuffix(filepath.Base(path), ".txtar")] = f
	}
	return fixtures
}

func TestRulesFireExactlyWhereMarked(t *testing.T) {
	for name, f := range readFixtures(t) {
		t.Run(name, func(t *testing.T) {
			report, err := audit.Run(t.Context(), indextest.Snapshot(t, f.files), audit.Request{Checks: f.checks})
			if err != nil {
				t.Fatal(err)
			}
			want := slices.Clone(f.want)
			for _, found := range report.Findings {
				plain := fmt.Sprintf("%s:%d %s", found.File, found.Line, found.Rule)
				if i := max(slices.Index(want, plain), slices.Index(want, plain+":"+string(found.Severity))); i >= 0 {
					want = slices.Delete(want, i, i+1)
				} else {
					t.Errorf("unexpected: %s:%s %s", plain, found.Severity, found.Message)
				}
			}
			for _, missing := range want {
				t.Errorf("missing: %s", missing)
			}
		})
	}
}

func TestEveryRuleHasAFixture(t *testing.T) {
	fired := map[string][]string{}
	for _, f := range readFixtures(t) {
		for _, want := range f.want {
			file, _, _ := strings.Cut(want, ":")
			rule, _, _ := strings.Cut(want[strings.IndexByte(want, ' ')+1:], ":")
			if fired[rule] = append(fired[rule], ""); len(languages.ByName(file)) > 0 {
				fired[rule] = append(fired[rule], languages.ByName(file)[0].Name)
			}
		}
	}
	for _, rule := range audit.Rules() {
		if fired[rule.ID] == nil {
			t.Errorf("no fixture makes %s fire", rule.ID)
		}
		for _, language := range fired[rule.ID] {
			if code.DialectOf(language) != nil && !slices.Contains(rule.Languages(), language) {
				t.Errorf("%s fires in %s, which the reference does not say", rule.ID, language)
			}
		}
	}
	for _, language := range strings.Fields("bash c cpp go java javascript python rust tsx typescript") {
		if code.DialectOf(language) == nil {
			t.Errorf("%s has no dialect", language)
		}
	}
}
