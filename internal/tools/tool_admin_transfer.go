package tools

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"tenon/internal/failure"
	"tenon/internal/index"
)

// indexCommand is what `tenon index` can do beyond admin. It reads and writes files outside the
// roots and deletes user data, so no catalogue lists it and no client can call it.
var indexCommand = define(Tool{
	Name: "index", Profile: ProfileAdmin, Effect: Records,
	Args: []Arg{{Name: "export"}, {Name: "import"}, {Name: "clear_traces", Type: Bool}},
}, runIndexCommand)

// IndexCommand returns the tool behind the flags of `tenon index`, for [Request.Private].
func IndexCommand() *Tool { return indexCommand }

type indexCommandArgs struct {
	Export      string `json:"export"`
	Import      string `json:"import"`
	ClearTraces bool   `json:"clear_traces"`
}

func runIndexCommand(ctx context.Context, c *Call, args indexCommandArgs) (*Reply, error) {
	w, err := c.Workspace()
	switch {
	case err != nil:
		return nil, err
	case args.Export != "":
		return exportIndex(ctx, c, args.Export)
	case args.Import != "":
		return importIndex(ctx, c, args.Import)
	case !args.ClearTraces:
		return nil, invalid("name a file")
	}
	pairs, err := w.traces().Clear(ctx)
	return &Reply{Data: map[string]int64{"cleared": pairs}, Text: func(w *Writer) { w.Line("removed %s", Count(int(pairs), "observed call")) }}, err
}

func exportIndex(ctx context.Context, c *Call, path string) (*Reply, error) {
	if err := checkReplaceable(path); err != nil {
		return nil, err
	}
	snapshot, err := c.CompleteSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".tenon-*.tmp")
	if err != nil {
		return nil, failure.New(failure.IO, "%s cannot be written: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(staged.Name())
	files, err := snapshot.Export(ctx, staged)
	if err = errors.Join(err, staged.Close()); err == nil {
		err = os.Rename(staged.Name(), path)
	}
	if _, isFile := errors.AsType[*fs.PathError](err); isFile {
		err = failure.New(failure.IO, "%w", err)
	}
	head := struct {
		Export string `json:"export"`
		Files  int    `json:"files"`
	}{path, files}
	return &Reply{Data: head, Text: func(w *Writer) { w.Line("exported the facts of %s to %s", Count(files, "file"), path) }}, err
}

// checkReplaceable lets an export replace an earlier one, and nothing else.
func checkReplaceable(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && info.Mode().IsRegular() {
		if file, err := os.Open(path); err == nil {
			defer file.Close()
			if index.IsExport(file) {
				return nil
			}
		}
	}
	return failure.New(failure.AlreadyExists, "%s exists, and is no earlier export", path)
}

func importIndex(ctx context.Context, c *Call, path string) (*Reply, error) {
	x, err := indexService.of(ctx, c.workspace)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, failure.New(failure.IO, "%w", err)
	}
	defer file.Close()
	n, err := x.Import(ctx, file)
	if err != nil {
		return nil, err
	}
	snapshot, err := c.CompleteSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	status, err := describeIndex(ctx, c, snapshot)
	head := struct {
		Imported index.Imported `json:"imported"`
		*indexStatus
	}{n, status}
	return &Reply{Data: head, Text: func(w *Writer) {
		w.Line("imported the facts of %s; passed over %d already indexed, %d missing or different here, %d from another extractor version, %d that failed validation",
			Count(n.Taken, "file"), n.Known, n.Different, n.OtherVersion, n.Rejected)
		status.write(w)
	}}, err
}
