// Package refactor plans the edits that need to know what code means: renames,
// structural rewrites and import fixes. It writes nothing itself.
package refactor

import (
	"fmt"
	"strings"

	"tenon/internal/edit"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/secret"
	"tenon/internal/target"
	"tenon/internal/text"
)

// Extensions are this package's part in an edit.
var Extensions = edit.Extensions{
	Operations: map[string]edit.Operation{
		"rename":  {Arguments: edit.Arguments{Needs: []string{"target", "to"}, Takes: []string{"version", "include"}}, Plan: planRename},
		"rewrite": {Arguments: edit.Arguments{Needs: []string{"target", "old", "text"}, Takes: []string{"version"}}, Plan: planRewrite},
		"imports": {Arguments: edit.Arguments{Needs: []string{"target"}}, Late: true, Plan: planImports},
	},
	Moved:       followMoves,
	MoveSymbols: moveSymbols,
	Review:      review,
}

// familyOf returns nil for a file that is no code.
func familyOf(f *index.File) *lang.Family {
	if language := languages.Named(f.Language); f.IsCode() {
		return language.Family
	}
	return nil
}

// excerpt returns the line around an offset, masked and cut to a readable length.
func excerpt(doc *text.Document, offset int) string {
	const reach = 100
	line := doc.Line(offset)
	start := doc.LineStart(line)
	end := min(start+len(doc.LineText(line)), offset+reach)
	part, _ := secret.MaskRange(doc.Text, min(max(start, offset-reach), end), end)
	return strings.TrimSpace(strings.ToValidUTF8(string(part), ""))
}

func mention(reason, path string, doc *text.Document, offset int) edit.Mention {
	return edit.Mention{Reason: reason, File: path, Line: doc.Line(offset), Text: excerpt(doc, offset)}
}

// position returns the target of the name at an offset.
func position(path string, doc *text.Document, offset int) string {
	line, column := doc.Position(offset)
	return target.Position(path, line, column)
}

// mentionSome adds the first of the mentions, and says how many are left out.
func mentionSome(d *edit.Draft, mentions []edit.Mention, most int) {
	if len(mentions) > most {
		d.Limit("%d of %d places are listed under %q", most, len(mentions), mentions[0].Reason)
	}
	d.Mention(mentions[:min(most, len(mentions))]...)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
