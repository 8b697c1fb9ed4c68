//go:build linux || darwin

package journal

import (
	"bytes"
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// tryLockFolder locks the folder itself, which also excludes a process that
// keeps its state elsewhere. Where the file system cannot, the lock files suffice.
func tryLockFolder(dir string) (held bool, release func() error) {
	folder, err := os.Open(dir)
	if err != nil {
		return true, func() error { return nil }
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		folder.Close()
		return false, nil
	}
	return true, func() error {
		// A child between fork and exec shares the descriptor, so closing is not enough.
		return errors.Join(unix.Flock(int(folder.Fd()), unix.LOCK_UN), folder.Close())
	}
}

// forbidden reports whether this user may not write a file, which replacing it
// through its folder would get around.
func forbidden(abs string) bool { return errors.Is(unix.Access(abs, unix.W_OK), unix.EACCES) }

// inherit gives a staged file the owner and extended attributes, access lists
// among them, of the file that it replaces, as far as this user may.
func inherit(files *os.Root, rel string, staged *os.File) {
	original, err := files.OpenFile(rel, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer original.Close()
	from, to := int(original.Fd()), int(staged.Fd())
	var stat unix.Stat_t
	if unix.Fstat(from, &stat) == nil && staged.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = staged.Chown(-1, int(stat.Gid)) // Only root gives files away, but a member may keep the group.
	}
	size, err := unix.Flistxattr(from, nil)
	if err != nil || size == 0 {
		return
	}
	names, value := make([]byte, size), make([]byte, 64<<10)
	if size, err = unix.Flistxattr(from, names); err != nil {
		return
	}
	for name := range bytes.SplitSeq(names[:size], []byte{0}) {
		if size, err := unix.Fgetxattr(from, string(name), value); err == nil {
			_ = unix.Fsetxattr(to, string(name), value[:size], 0) // Some are the system's alone to set.
		}
	}
}

// syncFolder makes a folder's entries survive a power cut.
func syncFolder(files *os.Root, rel string) error {
	folder, err := files.Open(rel)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// HardLinked reports whether a file has other names, which replacing it parts it from.
func HardLinked(abs string) bool {
	var stat unix.Stat_t
	return unix.Lstat(abs, &stat) == nil && stat.Nlink > 1
}
