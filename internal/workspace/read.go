package workspace

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"tenon/internal/failure"
)

// MaxFileSize is the most that Tenon holds in memory of one file.
const MaxFileSize = 256 << 20

// ReadFile returns the bytes of a regular file, following links inside the
// root. A file of more than limit bytes fails with too_large.
func (r *Root) ReadFile(rel string, limit int64) ([]byte, error) {
	file, info, err := r.OpenFile(rel)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size := info.Size()
	if size <= limit {
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if size, err = content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
			return nil, Failure(rel, err)
		}
		if size <= limit {
			return content.Bytes(), nil
		}
	}
	return nil, failure.New(failure.TooLarge, "%s has %d bytes; the limit is %d", rel, size, limit)
}

// OpenFile opens a regular file for reading part of it. The caller closes it
// before its call returns, since on Windows an open file cannot be replaced.
func (r *Root) OpenFile(rel string) (*os.File, fs.FileInfo, error) {
	file, info, err := r.open(rel)
	if err == nil && !info.Mode().IsRegular() {
		file.Close()
		return nil, nil, failure.New(failure.InvalidInput, "%s is a folder, not a file", rel)
	}
	return file, info, err
}

// ReadDir lists a folder by name, blocked entries included.
func (r *Root) ReadDir(rel string) ([]fs.DirEntry, error) {
	dir, info, err := r.open(rel)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if !info.IsDir() {
		return nil, failure.New(failure.InvalidInput, "%s is a file, not a folder", rel)
	}
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, Failure(rel, err)
}

// Stat describes what a path leads to.
func (r *Root) Stat(rel string) (fs.FileInfo, error) {
	real, err := r.Resolve(rel)
	if err != nil {
		return nil, err
	}
	info, err := os.Lstat(r.Abs(real))
	return info, Failure(rel, err)
}

// open opens a regular file or a folder.
func (r *Root) open(rel string) (*os.File, fs.FileInfo, error) {
	real, err := r.Resolve(rel)
	if err != nil {
		return nil, nil, err
	}
	// Merely opening a device or a pipe has effects, so look first.
	if info, err := os.Lstat(r.Abs(real)); err == nil && isSpecial(info) {
		return nil, nil, special(rel)
	}
	handle, err := os.OpenRoot(r.path)
	if err != nil {
		return nil, nil, Failure(r.path, err)
	}
	defer handle.Close()
	// O_NONBLOCK keeps a pipe that has just taken the file's place from hanging us.
	file, err := handle.OpenFile(real, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, Failure(rel, err)
	}
	info, err := file.Stat()
	if err == nil && isSpecial(info) {
		err = special(rel)
	}
	if err != nil {
		file.Close()
		return nil, nil, Failure(rel, err)
	}
	return file, info, nil
}

func isSpecial(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func special(rel string) error {
	return failure.New(failure.Unsupported, "%s is a pipe, socket or device, not a file", rel)
}
