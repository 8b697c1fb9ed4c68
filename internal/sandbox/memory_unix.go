//go:build linux || darwin || freebsd

package sandbox

import "golang.org/x/sys/unix"

// reserve returns inaccessible address space, or nil if there is too little.
func reserve(size int) []byte {
	space, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil
	}
	return space
}

func commit(pages []byte) error {
	if len(pages) == 0 {
		return nil
	}
	return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE)
}

func release(space []byte) {
	_ = unix.Munmap(space) // fails only for what reserve did not return
}
