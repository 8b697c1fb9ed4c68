package classic

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/tools"
)

func running() []entry {
	milliseconds := brief("milliseconds", number("timeout"))
	return []entry{{
		name: "test_bridge", summary: "run: the tests of scope (a folder, a file or PATH::NAME). suggest: the tests of file or symbol. discover: the tests in scope.",
		args: takes(required(choice("action", "run", "suggest", "discover")), path("scope"), path("file"), text("symbol"),
			byDefault(60, brief("seconds", number("timeout"))), hidden(text("framework")), hidden(texts("tests"))),
		unheeded: map[string]string{"framework": "it is detected, or set by [[check]] in " + config.ProjectFile},
		run:      testBridge,
	}, {
		name: "verify_pipeline", summary: "Run the project's linter, tests and type checker.",
		args: takes(brief("of lint, test, typecheck, build, format", text("stages")), path("workdir"), milliseconds),
		run: func(c *call) (*tools.Reply, error) {
			stages := strings.Join(c.words("stages"), ",")
			return c.check(cmp.Or(stages, "lint,test,typecheck"), c.text("workdir"), c.seconds("timeout", 30_000))
		},
	}, {
		name: "tsc_check", summary: "Run the project's type checker.",
		args: takes(path("dir"), milliseconds),
		run: func(c *call) (*tools.Reply, error) {
			return c.check("typecheck", c.text("dir"), c.seconds("timeout", 60_000))
		},
	}, {
		name: "debug_runner", summary: "Run a shell command or a script. A failure gives its class and stack frames.",
		args: takes(text("command"), path("script"), text("test"), path("cwd"), milliseconds),
		run:  debugRunner,
	}, {
		name: "git_worktree", summary: "Write or delete files on a git branch, run checks there, and merge only if they pass. A file that exists needs its version from read_symbol.",
		args: takes(required(objects("changes", required(path("path")), text("new_content"), flag("delete"), text("version"))), text("message"),
			brief("checks: of test (default), lint, typecheck, build, format", text("verify_cmd")), milliseconds),
		run: gitWorktree,
	}}
}

func (c *call) check(checks, scope string, seconds float64) (*tools.Reply, error) {
	with := args{"checks": checks, "timeout": seconds, "tests": c.args["tests"]}
	if strings.Contains(scope, "::") {
		with["tests"] = append(c.texts("tests"), scope)
	} else if scope != "" {
		with["targets"] = takesOne(scope)
	}
	return c.to("check", with)
}

func testBridge(c *call) (*tools.Reply, error) {
	switch action := c.text("action"); {
	case action == "run":
		return c.check("test", c.text("scope"), float64(c.number("timeout")))
	case c.has("file") || c.has("symbol"):
		return findTests(c)
	case action == "suggest":
		return c.to("graph", args{"relation": "changes"})
	}
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	scope, err := w.Root.Rel(cmp.Or(c.text("scope"), "."))
	if err != nil {
		return nil, err
	}
	// A string of SQL has no escape but the doubled quote.
	quoted := "'" + strings.ReplaceAll(scope, "'", "''") + "'"
	return c.to("graph", args{"relation": "sql", "query": "SELECT target, line FROM symbols WHERE test AND (" +
		quoted + " = '.' OR instr(file || '/', " + quoted + " || '/') = 1) ORDER BY file, line"})
}

func debugRunner(c *call) (*tools.Reply, error) {
	if err := c.oneOf("command", "script", "test"); err != nil {
		return nil, err
	}
	line, err := shell(c.text("command")+c.text("test")), error(nil)
	if c.has("script") {
		line, err = c.interpreted(c.text("script"))
	} else if !c.has("command") && !c.has("test") {
		err = invalid("command, script or test is required")
	}
	if err != nil {
		return nil, err
	}
	return c.to("run", args{"program": line[0], "args": line[1:], "cwd": c.text("cwd"), "timeout": c.seconds("timeout", 30_000)})
}

func shell(command string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/d", "/c", command}
	}
	return []string{"sh", "-c", command}
}

// interpreted returns the command that runs a script from any folder.
func (c *call) interpreted(script string) ([]string, error) {
	name, err := c.exactFile(script)
	if err != nil {
		return nil, err
	}
	python := map[bool]string{true: "python", false: "python3"}[runtime.GOOS == "windows"]
	line := map[string][]string{".js": {"node"}, ".mjs": {"node"}, ".cjs": {"node"}, ".py": {python}, ".go": {"go", "run"}, ".sh": {"bash"}}[filepath.Ext(name)]
	if line == nil {
		return nil, failure.New(failure.Unsupported, "script takes a js, mjs, cjs, py, go or sh file; for %s, give a command", name)
	}
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	return append(line, w.Root.Abs(name)), nil
}

func gitWorktree(c *call) (*tools.Reply, error) {
	checks := c.words("verify_cmd")
	if slices.ContainsFunc(checks, func(word string) bool { return !slices.Contains(config.CheckKinds, word) }) {
		return nil, failure.New(failure.Unsupported, "nothing was written: verify_cmd names checks (%s), not a command. Their commands are detected, or set by [[check]] in %s",
			strings.Join(config.CheckKinds, ", "), config.ProjectFile)
	}
	var edits []args
	for _, change := range c.objects("changes") {
		edit, err := c.fileEdit(change)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return c.to("edit", args{"edits": edits, "worktree": true, "verify": checks, "message": c.text("message"), "timeout": c.seconds("timeout", 0)})
}

func (c *call) fileEdit(change args) (args, error) {
	name, content := change.text("path"), change["new_content"]
	_, err := c.exactFile(name)
	switch deletes := change.flag("delete"); {
	case deletes && change.has("new_content") || !deletes && content == nil:
		return nil, invalid("%s needs either new_content or delete", name)
	case !deletes && failure.Is(err, failure.NotFound) && !change.has("version"):
		return args{"op": "create", "target": name, "text": content}, nil
	case err != nil:
		return nil, err
	case deletes:
		return args{"op": "delete", "target": name, "version": change["version"]}, nil
	}
	return args{"op": "replace", "target": name, "text": content, "version": change["version"]}, nil
}
