package scan

import (
	"os"
	"time"
)

// Stamp is what the file system says about a file without reading it. Writing to the file changes it,
// unless the write falls in the same clock tick as the one before: see [Entry.Racy].
type Stamp struct {
	Size int64
	// Modified and Changed are in nanoseconds. A program can set Modified back, but not Changed.
	Modified, Changed int64
	Inode             uint64
}

type kind uint8

const (
	regular kind = iota
	directory
	link
	special
)

type status struct {
	Stamp
	kind kind
	// shared is set if the file has other names, through which it can change without an event here.
	shared bool
}

// racy reports whether a write after now might leave the stamp as it is.
func (s Stamp) racy(now time.Time) bool {
	last, tick := s.Changed, 50*time.Millisecond
	if last == 0 {
		last = s.Modified
	}
	if last%int64(time.Millisecond) == 0 {
		tick = 2500 * time.Millisecond // FAT counts in twos of seconds.
	}
	return now.UnixNano()-last < int64(tick)
}

// Witness notices changes to a few files, which need not exist or lie in the root.
type Witness struct {
	paths  []string
	stamps []Stamp
	racy   bool
}

// NewWitness remembers the state of some files. Make it before reading them.
func NewWitness(paths ...string) *Witness {
	w, now := &Witness{paths: paths}, time.Now()
	for _, path := range paths {
		stamp := StampOf(path)
		w.stamps = append(w.stamps, stamp)
		w.racy = w.racy || stamp.racy(now)
	}
	return w
}

// Changed reports whether any of the files may have changed.
func (w *Witness) Changed() bool {
	for i, path := range w.paths {
		if StampOf(path) != w.stamps[i] {
			return true
		}
	}
	return w.racy
}

// StampOf returns the stamp of a file, through links, or the zero Stamp if there is none.
func StampOf(path string) Stamp {
	found, err := lstat(path)
	if err == nil && found.kind == link {
		if info, err := os.Stat(path); err == nil {
			return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Inode: found.Inode}
		}
	}
	return found.Stamp
}
