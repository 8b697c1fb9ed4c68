package task

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"tenon/internal/index"
	"tenon/internal/index/scan"
)

// Files is the content of a workspace: a mark for each path that is not ignored.
// Marks are stored, so the way they are made stays.
type Files map[string]string

// FilesOf marks the text files of a complete snapshot by their hashes, and what the
// index does not read, such as binary files and links, by size and time.
func FilesOf(s *index.Snapshot) Files {
	files := make(Files, len(s.Files()))
	for _, f := range s.Files() {
		files[f.Path] = mark(f.Hash)
	}
	for _, skip := range s.Skipped() {
		if skip.Reason == scan.Ignored || skip.IsDir {
			continue
		}
		if info, err := os.Lstat(s.Root().Abs(skip.Path)); err == nil { // else it is gone
			files[skip.Path] = fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
		}
	}
	return files
}

func mark(hash [sha256.Size]byte) string { return hex.EncodeToString(hash[:12]) }

// Stamp is equal for equal contents.
func (f Files) Stamp() string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(f)) {
		sum.Write([]byte(path + "\x00" + f[path] + "\x00"))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// Since returns, sorted, the paths that were added, changed or removed.
func (f Files) Since(earlier Files) (changed []string) {
	for path, now := range f {
		if earlier[path] != now {
			changed = append(changed, path)
		}
	}
	for path := range earlier {
		if f[path] == "" {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	return changed
}

// has reports whether the file or folder of a target exists.
func (f Files) has(target string) bool {
	folder, _, _ := strings.Cut(target, "::")
	for path := range f {
		if holds(path, target) || holds(folder, path) || folder == "." {
			return true
		}
	}
	return false
}
