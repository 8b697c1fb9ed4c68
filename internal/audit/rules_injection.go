package audit

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var injectionRules = []*Rule{
	{
		ID: "eval", Aliases: []string{"no-eval", "Function-ctor"}, Checks: in(Security, Patterns), Severity: High, needs: []string{"eval"}, code: findEval,
		Reason: "Text that is not constant is run as code.",
		Fix:    "Parse the data instead, or choose the code from a fixed table.",
	},
	{
		ID: "exec-cmd", Checks: in(Security), Severity: High, needs: []string{"shell", "spawn", "commands"}, code: findBuiltCommands,
		Aliases: []string{"exec-cmd-tpl", "exec-cmd-subst", "exec-cmd-member", "exec-cmd-tpl-member", "exec-cmd-subst-member", "exec-file-shell-concat"},
		Reason:  "A shell command is put together from values that are neither constant nor quoted, or comes from a request.",
		Fix:     "Pass the program a list of arguments, without a shell.",
	},
	{
		ID: "spawn-shell", Checks: in(Security), Severity: Medium, needs: []string{"shell", "spawn", "commands"}, code: findOpenCommands,
		Reason: "A shell runs whatever a variable holds.",
		Fix:    "Run the program without a shell, or make sure that only trusted text gets here.",
	},
	{
		ID: "cmd-name-concat", Aliases: []string{"cmd-name-tpl"}, Checks: in(Security), Severity: High, needs: []string{"spawn"}, code: findBuiltPrograms,
		Reason: "The name of the program to run is put together from values that are not constant, or comes from a request.",
		Fix:    "Choose the program from a fixed list, and pass values as separate arguments.",
	},
	{
		ID: "sql-concat", Aliases: []string{"sql-fstring"}, Checks: in(Security), Severity: High, needs: []string{"sql"}, code: findBuiltSQL,
		Reason: "An SQL statement is put together from values that are neither constant nor escaped. Where they stand only for names, the finding is medium.",
		Fix:    "Bind values as parameters, and check names against a fixed list.",
	},
	{
		ID: "innerHTML", Checks: in(Security), Severity: Medium, needs: []string{"html"}, code: findRawHTML,
		Reason: "Text that is neither constant nor escaped is taken as HTML.",
		Fix:    "Set it as text, or sanitise it first.",
	},
	{
		ID: "dangerouslySet", Checks: in(Security), Severity: Medium, needs: []string{"html_keys"}, code: findRawHTMLKeys,
		Reason: "A component is given HTML that is neither constant nor sanitised.",
		Fix:    "Render it as children, or sanitise it first.",
	},
	{
		ID: "fs-unlink-sync", Checks: in(Security), Severity: Medium, needs: []string{"delete_file"}, code: findRequestedDeletions,
		Reason: "A request decides which file is deleted.",
		Fix:    "Resolve the path and check that it stays in the intended folder.",
	},
}

func findEval(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if !v.Is("eval", c) {
			continue
		}
		texts := c.Args[:min(len(c.Args), 1)] // the others are its variables
		if v.Has("commands") || v.Is("eval_all", c) {
			texts = c.Args
		}
		for _, text := range texts {
			if value := v.Value(text); !value.Constant() {
				p.report(c.At, "%s is given %s, which is not constant", c.Name, quote(value.Holes[0]))
				break
			}
		}
	}
}

var (
	shellProgram = lazy.Regexp(`^(?:(?:ba|z|da|k)?sh|cmd|powershell|pwsh)(?:\.exe)?$`)
	scriptFlag   = lazy.Regexp(`^(?:-[a-z]*c|/[cC]|-Command)$`)
)

