package classic

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	editing "tenon/internal/edit"
	"tenon/internal/failure"
	"tenon/internal/target"
	"tenon/internal/tools"
)

const allOrNothing = "all edits land, or none"

// guards are Tenon's own arguments that its replies and refusals ask for.
func guards() []tools.Arg {
	return takes(hidden(text("plan")), hidden(tools.Arg{Name: "allow", Type: tools.Strings, Enum: []string{"syntax_error", "incomplete"}}))
}

func writing() []entry {
	write := takes(baseVersion(), text("content"), choice("edit_mode", "replace_symbol", "patch", "insert_after_symbol"),
		object("patch", text("old_string"), text("new_string")), choice("boundary", "full", "body"), hidden(flag("preserve_decorators")))
	safety := takes(hidden(flag("allow_unsafe_no_base")),
		hidden(object("safety", choice("profile", "fast", "standard", "strict"), flag("block_on_validation_error"))))
	unheeded := map[string]string{"allow_unsafe_no_base": "replacing a symbol always needs its version; a patch or an insertion never does"}
	return []entry{{
		name: "write_symbol", summary: "Replace a symbol or its body, patch text in it, or insert after it. Replacing needs base_version. New syntax errors are refused.",
		args:     slices.Concat(takes(required(object("locator", locatorFields()...)), flag("dry_run")), write, safety, guards()),
		unheeded: unheeded,
		run:      func(c *call) (*tools.Reply, error) { return c.writeSymbols([]args{c.args}) },
	}, {
		name: "write_symbols", summary: "Make several writes as write_symbol does, in any files: all land, or none.",
		args: slices.Concat(takes(required(objects("writes", append(takes(path("file_path"), object("locator", locatorFields()...)), write...)...)),
			object("policy", flag("all_or_nothing"), flag("dry_run")), flag("dry_run")), safety, guards()),
		unheeded: unheeded,
		run:      func(c *call) (*tools.Reply, error) { return c.writeSymbols(c.objects("writes")) },
	}, {
		name: "edit_batch", summary: "Replace text in one file. Each old_string must occur once, unless replace_all. All land, or none.",
		args: append(takes(tools.Arg{Name: "file", Aliases: []string{"file_path"}, Path: true, Required: true}, required(replacements()), flag("dry_run"),
			hidden(flag("partial")), hidden(flag("verbose"))), guards()...),
		unheeded: map[string]string{"partial": allOrNothing, "verbose": "a dry run shows the diff"},
		run: func(c *call) (*tools.Reply, error) {
			edits, err := c.patches(c.text("file"), c.objects("edits"))
			if err != nil {
				return nil, err
			}
			return c.edit(args{"edits": edits})
		},
	}, {
		name: "rename_symbol", summary: "Rename a symbol and its uses, by what each name means. It only previews unless dry_run is false.",
		args: append(takes(file(), required(text("symbol")), required(text("new_name")), byDefault(true, flag("dry_run")), hidden(texts("include"))), guards()...),
		run: func(c *call) (*tools.Reply, error) {
			if _, err := c.exactFile(c.text("file")); err != nil {
				return nil, err
			}
			return c.edit(args{"edits": []args{{"op": "rename", "target": c.symbol(), "to": c.text("new_name"), "include": c.args["include"]}}})
		},
	}, {
		name: "fix_imports", summary: "Report a file's unused and missing imports; with auto_fix, add and remove them.",
		args:     takes(file(), flag("auto_fix"), hidden(number("max_candidates"))),
		unheeded: map[string]string{"max_candidates": "an import is added only when one module fits"},
		run:      fixImports,
	}, transaction()}
}

func replacements() tools.Arg {
	return objects("edits", required(text("old_string")), required(text("new_string")), flag("replace_all"))
}

func patchParser() entry {
	return entry{
		name: "patch_parser", summary: "Show what SEARCH/REPLACE blocks or a unified diff would change. It writes nothing.",
		args: takes(required(text("text")), path("file")),
		run: func(c *call) (*tools.Reply, error) {
			return c.to("edit", args{"dry_run": true, "edits": []args{{"op": "diff", "text": c.text("text"), "target": c.args["file"]}}})
		},
	}
}

// edit calls Tenon's edit. After a dry run, the next action is this very call, bound to its plan.
func (c *call) edit(with args) (*tools.Reply, error) {
	policy := c.object("policy")
	dryRun := c.flag("dry_run") || policy.flag("dry_run")
	with["dry_run"], with["plan"], with["allow"] = dryRun, c.text("plan"), c.args["allow"]
	reply, err := c.to("edit", with)
	if err != nil || !dryRun || reply.Next == nil || reply.Next.Args["plan"] == nil {
		return reply, err
	}
	again := maps.Clone(c.args)
	delete(again, "policy")
	again["dry_run"], again["plan"] = false, reply.Next.Args["plan"]
	return reply.Then(c.name, again), nil
}

func (c *call) patches(file string, replacements []args) (edits []args, err error) {
	if _, err := c.exactFile(file); err != nil {
		return nil, err
	}
	if len(replacements) == 0 {
		return nil, invalid("edits is empty for %s", file)
	}
	for _, r := range replacements {
		edits = append(edits, args{"op": "patch", "target": file, "old": r["old_string"], "text": r["new_string"], "all": r["replace_all"]})
	}
	return edits, nil
}

