package index

import (
	"math/bits"
	"slices"
	"strings"
)

// hashName is FNV-1a with a final mix. Its values are stored.
func hashName(name string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(name) {
		h = (h ^ uint64(name[i])) * 1099511628211
	}
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

// nameFilter is a Bloom filter. It admits about one absent name in two thousand.
type nameFilter string

const filterBitsPerName, filterProbes = 16, 8

func newNameFilter(names []string) nameFilter {
	filter := make([]byte, 8+len(names)*filterBitsPerName/8)
	for _, name := range names {
		for hash, i := hashName(name), 0; i < filterProbes; i++ {
			bit := probe(&hash, len(filter))
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return nameFilter(filter)
}

func probe(hash *uint64, size int) uint64 {
	*hash = *hash*0xd1342543de82ef95 + 1
	bit, _ := bits.Mul64(*hash, uint64(size)*8)
	return bit
}

func (f nameFilter) admits(hash uint64) bool {
	if f == "" {
		return false
	}
	// Probing in fours spares the branches that no processor can predict.
	for range filterProbes / 4 {
		a, b, c, d := f.bitAt(&hash), f.bitAt(&hash), f.bitAt(&hash), f.bitAt(&hash)
		if a&b&c&d&1 == 0 {
			return false
		}
	}
	return true
}

// bitAt returns the next probe's bit as the lowest of a byte.
func (f nameFilter) bitAt(hash *uint64) byte {
	bit := probe(hash, len(f))
	return f[bit/8] >> (bit % 8)
}

// Mentioning returns, in order, the code whose facts hold a name, and now and then one that does not.
func (s *Snapshot) Mentioning(name string) []*File {
	var files []*File
	hash := hashName(name)
	for _, f := range s.files {
		if f.content != nil && !f.Data && f.content.mentions.admits(hash) {
			files = append(files, f)
		}
	}
	return files
}

// Declaring returns, in order, the files of code whose outline has a symbol of some name, and very
// seldom one that has not.
func (s *Snapshot) Declaring(name string) []*File {
	d, wide := s.declarations(), hashName(name)
	hash := uint32(wide)
	var files []*File
	for _, entry := range d.table.bucket(hash) {
		if entry.hash != hash || d.outdated != nil && d.outdated[entry.file] {
			continue
		}
		if f := d.table.files[entry.file]; len(files) == 0 || files[len(files)-1] != f {
			files = append(files, f)
		}
	}
	known := len(files)
	for _, f := range d.added {
		if f.content.mentions.admits(wide) && strings.Contains(f.content.roster.Names, "\n"+name+"\n") {
			files = append(files, f)
		}
	}
	if len(files) > known {
		slices.SortFunc(files, byPath)
	}
	return files
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

// declarationTable maps name hashes to the files of one snapshot.
type declarationTable struct {
	files   []*File
	starts  []uint32 // of each bucket in entries; one more than a power of two
	entries []declarationEntry
}

type declarationEntry struct{ hash, file uint32 }

func codeRoster(f *File) *Roster {
	if f.Data {
		return &emptyRoster
	}
	return f.Roster()
}

func newDeclarationTable(files []*File) *declarationTable {
	total := 0
	for _, f := range files {
		total += codeRoster(f).Len()
	}
	unsorted := make([]declarationEntry, 0, total)
	mask := uint32(1)<<bits.Len(uint(total/8)) - 1
	t := &declarationTable{files: files, starts: make([]uint32, mask+2), entries: make([]declarationEntry, total)}
	for i, f := range files {
		for roster, j := codeRoster(f), 0; j < roster.Len(); j++ {
			hash := uint32(hashName(roster.Name(j)))
			unsorted = append(unsorted, declarationEntry{hash, uint32(i)})
			t.starts[hash&mask]++
		}
	}
	for i := 1; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	for _, entry := range slices.Backward(unsorted) {
		t.starts[entry.hash&mask]--
		t.entries[t.starts[entry.hash&mask]] = entry
	}
	return t
}

func (t *declarationTable) bucket(hash uint32) []declarationEntry {
	i := hash & uint32(len(t.starts)-2)
	return t.entries[t.starts[i]:t.starts[i+1]]
}

// declarations is a table, perhaps another snapshot's, and how this snapshot differs from that.
type declarations struct {
	table    *declarationTable
	outdated []bool
	added    []*File
}

// maxAddedFiles is how many files are searched one by one before a new table pays.
const maxAddedFiles = 32

func (s *Snapshot) findDeclarations() declarations {
	if table := s.index.declarations.Load(); table != nil {
		d := declarations{table: table, outdated: slices.Repeat([]bool{true}, len(table.files))}
		at := 0
		for _, f := range s.files {
			for at < len(table.files) && table.files[at] != f && table.files[at].Path < f.Path {
				at++
			}
			if at < len(table.files) && table.files[at] == f {
				d.outdated[at] = false
				at++
			} else if f.content != nil && !f.Data {
				d.added = append(d.added, f)
			}
		}
		if len(d.added) <= maxAddedFiles {
			return d
		}
	}
	table := newDeclarationTable(s.files)
	s.index.declarations.Store(table)
	return declarations{table: table}
}
