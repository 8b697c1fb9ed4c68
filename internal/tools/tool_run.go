package tools

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"tenon/internal/failure"
	"tenon/internal/process"
)

const (
	defaultRunSeconds = 600
	maxRunSeconds     = 24 * 60 * 60
)

var (
	timeoutArg = Arg{Name: "timeout", Type: Number, Brief: "seconds", Help: "Seconds after which a command is killed (default 600)"}
	inheritArg = Arg{Name: "inherit_env", Type: Bool, Help: "Pass on the server's whole environment, not only its essentials"}
)

func unlisted(arg Arg) Arg {
	arg.Unlisted = true
	return arg
}

var runTool = define(Tool{
	Name: "run", Profile: ProfileExec, Effect: Executes,
	Summary: "Run a program, with no shell and a minimal environment. A failure gives its class and stack frames. " +
		"After 45 s a run or check becomes a job to wait on or cancel. open gives a handle that keeps cwd and env.",
	Help: "The program is not sandboxed. On the command line, put `--` before it if it has flags of its own. " +
		"[Checking](checking.md#run) describes the actions, the environment and stored output.",
	Args: []Arg{
		{Name: "action", Enum: []string{"exec", "which", "pipeline", "open", "close", "wait", "cancel"}, Default: "exec", Help: "What to do"},
		{Name: "program", Positional: true, Help: "A name on the PATH, or a path from `cwd`"},
		{Name: "args", Type: Strings, Positional: true, Help: "Its arguments, passed as they are"},
		{Name: "cwd", Path: true, Help: "A folder in a writable root (default: the root)"},
		{Name: "env", Type: Pairs, Brief: "NAME=value", Help: "Variables to set"},
		inheritArg,
		{Name: "remove_env", Type: Strings, Unlisted: true, Help: "Variables to unset"},
		{Name: "stdin", Multiline: true, Help: "Its standard input (default: none)"},
		timeoutArg,
		{Name: "stages", Type: Objects, Help: "For `pipeline`: programs that each feed the next", Fields: []Arg{
			{Name: "program", Required: true, Help: "As above"},
			{Name: "args", Type: Strings, Help: "As above"},
		}},
		{Name: "job", Help: "For `wait` and `cancel`"},
		{Name: "handle", Help: "From `open`: supplies the folder and environment"},
		{Name: "deterministic", Type: Bool, Unlisted: true, Help: "Leave the duration out of the reply"},
	},
	Examples: []string{"run -- python3 -m http.server --help", "run --action which node"},
}, runRun)

type runArgs struct {
	process.Command
	Action        string            `json:"action"`
	Cwd           string            `json:"cwd"`
	Env           []string          `json:"env"`
	InheritEnv    bool              `json:"inherit_env"`
	RemoveEnv     []string          `json:"remove_env"`
	Stdin         string            `json:"stdin"`
	Timeout       float64           `json:"timeout"`
	Stages        []process.Command `json:"stages"`
	Job           string            `json:"job"`
	Handle        string            `json:"handle"`
	Deterministic bool              `json:"deterministic"`
}

func runRun(ctx context.Context, c *Call, args runArgs) (*Reply, error) {
	timeout, err := secondsOf(args.Timeout)
	if err != nil {
		return nil, err
	}
	if args.Action == "exec" && args.Program == "" && len(args.Stages) > 0 {
		args.Action = "pipeline"
	}
	if err := args.check(); err != nil {
		return nil, err
	}
	switch args.Action {
	case "wait", "cancel":
		return c.attend(ctx, args.Job, args.Action == "cancel", timeout)
	case "close":
		return c.closeHandle(args.Handle)
	}
	in, err := c.settingOf(args)
	if err != nil {
		return nil, err
	}
	switch args.Action {
	case "which":
		return whichReply(args.Program, in)
	case "open":
		return c.openHandle(in)
	case "exec":
		args.Stages = []process.Command{args.Command}
	}
	return c.asJob(ctx, &job{handle: args.Handle}, func(ctx context.Context, j *job) (wording, error) {
		return c.execute(ctx, j, args, in, timeout)
	})
}

// check refuses what is missing, and what the action would ignore.
func (a runArgs) check() error {
	needs := map[string]string{"exec": "program", "which": "program", "pipeline": "stages", "close": "handle", "wait": "job", "cancel": "job"}[a.Action]
	given := map[string]bool{"program": a.Program != "", "stages": len(a.Stages) > 0, "job": a.Job != "", "handle": a.Handle != ""}
	if needs != "" && !given[needs] {
		return invalid("%s needs %s", a.Action, needs)
	}
	for _, name := range []string{"program", "stages", "job"} {
		if given[name] && name != needs {
			return invalid("%s takes no %s", a.Action, name)
		}
	}
	if len(a.Stages) > 16 {
		return invalid("a pipeline has at most 16 stages")
	}
	return nil
}

func secondsOf(timeout float64) (time.Duration, error) {
	if timeout < 0 || timeout > maxRunSeconds {
		return 0, invalid("timeout is in seconds, above 0 and at most %d", maxRunSeconds)
	}
	return time.Duration(cmp.Or(timeout, defaultRunSeconds) * float64(time.Second)), nil
}

// attend waits for a job, or cancels it. Giving up the wait leaves it running.
func (c *Call) attend(ctx context.Context, id string, cancel bool, patience time.Duration) (*Reply, error) {
	j, err := c.Host.jobs.named(id)
	if err != nil {
		return nil, err
	}
	if patience = min(patience, c.Host.jobAfter()); cancel {
		j.cancel()
		patience = defaultJobAfter
	}
	c.follow(ctx, j, patience)
	return c.jobReply(j)
}

func whichReply(program string, in setting) (*Reply, error) {
	dir := in.workspace.Root.Abs(in.dir)
	path, err := process.Find(program, dir, in.env)
	if err != nil {
		return nil, err
	}
	found := struct {
		Path       string   `json:"path"`
		Candidates []string `json:"candidates"`
	}{path, process.Which(program, dir, in.env)}
	return &Reply{Data: found, Text: func(w *Writer) {
		w.Line("%s", path)
		for _, other := range slices.DeleteFunc(slices.Clone(found.Candidates), func(other string) bool { return other == path }) {
			w.Line("hidden by it: %s", other)
		}
	}}, nil
}

func (c *Call) execute(ctx context.Context, j *job, args runArgs, in setting, timeout time.Duration) (wording, error) {
	var shown []string
	for _, stage := range args.Stages {
		shown = append(shown, stage.String())
	}
	var stdout, stderr, both process.Capture
	j.watch(strings.Join(shown, " | "), &both)
	outcome, err := process.Run(ctx, process.Spec{
		Stages: args.Stages, Dir: in.workspace.Root.Abs(in.dir), Env: in.env, Stdin: args.Stdin, Timeout: timeout,
		Stdout: io.MultiWriter(&stdout, &both), Stderr: io.MultiWriter(&stderr, &both),
	})
	if err != nil {
		return nil, err
	}
	if len(outcome.Exits) == 0 {
		return nil, failure.New(failure.Cancelled, "cancelled before anything was started")
	}
	result := c.resultOf(ctx, args, in, outcome, &stdout, &stderr)
	return result.reply, nil
}
