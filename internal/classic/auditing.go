package classic

import (
	"cmp"

	"tenon/internal/tools"
)

// audits returns the handler of a tool that runs one check on its file or scope.
func audits(check string) func(*call) (*tools.Reply, error) {
	return func(c *call) (*tools.Reply, error) {
		return c.to("audit", args{"checks": check, "path": cmp.Or(c.text("file"), c.text("scope"))})
	}
}

// reviews is [audits] for a tool that also takes unsaved source, and a number of findings.
func reviews(check, most string) func(*call) (*tools.Reply, error) {
	return func(c *call) (*tools.Reply, error) {
		with := args{"checks": check, "path": cmp.Or(c.text("file"), c.text("scope"))}
		switch {
		case c.has("diff"):
			return nil, invalid("a diff cannot be reviewed alone: pass the whole new text as source, with file")
		case c.has("source") && !c.has("file"):
			return nil, invalid("source needs file, whose name tells its language; the file need not exist")
		case c.has("source"):
			with["text"] = c.text("source")
		}
		return c.paged(most, "audit", with)
	}
}

func reviewing() []entry {
	return []entry{{
		name: "security_review", summary: "Find injection, secrets and unsafe calls in a file, a folder, or unsaved source for file.",
		args: takes(path("file"), text("source"), path("scope"), number("max_findings")), run: reviews("security", "max_findings"),
	}, {
		name: "code_review", summary: "Find long, complex and duplicated code in a file, or in unsaved source for file.",
		args: takes(path("file"), text("source"), number("max_issues"), hidden(text("diff"))), run: reviews("review", "max_issues"),
	}, {
		name: "code_quality", summary: "Score a file's complexity, coupling and idiom.",
		args: takes(file()), run: audits("quality"),
	}, {
		name: "guard_patterns", summary: "Check a file against the built-in patterns and the project's .ai-patterns.json.",
		args: takes(file(), hidden(text("ruleset"))),
		run: func(c *call) (*tools.Reply, error) {
			if c.has("ruleset") && c.text("ruleset") != ".ai-patterns.json" {
				return nil, invalid("rules come from the nearest .ai-patterns.json; no other ruleset can be named")
			}
			return audits("patterns")(c)
		},
	}, {
		name: "naming_consistency", summary: "Find the names in a file that depart from the project's case and verbs. Write new names first.",
		args: takes(file(), hidden(texts("new_symbols")), hidden(text("lang"))),
		unheeded: map[string]string{
			"new_symbols": "only the names that the file declares are judged, so write them first", "lang": "the file's name tells the language",
		},
		run: audits("naming"),
	}}
}

func auditing() []entry {
	return []entry{{
		name: "exception_guard", summary: "Find built-in exceptions where the project has its own, and panics outside tests.",
		args: takes(file()), run: audits("exceptions"),
	}, {
		name: "config_drift", summary: "Find variables and services that the code uses and its configuration lacks.",
		args: takes(path("file")), run: audits("config"),
	}, {
		name: "dependency_gatekeeper", summary: "Find imports that no manifest declares.",
		args: takes(file()), run: audits("dependencies"),
	}, {
		name: "sweep_dead_code", summary: "Find unused imports, symbols and files.",
		args: takes(path("scope"), hidden(flag("include_files"))), run: audits("dead_code,imports"),
	}, {
		name: "mock_sync", summary: "Find mocks that no longer fit the file's functions.",
		args:     takes(file(), hidden(text("function"))),
		unheeded: map[string]string{"function": "the mocks of all the file's functions are checked"},
		run:      audits("mocks"),
	}, {
		name: "active_todos", summary: "List TODO, FIXME, XXX and HACK comments.",
		args:     takes(path("scope"), hidden(texts("current_files"))),
		unheeded: map[string]string{"current_files": "pass a file as scope to see its own"},
		run:      audits("todos"),
	}, {
		name: "sandbox_validate", summary: "Check the syntax and imports of a file's new content, without writing it.",
		args: takes(file(), required(text("new_content"))),
		run: func(c *call) (*tools.Reply, error) {
			return c.to("audit", args{"checks": "syntax,imports", "path": c.text("file"), "text": c.text("new_content")})
		},
	}}
}
