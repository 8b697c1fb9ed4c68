package index

import (
	"crypto/sha256"
	"sync"
	"sync/atomic"

	"tenon/internal/index/scan"
	"tenon/internal/text"
)

// Status says how much is known of a file's code.
type Status uint8

// The statuses.
const (
	Parsed Status = iota
	// Partial files have facts, but also syntax errors or nesting that was left out.
	Partial
	// Outlined files are data, markup or prose. They have an outline, but no other facts.
	Outlined
	// OutlinedInPart is to Outlined as Partial is to Parsed.
	OutlinedInPart
	// OnDemand files would be Outlined, but are large or of little interest. They are
	// parsed only in an overlay that asks for it.
	OnDemand
	// NoLanguage files are text in none of the known languages.
	NoLanguage
	// TooLarge files are above the parse limit.
	TooLarge
	// Failed files made the parser or the extractor give up.
	Failed
	// Pending files have not been read yet. They have no Hash, and may prove binary.
	Pending
)

// String is part of the tools' replies.
func (s Status) String() string {
	return [...]string{"parsed", "partial", "parsed", "partial", "on_demand", "no_language", "too_large", "failed", "pending"}[s]
}

// HasFacts reports whether a file of this status is code, with an outline and facts.
func (s Status) HasFacts() bool { return s <= Partial }

// HasOutline reports whether a file of this status has an outline, be it code or not.
func (s Status) HasOutline() bool { return s <= OutlinedInPart }

// IsPartial reports whether the outline may lack something.
func (s Status) IsPartial() bool { return s == Partial || s == OutlinedInPart }

// File is one state of a text file. It is immutable, and snapshots share it for as long as
// the file's content stays the same.
type File struct {
	Path string
	// Language is the language's name, or "".
	Language string
	Size     int64
	// Hash is the SHA-256 of the bytes on disk.
	Hash   [sha256.Size]byte
	Status Status
	// Detail says, as a clause for people, why Status is not Parsed.
	Detail string
	Role   Role
	// Data says that its language is one of data, markup or prose.
	Data bool

	content *content // nil unless the file was given to the parser
	// entry is the last scan result known to go with Hash, if any.
	entry atomic.Pointer[scan.Entry]
	// distrusted is set once the disk has been seen to differ.
	distrusted atomic.Bool
	// unwritten is the text of a file in an overlay.
	unwritten *text.Document
	memos     memos
}

func (f *File) setContent(c *content) {
	f.content, f.Status, f.Detail = c, c.status, c.detail
	if f.Data && c.status.HasFacts() {
		f.Status += Outlined - Parsed
	}
	if c.generated {
		f.Role = max(f.Role, Generated)
	}
}

// IsCode reports whether the file is in a programming language, be it parsed or not.
func (f *File) IsCode() bool { return f.Language != "" && !f.Data }

// Package returns the package that the file declares itself part of, if any.
func (f *File) Package() string {
	if f.content == nil {
		return ""
	}
	return f.content.pkg
}

var emptyRoster Roster

// Roster returns the names of the file's symbols, which are always in memory.
func (f *File) Roster() *Roster {
	if f.content == nil {
		return &emptyRoster
	}
	return &f.content.roster
}

// memos holds values that are derived on first use. Its zero value is small, since every file has one.
type memos struct {
	first atomic.Pointer[memo]
}

type memo struct {
	key   any
	next  *memo
	mu    sync.Mutex
	built bool
	value any
}

func (m *memos) at(key any) *memo {
	for {
		first := m.first.Load()
		for known := first; known != nil; known = known.next {
			if known.key == key {
				return known
			}
		}
		if added := (&memo{key: key, next: first}); m.first.CompareAndSwap(first, added) {
			return added
		}
	}
}

func remember[T any](m *memos, key any, build func() (T, error)) (T, error) {
	memo := m.at(key)
	memo.mu.Lock()
	defer memo.mu.Unlock()
	if !memo.built {
		value, err := build()
		if err != nil {
			return value, err
		}
		memo.value, memo.built = value, true
	}
	value, _ := memo.value.(T) // A nil interface comes back as the zero T.
	return value, nil
}

// Memo returns the value derived from a snapshot under key, building it on first use. Concurrent
// callers wait for one build; an error is not remembered. As with context values, use a key of an
// unexported type, and only a few keys: a value that grows can be a map.
func Memo[T any](s *Snapshot, key any, build func() (T, error)) (T, error) {
	return remember(s.memos, key, build)
}

// FileMemo is [Memo] for a value that depends on one file alone. It outlives the snapshot,
// until the file changes, and counts against no bound: keep it small.
func FileMemo[T any](f *File, key any, build func() (T, error)) (T, error) {
	return remember(&f.memos, key, build)
}
