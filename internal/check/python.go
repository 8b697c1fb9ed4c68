package check

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tenon/internal/process"
	"tenon/internal/project"
)

// pythonFoundNothing is the exit status of pytest and unittest when there is no test.
const pythonFoundNothing = 5

// withVirtualEnvironment activates the nearest virtual environment in the root.
func withVirtualEnvironment(u unit, env process.Env) process.Env {
	for _, dir := range u.upwards(".") {
		for _, name := range []string{".venv", "venv", "env"} {
			if _, err := os.Stat(filepath.Join(dir, name, "pyvenv.cfg")); err == nil {
				return env.With("VIRTUAL_ENV="+filepath.Join(dir, name)).Prepending("PATH", filepath.Join(dir, name, map[bool]string{false: "bin", true: "Scripts"}[runtime.GOOS == "windows"]))
			}
		}
	}
	return env
}

func pythonCommands(u unit) []*command {
	files := u.under(u.Dir)
	if !slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == ".py" }) {
		return nil
	}
	checker := *u.Checker
	checker.Env = withVirtualEnvironment(u, u.Env)
	u.Checker = &checker
	switch {
	case u.kind == Test:
		return u.pythonTests()
	case u.kind == Lint && u.Uses("ruff"):
		return u.only("ruff", "ruff", append([]string{"check", "--no-fix", "--no-cache", "--force-exclude", "--output-format=json"}, u.paths(".")...)...)
	case u.kind == Format && u.Uses("black"):
		return u.only("files", "black", append([]string{"--check"}, u.paths(".")...)...)
	case u.kind == Format && u.Uses("ruff"):
		return u.only("files", "ruff", append([]string{"format", "--check", "--no-cache", "--force-exclude"}, u.paths(".")...)...)
	case u.kind == Typecheck && u.Uses("mypy"):
		return u.only("", "mypy", "--no-pretty", "--no-error-summary", ".")
	}
	return nil
}

// python returns the interpreter to use, and whether pytest is installed for it. A
// virtual environment's own wins; else the one that stands beside pytest.
func (u unit) python() (program string, hasPytest bool) {
	which := func(name string) []string { return process.Which(name, u.Root.Path(), u.Env) }
	environment := u.Env.Get("VIRTUAL_ENV")
	for _, pytest := range which("pytest") {
		for _, name := range []string{"python3", "python"} {
			if beside := which(filepath.Join(filepath.Dir(pytest), name)); beside != nil && strings.HasPrefix(pytest, environment) {
				return beside[0], true
			}
		}
	}
	if program = "python3"; which(program) == nil || runtime.GOOS == "windows" {
		program = "python"
	}
	return program, environment == "" && which("pytest") != nil
}

func (u unit) pythonTests() []*command {
	python, hasPytest := u.python()
	if !hasPytest && !u.Uses("pytest") && u.usesUnittestAlone() {
		args := []string{"-m", "unittest"}
		if files := u.testFiles(project.IsPythonTest); files != nil {
			for _, file := range files {
				args = append(args, strings.TrimPrefix(file, "./"))
			}
			if !slices.ContainsFunc(args[2:], func(file string) bool { return file[0] == '-' }) {
				return u.only("", python, args...)
			}
		}
		// Discovery does not enter a folder that is no package.
		args = []string{"-m", "unittest", "discover"}
		for _, dir := range []string{"tests", "test"} {
			if u.exists(dir) && !u.exists(dir+"/__init__.py") {
				return append(u.only("", python, args...), u.command("", python, append(args[:3:3], "-s", dir)...))
			}
		}
		return u.only("", python, args...)
	}
	args := []string{"-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", "-o", "junit_family=xunit1", "--junitxml=" + reportFile}
	files := u.testFiles(project.IsPythonTest)
	for _, file := range files {
		var tests []string
		for _, part := range u.parts {
			if project.Holds(part.Path, path.Join(u.Dir, file)) && part.Tests == nil {
				tests = nil
				break
			} else if u.argument(part.Path) == file {
				tests = append(tests, part.Tests...)
			}
		}
		if tests == nil {
			args = append(args, file)
		}
		for _, test := range distinct(tests) {
			args = append(args, file+"::"+test)
		}
	}
	return u.only("junit", python, args...)
}

// usesUnittestAlone reports whether unittest would find the tests of every test file.
func (u unit) usesUnittestAlone() bool {
	return !slices.ContainsFunc(u.under(u.Dir), func(file string) bool {
		if !project.IsPythonTest(file) {
			return false
		}
		source, _ := u.Root.ReadFile(file, 4<<20) // unread, it counts against
		return !strings.Contains(string(source), "TestCase") || strings.Contains(string(source), "\ndef test")
	})
}
