package journal

import (
	"bytes"
	"io/fs"
	"os"
	"path"

	"tenon/internal/failure"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// Kind is what stands at a path. The values are stored.
type Kind string

// The kinds.
const (
	Absent Kind = ""
	File   Kind = "file"
	Folder Kind = "folder"
	Link   Kind = "link"
)

// DefaultMode leaves the mode of a new file or folder to the user's umask.
const DefaultMode = -1

// HardLinkNote is the format of what to tell whoever replaces a file that is [HardLinked].
const HardLinkNote = "%s has other hard links; they keep the old content and are no longer the same file"

// State is what a path holds at one moment. The zero value is an absent path.
type State struct {
	Kind Kind
	// Mode is the permissions in their Unix form, 0 to 07777, or DefaultMode.
	Mode int
	// Content is a file's bytes or a link's destination.
	Content []byte
}

// Version returns a file's version, and "" for any other kind.
func (s State) Version() string {
	if s.Kind != File {
		return ""
	}
	return text.Version(s.Content)
}

// holds reports whether s has the kind and content of other, in whatever mode.
func (s State) holds(other State) bool {
	return s.Kind == other.Kind && bytes.Equal(s.Content, other.Content)
}

// Step takes one path from one state to another. A move is two steps.
type Step struct {
	// Path is root-relative and leads through no link.
	Path     string
	Old, New State
}

// IsEmpty reports whether the step changes nothing.
func (s Step) IsEmpty() bool { return s.Old.holds(s.New) && s.Old.Mode == s.New.Mode }

func (s Step) reversed() Step { return Step{s.Path, s.New, s.Old} }

// reachedBy reports whether now is the step's outcome. The mode counts only
// where nothing else changes, since a later chmod does not take an edit back.
func (s Step) reachedBy(now State) bool {
	return now.holds(s.New) && (!s.Old.holds(s.New) || now.Mode == s.New.Mode)
}

// swapsFolder reports whether the path must be emptied before it is filled again.
func (s Step) swapsFolder() bool {
	return s.Old.Kind != Absent && s.New.Kind != Absent && (s.Old.Kind == Folder) != (s.New.Kind == Folder)
}

// Inspect reads what stands at a root-relative path now. It follows no link: a
// path below one is absent.
func (w *Writer) Inspect(rel string) (State, error) {
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(w.root.Abs(dir)); err == nil && !info.IsDir() {
			return State{}, nil
		}
	}
	info, err := w.files.Lstat(rel)
	switch {
	case workspace.IsMissing(err):
		return State{}, nil
	case err != nil:
		return State{}, workspace.Failure(rel, err)
	case info.IsDir():
		return State{Kind: Folder, Mode: unixMode(info.Mode())}, nil
	case info.Mode()&fs.ModeSymlink != 0:
		destination, err := w.files.Readlink(rel)
		return State{Kind: Link, Content: []byte(destination)}, workspace.Failure(rel, err)
	}
	content, err := w.root.ReadFile(rel, workspace.MaxFileSize)
	return State{Kind: File, Mode: unixMode(info.Mode()), Content: content}, err
}

// expect fails unless the path still holds the step's old state.
func (w *Writer) expect(step Step) error {
	now, err := w.Inspect(step.Path)
	if err == nil && (!now.holds(step.Old) || now.Kind == File && now.Mode != step.Old.Mode) {
		return failure.New(failure.VersionConflict, "%s was changed by another program during the edit", step.Path).
			With("file", step.Path)
	}
	return err
}

var specialBits = map[int]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky}

func unixMode(mode fs.FileMode) int {
	unix := int(mode.Perm())
	for bit, flag := range specialBits {
		if mode&flag != 0 {
			unix |= bit
		}
	}
	return unix
}

func fileMode(unix int) fs.FileMode {
	mode := fs.FileMode(unix).Perm()
	for bit, flag := range specialBits {
		if unix&bit != 0 {
			mode |= flag
		}
	}
	return mode
}
