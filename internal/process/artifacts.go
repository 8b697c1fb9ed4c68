package process

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tenon/internal/failure"
	"tenon/internal/lazy"
)

// ArtifactPrefix starts the target of stored output.
const ArtifactPrefix = "artifact:"

const (
	artifactLife = 24 * time.Hour
	artifactRoom = 256 << 20
)

// Artifacts is a cache folder of output that did not fit in a reply. An id is a
// hash of the content, so only someone who was given it can ask for it.
type Artifacts string

var artifactID = lazy.Regexp(`^[0-9a-f]{16}$`)

func idOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// Save stores output and returns its target.
func (a Artifacts) Save(output string) (string, error) {
	id := idOf([]byte(output))
	if err := a.write(id, output); err != nil {
		return "", failure.New(failure.IO, "the whole output could not be stored: %w", err)
	}
	a.expire()
	return ArtifactPrefix + id, nil
}

func (a Artifacts) write(id, output string) error {
	if err := os.MkdirAll(string(a), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(a), "new-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(output)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(string(a), id))
}

// Read returns the output that has an id.
func (a Artifacts) Read(id string) (string, error) {
	if artifactID().MatchString(id) {
		a.expire()
		if content, err := os.ReadFile(filepath.Join(string(a), id)); err == nil && idOf(content) == id {
			return string(content), nil
		}
	}
	return "", failure.New(failure.NotFound, "there is no stored output %q; it is kept for a day at most, so run the command again", id)
}

// expire removes what is too old, and then the oldest until the rest fit.
func (a Artifacts) expire() {
	entries, _ := os.ReadDir(string(a)) // no folder, no artifacts
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(x, y fs.FileInfo) int { return y.ModTime().Compare(x.ModTime()) })
	var used int64
	for _, file := range files {
		if used += max(file.Size(), 64<<10); used > artifactRoom || time.Since(file.ModTime()) > artifactLife {
			_ = os.Remove(filepath.Join(string(a), file.Name())) // another server may have been first
		}
	}
}
