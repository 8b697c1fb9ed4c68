package check

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tenon/internal/lazy"
)

var rustPath = lazy.Regexp(`^\w[\w:]*$`)

func cargoCommands(u unit) []*command {
	flags := []string{"--offline", "--message-format=json"}
	// In a member's folder, Cargo takes that member alone.
	if u.Parent == nil && len(u.modules) > 1 {
		flags = append(flags, "--workspace")
	}
	switch u.kind {
	case Test:
		flags = append(flags, "--no-fail-fast")
		if names := u.names(rustPath()); names != nil {
			flags = slices.Concat(flags, []string{"--", "--exact"}, names)
		}
		return u.only("cargo", "cargo", append([]string{"test"}, flags...)...)
	case Build:
		return u.only("cargo", "cargo", append([]string{"build"}, flags...)...)
	case Typecheck:
		return u.only("cargo", "cargo", append([]string{"check", "--all-targets"}, flags...)...)
	case Lint:
		return u.only("cargo", "cargo", append([]string{"clippy", "--all-targets"}, flags...)...)
	}
	return u.only("files", "cargo", "fmt", "--all", "--check", "--", "--files-with-diff")
}

var (
	rustTally   = lazy.Regexp(`^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored`)
	rustFailure = lazy.Regexp(`^---- (.+) stdout ----$`)
	rustDocTest = lazy.Regexp(`^(\S+\.rs) - .*\(line (\d+)\)`)
	rustNoise   = lazy.Regexp(`(?m)^thread .* panicked at .*:\d+:\d+:\n|^note: run with .*\n`)
)

// readCargo reads the compiler's JSON messages, and the text of the test harness.
func readCargo(r *report) reader {
	var test, printed string
	seen := map[Failure]bool{}
	flush := func() {
		if test == "" {
			return
		}
		f := Failure{Test: test, Message: rustNoise().ReplaceAllString(printed, "")}
		if doc := rustDocTest().FindStringSubmatch(test); doc != nil {
			f.File, f.Line, printed = r.File(doc[1]), number(doc[2]), ""
		} else if r.command.project != nil {
			f.Rerun = rerun(r.command.project.Manifest, test)
		}
		r.addTrace(f, printed)
		test, printed = "", ""
	}
	return reader{func(line string) {
		if strings.HasPrefix(line, `{"reason":`) {
			r.readCompilerMessage(line, seen)
			return
		}
		r.echo(line)
		if match := rustTally().FindStringSubmatch(line); match != nil {
			r.counts = Counts{r.counts.Passed + number(match[1]), r.counts.Failed + number(match[2]), r.counts.Skipped + number(match[3])}
			r.understood = true
		} else if match := rustFailure().FindStringSubmatch(line); match != nil {
			flush()
			test = match[1]
		} else if line == "failures:" {
			flush()
		} else if test != "" && len(printed) < maxDetail {
			printed += line + "\n"
		}
	}, flush}
}

func (r *report) readCompilerMessage(line string, seen map[Failure]bool) {
	var event struct {
		Message struct {
			Level, Message, Rendered string
			Spans                    []struct {
				File    string `json:"file_name"`
				Line    int    `json:"line_start"`
				Primary bool   `json:"is_primary"`
				Label   string
			}
		}
	}
	if json.Unmarshal([]byte(line), &event) != nil || event.Message.Rendered == "" {
		return
	}
	m := event.Message
	r.echo(m.Rendered)
	// Clippy's findings are warnings, with which it exits as if all were well.
	if m.Level != "error" && (m.Level != "warning" || r.command.Check != Lint) {
		return
	}
	for _, span := range m.Spans {
		if span.Primary {
			f := Failure{File: r.File(span.File), Line: span.Line, Message: strings.TrimSpace(cmp.Or(m.Message, m.Rendered) + "\n" + span.Label)}
			if !seen[f] && len(seen) < maxFailures { // a library is compiled once more for its tests
				seen[f] = true
				r.add(f)
			}
			return
		}
	}
}
