// Command accuracy scores Tenon against a language's own analyser.
//
//	accuracy [-misses N] [-declarations] PROJECT TRUTH
//
// TRUTH is what one of the programs under oracle printed for PROJECT; package
// truth has the format. For each def in it, the command asks for the references
// as the graph tool does, and compares those in the code that the oracle analysed.
// With -declarations it compares the outlines instead.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"tenon/internal/config"
	"tenon/internal/index"
	"tenon/internal/sandbox"
	"tenon/internal/workspace"
)

func main() {
	misses := flag.Int("misses", 0, "list this many misses of each kind")
	declarations := flag.Bool("declarations", false, "compare declarations, not references")
	flag.Parse()
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: accuracy [-misses N] [-declarations] PROJECT TRUTH")
		os.Exit(2)
	}
	if err := run(context.Background(), flag.Arg(0), flag.Arg(1), *declarations, *misses); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, project, truthFile string, declarations bool, misses int) error {
	want, err := readTruth(truthFile)
	if err != nil {
		return err
	}
	root, err := workspace.Open(project, false)
	if err != nil {
		return err
	}
	// The index is made afresh, so that it holds the facts of this very build.
	state, err := os.MkdirTemp("", "tenon-accuracy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(state)
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	box := sandbox.New(sandbox.Options{CacheDir: filepath.Join(cache, "tenon-accuracy")})
	defer box.Close()
	x := index.Open(root, box, index.Options{Dirs: config.DirsUnder(state), Once: true})
	defer x.Close()
	snapshot, err := x.Snapshot(ctx)
	if err != nil {
		return err
	}
	c := &comparison{want: want, snapshot: snapshot, misses: map[string][]miss{}}
	if declarations {
		err = c.declarations()
	} else {
		err = c.references(ctx)
	}
	if err == nil {
		c.listMisses(misses)
	}
	return err
}
