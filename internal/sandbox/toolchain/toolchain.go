// Package toolchain compiles a tree-sitter grammar into a module for the sandbox, with zig.
package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ZigVersion is the version with which the built-in modules are reproducible.
const ZigVersion = "0.15.2"

var (
	compileFlags = []string{"--target=wasm32-wasi", "-O2", "-g0", "-DNDEBUG"}
	// Zig puts the stack first in memory, so that overflowing it traps.
	linkFlags = []string{"-mexec-model=reactor", "-s", "-Wl,-z,stack-size=1048576"}
)

// Flags returns those that decide a module's bytes.
func Flags() []string { return slices.Concat(compileFlags, linkFlags) }

// Folders are the places that a build reads and writes.
type Folders struct {
	// Guest holds the files of wasm/, and Runtime tree-sitter's lib folder.
	Guest, Runtime string
	// Work takes the objects and modules.
	Work string
}

// Grammar is one grammar's generated source.
type Grammar struct {
	Name string
	// Source is the folder of parser.c, and Function the C function there that returns the grammar.
	Source, Function string
	// Overlay, if set, is a folder whose files take the place of those in Source.
	Overlay string
}

// Flags returns those with which a file that includes the grammar's source is compiled.
func (g Grammar) Flags() []string {
	flags := []string{"-w", "-I", g.Source, "-DLANGUAGE_FUNCTION=" + g.Function}
	if g.Overlay != "" {
		return append([]string{"-I", g.Overlay}, flags...)
	}
	return flags
}

// Linker builds modules, several at once if need be. Zig caches each object by its inputs.
type Linker struct {
	Folders
	common  []string // objects that every module has
	parsers []string // objects of the stock parser and the batch driver
}

// NewLinker compiles what all modules share. The flags apply to the guest's own files.
func NewLinker(ctx context.Context, folders Folders, guestFlags ...string) (*Linker, error) {
	l := &Linker{Folders: folders}
	upstream, err := l.compile(ctx, "runtime", l.Runtime+"/src/lib.c", l.runtimeFlags())
	if err != nil {
		return nil, err
	}
	ours, err := l.Compile(ctx, "common", []string{"guest.c", "no_system.c"}, slices.Concat(l.runtimeFlags(), guestFlags))
	if err != nil {
		return nil, err
	}
	l.common = append([]string{upstream}, ours...)
	l.parsers, err = l.Parsers(ctx, "common", guestFlags...)
	return l, err
}

func (l *Linker) runtimeFlags() []string {
	return []string{"-isystem", l.Runtime + "/include", "-isystem", l.Runtime + "/src"}
}

// Parsers compiles the stock parser and the batch driver.
func (l *Linker) Parsers(ctx context.Context, prefix string, flags ...string) ([]string, error) {
	return l.Compile(ctx, prefix, []string{"stock.c", "driver/driver.c"}, slices.Concat(l.runtimeFlags(), flags))
}

// Module returns a grammar's module.
func (l *Linker) Module(ctx context.Context, g Grammar) ([]byte, error) {
	sources := []string{"grammar.c"}
	if _, err := os.Stat(g.Source + "/scanner.c"); err == nil {
		sources = append(sources, "grammar_scanner.c")
	}
	objects, err := l.Compile(ctx, g.Name, sources, g.Flags())
	if err != nil {
		return nil, err
	}
	return l.Link(ctx, g.Name, slices.Concat(l.parsers, objects))
}

// Compile returns the objects of some of the guest's files. Their names start with prefix.
func (l *Linker) Compile(ctx context.Context, prefix string, sources, flags []string) (objects []string, err error) {
	objects = make([]string, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		objects[i], err = l.compile(ctx, prefix, l.Guest+"/"+sources[i], flags)
	}
	return objects, err
}

func (l *Linker) compile(ctx context.Context, prefix, source string, flags []string) (object string, err error) {
	object = l.Work + "/" + prefix + "-" + strings.TrimSuffix(filepath.Base(source), ".c") + ".o"
	return object, zig(ctx, slices.Concat([]string{"cc", "-c", source, "-o", object}, compileFlags, flags))
}

// Link returns the module of the objects and of what all modules share, less the parsers.
func (l *Linker) Link(ctx context.Context, name string, objects []string) ([]byte, error) {
	module := l.Work + "/" + name + ".wasm"
	if err := zig(ctx, slices.Concat([]string{"cc", "-o", module}, Flags(), l.common, objects)); err != nil {
		return nil, err
	}
	return os.ReadFile(module)
}

func zig(ctx context.Context, args []string) error {
	if output, err := exec.CommandContext(ctx, "zig", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("zig %s: %w\n%s", strings.Join(args[:3], " "), err, output)
	}
	return nil
}
