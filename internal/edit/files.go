package edit

import (
	"context"
	"path"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/target"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// maxTreeEntries bounds a folder that is moved, copied or deleted.
const maxTreeEntries = 20_000

func planCreate(_ context.Context, d *Draft, e Edit) error {
	if strings.HasSuffix(e.Target, "/") {
		return invalid("%s names a folder; use mkdir", e.Target)
	}
	state := journal.State{Kind: journal.File, Mode: journal.DefaultMode}
	if e.Text != nil {
		state.Content = []byte(*e.Text)
	}
	return d.create(e.Target, state)
}

func planMkdir(_ context.Context, d *Draft, e Edit) error {
	if d.isFolder(e.Target) {
		return nil
	}
	return d.create(e.Target, journal.State{Kind: journal.Folder, Mode: journal.DefaultMode})
}

func (d *Draft) create(written string, state journal.State) error {
	to, err := d.destination(written)
	if err != nil {
		return err
	}
	d.subjects[d.current] = to
	return d.arrive(to, &arrival{state: state})
}

// destination returns the real path of something that is to be made.
func (d *Draft) destination(written string) (string, error) {
	if t, err := target.Parse(d.editor.Root, written); err == nil && t.Exists && t.Form != target.PathForm && t.Form != target.NameForm {
		return "", invalid("%s names a place inside %s, where a path is needed; to add text there, use insert", written, t.Path)
	}
	if strings.HasPrefix(written, "~/") && !d.isFolder("./~") {
		return "", invalid("~ does not stand for the home folder here; give a path in the root, or ./%s for a folder named so", written)
	}
	rel, err := d.editor.Root.Rel(written)
	if err != nil {
		return "", err
	}
	return d.editor.Root.ResolveEntry(rel)
}

// arrive leaves the question whether the path is free until all edits are
// known, since another may vacate it.
func (d *Draft) arrive(to string, a *arrival) error {
	if _, err := d.entry(to); err != nil {
		return err
	}
	a.edit = d.current
	if other := d.arrivals[to]; other != nil && (a.state.Kind != journal.Folder || other.state.Kind != journal.Folder) {
		return overlap(other.edit, a.edit, to+", which both make")
	}
	d.arrivals[to] = a
	return nil
}

func (d *Draft) occupied(f *entry, a *arrival) error {
	refusal := failure.New(failure.AlreadyExists, "%s already exists", f.path).With("file", f.path)
	switch {
	case a.source != nil && f.state.Kind == journal.Folder:
		refusal.Message += "; to put something inside it, end to with a slash"
	case a.source != nil:
		refusal.Message += "; to overwrite it, delete it in the same call"
	case f.state.Kind == journal.File && a.state.Kind == journal.File:
		refusal.Message += "; to overwrite it, read it and use replace"
		return refusal.Then("read", map[string]any{"targets": []string{f.path}})
	}
	return refusal
}

func (d *Draft) leave(f *entry) error {
	if f.leftBy != noEdit {
		return overlap(f.leftBy, d.current, f.path+", which both remove")
	}
	f.leftBy = d.current
	return nil
}

// existing returns the entry at a path, or, if follow is set, where its link leads.
func (d *Draft) existing(ctx context.Context, written string, follow bool) (*entry, error) {
	resolve := d.editor.Root.ResolveEntry
	if follow {
		resolve = d.editor.Root.Resolve
	}
	rel, err := d.editor.Root.Rel(written)
	if err == nil {
		rel, err = resolve(rel)
	}
	if err != nil {
		return nil, err
	}
	f, err := d.entry(rel)
	if err != nil || f.state.Kind != journal.Absent {
		return f, err
	}
	// For the near names in its error.
	if _, err := d.find(ctx, "./"+rel); failure.Is(err, failure.NotFound) {
		return nil, err
	}
	return nil, failure.New(failure.NotFound, "%s does not exist", rel)
}

// whole returns the file, link or folder that an edit names, with its version
// checked; or else the place inside a file that it names.
func (d *Draft) whole(ctx context.Context, e Edit) (*entry, *target.Place, error) {
	t, err := target.Parse(d.editor.Root, e.Target)
	if err != nil {
		return nil, nil, err
	}
	if t.Form != target.PathForm {
		place, f, err := d.locate(ctx, e)
		if err == nil && place.Kind == target.File {
			place = nil
		}
		return f, place, err
	}
	f, err := d.existing(ctx, t.Path, false)
	switch {
	case err != nil:
		return nil, nil, err
	case f.path == ".":
		return nil, nil, invalid("cannot %s the root itself", e.Op)
	case e.Version == "" || f.state.Kind == journal.File && text.MatchesVersion(e.Version, f.state.Content):
	case f.state.Kind == journal.Folder:
		return nil, nil, invalid("%s is a folder, which has no version", f.path)
	default:
		// A link has the version of the file that it leads to.
		place, err := d.find(ctx, e.Target)
		if err != nil {
			return nil, nil, err
		}
		if place.Kind != target.File {
			return nil, nil, invalid("%s leads to a folder, which has no version", f.path)
		}
		if err := d.CheckVersion(ctx, place, e.Version); err != nil {
			return nil, nil, err
		}
	}
	d.subjects[d.current] = f.path
	return f, nil, nil
}

// tree returns an entry and, if it is a folder, all below it. Links are not followed.
func (d *Draft) tree(ctx context.Context, top *entry) ([]*entry, error) {
	all, size := []*entry{top}, 0
	for i := 0; i < len(all); i++ {
		if all[i].state.Kind != journal.Folder {
			continue
		}
		children, err := d.editor.Root.ReadDir(all[i].path)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			name := path.Join(all[i].path, child.Name())
			if reason := workspace.Blocked(name, child.IsDir()); reason != "" {
				return nil, failure.New(failure.PathBlocked, "%s holds %s, which is off limits: %s", top.path, name, reason)
			}
			f, err := d.entry(name)
			if err != nil {
				return nil, err
			}
			if size += len(f.state.Content); size > workspace.MaxFileSize || len(all) > maxTreeEntries {
				return nil, failure.New(failure.TooLarge, "%s holds more than the %d entries or %d MB that can be kept for undo", top.path, maxTreeEntries, workspace.MaxFileSize>>20)
			}
			all = append(all, f)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func planDelete(ctx context.Context, d *Draft, e Edit) error {
	f, place, err := d.whole(ctx, e)
	switch {
	case err != nil:
		return err
	case place != nil && e.Version == "":
		return d.versionRequired(e.Op, place)
	case place != nil:
		return d.deleteText(ctx, place, f)
	}
	all, err := d.tree(ctx, f)
	if err != nil {
		return err
	}
	if e.Version == "" {
		d.result.Unseen = true
		if !d.request.DryRun && d.request.Plan == "" {
			return d.planRequired(f)
		}
	}
	for _, f := range all {
		if err := d.leave(f); err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) planRequired(f *entry) error {
	refusal := failure.New(failure.VersionRequired, "deleting %s takes the plan of a dry run, which lists what would go", f.path)
	if f.state.Kind == journal.File {
		refusal.Message += ", or the version that read gave"
	}
	return dryRunNext(refusal, d.request)
}

func planMove(ctx context.Context, d *Draft, e Edit) error {
	return d.transfer(ctx, e, d.move)
}

func planCopy(ctx context.Context, d *Draft, e Edit) error {
	return d.transfer(ctx, e, func(f *entry, to string) error { return d.arrive(to, &arrival{state: f.state, source: f}) })
}

func (d *Draft) move(f *entry, to string) error {
	if err := d.leave(f); err != nil {
		return err
	}
	f.movedTo = to
	return d.arrive(to, &arrival{state: f.state, source: f})
}

// transfer calls each for everything that a move or copy takes, with its new path.
func (d *Draft) transfer(ctx context.Context, e Edit, each func(f *entry, to string) error) error {
	top, place, err := d.whole(ctx, e)
	if err != nil {
		return err
	}
	switch {
	case place == nil:
	case e.Op == "move" && place.Kind == target.Declaration && d.editor.Extensions.MoveSymbols != nil:
		return d.moveSymbol(place, e.To)
	default:
		return invalid("%s takes a file or folder, not %s", e.Op, place)
	}
	if strings.HasSuffix(e.To, "/") && (top.state.Kind != journal.Folder || d.isFolder(e.To)) {
		e.To += path.Base(top.path)
	}
	to, err := d.destination(e.To)
	switch {
	case err != nil:
		return err
	case to == top.path && path.Base(e.To) != path.Base(to) && strings.EqualFold(path.Base(e.To), path.Base(to)):
		return failure.New(failure.Unsupported, "this file system takes %s for %s; move it to another name first", e.To, to)
	case to == top.path || strings.HasPrefix(to, top.path+"/"):
		return invalid("cannot %s %s onto or into itself", e.Op, top.path)
	}
	all, err := d.tree(ctx, top)
	if err != nil {
		return err
	}
	for _, f := range all {
		if err := each(f, to+strings.TrimPrefix(f.path, top.path)); err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) isFolder(written string) bool {
	rel, err := d.editor.Root.Rel(written)
	if err != nil {
		return false
	}
	info, err := d.editor.Root.Stat(rel)
	return err == nil && info.IsDir()
}
