//go:build !linux && !darwin

package journal

import "os"

// Other systems rely on the lock files, and give a staged file its folder's
// access rules. Windows cannot sync a folder.

func tryLockFolder(string) (held bool, release func() error) {
	return true, func() error { return nil }
}

func forbidden(string) bool { return false }

func inherit(*os.Root, string, *os.File) {}

func syncFolder(*os.Root, string) error { return nil }

// HardLinked reports whether a file has other names, which is not known here.
func HardLinked(string) bool { return false }
