package check

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/lazy"
	"tenon/internal/process"
)

// goTest is a test that has started, or with no name, its package.
type goTest struct{ pkg, name string }

type goProgress struct {
	output process.Capture
	// parent says that it has subtests, and blamed that one has failed.
	parent, blamed bool
	// lastFailed is the subtest that failed last.
	lastFailed goSubtest
}

// goSubtest is a failed subtest, with its output and the place of its entry among the failures.
type goSubtest struct {
	name, output string
	entry        int
}

// readGoTest reads the events that `go doc test2json` describes.
func readGoTest(r *report) reader {
	running := map[goTest]*goProgress{}
	return reader{func(line string) {
		var event struct{ Action, Package, Test, Output, FailedBuild string }
		if json.Unmarshal([]byte(line), &event) != nil {
			r.echo(line)
			return
		}
		if event.Output != "" && !strings.HasPrefix(event.Output, "=== ") {
			r.echo(strings.TrimSuffix(event.Output, "\n"))
		}
		test := goTest{event.Package, event.Test}
		progress := cmp.Or(running[test], new(goProgress))
		switch event.Action {
		case "start", "run":
			if running[test] = progress; len(r.awaited) > 0 {
				r.noteGoTest(test)
			}
		case "output":
			if progress.output.Size() < maxDetail || strings.HasPrefix(event.Output, "    ") && progress.output.Size() < 4*maxDetail {
				_, _ = progress.output.Write([]byte(event.Output)) // it cannot fail
			}
		case "pass", "skip", "fail":
			if event.FailedBuild != "" || strings.Contains(progress.output.Text(), "[build failed]") {
				r.uncompiled, progress.blamed = true, true
			}
			r.finishGoTest(running, test, progress, event.Action)
		}
	}, func() {
		if r.outcome.TimedOut {
			r.abandonGoTests(running, func(goTest) bool { return true })
		}
	}}
}

// goDir returns the folder of a package of the command's project.
func (r *report) goDir(pkg string) string {
	p := r.command.project
	return path.Join(p.Dir, strings.TrimPrefix(pkg, p.Name))
}

// noteGoTest strikes off what a test that has started answers for.
func (r *report) noteGoTest(test goTest) {
	dir := r.goDir(test.pkg)
	r.awaited = slices.DeleteFunc(r.awaited, func(e expectation) bool { return e.dir == dir && slices.Contains(e.tests, test.name) })
}

func (r *report) finishGoTest(running map[goTest]*goProgress, test goTest, progress *goProgress, action string) {
	if test.name == "" {
		r.understood = true
		if action == "fail" {
			r.abandonGoTests(running, func(other goTest) bool { return other.pkg == test.pkg })
		}
	}
	delete(running, test)
	output := progress.output.Text()
	for name := test.name; name != ""; {
		name = name[:max(strings.LastIndexByte(name, '/'), 0)]
		if outer := running[goTest{test.pkg, name}]; outer != nil {
			outer.parent, outer.blamed = true, outer.blamed || action == "fail"
			if action == "fail" && !progress.blamed {
				outer.lastFailed = goSubtest{test.name, output, len(r.failures)}
			}
		}
	}
	testFailed := action == "fail" && test.name != ""
	panicked := testFailed && strings.Contains(output, "\npanic: ")
	r.endedEarly = r.endedEarly || panicked
	switch {
	case action == "fail" && !progress.blamed:
		if test.name != "" {
			r.counts.Failed++
		}
		r.addGoFailure(test, output)
	case panicked:
		r.addGoPanic(test, progress.lastFailed, output)
	case testFailed:
		r.addGoParentLog(test, progress.lastFailed, output)
	case test.name == "" || progress.parent:
	case action == "pass":
		r.counts.Passed++
	case action == "skip":
		r.counts.Skipped++
	}
}

