package check

import (
	"io"
	"strconv"
	"strings"

	"tenon/internal/lazy"
	"tenon/internal/process"
)

const (
	// maxFailures is how many failures of one command are listed. All are counted.
	maxFailures = 500
	// maxDetail is how much of one test's output is kept while it runs.
	maxDetail = 16 << 10
)

// report gathers what one command has shown.
type report struct {
	process.Locator
	command *command
	outcome process.Outcome
	// output takes what a person would have seen in place of a machine format.
	output   io.Writer
	counts   Counts
	failures []Failure
	// understood says that the counts come from a report that was read to its end;
	// damaged, that some other one could not be.
	understood, damaged bool
	// uncompiled says that a compiler's errors are in the output.
	uncompiled bool
	// endedEarly says that a test took its process down.
	endedEarly bool
	// awaited is what the command was expected to run, and has not.
	awaited []expectation
	// emptyExit is the exit status by which the runner says that it found no test.
	emptyExit int
}

// reader takes a report a line at a time.
type reader struct {
	line func(string)
	end  func()
}

// formats are the reports that can be read, by their names in the settings.
var formats = map[string]func(*report) reader{
	"":       plain,
	"exit":   plain,
	"go":     readGoTest,
	"cargo":  readCargo,
	"tap":    readTAP,
	"dart":   readDart,
	"junit":  whole((*report).readJUnit),
	"jest":   whole((*report).readJest),
	"mocha":  whole((*report).readMocha),
	"eslint": whole((*report).readESLint),
	"ruff":   whole((*report).readRuff),
	"files":  readFileList,
}

func plain(r *report) reader { return reader{r.echo, func() {}} }

// whole makes a reader of a function that needs all of a document.
func whole(read func(*report, []byte) error) func(*report) reader {
	return func(r *report) reader {
		var document []byte
		return reader{func(line string) {
			if r.echo(line); len(document) < maxReport {
				document = append(append(document, line...), '\n')
			}
		}, func() {
			err := read(r, document)
			r.understood, r.damaged = true, r.damaged || err != nil
		}}
	}
}

func (r *report) echo(line string) { _, _ = io.WriteString(r.output, line+"\n") } // it is in memory

func (r *report) add(f Failure) {
	if f.Check = r.command.Check; f.File == "" {
		f.Line = 0
	}
	if len(r.failures) < maxFailures {
		r.failures = append(r.failures, f)
	}
}

// addTrace adds a failure at the innermost frame of a stack trace, if it has one in the root.
func (r *report) addTrace(f Failure, trace string) {
	if len(r.failures) >= maxFailures {
		return
	}
	if frames := r.Frames(process.Plain(trace)); len(frames) > 0 {
		f.File, f.Line = frames[0].File, frames[0].Line
	}
	r.add(f)
}

// rerun names a test in a file for running it again, if both are known.
func rerun(file, name string) string {
	if file == "" || name == "" {
		return ""
	}
	return file + "::" + name
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // none is 0
	return n
}

var stackLine = lazy.Regexp(`(?m)^\s+at .*\n?`)

func withoutStack(message string) string {
	return stackLine().ReplaceAllString(process.Plain(message), "")
}

// lacksTool matches the line in which a command says that something is not installed.
var lacksTool = lazy.Regexp(`(?m)^.*(: (command )?not found$|is not recognized as an internal|no such command: |is not installed for the toolchain|: No module named \w+$|` +
	`GOPROXY=off|in offline mode|--offline was specified|offline mode \(--offline\)|No cached version|toolchain not available|Could not find package .test. ).*`)

// diagnostic matches "file:line:column: message" and the variants of tsc, Maven and Dart.
var diagnostic = lazy.Regexp(`^(?:vet: |\[ERROR\] |\s*error - )?((?:[A-Za-z]:)?[^\s:(][^:]*?\.\w+)(?::(\d+)(?::\d+)?(?::| -)|\((\d+),\d+\):|:\[(\d+),\d+\]) (.+)`)

// readDiagnostics finds a compiler's or linter's complaints in its text. Warnings
// count only where there is nothing worse.
func (r *report) readDiagnostics(output string) {
	var errors, warnings []Failure
	var last *Failure
	seen := map[string]bool{}
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		match := diagnostic().FindStringSubmatch(line)
		if match == nil {
			if last != nil && strings.TrimLeft(line, " \t") != line && len(last.Message) < maxMessage/2 {
				last.Message += "\n" + line
			} else {
				last = nil
			}
			continue
		}
		if last = nil; seen[line] || len(seen) > 2*maxFailures || strings.HasPrefix(match[5], "note:") || lacksTool().MatchString(line) {
			continue
		}
		seen[line] = true
		list, file := &errors, r.File(match[1])
		if strings.HasPrefix(match[5], "warning") {
			list = &warnings
		}
		if file != "" {
			*list = append(*list, Failure{File: file, Line: number(match[2] + match[3] + match[4]), Message: match[5]})
			last = &(*list)[len(*list)-1]
		}
	}
	if errors == nil && r.command.Check == Lint {
		errors = warnings
	}
	for _, f := range errors {
		r.add(f)
	}
}

var unformatted = lazy.Regexp(`^(?:Would reformat: |Changed | *--> )?(.+?)(?::\d+:\d+)?$`)

// readFileList reads the names of the files that a formatter would change.
func readFileList(r *report) reader {
	seen := map[string]bool{"": true}
	return reader{func(line string) {
		r.echo(line)
		if match := unformatted().FindStringSubmatch(line); match != nil && len(r.failures) < maxFailures {
			if file := r.File(match[1]); !seen[file] {
				seen[file] = true
				r.add(Failure{File: file, Line: 1, Message: "not formatted"})
			}
		}
	}, func() {}}
}

var reformatted = lazy.Regexp(`(?m)^would reformat (.+?)\r?$`)

// readReformatted finds the files that black names, which it does on standard error.
func (r *report) readReformatted(output string) {
	for _, match := range reformatted().FindAllStringSubmatch(output, maxFailures) {
		if file := r.File(match[1]); file != "" {
			r.add(Failure{File: file, Line: 1, Message: "not formatted"})
		}
	}
}
