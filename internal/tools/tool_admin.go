package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"tenon/internal/index"
	"tenon/internal/sandbox"
)

var adminActions = []string{"status", "reindex", "coverage", "projects", "forget", "cleanup", "feedback", "traces"}

var adminTool = define(Tool{
	Name: "admin", Profile: ProfileAdmin, Effect: Records, Timeout: time.Hour,
	Summary: "Check on the server and its index. coverage lists skipped and partly parsed files, with reasons. reindex is rarely needed. feedback: report a fault, as text.",
	Help: "- `status`: the version, the roots, how far the index has got, and this process's calls. It does not wait for indexing.\n" +
		"- `reindex`: waits until every file is indexed.\n" +
		"- `coverage`: the files that are `partial` (they have syntax errors) or `skipped`, each with its reason. Those skipped as `too_large` or `failed` have no symbols, but can still be searched, read and patched.\n" +
		"- `projects`: every project that has an index, with its size and last use.\n" +
		"- `forget`: drops the index of this root, or of the project at `path`. Its memory, tasks, traces and history stay.\n" +
		"- `cleanup`: previews the caches that have been idle for 14 days; `dry_run: false` removes them. It never takes user data, or a cache that a running Tenon holds.\n" +
		"- `feedback`: keeps `text` on this machine as a report about Tenon. Without it, lists the reports.\n" +
		"- `traces`: stores the [observed calls](graph.md#observed-calls) in `text`.",
	Args: []Arg{
		{Name: "action", Enum: adminActions, Default: "status", Positional: true, Help: "What to do"},
		{Name: "path", Path: true, Positional: true, Aliases: []string{"project"}, Help: "For `coverage`: a file or folder to keep to. For `forget`: a project, as `projects` lists it"},
		{Name: "text", Multiline: true, Aliases: []string{"message"}, Help: "For `feedback`: what went wrong. For `traces`: rows of caller, callee and count"},
		{Name: "tool", Unlisted: true, Help: "For `feedback`: the tool that it is about"},
		{Name: "code", Unlisted: true, Help: "For `feedback`: the error's code"},
		{Name: "dry_run", Type: Bool, Help: "For `cleanup`: only list what would be removed (default true)"},
		{Name: "days", Type: Number, Unlisted: true, Help: "For `cleanup`: how long a cache must have been idle (default 14, at least 1)"},
		{Name: "force", Type: Bool, Unlisted: true, Help: "Makes reindex discard the index and parse every file again"},
	},
	Examples: []string{"admin status", "admin coverage src", "admin reindex --force", "admin cleanup --dry-run=false", `admin feedback --tool find --text "missed Client.Close"`},
}, runAdmin)

type adminArgs struct {
	Action string   `json:"action"`
	Path   string   `json:"path"`
	Force  bool     `json:"force"`
	Text   string   `json:"text"`
	Tool   string   `json:"tool"`
	Code   string   `json:"code"`
	DryRun *bool    `json:"dry_run"`
	Days   *float64 `json:"days"`
}

