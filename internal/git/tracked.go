package git

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

const maxIndexFile = 1 << 30

// IndexFile returns the file whose change may change Tracked.
func (r *Repo) IndexFile() string { return filepath.Join(r.Dir, "index") }

// Tracked returns the sorted paths of the tracked files and submodules, relative to Top with "/".
// It reads git's index itself, and runs git only when that is split.
func (r *Repo) Tracked(ctx context.Context) ([]string, error) {
	data, err := readRegular(r.IndexFile(), maxIndexFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	hashSize := 20
	if strings.EqualFold(r.setting("extensions", "objectformat"), "sha256") {
		hashSize = 32
	}
	paths, ok := parseIndex(data, hashSize)
	if !ok {
		listing, err := r.Run(ctx, "ls-files", "-z")
		if err != nil {
			return nil, err
		}
		paths = strings.FieldsFunc(string(listing), func(c rune) bool { return c == 0 })
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil // A conflict lists a path once per side.
}

// parseIndex reads the paths of an index of version 2, 3 or 4, as gitformat-index(5) defines them.
func parseIndex(data []byte, hashSize int) (paths []string, ok bool) {
	const headerSize = 12
	if len(data) < headerSize+hashSize || string(data[:4]) != "DIRC" {
		return nil, false
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return nil, false
	}
	rest, path := data[headerSize:len(data)-hashSize], ""
	for range count {
		if path, rest, ok = parseEntry(rest, path, version, hashSize); !ok {
			return nil, false
		}
		// A sparse index lists folders that are not checked out.
		if !strings.HasSuffix(path, "/") {
			paths = append(paths, path)
		}
	}
	for len(rest) >= 8 {
		if string(rest[:4]) == "link" {
			return nil, false
		}
		rest = rest[min(8+uint64(binary.BigEndian.Uint32(rest[4:])), uint64(len(rest))):]
	}
	return paths, len(rest) == 0
}

// parseEntry reads the entry that data starts with. In version 4 its path builds on the previous one.
func parseEntry(data []byte, previous string, version uint32, hashSize int) (path string, rest []byte, ok bool) {
	const (
		statSize     = 40
		extendedFlag = 0x4000
	)
	at := statSize + hashSize + 2
	if len(data) < at {
		return "", nil, false
	}
	if binary.BigEndian.Uint16(data[at-2:])&extendedFlag != 0 {
		at += 2
	}
	prefix := ""
	if version == 4 {
		dropped, size := offsetVarint(data[min(at, len(data)):])
		if size == 0 || dropped > len(previous) {
			return "", nil, false
		}
		prefix, at = previous[:len(previous)-dropped], at+size
	}
	length := bytes.IndexByte(data[min(at, len(data)):], 0)
	if length < 0 || len(prefix)+length > 1<<15 {
		return "", nil, false
	}
	end := at + length + 1
	if version < 4 {
		end = (end + 7) &^ 7
	}
	return prefix + string(data[at:at+length]), data[min(end, len(data)):], true
}

// offsetVarint reads git's variable-length integer; size is 0 if it is malformed or absurd.
func offsetVarint(data []byte) (value, size int) {
	for i, b := range data[:min(len(data), 3)] {
		value |= int(b & 0x7f)
		if b < 0x80 {
			return value, i + 1
		}
		value = (value + 1) << 7
	}
	return 0, 0
}
