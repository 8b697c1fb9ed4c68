package worktree

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/process"
	"tenon/internal/project"
	"tenon/internal/workspace"
)

// Borrow links the dependencies that are installed in the user's root, whose files
// are listed, into the trial. It returns env with what makes Python prefer the trial's
// code to an editable install of the user's.
func (t *Trial) Borrow(from *workspace.Root, files []string, env process.Env) (_ process.Env, err error) {
	dirs := []string{"."}
	for _, p := range project.Detect(from, files) {
		if dirs = append(dirs, p.Dir); p.Ecosystem == project.Python {
			env = env.Prepending("PYTHONPATH", t.Root.Abs(p.Dir), t.Root.Abs(path.Join(p.Dir, "src")))
		}
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		for _, name := range []string{"node_modules", ".venv", "venv"} {
			installed, here := from.Abs(path.Join(dir, name)), t.Root.Abs(path.Join(dir, name))
			if !exists(installed) || exists(here) || !exists(filepath.Dir(here)) {
				continue
			}
			if name == "node_modules" {
				err = errors.Join(err, mirror(installed, here))
			} else {
				err = errors.Join(err, os.Symlink(installed, here))
			}
		}
	}
	return env, err
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// mirror links each package by itself. A relative link stays relative, so that a
// member of the workspace is the trial's copy and not the user's.
func mirror(installed, here string) error {
	entries, err := os.ReadDir(installed)
	err = errors.Join(err, os.Mkdir(here, 0o777))
	for _, entry := range entries {
		from, to := filepath.Join(installed, entry.Name()), filepath.Join(here, entry.Name())
		if destination, notLink := os.Readlink(from); notLink == nil {
			err = errors.Join(err, os.Symlink(destination, to))
		} else if entry.IsDir() && (strings.HasPrefix(entry.Name(), "@") || entry.Name() == ".bin") {
			err = errors.Join(err, mirror(from, to))
		} else {
			err = errors.Join(err, os.Symlink(from, to))
		}
	}
	return err
}
