package scan

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tenon/internal/git"
	"tenon/internal/workspace"
)

// folder is one scanned folder.
type folder struct {
	path string // "" for the root
	// stamp is the folder's when it was last listed, or zero if that cannot be relied on.
	stamp Stamp
	watch int32
	own   ownRules
	rules rules
	// children are in the order of their paths, a folder counting with its slash.
	children []child
}

// ownRules is what a folder adds to the rules that it inherits.
type ownRules struct {
	gitIgnore   string
	tenonIgnore [len(ownIgnoreFiles)]string
	repository  *repository
}

// child is an entry of a folder: one of its pointers is set.
type child struct {
	name   string
	kind   kind
	entry  *Entry
	folder *folder
	skip   *Skip
}

func (c child) sortKey() string {
	if c.kind == directory {
		return c.name + "/"
	}
	return c.name
}

// marks is a tree of the names that events have touched.
type marks struct {
	// self is set if the entry itself was touched, and not only something inside it.
	self  bool
	below map[string]*marks
}

func (m *marks) add(path string) {
	for name := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '/' }) {
		if m.below[name] == nil {
			if m.below == nil {
				m.below = map[string]*marks{}
			}
			m.below[name] = &marks{}
		}
		m = m.below[name]
	}
	m.self = true
}

// walk is one pass over the tree. It updates folders in place, each from one goroutine.
type walk struct {
	*Scanner
	ctx     context.Context
	start   time.Time
	helpers chan struct{}
	// changed says that the listing differs; rewatched, that the set of watches does.
	changed, rewatched atomic.Bool
	// failed says that something could not be read for a reason that may pass without an event.
	failed atomic.Bool
}

// visit brings a folder up to date. With touched nil it looks at everything; rejudge says that inherited has changed.
func (w *walk) visit(f *folder, stamp Stamp, inherited func() rules, rejudge bool, touched *marks) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if touched == nil && w.watcher != nil {
		// The watch comes first, so that what the listing misses is an event.
		if watch := w.watcher.add(w.abs(f.path)); watch != f.watch {
			f.watch = watch
			w.rewatched.Store(true)
		}
	}
	names, err := w.names(f, stamp, touched)
	if err != nil {
		return err
	}
	if touched == nil || touched.below[".git"] != nil || touched.below[gitIgnoreFile] != nil ||
		slices.ContainsFunc(ownIgnoreFiles[:], func(name string) bool { return touched.below[name] != nil }) {
		if w.isOtherWorktree(f, names, inherited) {
			return errOtherWorktree
		}
		if own := w.readOwnRules(f, names); own != f.own {
			f.own, rejudge = own, true
			w.changed.Store(true)
		}
	}
	if rejudge {
		f.rules, touched = f.own.over(inherited(), f.path), nil
	}
	w.visitChildren(f, names, rejudge, touched)
	return nil
}

// names returns the folder's entries: first those known, in their order, then new ones. Some may be gone.
func (w *walk) names(f *folder, stamp Stamp, touched *marks) ([]string, error) {
	names := make([]string, len(f.children))
	for i, c := range f.children {
		names[i] = c.name
	}
	var added []string
	switch {
	case touched != nil:
		added = slices.Collect(maps.Keys(touched.below))
	case foldersHaveStamps && stamp == f.stamp && stamp != (Stamp{}):
		return names, nil
	default:
		var err error
		if added, err = readNames(w.abs(f.path)); err != nil {
			return nil, err
		}
		if f.stamp = stamp; stamp.racy(w.start) {
			f.stamp = Stamp{}
		}
	}
	fresh := make(map[string]bool, len(added))
	for _, name := range added {
		fresh[name] = true
	}
	for i, name := range names {
		// Where case is ignored, a file renamed only in case still answers to its old name.
		if touched == nil && !fresh[name] {
			names[i] = ""
		}
		delete(fresh, name)
	}
	return slices.AppendSeq(names, maps.Keys(fresh)), nil
}

var errOtherWorktree = errors.New("it is another worktree of this repository")

// isOtherWorktree reports whether a folder holds a second checkout of the repository around it,
// which would double every symbol.
func (w *walk) isOtherWorktree(f *folder, names []string, inherited func() rules) bool {
	if f.path == "" || !slices.Contains(names, ".git") || holds(w.includes, f.path) {
		return false
	}
	outer, inner := inherited().repository, git.At(w.abs(f.path))
	return outer != nil && inner != nil && outer.repo.CommonDir == inner.CommonDir
}

func (w *walk) readOwnRules(f *folder, names []string) (own ownRules) {
	if slices.Contains(names, gitIgnoreFile) {
		own.gitIgnore = readIgnoreFile(w.abs(inside(f.path) + gitIgnoreFile))
	}
	for i, name := range ownIgnoreFiles {
		if slices.Contains(names, name) {
			own.tenonIgnore[i] = readIgnoreFile(w.abs(inside(f.path) + name))
		}
	}
	var repo *git.Repo
	if f.path == "" {
		repo = git.Find(w.root)
	} else if slices.Contains(names, ".git") {
		repo = git.At(w.abs(f.path))
	}
	switch known := f.own.repository; {
	case repo == nil:
	case known != nil && *known.repo == *repo:
		own.repository = known.current(w.ctx, w.root)
	default:
		own.repository = loadRepository(w.ctx, repo, w.root, f.path)
	}
	return own
}

