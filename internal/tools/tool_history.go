package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"tenon/internal/edit"
	"tenon/internal/journal"
)

var historyTool = define(Tool{
	Name: "history", Profile: ProfileEdit, Effect: Changes,
	Summary: "List, show, undo or redo edits; undo never discards later work. begin opens a transaction for edit, which rollback undoes as one.",
	Help: "The history survives restarts and is shared by every server of the root. " +
		"`resolve` ends the review of a change that a crash interrupted while something else changed its files. See [Editing](editing.md).",
	Args: []Arg{
		{
			Name: "action", Enum: []string{"list", "show", "undo", "redo", "begin", "commit", "rollback", "resolve"},
			Default: "list", Positional: true, Help: "What to do",
		},
		{
			Name: "change", Positional: true, Aliases: []string{"transaction", "id"}, Brief: "change or transaction id; default the latest",
			Help: "A change or a transaction. The default is the latest change, or the only open transaction",
		},
		{Name: "keep", Enum: []string{"current", "before", "after"}, Brief: "for resolve", Help: "For `resolve`: the files as they are, or as they were before or after the change"},
		{Name: "path", Path: true, Unlisted: true, Help: "For `list`: only the changes to this file or folder"},
	},
	Examples: []string{"history", "history show c41d09be2a7", "history undo", "history rollback t7be2d04c55"},
}, runHistory)

type historyArgs struct {
	Action string `json:"action"`
	Change string `json:"change"`
	Keep   string `json:"keep"`
	Path   string `json:"path"`
}

func runHistory(ctx context.Context, c *Call, args historyArgs) (*Reply, error) {
	switch {
	case args.Keep != "" && args.Action != "resolve":
		return nil, invalid("keep is for resolve only")
	case args.Path != "" && args.Action != "list":
		return nil, invalid("path is for list only; %s takes whole changes", args.Action)
	case args.Change != "" && args.Action == "begin":
		return nil, invalid("begin takes no id; it returns one")
	}
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	editor, err := c.editor(ctx, w)
	if err != nil {
		return nil, err
	}
	switch {
	case args.Action == "list" && args.Change == "" || (args.Action == "list" || args.Action == "show") && journal.IsTransaction(args.Change):
		return listChanges(ctx, editor, args)
	case args.Action == "list" || args.Action == "show":
		return c.showChange(ctx, editor, args.Change)
	}
	writer, err := editor.Journal.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer writer.Unlock()
	return rewriteHistory(ctx, w, writer, args)
}

// changeEntry is a change as replies show it.
type changeEntry struct {
	Change      string `json:"change"`
	Kind        string `json:"kind"`
	Status      string `json:"status"`
	Time        string `json:"time"`
	Summary     string `json:"summary"`
	Paths       int    `json:"paths"`
	Problem     string `json:"problem,omitempty"`
	Transaction string `json:"transaction,omitempty"`
	Task        string `json:"task,omitempty"`
}

func entryOf(c journal.Change) changeEntry {
	return changeEntry{c.ID, string(c.Kind), string(c.Status), c.Time.UTC().Format(time.RFC3339), c.Summary, c.Paths, c.Problem, c.Transaction, c.Task}
}

func writeChangeEntry(w *Writer, e changeEntry) {
	about := []string{Count(e.Paths, "path")}
	if e.Transaction != "" {
		about = append(about, "transaction "+e.Transaction)
	}
	if e.Task != "" {
		about = append(about, "task "+e.Task)
	}
	if e.Problem != "" {
		about = append(about, e.Problem)
	}
	w.Line("%s %s %s: %s (%s)", e.Change, e.Time, e.Status, e.Summary, strings.Join(about, "; "))
}