// commandLine returns the program and the arguments that c starts, if it starts one.
func commandLine(v *code.File, c *code.Call) (words []syntax.Node) {
	if v.Has("commands") {
		return append(words, slices.Insert(slices.Clone(c.Args), 0, c.At)...)
	}
	first, ok := v.In("spawn", c)
	for ; ok && first <= len(c.Args); ok = c != nil && v.Is("more_arguments", c) {
		for _, arg := range c.Args[first:] {
			words = append(words, slices.DeleteFunc(v.Items(arg), func(n syntax.Node) bool { return v.Role(n) == code.Field })...)
		}
		c, first = v.Chained(c), 0
	}
	return words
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
	if program, _ := v.Value(words[0]).Known(); shellProgram().MatchString(path.Base(program)) {
		for i := 1; i+1 < len(words); i++ {
			if scriptFlag().MatchString(v.Value(words[i]).Text) {
				return v.Value(words[i+1]), true
			}
		}
	}
	return text, false
}

// requested returns the part of a value that comes from a request, if any.
func requested(v *code.File, value code.Value) (syntax.Node, bool) {
	for _, hole := range value.Holes {
		if v.Matches("request", hole.Bytes()) {
			return hole, true
		}
	}
	return syntax.Node{}, false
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

var (
	sqlStatement = lazy.Regexp(`(?is)^[\s(]*(?:select\s.*\sfrom\s|(?:insert|replace)\s+(?:or\s+\w+\s+)?into\s|update\s.*\sset\s|delete\s+from\s|` +
		`(?:drop|alter|create|truncate)\s+(?:unique\s+)?(?:table|index|view|database|schema|user)\s|with\s.*\sas\s*\()`)
	// sqlValue matches a gap where a value stands, rather than a name or a clause.
	sqlValue = lazy.Regexp(`(?i)(?:[=<>]\s*|\blike\s+|\blimit\s+|\bvalues\s*\(\s*|[\s(,=]\\?'%?)\x00`)
	// sqlMarks matches the name of something that holds parameter marks, or text that was made safe.
	sqlMarks = lazy.Regexp(`(?i)placeholder|marks|escaped|quoted|["']\?,? ?["']|["']%s["']`)
)

func findBuiltSQL(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if !v.Is("sql", c) {
			continue
		}
		for _, arg := range c.Args {
			if inner := v.CallAt(arg); inner != nil && v.Is("sql", inner) {
				continue // it has its own finding
			}
			statement := v.Value(arg)
			holes := slices.DeleteFunc(statement.Holes, func(n syntax.Node) bool { return v.Role(n) != code.String && sqlMarks().Match(n.Bytes()) })
			if len(holes) == 0 || !sqlStatement().MatchString(statement.Text) {
				continue
			}
			f := p.report(c.At, "%s is written into an SQL statement", quote(holes[0]))
			if _, fromRequest := requested(v, code.Value{Holes: holes}); !fromRequest && !sqlValue().MatchString(statement.Text) {
				f.Severity = Medium
			}
			break
		}
	}
}

func findRawHTML(p *pass) {
	v := p.view()
	for _, a := range v.Assignments {
		if v.Role(a.Target) == code.Member && v.Lists("html_properties", v.NameOf(a.Target)) {
			reportHTML(p, a.Target, a.Value)
		}
	}
	for _, c := range v.Calls {
		if at, ok := v.In("html", c); ok {
			reportHTML(p, c.At, c.Arg(at))
		}
	}
}

func findRawHTMLKeys(p *pass) {
	v := p.view()
	for _, a := range v.Assignments {
		if v.Lists("html_keys", v.NameOf(a.Target)) {
			reportHTML(p, a.Target, a.Value)
		}
	}
}

func reportHTML(p *pass, sink, html syntax.Node) {
	v := p.view()
	isSafe := func(n syntax.Node) bool { // what is read from the page is HTML already
		return v.Lists("html_properties", v.NameOf(n)) || v.CallAt(n) != nil && v.Is("escapes_html", v.CallAt(n))
	}
	if holes := slices.DeleteFunc(v.Value(html).Holes, isSafe); len(holes) > 0 {
		p.report(sink, "%s is taken as HTML without escaping", quote(holes[0]))
	}
}

func findRequestedDeletions(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if at, ok := v.In("delete_file", c); ok {
			if hole, ok := requested(v, v.Value(c.Arg(at))); ok {
				p.report(c.At, "%s decides which file %s deletes", quote(hole), c.Name)
			}
		}
	}
}
