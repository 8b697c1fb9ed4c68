package tools

import (
	"cmp"
	"context"
	"crypto/rand"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tenon/internal/failure"
	"tenon/internal/process"
)

const (
	// defaultJobAfter leaves room below the minute after which clients commonly give up.
	defaultJobAfter = 45 * time.Second
	maxRunningJobs  = 16
	maxFinishedJobs = 16
)

// work is what a job does. It returns how to word its result, since the call that
// gets the result may be another than the one that started it.
type work func(ctx context.Context, j *job) (wording, error)

type wording func(*Call) *Reply

// job is work that may outlive its call.
type job struct {
	id      string
	started time.Time
	// workspace is the root that the paths of its result belong to.
	workspace *Workspace
	// handle, if set, ends the job when it is closed.
	handle string
	// pending, if set, words the reply while the job runs, given the usual one.
	pending func(c *Call, usual *Reply) *Reply

	activity atomic.Pointer[activity]
	cancel   context.CancelFunc
	// done is closed once result or err is set.
	done   chan struct{}
	result wording
	err    error
}

// activity is the command that a job is running.
type activity struct {
	command string
	output  *process.Capture
}

func (j *job) watch(command string, output *process.Capture) {
	j.activity.Store(&activity{command, output})
}

func (j *job) finished() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// jobs are a host's jobs, the oldest first. The zero value is ready.
type jobs struct {
	mu      sync.Mutex
	all     []*job
	stopped bool
}

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:10]) }

func (s *jobs) add(j *job) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	running := slices.DeleteFunc(slices.Clone(s.all), (*job).finished)
	if s.stopped {
		return failure.New(failure.Unavailable, "the server is shutting down")
	} else if len(running) >= maxRunningJobs {
		return failure.New(failure.Busy, "%d jobs are running; wait for one or cancel it", len(running)).With("jobs", idsOf(running))
	}
	surplus := len(s.all) - len(running) - maxFinishedJobs
	s.all = append(slices.DeleteFunc(s.all, func(old *job) bool {
		if surplus <= 0 || !old.finished() {
			return false
		}
		surplus--
		return true
	}), j)
	return nil
}

func (s *jobs) forget(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = slices.DeleteFunc(s.all, func(other *job) bool { return other == j })
}

func (s *jobs) where(wanted func(*job) bool) []*job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.all), func(j *job) bool { return !wanted(j) })
}

func (s *jobs) named(id string) (*job, error) {
	if found := s.where(func(j *job) bool { return j.id == id }); len(found) > 0 {
		return found[0], nil
	}
	return nil, failure.New(failure.NotFound, "there is no job %q; jobs do not outlive the server", id).
		With("jobs", idsOf(s.where(func(*job) bool { return true })))
}

func idsOf(jobs []*job) (ids []string) {
	for _, j := range jobs {
		ids = append(ids, j.id)
	}
	return ids
}

// stop cancels every job and refuses new ones.
func (s *jobs) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	for _, j := range s.all {
		j.cancel()
	}
}

// asJob does work and words its result or, if it takes long, says how to wait for
// it. Until then, cancelling the call cancels the work.
func (c *Call) asJob(ctx context.Context, j *job, do work) (*Reply, error) {
	leave, err := c.Host.enter()
	if err != nil {
		return nil, err
	}
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j.id, j.started, j.workspace, j.cancel, j.done = newID("j"), time.Now(), c.workspace, cancel, make(chan struct{})
	if err := c.Host.jobs.add(j); err != nil {
		cancel()
		leave()
		return nil, err
	}
	go func() {
		defer leave()
		defer close(j.done)
		defer cancel()
		defer j.activity.Store(nil)
		defer func() {
			if cause := recover(); cause != nil {
				c.Host.log.Error("a job panicked", "stack", string(debug.Stack()))
				j.err = failure.New(failure.Internal, "the job failed because of a bug in Tenon: %v", cause)
			}
		}()
		j.result, j.err = do(detached, j)
	}()
	if c.follow(ctx, j, c.Host.jobAfter()-time.Since(c.started)); ctx.Err() != nil {
		cancel()
		<-j.done
	}
	if j.finished() {
		c.Host.jobs.forget(j)
	}
	return c.jobReply(j)
}

func (h *Host) jobAfter() time.Duration { return cmp.Or(h.options.JobAfter, defaultJobAfter) }

// follow reports a job's progress until it ends, ctx ends or patience runs out. A
// process that makes one call has no later one to wait in, so it waits now; so does a facade,
// which has no tool to wait with.
func (c *Call) follow(ctx context.Context, j *job, patience time.Duration) {
	impatient := time.After(patience)
	if c.Host.options.Once || c.tool.composed {
		impatient = nil
	}
	ticks := time.NewTicker(time.Second)
	defer ticks.Stop()
	for {
		select {
		case <-ticks.C:
			if now := j.activity.Load(); now != nil {
				c.Progress(int(time.Since(j.started).Seconds()), 0, Clip(c.Mask(now.command), 100))
			}
			continue
		case <-j.done:
		case <-ctx.Done():
		case <-impatient:
		}
		return
	}
}

type runningHead struct {
	Status   string     `json:"status"`
	Job      string     `json:"job"`
	Seconds  int        `json:"seconds"`
	Command  string     `json:"command,omitempty"`
	Output   string     `json:"output,omitempty"`
	Failures []struct{} `json:"failures"`
}

func (c *Call) jobReply(j *job) (*Reply, error) {
	c.workspace = j.workspace
	if j.finished() {
		if j.err != nil {
			return nil, j.err
		}
		return j.result(c), nil
	}
	head := runningHead{Status: "running", Job: j.id, Seconds: int(time.Since(j.started).Seconds())}
	if now := j.activity.Load(); now != nil {
		head.Command, head.Output = Clip(c.Mask(now.command), 200), process.Excerpt(c.Mask(now.output.Text()), c.budget/4)
	}
	reply := &Reply{Data: head, Text: func(w *Writer) {
		w.Line("running for %d s as job %s: %s", head.Seconds, head.Job, head.Command)
		w.Verbatim(head.Output)
	}}
	if reply.Then("run", map[string]any{"action": "wait", "job": j.id}); j.pending != nil {
		return j.pending(c, reply), nil
	}
	return reply, nil
}
