package bash

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// literal returns the text of a word that expands to itself, and where it starts.
func literal(n syntax.Node) (text []byte, at uint32) {
	switch n.Kind() {
	case "command_name":
		return literal(n.Part(0))
	case "word", "variable_name":
		return n.Bytes(), n.Start()
	case "raw_string":
		if text := n.Bytes(); len(text) >= 2 {
			return text[1 : len(text)-1], n.Start() + 1
		}
	case "string":
		if content := n.Part(0); content.Kind() == "string_content" && !n.Part(1).Exists() {
			return content.Bytes(), content.Start()
		}
	}
	return nil, 0
}

func (x *extractor) functionName(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	text, at := literal(n)
	if !isName(text) && (role != facts.AsCall || string(text) != ".") {
		return 0
	}
	return x.NameAt(string(text), at, role, space)
}

// mention notes a value, or those of an array, that could name a function.
func (x *extractor) mention(value syntax.Node) {
	if value.Kind() != "array" {
		x.functionName(value, facts.AsValue, mentions)
		return
	}
	for item := range value.Parts() {
		x.functionName(item, facts.AsValue, mentions)
	}
}

func (x *extractor) command(n syntax.Node) {
	x.children(n)
	x.run(n, append([]syntax.Node{n.Child("name")}, slices.Collect(n.ChildrenIn("argument"))...))
}

// run reads the words of a command for the names that they hold.
func (x *extractor) run(command syntax.Node, words []syntax.Node) {
	if len(words) == 0 {
		return
	}
	callee, args := x.functionName(words[0], facts.AsCall, functions), words[1:]
	var given []facts.ExprID
	switch name, _ := literal(words[0]); string(name) {
	case "time", "coproc":
		x.run(command, operands(args, ""))
	case "source", ".":
		x.source(command, args)
	case "trap", "eval":
		if rest := operands(args, ""); len(rest) > 0 {
			x.code(rest[0])
		}
	case "alias":
		for _, definition := range args {
			x.code(definition.Part(1))
		}
	case "complete", "compgen":
		x.functionName(after(args, "-F"), facts.AsValue, functions)
	case "type":
		for _, word := range args {
			x.functionName(word, facts.AsValue, functions)
		}
	case "command", "builtin":
		x.functionName(after(args, "-v"), facts.AsValue, functions)
		if len(args) > 0 && (args[0].Is("source") || args[0].Is(".")) {
			x.run(command, args)
		}
	case "read", "mapfile", "readarray", "getopts", "printf", "let":
		x.assigningBuiltin(string(name), args)
	case "echo", "cd", "return", "exit", "set", "shopt", "test", ":":
	default:
		for _, word := range args {
			if id := x.functionName(word, facts.AsValue, mentions); id != 0 {
				given = append(given, id)
			}
		}
	}
	x.Call(callee, given...)
}

// operands returns the words that are neither options nor the values of those
// options whose letters are given.
func operands(args []syntax.Node, takeValues string) (rest []syntax.Node) {
	for i := 0; i < len(args); i++ {
		if word := args[i].Bytes(); !bytes.HasPrefix(word, []byte("-")) {
			rest = append(rest, args[i])
		} else if strings.IndexByte(takeValues, word[len(word)-1]) >= 0 {
			i++
		}
	}
	return rest
}

// after returns the value of an option.
func after(args []syntax.Node, option string) syntax.Node {
	if i := slices.IndexFunc(args, func(word syntax.Node) bool { return word.Is(option) }); i >= 0 && i+1 < len(args) {
		return args[i+1]
	}
	return syntax.Node{}
}

func (x *extractor) assigningBuiltin(name string, args []syntax.Node) {
	var targets []syntax.Node
	switch name {
	case "read":
		targets = operands(args, "dinNptu")
	case "mapfile", "readarray":
		targets = operands(args, "dnOsuCc")
	case "getopts":
		targets = args[min(1, len(args)):min(2, len(args))]
	case "printf":
		targets = append(targets, after(args[:min(2, len(args))], "-v"))
	case "let":
		for _, word := range args {
			text, at := literal(word)
			eachWord(text, at, func(word []byte, at uint32) { x.variableAt(word, at, facts.AsValue) })
		}
	}
	for _, target := range targets {
		if target.Kind() == "string" {
			target = target.Part(0)
		}
		delete(x.paths, target.Text())
		x.assign(target, syntax.Node{}, attributes{})
	}
}

// eachWord visits the runs of text, which starts at an offset, that could name variables.
func eachWord(text []byte, at uint32, visit func(word []byte, at uint32)) {
	for i := 0; i < len(text); i++ {
		if length := variableLength(text[i:]); length > 0 {
			visit(text[i:i+length], at+uint32(i))
			i += length
		}
	}
}

// code reads a word that the shell will run, for the commands that start its
// statements and the variables that it expands then.
func (x *extractor) code(n syntax.Node) {
	text, at := literal(n)
	if n.Kind() == "string" {
		text, at = n.Bytes()[1:], n.Start()+1
	}
	eachWord(text, at, func(word []byte, start uint32) {
		before := bytes.TrimSuffix(text[:start-at], []byte("{"))
		if n.Kind() == "raw_string" && bytes.HasSuffix(before, []byte("$")) || bytes.HasSuffix(before, []byte(`\$`)) {
			x.variableAt(word, start, facts.AsValue)
		}
	})
	startsCommand, part := true, n.Part(0)
	for i := 0; i < len(text); i++ {
		length := bytes.IndexAny(text[i:], " \t\n;&|()`\"")
		if length < 0 {
			length = len(text) - i
		}
		if word := text[i : i+length]; length > 0 {
			isKeyword := slices.Contains([]string{"if", "then", "else", "elif", "while", "until", "do", "!", "{"}, string(word))
			// The parser has seen what a substitution between double quotes runs.
			for part.Exists() && part.End() <= at+uint32(i) {
				part = part.Next()
			}
			isParsed := n.Kind() == "string" && part.Kind() != "string_content"
			if startsCommand && !isKeyword && !isParsed && isName(word) {
				x.Call(x.NameAt(string(word), at+uint32(i), facts.AsCall, functions))
			}
			startsCommand = startsCommand && isKeyword
		}
		if i += length; i < len(text) && strings.IndexByte("\n;&|(`", text[i]) >= 0 {
			startsCommand = true
		}
	}
}