// addGoParentLog shows, under a failed subtest, what a test around it logged. Go does not say whether that failed it too.
func (r *report) addGoParentLog(test goTest, last goSubtest, output string) {
	if goLog().MatchString(output) && last.entry < len(r.failures) && r.failures[last.entry].Test == last.name {
		logged := strings.TrimSpace(goNoise().ReplaceAllString(output, ""))
		r.failures[last.entry].Message += "\n" + test.name + " itself logged, and may have failed by: " + logged
	}
}

// goCreator matches the goroutine that started the one which panicked. The main one, 1, starts no subtest.
var goCreator = lazy.Regexp(`(?m)^created by testing\.\(\*T\)\.Run in goroutine (\d+)`)

// addGoPanic adds a panic that Go printed under a test after one of its subtests had failed.
// A panic in a subtest comes so, right after that subtest's own failure.
func (r *report) addGoPanic(test goTest, last goSubtest, output string) {
	creator := goCreator().FindStringSubmatch(output)
	below := strings.Split(strings.TrimPrefix(last.name, test.name+"/"), "/")
	switch {
	case creator == nil || creator[1] == "1" || last.entry >= len(r.failures):
		r.addGoFailure(test, output)
	case len(below) > 1 && goLog().MatchString(last.output):
		// It may have failed by what it logged, and a subtest around it have panicked.
		r.addGoFailure(goTest{test.pkg, test.name + "/" + below[0]}, output)
	default:
		r.failures = slices.Delete(r.failures, last.entry, last.entry+1)
		r.addGoFailure(goTest{test.pkg, last.name}, last.output+output)
	}
}

// abandonGoTests fails the tests that were still running when their process ended.
func (r *report) abandonGoTests(running map[goTest]*goProgress, ended func(goTest) bool) {
	innermostFirst := func(x, y goTest) int { return cmp.Or(cmp.Compare(x.pkg, y.pkg), cmp.Compare(y.name, x.name)) }
	for _, test := range slices.SortedFunc(maps.Keys(running), innermostFirst) {
		if test.name != "" && ended(test) {
			r.endedEarly = true
			_, _ = running[test].output.Write([]byte("it did not finish\n")) // it cannot fail
			r.finishGoTest(running, test, running[test], "fail")
		}
	}
}

var (
	goLog   = lazy.Regexp(`(?m)^ +(\S+\.go):(\d+): `)
	goNoise = lazy.Regexp(`(?m)^\s*(=== |--- FAIL).*\n|^goroutine \d+ (?s:.*)`)
)

func (r *report) addGoFailure(test goTest, output string) {
	f := Failure{Test: test.name, Message: cmp.Or(strings.TrimSpace(goNoise().ReplaceAllString(output, "")), "it failed")}
	top, _, _ := strings.Cut(test.name, "/")
	in, testFile := r.Locator, ""
	if r.command.project != nil {
		in.Dir = r.goDir(test.pkg)
		testFile = r.goTestFile(in.Dir, top)
	}
	// A failure that stops the test is the last thing that it logs.
	if logged := goLog().FindAllStringSubmatch(output, -1); logged != nil {
		last := logged[len(logged)-1]
		if f.File, f.Line = in.File(last[1]), number(last[2]); f.File == "" {
			f.File = in.Ending(last[1])
		}
		if len(logged) == 1 {
			f.Message = strings.Replace(f.Message, strings.TrimLeft(last[0], " "), "", 1)
		}
	}
	f.Rerun = rerun(testFile, top)
	r.addTrace(f, output)
}

// goTestFile returns the file of a package that declares a test, or else any of its test files.
func (r *report) goTestFile(dir, test string) (found string) {
	for _, file := range r.Files() {
		if !strings.HasSuffix(file, "_test.go") || path.Dir(file) != dir {
			continue
		}
		if source, _ := r.Root.ReadFile(file, 4<<20); strings.Contains(string(source), "func "+test+"(") { // unread, it declares none
			return file
		}
		found = cmp.Or(found, file)
	}
	return found
}
