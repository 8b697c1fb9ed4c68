package check

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"tenon/internal/lazy"
)

func dartCommands(u unit) []*command {
	switch {
	case u.kind == Build:
		return nil
	case u.kind == Format:
		return u.only("files", "dart", append([]string{"format", "--output=none", "--set-exit-if-changed"}, u.paths(".")...)...)
	case !slices.ContainsFunc(u.upwards(".dart_tool/package_config.json"), func(file string) bool { _, err := os.Stat(file); return err == nil }):
		return u.cannot("its packages are not installed; run " + u.Manager + " pub get first")
	case u.kind != Test:
		return u.only("", "dart", "analyze")
	}
	args := []string{"test", "--reporter=json"}
	if u.Manager == "flutter" {
		args = append(args, "--no-pub")
	}
	files := u.testFiles(func(file string) bool { return strings.HasSuffix(file, "_test.dart") })
	if names := u.names(oneLine()); names != nil && files != nil {
		args = append(args, "--name=^"+anyOf(names)+"$")
	}
	return u.only("dart", u.Manager, append(args, files...)...)
}

var dartFrame = lazy.Regexp(`(?m)^(\S+\.dart) (\d+):\d+`)

// readDart reads the events of the test package's JSON reporter.
func readDart(r *report) reader {
	running := map[int]*Failure{}
	return reader{func(line string) {
		var event struct {
			Type, Result, Error, StackTrace string
			TestID                          int
			Hidden, Skipped                 bool
			Test                            struct {
				ID, Line  int
				Name, URL string
			}
		}
		if json.Unmarshal([]byte(line), &event) != nil {
			r.echo(line)
			return
		}
		switch f := running[event.TestID]; {
		case event.Type == "done":
			r.understood = true
		case event.Type == "testStart":
			file := r.File(event.Test.URL)
			running[event.Test.ID] = &Failure{Test: event.Test.Name, File: file, Line: event.Test.Line, Rerun: rerun(file, event.Test.Name)}
		case f == nil:
		case event.Type == "error":
			r.echo(event.Error + "\n" + event.StackTrace)
			f.Message = event.Error
			if frame := dartFrame().FindStringSubmatch(event.StackTrace); frame != nil && r.File(frame[1]) != "" {
				f.File, f.Line = r.File(frame[1]), number(frame[2])
			}
		case event.Type == "testDone":
			delete(running, event.TestID)
			if event.Result != "success" {
				r.counts.Failed++
				r.add(*f)
			} else if event.Skipped {
				r.counts.Skipped++
			} else if !event.Hidden {
				r.counts.Passed++
			}
		}
	}, func() {}}
}
