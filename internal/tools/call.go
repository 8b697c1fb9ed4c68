package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/secret"
)

const (
	defaultTimeout   = 2 * time.Minute
	progressInterval = 100 * time.Millisecond
	// maxTries is how often a question is put when files change under it.
	maxTries = 4
)

// Request is one tool call, from any front end.
type Request struct {
	Tool string
	// Private, if set, is called instead of Tool. It is for commands that clients must not reach.
	Private *Tool
	// Args is JSON as the caller sent it. It may be empty.
	Args []byte
	// JSON makes JSON the format unless Args name one.
	JSON bool
	// Progress, if set, hears how long work is going. total is 0 when unknown.
	Progress func(done, total int, message string)
}

// Response is a call's one block of text.
type Response struct {
	Text   string
	JSON   bool
	Status Status
}

// Status says how a call ended.
type Status int

// The statuses.
const (
	Done Status = iota
	// Negative is a result that the command line exits with 1 for; see Reply.Failed.
	Negative
	// Failed is an error.
	Failed
	// Misused is an error in the tool's name or in the form of its arguments.
	Misused
)

// IsError reports whether Text holds an error rather than a result.
func (r Response) IsError() bool { return r.Status >= Failed }

// Call is what a handler knows about the call in hand.
type Call struct {
	Host *Host

	tool        *Tool
	started     time.Time
	json        bool
	budget      int
	budgetGiven bool
	query       digest
	cursor      *cursor

	workspace   *Workspace
	noWorkspace error
	// basis, if set, identifies the files that the answer rests on.
	basis func() string

	mu           sync.Mutex // guards what follows
	limits       []string
	progress     func(done, total int, message string)
	lastProgress time.Time
}

// Call runs one tool. Every outcome, a panic included, comes back as a response.
func (h *Host) Call(ctx context.Context, request Request) (response Response) {
	c := &Call{Host: h, budget: defaultBudget, progress: request.Progress, started: time.Now()}
	defer func() {
		if cause := recover(); cause != nil {
			// The cause may quote source, so only the stack is logged.
			h.log.Error("a tool panicked", "tool", request.Tool, "stack", string(debug.Stack()))
			bug := failure.New(failure.Internal, "%s failed because of a bug in Tenon: %v", request.Tool, cause)
			response = c.fail(bug, Failed)
		}
		if c.tool != nil {
			h.usage.record(c.tool.Name, response, time.Since(c.started))
		}
	}()
	leave, err := h.enter()
	if err != nil {
		return c.fail(err, Failed)
	}
	defer leave()

	args, err := c.accept(request)
	if err != nil {
		return c.fail(err, Misused)
	}
	if response, err = c.run(ctx, args); err != nil {
		return c.fail(err, Failed)
	}
	return response
}

func (c *Call) fail(err error, status Status) Response {
	return Response{Text: c.renderFailure(failure.From(err)), JSON: c.json, Status: status}
}

// accept finds the tool and coerces the arguments.
func (c *Call) accept(request Request) (map[string]any, error) {
	given, err := parseArguments(request.Args)
	common, _ := coerce(CommonArgs, given, "") // its errors come again below
	c.json = common["format"] == "json" || request.JSON && common["format"] == nil
	if c.tool = cmp.Or(request.Private, c.Host.tool(request.Tool)); c.tool == nil {
		return nil, c.Host.noSuchTool(request.Tool)
	}
	if request.Private != nil {
		err = cmp.Or(err, c.Require(c.tool.Profile, c.tool.Name))
	}
	if err != nil {
		return nil, err
	}
	if budget, _ := common["budget"].(int64); budget < 0 {
		return nil, invalid("budget must be a positive number of bytes")
	} else if budget > 0 {
		c.budget, c.budgetGiven = int(min(budget, largestBudget)), true
	}
	return c.tool.admit(c.tool.allArgs(), given)
}

