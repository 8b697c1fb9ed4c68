package config

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"tenon/internal/failure"
)

// Dirs says where state is kept. The folders are created by whoever first writes there.
type Dirs struct {
	// Cache holds what can be computed again: indexes and compiled grammars.
	Cache string
	// Data holds what cannot: memory, tasks and the journal.
	Data string
}

// DirsUnder puts all state under one folder.
func DirsUnder(dir string) Dirs {
	return Dirs{Cache: filepath.Join(dir, "cache"), Data: filepath.Join(dir, "data")}
}

// UserDirs returns the user's folders: under TENON_STATE_DIR if set, else where the system keeps such things.
func UserDirs() (Dirs, error) {
	dir := os.Getenv("TENON_STATE_DIR")
	if former := os.Getenv("MALONG_STATE_DIR"); dir == "" && former != "" {
		dir = filepath.Join(former, "tenon") // apart from Malong's own files
	}
	if dir != "" {
		dir, err := filepath.Abs(dir)
		return DirsUnder(dir), err
	}
	dirs, err := systemDirs()
	if err != nil {
		return Dirs{}, failure.New(failure.Unavailable, "no folder for Tenon's state (%w): set TENON_STATE_DIR", err)
	}
	return dirs, nil
}

func systemDirs() (Dirs, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return Dirs{}, err
	}
	if runtime.GOOS == "windows" {
		// The local profile, since a roaming one may be on a share, where SQLite's log does not work.
		return DirsUnder(filepath.Join(cache, "tenon")), nil
	}
	data := os.Getenv("XDG_DATA_HOME")
	if runtime.GOOS == "darwin" {
		data, err = os.UserConfigDir()
	} else if !filepath.IsAbs(data) {
		data, err = os.UserHomeDir()
		data = filepath.Join(data, ".local", "share")
	}
	return Dirs{Cache: filepath.Join(cache, "tenon"), Data: filepath.Join(data, "tenon")}, err
}

// Grammars holds those that the user has added.
func (d Dirs) Grammars() string { return filepath.Join(d.Data, "grammars") }

// RootCache returns the cache folder of one root, given by its real path.
func (d Dirs) RootCache(root string) string { return filepath.Join(d.Cache, "roots", RootKey(root)) }

// RootData returns the data folder of one root, given by its real path.
func (d Dirs) RootData(root string) string { return filepath.Join(d.Data, "roots", RootKey(root)) }

// RootKey names the folder for a root, given by its real path: a readable name and a hash.
// Stored data is found by this key, so it must never change.
func RootKey(root string) string {
	return rootKey(filepath.Clean(root), runtime.GOOS == "windows" || runtime.GOOS == "darwin")
}

func rootKey(root string, foldCase bool) string {
	if foldCase {
		root = strings.ToLower(root)
	}
	name := strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' {
			return c
		}
		return '_'
	}, filepath.Base(root))
	sum := sha256.Sum256([]byte(root))
	return name[:min(len(name), 32)] + "-" + hex.EncodeToString(sum[:8])
}
