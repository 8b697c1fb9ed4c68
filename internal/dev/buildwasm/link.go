package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"tenon/grammars"
	"tenon/internal/sandbox/toolchain"
)

func newLinker(runtime grammars.Pin) (*toolchain.Linker, error) {
	// Our own files must compile without warnings; others' are not ours to mend.
	return toolchain.NewLinker(context.Background(), toolchain.Folders{Guest: guestDir, Runtime: sourceDir(runtime), Work: workDir}, "-Wall", "-Werror")
}

func grammarOf(spec grammars.Spec) toolchain.Grammar {
	return toolchain.Grammar{Name: spec.Name, Source: sourceDir(spec.Pin), Function: cmp.Or(spec.Function, "tree_sitter_"+spec.Name)}
}

func buildModule(l *toolchain.Linker, spec grammars.Spec) (module []byte, err error) {
	grammar := grammarOf(spec)
	if grammar.Overlay, err = repairScanner(spec); err != nil {
		return nil, err
	}
	return l.Module(context.Background(), grammar)
}

// repairScanner writes a copy of the scanner with the grammar's repairs, if it has
// any, and returns the copy's folder.
func repairScanner(spec grammars.Spec) (dir string, err error) {
	if len(spec.Repairs) == 0 {
		return "", nil
	}
	source, err := os.ReadFile(sourceDir(spec.Pin) + "/scanner.c")
	if err != nil {
		return "", err
	}
	for _, repair := range spec.Repairs {
		if bytes.Count(source, []byte(repair[0])) != 1 {
			return "", fmt.Errorf("the scanner of %s does not hold %q exactly once", spec.Name, repair[0])
		}
		source = bytes.Replace(source, []byte(repair[0]), []byte(repair[1]), 1)
	}
	dir = workDir + "/" + spec.Name + "-repaired"
	return dir, writeFile(dir+"/scanner.c", source)
}

// buildMisbehaving renames the functions that wasm/misbehaving.c wraps.
func buildMisbehaving(l *toolchain.Linker, spec grammars.Spec) ([]byte, error) {
	const name = "misbehaving"
	ctx, flags := context.Background(), grammarOf(spec).Flags()
	grammar, err := l.Compile(ctx, name, []string{"grammar.c"}, slices.Concat(flags, []string{"-Dguest_language=sound_language"}))
	if err != nil {
		return nil, err
	}
	parsers, err := l.Parsers(ctx, name, "-Dstock_parse=sound_stock_parse", "-Dbatch_parse=sound_batch_parse")
	if err != nil {
		return nil, err
	}
	faults, err := l.Compile(ctx, name, []string{"misbehaving.c"}, flags)
	if err != nil {
		return nil, err
	}
	return l.Link(ctx, name, slices.Concat(parsers, grammar, faults))
}
