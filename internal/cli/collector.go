package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap may grow by half between collections, and by minHeadroom at least. Go's own rule,
// to double, would collect a small heap a hundred times a second under load, and waste
// hundreds of megabytes on a large one. Beyond tightHeap it may grow by a fifth only, which
// leaves a server on 100,000 files room for a large parse within 1 GB.
const (
	minHeadroom                = 48 << 20
	usualPercent, tightPercent = 50, 20
	tightHeap                  = 512 << 20
	// smallestHeap is what the runtime takes any smaller heap for.
	smallestHeap = 4 << 20
)

// paceCollector holds the process to that rule from now on, unless GOGC gives another.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		repace(0)
	}
}

// repace sets the pace for a live heap of some bytes, and again after each collection.
func repace(live uint64) {
	debug.SetGCPercent(percentFor(int64(live)))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		repace(sample[0].Value.Uint64())
	}, struct{}{})
}

func percentFor(live int64) int {
	live = max(live, smallestHeap)
	percent := min(usualPercent, max(tightPercent, 100*(tightHeap-live)/live))
	return int(max(percent, 100*minHeadroom/live))
}
