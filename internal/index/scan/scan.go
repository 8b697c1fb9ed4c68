// Package scan lists the files under a root that git would see, and keeps the list current.
package scan

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"tenon/internal/workspace"
)

// Entry is one state of a regular file. It is immutable: a file that may have changed gets a new Entry.
type Entry struct {
	Path  string
	Stamp Stamp
	// Racy says that the stamp was too recent to vouch for the content.
	Racy   bool
	shared bool
}

// Reason says why a path is not indexed.
type Reason string

// The reasons.
const (
	Ignored    Reason = "ignored"
	Sensitive  Reason = "sensitive"
	Link       Reason = "link"
	Special    Reason = "special"
	Unreadable Reason = "unreadable"
	Binary     Reason = "binary"
	TooLarge   Reason = "too_large"
)

// Skip is a file, or a whole folder, that is not indexed.
type Skip struct {
	Path   string
	IsDir  bool
	Reason Reason
	// Detail is a clause for people, such as "ignored by .gitignore:3".
	Detail string
}

// Listing is the immutable result of a scan. Its lists are sorted by path.
type Listing struct {
	Entries []*Entry
	Skipped []Skip
	// Problems are sentences on what kept the rules from being applied in full.
	Problems []string
}

// Scanner lists one root. It is not safe for concurrent use.
type Scanner struct {
	root, prefix string
	includes     []string
	state        []string
	watcher      *watcher

	top          *folder
	topInode     uint64
	listing      *Listing
	repositories []*repository
	// unwatched are the paths that can change without an event.
	unwatched []string
	nextSweep time.Time
}

// New returns a scanner. Includes are paths to list although git ignores them; watch allows
// the use of file-system events. State are Tenon's own folders, ignored if they lie in the root.
func New(root *workspace.Root, includes []string, watch bool, state ...string) *Scanner {
	separator := string(filepath.Separator)
	s := &Scanner{root: root.Path(), prefix: strings.TrimSuffix(root.Path(), separator) + separator, includes: slices.Sorted(slices.Values(includes))}
	for _, dir := range state {
		if path, err := root.Rel(dir); err == nil {
			s.state = append(s.state, path)
		}
	}
	if watch {
		s.watcher = newWatcher()
	}
	return s
}

// Watching reports whether events spare scans the sweep.
func (s *Scanner) Watching() bool { return s.watcher != nil }

// Close gives up the watches. Later scans sweep.
func (s *Scanner) Close() {
	if s.watcher != nil {
		s.watcher.close()
		s.watcher = nil
	}
}

// Scan returns a listing that reflects every change made before the call: the last one again
// if there was none. After an error, the next scan starts from nothing.
func (s *Scanner) Scan(ctx context.Context) (*Listing, error) {
	start := time.Now()
	top, err := lstat(s.root)
	if err != nil {
		s.nextSweep = start
		return nil, workspace.Failure(s.root, err)
	}
	touched := s.touched(start, top.Inode)
	if touched != nil && touched.below == nil {
		return s.listing, nil
	}
	first := s.top == nil
	if first {
		s.top = &folder{}
	}
	w := &walk{Scanner: s, ctx: ctx, start: start, helpers: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8)-1)}
	if err := cmp.Or(w.visit(s.top, top.Stamp, func() rules { return rules{} }, first, touched), ctx.Err()); err != nil {
		s.top, s.nextSweep = nil, start
		return nil, workspace.Failure(s.root, err)
	}
	if touched == nil {
		// Events miss a few things, such as a write through a hard link made since. Sweeps
		// bound how long, at a small share of the time.
		s.topInode, s.nextSweep = top.Inode, start.Add(max(10*time.Second, 200*time.Since(start)))
	}
	if w.failed.Load() {
		s.nextSweep = start
	}
	if first || w.changed.Load() {
		s.list()
	}
	if s.watcher != nil && (first || w.rewatched.Load()) {
		watches := map[int32][]string{}
		s.top.collectWatches(watches)
		if !s.watcher.keep(watches) {
			s.Close()
		}
	}
	return s.listing, nil
}

// touched returns the paths that may have changed, or nil if any may.
func (s *Scanner) touched(now time.Time, topInode uint64) *marks {
	if s.watcher == nil {
		return nil
	}
	touched := &marks{}
	complete := s.watcher.drain(func(dir, name string) { touched.add(dir + "/" + name) })
	if !complete || touched.self || topInode != s.topInode || !now.Before(s.nextSweep) {
		return nil
	}
	for _, r := range s.repositories {
		if r.witness.Changed() {
			touched.add(r.dir + "/.git")
		}
	}
	for _, path := range s.unwatched {
		touched.add(path)
	}
	return touched
}

func (s *Scanner) list() {
	listing := &Listing{}
	if s.listing != nil {
		listing.Entries = make([]*Entry, 0, len(s.listing.Entries)+8)
	}
	s.listing, s.repositories, s.unwatched = listing, nil, nil
	s.collect(s.top)
	slices.SortFunc(listing.Skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
}

func (s *Scanner) collect(f *folder) {
	if r := f.own.repository; r != nil {
		s.repositories = append(s.repositories, r)
		if r.problem != "" {
			s.listing.Problems = append(s.listing.Problems, r.problem)
		}
	}
	for _, c := range f.children {
		switch {
		case c.entry != nil:
			s.listing.Entries = append(s.listing.Entries, c.entry)
			if c.entry.shared {
				s.unwatched = append(s.unwatched, c.entry.Path)
			}
		case c.folder != nil:
			s.collect(c.folder)
		case c.skip != nil:
			s.listing.Skipped = append(s.listing.Skipped, *c.skip)
		case c.name == ".git" && f.own.repository == nil:
			// A clone under way: the folder becomes a repository without a further event.
			s.unwatched = append(s.unwatched, inside(f.path)+c.name)
		}
	}
}

func (f *folder) collectWatches(watches map[int32][]string) {
	if f.watch != 0 {
		watches[f.watch] = append(watches[f.watch], f.path)
	}
	for _, c := range f.children {
		if c.folder != nil {
			c.folder.collectWatches(watches)
		}
	}
}

func (s *Scanner) abs(path string) string {
	if path == "" {
		return s.root
	}
	return s.prefix + filepath.FromSlash(path)
}

// ReadInto fills buffer, which is at most Stamp.Size long, from the start of the file. It reports
// false unless the file is still the one that was scanned, with the same stamp.
func (e *Entry) ReadInto(root *workspace.Root, buffer []byte) bool {
	return readStamped(root.Abs(e.Path), e.Stamp, buffer)
}
