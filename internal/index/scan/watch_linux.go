package scan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// watcher is an inotify queue that is read only when a scan starts. The kernel queues an event
// before the call that caused it returns, so a scan cannot miss a write that came before it.
type watcher struct {
	fd     int
	room   int64
	count  atomic.Int64
	broken atomic.Bool
	// folders maps a watch to its folders: several, if one is mounted twice.
	folders map[int32][]string
	buffer  []byte
}

// localFileSystems report every change. Network and FUSE file systems do not.
var localFileSystems = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.F2FS_SUPER_MAGIC,
	unix.OVERLAYFS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, 0x2fc12fc1, // ZFS
}

// newWatcher returns nil where events cannot be had.
func newWatcher() *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	allowance := int64(8192)
	if data, err := os.ReadFile("/proc/sys/fs/inotify/max_user_watches"); err == nil {
		if n, err := strconv.ParseInt(strings.TrimSpace(string(data)), 10, 64); err == nil {
			allowance = n
		}
	}
	// The allowance is the user's, shared with editors and other servers.
	return &watcher{fd: fd, room: allowance / 8, buffer: make([]byte, 16<<10)}
}

// add watches a folder, or returns 0. It may be called concurrently.
func (w *watcher) add(dir string) int32 {
	const events = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
		unix.IN_DELETE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
	if w.broken.Load() {
		return 0
	}
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) == nil && !slices.Contains(localFileSystems, uint32(system.Type)) {
		w.broken.Store(true)
		return 0
	}
	watch, err := unix.InotifyAddWatch(w.fd, dir, events)
	switch {
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.EACCES):
		return 0 // The folder cannot be listed either, and its parent will hear when that changes.
	case err != nil, w.folders[int32(watch)] == nil && w.count.Add(1) > w.room:
		w.broken.Store(true)
		return 0
	}
	return int32(watch)
}

// keep says which watches are in use and drops the others. It reports whether events still cover the tree.
func (w *watcher) keep(folders map[int32][]string) bool {
	for watch := range w.folders {
		if folders[watch] == nil {
			_, _ = unix.InotifyRmWatch(w.fd, uint32(watch)) // A deleted folder's watch is already gone.
		}
	}
	w.folders = folders
	w.count.Store(int64(len(folders)))
	return !w.broken.Load()
}

// drain marks the paths that events have named. It reports false if some were lost.
func (w *watcher) drain(mark func(dir, name string)) (complete bool) {
	complete = true
	// The bound keeps a program that writes without pause from holding the scan here.
	for range 256 {
		n, err := unix.Read(w.fd, w.buffer)
		if err != nil {
			return complete && errors.Is(err, unix.EAGAIN)
		}
		for events := w.buffer[:n]; len(events) >= unix.SizeofInotifyEvent; {
			watch, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(events[12:]))
			name := string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00"))
			events = events[end:]
			if mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0 {
				complete = false
			}
			for _, dir := range w.folders[watch] {
				mark(dir, name)
			}
		}
	}
	return false
}

func (w *watcher) close() {
	// Closing waits for the kernel to retire the watches, which takes several milliseconds.
	go unix.Close(w.fd)
}
