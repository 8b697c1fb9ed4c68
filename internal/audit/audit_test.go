package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tenon/internal/audit"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
)

func run(t *testing.T, s *index.Snapshot, request audit.Request) *audit.Report {
	t.Helper()
	report, err := audit.Run(t.Context(), s, request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func expect(t *testing.T, findings []audit.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Rule))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestFingerprintsSurviveShiftsAndTellRepeatsApart(t *testing.T) {
	p := indextest.New(t, "-- a.py --\ndef f(x):\n    eval(x)\n    eval(x)\n")
	before := run(t, p.Snapshot(), audit.Request{}).Findings
	p.Write("a.py", "import os\r\n\r\ndef f(x):\r\n    if x:\r\n        eval( x )\r\n    eval(x)\r\n")
	after := run(t, p.Snapshot(), audit.Request{}).Findings
	expect(t, after, "a.py:5 eval", "a.py:6 eval")
	if before[0].Fingerprint == before[1].Fingerprint || before[0].Fingerprint != after[0].Fingerprint || before[1].Fingerprint != after[1].Fingerprint {
		t.Errorf("before: %v\nafter: %v", before, after)
	}
}

func TestSinceKeepsWhatIsNewAlsoInFilesThatDidNotChange(t *testing.T) {
	s := indextest.Snapshot(t, `
-- a.py --
# shifted
def f(x, y):
    eval(y)
    eval(x)
-- moved.py --
def g(x):
    exec(x)
-- helper.go --
package p
func helper() {}
func old() {}
-- user.go --
package p
func Use() {}
`)
	report := run(t, s, audit.Request{Checks: []audit.Check{audit.Security, audit.DeadCode}, Since: &audit.Earlier{Changes: []index.Change{
		{Path: "a.py", Content: []byte("def f(x):\n    eval(x)\n")},
		{Path: "moved.py", Deleted: true},
		{Path: "former.py", Content: []byte("def g(x):\n    exec(x)\n")},
		{Path: "user.go", Content: []byte("package p\nfunc Use() { helper() }\n")},
	}}})
	expect(t, report.Findings, "a.py:3 eval", "helper.go:2 unused-symbol")
	if report.Known != 3 {
		t.Errorf("%d findings count as known, want 3", report.Known)
	}
}

func TestMarkersSuppressOnlyFromCommentsAndOnlyTheirRules(t *testing.T) {
	report := run(t, indextest.Snapshot(t, `
-- a.js --
eval(a); // tenon-ignore
eval(b); /* malong-ignore[no-eval, sql-concat]: it is signed */
// tenon-ignore[security] above
eval(c);
eval(d); // tenon-ignore[sql-concat]
eval(e + " tenon-ignore ");
f(); // tenon-ignore
eval(g);
eval(h); // tenon-ignored
`), audit.Request{})
	expect(t, report.Findings, "a.js:5 eval", "a.js:6 eval", "a.js:8 eval", "a.js:9 eval")
	expect(t, report.Suppressed, "a.js:1 eval", "a.js:2 eval", "a.js:4 eval")
	if s := report.Suppressed[1].Suppression; s.By != "malong-ignore" || s.Reason != "it is signed" {
		t.Errorf("got %+v", s)
	}
}

func TestTheNearestPolicyAppliesHoweverItWasSaved(t *testing.T) {
	p := indextest.New(t, `
-- .gitignore --
sub/.ai-patterns.json
-- a.py --
eval(a)
breakpoint()
-- scripts/b.py --
eval(b)
breakpoint()
-- sub/scripts/c.py --
eval(c)
-- sub/d.py --
eval(d)
`)
	p.Write(".ai-patterns.json", "\uFEFF{\r\n// why\r\n\"securityIgnore\": [{\"files\": [\"scripts/**\"]},],\r\n} // end")
	p.Write("sub/.ai-patterns.json", `{"securityIgnore": [{"files": "d.py", "rules": ["eval"]}]}`)
	report := run(t, p.Snapshot(), audit.Request{})
	expect(t, report.Findings, "a.py:1 eval", "sub/scripts/c.py:1 eval", "a.py:2 no-debugger", "scripts/b.py:2 no-debugger")
	expect(t, report.Suppressed, "scripts/b.py:1 eval", "sub/d.py:1 eval")
}

func TestABadPolicyNamesItsLine(t *testing.T) {
	p := indextest.New(t, "-- a.py --\nx = 1\n")
	for policy, want := range map[string]string{
		"{\n\"rules\": [\n{\"id\": }]}":                                                    ":3: this is not valid JSON",
		"{\"rules\": [\n\n{\"id\": \"a\", \"type\": \"odd\"}]}":                            `:3: rule a: unknown type "odd"`,
		"{\"rules\": [\n{\"id\": \"a\", \"type\": \"call_banned\"}]}":                      `:2: rule a: it needs "banned"`,
		"{\"rules\": [\n{\"id\": 1}]}":                                                     ":2: this entry's id cannot be a JSON number",
		"{\n\"securityIgnore\": {}}":                                                       ":2: securityIgnore must be a list",
		"{\"securityIgnore\": [\n{\"files\": [\"[\"]}]}":                                   `:2: "[" is not a valid glob`,
		"{\"securityIgnore\": [\n{\"file\": [\"a.py\"]}]}":                                 `:2: unknown key "file"`,
		"{\"securityIgnore\": [\nnull]}":                                                   ":2: each entry must be an object",
		"{\"rules\": [{\"id\": \"a\", \"type\": \"except_bare\", \"severity\": \"bad\"}]}": ":1: rule a: severity",
	} {
		p.Write(".ai-patterns.json", policy)
		_, err := audit.Run(t.Context(), p.Snapshot(), audit.Request{})
		if !failure.Is(err, failure.InvalidInput) || !strings.Contains(err.Error(), ".ai-patterns.json"+want) {
			t.Errorf("%s: got %v, want %s", policy, err, want)
		}
	}
}

func TestNoFindingHoldsOrDependsOnASecret(t *testing.T) {
	var logs []string
	for _, secret := range []string{"hunter22x", "9swordfis"} {
		source := strings.ReplaceAll(`
import os, jwt
password = "SECRET"
def f(x):
    jwt.encode(x, "SECRET")
    if password == "SECRET": print(password)
    os.system(x.get("SECRET") + " run")
`, "SECRET", secret)
		report := run(t, indextest.Snapshot(t, "-- a.py --"+source), audit.Request{})
		log, err := report.SARIF("1")
		if err != nil || len(report.Findings) != 5 || strings.Contains(string(log), secret) {
			t.Fatalf("%v\n%s", err, log)
		}
		logs = append(logs, string(log))
	}
	if logs[0] != logs[1] {
		t.Error("a fingerprint could be used to test guesses of the secret")
	}
}

func TestBorrowedCodeIsAuditedOnlyByName(t *testing.T) {
	s := indextest.Snapshot(t, "-- vendor/a.py --\neval(a)\n-- b.py --\n")
	if report := run(t, s, audit.Request{}); len(report.Findings) > 0 || len(report.Limits) != 1 {
		t.Errorf("got %+v", report)
	}
	expect(t, run(t, s, audit.Request{Paths: []string{"vendor"}}).Findings, "vendor/a.py:1 eval")
}

func TestNamingAFileWidensWhatIsSaidOfIt(t *testing.T) {
	s := indextest.Snapshot(t, "-- a.c --\nint f(void) { return TWICE(1) +* ; }\n-- test_a.py --\neval(a)\npassword = 'hunter22'\n")
	expect(t, run(t, s, audit.Request{}).Findings)
	expect(t, run(t, s, audit.Request{Paths: []string{"a.c", "test_a.py"}}).Findings, "test_a.py:1 eval", "a.c:1 syntax-error")
}

func TestScoreFollowsItsFormula(t *testing.T) {
	s := indextest.Snapshot(t, `
-- a.py --
import os
counter = 0
def badName(a):
    if a:
        os.remove(a.b.c.d)
def good(): ...
`)
	want := audit.Score{File: "a.py", Score: 0.87, TechDebt: 0.93, Architecture: 0.9, BlastRadius: 0.9, OverEngineering: 1, ParadigmFit: 0.5,
		Cyclomatic: 2, Cognitive: 1, Hardest: "a.py#badName"}
	if got := run(t, s, audit.Request{Checks: []audit.Check{audit.Quality}}).Scores; len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestABuildThatBringsInUnnamedLibrariesIsPassedOverAloud(t *testing.T) {
	for file, content := range map[string]string{
		"pom.xml":          "<project><parent><artifactId>company</artifactId></parent></project>",
		"build.gradle":     "dependencies { implementation 'org.springframework.boot:spring-boot-starter-web' }",
		"build.gradle.kts": `dependencies { implementation(fileTree("libs")) }`,
	} {
		s := indextest.Snapshot(t, "-- A.java --\nimport org.slf4j.Logger;\nclass A {}\n-- "+file+" --\n"+content)
		report := run(t, s, audit.Request{Checks: []audit.Check{audit.Dependencies}})
		expect(t, report.Findings)
		if !strings.Contains(strings.Join(report.Limits, "\n"), file+" brings in libraries") {
			t.Errorf("%s: limits are %q", file, report.Limits)
		}
	}
}

func TestAShellVariableIsQuotedWithItsSigil(t *testing.T) {
	found := run(t, indextest.Snapshot(t, "-- a.sh --\nf() { eval \"$1\"; }\n"), audit.Request{}).Findings
	if len(found) != 1 || found[0].Message != "eval is given $1, which is not constant" {
		t.Errorf("got %+v", found)
	}
}

func TestAConditionalExpressionCostsTheSameInEveryLanguage(t *testing.T) {
	s := indextest.Snapshot(t, "-- a.py --\ndef f(a): return 1 if a else 2\n-- a.js --\nfunction f(a) { return a ? 1 : 2; }\n")
	scores := run(t, s, audit.Request{Checks: []audit.Check{audit.Quality}}).Scores
	if len(scores) != 2 || scores[0].Cognitive != 1 || scores[1].Cognitive != 1 {
		t.Errorf("got %+v", scores)
	}
}

func TestAMarkerReachesOverCommentsAndDecoratorsOnly(t *testing.T) {
	s := indextest.Snapshot(t, `
-- a.py --
# tenon-ignore[eval] the text is signed,
# and its signature was checked
eval(a)
eval(b)
# tenon-ignore[eval] the default is ours
@cached
def f(c=eval(c)): ...
# tenon-ignore[eval] it ends at a blank line

eval(d)
`)
	expect(t, run(t, s, audit.Request{}).Findings, "a.py:4 eval", "a.py:10 eval")
}

func TestAProjectsRuleReplacesEvalInPatternsAlone(t *testing.T) {
	s := indextest.Snapshot(t, `
-- .ai-patterns.json --
{"version": 1, "rules": [{"id": "no-eval", "type": "call_banned", "banned": ["eval"], "severity": "low"}]}
-- a.py --
eval(a)
`)
	expect(t, run(t, s, audit.Request{Checks: []audit.Check{audit.Patterns}}).Findings, "a.py:1 no-eval")
	expect(t, run(t, s, audit.Request{}).Findings, "a.py:1 eval", "a.py:1 no-eval")
}

func TestAMisspeltSectionNamesItsLine(t *testing.T) {
	s := indextest.Snapshot(t, "-- .ai-patterns.json --\n{\n// ours\n\"security_ignore\": []}\n-- a.py --\n")
	if _, err := audit.Run(t.Context(), s, audit.Request{}); err == nil || !strings.Contains(err.Error(), ".ai-patterns.json:3: unknown key") {
		t.Errorf("got %v", err)
	}
}
