package audit

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"tenon/internal/audit/code"
	"tenon/internal/index"
	"tenon/internal/index/scan"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var (
	variableName   = lazy.Regexp(`^[A-Z][A-Z0-9_]+$`)
	systemVariable = lazy.Regexp(`^(?:PATH|PATHEXT|HOME|USER|USERNAME|USERDOMAIN|COMPUTERNAME|PROGRAMDATA|SYSTEMDRIVE|PROCESSOR_\w+|LOGNAME|USERPROFILE|HOMEDRIVE|HOMEPATH|PWD|SHELL|COMSPEC|TERM|TERM_\w+|COLORTERM|LANG|LANGUAGE|TZ|TMP|TEMP|TMPDIR|` +
		`EDITOR|VISUAL|PAGER|DISPLAY|COLUMNS|LINES|HOSTNAME|CI|VERCEL|DEBUG|SOURCE_DATE_EPOCH|NO_COLOR|FORCE_COLOR|CLICOLOR\w*|APPDATA|LOCALAPPDATA|PROGRAMFILES|SYSTEMROOT|WINDIR|VIRTUAL_ENV|JAVA_HOME|CHROME_BIN|` +
		`CC|CXX|CFLAGS|LDFLAGS|OUT_DIR|TARGET|HOST|PROFILE|(?:HTTPS?|ALL|NO)_PROXY|GO(?:PATH|ROOT|OS|ARCH|FLAGS|CACHE|PROXY)|PYTHON\w+|RUST\w+|MSYS\w*|WSL\w+|` +
		`(?:LC|XDG|GO_BUILDER|SSH|SSL|GIT|GITHUB|GITLAB|TRAVIS|CI|RUNNER|NODE|NPM|CARGO|LD|DYLD|PYTEST|JEST|VITEST|VERCEL)_\w+)$`)
)

// variableRead is a place that reads an environment variable.
type variableRead struct {
	at   syntax.Node
	name string
}

// environmentReads returns the reads of variables that the file needs, and the names of those that it sets or does without.
func environmentReads(v *code.File) (reads []variableRead, spared []string) {
	add := func(n syntax.Node, name string) {
		if isOptional(v, n) || isKeptAndTested(v, n) {
			spared = append(spared, name)
		} else if variableName().MatchString(name) && !systemVariable().MatchString(name) {
			reads = append(reads, variableRead{n, name})
		}
	}
	isEnvironment := func(n syntax.Node) bool {
		return strings.HasPrefix(v.NameOf(n), "env") && v.Lists("environment", v.PathOf(n))
	}
	for _, c := range v.Calls {
		if !v.Is("getenv", c) {
			continue
		}
		if name, _ := v.Value(c.Arg(0)).Known(); len(c.Args) == 1 {
			add(c.Node, name)
		} else {
			spared = append(spared, name)
		}
	}
	for _, n := range slices.Concat(v.All(code.Member), v.All(code.Index)) {
		if isEnvironment(v.Operand(n, 0)) {
			add(n, v.NameOf(n))
		}
	}
	for _, a := range v.Assignments {
		if v.Role(a.Node) == code.Assign && v.Role(a.Target) == code.Name && v.Role(a.Target.Parent()) == code.Sequence && isEnvironment(a.Value) {
			add(a.Target, a.Target.Text())
		} else if isEnvironment(v.Operand(a.Target, 0)) || isEnvironmentCopy(v, a.Target) {
			spared = append(spared, v.NameOf(a.Target))
		}
	}
	return slices.DeleteFunc(reads, func(read variableRead) bool { return slices.Contains(spared, read.name) }), spared
}

