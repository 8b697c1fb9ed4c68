package sandbox

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The compile cache only saves time, so no error in it reaches a caller: at
// worst the module is compiled again.

const (
	cacheFolderPrefix = "module-"
	sealSuffix        = ".crc"
	// A module's folder is removed when nobody has loaded it for this long.
	cacheExpiry = 30 * 24 * time.Hour
)

// compileWithCache tries the module's cache folder, then that folder emptied,
// and then no cache.
func compileWithCache(ctx context.Context, wasm []byte, cacheDir, version string) (*module, error) {
	if cacheDir == "" {
		return compile(ctx, wasm, "")
	}
	dir := filepath.Join(cacheDir, cacheFolderPrefix+version[:16])
	for range 2 {
		sound := dropDamagedEntries(dir)
		if sound == nil {
			break
		}
		if m, err := compile(ctx, wasm, dir); err == nil {
			sealNewEntries(dir, sound)
			now := time.Now()
			_ = os.Chtimes(dir, now, now)
			dropExpiredFolders(cacheDir)
			return m, nil
		}
		_ = os.RemoveAll(dir)
	}
	return compile(ctx, wasm, "")
}

// cacheEntries lists the files that wazero has finished writing under dir.
func cacheEntries(dir string) (entries []string) {
	folders, _ := os.ReadDir(dir)
	for _, folder := range folders {
		files, _ := os.ReadDir(filepath.Join(dir, folder.Name()))
		for _, file := range files {
			if !strings.Contains(file.Name(), ".") {
				entries = append(entries, filepath.Join(dir, folder.Name(), file.Name()))
			}
		}
	}
	return entries
}

// sealOf checksums a whole entry. wazero checks only the machine code in it,
// and would jump to a damaged function offset.
func sealOf(entry string) (string, error) {
	data, err := os.ReadFile(entry)
	return fmt.Sprintf("%d %08x", len(data), crc32.ChecksumIEEE(data)), err
}

// dropDamagedEntries returns the entries that match their seals. It returns nil
// if a damaged one could not be removed.
func dropDamagedEntries(dir string) map[string]bool {
	sound := map[string]bool{}
	for _, entry := range cacheEntries(dir) {
		want, _ := os.ReadFile(entry + sealSuffix) // a missing seal matches nothing
		if got, err := sealOf(entry); err == nil && got == string(want) {
			sound[entry] = true
		} else if os.RemoveAll(entry) != nil {
			return nil
		}
	}
	return sound
}

func sealNewEntries(dir string, sealed map[string]bool) {
	for _, entry := range cacheEntries(dir) {
		if sealed[entry] {
			continue
		}
		if seal, err := sealOf(entry); err == nil {
			_ = os.WriteFile(entry+sealSuffix, []byte(seal), 0o600) // an unsealed entry is compiled again
		}
	}
}

func dropExpiredFolders(cacheDir string) {
	folders, _ := os.ReadDir(cacheDir)
	for _, folder := range folders {
		info, err := folder.Info()
		if err == nil && strings.HasPrefix(folder.Name(), cacheFolderPrefix) && time.Since(info.ModTime()) > cacheExpiry {
			_ = os.RemoveAll(filepath.Join(cacheDir, folder.Name()))
		}
	}
}
