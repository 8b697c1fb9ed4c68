package audit

import (
	"slices"

	"tenon/internal/audit/code"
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
		ID: "innerHTML", Checks: in(Security), Severity: Medium, needs: []string{"html", "request"}, code: findRawHTML,
		Reason: "Text that is neither constant nor escaped is taken as HTML, or a request's is put between tags.",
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
		if !v.Is("eval", c) && (!v.Is("eval_text", c) || !v.Value(c.Arg(0)).Built()) {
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

// requested returns the part of a value that comes from a request, if any.
func requested(v *code.File, value code.Value) (syntax.Node, bool) {
	for _, hole := range value.Holes {
		if v.Matches("request", hole.Bytes()) {
			return hole, true
		}
	}
	return syntax.Node{}, false
}

func findRequestedDeletions(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		at, deletes := v.In("delete_file", c)
		file := c.Arg(at)
		if !deletes && v.Is("delete_receiver", c) && v.CallAt(v.Origin(c.Receiver)) != nil {
			deletes, file = v.Is("join", v.CallAt(v.Origin(c.Receiver))), c.Receiver
		}
		if !deletes {
			continue
		}
		if hole, ok := requested(v, v.Value(file)); ok {
			p.report(c.At, "%s decides which file %s deletes", quote(hole), c.Name)
		}
	}
}

// isForPeople reports whether the text n goes straight into a log or an error.
func isForPeople(v *code.File, n syntax.Node) bool {
	c := v.CallAt(v.Around(n, code.Invocation))
	return c != nil && v.Is("log", c) && !v.Matches("response", c.Receiver.Bytes()) || v.Around(n, code.Throw).Exists()
}

// holdsAny reports whether one of inner lies within n.
func holdsAny(n syntax.Node, inner []syntax.Node) bool {
	return slices.ContainsFunc(inner, func(part syntax.Node) bool { return code.Holds(n, part) })
}
