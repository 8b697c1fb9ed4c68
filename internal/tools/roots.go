package tools

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tenon/internal/failure"
	"tenon/internal/git"
	"tenon/internal/lazy"
	"tenon/internal/workspace"
)

// Workspace is one root and the services that are open on it.
type Workspace struct {
	Host     *Host
	Root     *workspace.Root
	services serviceSet
}

func (w *Workspace) serviceSet() *serviceSet { return &w.services }

// roots decides which folders calls may work in.
type roots struct {
	host *Host
	// given come from the options, the default first. With none, a call may name any project.
	given []*Workspace

	mu sync.Mutex
	// added are the worktrees and projects that calls have named.
	added []*Workspace
}

// placeholder matches a variable that a client should have expanded.
var placeholder = lazy.Regexp(`\$\{[^}]*\}`)

func unexpanded(dir string) bool {
	if !placeholder().MatchString(dir) {
		return false
	}
	_, err := os.Stat(dir)
	return err != nil
}

func openRoots(h *Host) (*roots, error) {
	r := &roots{host: h}
	dirs, writable := slices.Concat(h.options.Workspaces, h.options.ReadRoots), len(h.options.Workspaces)
	if len(dirs) == 0 {
		if dir := projectAround(h.options.WorkingDir); dir != "" {
			dirs, writable = []string{dir}, 1
		}
	}
	for i, dir := range dirs {
		if unexpanded(dir) {
			h.log.Warn("ignoring a root that holds an unexpanded variable", "root", dir)
			continue
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(h.options.WorkingDir, dir)
		}
		root, err := workspace.Open(dir, i < writable && !h.options.ReadOnly)
		if failure.Is(err, failure.NotFound) {
			return nil, failure.New(failure.NotFound, "the root %s does not exist", dir)
		} else if err != nil {
			return nil, err
		}
		for _, w := range r.given {
			if w.Root.Writable() && !root.Writable() && holds(w.Root.Path(), root.Path()) {
				return nil, invalid("%s cannot be read-only: it lies in the workspace %s", root.Path(), w.Root.Path())
			}
		}
		if withPath(r.given, root.Path()) == nil {
			r.given = append(r.given, &Workspace{Host: h, Root: root})
		}
	}
	return r, nil
}

// projectAround returns the repository that holds dir, else dir, or "" where
// that would take in a home folder or a drive.
func projectAround(dir string) string {
	if dir == "" {
		return ""
	}
	if repo := git.Find(dir); repo != nil && !tooWide(repo.Top) {
		return repo.Top
	}
	if tooWide(dir) {
		return ""
	}
	return dir
}

func tooWide(dir string) bool {
	dir = realPath(dir)
	home, err := os.UserHomeDir()
	return filepath.Dir(dir) == dir || err == nil && holds(dir, realPath(home))
}

func realPath(dir string) string {
	if root, err := workspace.Open(dir, false); err == nil {
		return root.Path()
	}
	return dir
}

// holds reports whether the real path inner is outer or lies in it.
func holds(outer, inner string) bool {
	rel, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(rel)
}

func withPath(workspaces []*Workspace, path string) *Workspace {
	if i := slices.IndexFunc(workspaces, func(w *Workspace) bool { return w.Root.Path() == path }); i >= 0 {
		return workspaces[i]
	}
	return nil
}

func (r *roots) all() []*Workspace {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(r.given, r.added)
}

// Roots returns the real paths of the roots that are open: those given, the
// default first, then those that calls have named.
func (h *Host) Roots() []string {
	paths := []string{}
	for _, w := range h.roots.all() {
		paths = append(paths, w.Root.Path())
	}
	return paths
}

// OpenRoots returns the roots whose paths [Host.Roots] does.
func (h *Host) OpenRoots() (open []*workspace.Root) {
	for _, w := range h.roots.all() {
		open = append(open, w.Root)
	}
	return open
}

// workspaceOf returns the one workspace of a root.
func (r *roots) workspaceOf(root *workspace.Root) *Workspace {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := withPath(slices.Concat(r.given, r.added), root.Path())
	if w == nil {
		w = &Workspace{Host: r.host, Root: root}
		r.added = append(r.added, w)
	}
	return w
}

// permitted returns the roots that calls may use now: those given and their
// counterparts in other git worktrees, which are as writable as they are.
func (r *roots) permitted() []*workspace.Root {
	bases := r.given
	if len(bases) == 0 {
		bases = r.all()
	}
	var permitted, worktrees []*workspace.Root
	for _, w := range bases {
		permitted = append(permitted, w.Root)
		repo := git.Find(w.Root.Path())
		if repo == nil {
			continue
		}
		within, err := filepath.Rel(repo.Top, w.Root.Path())
		if err != nil {
			continue
		}
		for _, top := range repo.Worktrees() {
			if top == repo.Top {
				continue
			}
			root, err := workspace.Open(filepath.Join(top, within), w.Root.Writable())
			// A link in another branch must not lead the root out of its worktree.
			if err == nil && holds(top, root.Path()) && !r.overlapsReadOnly(root) {
				worktrees = append(worktrees, root)
			}
		}
	}
	return append(permitted, worktrees...)
}

