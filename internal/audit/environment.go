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
	firstReader := map[string]string{} // below an example file
	missing, unread := map[string]standing{}, foldersWithUnreadVariables(r)
	err = r.eachCode(ctx, r.scope, rule, func(p *pass) {
		if !slices.ContainsFunc(p.unit.Names, func(name string) bool { return strings.Contains(name, "env") || strings.HasSuffix(name, "Env") }) ||
			slices.ContainsFunc(unread, func(folder string) bool { return under(folder, p.file.Path) }) {
			return
		}
		reads, _ := environmentReads(p.view())
		listsAll := p.hasExampleEnvironment()
		mu.Lock()
		defer mu.Unlock()
		if reads = slices.DeleteFunc(reads, func(read variableRead) bool { return named[read.name] }); len(reads) > 0 {
			readers = append(readers, p.file)
		}
		for _, read := range reads {
			missing[read.name] = unset
			if listsAll && (firstReader[read.name] == "" || p.file.Path < firstReader[read.name]) {
				firstReader[read.name] = p.file.Path
			}
		}
	})
	if err != nil || len(missing) == 0 {
		return err
	}
	suspects := slices.Collect(maps.Keys(missing))
	err = r.eachCode(ctx, slices.DeleteFunc(slices.Clone(r.snapshot.Files()), isBorrowed), rule, func(p *pass) {
		for _, name := range suspects {
			if text.HasWord(p.document.Text, name) {
				here := standingOf(p.view(), name)
				mu.Lock()
				missing[name] = max(missing[name], here)
				mu.Unlock()
			}
		}
	})
	return cmp.Or(err, r.eachCode(ctx, readers, rule, func(p *pass) { reportReads(p, missing, firstReader) }))
}

// standing is how far code accounts for a variable.
type standing int

const (
	unset     standing = iota + 1
	tolerated          // code does without it, or a comment names it
	provided           // code sets it
)

// standingOf says how far a file accounts for a variable, or for a setting of the same name.
func standingOf(v *code.File, name string) standing {
	reads, set := environmentReads(v)
	isEntry := func(a code.Assignment) bool { // of a child's environment, and not a mere copy
		return v.Role(a.Node) == code.Field && v.NameOf(a.Target) == name && !text.HasWord(a.Value.Bytes(), name)
	}
	if slices.Contains(set, name) || slices.ContainsFunc(v.Assignments, isEntry) ||
		slices.ContainsFunc(v.Calls, func(c *code.Call) bool { return v.Is("setenv", c) && v.Value(c.Arg(0)).Text == name }) {
		return provided
	}
	found := slices.ContainsFunc(reads, func(read variableRead) bool { return read.name == name && read.optional }) ||
		slices.ContainsFunc(v.Comments, func(n syntax.Node) bool { return text.HasWord(n.Bytes(), name) })
	v.Tree.Root().Walk(func(n syntax.Node) bool {
		role := v.Role(n)
		found = found || (role == code.Name || role == code.Member) && v.NameOf(n) == name && isOptional(v, n) ||
			role == code.String && bytes.Contains(n.Bytes(), []byte("\n")) && text.HasWord(n.Bytes(), name) // a docstring or help text
		return !found
	})
	if found {
		return tolerated
	}
	return unset
}

var exampleEnvironment = lazy.Regexp(`^\.?env[.-](?:example|sample|template|dist)$|^(?:example|sample)\.env$`)

// hasExampleEnvironment reports whether a file at or above the source is meant to list every variable, needed or not.
func (s *source) hasExampleEnvironment() bool {
	for folder := s.file.Path; folder != "."; {
		if folder = path.Dir(folder); slices.ContainsFunc(s.run.snapshot.In(folder), func(f *index.File) bool { return exampleEnvironment().MatchString(path.Base(f.Path)) }) {
			return true
		}
	}
	return false
}

// reportReads reports a variable that code does without in its first reader alone.
func reportReads(p *pass, missing map[string]standing, firstReader map[string]string) {
	v, reported := p.view(), map[string]bool{}
	reads, _ := environmentReads(v)
	for _, read := range reads {
		if state := missing[read.name]; state != unset && (state != tolerated || firstReader[read.name] != p.file.Path) || reported[read.name] {
			continue
		}
		reported[read.name] = true
		f := p.report(read.at, "%s is read here, and no example environment file, configuration or document names it", read.name).about(read.name)
		if f.owner = ""; read.optional || !isRequired(v, read.at) {
			f.Severity, f.Message = Low, f.Message+"; it may be optional"
		}
	}
}