func listChanges(ctx context.Context, editor *edit.Editor, args historyArgs) (reply *Reply, err error) {
	head := struct {
		Root        string         `json:"root"`
		Transaction string         `json:"transaction,omitempty"`
		Status      journal.Status `json:"status,omitempty"`
		Open        []string       `json:"open_transactions,omitempty"`
	}{Root: editor.Root.Path(), Transaction: args.Change}
	filter := journal.Filter{Transaction: args.Change}
	if args.Path != "" {
		if filter.Path, err = editor.Root.Rel(args.Path); err != nil {
			return nil, err
		}
	}
	if args.Change != "" {
		head.Status, err = editor.Journal.TransactionStatus(ctx, args.Change)
	} else {
		head.Open, err = editor.Journal.OpenTransactions(ctx)
	}
	if err != nil {
		return nil, err
	}
	changes, err := editor.Journal.List(ctx, filter)
	if err != nil {
		return nil, err
	}
	entries := LazyList("changes", len(changes), func(i int) (changeEntry, error) { return entryOf(changes[i]), nil }, writeChangeEntry)
	return &Reply{Data: head, Repeatable: true, Sections: []Section{entries.AtMost(20).OrElse("no changes")}, Text: func(w *Writer) {
		if head.Transaction != "" {
			w.Line("transaction %s: %s", head.Transaction, head.Status)
		}
		if head.Open != nil {
			w.Line("open transactions: %s", strings.Join(head.Open, ", "))
		}
	}}, nil
}

func (c *Call) showChange(ctx context.Context, editor *edit.Editor, id string) (*Reply, error) {
	change, err := editor.Journal.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	steps, err := editor.Journal.Steps(ctx, change.ID)
	if err != nil {
		return nil, err
	}
	result, err := editor.Show(ctx, steps)
	if err != nil {
		return nil, err
	}
	entry := entryOf(change)
	reply := &Reply{Data: entry, Text: func(w *Writer) { writeChangeEntry(w, entry) }, Repeatable: true}
	reply.Sections = []Section{fileChanges(result.Files), c.Block("diff", result.Diff), symbolChanges(result.Symbols)}
	if change.Status != journal.NeedsReview {
		return reply, nil
	}
	standings, diff := editor.Standings(steps)
	now := List("now", standings, func(w *Writer, s edit.Standing) {
		w.Group("on disk now")
		w.Line("%s: %s", s.File, s.Holds)
	})
	reply.Sections = []Section{reply.Sections[0], reply.Sections[1], now, c.Block("other_diff", diff)}
	reply.Then("history", map[string]any{"action": "resolve", "change": change.ID}).Next.Fill = []string{"keep"}
	return reply, nil
}

type historyOutcome struct {
	Root        string         `json:"root"`
	Applied     bool           `json:"applied"`
	Change      string         `json:"change,omitempty"`
	Transaction string         `json:"transaction,omitempty"`
	Status      journal.Status `json:"status"`
}

func rewriteHistory(ctx context.Context, w *Workspace, writer *journal.Writer, args historyArgs) (*Reply, error) {
	outcome, err := act(ctx, writer, args)
	if err != nil {
		return nil, err
	}
	// What has been done is reported even if the caller has stopped waiting.
	ctx = context.WithoutCancel(ctx)
	head := historyOutcome{Root: w.Root.Path(), Applied: true}
	noun := "change"
	if journal.IsTransaction(outcome.Subject) {
		noun, head.Transaction = "transaction", outcome.Subject
		head.Status, err = writer.TransactionStatus(ctx, outcome.Subject)
	} else {
		var change journal.Change
		change, err = writer.Get(ctx, outcome.Subject)
		head.Change, head.Status = outcome.Subject, change.Status
	}
	return &Reply{Data: head, Sections: []Section{fileChanges(edit.Files(outcome.Steps))}, Text: func(w *Writer) {
		w.Line("%s %s is %s in %s", noun, cmp.Or(head.Change, head.Transaction), head.Status, head.Root)
	}}, err
}

func act(ctx context.Context, writer *journal.Writer, args historyArgs) (outcome journal.Outcome, err error) {
	switch args.Action {
	case "undo":
		return writer.Undo(ctx, args.Change)
	case "redo":
		return writer.Redo(ctx, args.Change)
	case "begin":
		outcome.Subject, err = writer.Begin(ctx)
		return outcome, err
	case "resolve":
		if args.Change == "" || args.Keep == "" {
			return outcome, invalid("resolve needs change, and keep: current, before or after")
		}
		return writer.Resolve(ctx, args.Change, journal.Side(args.Keep))
	}
	if outcome.Subject, err = writer.Transaction(ctx, args.Change); err != nil {
		return outcome, err
	}
	if args.Action == "commit" {
		return outcome, writer.End(ctx, outcome.Subject)
	}
	return writer.Undo(ctx, outcome.Subject)
}
