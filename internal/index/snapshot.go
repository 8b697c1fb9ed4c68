package index

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"tenon/internal/config"
	"tenon/internal/index/scan"
	"tenon/internal/workspace"
)

// Skip is a file, or a whole folder, that is not indexed, with the reason.
type Skip = scan.Skip

// Snapshot is the state of a root at one time. It is immutable and safe for concurrent use;
// callers must not change the slices that it returns.
type Snapshot struct {
	index    *Index
	setup    *setup
	files    []*File
	skipped  []Skip
	problems []string
	coverage Coverage
	scratch  *scratch

	*derived
}

// derived holds what depends on a snapshot's files alone. Snapshots with the same files share it.
type derived struct {
	memos        *memos
	id           func() string
	declarations func() declarations
}

// Coverage counts a snapshot's files by status. Skipped counts what is not among Files.
type Coverage struct {
	Files, Parsed, Partial, OnDemand, NoLanguage, TooLarge, Failed, Pending, Skipped int
}

func (x *Index) newSnapshot(setup *setup, files []*File, skipped []Skip, problems []string) *Snapshot {
	s := &Snapshot{index: x, setup: setup, files: files, skipped: skipped, problems: problems, scratch: new(scratch)}
	var counts [Pending + 1]int
	for _, f := range files {
		counts[f.Status]++
	}
	s.coverage = Coverage{
		len(files), counts[Parsed] + counts[Outlined], counts[Partial] + counts[OutlinedInPart],
		counts[OnDemand], counts[NoLanguage], counts[TooLarge], counts[Failed], counts[Pending], len(skipped),
	}
	s.derived = &derived{memos: &memos{}, id: sync.OnceValue(s.computeID), declarations: sync.OnceValue(s.findDeclarations)}
	return s
}

// Root returns the folder that the snapshot describes.
func (s *Snapshot) Root() *workspace.Root { return s.index.root }

// Settings returns the settings that were in force.
func (s *Snapshot) Settings() config.Settings { return s.setup.settings }

// Files returns the text files, sorted by path.
func (s *Snapshot) Files() []*File { return s.files }

// File returns the file at a root-relative path, or nil.
func (s *Snapshot) File(path string) *File {
	if i := s.Position(path); i >= 0 {
		return s.files[i]
	}
	return nil
}

// Position returns where the file at a path stands in Files, or -1.
func (s *Snapshot) Position(path string) int {
	if i := s.firstFrom(path); i < len(s.files) && s.files[i].Path == path {
		return i
	}
	return -1
}

func (s *Snapshot) firstFrom(path string) int {
	return sort.Search(len(s.files), func(i int) bool { return s.files[i].Path >= path })
}

// Under returns the files in a folder and its subfolders, or the one file that path names.
// The root is "." or "".
func (s *Snapshot) Under(path string) []*File {
	if path == "." || path == "" {
		return s.files
	}
	if i := s.Position(path); i >= 0 {
		return s.files[i : i+1 : i+1]
	}
	return slices.Clip(s.files[s.firstFrom(path+"/"):s.firstFrom(path+"0")]) // '0' follows '/'
}

// In returns the files directly in a folder.
func (s *Snapshot) In(dir string) []*File {
	prefix := dir + "/"
	if dir == "." || dir == "" {
		prefix = ""
	}
	var files []*File
	for i := s.firstFrom(prefix); i < len(s.files) && strings.HasPrefix(s.files[i].Path, prefix); {
		if folder, _, nested := strings.Cut(s.files[i].Path[len(prefix):], "/"); nested {
			i = s.firstFrom(prefix + folder + "0")
		} else {
			files = append(files, s.files[i])
			i++
		}
	}
	return files
}

// Skipped returns what is on disk but not among Files, sorted by path.
func (s *Snapshot) Skipped() []Skip { return s.skipped }

// WhySkipped returns the entry of Skipped for a path or a folder above it.
func (s *Snapshot) WhySkipped(name string) (Skip, bool) {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if i, found := slices.BinarySearchFunc(s.skipped, name, func(skip Skip, name string) int { return cmp.Compare(skip.Path, name) }); found {
			return s.skipped[i], true
		}
	}
	return Skip{}, false
}

// Problems returns sentences on faults in the settings or the repository that bear on which files are indexed.
func (s *Snapshot) Problems() []string { return s.problems }

// Coverage counts the files.
func (s *Snapshot) Coverage() Coverage { return s.coverage }

// Complete reports whether every file has been read.
func (s *Snapshot) Complete() bool { return s.coverage.Pending == 0 }

// ID identifies the snapshot's files and their contents. It is the same in every process.
func (s *Snapshot) ID() string { return s.id() }

func (s *Snapshot) computeID() string {
	sum := sha256.New()
	fmt.Fprint(sum, s.setup.fingerprint)
	buffer := make([]byte, 0, 16<<10)
	for _, f := range s.files {
		buffer = append(append(append(buffer, f.Path...), 0, byte(f.Status)), f.Hash[:12]...)
		if len(buffer) > 12<<10 {
			sum.Write(buffer)
			buffer = buffer[:0]
		}
	}
	sum.Write(buffer)
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
