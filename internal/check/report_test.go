package check

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/process"
	"tenon/internal/workspace"
)

// Whatever a command prints, its failure is never taken for a pass, and no failure lies outside the root.
func FuzzReports(f *testing.F) {
	dir := f.TempDir()
	root, err := workspace.Open(dir, false)
	if err != nil || os.WriteFile(filepath.Join(dir, "a.js"), nil, 0o600) != nil {
		f.Fatal("no root: ", err)
	}
	for _, seed := range []string{
		`{"Action":"run","Package":"m","Test":"TestA/b"}` + "\n" + `{"Action":"output","Package":"m","Test":"TestA/b","Output":"    a.js:3: no\n"}` + "\n" + `{"Action":"fail","Package":"m","Test":"TestA/b"}`,
		`{"reason":"compiler-message","message":{"level":"error","rendered":"e","spans":[{"file_name":"a.js","line_start":1,"is_primary":true}]}}` + "\n---- t stdout ----\nthread 't' panicked at a.js:1:2:\ntest result: FAILED. 1 passed; 1 failed; 0 ignored",
		"# Subtest: a\nnot ok 1 - a\n  ---\n  location: 'a.js:1:1'\n  error: |-\n    no\n  ...\nok 2 # SKIP\n1..2\n# pass 1",
		`{"type":"testStart","test":{"id":2,"name":"a"}}` + "\n" + `{"type":"error","testID":2,"error":"e","stackTrace":"a.js 5:3  main"}` + "\n" + `{"type":"testDone","testID":2,"result":"failure"}`,
		`<testsuite><testcase name="a[1]" classname="b.C$D" file="a.js"><failure message="m">at b.C.a(a.js:9)</failure></testcase></testsuite>`,
		`{"testResults":[{"name":"a.js","status":"failed","message":"a.js:1:2","assertionResults":[{"status":"failed","failureMessages":["at f (a.js:1:2)"]}]}],"failures":[{"file":"a.js","err":{"stack":"at ../a.js:1:1"}}]}`,
		`[{"filePath":"a.js","filename":"a.js","location":{"row":1},"messages":[{"severity":2,"line":1}]}]`,
		"\x1b[31ma.js:1:5: error: no\n  more\n" + strings.Repeat("=", 70) + "\nFAIL: t (m.T)\n" + strings.Repeat("-", 70) + "\n  File \"a.js\", line 1, in t\nRan 2 tests in 0.1s\nFAILED (failures=1)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		for format, newReader := range formats {
			r := &report{
				command: &command{Step: Step{Check: Test}, format: format}, output: io.Discard, outcome: process.Outcome{Exits: []process.Exit{{Code: 1}}},
				Locator: process.Locator{Root: root, Dir: ".", Files: func() []string { return []string{"a.js"} }},
			}
			read := newReader(r)
			lines := &process.Lines{Each: read.line}
			_, _ = io.WriteString(lines, output)
			lines.Flush()
			if read.end(); r.judge(output).Status == Passed {
				t.Errorf("as %q, it passed", format)
			}
			for _, failure := range r.failures {
				if failure.File != "" && !filepath.IsLocal(failure.File) {
					t.Errorf("as %q: %+v", format, failure)
				}
			}
		}
	})
}
