package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/read"
	"tenon/internal/target"
)

var readTool = define(Tool{
	Name: "read", Profile: ProfileRead, Effect: Reads,
	Summary: "Read symbols, lines, files or folders, several at once. Source comes with the version that edit needs, and the declarations and imports around it. Outline a large file first.",
	Help: "In the text format, lines that start with `==` are Tenon's; what follows them is the exact source. " +
		"Files that the index skips can be read too, and so can stored output, as `artifact:ID` or `artifact:ID:10-40`. One bad target among several is reported in its item; if all are bad, the call fails.\n\n" +
		"- `source`: the text. A symbol or lines come with `within` (the declarations around them), `imports` (those that they use) " +
		"and `uses` (up to eight symbols of the same file that they name). A folder gives its entries.\n" +
		"- `outline`: the symbols of a file, of lines, of a symbol, or of the files directly in a folder.\n" +
		"- `inspect`: a symbol's source, with the first few of its callers, other users, tests, callees, bases and implementations.\n" +
		"- `bytes`: the bytes on disk, as a hex dump or in JSON as base64. A secret's bytes become `*`.\n" +
		"- `stat`: kind, size, mode, time, encoding, line ends, language, and how the index treats the file.",
	Args: []Arg{
		{Name: "targets", Type: Strings, Required: true, Positional: true, Path: true, Aliases: []string{"target", "path"}, Help: "What to read"},
		{Name: "view", Enum: []string{"source", "outline", "inspect", "bytes", "stat"}, Default: "source", Help: "What to show of each target"},
		{Name: "depth", Type: Int, Brief: "outline levels", Help: "Levels of an outline (default: all; for a folder, 1)"},
		{Name: "offset", Type: Int, Unlisted: true, Help: "Bytes to skip in the bytes view"},
		{Name: "length", Type: Int, Unlisted: true, Help: "Most bytes to show in the bytes view"},
		unlisted(taskArg),
	},
	Examples: []string{"read Client.Close", "read db/client.go:10-40 db/pool.go#Pool.Get", "read db/client.go --view outline"},
}, runTrackedRead)

type readArgs struct {
	Targets []string `json:"targets"`
	View    string   `json:"view"`
	Depth   int      `json:"depth"`
	Offset  int      `json:"offset"`
	Length  int      `json:"length"`
}

const maxTargets = 200

func runRead(ctx context.Context, c *Call, args readArgs) (*Reply, error) {
	switch {
	case len(args.Targets) == 0 || len(args.Targets) > maxTargets:
		return nil, invalid("targets must hold 1 to %d targets, not %d", maxTargets, len(args.Targets))
	case min(args.Depth, args.Offset, args.Length) < 0:
		return nil, invalid("depth, offset and length cannot be negative")
	case args.View != "bytes" && args.Offset+args.Length > 0:
		return nil, invalid("offset and length belong to the bytes view; ask for lines with a target such as db/client.go:10-40")
	}
	snapshot, err := c.snapshotOfTargets(ctx, args.Targets, args.View == "inspect")
	if err != nil {
		return nil, err
	}
	r := &reading{Call: c, readArgs: args, snapshot: snapshot}
	var misses []*failure.Error
	for _, written := range args.Targets {
		if err := r.add(ctx, written); errors.Is(err, index.ErrChanged) || err != nil && ctx.Err() != nil {
			return nil, err
		} else if err != nil {
			misses = append(misses, failure.From(err))
			r.items = append(r.items, c.failedItem(written, failure.From(err)))
		}
	}
	if len(misses) == len(args.Targets) {
		return nil, allFailed(misses)
	}
	// Only the files that were read matter to a cursor, however far indexing has got.
	c.basis = func() string {
		var versions []string
		for _, place := range r.places {
			versions = append(versions, place.Document.Version())
		}
		return fmt.Sprint(versions)
	}
	return Paged(DivisibleList("items", len(r.items), func(i int) (Divisible, error) { return r.items[i]() })), nil
}

// snapshotOfTargets waits for the whole index only if asked to, or if some target
// needs other files to be located.
func (c *Call) snapshotOfTargets(ctx context.Context, targets []string, whole bool) (*index.Snapshot, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	var files []string
	for _, written := range targets {
		t, err := target.Parse(w.Root, written)
		if err != nil || isArtifact(written) {
			continue // locating it says why
		}
		if info, err := w.Root.Stat(t.Path); whole || t.Form == target.NameForm || t.Form == target.PositionForm || err == nil && info.IsDir() && t.Form != target.PathForm {
			return c.Snapshot(ctx)
		}
		if real, err := w.Root.Resolve(t.Path); err == nil {
			files = append(files, real)
		}
	}
	return c.SnapshotFor(ctx, files...)
}

// allFailed is the first failure, with the messages of the others.
func allFailed(misses []*failure.Error) error {
	var others []string
	for _, miss := range misses[1:] {
		others = append(others, fmt.Sprintf("%s: %s", miss.Code, miss.Message))
	}
	if others == nil {
		return misses[0]
	}
	return misses[0].With("other_targets", others)
}

