package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// ErrChanged is wrapped by the error for a file that has changed on disk since the snapshot was
// taken. The same question put to a new snapshot can succeed.
var ErrChanged = errors.New("changed while it was being read; try again")

// distrust makes the next snapshot read a file again whatever its stamp says, and returns the error for it.
func (x *Index) distrust(f *File) error {
	f.distrusted.Store(true)
	x.distrusted.Store(true)
	return failure.New(failure.VersionConflict, "%s %w", f.Path, ErrChanged)
}

// Document returns the text of a file, exactly as it was when the snapshot was taken, or an
// error that wraps [ErrChanged]. A Pending file is read as it is now.
func (s *Snapshot) Document(f *File) (*text.Document, error) {
	if f.unwritten != nil {
		return f.unwritten, nil
	}
	key := recentKey{contentKey(f.Hash[:]), documentPart}
	if document := recall[text.Document](&s.index.recent, key); document != nil {
		return document, nil
	}
	raw, _, err := s.read(f, nil)
	switch {
	case err != nil:
		return nil, err
	case f.Status == Pending:
		return text.Decode(raw), nil
	case sha256.Sum256(raw) != f.Hash:
		return nil, s.index.distrust(f)
	}
	return retain(&s.index.recent, key, text.Decode(raw), 2*len(raw)), nil
}

// Bytes is [Snapshot.Document] for one pass over many files. It returns the bytes on disk,
// in buffer if they fit, and leaves the cache alone. The caller must not change them.
func (s *Snapshot) Bytes(f *File, buffer []byte) ([]byte, error) {
	if f.unwritten != nil {
		return f.unwritten.Raw, nil
	}
	raw, vouched, err := s.read(f, buffer)
	if err == nil && !vouched && f.Status != Pending && sha256.Sum256(raw) != f.Hash {
		return nil, s.index.distrust(f)
	}
	return raw, err
}

// read returns what is on disk now, and whether its stamp vouches that it is unchanged.
func (s *Snapshot) read(f *File, buffer []byte) (raw []byte, vouched bool, err error) {
	if entry := f.entry.Load(); entry != nil && entry.Stamp.Size <= workspace.MaxFileSize {
		raw = slices.Grow(buffer[:0], int(entry.Stamp.Size))[:entry.Stamp.Size]
		if entry.ReadInto(s.index.root, raw) {
			return raw, !entry.Racy, nil
		}
	}
	raw, err = s.index.root.ReadFile(f.Path, workspace.MaxFileSize)
	if failure.Is(err, failure.NotFound) {
		err = s.index.distrust(f)
	}
	return raw, false, err
}

// Outline returns a file's symbols. It fails with not_parsed for a file without facts.
func (s *Snapshot) Outline(f *File) (*facts.Outline, error) { return s.outline(f, true) }

// OutlineOnce is [Snapshot.Outline] for one pass over many files: it adds nothing to the cache.
func (s *Snapshot) OutlineOnce(f *File) (*facts.Outline, error) { return s.outline(f, false) }

func (s *Snapshot) outline(f *File, keep bool) (*facts.Outline, error) {
	if !f.Status.HasOutline() {
		return nil, lacksFacts(f)
	}
	key := recentKey{f.content.key, outlinePart}
	if outline := recall[facts.Outline](&s.index.recent, key); outline != nil {
		return outline, nil
	}
	data, err := s.encoded(f, outlinePart)
	if err != nil {
		return nil, err
	}
	outline, err := facts.DecodeOutline(data)
	if err != nil {
		return nil, failure.New(failure.Internal, "%s: %w", f.Path, err)
	}
	if !keep {
		return outline, nil
	}
	return retain(&s.index.recent, key, outline, len(data)+len(outline.Symbols)*int(unsafe.Sizeof(facts.Symbol{}))), nil
}

func lacksFacts(f *File) error {
	if f.Status.HasOutline() {
		return failure.New(failure.NotParsed, "%s is %s, which has an outline but no code; search it as text", f.Path, f.Language)
	}
	return failure.New(failure.NotParsed, "%s was not parsed: %s", f.Path, f.Detail)
}

// Facts returns all of a file's facts. It fails as [Snapshot.Outline] does, and for a file that
// is no code. Two calls may return equal facts at different addresses.
func (s *Snapshot) Facts(f *File) (*facts.File, error) {
	if !f.Status.HasFacts() {
		return nil, lacksFacts(f)
	}
	outline, err := s.Outline(f)
	if err != nil {
		return nil, err
	}
	key := recentKey{f.content.key, factsPart}
	if file := recall[facts.File](&s.index.recent, key); file != nil {
		return file, nil
	}
	data, err := s.encoded(f, factsPart)
	if err != nil {
		return nil, err
	}
	file, err := facts.DecodeBody(outline, data)
	if err != nil {
		return nil, failure.New(failure.Internal, "%s: %w", f.Path, err)
	}
	return retain(&s.index.recent, key, file, file.Footprint()), nil
}

// FactsOfAll is [Snapshot.Facts] for many files, on several cores.
func (s *Snapshot) FactsOfAll(files []*File) ([]*facts.File, []error) {
	read, errs := make([]*facts.File, len(files)), make([]error, len(files))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(workerCount(), 4) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				if read[i], errs[i] = s.Facts(files[i]); errs[i] == nil {
					read[i].Prepare()
				}
			}
		})
	}
	workers.Wait()
	return read, errs
}

// encoded returns one part of a file's facts. If the database has lost them, it parses the file again.
func (s *Snapshot) encoded(f *File, which part) ([]byte, error) {
	held := f.content.unsaved.Load()
	if held == nil {
		if data := s.index.database.facts(f.content.key, which); data != nil {
			return data, nil
		}
		document, err := s.Document(f)
		if err != nil {
			return nil, err
		}
		again, err := s.index.parse(context.Background(), f.content.key, f.Language, document)
		if err == nil && !again.status.HasFacts() {
			err = errors.New(again.detail)
		}
		if err != nil {
			return nil, failure.New(failure.NotParsed, "%s was not parsed: %w", f.Path, err)
		}
		held = again.unsaved.Load()
		s.index.database.saveContent(again)
	}
	if which == outlinePart {
		return expand(held.outline)
	}
	return expand(held.body)
}
