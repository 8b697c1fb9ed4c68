package classic

import (
	"encoding/json"

	"tenon/internal/failure"
)

// restate words one of Tenon's next actions as a classic call. It returns nil for one that
// no classic tool can make.
func restate(next failure.Action) *failure.Action {
	var given args
	if encoded, err := json.Marshal(next.Args); err != nil || json.Unmarshal(encoded, &given) != nil {
		return nil
	}
	reword := map[string]func(args) (string, args){
		"read": restateRead, "find": restateFind, "graph": restateGraph, "history": restateHistory,
		"edit": restateEdit, "check": restateCheck, "admin": restateAdmin,
	}[next.Tool]
	if reword == nil {
		return nil
	}
	tool, with := reword(given)
	if tool == "" {
		return nil
	}
	restated := &failure.Action{Tool: tool, Args: map[string]any{}, Fill: next.Fill}
	for name, value := range with {
		if value != nil {
			restated.Args[name] = value
		}
	}
	return restated
}

func restateRead(given args) (string, args) {
	targets := given.texts("targets")
	switch {
	case given.text("view") == "outline" && len(targets) == 1:
		return "read_outline", args{"file": targets[0], "depth": 2}
	case given.has("view"):
		return "", nil
	}
	var locators []args
	for _, target := range targets {
		locators = append(locators, args{"symbol_id": target})
	}
	return "read_symbol", args{"locators": locators}
}

func restateFind(given args) (string, args) {
	return "code_search", args{"query": given["query"], "kind": given["kind"], "regex": given["regex"], "path": given["path"]}
}

func restateGraph(given args) (string, args) {
	if given.text("relation") != "references" {
		return "", nil
	}
	return "references", args{"symbol": given["target"]}
}

func restateHistory(given args) (string, args) {
	action := map[string]string{"begin": "begin", "list": "info", "show": "info", "undo": "undo_commit", "resolve": "resolve"}[given.text("action")]
	if action == "" {
		return "", nil
	}
	return "edit_transaction", args{"action": action, "txn_id": given["change"]}
}

func restateEdit(given args) (string, args) {
	if edits := given.objects("edits"); len(edits) > 0 && edits[0].text("op") == "imports" && !given.flag("dry_run") {
		return "fix_imports", args{"file": edits[0]["target"], "auto_fix": true}
	}
	return "", nil
}

func restateCheck(given args) (string, args) {
	if !given.has("tests") {
		return "", nil
	}
	with := args{"action": "run", "tests": given["tests"]}
	if given.has("timeout") {
		with["timeout"] = max(given.number("timeout"), 1)
	}
	return "test_bridge", with
}

func restateAdmin(given args) (string, args) {
	if action := given.text("action"); action == "coverage" || action == "cleanup" {
		return "health", args{"action": action, "max_age_days": given["days"]}
	}
	return "", nil
}
