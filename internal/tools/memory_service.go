package tools

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"tenon/internal/failure"
	"tenon/internal/git"
	"tenon/internal/index"
	"tenon/internal/memory"
	"tenon/internal/read"
	"tenon/internal/target"
	"tenon/internal/workspace"
)

// MemoryOptions configure the memory.
type MemoryOptions struct {
	// DB is the database's file, if not the one under Dirs.
	DB string
	// Namespace is that of calls which name none. Empty means "default".
	Namespace string
	// HumanReview keeps the tool from approving.
	HumanReview bool
}

var memoryService = service[*Host, *memory.Store]{
	open: func(ctx context.Context, h *Host) (*memory.Store, error) {
		if unexpanded(h.MemoryPath()) {
			return nil, failure.New(failure.Unavailable, "--memory-db holds an unexpanded variable: %s", h.options.Memory.DB)
		}
		return memory.Open(ctx, h.MemoryPath())
	},
}

// Memory opens the memory database, for maintenance that no tool offers.
func (h *Host) Memory(ctx context.Context) (*memory.Store, error) {
	if h.tool("memory") == nil {
		return nil, needsProfile("memory", ProfileMemory)
	}
	return memoryService.of(ctx, h)
}

// MemoryPath returns the memory's database file.
func (h *Host) MemoryPath() string {
	switch path := h.options.Memory.DB; {
	case path == "":
		return filepath.Join(h.options.Dirs.Data, "memory.db")
	case filepath.IsAbs(path):
		return path
	default:
		return filepath.Join(h.options.WorkingDir, path)
	}
}

func (h *Host) namespace() string { return cmp.Or(h.options.Memory.Namespace, "default") }

// MemoryScope returns the workspace scope of a root, without a namespace.
func MemoryScope(dir string) (memory.Scope, error) {
	root, err := workspace.Open(dir, false)
	if err != nil {
		return memory.Scope{}, err
	}
	scope, _ := placeInProject(root)
	return scope, nil
}

// placeInProject returns a root's scope and its memory.Code.Prefix. Stored records
// are found by these names, so they must never change. A project is named after its
// main working tree, which lets a folder keep its records through git init.
func placeInProject(root *workspace.Root) (scope memory.Scope, prefix string) {
	project := root.Path()
	if repo := git.Find(project); repo != nil && !tooWide(repo.Top) {
		if project = repo.CommonDir; filepath.Base(project) == ".git" {
			project = filepath.Dir(project)
		}
		if within, err := filepath.Rel(repo.Top, root.Path()); err == nil && within != "." {
			prefix = filepath.ToSlash(within) + "/"
		}
	}
	return memory.Scope{Project: scopeName(project), Workspace: scopeName(root.Path())}, prefix
}

func scopeName(path string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		path = strings.ToLower(path)
	}
	return strings.ToValidUTF8(path, "\ufffd")
}

// mentionPatience bounds what a busy memory database can cost a read.
const mentionPatience = time.Second

// remembered returns the records that are anchored in a place. It creates no
// database, and one that cannot be used costs the read nothing.
func (r *reading) remembered(ctx context.Context, place *target.Place) (notes read.Remembered) {
	if r.Host.tool("memory") == nil {
		return notes
	}
	if info, err := os.Stat(r.Host.MemoryPath()); err != nil || info.Size() == 0 {
		return notes
	}
	ctx, cancel := context.WithTimeout(ctx, mentionPatience)
	defer cancel()
	db, err := memoryService.of(ctx, r.Host)
	if err != nil {
		return notes // the memory tool says why
	}
	scope, prefix := placeInProject(r.snapshot.Root())
	scope.Namespace = r.Host.namespace()
	code := memory.Code{Prefix: prefix, Snapshot: func(context.Context, string) (*index.Snapshot, error) { return place.Snapshot, nil }}
	mentions, _ := db.Mentions(ctx, scope.Lineage(), code, place) // as above
	const shown = 3
	for _, m := range mentions[:min(len(mentions), shown)] {
		notes.Memory = append(notes.Memory, read.Mention{ID: m.Record.ID, Title: Clip(r.Mask(m.Record.Note.Heading()), 80), Stale: m.Stale})
	}
	notes.MoreMemory = len(mentions) - len(notes.Memory)
	return notes
}

func writeRemembered(w *Writer, notes read.Remembered) {
	var parts []string
	for _, m := range notes.Memory {
		if m.Stale {
			m.Title += " [stale]"
		}
		parts = append(parts, m.ID+" "+m.Title)
	}
	if notes.MoreMemory > 0 {
		parts = append(parts, "and "+Count(notes.MoreMemory, "more record"))
	}
	if parts != nil {
		w.Line("== memory: %s", strings.Join(parts, "; "))
	}
}
