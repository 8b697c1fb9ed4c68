package edit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tenon/internal/journal"
	"tenon/internal/secret"
	"tenon/internal/text"
)

// FileChange is what a change does to one path.
type FileChange struct {
	// File ends in a slash for a folder.
	File string `json:"file"`
	// Version is that of the new content, where there is any.
	Version string `json:"version,omitempty"`
	// Action is created, modified, deleted, moved or copied.
	Action string `json:"action"`
	From   string `json:"from,omitempty"`
	// Added and Removed count lines.
	Added   int `json:"added,omitempty"`
	Removed int `json:"removed,omitempty"`
}

// change is a step, or the two steps of a move, as a reader thinks of it.
type change struct {
	// from is empty for something new, and to for something deleted.
	from, to string
	old, new journal.State
	copied   bool
	// before and after are empty where the path holds no file.
	before, after *text.Document
	// lines turn before into after. They are nil if either is binary.
	lines []udiff.Edit
}

func (c *change) path() string { return cmp.Or(c.to, c.from) }

// origin is where something that arrives has come from.
type origin struct {
	path   string
	state  journal.State
	copied bool
}

// changesOf pairs the steps of moves by origins, which are keyed by destination.
func changesOf(steps []journal.Step, origins map[string]origin) []*change {
	movedAway := map[string]bool{}
	for _, o := range origins {
		movedAway[o.path] = movedAway[o.path] || !o.copied
	}
	var changes []*change
	add := func(c *change) {
		c.before, c.after = documentOf(c.old), documentOf(c.new)
		if !c.before.IsBinary() && !c.after.IsBinary() && string(c.before.Text) != string(c.after.Text) {
			c.lines = udiff.Lines(string(c.before.Text), string(c.after.Text))
		}
		changes = append(changes, c)
	}
	for _, step := range steps {
		o, arrived := origins[step.Path]
		if !arrived && !movedAway[step.Path] && step.Old.Kind == step.New.Kind {
			add(&change{from: step.Path, to: step.Path, old: step.Old, new: step.New})
			continue
		}
		if step.Old.Kind != journal.Absent && !movedAway[step.Path] {
			add(&change{from: step.Path, old: step.Old})
		}
		if step.New.Kind != journal.Absent {
			add(&change{from: o.path, to: step.Path, old: o.state, new: step.New, copied: o.copied})
		}
	}
	return changes
}

func documentOf(state journal.State) *text.Document {
	if state.Kind != journal.File {
		return text.Decode(nil)
	}
	return text.Decode(state.Content)
}

// originsByContent recognises the files that recorded steps moved unchanged.
func originsByContent(steps []journal.Step) map[string]origin {
	gone := map[[sha256.Size]byte][]origin{}
	for _, step := range steps {
		if step.Old.Kind == journal.File && step.New.Kind == journal.Absent {
			sum := sha256.Sum256(step.Old.Content)
			gone[sum] = append(gone[sum], origin{path: step.Path, state: step.Old})
		}
	}
	origins := map[string]origin{}
	for _, step := range steps {
		if step.Old.Kind == journal.Absent && step.New.Kind == journal.File {
			if sum := sha256.Sum256(step.New.Content); len(gone[sum]) > 0 {
				origins[step.Path], gone[sum] = gone[sum][0], gone[sum][1:]
			}
		}
	}
	return origins
}

// describe lists files and links, and the folders that nothing below them accounts for.
func describe(changes []*change) []FileChange {
	implied := map[string]bool{}
	for _, c := range changes {
		if i := strings.LastIndexByte(c.path(), '/'); i >= 0 {
			implied[c.path()[:i]] = true
		}
	}
	var files []FileChange
	for _, c := range changes {
		file := FileChange{File: c.path(), Version: c.new.Version(), Action: "modified"}
		if c.old.Kind == journal.Folder || c.new.Kind == journal.Folder {
			if file.File += "/"; implied[c.path()] {
				continue
			}
		}
		switch {
		case c.from == "":
			file.Action = "created"
		case c.to == "":
			file.Action = "deleted"
		case c.copied:
			file.Action, file.From = "copied", c.from
		case c.from != c.to:
			file.Action, file.From = "moved", c.from
		}
		for _, edit := range c.lines {
			file.Added += countLines(edit.New)
			file.Removed += countLines(string(c.before.Text[edit.Start:edit.End]))
		}
		files = append(files, file)
	}
	return files
}

func countLines(s string) int { return strings.Count(asLines(s), "\n") }

// maxDeletedShown bounds the text of deleted files that one diff spells out.
const maxDeletedShown = 1 << 20

// unifiedDiff writes changes as git does, in decoded text.
func unifiedDiff(changes []*change, masking bool) string {
	var out strings.Builder
	deleted := 0
	for _, c := range changes {
		if c.old.Kind == journal.Folder || c.new.Kind == journal.Folder {
			continue
		}
		before, after := c.before.Text, c.after.Text
		if c.old.Kind == journal.Link || c.new.Kind == journal.Link {
			before, after = nil, nil // A link's destination may lie outside the root.
		}
		if c.to == "" {
			if deleted += len(before); deleted > maxDeletedShown {
				before = nil
			}
		}
		if masking {
			before, _ = secret.Mask(before)
			after, _ = secret.Mask(after)
		}
		hunks := udiff.Unified(label("a/", c.from), label("b/", c.to), string(before), string(after))
		if c.before.IsBinary() || c.after.IsBinary() {
			if hunks = ""; c.old.Version() != c.new.Version() {
				hunks = fmt.Sprintf("Binary files %s and %s differ\n", label("a/", c.from), label("b/", c.to))
			}
		}
		out.WriteString(gitHeader(c))
		out.WriteString(hunks)
	}
	return out.String()
}

func gitHeader(c *change) string {
	header := fmt.Sprintf("diff --git %s %s\n", label("a/", cmp.Or(c.from, c.to)), label("b/", c.path()))
	switch {
	case c.from == "":
		return header + "new file mode " + gitMode(c.new) + "\n"
	case c.to == "":
		return header + "deleted file mode " + gitMode(c.old) + "\n"
	case gitMode(c.old) != gitMode(c.new):
		header += "old mode " + gitMode(c.old) + "\nnew mode " + gitMode(c.new) + "\n"
	}
	if verb := "rename"; c.from != c.to {
		if c.copied {
			verb = "copy"
		}
		header += fmt.Sprintf("%s from %s\n%[1]s to %[3]s\n", verb, label("", c.from), label("", c.to))
	}
	return header
}

func gitMode(state journal.State) string {
	switch {
	case state.Kind == journal.Link:
		return "120000"
	case state.Mode != journal.DefaultMode && state.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// label quotes a name that could otherwise pose as lines of the diff.
func label(prefix, path string) string {
	switch {
	case path == "":
		return "/dev/null"
	case strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }):
		return strconv.Quote(prefix + path)
	}
	return prefix + path
}