func (c *Call) run(ctx context.Context, args map[string]any) (Response, error) {
	named, _ := args["workspace"].(string)
	from, _ := args["cursor"].(string)
	for _, common := range CommonArgs {
		delete(args, common.Name)
	}
	if err := c.chooseWorkspace(named, pathsIn(c.tool.Args, args)); err != nil {
		return Response{}, err
	}
	encoded := mustEncode(args)
	handle, err := c.tool.decode(encoded)
	if err != nil {
		return Response{}, err
	}
	root := ""
	if c.workspace != nil {
		root = c.workspace.Root.Path()
	}
	// Checked before the handler runs: a cursor exists only for a repeatable call.
	c.query = digestOf(fmt.Appendf(encoded, "\x00%s\x00%s", c.tool.Name, root))
	if c.cursor, err = parseCursor(from, c.query); err != nil {
		return Response{}, err
	}

	if ctx.Err() != nil {
		return Response{}, failure.New(failure.Cancelled, "the call was cancelled before it began")
	}
	timeout := cmp.Or(c.tool.Timeout, defaultTimeout)
	if !c.Host.options.Once {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	response, err := c.answer(ctx, handle)
	for try := 1; try < maxTries && c.tool.Effect == Reads && errors.Is(err, index.ErrChanged); try++ {
		response, err = c.answer(ctx, handle)
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
		err = failure.New(failure.Timeout, "%s did not finish in time (at most %s); narrow the request, or try again", c.tool.Name, timeout)
	}
	return response, err
}

func (c *Call) answer(ctx context.Context, handle bound) (Response, error) {
	if err := c.settle(ctx); err != nil {
		return Response{}, err
	}
	reply, err := handle(ctx, c)
	if err != nil {
		return Response{}, err
	}
	response := Response{JSON: c.json}
	if reply.Failed {
		response.Status = Negative
	}
	response.Text, err = c.render(reply)
	return response, err
}

// pathsIn returns the values of the arguments that are marked as paths.
func pathsIn(defined []Arg, args map[string]any) []string {
	var paths []string
	for _, arg := range defined {
		values, isList := args[arg.Name].([]any)
		if !isList {
			values = []any{args[arg.Name]}
		}
		for _, value := range values {
			if fields, ok := value.(map[string]any); ok {
				paths = append(paths, pathsIn(arg.Fields, fields)...)
			} else if path, _ := value.(string); arg.Path && path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Workspace returns the root that the call works in, or says that it has none.
func (c *Call) Workspace() (*Workspace, error) { return c.workspace, c.noWorkspace }

// Require fails unless the server offers a profile. A handler calls it before
// using the powers of another tool.
func (c *Call) Require(profile Profile, what string) error {
	if !slices.Contains(c.Host.profiles, profile) {
		return needsProfile(what, profile)
	}
	return nil
}

func needsProfile(what string, profile Profile) error {
	return failure.New(failure.Unavailable, "%s needs the %s profile, which this server was started without", what, profile)
}

// Limit records a gap that bears on this answer. It is safe for concurrent use.
func (c *Call) Limit(format string, args ...any) {
	limit := Clip(c.Mask(fmt.Sprintf(format, args...)), 500)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.limits, limit) {
		c.limits = append(c.limits, limit)
	}
}

func (c *Call) limitsSoFar() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.limits)
}

// Progress reports how long work is going; total is 0 when unknown. It is
// throttled, and safe for concurrent use.
func (c *Call) Progress(done, total int, message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.progress != nil && time.Since(c.lastProgress) >= progressInterval {
		c.lastProgress = time.Now()
		c.progress(done, total, c.Mask(message))
	}
}

// Masking reports whether secrets are to be hidden.
func (c *Call) Masking() bool { return !c.Host.options.NoMask }

// Mask hides the secrets in s. Every string of a reply passes through it, but
// only whole secrets are recognised: mask text before cutting it.
func (c *Call) Mask(s string) string {
	if c.Masking() {
		s, _ = secret.MaskString(s)
	}
	return s
}

func (h *Host) noSuchTool(name string) error {
	var names []string
	for _, tool := range h.Tools() {
		names = append(names, tool.Name)
	}
	known := Catalogue()
	if h.Facade() != nil {
		known = append(known, h.Facade().Tools...)
	}
	if tool := named(known, name); tool != nil && len(h.options.ToolProfiles) > 0 {
		return failure.New(failure.Unavailable, "%s is not offered by the tool profiles %s", name, strings.Join(h.options.ToolProfiles, ", "))
	} else if tool != nil {
		return needsProfile(name, tool.Profile)
	}
	return invalid("unknown tool %q%s The tools are %s", Clip(name, 40), didYouMean(name, names), strings.Join(names, ", "))
}