func (own ownRules) over(r rules, dir string) rules {
	if own.repository != nil && r.ignoredBy == "" {
		r.repository, r.git = own.repository, own.repository.layers()
	}
	prefix := inside(dir)
	foldCase := r.repository != nil && r.repository.foldCase
	r.git = r.git.with(layer{source: prefix + gitIgnoreFile, text: own.gitIgnore, strip: len(prefix), foldCase: foldCase})
	for i, name := range ownIgnoreFiles {
		r.tenon = r.tenon.with(layer{source: prefix + name, text: own.tenonIgnore[i], strip: len(prefix), foldCase: foldCase})
	}
	return r
}

func (w *walk) visitChildren(f *folder, names []string, rejudge bool, touched *marks) {
	known := len(f.children)
	for _, name := range names[known:] {
		f.children = append(f.children, child{name: name})
	}
	var group sync.WaitGroup
	var reordered atomic.Bool
	for i, name := range names {
		c := &f.children[i]
		var below *marks
		if touched != nil {
			mark := touched.below[name]
			if mark == nil {
				continue
			}
			if !mark.self {
				below = mark
			}
		}
		update := func(found status, err error) {
			before := *c
			if *c = w.visitChild(f, before, found, err, rejudge, below); *c != before {
				w.changed.Store(true)
				if c.name == "" || c.kind != before.kind || i >= known {
					reordered.Store(true)
				}
			}
		}
		found, err := status{}, fs.ErrNotExist
		if name != "" {
			found, err = lstat(w.abs(c.pathIn(f)))
		}
		if found.kind == directory && below == nil && w.borrowHelper() {
			group.Go(func() {
				defer func() { <-w.helpers }()
				update(found, err)
			})
		} else {
			update(found, err)
		}
	}
	group.Wait()
	if reordered.Load() {
		f.children = slices.DeleteFunc(f.children, func(c child) bool { return c.name == "" })
		slices.SortFunc(f.children, func(a, b child) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	}
}

func (w *walk) borrowHelper() bool {
	select {
	case w.helpers <- struct{}{}:
		return true
	default:
		return false
	}
}

func (c child) pathIn(parent *folder) string {
	switch {
	case c.entry != nil:
		return c.entry.Path
	case c.folder != nil:
		return c.folder.path
	}
	return inside(parent.path) + c.name
}

// visitChild returns what an entry is now: old itself if nothing changed, and no name if it is gone.
func (w *walk) visitChild(parent *folder, old child, found status, err error, rejudge bool, touched *marks) child {
	if old.folder != nil && (found.kind != directory || rejudge) {
		w.rewatched.Store(true)
	}
	path := old.pathIn(parent)
	next := child{name: old.name, kind: found.kind}
	switch {
	case err != nil && workspace.IsMissing(err):
		return child{}
	case err != nil:
		return w.unreadable(next, old, path, err)
	case old.name == ".git", strings.HasPrefix(old.name, ".tenon-") && strings.HasSuffix(old.name, ".tmp"):
		return next // neither git's own folder nor an edit's staged file is worth a mention
	}
	judge := func() verdict { return parent.rules.judge(path, old.name, found.kind, w.includes, w.state) }
	if rejudge || old.kind != found.kind || old.entry == nil && old.folder == nil {
		if v := judge(); v.reason != "" {
			return next.skipped(old, path, v.reason, v.detail)
		}
	}
	if found.kind == regular {
		if next.entry = old.entry; old.entry == nil || old.entry.Racy || old.entry.Stamp != found.Stamp {
			next.entry = &Entry{Path: path, Stamp: found.Stamp, Racy: found.racy(w.start), shared: found.shared}
		}
		return next
	}
	if next.folder = old.folder; old.folder == nil {
		next.folder, rejudge, touched = &folder{path: path}, true, nil
	}
	if err := w.visit(next.folder, found.Stamp, func() rules { return judge().inner }, rejudge, touched); err != nil {
		next.folder = nil
		return w.unreadable(next, old, path, err)
	}
	return next
}

// skipped returns c as left out. It shares old's record if that says the same, so that the two compare equal.
func (c child) skipped(old child, path string, reason Reason, detail string) child {
	now := Skip{Path: path, IsDir: c.kind == directory, Reason: reason, Detail: detail}
	if c.skip = old.skip; old.skip == nil || *old.skip != now {
		c.skip = &now
	}
	return c
}

// unreadable returns what stands for an entry that could not be looked at.
func (w *walk) unreadable(next, old child, path string, err error) child {
	w.rewatched.Store(true)
	if workspace.IsMissing(err) {
		return child{}
	}
	if errors.Is(err, errOtherWorktree) {
		return next.skipped(old, path, Ignored, err.Error())
	}
	if !errors.Is(err, fs.ErrPermission) {
		w.failed.Store(true)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return next.skipped(old, path, Unreadable, err.Error())
}
