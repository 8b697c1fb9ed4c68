package clients

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"tenon/internal/clients/entry"
	"tenon/internal/failure"
	"tenon/internal/workspace"
)

// Target is one client in one scope.
type Target struct {
	Client *Client
	System System
	// Project is the real path of a root, or "" for the user's own settings.
	Project string
}

// Scope returns "user" or "project".
func (t Target) Scope() string {
	if t.Project == "" {
		return "user"
	}
	return "project"
}

func (t Target) place() (place, error) {
	if t.Project == "" {
		p := t.Client.user(t.System)
		if !filepath.IsAbs(p.files[0]) {
			return place{}, failure.New(failure.Unavailable, "there is no home folder, where %s keeps its settings", t.Client.Title)
		}
		if !filepath.IsAbs(p.skills) {
			p.skills = ""
		}
		return p, nil
	}
	if t.Client.project.files == nil {
		return place{}, failure.New(failure.InvalidInput, "%s reads no servers from a project; leave out --scope, and name the project with --workspace", t.Client.Title)
	}
	p := place{skills: filepath.Join(t.Project, t.Client.project.skills)}
	for _, name := range t.Client.project.files {
		p.files = append(p.files, filepath.Join(t.Project, name))
	}
	return p, nil
}

// maxProjectFile bounds the stack that parsing a repository's file can take.
const maxProjectFile = 256 << 10

// file is a file as it was read.
type file struct {
	// path is the client's name for it, and real where its links lead.
	path, real string
	exists     bool
	content    []byte
}

func (t Target) read(path string) (f file, err error) {
	f.path = path
	if f.real, err = followLinks(path, maxLinks); err != nil {
		return f, workspace.Failure(path, err)
	}
	limit := int64(workspace.MaxFileSize)
	if t.Project != "" {
		limit = maxProjectFile
		// A repository is untrusted: its links must not lead a write to the user's other files.
		rel, err := filepath.Rel(t.Project, f.real)
		if err != nil || !filepath.IsLocal(rel) || workspace.Blocked(filepath.ToSlash(rel), false) != "" {
			return f, failure.New(failure.OutsideRoot, "%s leads to %s, which is not one of the project's files", path, f.real)
		}
	}
	info, err := os.Stat(f.real)
	switch {
	case workspace.IsMissing(err):
		return f, nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > limit):
		return f, failure.New(failure.Unsupported, "%s is not a regular file of at most %d KB", path, limit>>10)
	}
	f.content, err = os.ReadFile(f.real)
	f.exists = true
	return f, workspace.Failure(path, err)
}

const maxLinks = 40

// followLinks also follows those that lead to something missing, up to a number of them.
func followLinks(path string, most int) (string, error) {
	real, err := filepath.EvalSymlinks(path)
	if !workspace.IsMissing(err) || filepath.Dir(path) == path {
		return real, err
	}
	dir, err := followLinks(filepath.Dir(path), most)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	next, _ := os.Readlink(path) // anything else has no destination
	switch {
	case next == "":
		return path, nil
	case !filepath.IsAbs(next):
		next = filepath.Join(dir, next)
	}
	if most == 0 {
		return "", errors.New("too many links")
	}
	return followLinks(next, most-1)
}

// settings is one of a client's files, with its entry or nil.
type settings struct {
	file
	entry entry.Values
}

func (t Target) readSettings(path string) (s settings, err error) {
	if s.file, err = t.read(path); err != nil {
		return s, err
	}
	s.entry, err = entry.Read(t.Client.format, s.content)
	return s, s.refusal(err)
}

// refusal names the file in an error about its content.
func (f file) refusal(err error) error {
	if err == nil {
		return nil
	}
	cause := failure.From(err)
	refused := failure.New(cause.Code, "%s: %s", f.path, cause.Message)
	refused.Details = cause.Details
	return refused.With("file", f.path)
}

// holders returns the files that have the entry, each once.
func (t Target) holders(p place) (holders []settings, err error) {
	for _, path := range slices.Concat(p.files, p.others) {
		s, err := t.readSettings(path)
		if err != nil {
			return nil, err
		}
		if s.entry != nil && !slices.ContainsFunc(holders, func(other settings) bool { return other.real == s.real }) {
			holders = append(holders, s)
		}
	}
	return holders, nil
}

// Installed is an entry that a client has.
type Installed struct {
	File string
	// Command is the program and its arguments. It is nil for an entry that starts none.
	Command []string
}

// Installed returns the entries. A scope that the client lacks has none.
func (t Target) Installed() (all []Installed, err error) {
	p, _ := t.place() // empty, if there is none
	holders, err := t.holders(p)
	for _, s := range holders {
		all = append(all, Installed{s.path, commandLine(s.entry)})
	}
	return all, err
}
