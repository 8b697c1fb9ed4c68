package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/edit/patch"
	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/text"
)

func planDiff(ctx context.Context, d *Draft, e Edit) error {
	files, err := patch.Parse(*e.Text, e.Target)
	if err != nil {
		return err
	}
	if e.Target != "" && !slices.ContainsFunc(files, func(f patch.File) bool { return d.liesAt(f.From, e.Target) || d.liesAt(f.To, e.Target) }) {
		return invalid("the target is %s, but the diff names %s; make them agree, or leave the target out", e.Target, cmp.Or(files[0].From, files[0].To))
	}
	for _, file := range files {
		if file.From == "" {
			err = d.createFromDiff(file)
		} else {
			err = d.changeFromDiff(ctx, file)
		}
		if err != nil {
			return err
		}
	}
	if d.subjects[d.current] = fmt.Sprintf("of %d parts", len(files)); len(files) == 1 {
		d.subjects[d.current] = max(files[0].From, files[0].To)
	}
	return nil
}

// liesAt reports whether a file of a diff is the path that was written, or lies in it.
func (d *Draft) liesAt(file, written string) bool {
	inner, errInner := d.editor.Root.Rel(file)
	outer, errOuter := d.editor.Root.Rel(written)
	return file != "" && errInner == nil && errOuter == nil && (outer == "." || strings.HasPrefix(inner+"/", outer+"/"))
}

func (d *Draft) createFromDiff(file patch.File) error {
	var content strings.Builder
	for _, hunk := range file.Hunks {
		if hunk.Old() != "" {
			return invalid("the diff creates %s, but expects lines in it", file.To)
		}
		content.WriteString(hunk.New())
	}
	state := journal.State{Kind: journal.File, Mode: journal.DefaultMode, Content: []byte(content.String())}
	if file.Executable != nil && *file.Executable {
		state.Mode = 0o755
	}
	return d.create(file.To, state)
}

func (d *Draft) changeFromDiff(ctx context.Context, file patch.File) error {
	f, err := d.existing(ctx, file.From, file.From == file.To)
	switch {
	case err != nil:
		return err
	case f.state.Kind != journal.File:
		return invalid("%s is a %s; a diff changes files", f.path, f.state.Kind)
	case len(file.Hunks) > 0 && f.document().IsBinary():
		return failure.New(failure.Unsupported, "%s is binary; it can only be moved, copied or deleted", f.path)
	}
	var splices []text.Splice
	for i, hunk := range file.Hunks {
		made, err := d.placeHunk(f, hunk, fmt.Sprintf("hunk %d", i+1))
		if err != nil {
			return err
		}
		splices = append(splices, made...)
	}
	if file.To == "" {
		return d.deleteFromDiff(f, splices)
	}
	changed := f
	if file.Copy {
		changed = &entry{path: f.path, state: f.state, doc: f.doc, leftBy: noEdit}
	}
	changed.add(d.current, false, splices...)
	if file.Executable != nil {
		changed.mode = new(f.state.Mode &^ 0o111)
		if *file.Executable {
			*changed.mode |= f.state.Mode & 0o444 >> 2
		}
	}
	if file.From == file.To {
		return nil
	}
	to, err := d.destination(file.To)
	if err != nil {
		return err
	}
	if !file.Copy {
		return d.move(f, to)
	}
	state, err := d.edited(changed)
	if err != nil {
		return err
	}
	return d.arrive(to, &arrival{state: state, source: f})
}

// deleteFromDiff takes a diff that spells out all of a file as proof that it has been seen.
func (d *Draft) deleteFromDiff(f *entry, splices []text.Splice) error {
	if len(f.state.Content) > 0 {
		rest, err := f.document().Apply(splices)
		if err != nil {
			return err
		}
		if len(rest.Text) > 0 {
			return failure.New(failure.VersionConflict, "the diff deletes %s, but the file holds more than the diff removes", f.path).
				Then("read", map[string]any{"targets": []string{f.path}})
		}
	}
	return d.leave(f)
}

func (d *Draft) placeHunk(f *entry, hunk patch.Hunk, name string) ([]text.Splice, error) {
	doc := f.document()
	whole := patch.Span{End: len(doc.Text)}
	if hunk.Partial {
		name = "the SEARCH text"
	}
	lines := hunk.Locate(doc, maxLocations)
	if len(lines) == 0 {
		// Context may show a mask, and the lines are the same with masks or without.
		lines = hunk.Locate(d.view(doc).doc, maxLocations)
	}
	var found []patch.Span
	for _, line := range lines {
		start, end := doc.LineRange(line, line+strings.Count(asLines(hunk.Old()), "\n")-1)
		found = append(found, patch.Span{Start: start, End: end})
	}
	old, replacement := strings.TrimSuffix(hunk.Old(), "\n"), strings.TrimSuffix(hunk.New(), "\n")
	if len(lines) == 0 && hunk.Partial {
		found = d.occurrences(doc, whole, old)
	}
	switch {
	case len(found) > 1:
		return nil, d.withLocations(failure.New(failure.Ambiguous, "%s fits several places in %s; add lines around it", name, f.path), f, found)
	case len(found) == 0 && hunk.Old() == "":
		return nil, invalid("%s has neither context nor a line that %s has", name, f.path)
	case len(found) == 0 && len(d.occurrences(doc, whole, old)) > 0:
		return nil, failure.New(failure.NotFound, "%s fits %s only as parts of lines, or not at the end of the file as it says; give whole lines", name, f.path)
	case len(found) == 0:
		return nil, d.miss(f, whole, name, old, replacement)
	case len(lines) == 0:
		return []text.Splice{{Start: found[0].Start, End: found[0].End, Text: replacement}}, nil
	case hunk.Line != 0 && hunk.Line != lines[0]:
		d.Note("%s of %s fits at line %d, not %d", name, f.path, lines[0], hunk.Line)
	}
	if hunk.Miscounted {
		d.Note("a hunk of %s has other numbers of lines than its header says; its lines were applied as given", f.path)
	}
	return hunk.Splices(doc, lines[0]), nil
}
