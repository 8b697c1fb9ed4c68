package classic

import (
	"runtime"
	"runtime/debug"
	"strings"

	"tenon/internal/tools"
)

func upkeep() []entry {
	const noCap, ignoreFile = "every file is indexed, without asking", "list such folders in .tenonignore or .malongignore"
	return []entry{{
		name: "reindex", summary: "Wait until every file is indexed. The index refreshes itself, so this is rarely needed.",
		args: takes(flag("force"), hidden(flag("blocking")), hidden(number("threshold")), hidden(number("maxFiles")), hidden(text("confirm")),
			hidden(texts("skipDirs")), hidden(texts("ignoreDirs"))),
		unheeded: map[string]string{"threshold": noCap, "maxFiles": noCap, "confirm": noCap, "skipDirs": ignoreFile, "ignoreDirs": ignoreFile},
		run: func(c *call) (*tools.Reply, error) {
			return c.to("admin", args{"action": "reindex", "force": c.flag("force")})
		},
	}, {
		name: "health", summary: "check: the server, its index and its usage. coverage: skipped and partly parsed files. cleanup: remove idle caches.",
		args: takes(byDefault("check", choice("action", "check", "restart", "cleanup", "coverage")), number("max_age_days"), flag("dry_run"), hidden(flag("stats"))),
		run:  health,
	}, {
		name: "gc", summary: "Give unused memory back to the system now. An idle server does so by itself.",
		run: collect,
	}, {
		name: "feedback", summary: "Keep a report about a tool, on this machine.",
		args: takes(required(text("tool")), required(text("issue")), text("note"), text("error_code")),
		run: func(c *call) (*tools.Reply, error) {
			report := strings.TrimSpace(c.text("issue") + "\n" + c.text("note"))
			if report == "" {
				return nil, invalid("issue is empty")
			}
			return c.to("admin", args{"action": "feedback", "tool": c.text("tool"), "code": c.text("error_code"), "text": report})
		},
	}}
}

func health(c *call) (*tools.Reply, error) {
	if c.text("action") == "cleanup" {
		return c.to("admin", args{"action": "cleanup", "days": c.args["max_age_days"], "dry_run": c.flag("dry_run")})
	}
	return c.to("admin", args{"action": map[string]string{"check": "status", "restart": "reindex", "coverage": "coverage"}[c.text("action")]})
}

func collect(*call) (*tools.Reply, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	debug.FreeOSMemory()
	runtime.ReadMemStats(&after)
	return &tools.Reply{
		Data: map[string]uint64{"heap_before": before.HeapAlloc, "heap_after": after.HeapAlloc},
		Text: func(w *tools.Writer) {
			w.Line("heap: %.1f MB before, %.1f MB after", float64(before.HeapAlloc)/1e6, float64(after.HeapAlloc)/1e6)
		},
	}, nil
}
