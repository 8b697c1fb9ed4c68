package classic

import (
	"slices"

	"tenon/internal/tools"
)

func transaction() entry {
	return entry{
		name: "edit_transaction",
		summary: "Group edits so that they roll back as one; each reaches the disk at once. undo_commit also takes the id of any single change. " +
			"info without txn_id lists the history. resolve settles a change that a crash left for review.",
		args: append(takes(required(choice("action", "begin", "edit", "edit_multi", "commit", "rollback", "undo_commit", "info", "resolve")),
			text("txn_id"), path("file"), tools.Arg{Name: "files", Type: tools.Strings, Path: true}, replacements(),
			objects("file_edits", file(), required(replacements())), flag("dry_run"), choice("keep", "current", "before", "after"),
			hidden(text("name")), hidden(flag("atomic"))), guards()...),
		run: runTransaction,
	}
}

func runTransaction(c *call) (*tools.Reply, error) {
	action, id := c.text("action"), c.text("txn_id")
	switch {
	case action != "begin" && action != "info" && id == "":
		return nil, invalid("%s needs txn_id", action)
	case action == "edit" || action == "edit_multi":
		return c.editInTransaction(id)
	case c.flag("dry_run") || len(c.objects("edits"))+len(c.objects("file_edits")) > 0:
		return nil, invalid("edits and dry_run are for the actions edit and edit_multi")
	case action != "info" && (c.has("file") || len(c.texts("files")) > 0):
		return nil, invalid("%s takes the whole transaction, not some of its files", action)
	case action == "undo_commit":
		action = "undo"
	case action == "info":
		action = "list"
	}
	return c.to("history", args{"action": action, "change": id, "keep": c.text("keep")})
}

func (c *call) editInTransaction(id string) (*tools.Reply, error) {
	if c.args["atomic"] == false {
		c.Limit("atomic cannot be turned off: " + allOrNothing)
	}
	groups, files := c.objects("file_edits"), c.texts("files")
	if c.has("file") && !slices.Contains(files, c.text("file")) {
		files = append(files, c.text("file"))
	}
	if len(groups) > 0 && len(files)+len(c.objects("edits")) > 0 || len(groups)+len(files) == 0 {
		return nil, invalid("give either file_edits, or edits with file or files")
	}
	for _, name := range files {
		groups = append(groups, args{"file": name, "edits": c.args["edits"]})
	}
	var edits []args
	for _, group := range groups {
		patches, err := c.patches(group.text("file"), group.objects("edits"))
		if err != nil {
			return nil, err
		}
		edits = append(edits, patches...)
	}
	return c.edit(args{"edits": edits, "transaction": id})
}
