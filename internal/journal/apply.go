package journal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"tenon/internal/failure"
	"tenon/internal/workspace"
)

// parallelSyncs lets the file system commit several staged files at once.
const parallelSyncs = 8

// application makes steps on disk and remembers how far it came.
type application struct {
	*Writer
	id string
	// steps are sorted by path, so a folder comes before what it holds.
	steps []Step
	// touched lists the steps whose path has been changed.
	touched []Step
	// cleared holds the paths emptied ahead of the rest.
	cleared map[string]bool
}

// apply returns the steps that it began, also when it fails. All content is
// staged beside its destination first, so a full disk strikes before any file
// has been replaced.
func (w *Writer) apply(id string, steps []Step) ([]Step, error) {
	a := &application{Writer: w, id: id, steps: steps, cleared: map[string]bool{}}
	for _, phase := range []func() error{a.clearTheWay, a.makeFolders, a.stageAll, a.replaceAll, a.removeAll, a.syncFolders, a.setFolderModes} {
		if err := phase(); err != nil {
			w.removeStaged(id, steps)
			return a.touched, err
		}
	}
	return a.touched, nil
}

// stagedName is derived, not random, so that recovery finds what a crash left.
func stagedName(id, rel string) string {
	sum := sha256.Sum256([]byte(rel))
	return path.Join(path.Dir(rel), fmt.Sprintf(".tenon-%s-%x.tmp", id, sum[:6]))
}

// removeStaged reports whether any staged file was left.
func (w *Writer) removeStaged(id string, steps []Step) (found bool) {
	for _, step := range steps {
		found = w.files.Remove(stagedName(id, step.Path)) == nil || found
	}
	return found
}

// clearTheWay empties the paths that turn from a folder into a file, or back.
func (a *application) clearTheWay() error {
	var doomed []Step
	swapped := map[string]bool{}
	for _, step := range a.steps {
		if step.swapsFolder() || swapped[path.Dir(step.Path)] && step.New.Kind == Absent {
			swapped[step.Path] = true
			doomed = append(doomed, step)
		}
	}
	for _, step := range slices.Backward(doomed) {
		if err := a.remove(step); err != nil {
			return err
		}
		a.cleared[step.Path] = true
	}
	return nil
}

func (a *application) makeFolders() error {
	for _, step := range a.steps {
		if step.New.Kind != Folder || step.Old.Kind == Folder {
			continue
		}
		mode := fs.ModePerm
		if step.New.Mode != DefaultMode {
			mode = fileMode(step.New.Mode).Perm() | 0o700
		}
		if err := a.change("mkdir", step, func() error { return a.files.Mkdir(step.Path, mode) }); err != nil {
			return err
		}
	}
	return nil
}

