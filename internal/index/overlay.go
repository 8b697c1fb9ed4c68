package index

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/text"
)

// Change is the unwritten state of one path.
type Change struct {
	Path string
	// Content is the bytes that the file would hold. The caller must not change them afterwards.
	Content []byte
	// Deleted removes the file, or the folder and all in it.
	Deleted bool
	// Demanded has the file parsed even if its status would be OnDemand.
	Demanded bool
}

// Blank returns, without scanning or waiting, a snapshot of no files. Overlaying it gives the
// facts of single files through the cache.
func (x *Index) Blank(ctx context.Context) (*Snapshot, error) {
	if x.life.Err() != nil {
		return nil, errClosed()
	}
	return x.newSnapshot(loadSetup(x.root), nil, nil, nil), ctx.Err()
}

// Overlay returns the snapshot as it would be after some changes, applied in order. Nothing is
// written. A file is added even where the ignore rules would leave it out, unless it is binary.
func (s *Snapshot) Overlay(ctx context.Context, changes []Change) (*Snapshot, error) {
	if len(changes) == 0 {
		return s, nil
	}
	made := make([]*File, len(changes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workerCount())
	for i, change := range changes {
		if !change.Deleted {
			group.Go(func() (err error) {
				made[i], err = s.unwrittenFile(ctx, change)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	files := slices.Clone(s.files)
	for i, change := range changes {
		at, exists := slices.BinarySearchFunc(files, change.Path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
		switch {
		case made[i] != nil && exists:
			files[at] = made[i]
		case made[i] != nil:
			files = slices.Insert(files, at, made[i])
		case exists:
			files = slices.Delete(files, at, at+1)
		case change.Deleted:
			inside := change.Path + "/"
			files = slices.DeleteFunc(files, func(f *File) bool { return strings.HasPrefix(f.Path, inside) })
		}
	}
	return s.index.newSnapshot(s.setup, files, s.skipped, s.problems), nil
}

// Language returns the language that a file would have, or nil.
func (s *Snapshot) Language(path string, source []byte) *lang.Language {
	return s.setup.detect(path, source)
}

// unwrittenFile returns nil for binary content.
func (s *Snapshot) unwrittenFile(ctx context.Context, change Change) (*File, error) {
	document := text.Decode(change.Content)
	if document.IsBinary() {
		return nil, nil
	}
	f := s.setup.describe(change.Path, int64(len(change.Content)), sha256.Sum256(change.Content), document.Text)
	f.unwritten = document
	if f.Status == OnDemand && change.Demanded {
		f.Status = Parsed
	}
	if f.Status != Parsed {
		return f, nil
	}
	key := s.setup.keyOf(f)
	c := s.index.knownContent(key)
	if c == nil {
		var err error
		if c, err = s.index.parse(ctx, key, f.Language, document); err != nil {
			f.Status, f.Detail = Failed, err.Error()
			return f, ctx.Err()
		}
		retain(&s.index.recent, recentKey{key, overlayPart}, c, 2*len(change.Content))
	}
	f.setContent(c)
	return f, nil
}

// Extract returns the facts of a source that is not in the root. They are cached as a file's are.
func (s *Snapshot) Extract(ctx context.Context, language *lang.Language, source []byte) (*facts.File, error) {
	f := &File{Path: "a " + language.Name + " source", Language: language.Name, Hash: sha256.Sum256(source), unwritten: text.Decode(source)}
	key := s.setup.keyOf(f)
	if file := recall[facts.File](&s.index.recent, recentKey{key, factsPart}); file != nil {
		return file, nil
	}
	c := s.index.knownContent(key)
	if c == nil {
		var err error
		if c, err = s.index.parse(ctx, key, f.Language, f.unwritten); err != nil {
			return nil, err
		}
		s.index.database.saveContent(c)
	}
	f.setContent(c)
	return s.Facts(f)
}
