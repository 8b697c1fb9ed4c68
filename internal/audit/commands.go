package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var (
	shellProgram = lazy.Regexp(`^(?:(?:ba|z|da|k)?sh|cmd|powershell|pwsh)(?:\.exe)?$`)
	launcher     = lazy.Regexp(`^(?:sudo|env|exec|nohup|nice|time|timeout)$`)
	scriptFlag   = lazy.Regexp(`^(?:-[a-z]*c|/[cC]|-Command)$`)
)

// commandLine returns the program and the arguments that c starts, if it starts one.
func commandLine(v *code.File, c *code.Call) (words []syntax.Node) {
	if v.Has("commands") {
		return append(words, slices.Insert(slices.Clone(c.Args), 0, c.At)...)
	}
	first, ok := v.In("spawn", c)
	if !ok || first > len(c.Args) {
		return nil
	}
	args := slices.Clone(c.Args[first:])
	if named := v.Option(c, "args"); named.Exists() && v.Role(c.Arg(0)) == code.Field {
		args = []syntax.Node{named}
	}
	for _, more := range continuations(v, c) {
		args = append(args, more.Args...)
	}
	for _, arg := range args {
		words = append(words, slices.DeleteFunc(v.Items(arg), func(n syntax.Node) bool { return v.Role(n) == code.Field })...)
	}
	return words
}

// continuations returns the calls that give more arguments to the command that c starts, in its chain or through a variable.
func continuations(v *code.File, c *code.Call) (more []*code.Call) {
	for next := v.Chained(c); next != nil; next = v.Chained(next) {
		if c = next; v.Is("more_arguments", next) {
			more = append(more, next)
		}
	}
	chained := len(more)
	for _, later := range v.Calls {
		if later.Node.Start() > c.Node.End() && v.Is("more_arguments", later) && v.Origin(v.Root(later)) == c.Node {
			more = append(more, later)
		}
	}
	slices.SortFunc(more[chained:], func(a, b *code.Call) int { return cmp.Compare(a.At.Start(), b.At.Start()) })
	return more
}

// script returns what c gives a shell to run, if anything.
func script(v *code.File, c *code.Call) (text code.Value, ok bool) {
	if at, ok := v.In("shell", c); ok {
		return v.Value(c.Arg(at)), true
	}
	words := commandLine(v, c)
	if len(words) == 0 {
		return text, false
	}
	if shell := v.Option(c, "shell"); strings.EqualFold(shell.Text(), "true") || v.Role(shell) == code.String {
		for _, word := range words {
			value := v.Value(word)
			text = code.Value{Text: text.Text + value.Text, Holes: append(text.Holes, value.Holes...)}
		}
		return text, true
	}
	isShell := func(word syntax.Node) bool { return shellProgram().MatchString(path.Base(v.Value(word).Text)) }
	if launcher().MatchString(path.Base(v.Value(words[0]).Text)) {
		words = words[max(slices.IndexFunc(words, isShell), 0):]
	}
	if isShell(words[0]) {
		for i := 1; i+1 < len(words); i++ {
			if scriptFlag().MatchString(v.Value(words[i]).Text) {
				return v.Value(words[i+1]), true
			}
		}
	}
	return text, false
}

func findBuiltCommands(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if text, ok := script(v, c); ok && isInjectable(v, text) {
			p.report(c.At, "%s goes into a shell command unquoted", quote(text.Holes[0]))
		}
	}
}

func isInjectable(v *code.File, value code.Value) bool {
	_, fromRequest := requested(v, value)
	return fromRequest || value.Built()
}

func findOpenCommands(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if text, ok := script(v, c); ok && !text.Constant() && !isInjectable(v, text) {
			p.report(c.At, "a shell runs %s", quote(text.Holes[0]))
		}
	}
}

func findBuiltPrograms(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		words := commandLine(v, c)
		if len(words) == 0 {
			continue
		}
		if _, isScript := script(v, c); isScript || isGrownList(v, words[0]) {
			continue
		}
		program := v.Value(words[0])
		name := program.Text[strings.LastIndexAny(program.Text, `/\`)+1:]
		_, fromRequest := requested(v, program)
		if at := strings.Index(name, code.Gap); fromRequest || at > 0 && name[0] > ' ' {
			p.report(c.At, "%s goes into the name of the program to run", quote(program.Holes[len(program.Holes)-1]))
		}
	}
}

// isGrownList reports whether n is a list of arguments that is added up or appended to, and so is no name.
func isGrownList(v *code.File, n syntax.Node) bool {
	if origin := v.Origin(n); v.Role(origin) == code.Binary {
		return strings.Contains(origin.Text(), "[")
	}
	return v.Role(n) == code.Name && slices.ContainsFunc(v.Assignments, func(a code.Assignment) bool {
		return a.Target.Is(n.Text()) && v.Role(v.Bare(a.Value)) == code.Collection && code.Own(v.Meaning(a.Target)) == code.Own(v.Meaning(n))
	})
}