func (r *roots) overlapsReadOnly(root *workspace.Root) bool {
	return root.Writable() && slices.ContainsFunc(r.given, func(w *Workspace) bool {
		return !w.Root.Writable() && (holds(root.Path(), w.Root.Path()) || holds(w.Root.Path(), root.Path()))
	})
}

// named returns the workspace that a call's workspace argument names.
func (r *roots) named(name string) (*Workspace, error) {
	if w := withPath(r.given, name); w != nil {
		return w, nil
	}
	if len(r.given) == 0 {
		return r.adopt(name)
	}
	path := name
	if !isAbsolute(name) {
		path = filepath.Join(r.given[0].Root.Path(), name)
	}
	var paths []string
	var byName []*workspace.Root
	for _, root := range r.permitted() {
		if rel, err := root.Rel(path); err == nil && rel == "." {
			return r.workspaceOf(root), nil
		}
		if !slices.Contains(paths, root.Path()) && filepath.Base(root.Path()) == name {
			byName = append(byName, root)
		}
		paths = append(paths, root.Path())
	}
	if len(byName) == 1 {
		return r.workspaceOf(byName[0]), nil
	}
	return nil, failure.New(failure.OutsideRoot, "workspace must be one of this server's roots or their git worktrees, and %s is not", name).
		With("roots", paths)
}

// adopt opens a project for a server that was started without a root.
func (r *roots) adopt(dir string) (*Workspace, error) {
	if !filepath.IsAbs(dir) {
		return nil, invalid("workspace must be the absolute path of the project's folder, not %q", dir)
	}
	// Read roots alone mean read-only, also when none of them could be used.
	o := r.host.options
	root, err := workspace.Open(dir, !o.ReadOnly && (len(o.ReadRoots) == 0 || len(o.Workspaces) > 0))
	if err != nil {
		return nil, err
	}
	if tooWide(root.Path()) {
		return nil, failure.New(failure.OutsideRoot, "%s takes in a home folder or a drive; name a project's folder, or start Tenon with --workspace", dir)
	}
	if reason := workspace.Blocked(strings.TrimLeft(filepath.ToSlash(root.Path()), "/"), true); reason != "" {
		return nil, failure.New(failure.PathBlocked, "%s cannot be a root: %s", dir, reason)
	}
	return r.workspaceOf(root), nil
}

// holding returns the workspace that the absolute ones among paths lie in, or
// nil if they say nothing.
func (r *roots) holding(paths []string) (*Workspace, error) {
	if !slices.ContainsFunc(paths, isAbsolute) {
		return nil, nil
	}
	permitted := r.permitted()
	var chosen *workspace.Root
	for _, path := range paths {
		var innermost *workspace.Root
		if !isAbsolute(path) && len(r.given) > 0 {
			innermost = r.given[0].Root
		}
		for _, root := range permitted {
			if isAbsolute(path) && (innermost == nil || len(root.Path()) > len(innermost.Path())) && reaches(root, path) {
				innermost = root
			}
		}
		if innermost == nil {
			continue // the tool reports it
		}
		if chosen != nil && chosen.Path() != innermost.Path() {
			return nil, invalid("the paths lie in two roots, %s and %s; make one call for each, or pass workspace", chosen.Path(), innermost.Path())
		}
		chosen = innermost
	}
	if chosen == nil {
		return nil, nil
	}
	return r.workspaceOf(chosen), nil
}

func reaches(root *workspace.Root, path string) bool {
	_, err := root.Rel(path)
	return err == nil
}

func isAbsolute(path string) bool { return filepath.IsAbs(path) || strings.HasPrefix(path, "file://") }

// chooseWorkspace picks the call's root: the one named, else the one that holds
// its absolute paths, else the default.
func (c *Call) chooseWorkspace(named string, paths []string) (err error) {
	r := c.Host.roots
	if named != "" && !unexpanded(named) {
		c.workspace, err = r.named(named)
		return err
	}
	if c.workspace, err = r.holding(paths); err != nil {
		return err
	}
	switch {
	case c.awayFromDefault():
		c.Limit("paths here are relative to %s; pass that as workspace to use them", c.workspace.Root.Path())
	case len(r.given) > 0:
		c.workspace = r.given[0]
	default:
		c.noWorkspace = failure.New(failure.NoWorkspace, "Tenon was started outside a project; pass workspace, the absolute path of the project's folder, with each call")
	}
	return nil
}

func (c *Call) awayFromDefault() bool {
	given := c.Host.roots.given
	return c.workspace != nil && (len(given) == 0 || c.workspace != given[0])
}
