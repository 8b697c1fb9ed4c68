// Package git finds repositories and runs git without running anything that a repository names.
// Only Run needs git to be installed; the rest reads files.
package git

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Repo is one working tree. Its paths are absolute, with links resolved.
type Repo struct {
	// Top is the top of the working tree.
	Top string
	// Dir holds the working tree's own HEAD and index.
	Dir string
	// CommonDir holds what all working trees of the repository share.
	CommonDir string
}

// Find returns the working tree that holds dir, or nil.
func Find(dir string) *Repo {
	dir, err := realPath(dir)
	if err != nil {
		return nil
	}
	for {
		if repo := At(dir); repo != nil {
			return repo
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

// At returns the working tree whose top is the real path top, or nil.
func At(top string) *Repo {
	dir := filepath.Join(top, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	if !info.IsDir() {
		pointer, ok := strings.CutPrefix(readLine(dir), "gitdir: ")
		if !ok {
			return nil
		}
		dir = relativeTo(top, pointer)
	}
	if dir, err = realPath(dir); err != nil || readLine(filepath.Join(dir, "HEAD")) == "" {
		return nil
	}
	repo := &Repo{Top: top, Dir: dir, CommonDir: dir}
	if pointer := readLine(filepath.Join(dir, "commondir")); pointer != "" {
		if repo.CommonDir, err = realPath(relativeTo(dir, pointer)); err != nil {
			return nil
		}
	}
	return repo
}

// Worktrees returns the tops of the repository's working trees, the main one first. A tree counts
// only if it points back at the repository, so a repository cannot claim an unrelated folder; and a
// tree that the repository does not know is alone, so it cannot claim an unrelated repository.
func (r *Repo) Worktrees() []string {
	candidates := []string{filepath.Dir(r.CommonDir)}
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // Most repositories have none.
	for _, entry := range entries {
		dir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		if pointer := readLine(filepath.Join(dir, "gitdir")); pointer != "" {
			candidates = append(candidates, filepath.Dir(relativeTo(dir, pointer)))
		}
	}
	var tops []string
	for _, candidate := range candidates {
		top, err := realPath(candidate)
		if err != nil || slices.Contains(tops, top) {
			continue
		}
		if tree := At(top); tree != nil && tree.CommonDir == r.CommonDir {
			tops = append(tops, top)
		}
	}
	if !slices.Contains(tops, r.Top) {
		return []string{r.Top}
	}
	return tops
}

// Branch returns the name of the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) Branch() string {
	if branch, ok := strings.CutPrefix(readLine(filepath.Join(r.Dir, "HEAD")), "ref: refs/heads/"); ok {
		return branch
	}
	return ""
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func relativeTo(base, path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// readLine returns the first line of a small file, or "".
func readLine(path string) string {
	data, err := readRegular(path, 8<<10)
	if err != nil {
		return ""
	}
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

// readRegular reads a regular file of bounded size. A pipe in its place would block for ever.
func readRegular(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file of a usual size")}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err = file.Stat() // Git may have replaced the file since.
	if err != nil {
		return nil, err
	}
	data := make([]byte, min(info.Size(), limit))
	_, err = io.ReadFull(file, data)
	return data, err
}
