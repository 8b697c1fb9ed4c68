package toolchain

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"tenon/internal/failure"
)

// The versions of tree-sitter's ABI that the runtime reads.
const oldestABI, newestABI = 13, 15

// Find returns the grammar whose generated source is in dir or in its src folder.
func Find(dir string) (g Grammar, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return g, err
	}
	if g.Source = dir; !exists(dir, "parser.c") {
		g.Source = filepath.Join(dir, "src")
	}
	parser, err := os.ReadFile(filepath.Join(g.Source, "parser.c"))
	switch {
	case err != nil:
		return g, failure.New(failure.NotFound, "%s has no parser.c or src/parser.c; `tree-sitter generate` writes it", dir)
	case !exists(g.Source, "tree_sitter/parser.h"):
		return g, failure.New(failure.NotFound, "%s lacks tree_sitter/parser.h, which `tree-sitter generate` writes", g.Source)
	case exists(g.Source, "scanner.cc") && !exists(g.Source, "scanner.c"):
		return g, failure.New(failure.Unsupported, "the scanner in %s is C++; only scanner.c can be built", g.Source)
	}
	function := regexp.MustCompile(`TSLanguage \*(tree_sitter_(\w+))\(`).FindSubmatch(parser)
	version := regexp.MustCompile(`#define LANGUAGE_VERSION (\d{1,4})`).FindSubmatch(parser)
	if function == nil || version == nil {
		return g, failure.New(failure.Unsupported, "the parser.c in %s is not one that tree-sitter generated", g.Source)
	}
	if abi, _ := strconv.Atoi(string(version[1])); abi < oldestABI || abi > newestABI { // the digits were matched
		return g, failure.New(failure.Unsupported, "the parser has ABI %d; generate it with `tree-sitter generate --abi %d`", abi, newestABI)
	}
	g.Function, g.Name = string(function[1]), string(function[2])
	return g, nil
}

func exists(dir, file string) bool {
	_, err := os.Stat(filepath.Join(dir, file))
	return err == nil
}

// Build returns a grammar's module, made from the embedded sources. It runs zig, and nothing of the grammar's.
func Build(ctx context.Context, g Grammar) ([]byte, error) {
	if _, err := exec.LookPath("zig"); err != nil {
		return nil, failure.New(failure.Unavailable, "zig is not on the PATH; version %s is known to work", ZigVersion)
	}
	dir, err := os.MkdirTemp("", "tenon-grammar-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	folders, err := unpackSources(dir)
	if err != nil {
		return nil, err
	}
	linker, err := NewLinker(ctx, folders)
	if err != nil {
		return nil, err
	}
	return linker.Module(ctx, g)
}
