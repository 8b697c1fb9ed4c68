package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// nowhere is a folder that cannot exist: reading under it finds nothing, and writing fails.
var nowhere = filepath.Join(os.DevNull, "tenon")

// ErrNoHome is why the folders of [DirsOrNone] cannot be written.
var ErrNoHome = errors.New("there is no home folder")

// DirsOrNone is [UserDirs] for what can do without state. Where the user has no folders, it
// returns ones that hold nothing and cannot be written. A shared temporary folder would not do:
// the cache holds native code, and data must last.
func DirsOrNone() Dirs {
	if dirs, err := UserDirs(); err == nil {
		return dirs
	}
	return DirsUnder(nowhere)
}

// CheckWritable says why files could not be made in a folder, without making any. It returns
// the folder or, if that is yet to be made, the nearest one above it.
func CheckWritable(dir string) (existing string, err error) {
	if rel, err := filepath.Rel(nowhere, dir); err == nil && filepath.IsLocal(rel) {
		return "", ErrNoHome
	}
	info, err := os.Stat(dir)
	switch {
	case err != nil && filepath.Dir(dir) != dir:
		return CheckWritable(filepath.Dir(dir))
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	if err := mayWrite(dir); err != nil {
		return "", fmt.Errorf("%s cannot be written: %w", dir, err)
	}
	return dir, nil
}
