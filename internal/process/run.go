// Package process starts programs without a shell, ends them with all their
// descendants, and keeps and interprets a bounded part of what they print.
package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tenon/internal/failure"
)

// drainLimit bounds the wait for output from a descendant that could not be ended.
const drainLimit = 2 * time.Second

// Command is a program and its arguments. No shell reads them.
type Command struct {
	Program string   `json:"program"`
	Args    []string `json:"args,omitempty"`
}

// String shows the command to a person. It is not meant for a shell.
func (c Command) String() string {
	words := append([]string{c.Program}, c.Args...)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\r\n\"'") {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// Spec says how to run a command, or a pipeline of them.
type Spec struct {
	// Stages each feed their output to the next.
	Stages []Command
	// Dir is absolute.
	Dir string
	Env Env
	// Stdin is all the input there is: a program that reads on sees its end.
	Stdin string
	// Stdout gets the last stage's output, and Stderr that of every stage. They
	// are written from two goroutines, and never after Run returns.
	Stdout, Stderr io.Writer
	Timeout        time.Duration
}

// Exit is how one process ended.
type Exit struct {
	// Code is -1 if a signal ended it.
	Code   int    `json:"exit_code"`
	Signal string `json:"signal,omitempty"`
}

func (e Exit) String() string {
	if e.Signal != "" {
		return "signal " + e.Signal
	}
	return "exit " + strconv.Itoa(e.Code)
}

// Outcome is how a run ended.
type Outcome struct {
	// Exits has an entry for each stage.
	Exits               []Exit
	TimedOut, Cancelled bool
	Elapsed             time.Duration
}

// Exit is that of the last stage that failed. A stage whose reader left early has not.
func (o Outcome) Exit() Exit {
	for i := len(o.Exits) - 1; i >= 0; i-- {
		if e := o.Exits[i]; e.Code != 0 && (i == len(o.Exits)-1 || e.Signal != "SIGPIPE") {
			return e
		}
	}
	return Exit{}
}

// Succeeded reports whether every stage ran to a good end by itself.
func (o Outcome) Succeeded() bool { return !o.TimedOut && !o.Cancelled && o.Exit().Code == 0 }

// Run runs spec until it ends, times out or ctx ends, and then ends whatever it
// has left running. The error says that a program could not be started.
func Run(ctx context.Context, spec Spec) (Outcome, error) {
	paths := make([]string, len(spec.Stages))
	for i, stage := range spec.Stages {
		if slices.ContainsFunc(slices.Concat(stage.Args, spec.Env), func(word string) bool { return strings.Contains(word, "\x00") }) {
			return Outcome{}, failure.New(failure.InvalidInput, "an argument or variable cannot hold a NUL character")
		}
		var err error
		if paths[i], err = Find(stage.Program, spec.Dir, spec.Env); err != nil {
			return Outcome{}, err
		}
	}
	if ctx.Err() != nil {
		return Outcome{Cancelled: true}, nil
	}
	started := time.Now()
	limited, cancel := context.WithTimeout(ctx, spec.Timeout)
	defer cancel()
	pipes := new(plumbing)
	trees, err := startAll(spec, paths, pipes)
	if err != nil {
		cancel()
	}
	pipes.closeChildEnds()

	outcome := Outcome{Exits: make([]Exit, len(trees))}
	interrupted := make([]bool, len(trees))
	var stages sync.WaitGroup
	for i, t := range trees {
		stages.Go(func() { outcome.Exits[i], interrupted[i] = supervise(limited, t) })
	}
	stages.Wait()
	for _, was := range interrupted {
		if was {
			outcome.Cancelled, outcome.TimedOut = ctx.Err() != nil, ctx.Err() == nil
		}
	}
	pipes.drain()
	outcome.Elapsed = time.Since(started)
	return outcome, err
}

// startAll returns the stages that it started, also after an error.
func startAll(spec Spec, paths []string, pipes *plumbing) (trees []*tree, err error) {
	input, stdout, stderr := pipes.feeding(spec.Stdin), pipes.filling(spec.Stdout), pipes.filling(spec.Stderr)
	for i, stage := range spec.Stages {
		output, next := stdout, (*os.File)(nil)
		if i < len(spec.Stages)-1 {
			next, output = pipes.joining()
		}
		if pipes.err != nil {
			return trees, failure.New(failure.IO, "no pipe for %s: %w", stage.Program, pipes.err)
		}
		t, err := start(&exec.Cmd{
			Path: paths[i], Args: append([]string{paths[i]}, stage.Args...), Dir: spec.Dir,
			Env: spec.Env.With("PWD=" + spec.Dir), Stdin: input, Stdout: output, Stderr: stderr,
		})
		if known, ok := errors.AsType[*failure.Error](err); ok {
			return trees, known
		} else if err != nil {
			return trees, failure.New(failure.Unavailable, "%s cannot be started: %w", stage.Program, err)
		}
		trees, input = append(trees, t), next
	}
	return trees, nil
}

// supervise waits for a tree's first process, or for ctx, and then ends the tree.
func supervise(ctx context.Context, t *tree) (exit Exit, interrupted bool) {
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = t.cmd.Wait() // ProcessState says all
	}()
	select {
	case <-exited:
	case <-ctx.Done():
		interrupted = true
	}
	t.end()
	<-exited
	if t.cmd.ProcessState == nil {
		return Exit{Code: -1}, interrupted
	}
	return Exit{t.cmd.ProcessState.ExitCode(), signalOf(t.cmd.ProcessState)}, interrupted
}
