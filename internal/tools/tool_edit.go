package tools

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/edit"
	"tenon/internal/refactor"
)

// editExtensions are the operations and reviews that need to know what names mean.
var editExtensions = refactor.Extensions

var editTool = define(Tool{
	Name: "edit", Profile: ProfileEdit, Effect: Changes,
	Summary: "Change files: all edits land or none, new syntax errors are refused, history undoes it. " +
		"Targets and versions refer to the state before the call. " +
		"patch: old (must occur once) to text. replace: what read showed, given its version. " +
		"insert: text verbatim, with its own indentation and blank lines. " +
		"delete: needs version, or a dry run's plan. diff: text is a unified diff or SEARCH/REPLACE blocks. " +
		"rename: a symbol and its uses. move: a path, or a symbol to a file; imports follow. rewrite: old to text, as code with $X, $$$XS holes. imports: adds missing, drops unused.",
	Help: "[Editing](editing.md) describes each operation, the refusals and what survives a crash; " +
		"[Refactoring](refactoring.md) describes `rename`, `rewrite` and `imports`.",
	Args: []Arg{
		{Name: "edits", Type: Objects, Positional: true, Help: "The edits; needed unless `plan` is given", Fields: []Arg{
			{Name: "op", Enum: editExtensions.Ops(), Required: true, Positional: true, Help: "What to do"},
			{Name: "target", Positional: true, Path: true, Aliases: []string{"path", "file"}, Help: "The file, folder, lines or symbol"},
			{Name: "text", Multiline: true, Aliases: []string{"new", "content"}, Help: "The new text, or the diff"},
			{Name: "old", Multiline: true, Help: "For `patch`: the text to replace. For `rewrite`: the pattern"},
			{Name: "version", Help: "The version that `read` or an earlier edit gave"},
			{Name: "all", Type: Bool, Brief: "patch every match", Help: "For `patch`: replace every occurrence"},
			{Name: "part", Enum: []string{"whole", "body"}, Help: "For `replace`: all of the symbol (the default), or its body"},
			{Name: "where", Enum: []string{"before", "after", "start", "end"}, Help: "For `insert`: beside the target or inside it (default `after`)"},
			{Name: "to", Path: true, Help: "The new path or name"},
			{Name: "include", Type: Strings, Help: "For `rename`: the doubtful places to rename too, as positions, lines, files or folders"},
		}},
		{Name: "dry_run", Type: Bool, Brief: "show diff and plan", Help: "Write nothing; return the diff and a `plan`"},
		{Name: "plan", Brief: "apply that dry run exactly", Help: "Apply a dry run exactly, or fail if its outcome has changed"},
		{Name: "allow", Type: Strings, Enum: []string{"syntax_error", "incomplete"}, Help: "Refusals to waive"},
		{Name: "verify", Type: Strings, Brief: "checks to run", Help: "[Checks](checking.md#verifying-an-edit) to run after the write; a failure keeps the change"},
		{Name: "worktree", Type: Bool, Brief: "merge if verified", Help: "Verify on a git branch first (default `test`), and merge only on success"},
		{Name: "message", Unlisted: true, Help: "For `worktree`: the commit message"},
		unlisted(timeoutArg),
		{Name: "transaction", Help: "Add the change to a transaction from `history begin`"},
		{Name: "request_id", Brief: "makes a retry harmless", Help: "Any unique string: a retry with it gets the first reply and changes nothing"},
		taskArg,
	},
	Examples: []string{
		`edit patch db/client.go --old "retries = 3" --text "retries = 5"`,
		"edit replace db/client.go#Client.Close --version 3f1c9a7be2d04c55 --text-file close.go.txt",
		"edit rename db/client.go#Client.Close --to Shutdown",
		"edit delete old/ --dry-run",
	},
}, runTrackedEdit)

type editArgs struct {
	edit.Request
	verifyArgs
}

func runEdit(ctx context.Context, c *Call, args editArgs) (*Reply, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	editor, err := c.editor(ctx, w)
	if err != nil {
		return nil, err
	}
	if args.wanted() {
		return c.verifiedEdit(ctx, &verification{verifyArgs: args.verifyArgs, workspace: w, editor: editor, request: args.Request})
	}
	result, err := editor.Edit(ctx, args.Request)
	if err != nil {
		return nil, err
	}
	return c.editReply(w, result, args.DryRun), nil
}