func (a *application) stageAll() error {
	type identity struct {
		sum  [sha256.Size]byte
		mode int
	}
	leaving := map[identity][]string{}
	for _, step := range a.steps {
		if step.Old.Kind == File && step.New.Kind == Absent && !a.cleared[step.Path] {
			key := identity{sha256.Sum256(step.Old.Content), step.Old.Mode}
			leaving[key] = append(leaving[key], step.Path)
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelSyncs)
	for _, step := range a.steps {
		if step.New.Kind != File && step.New.Kind != Link {
			continue
		}
		source := ""
		if len(leaving) > 0 && step.New.Kind == File && step.Old.Kind == Absent {
			key := identity{sha256.Sum256(step.New.Content), step.New.Mode}
			if sources := leaving[key]; len(sources) > 0 {
				source, leaving[key] = sources[0], sources[1:]
			}
		}
		group.Go(func() error { return workspace.Failure(step.Path, a.stage(step, source)) })
	}
	return group.Wait()
}

// stage writes a step's new content under its staged name. A file that only
// moves is linked from its source, so it stays the same file.
func (a *application) stage(step Step, source string) error {
	if err := reach("stage", step.Path); err != nil {
		return err
	}
	name := stagedName(a.id, step.Path)
	if step.New.Kind == Link {
		return a.files.Symlink(string(step.New.Content), name)
	}
	if source != "" && a.files.Link(source, name) == nil {
		return nil
	}
	mode := fs.FileMode(0o600)
	if step.New.Mode == DefaultMode {
		mode = 0o666
	}
	file, err := a.files.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = a.fill(file, step)
	if closeErr := file.Close(); err == nil {
		return closeErr
	}
	return err
}

func (a *application) fill(file *os.File, step Step) error {
	if err := reach("write", step.Path); err != nil {
		return err
	}
	if _, err := file.Write(step.New.Content); err != nil {
		return err
	}
	if step.Old.Kind == File {
		inherit(a.files, step.Path, file)
	}
	if step.New.Mode != DefaultMode {
		// A file system without modes refuses the call, but shows the right mode anyway.
		if err := file.Chmod(fileMode(step.New.Mode)); err != nil {
			if info, statErr := file.Stat(); statErr != nil || unixMode(info.Mode()) != step.New.Mode {
				return err
			}
		}
	}
	if err := reach("sync", step.Path); err != nil {
		return err
	}
	return file.Sync()
}

func (a *application) replaceAll() error {
	for _, step := range a.steps {
		if step.New.Kind != File && step.New.Kind != Link {
			continue
		}
		if err := a.change("rename", step, func() error { return a.files.Rename(stagedName(a.id, step.Path), step.Path) }); err != nil {
			return err
		}
	}
	return nil
}

func (a *application) removeAll() error {
	for _, step := range slices.Backward(a.steps) {
		if step.New.Kind == Absent && !a.cleared[step.Path] {
			if err := a.remove(step); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *application) remove(step Step) error {
	return a.change("remove", step, func() error { return a.files.Remove(step.Path) })
}

// change alters one path, after a last look that no other program has.
func (a *application) change(point string, step Step, do func() error) error {
	if err := reach(point, step.Path); err != nil {
		return workspace.Failure(step.Path, err)
	}
	expected := step
	if a.cleared[step.Path] {
		expected.Old = State{}
	}
	for pause := time.Millisecond; ; pause *= 2 {
		if err := a.expect(expected); err != nil {
			return err
		}
		err := do()
		switch {
		case err == nil:
			if !a.cleared[step.Path] {
				a.touched = append(a.touched, step)
			}
			return nil
		case !heldByAnother(err):
			return workspace.Failure(step.Path, err)
		case pause > time.Second:
			return failure.New(failure.Busy, "%s is held open by another program; close it and try again", step.Path)
		}
		time.Sleep(pause)
	}
}

// heldByAnother recognises how Windows refuses a file that is open elsewhere,
// as it briefly is for virus scanners and indexers.
func heldByAnother(err error) bool {
	const accessDenied, sharingViolation, lockViolation = 5, 32, 33
	errno, _ := errors.AsType[syscall.Errno](err)
	return runtime.GOOS == "windows" && (errno == accessDenied || errno == sharingViolation || errno == lockViolation)
}

func (a *application) syncFolders() error {
	folders := map[string]bool{}
	for _, step := range a.steps {
		folders[path.Dir(step.Path)] = true
	}
	for _, step := range a.steps {
		if step.New.Kind != Folder {
			delete(folders, step.Path)
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelSyncs)
	for folder := range folders {
		group.Go(func() error {
			err := reach("sync-folder", folder)
			if err == nil {
				err = syncFolder(a.files, folder)
			}
			return workspace.Failure(folder, err)
		})
	}
	return group.Wait()
}

// setFolderModes comes last, since a folder may lose the right to be written.
func (a *application) setFolderModes() error {
	for _, step := range slices.Backward(a.steps) {
		if step.New.Kind != Folder || step.New.Mode == DefaultMode {
			continue
		}
		if info, err := a.files.Lstat(step.Path); err == nil && unixMode(info.Mode()) == step.New.Mode {
			continue
		}
		if err := a.files.Chmod(step.Path, fileMode(step.New.Mode)); err != nil {
			return workspace.Failure(step.Path, err)
		}
	}
	return nil
}

func sortSteps(steps []Step) {
	slices.SortFunc(steps, func(a, b Step) int { return strings.Compare(a.Path, b.Path) })
}
