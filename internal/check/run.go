package check

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"tenon/internal/failure"
	"tenon/internal/process"
	"tenon/internal/text"
)

const (
	maxReport  = 64 << 20
	maxMessage = 1200
	// withSource is how many failures come with their source lines, which one place shows once.
	withSource = 20

	endedEarly = "a test ended its process, whose later tests did not run"
)

// Run runs the commands one after another. watch, if set, hears of each as it starts.
// A plan that is cancelled gives an error, and no verdict.
func (p *Plan) Run(ctx context.Context, watch func(command string, output *process.Capture)) (*Result, error) {
	result := p.newResult()
	for _, cmd := range p.commands {
		step := cmd.Step
		if cmd.needsBuild && slices.ContainsFunc(result.Steps, func(s Step) bool { return s.Check == Build && s.Dir == step.Dir && s.Status != Passed }) {
			step.Status, step.Reason = Skipped, "the build did not pass"
		}
		if step.Status == "" {
			output := new(process.Capture)
			if watch != nil {
				watch(cmd.String(), output)
			}
			r, err := p.checker.run(ctx, cmd, output)
			switch {
			case ctx.Err() != nil:
				return nil, failure.New(failure.Cancelled, "the check was cancelled during %s", cmd.Program)
			case err != nil:
				step.Status, step.Reason = Unavailable, err.Error()
			default:
				step = r.judge(p.checker.Mask(output.Text()))
				p.heedAwaited(&step, r.awaited)
				result.Failures = append(result.Failures, r.failures...)
			}
		}
		result.Steps = append(result.Steps, step)
		result.Tests = Counts{result.Tests.Passed + step.Tests.Passed, result.Tests.Failed + step.Tests.Failed, result.Tests.Skipped + step.Tests.Skipped}
	}
	for i := range result.Failures {
		f := &result.Failures[i]
		if f.Message = process.Excerpt(strings.TrimSpace(p.checker.Mask(process.Plain(f.Message))), maxMessage); i < withSource && f.Check != Format && !slices.ContainsFunc(result.Failures[:i], f.isAtPlaceOf) {
			f.Source = p.checker.sourceAround(f.File, f.Line)
		}
	}
	if named := p.scope.namedTests(); result.Tests.Passed > 0 && result.Tests.Failed == 0 && result.Tests.Passed < named {
		result.Scope += fmt.Sprintf("; %d tests were named, but only %d ran", named, result.Tests.Passed)
	}
	result.Status = verdict(p.kinds, result.Steps)
	return result, nil
}

// heedAwaited qualifies a pass that left out tests of the scope. If the caller named them and set
// no filter, their outcome is the very thing that was asked for, and it is unknown.
func (p *Plan) heedAwaited(step *Step, awaited []expectation) {
	if step.Status != Passed || len(awaited) == 0 {
		return
	}
	step.Reason = awaited[0].written
	if len(awaited) > 1 {
		step.Reason += fmt.Sprintf(" and %d more", len(awaited)-1)
	}
	step.Reason += " did not run; check the name and any build constraint"
	if p.scope.Affected == nil && !p.scope.filtered {
		step.Status = Unavailable
	}
}

func (f *Failure) isAtPlaceOf(other Failure) bool {
	return f.File == other.File && f.Line == other.Line
}

func (c *Checker) run(ctx context.Context, cmd *command, output *process.Capture) (*report, error) {
	dir, err := c.Root.Resolve(cmd.Dir)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tenon-check-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	own, args := filepath.Join(scratch, "report"), slices.Clone(cmd.Args)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], reportFile, own)
	}
	r := &report{command: cmd, output: output, awaited: slices.Clone(cmd.expected), Locator: process.Locator{Root: c.Root, Dir: dir, Files: func() []string { return c.Files }}}
	read := formats[cmd.format](r)
	lines := &process.Lines{Each: read.line}
	var stdout io.Writer = lines
	inFiles := cmd.reports != nil || !slices.Equal(args, cmd.Args)
	if inFiles {
		stdout = output
	}
	earlier := c.stamps(cmd.reports)
	r.outcome, err = process.Run(ctx, process.Spec{
		Stages: []process.Command{{Program: cmd.Program, Args: args}}, Dir: c.Root.Abs(dir), Env: cmd.env,
		Stdout: stdout, Stderr: output, Timeout: c.Timeout,
	})
	if err != nil {
		return nil, err
	}
	if !inFiles {
		lines.Flush()
		read.end()
		return r, nil
	}
	r.output = io.Discard
	files := []string{own}
	for file, stamp := range c.stamps(cmd.reports) {
		if !stamp.Equal(earlier[file]) { // else an earlier run left it
			files = append(files, file)
		}
	}
	for _, file := range distinct(files) {
		r.readFile(file)
	}
	return r, nil
}

