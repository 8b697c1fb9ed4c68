package process

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/failure"
)

// Which returns the files that a program's name can mean, the one that runs first.
// A name with a separator is a path from dir. Any other is looked up in env's PATH,
// less its relative entries: a repository must not stand in for a system program.
func Which(program, dir string, env Env) []string {
	var stems []string
	switch {
	case filepath.IsAbs(program):
		stems = []string{program}
	case strings.Contains(filepath.ToSlash(program), "/"):
		stems = []string{filepath.Join(dir, program)}
	default:
		for _, folder := range filepath.SplitList(env.Get("PATH")) {
			if filepath.IsAbs(folder) {
				stems = append(stems, filepath.Join(folder, program))
			}
		}
	}
	var found []string
	for _, stem := range stems {
		for _, extension := range extensionsFor(program, env) {
			info, err := os.Stat(stem + extension)
			if err == nil && !info.IsDir() && (onWindows || info.Mode()&0o111 != 0) && !slices.Contains(found, stem+extension) {
				found = append(found, stem+extension)
			}
		}
	}
	return found
}

// extensionsFor returns what may be added to a name. Of PATHEXT it keeps what can
// be started without a file association.
func extensionsFor(program string, env Env) []string {
	startable := []string{".com", ".exe", ".bat", ".cmd"}
	if !onWindows || slices.Contains(startable, strings.ToLower(filepath.Ext(program))) {
		return []string{""}
	}
	listed := strings.Split(strings.ToLower(cmp.Or(env.Get("PATHEXT"), strings.Join(startable, ";"))), ";")
	return slices.DeleteFunc(listed, func(extension string) bool { return !slices.Contains(startable, extension) })
}

// Find returns the file that runs for a program's name.
func Find(program, dir string, env Env) (string, error) {
	if found := Which(program, dir, env); len(found) > 0 {
		return found[0], nil
	}
	switch {
	case strings.ContainsAny(program, " |&;<>"):
		return "", failure.New(failure.NotFound, "there is no program %q; no shell reads it, so put its arguments in args", program)
	case strings.Contains(filepath.ToSlash(program), "/"):
		return "", failure.New(failure.NotFound, "%s is not an executable file", program)
	case len(Which("./"+program, dir, env)) > 0:
		return "", failure.New(failure.NotFound, "%s is not on the PATH; for the one in cwd, write ./%[1]s", program)
	}
	return "", failure.New(failure.NotFound, "%s is not installed, or not on the PATH", program)
}
