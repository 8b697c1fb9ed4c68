package task

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tenon/internal/audit"
	"tenon/internal/lazy"
	"tenon/internal/process"
)

const compileTimeout = 20 * time.Second

// compiler is a checker that can read one file's content from elsewhere.
type compiler struct {
	program, what string
	// args check the workspace as it is or, given a stand-in for the file, with that.
	// They may write beside the stand-in.
	args func(file, standIn string) ([]string, error)
	// stopsEarly says that an old fault can hide a new one.
	stopsEarly bool
}

// compilers are by language. Each runs in the file's folder.
var compilers = map[string]compiler{
	"go": {"go", "go vet on the file's package", func(file, standIn string) ([]string, error) {
		if standIn == "" {
			return []string{"vet", "."}, nil
		}
		overlay := standIn + ".json"
		return []string{"vet", "-overlay", overlay, "."}, os.WriteFile(overlay, []byte(encode(map[string]any{"Replace": map[string]string{file: standIn}})), 0o600)
	}, true},
	"python": {"mypy", "mypy on the file", func(file, standIn string) ([]string, error) {
		args := []string{"--cache-dir", os.DevNull, "--no-pretty", "--check-untyped-defs", "--follow-imports=silent", "--ignore-missing-imports"}
		if _, err := os.Stat(file); standIn == "" {
			return append(args, file), nil
		} else if err != nil {
			return append(args, standIn), nil //nolint:nilerr // a new file has nothing to shadow
		}
		return append(args, "--shadow-file", file, standIn, file), nil
	}, false},
}

var diagnostic = lazy.Regexp(`(?m)^(?:vet: )?(\S.*?):(\d+):(?:\d+: | error: )(.+?)\r?$`)

// compile adds the diagnostics that the chunk brings about.
func (r *reviewer) compile(ctx context.Context, allowed bool) error {
	skip := func(why string) error {
		r.NotChecked = append(r.NotChecked, "compiler: "+why)
		return ctx.Err()
	}
	file := r.after.File(r.Path)
	if file == nil {
		return skip("the file is removed")
	}
	c, known := compilers[file.Language]
	if !known {
		return skip("none is known that takes unsaved " + file.Language)
	} else if !allowed {
		return skip("programs may not be run here")
	}
	scratch, err := os.MkdirTemp("", "tenon-review-")
	if err != nil {
		return skip(err.Error())
	}
	defer os.RemoveAll(scratch)
	standIn := filepath.Join(scratch, path.Base(r.Path))
	content, err := r.after.Bytes(file, nil)
	if err == nil {
		err = os.WriteFile(standIn, content, 0o600)
	}
	if err != nil {
		return skip(err.Error())
	}
	now, err := r.diagnose(ctx, c, standIn)
	if err != nil {
		return skip(err.Error())
	}
	var formerly []Problem
	if len(now) > 0 {
		formerly, _ = r.diagnose(ctx, c, "") // with no verdict on the saved files, every diagnostic is new
	}
	added := newProblems(formerly, now)
	if len(added) == 0 && len(now) > 0 && c.stopsEarly {
		return skip("it already fails without the chunk: " + now[0].Message)
	}
	for _, problem := range added {
		r.Feedback = append(r.Feedback, Feedback{Category: "compiler", Problem: problem})
	}
	r.Checked = append(r.Checked, "compiler ("+c.what+")")
	return ctx.Err()
}

// newProblems returns those of now that have no counterpart in formerly, wherever in their file they have moved.
func newProblems(formerly, now []Problem) []Problem {
	known := map[[2]string]int{}
	for _, p := range formerly {
		known[[2]string{p.File, p.Message}]++
	}
	return slices.DeleteFunc(slices.Clone(now), func(p Problem) bool {
		key := [2]string{p.File, p.Message}
		known[key]--
		return known[key] >= 0
	})
}

// diagnose runs a compiler. It fails if that gives neither success nor diagnostics.
func (r *reviewer) diagnose(ctx context.Context, c compiler, standIn string) (problems []Problem, err error) {
	root, dir := r.before.Root(), path.Dir(r.Path)
	env := process.Environment(false).With("GOPROXY=off", "GOTOOLCHAIN=local")
	if len(process.Which(c.program, root.Path(), env)) == 0 {
		return nil, errors.New(c.program + " is not installed")
	}
	args, err := c.args(root.Abs(r.Path), standIn)
	if err != nil {
		return nil, err
	}
	var output process.Capture
	outcome, err := process.Run(ctx, process.Spec{
		Stages: []process.Command{{Program: c.program, Args: args}}, Dir: root.Abs(dir), Env: env, Stdout: &output, Stderr: &output, Timeout: compileTimeout,
	})
	if err != nil || outcome.Succeeded() {
		return nil, err
	}
	if outcome.TimedOut || outcome.Cancelled {
		return nil, errors.New(c.program + " did not finish in time")
	}
	for _, match := range diagnostic().FindAllStringSubmatch(output.Text(), -1) {
		problem := Problem{File: r.Path, Message: match[3], Severity: string(audit.High)}
		if filepath.Base(match[1]) != path.Base(r.Path) {
			problem.File = process.Locator{Root: root, Dir: dir}.File(match[1])
		}
		problem.Line, _ = strconv.Atoi(match[2]) // it is digits
		problems = append(problems, problem)
	}
	if problems == nil {
		return nil, errors.New(c.program + " failed without naming a line")
	}
	return problems, nil
}
