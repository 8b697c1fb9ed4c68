package resolve

import (
	"hash/maphash"
	"slices"
	"sync"

	"tenon/internal/index"
	"tenon/internal/lang"
)

// sieve remembers what a common name was found to mean in each file of a snapshot. It is small
// and outlives Programs, so the references of one "String" need not read again the thousand
// files that use only others.
type sieve struct {
	mu sync.Mutex
	// meant lacks the files that are not known, and those where the name may mean anything.
	meant map[sieveKey][]mark
}

type sieveKey struct {
	file *index.File
	name string
}

// mark stands for a symbol in any Program of one snapshot. Two that collide cost a needless read.
type mark uint32

var markSeed = maphash.MakeSeed()

func appendMarks(marks []mark, symbols []lang.Symbol) []mark {
	for _, s := range symbols {
		if m := mark(maphash.String(markSeed, s.Unit.Path)) + mark(s.ID); !slices.Contains(marks, m) {
			marks = append(marks, m)
		}
	}
	return marks
}

// commonName is the number of files from which a name is worth remembering.
const commonName = 32

func sieveOf(snapshot *index.Snapshot) *sieve {
	s, _ := index.Memo(snapshot, sieveKey{}, func() (*sieve, error) { return &sieve{meant: map[sieveKey][]mark{}}, nil }) // it cannot fail
	return s
}

// sift drops the files in which name is known to mean none of wanted.
func (s *sieve) sift(files []*index.File, name string, wanted []mark) []*index.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(files, func(f *index.File) bool {
		meant, known := s.meant[sieveKey{f, name}]
		return known && !slices.ContainsFunc(meant, func(m mark) bool { return slices.Contains(wanted, m) })
	})
}

// learn takes every use of a name in a file.
func (s *sieve) learn(f *index.File, u *lang.Unit, name string, uses []Use) {
	for _, id := range u.ImportDecls() {
		if d := &u.Decls[id]; d.Name != name && importsByName(u, d, name) {
			return // it may hand the name on under another
		}
	}
	var meant []mark
	for _, use := range uses {
		if use.Meaning.IsUnknown() {
			return
		}
		meant = appendMarks(appendMarks(meant, use.Meaning.Symbols), use.Constructors.Symbols)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.meant[sieveKey{f, name}] = meant
}