func (c *Call) editor(ctx context.Context, w *Workspace) (editor *edit.Editor, err error) {
	editor = &edit.Editor{
		Root: w.Root, Masking: c.Masking(), Extensions: editExtensions,
		PlanDir:  filepath.Join(c.Host.options.Dirs.RootCache(w.Root.Path()), "plans"),
		Progress: func(done, total int) { c.Progress(done, total, "indexing") },
	}
	if editor.Journal, err = journalService.of(ctx, w); err != nil {
		return nil, err
	}
	if editor.Sandbox, err = sandboxService.of(ctx, c.Host); err != nil {
		return nil, err
	}
	editor.Index, err = indexService.of(ctx, w)
	return editor, err
}

type editHead struct {
	Root     string   `json:"root"`
	Applied  bool     `json:"applied"`
	Change   string   `json:"change,omitempty"`
	Replayed bool     `json:"replayed,omitempty"`
	Plan     string   `json:"plan,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

func (c *Call) editReply(w *Workspace, result *edit.Result, dryRun bool) *Reply {
	for _, limit := range firstFew(result.Limits) {
		c.Limit("%s", limit)
	}
	head := editHead{Root: w.Root.Path(), Applied: result.Applied, Change: result.Change, Replayed: result.Replayed, Notes: firstFew(result.Notes)}
	reply := &Reply{Sections: []Section{fileChanges(result.Files)}, Repeatable: dryRun}
	switch {
	case result.Plan == "":
	case result.Unseen:
		// The plan follows the last of the files, on whichever page that is.
		reply.Sections = append(reply.Sections, planSection(result.Plan))
	default:
		head.Plan = result.Plan
		reply.Then("edit", map[string]any{"plan": result.Plan})
	}
	if len(result.Mentions) > 0 {
		reply.Sections = append(reply.Sections, List("mentions", result.Mentions, func(w *Writer, m edit.Mention) {
			w.Group(m.Reason)
			w.Line("%s:%d %s", m.File, m.Line, m.Text)
		}))
	}
	if dryRun {
		reply.Sections = append(reply.Sections, c.Block("diff", result.Diff))
	}
	reply.Sections = append(reply.Sections, symbolChanges(c.newsOf(result.Symbols)))
	reply.Data, reply.Text = head, head.write
	return reply
}

func (h editHead) write(w *Writer) {
	switch {
	case h.Replayed:
		w.Line("this request was already made, as change %s in %s", h.Change, h.Root)
	case h.Applied:
		w.Line("applied change %s in %s", h.Change, h.Root)
	case h.Plan != "":
		w.Line("nothing written; plan %s in %s", h.Plan, h.Root)
	default:
		w.Line("nothing written in %s", h.Root)
	}
	for _, note := range h.Notes {
		w.Line("note: %s", note)
	}
}

func planSection(plan string) Section {
	item := Whole(plan, func(w *Writer, plan string) {
		w.Group()
		w.Line("to delete all of the above, call edit with plan %s", plan)
	})
	return Section{key: "plan", count: 1, block: true, item: func(int) (Divisible, error) { return item, nil }}
}

// firstFew keeps sentences that every page repeats from crowding out the rest.
func firstFew(sentences []string) []string {
	const most = 12
	if len(sentences) <= most {
		return sentences
	}
	return append(sentences[:most:most], fmt.Sprintf("and %d more like these", len(sentences)-most))
}

func fileChanges(files []edit.FileChange) Section {
	return List("files", files, func(w *Writer, f edit.FileChange) {
		parts := []string{f.Action, f.File}
		if f.From != "" {
			parts = append(parts, "from", f.From)
		}
		if f.Added+f.Removed > 0 {
			parts = append(parts, fmt.Sprintf("+%d -%d", f.Added, f.Removed))
		}
		if f.Version != "" {
			parts = append(parts, "version", f.Version)
		}
		w.Group()
		w.Line("%s", strings.Join(parts, " "))
	})
}

// newsOf leaves out of a text reply the symbols that were merely modified, and have
// no version to give: the caller has just asked for that.
func (c *Call) newsOf(symbols []edit.SymbolChange) []edit.SymbolChange {
	if c.json {
		return symbols
	}
	return slices.DeleteFunc(slices.Clone(symbols), func(s edit.SymbolChange) bool { return s.Change == edit.Modified && s.Version == "" })
}

func symbolChanges(symbols []edit.SymbolChange) Section {
	return List("symbols", symbols, func(w *Writer, s edit.SymbolChange) {
		line := string(s.Change) + " " + s.Target
		if s.Version != "" {
			line += " version " + s.Version
		}
		if s.Change == edit.SignatureChanged {
			line += ": " + s.Signature + " (was " + s.Was + ")"
		}
		w.Group("symbols")
		w.Line("%s", line)
	}).AtMost(40)
}
