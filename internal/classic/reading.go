package classic

import (
	"cmp"
	"slices"

	"tenon/internal/tools"
)

func reading() []entry {
	located := locatorFields(tools.Arg{Name: "line_range", Type: tools.Ints})
	return []entry{{
		name: "read_symbol", summary: "Read symbols, lines or files, with the version that write_symbol needs. rich adds callers, callees and tests.",
		args: takes(object("locator", located...), objects("locators", located...), choice("mode", "core", "rich"), flag("include_outline"), number("outline_depth"),
			number("budget_hint"), hidden(choice("source", "live", "indexed")), hidden(number("context_lines")), hidden(choice("on_ambiguous", "fail"))),
		unheeded: map[string]string{"context_lines": "read a line_range instead"},
		run:      readSymbol,
	}, {
		name: "read_outline", summary: "List a file's declarations, with signatures and lines.",
		args: takes(file(), byDefault(1, number("depth")), hidden(number("max_items")), hidden(flag("include_refs")), hidden(flag("include_test_refs"))),
		unheeded: map[string]string{
			"max_items": "budget bounds the reply", "include_refs": "ask references for a symbol", "include_test_refs": "ask find_tests for a symbol",
		},
		run: func(c *call) (*tools.Reply, error) {
			return c.to("read", args{"targets": takesOne(c.text("file")), "view": "outline", "depth": levels(c.number("depth"))})
		},
	}, {
		name: "symbol_search", summary: "Find declarations by a name or a part of one.",
		args: takes(required(text("query")), number("limit")),
		run:  func(c *call) (*tools.Reply, error) { return c.paged("limit", "find", args{"query": c.text("query")}) },
	}, {
		name: "code_search", summary: "Find declarations by the words of their names and docs; with kind, lines of text or files.",
		args: takes(required(text("query")), number("limit"), choice("kind", "symbol", "text", "file"), flag("regex"), path("path")),
		run: func(c *call) (*tools.Reply, error) {
			return c.paged("limit", "find", args{"query": c.text("query"), "kind": c.text("kind"), "regex": c.flag("regex"), "path": c.text("path")})
		},
	}, {
		name: "repo_map", summary: "The files and signatures that matter most. relevantFiles and relevantEntities come first.",
		args: takes(path("dir"), flag("focused"), texts("relevantFiles"), texts("relevantEntities"), path("prefix"), number("page_size"), hidden(number("page"))),
		run:  repoMap,
	}, {
		name: "spec_gen", summary: "What a file exports, with docs and real uses.",
		args: takes(file()),
		run: func(c *call) (*tools.Reply, error) {
			return c.to("overview", args{"view": "spec", "path": c.text("file")})
		},
	}, {
		name: "style_sniffer", summary: "The conventions in use, and how consistently they are kept.",
		args: takes(path("scope"), hidden(text("output")), hidden(flag("force"))),
		run: func(c *call) (*tools.Reply, error) {
			if c.has("output") {
				return nil, invalid("style_sniffer only reads: leave out output, and save the reply as PROJECT_RULES.md")
			}
			return c.to("overview", args{"view": "style", "path": c.text("scope")})
		},
	}}
}

// takesOne makes a list, so that a path that looks like JSON stays a path.
func takesOne(target string) []string { return []string{target} }

// levels turns Malong's depth, in which 0 is the top level and 2 is everything, into Tenon's.
func levels(depth int) any {
	if depth >= 2 {
		return nil
	}
	return max(depth, 0) + 1
}

func readSymbol(c *call) (*tools.Reply, error) {
	locators := c.objects("locators")
	if c.has("locator") {
		locators = append(locators, c.object("locator"))
	}
	if len(locators) == 0 {
		return nil, invalid("locator or locators is required")
	}
	var targets, files []string
	for _, locator := range locators {
		written, err := targetOf(locator)
		if err != nil {
			return nil, err
		}
		targets = append(targets, written)
		if outlined := cmp.Or(locator.text("file_path"), written); !slices.Contains(files, outlined) {
			files = append(files, outlined)
		}
	}
	// The hint counts the source alone.
	const framing = 600
	if hint := c.number("budget_hint"); hint > 0 {
		c.WithBudget((hint + framing) * len(targets))
	}
	source := args{"targets": targets, "view": map[bool]string{true: "inspect"}[c.text("mode") == "rich"]}
	if !c.flag("include_outline") {
		return c.to("read", source)
	}
	outline := args{"targets": files, "view": "outline", "depth": levels(cmp.Or(c.number("outline_depth"), 1))}
	return c.ask(question{key: "source", tool: "read", with: source}, question{key: "outline", tool: "read", with: outline})
}

func repoMap(c *call) (*tools.Reply, error) {
	if c.number("page") > 1 {
		return nil, invalid("the map has no page numbers: pass the cursor that ended the last page")
	}
	return c.paged("page_size", "overview", args{
		"path": cmp.Or(c.text("prefix"), c.text("dir")), "focus": slices.Concat(c.texts("relevantFiles"), c.texts("relevantEntities")),
	})
}