// reading gathers the items of one call. Each is made only if a page reaches it.
type reading struct {
	*Call
	readArgs
	snapshot *index.Snapshot
	items    []lazyItem
	// places are those that hold a document.
	places []*target.Place
}

type lazyItem func() (Divisible, error)

func ready(item Divisible) lazyItem { return func() (Divisible, error) { return item, nil } }

func (r *reading) add(ctx context.Context, written string) error {
	if isArtifact(written) {
		return r.addArtifact(written)
	}
	if t, err := target.Parse(r.snapshot.Root(), written); r.View == "stat" && err == nil && t.Form == target.PathForm && t.Exists {
		return r.addStat(t.Path) // without reading it, so that any size will do
	}
	if r.View == "inspect" {
		return r.addInspection(ctx, written)
	}
	place, err := target.Locate(ctx, r.snapshot, written)
	if err != nil {
		return err
	}
	if place.Path == written && len(r.snapshot.Declaring(written)) > 0 {
		r.Limit("%s was taken for a path; the symbol of that name is #%[1]s", written)
	}
	if place.Kind != target.Folder {
		r.places = append(r.places, place)
	}
	switch {
	case r.View == "stat":
		return r.addStat(place.Path)
	case place.Kind == target.Folder:
		return r.addFolder(ctx, place)
	case r.View == "outline":
		outline, err := r.outline(ctx, place, r.Depth)
		if err == nil {
			r.items = append(r.items, ready(outlineItem(outline)))
		}
		return err
	case r.View == "bytes":
		return r.addBytes(place)
	case place.Document.IsBinary():
		return failure.New(failure.Unsupported, "%s is binary (%s)", place.Path, Count(len(place.Document.Raw), "byte")).
			Then("read", map[string]any{"targets": []string{place.Path}, "view": "bytes", "length": 256})
	}
	r.items = append(r.items, func() (Divisible, error) { return r.sourceItem(ctx, place) })
	return nil
}

func (r *reading) addStat(path string) error {
	stat, err := read.StatOf(r.snapshot, path)
	if err == nil {
		r.items = append(r.items, ready(Whole(stat, writeStat)))
	}
	return err
}

func (r *reading) addBytes(place *target.Place) error {
	start, end := read.DiskRange(place)
	if r.Offset > end-start {
		return invalid("offset %d is past the end of %s (%s)", r.Offset, place, Count(end-start, "byte"))
	}
	if start += r.Offset; r.Length > 0 {
		end = min(end, start+r.Length)
	}
	r.items = append(r.items, ready(bytesItem(place, start, end, r.Masking())))
	return nil
}

// addFolder lists a folder, or outlines the code directly in it.
func (r *reading) addFolder(ctx context.Context, place *target.Place) error {
	if r.View == "bytes" {
		return invalid("%s is a folder, and has no bytes", place.Path)
	}
	if r.View == "outline" {
		if outlined, err := r.addOutlines(ctx, place.Path); outlined || err != nil {
			return err
		}
	}
	folder, err := read.List(place)
	if err == nil {
		r.items = append(r.items, ready(folderItem(folder)))
	}
	return err
}

func (r *reading) addOutlines(ctx context.Context, folder string) (outlined bool, err error) {
	var paths []string
	for _, file := range r.snapshot.In(folder) {
		paths = append(paths, file.Path)
	}
	snapshot, err := r.SnapshotFor(ctx, paths...)
	if err != nil {
		return false, err
	}
	code := slices.DeleteFunc(snapshot.In(folder), func(f *index.File) bool { return !f.Status.HasFacts() })
	if len(code) == 0 {
		code = slices.DeleteFunc(snapshot.In(folder), func(f *index.File) bool { return !f.Status.HasOutline() })
	}
	for _, file := range code {
		r.items = append(r.items, func() (Divisible, error) {
			place, err := target.InFile(snapshot, file)
			if err != nil {
				return Divisible{}, err
			}
			outline, err := r.outline(ctx, place, max(r.Depth, 1))
			return outlineItem(outline), err
		})
	}
	if others := len(snapshot.Under(folder)) - len(code); len(code) == 0 {
		r.Limit("%s holds no parsed file of its own, so its entries are listed", folder)
	} else if others > 0 {
		r.Limit("not outlined: %s of %s, in subfolders or not code; the source view lists them", Count(others, "file"), folder)
	}
	return len(code) > 0, nil
}

func (r *reading) outline(ctx context.Context, place *target.Place, depth int) (read.Outline, error) {
	outline, err := read.OutlineOf(ctx, place, depth)
	if err == nil && place.File.Status.IsPartial() {
		r.Limit("%s was only partly parsed (%s), so symbols may be missing", place.Path, place.File.Detail)
	}
	return outline, err
}
