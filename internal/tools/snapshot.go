package tools

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"tenon/internal/config"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/languages"
	"tenon/internal/sandbox"
)

// patience is how long a server's call waits for indexing before it answers from
// what there is. Clients commonly give up after a minute.
const patience = 25 * time.Second

var sandboxService = service[*Host, *sandbox.Sandbox]{
	open: func(_ context.Context, h *Host) (*sandbox.Sandbox, error) {
		return sandbox.New(sandbox.Options{CacheDir: h.ModuleCache(), Added: languages.AddedModule}), nil
	},
}

// ModuleCache returns the folder for compiled grammars.
func (h *Host) ModuleCache() string {
	return cmp.Or(h.options.ModuleCache, filepath.Join(h.options.Dirs.Cache, "modules"))
}

var indexService = service[*Workspace, *index.Index]{
	open: func(ctx context.Context, w *Workspace) (*index.Index, error) {
		box, err := sandboxService.of(ctx, w.Host)
		if err != nil {
			return nil, err
		}
		if _, err := claimService.of(ctx, w); err != nil {
			return nil, err
		}
		return index.Open(w.Root, box, index.Options{Dirs: w.Host.options.Dirs, Once: w.Host.options.Once}), nil
	},
}

var journalService = service[*Workspace, *journal.Journal]{
	open: func(_ context.Context, w *Workspace) (*journal.Journal, error) {
		settings, _ := config.Load(w.Root.Path()) // usable anyway; the snapshot reports the problem
		return journal.Open(w.Root, w.Host.options.Dirs, settings.JournalExpiry), nil
	},
}

// StartIndexing begins to index the roots in the background.
func (h *Host) StartIndexing() {
	leave, err := h.enter()
	if err != nil {
		return
	}
	go func() {
		defer leave()
		for _, w := range h.roots.given {
			if x, err := indexService.of(context.Background(), w); err == nil { // else the first call says why
				go h.awaitIndexing(x)
			}
		}
	}()
}

// awaitIndexing makes the end of indexing count as that of a call, from which idle time runs.
// It does not enter before, since closing the host must not wait for it.
func (h *Host) awaitIndexing(x *index.Index) {
	_, _ = x.Snapshot(context.Background()) // the first call meets the same error
	if leave, err := h.enter(); err == nil {
		leave()
	}
}

// Snapshot returns the call's root as it is now, and binds cursors to that. If
// indexing takes long, some files are still pending and the reply says so.
func (c *Call) Snapshot(ctx context.Context) (*index.Snapshot, error) {
	if c.Host.options.Once {
		return c.CompleteSnapshot(ctx)
	}
	s, err := c.await(ctx, index.Wait{Patience: patience})
	if err != nil {
		return nil, err
	}
	if coverage := s.Coverage(); coverage.Pending > 0 {
		c.Limit("indexing is under way: this covers %d of %d files; ask again for the rest", coverage.Files-coverage.Pending, coverage.Files)
	}
	return c.rely(s), nil
}

// CompleteSnapshot is [Call.Snapshot] for an answer that must rest on every file.
func (c *Call) CompleteSnapshot(ctx context.Context) (*index.Snapshot, error) {
	s, err := c.await(ctx, index.Wait{})
	if err != nil {
		return nil, err
	}
	return c.rely(s), nil
}

// SnapshotFor returns a snapshot as soon as the given files are indexed. Others
// may be pending, and cursors are not bound to it.
func (c *Call) SnapshotFor(ctx context.Context, paths ...string) (*index.Snapshot, error) {
	return c.await(ctx, index.Wait{Patience: time.Nanosecond, Need: paths})
}

func (c *Call) rely(s *index.Snapshot) *index.Snapshot {
	c.basis = s.ID
	for _, problem := range s.Problems() {
		c.Limit("%s", problem)
	}
	return s
}

func (c *Call) await(ctx context.Context, wait index.Wait) (*index.Snapshot, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	x, err := indexService.of(ctx, w)
	if err != nil {
		return nil, err
	}
	wait.Progress = func(done, total int) { c.Progress(done, total, "indexing") }
	return x.Await(ctx, wait)
}

// settle finishes or takes back a change that a crash left half made, so that no
// call sees it.
func (c *Call) settle(ctx context.Context) error {
	if c.workspace == nil {
		return nil
	}
	changes, err := journalService.of(ctx, c.workspace)
	if err != nil {
		return err
	}
	warnings, err := changes.Settle(ctx)
	for _, warning := range warnings {
		c.Limit("%s", warning)
	}
	if err != nil && c.tool.Effect == Records && ctx.Err() == nil {
		c.Limit("%v", err) // such a tool is still of use, if only to find out what is wrong
		return nil
	}
	return err
}
