package check

import (
	"strings"

	"tenon/internal/lazy"
)

var (
	// tallies matches the closing lines of pytest, jest, vitest, mocha, Cargo and bun.
	tallies = lazy.Regexp(`^(?:=* ?\d+ (?:passed|failed|skipped|error).* in [\d.]+s|\s*Tests:?\s+\d+ \w+|\s+\d+ (?:passing|failing|pending)\b|test result: |\s*\d+ (?:pass|fail|skip)$)`)
	tally   = lazy.Regexp(`(\d+) (pass|fail|error|skip|pending|ignored)`)
	// nodeTally is a closing line of node:test.
	nodeTally    = lazy.Regexp(`^[#ℹ] (pass|fail|skipped) (\d+)$`)
	goTally      = lazy.Regexp(`^ok  \t\S+\t(?:[\d.]+s|\(cached\))(?:\tcoverage.*)?$`)
	unittestEnd  = lazy.Regexp(`(?m)^Ran (\d+) tests? in [\d.]+s\s+(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?`)
	unittestPart = lazy.Regexp(`(?:^|, )(failures|errors|skipped|unexpected successes)=(\d+)`)
	unittestCase = lazy.Regexp(`(?s)^\r?\n(?:FAIL|ERROR): (\S+) \(([^)\n]*)\)[^\n]*\n.*?-{70}\r?\n(.*?)(?:-{70}|$)`)
	pythonError  = lazy.Regexp(`(?ms)^[A-Za-z_][\w.]*(?::.*|\s*\z)`)
)

// readSummary counts tests by the closing lines of the common runners, for a command
// whose report is not known. Go's plain output only allows counting packages.
func (r *report) readSummary(output string) {
	count := func(word, digits string) {
		switch r.understood = true; word {
		case "pass":
			r.counts.Passed += number(digits)
		case "fail", "error":
			r.counts.Failed += number(digits)
		default:
			r.counts.Skipped += number(digits)
		}
	}
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		if match := nodeTally().FindStringSubmatch(line); match != nil {
			count(match[1], match[2])
		} else if goTally().MatchString(line) {
			count("pass", "1")
		} else if tallies().MatchString(line) {
			for _, match := range tally().FindAllStringSubmatch(line, -1) {
				count(match[2], match[1])
			}
		}
	}
	r.readUnittest(output)
}

func (r *report) readUnittest(output string) {
	for _, end := range unittestEnd().FindAllStringSubmatch(output, -1) {
		passed := number(end[1])
		for _, part := range unittestPart().FindAllStringSubmatch(end[2], -1) {
			if passed -= number(part[2]); part[1] == "skipped" {
				r.counts.Skipped += number(part[2])
			} else {
				r.counts.Failed += number(part[2])
			}
		}
		r.counts.Passed += max(passed, 0) // subtests fail one by one
		if r.understood = true; strings.Contains(end[0], "NO TESTS RAN") {
			r.emptyExit = pythonFoundNothing
		}
	}
	for block := range strings.SplitSeq(output, strings.Repeat("=", 70)) {
		if match := unittestCase().FindStringSubmatch(block); match != nil && r.understood {
			r.addTrace(Failure{Test: match[1], Message: pythonError().FindString(match[3])}, match[3])
		}
	}
}
