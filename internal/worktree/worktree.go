// Package worktree tries a change on a git branch, in a folder of its own, so that
// the user's files are touched only once it has passed.
package worktree

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/git"
	"tenon/internal/journal"
	"tenon/internal/workspace"
)

// Trial is a change, committed on a branch that is checked out in a temporary folder.
type Trial struct {
	// Root is the counterpart of the user's root in that folder.
	Root *workspace.Root
	// Branch holds Commit, and Onto is the user's branch.
	Branch, Commit, Onto string

	repo *git.Repo
	// base is the commit that the trial started from.
	base, folder string
	// paths are those of the change's files, from the top of the repository.
	paths []string
}

// Begin commits steps on a new branch from HEAD. The working tree must be clean, or
// what passes there would not be what the user has.
func Begin(ctx context.Context, root *workspace.Root, steps []journal.Step, message string) (_ *Trial, err error) {
	t := &Trial{repo: git.Find(root.Path()), Branch: "tenon/" + strings.ToLower(rand.Text()[:10])}
	if t.repo == nil {
		return nil, failure.New(failure.Unavailable, "worktree needs a git repository; verify works without one")
	}
	if t.Onto = t.repo.Branch(); t.Onto == "" {
		return nil, failure.New(failure.Unavailable, "worktree needs a branch to merge into, and HEAD is detached")
	}
	if t.base, err = line(t.repo.Run(ctx, "rev-parse", "--verify", "HEAD")); err != nil {
		return nil, failure.New(failure.Unavailable, "worktree needs a commit to start from: %w", err)
	}
	below, err := filepath.Rel(t.repo.Top, root.Path())
	if err != nil {
		return nil, err
	}
	if err := t.requireClean(ctx); err != nil {
		return nil, err
	}
	if err := t.accept(ctx, filepath.ToSlash(below), steps); err != nil {
		return nil, err
	}
	if t.folder, err = os.MkdirTemp("", "tenon-worktree-"); err != nil {
		return nil, failure.New(failure.IO, "no folder for a worktree: %w", err)
	}
	if err := t.build(ctx, below, steps, message); err != nil {
		return nil, errors.Join(err, t.Close(ctx, false))
	}
	return t, nil
}

func line(out []byte, err error) (string, error) { return strings.TrimSpace(string(out)), err }

func (t *Trial) requireClean(ctx context.Context) error {
	changed, err := line(t.repo.Run(ctx, "status", "--porcelain", "--untracked-files=no"))
	if err == nil && changed != "" {
		first, _, _ := strings.Cut(changed, "\n")
		return failure.New(failure.VersionConflict, "worktree needs a clean working tree, and git lists %q; commit first, or use verify alone", first)
	}
	return err
}

// accept notes the paths of a change, if git can commit it faithfully.
func (t *Trial) accept(ctx context.Context, below string, steps []journal.Step) error {
	tracked, err := t.repo.Tracked(ctx)
	if err != nil {
		return err
	}
	for _, step := range steps {
		file := path.Join(below, step.Path)
		if isTrackable(step.Old) && !slices.Contains(tracked, file) {
			return failure.New(failure.Unsupported, "git does not track %s; commit it first, or use verify alone", step.Path)
		}
		if isTrackable(step.Old) || isTrackable(step.New) {
			t.paths = append(t.paths, file)
		}
	}
	if t.paths == nil {
		return failure.New(failure.InvalidInput, "these edits change nothing that git can commit")
	}
	// A repository's own filters are not run, so a file that one encrypts would be committed in the clear.
	for paths := range slices.Chunk(t.paths, pathsPerCommand) {
		out, err := t.repo.Run(ctx, "check-attr", append([]string{"-z", "filter", "--"}, paths...)...)
		if err != nil {
			return err
		}
		for entry := range slices.Chunk(strings.Split(string(out), "\x00"), 3) {
			if len(entry) == 3 && entry[2] != "unspecified" && entry[2] != "unset" {
				return failure.New(failure.Unsupported, "git filters %s through %q, which worktree does not run; use verify alone", entry[0], entry[2])
			}
		}
	}
	return nil
}

const pathsPerCommand = 100