// readFile reads a report that the command wrote, if it did.
func (r *report) readFile(file string) {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	if info.Size() > maxReport {
		r.damaged = true
		return
	}
	content, err := os.ReadFile(file)
	r.damaged = r.damaged || err != nil
	read := formats[r.command.format](r)
	for line := range strings.Lines(string(text.Decode(content).Text)) {
		read.line(strings.TrimRight(line, "\r\n"))
	}
	read.end()
}

// stamps returns when the files that match patterns were written, by absolute path.
func (c *Checker) stamps(patterns []string) map[string]time.Time {
	stamps := map[string]time.Time{}
	for _, pattern := range patterns {
		files, _ := doublestar.Glob(os.DirFS(c.Root.Path()), pattern, doublestar.WithNoFollow()) // a bad pattern finds no report
		for _, file := range files {
			if info, err := c.Root.Stat(file); err == nil {
				stamps[c.Root.Abs(file)] = info.ModTime()
			}
		}
	}
	return stamps
}

// judge settles a step from its report, its exit status and its output.
func (r *report) judge(output string) Step {
	step := r.command.Step
	step.Seconds = math.Ceil(r.outcome.Elapsed.Seconds()*10) / 10
	succeeded := r.readOutput(output)
	lacking := ""
	if step.Tests = r.counts; !succeeded && r.counts.Failed == 0 {
		lacking = lacksTool().FindString(process.Excerpt(output, 4*maxDetail))
	}
	switch {
	case r.outcome.TimedOut:
		step.Status, step.Reason = Failed, "timed out"
		r.add(Failure{Message: fmt.Sprintf("%s was killed after %g s; raise timeout, or narrow the targets", step.Program, step.Seconds)})
	case len(r.failures) >= maxFailures:
		step.Status, step.Reason = Failed, fmt.Sprintf("only the first %d failures are listed", maxFailures)
	case len(r.failures) > 0 && r.endedEarly:
		step.Status, step.Reason = Failed, endedEarly
	case len(r.failures) > 0:
		step.Status = Failed
	case lacking != "":
		step.Status, step.Reason = Unavailable, fmt.Sprintf("something is not installed: %.200s", strings.TrimSpace(lacking))
	case !succeeded || r.counts.Failed > 0:
		step.Status, step.Reason = Failed, r.outcome.Exit().String()
		r.addTrace(Failure{Message: cmp.Or(strings.TrimSpace(withoutStack(process.Excerpt(output, maxDetail))), step.Reason)}, output)
	case step.Check != Test || r.command.format == "exit":
		step.Status = Passed
	case r.endedEarly:
		step.Status, step.Reason = Unavailable, endedEarly
	case !r.understood || r.damaged:
		step.Status, step.Reason = Unavailable, `it exited with 0, but no test report could be read; in .tenon.toml, name its report, or trust it with report = "exit"`
	case r.counts.Passed == 0:
		step.Status, step.Reason = Skipped, "no test ran"
	default:
		step.Status = Passed
	}
	if step.Status == Failed || step.Status == Unavailable {
		step.Output = output
	}
	return step
}

// readOutput takes from the output what no report gave, and says whether the command ended well.
func (r *report) readOutput(output string) (succeeded bool) {
	if r.command.format == "" && r.command.Check == Test {
		r.readSummary(output)
	}
	if r.command.format == "jest" {
		r.addDifferences(output)
	}
	if r.command.format == "files" && len(r.failures) == 0 && !r.outcome.Succeeded() {
		r.readReformatted(output)
	}
	ranNothing := r.understood && r.counts == Counts{} && r.outcome.Exit().Code == r.emptyExit
	succeeded = r.outcome.Succeeded() || ranNothing && !r.outcome.TimedOut
	if !succeeded && (len(r.failures) == 0 || r.uncompiled) {
		r.readDiagnostics(output)
	}
	return succeeded
}

func (c *Checker) sourceAround(file string, line int) string {
	if file == "" || line == 0 {
		return ""
	}
	raw, err := c.Root.ReadFile(file, 4<<20)
	if err != nil {
		return ""
	}
	var source strings.Builder
	lines := strings.Split(c.Mask(string(text.Decode(raw).Text)), "\n")
	for n := max(line-2, 1); n <= min(line+1, len(lines)); n++ {
		if content := strings.TrimRight(lines[n-1], " \t\r"); content != "" {
			fmt.Fprintf(&source, "%d %s\n", n, strings.ToValidUTF8(content[:min(len(content), 160)], ""))
		}
	}
	return source.String()
}
