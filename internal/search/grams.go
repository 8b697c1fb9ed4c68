package search

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"tenon/internal/index"
)

// gramFilter has a bit set for every four bytes in some folded text. It lets a search
// pass over most files without looking at them.
type gramFilter []uint64

const minFilterBits, maxFilterBits = 1 << 8, 1 << 18

// newGramFilter makes a filter of at least the given number of bits, within bounds.
func newGramFilter[T string | []byte](folded T, least int) gramFilter {
	size := min(max(1<<bits.Len(uint(least)), minFilterBits), maxFilterBits)
	filter := make(gramFilter, size/64)
	var window uint32
	for i := range len(folded) {
		window = window<<8 | uint32(folded[i])
		word, bit := filter.locate(window)
		filter[word] |= bit
	}
	return filter
}

func (f gramFilter) locate(window uint32) (word int, bit uint64) {
	hash := window * 0x9e3779b1 >> 14
	return int(hash>>6) & (len(f) - 1), 1 << (hash & 63)
}

// admits reports whether the text may hold a folded literal.
func (f gramFilter) admits(literal string) bool {
	var window uint32
	for i := range len(literal) {
		window = window<<8 | uint32(literal[i])
		if word, bit := f.locate(window); i >= 3 && f[word]&bit == 0 {
			return false
		}
	}
	return true
}

// fileNotes is what text searches have learned of a file.
type fileNotes struct {
	searches atomic.Int32
	// filter is made at the second search, so that a process that searches once does not pay for it.
	filter    atomic.Pointer[gramFilter]
	noSecrets atomic.Bool
}

type fileNotesKey struct{}

func notesOf(f *index.File) *fileNotes {
	notes, _ := index.FileMemo(f, fileNotesKey{}, func() (*fileNotes, error) { return &fileNotes{}, nil })
	return notes
}

// rulesOut reports whether the file is known to hold none of some folded literals.
func (f *fileNotes) rulesOut(literals []string) bool {
	filter := f.filter.Load()
	return filter != nil && literals != nil && !slices.ContainsFunc(literals, filter.admits)
}

// learn notes that the file, which holds source, has been read.
func (f *fileNotes) learn(source, buffer []byte) []byte {
	if f.filter.Load() == nil && f.searches.Add(1) == 2 {
		buffer = appendFolded(buffer[:0], source)
		f.filter.Store(new(newGramFilter(buffer, len(buffer)/2)))
	}
	return buffer
}