func (c *call) writeSymbols(writes []args) (*tools.Reply, error) {
	if c.object("policy")["all_or_nothing"] == false {
		c.Limit("all_or_nothing cannot be turned off: " + allOrNothing)
	}
	safety := c.object("safety")
	if safety.text("profile") == "fast" || safety["block_on_validation_error"] == false {
		c.Limit(`new syntax errors are refused whatever safety says, unless allow is ["syntax_error"]`)
	}
	edits := make([]args, len(writes))
	for i, write := range writes {
		var err error
		if edits[i], err = c.symbolEdit(write); err != nil {
			return nil, err
		}
	}
	reply, err := c.edit(args{"edits": edits})
	if failure.Is(err, failure.SyntaxError) && dropClosingBraces(edits) {
		if reply, err := c.edit(args{"edits": edits}); err == nil {
			return reply, nil
		}
	}
	return reply, err
}

// dropClosingBraces reads bodies as Malong does, where one runs to the symbol's last line and so
// holds the closing brace. Only the parser can tell which was meant, so this is the second try.
func dropClosingBraces(edits []args) (dropped bool) {
	for _, edit := range edits {
		if closing := regexp.MustCompile(`\r?\n[ \t]*\}\s*$`).FindStringIndex(edit.text("text")); closing != nil && edit["part"] == "body" {
			edit["text"], dropped = edit.text("text")[:closing[0]], true
		}
	}
	return dropped
}

func (c *call) symbolEdit(write args) (args, error) {
	locator := args{"file_path": write["file_path"]}
	maps.Copy(locator, write.object("locator"))
	if write.has("file_path") && locator["file_path"] != write["file_path"] {
		return nil, invalid("a write and its locator name different files")
	}
	written, err := c.writeTarget(locator)
	if err == nil && c.object("safety").text("profile") == "strict" {
		err = c.checkParsed(written)
	}
	if err != nil {
		return nil, err
	}
	edit, err := operationOf(write)
	if err != nil {
		return nil, err
	}
	if edit["op"] == "replace" && edit["part"] == nil && write["preserve_decorators"] != false {
		if err := c.checkDecorators(written, write.text("content")); err != nil {
			return nil, err
		}
	}
	version, err := versionOf(write)
	if edit["target"] = written; version != "" {
		edit["version"] = version
	}
	return edit, err
}

func operationOf(write args) (args, error) {
	patch, mode := write.object("patch"), write.text("edit_mode")
	if mode == "" && patch.has("old_string") && write["content"] == nil {
		mode = "patch"
	}
	switch {
	case mode != "patch" && patch.has("old_string"):
		return nil, invalid("patch is for edit_mode patch")
	case mode == "patch" && (!patch.has("old_string") || patch["new_string"] == nil && !write.has("content")):
		return nil, invalid("edit_mode patch needs patch, with old_string and new_string")
	case mode == "patch":
		return args{"op": "patch", "old": patch["old_string"], "text": cmp.Or(patch["new_string"], write["content"])}, nil
	case write["content"] == nil:
		return nil, invalid("content is required")
	case mode == "insert_after_symbol":
		return args{"op": "insert", "where": "after", "text": write["content"]}, nil
	case write.text("boundary") == "body":
		return args{"op": "replace", "part": "body", "text": write["content"]}, nil
	}
	return args{"op": "replace", "text": write["content"]}, nil
}

// checkDecorators refuses content that leaves out all of a symbol's decorators. A caller of Malong
// may expect them to stay, and here they are part of what is replaced.
func (c *call) checkDecorators(written, content string) error {
	place, err := c.locate(written)
	if err != nil || place.Kind != target.Declaration {
		return err
	}
	outline, err := place.Outline(c.ctx)
	if err != nil {
		return err
	}
	symbol := outline.Symbols[place.Symbol]
	had := editing.DecoratorsIn(place.Document.Text[symbol.Range.Start:max(symbol.Range.Start, symbol.NameSpan.Start)])
	kept := editing.DecoratorsIn([]byte(content))
	if len(had) == 0 || slices.ContainsFunc(had, func(name string) bool { return slices.Contains(kept, name) }) {
		return nil
	}
	return invalid("content would drop %s from %s; include them, use boundary body, or set preserve_decorators to false", strings.Join(had, " and "), place)
}

// checkParsed is the strict profile: what cannot be validated is not written.
func (c *call) checkParsed(written string) error {
	place, err := c.locate(written)
	if err != nil {
		return err
	}
	if _, err := place.Outline(c.ctx); err != nil {
		return failure.New(failure.NotParsed, "safety is strict, and the result cannot be validated: %w", err)
	}
	return nil
}

func fixImports(c *call) (*tools.Reply, error) {
	if _, err := c.exactFile(c.text("file")); err != nil {
		return nil, err
	}
	if !c.flag("auto_fix") {
		return audits("imports")(c)
	}
	return c.edit(args{"edits": []args{{"op": "imports", "target": c.text("file")}}})
}
