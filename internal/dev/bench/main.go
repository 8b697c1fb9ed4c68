// Command bench measures a Tenon binary from outside, beside its peers, on Go's own sources.
// `make bench` runs it; docs/performance.md says what each row means.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// bench is what the measures share.
type bench struct {
	tenon string
	runs  int
	// scratch holds the state folder and the copies that are edited or that peers write into.
	scratch, state string
	// net is a copy of Go's package net, and all is the whole of its sources.
	net, all string
	// netSecondsPerByte is the cold index's pace on net, once that is measured.
	netSecondsPerByte float64
}

// measure prints some rows.
type measure struct {
	name string
	run  func(*bench) error
}

var measures = []measure{
	{"cold", (*bench).cold},
	{"start", (*bench).start},
	{"warm", (*bench).warm},
	{"load", (*bench).load},
	{"large-cold", (*bench).coldAll},
	{"large-warm", (*bench).large},
}

func main() {
	b := new(bench)
	flag.StringVar(&b.tenon, "tenon", "./tenon", "the binary to measure")
	flag.IntVar(&b.runs, "runs", 5, "how many runs a median is of")
	flag.StringVar(&b.state, "state", "", "a state folder to use and leave, if not one of its own")
	only := flag.String("only", "", "the measures to take, with commas: cold, start, warm, load, large-cold, large-warm")
	flag.Parse()
	if err := b.take(strings.FieldsFunc(*only, func(c rune) bool { return c == ',' })); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) take(only []string) (err error) {
	for _, name := range only {
		if !slices.ContainsFunc(measures, func(m measure) bool { return m.name == name }) {
			return fmt.Errorf("there is no measure %q", name)
		}
	}
	if b.scratch, err = os.MkdirTemp("", "tenon-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := b.prepare(); err != nil {
		return err
	}
	for _, m := range measures {
		if len(only) > 0 && !slices.Contains(only, m.name) {
			continue
		}
		if err := m.run(b); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}

func (b *bench) prepare() error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	if b.tenon, err = filepath.Abs(b.tenon); err != nil {
		return err
	}
	b.state = cmp.Or(b.state, filepath.Join(b.scratch, "state"))
	b.all, b.net = filepath.Join(strings.TrimSpace(string(goroot)), "src"), filepath.Join(b.scratch, "net")
	return os.CopyFS(b.net, os.DirFS(filepath.Join(b.all, "net")))
}

// indexes is the folder that a cold run empties. The compiled modules lie beside it.
func (b *bench) indexes() string { return filepath.Join(b.state, "cache", "roots") }

// command returns a run of Tenon with the collector's defaults.
func (b *bench) command(args ...string) *exec.Cmd {
	command := exec.Command(b.tenon, args...)
	command.Dir, command.Env = b.scratch, append(os.Environ(), "TENON_STATE_DIR="+b.state, "GOGC=", "GOMEMLIMIT=")
	return command
}

func row(name, format string, args ...any) {
	fmt.Printf("%-52s %s\n", name, fmt.Sprintf(format, args...))
}