// check refuses the arguments that would make an action seem narrower than it is.
func (a adminArgs) check() error {
	changes := a.Action == "forget" || a.Action == "traces" || a.Action == "feedback" || a.Action == "reindex"
	switch {
	case changes && a.DryRun != nil && *a.DryRun:
		return invalid("dry_run is for cleanup only")
	case a.Action == "status" && a.Path != "" && !strings.ContainsAny(a.Path, `./\`): // on the command line, a mistyped action
		return invalid("%q is no action, and status takes no path; the actions are %s", a.Path, strings.Join(adminActions, ", "))
	case a.Path != "" && (a.Action == "cleanup" || a.Action == "traces" || a.Action == "feedback"):
		return invalid("%s takes no path; feedback and traces are given as text", a.Action)
	}
	return nil
}

func runAdmin(ctx context.Context, c *Call, args adminArgs) (*Reply, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	switch args.Action {
	case "reindex":
		return adminReindex(ctx, c, args.Force)
	case "coverage":
		return adminCoverage(ctx, c, args.Path)
	case "projects":
		return adminProjects(c)
	case "forget":
		return adminForget(ctx, c, args.Path)
	case "cleanup":
		return adminCleanup(c, args)
	case "feedback":
		return adminFeedback(ctx, c, args)
	case "traces":
		return adminTraces(ctx, c, args.Text)
	}
	return adminStatus(ctx, c)
}

// statusPatience lets a few changed files be caught up with.
const statusPatience = 200 * time.Millisecond

type serverStatus struct {
	Version  string        `json:"version"`
	Platform string        `json:"platform"`
	Uptime   int           `json:"uptime_seconds"`
	Profiles []Profile     `json:"profiles"`
	Masking  bool          `json:"masking"`
	Roots    []rootStatus  `json:"roots"`
	Index    *indexStatus  `json:"index,omitempty"`
	Sandbox  sandbox.Stats `json:"sandbox"`
	Usage    []toolUsage   `json:"usage"`
}

type rootStatus struct {
	Path     string `json:"path"`
	Writable bool   `json:"writable"`
}

type indexStatus struct {
	Root    string `json:"root"`
	Files   int    `json:"files"`
	Parsed  int    `json:"parsed"`
	Partial int    `json:"partial"`
	// Unparsed files are in a known language; Text files are in none.
	Unparsed int `json:"unparsed"`
	Text     int `json:"text"`
	// OnDemand files are data that is outlined when a target names it.
	OnDemand int `json:"on_demand,omitempty"`
	Pending  int `json:"pending"`
	Skipped  int `json:"skipped"`
	Symbols  int `json:"symbols"`
	index.Stats
}

func adminStatus(ctx context.Context, c *Call) (*Reply, error) {
	h := c.Host
	s := serverStatus{
		Version: Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Uptime: int(time.Since(h.started).Seconds()),
		Profiles: h.profiles, Masking: c.Masking(), Usage: h.usage.counts(),
	}
	for _, w := range h.roots.all() {
		s.Roots = append(s.Roots, rootStatus{w.Root.Path(), w.Root.Writable()})
	}
	// Status is what one asks when things are broken, so it reports that instead of failing.
	if snapshot, err := c.await(ctx, index.Wait{Patience: statusPatience}); err != nil {
		c.Limit("%v", err)
	} else if s.Index, err = describeIndex(ctx, c, c.rely(snapshot)); err != nil {
		c.Limit("%v", err)
	}
	box, err := sandboxService.of(ctx, h)
	if err != nil {
		return nil, err
	}
	s.Sandbox = box.Stats()
	return &Reply{Data: s, Text: s.write}, nil
}

func (s serverStatus) write(w *Writer) {
	w.Line("tenon %s on %s, up %s, profiles %s", s.Version, s.Platform, time.Duration(s.Uptime)*time.Second, strings.Trim(fmt.Sprint(s.Profiles), "[]"))
	if !s.Masking {
		w.Line("secrets are not masked")
	}
	for _, root := range s.Roots {
		w.Line("root: %s%s", root.Path, map[bool]string{false: " (read-only)"}[root.Writable])
	}
	if s.Index != nil {
		s.Index.write(w)
		w.Line("database: %s (%.1f MB)", s.Index.Database, float64(s.Index.Bytes)/1e6)
	}
	if box := s.Sandbox; box.Engine != "" {
		w.Line("sandbox: %s, %s, %s", box.Engine, Count(int(box.Batch+box.HandedOver+box.Stock), "parse"), Count(int(box.Faults), "fault"))
	}
	for _, u := range s.Usage {
		w.Group("usage:")
		w.Line("%s: %s, %s, %s", u.Tool, Count(u.Calls, "call"), Count(u.Errors, "error"), Count(u.ReplyBytes, "byte"))
	}
}

func describeIndex(ctx context.Context, c *Call, snapshot *index.Snapshot) (*indexStatus, error) {
	x, err := indexService.of(ctx, c.workspace)
	if err != nil {
		return nil, err
	}
	n := snapshot.Coverage()
	s := &indexStatus{
		Root: snapshot.Root().Path(), Files: n.Files, Parsed: n.Parsed, Partial: n.Partial,
		Unparsed: n.TooLarge + n.Failed, Text: n.NoLanguage, OnDemand: n.OnDemand, Pending: n.Pending, Skipped: n.Skipped,
	}
	for _, file := range snapshot.Files() {
		s.Symbols += file.Roster().Len()
	}
	if s.Stats, err = x.Stats(ctx); s.Error != "" {
		c.Limit("the index cannot be saved, so each start parses again: %s", s.Error)
	}
	return s, err
}

func (s *indexStatus) write(w *Writer) {
	states := []string{fmt.Sprint(s.Parsed, " parsed")}
	for _, state := range []struct {
		count int
		label string
	}{{s.Partial, "partly parsed"}, {s.Unparsed, "unparsed"}, {s.OnDemand, "outlined on demand"}, {s.Text, "plain text"}, {s.Pending, "not indexed yet"}} {
		if state.count > 0 {
			states = append(states, fmt.Sprint(state.count, " ", state.label))
		}
	}
	w.Line("index of %s: %s in %s (%s), %d skipped", s.Root, Count(s.Symbols, "symbol"), Count(s.Files, "file"), strings.Join(states, ", "), s.Skipped)
}

func adminReindex(ctx context.Context, c *Call, force bool) (*Reply, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	x, err := indexService.of(ctx, w)
	if err == nil && force {
		err = x.Rebuild(ctx)
	}
	if err != nil {
		return nil, err
	}
	snapshot, err := c.CompleteSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	s, err := describeIndex(ctx, c, snapshot)
	if err != nil {
		return nil, err
	}
	reply := &Reply{Data: s, Text: s.write}
	if s.Partial+s.Unparsed > 0 {
		reply.Then("admin", map[string]any{"action": "coverage"})
	}
	return reply, nil
}

// gap is a file or folder that the index does not know in full.
type gap struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	Folder bool   `json:"folder,omitempty"`
}

func gapList(key string, gaps []gap) Section {
	return List(key, gaps, func(w *Writer, g gap) {
		w.Group(key + ":")
		w.Line("%s%s: %s", g.File, map[bool]string{true: "/"}[g.Folder], g.Detail)
	})
}

func adminCoverage(ctx context.Context, c *Call, written string) (*Reply, error) {
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	path, err := snapshot.Root().Rel(written)
	if err != nil {
		return nil, err
	}
	var partial, skipped []gap
	var totals struct {
		Files int `json:"files"`
		// Languages counts files; "none" is text in no known language.
		Languages map[string]int `json:"languages"`
	}
	totals.Languages = map[string]int{}
	for _, file := range snapshot.Under(path) {
		totals.Files++
		totals.Languages[cmp.Or(file.Language, "none")]++
		switch g := (gap{File: file.Path, Reason: file.Status.String(), Detail: file.Detail}); {
		case file.Status.IsPartial():
			partial = append(partial, g)
		case file.Status == index.TooLarge || file.Status == index.Failed || file.Detail != "" && file.Path == path:
			skipped = append(skipped, g)
		}
	}
	for _, skip := range snapshot.Skipped() {
		if path == "." || strings.HasPrefix(skip.Path+"/", path+"/") || strings.HasPrefix(path, skip.Path+"/") {
			skipped = append(skipped, gap{skip.Path, string(skip.Reason), skip.Detail, skip.IsDir})
		}
	}
	if totals.Files+len(skipped) == 0 {
		if _, err := snapshot.Root().Stat(path); err != nil {
			return nil, err
		}
	}
	return &Reply{
		Data: totals, Repeatable: true,
		Text: func(w *Writer) {
			w.Line("%s indexed%s; %d partly parsed, %d skipped", Count(totals.Files, "file"), byLanguage(totals.Languages), len(partial), len(skipped))
		},
		Sections: []Section{gapList("partial", partial), gapList("skipped", skipped)},
	}, nil
}

func byLanguage(counts map[string]int) string {
	if len(counts) == 0 {
		return ""
	}
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprint(counts[name], " ", strings.Replace(name, "none", "plain text", 1)))
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
