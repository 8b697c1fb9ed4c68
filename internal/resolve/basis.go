package resolve

import (
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"tenon/internal/index"
)

// A look is one thing that a loader asked of its snapshot: a letter, then a path or a name.
// Whatever a loader learns must be covered by the answer to a look that it notes.
const (
	lookRoot       = "r" // the root's name
	lookEntry      = "e" // whether a file is there, with its language and package
	lookContent    = "c" // that, and its bytes
	lookFolder     = "f" // the entries directly in a folder
	lookRosters    = "n" // those, and the names that they declare
	lookAll        = "a" // every entry
	lookDeclaring  = "d" // the entries that declare a name
	lookMentioning = "m" // the entries that mention one
)

// Basis is everything that a Program's answers rested on. Any snapshot of which it holds gives the same answers.
type Basis struct {
	Looks  []string
	Digest [sha256.Size]byte
}

// Witness takes and checks bases on one snapshot. It is safe for concurrent use.
type Witness struct {
	snapshot *index.Snapshot

	mu      sync.Mutex
	answers map[string][sha256.Size]byte
	buffer  []byte
}

// NewWitness returns a witness of a snapshot.
func NewWitness(snapshot *index.Snapshot) *Witness {
	return &Witness{snapshot: snapshot, answers: map[string][sha256.Size]byte{}}
}

// Watch runs use with a new Program, and returns the basis of all that it was asked.
func (w *Witness) Watch(use func(*Program) error) (Basis, error) {
	p := New(w.snapshot)
	p.looks = looks{}
	if err := use(p); err != nil {
		return Basis{}, err
	}
	needed := slices.DeleteFunc(slices.Sorted(maps.Keys(p.looks)), p.looks.implies)
	return Basis{needed, w.digest(needed)}, nil
}

// Holds reports whether the snapshot answers every look as the basis's own did.
func (w *Witness) Holds(b Basis) bool { return w.digest(b.Looks) == b.Digest }

func (w *Witness) digest(looks []string) [sha256.Size]byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	sum := sha256.New()
	for _, look := range looks {
		answer, known := w.answers[look]
		if !known {
			w.buffer = w.appendAnswer(w.buffer[:0], look[:1], look[1:])
			answer = sha256.Sum256(w.buffer)
			w.answers[look] = answer
		}
		sum.Write(answer[:])
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

func (w *Witness) appendAnswer(answer []byte, kind, about string) []byte {
	var files []*index.File
	switch kind {
	case lookRoot:
		return append(answer, rootName(w.snapshot)...)
	case lookEntry, lookContent:
		if f := w.snapshot.File(about); f != nil {
			files = append(files, f)
		}
	case lookFolder, lookRosters:
		files = w.snapshot.In(about)
	case lookAll:
		files = w.snapshot.Files()
	case lookDeclaring:
		files = w.snapshot.Declaring(about)
	case lookMentioning:
		files = w.snapshot.Mentioning(about)
	}
	for _, f := range files {
		for _, part := range [...]string{f.Path, f.Language, f.Package()} {
			answer = append(append(answer, part...), 0)
		}
		// A syntax error alone changes no entry.
		answer = append(answer, byte(max(f.Status, index.Partial)))
		switch kind {
		case lookContent:
			answer = append(answer, f.Hash[:]...)
		case lookRosters:
			answer = append(append(answer, f.Roster().Names...), 0)
		}
	}
	return answer
}

// looks is a set of looks. A nil one notes nothing.
type looks map[string]bool

func (l looks) note(kind, about string) {
	if l != nil && !l[kind+about] { // the test alone allocates nothing
		l[kind+about] = true
	}
}

// implies reports whether a wider look of the set covers one.
func (l looks) implies(look string) bool {
	if file, ok := strings.CutPrefix(look, lookEntry); ok {
		return l[lookAll] || l[lookContent+file] || l[lookFolder+path.Dir(file)] || l[lookRosters+path.Dir(file)]
	}
	return strings.HasPrefix(look, lookFolder) && l[lookAll]
}
