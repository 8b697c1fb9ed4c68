// Package caches lists and removes what the cache folder holds for each project.
//
// Only files with the names that Tenon gives its caches are ever removed: the cache and the
// user's data may have been set to the same folder.
package caches

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/workspace"
)

// Cache is what is cached for one project.
type Cache struct {
	// Root is the project's folder, or "" if that was not recorded.
	Root string `json:"root,omitempty"`
	Dir  string `json:"cache"`
	// Indexed says that there is an index, and not just the plans of dry runs.
	Indexed bool      `json:"-"`
	Bytes   int64     `json:"bytes"`
	Used    time.Time `json:"last_used"`
	InUse   bool      `json:"in_use"`
	// Gone says that Root no longer exists.
	Gone bool `json:"gone,omitempty"`
}

func isIndex(name string) bool {
	matched, _ := filepath.Match("index-*.db*", name) // the pattern is sound
	return matched
}

func isCached(name string) bool { return isIndex(name) || name == rootFile || name == "plans" }

// List returns the caches, the last used first.
func List(dirs config.Dirs) ([]Cache, error) {
	parent := filepath.Join(dirs.Cache, "roots")
	entries, err := os.ReadDir(parent)
	if err != nil && !workspace.IsMissing(err) {
		return nil, failure.New(failure.IO, "%w", err)
	}
	var found []Cache
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if cache := At(filepath.Join(parent, entry.Name())); !cache.Used.IsZero() {
			cache.InUse = failure.Is(unclaimed(cache.Dir, func() error { return nil }), failure.Busy)
			found = append(found, cache)
		}
	}
	slices.SortStableFunc(found, func(a, b Cache) int { return b.Used.Compare(a.Used) })
	return found, nil
}

// At describes one cache folder, all but InUse. Used is zero if it holds nothing.
func At(dir string) Cache {
	cache := Cache{Dir: dir}
	for _, path := range named(dir, isCached) {
		cache.Indexed = cache.Indexed || isIndex(filepath.Base(path)) && strings.HasSuffix(path, ".db")
		_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
			if err != nil {
				return fs.SkipDir // another process has just removed it
			}
			if !info.IsDir() {
				cache.Bytes += info.Size()
			}
			if used := info.ModTime().UTC().Truncate(time.Second); used.After(cache.Used) {
				cache.Used = used
			}
			return nil
		})
	}
	if root, err := os.ReadFile(filepath.Join(dir, rootFile)); err == nil {
		_, err = os.Stat(string(root))
		cache.Root, cache.Gone = string(root), errors.Is(err, fs.ErrNotExist)
	}
	return cache
}

func named(dir string, wanted func(name string) bool) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read holds nothing to count or remove
	for _, entry := range entries {
		if wanted(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func remove(dir string, wanted func(name string) bool) error {
	for _, path := range named(dir, wanted) {
		if err := os.RemoveAll(path); err != nil {
			return failure.New(failure.IO, "%w", err)
		}
	}
	_ = os.Remove(dir) // it stays if anything else is in it
	return nil
}

// Forget removes a project's index. It fails as busy while a process holds the cache.
func Forget(dir string) error {
	return unclaimed(dir, func() error {
		return remove(dir, func(name string) bool { return isIndex(name) || name == rootFile })
	})
}

// RemoveIdle removes a cache unless it has been used since the given time, or is in use.
func RemoveIdle(dir string, since time.Time) (removed bool, err error) {
	err = unclaimed(dir, func() error {
		if removed = At(dir).Used.Before(since); !removed {
			return nil
		}
		return remove(dir, isCached)
	})
	if failure.Is(err, failure.Busy) {
		return false, nil
	}
	return removed && err == nil, err
}
