package tools

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/check"
	"tenon/internal/target"
)

func previewReply(result *check.Result) *Reply {
	head := struct {
		Status   check.Status `json:"status"`
		Scope    string       `json:"scope"`
		DryRun   bool         `json:"dry_run"`
		Failures []struct{}   `json:"failures"`
	}{result.Status, result.Scope, true, nil}
	return &Reply{
		Data: head, Text: func(w *Writer) { w.Line("nothing run; scope: %s", head.Scope) }, Repeatable: true,
		Sections: []Section{List("commands", result.Steps, writeStep)},
	}
}

// checkReply words a result. args are those that led to it.
func (c *Call) checkReply(result *check.Result, args checkArgs) *Reply {
	head := c.checkHead(result)
	reply := &Reply{Data: head, Text: head.write, Sections: []Section{failureList(result)}, Failed: result.Status != check.Passed}
	if next := rerunOf(result, args); next != nil {
		reply.Then("check", next)
	}
	return reply
}

// checkHead is a result, with its commands cut to what a reply can hold.
type checkHead struct {
	check.Result
	CommandsTotal int `json:"commands_total"`
}

func (c *Call) checkHead(result *check.Result) checkHead {
	const mostSteps, mostArgs = 12, 12
	head := checkHead{*result, len(result.Steps)}
	head.Steps = slices.Clone(result.Steps)
	if len(head.Steps) > mostSteps {
		worstFirst := []check.Status{check.Failed, check.Unavailable, check.Skipped, check.Passed}
		slices.SortStableFunc(head.Steps, func(x, y check.Step) int {
			return slices.Index(worstFirst, x.Status) - slices.Index(worstFirst, y.Status)
		})
		head.Steps = head.Steps[:mostSteps]
	}
	for i := range head.Steps {
		step := &head.Steps[i]
		if step.Output != "" {
			step.Artifact = c.store(step.Output)
		}
		all := step.Args
		step.Args = nil
		for _, arg := range firstOf(all, mostArgs) {
			step.Args = append(step.Args, Clip(c.Mask(arg), 100))
		}
		if len(all) > mostArgs {
			step.Args = append(step.Args, fmt.Sprintf("…%d_more", len(all)-mostArgs))
		}
	}
	return head
}

func (h checkHead) write(w *Writer) {
	w.Line("%s%s; scope: %s", h.Status, countsOf(h.Tests), h.Scope)
	for _, step := range h.Steps {
		writeStep(w, step)
	}
	if more := h.CommandsTotal - len(h.Steps); more > 0 {
		w.Line("and %s", Count(more, "more command"))
	}
}

func countsOf(tests check.Counts) string {
	if tests == (check.Counts{}) {
		return ""
	}
	return fmt.Sprintf(" (%d passed, %d failed, %d skipped)", tests.Passed, tests.Failed, tests.Skipped)
}

func writeStep(w *Writer, step check.Step) {
	line := strings.TrimSpace(string(step.Check) + " " + string(step.Status))
	if step.Dir != "." && step.Dir != "" {
		line += " in " + step.Dir
	}
	if step.Program != "" {
		line += ": " + step.String()
	}
	if step.Reason != "" {
		line += " (" + step.Reason + ")"
	}
	if step.Artifact != "" {
		line += "; output in " + step.Artifact
	}
	w.Line("%s", line)
}

func failureList(result *check.Result) Section {
	return List("failures", result.Failures, func(w *Writer, f check.Failure) {
		place := f.File
		if f.Line > 0 {
			place = target.Lines(f.File, f.Line, f.Line)
		}
		w.Group()
		w.Group(strings.Join(slices.DeleteFunc([]string{"FAIL", place, f.Test}, func(s string) bool { return s == "" }), " "))
		for line := range strings.Lines(f.Message) {
			if line = strings.TrimRight(line, " \r\n"); line != "" {
				w.Line("%s", line)
			}
		}
		for line := range strings.Lines(f.Source) {
			w.Line("| %s", strings.TrimSuffix(line, "\n"))
		}
	})
}

// rerunOf returns the arguments that repeat just what failed, or nil.
func rerunOf(result *check.Result, args checkArgs) map[string]any {
	const mostBytes = 1500
	var tests, dirs []string
	var kinds []check.Kind
	for _, f := range result.Failures {
		tests = append(tests, f.Rerun)
	}
	for _, step := range result.Steps {
		if step.Status == check.Failed {
			kinds, dirs = append(kinds, step.Check), append(dirs, step.Dir)
		}
	}
	if kinds == nil {
		return nil
	}
	next := map[string]any{"checks": slices.Compact(kinds)}
	switch tests = slices.Compact(slices.Sorted(slices.Values(tests))); {
	case tests[0] != "" && len(strings.Join(tests, "")) < mostBytes:
		next["tests"] = tests
	case args.Affected || len(args.Targets)+len(args.Tests) > 0:
		next["affected"], next["targets"], next["tests"] = args.Affected, args.Targets, args.Tests
	case !slices.Contains(dirs, "."):
		next["targets"] = slices.Compact(slices.Sorted(slices.Values(dirs)))
	}
	if len(next) == 1 && len(result.Steps) == len(kinds) {
		return nil // it would only repeat the call
	}
	if args.Timeout > 0 {
		next["timeout"] = args.Timeout
	}
	if args.InheritEnv || len(args.Env) > 0 {
		next["inherit_env"], next["env"] = args.InheritEnv, args.Env
	}
	return next
}
