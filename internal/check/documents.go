package check

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"tenon/internal/lazy"
)

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitCase struct {
	Name     string         `xml:"name,attr"`
	Class    string         `xml:"classname,attr"`
	File     string         `xml:"file,attr"`
	Status   string         `xml:"status,attr"`
	Failures []junitProblem `xml:"failure"`
	Errors   []junitProblem `xml:"error"`
	Skipped  *junitProblem  `xml:"skipped"`
	Output   string         `xml:"system-out"`
}

// readJUnit reads JUnit XML, as pytest, Surefire, Gradle and CTest write it.
func (r *report) readJUnit(document []byte) error {
	decoder, sawSuite := xml.NewDecoder(bytes.NewReader(document)), false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && sawSuite {
			return nil
		} else if err != nil {
			return err
		}
		element, _ := token.(xml.StartElement)
		switch element.Name.Local {
		case "testsuite", "testsuites":
			if sawSuite = true; r.isPytest() && r.outcome.Exit().Code == pythonFoundNothing {
				r.emptyExit = pythonFoundNothing
			}
		case "testcase":
			var c junitCase
			if err := decoder.DecodeElement(&c, &element); err != nil {
				return err
			}
			r.addJUnitCase(c)
		}
	}
}

func (r *report) isPytest() bool {
	return strings.Contains(strings.Join(r.command.Args, " "), "pytest")
}

var (
	pytestError = lazy.Regexp(`(?m)^E {1,3}(.*)`)
	// assertionPlace matches where assert, GoogleTest or Catch2 says that it failed, also after the program's name.
	assertionPlace = lazy.Regexp(`(?m)(?:^|: )((?:[A-Za-z]:[\\/])?[^:\n]+\.\w+)[:(](\d+)\)?:`)
)

func (r *report) addJUnitCase(c junitCase) {
	problems := append(c.Failures, c.Errors...)
	// CTest writes a test that it could not start as skipped, but fails for it.
	if c.Status == "notrun" && c.Class == c.Name && c.Skipped != nil && !strings.HasPrefix(c.Skipped.Message, "SKIP_") {
		problems = append(problems, *c.Skipped)
	}
	switch {
	case len(problems) > 0:
		r.counts.Failed++
	case c.Name == "" && r.isPytest(): // what it writes of the test that ended its session
		r.endedEarly = true
		return
	case c.Skipped != nil || c.Status == "disabled" || c.Status == "notrun":
		r.counts.Skipped++
		return
	default:
		r.counts.Passed++
		return
	}
	problem := problems[0]
	f := Failure{Test: c.Name, File: r.File(c.File), Message: cmp.Or(problem.Message, withoutStack(problem.Text))}
	switch {
	case path.Ext(c.File) == ".py":
		// The class name is the module's, then those of the classes.
		module := strings.ReplaceAll(strings.TrimSuffix(strings.ReplaceAll(c.File, `\`, "/"), ".py"), "/", ".")
		if classes, ok := strings.CutPrefix(c.Class+".", module+"."); ok {
			f.Test = strings.ReplaceAll(classes, ".", "::") + c.Name
			f.Rerun = rerun(f.File, f.Test)
		}
		if f.Message == "collection failure" {
			f.Message = ""
			for _, line := range pytestError().FindAllStringSubmatch(problem.Text, -1) {
				f.Message += line[1] + "\n"
			}
		}
	case c.Class != "" && c.Class != c.Name:
		outer, _, _ := strings.Cut(c.Class, "$")
		method, _, _ := strings.Cut(strings.Replace(c.Name, "[", "(", 1), "(")
		f.Test, f.File = c.Class+"."+c.Name, cmp.Or(f.File, r.Ending(strings.ReplaceAll(outer, ".", "/")+".java"))
		f.Rerun = rerun(f.File, c.Class+"."+method)
	default: // CTest, which puts all in the output
		f.Message += "\n" + c.Output
		for _, place := range assertionPlace().FindAllStringSubmatch(c.Output, maxFailures) {
			if f.File == "" {
				f.File, f.Line = r.File(place[1]), number(place[2])
			}
		}
	}
	r.addTrace(f, problem.Text)
}

// readJest reads the JSON of jest, which vitest writes too.
func (r *report) readJest(document []byte) error {
	var results struct {
		TestResults []struct {
			Name, Status, Message string
			AssertionResults      []struct {
				Title, FullName, Status string
				FailureMessages         []string
			}
		}
	}
	err := json.Unmarshal(document, &results)
	for _, suite := range results.TestResults {
		file, before := r.File(suite.Name), r.counts.Failed
		for _, test := range suite.AssertionResults {
			switch test.Status {
			case "passed":
				r.counts.Passed++
			case "failed":
				r.counts.Failed++
				trace := strings.Join(test.FailureMessages, "\n")
				r.addTrace(Failure{Test: strings.TrimSpace(test.FullName), File: file, Message: withoutStack(trace), Rerun: rerun(file, test.Title)}, trace)
			default:
				r.counts.Skipped++
			}
		}
		if suite.Status == "failed" && r.counts.Failed == before { // it did not load
			f := Failure{File: file, Message: withoutStack(cmp.Or(suite.Message, "the file failed outside its tests"))}
			if file, line := r.placeIn(f.Message); file != "" {
				f.File, f.Line = file, line
				r.add(f)
			} else {
				r.addTrace(f, suite.Message)
			}
		}
	}
	return err
}

// placeInMessage matches where Babel, esbuild and Oxc say that a syntax error is.
var placeInMessage = lazy.Regexp(`((?:[A-Za-z]:)?[^\s:\[]+\.[cm]?[jt]sx?)(?::(\d+):\d+|: .*\((\d+):\d+\))`)

func (r *report) placeIn(message string) (file string, line int) {
	place := placeInMessage().FindStringSubmatch(message)
	if place == nil {
		return "", 0
	}
	// Vite starts a path from the project with a slash.
	return cmp.Or(r.File(place[1]), r.File("."+place[1])), number(place[2] + place[3])
}

func (r *report) readMocha(document []byte) error {
	var results struct {
		Stats    struct{ Passes, Pending, Failures int }
		Failures []struct {
			Title, FullTitle, File string
			Err                    struct{ Message, Stack string }
		}
	}
	err := json.Unmarshal(document, &results)
	r.counts = Counts{results.Stats.Passes, results.Stats.Failures, results.Stats.Pending}
	for _, test := range results.Failures {
		file := r.File(test.File)
		r.addTrace(Failure{Test: test.FullTitle, File: file, Message: test.Err.Message, Rerun: rerun(file, test.Title)}, test.Err.Stack)
	}
	return err
}

func (r *report) readESLint(document []byte) error {
	const errorSeverity = 2
	var files []struct {
		FilePath string
		Messages []struct {
			RuleID, Message string
			Severity, Line  int
		}
	}
	err := json.Unmarshal(document, &files)
	for _, file := range files {
		for _, m := range file.Messages {
			if m.Severity == errorSeverity {
				r.add(Failure{File: r.File(file.FilePath), Line: m.Line, Message: m.Message + " (" + cmp.Or(m.RuleID, "syntax") + ")"})
			}
		}
	}
	return err
}

func (r *report) readRuff(document []byte) error {
	var findings []struct {
		Code, Message, Filename string
		Location                struct{ Row int }
	}
	err := json.Unmarshal(document, &findings)
	for _, f := range findings {
		r.add(Failure{File: r.File(f.Filename), Line: f.Location.Row, Message: f.Message + " (" + cmp.Or(f.Code, "syntax") + ")"})
	}
	return err
}
