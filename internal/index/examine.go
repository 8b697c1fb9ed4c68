package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"tenon/internal/failure"
	"tenon/internal/index/scan"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// reading is what one look at a file gave.
type reading struct {
	size int64
	hash [sha256.Size]byte
	// document holds the whole file if that is within the parse limit, and else its start.
	document *text.Document
	// stamped says that the file had its scanned stamp throughout.
	stamped bool
}

// examine reads one file and finds or makes its facts.
func (x *Index) examine(setup *setup, entry *scan.Entry, earlier *outcome) (result *outcome) {
	defer func() {
		// No call is there to catch a panic, in a language's detection say.
		if cause := recover(); cause != nil {
			result = &outcome{skip: &Skip{Path: entry.Path, Reason: scan.Unreadable, Detail: fmt.Sprint("a bug in Tenon: ", cause)}}
		}
	}()
	r, err := x.read(entry, setup.settings.ParseLimit)
	if err != nil {
		return unreadable(entry, err, earlier)
	}
	var state fileState
	if r.stamped && !entry.Racy {
		state.stamp = entry.Stamp
	}
	if state.binary = r.document.IsBinary(); state.binary {
		x.database.saveFile(setup.fingerprint, entry.Path, state, nil)
		return binaryOutcome(entry)
	}
	if r.size > workspace.MaxFileSize {
		return &outcome{skip: &Skip{Path: entry.Path, Reason: scan.TooLarge, Detail: fmt.Sprintf("it is larger than %d MB", workspace.MaxFileSize>>20)}}
	}
	var f *File
	if earlier != nil && earlier.file != nil && earlier.retryAt == 0 && earlier.file.Hash == r.hash && !earlier.file.distrusted.Load() {
		f = earlier.file
	} else if f = setup.describe(entry.Path, r.size, r.hash, r.document.Text); f.Status == Parsed {
		key := setup.keyOf(f)
		c := x.knownContent(key)
		if c == nil {
			if c, err = x.parse(x.life, key, f.Language, r.document); err != nil {
				f.Status, f.Detail = Failed, err.Error()
				return retryLater(&outcome{file: f}, earlier)
			}
		}
		f.setContent(c)
	}
	if r.stamped {
		f.entry.Store(entry)
	}
	state.hash, state.language = f.Hash, f.Language
	x.database.saveFile(setup.fingerprint, entry.Path, state, f.content)
	if f.content != nil {
		x.database.saveContent(f.content)
	}
	return &outcome{file: f, replaced: x.retire(earlier, f)}
}

// retire drops from the cache a file's state before the last, so that editing does not fill it with old versions.
func (x *Index) retire(earlier *outcome, now *File) (replaced []recentKey) {
	switch {
	case earlier == nil || earlier.file == nil:
		return nil
	case earlier.file == now:
		return earlier.replaced
	}
	x.recent.drop(earlier.replaced)
	replaced = append(replaced, recentKey{contentKey(earlier.file.Hash[:]), documentPart})
	if c := earlier.file.content; c != nil {
		replaced = append(replaced, recentKey{c.key, outlinePart}, recentKey{c.key, factsPart}, recentKey{c.key, overlayPart})
	}
	return replaced
}

// knownContent returns the result of an earlier parse, or nil.
func (x *Index) knownContent(key contentKey) *content {
	if c := recall[content](&x.recent, recentKey{key, overlayPart}); c != nil {
		return c
	}
	return x.database.content(key)
}

// smallFile is the size up to which reading a binary file whole costs less than looking at its start first.
const smallFile = 256 << 10

func (x *Index) read(entry *scan.Entry, parseLimit int64) (reading, error) {
	size := entry.Stamp.Size
	if size > smallFile {
		if head := make([]byte, text.SniffLength); entry.ReadInto(x.root, head) && text.LooksBinary(head) {
			return reading{size: size, document: text.Decode(head), stamped: true}, nil
		}
	}
	if size <= parseLimit {
		if raw := make([]byte, size); entry.ReadInto(x.root, raw) {
			return reading{size, sha256.Sum256(raw), text.Decode(raw), true}, nil
		}
	}
	// The file is large, or has changed since the scan.
	file, info, err := x.root.OpenFile(entry.Path)
	if err != nil {
		return reading{}, err
	}
	defer file.Close()
	kept := parseLimit + 1
	if info.Size() > parseLimit {
		kept = 64 << 10
	}
	raw, err := io.ReadAll(io.LimitReader(file, kept))
	if err != nil || info.Size() > workspace.MaxFileSize {
		return reading{size: info.Size(), document: text.Decode(raw)}, err
	}
	sum := sha256.New()
	sum.Write(raw)
	rest, err := io.Copy(sum, io.LimitReader(file, workspace.MaxFileSize))
	if size = int64(len(raw)) + rest; err == nil && rest > 0 && size <= parseLimit {
		err = ErrChanged
	}
	return reading{size, [sha256.Size]byte(sum.Sum(nil)), text.Decode(raw), entry.ReadInto(x.root, nil)}, err
}

func binaryOutcome(entry *scan.Entry) *outcome {
	return &outcome{skip: &Skip{Path: entry.Path, Reason: scan.Binary, Detail: "it is not text"}}
}

func unreadable(entry *scan.Entry, err error, earlier *outcome) *outcome {
	if failure.Is(err, failure.NotFound) {
		return retryLater(&outcome{}, earlier)
	}
	o := &outcome{skip: &Skip{Path: entry.Path, Reason: scan.Unreadable, Detail: strings.TrimPrefix(err.Error(), entry.Path+": ")}}
	if errors.Is(err, fs.ErrPermission) {
		return o // A change of mode changes the stamp.
	}
	return retryLater(o, earlier)
}

// retryLater schedules another try, ever more rarely.
func retryLater(o, earlier *outcome) *outcome {
	if o.failures = 1; earlier != nil {
		o.failures += earlier.failures
	}
	o.retryAt = time.Now().Add(250 * time.Millisecond << (2 * min(o.failures, 7))).UnixNano()
	return o
}
