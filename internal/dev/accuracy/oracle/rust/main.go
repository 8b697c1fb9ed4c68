// Command rust prints what rustc knows of a Cargo project, for the accuracy command.
//
//	rust PROJECT [ARGUMENTS OF CARGO CHECK]
//
// In a scratch copy it marks each function, type and method #[deprecated], and
// reads the warnings. It leaves out what rustc is silent on: code that a cfg or a
// macro switches off, an item's uses of itself, and items that macros declare.
// The build must need no crate from a registry.
// Of a call of a trait's method rustc names the trait's, never the impl's.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/dev/accuracy/truth"
	"tenon/internal/sandbox"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: rust PROJECT [ARGUMENTS OF CARGO CHECK]")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "rust:", err)
		os.Exit(1)
	}
}

// project is the marked copy.
type project struct {
	dir   string
	files map[string]*file
	items []*item // by the number in their note
}

func run(ctx context.Context, original string, arguments []string) error {
	dir, err := os.MkdirTemp("", "tenon-rustc-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	p := &project{dir: filepath.Join(dir, "project"), files: map[string]*file{}}
	if err := os.CopyFS(p.dir, os.DirFS(original)); err != nil {
		return err
	}
	if err := p.mark(ctx); err != nil {
		return err
	}
	if err := p.check(ctx, filepath.Join(dir, "target"), arguments); err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		for _, record := range p.records(p.files[path]) {
			if err := encoder.Encode(record); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

func (p *project) mark(ctx context.Context) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	box := sandbox.New(sandbox.Options{CacheDir: filepath.Join(cache, "tenon-accuracy")})
	defer box.Close()
	return fs.WalkDir(os.DirFS(p.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "Cargo.toml" {
			return dropOutsideCrates(filepath.Join(p.dir, path))
		}
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".rs") {
			return err
		}
		source, err := os.ReadFile(filepath.Join(p.dir, path))
		if err != nil {
			return err
		}
		tree, err := box.Parse(ctx, "rust", source)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		f := &file{path: path, tree: tree, uses: map[uint32][]*item{}}
		p.files[path] = f
		return os.WriteFile(filepath.Join(p.dir, path), p.marked(f), 0o600)
	})
}

func (p *project) records(f *file) []truth.Record {
	if len(f.configurations) == 0 {
		return nil
	}
	records, silent := p.silences(f)
	records = append(records, truth.Record{File: f.path})
	for _, it := range f.items {
		if !slices.ContainsFunc(silent, func(s span) bool { return s.holds(it.name.Start()) }) {
			records = append(records, truth.Record{Def: it.place(), Name: it.name.Text(), Kind: it.kind, Implemented: it.trait != nil})
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(f.uses)) {
		for _, it := range f.uses[offset] {
			records = append(records, truth.Record{Use: f.place(offset), Def: it.place()})
		}
	}
	return records
}