// isOptional reports whether code is ready for a read to give nothing: it tests it, or has a default.
func isOptional(v *code.File, read syntax.Node) bool {
	if c := v.CallAt(read); c != nil && v.Has("insist") { // the result says whether it is set
		return !isRequired(v, read)
	}
	for v.Role(read.Parent()) == code.Wrapper {
		read = read.Parent()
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

var capitalWord = lazy.Regexp(`\b[A-Z][A-Z0-9_]+\b`)

// namedInText returns the words in capitals of all the project's files that are not programs.
func namedInText(s *index.Snapshot) (map[string]bool, error) {
	named := map[string]bool{}
	for _, f := range s.Files() {
		if d := code.DialectOf(f.Language); d != nil && !d.Has("commands") || f.Role >= index.Generated || f.Size > largestText {
			continue
		}
		content, err := s.Document(f)
		if err != nil {
			return nil, err
		}
		for _, word := range capitalWord().FindAll(content.Text, -1) {
			named[string(word)] = true
		}
	}
	return named, nil
}

// foldersWithUnreadVariables returns those whose only environment files hold values, and so may name any variable.
func foldersWithUnreadVariables(r *run) (folders []string) {
	isEnvironment := func(file string) bool { return strings.HasPrefix(path.Base(file), ".env") }
	for _, skip := range r.snapshot.Skipped() {
		folder := path.Dir(skip.Path)
		switch {
		case !isEnvironment(skip.Path):
		case skip.Reason == scan.Sensitive && !slices.ContainsFunc(r.snapshot.In(folder), func(f *index.File) bool { return isEnvironment(f.Path) }):
			r.limit("environment variables were not checked beside and below %s, which is never read and has no example", skip.Path)
			folders = append(folders, folder)
		default:
			r.limit("environment files that hold values are never read, so a variable that only they set counts as missing")
		}
	}
	return folders
}

func findUndeclaredVariables(ctx context.Context, r *run, rule *Rule) error {
	named, err := namedInText(r.snapshot)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var readers []*index.File
	missing, unread := map[string]bool{}, foldersWithUnreadVariables(r)
	err = r.eachCode(ctx, r.scope, rule, func(p *pass) {
		if !slices.ContainsFunc(p.unit.Names, func(name string) bool { return strings.Contains(name, "env") }) ||
			slices.ContainsFunc(unread, func(folder string) bool { return under(folder, p.file.Path) }) {
			return
		}
		reads, _ := environmentReads(p.view())
		mu.Lock()
		defer mu.Unlock()
		if reads = slices.DeleteFunc(reads, func(read variableRead) bool { return named[read.name] }); len(reads) > 0 {
			readers = append(readers, p.file)
		}
		for _, read := range reads {
			missing[read.name] = true
		}
	})
	if err != nil || len(missing) == 0 {
		return err
	}
	suspects := slices.Collect(maps.Keys(missing))
	err = r.eachCode(ctx, slices.DeleteFunc(slices.Clone(r.snapshot.Files()), isBorrowed), rule, func(p *pass) {
		for _, name := range suspects {
			if text.HasWord(p.document.Text, name) && accountsFor(p.view(), name) {
				mu.Lock()
				delete(missing, name)
				mu.Unlock()
			}
		}
	})
	return cmp.Or(err, r.eachCode(ctx, readers, rule, func(p *pass) { reportReads(p, missing) }))
}

// accountsFor reports whether a file documents, sets or does without a variable, or a setting of the same name.
func accountsFor(v *code.File, name string) (found bool) {
	_, spared := environmentReads(v)
	if slices.Contains(spared, name) || slices.ContainsFunc(v.Comments, func(n syntax.Node) bool { return text.HasWord(n.Bytes(), name) }) ||
		slices.ContainsFunc(v.Calls, func(c *code.Call) bool { return v.Is("setenv", c) && v.Value(c.Arg(0)).Text == name }) {
		return true
	}
	isEntry := func(a code.Assignment) bool { // of a child's environment, and not a mere copy
		return v.Role(a.Node) == code.Field && v.NameOf(a.Target) == name && !text.HasWord(a.Value.Bytes(), name)
	}
	v.Tree.Root().Walk(func(n syntax.Node) bool {
		role := v.Role(n)
		found = found || (role == code.Name || role == code.Member) && v.NameOf(n) == name && isOptional(v, n) ||
			role == code.String && bytes.Contains(n.Bytes(), []byte("\n")) && text.HasWord(n.Bytes(), name) // a docstring or help text
		return !found
	})
	return found || slices.ContainsFunc(v.Assignments, isEntry)
}

func reportReads(p *pass, missing map[string]bool) {
	v, reported := p.view(), map[string]bool{}
	reads, _ := environmentReads(v)
	for _, read := range reads {
		if !missing[read.name] || reported[read.name] {
			continue
		}
		reported[read.name] = true
		f := p.report(read.at, "%s is read here, and no example environment file, configuration or document names it", read.name).about(read.name)
		if f.owner = ""; !isRequired(v, read.at) {
			f.Severity, f.Message = Low, f.Message+"; it may be optional"
		}
	}
}

// isRequired reports whether a read fails, or is asserted not to, where the variable is not set.
func isRequired(v *code.File, read syntax.Node) bool {
	if c := v.CallAt(read); c != nil && v.Chained(c) != nil {
		return v.Lists("insist", v.Chained(c).Name)
	}
	return v.Role(read) == code.Index && v.Has("index_throws") || read.Next().Is("?") || read.Next().Is("!")
}
