package main

import (
	"slices"
	"strings"
)

// enclosing matches the name of a function under which a reply of Tenon's lists lines.
const enclosing = `(?m)^  #(?:\w+\.)?(\w+)$`

var questions = []job{
	{
		// Which functions in text/template/parse call the lexer's peek?
		name:   "Find callers",
		answer: strings.Fields("lexSpace atTerminator lexNumber scanNumber"),
		tenon: func(a *tenonAgent) []string {
			return each(enclosing, a.call("graph", args{"relation": "callers", "target": "lexer.peek"}))
		},
		baseline: func(a *shellAgent) (callers []string) {
			for _, h := range a.grepInFunctions(`'\.peek(' text/template/parse`) {
				if receiver := first(`(\w+)\.peek\(`, h.text)[1]; strings.Contains(h.heading, receiver+" *lexer") {
					callers = append(callers, h.function())
				}
			}
			return callers
		},
	},
	{
		// Which types implement Node in text/template/parse?
		name: "Find implementations",
		answer: strings.Fields(`ActionNode BoolNode BranchNode BreakNode ChainNode CommandNode CommentNode ContinueNode DotNode FieldNode
			IdentifierNode IfNode ListNode NilNode NumberNode PipeNode RangeNode StringNode TemplateNode TextNode VariableNode WithNode elseNode endNode`),
		tenon: func(a *tenonAgent) []string {
			return each(`type (\w+) struct`, a.call("graph", args{"relation": "implementations", "target": "parse.Node"}))
		},
		// It takes the types that have one unexported method, and those that embed them, and trusts that they have the rest.
		baseline: func(a *shellAgent) []string {
			methods := each(`(?m)^\t([a-z]\w*)\(`, a.shell(`grep -rh -A15 '^type Node interface' text/template/parse`))
			types := each(`(?m)^func \(\w+ \*?(\w+)\)`, a.shell(`grep -rh '^func.*) `+methods[len(methods)-1]+`(' text/template/parse`))
			for _, embedding := range all(`type (\w+) struct \{\n\t(\w+)`, a.shell(`grep -rhE -B1 '^\s+\w+Node$' text/template/parse`)) {
				if slices.Contains(types, embedding[2]) {
					types = append(types, embedding[1])
				}
			}
			return types
		},
	},
	{
		// Show consumeAddrSpec. The answer is the errors that it makes itself.
		name:   "Read a function",
		answer: []string{"mail: no addr-spec", "mail: empty quoted string in addr-spec", "mail: missing @ in addr-spec", "mail: no domain in addr-spec"},
		tenon: func(a *tenonAgent) []string {
			return each(`errors\.New\("(.*)"\)`, a.call("read", args{"targets": []string{"consumeAddrSpec"}}))
		},
		baseline: func(a *shellAgent) []string {
			return each(`errors\.New\("(.*)"\)`, a.function("consumeAddrSpec", ".").text)
		},
	},
	{
		// Which function reports "missing word in phrase", and which call that one?
		name:   "Trace an error message",
		answer: []string{"consumePhrase", "parseAddress", "BenchmarkConsumePhrase"},
		tenon: func(a *tenonAgent) []string {
			source := first(`(?m)^  #(\S+?(\w+))$`, a.call("find", args{"kind": "text", "query": "missing word in phrase"}))
			return append(each(enclosing, a.call("graph", args{"relation": "callers", "target": source[1]})), source[2])
		},
		baseline: func(a *shellAgent) []string {
			found := []string{a.grepInFunctions(`'missing word in phrase'`)[0].function()}
			for _, h := range a.grepInFunctions(`'\.` + found[0] + `('`) {
				found = append(found, h.function())
			}
			return found
		},
	},
}
