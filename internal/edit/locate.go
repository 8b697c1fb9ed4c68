package edit

import (
	"context"
	"errors"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/target"
)

// locate finds the text that an edit names, and checks the edit's version if it
// has one. A file, its lines or a symbol in it do not wait for the index.
func (d *Draft) locate(ctx context.Context, e Edit) (*target.Place, *entry, error) {
	place, err := d.find(ctx, e.Target)
	if err != nil {
		return nil, nil, d.explainAbsence(ctx, e, err)
	}
	d.subjects[d.current] = place.String()
	d.byName[d.current] = place.Kind == target.Declaration && e.Op != "patch"
	if place.Kind == target.Folder {
		return nil, nil, invalid("%s is a folder; %s needs a file, lines or a symbol", place.Path, e.Op)
	}
	if place.Document.IsBinary() && e.Op != "delete" {
		return nil, nil, failure.New(failure.Unsupported, "%s is binary; it can only be moved, copied or deleted", place.Path)
	}
	f, err := d.file(place.Path, place.Document)
	if err == nil {
		err = d.CheckVersion(ctx, place, e.Version)
	}
	return place, f, err
}

func (d *Draft) find(ctx context.Context, written string) (*target.Place, error) {
	t, err := target.Parse(d.editor.Root, written)
	if err != nil {
		return nil, err
	}
	// A name at a position may refer to a symbol of any file.
	needsIndex := t.Form == target.NameForm || t.Form == target.PositionForm
	if t.Form == target.SymbolForm {
		info, err := d.editor.Root.Stat(t.Path)
		needsIndex = err == nil && info.IsDir()
	}
	if !needsIndex {
		place, err := target.Locate(ctx, d.blank, written)
		// With the index, a miss can name other files too.
		if !failure.Is(err, failure.NotFound) || !d.Indexed(ctx) {
			return place, err
		}
	}
	before, err := d.Before(ctx)
	if err != nil {
		return nil, err
	}
	return target.Locate(ctx, before, written)
}

// explainAbsence turns a missing symbol into a conflict, if the edit's version
// shows that the caller read something that the file no longer holds.
func (d *Draft) explainAbsence(ctx context.Context, e Edit, cause error) error {
	if file, _, _ := strings.Cut(e.Target, "#"); d.arrivals[file] != nil && failure.Is(cause, failure.NotFound) {
		return failure.New(failure.NotFound, "%s is made by this same call, and targets refer to the state before it; edit a moved file by its old path, and create a new one with its final text", file)
	}
	t, err := target.Parse(d.editor.Root, e.Target)
	if err != nil || e.Version == "" || !t.Exists || !failure.Is(cause, failure.NotFound) || errors.Is(cause, index.ErrChanged) {
		return cause
	}
	whole, err := target.Locate(ctx, d.blank, t.Path+"#")
	if err != nil || whole.Kind != target.File || holdsVersion(ctx, whole, e.Version) {
		return cause
	}
	gone := failure.From(cause)
	gone.Code, gone.Message = failure.VersionConflict, "the target is gone: "+gone.Message
	return gone.With("changed", "gone")
}
