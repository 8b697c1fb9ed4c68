package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tenon/internal/config"
	"tenon/internal/feedback"
	"tenon/internal/journal"
	"tenon/internal/memory"
	"tenon/internal/store"
	"tenon/internal/task"
	"tenon/internal/traces"
	"tenon/internal/workspace"
)

const setStateDir = "set TENON_STATE_DIR to a writable folder on a local disk"

func (e *examination) storage(ctx context.Context) {
	e.folder(ctx, "cache", e.options.Dirs.Cache, "the index is kept in memory, and built again at every start")
	e.folder(ctx, "data", e.options.Dirs.Data, "the reading tools work, but edits are refused and no task or memory is stored")
	e.store(ctx, "memory", e.host.MemoryPath(), memory.Format())
	e.store(ctx, "feedback", feedback.Path(e.options.Dirs), feedback.Format())
}

func (e *examination) folder(ctx context.Context, name, dir, loss string) {
	version := ""
	existing, err := config.CheckWritable(dir)
	if err == nil {
		version, err = store.Probe(ctx, existing)
	}
	if err != nil {
		e.fault(Degraded, name, fmt.Sprintf("%v: %s", err, loss), setStateDir)
	} else {
		e.ok(name, "%s, where SQLite %s writes with a write-ahead log", dir, version)
	}
}

// store checks a file of user data, if there is one, and reports whether it could be read.
func (e *examination) store(ctx context.Context, name, file string, format store.DataSchema) bool {
	if _, err := os.Stat(file); workspace.IsMissing(err) {
		return false
	}
	version, err := store.Inspect(ctx, file, format, nil)
	if err != nil {
		status := Broken
		if errors.Is(err, store.ErrUnwritable) {
			status = Degraded
		}
		e.fault(status, name, err.Error(), "")
		return false
	}
	switch _, err := config.CheckWritable(filepath.Dir(file)); {
	case err != nil:
		e.fault(Degraded, name, fmt.Sprintf("%s is sound, in format %d, but cannot be used: %v", filepath.Base(file), version, err), "")
	case version < len(format.Migrations):
		e.ok(name, "%s, in format %d, which its next use raises to %d", file, version, len(format.Migrations))
	default:
		e.ok(name, "%s, in format %d", file, version)
	}
	return true
}

// rootData checks what is stored for one root.
func (e *examination) rootData(ctx context.Context, root string) {
	dirs := e.options.Dirs
	if file := journal.FileOf(dirs, root); e.store(ctx, "journal", file, journal.Format()) {
		e.unfinishedChanges(ctx, root, file)
	}
	if settings, err := task.SettingsFor(root, dirs); err != nil {
		e.fault(Degraded, "tasks", fmt.Sprintf("the task tool is refused: %v", err), "")
	} else {
		e.store(ctx, "tasks", settings.Database, task.Format())
	}
	e.store(ctx, "traces", string(traces.Of(dirs, root)), traces.Format())
}

func (e *examination) unfinishedChanges(ctx context.Context, root, file string) {
	changes, err := journal.UnfinishedIn(ctx, file)
	if err != nil {
		e.fault(Broken, "changes", err.Error(), "")
	} else if len(changes) == 0 {
		e.ok("changes", "none is unfinished in %s", root)
	}
	for _, change := range changes {
		if change.Status == journal.NeedsReview {
			e.fault(Broken, "changes", fmt.Sprintf("change %s in %s was interrupted and %s", change.ID, root, change.Problem),
				fmt.Sprintf("see `tenon history show %s`, then `tenon history resolve`", change.ID))
		} else {
			e.fault(Degraded, "changes", fmt.Sprintf("change %s in %s is being written or was abandoned, so its files may be half changed", change.ID, root),
				"any call there, such as `tenon history`, finishes it or takes it back")
		}
	}
}
