package tools

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"tenon/internal/index"
	"tenon/internal/process"
	"tenon/internal/target"
)

const maxFrames = 15

// runResult is a run that has ended. Its streams are masked, and not yet cut.
type runResult struct {
	Status string `json:"status"`
	process.Exit
	Seconds        float64     `json:"seconds,omitempty"`
	Class          string      `json:"class,omitempty"`
	Advice         string      `json:"advice,omitempty"`
	Stages         []stageExit `json:"stages,omitempty"`
	Frames         []frame     `json:"frames,omitempty"`
	Stdout         string      `json:"stdout"`
	StdoutBytes    int64       `json:"stdout_bytes"`
	StdoutArtifact string      `json:"stdout_artifact,omitempty"`
	Stderr         string      `json:"stderr"`
	StderrBytes    int64       `json:"stderr_bytes"`
	StderrArtifact string      `json:"stderr_artifact,omitempty"`
}

type stageExit struct {
	Program string `json:"program"`
	process.Exit
}

type frame struct {
	Target   string `json:"target"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
}

func (c *Call) resultOf(ctx context.Context, args runArgs, in setting, outcome process.Outcome, stdout, stderr *process.Capture) runResult {
	r := runResult{
		Status: "passed", Exit: outcome.Exit(),
		Stdout: c.Mask(stdout.Text()), StdoutBytes: stdout.Size(), Stderr: c.Mask(stderr.Text()), StderrBytes: stderr.Size(),
	}
	if !args.Deterministic {
		r.Seconds = math.Ceil(outcome.Elapsed.Seconds()*100) / 100
	}
	for i := 0; i < len(args.Stages) && args.Action == "pipeline"; i++ {
		r.Stages = append(r.Stages, stageExit{args.Stages[i].Program, outcome.Exits[i]})
	}
	if outcome.Succeeded() {
		return r
	}
	output := r.Stdout + "\n" + r.Stderr
	class := process.Classify(outcome, output)
	r.Status, r.Class, r.Advice = "failed", class.Name, class.Advice
	if outcome.TimedOut || outcome.Cancelled {
		r.Status = class.Name
	}
	locator := process.Locator{Root: in.workspace.Root, Dir: in.dir, Files: sync.OnceValue(func() []string {
		s, err := listing(ctx, in.workspace)
		if err != nil {
			return nil // the trace is still in the output
		}
		return pathsOfFiles(s.Files())
	})}
	for _, f := range firstOf(locator.Frames(output), maxFrames) {
		r.Frames = append(r.Frames, frame{target.Lines(f.File, f.Line, f.Line), f.File, f.Line, Clip(f.Function, 100)})
	}
	return r
}

// listing returns a snapshot that has every file, though perhaps not yet read.
func listing(ctx context.Context, w *Workspace) (*index.Snapshot, error) {
	x, err := indexService.of(ctx, w)
	if err != nil {
		return nil, err
	}
	return x.Await(ctx, index.Wait{Patience: time.Nanosecond})
}

func pathsOfFiles(files []*index.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}

// reply fits the streams to the budget, and stores those that it cuts.
func (whole runResult) reply(c *Call) *Reply {
	r := whole
	size := func() int {
		if c.json {
			return len(mustEncode(r))
		}
		var w Writer
		r.write(&w)
		return len(w.out)
	}
	const tail = 250 // for the artifacts' names and the next action
	for room := c.budget; size() > c.budget-tail && room > 100; room = room * 7 / 8 {
		// A short stream leaves its share to the other.
		r.Stdout = process.Excerpt(whole.Stdout, max(room/2, room-len(whole.Stderr)))
		r.Stderr = process.Excerpt(whole.Stderr, max(room/2, room-len(whole.Stdout)))
	}
	reply := &Reply{Failed: r.Status != "passed"}
	if r.Stdout != whole.Stdout {
		r.StdoutArtifact = c.store(whole.Stdout)
	}
	if r.Stderr != whole.Stderr {
		r.StderrArtifact = c.store(whole.Stderr)
	}
	if len(r.Frames) > 0 {
		f := r.Frames[0]
		reply.Then("read", map[string]any{"targets": []string{target.Lines(f.File, max(f.Line-10, 1), f.Line)}})
	}
	reply.Data, reply.Text = r, r.write
	return reply
}

func (r runResult) write(w *Writer) {
	line := fmt.Sprint(r.Exit)
	if r.Seconds > 0 {
		line += fmt.Sprintf(" after %g s", r.Seconds)
	}
	if r.Class != "" {
		line += "; " + r.Class
	}
	if r.Advice != "" {
		line += ": " + r.Advice
	}
	w.Line("%s", line)
	for _, stage := range r.Stages {
		w.Line("%s: %s", stage.Program, stage.Exit)
	}
	for _, f := range r.Frames {
		w.Line("at %s %s", f.Target, f.Function)
	}
	writeStream(w, "stdout", r.Stdout, r.StdoutBytes, r.StdoutArtifact)
	writeStream(w, "stderr", r.Stderr, r.StderrBytes, r.StderrArtifact)
}

func writeStream(w *Writer, name, text string, size int64, artifact string) {
	if artifact != "" {
		w.Line("== %s (%d bytes; read %s for more)", name, size, artifact)
	} else if text != "" {
		w.Line("== %s", name)
	}
	w.Verbatim(text)
}
