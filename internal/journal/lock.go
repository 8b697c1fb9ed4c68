package journal

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/workspace"
)

const lockTimeout = 60 * time.Second

// Writer is the sole right to change a root's files, among all of the user's
// Tenon processes. It is for one goroutine, and ends with [Writer.Unlock].
type Writer struct {
	*Journal
	files *os.Root
	// release holds the functions that give up each lock.
	release []func() error
}

// Lock waits for the right to write, then settles any abandoned change. The
// system drops the locks of a process that dies, so none goes stale.
func (j *Journal) Lock(ctx context.Context) (*Writer, error) {
	return j.lock(ctx, func() bool { return true })
}

// lock returns no writer and no error once the lock is no longer wanted.
func (j *Journal) lock(ctx context.Context, wanted func() bool) (*Writer, error) {
	if err := j.root.CheckWritable(); err != nil {
		return nil, err
	}
	if err := j.checkStorage(); err != nil {
		return nil, err
	}
	w := &Writer{Journal: j}
	deadline := time.Now().Add(lockTimeout)
	for _, try := range w.locks() {
		for pause := 200 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
			held, err := try(pause)
			if held {
				break
			}
			if err == nil {
				err = ctx.Err()
			}
			if err == nil && time.Now().After(deadline) {
				err = failure.New(failure.Busy, "another process has been changing %s for %v; try again", j.root.Path(), lockTimeout)
			}
			if err != nil || !wanted() {
				w.Unlock()
				if err != nil {
					return nil, failure.From(err)
				}
				return nil, nil
			}
		}
	}
	files, err := j.root.OpenForWriting()
	if err == nil {
		w.files = files
		w.release = append(w.release, files.Close)
		err = w.settle(context.WithoutCancel(ctx))
	}
	if err == nil {
		_, err = j.Expire(ctx)
	}
	if err != nil {
		w.Unlock()
		return nil, err
	}
	return w, nil
}

// checkStorage refuses a writer whose changes could not be recorded.
func (j *Journal) checkStorage() error {
	_, err := config.CheckWritable(j.dir)
	if err == nil {
		err = os.MkdirAll(j.lockDir, 0o700)
	}
	if err != nil {
		return failure.New(failure.Unavailable, "Tenon changes no file without a journal to undo it from, and %w; set TENON_STATE_DIR to a writable folder", err)
	}
	return nil
}

// attempt takes a lock, or gives up after about pause.
type attempt func(pause time.Duration) (held bool, err error)

// locks lists what a writer takes, in an order that cannot deadlock. The root's
// lock is exclusive and those of its ancestors shared, so that servers of nested
// roots exclude each other too.
func (w *Writer) locks() []attempt {
	var files []attempt
	for dir, previous := w.root.Path(), ""; dir != previous; dir, previous = filepath.Dir(dir), dir {
		lock := flock.New(filepath.Join(w.lockDir, config.RootKey(dir)))
		try := lock.TryRLock
		if previous == "" {
			try = lock.TryLock
		}
		files = append(files, w.polled(func() (bool, func() error, error) {
			held, err := try()
			return held, lock.Unlock, workspace.Failure(lock.Path(), err)
		}))
	}
	slices.Reverse(files)
	folder := w.polled(func() (bool, func() error, error) {
		held, release := tryLockFolder(w.root.Path())
		return held, release, nil
	})
	return slices.Concat([]attempt{w.takeTurn}, files, []attempt{folder})
}

func (w *Writer) takeTurn(pause time.Duration) (bool, error) {
	select {
	case w.turn <- struct{}{}:
		w.release = append(w.release, func() error { <-w.turn; return nil })
		return true, nil
	case <-time.After(pause):
		return false, nil
	}
}

func (w *Writer) polled(try func() (held bool, release func() error, err error)) attempt {
	return func(pause time.Duration) (bool, error) {
		held, release, err := try()
		if held {
			w.release = append(w.release, release)
		} else if err == nil {
			time.Sleep(pause)
		}
		return held, err
	}
}

// Unlock gives up the right to write. A second call does nothing.
func (w *Writer) Unlock() {
	for _, release := range slices.Backward(w.release) {
		_ = release() // Each closes a descriptor, which frees its lock whatever it reports.
	}
	w.release = nil
}
