package journal

import (
	"errors"
	"path/filepath"

	"tenon/internal/failure"
	"tenon/internal/workspace"
)

// ReplaceUnrecorded takes one file outside the roots, given by its real path, from old to now in
// a single step, with no history. A file that exists keeps its mode, owner and attributes, and
// one that no longer holds old is left alone.
func ReplaceUnrecorded(path string, old, now State) error {
	root, err := workspace.Open(filepath.Dir(path), true)
	if err != nil {
		return err
	}
	files, err := root.OpenForWriting()
	if err != nil {
		return err
	}
	defer files.Close()
	w, name := &Writer{Journal: &Journal{root: root}, files: files}, filepath.Base(path)
	found, err := w.Inspect(name)
	if err != nil {
		return err
	}
	if !found.holds(old) {
		return failure.New(failure.VersionConflict, "another program has just changed %s; try again", path)
	}
	if found.Kind == File {
		if now.Mode = found.Mode; found.Mode&0o222 == 0 || forbidden(path) {
			return failure.New(failure.ReadOnly, "%s is a read-only file; make it writable first", path).With("file", path)
		}
	}
	_, err = w.apply(newID("file"), []Step{{name, found, now}})
	if cause, known := errors.AsType[*failure.Error](err); known {
		return failure.New(cause.Code, "in %s, %w", root.Path(), err)
	}
	return err
}
