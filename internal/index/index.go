// Package index keeps the facts of a root's files current and hands out immutable snapshots of them.
//
// The file system is the only truth: every snapshot starts from a scan. The database just spares
// work, and the index goes on without it.
package index

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/git"
	"tenon/internal/index/scan"
	"tenon/internal/sandbox"
	"tenon/internal/workspace"
)

// Options configure an Index. Settings come from the environment and the root's own file.
type Options struct {
	Dirs config.Dirs
	// Once says that the process will ask about once and exit, so watching would not pay.
	Once bool
}

// Index is the index of one root. It is safe for concurrent use, and any number of processes may share its database.
type Index struct {
	root     *workspace.Root
	dirs     config.Dirs
	sandbox  *sandbox.Sandbox
	once     bool
	database *database
	recent   recent
	// declarations is the table that was built last; later snapshots note their differences from it.
	declarations atomic.Pointer[declarationTable]
	// distrusted is set when some File's flag of that name is.
	distrusted atomic.Bool
	parses     atomic.Int64

	// life ends with Close. Background work runs under it, not under the call that caused it.
	life    context.Context
	end     context.CancelFunc
	work    sync.WaitGroup
	parsing *semaphore.Weighted // bytes of source being parsed

	turn    chan struct{} // a lock that can be given up on; it guards what follows
	setup   *setup
	scanner *scan.Scanner
	epoch   uint64
	view    *view

	last atomic.Pointer[Snapshot]
}

// Open returns the index of a root. It reads next to nothing until the first snapshot.
func Open(root *workspace.Root, box *sandbox.Sandbox, options Options) *Index {
	x := &Index{
		root: root, sandbox: box, once: options.Once,
		dirs:     options.Dirs,
		database: newDatabase(CacheDir(options.Dirs, root.Path()), root.Path()),
		parsing:  semaphore.NewWeighted(maxParsingBytes),
		turn:     make(chan struct{}, 1),
	}
	thisProgram()
	x.life, x.end = context.WithCancel(context.Background())
	return x
}

// CacheDir returns the folder of a root's database, which the worktrees of a repository share.
func CacheDir(dirs config.Dirs, root string) string { return dirs.RootCache(CacheRoot(root)) }

// CacheRoot returns the root that a root's cache is named after: its repository's main worktree, or itself.
func CacheRoot(root string) string {
	if repo := git.At(root); repo != nil {
		return repo.Worktrees()[0]
	}
	return root
}

// Snapshot returns a complete snapshot that reflects every change made before the call.
// While nothing changes it returns the same one, but see [Scratch].
func (x *Index) Snapshot(ctx context.Context) (*Snapshot, error) { return x.Await(ctx, Wait{}) }

// Wait says how long a call waits for indexing.
type Wait struct {
	// Patience is the time after which the snapshot is given with files still Pending. Zero means never.
	Patience time.Duration
	// Need lists files that are indexed first, and waited for whatever the patience.
	Need []string
	// Progress, if set, is called on the caller's goroutine while it waits.
	Progress func(done, total int)
}

const progressInterval = 100 * time.Millisecond

// Await is [Index.Snapshot] for a call that cannot wait for ever, or shows progress.
func (x *Index) Await(ctx context.Context, wait Wait) (*Snapshot, error) {
	v, err := x.catchUp(ctx)
	if err != nil {
		return nil, err
	}
	if s := v.complete.Load(); s != nil {
		return x.lightened(v, s), nil
	}
	if err := x.hasten(ctx, v, wait.Need); err != nil {
		return nil, err
	}
	var impatient <-chan time.Time
	if wait.Patience != 0 {
		impatient = time.After(wait.Patience)
	}
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for jobs := v.jobs; len(jobs) > 0; {
		select {
		case <-jobs[0].done:
			jobs = jobs[1:]
		case <-impatient:
			jobs = nil
		case <-ticker.C:
			if wait.Progress != nil {
				wait.Progress(v.progress())
			}
		case <-ctx.Done():
			return nil, failure.From(ctx.Err())
		}
	}
	if x.life.Err() != nil {
		return nil, errClosed()
	}
	return x.snapshotOf(v), nil
}

func errClosed() error { return failure.New(failure.Unavailable, "the index is closed") }

func (x *Index) lock(ctx context.Context) error {
	select {
	case x.turn <- struct{}{}:
	case <-ctx.Done():
		return failure.From(ctx.Err())
	}
	if x.life.Err() != nil {
		x.unlock()
		return errClosed()
	}
	return nil
}

func (x *Index) unlock() { <-x.turn }

// Rebuild throws the database away, so that every file is parsed again.
func (x *Index) Rebuild(ctx context.Context) error {
	if err := x.lock(ctx); err != nil {
		return err
	}
	defer x.unlock()
	x.database.flush()
	x.forget()
	dropKept(filepath.Dir(x.database.path))
	db, err := x.database.open()
	if err != nil {
		return err
	}
	return db.Reset(ctx)
}

// Release gives up memory, watches and connections, unless files are being indexed. The next call restores them.
func (x *Index) Release() {
	if x.lock(x.life) != nil {
		return
	}
	defer x.unlock()
	if x.view != nil && len(x.view.running()) > 0 {
		return
	}
	x.database.flush()
	x.forget()
	if db := x.database.opened(); db != nil {
		db.Release()
	}
}

// forget drops all that is held in memory. The lock is held.
func (x *Index) forget() {
	if x.scanner != nil {
		x.scanner.Close()
	}
	x.setup, x.scanner, x.view = nil, nil, nil
	x.last.Store(nil)
	x.declarations.Store(nil)
	x.recent.clear()
}

// Close stops background work and saves what has been indexed.
func (x *Index) Close() error {
	x.end()
	x.turn <- struct{}{}
	defer x.unlock()
	x.work.Wait()
	x.database.close()
	x.forget()
	return nil
}

// Stats describes an index for people.
type Stats struct {
	Database string `json:"database"`
	Bytes    int64  `json:"bytes"`
	// Watching says that file-system events spare calls the sweep.
	Watching bool `json:"watching"`
	// Parses counts the files that this process has parsed.
	Parses int64 `json:"parses"`
	// Error says why the database is failing. Answers stay right, but cost more.
	Error string `json:"error,omitempty"`
}

// Stats saves what has been indexed and describes the index.
func (x *Index) Stats(ctx context.Context) (Stats, error) {
	x.database.flush()
	if err := x.lock(ctx); err != nil {
		return Stats{}, err
	}
	defer x.unlock()
	stats := Stats{Database: x.database.path, Watching: x.scanner != nil && x.scanner.Watching(), Parses: x.parses.Load()}
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(stats.Database + suffix); err == nil {
			stats.Bytes += info.Size()
		}
	}
	if err := x.database.lastError(); err != nil {
		stats.Error = err.Error()
	}
	return stats, nil
}

// Check runs SQLite's integrity check. A database that fails it is replaced.
func (x *Index) Check(ctx context.Context) error {
	db, err := x.database.open()
	if err != nil {
		return err
	}
	return db.Check(ctx)
}
