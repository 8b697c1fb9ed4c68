package tools

import (
	"cmp"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"tenon/internal/config"
	"tenon/internal/failure"
)

const defaultIdleAfter = 5 * time.Minute

// Options configure a host.
type Options struct {
	// Workspaces are the roots that may be changed; the first is the default.
	Workspaces []string
	// ReadRoots are roots that may only be read.
	ReadRoots []string
	// WorkingDir gives the root when none is listed, and anchors relative ones.
	WorkingDir string
	// Profiles are names from ProfileNames. None means all.
	Profiles []string
	Dirs     config.Dirs
	// ModuleCache is the folder for compiled grammars, if not the one under Dirs.
	ModuleCache string
	NoMask      bool
	Memory      MemoryOptions
	// Once says that the process makes one call, for someone who can interrupt
	// it: the call has no timeout, and waits for the whole index.
	Once bool
	// IdleAfter is how long the host waits without a call before it gives its
	// memory back. Zero means five minutes.
	IdleAfter time.Duration
	// JobAfter is how long a call waits for a program before it leaves it to run
	// as a job. Zero means 45 seconds.
	JobAfter time.Duration
	// Log must never be given source or secrets. Nil discards.
	Log *slog.Logger
}

// Host owns the roots and their services, and runs calls. It is safe for
// concurrent use.
type Host struct {
	options  Options
	log      *slog.Logger
	profiles []Profile
	tools    []*Tool
	roots    *roots
	services serviceSet
	usage    usage
	jobs     jobs
	handles  handles
	started  time.Time

	mu      sync.Mutex // guards what follows, and is held while services are released
	quiet   sync.Cond  // signalled when running drops to zero
	running int
	idle    *time.Timer
	closed  bool
}

// NewHost checks the options. It opens no database and reads no source.
func NewHost(options Options) (*Host, error) {
	profiles, err := parseProfiles(options.Profiles)
	if err != nil {
		return nil, err
	}
	h := &Host{options: options, profiles: profiles, started: time.Now(), log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	h.quiet.L = &h.mu
	h.tools = slices.DeleteFunc(Catalogue(), func(t *Tool) bool { return !slices.Contains(profiles, t.Profile) })
	if h.roots, err = openRoots(h); err != nil {
		return nil, err
	}
	return h, nil
}

// Tools returns the tools that the profiles offer.
func (h *Host) Tools() []*Tool { return h.tools }

func (h *Host) tool(name string) *Tool {
	if i := slices.IndexFunc(h.tools, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return h.tools[i]
	}
	return nil
}

func (h *Host) serviceSet() *serviceSet { return &h.services }

// enter keeps services open until leave is called. Work that outlives its call
// and uses a service must enter too.
func (h *Host) enter() (leave func(), err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, failure.New(failure.Unavailable, "the server is shutting down")
	}
	h.running++
	return h.leave, nil
}

func (h *Host) leave() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.running--; h.running > 0 {
		return
	}
	h.quiet.Broadcast()
	if after := cmp.Or(h.options.IdleAfter, defaultIdleAfter); h.idle == nil {
		h.idle = time.AfterFunc(after, h.rest)
	} else {
		h.idle.Reset(after)
	}
}

// rest drops caches, watches and connections. The next call opens them again.
func (h *Host) rest() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.running > 0 || h.closed {
		return
	}
	for _, value := range h.openServices() {
		if value, ok := value.(releaser); ok {
			value.Release()
		}
	}
	debug.FreeOSMemory()
}

func (h *Host) openServices() []any {
	var values []any
	for _, w := range h.roots.all() {
		values = append(values, w.services.latestFirst()...)
	}
	return append(values, h.services.latestFirst()...)
}

// Close refuses new calls, ends the jobs, waits for the calls that are running, so
// that no write is cut, and closes every service.
func (h *Host) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil
	}
	h.closed = true
	h.jobs.stop()
	for h.running > 0 {
		h.quiet.Wait()
	}
	if h.idle != nil {
		h.idle.Stop()
	}
	var errs []error
	for _, value := range h.openServices() {
		switch value := value.(type) {
		case io.Closer:
			errs = append(errs, value.Close())
		case releaser:
			value.Release()
		}
	}
	return errors.Join(errs...)
}
