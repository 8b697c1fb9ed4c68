package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/memory"
)

var memoryTool = define(Tool{
	Name: "memory", Profile: ProfileMemory, Effect: Records,
	Summary: "Notes that outlast a session. propose title+content (with id: replaces), then review. anchors: targets it is about.",
	Help: "- `search`: the active records that hold any word of `query`, best first; without a query, all of them.\n" +
		"- `get`: a record with its history, or a proposal.\n" +
		"- `propose`: a new record; with `id`, a replacement, in which what is not given stays; with `id` and `archive`, its retirement.\n" +
		"- `pending`: the proposals that await review, in this workspace, its project and the global scope.\n" +
		"- `review`: approves or rejects a proposal, for good. Only approval changes a record.\n" +
		"- `feedback`: notes whether a record helped, which breaks ties in searches.\n\nSee [Memory](memory.md).",
	Args: []Arg{
		{Name: "action", Enum: []string{"search", "get", "propose", "pending", "review", "feedback"}, Default: "search", Positional: true, Help: "What to do"},
		{Name: "query", Positional: true, Help: "Plain text to search for. For the actions that need an `id`, it may stand for that"},
		{Name: "id", Help: "A record or a proposal. A new record takes the id of its proposal"},
		{Name: "title", Help: "One line"},
		{Name: "content", Multiline: true, Help: "What there is to know"},
		{Name: "anchors", Type: Strings, Path: true, Aliases: []string{"anchor", "targets"}, Help: "The symbols, files or folders that the record is about. It is flagged as stale when they change or go"},
		{Name: "scope", Enum: []string{memory.Workspace, memory.Project, memory.Global}, Help: "Where to search or to put a new record (default: workspace)"},
		{Name: "ancestors", Type: Bool, Help: "Search the wider scopes too"},
		{Name: "archive", Type: Bool, Help: "Propose to retire the record `id`"},
		{Name: "decision", Enum: []string{memory.Approve, memory.Reject}, Help: "For `review`"},
		{Name: "helpful", Type: Bool, Help: "For `feedback`: true or false"},
		{Name: "kind", Enum: memory.Kinds, Unlisted: true, Help: "The record's kind (default: fact), or the only kind to search"},
		{Name: "summary", Unlisted: true, Help: "What searches show in place of the start of the content"},
		{Name: "tags", Type: Strings, Aliases: []string{"tag"}, Help: "The record's tags, or those that search results must all have"},
		{Name: "pinned", Type: Bool, Unlisted: true, Help: "Puts the record first among equals"},
		{Name: "applicability", Type: Pairs, Unlisted: true, Help: "Where the record holds, or where the searcher is. The names are `os`, `arch`, `toolchain` and `marker`"},
		{Name: "revision", Type: Int, Unlisted: true, Help: "The record's revision to get, rate, replace or archive (default: the current one); for `review`, the one that `propose` gave"},
		{Name: "limit", Type: Int, Unlisted: true, Help: "Most records that a search gives"},
		{Name: "status", Enum: []string{memory.Pending, memory.Approved, memory.Rejected}, Unlisted: true, Help: "Makes `pending` list these proposals instead"},
		{Name: "operation", Enum: []string{memory.Create, memory.Replace, memory.Archive}, Unlisted: true, Help: "Makes `pending` list only these"},
		{Name: "comment", Unlisted: true, Help: "The reason for a review"},
		{Name: "author", Aliases: []string{"proposer", "reviewer"}, Unlisted: true, Help: "Who proposes or reviews. It is stored, not verified"},
		{Name: "idempotency_key", Aliases: []string{"request_id"}, Unlisted: true, Help: "Makes a retry return the first result"},
		{Name: "namespace", Unlisted: true, Help: "A separate set of records (default: `--default-namespace`)"},
		{Name: "project_id", Unlisted: true, Help: "A project by a name of your own or from an import, in place of the root's"},
		{Name: "workspace_id", Unlisted: true, Help: "A workspace of `project_id`, likewise"},
	},
	Examples: []string{
		"memory propose --title 'Close is not idempotent' --content 'A second call returns ErrShutdown.' --anchors Client.Close",
		"memory review m3f09c1d27ab4 approve",
		"memory search 'closing the client' --ancestors",
	},
}, runMemory)

type memoryArgs struct {
	memory.Draft
	Action      string `json:"action,omitzero"`
	Query       string `json:"query,omitzero"`
	ID          string `json:"id,omitzero"`
	Scope       string `json:"scope,omitzero"`
	Ancestors   bool   `json:"ancestors,omitzero"`
	Archive     bool   `json:"archive,omitzero"`
	Decision    string `json:"decision,omitzero"`
	Helpful     *bool  `json:"helpful,omitzero"`
	Revision    int    `json:"revision,omitzero"`
	Limit       int    `json:"limit,omitzero"`
	Status      string `json:"status,omitzero"`
	Operation   string `json:"operation,omitzero"`
	Comment     string `json:"comment,omitzero"`
	Author      string `json:"author,omitzero"`
	Key         string `json:"idempotency_key,omitzero"`
	Namespace   string `json:"namespace,omitzero"`
	ProjectID   string `json:"project_id,omitzero"`
	WorkspaceID string `json:"workspace_id,omitzero"`
}

