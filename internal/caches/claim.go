package caches

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tenon/internal/failure"
)

// rootFile holds the path of a cache's project. Its time is that of the last use.
const rootFile = "root"

// Claim marks a project's cache as in use, for as long as it is open and its process lives.
type Claim struct {
	dir, root string
	lock      *flock.Flock
}

// lockOf returns the lock of a cache folder. It lies outside the folder and is never removed,
// since a lock on a removed file would exclude nobody.
func lockOf(dir string) (*flock.Flock, error) {
	locks := filepath.Join(filepath.Dir(filepath.Dir(dir)), "claims")
	return flock.New(filepath.Join(locks, filepath.Base(dir))), os.MkdirAll(locks, 0o700)
}

// Hold claims the cache folder of a root. A cache that cannot be written needs no claim, so
// that is no error.
func Hold(ctx context.Context, dir, root string) *Claim {
	claim := &Claim{dir: dir, root: root}
	lock, err := lockOf(dir)
	if err != nil {
		return claim
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	if held, _ := lock.TryRLockContext(ctx, 5*time.Millisecond); held {
		claim.lock = lock
		claim.noteUse()
	}
	return claim
}

func (c *Claim) noteUse() {
	name, now := filepath.Join(c.dir, rootFile), time.Now()
	if c.lock == nil || os.Chtimes(name, now, now) == nil {
		return
	}
	// Without the file a cache is listed by its folder, and dated by its database.
	_ = errors.Join(os.MkdirAll(c.dir, 0o700), os.WriteFile(name, []byte(c.root), 0o600))
}

// Release notes a use, in case the process is later killed. The claim stays.
func (c *Claim) Release() { c.noteUse() }

// Close gives the claim up.
func (c *Claim) Close() error {
	if c.lock == nil {
		return nil
	}
	c.noteUse()
	return c.lock.Unlock()
}

// unclaimed runs fn while no process holds a cache, or fails as busy.
func unclaimed(dir string, fn func() error) error {
	lock, err := lockOf(dir)
	free := false
	if err == nil {
		free, err = lock.TryLock()
	}
	switch {
	case err != nil:
		return failure.New(failure.IO, "%w", err)
	case !free:
		return failure.New(failure.Busy, "a running Tenon is using %s", dir)
	}
	return errors.Join(fn(), lock.Unlock())
}
