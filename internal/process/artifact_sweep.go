package process

import (
	"os"
	"path/filepath"
	"time"
)

// Sweep counts the output that was stored before a time, and may remove it.
func (a Artifacts) Sweep(before time.Time, remove bool) (count int, bytes int64) {
	entries, _ := os.ReadDir(string(a)) // no folder, no artifacts
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !artifactID().MatchString(entry.Name()) || !info.ModTime().Before(before) {
			continue
		}
		if !remove || os.Remove(filepath.Join(string(a), entry.Name())) == nil {
			count, bytes = count+1, bytes+info.Size()
		}
	}
	return count, bytes
}
