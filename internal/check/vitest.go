package check

import (
	"path"
	"strings"

	"tenon/internal/lazy"
	"tenon/internal/process"
)

// vitestFailure matches what vitest prints for one error: the tests that it
// failed, and all up to the first frame of its stack or the rule that ends it.
var vitestFailure = lazy.Regexp(`(?m)((?:^ FAIL .*\n)+)((?:.*\n)*?)^(?: ❯ |⎯)`)

// addDifferences gives failed tests the diff that vitest prints, and leaves out of
// its report. Their messages alone cut values short, as in "{ a: 1, …(2) }".
func (r *report) addDifferences(output string) {
	for _, match := range vitestFailure().FindAllStringSubmatch(process.Plain(output), maxFailures) {
		_, difference, found := strings.Cut(match[2], "- Expected\n")
		for heading := range strings.Lines(match[1]) {
			file, test, _ := strings.Cut(strings.TrimSpace(heading), " > ")
			for i, f := range r.failures {
				if found && f.Test == strings.ReplaceAll(test, " > ", " ") && strings.HasSuffix(file, path.Base(f.File)) {
					r.failures[i].Message = strings.TrimSpace(f.Message) + "\n- Expected\n" + difference
				}
			}
		}
	}
}
