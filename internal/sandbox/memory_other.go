//go:build !(linux || darwin || freebsd)

package sandbox

// Here no address space is reserved, so guests' memory lies in Go's heap.

func reserve(int) []byte  { return nil }
func commit([]byte) error { return nil }
func release([]byte)      {}
