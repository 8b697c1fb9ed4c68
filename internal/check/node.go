package check

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"tenon/internal/lazy"
	"tenon/internal/process"
	"tenon/internal/project"
	"tenon/internal/text"
)

func withNodeBinaries(u unit, env process.Env) process.Env {
	return env.Prepending("PATH", u.upwards("node_modules/.bin")...)
}

var (
	// delegates matches a script that only runs those of a workspace's members, which are checked anyway.
	delegates = lazy.Regexp(`^(turbo|lerna|nx) |^npm .*--workspaces|^pnpm .*(-r|--recursive)\b|^yarn workspaces`)
	rewrites  = lazy.Regexp(`--fix\b|--write\b|--apply\b|prettier.* -w\b`)
)

func nodeCommands(u unit) []*command {
	checker := *u.Checker
	checker.Env = withNodeBinaries(u, u.Env)
	u.Checker = &checker
	if u.Problem != "" {
		return u.cannot(u.Manifest + " cannot be read: " + u.Problem)
	}
	if u.kind == Test {
		return u.nodeTests()
	}
	for _, name := range map[Kind][]string{
		Lint: {"lint"}, Build: {"build"}, Typecheck: {"typecheck", "type-check", "check-types"}, Format: {"format:check", "format-check", "fmt:check"},
	}[u.kind] {
		if script := u.Scripts[name]; script != "" && !delegates().MatchString(script) && (u.kind == Build || !u.mayRewrite(name, 0)) {
			return u.only("", u.Manager, "run", name)
		}
	}
	switch {
	case u.kind == Lint && u.Uses("eslint"):
		return u.only("eslint", "eslint", append([]string{"--format=json", "--output-file=" + reportFile}, u.paths(".")...)...)
	case u.kind == Format && u.Uses("prettier"):
		return u.only("files", "prettier", append([]string{"--list-different"}, u.paths(".")...)...)
	case u.kind == Typecheck && u.Uses("tsc"):
		var commands []*command
		for _, settings := range u.typeScriptProjects() {
			commands = append(commands, u.command("", "tsc", "--noEmit", "--pretty", "false", "--project", settings))
		}
		return commands
	}
	return nil
}

// mayRewrite reports whether a script, or one that it names, fixes files.
func (u unit) mayRewrite(name string, depth int) bool {
	script := u.Scripts[name]
	return rewrites().MatchString(script) || depth < 3 && slices.ContainsFunc(strings.Fields(script), func(word string) bool {
		return word != name && u.mayRewrite(word, depth+1)
	})
}

// typeScriptProjects returns the settings files to compile. One that only refers to
// others would check nothing, and pass.
func (u unit) typeScriptProjects() []string {
	var settings struct {
		Files      *[]string
		Include    []string
		References []struct{ Path string }
	}
	raw, _ := u.Root.ReadFile(path.Join(u.Dir, "tsconfig.json"), 1<<20)    // tsc says what is wrong with it
	standard, _ := hujson.Standardize(append(text.Decode(raw).Text, '\n')) // a last comment needs its line end
	if json.Unmarshal(standard, &settings) != nil || settings.References == nil || settings.Include != nil || settings.Files == nil || len(*settings.Files) > 0 {
		return []string{"tsconfig.json"}
	}
	var projects []string
	for _, reference := range settings.References {
		projects = append(projects, "./"+path.Clean(reference.Path))
	}
	return projects
}

var (
	nodeTestFile = lazy.Regexp(`(^|/)(__tests__|tests?|spec)/|[._-](test|spec)\.\w+$|(^|/)test(-[^/]*)?\.\w+$`)
	oneLine      = lazy.Regexp(`^[^\r\n\x00]+$`)
	scriptWord   = lazy.Regexp(`"[^"]*"|'[^']*'|[^\s"']+`)
	plainScript  = lazy.Regexp(`^(?:(?:"[^"$\\` + "`" + `]*"|'[^']*'|[\w@%+=:,./*?-]+)(?: +|$))+$`)
	assignment   = lazy.Regexp(`^[A-Za-z_]\w*=`)
)

var nodeRunners = []string{"vitest", "jest", "mocha"}

