//go:build unix

package scan

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// foldersHaveStamps says that adding or removing an entry changes its folder's stamp.
const foldersHaveStamps = true

func lstat(path string) (status, error) {
	var raw unix.Stat_t
	for {
		if err := unix.Lstat(path, &raw); err == nil {
			return statusOf(&raw), nil
		} else if !errors.Is(err, unix.EINTR) {
			return status{}, err
		}
	}
}

func statusOf(raw *unix.Stat_t) status {
	found := status{Stamp: Stamp{Size: raw.Size, Modified: raw.Mtim.Nano(), Changed: raw.Ctim.Nano(), Inode: raw.Ino}, kind: special}
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		found.kind, found.shared = regular, raw.Nlink > 1
	case unix.S_IFDIR:
		found.kind = directory
	case unix.S_IFLNK:
		found.kind = link
	}
	return found
}

func readNames(dir string) ([]string, error) {
	file, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(-1)
}

// readStamped fills buffer from the start of the file, if that has the stamp before and after.
func readStamped(path string, stamp Stamp, buffer []byte) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	stamped := func() bool {
		var raw unix.Stat_t
		return unix.Fstat(fd, &raw) == nil && statusOf(&raw).Stamp == stamp
	}
	if !stamped() {
		return false
	}
	for len(buffer) > 0 {
		n, err := unix.Read(fd, buffer)
		if err != nil || n <= 0 {
			return false
		}
		buffer = buffer[n:]
	}
	return stamped()
}
