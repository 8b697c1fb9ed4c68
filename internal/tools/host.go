package tools

import (
	"cmp"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"

	"tenon/internal/config"
	"tenon/internal/failure"
)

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
	// ToolProfiles are names from ToolProfileNames, in place of Profiles.
	ToolProfiles []string
	// ReadOnly makes every root one that may only be read.
	ReadOnly bool
	// Facade, if set, is offered in place of Tenon's own catalogue.
	Facade  *Facade
	Serving Serving
	Dirs    config.Dirs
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

// Serving holds the options that only a server heeds.
type Serving struct {
	// PageSize is how many tools one page of the catalogue lists. Zero means all.
	PageSize int
	// Grace is how long calls may go on after the order to stop. Zero means two seconds.
	Grace time.Duration
}

// Host owns the roots and their services, and runs calls. It is safe for
// concurrent use.
type Host struct {
	options  Options
	log      *slog.Logger
	profiles []Profile
	// tools are Tenon's own, and offered those that clients see.
	tools, offered []*Tool
	roots          *roots
	services       serviceSet
	usage          usage
	jobs           jobs
	handles        handles
	started        time.Time

	mu      sync.Mutex // guards what follows, and is held while services are released
	quiet   sync.Cond  // signalled when running drops to zero
	running int
	idle    *time.Timer
	paused  *time.Timer
	// tidied is how many bytes the process had allocated when it last gave garbage back.
	tidied uint64
	closed bool
}

// NewHost checks the options. It opens no database and reads no source.
func NewHost(options Options) (*Host, error) {
	h := &Host{options: options, started: time.Now(), log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	h.quiet.L = &h.mu
	err := h.chooseTools()
	if err != nil {
		return nil, err
	}
	if h.roots, err = openRoots(h); err != nil {
		return nil, err
	}
	return h, nil
}

func (h *Host) chooseTools() (err error) {
	inProfiles := func(all []*Tool) []*Tool {
		return slices.DeleteFunc(slices.Clone(all), func(t *Tool) bool { return !slices.Contains(h.profiles, t.Profile) })
	}
	switch o := h.options; {
	case len(o.ToolProfiles) == 0:
		h.profiles, err = parseProfiles(o.Profiles)
		h.tools = inProfiles(Catalogue())
	case len(o.Profiles) == 0:
		h.profiles, h.tools, err = grantGroups(o.ToolProfiles)
	default:
		err = invalid("give either --profile or --tool-profile, not both")
	}
	if h.offered = h.tools; h.options.Facade != nil {
		h.offered = inProfiles(h.options.Facade.Tools)
	}
	return err
}

// Tools returns the tools that the profiles offer.
func (h *Host) Tools() []*Tool { return h.offered }

// Serving returns the options for a server of this host.
func (h *Host) Serving() Serving {
	return Serving{h.options.Serving.PageSize, cmp.Or(h.options.Serving.Grace, 2*time.Second)}
}

// tool returns a tool that may be called. Behind a facade, Tenon's own still serve the other front ends.
func (h *Host) tool(name string) *Tool { return cmp.Or(named(h.offered, name), named(h.tools, name)) }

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
		h.idle, h.paused = time.AfterFunc(after, h.rest), time.AfterFunc(pauseAfter, h.pause)
	} else {
		h.idle.Reset(after)
		h.paused.Reset(pauseAfter)
	}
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
		h.paused.Stop()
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
