package check

import (
	"cmp"
	"strings"

	"tenon/internal/lazy"
)

var (
	tapPoint     = lazy.Regexp(`^\s*(not )?ok\b ?\d*(?: -)? ?(.*?)(?i: # (skip|todo).*)?$`)
	tapField     = lazy.Regexp(`^(\w+): ?(.*)`)
	tapLocation  = lazy.Regexp(`^(.+):(\d+):\d+$`)
	tapPlan      = lazy.Regexp(`^1\.\.\d+`)
	tapUnescaper = strings.NewReplacer(`\#`, "#", `\\`, `\`)
)

// tapTest is a test point, and the fields of the YAML block after it.
type tapTest struct {
	name            string
	failed, skipped bool
	fields          map[string]string
	// comments are what was printed since the point before.
	comments string
}

// readTAP reads the Test Anything Protocol, with the fields that node:test adds.
func readTAP(r *report) reader {
	var test *tapTest
	var indent, field, comments string
	inBlock := false
	flush := func() {
		if test != nil {
			r.addTAPTest(test)
		}
		test = nil
	}
	return reader{func(line string) {
		r.echo(line)
		switch content := strings.TrimPrefix(line, indent); {
		case inBlock && content == "...":
			inBlock = false
		case inBlock:
			if match := tapField().FindStringSubmatch(content); match != nil {
				field = match[1]
				test.fields[field] = strings.Trim(strings.TrimPrefix(match[2], "|-"), `'"`)
			} else if len(test.fields[field]) < maxDetail {
				test.fields[field] += strings.TrimPrefix(content, "  ") + "\n"
			}
		case test != nil && strings.TrimSpace(line) == "---":
			inBlock, indent = true, strings.TrimSuffix(line, "---")
		case tapPlan().MatchString(line):
			r.understood = true
		case strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "# Subtest") && len(comments) < maxDetail:
			comments += line[2:] + "\n"
		default:
			if match := tapPoint().FindStringSubmatch(line); match != nil {
				flush()
				test, comments = &tapTest{tapUnescaper.Replace(match[2]), match[1] != "", match[3] != "", map[string]string{}, comments}, ""
			}
		}
	}, flush}
}

func (r *report) addTAPTest(test *tapTest) {
	// Node reports a file as a test if it has none, or fails outside them.
	file := r.File(test.name)
	switch {
	case test.fields["failureType"] == "subtestsFailed", !test.failed && (file != "" || test.fields["type"] == "suite"):
	case test.skipped:
		r.counts.Skipped++
	case !test.failed:
		r.counts.Passed++
	case file != "":
		r.addTrace(Failure{File: file, Message: cmp.Or(withoutStack(test.comments), test.fields["error"])}, test.comments)
	default:
		r.counts.Failed++
		f := Failure{Test: test.name, Message: cmp.Or(test.fields["error"], test.fields["message"], "it failed")}
		if place := tapLocation().FindStringSubmatch(test.fields["location"]); place != nil {
			f.File, f.Line = r.File(place[1]), number(place[2])
		}
		f.Rerun = rerun(f.File, test.name)
		r.addTrace(f, test.fields["stack"])
	}
}
