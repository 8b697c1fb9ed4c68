package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/process"
	"tenon/internal/project"
)

// unit is one kind of check of one project.
type unit struct {
	*Checker
	*project.Project
	kind Kind
	// parts are nil for the whole project.
	parts []Part
	// modules are the folders of the projects that its build takes in, and its own.
	modules []string
}

// offline keeps package managers from fetching what is missing.
var offline = []string{
	"CI=true", "GOPROXY=off", "GONOPROXY=none", "CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0", "UV_OFFLINE=1", "PIP_NO_INDEX=1",
	"COREPACK_ENABLE_NETWORK=0", "YARN_ENABLE_NETWORK=0", "npm_config_offline=true", "npm_config_update_notifier=false",
	// Python takes a cached module for current if size and second are the same.
	"PYTHONDONTWRITEBYTECODE=1",
}

func (u unit) command(format, program string, args ...string) *command {
	step := Step{Check: u.kind, Dir: u.Dir, Command: process.Command{Program: program, Args: args}}
	return &command{Step: step, env: u.Env.With(offline...), format: format, project: u.Project}
}

// only is [unit.command] for a check that needs no other.
func (u unit) only(format, program string, args ...string) []*command {
	return []*command{u.command(format, program, args...)}
}

// cannot is a check that the project has, but that cannot run.
func (u unit) cannot(reason string) []*command {
	return []*command{{Step: Step{Check: u.kind, Dir: u.Dir, Status: Unavailable, Reason: reason}}}
}

// argument spells a root-relative path so that no program takes it for a flag.
func (u unit) argument(file string) string {
	if below := project.Below(u.Dir, file); below != "." {
		return "./" + below
	}
	return "."
}

// paths are the arguments for the parts, or else the given ones.
func (u unit) paths(whole ...string) []string {
	if u.parts == nil {
		return whole
	}
	var paths []string
	for _, part := range u.parts {
		paths = append(paths, u.argument(part.Path))
	}
	return distinct(paths)
}

// testFiles are the arguments for the test files of the parts. They are nil, for
// the whole project, if some part holds none.
func (u unit) testFiles(isTest func(string) bool) (files []string) {
	for _, part := range u.parts {
		before := len(files)
		for _, file := range u.under(part.Path) {
			if u.claims(file) && (isTest(file) || len(part.Tests) > 0) {
				files = append(files, u.argument(file))
			}
		}
		if len(files) == before {
			return nil
		}
	}
	if len(strings.Join(files, " ")) > maxArguments {
		return nil
	}
	return distinct(files)
}

// names returns the tests to run, or nil unless every part names some that fit form.
func (u unit) names(form *regexp.Regexp) (names []string) {
	for _, part := range u.parts {
		if len(part.Tests) == 0 || slices.ContainsFunc(part.Tests, func(name string) bool { return !form.MatchString(name) }) {
			return nil
		}
		names = append(names, part.Tests...)
	}
	return distinct(names)
}

// anyOf is a regular expression for any of names, taken literally.
func anyOf(names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, regexp.QuoteMeta(name))
	}
	return "(" + strings.Join(quoted, "|") + ")"
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func (u unit) exists(file string) bool {
	_, err := u.Root.Stat(path.Join(u.Dir, file))
	return err == nil
}

// upwards returns the absolute paths that a name has in the project's folder and those above, up to the root.
func (u unit) upwards(name string) (paths []string) {
	for dir := u.Dir; ; dir = path.Dir(dir) {
		if paths = append(paths, u.Root.Abs(path.Join(dir, name))); dir == "." {
			return paths
		}
	}
}
