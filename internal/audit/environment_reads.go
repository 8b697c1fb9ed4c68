package audit

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var (
	variableName   = lazy.Regexp(`^[A-Z][A-Z0-9_]+$`)
	systemVariable = lazy.Regexp(`^(?:PATH|PATHEXT|HOME|USER|USERNAME|USERDOMAIN|COMPUTERNAME|PROGRAMDATA|SYSTEMDRIVE|PROCESSOR_\w+|LOGNAME|USERPROFILE|HOMEDRIVE|HOMEPATH|PWD|SHELL|COMSPEC|TERM|TERM_\w+|COLORTERM|LANG|LANGUAGE|TZ|TMP|TEMP|TMPDIR|` +
		`EDITOR|VISUAL|PAGER|DISPLAY|COLUMNS|LINES|HOSTNAME|CI|VERCEL|DEBUG|EXPO_OS|NEXT_RUNTIME|NEXT_PHASE|SOURCE_DATE_EPOCH|NO_COLOR|FORCE_COLOR|CLICOLOR\w*|APPDATA|LOCALAPPDATA|PROGRAMFILES|SYSTEMROOT|WINDIR|VIRTUAL_ENV|JAVA_HOME|CHROME_BIN|` +
		`CC|CXX|CFLAGS|LDFLAGS|OUT_DIR|TARGET|HOST|PROFILE|(?:HTTPS?|ALL|NO)_PROXY|GO(?:PATH|ROOT|OS|ARCH|FLAGS|CACHE|PROXY)|PYTHON\w+|RUST\w+|MSYS\w*|WSL\w+|` +
		`(?:LC|XDG|GO_BUILDER|SSH|SSL|GIT|GITHUB|GITLAB|TRAVIS|CI|RUNNER|NODE|NPM|CARGO|LD|DYLD|PYTEST|JEST|VITEST|VERCEL)_\w+)$`)
)

// variableRead is a place that reads an environment variable.
type variableRead struct {
	at   syntax.Node
	name string
	// optional says that the code is ready to do without it.
	optional bool
}

// environmentReads returns the file's reads of variables of its own project, and the names of those that it sets.
func environmentReads(v *code.File) (reads []variableRead, set []string) {
	add := func(n syntax.Node, name string, hasDefault bool) {
		if variableName().MatchString(name) && !systemVariable().MatchString(name) {
			reads = append(reads, variableRead{n, name, hasDefault || isOptional(v, n) || isKeptAndTested(v, n)})
		}
	}
	for _, c := range v.Calls {
		if v.Is("getenv", c) || v.Is("probe_env", c) {
			name, _ := v.Value(c.Arg(0)).Known()
			add(c.Node, name, len(c.Args) > 1 || v.Is("probe_env", c))
		}
	}
	for _, n := range slices.Concat(v.All(code.Member), v.All(code.Index)) {
		if isEnvironment(v, v.Operand(n, 0)) && !v.Lists("bundler_variables", v.NameOf(n)) {
			add(n, v.NameOf(n), false)
		}
	}
	for _, a := range v.Assignments {
		if v.Role(a.Node) == code.Assign && v.Role(a.Target) == code.Name && v.Role(a.Target.Parent()) == code.Sequence && isEnvironment(v, a.Value) {
			add(a.Target, a.Target.Text(), false)
		} else if isEnvironment(v, v.Operand(a.Target, 0)) || isEnvironmentCopy(v, a.Target) {
			set = append(set, v.NameOf(a.Target))
		}
	}
	return slices.DeleteFunc(reads, func(read variableRead) bool { return slices.Contains(set, read.name) }), set
}

// isEnvironment reports whether n is the table of the process's variables.
func isEnvironment(v *code.File, n syntax.Node) bool {
	return strings.HasPrefix(v.NameOf(n), "env") && (v.Lists("environment", v.PathOf(n)) || v.Lists("environment", n.Text()) && v.Site(v.Operand(n, 0)).ID == 0)
}

// isOptional reports whether code is ready for a read to give nothing: it tests it, or has a default.
func isOptional(v *code.File, read syntax.Node) bool {
	if c := v.CallAt(read); c != nil && v.Has("insist") { // the result says whether it is set
		return !isRequired(v, read)
	}
	for v.Role(read.Parent()) == code.Wrapper {
		read = read.Parent()
	}
	if c := v.CallAt(read.Parent().Parent()); c != nil && c.Arg(0) == read && v.Is("harmless", c) && !v.Is("truth", c) {
		return isOptional(v, c.Node) // it is made a number first
	}
	if _, operator, _ := code.Operation(read.Parent()); v.Role(read.Parent()) == code.Binary {
		return operator != "+"
	}
	if isAsked(v, read) || read.Field() == "condition" || read.Parent().Field() == "condition" || v.Role(read.Parent()) == code.Choice {
		return true
	}
	return read.Field() == "value" && v.Lists("switches", read.Parent().Kind()) || read.Previous().Is("!") || read.Previous().Is("not") || read.Next().Is("?.")
}

// isKeptAndTested reports whether a read is the whole value of a variable that the code around it goes on to test.
func isKeptAndTested(v *code.File, read syntax.Node) (tested bool) {
	i := slices.IndexFunc(v.Assignments, func(a code.Assignment) bool { return v.Bare(a.Value) == read && v.Role(a.Target) == code.Name })
	if i < 0 || v.Role(read) == code.Index && v.Has("index_throws") {
		return false
	}
	name, scope := v.Assignments[i].Target.Text(), cmp.Or(v.Around(read, code.Function), v.Tree.Root())
	scope.Walk(func(n syntax.Node) bool {
		tested = tested || n.Start() >= read.End() && v.Role(n) == code.Name && n.Is(name) && isOptional(v, n)
		return !tested
	})
	return tested
}

// isAsked reports whether n is given to, or receives, a call that only asks whether it holds anything.
func isAsked(v *code.File, n syntax.Node) bool {
	c := cmp.Or(v.CallAt(n.Parent()), v.CallAt(n.Parent().Parent()))
	return c != nil && v.Is("truth", c)
}

// isEnvironmentCopy reports whether target is an entry of what, by its name, is the environment of a child process.
func isEnvironmentCopy(v *code.File, target syntax.Node) bool {
	role := v.Role(target)
	return (role == code.Index || role == code.Member) && slices.ContainsFunc(wordsOf(v.NameOf(v.Operand(target, 0))), func(word string) bool {
		return word == "env" || word == "environ" || word == "environment"
	})
}

// isRequired reports whether a read fails, or is asserted not to, where the variable is not set.
func isRequired(v *code.File, read syntax.Node) bool {
	if c := v.CallAt(read); c != nil && v.Chained(c) != nil {
		return v.Lists("insist", v.Chained(c).Name)
	}
	return v.Role(read) == code.Index && v.Has("index_throws") || read.Next().Is("?") || read.Next().Is("!")
}
