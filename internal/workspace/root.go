// Package workspace confines file access to a root folder.
//
// Paths inside Tenon are root-relative, clean and slash-separated; "." is the
// root itself. [Root.Rel] makes one from whatever a caller wrote.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"tenon/internal/failure"
)

// Root is a folder that Tenon may read, and perhaps write. It holds no open
// handle, and is safe for concurrent use.
type Root struct {
	path     string
	writable bool
	foldCase bool
}

// Open returns the root at dir, which must be an existing folder.
func Open(dir string, writable bool) (*Root, error) {
	real, err := filepath.Abs(dir)
	if err == nil {
		real, err = filepath.EvalSymlinks(real)
	}
	if err != nil {
		return nil, Failure(dir, err)
	}
	info, err := os.Stat(real)
	if err != nil {
		return nil, Failure(dir, err)
	}
	if !info.IsDir() {
		return nil, failure.New(failure.InvalidInput, "%s is not a folder", dir)
	}
	root := &Root{path: real, writable: writable, foldCase: ignoresCase(real, info)}
	if root.foldCase {
		top := filepath.VolumeName(real) + string(filepath.Separator)
		root.path = filepath.Join(top, filepath.FromSlash(spellAsOnDisk(top, filepath.ToSlash(strings.TrimPrefix(real, top)))))
	}
	return root, nil
}

// ignoresCase reports whether dir is also found under the opposite letter case.
func ignoresCase(dir string, info fs.FileInfo) bool {
	swapped := strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, dir)
	other, err := os.Stat(swapped)
	return swapped != dir && err == nil && os.SameFile(info, other)
}

// Path returns the root's absolute path, free of links. It is the root's identity.
func (r *Root) Path() string { return r.path }

// Writable reports whether files in the root may be changed.
func (r *Root) Writable() bool { return r.writable }

// Abs returns the absolute path of a root-relative one. It checks nothing.
func (r *Root) Abs(rel string) string { return filepath.Join(r.path, filepath.FromSlash(rel)) }

// OpenForWriting returns a handle that cannot leave the root; the caller closes
// it. Paths given to it must come from [Root.Resolve] or [Root.ResolveEntry].
func (r *Root) OpenForWriting() (*os.Root, error) {
	if err := r.CheckWritable(); err != nil {
		return nil, err
	}
	handle, err := os.OpenRoot(r.path)
	return handle, Failure(r.path, err)
}

// CheckWritable fails for a read-only root.
func (r *Root) CheckWritable() error {
	if !r.writable {
		return failure.New(failure.ReadOnly, "%s is a read-only root", r.path)
	}
	return nil
}

// Failure words a file system error by the path that the caller knows, dropping
// the paths inside err, which may be where a link leads. Nil stays nil.
func Failure(path string, err error) error {
	if _, known := errors.AsType[*failure.Error](err); known || err == nil {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	if IsMissing(err) {
		return failure.New(failure.NotFound, "%s: %w", path, fs.ErrNotExist)
	}
	return failure.New(failure.IO, "%s: %w", path, err)
}

// IsMissing reports whether err says that a path does not exist, which includes
// a path that leads through a file.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
