package audit_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"tenon/internal/audit"
	"tenon/internal/index/indextest"
)

// officialSchema returns OASIS's schema of SARIF 2.1.0, which go-sarif holds in a private constant.
// That package's own Validate would see only what its types keep of a log.
func officialSchema(t *testing.T) *gojsonschema.Schema {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil || !bytes.Contains(source, []byte("docs.oasis-open.org/sarif/sarif/v2.1.0/")) {
		t.Fatal("the schema is not where it was: ", err)
	}
	schema, err := gojsonschema.NewSchema(gojsonschema.NewBytesLoader(source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFFitsTheOfficialSchema(t *testing.T) {
	schema := officialSchema(t)
	faults := func(log []byte) []gojsonschema.ResultError {
		result, err := schema.Validate(gojsonschema.NewBytesLoader(log))
		if err != nil {
			t.Fatal(err)
		}
		return result.Errors()
	}
	projects := map[string]string{"empty": "-- a.py --\n", "odd": `
-- .ai-patterns.json --
{"securityIgnore": [{"files": "b.py"}], "rules": [{"id": "no print", "type": "call_banned", "banned": "print"}]}
-- a b/é #%.py --
eval(a)  # tenon-ignore it is signed
print(a)
-- b.py --
eval(b)
`}
	for name, f := range readFixtures(t) {
		projects[name] = f.files
	}
	for name, files := range projects {
		report := run(t, indextest.Snapshot(t, files), audit.Request{Checks: audit.Checks()})
		log, err := report.SARIF("1.0.0")
		if err != nil || len(faults(log)) > 0 {
			t.Fatalf("%s: %v %v", name, err, faults(log))
		}
		if read, err := sarif.FromBytes(log); err != nil || len(read.Runs[0].Results) != len(report.Findings)+len(report.Suppressed) {
			t.Errorf("%s: another reader does not get the results: %v", name, err)
		}
		if name == "odd" && len(faults(bytes.ReplaceAll(log, []byte(`"startLine"`), []byte(`"line"`)))) == 0 {
			t.Error("the schema lets a wrong key pass")
		}
	}
}
