package index

import "sync/atomic"

// maxScratchBytes is what the calls on an unchanging root may gather before later ones start afresh.
const maxScratchBytes = 128 << 20

// scratch holds the values that grow with every question put to a snapshot.
type scratch struct {
	memos memos
	bytes atomic.Int64
}

// Scratch is [Memo] for a value that grows, and tells [Snapshot.Charge] by how much. Once that
// comes to too much, later calls get a Snapshot of the same files that is without it.
func Scratch[T any](s *Snapshot, key any, build func() T) T {
	value, _ := remember(&s.scratch.memos, key, func() (T, error) { return build(), nil }) // it cannot fail
	return value
}

// Charge counts bytes that a [Scratch] value has grown by.
func (s *Snapshot) Charge(bytes int) { s.scratch.bytes.Add(int64(bytes)) }

// lightened returns a view's complete snapshot s, or its successor if it has gathered too much.
func (x *Index) lightened(v *view, s *Snapshot) *Snapshot {
	if s.scratch.bytes.Load() <= maxScratchBytes {
		return s
	}
	next := *s
	next.scratch = new(scratch)
	if v.complete.CompareAndSwap(s, &next) {
		x.last.CompareAndSwap(s, &next)
	}
	return v.complete.Load()
}
