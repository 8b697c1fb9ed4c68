package bash

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// source reads a command that runs another file in this shell.
func (x *extractor) source(command syntax.Node, args []syntax.Node) {
	if args = operands(args, ""); len(args) == 0 {
		return
	}
	specifier := x.pathOf(args[0])
	if hint := sourceHint(command); hint != "" && strings.Contains(specifier, somewhere) {
		specifier = hint
	}
	d := x.DeclareAs(facts.Import, "", facts.Span{})
	d.Value = x.Module(specifier, args[0].Start())
	x.Imported(d, strings.Trim(args[0].Text(), `"'`), command, args[0])
}

// sourceHint returns the path in a "shellcheck source=" comment above a command.
func sourceHint(command syntax.Node) string {
	for command.Parent().Kind() == "list" {
		command = command.Parent()
	}
	if above := command.Previous(); above.Kind() == "comment" && strings.Contains(above.Text(), "shellcheck") {
		for word := range strings.FieldsSeq(above.Text()) {
			if hint, ok := strings.CutPrefix(word, "source="); ok && hint != "/dev/null" {
				return strings.Replace(hint, "SCRIPTDIR", ownFile+"/..", 1)
			}
		}
	}
	return ""
}

const maxPath = 300

// pathOf returns what a word expands to, in terms of [ownFile] and [somewhere].
func (x *extractor) pathOf(n syntax.Node) string {
	switch n.Kind() {
	case "word", "string_content", "number", "raw_string":
		if text := strings.Trim(n.Text(), "'"); len(text) < maxPath && !strings.ContainsAny(text, "$~") {
			return text
		}
	case "string", "concatenation":
		joined := ""
		for part := range n.Parts() {
			if joined += x.pathOf(part); len(joined) > maxPath {
				return somewhere
			}
		}
		return joined
	case "simple_expansion", "expansion":
		return x.expandedPath(n)
	case "command_substitution":
		return x.printedPath(n)
	}
	return somewhere
}

func (x *extractor) expandedPath(n syntax.Node) string {
	name := n.Part(0)
	if name.Kind() == "subscript" && name.Child("index").Is("0") {
		name = name.Child("name")
	}
	value, known := x.paths[name.Text()]
	if name.Is("0") || name.Is("BASH_SOURCE") {
		value, known = ownFile, true
	}
	switch operator := n.Child("operator").Kind(); {
	case operator == ":-" && (!known || value == somewhere):
		if fallback := x.pathOf(n.Part(1)); strings.HasPrefix(fallback, ownFile) {
			return fallback
		}
	case !known:
	case operator == "" || operator == ":-" || operator == "?" || operator == ":?":
		return value
	case operator == "%" && n.Part(1).Is("/*"):
		return value + "/.."
	}
	return somewhere
}

// printedPath knows dirname, realpath, readlink and "cd … && pwd".
func (x *extractor) printedPath(substitution syntax.Node) string {
	var commands []syntax.Node
	substitution.Walk(func(n syntax.Node) bool {
		if n.Kind() == "command" {
			commands = append(commands, n)
		}
		return n.Kind() != "command"
	})
	if len(commands) == 0 {
		return somewhere
	}
	args := operands(slices.Collect(commands[0].ChildrenIn("argument")), "")
	switch name := commands[0].Child("name"); {
	case len(args) != 1:
	case name.Is("dirname") && len(commands) == 1:
		return x.pathOf(args[0]) + "/.."
	case (name.Is("realpath") || name.Is("readlink")) && len(commands) == 1,
		name.Is("cd") && len(commands) == 2 && commands[1].Child("name").Is("pwd"):
		return x.pathOf(args[0])
	}
	return somewhere
}
