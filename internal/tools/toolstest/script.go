package toolstest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite golden replies")

// Updating reports whether golden files are to be rewritten (go test -update).
func Updating() bool { return *update }

// Scripts runs each txtar file that matches pattern as a subtest. The archive's
// comment says what it shows. Its first sections are the project's files; a
// section whose name starts with "$ " is a step, run in order:
//
//	-- $ read {"targets": ["a.go#F"]} --   calls a tool; the body is the golden reply
//	-- $ cat a.go --                       the body is the file's golden content
//	-- $ write a.go --                     writes the body, as an outside editor would
//	-- $ rm a.go --                        removes a file or folder
//	-- $ restart --                        starts a new host on the same state
//	-- $ let NAME REGEXP --                names the regexp's first group in the last reply
//
// $NAME stands for that value in later steps and in all golden text, which is
// how a script handles values that differ from run to run. $ROOT is the root.
// go test -update rewrites the golden text.
func Scripts(t *testing.T, pattern string) {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts match %s (%v)", pattern, err)
	}
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) { runScript(t, file) })
	}
}

type script struct {
	*Project
	// variables are pairs of "$NAME" and value, the latest first.
	variables [][2]string
	lastReply string
}

func runScript(t *testing.T, file string) {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	s := &script{Project: New(t, "")}
	s.variables = [][2]string{{"$ROOT", s.Dir}}
	outputs := map[int]string{}
	for i, section := range archive.Files {
		if step, ok := strings.CutPrefix(section.Name, "$ "); !ok {
			s.Write(section.Name, string(section.Data))
		} else if output, golden := s.run(step, string(section.Data)); golden {
			outputs[i] = output
		}
	}
	if len(outputs) == 0 {
		t.Fatal("the script checks nothing")
	}
	for i := range archive.Files {
		section := &archive.Files[i]
		got, golden := outputs[i]
		if !golden {
			continue
		}
		if got = s.abstract(got); got != "" && !strings.HasSuffix(got, "\n") {
			got += "\n"
		}
		if *update {
			section.Data = []byte(got)
		} else if want := string(section.Data); got != want {
			t.Errorf("%s\n%s", section.Name, udiff.Unified("want", "got", want, got))
		}
	}
	if *update {
		if err := os.WriteFile(file, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// run performs a step, and reports whether its body is golden text for the output.
func (s *script) run(step, body string) (output string, golden bool) {
	verb, rest, _ := strings.Cut(step, " ")
	switch verb {
	case "cat":
		return s.Read(rest), true
	case "write":
		s.Write(rest, body)
	case "rm":
		if err := os.RemoveAll(s.Path(rest)); err != nil {
			s.t.Fatal(err)
		}
	case "restart":
		s.Restart()
	case "let":
		name, pattern, _ := strings.Cut(rest, " ")
		match := regexp.MustCompile(pattern).FindStringSubmatch(s.lastReply)
		if len(match) < 2 || match[1] == "" {
			s.t.Fatalf("%s: no match in\n%s", step, s.lastReply)
		}
		s.variables = append([][2]string{{"$" + name, match[1]}}, s.variables...)
	default:
		for _, variable := range s.variables {
			rest = strings.ReplaceAll(rest, variable[0], strings.ReplaceAll(variable[1], `\`, `\\`))
		}
		s.lastReply = s.Call(verb, rest).Text
		return s.lastReply, true
	}
	return "", false
}

// abstract puts the names of variables in place of their values.
func (s *script) abstract(output string) string {
	for _, variable := range s.variables {
		output = strings.ReplaceAll(output, variable[1], variable[0])
	}
	return output
}
