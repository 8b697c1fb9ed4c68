package classic

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/target"
	"tenon/internal/tools"
)

func relating() []entry {
	return []entry{{
		name: "references", summary: "Every use of a symbol, resolved through scopes, imports and types. file keeps to the uses in one file.",
		args: takes(required(path("symbol")), path("file"), brief("of call, import, use, assign, extends, implements", text("kind"))),
		run:  references,
	}, {
		name: "call_chain", summary: "The callers and callees of the symbol with that name, or at that line.",
		args: takes(file(), text("symbol"), number("line"), byDefault(2, number("depth")), byDefault(20, number("max_callers")), byDefault(20, number("max_callees"))),
		run:  callChain,
	}, {
		name: "impact_analysis", summary: "What a change to a symbol or file reaches, with its tests and a risk level.",
		args: takes(file(), text("symbol"), texts("symbols"), byDefault(2, number("depth")), number("max_results"), hidden(number("max_callers")),
			hidden(choice("change_type", "modify", "delete", "rename")), hidden(choice("context_mode", "none", "snippet", "full"))),
		unheeded: map[string]string{"change_type": "the risk is the same for every kind of change", "context_mode": "references shows the lines"},
		run:      impact,
	}, {
		name: "inspect", summary: "A symbol's source, with its file's outline, its references and its calls.",
		args: takes(file(), required(text("symbol")), byDefault(true, flag("include_outline")), byDefault(true, flag("include_refs")), byDefault(true, flag("include_chain"))),
		run:  inspect,
	}, {
		name: "dep_graph", summary: "The imports around a file or, without one, between the project's folders, with cycles.",
		args: takes(path("file"), choice("scope", "project"), byDefault(3, number("depth"))),
		run: func(c *call) (*tools.Reply, error) {
			if !c.has("file") || c.has("scope") {
				return c.to("graph", args{"relation": "imports"})
			}
			return c.to("graph", args{"relation": "imports", "target": c.text("file"), "depth": c.number("depth")})
		},
	}, {
		name: "trace_symbol", summary: "A constant's value, its readers, and the literals that repeat it.",
		args: takes(file(), required(text("symbol")), number("max_results"), hidden(flag("include_literals"))),
		run: func(c *call) (*tools.Reply, error) {
			return c.paged("max_results", "graph", args{"relation": "constant", "target": c.symbol()})
		},
	}, {
		name: "find_tests", summary: "The tests that use a file or symbol, or are named after it.",
		args: takes(file(), text("symbol")),
		run:  findTests,
	}, {
		name: "diff_facts", summary: "The symbols that a change or transaction added, removed or altered, and what that reaches.",
		args: takes(brief("last_txn (default), txn:ID or a git revision", text("since"))),
		run:  diffFacts,
	}}
}

// symbol is the target that the arguments file and symbol name.
func (c *call) symbol() string { return symbolIn(c.text("file"), c.text("symbol")) }

func findTests(c *call) (*tools.Reply, error) {
	return c.to("find", args{"kind": "test", "query": c.symbol()})
}

func references(c *call) (*tools.Reply, error) {
	roles := map[string][]string{
		"call": {"call"}, "import": {"import"}, "use": {"value", "type"}, "assign": {"write"}, "extends": {"extends"}, "implements": {"extends"},
	}
	var kinds []string
	for _, kind := range c.words("kind") {
		if roles[kind] == nil {
			return nil, invalid("kind cannot be %q; use call, import, use, assign, extends or implements", kind)
		}
		kinds = append(kinds, roles[kind]...)
	}
	about := func(target string) args {
		return args{"relation": "references", "target": target, "within": c.text("file"), "kinds": kinds}
	}
	reply, err := c.to("graph", about(c.text("symbol")))
	if failure.Is(err, failure.Ambiguous) && c.has("file") {
		if declaredThere, err := c.to("graph", about(c.symbol())); err == nil {
			return declaredThere, nil
		}
	}
	return reply, err
}

func (c *call) chain(subject string, depth, callers, callees int) []question {
	return []question{
		{"callers", "graph", args{"relation": "callers", "target": subject, "depth": depth}, callers},
		{"callees", "graph", args{"relation": "callees", "target": subject, "depth": depth}, callees},
	}
}

func callChain(c *call) (*tools.Reply, error) {
	subject := c.symbol()
	switch line := c.number("line"); {
	case c.has("symbol"):
	case line > 0:
		subject = target.Lines(c.text("file"), line, line)
	default:
		return nil, invalid("symbol or line is required")
	}
	return c.ask(c.chain(subject, c.number("depth"), c.number("max_callers"), c.number("max_callees"))...)
}

func impact(c *call) (*tools.Reply, error) {
	of := func(symbol string) args {
		return args{"relation": "impact", "target": symbolIn(c.text("file"), symbol), "depth": c.number("depth")}
	}
	size := map[bool]string{true: "max_results", false: "max_callers"}[c.has("max_results")]
	symbols := c.texts("symbols")
	if len(symbols) == 0 {
		return c.paged(size, "graph", of(c.text("symbol")))
	}
	if c.has("symbol") {
		symbols = append(symbols, c.text("symbol"))
	}
	var questions []question
	for _, symbol := range slices.Compact(slices.Sorted(slices.Values(symbols))) {
		questions = append(questions, question{"impact_" + symbol, "graph", of(symbol), cmp.Or(c.number(size), 20)})
	}
	return c.ask(questions...)
}

func inspect(c *call) (*tools.Reply, error) {
	const most = 20
	questions := []question{{key: "source", tool: "read", with: args{"targets": takesOne(c.symbol())}}}
	if c.flag("include_refs") {
		questions = append(questions, question{"references", "graph", args{"relation": "references", "target": c.symbol()}, most})
	}
	if c.flag("include_chain") {
		questions = append(questions, c.chain(c.symbol(), 1, most, most)...)
	}
	if c.flag("include_outline") {
		questions = append(questions, question{key: "outline", tool: "read", with: args{"targets": takesOne(c.text("file")), "view": "outline"}})
	}
	return c.ask(questions...)
}

func diffFacts(c *call) (reply *tools.Reply, err error) {
	since := strings.TrimPrefix(c.text("since"), "txn:")
	if since == "" || since == "last_txn" {
		if since, err = c.LatestChange(c.ctx); err != nil {
			return nil, err
		}
	}
	return c.to("graph", args{"relation": "changes", "since": since})
}
