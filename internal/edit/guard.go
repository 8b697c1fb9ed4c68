package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tenon/internal/edit/patch"
	"tenon/internal/failure"
	"tenon/internal/languages"
	"tenon/internal/text"
)

// syntaxError is an error that a change adds. Its position is in the new text.
type syntaxError struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Col     int    `json:"col"`
	Problem string `json:"problem"`
	Text    string `json:"text"`
	// inTree says that only the grammar finds fault there.
	inTree bool
}

func (e syntaxError) String() string {
	return fmt.Sprintf("%s:%d:%d (%s)", e.File, e.Line, e.Col, e.Problem)
}

func syntaxRefusal(added []syntaxError) error {
	const shown = 5
	return failure.New(failure.SyntaxError, `the result would have a new syntax error at %s; nothing was written. If the code is right, pass allow: ["syntax_error"]`, added[0]).
		With("errors", added[:min(len(added), shown)])
}

func (d *Draft) errorAt(file string, doc *text.Document, offset int, problem string) syntaxError {
	const reach = 80
	line, col := doc.Position(offset)
	start, end := doc.LineRange(line, line)
	excerpt, _ := d.shown(doc, max(start, offset-reach), min(end, offset+reach))
	return syntaxError{file, line, col, problem, strings.ToValidUTF8(strings.TrimSpace(excerpt), ""), false}
}

// fault is a place that the parser could not read.
type fault struct {
	patch.Span
	problem string
	// look is the fault's first line, by which it is known again after it has moved.
	look   string
	inTree bool
}

// addedErrors returns the syntax errors that the file did not have before. Old
// ones, which may be valid code that the grammar rejects, never block an edit.
func (d *Draft) addedErrors(c *change, before, after parsed) ([]syntaxError, error) {
	now, err := faultsOf(after)
	if err != nil || len(now) == 0 {
		return nil, err
	}
	earlier, err := faultsOf(before)
	if err != nil {
		return nil, err
	}
	unmatched := map[string]int{}
	for _, f := range earlier {
		unmatched[f.look]++
	}
	now = slices.DeleteFunc(now, func(f fault) bool {
		unmatched[f.look]--
		return unmatched[f.look] >= 0
	})
	// An old error that the edit reaches into may come out looking different.
	var reshaped []fault
	for _, f := range earlier {
		if unmatched[f.look] > 0 {
			unmatched[f.look]--
			f.Span = patch.Span{Start: shift(c.lines, f.Start, false), End: shift(c.lines, f.End, true)}
			reshaped = append(reshaped, f)
		}
	}
	var added []syntaxError
	for _, f := range now {
		if i := slices.IndexFunc(reshaped, func(old fault) bool { return old.inTree == f.inTree && old.Start <= f.End && f.Start <= old.End }); i >= 0 {
			reshaped = slices.Delete(reshaped, i, i+1)
		} else {
			e := d.errorAt(c.to, c.after, blamed(c.lines, f.Span), f.problem)
			e.inTree = f.inTree
			added = append(added, e)
		}
	}
	return added, nil
}

func faultsOf(side parsed) ([]fault, error) {
	if side.outline == nil || side.file == nil {
		return nil, nil
	}
	language := languages.Named(side.file.Language)
	var faults []fault
	inTree := false
	add := func(start, end int, problem string) {
		const reach = 200
		lineStart, lineEnd := side.doc.LineRange(side.doc.Line(start), side.doc.Line(start))
		line := bytes.TrimSpace(side.doc.Text[max(lineStart, start-reach):min(lineEnd, start+reach)])
		faults = append(faults, fault{patch.Span{Start: start, End: end}, problem, problem + string(line), inTree})
	}
	if language.Flaws != nil {
		for at, problem := range language.Flaws(side.doc.Text) {
			add(at, at, problem)
		}
	}
	if side.outline.ErrorCount == 0 && language.TreeFlaws == nil {
		return faults, nil
	}
	tree, err := side.tree()
	if err != nil {
		return nil, err
	}
	if inTree = true; language.TreeFlaws != nil {
		for node, problem := range language.TreeFlaws(tree.Root()) {
			add(int(node.Start()), int(node.End()), problem)
		}
	}
	for _, node := range tree.Errors() {
		problem := "unexpected text"
		if node.IsMissing() {
			problem = "missing " + node.Kind()
		}
		add(int(node.Start()), int(node.End()), problem)
	}
	slices.SortStableFunc(faults, func(a, b fault) int { return a.Start - b.Start })
	return faults, nil
}

// shift carries an offset through line edits. One inside an edit goes to the
// start of the new lines, or their end.
func shift(edits []udiff.Edit, offset int, toEnd bool) int {
	growth := 0
	for _, edit := range edits {
		if offset < edit.Start || offset == edit.Start && !toEnd {
			break
		}
		if offset < edit.End {
			if toEnd {
				growth += len(edit.New)
			}
			return edit.Start + growth
		}
		growth += len(edit.New) - (edit.End - edit.Start)
	}
	return offset + growth
}

// blamed picks the offset to report for an error: where the first change inside
// it starts, since one slip can make the parser give up on much that is sound.
func blamed(edits []udiff.Edit, span patch.Span) int {
	growth := 0
	for _, edit := range edits {
		if start := edit.Start + growth; start+len(edit.New) > span.Start && start < span.End {
			return max(start, span.Start)
		}
		growth += len(edit.New) - (edit.End - edit.Start)
	}
	return span.Start
}
