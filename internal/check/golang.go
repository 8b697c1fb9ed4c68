package check

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"tenon/internal/lazy"
	"tenon/internal/process"
)

func goCommands(u unit) []*command {
	whole, named, tests := u.goPackages()
	packages := slices.Concat(whole, named)
	switch u.kind {
	case Test:
		var commands []*command
		if whole != nil {
			commands = u.only("go", "go", append([]string{"test", "-json"}, whole...)...)
		}
		if named != nil {
			commands = append(commands, u.command("go", "go", append([]string{"test", "-json", "-run=^" + anyOf(tests) + "$"}, named...)...))
		}
		return commands
	case Build:
		return u.only("", "go", append([]string{"build", "-o", os.DevNull}, packages...)...)
	case Typecheck: // compiles the tests too, and links nothing
		return u.only("", "go", append([]string{"list", "-export", "-test", "-f={{.Name}}"}, packages...)...)
	case Lint:
		if u.Uses("golangci-lint") {
			return u.only("", "golangci-lint", append([]string{"run", "--fix=false"}, packages...)...)
		}
		return u.only("", "go", append([]string{"vet"}, packages...)...)
	}
	// gofmt would walk into test data and other modules, so it gets files.
	var files []string
	for _, within := range u.paths(".") {
		for _, file := range u.under(path.Join(u.Dir, within)) {
			if u.builds(file) {
				files = append(files, u.argument(file))
			}
		}
	}
	var commands []*command
	for batch := range slices.Chunk(distinct(files), 400) {
		commands = append(commands, u.command("files", "gofmt", append([]string{"-l"}, batch...)...))
	}
	return commands
}

// builds reports whether the go command takes a file for part of this module.
func (u unit) builds(file string) bool {
	for dir := path.Dir(file); dir != u.Dir && dir != "."; dir = path.Dir(dir) {
		if name := path.Base(dir); name == "testdata" || name == "vendor" || name[0] == '_' || name[0] == '.' || len(u.under(dir+"/go.mod")) > 0 {
			return false
		}
	}
	return path.Ext(file) == ".go"
}

// goPackages returns the packages to check in whole, and those in which only the tests are to run.
func (u unit) goPackages() (whole, named, tests []string) {
	if u.parts == nil {
		return []string{"./..."}, nil, nil
	}
	for _, part := range u.parts {
		switch files := u.under(part.Path); {
		case !slices.ContainsFunc(files, u.builds):
			return []string{"./..."}, nil, nil // data that any test may read
		case files[0] != part.Path:
			whole = append(whole, u.argument(part.Path)+"/...")
		case part.Tests == nil:
			whole = append(whole, u.argument(path.Dir(part.Path)))
		default:
			named, tests = append(named, u.argument(path.Dir(part.Path))), append(tests, part.Tests...)
		}
	}
	for i, test := range tests {
		tests[i], _, _ = strings.Cut(test, "/")
	}
	if tests = distinct(tests); len(anyOf(tests)) > 4*maxArguments {
		whole = append(whole, named...)
	}
	return distinct(whole), distinct(slices.DeleteFunc(named, func(pkg string) bool { return slices.Contains(whole, pkg) })), tests
}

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
			running[test] = progress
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
	panicked := action == "fail" && test.name != "" && strings.Contains(output, "\npanic: ")
	r.endedEarly = r.endedEarly || panicked
	switch {
	case action == "fail" && !progress.blamed:
		if test.name != "" {
			r.counts.Failed++
		}
		r.addGoFailure(test, output)
	case panicked:
		r.addGoPanic(test, progress.lastFailed, output)
	case test.name == "" || progress.parent:
	case action == "pass":
		r.counts.Passed++
	case action == "skip":
		r.counts.Skipped++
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
	if p := r.command.project; p != nil {
		in.Dir = path.Join(p.Dir, strings.TrimPrefix(test.pkg, p.Name))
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
