package tools

import (
	"slices"
	"strings"

	"tenon/internal/failure"
)

// ToolProfileNames lists what Options.ToolProfiles may hold: XuanLing's groups of tools.
func ToolProfileNames() []string {
	return []string{"core", "fs", "process", "memory", "advanced", "all"}
}

// groups are the chosen ones among XuanLing's. They cut across Tenon's profiles, so they are
// granted tool by tool and action by action.
type groups struct{ core, fs, process, memory, advanced bool }

// grantGroups returns the profiles and the tools that XuanLing's names stand for.
func grantGroups(names []string) ([]Profile, []*Tool, error) {
	for _, name := range names {
		if !slices.Contains(ToolProfileNames(), name) {
			return nil, nil, invalid("unknown tool profile %q; use %s", name, strings.Join(ToolProfileNames(), ", "))
		}
	}
	has := func(name string) bool { return slices.Contains(names, name) }
	if has("all") {
		return allProfiles, Catalogue(), nil
	}
	g := groups{has("core"), has("fs"), has("process"), has("memory"), has("advanced")}
	var granted []*Tool
	for _, tool := range Catalogue() {
		if tool = g.grant(tool); tool != nil {
			granted = append(granted, tool)
		}
	}
	whole := map[Profile]bool{ProfileRead: g.fs, ProfileEdit: g.fs, ProfileExec: g.process, ProfileMemory: g.memory}
	return slices.DeleteFunc(slices.Clone(allProfiles), func(p Profile) bool { return !whole[p] }), granted, nil
}

// grant returns as much of a tool as the groups allow, or nil. A tool that is not named here is hidden.
func (g groups) grant(t *Tool) *Tool {
	switch t.Name {
	case "overview":
		return g.overview(t)
	case "find", "graph", "audit", "edit":
		return onlyIf(g.fs, t)
	case "read":
		return onlyIf(g.fs || g.advanced, t.guarded(g.mayRead))
	case "history":
		// It shows and writes files, and a change to roll back could only come from fs.
		return onlyIf(g.fs && g.advanced, t)
	case "check":
		return onlyIf(g.process, t)
	case "run":
		return g.run(t)
	case "memory":
		return onlyIf(g.memory, t.guarded(g.mayAnchor))
	}
	return nil
}

func onlyIf(granted bool, t *Tool) *Tool {
	if !granted {
		return nil
	}
	return t
}

func needsGroup(what, group string) error {
	return failure.New(failure.Unavailable, "%s needs the tool profile %s, which this server was started without", what, group)
}

func (g groups) overview(t *Tool) *Tool {
	switch {
	case g.fs:
		return t
	case g.process:
		return t.narrowed("The project's ecosystems, toolchains and commands, the operating system and the roots.", "view", "project")
	}
	return onlyIf(g.core, systemTool)
}

func (g groups) run(t *Tool) *Tool {
	switch {
	case g.process && g.advanced:
		return t
	case g.process:
		return t.narrowed(strings.Split(t.Summary, " open gives")[0], "action", "exec", "which", "wait", "cancel")
	case !g.advanced:
		return nil
	}
	t = t.narrowed(t.Summary+" Here exec needs a handle.", "action", "exec", "pipeline", "open", "close", "wait", "cancel")
	return t.guarded(func(args map[string]any) error {
		if handle, _ := args["handle"].(string); args["action"] == "exec" && handle == "" {
			return needsGroup("exec without a handle", "process")
		}
		return nil
	})
}

func (g groups) mayRead(args map[string]any) error {
	targets, _ := args["targets"].([]any)
	for _, target := range targets {
		switch written, _ := target.(string); {
		case isArtifact(written) && !g.advanced:
			return needsGroup("reading stored output", "advanced")
		case !isArtifact(written) && !g.fs:
			return needsGroup("reading files", "fs")
		}
	}
	return nil
}

// mayAnchor keeps memory from being used to ask which files and symbols exist.
func (g groups) mayAnchor(args map[string]any) error {
	if anchors, _ := args["anchors"].([]any); len(anchors) > 0 && !g.fs {
		return needsGroup("anchoring a record to code", "fs")
	}
	return nil
}

// narrowed returns a copy of a tool in which one argument keeps some of its choices, the first as its default.
func (t *Tool) narrowed(summary, arg string, choices ...string) *Tool {
	narrow := *t
	narrow.Summary, narrow.Args = summary, slices.Clone(t.Args)
	i := slices.IndexFunc(t.Args, func(a Arg) bool { return a.Name == arg })
	narrow.Args[i].Enum, narrow.Args[i].Default = choices, choices[0]
	return &narrow
}

// guarded returns a copy of a tool that refuses some calls.
func (t *Tool) guarded(guard func(args map[string]any) error) *Tool {
	guarded := *t
	guarded.guard = guard
	return &guarded
}

// admit coerces a call's arguments and puts them to the tool's guard.
func (t *Tool) admit(defined []Arg, given map[string]any) (map[string]any, error) {
	args, err := coerce(defined, given, "")
	if err == nil && t.guard != nil {
		err = t.guard(args)
	}
	return args, err
}
