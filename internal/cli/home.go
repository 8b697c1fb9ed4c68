package cli

import (
	"os"
	"path/filepath"
)

// inHome expands a leading ~, which no shell has done in a client's settings or after --flag=.
// A folder that is really named ~ wins.
func inHome(path string) string {
	if path != "~" && (len(path) < 2 || path[0] != '~' || !os.IsPathSeparator(path[1])) {
		return path
	}
	home, err := os.UserHomeDir()
	if _, missing := os.Lstat("~"); err != nil || missing == nil {
		return path
	}
	return filepath.Join(home, path[1:])
}

func (a *app) expandHome() {
	for _, paths := range [][]string{a.options.Workspaces, a.options.ReadRoots} {
		for i, path := range paths {
			paths[i] = inHome(path)
		}
	}
	a.options.Memory.DB = inHome(a.options.Memory.DB)
}