// given returns the arguments that say something. Models fill the others with false or [].
func (a memoryArgs) given() map[string]any {
	var given map[string]any
	_ = json.Unmarshal(mustEncode(a), &given) // It is an object.
	maps.DeleteFunc(given, func(_ string, value any) bool {
		list, isList := value.([]any)
		return value == false || isList && len(list) == 0
	})
	return given
}

// memoryActions says what each action takes beside the scope.
var memoryActions = map[string]struct {
	takes string
	run   func(*remembering, context.Context) (*Reply, error)
}{
	"search":   {"query kind tags applicability limit", (*remembering).search},
	"get":      {"id revision", (*remembering).get},
	"propose":  {"id title content anchors archive kind summary tags pinned applicability revision author idempotency_key", (*remembering).propose},
	"pending":  {"status operation", (*remembering).pending},
	"review":   {"id decision revision comment author idempotency_key", (*remembering).review},
	"feedback": {"id helpful revision idempotency_key", (*remembering).feedback},
}

// remembering is one call of the memory tool.
type remembering struct {
	*Call
	args memoryArgs
	db   *memory.Store
	// scopes are the call's own and its ancestors.
	scopes []memory.Scope
	code   memory.Code
}

func runMemory(ctx context.Context, c *Call, args memoryArgs) (*Reply, error) {
	action := memoryActions[args.Action]
	if slices.Contains([]string{"get", "review", "feedback"}, args.Action) && args.ID == "" {
		if args.ID, args.Query = args.Query, ""; args.ID == "" {
			return nil, invalid("%s needs id", args.Action)
		}
	}
	takes := strings.Fields(action.takes)
	for _, name := range slices.Sorted(maps.Keys(args.given())) {
		if !slices.Contains(takes, name) && !slices.Contains([]string{"action", "scope", "ancestors", "namespace", "project_id", "workspace_id"}, name) {
			return nil, invalid("the action %s does not take %s; it takes %s", args.Action, name, strings.Join(takes, ", "))
		}
	}
	if args.Revision < 0 || args.Limit < 0 {
		return nil, invalid("revision and limit cannot be negative")
	}
	m := &remembering{Call: c, args: args}
	err := m.chooseScope()
	if err == nil {
		m.db, err = memoryService.of(ctx, c.Host)
	}
	if err != nil {
		return nil, err
	}
	return action.run(m, ctx)
}

func (m *remembering) chooseScope() error {
	m.code.Snapshot = func(ctx context.Context, written string) (*index.Snapshot, error) {
		basis := m.basis
		defer func() { m.basis = basis }() // a cursor does not rest on the code
		return m.snapshotOfTargets(ctx, []string{written}, false)
	}
	var scope memory.Scope
	w, noRoot := m.Workspace()
	if noRoot == nil {
		scope, m.code.Prefix = placeInProject(w.Root)
	}
	switch named := (memory.Scope{Project: m.args.ProjectID, Workspace: m.args.WorkspaceID}); {
	case filepath.IsAbs(named.Project) || filepath.IsAbs(named.Workspace):
		return invalid("project_id and workspace_id are names, not paths; choose a root with workspace")
	case named.Project != "":
		scope = named
	case named.Workspace != "":
		return invalid("workspace_id needs project_id")
	case noRoot != nil && m.args.Scope != memory.Global:
		return noRoot
	}
	scope.Namespace = cmp.Or(m.args.Namespace, m.Host.namespace())
	lineage := scope.Lineage()
	at := slices.IndexFunc(lineage, func(s memory.Scope) bool { return m.args.Scope == "" || s.Level() == m.args.Scope })
	if at < 0 {
		return invalid("with project_id, the workspace scope needs workspace_id")
	}
	m.scopes = lineage[at:]
	return nil
}

// next returns the arguments of another call in the same scope.
func (m *remembering) next(action, id string) map[string]any {
	args := m.args.given()
	maps.DeleteFunc(args, func(name string, _ any) bool {
		return !slices.Contains([]string{"scope", "namespace", "project_id", "workspace_id"}, name)
	})
	if args["action"] = action; id != "" {
		args["id"] = id
	}
	return args
}

// offeringRecord makes getting the record that a conflict names the next call.
func (m *remembering) offeringRecord(err error) error {
	f := failure.From(err)
	if id, ok := f.Details["record"].(string); ok {
		return f.Then("memory", m.next("get", id))
	}
	return f
}
