package tools

import (
	"runtime/debug"
	"runtime/metrics"
	"time"

	"tenon/internal/sandbox"
)

const (
	defaultIdleAfter = 5 * time.Minute
	// pauseAfter is how soon after heavy work the host gives back the memory that is of no more use.
	pauseAfter = time.Second
	// heavyWork is the bytes of allocation that make that worth its cost.
	heavyWork = 8 << 20
)

// pause drops garbage and idle sandboxes. It keeps every cache, and holds up no call.
func (h *Host) pause() {
	if !h.wantsTidying() {
		return
	}
	for _, value := range h.services.latestFirst() {
		if box, ok := value.(*sandbox.Sandbox); ok {
			box.Release()
		}
	}
	debug.FreeOSMemory()
}

func (h *Host) wantsTidying() bool {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	allocated := sample[0].Value.Uint64()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.running > 0 || h.closed || allocated-h.tidied < heavyWork {
		return false
	}
	h.tidied = allocated
	return true
}

// rest drops caches, watches and connections. The next call opens them again.
func (h *Host) rest() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.running > 0 || h.closed {
		return
	}
	for _, value := range h.openServices() {
		if value, ok := value.(releaser); ok {
			value.Release()
		}
	}
	debug.FreeOSMemory()
}
