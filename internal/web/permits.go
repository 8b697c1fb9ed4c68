package web

import (
	"slices"
	"strings"

	"tenon/internal/failure"
)

// permit is the part of a tool that the page may use. What is not listed is
// refused, so a new action or argument stays closed until it is added here.
type permit struct {
	tool string
	// selector is the argument that says what the tool does. It must be given, as
	// one of actions, since a tool may infer a writing action from its absence.
	selector string
	actions  []string
	// arguments are the others that may be given, besides budget.
	arguments []string
}

var permits = []permit{
	{"overview", "view", []string{"map", "architecture"}, []string{"path", "aspects", "level"}},
	{"find", "kind", []string{"symbol", "file", "text"}, []string{"query", "path", "ignore_case"}},
	{"read", "view", []string{"source", "outline"}, []string{"targets"}},
	{"graph", "relation", []string{"references", "callers", "callees", "implementations", "impact", "imports"}, []string{"target", "level"}},
	{"history", "action", []string{"list", "show"}, []string{"change"}},
	{"task", "action", []string{"list", "status"}, []string{"task"}},
	{"memory", "action", []string{"pending", "search", "get"}, []string{"id", "ancestors"}},
	{"admin", "action", []string{"status", "coverage"}, nil},
}

func permitFor(tool string) *permit {
	if i := slices.IndexFunc(permits, func(p permit) bool { return p.tool == tool }); i >= 0 {
		return &permits[i]
	}
	return nil
}

// checkPermit fails with [failure.ReadOnly] unless the page may make this call.
func checkPermit(tool string, args map[string]any) error {
	p := permitFor(tool)
	if p == nil {
		return failure.New(failure.ReadOnly, "the page may not call %q", tool)
	}
	if action, _ := args[p.selector].(string); !slices.Contains(p.actions, action) {
		return failure.New(failure.ReadOnly, "the page may call %s only with %s %s", tool, p.selector, strings.Join(p.actions, ", "))
	}
	for name := range args {
		if name != p.selector && name != "budget" && !slices.Contains(p.arguments, name) {
			return failure.New(failure.ReadOnly, "the page may not pass %q to %s", name, tool)
		}
	}
	return nil
}