// nodeTests starts a known runner itself, with the arguments of the test script, so
// that it can ask for a report. Any other script is left to the package manager.
func (u unit) nodeTests() []*command {
	script := strings.TrimSpace(u.Scripts["test"])
	if script == "" || strings.Contains(script, "no test specified") {
		runner := slices.IndexFunc(nodeRunners, u.Uses)
		if runner < 0 {
			return nil
		}
		script = nodeRunners[runner]
	}
	if words := u.wordsOf(script); words != nil && u.Scripts["pretest"] == "" {
		if cmd := u.nodeRunner(words); cmd != nil {
			return []*command{cmd}
		}
	}
	if delegates().MatchString(script) {
		return nil
	}
	return u.only("", u.Manager, "run", "test")
}

// wordsOf splits a script as a shell would, or returns nil if it needs one.
func (u unit) wordsOf(script string) (words []string) {
	if !plainScript().MatchString(script) {
		return nil
	}
	for _, word := range scriptWord().FindAllString(script, -1) {
		var matches []string
		if strings.ContainsAny(word, "*?") && word[0] != '"' && word[0] != '\'' {
			for _, file := range u.under(u.Dir) {
				if matched, _ := path.Match(path.Clean(word), project.Below(u.Dir, file)); matched { // a bad pattern stays as it is
					matches = append(matches, u.argument(file))
				}
			}
		}
		if words = append(words, matches...); matches == nil {
			words = append(words, strings.Trim(word, `"'`))
		}
	}
	return words
}

func (u unit) nodeRunner(words []string) *command {
	var env []string
	for len(words) > 1 && (assignment().MatchString(words[0]) || words[0] == "cross-env" || words[0] == "npx") {
		if assignment().MatchString(words[0]) {
			env = append(env, words[0])
		}
		words = words[1:]
	}
	program, files, names := words[0], u.testFiles(nodeTestFile().MatchString), u.names(oneLine())
	given := u.ownArguments(words[1:], files != nil)
	var format, byName string
	var flags []string
	switch {
	case program == "vitest":
		given = slices.DeleteFunc(given, func(word string) bool { return word == "run" || word == "watch" })
		format, byName, flags = "jest", "--testNamePattern=", []string{"run", "--reporter=default", "--reporter=json", "--outputFile.json=" + reportFile, "--passWithNoTests"}
	case program == "jest":
		format, byName, flags = "jest", "--testNamePattern=", []string{"--ci", "--json", "--outputFile=" + reportFile, "--passWithNoTests"}
		if files != nil {
			given = append(given, "--runTestsByPath")
		}
	case program == "mocha":
		format, byName, flags = "mocha", "--grep=", []string{"--reporter=json", "--reporter-option=output=" + reportFile}
	case (program == "node" || program == "tsx") && slices.Contains(given, "--test"):
		format, byName, flags = "tap", "--test-name-pattern=", []string{"--test-reporter=tap"}
	default:
		return nil
	}
	if names != nil && files != nil {
		flags = append(flags, byName+anyOf(names)+"$")
	}
	cmd := u.command(format, program, slices.Concat(flags, given, files)...)
	cmd.env = cmd.env.Without("NODE_TEST_CONTEXT").With(env...)
	return cmd
}

// ownArguments drops from a script's arguments its reporter, its watching and its
// updating of snapshots, and if narrowed, the paths that it runs.
func (u unit) ownArguments(words []string, narrowed bool) (kept []string) {
	for i := 0; i < len(words); i++ {
		flag, _, hasValue := strings.Cut(words[i], "=")
		isValue := i > 0 && strings.HasPrefix(words[i-1], "-") && words[i-1] != "--test" && !strings.Contains(words[i-1], "=")
		switch {
		case slices.Contains([]string{"--reporter", "-R", "--test-reporter", "--test-reporter-destination"}, flag):
			if !hasValue {
				i++
			}
		case slices.Contains([]string{"--watch", "--watchAll", "--update", "--updateSnapshot"}, flag):
		case narrowed && !isValue && !strings.HasPrefix(flag, "-") && (strings.Contains(flag, "*") || u.exists(flag)):
		default:
			kept = append(kept, words[i])
		}
	}
	return kept
}