func isTrackable(s journal.State) bool { return s.Kind == journal.File || s.Kind == journal.Link }

func (t *Trial) top() string { return filepath.Join(t.folder, filepath.Base(t.repo.Top)) }

func (t *Trial) build(ctx context.Context, below string, steps []journal.Step, message string) (err error) {
	if _, err := t.repo.Run(ctx, "worktree", "add", "--quiet", "-b", t.Branch, t.top(), t.base); err != nil {
		return err
	}
	dir := filepath.Join(t.top(), below)
	if err := write(t.top(), below, steps); err != nil {
		return failure.New(failure.IO, "the change cannot be written in the worktree: %w", err)
	}
	if t.Root, err = workspace.Open(dir, true); err != nil {
		return err
	}
	branch := git.Find(dir)
	if branch == nil || branch.CommonDir != t.repo.CommonDir || branch.Top == t.repo.Top {
		return failure.New(failure.IO, "git did not make a worktree at %s", t.top())
	}
	if _, err := branch.Run(ctx, "add", "--all"); err != nil {
		return err
	}
	if _, err := branch.Run(ctx, "commit", "--quiet", "--message="+message); err != nil {
		return err
	}
	t.Commit, err = line(branch.Run(ctx, "rev-parse", "HEAD"))
	return err
}

// write makes steps in a folder that is Tenon's own, and so needs no journal.
func write(top, below string, steps []journal.Step) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, step := range steps {
		if step.Old.Kind != journal.Absent && (step.Old.Kind != journal.Folder || step.New.Kind != journal.Folder) {
			err = errors.Join(err, root.RemoveAll(filepath.Join(below, step.Path)))
		}
	}
	for _, step := range steps {
		file, mode := filepath.Join(below, step.Path), fs.FileMode(0o666)
		if step.New.Mode != journal.DefaultMode {
			mode = fs.FileMode(step.New.Mode).Perm()
		}
		switch step.New.Kind {
		case journal.Folder:
			err = errors.Join(err, root.MkdirAll(file, 0o777))
		case journal.File:
			err = errors.Join(err, root.MkdirAll(filepath.Dir(file), 0o777), root.WriteFile(file, step.New.Content, mode))
		case journal.Link:
			err = errors.Join(err, root.MkdirAll(filepath.Dir(file), 0o777), root.Symlink(string(step.New.Content), file))
		}
	}
	return err
}

// Merge fast-forwards the user's branch. apply must make the change in the user's
// files, so that they are written, and can be undone, like any other. It is not
// called if the branch or the working tree has moved on since Begin.
func (t *Trial) Merge(ctx context.Context, apply func() error) error {
	head, err := line(t.repo.Run(ctx, "rev-parse", "--verify", "HEAD"))
	if err != nil {
		return err
	}
	if head != t.base || t.repo.Branch() != t.Onto {
		return failure.New(failure.VersionConflict, "HEAD moved while the change was being verified")
	}
	if err := t.requireClean(ctx); err != nil {
		return err
	}
	if err := apply(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if _, err := t.repo.Run(ctx, "update-ref", "-m", "merge "+t.Branch+": Fast-forward", "refs/heads/"+t.Onto, t.Commit, t.base); err != nil {
		return err
	}
	for paths := range slices.Chunk(t.paths, pathsPerCommand) {
		if _, err := t.repo.Run(ctx, "reset", append([]string{"--quiet", t.Commit, "--"}, paths...)...); err != nil {
			return failure.New(failure.IO, "the branch was merged, but git's index is behind it; run git reset: %w", err)
		}
	}
	return nil
}

// Close removes the folder, and unless it is to be kept, the branch.
func (t *Trial) Close(ctx context.Context, keepBranch bool) error {
	ctx = context.WithoutCancel(ctx)
	// Removed first, and not by git, so that no link to the user's dependencies is followed.
	err := os.RemoveAll(t.folder)
	_, unregistered := t.repo.Run(ctx, "worktree", "remove", "--force", t.top())
	if !keepBranch {
		_, deleted := t.repo.Run(ctx, "update-ref", "-d", "refs/heads/"+t.Branch)
		err = errors.Join(err, deleted)
	}
	return errors.Join(err, unregistered)
}
