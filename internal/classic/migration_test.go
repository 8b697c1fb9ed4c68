//go:build unix

package classic_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tenon/internal/classic"
	"tenon/internal/config"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

// testdata/migration.txt has a section "== COUNT SERVER" for each catalogue, and in it a row
// "- TOOL: NOTE" for each tool. A row runs once with Tenon's tools and once with the classic ones,
// if it has lines for them. Its lines are:
//
//	> TOOL JSON       a call of Tenon's, which the page shows
//	t STEP, c STEP    a step of Tenon's run, or of the classic run
//	~ STEP            a step of both
//	want RE, lacks RE   the last reply matches, or does not
//	file PATH RE, gone PATH   the disk does
//
// A step is a call, or one of the verbs in [run.step]. A call must succeed unless "fails" follows it.
type (
	section struct {
		server string
		count  int
		rows   []*row
	}
	row struct {
		tool, note string
		lines      [][2]string
	}
)

func readTable(t *testing.T) (sections []*section) {
	for line := range strings.Lines(readFile(t, "testdata/migration.txt")) {
		switch mark, rest, _ := strings.Cut(strings.TrimSpace(line), " "); mark {
		case "", "#":
		case "==":
			count, server, _ := strings.Cut(rest, " ")
			n, _ := strconv.Atoi(count)
			sections = append(sections, &section{server: server, count: n})
		case "-":
			tool, note, _ := strings.Cut(rest, ": ")
			s := sections[len(sections)-1]
			s.rows = append(s.rows, &row{tool: tool, note: note})
		default:
			rows := sections[len(sections)-1].rows
			rows[len(rows)-1].lines = append(rows[len(rows)-1].lines, [2]string{mark, rest})
		}
	}
	return sections
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (r *row) marked(mark string) (steps []string) {
	for _, line := range r.lines {
		if line[0] == mark {
			steps = append(steps, line[1])
		}
	}
	return steps
}

// shop is the test project, behind the classic catalogue.
type shop struct {
	*toolstest.Project
	dirs config.Dirs
}

func newShop(t *testing.T, profiles ...string) shop {
	dirs := config.DirsUnder(t.TempDir())
	return shop{toolstest.New(t, readFile(t, "testdata/shop.txtar"), func(o *tools.Options) {
		o.Facade, o.Dirs, o.Profiles = classic.Facade(), dirs, profiles
	}), dirs}
}

func (s shop) sh(t *testing.T, script string) {
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir = s.Dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
}

func TestEveryRowOfTheMigrationTable(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	s := newShop(t)
	s.sh(t, "git init -q; git config user.name test; git config user.email test@example.invalid; git add .; git commit -qm start; git tag start")
	for _, section := range readTable(t) {
		if len(section.rows) != section.count {
			t.Errorf("%s has %d rows for its %d tools", section.server, len(section.rows), section.count)
		}
		for _, row := range section.rows {
			for _, catalogue := range [][2]string{{"tenon", ">t"}, {"classic", "c"}} {
				if len(row.marked(catalogue[1][:1])) > 0 {
					t.Run(row.tool+"/"+catalogue[0], func(t *testing.T) { s.runRow(t, row, catalogue[1]+"~") })
				}
			}
		}
	}
}

// run is one pass over a row.
type run struct {
	shop
	t      *testing.T
	values []string // pairs of "$NAME" and value
	reply  tools.Response
	// unexpected is set while the last reply is an error that no step has asked for.
	unexpected bool
	checks     int
}

func (s shop) runRow(t *testing.T, row *row, marks string) {
	s.sh(t, "git reset -q --hard start; git clean -qfd")
	r := &run{shop: s, t: t, values: []string{"$ROOT", s.Dir, "$UNIQUE", strings.ReplaceAll(t.Name(), "/", "_")}}
	for _, line := range row.lines {
		switch mark, rest := line[0], strings.NewReplacer(r.values...).Replace(line[1]); {
		case len(mark) > 1:
			r.check(mark, rest)
		case strings.Contains(marks, mark):
			r.step(rest)
		}
	}
	if r.unexpected || r.checks == 0 {
		t.Errorf("%d checks, and at the end: %s", r.checks, r.reply.Text)
	}
}

func (r *run) step(step string) {
	verb, rest, _ := strings.Cut(step, " ")
	first, second, _ := strings.Cut(rest, " ")
	if r.unexpected && verb != "fails" && verb != "expire" {
		r.t.Fatal(r.reply.Text)
	}
	switch verb {
	case "fails":
		r.check("want", "^error "+rest+":")
		r.unexpected = false
	case "let":
		r.let(first, second)
	case "write":
		r.Write(first, second+"\n")
	case "setenv":
		r.t.Cleanup(r.Restart)
		r.t.Setenv(first, second)
		r.Restart()
	case "expire":
		r.unexpected = false // the task may have expired before the reply was worded
		time.Sleep(100 * time.Millisecond)
	case "age":
		r.age(filepath.Join(r.dirs.Cache, first))
	case "record":
		r.step(fmt.Sprintf(`memory {"action": "propose", "title": %q, "content": %[1]q}`, rest))
		r.let("RECORD", `"id":"(\w+)"`)
		r.step(fmt.Sprintf(`memory {"action": "review", "decision": "approve", "id": %q}`, r.values[1]))
	default:
		r.reply = r.Call(verb, rest)
		r.unexpected = r.reply.IsError()
		r.t.Logf("%s\n%s", step, r.reply.Text)
	}
}

func (r *run) let(name, pattern string) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.reply.Text)
	if match == nil {
		r.t.Fatalf("nothing for %s matches %s", name, pattern)
	}
	r.values = append([]string{"$" + name, match[1]}, r.values...)
}

func (r *run) age(dir string) {
	then := time.Now().AddDate(0, -1, 0)
	if err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, then, then) }); err != nil {
		r.t.Fatal(err)
	}
}

func (r *run) check(verb, rest string) {
	r.checks++
	switch name, pattern, _ := strings.Cut(rest, " "); verb {
	case "want", "lacks":
		if regexp.MustCompile(rest).MatchString(r.reply.Text) != (verb == "want") {
			r.t.Errorf("%s %s", verb, rest)
		}
	case "file":
		if content := readFile(r.t, r.Path(name)); !regexp.MustCompile(pattern).MatchString(content) {
			r.t.Errorf("%s does not match %s:\n%s", name, pattern, content)
		}
	case "gone":
		if _, err := os.Lstat(r.Path(name)); err == nil {
			r.t.Errorf("%s exists", name)
		}
	default:
		r.t.Fatalf("unknown check %s", verb)
	}
}

func TestEveryClassicToolHasARowThatCallsIt(t *testing.T) {
	var called, offered []string
	for _, row := range readTable(t)[0].rows {
		if steps := row.marked("c"); len(steps) > 0 && strings.HasPrefix(steps[0], row.tool+" ") {
			called = append(called, row.tool)
		}
	}
	for _, tool := range classic.Facade().Tools {
		offered = append(offered, tool.Name)
	}
	if slices.Sort(called); !slices.Equal(called, slices.Sorted(slices.Values(offered))) || len(offered) != 44 {
		t.Errorf("called %v\noffered %v", called, offered)
	}
}
