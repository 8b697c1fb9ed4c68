package tools_test

import (
	"slices"
	"strings"
	"testing"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

// TestToolProfilesGrantNoMoreThanTheirNames tries every power under every group, and the groups that combine.
func TestToolProfilesGrantNoMoreThanTheirNames(t *testing.T) {
	// Each call is refused, or is let in and then succeeds or fails for a reason of its own.
	powers := map[string][2]string{
		"system":   {"overview", `{"view": "project"}`},
		"map":      {"overview", `{"view": "map"}`},
		"read":     {"read", `{"targets": ["a.txt"]}`},
		"search":   {"find", `{"query": "private", "kind": "text"}`},
		"write":    {"edit", `{"edits": [{"op": "mkdir", "target": "d"}]}`},
		"verify":   {"edit", `{"edits": [{"op": "mkdir", "target": "e"}], "verify": ["test"], "dry_run": true}`},
		"history":  {"history", `{}`},
		"check":    {"check", `{"dry_run": true}`},
		"exec":     {"run", `{"program": "no-such-program"}`},
		"which":    {"run", `{"action": "which", "program": "go"}`},
		"session":  {"run", `{"action": "open"}`},
		"pipeline": {"run", `{"action": "pipeline", "stages": [{"program": "no-such-program"}]}`},
		"artifact": {"read", `{"targets": ["artifact:0123456789abcdef"]}`},
		"memory":   {"memory", `{"query": "x"}`},
		"anchor":   {"memory", `{"action": "propose", "title": "t", "content": "c", "anchors": ["a.txt"]}`},
		"task":     {"task", `{}`},
		"tracking": {"read", `{"targets": ["a.txt"], "task": "k3fq7x2mzc4ab"}`},
		"admin":    {"admin", `{"action": "projects"}`},
	}
	for groups, want := range map[string]string{
		"core":                  "system",
		"fs":                    "map read search system write",
		"process":               "check exec system which",
		"memory":                "memory",
		"advanced":              "artifact pipeline session",
		"fs memory":             "anchor map memory read search system write",
		"fs process":            "check exec map read search system verify which write",
		"fs advanced":           "artifact history map pipeline read search session system write",
		"core advanced process": "artifact check exec pipeline session system which",
		"core all":              "admin anchor artifact check exec history map memory pipeline read search session system task tracking verify which write",
	} {
		p := toolstest.New(t, "-- a.txt --\nprivate\n-- go.mod --\nmodule private\n", func(o *tools.Options) { o.ToolProfiles = strings.Fields(groups) })
		var granted []string
		for power, call := range powers {
			reply := p.Call(call[0], call[1])
			if reply.Status != tools.Misused && !strings.Contains(reply.Text, "this server was started without") {
				granted = append(granted, power)
			}
			if reads := strings.Contains(want, "read") || strings.Contains(want, "check"); !reads && strings.Contains(reply.Text, "private") {
				t.Errorf("%s shows a file's content through %s: %s", groups, power, reply.Text)
			}
		}
		if slices.Sort(granted); strings.Join(granted, " ") != want {
			t.Errorf("%s grants %v, want %s", groups, granted, want)
		}
	}
}

func TestTheTwoKindsOfProfileDoNotMix(t *testing.T) {
	for _, options := range []tools.Options{{Profiles: []string{"read"}, ToolProfiles: []string{"fs"}}, {ToolProfiles: []string{"read"}}} {
		if _, err := tools.NewHost(options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

func TestReadRootsAloneMeanReadOnly(t *testing.T) {
	for name, adjust := range map[string]func(*tools.Options){
		"a read root":         func(o *tools.Options) { o.Workspaces, o.ReadRoots, o.WorkingDir = nil, o.Workspaces, o.Workspaces[0] },
		"one left unexpanded": func(o *tools.Options) { o.Workspaces, o.ReadRoots = nil, []string{"${workspaceFolder}"} },
		"the switch":          func(o *tools.Options) { o.ReadOnly = true },
	} {
		t.Run(name, func(t *testing.T) {
			p := toolstest.New(t, "-- a.txt --\nwords\n", adjust)
			if reply := p.Call("read", toolstest.Args{"targets": "a.txt", "workspace": p.Dir}); !strings.Contains(reply.Text, "words") {
				t.Error(reply.Text)
			}
			p.Fails("edit", toolstest.Args{"workspace": p.Dir, "edits": toolstest.Args{"op": "mkdir", "target": "d"}}, "read_only")
			p.Fails("run", toolstest.Args{"workspace": p.Dir, "program": "go"}, "read_only")
			p.Fails("check", toolstest.Args{"workspace": p.Dir}, "read_only")
		})
	}
}
