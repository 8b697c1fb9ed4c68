// Package sandboxtest gives tests a real sandbox without compiling its modules
// in every process.
package sandboxtest

import (
	"os"
	"path/filepath"
	"sync"

	"tenon/internal/sandbox"
)

// CacheDir returns the compile cache that test processes share, or "" if the
// user has no cache folder. It stays the same when a test changes HOME.
func CacheDir() string { return cacheDir }

var cacheDir = func() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tenon-tests", "compiled")
}()

// Shared returns the process's sandbox. Do not close it.
var Shared = sync.OnceValue(func() *sandbox.Sandbox {
	return sandbox.New(sandbox.Options{CacheDir: cacheDir})
})
