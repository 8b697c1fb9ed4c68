package sandbox

import (
	"slices"

	"github.com/tetratelabs/wazero/experimental"
)

// linearMemory backs one instance's memory, and enforces its cap. Where it can,
// it lies outside Go's heap: it then grows without copying, pages that the guest
// never touches cost nothing, and closing the instance frees it at once.
type linearMemory struct {
	limit    uint64
	overflow bool  // the guest asked for more than limit
	err      error // the system had no more to give

	// awaitRoom, if set, must give a result before the memory swells. Free calls that result.
	awaitRoom func() (leave func())
	leave     func()

	reserved []byte // address space, or nil
	bytes    []byte
}

// Allocate implements [experimental.MemoryAllocator].
func (m *linearMemory) Allocate(_, most uint64) experimental.LinearMemory {
	m.reserved = reserve(int(most))
	return m
}

// Reallocate implements [experimental.LinearMemory].
func (m *linearMemory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.overflow = true
		return nil
	}
	if size > swollenMemory && m.leave == nil && m.awaitRoom != nil {
		if m.leave = m.awaitRoom(); m.leave == nil {
			return nil
		}
	}
	if m.reserved != nil {
		err := commit(m.reserved[len(m.bytes):size])
		if err == nil {
			m.bytes = m.reserved[:size]
			return m.bytes
		}
		if len(m.bytes) > 0 {
			m.err = err
			return nil
		}
		m.Free() // wazero cannot take a refusal of the first request
	}
	m.bytes = slices.Grow(m.bytes, int(size)-len(m.bytes))[:size]
	return m.bytes
}

// Free implements [experimental.LinearMemory].
func (m *linearMemory) Free() {
	if m.reserved != nil {
		release(m.reserved)
	}
	if m.leave != nil {
		m.leave()
	}
	m.reserved, m.bytes, m.leave = nil, nil, nil
}
