package index

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
)

// job fills some slots in the background.
type job struct {
	left atomic.Int64
	done chan struct{}
}

func workerCount() int { return min(runtime.GOMAXPROCS(0), 16) }

// startJob takes over slots. The lock is held, so that Close cannot miss the workers.
func (x *Index) startJob(setup *setup, slots []*slot) *job {
	// Large files go first, so that no core is left to finish one alone. The order is otherwise
	// random: processes that index the same root at once then find each other's results in the
	// database instead of parsing in step.
	rand.Shuffle(len(slots), func(i, j int) { slots[i], slots[j] = slots[j], slots[i] })
	sizeClass := func(s *slot) int { return min(bits.Len64(uint64(s.entry.Stamp.Size)>>16), 1) }
	slices.SortFunc(slots, func(a, b *slot) int { return sizeClass(b) - sizeClass(a) })

	j := &job{done: make(chan struct{})}
	j.left.Store(int64(len(slots)))
	var next atomic.Int64
	for range min(workerCount(), len(slots)) {
		x.work.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(slots)); i = next.Add(1) - 1 {
				if s := slots[i]; x.life.Err() == nil {
					s.once.Do(func() {
						s.outcome.Store(x.examine(setup, s.entry, s.earlier))
						s.earlier = nil
						s.pending.Store(nil)
					})
				}
				if j.left.Add(-1) == 0 {
					close(j.done)
				}
			}
		})
	}
	return j
}
