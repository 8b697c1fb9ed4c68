package tools

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"tenon/internal/caches"
	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/index"
)

// claimService keeps cleanup, in any process, away from the root's cache.
var claimService = service[*Workspace, *caches.Claim]{
	open: func(ctx context.Context, w *Workspace) (*caches.Claim, error) {
		return caches.Hold(ctx, w.cacheDir(), index.CacheRoot(w.Root.Path())), nil
	},
}

func (w *Workspace) cacheDir() string { return index.CacheDir(w.Host.options.Dirs, w.Root.Path()) }

func cacheList(key string, list []caches.Cache) Section {
	return List(key, list, func(w *Writer, c caches.Cache) {
		notes := bracketed(map[bool]string{true: "in use"}[c.InUse], map[bool]string{true: "its folder is gone"}[c.Gone])
		w.Line("%s: %.1f MB, last used %s%s", cmp.Or(c.Root, c.Dir), float64(c.Bytes)/1e6, c.Used.Format(time.DateOnly), notes)
	})
}

func indexedProjects(dirs config.Dirs) ([]caches.Cache, error) {
	all, err := caches.List(dirs)
	all = slices.DeleteFunc(all, func(c caches.Cache) bool { return !c.Indexed })
	slices.SortFunc(all, func(a, b caches.Cache) int { return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Dir, b.Dir)) })
	return all, err
}

func adminProjects(c *Call) (*Reply, error) {
	projects, err := indexedProjects(c.Host.options.Dirs)
	return &Reply{Repeatable: true, Sections: []Section{cacheList("projects", projects).OrElse("no project has an index")}}, err
}

// cacheNamed returns the cache of a project as adminProjects lists it, or by default the call's.
func (c *Call) cacheNamed(project string) (caches.Cache, error) {
	dirs := c.Host.options.Dirs
	if project == "" {
		w, err := c.Workspace()
		if err != nil {
			return caches.Cache{}, err
		}
		project = w.Root.Path()
	}
	if !filepath.IsAbs(project) {
		return caches.Cache{}, invalid("path must be a project's absolute path, as projects lists it; leave it out for this root")
	}
	projects, err := indexedProjects(dirs)
	if err != nil {
		return caches.Cache{}, err
	}
	dir := index.CacheDir(dirs, realPath(project))
	for _, cache := range projects {
		if cache.Dir == dir || cache.Dir == project {
			return cache, nil
		}
	}
	return caches.Cache{}, failure.New(failure.NotFound, "%s has no index", project).Then("admin", map[string]any{"action": "projects"})
}

func adminForget(ctx context.Context, c *Call, project string) (*Reply, error) {
	cache, err := c.cacheNamed(project)
	if err != nil {
		return nil, err
	}
	if err = caches.Forget(cache.Dir); failure.Is(err, failure.Busy) {
		err = c.Host.dropOwnIndex(ctx, cache.Dir, err)
	}
	head := struct {
		Forgotten string `json:"forgotten"`
		Bytes     int64  `json:"bytes"`
	}{cmp.Or(cache.Root, cache.Dir), cache.Bytes}
	return &Reply{Data: head, Text: func(w *Writer) {
		w.Line("dropped the index of %s (%.1f MB); its memory, tasks, traces and history stay, and its next use indexes it again", head.Forgotten, float64(head.Bytes)/1e6)
	}}, err
}

// dropOwnIndex empties an index that is in use, if it is one of this host's. Otherwise it returns busy.
func (h *Host) dropOwnIndex(ctx context.Context, dir string, busy error) error {
	for _, w := range h.roots.all() {
		if w.cacheDir() != dir {
			continue
		}
		x, err := indexService.of(ctx, w)
		if err != nil {
			return err
		}
		return x.Rebuild(ctx)
	}
	return busy
}

type cleanupHead struct {
	Removed bool    `json:"removed"`
	Days    float64 `json:"days"`
	Bytes   int64   `json:"bytes"`
	// Artifacts counts the stored outputs of programs.
	Artifacts int `json:"artifacts"`
}

func adminCleanup(c *Call, args adminArgs) (*Reply, error) {
	days, err := config.CacheDays()
	switch {
	case args.Days != nil && *args.Days < 1:
		return nil, invalid("days must be 1 or more")
	case err != nil:
		return nil, err
	case days == 0:
		return nil, failure.New(failure.Unavailable, "cleanup is turned off: TENON_CACHE_DAYS or MALONG_WS_GC_DAYS is 0")
	case args.Days != nil:
		days = min(*args.Days, config.MostDays)
	}
	head := cleanupHead{Removed: args.DryRun != nil && !*args.DryRun, Days: days}
	since := time.Now().Add(-time.Duration(days * float64(24*time.Hour)))
	idle, err := c.Host.idleCaches(since, head.Removed)
	if err != nil {
		return nil, err
	}
	head.Artifacts, head.Bytes = c.Host.artifacts().Sweep(since, head.Removed)
	for _, cache := range idle {
		head.Bytes += cache.Bytes
	}
	reply := &Reply{Data: head, Repeatable: !head.Removed, Sections: []Section{cacheList("caches", idle)}, Text: func(w *Writer) {
		w.Line("%s %s and %s idle for %g days (%.1f MB)", map[bool]string{false: "would remove", true: "removed"}[head.Removed],
			Count(len(idle), "cache"), Count(head.Artifacts, "stored output"), days, float64(head.Bytes)/1e6)
	}}
	if !head.Removed && len(idle)+head.Artifacts > 0 {
		reply.Then("admin", map[string]any{"action": "cleanup", "days": days, "dry_run": false})
	}
	return reply, nil
}

// idleCaches returns the caches that nobody holds or has used since a time, and may remove them.
func (h *Host) idleCaches(since time.Time, remove bool) (idle []caches.Cache, err error) {
	all, err := caches.List(h.options.Dirs)
	for _, cache := range all {
		isIdle := !cache.InUse && cache.Used.Before(since)
		if isIdle && remove {
			if isIdle, err = caches.RemoveIdle(cache.Dir, since); err != nil {
				return nil, err
			}
		}
		if isIdle {
			idle = append(idle, cache)
		}
	}
	return idle, err
}
