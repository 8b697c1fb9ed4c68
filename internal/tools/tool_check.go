package tools

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/check"
	"tenon/internal/config"
	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/process"
	"tenon/internal/target"
)

var checkTool = define(Tool{
	Name: "check", Profile: ProfileExec, Effect: Executes,
	Summary: "Run the project's own tests (default), linter, type checker, build or format check; get counts and failures only. Installs nothing.",
	Help:    "Its commands are not sandboxed. [Checking](checking.md) describes how they are found, and what each status means.",
	Args: []Arg{
		{Name: "checks", Type: Strings, Enum: config.CheckKinds, Positional: true, Help: "What to check (default `test`); `format` reports and never writes"},
		{Name: "targets", Type: Strings, Positional: true, Path: true, Aliases: []string{"target", "path"}, Help: "Folders, files or tests to keep to (default: every project in the root)"},
		{Name: "affected", Type: Bool, Brief: "only tests that reach targets, or uncommitted changes", Help: "Only the tests connected to the targets or, with none, to the changes since `HEAD`"},
		{Name: "tests", Type: Strings, Help: "Tests to run, each `PATH::NAME`, as a failure's `rerun` gives them"},
		{Name: "dry_run", Type: Bool, Help: "Show the commands and run nothing"},
		timeoutArg,
		{Name: "env", Type: Pairs, Unlisted: true, Help: "Variables to set"},
		unlisted(inheritArg),
		taskArg,
	},
	Examples: []string{"check", "check lint typecheck web/", "check --affected", "check test db/client_test.go#TestClose"},
}, runCheck)

type checkArgs struct {
	Checks     []check.Kind `json:"checks"`
	Targets    []string     `json:"targets"`
	Affected   bool         `json:"affected"`
	Tests      []string     `json:"tests"`
	DryRun     bool         `json:"dry_run"`
	Timeout    float64      `json:"timeout"`
	Env        []string     `json:"env"`
	InheritEnv bool         `json:"inherit_env"`
	Task       string       `json:"task"`
}

func runCheck(ctx context.Context, c *Call, args checkArgs) (*Reply, error) {
	plan, err := c.planChecks(ctx, args)
	if err != nil {
		return nil, err
	}
	if args.DryRun {
		return previewReply(plan.Preview()), nil
	}
	if args.Task != "" {
		return c.checkForTask(ctx, plan, args)
	}
	return c.asJob(ctx, &job{}, func(ctx context.Context, j *job) (wording, error) {
		result, err := plan.Run(ctx, j.watch)
		return func(c *Call) *Reply { return c.checkReply(result, args) }, err
	})
}

// planChecks works out the commands that a call of check would run.
func (c *Call) planChecks(ctx context.Context, args checkArgs) (*check.Plan, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	if err := w.Root.CheckWritable(); err != nil && !args.DryRun {
		return nil, err
	}
	var s *index.Snapshot
	if args.Affected {
		s, err = c.Snapshot(ctx)
	} else {
		s, err = c.snapshotOfTargets(ctx, args.Targets, false)
	}
	if err != nil {
		return nil, err
	}
	checker, err := c.checker(s, args)
	if err != nil {
		return nil, err
	}
	scope, err := c.scopeOf(ctx, s, args)
	if err != nil {
		return nil, err
	}
	if len(args.Checks) == 0 {
		args.Checks = []check.Kind{check.Test}
	}
	return checker.Plan(args.Checks, scope.WithVariables(args.Env)), nil
}

func (c *Call) checker(s *index.Snapshot, args checkArgs) (*check.Checker, error) {
	timeout, err := secondsOf(args.Timeout)
	if err != nil {
		return nil, err
	}
	// With faulty settings, other commands would run than the project asks for.
	settings, err := config.Load(s.Root().Path())
	return &check.Checker{
		Root: s.Root(), Files: pathsOfFiles(s.Files()), Overrides: settings.Check,
		Env: process.Environment(args.InheritEnv).With(args.Env...), Timeout: timeout, Mask: c.Mask,
	}, err
}

func (c *Call) scopeOf(ctx context.Context, s *index.Snapshot, args checkArgs) (check.Scope, error) {
	switch {
	case args.Affected && len(args.Tests) > 0:
		return check.Scope{}, invalid("give either affected or tests")
	case args.Affected:
		return affectedScope(ctx, s, args.Targets)
	case len(args.Targets)+len(args.Tests) == 0:
		return check.Everything(), nil
	}
	scope := check.Scope{Summary: Clip(strings.Join(slices.Concat(args.Targets, args.Tests), ", "), 200)}
	for _, written := range args.Targets {
		place, err := target.Locate(ctx, s, written)
		if err != nil {
			return scope, err
		}
		scope.Parts = append(scope.Parts, check.Part{Path: place.Path, Tests: testAt(place)})
	}
	for _, written := range args.Tests {
		file, name, _ := strings.Cut(written, "::")
		if name == "" {
			return scope, invalid("a test is written PATH::NAME, and %q is not", written)
		}
		place, err := target.Locate(ctx, s, file)
		if err != nil {
			return scope, err
		}
		scope.Parts = append(scope.Parts, check.Part{Path: place.Path, Tests: []string{name}})
	}
	return scope, nil
}

// testAt names the test that a place declares, where the runner's name for it is known.
func testAt(place *target.Place) []string {
	if place.Kind != target.Declaration || !place.File.Roster().Flags(place.Symbol).Has(facts.Test) {
		return nil
	}
	return check.TestNames(place.Path, place.Selector)
}

func affectedScope(ctx context.Context, s *index.Snapshot, targets []string) (check.Scope, error) {
	selection := check.NewSelection(s)
	if len(targets) == 0 {
		if err := selection.AddWorkingChanges(ctx); err != nil {
			return check.Scope{}, err
		}
	}
	for _, written := range targets {
		place, err := target.Locate(ctx, s, written)
		if err != nil {
			return check.Scope{}, err
		}
		if place.Kind == target.Declaration && place.File == s.File(place.Path) {
			selection.AddNode(graph.Node{File: place.File, Symbol: place.Symbol})
		} else {
			selection.AddPath(place.Path)
		}
	}
	return selection.Scope(ctx)
}
