package check

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/lazy"
)

var javaTest = lazy.Regexp(`^\w[\w$.]*\.\w+$`)

// withReports makes a command's report the files that match a pattern in each module.
func (u unit) withReports(commands []*command, pattern string) []*command {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
	for _, module := range u.modules {
		commands[0].reports = append(commands[0].reports, path.Join(literal.Replace(module), pattern))
	}
	return commands
}

// The wrapper scripts of Maven and Gradle are not used, since they download the tool.
func mavenCommands(u unit) []*command {
	flags := []string{"--offline", "--batch-mode"}
	switch u.kind {
	case Test:
		names := u.names(javaTest())
		for i, name := range names {
			dot := strings.LastIndexByte(name, '.')
			names[i] = name[:dot] + "#" + name[dot+1:]
		}
		if names != nil {
			flags = append(flags, "-Dtest="+strings.Join(names, ","), "-Dsurefire.failIfNoSpecifiedTests=false")
		}
		return u.withReports(u.only("junit", "mvn", append(flags, "--fail-at-end", "test")...), "target/surefire-reports/TEST-*.xml")
	case Typecheck:
		return u.only("", "mvn", append(flags, "test-compile")...)
	case Build:
		return u.only("", "mvn", append(flags, "-DskipTests", "package")...)
	}
	return nil
}

func gradleCommands(u unit) []*command {
	flags := []string{"--offline", "--no-daemon", "--console=plain"}
	switch u.kind {
	case Test: // a task that is up to date would write no report
		flags = append(flags, "--continue", "--no-build-cache", "cleanTest", "test")
		for _, name := range u.names(javaTest()) {
			if len(u.modules) == 1 { // a module fails if the filter leaves it no test
				flags = append(flags, "--tests="+name)
			}
		}
		return u.withReports(u.only("junit", "gradle", flags...), "build/test-results/*/TEST-*.xml")
	case Typecheck:
		return u.only("", "gradle", append(flags, "testClasses")...)
	case Build:
		return u.only("", "gradle", append(flags, "assemble")...)
	}
	return nil
}

// cmakeCommands uses a build folder that is there. Configuring one may fetch dependencies.
func cmakeCommands(u unit) []*command {
	if u.kind != Test && u.kind != Build {
		return nil
	}
	folders := []string{"build", "cmake-build-debug", "cmake-build-release", "out", "_build", "build/debug", "build/release", "."}
	i := slices.IndexFunc(folders, func(folder string) bool { return u.exists(folder + "/CMakeCache.txt") })
	if i < 0 {
		return u.cannot("no build folder is configured; run cmake -B build first")
	}
	commands := u.only("", "cmake", "--build", folders[i])
	if u.kind == Test {
		commands[0].Check = Build
		commands = append(commands, u.command("junit", "ctest", "--test-dir", folders[i], "--output-on-failure", "--output-junit", reportFile))
		commands[1].needsBuild = true
	}
	return commands
}

func makeCommands(u unit) []*command {
	for _, target := range map[Kind][]string{
		Test: {"test", "check"}, Lint: {"lint"}, Typecheck: {"typecheck"}, Build: {"build", "all"}, Format: {"format-check", "check-format", "fmt-check"},
	}[u.kind] {
		if _, defined := u.Scripts[target]; defined {
			return []*command{u.command("", "make", target)}
		}
	}
	if _, takesAny := u.Scripts[".DEFAULT"]; takesAny && u.kind == Test {
		return u.only("", "make", "test")
	} else if u.kind == Build {
		return u.only("", "make")
	}
	return nil
}
